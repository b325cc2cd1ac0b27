"""Loading the saves, and trying again for as long as storage is slow or failing."""

from counterpool.app.runtime.jobs import BridgeRequest, Task
from counterpool.app.runtime.parts import Part
from counterpool.app.runtime.ui import Ui
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.services.live_connection import LiveConnection
from counterpool.app.storage.database import StorageError, Trouble
from counterpool.app.storage.library import Library
from counterpool.app.storage.store import MIGRATED, UP_TO_DATE
from counterpool.formats.catalog import list_games
from counterpool.validation.errors import CounterpoolError
from counterpool.validation.fields import Data

JOB = "loading"
RETRY_JOB = "retry"
FIRST_PAUSE_MILLISECONDS = 2000
LONGEST_PAUSE_MILLISECONDS = 30_000


class Loader(Part):
    """Loads the saves. If that fails, the app goes on without them, and holds its new work until a later try."""

    def __init__(self, ui: Ui, library: Library, current: CurrentTable, connection: LiveConnection) -> None:
        self.is_migrating = False
        self._ui = ui
        self._library = library
        self._store = library.store
        self._database = library.store.database
        self._current = current
        self._connection = connection
        self._pause = FIRST_PAUSE_MILLISECONDS

    def begin(self, storage: Data) -> None:
        """Load from `storage`, which is what the bridge found on opening it."""
        if self._store.connect(storage):
            self._ui.jobs.begin(JOB, self._load(storage))

    def look_again(self) -> None:
        """Check storage for changes, and try again whatever it has failed to do."""
        if self._database.is_loaded:
            self._store.look_again()
        elif self._database.trouble is not Trouble.BLOCKED and not self._ui.jobs.in_background(JOB):
            self._ui.jobs.begin(JOB, self._load_late())

    def keep_going(self) -> None:
        for job in filter(None, map(self._ui.jobs.in_background, (RETRY_JOB, JOB))):
            self._ui.jobs.advance(job)

    def schedule_retry(self) -> None:
        is_trying = self._store.is_working or any(map(self._ui.jobs.in_background, (RETRY_JOB, JOB)))
        if self._database.is_worth_retrying and not is_trying:
            self._ui.jobs.begin(RETRY_JOB, self._retry_after_a_pause())

    def _retry_after_a_pause(self) -> Task[None]:
        pause, self._pause = self._pause, min(2 * self._pause, LONGEST_PAUSE_MILLISECONDS)
        yield BridgeRequest({"do": "pause", "milliseconds": pause})
        self.look_again()

    def _load(self, storage: Data) -> Task[None]:
        refusal = None
        self._store.ledger.advance_to(self._library.recent.least_clock)
        with self._store.loading() as unsaved:
            try:
                yield from self._migrate(has_format_1=bool(storage.get("hasFormat1")))
            except StorageError:
                return
            except CounterpoolError as error:
                refusal = error  # Format 1's saves wait for the next start, and the present ones load.
            yield from self._store.load(unsaved)
            self._store.ledger.advance_to(self._library.recent.least_clock)
        if refusal:
            raise refusal

    def _load_late(self) -> Task[None]:
        storage = yield from self._database.open_again()
        is_from_a_link = self._current.table != self._current.last()
        if not self._store.connect(storage):
            return
        try:
            yield from self._load(storage)
        finally:
            self._show_saved_table(is_from_a_link=is_from_a_link)
            if self._database.is_loaded:
                self._connection.close()  # It began without the saves. The shell opens another.
                self._ui.say("Your saved work has loaded.")

    def _show_saved_table(self, *, is_from_a_link: bool) -> None:
        """Go to the table that a prompt start would have shown, unless the user has since rolled or chosen a game."""
        current = self._current
        table = current.saved_for(current.game)
        if is_from_a_link:
            table = current.table._replace(campaign=current.table.campaign or table.campaign)
        elif current.roll is None and current.game.id == list_games()[0]:
            table = current.last()
        current.show(table, current.lineage)

    def _migrate(self, *, has_format_1: bool) -> Task[None]:
        """Bring older saves up to date. A start that has none loads none of the code for it."""
        database = self._database
        from_format_1 = has_format_1 and not (yield from database.note(MIGRATED))
        from_format_2 = not (yield from database.note(UP_TO_DATE))
        if from_format_2 and (yield from database.counts()) == (0, 0):
            database.notes_for_next_write, from_format_2 = {UP_TO_DATE: "yes"}, False
        if not (from_format_1 or from_format_2):
            return
        from counterpool.app.services.migration import migrate

        self.is_migrating = True
        try:
            yield from migrate(self._store, from_format_1=from_format_1, from_format_2=from_format_2)
        finally:
            self.is_migrating = False
