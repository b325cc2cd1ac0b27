"""Entities: anything that people edit, such as a sheet or a scene, folded from its facts one field at a time."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain

from counterpool.play.facts.fact import (
    Changed,
    CorruptionStep,
    Edit,
    Fact,
    Marked,
    Order,
    Refunded,
    Removed,
    Retracted,
    Value,
    in_order,
    retracted,
)
from counterpool.play.facts.filling import Filling, fillings
from counterpool.play.facts.paths import track_path

Values = dict[str, Value]
WHOLE = "whole"  # the one field of an entity whose parts make no sense apart
MARKS_KEPT = 48  # on each track, which can still be revised
_SPILLED = " spilled"  # ends the key of what a mark has spilled into another track

Marks = Mapping[str, int]  # boxes, in order, by what marked them


@dataclass(frozen=True)
class Entity:
    """The current state of a sheet, a scene or the like, as values by field path.

    `choices` holds each field's concurrent values, with the winner last. A value appears twice when two people chose it
    independently, so that one of them clearing it leaves the other's choice.

    `drift` is how far giving in and redemption have moved a number since it was last set by hand. A track's older marks
    are added into it too, and its latest are in `marks`.
    """

    kind: str = ""
    choices: Mapping[str, tuple[Value, ...]] = field(default_factory=dict)
    drift: Mapping[str, int] = field(default_factory=dict)
    paid: Mapping[str, Mapping[str, int]] = field(default_factory=dict)  # the steps of each roll's price
    gone: bool = False
    changed: Order | None = None  # its latest change
    last: Order | None = None  # its latest fact of any kind
    marks: Mapping[str, Marks] = field(default_factory=dict)  # by track
    restated: int = 0  # the clock of its latest whole change, which no earlier fact can alter

    @property
    def exists(self) -> bool:
        return bool(self.kind) and not self.gone

    @cached_property
    def values(self) -> Values:
        values = {path: choices[-1] for path, choices in self.choices.items()}
        for path, drift in self.drift.items():
            if isinstance(base := values.get(path, 0), int):
                values[path] = base + drift
        for track_id, marks in self.marks.items():
            values[track_path(track_id, "filled")] = self._level(track_id, marks.values())
        return values

    @cached_property
    def rivals(self) -> dict[str, tuple[Value, ...]]:
        """The values that lost when two people changed the same field."""
        losers = {path: self.versions(path)[:-1] for path, choices in self.choices.items() if len(choices) > 1}
        return {path: values for path, values in losers.items() if values}

    def value(self, path: str) -> Value:
        """One field as it was last set, without working out the rest."""
        return self.choices[path][-1] if path in self.choices else None

    def versions(self, path: str) -> tuple[Value, ...]:
        """The distinct values of a field, with the one in use last."""
        choices = self.choices.get(path, ())
        return tuple(value for place, value in enumerate(choices) if value not in choices[place + 1 :])

    def after(self, fact: Fact) -> "Entity":
        """Return the entity with a fact applied. The fact must come after all those applied so far."""
        payload, entity = fact.payload, replace(self, last=fact.order)
        match payload:
            case Changed():
                if payload.is_whole:
                    entity = replace(entity, choices={}, drift={})
                entity = entity._edited(payload.edits, is_snapshot=fact.clock == 0)
                if payload.is_whole:
                    payments = {**entity.paid, **payload.paid}
                    entity = replace(entity, marks=payload.marks, paid=payments, restated=fact.clock)
                return replace(entity, kind=payload.kind, gone=False, changed=fact.order)
            case Removed():
                # A deletion yields to work that its author had not seen.
                is_seen = self.changed is None or self.changed.clock <= payload.seen
                return replace(entity, gone=self.gone or is_seen)
            case CorruptionStep() if payload.roll not in self.paid:
                paid = {**self.paid, payload.roll: payload.steps} if payload.roll else self.paid
                return replace(entity, drift=self._moved(payload.steps, 1), paid=paid, changed=fact.order)
            case Refunded() if payload.roll in self.paid:
                paid = {roll: steps for roll, steps in self.paid.items() if roll != payload.roll}
                return replace(entity, drift=self._moved(self.paid[payload.roll], -1), paid=paid, changed=fact.order)
            case Marked():
                return replace(entity.marked(payload, fact.id), changed=fact.order)
        return entity

    def _moved(self, steps: Mapping[str, int], sign: int) -> dict[str, int]:
        return {**self.drift, **{path: self.drift.get(path, 0) + sign * step for path, step in steps.items()}}

    def can_revise(self, mark: Marked) -> bool:
        return mark_key(mark) in self.marks.get(mark.track.id, {})

    def was_filled_by(self, mark: Marked) -> bool:
        """Whether a mark filled its track, with those before it as they have been revised since."""
        if not self.can_revise(mark):
            return mark.fills
        marks = self.marks[mark.track.id]
        place, boxes = list(marks).index(mark_key(mark)), list(marks.values())
        before = self._level(mark.track.id, boxes[:place])
        return before < self._number(mark.track.id, "size") <= before + boxes[place]

    def boxes_filled_by(self, mark: Marked) -> int:
        """How many boxes a mark filled, which is fewer than it has where its track ran out."""
        if not self.can_revise(mark):
            return min(mark.boxes, mark.track.size)
        marks = self.marks[mark.track.id]
        before = self._level(mark.track.id, list(marks.values())[: list(marks).index(mark_key(mark))])
        return min(mark.boxes, max(0, self._number(mark.track.id, "size") - before))

    def spilled_by(self, mark: Marked) -> dict[str, int]:
        """The boxes that a mark has spilled into other tracks, by track."""
        key = f"{mark_key(mark)}{_SPILLED}"
        found = (
            (track, boxes)
            for track, marks in self.marks.items()
            for each, boxes in marks.items()
            if each.startswith(key)
        )
        return {track: boxes for track, boxes in found if boxes}

    def is_full(self, track_id: str) -> bool:
        return 0 < self._number(track_id, "size") <= self._level(track_id, self.marks.get(track_id, {}).values())

    def marked(self, mark: Marked, fact_id: str = "") -> "Entity":
        track, key = mark.track, mark_key(mark) or fact_id
        if (key in self.marks.get(track.id, {})) != mark.revises:
            return self
        made = {track_path(track.id, "name"): (track.name,), track_path(track.id, "size"): (track.size,)}
        lacking = {path: values for path, values in made.items() if path not in self.choices}
        return replace(self, choices={**self.choices, **lacking})._with_marks(track.id, {key: mark.boxes}, ())

    def _with_marks(self, track_id: str, changed: Marks, sources: tuple[str, ...]) -> "Entity":
        """Add or revise marks on a track, and mark what each of its marks now spills on the track that takes that.

        Every mark has its place there, even one that spills nothing yet, because an earlier one may be revised.
        """
        held = self.marks.get(track_id, {})
        marks = {**held, **changed}
        entity = replace(self, marks={**self.marks, track_id: marks})
        target = self.value(track_path(track_id, "spills"))
        if isinstance(target, str) and self._number(target, "size") and target not in (*sources, track_id):
            there = self.marks.get(target, {})
            spills = zip(marks, self._fillings(track_id, marks.values()), strict=True)
            kept = {key + _SPILLED: each.spilled for key, each in spills if key not in held or key + _SPILLED in there}
            entity = entity._with_marks(target, kept, (*sources, track_id))
        return entity._made_final(track_id, len(entity.marks[track_id]) - MARKS_KEPT)

    def _made_final(self, track_id: str, count: int) -> "Entity":
        """Add a track's oldest marks into its level for good, and so too the marks that spilled any of them."""
        if count <= 0:
            return self
        marks = list(self.marks[track_id].items())
        old, kept = dict(marks[:count]), dict(marks[count:])
        drift = self._level(track_id, old.values()) - self._number(track_id, "filled")
        entity = replace(
            self, drift={**self.drift, track_path(track_id, "filled"): drift}, marks={**self.marks, track_id: kept}
        )
        for source in self.marks:
            places = [place for place, key in enumerate(entity.marks[source], 1) if key + _SPILLED in old]
            entity = entity._made_final(source, max(places, default=0))
        return entity

    def _level(self, track_id: str, marks: Iterable[int]) -> int:
        """A track's level after these marks."""
        levels = [self._unmarked_level(track_id), *(each.level for each in self._fillings(track_id, marks))]
        return levels[-1]

    def _fillings(self, track_id: str, marks: Iterable[int]) -> Iterator[Filling]:
        clears = self.value(track_path(track_id, "clears")) is True
        return fillings(self._unmarked_level(track_id), self._number(track_id, "size"), marks, clears=clears)

    def _unmarked_level(self, track_id: str) -> int:
        return self._number(track_id, "filled") + self.drift.get(track_path(track_id, "filled"), 0)

    def _number(self, track_id: str, part: str) -> int:
        value = self.value(track_path(track_id, part))
        return value if isinstance(value, int) else 0

    def _edited(self, edits: Sequence[Edit], *, is_snapshot: bool) -> "Entity":
        """Apply edits.

        A snapshot from format 1 only repeats earlier choices, so it never makes a value appear twice.
        """
        entity, paths = self, {edit.path for edit in edits}
        for track in self.marks:
            if track_path(track, "filled") in paths:
                entity = entity._made_final(track, len(entity.marks[track]))
        choices, drift, marks = dict(self.choices), dict(entity.drift), dict(entity.marks)
        for edit in edits:
            replaces = (*edit.replaces, edit.value) if is_snapshot else edit.replaces
            choices[edit.path] = _choices_after(choices.get(edit.path, ()), edit.value, replaces)
            drift.pop(edit.path, None)
            marks = {track: kept for track, kept in marks.items() if track_path(track, "filled") != edit.path}
            if not choices[edit.path]:
                del choices[edit.path]
        return replace(self, choices=choices, drift=drift, marks=marks, paid=self._paid_without(edits))

    def _paid_without(self, edits: Sequence[Edit]) -> Mapping[str, Mapping[str, int]]:
        """The payments, less their steps in numbers that are set anew, where there is nothing to give back."""
        paths = {edit.path for edit in edits}
        if all(map(paths.isdisjoint, self.paid.values())):
            return self.paid
        return {roll: {path: steps[path] for path in steps.keys() - paths} for roll, steps in self.paid.items()}


