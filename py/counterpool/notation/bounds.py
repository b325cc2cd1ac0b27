"""How low and how high an expression's total can go."""

import math
from functools import lru_cache
from typing import NamedTuple

from counterpool.notation.dice import LikeDice
from counterpool.notation.expression import DiceOperation, Expression, KeptTotals, Multiple, Sum


class Bounds(NamedTuple):
    """A lower and an upper limit on a total. An end is infinite where a die explodes."""

    low: float
    high: float


def bounds(expression: Expression) -> Bounds:
    match expression:
        case int():
            return Bounds(expression, expression)
        case LikeDice():
            return _product(Bounds(expression.kept, expression.kept), bounds_of_one_die(expression))
        case Multiple(factor, part):
            return _product(Bounds(factor, factor), bounds(part))
        case Sum(parts):
            lows, highs = zip(*map(bounds, parts), strict=True)
            return Bounds(sum(lows), sum(highs))
        case KeptTotals(keep, parts):
            ends = zip(*map(bounds, parts), strict=True)
            return Bounds(*(sum(sorted(end, reverse=keep.highest)[: keep.number]) for end in ends))
        case DiceOperation(left, "*", right):
            return _product(bounds(left), bounds(right))
        case DiceOperation(left, "/", right):
            return _quotient(bounds(left), bounds(right))
        case DiceOperation():
            return Bounds(0, 1)


@lru_cache(maxsize=64)
def bounds_of_one_die(dice: LikeDice) -> Bounds:
    if dice.are_plain:
        return Bounds(dice.faces[0], dice.faces[-1])
    endless = dice.reroll.faces.among(dice.faces) if dice.reroll and dice.reroll.repeats else []
    firsts = set(dice.faces).difference(endless)
    exploding = set(filter(dice.explodes_on, dice.faces))
    ends: list[float] = [dice.worth(face) for face in firsts - exploding]
    if starts := [dice.worth(face) for face in firsts & exploding]:
        lasts = [dice.worth(face, is_extra=True) for face in set(dice.faces) - exploding]
        grows = any(dice.worth(face, is_extra=True) for face in exploding)
        ends += [min(starts) + min(lasts), math.inf if grows else max(starts) + max(lasts)]
    return Bounds(min(ends), max(ends))


def _product(one: Bounds, other: Bounds) -> Bounds:
    corners = [first * second if first and second else 0 for first in one for second in other]
    return Bounds(min(corners), max(corners))


def _quotient(dividend: Bounds, divisor: Bounds) -> Bounds:
    """The bounds of a division. The parser has made sure that the divisor cannot be 0."""

    def corner(top: float, bottom: float) -> float:
        if abs(top) == math.inf:
            return top if bottom > 0 else -top
        return top // bottom

    corners = [corner(top, bottom) for top in dividend for bottom in divisor]
    return Bounds(min(corners), max(corners))
