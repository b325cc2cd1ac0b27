"""A game as data. One definition drives the roller, the odds, the controls and the written rules."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, NamedTuple

from counterpool.rules.formulas.tree import (
    Formula,
    Named,
    Operation,
    Reading,
    ReadingSource,
    Tree,
    readings_in,
    value_of,
    walk,
)
from counterpool.rules.pools import HITS, OPPOSITION, PLAYER, TOTAL, Number, Parameter, Pool, Sizes
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError, quote
from counterpool.validation.fields import Data

if TYPE_CHECKING:
    from counterpool.rules.sheet import SheetRules

MARGIN = "margin"

Effects = tuple[tuple[str, Formula], ...]  # what a roll adds to each of its roller's tracks, by the track's id


class Tally(NamedTuple):
    """What faces add to or, with a `formula`, a count that is worked out from others."""

    id: str
    name: str
    letter: str = ""  # that stands for it on a symbol die
    shape: str = ""
    formula: Formula | None = None
    is_shown: bool = False


class Outcome(NamedTuple):
    """One way that a roll can end. It applies when the margin is from `low` to `high` and its test is met.

    An end that is None is open.
    """

    id: str
    name: str
    low: int | None
    high: int | None
    success: bool
    when: Formula | None = None
    meaning: str = ""
    fills: int | None = None  # boxes of a clock, where the margin does not say
    harms: int | None = None

    @property
    def has_band(self) -> bool:
        return self.low is not None or self.high is not None

    def covers(self, margin: int) -> bool:
        return (self.low is None or self.low <= margin) and (self.high is None or margin <= self.high)


NO_OUTCOME = Outcome("no-outcome", "No outcome", None, None, success=False)


def rising(outcomes: Iterable[Outcome]) -> list[Outcome]:
    """Sort outcomes from the lowest margins to the highest."""
    return sorted(outcomes, key=lambda outcome: (outcome.low is not None, outcome.low))


class Flag(NamedTuple):
    """A test that is reported beside the outcome, perhaps with a `number` to say how many."""

    id: str
    name: str
    when: Formula
    number: Formula | None = None
    is_first: bool = False  # whether it stays as the first throw left it
    is_good: bool = False
    meaning: str = ""


class SecondThrow(NamedTuple):
    """A game's rule for throwing again: all but the kept faces of its `pools`, or up to `picks` chosen dice."""

    name: str
    pools: tuple[str, ...]
    picks: int = 0
    adds: tuple[tuple[str, int], ...] = ()  # dice, by pool
    unless: tuple[str, ...] = ()  # the flags that bar it


class Dominance(NamedTuple):
    """Which pools vie to dominate, in the order that settles a dead heat."""

    by: str
    pools: tuple[str, ...]

    def strength(self, face: int) -> int:
        return -face if self.by == "lowest" else face


class Corruption(NamedTuple):
    """A rule by which one pool loses dice for good, and another gains them, when `trigger` dominates."""

    trigger: str
    when: str
    loses: str
    lost: int
    gains: str
    gained: int


class Stat(NamedTuple):
    """One of the values that may fill a pool, with its name in each sphere."""

    name: str
    aspects: tuple[str, ...]


class Stats(NamedTuple):
    pool: str
    spheres: tuple[str, ...]
    kinds: tuple[Stat, ...]


@dataclass(frozen=True)
class SheetSource:
    """The keys of a game file that declare its sheet. A built-in game's are `read` only when it is played."""

    data: Data
    read: Callable[[], "SheetRules"] = field(compare=False)


