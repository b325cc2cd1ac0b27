"""Exact odds of notation's totals.

An exploding die has no highest total, so every part is worked out under a cap, with all that is higher counted as
the cap. As long as no such die counts against the total, that leaves each total below the cap exact. The cap is
raised until what reaches it is negligible.
"""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import accumulate
from math import comb

from counterpool.chances.packing import pack, product, slot_bits, unpack
from counterpool.chances.spreads import Distribution, fair_dice, highest_of, lowest_of, spread_of
from counterpool.chances.work import NEGLIGIBLE, Work, check_work_limit
from counterpool.notation.expression import Expression, Extreme, LikeDice, Multiple, Sum, bounds, parts_of
from counterpool.validation.errors import WorkLimitError

MOST_TOTALS = 200_000
TOO_MUCH = "Exact totals for these dice would take {}. Use fewer or smaller dice to see them; rolls still work."
TOO_WIDE = f"These totals span more than {MOST_TOTALS:,}, which is too wide to list. Rolls still work."
SUBTRACTED = "An exploding die is subtracted, so no total has an exact chance that can be listed. Rolls still work."


@dataclass(frozen=True)
class Totals:
    """The ways for each total that can happen, in rising order, and for those that are too high to list."""

    ways: dict[int, int]
    beyond: int

    @cached_property
    def all_ways(self) -> int:
        return self._fewer[-1] + self.beyond

    @cached_property
    def mean(self) -> Fraction:
        """The mean of the totals that are listed."""
        return Fraction(sum(total * ways for total, ways in self.ways.items()), self._fewer[-1])

    def at_least(self, total: int) -> Fraction:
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
    if _subtracts_an_explosion(expression):
        raise WorkLimitError(SUBTRACTED)
    adder, (low, high) = _Adder(), bounds(expression)
    if high < math.inf:
        return Totals(_listed((yield from adder.spread(expression, int(high)))), 0)
    reach = _likely_reach(expression)
    while True:
        cap = int(low) + reach
        spread = yield from adder.spread(expression, cap)
        if spread.ways[-1] < NEGLIGIBLE * spread.all_ways:
            return _trimmed(spread)
        reach += reach // 2


def _listed(spread: Distribution) -> dict[int, int]:
    return {total: ways for total, ways in enumerate(spread.ways, spread.low) if ways}


def _trimmed(spread: Distribution) -> Totals:
    """List a distribution's totals, leaving out as many of the highest as are negligible together."""
    allowed = NEGLIGIBLE * spread.all_ways
    tails = [ways for ways in accumulate(reversed(spread.ways)) if ways < allowed]
    return Totals(_listed(Distribution(spread.low, spread.ways[: -len(tails)])), tails[-1])


def _subtracts_an_explosion(expression: Expression) -> bool:
    if isinstance(expression, Multiple) and expression.factor < 0 and bounds(expression.part).high == math.inf:
        return True
    return any(map(_subtracts_an_explosion, parts_of(expression)))


def _likely_reach(expression: Expression) -> int:
    """A first guess at how far above its lowest total an expression goes with more than a negligible chance."""
    match expression:
        case LikeDice(explodes=True):
            sides = len(expression.faces)
            explosions = math.ceil(math.log(2 * expression.number / NEGLIGIBLE + 1, sides))
            return sides * (expression.kept + explosions)
        case Multiple(factor, part):
            return abs(factor) * _likely_reach(part)
        case Sum(parts) | Extreme(_, parts):
            return sum(map(_likely_reach, parts))
    low, high = bounds(expression)
    return int(high - low)


