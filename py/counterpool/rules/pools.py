"""What a roll is made of: pools of dice, and numbers that are set beside them."""

from enum import StrEnum
from typing import NamedTuple

from counterpool.rules.formulas.tree import Formula
from counterpool.validation import checks

PLAYER, OPPOSITION = SIDES = ("player", "opposition")
COLOURS = ("blue", "green", "purple", "red", "amber", "teal", "pink", "grey")
HITS, TOTAL = "hits", "total"  # the tallies that every game has

Sizes = dict[str, int]  # each pool's size and each number's value, by id
Amounts = tuple[tuple[int, int], ...]  # faces, each with what it adds
FaceRule = Amounts | Formula
Adds = tuple[tuple[str, FaceRule], ...]  # by tally


class Keep(StrEnum):
    ALL = "all"
    LOWEST = "lowest"
    HIGHEST = "highest"


class Empty(NamedTuple):
    """What a pool rolls when it has no dice. These never explode, and are never thrown again."""

    dice: int
    keep: Keep = Keep.ALL
    adds: Adds = ()  # in place of the pool's own, tally by tally


class Pool(NamedTuple):
    """A named group of like dice. `faces` has the number on each side of its die.

    Hits that are more than a set of faces are in `adds`.
    """

    id: str
    name: str
    side: str
    colour: str
    faces: tuple[int, ...]
    hits: tuple[int, ...] = ()
    meaning: str = ""
    start: int = 0
    symbols: tuple[str, ...] = ()  # the letters on each side, for a die that shows no numbers
    adds: Adds = ()
    explodes: FaceRule = ()
    keeps: FaceRule | None = None  # in a second throw
    size: int | None = None  # where it is always the same
    replaces: str = ""
    cancels: str = ""
    empty: Empty | None = None
    failure_meaning: str = ""  # of its dominance in a failed roll, where that is not its `meaning`
    # These two come from talents, and never from a file.
    wider: int = 0
    retries: bool = False

    def means(self, *, is_failure: bool) -> str:
        return (is_failure and self.failure_meaning) or self.meaning

    @property
    def die(self) -> int:
        return len(self.faces)

    @property
    def is_numbered(self) -> bool:
        """Whether its die is an ordinary one, numbered from 1."""
        return not self.symbols and self.faces == tuple(range(1, self.die + 1))

    @property
    def sign(self) -> int:
        """What one hit does to the margin."""
        return 1 if self.side == PLAYER else -1

    @property
    def has_hits(self) -> bool:
        return bool(self.hits) or HITS in dict(self.adds)

    @property
    def default(self) -> int:
        return self.size or 0

    @property
    def low(self) -> int:
        return self.default

    @property
    def high(self) -> int:
        return self.size or checks.MAX_DICE


class Number(NamedTuple):
    """A value that is set for each roll, such as a target.

    Left out it is its `default`, and a new table has its `start`.
    """

    id: str
    name: str
    side: str
    low: int
    high: int
    default: int
    start: int
    colour: str = "grey"


Parameter = Pool | Number  # what a roll gives a size or a value
