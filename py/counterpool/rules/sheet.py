"""A game's character sheet as data: its values, its named rolls and their options."""

from collections.abc import Iterator, Mapping
from enum import StrEnum
from typing import NamedTuple

from counterpool.rules.formulas.tree import Formula, value_of
from counterpool.rules.game import Effects, Game
from counterpool.rules.triggers import Trigger

MAX_GROUPS, MAX_RATINGS, MAX_LISTS, MAX_TRACKS, MAX_ROLLS, MAX_OPTIONS = 12, 40, 12, 8, 12, 24
PICKED = "picked"  # in a named roll's formulas, the sum of the ratings that the player picked
STAT_PREFIX = "stats/"  # of the ids of the ratings that `[stats]` stands for, which a character keeps by name

Amounts = tuple[tuple[str, int], ...]  # by the id of a track, a pool or a number


class Rating(NamedTuple):
    id: str
    name: str
    other_names: tuple[str, ...] = ()  # one for each of its group's spheres

    @property
    def names(self) -> tuple[str, ...]:
        return self.name, *self.other_names


class RatingGroup(NamedTuple):
    """Ratings that every character has. With a `formula` the group has a value too, as an attribute may.

    If it `fills` a pool, every roll with the game's dice takes one of its ratings for that pool.
    """

    id: str
    name: str
    ratings: tuple[Rating, ...]
    scale: range
    start: int
    formula: Formula | None = None
    fills: str = ""
    spheres: tuple[str, ...] = ()

    def called(self, name: str) -> Rating:
        """The rating that has this name in some sphere, or else the first."""
        return next((rating for rating in self.ratings if name in rating.names), self.ratings[0])


class LineList(NamedTuple):
    """Named lines that the player adds, with a rating if there is a `scale`. The `ladder` names its steps.

    If they `are_terms`, any number of them can be picked for a roll, and each adds its own dice.
    """

    id: str
    name: str
    scale: range | None = None
    ladder: tuple[str, ...] = ()
    are_terms: bool = False
    start: int = 1  # the rating that is offered for a new line
    human: range | None = None  # the ratings of an ordinary person

    def step_name(self, value: int) -> str:
        return dict(zip(self.scale or (), self.ladder, strict=False)).get(value, "")


class Look(StrEnum):
    BOXES = "boxes"
    CLOCK = "clock"
    COUNTER = "counter"  # a number that is spent, and not marked


class SheetTrack(NamedTuple):
    """A track or a counter that every character has.

    Filling its last box may clear it, and mark one of the track that it `overflows` into. With a `worse` kind of mark,
    a mark that finds no empty box makes a marked one worse.
    """

    id: str
    name: str
    boxes: Formula
    start: int = 0
    look: Look = Look.BOXES
    overflows: str = ""
    worse: str = ""

    @property
    def worse_id(self) -> str:
        """The id under which its worse marks are counted."""
        return f"{self.id}:worse"

    def charged(self, cost: int) -> int:
        """What a cost changes: it fills boxes, but takes from a counter."""
        return -cost if self.look is Look.COUNTER else cost


class NamedRoll(NamedTuple):
    """A roll that is made from the sheet, with the game's dice or else with its own `rules`.

    The player picks up to `picks` from the `ratings` of some groups and lists, and from the groups' own `values`.
    """

    id: str
    name: str
    picks: int = 0
    ratings: tuple[str, ...] = ()
    values: tuple[str, ...] = ()
    sets: tuple[tuple[str, Formula], ...] = ()  # by pool or number
    modifier: str = ""  # the pool or number that the player may add to
    when: Formula | None = None
    effects: Effects | None = None  # in place of the game's
    rules: Game | None = None
    meaning: str = ""


class RollOption(NamedTuple):
    """Something that the player may take for a roll, before the throw or after it. Only one of a `group` is taken."""

    id: str
    name: str
    rolls: tuple[str, ...] = ()  # If none are named, it is for every roll with the game's dice.
    cost: Amounts = ()
    adds: Amounts = ()
    bonus: int = 0
    when: Formula | None = None
    group: str = ""
    is_usual: bool = False  # It is taken unless another of its group is.
    by_helper: bool = False  # Another character pays.
    is_after: bool = False
    throws_again: bool = False
    each: str = ""  # a list, for each of whose lines it can be taken once
    meaning: str = ""
    repeats: bool = False  # It is taken any number of times, which the roller keeps as temporary dice.

    @property
    def only_describes(self) -> bool:
        """Whether it changes neither the dice nor a sheet, as a risky position does not."""
        return not (self.cost or self.adds or self.bonus or self.throws_again)


class LastingEffect(NamedTuple):
    """An effect that takes dice from one of the sheet's pools for good, and gives dice to another.

    It waits as a debt until it is taken or waived. `loses` and `gains` are each a pool's id and a number of dice.
    """

    trigger: Trigger
    loses: tuple[str, int]
    gains: tuple[str, int]


class SheetRules(NamedTuple):
    groups: tuple[RatingGroup, ...] = ()
    lists: tuple[LineList, ...] = ()
    tracks: tuple[SheetTrack, ...] = ()
    rolls: tuple[NamedRoll, ...] = ()
    options: tuple[RollOption, ...] = ()
    lasting: LastingEffect | None = None

    def roll(self, roll_id: str) -> NamedRoll | None:
        return next((roll for roll in self.rolls if roll.id == roll_id), None)

    def track(self, track_id: str) -> SheetTrack:
        return next(track for track in self.tracks if track.id == track_id)

    def option(self, option_id: str) -> RollOption | None:
        return next((option for option in self.options if option.id == option_id), None)

    def options_for(self, roll_id: str) -> Iterator[RollOption]:
        """The options of a named roll or, with no id, of the game's basic roll."""
        roll = self.roll(roll_id)
        has_the_games_dice = roll is None or roll.rules is None
        once = (option for option in self.options if not option.repeats)
        return (each for each in once if roll_id in each.rolls or (has_the_games_dice and not each.rolls))

    @property
    def repeatable(self) -> dict[str, RollOption]:
        """The options that repeat, by the pool that each adds to."""
        return {pool: option for option in self.options if option.repeats for pool, _ in option.adds}

    @property
    def filling(self) -> RatingGroup | None:
        """The group that fills a pool."""
        return next((group for group in self.groups if group.fills), None)

    def is_filled_by_a_rating(self, pool_id: str) -> bool:
        return self.filling is not None and self.filling.fills == pool_id

    @property
    def has_terms(self) -> bool:
        return any(each.are_terms for each in self.lists)

    @property
    def gives_the_dice(self) -> bool:
        """Whether a character's pools change from roll to roll by what they pick or take, and not by hand."""
        return bool(self.filling or self.repeatable or self.has_terms)

    @property
    def usual_roll(self) -> NamedRoll | None:
        """The first named roll with the game's dice, which a character makes unless they choose another."""
        return next((roll for roll in self.rolls if roll.rules is None), None)

    @property
    def names(self) -> dict[str, str]:
        """The name of each value that a formula can read, by id."""
        ratings = {rating.id: rating.name for group in self.groups for rating in group.ratings}
        worked_out = {group.id: group.name for group in self.groups if group.formula}
        return ratings | worked_out | {track.id: track.name for track in self.tracks}


def worked_out(formula: Formula, values: Mapping[str, int]) -> int:
    """What a formula over a sheet's values comes to."""
    return value_of(formula.tree, lambda reading: values[reading.id])


def is_met(test: Formula | None, values: Mapping[str, int]) -> bool:
    return test is None or bool(worked_out(test, values))
