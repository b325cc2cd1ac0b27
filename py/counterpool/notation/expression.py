"""The parts of an expression, and the totals that each can come to."""

import math
import operator
from dataclasses import dataclass
from typing import NamedTuple

from counterpool.validation.errors import CounterpoolError

MAX_SIDES = 1000
FUDGE_FACES = range(-1, 2)
COMPARISONS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt, "=": operator.eq}


class KeptDice(NamedTuple):
    number: int
    highest: bool


class Condition(NamedTuple):
    comparison: str
    number: int

    def is_met_by(self, value: int) -> bool:
        return bool(COMPARISONS[self.comparison](value, self.number))


class LikeDice(NamedTuple):
    """A term such as `4d6kh3`. Each die is rerolled, and then explodes; then some are kept, and added or counted."""

    number: int
    faces: range
    reroll: int | None = None  # the face that is thrown again, once
    explodes: bool = False
    keep: KeptDice | None = None
    counts: Condition | None = None

    @property
    def is_fudge(self) -> bool:
        return self.faces == FUDGE_FACES

    @property
    def kept(self) -> int:
        return self.keep.number if self.keep else self.number

    def worth(self, value: int) -> int:
        """What one kept die adds."""
        return int(self.counts.is_met_by(value)) if self.counts else value


class Sum(NamedTuple):
    parts: tuple["Expression", ...]


class Multiple(NamedTuple):
    """A part times a whole number. A part that is subtracted has the factor −1."""

    factor: int
    part: "Expression"


class Extreme(NamedTuple):
    highest: bool
    parts: tuple["Expression", ...]


Expression = int | LikeDice | Sum | Multiple | Extreme


@dataclass(frozen=True)
class Notation:
    """A dice expression, such as `2d6+3`. Its `id` is its text, tidied. Get one from `load_game`."""

    id: str
    expression: Expression

    @property
    def name(self) -> str:
        return self.id

    def refuse_game_options(self, sizes: object, *, again: bool = False) -> None:
        """Raise an error if the caller gave pool sizes or asked for a second throw, which only games have."""
        if again:
            raise CounterpoolError(f"{self.name} has no second throw.")
        if sizes:
            raise CounterpoolError(f"{self.name} has no pools. Write all of its dice in the notation.")


def parts_of(expression: Expression) -> tuple[Expression, ...]:
    if isinstance(expression, Multiple):
        return (expression.part,)
    return expression.parts if isinstance(expression, Sum | Extreme) else ()


def dice_in(expression: Expression) -> list[LikeDice]:
    """The dice terms of an expression, from left to right."""
    if isinstance(expression, LikeDice):
        return [expression]
    return [dice for part in parts_of(expression) for dice in dice_in(part)]


class Bounds(NamedTuple):
    """A lower and an upper limit on an expression's total. An end is infinite where a die explodes."""

    low: float
    high: float


def bounds(expression: Expression) -> Bounds:
    match expression:
        case int():
            return Bounds(expression, expression)
        case LikeDice():
            worths = [expression.worth(face) for face in expression.faces]
            most = math.inf if expression.explodes and expression.kept else expression.kept * max(worths)
            return Bounds(expression.kept * min(worths), most)
        case Multiple(factor, part):
            return Bounds(*sorted(factor * end if factor else 0 for end in bounds(part)))
        case Sum(parts):
            lows, highs = zip(*map(bounds, parts), strict=True)
            return Bounds(sum(lows), sum(highs))
        case Extreme(highest, parts):
            lows, highs = zip(*map(bounds, parts), strict=True)
            return Bounds(max(lows), max(highs)) if highest else Bounds(min(lows), min(highs))
