"""Comparing a backup with this device, to plan its restore. Only a page of the backup's facts is held at a time."""

import json
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

from counterpool.app.runtime.files import Upload
from counterpool.app.runtime.jobs import Task
from counterpool.app.services import mending
from counterpool.app.services.mending import Choice, RecordChoice
from counterpool.app.storage.backups import go_through
from counterpool.app.storage.database import PAGE
from counterpool.app.storage.store import Store
from counterpool.formats.backup import UNREADABLE, Backup, Outline
from counterpool.formats.facts import FactRow, campaign_in, can_bring_debt, facts_in, row_of, write_fact
from counterpool.formats.json_stream import JsonMember
from counterpool.formats.live.stored_batches import held_in
from counterpool.formats.records import MEMBERSHIP
from counterpool.play.campaign.log_entry import fold_entry
from counterpool.play.campaign.membership import person_in
from counterpool.play.facts.entity import Entity, fold_entity
from counterpool.play.facts.fact import is_heading, roll_in
from counterpool.play.table.rules import Rules
from counterpool.validation.fields import Data

ROLL = "roll"
_OUTLINE_SHARE = 0.15  # of the time that planning takes


class Activity(NamedTuple):
    """When something was done, and in which campaign or game."""

    clock: int
    campaign: str
    game: str


@dataclass
class Plan:
    """What a restore would do. Entities are listed by id, as they would be afterwards."""

    file: Upload
    backup: Backup
    records: dict[str, RecordChoice] = field(default_factory=dict)
    wanted: bytearray = field(default_factory=bytearray)  # for each member of the file, whether it has a fact to write
    derived: list[FactRow] = field(default_factory=list)  # to write too, which bring an older backup up to date
    damaged: set[str] = field(default_factory=set)  # the ids of rows here that the backup mends
    disputed: set[str] = field(default_factory=set)  # those that differ, where nothing shows which is damaged
    to_fold_again: set[str] = field(default_factory=set)  # subjects
    added: Counter[str] = field(default_factory=Counter)  # by kind
    amended_rolls: list[str] = field(default_factory=list)
    updated: dict[str, Entity] = field(default_factory=dict)
    contested: dict[str, Entity] = field(default_factory=dict)
    removed: dict[str, Entity] = field(default_factory=dict)
    deleted_here: dict[str, Entity] = field(default_factory=dict)
    same: int = 0
    entity_ids: list[str] = field(default_factory=list)  # of all that the backup has
    last_roll: Activity | None = None

    @property
    def changes_something(self) -> bool:
        has_facts = any(self.wanted) or self.derived
        return bool(has_facts or self.deleted_here or self.kinds_of_record(Choice.TAKE, Choice.MEND, Choice.ASK))

    def kinds_of_record(self, *choices: Choice) -> Counter[str]:
        return Counter(self.backup.records[key]["kind"] for key, each in self.records.items() if each.choice in choices)


def plan_restore(store: Store, file: Upload) -> Task[Plan]:
    plan = Plan(file, (yield from _read_outline(file)))
    backup, comparison = plan.backup, _Comparison(store, plan)
    yield from choose_records(store, plan)
    yield from _find_earlier_selves(store, plan)
    yield from comparison.begin()
    yield from comparison.add_derived(backup.facts_of_old_records())
    yield from go_through(file, comparison.add_members, (_OUTLINE_SHARE, 1))
    migrated = backup.migrate(lambda key: store.ledger.world.entities.get(key, Entity()))
    for start in range(0, len(migrated), PAGE):
        yield from comparison.add_derived(list(map(write_fact, migrated[start : start + PAGE])))
    yield from choose_records(store, plan)  # Migrating has added to them.
    yield from comparison.finish()
    return plan


def choose_records(store: Store, plan: Plan) -> Task[None]:
    for record_id, record in plan.backup.records.items():
        plan.records[record_id] = yield from mending.choose_record(store.records, record)
        yield None


