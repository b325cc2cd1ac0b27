"""Reading the entities that a user has made, as values."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import reduce
from typing import Any, NamedTuple, TypeVar, cast

from counterpool.app.storage.ledger import Ledger
from counterpool.formats.entities import KINDS, EntityKind, read_entity
from counterpool.play.campaign.world import World
from counterpool.play.facts.entity import Entity
from counterpool.play.facts.fact import Marked, Payload
from counterpool.validation.errors import CounterpoolError

T = TypeVar("T")


class _Read(NamedTuple):
    entity: Entity
    value: Any
    error: CounterpoolError | None


@dataclass
class _Index:
    world: World | None = None  # that it was made from
    revision: int = 0
    hidden: frozenset[str] = frozenset()
    ids: dict[str, list[str]] = field(default_factory=dict)  # by kind
    grouped: dict[tuple[str, str], dict[str, list[str]]] = field(default_factory=dict)  # by a kind and a field
    contested: list[str] = field(default_factory=list)


class Entities:
    """Reads entities from the world. Each is checked when first used, so a large collection does not slow the start."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._indexed = _Index()
        self._read: dict[str, _Read] = {}
        self._failed: dict[str, _Read] = {}
        self._expected: dict[str, list[Marked]] = {}  # by roll
        self._with_expected: dict[str, tuple[Entity, Entity]] = {}  # an entity as stored, and with those marks

    def raw(self, entity_id: str) -> Entity:
        """An entity with its fields unchecked, and with any marks that are expected on its tracks."""
        entity = self._ledger.world.entities.get(entity_id) or Entity()
        marks = [mark for key in sorted(self._expected) for mark in self._expected[key] if mark.entity == entity_id]
        if not marks:
            return entity
        if self._with_expected.get(entity_id, [None])[0] is not entity:
            self._with_expected[entity_id] = entity, reduce(Entity.marked, marks, entity)
        return self._with_expected[entity_id][1]

    def expect(self, roll_id: str, payloads: list[Payload]) -> None:
        """Show the marks of a roll that another phone has yet to record, in place of any expected before."""
        marks = [payload for payload in payloads if isinstance(payload, Marked)]
        if marks != self._expected.pop(roll_id, []):
            self._with_expected.clear()
            self._ledger.version += 1
        if marks:
            self._expected[roll_id] = marks

    def is_expecting(self, roll_id: str) -> bool:
        return roll_id in self._expected

    def hidden(self) -> frozenset[str]:
        """The ids of hidden opponents and clocks. Neither deleting one nor a change made elsewhere reveals it."""
        return self._index().hidden

    def check_free(self, kind: EntityKind[Any], entity_id: str, scene: str | None = None) -> None:
        """Refuse an id from a link that something else already has here."""
        entity = self.raw(entity_id)
        if entity.kind and (entity.kind != kind.name or entity.value("scene") != scene):
            raise CounterpoolError("This link would replace something else of yours, so it was not used.")

    def all_raw(self) -> Iterator[tuple[str, Entity]]:
        return ((entity_id, entity) for entity_id, entity in self._ledger.world.entities.items() if entity.exists)

    def ids(self, kind: EntityKind[Any]) -> list[str]:
        return self._index().ids.get(kind.name, [])

    def ids_by(self, kind: EntityKind[Any], path: str) -> dict[str, list[str]]:
        """The ids of one kind of entity, grouped by their value for a field. No entity has to be read for this."""
        index = self._index()
        if (kind.name, path) not in index.grouped:
            groups = index.grouped[kind.name, path] = {}
            for entity_id in index.ids.get(kind.name, []):
                groups.setdefault(str(self._ledger.world.entities[entity_id].value(path) or ""), []).append(entity_id)
        return index.grouped[kind.name, path]

    def _index(self) -> _Index:
        """The index of entities. It is rebuilt only when one changes, so a roll costs the same however many exist."""
        world = self._ledger.world
        if self._indexed.world is not world or self._indexed.revision != world.revision:
            hidden = frozenset(key for key, entity in world.entities.items() if any(entity.choices.get("hidden", ())))
            self._indexed = index = _Index(world, world.revision, hidden)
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
            noun = kind.name.replace("-", " ")
            raise CounterpoolError(f"That {noun} is no longer here. It may have been deleted in another tab.")
        return value

    def items(self, kind: EntityKind[T]) -> dict[str, T]:
        values = {entity_id: self.get(kind, entity_id) for entity_id in self.ids(kind)}
        return {entity_id: value for entity_id, value in values.items() if value is not None}

    def check(self, entity_id: str) -> _Read:
        entity = self.raw(entity_id)
        if entity_id not in self._read or self._read[entity_id].entity is not entity:
            try:
                self._read[entity_id] = _Read(entity, read_entity(entity_id, entity), None)
            except CounterpoolError as error:
                self._read[entity_id] = self._failed[entity_id] = _Read(entity, None, error)
        return self._read[entity_id]

    def unreadable(self) -> dict[str, CounterpoolError]:
        """The error of each entity that has been checked and could not be read."""
        return {
            entity_id: read.error
            for entity_id, read in self._failed.items()
            if read.error and read.entity is self.raw(entity_id) and read.entity.exists
        }

    def contested(self) -> list[str]:
        """The ids of the entities that were changed in two places, and still have both values."""
        return self._index().contested
