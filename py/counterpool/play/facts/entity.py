"""A thing that people edit, folded from its facts one field at a time."""

from collections.abc import Iterable, Mapping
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
    Payload,
    Removed,
    Retracted,
    Value,
    in_order,
)
from counterpool.play.facts.paths import track_path

Values = dict[str, Value]
WHOLE = "whole"  # the one field of a thing whose parts make no sense apart
MARKS_KEPT = 48  # on each track, which can still be revised

Marks = Mapping[str, int]  # boxes, in order, by what marked them


@dataclass(frozen=True)
class Entity:
    """`standing` has each field's value last, after any that it beat without having seen them.

    A value stands twice when two people chose it apart, so that one of them clearing it leaves the other's choice.

    `drift` is how far giving in and redemption have moved a number since it was last set by hand. A track's
    older marks are in it too, and its latest in `marks`.
    """

    kind: str = ""
    standing: Mapping[str, tuple[Value, ...]] = field(default_factory=dict)
    drift: Mapping[str, int] = field(default_factory=dict)
    paid: tuple[str, ...] = ()  # the rolls whose price this character has paid
    gone: bool = False
    changed: Order | None = None  # its latest change
    last: Order | None = None  # its latest fact of any kind
    marks: Mapping[str, Marks] = field(default_factory=dict)  # by track

    @property
    def exists(self) -> bool:
        return bool(self.kind) and not self.gone

    @cached_property
    def values(self) -> Values:
        values = {path: standing[-1] for path, standing in self.standing.items()}
        for path, drift in self.drift.items():
            if isinstance(base := values.get(path, 0), int):
                values[path] = base + drift
        for track_id, marks in self.marks.items():
            values[track_path(track_id, "filled")] = self._level(track_id, marks.values())
        return values

    @cached_property
    def rivals(self) -> dict[str, tuple[Value, ...]]:
        """The values that lost when two people changed the same field."""
        losers = {path: self.versions(path)[:-1] for path, standing in self.standing.items() if len(standing) > 1}
        return {path: values for path, values in losers.items() if values}

    def value(self, path: str) -> Value:
        """One field as it was last set, without working out the rest."""
        return self.standing[path][-1] if path in self.standing else None

    def versions(self, path: str) -> tuple[Value, ...]:
        """Each value that stands in a field, once, with the one in use last."""
        standing = self.standing.get(path, ())
        return tuple(value for place, value in enumerate(standing) if value not in standing[place + 1 :])

    def after(self, fact: Fact) -> "Entity":
        """With one more fact, which comes after all that it has."""
        payload, entity = fact.payload, replace(self, last=fact.order)
        match payload:
            case Changed():
                if payload.is_whole:
                    entity = replace(entity, standing={}, drift={}, marks={})
                edited = entity._edited(payload.edits, is_snapshot=fact.clock == 0)
                return replace(edited, kind=payload.kind, gone=False, changed=fact.order)
            case Removed():
                # A deletion yields to work that its author had not seen.
                is_seen = self.changed is None or self.changed.clock <= payload.seen
                return replace(entity, gone=self.gone or is_seen)
            case CorruptionStep() if payload.roll not in self.paid:
                drift = {path: self.drift.get(path, 0) + step for path, step in payload.steps.items()}
                paid = (*self.paid, payload.roll) if payload.roll else self.paid
                return replace(entity, drift={**self.drift, **drift}, paid=paid, changed=fact.order)
            case Marked():
                return replace(entity.marked(payload, fact.id), changed=fact.order)
        return entity

    def can_revise(self, mark: Marked) -> bool:
        return mark_key(mark) in self.marks.get(mark.track.id, {})

    def was_filled_by(self, mark: Marked) -> bool:
        """Whether a mark filled its track, with those before it as they have been revised since."""
        if not self.can_revise(mark):
            return mark.fills
        marks = self.marks[mark.track.id]
        place, boxes = list(marks).index(mark_key(mark)), list(marks.values())
        before, after = (self._level(mark.track.id, boxes[:end]) for end in (place, place + 1))
        return before < self._number(mark.track.id, "size") <= after

    def is_full(self, track_id: str) -> bool:
        return 0 < self._number(track_id, "size") <= self._level(track_id, self.marks.get(track_id, {}).values())

    def marked(self, mark: Marked, fact_id: str = "") -> "Entity":
        track, key = mark.track, mark_key(mark) or fact_id
        marks = dict(self.marks.get(track.id, {}))
        if (key in marks) != mark.revises:
            return self
        marks[key] = mark.boxes
        made = {track_path(track.id, "name"): (track.name,), track_path(track.id, "size"): (track.size,)}
        lacking = {path: values for path, values in made.items() if path not in self.standing}
        entity = replace(self, standing={**self.standing, **lacking})
        drift = dict(self.drift)
        if len(marks) > MARKS_KEPT:
            oldest = marks.pop(next(iter(marks)))
            drift[track_path(track.id, "filled")] = entity._level(track.id, [oldest]) - self._number(track.id, "filled")
        return replace(entity, drift=drift, marks={**self.marks, track.id: marks})

    def _level(self, track_id: str, marks: Iterable[int]) -> int:
        """Boxes that do not fit are lost, as are those cleared from an empty track."""
        level = self._number(track_id, "filled") + self.drift.get(track_path(track_id, "filled"), 0)
        size = self._number(track_id, "size")
        for boxes in marks:
            level = max(0, min(size, level + boxes))
        return level

    def _number(self, track_id: str, part: str) -> int:
        value = self.value(track_path(track_id, part))
        return value if isinstance(value, int) else 0

    def _edited(self, edits: Iterable[Edit], *, is_snapshot: bool) -> "Entity":
        """A snapshot of format 1 only retells choices, so it makes none stand twice."""
        standing, drift, marks = dict(self.standing), dict(self.drift), dict(self.marks)
        for edit in edits:
            replaces = (*edit.replaces, edit.value) if is_snapshot else edit.replaces
            standing[edit.path] = _standing_after(standing.get(edit.path, ()), edit.value, replaces)
            drift.pop(edit.path, None)
            marks = {track: kept for track, kept in marks.items() if track_path(track, "filled") != edit.path}
            if not standing[edit.path]:
                del standing[edit.path]
        return replace(self, standing=standing, drift=drift, marks=marks)


