"""The set-up in hand, part by part, to and from plain data."""

from counterpool.formats.characters import MERGED_ROOM, signed_numbers, tidy_notation
from counterpool.formats.ids import check_id
from counterpool.formats.rules import RULES_KEYS, read_rules, write_rules
from counterpool.formats.talents import read_talents, write_talents
from counterpool.play.campaign.character import MAX_TRAITS
from counterpool.play.campaign.scenes import MAX_ROUND
from counterpool.play.table.parts import (
    BARE_NUMBERS,
    Circumstances,
    Modifier,
    Opposition,
    Participant,
    RolledHere,
    Roller,
    Table,
)
from counterpool.play.table.setup import MAX_TERMS
from counterpool.play.table.undo import take_back
from counterpool.rules.game import Game
from counterpool.rules.pools import Sizes
from counterpool.validation import checks
from counterpool.validation.fields import Data, Fields, filled

MAX_ROLLERS = 10_000
_BARE_ID = "bare"
_ROLLER_KEYS = "id dice name stat picks saved modifiers bonus visitor talents instead notation notation-name"


def table_from_data(data: object) -> Table:
    fields = Fields(data, f"{RULES_KEYS} linked-game linked-setting parts")
    table = Table(
        read_rules(fields), linked_game=fields.flag("linked-game"), linked_setting=fields.flag("linked-setting")
    )
    return with_parts(table, fields.data.get("parts", {}))


def table_to_data(table: Table) -> Data:
    links = filled({"linked-game": table.linked_game, "linked-setting": table.linked_setting})
    return write_rules(table.rules) | links | {"parts": write_parts(table)}


def with_parts(table: Table, data: object) -> Table:
    fields = Fields(data, "seat rollers helpers opposition circumstances side campaign scene resting")
    rollers = fields.tables("rollers", _ROLLER_KEYS, MAX_ROLLERS)
    around = fields.table("circumstances", "name modifiers")
    return table._replace(
        roller_id=fields.read("seat", check_id, BARE_NUMBERS),
        rollers={_read_roller_id(roller): _read_roller(roller) for roller in rollers},
        helpers=fields.each("helpers", MAX_TERMS, read_participant),
        opposition=_read_opposition(fields.table("opposition", Opposition._fields)),
        circumstances=Circumstances(around.text("name", ""), _read_modifiers(around)),
        side=fields.member("side", "side", RolledHere, RolledHere.BOTH),
        campaign=fields.read("campaign", check_id, ""),
        scene=fields.read("scene", check_id, ""),
        resting=fields.each("resting", MAX_ROLLERS, check_id),
    )


def write_parts(table: Table) -> Data:
    """Every part is there even when it is empty, so that an undo can tell what a step did to it."""
    around = table.circumstances
    return {
        **filled(
            {"seat": table.roller_id, "campaign": table.campaign, "scene": table.scene, "resting": list(table.resting)}
        ),
        "rollers": [
            _write_roller(table.game, roller_id, roller)
            for roller_id, roller in ({table.roller_id: Roller()} | {**table.rollers}).items()
        ],
        "helpers": [write_participant(helper) for helper in table.helpers],
        "opposition": _write_opposition(table.game, table.opposition),
        "circumstances": filled({"name": around.name, "modifiers": _write_modifiers(around.modifiers)}),
        "side": table.side.value,
    }


def taken_back(table: Table, before: Data, after: Data) -> Table:
    """The table without one earlier step, which is given as the parts before and after it."""
    return with_parts(table, take_back(before, after, write_parts(table), whole={"opposition"}))


def _read_roller_id(fields: Fields) -> str:
    roller_id = fields.read("id", check_id)
    return BARE_NUMBERS if roller_id == _BARE_ID else roller_id


def _read_roller(fields: Fields) -> Roller:
    return Roller(
        dice=_read_dice(fields),
        name=fields.text("name", ""),
        stat=fields.text("stat", ""),
        picks=_read_picks(fields),
        saved_roll=fields.text("saved", ""),
        modifiers=_read_modifiers(fields),
        bonus=fields.read("bonus", checks.bonus, 0),
        came_by_link=fields.flag("visitor"),
        talents=read_talents(fields),
        instead=fields.optional("instead", signed_numbers) or {},
        notation=fields.read("notation", tidy_notation, ""),
        notation_name=fields.text("notation-name", ""),
    )


def _write_roller(game: Game, roller_id: str, roller: Roller) -> Data:
    choices = {
        "name": roller.name,
        "stat": roller.stat,
        "picks": list(roller.picks),
        "saved": roller.saved_roll,
        "modifiers": _write_modifiers(roller.modifiers),
        "bonus": roller.bonus,
        "visitor": roller.came_by_link,
        "talents": write_talents(roller.talents),
        "instead": dict(roller.instead),
        "notation": roller.notation,
        "notation-name": roller.notation_name,
    }
    return {"id": roller_id or _BARE_ID} | _write_dice(game, roller.dice) | filled(choices)


def _read_opposition(fields: Fields) -> Opposition:
    return Opposition(
        dice=_read_dice(fields),
        bonus=fields.read("bonus", checks.bonus, 0),
        modifiers=_read_modifiers(fields),
        name=fields.text("name", ""),
        opponent=fields.read("opponent", check_id, ""),
        challenge=fields.read("challenge", check_id, ""),
        rival=fields.read("rival", read_participant) if "rival" in fields else None,
        foe=fields.read("foe", check_id, ""),
        call=fields.whole("call", 0, MAX_ROUND, 0),
    )


def _write_opposition(game: Game, opposition: Opposition) -> Data:
    rest = {
        "bonus": opposition.bonus,
        "modifiers": _write_modifiers(opposition.modifiers),
        "name": opposition.name,
        "opponent": opposition.opponent,
        "challenge": opposition.challenge,
        "rival": write_participant(opposition.rival) if opposition.rival else None,
        "foe": opposition.foe,
        "call": opposition.call,
    }
    return _write_dice(game, opposition.dice) | filled(rest)


def read_participant(data: object) -> Participant:
    fields = Fields(data, Participant._fields)
    return Participant(
        id=fields.read("id", check_id),
        name=fields.text("name", ""),
        character=fields.read("character", check_id, ""),
        picks=_read_picks(fields),
        modifiers=_read_modifiers(fields),
    )


def write_participant(participant: Participant) -> Data:
    return filled(
        participant._asdict() | {"picks": list(participant.picks), "modifiers": _write_modifiers(participant.modifiers)}
    )


def _read_dice(fields: Fields) -> Sizes | None:
    return fields.read("dice", signed_numbers) if "dice" in fields else None


def _write_dice(game: Game, dice: Sizes | None) -> Data:
    """A pool that is left out has no dice, but a number that is left out need not be 0."""
    numbers = [number.id for number in game.numbers]
    return (
        {}
        if dice is None
        else {"dice": {parameter: value for parameter, value in dice.items() if value or parameter in numbers}}
    )


def _read_picks(fields: Fields) -> tuple[str, ...]:
    return fields.each("picks", MAX_TRAITS * MERGED_ROOM, check_id)


def _read_modifiers(fields: Fields) -> tuple[Modifier, ...]:
    return tuple(
        Modifier(modifier.read("id", check_id), modifier.text("name", ""), modifier.whole("value", -checks.MAX_DICE))
        for modifier in fields.tables("modifiers", "id name value", MAX_TERMS)
    )


def _write_modifiers(modifiers: tuple[Modifier, ...]) -> list[Data]:
    return [modifier._asdict() for modifier in modifiers]
