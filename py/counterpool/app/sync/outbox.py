"""Which of this person's facts go to the live table, and putting them into signed batches.

Nothing goes unless it is picked out here, from the public view. So notes, saved and hidden opponents, hidden dice,
scenes that are only prepared and all other campaigns stay on the device. An entity that had a past when it became
public goes as it then stood, and what came before stays here too.
"""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from counterpool.app.runtime.jobs import Task
from counterpool.app.runtime.ui import Ui
from counterpool.app.services.incoming import IncomingService
from counterpool.app.storage.database import PAGE
from counterpool.app.storage.library import Library
from counterpool.app.sync.archive import Archive
from counterpool.app.sync.wire import Wire
from counterpool.formats.entities import CHARACTER, OPPONENT, REQUEST, SCENE, STORY_LINE
from counterpool.formats.facts import RIVAL, SENDER, FactRow, act_in, data_in, facts_in
from counterpool.formats.live import lines
from counterpool.formats.live.invites import pass_for
from counterpool.formats.live.lines import SignedBatch
from counterpool.formats.live.stored_batches import HeldBatch, write_batch
from counterpool.formats.witnessing import Pledge, WitnessAnswer, write_steps
from counterpool.play.campaign.membership import Membership
from counterpool.play.campaign.permissions import live_settings_id, removals_heading
from counterpool.play.facts.entity import has_history
from counterpool.play.facts.fact import Changed, Fact, Rolled, heading, is_entity_id, is_heading, roll_in
from counterpool.play.table.roll import Roll
from counterpool.validation.fields import Data, filled

ANOTHER_TABS_TURN = 3.0  # seconds, in which the tab that made a fact can send it itself
_PUBLISHING = ("campaign", "begun", "hidden")  # the fields that decide whether an entity is public
TOO_LARGE = "That was too large for the live table, so it is only on this device."


class UnsentFact(NamedTuple):
    data: Data
    size: int
    not_before: float