class _Adder:
    """Works out the parts of one expression, all under one work limit."""

    def __init__(self) -> None:
        self._spent = 0.0

    def spread(self, expression: Expression, cap: int) -> Work[Distribution]:
        """The ways for each total below the cap, and at the cap for all the rest."""
        low, high = bounds(expression)
        cap = int(min(cap, high))
        if cap <= low:
            return Distribution(cap, [1])
        if cap - low > MOST_TOTALS:
            raise WorkLimitError(TOO_WIDE)
        self._spend(cap - low)
        yield None
        match expression:
            case LikeDice():
                found = yield from self._dice(expression, cap)
            case Multiple(factor, part):
                part_cap = math.ceil(Fraction(cap, factor)) if factor > 0 else int(bounds(part).high)
                found = yield from self.spread(part, part_cap)
                if (len(found.ways) - 2) * abs(factor) > MOST_TOTALS:
                    raise WorkLimitError(TOO_WIDE)
                found = found.times(factor)
            case Sum(parts):
                found = yield from self._sum(parts, cap)
            case Extreme(highest, parts):
                spreads = []
                for part in parts:
                    spreads.append((yield from self.spread(part, cap)))
                bits = sum(spread.all_ways.bit_length() for spread in spreads)
                self._spend((cap - low) * len(spreads) * (1 + _product_work(bits, bits) / len(spreads)))
                found = highest_of(spreads) if highest else lowest_of(spreads)
            case int():
                found = Distribution(expression, [1])
        return found.capped(cap)

    def _sum(self, parts: tuple[Expression, ...], cap: int) -> Work[Distribution]:
        lows = [int(bounds(part).low) for part in parts]
        room = cap - sum(lows)
        found = Distribution(0, [1])
        for part, low in zip(parts, lows, strict=True):
            spread = yield from self.spread(part, low + room)
            found = yield from self._plus(found, spread, room)
        return found

    def _plus(self, one: Distribution, other: Distribution, room: int) -> Work[Distribution]:
        """The distribution of a sum, capped at `room` above its lowest."""
        slot = one.all_ways.bit_length() + other.all_ways.bit_length()
        self._spend(_product_work(len(one.ways) * slot, len(other.ways) * slot) + len(one.ways) + len(other.ways))
        return (yield from one.plus(other)).capped(one.low + other.low + room)

    def _dice(self, dice: LikeDice, cap: int) -> Work[Distribution]:
        room = cap - int(bounds(dice).low)
        is_added_whole = dice.kept == dice.number and dice.reroll is None and dice.counts is None
        if is_added_whole and dice.explodes:
            last_faces = fair_dice(dice.number, dice.faces[:-1])
            return (yield from self._plus(last_faces, self._explosions(dice, room), room))
        if is_added_whole:
            return fair_dice(dice.number, dice.faces)
        values = list(_one_die(dice, room))
        if dice.keep and dice.kept < dice.number:
            return (yield from self._kept(dice, values[::-1] if dice.keep.highest else values))
        one = spread_of((dice.worth(value), ways) for value, ways in values)
        found = Distribution(0, [1])
        for digit in f"{dice.number:b}":
            found = yield from self._plus(found, found, room)
            if digit == "1":
                found = yield from self._plus(found, one, room)
            yield None
        return found

    def _explosions(self, dice: LikeDice, room: int) -> Distribution:
        """What all the top faces add. The number of them is negative binomial."""
        number, sides = dice.number, len(dice.faces)
        most = math.ceil(room / sides)
        self._spend(most * (1 + most * math.log2(sides) / 300))
        ending = (sides - 1) ** number
        ways = [comb(number + count - 1, count) * ending * sides ** (most - count) for count in range(most)]
        return Distribution(0, [*ways, sides ** (number + most) - sum(ways)]).times(sides)

    def _kept(self, dice: LikeDice, best_first: list[tuple[int, int]]) -> Work[Distribution]:
        """The distribution of the sum of the dice that are kept.

        It goes by the value of the last die kept: fewer than `kept` dice beat it, and it fills the other places.
        """
        number, kept = dice.number, dice.kept
        worths = [dice.worth(value) for value, _ in best_first]
        weights = [ways for _, ways in best_first]
        least, span = min(worths), max(worths) - min(worths)
        if kept * span > MOST_TOTALS:
            raise WorkLimitError(TOO_WIDE)
        slot = slot_bits(sum(weights) ** number)
        each_value = kept * _product_work(kept * span * slot // 3, span * slot // 2) + _placing_work(number, kept, slot)
        self._spend(len(weights) * each_value)

        found, worse = 0, sum(weights)
        for place, (worth, weight) in enumerate(zip(worths, weights, strict=True)):
            worse -= weight
            floor = min(worths[: place + 1])
            better = pack(spread_of([(floor, 0), *zip(worths[:place], weights, strict=False)]).ways, slot)
            hands = 0
            for beating, ways in _placings(number, kept, weight, worse):
                hands = (yield from product(hands, better)) + (ways << (worth - floor) * (kept - beating) * slot)
            found += hands << (floor - least) * kept * slot
            yield None
        return Distribution(kept * least, unpack(found, slot, kept * span + 1))

    def _spend(self, work: float) -> None:
        self._spent = check_work_limit(self._spent + work, TOO_MUCH)


def _placings(number: int, kept: int, equal: int, worse: int) -> Iterator[tuple[int, int]]:
    """For each count of dice that beat a value, from `kept` − 1 down, the ways for that value to be the last kept.

    Of the other dice, at most `dropped` are worse and the rest equal it. One more die is either, unless it would be
    one worse die too many.
    """
    dropped = number - kept
    one_too_many = worse ** (dropped + 1)
    ways = (equal + worse) ** dropped
    for equalling, beating in enumerate(reversed(range(kept))):
        ways = ways * (equal + worse) - comb(dropped + equalling, dropped) * equal**equalling * one_too_many
        yield beating, comb(number, beating) * ways


def _one_die(dice: LikeDice, room: int) -> Iterator[tuple[int, int]]:
    """Each value of one die with its ways, from the lowest up. Explosions that go past the room are one value."""
    sides = len(dice.faces)
    first = dict.fromkeys(dice.faces, 1)
    if dice.reroll is not None:
        first = {face: 1 if face == dice.reroll else sides + 1 for face in dice.faces}
    if not dice.explodes:
        yield from first.items()
        return
    depth, top = room // sides + 1, first.pop(sides)
    yield from ((face, ways * sides**depth) for face, ways in first.items())
    for explosions in range(1, depth + 1):
        ways = top * sides ** (depth - explosions)
        yield from ((explosions * sides + face, ways) for face in first)
    yield (depth + 1) * sides, top


def _placing_work(number: int, kept: int, slot: int) -> float:
    return number / 10 + kept * (2 + _product_work(slot, slot))


def _product_work(bits: float, other_bits: float) -> float:
    """The work of multiplying two numbers of these lengths, by Karatsuba's method."""
    short, long = sorted([max(30, bits), max(30, other_bits)])
    return float(long / short * (short / 30) ** 1.585 / 100)