def mark_key(mark: Marked) -> str:
    return f"{mark.roll} {mark.cause}" if mark.roll else ""


def _choices_after(choices: Iterable[Value], value: Value, replaces: tuple[Value, ...]) -> tuple[Value, ...]:
    """The values of one field after an edit. Clearing it takes away only as many choices as its author saw.

    >>> _choices_after(["Ann"], "Bob", replaces=("Ann",))
    ('Bob',)
    >>> _choices_after(["Bob"], "Cat", replaces=("Ann",))
    ('Bob', 'Cat')
    >>> _choices_after(["noir", "noir"], None, replaces=("noir",))
    ('noir',)
    """
    if value is not None:
        return (*(old for old in choices if old not in replaces), value)
    left = list(choices)
    for seen in replaces:
        if seen in left:
            left.remove(seen)
    return tuple(left)


def fold_entity(facts: Iterable[Fact]) -> Entity:
    """Build an entity from its facts.

    An edit made on top of one that is later undone replaces whatever that one had replaced.
    """
    ordered = in_order(facts)
    undone = retracted(ordered)
    entity = Entity()
    retracted_so_far: set[str] = set()
    doomed: dict[str, tuple[Edit, ...]] = {}  # the edits of facts whose retraction is still to come
    for fact in ordered:
        payload = fact.payload
        if fact.id in undone:
            if isinstance(payload, Changed) and fact.id not in retracted_so_far:
                doomed[fact.id] = tuple(_inheriting(edit, doomed) for edit in payload.edits)
            continue
        if isinstance(payload, Retracted):
            doomed.pop(payload.fact, None)
            retracted_so_far.add(payload.fact)
        elif isinstance(payload, Changed) and doomed:
            edits = tuple(_inheriting(edit, doomed) for edit in payload.edits)
            fact = fact._replace(payload=payload._replace(edits=edits))
        entity = entity.after(fact)
    return entity


