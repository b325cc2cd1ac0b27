"""The things that a user has made, as values: read from the world, and changed by recording facts."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar, cast

from counterpool.app.storage.ledger import Ledger
from counterpool.formats.ids import new_id
from counterpool.formats.things import KINDS, Kind, read_thing
from counterpool.play.facts import Changed, Edit, Removed, Value
from counterpool.play.things import Thing, Values, differences, edits_for
from counterpool.rules.errors import CounterpoolError

T = TypeVar("T")


class _Read(NamedTuple):
    thing: Thing
    value: Any
    error: CounterpoolError | None


@dataclass
class _Index:
    things: dict[str, Thing] = field(default_factory=dict)  # that it was made from
    ids: dict[str, list[str]] = field(default_factory=dict)  # by kind
    grouped: dict[tuple[str, str], dict[str, list[str]]] = field(default_factory=dict)  # by a kind and a field
    contested: list[str] = field(default_factory=list)


class Things:
    """Each is checked when first used, so a large collection does not slow the start."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._indexed = _Index()
        self._read: dict[str, _Read] = {}
        self._failed: dict[str, _Read] = {}
        self._written: dict[str, Values] = {}  # what this tab last wrote in each field

    def raw(self, thing_id: str) -> Thing:
        return self._ledger.world.things.get(thing_id) or Thing()

    def all_raw(self) -> Iterator[tuple[str, Thing]]:
        return ((thing_id, thing) for thing_id, thing in self._ledger.world.things.items() if thing.exists)

    def ids(self, kind: Kind[Any]) -> list[str]:
        return self._index().ids.get(kind.name, [])

    def ids_by(self, kind: Kind[Any], path: str) -> dict[str, list[str]]:
        """By their value for one field, found without reading any of them."""
        index = self._index()
        if (kind.name, path) not in index.grouped:
            groups = index.grouped[kind.name, path] = {}
            for thing_id in index.ids.get(kind.name, []):
                groups.setdefault(str(index.things[thing_id].value(path) or ""), []).append(thing_id)
        return index.grouped[kind.name, path]

    def _index(self) -> _Index:
        """Made anew only when a thing has changed, so that a roll costs the same however many there are."""
        if self._indexed.things != self._ledger.world.things:
            self._indexed = index = _Index(dict(self._ledger.world.things))
            for thing_id, thing in self.all_raw():
                index.ids.setdefault(thing.kind, []).append(thing_id)

                if thing.rivals and thing.kind in KINDS:
                    index.contested.append(thing_id)
        return self._indexed

    def get(self, kind: Kind[T], thing_id: str) -> T | None:
        thing = self._ledger.world.things.get(thing_id)
        if thing is None or not thing.exists or thing.kind != kind.name:
            return None
        return cast(T | None, self.check(thing_id).value)

    def need(self, kind: Kind[T], thing_id: str) -> T:
        if (value := self.get(kind, thing_id)) is None:
            raise CounterpoolError(f"That {kind.name} is no longer here. It may have been deleted in another tab.")
        return value

    def items(self, kind: Kind[T]) -> dict[str, T]:
        values = {thing_id: self.get(kind, thing_id) for thing_id in self.ids(kind)}
        return {thing_id: value for thing_id, value in values.items() if value is not None}

    def put(self, kind: Kind[T], thing_id: str, value: T) -> str:
        """Record the fields that differ, and no others."""
        thing, old = self.raw(thing_id), self.get(kind, thing_id)
        values = kind.write(value)
        kind.read(values)  # What could not be read back would be as good as lost.
        changes = differences(thing.values if old is None else kind.write(old), values)
        if changes or old is None:
            self._record(kind.name, thing_id, changes)
        return thing_id

    def change(self, thing_id: str, changes: Values) -> None:
        """Record these fields of a thing of any kind."""
        self._record(self.raw(thing_id).kind, thing_id, changes)

    def _record(self, kind: str, thing_id: str, changes: Values) -> None:
        written = self._written.setdefault(thing_id, {})
        self._ledger.record(Changed(thing_id, kind, edits_for(self.raw(thing_id), changes, written)))
        written |= changes

    def add(self, kind: Kind[T], value: T) -> str:
        return self.put(kind, new_id(), value)

    def remove(self, thing_id: str) -> None:
        changed = self.raw(thing_id).changed
        self._ledger.record(Removed(thing_id, changed.clock if changed else 0))

    def bring_back(self, thing_id: str) -> None:
        self._ledger.record(Changed(thing_id, self.raw(thing_id).kind))

    def settle(self, thing_id: str, path: str, value: Value) -> None:
        """Choose one of a field's rival values. The others stay in the thing's history."""
        thing = self.raw(thing_id)
        self._ledger.record(Changed(thing_id, thing.kind, (Edit(path, value, thing.standing[path]),)))

    def check(self, thing_id: str) -> _Read:
        thing = self.raw(thing_id)
        if thing_id not in self._read or self._read[thing_id].thing is not thing:
            try:
                self._read[thing_id] = _Read(thing, read_thing(thing_id, thing), None)
            except CounterpoolError as error:
                self._read[thing_id] = self._failed[thing_id] = _Read(thing, None, error)
        return self._read[thing_id]

    def unreadable(self) -> dict[str, CounterpoolError]:
        """Among those that have been checked."""
        return {
            thing_id: read.error
            for thing_id, read in self._failed.items()
            if read.error and read.thing is self.raw(thing_id) and read.thing.exists
        }

    def contested(self) -> list[str]:
        """Those that were changed in two places, and still have both values."""
        return self._index().contested