def _find_earlier_selves(store: Store, plan: Plan) -> Task[None]:
    """Find what the backup signed at a table where this device has since joined as another person.

    This device has those facts as another's, or will get them so. Restored as its own, they would count twice.
    """
    earlier = {}
    for record_id, record in plan.backup.records.items():
        ours = store.records.get(MEMBERSHIP, record_id) if record["kind"] == MEMBERSHIP.name else None
        if ours and plan.records[record_id].choice is Choice.KEEP:
            theirs = MEMBERSHIP.read(record["data"])
            if theirs.key != ours.key and theirs.person != ours.person and not theirs.is_master:
                earlier[theirs.campaign] = theirs.person

    def note(members: list[JsonMember]) -> Task[None]:
        for data in (member.value for member in members if isinstance(member.value, dict)):
            for campaign_id, person in earlier.items():
                for held in held_in(data, campaign_id):
                    plan.backup.signed_by |= dict.fromkeys(
                        held.fact_ids if person_in(held.page) == person else (), person
                    )
        yield None

    if earlier:
        yield from go_through(plan.file, note, (_OUTLINE_SHARE, _OUTLINE_SHARE))


def _read_outline(file: Upload) -> Task[Backup]:
    outline = Outline()

    def add(members: list[JsonMember]) -> Task[None]:
        for member in members:
            outline.add(member)
        yield None

    yield from go_through(file, add, (0, _OUTLINE_SHARE))
    return Backup(outline)


class _Incoming(NamedTuple):
    """One of the backup's facts. It `may_mend` unless the backup lists it as damaged."""

    data: Data
    row: FactRow
    may_mend: bool


