"""Keeping the ledger in step with storage: catching up on facts, folding stale subjects again, and checkpoints."""

from itertools import filterfalse, islice

from counterpool.app.runtime.jobs import Task
from counterpool.app.storage.database import PAGE, Database, StorageError, StorageWrite
from counterpool.app.storage.device_records import DeviceRecords
from counterpool.app.storage.ledger import Ledger
from counterpool.chances.work import Progress
from counterpool.formats import checkpoint
from counterpool.play.facts.fact import is_heading

CHECKPOINT_EVERY = 32  # facts


class CatchUp:
    """Brings the ledger up to date with storage.

    `is_behind` means that the world is known to lack facts, so that nothing should be done with it yet.
    """

    def __init__(self, database: Database, device_records: DeviceRecords, ledger: Ledger) -> None:
        self.is_behind = False
        self.has_news = False
        self._database = database
        self._device_records = device_records
        self._ledger = ledger
        self._look_for_checkpoint = False
        self._look_for_facts = False
        self._look_for_records = False
        self._unchecked = 0  # facts since the last checkpoint
        self._put_off: set[str] = set()  # stale subjects that storage would not give

    @property
    def is_due(self) -> bool:
        return bool(self._look_for_facts or self._look_for_records or self._ledger.stale)

    def resume(self) -> None:
        """Start from the checkpoint, and catch up from there."""
        self._look_for_checkpoint = True
        self.look(urgently=True)

    def look(self, *, records: bool = False, urgently: bool = False) -> None:
        """Schedule a check for new facts, because this tab or another has written to storage."""
        self._look_for_facts = True
        self._look_for_records |= records
        self.is_behind |= urgently
        self._ledger.stale |= self._put_off
        self._put_off = set()

    def fold_again(self, subjects: set[str]) -> None:
        """Fold these subjects again from storage, where their facts were mended, and then write a checkpoint."""
        self._ledger.stale |= subjects
        self._unchecked = CHECKPOINT_EVERY

    def run(self) -> Task[None]:
        """Do all that is due. After a failed read that is everything, so that success means that nothing is missing."""
        if not self.is_due:
            return
        if self._database.has_failed_read:
            self.look(records=True)
        try:
            if self._look_for_checkpoint:
                yield from self._read_checkpoint()
            while self.is_due:
                if self._look_for_facts:
                    yield from self._catch_up()
                if self._look_for_records:
                    self._look_for_records = False
                    self.has_news |= yield from self._device_records.reload()
                yield from self._refold_stale()
        except StorageError:
            self._put_off |= self._ledger.stale
            self._ledger.stale = set()
            self._look_for_facts = self._look_for_records = False  # until the next try
            return
        finally:
            self.is_behind = False
        self._database.has_failed_read = False
        self._checkpoint_if_due()

    def _read_checkpoint(self) -> Task[None]:
        self._look_for_checkpoint = False
        try:
            stored = yield from self._database.note(checkpoint.KEY)
        except StorageError:
            return  # The facts alone will do, if they can be read.
        if resumed := checkpoint.read_checkpoint(stored):
            self._ledger.resume(resumed)
            self._ledger.version += 1
            unsaved = (subject for row in self._database.unsaved.rows.values() for subject in row["about"])
            self._ledger.stale.update(filterfalse(is_heading, unsaved))  # The checkpoint knows nothing of these.

    def _catch_up(self) -> Task[None]:
        self._look_for_facts = False
        ledger, total = self._ledger, 0
        while True:
            rows, position = yield from self._database.rows_after(ledger.through)
            if len(rows) == PAGE and not total:
                self.is_behind = True
                total, _ = yield from self._database.counts()
            for row in rows:
                if ledger.fold_stored(row):
                    self.has_news = self._look_for_records = True  # A roll's rules may have come with it.
                yield Progress(min(position / total, 1)) if total else None
            ledger.through = position
            self._unchecked += len(rows)
            if len(rows) < PAGE:
                return

    def _refold_stale(self) -> Task[None]:
        ledger = self._ledger
        total = len(ledger.stale)
        while ledger.stale:
            histories = yield from self._database.rows_about(islice(ledger.stale, PAGE))
            for subject, rows in histories.items():
                ledger.refold(subject, rows)
                ledger.stale.discard(subject)
                yield Progress(1 - min(len(ledger.stale) / total, 1)) if total > PAGE else None
            self.has_news = True

    def _checkpoint_if_due(self) -> None:
        """Write a checkpoint once enough facts have come since the last.

        Storage must have every fact that the world does, or the checkpoint could not be rebuilt.
        """
        if self._ledger.put_off:
            return
        if self._unchecked >= CHECKPOINT_EVERY and not self._database.unsaved.rows and not self._put_off:
            self._unchecked = 0
            self._database.add(
                StorageWrite(notes={checkpoint.KEY: checkpoint.write_checkpoint(self._ledger.checkpoint())})
            )
