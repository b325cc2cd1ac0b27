"""A checkpoint: the world as the facts stored so far fold it. One that cannot be used is simply rebuilt."""

import binascii
import json
from typing import Any, NamedTuple

from counterpool.formats.facts import Row
from counterpool.play.consequences import Bearer, Consequence, When
from counterpool.play.corruption import Debt, End, Price
from counterpool.play.dues import Due
from counterpool.play.facts import Order
from counterpool.play.things import Thing
from counterpool.play.world import World

# A release that folds differently, or knows more kinds of fact, keeps its checkpoint under another key.
KEY = "checkpoint:2"


_FIELDS = ("kind", "standing", "drift", "paid", "gone", "changed", "last", "marks")


class Checkpoint(NamedTuple):
    """It has every fact stored up to `through`. `rolls` are the facts behind what is owed, by subject."""

    world: World
    clock: int
    through: int
    rolls: dict[str, list[Row]]


def write_checkpoint(checkpoint: Checkpoint) -> str:
    world = checkpoint.world
    things = {thing_id: [getattr(thing, field) for field in _FIELDS] for thing_id, thing in world.things.items()}
    owed = [list(world.debts.values()), world.dues]
    text = json.dumps([things, *owed, checkpoint.clock, checkpoint.through, checkpoint.rolls], separators=(",", ":"))
    return f"{_checksum(text)} {text}"


def read_checkpoint(stored: object) -> Checkpoint | None:
    checksum, _, text = str(stored).partition(" ")
    if not text.isascii() or checksum != _checksum(text):
        return None
    things, debts, dues, clock, through, rolls = json.loads(text)
    world = World(
        {thing_id: _thing(*thing) for thing_id, thing in things.items()},
        {debt.roll: debt for debt in (_debt(*debt) for debt in debts)},
        {roll: tuple(_due(*due) for due in owed) for roll, owed in dues.items()},
    )
    return Checkpoint(world, clock, through, rolls)


def _thing(kind: str, standing: Any, drift: Any, paid: Any, gone: bool, changed: Any, last: Any, marks: Any) -> Thing:
    standing = {path: tuple(values) for path, values in standing.items()}
    return Thing(kind, standing, drift, tuple(paid), gone, _order(changed), _order(last), marks)


def _due(roll: str, rule: Any, *rest: Any) -> Due:
    read = Consequence(*rule)
    return Due(roll, read._replace(bearer=Bearer(read.bearer), when=When(read.when)), *rest)


def _order(order: Any) -> Order | None:
    return Order(*order) if order else None


def _debt(roll: str, character: str, price: Any, clock: int, name: str, time: str) -> Debt:
    loses, gains = price
    return Debt(roll, character, Price(End(*loses), End(*gains)), clock, name, time)


def _checksum(text: str) -> str:
    return f"{binascii.crc32(text.encode()):08x}"