@dataclass(frozen=True)
class Game:
    """The rules of one game. Get one from `load_game`."""

    id: str
    name: str
    die: int
    pools: tuple[Pool, ...]
    outcomes: tuple[Outcome, ...]
    dominance: Dominance | None = None
    corruption: Corruption | None = None
    stats: Stats | None = None
    difficulty: bool = False
    terms: bool = False
    push: str = ""
    about: str = ""
    credit: str = ""
    based_on: str = ""
    numbers: tuple[Number, ...] = ()
    tallies: tuple[Tally, ...] = ()
    flags: tuple[Flag, ...] = ()
    margin: Formula | None = None  # where it is not the player's hits less the opposition's
    again: SecondThrow | None = None
    against: str = ""  # what an opponent's number sets, where that is not the first of the opposition's
    effects: Effects = ()
    sheet_source: SheetSource | None = None
    # The rest never come from a file.
    always_again: bool = False  # for odds in which the second throw is always taken
    roll_id: str = ""  # of the named roll whose dice or effects these are
    has_own_dice: bool = False  # That roll has dice of its own, so it faces no opponent and takes no turn in a round.
    parent: "Game | None" = field(default=None, compare=False)  # the game that has that roll

    def __repr__(self) -> str:
        return f"<Game {self.id}>"

    def __hash__(self) -> int:
        """Hash only the game's identity. Games are the keys of many caches, and hashing all of their rules is slow."""
        return hash((self.id, self.name, self.always_again, self.roll_id))

    @cached_property
    def sheet(self) -> "SheetRules":
        """Its character sheet, which is empty in a game of dice only."""
        from counterpool.rules.shorthands import whole_sheet

        return whole_sheet(self.basic)

    @property
    def has_a_sheet(self) -> bool:
        """Whether its sheet has any ratings, lists or tracks. This does not read the sheet."""
        return bool(self.sheet_source or self.stats or self.terms)

    @property
    def basic(self) -> "Game":
        """The game as its file has it, with its basic roll."""
        return self.parent or self

    @property
    def title(self) -> str:
        """Its name, with that of the named roll whose dice or effects these are."""
        roll = self.sheet.roll(self.roll_id) if self.roll_id else None
        return f"{self.name}, {roll.name}" if roll else self.name

    def for_roll(self, roll_id: str) -> "Game":
        """The game with a named roll's own dice and effects, if it has such a roll and that has either."""
        return _for_roll(self.basic, roll_id) if roll_id else self.basic

    @property
    def pool_ids(self) -> list[str]:
        return [pool.id for pool in self.pools]

    @cached_property
    def sized(self) -> dict[str, Parameter]:
        """Every pool and then every number, by id. These are the keys of a roll's sizes."""
        return {pool.id: pool for pool in self.pools} | {number.id: number for number in self.numbers}

    @cached_property
    def parameters(self) -> list[Parameter]:
        """The pools and numbers that can be set for a roll. A pool of a fixed size is not one."""
        return [parameter for parameter in self.sized.values() if not (isinstance(parameter, Pool) and parameter.size)]

    @property
    def contenders(self) -> tuple[str, ...]:
        """The pools that can dominate, in dead-heat order."""
        return self.dominance.pools if self.dominance else ()

    @cached_property
    def margin_tree(self) -> Named:
        return margin_of(self.pools, self.margin)

    @cached_property
    def is_banded(self) -> bool:
        """Whether every outcome is a range of margins, with no test."""
        return not any(outcome.when for outcome in self.outcomes)

    @cached_property
    def has_margin(self) -> bool:
        if not self.outcomes:
            return False
        if self.margin or self.is_banded or any(outcome.has_band for outcome in self.outcomes):
            return True
        return any(isinstance(part, Named) and part.id == MARGIN for test in self._tests for part in walk(test))

    @cached_property
    def readings(self) -> set[Reading]:
        """All that the margin, the outcomes and the flags read from a roll."""
        trees = [self.margin_tree, *self._tests]
        return {reading for tree in trees for reading in readings_in(tree)}

    @property
    def _tests(self) -> list[Tree]:
        outcome_tests = [outcome.when.tree for outcome in self.outcomes if outcome.when]
        return outcome_tests + [flag.when.tree for flag in self.flags]

    @cached_property
    def has_ordinary_dice(self) -> bool:
        """Whether every pool throws the game's numbered die once, and has no rule but which faces hit."""

        def is_ordinary(pool: Pool) -> bool:
            has_a_rule = pool.explodes or pool.size or pool.replaces or pool.cancels or pool.empty
            return pool.is_numbered and pool.die == self.die and not has_a_rule and HITS not in dict(pool.adds)

        return not self.always_again and all(map(is_ordinary, self.pools))

    @cached_property
    def margin_decides_outcome(self) -> bool:
        """Whether the dice matter to the outcome only through the margin. A test may still read the roll's sizes."""
        tests = [outcome.when.tree for outcome in self.outcomes if outcome.when]
        reads_only_sizes = all(reading.source is ReadingSource.SIZE for test in tests for reading in readings_in(test))
        return self.has_margin and reads_only_sizes and NO_OUTCOME not in self.endings

    @cached_property
    def compares_hits(self) -> bool:
        """Whether a roll comes down to the player's hits against the opposition's, on ordinary dice."""
        return self.has_ordinary_dice and self.margin_decides_outcome and not self.margin

    @cached_property
    def only_counts_hits(self) -> bool:
        """Whether hits and dominance are all that there is to read from a roll."""
        return self.compares_hits and self.is_banded and not (self.flags or self.effects)

    @cached_property
    def endings(self) -> tuple[Outcome, ...]:
        """The outcomes, and one for a roll that meets none of their tests, if there could be such a roll."""
        has_catch_all = any(not outcome.when and not outcome.has_band for outcome in self.outcomes)
        is_covered = has_catch_all or (self.is_banded and self.has_margin)
        return self.outcomes if is_covered else (*self.outcomes, NO_OUTCOME)

    @property
    def best_first(self) -> list[Outcome]:
        """Successes before failures, each in the order of their margins or else as the game lists them."""
        if self.is_banded:
            return rising(self.outcomes)[::-1]
        return sorted(self.endings, key=lambda outcome: not outcome.success)

    def pool(self, pool_id: object) -> Pool:
        for pool in self.pools:
            if pool.id == pool_id:
                return pool
        return self.pool(checks.choice(pool_id, f"{self.name} pool", self.pool_ids))

    def parameter(self, parameter_id: object) -> Parameter:
        """Find a pool or a number by its id."""
        what = "pool or number" if self.numbers else "pool"
        return self.sized[checks.choice(parameter_id, f"{self.name} {what}", self.sized)]

    def side(self, side: str) -> list[Pool]:
        return [pool for pool in self.pools if pool.side == side]

    def parameters_of(self, side: str) -> list[Parameter]:
        return [parameter for parameter in self.parameters if parameter.side == side]

    def outcome(self, margin: int, sizes: Mapping[str, int] = {}) -> Outcome:
        """The outcome of a margin, where `margin_decides_outcome`. A game that `is_banded` needs no sizes."""

        def is_met(test: Formula | None) -> bool:
            return test is None or bool(value_of(test.tree, lambda size: sizes[size.id]))

        return next(outcome for outcome in self.outcomes if outcome.covers(margin) and is_met(outcome.when))

    def ending(self, outcome_id: str) -> Outcome:
        return next(outcome for outcome in self.endings if outcome.id == outcome_id)

    def tally(self, tally_id: str) -> Tally:
        """Find a tally by its id. One that the game does not describe is named after its id."""
        described = (tally for tally in self.tallies if tally.id == tally_id)
        return next(described, None) or Tally(tally_id, name_for(tally_id))

    @property
    def names_its_hits(self) -> bool:
        return any(tally.id == HITS for tally in self.tallies)

    def tally_tree(self, tally: Tally) -> Tree:
        return tally.formula.tree if tally.formula else counted(self.pools, tally.id)

    def by_id(self, values: object) -> dict[str, object]:
        """The values of a mapping whose keys must be this game's pools and numbers."""
        if not isinstance(values, Mapping):
            raise CounterpoolError(f"Expected a value for each pool, by its id, not {quote(values)}.")
        found = {key if key in self.sized else self.parameter(key).id: value for key, value in values.items()}
        if len(found) < len(values):
            raise CounterpoolError("A pool is given twice. Keep one.")
        return found

    def sizes(self, sizes: object) -> Sizes:
        """A checked size for every pool and value for every number. A pool left out has no dice."""
        given = self.by_id(sizes)
        return {
            parameter.id: checked(parameter, given.get(parameter.id, parameter.default))
            for parameter in self.sized.values()
        }

    @property
    def starting(self) -> Sizes:
        return self.sizes({parameter.id: parameter.start for parameter in self.parameters})

    def check_bonus(self, bonus: object) -> int:
        checked_bonus = checks.bonus(bonus)
        if checked_bonus and not self.has_margin:
            raise CounterpoolError(f"{self.name} has no margin for a bonus to add to. Leave the bonus out.")
        return checked_bonus