class Outbox:
    """Queues, signs and sends this person's facts.

    `introduced` are the entities that the table has, so that each new fact about them can follow.
    """

    def __init__(
        self,
        ui: Ui,
        library: Library,
        incoming_service: IncomingService,
        membership: Membership,
        wire: Wire,
        archive: Archive,
    ) -> None:
        self._ui = ui
        self._library = library
        self._incoming_service = incoming_service
        self.introduced: set[str] = set()
        self.has_unannounced = False  # batches that were only signed, for others to ask for
        self._membership = membership
        self._wire = wire
        self._archive = archive
        self._waiting: dict[str, UnsentFact] = {}
        self._carried: set[str] = set()  # facts that are in a signed batch already
        self._is_public: dict[str, bool] = {}  # by roll
        self._public_from: dict[str, int] = {}  # the clock of each entity's first fact that may go
        self._rules_sent: set[str] = set()
        self._shared: set[str] = set()
        self._shared_at = -1  # version of the ledger
        self._steps: list[Pledge | WitnessAnswer] = []
        self._latest: SignedBatch | None = None

    @property
    def is_empty(self) -> bool:
        return not (self._waiting or self._steps) and self.introduced == self.shared()

    @property
    def is_due(self) -> bool:
        return self.introduced != self.shared() or bool(self._steps) or any(self._ready())

    def add_step(self, step: Pledge | WitnessAnswer) -> None:
        self._steps.append(step)

    def shared(self) -> set[str]:
        """The ids of the entities that the table should have from this person."""
        if self._shared_at != self._library.version:
            self._shared, self._shared_at = set(self._entities_to_share()), self._library.version
        return self._shared

    def _entities_to_share(self) -> Iterator[str]:
        library, membership = self._library, self._membership
        entities, campaign_id = library.entities, membership.campaign
        party = entities.ids_by(CHARACTER, "campaign").get(campaign_id, [])
        story = entities.ids_by(STORY_LINE, "campaign").get(campaign_id, [])
        yield library.memberships.player_id(campaign_id, membership.person)
        if not membership.is_master:
            yield from filter(library.memberships.permissions(membership).has, (*party, *story))
            return
        yield from (campaign_id, live_settings_id(campaign_id), *party, *story)
        yield from library.public.clocks(library.campaigns.clocks(campaign_id))
        requests = entities.ids_by(REQUEST, "campaign").get(campaign_id, [])
        yield from (key for key in requests if entities.raw(key).value("who"))
        scenes = entities.ids_by(SCENE, "campaign").get(campaign_id, [])
        begun = (key for key in scenes if entities.raw(key).value("begun"))
        yield from library.public.scenes_and_foes(begun, entities.ids_by(OPPONENT, "scene"))

    def consider(self, row: FactRow, data: Data, *, is_fresh: bool, is_history: bool = False) -> None:
        """Queue a fact if it could go to the table.

        One that `is_fresh` may be another tab's to send, and then waits.
        """
        if not is_history and _sets_any(data, _PUBLISHING):
            self.introduced.discard(row["about"][0])
        if SENDER in data or RIVAL in data or data["id"] in self._carried or not self._could_go(data):
            return
        is_anothers_turn = is_fresh and data["author"] != self._library.store.ledger.author
        not_before = self._ui.seconds() + ANOTHER_TABS_TURN if is_anothers_turn else 0.0
        self._waiting.setdefault(data["id"], UnsentFact(data, len(row["text"]), not_before))

    def consider_own_batch(self, held: HeldBatch) -> None:
        self._carried.update(held.fact_ids)
        for fact_id in held.fact_ids:
            self._waiting.pop(fact_id, None)

    def start_again(self) -> None:
        """Forget which facts have been signed, to go through storage again after a batch of them was lost."""
        self._carried.clear()
        self._public_from.clear()

    def _could_go(self, data: Data) -> bool:
        act = act_in(data)
        subject = act.subjects[0]
        if is_heading(subject):
            return subject == removals_heading(self._membership.campaign)
        if act.kind == "rolled":
            return act.campaign == self._membership.campaign
        if roll_in(subject):
            return act.kind not in ("noted", "assigned") and not data.get("hidden")
        return subject in self._shared or _is_a_departure(data)

    def _ready(self) -> Iterator[UnsentFact]:
        now = self._ui.seconds()
        return (waiting for waiting in self._waiting.values() if waiting.not_before <= now)

    def send(self) -> Task[None]:
        while self.is_due:
            while self._steps:
                steps, self._steps = self._steps[: lines.MAX_STEPS], self._steps[lines.MAX_STEPS :]
                yield from self._post([], steps, and_send=True)
            yield from self._gather_histories()
            ready = list(self._ready())
            yield from self._judge_rolls(ready)
            batches = list(_in_batches([waiting for waiting in ready if self._goes(waiting)]))
            for facts in batches:
                yield from self._post(facts, [], and_send=len(batches) == 1)
            self.has_unannounced |= len(batches) > 1
            for waiting in ready:
                self._waiting.pop(waiting.data["id"], None)

    def _gather_histories(self) -> Task[None]:
        while new := list(self.shared() - self.introduced)[:PAGE]:
            kept_back = yield from self._rolls_against(new)
            for subject in kept_back:
                self._is_public.pop(subject, None)
            histories = yield from self._library.store.database.rows_about([*new, *kept_back])
            for row in chain.from_iterable(histories.values()):
                if isinstance(data := data_in(row), dict) and {"id", "author", "about"} <= data.keys():
                    self.consider(row, data, is_fresh=False, is_history=True)
                yield None
            for entity_id in new:
                self._public_from[entity_id] = self._publish(entity_id, histories[entity_id])
            self.introduced.update(new)
        self.introduced &= self.shared()

    def _publish(self, entity_id: str, rows: list[FactRow]) -> int:
        """Restate an entity if its history would reveal too much, and give the clock from which its facts may go.

        What others did to a character at another table cannot go to this one either, so that too is restated.
        """
        history = [(fact, data_in(row)) for row in rows for fact in facts_in([row], lambda _: None)]
        own = [fact for fact, data in history if not _is_anothers(data)]
        is_known = entity_id in self._archive.entities or any(fact.id in self._carried for fact in own)
        there = [fact for fact, data in history if is_known and (_is_anothers(data) or fact.id in self._carried)]
        restated_at = max((fact.clock for fact in there if _is_whole(fact)), default=0)
        published_at = max((fact.clock for fact, data in history if _sets_any(data, _PUBLISHING)), default=0)
        unsent = [fact for fact in own if fact.id not in self._carried and fact.clock >= restated_at]
        is_private = any(fact.clock < published_at or not is_known for fact in unsent)
        unsent_ids = {fact.id for fact in unsent}
        has_come_back = any(_sets_any(data, ["campaign"]) for fact, data in history if fact.id in unsent_ids)
        is_from_elsewhere = (has_come_back or not is_known) and len(own) < len(history)
        if is_from_elsewhere or (is_private and has_history(fact for fact, _ in history)):
            return self._incoming_service.restate(entity_id).clock
        return restated_at

    def _rolls_against(self, entity_ids: list[str]) -> Task[list[str]]:
        """The subjects of rolls made here against any opponents among these, who may have been hidden until now."""
        foes = filter(None, map(self._library.opponent, entity_ids))
        if not (headings := {heading(foe.scene) for foe in foes}):
            return []
        by_heading = yield from self._library.store.database.rows_about(headings)
        subjects = []
        for row in chain.from_iterable(by_heading.values()):
            data = data_in(row)
            match data:
                case {"kind": "rolled", "roll": {"foe": foe_id}} if foe_id in entity_ids and not _is_anothers(data):
                    subjects.append(row["about"][0])
            yield None
        return subjects

    def _judge_rolls(self, ready: list[UnsentFact]) -> Task[None]:
        """Work out which of these facts' rolls are public.

        Only a whole roll of this campaign is, or a player's half, and not one that names a hidden foe.
        """
        subjects = {subject for waiting in ready for subject in waiting.data["about"]}
        unknown = [subject for subject in subjects if roll_in(subject) and subject not in self._is_public]
        for subject in unknown:
            if entry := self._library.log.in_memory(roll_in(subject)):
                self._is_public[subject] = self._may_be_seen(entry.roll)
        unknown = [subject for subject in unknown if subject not in self._is_public]
        for start in range(0, len(unknown), PAGE):
            histories = yield from self._library.store.database.rows_about(unknown[start : start + PAGE])
            for subject, rows in histories.items():
                facts = facts_in(rows, self._library.records.find_rules)
                rolls = [fact.payload.roll for fact in facts if isinstance(fact.payload, Rolled)]
                self._is_public[subject] = bool(rolls) and all(map(self._may_be_seen, rolls))
                yield None

    def _may_be_seen(self, roll: Roll) -> bool:
        library, campaign_id = self._library, self._membership.campaign
        is_anothers = not library.memberships.has_rolled(roll.id, campaign_id)
        return roll.context.campaign == campaign_id and library.public.shows(Rolled(roll), is_a_players=is_anothers)

    def _goes(self, waiting: UnsentFact) -> bool:
        data = waiting.data
        subject = data["about"][0]
        if roll_in(subject):
            is_for_the_table = self._is_public.get(subject, False)
        else:
            is_leaving = subject in self._archive.entities and _is_a_departure(data)
            is_late_enough = data["clock"] >= self._public_from.get(
                subject, self._library.entities.raw(subject).restated
            )
            is_since = is_late_enough or self._is_public.get(data["about"][-1], False)
            is_for_the_table = is_heading(subject) or (is_since if subject in self.shared() else is_leaving)
        if not is_for_the_table or data["id"] in self._carried:
            return False
        if waiting.size > lines.MAX_BATCH_BYTES - lines.USUAL_BYTES // 2:
            self._ui.error = TOO_LARGE
            return False
        return self._library.memberships.permissions(self._membership).allows(act_in(data))

    def _post(self, facts: list[Data], steps: list[Pledge | WitnessAnswer], *, and_send: bool) -> Task[None]:
        latest, records = self._latest, self._library.records.records
        needed = {str(fact["rules"]) for fact in facts if fact.get("kind") == "rolled"} - self._rules_sent
        content = {
            "number": latest.number + 1 if latest else 1,
            "previous": latest.id if latest else "",
            "pass": self._pass(),
            "rules": {rules_id: records[rules_id] for rules_id in needed if rules_id in records},
            "facts": facts,
        }
        line = yield from self._wire.sign(filled(content | write_steps(steps)), and_send=and_send)
        self._rules_sent |= needed
        [self._latest] = lines.read_batches([line], self._membership.campaign)
        subjects = dict.fromkeys(fact["about"][0] for fact in facts)
        new_entities = [subject for subject in filter(is_entity_id, subjects) if subject not in self._archive.entities]
        stored = write_batch(self._latest, [fact["id"] for fact in facts], new_entities, steps_count=True)
        self._incoming_service.store(stored)

    def _pass(self) -> str:
        """Proof of this person's invite, which goes in a run's first batch, and in all until they are on the list."""
        membership = self._membership
        is_listed = membership.person in self._library.memberships.live_settings(membership.campaign).listed
        return (
            ""
            if (is_listed and self._latest) or membership.is_master
            else pass_for(membership.invite, membership.person)
        )


