"""`Setup`: a roll before it is rolled, and its odds.

`derive.py` makes one from a table's parts, and only the lab varies one by hand.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from enum import StrEnum
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Annotated, NamedTuple

from counterpool.chances import outlook
from counterpool.chances.margins import Margins
from counterpool.chances.outlook import Chances
from counterpool.chances.work import finish
from counterpool.notation.expression import Notation
from counterpool.play.campaign.character import MAX_CHOSEN
from counterpool.play.table.rules import Rules
from counterpool.rules.again import check_taking_for_the_player
from counterpool.rules.faces import face_table
from counterpool.rules.game import Game, checked
from counterpool.rules.pools import OPPOSITION, PLAYER, Pool, Sizes
from counterpool.rules.sheet import NamedRoll, RollOption
from counterpool.rules.talents import Effect, Talent, Talents, with_talents
from counterpool.validation import checks
from counterpool.validation.aliases import Bonus, Id, Text
from counterpool.validation.errors import CounterpoolError
from counterpool.validation.schema import BY_HAND, NOT_IN_LINKS, Stored

MAX_TERMS = 200
QUICK_WORK = 20_000


class Owner(StrEnum):
    """The part of a set-up that brought a term."""

    ROLLER = "roller"
    HELPER = "helper"
    DIFFICULTY = "difficulty"
    RIVAL = "rival"
    CIRCUMSTANCES = "circumstances"


class Term(NamedTuple):
    """A named number of dice: positive for the player, negative against. One with an `id` can be taken away."""

    name: str
    value: int
    owner: Owner = Owner.ROLLER
    id: str = ""

    @property
    def is_picked(self) -> bool:
        """Whether it is one of the roller's own traits, which comes and goes by its own control."""
        return not self.id

    @property
    def side(self) -> str:
        return OPPOSITION if self.value < 0 else PLAYER


class SheetUse(NamedTuple):
    """What a roll takes from its game's sheet: the named roll, its options, and who helps."""

    roll: Id = ""
    options: Annotated[tuple[Id, ...], Stored(limit=MAX_CHOSEN)] = ()
    helpers_name: Annotated[Text, Stored(key="helped-by")] = ""
    helper: Annotated[Id, NOT_IN_LINKS] = ""  # the character who pays for the help


