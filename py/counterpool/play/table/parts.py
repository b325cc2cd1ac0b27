"""`Table`, the set-up being edited, and its parts: the roller, helpers, the opposition and the circumstances.

Each part holds all that it brings, so changing one cannot affect another.
"""

from collections.abc import Mapping
from enum import StrEnum
from typing import Annotated, NamedTuple, Protocol

from counterpool.play.campaign.character import Character, NamedChoice, NotationText, Picks
from counterpool.play.campaign.opponent import Opponent
from counterpool.play.campaign.scenes import RoundNumber
from counterpool.play.table.rules import Rules
from counterpool.play.table.setup import MAX_TERMS
from counterpool.rules.game import Game
from counterpool.rules.pools import OPPOSITION, PLAYER
from counterpool.rules.talents import Talents
from counterpool.validation import checks
from counterpool.validation.aliases import MAX_NUMBERS, Bonus, Id, Number, Numbers, SignedCount, Text
from counterpool.validation.fields import Data, Fields
from counterpool.validation.identifiers import check_id
from counterpool.validation.schema import BY_HAND, Codec, Stored

MAX_ROLLERS = 10_000
BARE_NUMBERS = ""  # the id of a roller who has no sheet
_STORED_BARE_NUMBERS = "bare"


class Modifier(NamedTuple):
    """A one-off term, typed at the table."""

    id: Id
    name: Annotated[Text, Stored(missing="", always=True)]
    value: SignedCount


Modifiers = Annotated[tuple[Modifier, ...], Stored(limit=MAX_TERMS)]


class Roller(NamedTuple):
    """What one roller has chosen.

    With a sheet, `dice` are temporary ones on top of it, and `instead` are pools and numbers that stand in for its own
    for one roll. Without, `dice` are the roller's whole pools and numbers, and None stands for the starting ones.
    """

    dice: Numbers | None = None
    name: Text = ""  # of a roller without a sheet
    stat: Text = ""
    picks: Picks = ()
    saved_roll: Annotated[Text, Stored(key="saved")] = ""
    modifiers: Modifiers = ()
    bonus: Bonus = 0
    came_by_link: Annotated[bool, Stored(key="visitor")] = False  # someone else, whose set-up came by link
    talents: Talents = ()  # of a roller without a sheet
    instead: Annotated[Mapping[Text, Number], Stored(limit=MAX_NUMBERS)] = {}
    notation: NotationText = ""  # rolled in place of the game's dice
    notation_name: Annotated[Text, Stored(key="notation-name")] = ""  # of the saved roll that it is
    named: NamedChoice = NamedChoice()
    waiting: NamedChoice = NamedChoice()  # what was chosen for the game's dice, while `named` has dice of its own


class Participant(NamedTuple):
    """A helper or a rival: a character's picked traits, or else terms exactly as they appear in the roll."""

    id: Id
    name: Annotated[Text, Stored(missing="")]
    character: Id = ""
    picks: Picks = ()
    modifiers: Modifiers = ()


class Opposition(NamedTuple):
    """A difficulty, a saved opponent, a challenge or a rival. None for `dice` stands for the game's starting dice."""

    dice: Numbers | None = None
    bonus: Bonus = 0  # negative for a fixed difficulty
    modifiers: Modifiers = ()
    name: Text = ""
    opponent: Id = ""  # the saved opponent that this follows, while there is one
    challenge: Id = ""
    rival: Participant | None = None
    foe: Id = ""  # the opponent whose clock is at stake, even once their dice have been changed by hand
    call: RoundNumber = 0  # the round that the game master has asked for against them
    is_hidden: bool = False  # so that only the game master's phone knows it, and throws its dice
    foes_roll: Annotated[Text, Stored(key="foes-roll")] = ""  # the name of the opponent's roll that is faced


class Circumstances(NamedTuple):
    """The roll's name, and the terms that apply whoever rolls and whatever they face."""

    name: Text = ""
    modifiers: Modifiers = ()


class RolledHere(StrEnum):
    """Whose dice this device rolls. With one side alone, the roll is a secret one."""

    BOTH = "both"
    PLAYER_ONLY = PLAYER
    OPPOSITION_ONLY = OPPOSITION