class _Comparison:
    """Fills in a plan from the backup's facts.

    It keeps the text of those that change an entity or amend a roll, until it has them all and can fold them.
    """

    def __init__(self, store: Store, plan: Plan) -> None:
        self._store = store
        self._database = store.database
        self._plan = plan
        self._has_facts = True
        self._new_rolls: set[str] = set()  # by subject, as are the rest
        self._known_rolls: set[str] = set()
        self._known_facts: dict[str, list[str]] = defaultdict(list)
        self._new_facts: dict[str, list[str]] = defaultdict(list)

    def begin(self) -> Task[None]:
        self._has_facts = bool(self._database.unsaved.rows or (yield from self._database.counts())[0])

    def add_members(self, members: list[JsonMember]) -> Task[None]:
        held = []
        for member in members:
            facts = self._plan.backup.check(member)
            held.append([_Incoming(data, row_of(data), member.key != UNREADABLE) for data in facts])
            yield None
        wanted = yield from self._add(list(chain.from_iterable(held)))
        self._plan.wanted += bytes(any(fact.row["id"] in wanted for fact in facts) for facts in held)

    def add_derived(self, facts: list[Data]) -> Task[None]:
        incoming = [_Incoming(data, row_of(data), may_mend=True) for data in facts]
        wanted = yield from self._add(incoming)
        self._plan.derived += [fact.row for fact in incoming if fact.row["id"] in wanted]

    def finish(self) -> Task[None]:
        plan = self._plan
        amended = list(filter(roll_in, self._new_facts))
        for start in range(0, len(amended), PAGE):
            for subject, ours in (yield from self._database.rows_about(amended[start : start + PAGE])).items():
                self._compare_roll(subject, ours)
                yield None
        plan.added[ROLL] = len(self._new_rolls)
        plan.same += len(self._known_rolls) - len(plan.amended_rolls)
        plan.entity_ids = list(dict.fromkeys([*self._known_facts, *self._new_facts]))
        for entity_id in plan.entity_ids:
            yield from self._compare_entity(entity_id)
            yield None

    def _add(self, facts: list[_Incoming]) -> Task[set[str]]:
        """Compare some facts with those here, and give the ids of the rows that may have to be written."""
        ours: dict[str, FactRow] = {}
        rolls_here: set[str] = set()
        if self._has_facts and facts:
            ours = yield from self._database.rows_with_ids(fact.row["id"] for fact in facts)
            new_subjects = chain.from_iterable(fact.row["about"] for fact in facts if fact.row["id"] not in ours)
            histories = yield from self._database.rows_about(filter(roll_in, new_subjects))
            rolls_here = {subject for subject, rows in histories.items() if rows}
        wanted = set()
        for fact in facts:
            row_id = fact.row["id"]
            self._note_as_latest_roll(fact)
            if row_id not in ours:
                self._add_new(fact, rolls_here)
            else:
                self._add_known(fact)
            if row_id not in ours or (fact.may_mend and self._could_replace(ours[row_id], fact)):
                wanted.add(row_id)
        return wanted

    def _add_new(self, fact: _Incoming, rolls_here: set[str]) -> None:
        for subject in _folded_subjects(fact.row):
            if subject in rolls_here:
                self._known_rolls.add(subject)
                self._new_facts[subject].append(fact.row["text"])
            elif roll_in(subject):
                if fact.data.get("kind") == "rolled":
                    self._new_rolls.add(subject)
            elif subject in self._store.ledger.world.entities or not _is_a_mark(fact):
                self._new_facts[subject].append(fact.row["text"])

    def _add_known(self, fact: _Incoming) -> None:
        for subject in _folded_subjects(fact.row):
            if roll_in(subject):
                self._known_rolls.add(subject)
            elif not _is_a_mark(fact):
                self._known_facts[subject].append(fact.row["text"])
        rules = self._plan.records.get(str(fact.data.get("rules")))
        if rules and rules.choice is not Choice.KEEP and can_bring_debt(fact.data):
            self._plan.to_fold_again.update(_folded_subjects(fact.row))

    def _could_replace(self, ours: FactRow, fact: _Incoming) -> bool:
        choice = mending.choose_fact(ours, fact.row, self._find_rules)
        if choice is Choice.KEEP:
            return False
        (self._plan.damaged if choice is Choice.MEND else self._plan.disputed).add(ours["id"])
        self._plan.to_fold_again.update(_folded_subjects(fact.row))
        return True

    def _note_as_latest_roll(self, fact: _Incoming) -> None:
        latest = self._plan.last_roll
        if fact.data.get("kind") == "rolled" and (latest is None or int(fact.data["clock"]) >= latest.clock):
            rules = self._find_rules(fact.data["rules"])
            game_id = rules.game.id if rules else ""
            self._plan.last_roll = Activity(int(fact.data["clock"]), campaign_in(fact.data), game_id)

    def _compare_roll(self, subject: str, ours: list[FactRow]) -> None:
        both = ours + _rows(self._new_facts.pop(subject))
        if fold_entry(facts_in(ours, self._find_rules)) != fold_entry(facts_in(both, self._find_rules)):
            self._plan.amended_rolls.append(roll_in(subject))

    def _compare_entity(self, entity_id: str) -> Task[None]:
        plan, new = self._plan, _rows(self._new_facts.pop(entity_id, []))
        known = self._known_facts.pop(entity_id, [])
        before = after = self._store.ledger.world.entities.get(entity_id, Entity())
        if new:
            is_here = bool(known or before.last)
            ours = (yield from self._database.rows_about([entity_id]))[entity_id] if is_here else []
            before, after = self._entity(ours), self._entity(ours + new)
        if after.exists and not before.exists:
            plan.added[after.kind] += 1
        elif before.exists and not after.exists:
            plan.removed[entity_id] = before
        elif not after.exists:
            if after.gone and self._entity(_rows(known) + new).exists:
                plan.deleted_here[entity_id] = after
        elif after.rivals and after.rivals != before.rivals:
            plan.contested[entity_id] = after
        elif after.values != before.values:
            plan.updated[entity_id] = after
        else:
            plan.same += 1

    def _entity(self, rows: list[FactRow]) -> Entity:
        return fold_entity(facts_in(rows, self._find_rules))

    def _find_rules(self, rules_id: str) -> Rules | None:
        return self._plan.backup.rules.get(rules_id) or self._store.records.find_rules(rules_id)


def _folded_subjects(row: FactRow) -> list[str]:
    return [subject for subject in row["about"] if not is_heading(subject)]


def _is_a_mark(fact: _Incoming) -> bool:
    """Whether a fact marks a track. Most of an entity's do, and they matter only as changes to one that is here."""
    return fact.data.get("kind") == "marked"


def _rows(texts: list[str]) -> list[FactRow]:
    return [row_of(json.loads(text)) for text in texts]