def _inheriting(edit: Edit, doomed: Mapping[str, tuple[Edit, ...]]) -> Edit:
    replaces = edit.replaces
    for earlier in chain.from_iterable(doomed.values()):
        if earlier.path == edit.path and earlier.value in edit.replaces:
            replaces += earlier.replaces
    return edit._replace(replaces=replaces)


def restated(entity_id: str, entity: Entity, *, with_rivals: bool = True) -> Changed | Removed:
    """One payload that recreates an entity's current state, with or without the facts that led to it."""
    if entity.gone:
        return Removed(entity_id, entity.changed.clock if entity.changed else 0)
    rivals = [Edit(path, value) for path, values in entity.rivals.items() for value in values if with_rivals]
    before_marks = replace(entity, marks={}).values
    winners = [Edit(path, value) for path, value in before_marks.items()]
    return Changed(entity_id, entity.kind, (*rivals, *winners), is_whole=True, marks=entity.marks, paid=entity.paid)


def has_history(history: Iterable[Fact]) -> bool:
    """Whether an entity's facts hold more than its current state: a value was replaced, or a step undone."""
    set_paths: set[str] = set()
    for fact in in_order(history):
        if isinstance(fact.payload, Retracted):
            return True
        for edit in fact.payload.edits if isinstance(fact.payload, Changed) else ():
            if edit.path in set_paths or edit.replaces:
                return True
            set_paths.add(edit.path)
    return False


def differences(before: Values, after: Values) -> Values:
    """The fields that differ, with None for those that have gone."""
    paths = dict.fromkeys([*after, *before])
    return {path: after.get(path) for path in paths if after.get(path) != before.get(path)}


def edits_for(entity: Entity, changes: Values, written: Values) -> tuple[Edit, ...]:
    """The edits that make these changes. `written` is what this author last wrote in each field."""
    return tuple(
        Edit(path, value, replaced_by(value, entity.choices.get(path, ()), written.get(path)))
        for path, value in changes.items()
    )


def replaced_by(value: Value, choices: tuple[Value, ...], last_written: Value) -> tuple[Value, ...]:
    """The values that an edit replaces.

    Someone who goes on typing replaces their own earlier words, and never a rival value that arrived meanwhile.
    """
    if value is None:
        return choices
    return (last_written,) if last_written in choices else choices[-1:]
