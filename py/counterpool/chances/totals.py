"""Exact odds of notation's totals.

Where dice explode, the totals are worked out under a cap, which is raised until what reaches it is negligible.
"""

import math
from bisect import bisect_left, bisect_right
from fractions import Fraction
from functools import cached_property
from itertools import accumulate

from counterpool.chances.capped import CappedOdds
from counterpool.chances.one_die import likely_reach, mean_of_one_die
from counterpool.chances.spreads import Distribution
from counterpool.chances.work import NEGLIGIBLE, Work
from counterpool.notation.bounds import bounds
from counterpool.notation.dice import LikeDice
from counterpool.notation.expression import DiceOperation, Expression, Multiple, Sum, parts_of
from counterpool.validation.errors import WorkLimitError

_NO_EXACT_CHANCE = "so no total has an exact chance that can be listed. Rolls still work."
SUBTRACTED = f"An exploding die is subtracted, {_NO_EXACT_CHANCE}"
DIVIDES = f"An exploding die divides the total, {_NO_EXACT_CHANCE}"
BOTH_SIDES = f"Dice explode on both sides of the test, {_NO_EXACT_CHANCE}"


class Totals:
    """The ways for each total that can happen, in rising order, and for those that are too high to list."""

    def __init__(self, expression: Expression, ways: dict[int, int], beyond: int = 0) -> None:
        self._expression, self.ways, self.beyond = expression, ways, beyond

    @cached_property
    def all_ways(self) -> int:
        return self._fewer[-1] + self.beyond

    @cached_property
    def mean(self) -> Fraction:
        """The mean. Where exploding dice are kept, dropped or divided, it is that of the totals that are listed."""
        if self.beyond and (exact := _mean_of_a_plain_sum(self._expression)) is not None:
            return exact
        return Fraction(sum(total * ways for total, ways in self.ways.items()), self._fewer[-1])

    def at_least(self, total: int) -> Fraction:
        if self.beyond and total > self._totals[-1] + 1:
            raise WorkLimitError(f"A total of {total:,} is too rare to work out. Ask about a lower one.")
        return 1 - Fraction(self.below(total), self.all_ways)

    def below(self, total: int) -> int:
        """The ways for all the totals under this one."""
        return self._fewer[bisect_left(self._totals, total)]

    def likely(self) -> range:
        """The range of totals, less the ends that are too rare to draw."""
        rare = self.all_ways // 2000
        first, last = bisect_right(self._fewer, rare) - 1, bisect_left(self._fewer, self._fewer[-1] - rare) - 1
        return range(self._totals[first], self._totals[last] + 1)

    @cached_property
    def _totals(self) -> list[int]:
        return list(self.ways)

    @cached_property
    def _fewer(self) -> list[int]:
        return list(accumulate(self.ways.values(), initial=0))


def totals(expression: Expression) -> Work[Totals]:
    """The distribution of an expression's total. Raises `WorkLimitError`, with the reason, where it cannot be given."""
    _refuse_what_a_cap_would_change(expression)
    capped, (low, high) = CappedOdds(), bounds(expression)
    if high < math.inf:
        return Totals(expression, _listed((yield from capped.spread(expression, high))))
    reach = max(2, _likely_reach(expression))
    while True:
        cap = int(low) + reach
        spread = yield from capped.spread(expression, cap)
        if spread.high < cap:
            return Totals(expression, _listed(spread))
        allowed = NEGLIGIBLE * spread.all_ways
        if tails := [ways for ways in accumulate(reversed(spread.ways)) if ways < allowed]:
            return Totals(expression, _listed(Distribution(spread.low, spread.ways[: -len(tails)])), tails[-1])
        reach += reach // 2


def _listed(spread: Distribution) -> dict[int, int]:
    return {total: ways for total, ways in enumerate(spread.ways, spread.low) if ways}


def _refuse_what_a_cap_would_change(expression: Expression) -> None:
    for part in parts_of(expression):
        _refuse_what_a_cap_would_change(part)
    if isinstance(expression, Multiple | DiceOperation) and bounds(expression).low == -math.inf:
        raise WorkLimitError(SUBTRACTED)
    if isinstance(expression, DiceOperation) and bounds(expression.right).high == math.inf:
        if expression.sign == "/":
            raise WorkLimitError(DIVIDES)
        if expression.is_test and bounds(expression.left).high == math.inf:
            raise WorkLimitError(BOTH_SIDES)


def _likely_reach(expression: Expression) -> int:
    """A first guess at how far above its lowest total an expression goes with more than a negligible chance."""
    low, high = bounds(expression)
    if high < math.inf:
        return int(high - low)
    if isinstance(expression, LikeDice):
        return likely_reach(expression, NEGLIGIBLE)
    factor = expression.factor if isinstance(expression, Multiple) else 1
    return factor * sum(map(_likely_reach, parts_of(expression)))


def _mean_of_a_plain_sum(expression: Expression) -> Fraction | None:
    """The exact mean of an expression that only adds and multiplies all of its dice, or else None."""
    means = [mean for mean in map(_mean_of_a_plain_sum, parts_of(expression)) if mean is not None]
    if len(means) < len(parts_of(expression)):
        return None
    match expression:
        case int():
            return Fraction(expression)
        case LikeDice(keep=None):
            return expression.number * mean_of_one_die(expression)
        case Sum():
            return sum(means, Fraction())
        case Multiple(factor):
            return factor * means[0]
        case DiceOperation(sign="*"):
            return means[0] * means[1]
    return None
