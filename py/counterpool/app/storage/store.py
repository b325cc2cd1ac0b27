"""All of storage as the app sees it: opened once, and then settled after every event."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from counterpool.app.runtime.jobs import Jobs, Task
from counterpool.app.storage.catch_up import CatchUp
from counterpool.app.storage.database import Database, StorageError, StorageWrite, Trouble
from counterpool.app.storage.device_records import DeviceRecords
from counterpool.app.storage.ledger import Ledger
from counterpool.app.storage.unsaved_records import merged
from counterpool.formats.records import STEPS, TABLE, read_record
from counterpool.play.facts.fact import clock_above_all
from counterpool.validation.errors import CounterpoolError
from counterpool.validation.fields import Data

# The notes that say that format 1's saves have been brought across, and that those here are of the present format.
MIGRATED, UP_TO_DATE = "migrated", "format:3"


class Store:
    def __init__(self, jobs: Jobs, now: Callable[[], str]) -> None:
        self.database = Database(self._save_everything_again)
        self.records = DeviceRecords(self.database)
        self.ledger = Ledger(self.database, self.records, now)
        self.catch_up = CatchUp(self.database, self.records, self.ledger)
        self.was_cleared = False
        self._jobs = jobs
        self._is_loading = False
        self._records_seen: dict[str, Data] = {}  # as storage had them before this tab changed them, until it loads
        self._trouble_shown = Trouble.NONE, False

    def connect(self, storage: Data) -> bool:
        """Take what the bridge found on opening storage, and return whether the saves can now be loaded."""
        self.database.is_loaded = False
        if trouble := Trouble(storage.get("trouble", "")):
            self._go_on_without_saves(trouble)
            return False
        self.database.epoch = storage["epoch"]
        self.records.load(storage["records"])
        changed = self.database.unsaved.records
        self._records_seen |= {key: record for key, record in self.records.records.items() if key not in changed}
        self._jobs.cancel("sync")
        self._is_loading = True
        return True

    @contextmanager
    def loading(self) -> Iterator[dict[str, Data | None]]:
        """Hold the page during one attempt to load. Yields the records that were written before it."""
        try:
            yield self.database.unsaved.records
        finally:
            self._is_loading = False
            self.catch_up.has_news = True
            if not self.database.is_loaded:
                self._go_on_without_saves(Trouble.UNREADABLE)

    def load(self, unsaved: dict[str, Data | None]) -> Task[None]:
        """Read the stored facts, merge in the `unsaved` records, and start saving. If a read fails, saving waits."""
        self.catch_up.resume()
        yield from self.catch_up.run()
        if self.database.has_failed_read:
            return
        with suppress(StorageError):
            if unsaved:
                yield from self._merge_records(unsaved)
            self.database.is_loaded, self.database.trouble = True, Trouble.NONE
            self._records_seen = {}

    def look_again(self) -> None:
        self.database.retry_failed_write()
        self.catch_up.look(records=True)

    @property
    def is_behind(self) -> bool:
        """Whether storage has facts that the world in memory has yet to fold in."""
        return self._is_loading or self.catch_up.is_behind or bool(self.ledger.stale)

    @property
    def is_working(self) -> bool:
        return any(map(self._jobs.in_background, ("save", "sync")))

    def flush(self) -> bool:
        """Continue saving and catching up. Return whether the world is complete, and all that it shows is stored."""
        if self._is_loading:
            return False
        self._jobs.keep_going("save", self._save, is_due=self.database.has_new)
        self._jobs.keep_going("sync", self.catch_up.run, is_due=self.catch_up.is_due)
        self._jobs.keep_going("save", self._save, is_due=self.database.has_new)
        is_unsaved = bool(self.database.awaited) and not self.database.is_blocked
        return not (self.is_behind or is_unsaved)

    def take_news(self) -> bool:
        """Whether storage has changed anything that a screen shows, since this was last asked."""
        trouble = self.database.trouble, self.database.has_failed_read
        is_mended = trouble != self._trouble_shown and not any(trouble)
        if is_mended:
            self._jobs.forget_view_results()
        has_news = self.catch_up.has_news or trouble != self._trouble_shown
        self.catch_up.has_news, self._trouble_shown = False, trouble
        return has_news

    def adopt(self, batch: StorageWrite) -> None:
        """Take facts and records that storage may not be able to, and hold them in memory until it can."""
        for record_id, record in batch.records.items():
            self.records.write(record_id, record)
        self.database.add(StorageWrite(batch.rows, notes=batch.notes))
        for row in batch.rows.values():
            self.ledger.fold_stored(row)
        self.catch_up.has_news = True

    def _go_on_without_saves(self, trouble: Trouble) -> None:
        """Note why the saves are missing, and make new facts sort after the stored ones, whose clocks are unknown."""
        self.database.trouble = trouble
        if trouble is not Trouble.BLOCKED:
            self.ledger.advance_to(clock_above_all(time.time()))

    def _merge_records(self, unsaved: dict[str, Data | None]) -> Task[None]:
        stored = {str(record.get("id")): record for record in (yield from self.database.records())}
        for record_id, record in unsaved.items():
            latest = self.database.unsaved.records.get(record_id)
            # A migration that storage would not take has left its records among the unsaved ones.
            other = stored.get(record_id) if latest is record else latest
            if record is None or other is None or other == record:
                continue
            # A table loses its roller and its scene while their facts are missing, so even a known one is merged.
            if other != self._records_seen.get(record_id) or record["kind"] == TABLE.name:
                self._merge_record(other, record)

    def _merge_record(self, stored: Data, unsaved: Data) -> None:
        record_id = unsaved["id"]
        self.database.withdraw_record(record_id)
        try:
            read_record(stored)
        except CounterpoolError as error:
            self.records.unreadable[record_id] = stored, error
            self.records.write(record_id, unsaved)
        else:
            self.records.write(record_id, merged(stored, unsaved))

    def _save(self) -> Task[None]:
        while self.database.has_new:
            yield from self.database.save()
        self.catch_up.look()

    def _save_everything_again(self) -> None:
        self.was_cleared = self.catch_up.has_news = True
        self.database.notes_for_next_write = {UP_TO_DATE: "yes"}
        self.records.write(STEPS.name, None)  # The facts that they would retract are gone.
        self.records.save_again()
        self.ledger.save_again()
