"""A character sheet to and from plain data: whole in a link, or field by field in facts."""

from dataclasses import replace

from counterpool.formats.gamedata.naming import identifier
from counterpool.formats.ids import check_id
from counterpool.formats.tracks import read_tracks, tracks_from_values, tracks_to_values, write_tracks
from counterpool.notation.reader import read_notation
from counterpool.play.campaign.character import MAX_SAVED_ROLLS, MAX_TRAITS, Character, SavedRoll, Trait, TraitKind
from counterpool.play.facts.entity import Values
from counterpool.play.facts.paths import (
    Group,
    number_path,
    pool_path,
    read_path,
    saved_roll_path,
    stat_path,
    trait_path,
)
from counterpool.rules.talents import Effect
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError
from counterpool.validation.fields import Data, Fields, filled

MAX_NUMBERS = 50
MERGED_ROOM = 10  # Two devices may each fill a sheet to its limit, and their merged work must still open.


def character_from_data(data: object) -> Character:
    fields = Fields(data, "name game pools stats traits rolls origin overdrawn numbers tracks")
    return replace(_read(fields, room=1), tracks=read_tracks(fields))


def character_to_data(sheet: Character) -> Data:
    return filled(
        {
            "name": sheet.name,
            "game": sheet.game,
            "pools": sheet.pools,
            "stats": sheet.stats,
            "traits": [filled(trait._asdict()) for trait in sheet.traits],
            "rolls": [{"name": saved.name} | _choices(saved) for saved in sheet.rolls],
            "origin": sheet.origin,
            "overdrawn": sheet.overdrawn,
            "numbers": sheet.numbers,
            "tracks": write_tracks(sheet.tracks),
        }
    )


def character_to_values(sheet: Character) -> Values:
    values: Values = filled(
        {"name": sheet.name, "game": sheet.game, "origin": sheet.origin, "campaign": sheet.campaign}
    )
    values |= tracks_to_values(sheet.tracks)
    values |= {pool_path(pool): size for pool, size in sheet.pools.items()}
    values |= {stat_path(stat): size for stat, size in sheet.stats.items()}
    values |= {number_path(number): value for number, value in sheet.numbers.items()}
    values |= {path: -depth for path, depth in sheet.overdrawn.items() if values.get(path) == 0}
    for trait in sheet.traits:
        parts = {"kind": trait.kind.value, "name": trait.name, "value": trait.value, "pool": trait.pool}
        parts |= filled({"effect": trait.effect and trait.effect.value, "once": trait.once, "spent": trait.spent})
        values |= {trait_path(trait.id, part): value for part, value in parts.items()}
    return values | {saved_roll_path(saved.name): _choices(saved) for saved in sheet.rolls}


def character_from_values(values: Values) -> Character:
    data: Data = {"pools": {}, "stats": {}, "rolls": [], "overdrawn": {}, "numbers": {}}
    traits: dict[str, Data] = {}
    for path, value in values.items():
        group, name, part = read_path(path)
        match group:
            case Group.POOLS | Group.STATS:
                data[group.value][name] = min(max(value, 0), checks.MAX_DICE) if isinstance(value, int) else value
                if isinstance(value, int) and value < 0:
                    data["overdrawn"][path] = min(-value, checks.MAX_DICE)
            case Group.NUMBERS:
                data["numbers"][name] = value
            case Group.TRAITS:
                traits.setdefault(name, {"id": name})[part] = value
            case Group.ROLLS:
                data["rolls"].append(Fields(value, None, path).data | {"name": name})
            case None if name in ("name", "game", "origin"):
                data[name] = value
    # A field of a trait can outlast the rest, when one tab changes it while another removes the trait.
    data["traits"] = [trait for trait in traits.values() if "kind" in trait and "name" in trait]
    campaign = Fields(values, None).read("campaign", check_id, "")
    return replace(_read(Fields(data, None), room=MERGED_ROOM), tracks=tracks_from_values(values), campaign=campaign)


def _read(fields: Fields, room: int) -> Character:
    traits = tuple(map(_read_trait, fields.tables("traits", " ".join(Trait._fields), MAX_TRAITS * room)))
    if len({trait.id for trait in traits}) < len(traits):
        raise fields.error("traits", "Two traits have the same id.")
    rolls = tuple(map(_read_saved_roll, fields.tables("rolls", " ".join(SavedRoll._fields), MAX_SAVED_ROLLS * room)))
    none: dict[str, int] = {}
    return Character(
        name=fields.text("name"),
        game=fields.read("game", identifier),
        pools=fields.read("pools", named_numbers, none),
        stats=fields.read("stats", named_numbers, none),
        traits=traits,
        rolls=tuple({saved.name: saved for saved in rolls}.values()),
        origin=fields.read("origin", check_id, ""),
        overdrawn=fields.read("overdrawn", _depths, none),
        numbers=fields.read("numbers", signed_numbers, none),
    )


def signed_numbers(data: object) -> dict[str, int]:
    return named_numbers(data, -2 * checks.MAX_SETTING, 2 * checks.MAX_SETTING)


def named_numbers(data: object, low: int = 0, high: int = checks.MAX_DICE) -> dict[str, int]:
    if not isinstance(data, dict) or len(data) > MAX_NUMBERS:
        raise CounterpoolError("Expected a short table of names and numbers.")
    return {checks.text(name, "A name"): checks.whole(value, "A value", low, high) for name, value in data.items()}


def _depths(data: object) -> dict[str, int]:
    fields = Fields(data, None)
    return {path: fields.whole(path) for path in fields.data}


def _read_trait(fields: Fields) -> Trait:
    kind = TraitKind(fields.choice("kind", "kind of trait", TraitKind))
    lowest = 0 if kind is TraitKind.TALENT else -checks.MAX_DICE
    value = fields.whole("value", lowest, default=0)
    trait = Trait(
        fields.read("id", check_id),
        kind,
        fields.text("name"),
        value,
        once=fields.flag("once"),
        spent=fields.flag("spent"),
    )
    return trait.with_effect(fields.member("effect", "kind of talent", Effect, Effect.DICE), fields.text("pool", ""))


def _read_saved_roll(fields: Fields) -> SavedRoll:
    picks = fields.each("picks", MAX_TRAITS * MERGED_ROOM, check_id)
    dice = tuple((fields.optional("dice", signed_numbers) or {}).items())
    return SavedRoll(
        fields.text("name"), picks, fields.text("stat", ""), dice, fields.read("notation", tidy_notation, "")
    )


def tidy_notation(value: object) -> str:
    return read_notation(checks.text(value, "Notation", checks.MAX_PROSE)).id


def _choices(saved: SavedRoll) -> Data:
    return filled(
        {"picks": list(saved.picks), "stat": saved.stat, "dice": dict(saved.dice), "notation": saved.notation}
    )
