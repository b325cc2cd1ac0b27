"""Checkpoints: a saved copy of the `World`, which spares folding every fact again.

One that cannot be used is simply rebuilt.
"""

import binascii
import json
from dataclasses import fields
from enum import EnumType
from functools import cache
from types import UnionType
from typing import Any, NamedTuple, get_args, get_type_hints

from counterpool.formats.facts import FactRow
from counterpool.play.campaign.debts import Debt
from counterpool.play.campaign.world import World
from counterpool.play.facts.entity import Entity
from counterpool.play.facts.fact import Order

# A release that folds differently, or knows more kinds of fact, keeps its checkpoint under another key.
KEY = "checkpoint:4"
_field_types = cache(get_type_hints)


class Checkpoint(NamedTuple):
    """The fold of every fact stored up to `through`. `rolls` are the facts behind what is owed, by subject."""

    world: World
    clock: int
    through: int
    rolls: dict[str, list[FactRow]]


def write_checkpoint(checkpoint: Checkpoint) -> str:
    world = checkpoint.world
    entities = {
        entity_id: [getattr(entity, field.name) for field in fields(Entity)]
        for entity_id, entity in world.entities.items()
    }
    text = json.dumps(
        [entities, world.debts, checkpoint.clock, checkpoint.through, checkpoint.rolls], separators=(",", ":")
    )
    return f"{_checksum(text)} {text}"


def read_checkpoint(stored: object) -> Checkpoint | None:
    checksum, _, text = str(stored).partition(" ")
    if not text.isascii() or checksum != _checksum(text):
        return None
    entities, debts, clock, through, rolls = json.loads(text)
    world = World(
        {entity_id: _entity(*entity) for entity_id, entity in entities.items()},
        {roll: tuple(_rebuilt(Debt, debt) for debt in owed) for roll, owed in debts.items()},
    )
    return Checkpoint(world, clock, through, rolls)


def _entity(kind: str, choices: Any, drift: Any, paid: Any, gone: bool, changed: Any, last: Any, *rest: Any) -> Entity:
    choices = {path: tuple(values) for path, values in choices.items()}
    return Entity(kind, choices, drift, paid, gone, _order(changed), _order(last), *rest)


def _rebuilt(kind: Any, stored: Any) -> Any:
    """Restore a value to its declared type, after JSON has turned named tuples into lists and enums into text."""
    if isinstance(kind, UnionType):
        kind = next(each for each in get_args(kind) if len(each._fields) == len(stored))
    if isinstance(kind, EnumType):
        return kind(stored)
    return kind(*map(_rebuilt, _field_types(kind).values(), stored)) if hasattr(kind, "_fields") else stored


def _order(order: Any) -> Order | None:
    return Order(*order) if order else None


def _checksum(text: str) -> str:
    return f"{binascii.crc32(text.encode()):08x}"
