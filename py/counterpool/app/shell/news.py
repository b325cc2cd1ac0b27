"""News from the browser: about storage, about other tabs, and about itself."""

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.jobs import Task
from counterpool.app.runtime.ui import Ui
from counterpool.app.services.live_connection import LiveConnection
from counterpool.app.storage.database import StorageError, Trouble
from counterpool.app.storage.library import Library
from counterpool.app.storage.store import MIGRATED, UP_TO_DATE, Store
from counterpool.validation.fields import Data


@action
def opened(ui: Ui, library: Library, device: Data, storage: Data) -> None:
    ui.device = ui.device._replace(**device)
    library.store.open(Trouble(storage.get("trouble", "")), storage.get("epoch", ""), storage.get("records", []))
    library.store.ledger.advance_to(library.recent.least_clock)
    if not library.store.database.is_blocked:
        library.store.is_migrating = True
        ui.jobs.begin("migration", _migrate(library.store, has_format_1=bool(storage.get("hasFormat1"))))


@action
def answered(ui: Ui, ticket: int, answer: Data) -> None:
    ui.jobs.answered(ticket, answer)


@action
def stored(library: Library) -> None:
    """Check storage for changes, because another tab has saved or this one has been asleep."""
    library.store.catch_up.look(records=True)


@action
def live(connection: LiveConnection, news: Data) -> None:
    if connection.session:
        connection.session.hear(news)


@action
def device(ui: Ui, changes: Data) -> None:
    ui.device = ui.device._replace(**changes)


def _migrate(store: Store, *, has_format_1: bool) -> Task[None]:
    """Bring older saves up to date. A start that has none loads none of the code for it."""
    database = store.database
    try:
        from_format_1 = has_format_1 and not (yield from database.note(MIGRATED))
        from_format_2 = not (yield from database.note(UP_TO_DATE))
        if from_format_2 and (yield from database.counts()) == (0, 0):
            database.notes_for_next_write, from_format_2 = {UP_TO_DATE: "yes"}, False
        if from_format_1 or from_format_2:
            from counterpool.app.services.migration import migrate

            yield from migrate(store, from_format_1=from_format_1, from_format_2=from_format_2)
    except StorageError:
        return  # The notice about storage says so, and the next start tries again.
    finally:
        store.is_migrating = False