def _is_anothers(data: object) -> bool:
    return isinstance(data, dict) and SENDER in data


def _is_a_departure(data: Data) -> bool:
    """Whether a fact may be what took an entity away from the table, which must then be sent that fact."""
    if data.get("kind") == "changed" and isinstance(edits := data.get("edits"), list):
        return bool(edits) and all(isinstance(edit, list) and edit[:1] == ["campaign"] for edit in edits)
    return data.get("kind") in ("removed", "retracted")


def _in_batches(going: list[UnsentFact]) -> Iterator[list[Data]]:
    facts: list[Data] = []
    size = 0
    for waiting in going:
        if facts and size + waiting.size > lines.USUAL_BYTES:
            yield facts
            facts, size = [], 0
        facts.append(waiting.data)
        size += waiting.size
    if facts:
        yield facts


def _is_whole(fact: Fact) -> bool:
    return isinstance(fact.payload, Changed) and fact.payload.is_whole


def _sets_any(data: object, paths: Iterable[str]) -> bool:
    """Whether a fact changes any of these fields. Restating an entity changes none."""
    edits = data.get("edits") if isinstance(data, dict) and not data.get("whole") else None
    if not isinstance(edits, list):
        return False
    return any(isinstance(edit, list) and edit[:1] == [path] for edit in edits for path in paths)
