"""The things that a user has made, as values: read from the world, and changed by recording facts."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar, cast

from counterpool.app.storage.ledger import Ledger
from counterpool.formats.entities import KINDS, EntityKind, read_entity
from counterpool.formats.ids import new_id
from counterpool.play.facts.entity import Entity, Values, differences, edits_for
from counterpool.play.facts.fact import Changed, Edit, Removed, Value
from counterpool.validation.errors import CounterpoolError

T = TypeVar("T")


class _Read(NamedTuple):
    entity: Entity
    value: Any
    error: CounterpoolError | None


@dataclass
class _Index:
    entities: dict[str, Entity] = field(default_factory=dict)  # that it was made from
    ids: dict[str, list[str]] = field(default_factory=dict)  # by kind
    grouped: dict[tuple[str, str], dict[str, list[str]]] = field(default_factory=dict)  # by a kind and a field
    contested: list[str] = field(default_factory=list)


class Entities:
    """Each is checked when first used, so a large collection does not slow the start."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._indexed = _Index()
        self._read: dict[str, _Read] = {}
        self._failed: dict[str, _Read] = {}
        self._written: dict[str, Values] = {}  # what this tab last wrote in each field

    def raw(self, entity_id: str) -> Entity:
        return self._ledger.world.entities.get(entity_id) or Entity()

    def all_raw(self) -> Iterator[tuple[str, Entity]]:
        return ((entity_id, entity) for entity_id, entity in self._ledger.world.entities.items() if entity.exists)

    def ids(self, kind: EntityKind[Any]) -> list[str]:
        return self._index().ids.get(kind.name, [])

    def ids_by(self, kind: EntityKind[Any], path: str) -> dict[str, list[str]]:
        """By their value for one field, found without reading any of them."""
        index = self._index()
        if (kind.name, path) not in index.grouped:
            groups = index.grouped[kind.name, path] = {}
            for entity_id in index.ids.get(kind.name, []):
                groups.setdefault(str(index.entities[entity_id].value(path) or ""), []).append(entity_id)
        return index.grouped[kind.name, path]

    def _index(self) -> _Index:
        """Made anew only when a thing has changed, so that a roll costs the same however many there are."""
        if self._indexed.entities != self._ledger.world.entities:
            self._indexed = index = _Index(dict(self._ledger.world.entities))
            for entity_id, entity in self.all_raw():
                index.ids.setdefault(entity.kind, []).append(entity_id)

                if entity.rivals and entity.kind in KINDS:
                    index.contested.append(entity_id)
        return self._indexed

    def get(self, kind: EntityKind[T], entity_id: str) -> T | None:
        entity = self._ledger.world.entities.get(entity_id)
        if entity is None or not entity.exists or entity.kind != kind.name:
            return None
        return cast(T | None, self.check(entity_id).value)

    def need(self, kind: EntityKind[T], entity_id: str) -> T:
        if (value := self.get(kind, entity_id)) is None:
            raise CounterpoolError(f"That {kind.name} is no longer here. It may have been deleted in another tab.")
        return value

    def items(self, kind: EntityKind[T]) -> dict[str, T]:
        values = {entity_id: self.get(kind, entity_id) for entity_id in self.ids(kind)}
        return {entity_id: value for entity_id, value in values.items() if value is not None}

    def put(self, kind: EntityKind[T], entity_id: str, value: T) -> str:
        """Record the fields that differ, and no others."""
        entity, old = self.raw(entity_id), self.get(kind, entity_id)
        values = kind.write(value)
        kind.read(values)  # What could not be read back would be as good as lost.
        changes = differences(entity.values if old is None else kind.write(old), values)
        if changes or old is None:
            self._record(kind.name, entity_id, changes)
        return entity_id

    def change(self, entity_id: str, changes: Values) -> None:
        """Record these fields of a thing of any kind."""
        self._record(self.raw(entity_id).kind, entity_id, changes)

    def _record(self, kind: str, entity_id: str, changes: Values) -> None:
        written = self._written.setdefault(entity_id, {})
        self._ledger.record(Changed(entity_id, kind, edits_for(self.raw(entity_id), changes, written)))
        written |= changes

    def add(self, kind: EntityKind[T], value: T) -> str:
        return self.put(kind, new_id(), value)

    def remove(self, entity_id: str) -> None:
        changed = self.raw(entity_id).changed
        self._ledger.record(Removed(entity_id, changed.clock if changed else 0))

    def bring_back(self, entity_id: str) -> None:
        self._ledger.record(Changed(entity_id, self.raw(entity_id).kind))

    def settle(self, entity_id: str, path: str, value: Value) -> None:
        """Choose one of a field's rival values. The others stay in the thing's history."""
        entity = self.raw(entity_id)
        self._ledger.record(Changed(entity_id, entity.kind, (Edit(path, value, entity.standing[path]),)))

    def check(self, entity_id: str) -> _Read:
        entity = self.raw(entity_id)
        if entity_id not in self._read or self._read[entity_id].entity is not entity:
            try:
                self._read[entity_id] = _Read(entity, read_entity(entity_id, entity), None)
            except CounterpoolError as error:
                self._read[entity_id] = self._failed[entity_id] = _Read(entity, None, error)
        return self._read[entity_id]

    def unreadable(self) -> dict[str, CounterpoolError]:
        """Among those that have been checked."""
        return {
            entity_id: read.error
            for entity_id, read in self._failed.items()
            if read.error and read.entity is self.raw(entity_id) and read.entity.exists
        }

    def contested(self) -> list[str]:
        """Those that were changed in two places, and still have both values."""
        return self._index().contested