def mark_key(mark: Marked) -> str:
    return f"{mark.roll} {mark.cause}" if mark.roll else ""


def _standing_after(standing: Iterable[Value], value: Value, replaces: tuple[Value, ...]) -> tuple[Value, ...]:
    """The values of one field after an edit. Clearing it takes away only as many choices as its author saw.

    >>> _standing_after(["Ann"], "Bob", replaces=("Ann",))
    ('Bob',)
    >>> _standing_after(["Bob"], "Cat", replaces=("Ann",))
    ('Bob', 'Cat')
    >>> _standing_after(["noir", "noir"], None, replaces=("noir",))
    ('noir',)
    """
    if value is not None:
        return (*(old for old in standing if old not in replaces), value)
    left = list(standing)
    for seen in replaces:
        if seen in left:
            left.remove(seen)
    return tuple(left)


def fold_entity(facts: Iterable[Fact]) -> Entity:
    """An edit made on top of one that is then undone replaces whatever that one had replaced."""
    ordered = in_order(facts)
    undone = {fact.payload.fact for fact in ordered if isinstance(fact.payload, Retracted)}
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
            fact = fact._replace(
                payload=payload._replace(edits=tuple(_inheriting(edit, doomed) for edit in payload.edits))
            )
        entity = entity.after(fact)
    return entity


def _inheriting(edit: Edit, doomed: Mapping[str, tuple[Edit, ...]]) -> Edit:
    replaces = edit.replaces
    for earlier in chain.from_iterable(doomed.values()):
        if earlier.path == edit.path and earlier.value in edit.replaces:
            replaces += earlier.replaces
    return edit._replace(replaces=replaces)


def restated(entity_id: str, entity: Entity) -> list[Payload]:
    """Deeds that leave a thing as it stands, with or without the facts that first made it so."""
    if entity.gone:
        return [Removed(entity_id, entity.changed.clock if entity.changed else 0)]
    rivals = [Edit(path, value) for path, values in entity.rivals.items() for value in values]
    winners = [Edit(path, value) for path, value in entity.values.items()]
    payments = [CorruptionStep(entity_id, {}, roll) for roll in entity.paid]
    return [Changed(entity_id, entity.kind, (*rivals, *winners), is_whole=True), *payments]


def differences(before: Values, after: Values) -> Values:
    """The fields that differ, with None for those that have gone."""
    paths = dict.fromkeys([*after, *before])
    return {path: after.get(path) for path in paths if after.get(path) != before.get(path)}


def edits_for(entity: Entity, changes: Values, written: Values) -> tuple[Edit, ...]:
    """The edits that make these changes. `written` is what this author last wrote in each field."""
    return tuple(
        Edit(path, value, replaced_by(value, entity.standing.get(path, ()), written.get(path)))
        for path, value in changes.items()
    )


def replaced_by(value: Value, standing: tuple[Value, ...], last_written: Value) -> tuple[Value, ...]:
    """Someone who goes on typing replaces their own earlier words, and never a rival value that arrived meanwhile."""
    if value is None:
        return standing
    return (last_written,) if last_written in standing else standing[-1:]
