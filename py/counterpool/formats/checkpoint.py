"""A checkpoint: the world as the facts stored so far fold it. One that cannot be used is simply rebuilt."""

import binascii
import json
from typing import Any, NamedTuple

from counterpool.formats.facts import Row
from counterpool.play.campaign.consequences import Bearer, Consequence, When
from counterpool.play.campaign.corruption import Debt, End, Price
from counterpool.play.campaign.pending_consequences import PendingConsequence
from counterpool.play.campaign.world import World
from counterpool.play.facts.entity import Entity
from counterpool.play.facts.fact import Order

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
    entities = {
        entity_id: [getattr(entity, field) for field in _FIELDS] for entity_id, entity in world.entities.items()
    }
    owed = [list(world.debts.values()), world.pending_consequences]
    text = json.dumps([entities, *owed, checkpoint.clock, checkpoint.through, checkpoint.rolls], separators=(",", ":"))
    return f"{_checksum(text)} {text}"


def read_checkpoint(stored: object) -> Checkpoint | None:
    checksum, _, text = str(stored).partition(" ")
    if not text.isascii() or checksum != _checksum(text):
        return None
    entities, debts, pending_consequences, clock, through, rolls = json.loads(text)
    world = World(
        {entity_id: _entity(*entity) for entity_id, entity in entities.items()},
        {debt.roll: debt for debt in (_debt(*debt) for debt in debts)},
        {roll: tuple(_pending(*pending) for pending in owed) for roll, owed in pending_consequences.items()},
    )
    return Checkpoint(world, clock, through, rolls)


def _entity(kind: str, standing: Any, drift: Any, paid: Any, gone: bool, changed: Any, last: Any, marks: Any) -> Entity:
    standing = {path: tuple(values) for path, values in standing.items()}
    return Entity(kind, standing, drift, tuple(paid), gone, _order(changed), _order(last), marks)


def _pending(roll: str, rule: Any, *rest: Any) -> PendingConsequence:
    read = Consequence(*rule)
    return PendingConsequence(roll, read._replace(bearer=Bearer(read.bearer), when=When(read.when)), *rest)


def _order(order: Any) -> Order | None:
    return Order(*order) if order else None


def _debt(roll: str, character: str, price: Any, clock: int, name: str, time: str) -> Debt:
    loses, gains = price
    return Debt(roll, character, Price(End(*loses), End(*gains)), clock, name, time)


def _checksum(text: str) -> str:
    return f"{binascii.crc32(text.encode()):08x}"
