"""Each kind of entity that facts can change, and how it is split into fields that merge one by one."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Generic, NamedTuple, TypeVar

from counterpool.formats.gamedata.reading import game_from_data
from counterpool.formats.gamedata.writing import game_to_data
from counterpool.formats.rules import read_setting, write_setting
from counterpool.formats.setups import setup_from_data, setup_to_data
from counterpool.play.campaign.campaign import Campaign
from counterpool.play.campaign.character import Character
from counterpool.play.campaign.membership import LiveSettings, Player
from counterpool.play.campaign.opponent import Opponent
from counterpool.play.campaign.recap_edits import RecapEdits
from counterpool.play.campaign.requests import RollRequest
from counterpool.play.campaign.scenes import Scene
from counterpool.play.campaign.story import CampaignClock, StoryLine
from counterpool.play.campaign.tracks import Tracks
from counterpool.play.facts.entity import WHOLE, Entity, Values
from counterpool.play.facts.paths import Group
from counterpool.play.random_tables.table import KeptTable
from counterpool.rules.game import Game
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError, NewerVersionError
from counterpool.validation.fields import Data, Fields, filled
from counterpool.validation.flattening import from_values, to_values

MAX_NOTES = 5000
_LEVELS = (f"{Group.POOLS}/", f"{Group.STATS}/")

T = TypeVar("T")


@dataclass(frozen=True)
class EntityKind(Generic[T]):
    name: str
    read: Callable[[Values], T]
    write: Callable[[T], Values]

    def key(self, owner_id: str) -> str:
        """The id of this kind's entity for a game or another entity, where that has just one."""
        return f"{self.name}:{owner_id}"


def _declared(name: str, kind: type[T]) -> EntityKind[T]:
    return EntityKind(name, partial(from_values, kind), to_values)


def _in_one_field(name: str, read: Callable[[object], T], write: Callable[[T], Data]) -> EntityKind[T]:
    return EntityKind(name, lambda values: read(values.get(WHOLE)), lambda value: {WHOLE: write(value)})


def _read_notes(values: Values) -> str:
    return checks.lines(values.get("text", ""), "The notes", MAX_NOTES)


def _read_character(values: Values) -> Character:
    """A sheet from its values. A pool or stat that corruption took below 0 reads as 0, and as overdrawn."""
    levels = {path: value for path, value in values.items() if path.startswith(_LEVELS) and isinstance(value, int)}
    in_range = {path: min(max(value, 0), checks.MAX_DICE) for path, value in levels.items()}
    overdrawn = {path: min(-value, checks.MAX_DICE) for path, value in levels.items() if value < 0}
    return from_values(Character, values | in_range, overdrawn=overdrawn)


def _write_character(sheet: Character) -> Values:
    values = to_values(replace(sheet, overdrawn={}))
    return values | {path: -depth for path, depth in sheet.overdrawn.items() if values.get(path) == 0}


def _read_campaign(values: Values) -> Campaign:
    return from_values(Campaign, values, setting=read_setting(Fields(values, None).table("setting", "")))


def _write_campaign(campaign: Campaign) -> Values:
    return filled({"setting": write_setting(campaign.setting)}) | to_values(campaign)


def _read_request(values: Values) -> RollRequest:
    return from_values(RollRequest, values, setup=setup_from_data(values.get(WHOLE)))


def _write_request(request: RollRequest) -> Values:
    return {WHOLE: setup_to_data(request.setup)} | to_values(request)


CHARACTER = EntityKind("character", _read_character, _write_character)
OPPONENT = _declared("opponent", Opponent)
CAMPAIGN = EntityKind("campaign", _read_campaign, _write_campaign)
SCENE = _declared("scene", Scene)
STORY_LINE = _declared("line", StoryLine)
CAMPAIGN_CLOCK = _declared("clock", CampaignClock)
KEPT_TABLE = _declared("random-table", KeptTable)
# Notes are kept apart from what they are about, so that nothing which shares that can carry them along.
NOTES = EntityKind("notes", _read_notes, lambda text: filled({"text": text}))
RECAP_EDITS = _declared("recap", RecapEdits)
RECAP_EDITS_ID = RECAP_EDITS.key("lines")  # One serves every campaign, so that edits follow a roll that moves.
LIVE_SETTINGS = _declared("board", LiveSettings)
PLAYER = _declared("player", Player)
GAME = _in_one_field("game", game_from_data, game_to_data)

REQUEST = EntityKind("challenge", _read_request, _write_request)

_ALL: tuple[EntityKind[Any], ...] = (
    CHARACTER,
    OPPONENT,
    CAMPAIGN,
    SCENE,
    STORY_LINE,
    CAMPAIGN_CLOCK,
    KEPT_TABLE,
    NOTES,
    RECAP_EDITS,
    LIVE_SETTINGS,
    PLAYER,
    GAME,
    REQUEST,
)
KINDS = {kind.name: kind for kind in _ALL}


def read_entity(entity_id: str, entity: Entity) -> Any:
    """An entity's value, or an error if it is damaged or too new."""
    if entity.kind not in KINDS:
        raise NewerVersionError("A newer Counterpool made this. Update Counterpool to open it.")
    value = KINDS[entity.kind].read(entity.values)
    if isinstance(value, Game) and entity_id != GAME.key(value.id):
        raise CounterpoolError("This game is stored under another game’s id.")
    return value


class _TrackHolder(NamedTuple):
    tracks: Tracks = ()


def tracks_to_values(tracks: Tracks) -> Values:
    return to_values(_TrackHolder(tracks))


def tracks_from_values(values: Values) -> Tracks:
    """The tracks of an entity of any kind."""
    return from_values(_TrackHolder, values).tracks
