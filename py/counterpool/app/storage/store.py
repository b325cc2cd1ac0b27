"""All of storage as the app sees it: opened once, and then settled after every event."""

from collections.abc import Callable

from counterpool.app.runtime.jobs import Jobs, Task
from counterpool.app.storage.catch_up import CatchUp
from counterpool.app.storage.database import Database, StorageWrite, Trouble
from counterpool.app.storage.device_records import DeviceRecords
from counterpool.app.storage.ledger import Ledger
from counterpool.formats.records import STEPS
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
        self.is_migrating = False  # so that there is nothing to show yet
        self._jobs = jobs
        self._trouble_shown = Trouble.NONE

    def open(self, trouble: Trouble, epoch: str, records: list[Data]) -> None:
        self.database.trouble, self.database.epoch = trouble, epoch
        self.records.load(records)
        self.catch_up.resume()

    @property
    def is_behind(self) -> bool:
        """Whether storage has facts that the world in memory has yet to fold in."""
        return self.catch_up.is_behind or bool(self.ledger.stale)

    def flush(self) -> bool:
        """Continue saving and catching up. Return whether the world is complete, and all that it shows is stored."""
        self._jobs.keep_going("save", self._save, is_due=self.database.has_new)
        self._jobs.keep_going("sync", self.catch_up.run, is_due=self.catch_up.is_due)
        self._jobs.keep_going("save", self._save, is_due=self.database.has_new)
        is_unsaved = bool(self.database.awaited) and not self.database.is_blocked
        return not (self.is_behind or is_unsaved or self.is_migrating)

    def take_news(self) -> bool:
        """Whether storage has changed anything that a screen shows, since this was last asked."""
        has_news = self.catch_up.has_news or self.database.trouble is not self._trouble_shown
        self.catch_up.has_news, self._trouble_shown = False, self.database.trouble
        return has_news

    def adopt(self, batch: StorageWrite) -> None:
        """Take facts and records that storage may not be able to, and hold them in memory until it can."""
        for record_id, record in batch.records.items():
            self.records.write(record_id, record)
        self.database.add(StorageWrite(batch.rows, notes=batch.notes))
        for row in batch.rows.values():
            self.ledger.fold_stored(row)
        self.catch_up.has_news = True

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
