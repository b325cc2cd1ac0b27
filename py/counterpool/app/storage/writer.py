"""Making facts. Only services may import this, which the import contracts check."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from counterpool.app.runtime.parts import Part
from counterpool.app.storage.library import Library
from counterpool.formats.entities import EntityKind
from counterpool.formats.facts import write_fact, write_stamp
from counterpool.play.facts.entity import Values, differences, edits_for
from counterpool.play.facts.fact import (
    Changed,
    Fact,
    Marked,
    Payload,
    Removed,
    Rolled,
    Unknown,
)
from counterpool.play.facts.paths import track_path
from counterpool.validation.errors import CounterpoolError
from counterpool.validation.fields import Data

T = TypeVar("T")
NOT_YOURS = "At a live table you change only your own characters and rolls. The rest is for the game master."


class FactWriter(Part):
    def __init__(self, library: Library) -> None:
        self.made: list[Fact] | None = None  # by the current undo step, while there is one
        self.listeners: list[Callable[[Payload], None]] = []  # told of each fact that is made here
        self._library = library
        self._ledger = library.store.ledger
        self._is_guarding = True
        self._written: dict[str, Values] = {}  # what this tab last wrote in each field

    def record(self, payload: Payload) -> Fact:
        """Make a fact, unless the other phones at a live table would refuse it."""
        fact = self._ledger.stamp(payload)
        data = write_fact(fact)
        if self._is_guarding and not self._library.memberships.allows(data):
            raise CounterpoolError(NOT_YOURS)
        if isinstance(payload, Rolled):
            self._library.records.keep_rules(payload.roll.setup.rules)
            self._ledger.begin_roll(payload.roll.id)
        self._ledger.add(data, fact)
        if self.made is not None:
            self.made.append(fact)
        for listener in self.listeners:
            listener(payload)
        return fact

    def may_record(self, payload: Payload) -> bool:
        return self._library.memberships.allows(write_fact(Fact("trial", "trial", 0, 0, "", payload)))

    def mark(self, mark: Marked) -> Marked:
        """Fill or clear boxes of a track. The mark notes whether it is what left the track full."""
        holder = self._library.entities.raw(mark.entity)
        mark = mark._replace(track=mark.track._replace(filled=0), revises=holder.can_revise(mark))
        without = holder.marked(mark._replace(boxes=0)) if mark.revises else holder
        after, path = holder.marked(mark), track_path(mark.track.id, "filled")
        was_cleared = mark.boxes > 0 and mark.track.clears and after.values[path] == 0
        mark = mark._replace(fills=was_cleared or (after.is_full(mark.track.id) and not without.is_full(mark.track.id)))
        self.record(mark)
        return mark

    def record_protocol_fact(self, headings: list[str], data: Data) -> None:
        """Make a fact that is only filed under headings, and is part of no entity and no roll."""
        fact = self._ledger.stamp(Unknown(tuple(headings)))
        self._ledger.add(write_stamp(fact) | data, fact)

    def accept(self, data: Data, stamp: Fact, *, replaces: bool = False) -> None:
        """Store a fact that was made for, or on, another device."""
        self._ledger.add(data, stamp, replaces=replaces)

    def put(self, kind: EntityKind[T], entity_id: str, value: T) -> str:
        """Record the fields of an entity that differ, and no others."""
        entities = self._library.entities
        old, values = entities.get(kind, entity_id), kind.write(value)
        kind.read(values)  # What could not be read back would be as good as lost.
        changes = differences(entities.raw(entity_id).values if old is None else kind.write(old), values)
        if changes or old is None:
            self.change(entity_id, changes, kind.name)
        return entity_id

    def change(self, entity_id: str, changes: Values, kind: str = "") -> None:
        """Record these fields of an entity of any kind."""
        entity, written = self._library.entities.raw(entity_id), self._written.setdefault(entity_id, {})
        self.record(Changed(entity_id, kind or entity.kind, edits_for(entity, changes, written)))
        written |= changes

    def remove(self, entity_id: str) -> None:
        changed = self._library.entities.raw(entity_id).changed
        self.record(Removed(entity_id, changed.clock if changed else 0))

    @contextmanager
    def unguarded(self) -> Iterator[None]:
        """Allow any fact, for bringing this device's copy in line with the game master's."""
        was_guarding, self._is_guarding = self._is_guarding, False
        try:
            yield
        finally:
            self._is_guarding = was_guarding