@dataclass(frozen=True)
class Setup:
    """All that is needed to make a roll.

    A pool's size is its unnamed `dice` plus its terms. With a `rival`, the roll reads as a contest.

    `dice` has the game's numbers too. Both belong to the roller on the player's side, and to the opposition on the
    other. Talents that add dice or hits are in those and in the bonus, and only the other kinds are in `talents`.
    """

    rules: Annotated[Rules, BY_HAND]
    dice: Annotated[Sizes, BY_HAND] = field(default_factory=dict)
    terms: Annotated[tuple[Term, ...], BY_HAND] = ()
    bonus: Bonus = 0
    name: Text = ""
    who: Text = ""
    rival: Text = ""
    stat: Text = ""
    challenge: Id = ""
    automatic: Bonus = 0  # the roller's share of the bonus; the rest is the opposition's
    talents: Talents = ()
    use: Annotated[SheetUse, Stored(key="uses")] = SheetUse()  # noqa: RUF009 (A named tuple cannot change.)
    again: Annotated[bool, BY_HAND] = False  # for the lab: the odds are for always taking the game's second throw

    @classmethod
    def starting(cls, rules: Rules) -> "Setup":
        return cls(rules, rules.game.starting)

    @cached_property
    def game(self) -> Game:
        """The game as this roll plays it: in the setting's words, and with the roller's talents."""
        game = with_talents(self.rules.shown, self.talents) if self.talents else self.rules.shown
        return replace(game, always_again=True) if self.again else game

    @property
    def notation(self) -> Notation | None:
        return self.rules.notation

    @property
    def is_notation(self) -> bool:
        return self.notation is not None

    @property
    def has_own_dice(self) -> bool:
        """Whether it has dice of its own, as notation does, and so faces no opponent and takes no turn in a round."""
        return self.is_notation or self.rules.game.has_own_dice

    @property
    def named_roll(self) -> NamedRoll | None:
        game = self.rules.game
        roll_id = self.use.roll or game.roll_id
        return game.sheet.roll(roll_id) if roll_id else None

    @property
    def options(self) -> list[RollOption]:
        """The options that were taken before the throw."""
        sheet = self.rules.game.sheet if self.use.options else None
        return [option for option in sheet.options if option.id in self.use.options] if sheet else []

    @cached_property
    def sizes(self) -> Sizes:
        game = self.rules.game
        pools = {pool.id: pool.size or self.dice.get(pool.id, 0) + self.named_dice(pool) for pool in game.pools}
        return pools | {number.id: self.dice.get(number.id, number.default) for number in game.numbers}

    @property
    def key(self) -> tuple[Game, tuple[int, ...], int]:
        """All that the odds depend on."""
        return self.game, tuple(self.sizes.values()), self.bonus

    @property
    def outcomes(self) -> Chances:
        """The chance of each outcome.

        This and the next three properties block until they are worked out, and raise `WorkLimitError` if that is too
        much work.
        """
        return _outcomes(*self.key)

    @property
    def success(self) -> Fraction:
        return outlook.success_in(self.game, self.outcomes)

    @property
    def flags(self) -> Chances:
        return _flags(*self.key)

    @property
    def margins(self) -> Margins:
        return _margins(*self.key)

    @property
    def quick_success(self) -> Fraction | None:
        """The chance of success, for a list of many rolls: None where it would keep the user waiting."""
        try:
            return None if self.is_notation or _work(*self.key) > QUICK_WORK else self.success
        except CounterpoolError:
            return None

    @property
    def opposing_bonus(self) -> int:
        """The opposition's share of the bonus, which is negative for a fixed difficulty."""
        return self.bonus - self.automatic

    @property
    def difficulty_dice(self) -> int:
        """In a game of terms, the dice that the difficulty alone sets against the roller."""
        unnamed = sum(self.dice.get(pool.id, 0) for pool in self.rules.game.side(OPPOSITION))
        return unnamed - sum(term.value for term in self.terms if term.owner is Owner.DIFFICULTY and term.value < 0)

    @property
    def is_opponent(self) -> bool:
        """Whether this is only something named to roll against, leaving the player's side to whoever opens it."""
        game = self.rules.game
        can_be_opposed = (bool(game.parameters_of(OPPOSITION)) or game.has_margin) and not game.has_own_dice
        return bool(self.name) and can_be_opposed and not self.has_roller

    @property
    def has_roller(self) -> bool:
        parameters = self.rules.game.parameters_of(PLAYER)
        return bool(self.who) or any(self.sizes[parameter.id] != parameter.default for parameter in parameters)

    @property
    def numbers(self) -> "Setup":
        """A set-up with the same odds, stripped of names and terms."""
        talents = tuple(talent._replace(name="") for talent in self.talents)
        return Setup(self.rules, self.sizes, bonus=self.bonus, talents=talents, again=self.again)

    def named_dice(self, pool: Pool) -> int:
        return sum(abs(term.value) for term in self.terms if term.side == pool.side)

    def with_dice(self, dice: Sizes) -> "Setup":
        return replace(self, dice=self.dice | dice)

    def using(self, talents: Iterable[Talent]) -> "Setup":
        """Return the set-up with these talents added, whatever their kind."""
        setup = self
        for talent in talents:
            if talent.effect is Effect.DICE:
                setup = setup.with_dice({talent.pool: setup.dice.get(talent.pool, 0) + talent.value})
            elif talent.effect is Effect.HITS:
                setup = replace(setup, bonus=setup.bonus + talent.value, automatic=setup.automatic + talent.value)
            else:
                setup = replace(setup, talents=(*setup.talents, talent))
        return setup

    def resized(self, sizes: Sizes) -> "Setup":
        """Return the set-up with pools of these sizes. A side whose size changes loses its named terms."""
        changed = {pool: size for pool, size in sizes.items() if size != self.sizes[pool]}
        if not changed:
            return self
        sides = {self.rules.game.parameter(pool).side for pool in changed}
        terms = tuple(term for term in self.terms if term.side not in sides)
        return replace(self, dice=self.dice | changed, terms=terms)

    def checked(self) -> "Setup":
        if len(self.terms) > MAX_TERMS:
            raise CounterpoolError(f"A roll may have at most {MAX_TERMS} terms. Remove one first.")
        game = self.rules.shown
        for pool in game.pools:
            if (size := self.sizes[pool.id]) > checks.MAX_DICE:
                raise CounterpoolError(
                    f"That makes {size} dice in {pool.name}, and a pool holds at most {checks.MAX_DICE}."
                )
        for number in game.numbers:
            checked(number, self.sizes[number.id])
        for pool in game.pools:
            if pool.explodes:
                face_table(game, pool, self.sizes)
        if not all(talent.fits(game) for talent in self.talents):
            raise CounterpoolError(f"This roll has a talent that means nothing in {game.name}.")
        if self.again:
            check_taking_for_the_player(game)
        game.check_bonus(self.bonus)
        checks.bonus(self.automatic)
        return self

    def problem(self) -> str:
        """Why it cannot be rolled, or nothing if it can."""
        try:
            self.checked()
        except CounterpoolError as error:
            return str(error)
        return ""


def _by_id(game: Game, values: tuple[int, ...]) -> Sizes:
    return dict(zip(game.sized, values, strict=True))


@lru_cache(maxsize=256)
def _outcomes(game: Game, values: tuple[int, ...], bonus: int) -> Chances:
    return finish(outlook.outcomes(game, _by_id(game, values), bonus))


@lru_cache(maxsize=128)
def _flags(game: Game, values: tuple[int, ...], bonus: int) -> Chances:
    return finish(outlook.flags(game, _by_id(game, values), bonus))


@lru_cache(maxsize=128)
def _margins(game: Game, values: tuple[int, ...], bonus: int) -> Margins:
    return finish(outlook.margins_of(game, _by_id(game, values), bonus))


@lru_cache(maxsize=128)
def _work(game: Game, values: tuple[int, ...], bonus: int) -> float:
    return outlook.outcome_work(game, _by_id(game, values), bonus)
