"""Each kind of thing that facts can change, and how it is split into fields that merge one by one."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from counterpool.formats.campaigns import campaign_from_values, campaign_to_values
from counterpool.formats.characters import character_from_values, character_to_values
from counterpool.formats.gamedata.reading import game_from_data
from counterpool.formats.gamedata.writing import game_to_data
from counterpool.formats.membership import board_from_values, board_to_values, player_from_values, player_to_values
from counterpool.formats.rolls import result_from_data, result_to_data
from counterpool.formats.scenes import opponent_from_values, opponent_to_values, scene_from_values, scene_to_values
from counterpool.formats.setups import setup_from_data, setup_to_data
from counterpool.play.facts.entity import WHOLE, Entity, Values
from counterpool.rules.game import Game
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError, NewerVersionError
from counterpool.validation.fields import Data, filled

MAX_NOTES = 5000

T = TypeVar("T")


@dataclass(frozen=True)
class Kind(Generic[T]):
    name: str
    read: Callable[[Values], T]
    write: Callable[[T], Values]

    def key(self, owner_id: str) -> str:
        """The id of this kind's thing for a game or another thing, where that has just one."""
        return f"{self.name}:{owner_id}"


def _in_one_field(name: str, read: Callable[[object], T], write: Callable[[T], Data]) -> Kind[T]:
    return Kind(name, lambda values: read(values.get(WHOLE)), lambda value: {WHOLE: write(value)})


def _read_notes(values: Values) -> str:
    return checks.lines(values.get("text", ""), "The notes", MAX_NOTES)


CHARACTER = Kind("character", character_from_values, character_to_values)
OPPONENT = Kind("opponent", opponent_from_values, opponent_to_values)
CAMPAIGN = Kind("campaign", campaign_from_values, campaign_to_values)
SCENE = Kind("scene", scene_from_values, scene_to_values)
# Notes are kept apart from what they are about, so that nothing which shares that can carry them along.
NOTES = Kind("notes", _read_notes, lambda text: filled({"text": text}))
LIVE_SETTINGS = Kind("board", board_from_values, board_to_values)
PLAYER = Kind("player", player_from_values, player_to_values)
GAME = _in_one_field("game", game_from_data, game_to_data)
CHALLENGE = _in_one_field("challenge", setup_from_data, setup_to_data)
REPLY = _in_one_field("reply", result_from_data, lambda roll: result_to_data(roll, frozen=True))

_ALL: tuple[Kind[Any], ...] = (
    CHARACTER,
    OPPONENT,
    CAMPAIGN,
    SCENE,
    NOTES,
    LIVE_SETTINGS,
    PLAYER,
    GAME,
    CHALLENGE,
    REPLY,
)
KINDS = {kind.name: kind for kind in _ALL}


def read_entity(entity_id: str, entity: Entity) -> Any:
    """A thing's value, or an error if it is damaged or too new."""
    if entity.kind not in KINDS:
        raise NewerVersionError("A newer Counterpool made this. Update Counterpool to open it.")
    value = KINDS[entity.kind].read(entity.values)
    if isinstance(value, Game) and entity_id != GAME.key(value.id):
        raise CounterpoolError("This game is stored under another game’s id.")
    return value
