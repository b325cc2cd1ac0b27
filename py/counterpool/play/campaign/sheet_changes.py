"""Sending a player's sheet changes in a reply link, and applying them to the game master's copy.

A reply carries every change that the game master has not acknowledged, so the latest reply makes up for any that were
missed. Each change is identified by the sender's logical clock.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count
from typing import NamedTuple

from counterpool.play.campaign.tracks import CLOCK, is_rollers_own
from counterpool.play.facts.entity import Entity, fold_entity
from counterpool.play.facts.fact import (
    Changed,
    CorruptionStep,
    Edit,
    Fact,
    Marked,
    Payload,
    Retracted,
    in_force,
    in_order,
    subjects,
)
from counterpool.play.facts.paths import track_path

LOCAL_FIELDS = ("game", "origin", "campaign", "heard")
RULING_ID_PREFIX = "told-"  # starts the id of a fact that the game master's link made, which is no news to them


class Undone(NamedTuple):
    """The change that was sent with this clock no longer counts."""

    clock: int


class SheetChange(NamedTuple):
    clock: int
    payload: Changed | CorruptionStep | Marked | Undone


def sheet_changes(history: Iterable[Fact], since: int, roll_id: str = "") -> list[SheetChange]:
    """The changes after a clock, with each field's latest value only. `roll_id` is the roll that goes with them."""
    ordered = in_order(history)
    by_id, counting = {fact.id: fact for fact in ordered}, {fact.id for fact in in_force(ordered)}
    sent_paths, sent_facts, found = set(LOCAL_FIELDS), set(), []
    for fact in reversed(ordered):
        original = _original(fact, by_id)
        if fact.clock <= since or original.id in sent_facts or not _is_worth_sending(original, roll_id):
            continue
        sent_facts.add(original.id)
        payload = original.payload
        if isinstance(payload, Changed):
            edits = [edit for edit in _edits_at(fact, payload, ordered) if edit.path not in sent_paths]
            sent_paths.update(edit.path for edit in edits)
            if edits:
                found.append(SheetChange(fact.clock, Changed(payload.entity, payload.kind, tuple(edits))))
        elif original.id not in counting:
            found.append(SheetChange(fact.clock, Undone(original.clock)))
        elif isinstance(payload, CorruptionStep | Marked):
            found.append(SheetChange(original.clock, payload))
    return sorted(found, key=lambda change: change.clock)


def _original(fact: Fact, by_id: dict[str, Fact]) -> Fact:
    """The fact that an undo or a redo is about, or else the fact itself."""
    while isinstance(fact.payload, Retracted) and (target := by_id.get(fact.payload.fact)):
        if target.order >= fact.order:
            break
        fact = target
    return fact


def _is_worth_sending(fact: Fact, roll_id: str) -> bool:
    """Whether a fact is the player's own change, which the game master's device cannot work out for itself."""
    if fact.id.startswith(RULING_ID_PREFIX):
        return False
    match payload := fact.payload:
        case Changed():
            return not payload.is_whole and all(edit.path != "game" for edit in payload.edits)
        case Marked() if is_rollers_own(payload.cause):
            return payload.roll != roll_id
        case Marked():
            return payload.cause != CLOCK and (payload.by_hand or bool(payload.boxes))
    return isinstance(payload, CorruptionStep)


def _edits_at(fact: Fact, changed: Changed, ordered: list[Fact]) -> list[Edit]:
    """The fields of a change as `fact` left them, which may have undone or redone it."""
    values = {edit.path: edit.value for edit in changed.edits}
    if isinstance(fact.payload, Retracted):
        values = fold_entity(each for each in ordered if each.order <= fact.order).values
    return [Edit(edit.path, values.get(edit.path)) for edit in changed.edits]


class SheetCopy(NamedTuple):
    """The game master's copy of a sheet. A change becomes a fact whose id is `prefix` and its clock."""

    id: str
    prefix: str
    history: Sequence[Fact]
    copied_at: int  # the sender's clock when the sheet came here
    heard: int  # the same for the latest reply

    def facts_for(self, change: SheetChange, through: int, now: Entity) -> tuple[str, Payload] | None:
        """The id and payload of the fact that a change calls for, if any.

        `through` is the reply's clock. It is 0 for a version 3 link, which carried only what was new since the last.
        """
        if 0 < through <= self.heard:
            return None
        payload, made = change.payload, self._made_for(change.clock)
        if isinstance(payload, Undone):
            undone = self._counting(self._made_for(payload.clock))
            return (self._free_id(change.clock), Retracted(undone.id, subjects(undone.payload))) if undone else None
        if self._counting(made) or (not through and (change.clock <= self.heard or self._sender_undid(made))):
            return None
        if isinstance(payload, Changed):
            edits = self._new_edits(change.clock, payload, now)
            return (self._free_id(change.clock), Changed(self.id, now.kind, edits)) if edits else None
        if change.clock <= self.copied_at:
            if not payload.roll:
                return None
            payload = without_effect(payload)
        return self._free_id(change.clock), payload._replace(entity=self.id)

    def set_after(self, clock: int) -> Iterator[str]:
        """The paths of the fields that replies have set after this value of the sender's clock."""
        for fact in in_force(self.history):
            if isinstance(fact.payload, Changed) and self._clock_of(fact) > clock:
                yield from (edit.path for edit in fact.payload.edits)

    def _new_edits(self, clock: int, changed: Changed, now: Entity) -> tuple[Edit, ...]:
        if clock <= max(self.copied_at, self.heard):
            return ()
        later = set(self.set_after(clock))
        edits = (edit for edit in changed.edits if edit.path not in later)
        return tuple(edit._replace(replaces=now.choices.get(edit.path, ())) for edit in edits)

    def _clock_of(self, fact: Fact) -> int:
        prefix, clock, *_ = (*fact.id.split("-"), "")
        return int(clock) if prefix == self.prefix and clock.isdecimal() else 0

    def _made_for(self, clock: int) -> list[Fact]:
        return [fact for fact in self.history if self._clock_of(fact) == clock]

    def _counting(self, made: list[Fact]) -> Fact | None:
        return next((fact for fact in in_force(self.history) if fact in made), None) if made else None

    def _sender_undid(self, made: list[Fact]) -> bool:
        undoings = (fact.payload for fact in self.history if self._clock_of(fact))
        return any(isinstance(each, Retracted) and each.fact in {fact.id for fact in made} for each in undoings)

    def _free_id(self, clock: int) -> str:
        """An unused id for a change's fact.

        It is the same on every device, and gains a suffix if an earlier paste was undone.
        """
        first, taken = f"{self.prefix}-{clock}", {fact.id for fact in self.history}
        return next(each for each in chain([first], (f"{first}-{number}" for number in count(2))) if each not in taken)


def without_effect(payload: CorruptionStep | Marked) -> CorruptionStep | Marked:
    """A copy of a roll's cost that changes nothing, for a sheet that arrived with the cost already taken."""
    if isinstance(payload, CorruptionStep):
        return payload._replace(steps={})
    return payload._replace(boxes=0, by_hand=True)


def paths_changed(changes: Iterable[SheetChange]) -> Iterator[str]:
    for _, payload in changes:
        if isinstance(payload, Marked):
            yield from (track_path(track, "filled") for track in (payload.track.id, payload.track.spills) if track)
        elif isinstance(payload, Changed):
            yield from (edit.path for edit in payload.edits)
        elif isinstance(payload, CorruptionStep):
            yield from payload.steps
