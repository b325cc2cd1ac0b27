"""A game with its setting, to and from plain data."""

from contextlib import suppress
from functools import lru_cache

from counterpool.formats.catalog import built_in, is_built_in
from counterpool.formats.gamedata.reading import game_from_data
from counterpool.formats.gamedata.writing import game_to_data
from counterpool.formats.ids import id_of
from counterpool.notation.expression import Notation
from counterpool.notation.reader import read_notation
from counterpool.play.table.rules import NO_GAME, Preset, Rules, Setting, Wording
from counterpool.rules.game import Game
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError
from counterpool.validation.fields import Data, Fields, filled
from counterpool.words.settings import PRESETS, preset_for

RULES_KEYS = "game setting words"
NOTATION_VERSION = 2  # Version 1 gave a d66 66 sides, and always counted the dice before a test.


def read_game(data: object) -> Game:
    """Read a built-in game's id, or a game written out. Notation in its place gives `NO_GAME`."""
    if _read_notation(data):
        return NO_GAME
    return built_in(data) if isinstance(data, str) else game_from_data(data)


def _read_notation(data: object) -> Notation | None:
    if not (isinstance(data, dict) and "notation" in data):
        return None
    fields = Fields(data, "notation version")
    version = checks.version(data.get("version", 1), "this notation", NOTATION_VERSION)
    return read_notation(fields.text("notation", limit=checks.MAX_PROSE), is_literal=version == 1)


def _write_notation(notation: Notation) -> Data:
    """Notation as data. It has a version only if version 1 would read it otherwise, so that rules keep their ids."""
    with suppress(CounterpoolError):
        if read_notation(notation.id, is_literal=True) == notation:
            return {"notation": notation.id}
    return {"notation": notation.id, "version": NOTATION_VERSION}


def read_real_game(data: object) -> Game:
    if (game := read_game(data)) is NO_GAME:
        raise CounterpoolError("Notation is not a game.")
    return game


def write_game(game: Game) -> Data | str:
    return game.id if is_built_in(game) else game_to_data(game)


def read_rules(fields: Fields) -> Rules:
    """Read rules from the `game`, `setting` and `words` keys of a larger table."""
    if notation := fields.read("game", _read_notation):
        return Rules.of_notation(notation)
    game = fields.read("game", read_game)
    return Rules(game, read_setting(fields, game))


def write_rules(rules: Rules) -> Data:
    game = _write_notation(rules.notation) if rules.notation else write_game(rules.game.basic)
    return {"game": game} | write_setting(rules.setting)


def freeze_rules(rules: Rules) -> Data:
    """Rules as data, with even what is built in spelled out, so that no later release can change it."""
    game = _write_notation(rules.notation) if rules.notation else game_to_data(rules.game.basic)
    return {"game": game} | write_setting(rules.setting, spelled=True)


@lru_cache(maxsize=32)
def rules_id(rules: Rules) -> str:
    """The id of some rules, a hash of their content.

    Frozen rules are stored once under it, and shared by every roll made under them.
    """
    return _id_in_format(rules, 1)


def is_rules_id(named: object, rules: Rules) -> bool:
    """Whether an id names these rules. Earlier releases hashed a game that needed format 2 with that number."""
    return named == rules_id(rules) or named == _id_in_format(rules, 2)


def _id_in_format(rules: Rules, number: int) -> str:
    """The hash of rules with a fixed number for their game's format, so that a new format changes no id."""
    return f"rules:{id_of(with_game_format(freeze_rules(rules), number))}"


def with_game_format(data: Data, number: int) -> Data:
    """Data whose `game`, if that is written out, claims to be of this format."""
    game = data["game"]
    return data | {"game": game | {"format": number}} if isinstance(game, dict) and "format" in game else data


def read_setting(fields: Fields, game: Game | None = None) -> Setting:
    preset = fields.member("setting", "setting", Preset, Preset.PLAIN)
    if "words" not in fields:
        return preset_for(preset, game) if game else Setting(preset, PRESETS.get(preset, ()))
    words = fields.tables("words", "pool name meaning failure-meaning", checks.MAX_POOLS)
    return Setting(preset, tuple(map(_read_wording, words)))


def write_setting(setting: Setting, *, spelled: bool = False) -> Data:
    data: Data = {}
    if setting.preset is not Preset.PLAIN:
        data["setting"] = setting.preset.value
    if setting.words and (spelled or setting.preset is Preset.OWN):
        data["words"] = list(map(_write_wording, setting.words))
    return data


def _read_wording(fields: Fields) -> Wording:
    meanings = (fields.text(key, "", checks.MAX_PROSE) for key in ("meaning", "failure-meaning"))
    return Wording(fields.text("pool"), fields.text("name"), *meanings)


def _write_wording(wording: Wording) -> Data:
    meanings = {"meaning": wording.meaning, "failure-meaning": wording.failure_meaning}
    return filled({"pool": wording.pool, "name": wording.name} | meanings)
