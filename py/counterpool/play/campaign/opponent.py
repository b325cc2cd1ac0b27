"""The game master's named opponents and difficulties."""

from typing import Annotated, NamedTuple

from counterpool.play.campaign.tracks import Track, Tracks
from counterpool.rules.game import Game
from counterpool.rules.pools import OPPOSITION, Parameter
from counterpool.validation import checks
from counterpool.validation.aliases import Clock, GameId, Id, Name, Prose
from counterpool.validation.checks import between
from counterpool.validation.schema import NOT_IN_LINKS, Split, Stored

MAX_OPPOSING_ROLLS = 8

_Strength = Annotated[int, between(-checks.MAX_SETTING, checks.MAX_SETTING)]


class OpposingRoll(NamedTuple):
    """One way in which an opponent opposes, such as "Knife 5". Its number stands in for their usual one."""

    name: Name
    number: _Strength


_OpposingRolls = Annotated[
    tuple[OpposingRoll, ...],
    Stored(limit=MAX_OPPOSING_ROLLS, merged_limit=MAX_OPPOSING_ROLLS * checks.MERGED_ROOM, split=Split.NAMES),
]


class Opponent(NamedTuple):
    """A named opponent or difficulty. One with a `scene` is that scene's own copy, ordered there by `place`."""

    name: Name
    game: Annotated[GameId, NOT_IN_LINKS]
    number: _Strength
    fixed: Annotated[bool, Stored(always_set=True)] = False  # a difficulty and not a pool, in games that have both
    tracks: Tracks = ()
    campaign: Annotated[Id, NOT_IN_LINKS] = ""
    scene: Annotated[Id, NOT_IN_LINKS] = ""
    place: Annotated[Clock, NOT_IN_LINKS] = 0
    # Hidden from the players: nothing of it goes to a live table, or into a link or a recap.
    is_hidden: Annotated[bool, Stored(key="hidden"), NOT_IN_LINKS] = False
    is_for_one_call: Annotated[bool, Stored(key="one-call"), NOT_IN_LINKS] = False  # and so is in no list
    rolls: _OpposingRolls = ()
    about: Annotated[Prose, NOT_IN_LINKS] = ""  # for their stat block, which anyone may read

    def has_roll(self, roll_name: str) -> bool:
        return any(roll.name == roll_name for roll in self.rolls)

    def using(self, roll_name: str) -> "Opponent":
        """The opponent with the name and the number of one of their rolls, or as usual if they have no such roll."""
        for roll in self.rolls:
            if roll.name == roll_name:
                return self._replace(name=f"{self.name} ({roll.name})"[: checks.MAX_NAME].rstrip(), number=roll.number)
        return self

    @property
    def clock(self) -> Track | None:
        return self.tracks[0] if self.tracks else None

    @property
    def is_in_conflict(self) -> bool:
        return self.clock is not None and not self.clock.is_full


def opposing_parameter(game: Game) -> Parameter | None:
    """The pool or the number that an opponent's one number sets."""
    return game.parameter(game.against) if game.against else next(iter(game.parameters_of(OPPOSITION)), None)


def can_be_opposed(game: Game) -> bool:
    return game.has_margin or opposing_parameter(game) is not None


def can_be_either(game: Game) -> bool:
    """Whether a game has both opposing pools and fixed difficulties."""
    return game.difficulty and opposing_parameter(game) is not None


def is_fixed(game: Game, fixed: bool) -> bool:
    """Whether a number of the game master's comes off the margin, rather than being rolled."""
    return opposing_parameter(game) is None or (fixed and game.difficulty)


def is_difficulty(game: Game, fixed: bool) -> bool:
    """Whether the game master's number is presented as a difficulty, which people often write as negative."""
    return game.terms or is_fixed(game, fixed)