def _rollers_by_id(stored: object) -> Data:
    rollers = {}
    for item in checks.items(stored, MAX_ROLLERS):
        roller_id = Fields(item, None).read("id", check_id)
        choices = {key: value for key, value in item.items() if key != "id"}
        rollers[BARE_NUMBERS if roller_id == _STORED_BARE_NUMBERS else roller_id] = choices
    return rollers


def _rollers_as_list(rollers: Data) -> list[Data]:
    return [{"id": roller_id or _STORED_BARE_NUMBERS} | roller for roller_id, roller in rollers.items()]


_AS_LIST = Stored(respelled=Codec(_rollers_by_id, _rollers_as_list))
_PART = Stored(always=True)  # even when it is empty, so that an undo can tell what a step did to it


class Table(NamedTuple):
    """The set-up being edited, as its parts. `rollers` has the choices of everyone who has been the roller, by id."""

    rules: Annotated[Rules, BY_HAND]
    roller_id: Annotated[Id, Stored(key="seat")] = BARE_NUMBERS  # or a character's id
    rollers: Annotated[Mapping[str, Roller], _AS_LIST, _PART] = {}
    helpers: Annotated[tuple[Participant, ...], Stored(limit=MAX_TERMS), _PART] = ()
    opposition: Annotated[Opposition, _PART] = Opposition()
    circumstances: Annotated[Circumstances, _PART] = Circumstances()
    side: Annotated[RolledHere, _PART] = RolledHere.BOTH
    linked_game: Annotated[bool, BY_HAND] = False  # it came with a link, and is not this device's of that id
    linked_setting: Annotated[bool, BY_HAND] = False
    campaign: Id = ""
    scene: Id = ""
    resting: Annotated[tuple[Id, ...], Stored(limit=MAX_ROLLERS)] = ()  # who are left out when everyone rolls
    kept_in: Annotated[tuple[Id, ...], Stored(key="kept-in", limit=MAX_ROLLERS)] = ()  # though their harm is full
    targets: Annotated[Mapping[Id, Id], Stored(limit=MAX_ROLLERS)] = {}  # each character's opponent in the scene
    foes_rolls: Annotated[Mapping[Id, Text], Stored(key="foes-rolls", limit=MAX_ROLLERS)] = {}  # that they face
    attempts: Annotated[Mapping[Id, Text], Stored(limit=MAX_ROLLERS)] = {}  # what each is about to try
    before_contest: Opposition | None = None  # what a rival took the place of

    @property
    def game(self) -> Game:
        return self.rules.game

    @property
    def roller(self) -> Roller:
        return self.rollers.get(self.roller_id, Roller())

    @property
    def chosen_game(self) -> Game:
        """The game as the roller's named roll plays it."""
        return self.game.for_roll(self.roller.named.roll)

    @property
    def has_own_dice(self) -> bool:
        """Whether the roller has other dice in hand than the game's: notation, or a named roll's own."""
        return bool(self.roller.notation) or self.chosen_game.has_own_dice

    def with_roller(self, roller: Roller) -> "Table":
        return self._replace(rollers={**self.rollers, self.roller_id: roller})

    def with_kept_game(self, game: Game) -> "Table":
        """The same table, once the game that came with a link is on this device as `game`."""
        return self._replace(rules=self.rules._replace(game=game), linked_game=False)

    def against(self, opposition: Opposition) -> "Table":
        """Replace the opposition. When a hidden one goes, this device rolls both sides again."""
        side = RolledHere.BOTH if self.opposition.is_hidden and not opposition.is_hidden else self.side
        before_contest = self.before_contest if opposition.rival else None
        return self._replace(opposition=opposition, side=side, before_contest=before_contest)


class Lookup(Protocol):
    """Where the sheets and opponents that a table names are found."""

    def character(self, character_id: str, /) -> Character | None: ...

    def opponent(self, opponent_id: str, /) -> Opponent | None: ...


class Nobody:
    """A `Lookup` that finds nothing, for a table that names no sheet or opponent."""

    def character(self, character_id: str, /) -> None:
        return None

    def opponent(self, opponent_id: str, /) -> None:
        return None
