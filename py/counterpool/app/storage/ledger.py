"""The world in memory, which folds in each fact as it comes."""

from collections.abc import Callable

from counterpool.app.storage.database import Database, StorageWrite
from counterpool.app.storage.device_records import DeviceRecords
from counterpool.formats.checkpoint import Checkpoint
from counterpool.formats.facts import FactRow, can_bring_debt, data_in, facts_in, read_stamp, row_of, write_fact
from counterpool.formats.ids import new_id
from counterpool.play.campaign.log_entry import LogEntry, fold_entry
from counterpool.play.campaign.world import World, folded_subjects
from counterpool.play.facts.entity import restated
from counterpool.play.facts.fact import CorruptionStep, Fact, Payload, Unknown, roll_in, roll_subject
from counterpool.validation.errors import CounterpoolError
from counterpool.validation.fields import Data, Fields

ROLLS_REMEMBERED = 2000


class Ledger:
    """Holds the current state of the world, and updates it from each new fact.

    A subject is `stale` when it must be folded again from its history, which `catch_up.py` fetches.

    Each run of the app is an author of its own, so neither a second tab nor a restored backup can reuse a number.
    """

    def __init__(self, database: Database, records: DeviceRecords, now: Callable[[], str]) -> None:
        self.world = World()
        self.author = new_id(12)
        self.clock = 0
        self.through = 0  # the position in storage up to which every fact has been taken in
        self.stale: set[str] = set()
        # While many facts come out of order, an entity is folded again once at the end, and not for each of them.
        self.can_put_off: Callable[[str], bool] = lambda entity_id: False
        self.put_off: set[str] = set()
        self.shown: LogEntry | None = None
        self.version = 0  # rises with every change, for whatever is worked out from the log
        self.listener: Callable[[FactRow, Data], None] | None = None  # called with each new fact
        self._database = database
        self._records = records
        self._now = now
        self._number = 0
        self._shown_subject = ""
        self._watchers: list[set[str]] = []
        self._ours: set[str] = set()  # facts of our own that storage has yet to hand back
        self._roll_rows: dict[str, dict[str, FactRow]] = {}  # every fact of the rolls made, shown or owed for here

    def stamp(self, payload: Payload, fact_id: str = "") -> Fact:
        """Give a payload this author's next number and the next clock."""
        self._number += 1
        self.clock += 1
        return Fact(fact_id or new_id(), self.author, self._number, self.clock, self._now(), payload)

    def begin_roll(self, roll_id: str) -> None:
        """Start keeping a new roll in memory. Storage has no facts about it, so none are fetched."""
        self._roll_rows.setdefault(roll_subject(roll_id), {})
        self.stale.discard(roll_subject(roll_id))

    def add(self, data: Data, fact: Fact, *, replaces: bool = False) -> None:
        """Store a fact that is new to this device or `replaces` a row, and fold it in. Its payload may be unread."""
        row = row_of(data)
        self._database.add_row(row, replaces=replaces)
        self._ours.add(row["id"])
        self._fold_in(row, data, fact)

    def fold_stored(self, row: FactRow) -> bool:
        """Fold in a fact from storage, and say whether it is news."""
        if row["id"] in self._ours:
            self._ours.remove(row["id"])
            return False
        try:
            fields = Fields(data_in(row), None)
            stamp = read_stamp(fields)
        except CounterpoolError:
            return False
        self._fold_in(row, fields.data, stamp)
        return True

    def _fold_in(self, row: FactRow, data: Data, fact: Fact) -> None:
        if self.listener:
            self.listener(row, data)
        self.clock = max(self.clock, fact.clock)
        for subject in folded_subjects(fact.payload):
            self.version += 1
            if not (roll_id := roll_in(subject)):
                self._extend(subject, row, fact)
                continue
            for changed in self._watchers:
                changed.add(roll_id)
            if self.has_all_of(roll_id) and not isinstance(fact.payload, Unknown):
                self.refold(subject, [row])
            elif subject in self._roll_rows or subject == self._shown_subject or can_bring_debt(data):
                self.stale.add(subject)

    def _extend(self, entity_id: str, row: FactRow, fact: Fact) -> None:
        is_unread = isinstance(fact.payload, Unknown)
        for read in facts_in([row], self._records.find_rules) if is_unread else [fact]:
            if entity_id not in self.stale and not self.world.extend(entity_id, read):
                (self.put_off if self.can_put_off(entity_id) else self.stale).add(entity_id)

    def refold_what_was_put_off(self) -> None:
        self.stale |= self.put_off
        self.put_off = set()

    def watch_for_changed_rolls(self) -> set[str]:
        """A set to which the id of every roll that gains a fact is added."""
        self._watchers.append(set())
        return self._watchers[-1]

    def stop_watching(self, changed: set[str]) -> None:
        self._watchers = [each for each in self._watchers if each is not changed]

    def refold(self, subject: str, rows: list[FactRow]) -> None:
        """Fold a subject from these facts and, for a roll, those that are remembered."""
        known = self._roll_rows.get(subject, {}) | {row["id"]: row for row in rows}
        facts = facts_in(list(known.values()), self._records.find_rules)
        self.clock = max([self.clock, *(fact.clock for fact in facts)])
        entry = self.world.refold(subject, facts)
        if subject == self._shown_subject:
            self.shown = entry
        is_wanted = entry and (subject == self._shown_subject or roll_in(subject) in self.world.debts)
        if is_wanted or subject in self._roll_rows:
            self._roll_rows[subject] = known
            self._forget_an_old_roll()

    def recall(self, subject: str, rows: list[FactRow]) -> None:
        """Load a roll into memory from all of its stored facts."""
        self._roll_rows[subject] = self._roll_rows.pop(subject, {})
        self.stale.discard(subject)
        self.refold(subject, rows)

    def has_all_of(self, roll_id: str) -> bool:
        return roll_subject(roll_id) in self._roll_rows and roll_subject(roll_id) not in self.stale

    def entry(self, roll_id: str) -> LogEntry | None:
        """The log entry of a roll that is in memory."""
        subject = roll_subject(roll_id)
        if subject == self._shown_subject:
            return self.shown
        return fold_entry(facts_in(list(self._roll_rows.get(subject, {}).values()), self._records.find_rules))

    def advance_to(self, clock: int) -> None:
        """Put whatever is done here from now on after what another device did up to its own clock."""
        self.clock = max(self.clock, clock)

    def show(self, roll_id: str) -> None:
        """Make a roll the one on show, and keep it up to date. An empty id shows none."""
        subject = roll_subject(roll_id) if roll_id else ""
        if subject == self._shown_subject:
            return
        self._shown_subject, self.shown = subject, None
        if subject in self._roll_rows:
            self.refold(subject, [])
        elif subject:
            self.stale.add(subject)

    def checkpoint(self) -> Checkpoint:
        owed = map(roll_subject, self.world.debts)
        rolls = {subject: list(self._roll_rows[subject].values()) for subject in owed}
        return Checkpoint(self.world, self.clock, self.through, rolls)

    def resume(self, checkpoint: Checkpoint) -> None:
        self.world, self.through = checkpoint.world, checkpoint.through
        self.advance_to(checkpoint.clock)
        self._roll_rows = {subject: {row["id"]: row for row in rows} for subject, rows in checkpoint.rolls.items()}

    def rows_in_memory(self) -> dict[str, FactRow]:
        """All that is known without storage, as facts: the rolls remembered, and each entity as it now stands."""
        rows = {row["id"]: row for history in self._roll_rows.values() for row in history.values()}
        for entity_id, entity in self.world.entities.items():
            if entity.last is None or not entity.kind:
                continue
            # It comes straight after what it restates, so that any later work from a backup still wins.
            clock = entity.last.clock + 1
            self.clock = max(self.clock, clock)
            # These change nothing on the sheet. They keep a roll that comes back in a backup from being owed again.
            payments = [CorruptionStep(entity_id, steps, roll_id) for roll_id, steps in entity.paid.items()]
            for payload in (restated(entity_id, entity), *payments):
                self._number += 1
                fact = Fact(new_id(), self.author, self._number, clock, self._now(), payload)
                rows[fact.id] = row_of(write_fact(fact))
        return rows

    def save_again(self) -> None:
        """Give storage, which has been emptied, all that is in memory."""
        self.through = 0
        self._database.add(StorageWrite(self.rows_in_memory()))

    def _forget_an_old_roll(self) -> None:
        if len(self._roll_rows) <= ROLLS_REMEMBERED + len(self.world.debts):
            return
        for subject in self._roll_rows:
            if subject != self._shown_subject and roll_in(subject) not in self.world.debts:
                del self._roll_rows[subject]
                return
