"""Reading every roll for an export. It goes straight through storage, which is far quicker than roll by roll."""

from collections.abc import Callable, Iterable

from counterpool.app.runtime.jobs import Task
from counterpool.app.storage.database import PAGE
from counterpool.app.storage.logbook import has_no_dice
from counterpool.app.storage.store import Store
from counterpool.chances.work import Progress
from counterpool.formats.facts import FactRow, data_in, facts_in
from counterpool.formats.repeated_rolls import RollReader
from counterpool.play.campaign.log_entry import LogEntry, fold_entry
from counterpool.play.facts.fact import Fact, Rolled, roll_in
from counterpool.play.table.roll import Roll

ROWS_AT_ONCE = 1000
_OF_THE_DICE_OR_NOTE = ("threw", "spoke", "noted", "retracted")


class WholeLog:
    """Gives `take` each roll with its subject, as its throws and notes have left it. What it marked is not read.

    Storage is read from the newest fact back, so a roll's later facts are at hand when it comes. One whose facts are in
    another order is read again at the end, and given again: as None, if it has been undone or cannot be read.
    """

    def __init__(self, store: Store, take: Callable[[str, Roll | None], None]) -> None:
        self.unreadable: set[str] = set()
        self._database = store.database
        self._find_rules = store.records.find_rules
        self._take = take
        self._reader = RollReader(self._find_rules)
        self._later: dict[str, list[FactRow]] = {}  # by subject
        self._places: dict[str, str] = {}

    def read(self) -> Task[None]:
        unsaved = list(self._database.unsaved.rows.values())
        last, _ = yield from self._database.counts()
        for row in reversed(unsaved):
            self._consider(row)
        for through in range(last, 0, -ROWS_AT_ONCE):
            rows = yield from self._database.rows_between(max(0, through - ROWS_AT_ONCE), through)
            for number, row in enumerate(reversed(rows)):
                self._consider(row)
                if number % 20 == 0:
                    yield Progress((last - through + number) / last)
        again = [subject for subject in self._later if subject in self._places]
        for start in range(0, len(again), PAGE):
            for subject, rows in (yield from self._database.rows_about(again[start : start + PAGE])).items():
                self._give(subject, rows, fold_entry(facts_in(rows, self._find_rules)))
                yield None

    def _consider(self, row: FactRow) -> None:
        subject = row["about"][0]
        if not row["place"]:
            if roll_in(subject) and isinstance(data := data_in(row), dict) and data.get("kind") in _OF_THE_DICE_OR_NOTE:
                self._later.setdefault(subject, []).append(row)
            return
        is_repeated, self._places[subject] = subject in self._places, row["place"]
        if is_repeated or (roll := self._reader.read(row)) is None:
            self._later[subject] = []
        elif later := self._later.pop(subject, None):
            made = Fact(row["id"], "", 0, 0, "", Rolled(roll))
            self._give(subject, later, fold_entry([made, *facts_in(later, self._find_rules)]))
        else:
            self._take(subject, roll)

    def _give(self, subject: str, rows: list[FactRow], entry: LogEntry | None) -> None:
        if entry is None and not has_no_dice(rows):
            self.unreadable.add(subject)
        self._take(subject, None if entry is None or entry.is_undone else entry.roll)

    def in_order(self, subjects: Iterable[str]) -> list[str]:
        """Sort rolls' subjects from the oldest to the newest."""
        return sorted(subjects, key=self._places.__getitem__)
