"""A scene, and where in a campaign a roll was made."""

from typing import Annotated, NamedTuple

from counterpool.play.campaign.campaign import MAX_PARTY_IN_A_LINK
from counterpool.play.campaign.consequences import Consequences
from counterpool.play.campaign.tracks import Tracks
from counterpool.validation.aliases import Clock, Id, Name, Prose
from counterpool.validation.checks import between
from counterpool.validation.schema import NOT_IN_LINKS, Stored

MAX_SCENES = 2000  # in a campaign
MAX_FOES = 50  # in a scene
MAX_ROUND = 10_000


RoundNumber = Annotated[int, between(0, MAX_ROUND)]


class Scene(NamedTuple):
    """A scene of a campaign.

    `made`, `begun` and `ended` are logical clocks, which put scenes in order. The last two are 0 until then.

    A scene that came by link has the game master's clock as its `stamp`, and `knows` the origins of the characters
    whose sheets they have.
    """

    name: Name
    campaign: Annotated[Id, NOT_IN_LINKS]
    made: Annotated[Clock, NOT_IN_LINKS] = 0
    begun: Annotated[Clock, NOT_IN_LINKS] = 0
    ended: Annotated[Clock, NOT_IN_LINKS] = 0
    about: Prose = ""
    called: Annotated[RoundNumber, NOT_IN_LINKS] = 0  # the last round that everyone was asked to roll
    tracks: Tracks = ()
    stamp: Clock = 0
    knows: Annotated[tuple[Id, ...], Stored(limit=MAX_PARTY_IN_A_LINK), NOT_IN_LINKS] = ()

    @property
    def is_anothers(self) -> bool:
        return bool(self.stamp)

    @property
    def place(self) -> int:
        return self.begun or self.made


class RollContext(NamedTuple):
    """Where in a campaign a roll was made, and what was at stake.

    `call` is the round that was asked for, if the roll answers a call.
    """

    campaign: Id = ""
    scene: Id = ""
    foe: Id = ""
    call: RoundNumber = 0
    is_conflict: Annotated[bool, Stored(key="conflict")] = False  # the foe had a clock that was not yet full
    consequences: Consequences = ()
    came_by_link: Annotated[bool, Stored(key="posted")] = False  # it was rolled on another device, and came by link
    request: Id = ""  # the challenge that it answers
    origin: Id = ""  # of the sheet that rolled, if the roll came by link
    game: Id = ""  # whose table notation was rolled at, outside any campaign
    # Whether it fails to count as a second answer or against other dice. Rolls in saves of format 2 never did.
    can_be_held: Annotated[bool, Stored(key="holds")] = False

    @property
    def group(self) -> str:
        """The id of the scene or the request that this roll belongs to."""
        return self.scene or self.request
