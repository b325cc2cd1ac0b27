"""The table's current set-up, part by part, to and from plain data."""

from typing import TypeVar

from counterpool.formats.rules import RULES_KEYS, read_rules, write_rules
from counterpool.play.table.parts import Opposition, Roller, Table
from counterpool.play.table.undo import take_back
from counterpool.rules.game import Game
from counterpool.validation import schema
from counterpool.validation.fields import Data, Fields, filled
from counterpool.validation.schema import Medium

Side = TypeVar("Side", Roller, Opposition)


def table_from_data(data: object) -> Table:
    fields = Fields(data, f"{RULES_KEYS} linked-game linked-setting parts")
    rules = read_rules(fields)
    table = Table(rules, linked_game=fields.flag("linked-game"), linked_setting=fields.flag("linked-setting"))
    return _with_parts(table, fields.data.get("parts", {}))


def table_to_data(table: Table) -> Data:
    links = filled({"linked-game": table.linked_game, "linked-setting": table.linked_setting})
    return write_rules(table.rules) | links | {"parts": write_parts(table)}


def taken_back(table: Table, before: Data, after: Data) -> Table:
    """The table without one earlier step, which is given as the parts before and after it."""
    return _with_parts(table, take_back(before, after, write_parts(table), whole={"opposition"}))


def write_parts(table: Table) -> Data:
    """A table as plain data, without its rules. The current roller is always among the rollers."""
    rollers = {table.roller_id: Roller(), **table.rollers}
    tidied = table._replace(
        rollers={roller_id: _without_empty_pools(roller, table.game) for roller_id, roller in rollers.items()},
        opposition=_without_empty_pools(table.opposition, table.game),
    )
    return schema.write(tidied, Medium.RECORD)


def _with_parts(table: Table, data: object) -> Table:
    kept: Data = {"rules": table.rules, "linked_game": table.linked_game, "linked_setting": table.linked_setting}
    return schema.read(Table, data, Medium.RECORD, **kept)


def _without_empty_pools(side: Side, game: Game) -> Side:
    """Leave out the pools that have no dice. A number stays even at 0, which need not be its default."""
    if side.dice is None:
        return side
    numbers = [number.id for number in game.numbers]
    return side._replace(dice={key: value for key, value in side.dice.items() if value or key in numbers})