@lru_cache(maxsize=64)
def _for_roll(game: Game, roll_id: str) -> Game:
    roll = game.sheet.roll(roll_id)
    if roll is None or (roll.rules is None and roll.effects is None):
        return game
    return replace(
        roll.rules or game,
        id=game.id,
        name=game.name,
        based_on=game.based_on,
        sheet_source=game.sheet_source,
        effects=roll.effects or (),
        roll_id=roll_id,
        has_own_dice=roll.rules is not None,
        parent=game,
    )


def named_roll(game: Game, roll_id: object) -> Game:
    """The game as one of its named rolls plays it. An id that it does not have is an error."""
    known = [roll.id for roll in game.sheet.rolls]
    if not known:
        raise CounterpoolError(f"{game.name} has no named rolls.")
    return game.for_roll(checks.choice(roll_id, f"{game.name} roll", known))


def checked(parameter: Parameter, value: object) -> int:
    if isinstance(parameter, Pool) and parameter.size:
        if checks.whole(value, parameter.name) not in (0, parameter.size):
            raise CounterpoolError(f"The size of {parameter.name} is always {parameter.size}, not {quote(value)}.")
        return parameter.size
    return checks.whole(value, parameter.name, parameter.low, parameter.high)


def name_for(item_id: str) -> str:
    return item_id.replace("-", " ").capitalize()


def counted(pools: tuple[Pool, ...], tally_id: str) -> Reading:
    """What a tally's bare name means: the player's hits or total, and any other tally over every pool."""
    is_the_players = tally_id in (HITS, TOTAL)
    pool_ids = tuple(pool.id for pool in pools if pool.side == PLAYER or not is_the_players)
    return Reading(ReadingSource.TALLY, tally_id, pool_ids)


def margin_of(pools: tuple[Pool, ...], formula: Formula | None) -> Named:
    """The formula for the margin, bonus included. By default it is the player's hits less the opposition's."""
    mine, theirs = (
        Reading(ReadingSource.TALLY, HITS, tuple(pool.id for pool in pools if pool.side == side))
        for side in (PLAYER, OPPOSITION)
    )
    tree: Tree = formula.tree if formula else Operation("-", (mine, theirs))
    return Named(MARGIN, Operation("+", (tree, Reading(ReadingSource.BONUS))))
