"""Which of this person's facts go to the table, and putting them into letters.

Nothing goes unless it is picked out here. So notes, saved and hidden opponents, hidden dice, scenes that are only
prepared and all other campaigns stay on the device.
"""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from counterpool.app.runtime.jobs import Task
from counterpool.app.state import App
from counterpool.app.storage.database import PAGE
from counterpool.app.sync.archive import Archive
from counterpool.app.sync.wire import Wire
from counterpool.formats.entities import CHARACTER, OPPONENT, SCENE
from counterpool.formats.facts import SENDER, FactRow, act_in, data_in, facts_in
from counterpool.formats.live import lines
from counterpool.play.campaign.membership import Membership, player_id
from counterpool.play.campaign.permissions import live_settings_id, witnessed_in
from counterpool.play.facts.entity import restated
from counterpool.play.facts.fact import Rolled, roll_in, scene_heading
from counterpool.play.table.roll import Roll
from counterpool.validation.fields import Data, filled

ANOTHER_TABS_TURN = 3.0  # seconds, in which the tab that made a fact can send it itself
TOO_LARGE = "That was too large for the live table, so it is only on this device."


class Waiting(NamedTuple):
    data: Data
    size: int
    not_before: float


class Outbox:
    """`introduced` are the things whose whole history has gone, so that each new fact about them can follow."""

    def __init__(self, app: App, membership: Membership, wire: Wire, archive: Archive) -> None:
        self.introduced: set[str] = set()
        self.has_unannounced = False  # letters that were only signed, for others to ask for
        self._app = app
        self._membership = membership
        self._wire = wire
        self._archive = archive
        self._waiting: dict[str, Waiting] = {}
        self._carried: set[str] = set()  # facts that are in a letter already
        self._is_public: dict[str, bool] = {}  # by roll
        self._rules_sent: set[str] = set()
        self._shared: set[str] = set()
        self._shared_at = -1  # version of the ledger

    @property
    def is_empty(self) -> bool:
        return not self._waiting and self.introduced == self.shared()

    @property
    def is_due(self) -> bool:
        return self.introduced != self.shared() or any(self._ready())

    def shared(self) -> set[str]:
        """The things that the table should have from this person."""
        if self._shared_at != self._app.ledger.version:
            self._shared, self._shared_at = set(self._entities_to_share()), self._app.ledger.version
        return self._shared

    def _entities_to_share(self) -> Iterator[str]:
        entities, membership = self._app.entities, self._membership
        party = entities.ids_by(CHARACTER, "campaign").get(membership.campaign, [])
        if not membership.is_master:
            yield from filter(self._app.memberships.permissions(membership).has, [player_id(membership.person), *party])
            return
        yield from (membership.campaign, live_settings_id(membership.campaign), *party)
        foes = entities.ids_by(OPPONENT, "scene")
        for scene_id in entities.ids_by(SCENE, "campaign").get(membership.campaign, []):
            if entities.raw(scene_id).value("begun"):
                yield scene_id
                yield from (key for key in foes.get(scene_id, []) if not self._is_hidden(key))

    def _is_hidden(self, foe_id: str) -> bool:
        return any(self._app.entities.raw(foe_id).standing.get("hidden", ()))

    def consider(self, row: FactRow, data: Data, *, is_fresh: bool) -> None:
        """A fact that `is_fresh` may be another tab's to send."""
        if SENDER in data or data["id"] in self._carried or not self._could_go(data):
            return
        is_anothers_turn = is_fresh and data["author"] != self._app.ledger.author
        not_before = self._app.seconds() + ANOTHER_TABS_TURN if is_anothers_turn else 0.0
        self._waiting.setdefault(data["id"], Waiting(data, len(row["text"]), not_before))

    def consider_own_batches(self, data: Data) -> None:
        for batch in self._archive.batches_in(data):
            for fact in batch.facts:
                self._carried.add(str(fact.get("id")))
                self._waiting.pop(str(fact.get("id")), None)

    def _could_go(self, data: Data) -> bool:
        act = act_in(data)
        subject = act.subjects[0]
        if witnessed_in(subject):
            return data.get("table") == self._membership.campaign
        if act.kind == "rolled":
            return act.campaign == self._membership.campaign
        if roll_in(subject):
            return act.kind != "noted" and not data.get("hidden")
        return subject in self._shared or _is_a_parting(data)

    def _ready(self) -> Iterator[Waiting]:
        now = self._app.seconds()
        return (waiting for waiting in self._waiting.values() if waiting.not_before <= now)

    def send(self) -> Task[None]:
        while self.is_due:
            yield from self._gather_histories()
            ready = list(self._ready())
            yield from self._judge_rolls(ready)
            batches = list(_in_batches([waiting for waiting in ready if self._goes(waiting)]))
            for facts in batches:
                yield from self._post(facts, and_send=len(batches) == 1)
            self.has_unannounced |= len(batches) > 1
            for waiting in ready:
                self._waiting.pop(waiting.data["id"], None)

    def _gather_histories(self) -> Task[None]:
        while new := list(self.shared() - self.introduced)[:PAGE]:
            kept_back = yield from self._rolls_against(new)
            for subject in kept_back:
                self._is_public.pop(subject, None)
            histories = yield from self._app.store.database.rows_about([*new, *kept_back])
            for row in chain.from_iterable(histories.values()):
                if isinstance(data := data_in(row), dict) and {"id", "author", "about"} <= data.keys():
                    self.consider(row, data, is_fresh=False)
                yield None
            for entity_id in new:
                self._restate_if_from_elsewhere(entity_id, histories[entity_id])
            self.introduced.update(new)
        self.introduced &= self.shared()

    def _restate_if_from_elsewhere(self, entity_id: str, history: list[FactRow]) -> None:
        """What others did to a character at another table cannot go to this one, so its sum goes instead."""
        if entity_id in self._archive.entities:
            return
        if any(_is_anothers(data_in(row)) for row in history):
            for payload in restated(entity_id, self._app.entities.raw(entity_id)):
                self._app.ledger.record(payload)

    def _rolls_against(self, entity_ids: list[str]) -> Task[list[str]]:
        """The subjects of rolls made here against any opponents among these, who may have been hidden until now."""
        foes = filter(None, map(self._app.library.opponent, entity_ids))
        if not (headings := {scene_heading(foe.scene) for foe in foes}):
            return []
        filed = yield from self._app.store.database.rows_about(headings)
        subjects = []
        for row in chain.from_iterable(filed.values()):
            data = data_in(row)
            match data:
                case {"kind": "rolled", "roll": {"foe": foe_id}} if foe_id in entity_ids and not _is_anothers(data):
                    subjects.append(row["about"][0])
            yield None
        return subjects

    def _judge_rolls(self, ready: list[Waiting]) -> Task[None]:
        """Only a whole roll of this campaign is public, or a player's half, and not one that names a hidden foe."""
        subjects = {waiting.data["about"][0] for waiting in ready}
        unknown = [subject for subject in subjects if roll_in(subject) and subject not in self._is_public]
        for subject in unknown:
            if entry := self._app.ledger.entry(roll_in(subject)):
                self._is_public[subject] = self._may_be_seen(entry.roll)
        unknown = [subject for subject in unknown if subject not in self._is_public]
        for start in range(0, len(unknown), PAGE):
            histories = yield from self._app.store.database.rows_about(unknown[start : start + PAGE])
            for subject, rows in histories.items():
                facts = facts_in(rows, self._app.device_records.find_rules)
                rolls = [fact.payload.roll for fact in facts if isinstance(fact.payload, Rolled)]
                self._is_public[subject] = bool(rolls) and all(map(self._may_be_seen, rolls))
                yield None

    def _may_be_seen(self, roll: Roll) -> bool:
        if roll.context.campaign != self._membership.campaign:
            return False
        if not self._app.memberships.has_rolled(roll.id, self._membership.campaign):
            return True
        is_against_the_hidden = self._is_hidden(roll.context.foe) and self._membership.is_master
        return roll.setup.is_notation or not (is_against_the_hidden or (roll.is_game_masters and not roll.character))

    def _goes(self, waiting: Waiting) -> bool:
        data = waiting.data
        subject = data["about"][0]
        if roll_in(subject):
            is_for_the_table = self._is_public.get(subject, False)
        else:
            is_leaving = subject in self._archive.entities and _is_a_parting(data)
            is_for_the_table = bool(witnessed_in(subject)) or subject in self.shared() or is_leaving
        if not is_for_the_table or data["id"] in self._carried:
            return False
        if waiting.size > lines.MAX_BYTES - lines.USUAL_BYTES:
            self._app.error = TOO_LARGE
            return False
        return self._app.memberships.permissions(self._membership).allows(act_in(data))

    def _post(self, facts: list[Data], *, and_send: bool) -> Task[None]:
        head, records = self._archive.head(self._wire.author), self._app.device_records.records
        needed = {str(fact["rules"]) for fact in facts if fact.get("kind") == "rolled"} - self._rules_sent
        rules = {rules_id: records[rules_id] for rules_id in needed if rules_id in records}
        batch = {"number": head.number + 1, **filled({"previous": head.hash, "rules": rules}), "facts": facts}
        line = yield from self._wire.sign(batch, and_send=and_send)
        self._rules_sent |= needed
        self._archive.keep(lines.read_batches([line], self._membership.campaign))


def _is_anothers(data: object) -> bool:
    return isinstance(data, dict) and SENDER in data


def _is_a_parting(data: Data) -> bool:
    """Whether a fact may be what took a thing away from the table, which must hear that much."""
    if data.get("kind") == "changed" and isinstance(edits := data.get("edits"), list):
        return bool(edits) and all(isinstance(edit, list) and edit[:1] == ["campaign"] for edit in edits)
    return data.get("kind") in ("removed", "retracted")


def _in_batches(going: list[Waiting]) -> Iterator[list[Data]]:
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
