"""Reading and writing the browser's database through the bridge, and holding what is not yet saved."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import count

from counterpool.app.runtime.jobs import BridgeRequest, Task
from counterpool.formats.checksums import with_checksum
from counterpool.formats.facts import FactRow
from counterpool.validation.errors import CounterpoolError
from counterpool.validation.fields import Data

PAGE = 250
PATIENCE_MILLISECONDS = 6000  # The page may be waiting, so only a large write is given as long as it takes.
MOST_PATIENCE_MILLISECONDS = 4 * PATIENCE_MILLISECONDS


class Trouble(StrEnum):
    NONE = ""
    BLOCKED = "blocked"
    SLOW = "slow"  # to open
    UNREADABLE = "unreadable"  # so that the saves have not loaded
    FULL = "full"
    FAILED = "failed"
    CLEARED = "cleared"


class StorageError(CounterpoolError):
    def __init__(self, trouble: Trouble) -> None:
        super().__init__("The browser would not let its storage be read just now.")
        self.trouble = trouble


@dataclass
class StorageWrite:
    """What is written in one transaction. None removes a record. `notes` are the checkpoint and the like.

    `replacing` has the ids of the rows that take the place of damaged ones. They count as new arrivals.
    """

    rows: dict[str, FactRow] = field(default_factory=dict)
    records: dict[str, Data | None] = field(default_factory=dict)
    notes: dict[str, str] = field(default_factory=dict)
    replacing: frozenset[str] = frozenset()

    def __bool__(self) -> bool:
        return bool(self.rows or self.records or self.notes)

    def __or__(self, later: "StorageWrite") -> "StorageWrite":
        rows, records, notes = self.rows | later.rows, self.records | later.records, self.notes | later.notes
        return StorageWrite(rows, records, notes, self.replacing | later.replacing)


class Database:
    """The browser's database. `epoch` identifies it, and changes when storage has been cleared.

    Until the saves have loaded, new work is held in memory, since it could replace records that have not been seen.
    """

    def __init__(self, on_cleared: Callable[[], None]) -> None:
        self.epoch = ""
        self.trouble = Trouble.NONE
        self.is_loaded = False
        self.has_failed_read = False  # since the ledger last caught up
        self.awaited: set[str] = set()  # facts that must be stored before the page shows them
        self.notes_for_next_write: dict[str, str] = {}  # that are not worth a write of their own
        self._on_cleared = on_cleared
        self._patience = PATIENCE_MILLISECONDS
        self._added: list[FactRow] = []
        self._stagings = count()
        self._new, self._sent, self._failed = StorageWrite(), StorageWrite(), StorageWrite()

    @property
    def is_blocked(self) -> bool:
        """Whether nothing can be saved for now."""
        return not self.is_loaded

    @property
    def is_worth_retrying(self) -> bool:
        return self.has_failed_read or self.trouble in (Trouble.SLOW, Trouble.UNREADABLE, Trouble.FAILED)

    @property
    def has_new(self) -> bool:
        return bool(self._new) and not self.is_blocked

    @property
    def unsaved(self) -> StorageWrite:
        return self._failed | self._sent | self._new

    def add_row(self, row: FactRow, *, replaces: bool = False) -> None:
        self._new.rows[row["id"]] = row
        self._added.append(row)
        if replaces:
            self._new.replacing |= {row["id"]}

    def take_added(self) -> list[FactRow]:
        """The facts that this tab has made or received since this was last asked."""
        added, self._added = self._added, []
        return added

    def put_record(self, record_id: str, record: Data | None) -> None:
        self._new.records[record_id] = record

    def withdraw_record(self, record_id: str) -> None:
        self._new.records.pop(record_id, None)

    def add(self, batch: StorageWrite) -> None:
        self._new |= batch

    def open_again(self) -> Task[Data]:
        """Ask the bridge to open storage, which is given longer for each request from now on."""
        self._patience = min(self._patience + PATIENCE_MILLISECONDS, MOST_PATIENCE_MILLISECONDS)
        opened: Data = yield BridgeRequest({"do": "store", "request": "open", "patience": self._patience})
        return opened

    def retry_failed_write(self) -> None:
        if self.trouble is Trouble.FAILED:
            self._new, self._failed = self._failed | self._new, StorageWrite()

    def save(self) -> Task[None]:
        """Write all that is new, along with whatever failed before. After a failure, the next change tries again."""
        self._sent, self._failed, self._new = self._failed | self._new, StorageWrite(), StorageWrite()
        try:
            yield from self.write(self._sent)
        except StorageError as error:
            self._failed = self._sent
            if error.trouble is not Trouble.CLEARED:
                self.trouble = error.trouble
                self.awaited.clear()
        else:
            self.trouble = Trouble.NONE
            self.awaited -= self._sent.rows.keys()
        finally:
            self._sent = StorageWrite()

    def write(self, batch: StorageWrite, *, staged: int | None = None) -> Task[None]:
        """Write a batch, and any rows `staged`, in one transaction. A fact that is there already stays as it is."""
        rows, staging = list(map(with_checksum, batch.rows.values())), self.new_staging() if staged is None else staged
        while len(rows) > PAGE and self.epoch:
            yield BridgeRequest({"do": "stage-rows", "staging": staging, "rows": rows[:PAGE]})
            del rows[:PAGE]
        yield from self._ask(
            "write",
            staging=staging,
            rows=rows,
            replacing=list(batch.replacing),
            records=[record for record in batch.records.values() if record],
            removed=[record_id for record_id, record in batch.records.items() if not record],
            notes=self.notes_for_next_write | batch.notes,
            may_take_long=len(batch.rows) >= PAGE or staged is not None,
        )
        self.notes_for_next_write = {}

    def new_staging(self) -> int:
        """A number under which the bridge can gather the rows of one large write."""
        return next(self._stagings)

    def stage(self, staging: int, rows: list[FactRow]) -> Task[None]:
        yield BridgeRequest({"do": "stage-rows", "staging": staging, "rows": list(map(with_checksum, rows))})

    def drop_staged(self, staging: int) -> Task[None]:
        yield BridgeRequest({"do": "drop-staged", "staging": staging})

    def rows_after(self, position: int) -> Task[tuple[list[FactRow], int]]:
        """The next facts in the order that they came to this device, and the position of the last."""
        answer = yield from self._ask("rowsAfter", position=position, limit=PAGE)
        return answer.get("rows", []), answer.get("position", position)

    def rows_between(self, after: int, through: int) -> Task[list[FactRow]]:
        """The stored facts after one position and up to another, in the order that they came."""
        answer = yield from self._ask("rowsBetween", after=after, through=through)
        return list(answer.get("rows", []))

    def rows_about(self, subjects: Iterable[str]) -> Task[dict[str, list[FactRow]]]:
        """Every fact about these subjects, saved or not."""
        found: dict[str, dict[str, FactRow]] = {subject: {} for subject in subjects}
        unsaved = list(self.unsaved.rows.values())
        answer = yield from self._ask("rowsAbout", subjects=list(found))
        for row in (*answer.get("rows", []), *unsaved, *self.unsaved.rows.values()):
            for subject in found.keys() & row["about"]:
                found[subject][row["id"]] = row
        return {subject: list(rows.values()) for subject, rows in found.items()}

    def rows_with_ids(self, ids: Iterable[str]) -> Task[dict[str, FactRow]]:
        """Those of these facts that are here, saved or not."""
        wanted, unsaved = list(ids), self.unsaved.rows
        answer = (yield from self._ask("rowsWithIds", ids=wanted)) if wanted else {}
        unsaved |= self.unsaved.rows
        return {row["id"]: row for row in answer.get("rows", [])} | {
            key: unsaved[key] for key in wanted if key in unsaved
        }

    def places_before(self, place: str, limit: int) -> Task[list[str]]:
        """The next places in the stored log, from the newest back."""
        answer = yield from self._ask("placesBefore", place=place, limit=limit)
        return list(answer.get("places", []))

    def counts(self) -> Task[tuple[int, int]]:
        """How many facts are stored, and how many rolls."""
        answer = yield from self._ask("counts", may_take_long=True)
        return answer.get("facts", 0), answer.get("rolls", 0)

    def records(self) -> Task[list[Data]]:
        answer = yield from self._ask("records")
        return list(answer.get("records", []))

    def note(self, key: str) -> Task[str]:
        if key in self.unsaved.notes:
            return self.unsaved.notes[key]
        answer = yield from self._ask("note", key=key)
        return str(answer.get("text", ""))

    def swap_note(self, key: str, before: str, after: str) -> Task[bool]:
        """Change a note in one transaction, unless another tab has changed it. Gives whether this one did."""
        answer = yield from self._ask("swapNote", key=key, before=before, after=after)
        return bool(answer.get("isSwapped"))

    def _ask(self, request: str, *, may_take_long: bool = False, **details: object) -> Task[Data]:
        """Send a request to storage and return the answer. Storage that has not opened answers as if it were empty."""
        if not self.epoch:
            return {}
        patience = 0 if may_take_long else self._patience
        effect = {"do": "store", "request": request, "epoch": self.epoch, "patience": patience}
        answer: Data = yield BridgeRequest(effect | details)
        if not (trouble := Trouble(answer.get("trouble", ""))):
            return answer
        if trouble is Trouble.CLEARED and answer["epoch"] != self.epoch:
            self.epoch = answer["epoch"]
            self._on_cleared()
        self.has_failed_read |= request not in ("write", "swapNote") and trouble is not Trouble.CLEARED
        raise StorageError(trouble)


def ask_format_1(**details: object) -> Task[Data]:
    """Read a page of the database of format 1's saves."""
    answer: Data = yield BridgeRequest({"do": "format-1", **details})
    if answer.get("trouble") == Trouble.SLOW:
        raise StorageError(Trouble.SLOW)
    if answer.get("trouble"):
        raise CounterpoolError(
            "Your saves from the earlier version could not be read just now. They are untouched: reload to try again."
        )
    return answer
