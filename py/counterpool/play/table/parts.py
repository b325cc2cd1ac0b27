"""The parts that a set-up is made of. Each holds all that it brings, so changing one can touch nothing else."""

from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple, Protocol

from counterpool.play.campaign.character import Character
from counterpool.play.campaign.opponent import Opponent
from counterpool.play.table.rules import Rules
from counterpool.rules.game import Game
from counterpool.rules.pools import OPPOSITION, PLAYER, Sizes
from counterpool.rules.talents import Talent

BARE_NUMBERS = ""  # the seat of a roller who has no sheet
HIDDEN = "Something hidden"  # the name of an opposition that only the game master's phone knows


class Modifier(NamedTuple):
    """A one-off term, typed at the table."""

    id: str
    name: str
    value: int


class Roller(NamedTuple):
    """What one roller has chosen.

    With a sheet, `dice` are temporary ones on top of it, and `instead` are pools and numbers that stand in for its own
    for one roll. Without, `dice` are the roller's whole pools and numbers, and None stands for the starting ones.
    """

    dice: Sizes | None = None
    name: str = ""  # of a roller without a sheet
    stat: str = ""
    picks: tuple[str, ...] = ()
    saved_roll: str = ""
    modifiers: tuple[Modifier, ...] = ()
    bonus: int = 0
    came_by_link: bool = False  # someone else, whose set-up came by link
    talents: tuple[Talent, ...] = ()  # of a roller without a sheet
    instead: Mapping[str, int] = {}
    notation: str = ""  # that is in hand in place of the game's dice
    notation_name: str = ""  # of the saved roll that it is


class Participant(NamedTuple):
    """A helper or a rival: a character's picked traits, or else terms just as they stand in the roll."""

    id: str
    name: str
    character: str = ""
    picks: tuple[str, ...] = ()
    modifiers: tuple[Modifier, ...] = ()


class Opposition(NamedTuple):
    """A difficulty, a saved opponent, a challenge or a rival. None for `dice` stands for the game's starting dice."""

    dice: Sizes | None = None
    bonus: int = 0  # negative for a fixed difficulty
    modifiers: tuple[Modifier, ...] = ()
    name: str = ""
    opponent: str = ""  # the saved opponent that this follows, while there is one
    challenge: str = ""
    rival: Participant | None = None
    foe: str = ""  # the opponent whose clock is at stake, even once their dice have been changed by hand
    call: int = 0  # the round that the game master has asked for against them

    @property
    def is_hidden(self) -> bool:
        return self.name == HIDDEN and bool(self.foe) and not self.opponent


class Circumstances(NamedTuple):
    """What holds whoever rolls, against whatever."""

    name: str = ""
    modifiers: tuple[Modifier, ...] = ()


class RolledHere(StrEnum):
    """Whose dice this device rolls. With one side alone, the roll is a secret one."""

    BOTH = "both"
    PLAYER_ONLY = PLAYER
    OPPOSITION_ONLY = OPPOSITION


class Table(NamedTuple):
    """The parts in hand. `rollers` has the choices of everyone who has sat here, by their seat."""

    rules: Rules
    roller_id: str = BARE_NUMBERS  # or a character's id
    rollers: Mapping[str, Roller] = {}
    helpers: tuple[Participant, ...] = ()
    opposition: Opposition = Opposition()
    circumstances: Circumstances = Circumstances()
    side: RolledHere = RolledHere.BOTH
    linked_game: bool = False  # the game came with a link, and is not the one of that id on this device
    linked_setting: bool = False
    campaign: str = ""  # if not the game's first
    scene: str = ""
    resting: tuple[str, ...] = ()  # the characters who are left out when everyone rolls

    @property
    def game(self) -> Game:
        return self.rules.game

    @property
    def roller(self) -> Roller:
        return self.rollers.get(self.roller_id, Roller())

    def with_roller(self, roller: Roller) -> "Table":
        return self._replace(rollers={**self.rollers, self.roller_id: roller})

    def with_kept_game(self, game: Game) -> "Table":
        """The same table, once the game that came with a link is on this device as `game`."""
        return self._replace(rules=self.rules._replace(game=game), linked_game=False)

    def against(self, opposition: Opposition) -> "Table":
        """Only the hidden opposition's dice are rolled elsewhere, so both sides are here again once it has gone."""
        side = RolledHere.BOTH if self.opposition.is_hidden and not opposition.is_hidden else self.side
        return self._replace(opposition=opposition, side=side)


class Lookup(Protocol):
    """Where the sheets and opponents that a table names are found."""

    def character(self, character_id: str, /) -> Character | None: ...

    def opponent(self, opponent_id: str, /) -> Opponent | None: ...


class Nobody:
    """The cast of a table that names no one."""

    def character(self, character_id: str, /) -> None:
        return None

    def opponent(self, opponent_id: str, /) -> None:
        return None
