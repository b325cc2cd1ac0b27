"""All of storage as the app sees it: opened once, and then settled after every event."""

from collections.abc import Callable

from counterpool.app.runtime.jobs import Jobs, Task
from counterpool.app.storage.database import Database, StorageWrite, Trouble
from counterpool.app.storage.device_records import DeviceRecords
from counterpool.app.storage.ledger import Ledger
from counterpool.app.storage.sync import Sync
from counterpool.formats.records import STEPS
from counterpool.validation.fields import Data

MIGRATED = "migrated"  # the note that says what format 1's saves were like when they were last read


class Store:
    def __init__(self, jobs: Jobs, now: Callable[[], str]) -> None:
        self.database = Database(self._save_everything_again)
        self.device_records = DeviceRecords(self.database)
        self.ledger = Ledger(self.database, self.device_records, now)
        self.sync = Sync(self.database, self.device_records, self.ledger)
        self.was_cleared = False
        self.is_migrating = False  # for the first time, so that there is nothing to show yet
        self._jobs = jobs
        self._trouble_shown = Trouble.NONE

    def open(self, trouble: Trouble, epoch: str, records: list[Data]) -> None:
        self.database.trouble, self.database.epoch = trouble, epoch
        self.device_records.load(records)
        self.sync.resume()

    def settle(self) -> bool:
        """Get on with saving and catching up. Says whether the world is whole, and what it shows is stored."""
        self._jobs.keep_going("save", self._save, is_due=self.database.has_new)
        self._jobs.keep_going("sync", self.sync.run, is_due=self.sync.is_due)
        self._jobs.keep_going("save", self._save, is_due=self.database.has_new)
        is_unsaved = bool(self.database.awaited) and not self.database.is_blocked
        return not (self.sync.is_behind or self.ledger.stale or is_unsaved or self.is_migrating)

    def take_news(self) -> bool:
        """Whether storage has changed anything that a screen shows, since this was last asked."""
        has_news = self.sync.has_news or self.database.trouble is not self._trouble_shown
        self.sync.has_news, self._trouble_shown = False, self.database.trouble
        return has_news

    def adopt(self, batch: StorageWrite) -> None:
        """Take facts and records that storage may not be able to, and hold them in memory until it can."""
        for record_id, record in batch.records.items():
            self.device_records.write(record_id, record)
        self.database.add(StorageWrite(batch.rows, notes=batch.notes))
        for row in batch.rows.values():
            self.ledger.take_in(row)
        self.sync.has_news = True

    def _save(self) -> Task[None]:
        while self.database.has_new:
            yield from self.database.save()
        self.sync.look()

    def _save_everything_again(self) -> None:
        self.was_cleared = self.sync.has_news = True
        self.device_records.write(STEPS.name, None)  # The facts that they would retract are gone.
        self.device_records.save_again()
        self.ledger.save_again()
