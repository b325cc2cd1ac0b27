"""A campaign: one group's settings for one game. Its characters, opponents and scenes each refer to it by id."""

from enum import StrEnum
from typing import Annotated, NamedTuple

from counterpool.play.campaign.consequences import Consequences
from counterpool.play.campaign.tracks import TrackSize
from counterpool.play.table.rules import Preset, Setting
from counterpool.validation.aliases import GameId, Text
from counterpool.validation.schema import BY_HAND, NOT_IN_LINKS, Stored

MAX_CAMPAIGNS = 200
MAX_PARTY = 24  # who roll together, or are shown at a glance
MAX_PARTY_IN_A_LINK = 200
USUAL_HARM = 3


class Skin(StrEnum):
    AUTO = "auto"
    FELT = "felt"
    NOIR = "noir"
    PULP = "pulp"

    def in_setting(self, setting: Setting) -> "Skin":
        if self is not Skin.AUTO:
            return self
        return {Preset.NOIR: Skin.NOIR, Preset.PULP: Skin.PULP}.get(setting.preset, Skin.FELT)


class Campaign(NamedTuple):
    """A campaign's settings. `harm` is the size of the track that a character is given when they first need one."""

    setting: Annotated[Setting, BY_HAND] = Setting()
    corruption: bool = False
    name: Text = ""
    game: Annotated[GameId, NOT_IN_LINKS] = ""
    harm: TrackSize = USUAL_HARM
    consequences: Consequences = ()
    skin: Skin = Skin.AUTO
    came_by_link: Annotated[bool, Stored(key="by-link"), NOT_IN_LINKS] = False  # so it is a copy of someone else's

    @property
    def choices(self) -> "Campaign":
        """The settings that the group chose, without the game's id or how the campaign reached this device."""
        return self._replace(game="", came_by_link=False)
