"""What a campaign's story has besides rolls: lines that anyone adds, and the campaign's own clocks."""

from typing import Annotated, NamedTuple

from counterpool.play.campaign.tracks import Track, Tracks
from counterpool.rules.sheet import Look
from counterpool.validation import checks
from counterpool.validation.aliases import Clock, Id, Name, Text
from counterpool.validation.errors import FieldError
from counterpool.validation.schema import NOT_IN_LINKS, Stored

MAX_CLOCKS = 24  # in a campaign


class StoryLine(NamedTuple):
    """A line of story. Its logical `clock` places it among the rolls. One with no `who` is the game master's."""

    text: Annotated[str, checks.up_to(checks.MAX_PROSE, required=True)]
    clock: Clock
    campaign: Annotated[Id, NOT_IN_LINKS] = ""
    scene: Id = ""
    character: Annotated[Id, NOT_IN_LINKS] = ""
    who: Annotated[Text, NOT_IN_LINKS] = ""
    time: Annotated[Text, NOT_IN_LINKS] = ""


class CampaignClock(NamedTuple):
    """A clock that outlasts scenes, such as a faction's plan. It is an entity of its own so that it can be hidden."""

    name: Name
    campaign: Id
    tracks: Tracks  # just one
    place: Clock = 0
    is_hidden: Annotated[bool, Stored(key="hidden")] = False

    @property
    def track(self) -> Track:
        """Its boxes, under its own name."""
        return self.tracks[0]._replace(name=self.name, look=Look.CLOCK)

    def checked(self) -> "CampaignClock":
        if not self.tracks:
            raise FieldError("tracks", "A clock has a track.")
        return self
