"""A scene, and where in a campaign a roll was made."""

from typing import NamedTuple

from counterpool.play.campaign.consequences import Consequence
from counterpool.play.campaign.tracks import Tracks

MAX_SCENES = 2000  # in a campaign
MAX_FOES = 50  # in a scene
MAX_ROUND = 10_000


class Scene(NamedTuple):
    """`made`, `begun` and `ended` are logical clocks, which put scenes in order. The last two are 0 until then.

    A scene that came by link has the game master's clock as its `stamp`, and `knows` the origins of the characters
    whose sheets they have.
    """

    name: str
    campaign: str
    made: int = 0
    begun: int = 0
    ended: int = 0
    about: str = ""
    called: int = 0  # the last round that everyone was asked to roll
    tracks: Tracks = ()
    stamp: int = 0
    knows: tuple[str, ...] = ()

    @property
    def is_anothers(self) -> bool:
        return bool(self.stamp)

    @property
    def place(self) -> int:
        return self.begun or self.made


class RollContext(NamedTuple):
    """What was at stake beside the dice. `call` is the round that was asked for, if the roll answers a call."""

    campaign: str = ""
    scene: str = ""
    foe: str = ""
    call: int = 0
    is_conflict: bool = False  # the foe had a clock that was not yet full
    consequences: tuple[Consequence, ...] = ()
    is_posted: bool = False  # it was rolled on another device, and came by link
