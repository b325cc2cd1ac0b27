"""The world in memory: new facts are made here, and those from elsewhere are folded in."""

from collections.abc import Callable

from counterpool.app.storage.database import Database, StorageWrite
from counterpool.app.storage.device_records import DeviceRecords
from counterpool.formats.checkpoint import Checkpoint
from counterpool.formats.facts import (
    FactRow,
    can_bring_debt,
    data_in,
    facts_in,
    read_stamp,
    row_of,
    write_fact,
    write_stamp,
)
from counterpool.formats.ids import new_id
from counterpool.play.campaign.log_entry import LogEntry, fold_entry
from counterpool.play.campaign.world import World, folded_subjects
from counterpool.play.facts.entity import restated
from counterpool.play.facts.fact import Fact, Payload, Rolled, Unknown, roll_in, roll_subject
from counterpool.validation.errors import CounterpoolError
from counterpool.validation.fields import Data, Fields

ROLLS_REMEMBERED = 2000


class Ledger:
    """A subject is `stale` when it must be folded again from its history, which `sync.py` fetches.

    Each run of the app is an author of its own, so neither a second tab nor a restored backup can reuse a number.
    """

    def __init__(self, database: Database, device_records: DeviceRecords, now: Callable[[], str]) -> None:
        self.world = World()
        self.author = new_id(12)
        self.clock = 0
        self.through = 0  # the position in storage up to which every fact has been taken in
        self.stale: set[str] = set()
        self.shown: LogEntry | None = None
        self.version = 0  # rises with every change, for whatever is worked out from the log
        self.changed_rolls: set[str] = set()  # rolls that have had a new fact since the tray last looked
        self.made: list[Fact] = []  # by the step in hand
        self.guard: Callable[[Data], None] = lambda data: None  # may refuse a new fact
        self.listener: Callable[[FactRow, Data], None] | None = None  # hears each fact as it comes
        self._database = database
        self._device_records = device_records
        self._now = now
        self._number = 0
        self._watched = ""
        self._ours: set[str] = set()  # facts of our own that storage has yet to hand back
        self._roll_rows: dict[str, dict[str, FactRow]] = {}  # every fact of the rolls made, shown or owed for here

    def record(self, payload: Payload, *, is_retold: bool = False, fact_id: str = "") -> Fact:
        """Make a fact. A roll that `is_retold` may have facts in storage already."""
        fact = self._next(payload, fact_id)
        data = write_fact(fact)
        self.guard(data)
        row = self._keep(data)
        self.made.append(fact)
        self.version += 1
        if isinstance(payload, Rolled):
            self._device_records.keep_rules(payload.roll.setup.rules)
            if not is_retold:
                self._roll_rows[roll_subject(payload.roll.id)] = {}
                self.stale.discard(roll_subject(payload.roll.id))
        for subject in folded_subjects(payload):
            self._stir(subject)
            if subject in self._roll_rows:
                self.refold(subject, [row])
            elif roll_in(subject) or not self.world.extend(subject, fact):
                self.stale.add(subject)
        return fact

    def file(self, headings: list[str], told: Data, fact_id: str = "") -> None:
        """Make a fact that is only filed, and is part of no thing and no roll."""
        self._keep(write_stamp(self._next(Unknown(tuple(headings)), fact_id)) | told)

    def receive(self, data: Data, stamp: Fact) -> None:
        """Take a fact from another device."""
        self._fold_in(self._keep(data), data, stamp)

    def _next(self, payload: Payload, fact_id: str) -> Fact:
        self._number += 1
        self.clock += 1
        return Fact(fact_id or new_id(), self.author, self._number, self.clock, self._now(), payload)

    def _keep(self, data: Data) -> FactRow:
        row = row_of(data)
        self._database.add_row(row)
        self._ours.add(row["id"])
        if self.listener:
            self.listener(row, data)
        return row

    def take_in(self, row: FactRow) -> bool:
        """Fold in a fact from storage. Says whether it is news."""
        if row["id"] in self._ours:
            self._ours.remove(row["id"])
            return False
        try:
            fields = Fields(data_in(row), None)
            stamp = read_stamp(fields)
        except CounterpoolError:
            return False
        if self.listener:
            self.listener(row, fields.data)
        self._fold_in(row, fields.data, stamp)
        return True

    def _fold_in(self, row: FactRow, data: Data, stamp: Fact) -> None:
        self.clock = max(self.clock, stamp.clock)
        for subject in folded_subjects(stamp.payload):
            self.version += 1
            self._stir(subject)
            if not roll_in(subject):
                self._extend(subject, row)
            elif subject in self._roll_rows or subject == self._watched or can_bring_debt(data):
                self.stale.add(subject)

    def _stir(self, subject: str) -> None:
        if roll_id := roll_in(subject):
            self.changed_rolls.add(roll_id)

    def refold(self, subject: str, rows: list[FactRow]) -> None:
        """Fold a subject from these facts and, for a roll, those that are remembered."""
        known = self._roll_rows.get(subject, {}) | {row["id"]: row for row in rows}
        facts = facts_in(list(known.values()), self._device_records.find_rules)
        self.clock = max([self.clock, *(fact.clock for fact in facts)])
        entry = self.world.refold(subject, facts)
        if subject == self._watched:
            self.shown = entry
        if entry and (subject in self._roll_rows or subject == self._watched or self.world.is_owed(entry.roll.id)):
            self._roll_rows[subject] = known
            self._forget_an_old_roll()

    def recall(self, subject: str, rows: list[FactRow]) -> None:
        """Have a roll at hand, from all of its stored facts."""
        self._roll_rows.setdefault(subject, {})
        self.refold(subject, rows)

    def entry(self, roll_id: str) -> LogEntry | None:
        """Of a roll that is at hand: made, shown, owed for or recalled."""
        subject = roll_subject(roll_id)
        if subject == self._watched:
            return self.shown
        return fold_entry(facts_in(list(self._roll_rows.get(subject, {}).values()), self._device_records.find_rules))

    def hear(self, clock: int) -> None:
        """Whatever is done here from now on comes after what another device did up to its own clock."""
        self.clock = max(self.clock, clock)

    def watch(self, roll_id: str) -> None:
        """Make a roll the one on show, and keep it up to date. No id shows none."""
        subject = roll_subject(roll_id) if roll_id else ""
        if subject == self._watched:
            return
        self._watched, self.shown = subject, None
        if subject in self._roll_rows:
            self.refold(subject, [])
        elif subject:
            self.stale.add(subject)

    def checkpoint(self) -> Checkpoint:
        owed = map(roll_subject, [*self.world.debts, *self.world.pending_consequences])
        rolls = {subject: list(self._roll_rows[subject].values()) for subject in owed}
        return Checkpoint(self.world, self.clock, self.through, rolls)

    def resume(self, checkpoint: Checkpoint) -> None:
        self.world, self.clock, self.through = checkpoint.world, checkpoint.clock, checkpoint.through
        self._roll_rows = {subject: {row["id"]: row for row in rows} for subject, rows in checkpoint.rolls.items()}

    def in_memory(self) -> dict[str, FactRow]:
        """All that is known without storage, as facts: the rolls remembered, and each thing as it now stands."""
        rows = {row["id"]: row for history in self._roll_rows.values() for row in history.values()}
        for entity_id, entity in self.world.entities.items():
            if entity.last is None or not entity.kind:
                continue
            # They come straight after what they restate, so that any later work from a backup still wins.
            clock = entity.last.clock + 1
            self.clock = max(self.clock, clock)
            for payload in restated(entity_id, entity):
                self._number += 1
                fact = Fact(new_id(), self.author, self._number, clock, self._now(), payload)
                rows[fact.id] = row_of(write_fact(fact))
        return rows

    def save_again(self) -> None:
        """Storage is empty, so give it all that is in memory."""
        self.through = 0
        self._database.add(StorageWrite(self.in_memory()))

    def _extend(self, entity_id: str, row: FactRow) -> None:
        for fact in facts_in([row], self._device_records.find_rules):
            if entity_id not in self.stale and not self.world.extend(entity_id, fact):
                self.stale.add(entity_id)

    def _forget_an_old_roll(self) -> None:
        if len(self._roll_rows) <= ROLLS_REMEMBERED + len(self.world.debts) + len(self.world.pending_consequences):
            return
        for subject in self._roll_rows:
            if subject != self._watched and not self.world.is_owed(roll_in(subject)):
                del self._roll_rows[subject]
                return
