"""Each kind of thing that facts can change, and how it is split into fields that merge one by one."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from counterpool.formats.characters import character_from_values, character_to_values
from counterpool.formats.gamedata.naming import identifier
from counterpool.formats.gamedata.reading import game_from_data
from counterpool.formats.gamedata.writing import game_to_data
from counterpool.formats.rolls import result_from_data, result_to_data
from counterpool.formats.rules import read_campaign_settings, write_setting
from counterpool.formats.setups import setup_from_data, setup_to_data
from counterpool.play.opponent import Opponent
from counterpool.play.rules import CampaignSettings
from counterpool.play.things import SETTINGS, WHOLE, Thing, Values
from counterpool.rules import checks
from counterpool.rules.errors import CounterpoolError, NewerVersionError
from counterpool.rules.fields import Data, Fields, filled
from counterpool.rules.game import Game

T = TypeVar("T")


@dataclass(frozen=True)
class Kind(Generic[T]):
    name: str
    read: Callable[[Values], T]
    write: Callable[[T], Values]

    def key(self, game_id: str) -> str:
        """The id of this kind's thing for a game, where a game has just one."""
        return f"{self.name}:{game_id}"


def _in_one_field(name: str, read: Callable[[object], T], write: Callable[[T], Data]) -> Kind[T]:
    return Kind(name, lambda values: read(values.get(WHOLE)), lambda value: {WHOLE: write(value)})


def _read_opponent(values: Values) -> Opponent:
    fields = Fields(values, None)
    number = fields.whole("number", -checks.MAX_SETTING, checks.MAX_SETTING)
    return Opponent(fields.text("name"), fields.read("game", identifier), number, fields.flag("fixed"))


def _read_settings(values: Values) -> CampaignSettings:
    setting = Fields(values.get("setting", {}), None, "setting").data
    others = {path: value for path, value in values.items() if path != "setting"}
    return read_campaign_settings(Fields(others | setting, None))


def _write_settings(settings: CampaignSettings) -> Values:
    """What is as it comes is left unset, so that having touched a setting never outweighs having chosen one."""
    return filled(
        {"setting": write_setting(settings.setting), "corruption": settings.corruption, "name": settings.name}
    )


CHARACTER = Kind("character", character_from_values, character_to_values)
OPPONENT = Kind("opponent", _read_opponent, Opponent._asdict)
CAMPAIGN = Kind(SETTINGS, _read_settings, _write_settings)
GAME = _in_one_field("game", game_from_data, game_to_data)
CHALLENGE = _in_one_field("challenge", setup_from_data, setup_to_data)
REPLY = _in_one_field("reply", result_from_data, lambda roll: result_to_data(roll, frozen=True))

_ALL: tuple[Kind[Any], ...] = (CHARACTER, OPPONENT, CAMPAIGN, GAME, CHALLENGE, REPLY)
KINDS = {kind.name: kind for kind in _ALL}


def read_thing(thing_id: str, thing: Thing) -> Any:
    """A thing's value, or an error if it is damaged or too new."""
    if thing.kind not in KINDS:
        raise NewerVersionError("A newer Counterpool made this. Update Counterpool to open it.")
    value = KINDS[thing.kind].read(thing.values)
    if isinstance(value, Game) and thing_id != GAME.key(value.id):
        raise CounterpoolError("This game is stored under another game’s id.")
    return value
