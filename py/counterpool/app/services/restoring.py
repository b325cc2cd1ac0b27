"""Merging a backup in by union: first a plan to show, and then the writing."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from io import BytesIO
from itertools import islice

from counterpool.app.runtime.jobs import Task
from counterpool.app.runtime.parts import Part
from counterpool.app.services.campaigns import CampaignService
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.services.entities import EntityService
from counterpool.app.services.settler import Settler
from counterpool.app.storage.backups import STAYS_ON_ITS_DEVICE
from counterpool.app.storage.database import PAGE, StorageError, StorageWrite, Trouble
from counterpool.app.storage.library import Library
from counterpool.app.storage.store import Store
from counterpool.chances.work import Progress
from counterpool.formats import backup
from counterpool.formats.facts import FactRow, FindRules, facts_in
from counterpool.formats.legacy import format_2
from counterpool.formats.records import MEMBERSHIP, RULES
from counterpool.play.campaign.log_entry import fold_entry
from counterpool.play.facts.entity import Entity, fold_entity
from counterpool.play.facts.fact import is_heading, roll_in
from counterpool.validation.errors import CounterpoolError, NewerVersionError
from counterpool.validation.fields import Data

ROLL = "roll"
# A lost phone may have gone on after its backup, and sent links. Its successor's clock must be later than theirs.
CLOCK_LEAP = 10_000


@dataclass
class Plan:
    """What a restore would do. Entities are listed by id, as they would be afterwards."""

    time: str
    unreadable: int
    batch: StorageWrite = field(default_factory=StorageWrite)
    added: Counter[str] = field(default_factory=Counter)  # by kind
    amended_rolls: list[str] = field(default_factory=list)
    updated: dict[str, Entity] = field(default_factory=dict)
    contested: dict[str, Entity] = field(default_factory=dict)
    removed: dict[str, Entity] = field(default_factory=dict)
    deleted_here: dict[str, Entity] = field(default_factory=dict)
    same: int = 0


def plan_restore(store: Store, file: BytesIO) -> Task[Plan]:
    incoming = yield from backup.read_backup(file, lambda key: store.ledger.world.entities.get(key, Entity()))
    plan = Plan(incoming.time, incoming.unreadable)
    for record_id, record in incoming.records.items():
        if _lacks(store, record_id, record["kind"]) or _is_a_better_membership(store, record):
            plan.batch.records[record_id] = record

    theirs = defaultdict(list)
    for row in incoming.rows.values():
        folded = [subject for subject in row["about"] if not is_heading(subject)]
        for subject in folded or row["about"][:1]:
            theirs[subject].append(row)
    comparison = _Comparison(plan, lambda rules_id: incoming.rules.get(rules_id) or store.records.find_rules(rules_id))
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
    """Whether to take a backup's record. A device keeps its own preferences, draft and tables, if it has any."""
    device_records = store.records
    device_records.check(record_id)
    if record_id in device_records.unreadable:
        return kind == RULES.name and not isinstance(device_records.unreadable[record_id][1], NewerVersionError)
    return record_id not in device_records.records and kind not in STAYS_ON_ITS_DEVICE


def _is_a_better_membership(store: Store, record: Data) -> bool:
    """Whether a backup's membership replaces ours.

    The game master's beats a player's, and a later invite an earlier.
    """
    if record["kind"] != MEMBERSHIP.name or (mine := store.records.get(MEMBERSHIP, record["id"])) is None:
        return False
    theirs = MEMBERSHIP.read(record["data"])
    if theirs.person == mine.person:
        return theirs.invite.edition > mine.invite.edition
    return theirs.is_master and theirs.invite.master == mine.invite.master


@dataclass
class _Comparison:
    plan: Plan
    find_rules: FindRules

    def add(self, subject: str, ours: list[FactRow], theirs: list[FactRow]) -> None:
        known = {row["id"] for row in ours}
        new = [row for row in theirs if row["id"] not in known]
        self.plan.batch.rows |= {row["id"]: row for row in new}
        if roll_in(subject):
            self._add_roll(roll_in(subject), ours, new)
        elif not is_heading(subject):
            self._add_entity(subject, ours, theirs)

    def _add_roll(self, roll_id: str, ours: list[FactRow], new: list[FactRow]) -> None:
        if not ours:
            self.plan.added[ROLL] += any(row["place"] for row in new)
        elif new and self._entry(ours) != self._entry(ours + new):
            self.plan.amended_rolls.append(roll_id)
        else:
            self.plan.same += 1

    def _add_entity(self, entity_id: str, ours: list[FactRow], theirs: list[FactRow]) -> None:
        plan = self.plan
        before, after = self._entity(ours), self._entity(ours + theirs)
        if after.exists and not before.exists:
            plan.added[after.kind] += 1
        elif before.exists and not after.exists:
            plan.removed[entity_id] = before
        elif not after.exists:
            if after.gone and self._entity(theirs).exists:
                plan.deleted_here[entity_id] = after
        elif after.rivals and after.rivals != before.rivals:
            plan.contested[entity_id] = after
        elif after.values != before.values:
            plan.updated[entity_id] = after
        else:
            plan.same += 1

    def _entry(self, rows: list[FactRow]) -> object:
        return fold_entry(facts_in(rows, self.find_rules))

    def _entity(self, rows: list[FactRow]) -> Entity:
        return fold_entity(facts_in(rows, self.find_rules))


class RestoreService(Part):
    def __init__(
        self,
        library: Library,
        current: CurrentTable,
        entities: EntityService,
        campaigns: CampaignService,
        settler: Settler,
    ) -> None:
        self._library = library
        self._current = current
        self._entities = entities
        self._campaigns = campaigns
        self._settler = settler

    def restore(self, plan: Plan, *, revive: bool) -> Task[None]:
        """Carry out a plan. With `revive`, what the backup has and this device has deleted comes back."""
        library, store = self._library, self._library.store
        had_nothing = not any(library.entities.all_raw())
        yield from _store_all(store, plan)
        while store.is_behind:
            yield None
        for roll_id in plan.amended_rolls:
            self._settler.queue_received(roll_id)
        for entity_id in plan.deleted_here if revive else ():
            self._entities.bring_back(entity_id)
        for derived, real in list(format_2.split_campaigns(library.world.entities)):
            yield from self._campaigns.merge(derived, real)
        if had_nothing:
            self._open_a_campaign()
        if not (plan.same or plan.updated or plan.contested):
            store.ledger.advance_to(library.clock + CLOCK_LEAP)
        library.remember(library.recent._replace(unsaved_steps=0, least_clock=library.clock))

    def _open_a_campaign(self) -> None:
        """Open the latest campaign of the table's game, if it has one."""
        if played := list(self._library.campaigns.of_game(self._current.game)):
            saved = self._current.saved_for(self._current.game)
            self._current.set(saved._replace(campaign=self._current.campaign_of(saved) or played[-1]))


def _store_all(store: Store, plan: Plan) -> Task[None]:
    """Write a plan to storage. Memory changes only once storage has taken all of it."""
    mending = {key: record for key, record in plan.batch.records.items() if key in store.records.unreadable}
    if store.database.is_blocked:
        store.adopt(plan.batch)
        return
    records = {key: record for key, record in plan.batch.records.items() if key not in mending}
    try:
        yield from store.database.write(StorageWrite(plan.batch.rows, records))
    except StorageError as error:
        cause = "Storage is full" if error.trouble is Trouble.FULL else "Storage refused it"
        raise CounterpoolError(f"{cause}, so nothing was restored. Make room, and try again.") from None
    store.adopt(StorageWrite(records=mending))
    store.catch_up.look(records=True, urgently=True)
