"""Merging a backup in by union: first a plan to show, and then the writing."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from io import BytesIO
from itertools import islice

from counterpool.app.runtime.jobs import Task
from counterpool.app.storage.backups import STAYS_ON_ITS_DEVICE
from counterpool.app.storage.database import PAGE, Batch, StorageError, Trouble
from counterpool.app.storage.store import Store
from counterpool.chances.work import Progress
from counterpool.formats import backup
from counterpool.formats.facts import FindRules, Row, facts_in
from counterpool.formats.records import RULES, SEAT
from counterpool.play.entries import fold_entry
from counterpool.play.facts import is_heading, roll_in
from counterpool.play.things import Thing, fold_thing
from counterpool.rules.errors import CounterpoolError, NewerVersionError
from counterpool.rules.fields import Data

ROLL = "roll"


@dataclass
class Plan:
    """What a restore would do. Things are listed by id, as they would then stand."""

    time: str
    unreadable: int
    batch: Batch = field(default_factory=Batch)
    added: Counter[str] = field(default_factory=Counter)  # by kind
    amended_rolls: int = 0
    updated: dict[str, Thing] = field(default_factory=dict)
    contested: dict[str, Thing] = field(default_factory=dict)
    removed: dict[str, Thing] = field(default_factory=dict)
    deleted_here: dict[str, Thing] = field(default_factory=dict)
    same: int = 0


def plan_restore(store: Store, file: BytesIO) -> Task[Plan]:
    incoming = yield from backup.read_backup(file)
    plan = Plan(incoming.time, incoming.unreadable)
    for record_id, record in incoming.records.items():
        if _lacks(store, record_id, record["kind"]) or _is_a_better_seat(store, record):
            plan.batch.records[record_id] = record

    theirs = defaultdict(list)
    for row in incoming.rows.values():
        folded = [subject for subject in row["about"] if not is_heading(subject)]
        for subject in folded or row["about"][:1]:
            theirs[subject].append(row)
    comparison = _Comparison(plan, lambda rules_id: incoming.rules.get(rules_id) or store.shelf.find_rules(rules_id))
    subjects = iter(theirs)
    done = 0
    while page := list(islice(subjects, PAGE)):
        ours = yield from store.database.rows_about(page)
        for subject in page:
            comparison.add(subject, ours[subject], theirs[subject])
            done += 1
            yield Progress(done / len(theirs))
    return plan


def _lacks(store: Store, record_id: str, kind: str) -> bool:
    """A device keeps its own preferences, draft and tables, and takes those that it has none of."""
    shelf = store.shelf
    shelf.check(record_id)
    if record_id in shelf.unreadable:
        return kind == RULES.name and not isinstance(shelf.unreadable[record_id][1], NewerVersionError)
    return record_id not in shelf.records and kind not in STAYS_ON_ITS_DEVICE


def _is_a_better_seat(store: Store, record: Data) -> bool:
    """The game master's seat takes the place of a player's, and a later invite that of an earlier one."""
    if record["kind"] != SEAT.name or (mine := store.shelf.get(SEAT, record["id"])) is None:
        return False
    theirs = SEAT.read(record["data"])
    if theirs.person == mine.person:
        return theirs.invite.edition > mine.invite.edition
    return theirs.is_master and theirs.invite.master == mine.invite.master


@dataclass
class _Comparison:
    plan: Plan
    find_rules: FindRules

    def add(self, subject: str, ours: list[Row], theirs: list[Row]) -> None:
        known = {row["id"] for row in ours}
        new = [row for row in theirs if row["id"] not in known]
        self.plan.batch.rows |= {row["id"]: row for row in new}
        if roll_in(subject):
            self._add_roll(ours, new)
        elif not is_heading(subject):
            self._add_thing(subject, ours, theirs)

    def _add_roll(self, ours: list[Row], new: list[Row]) -> None:
        if not ours:
            self.plan.added[ROLL] += any(row["place"] for row in new)
        elif new and self._entry(ours) != self._entry(ours + new):
            self.plan.amended_rolls += 1
        else:
            self.plan.same += 1

    def _add_thing(self, thing_id: str, ours: list[Row], theirs: list[Row]) -> None:
        plan = self.plan
        before, after = self._thing(ours), self._thing(ours + theirs)
        if after.exists and not before.exists:
            plan.added[after.kind] += 1
        elif before.exists and not after.exists:
            plan.removed[thing_id] = before
        elif not after.exists:
            if after.gone and self._thing(theirs).exists:
                plan.deleted_here[thing_id] = after
        elif after.rivals and after.rivals != before.rivals:
            plan.contested[thing_id] = after
        elif after.values != before.values:
            plan.updated[thing_id] = after
        else:
            plan.same += 1

    def _entry(self, rows: list[Row]) -> object:
        return fold_entry(facts_in(rows, self.find_rules))

    def _thing(self, rows: list[Row]) -> Thing:
        return fold_thing(facts_in(rows, self.find_rules))


def restore(store: Store, plan: Plan) -> Task[None]:
    """Memory changes only once storage has taken the whole of it."""
    mending = {key: record for key, record in plan.batch.records.items() if key in store.shelf.unreadable}
    if store.database.is_blocked:
        store.adopt(plan.batch)
        return
    records = {key: record for key, record in plan.batch.records.items() if key not in mending}
    try:
        yield from store.database.write(Batch(plan.batch.rows, records))
    except StorageError as error:
        cause = "Storage is full" if error.trouble is Trouble.FULL else "Storage refused it"
        raise CounterpoolError(f"{cause}, so nothing was restored. Make room, and try again.") from None
    store.adopt(Batch(records=mending))
    store.sync.look(records=True, urgently=True)
