"""The distribution of each part of an expression, with all the totals above a cap counted as the cap.

An exploding die has no highest total, which is why there is a cap. As long as no such die counts against the total,
each total below the cap is exact.
"""

import math
from bisect import bisect_left, bisect_right
from itertools import accumulate
from math import comb

from counterpool.chances.keeping import best_dice, highest_fair_dice, highest_totals
from counterpool.chances.one_die import explosions_within, first_faces, one_die
from counterpool.chances.packing import product_work
from counterpool.chances.spreads import Distribution, fair_dice, highest_of
from counterpool.chances.work import Budget, Work
from counterpool.notation.bounds import bounds
from counterpool.notation.dice import Condition, Explosion, LikeDice
from counterpool.notation.expression import DiceOperation, Expression, KeptTotals, Multiple, Sum
from counterpool.validation.errors import WorkLimitError

MOST_TOTALS = 200_000
TOO_MUCH = "Exact totals for these dice would take {}. Use fewer or smaller dice to see them; rolls still work."
TOO_WIDE = f"These totals span more than {MOST_TOTALS:,}, which is too wide to list. Rolls still work."


class CappedOdds:
    """Works out the parts of one expression, all under one work limit.

    A `cap` is a total, and a `room` is how far the cap lies above the lowest total.
    """

    def __init__(self) -> None:
        self._budget = Budget(TOO_MUCH)

    def spread(self, expression: Expression, cap: float) -> Work[Distribution]:
        """The ways for each total below the cap, and at the cap for all the rest."""
        low, high = bounds(expression)
        cap = int(min(cap, high))
        if cap <= low:
            return Distribution(cap, [1])
        _check_the_span(cap - low)
        self._budget.spend(cap - low)
        yield None
        match expression:
            case LikeDice():
                found = yield from self._dice(expression, cap - int(low))
            case Multiple(factor, part):
                found = yield from self.spread(part, -(-cap // factor) if factor > 0 else math.inf)
                _check_the_span((len(found.ways) - 2) * abs(factor))
                found = found.times(factor)
            case Sum(parts):
                found = yield from self._sum(parts, cap - int(low))
            case KeptTotals():
                found = yield from self._kept_totals(expression, cap)
            case DiceOperation(is_test=True):
                found = yield from self._test(expression)
            case DiceOperation():
                found = yield from self._pair_by_pair(expression, cap)
            case int():
                found = Distribution(expression, [1])
        return found.starting_at(int(low)).capped(cap)

    def _sum(self, parts: tuple[Expression, ...], room: int) -> Work[Distribution]:
        found = Distribution(0, [1])
        for part in parts:
            spread = yield from self.spread(part, bounds(part).low + room)
            found = yield from self._plus(found, spread, room)
        return found

    def _plus(self, one: Distribution, other: Distribution, room: int) -> Work[Distribution]:
        """The distribution of a sum, capped at `room` above its lowest."""
        slot = one.all_ways.bit_length() + other.all_ways.bit_length()
        self._budget.spend(product_work(len(one.ways) * slot, len(other.ways) * slot) + len(one.ways) + len(other.ways))
        return (yield from one.plus(other)).capped(one.low + other.low + room)

    def _kept_totals(self, group: KeptTotals, cap: int) -> Work[Distribution]:
        kept, sign = group.keep.number, 1 if group.keep.highest else -1
        least = min(bounds(part).low for part in group.parts)
        spreads = []
        for part in group.parts:
            spreads.append((yield from self.spread(part, cap - (kept - 1) * least)).times(sign))
        if kept > 1:
            _check_the_span(kept * (max(each.high for each in spreads) - min(each.low for each in spreads)))
            return (yield from highest_totals(kept, spreads, self._budget)).times(sign)
        bits, longest = sum(each.all_ways.bit_length() for each in spreads), max(len(each.ways) for each in spreads)
        self._budget.spend(longest * (len(spreads) + product_work(bits, bits)))
        return highest_of(spreads).times(sign)

    def _test(self, test: DiceOperation) -> Work[Distribution]:
        """A side that explodes matters only until it is past the other's highest total."""
        left = yield from self.spread(test.left, bounds(test.right).high + 1)
        right = yield from self.spread(test.right, bounds(test.left).high + 1)
        self._budget.spend(len(right.ways) * product_work(left.all_ways.bit_length(), right.all_ways.bit_length()))
        totals, fewer = range(left.low, left.high + 1), list(accumulate(left.ways, initial=0))
        found = [0, 0]
        for target, ways in enumerate(right.ways, right.low):
            under, up_to = fewer[bisect_left(totals, target)], fewer[bisect_right(totals, target)]
            for step, count in ((-1, under), (0, up_to - under), (1, fewer[-1] - up_to)):
                found[test.of(target + step, target)] += ways * count
        return Distribution(0, found)

    def _pair_by_pair(self, operation: DiceOperation, cap: int) -> Work[Distribution]:
        """A product or a division. A side that explodes is capped where the result must have reached the cap."""
        enough = max(cap, 1) * (bounds(operation.right).high if operation.sign == "/" else 1)
        sides = []
        for side in (operation.left, operation.right):
            spread = yield from self.spread(side, enough if bounds(side).high == math.inf else math.inf)
            sides.append([(total, ways) for total, ways in enumerate(spread.ways, spread.low) if ways])
        bits = [sum(ways for _, ways in side).bit_length() for side in sides]
        self._budget.spend(len(sides[0]) * len(sides[1]) * (0.6 + product_work(*bits)))
        low = int(bounds(operation).low)
        found = [0] * (cap - low + 1)
        for right, right_ways in sides[1]:
            for left, left_ways in sides[0]:
                found[min(cap, operation.of(left, right)) - low] += left_ways * right_ways
            yield None
        return Distribution(low, found)

    def _dice(self, dice: LikeDice, room: int) -> Work[Distribution]:
        if dice.kept < dice.number:
            return (yield from self._kept_dice(dice, room))
        lowest, top = dice.faces[0], dice.faces[-1]
        if dice.are_plain:
            return fair_dice(dice.number, range(lowest, top + 1))
        explodes_as_usual = dice.is_numbered and dice.explosion == Explosion(Condition("=", top))
        if explodes_as_usual and dice._replace(explosion=None).are_plain:
            last_faces = fair_dice(dice.number, range(1, top))
            return (yield from self._plus(last_faces, self._top_faces(dice, room), room))
        one, found = self._one_die(dice, room), Distribution(0, [1])
        for digit in f"{dice.number:b}":
            found = yield from self._plus(found, found, room)
            if digit == "1":
                found = yield from self._plus(found, one, room)
            yield None
        return found

    def _top_faces(self, dice: LikeDice, room: int) -> Distribution:
        """What all the top faces of exploding dice add. The number of them is negative binomial."""
        number, sides = dice.number, len(dice.faces)
        most = math.ceil(room / sides)
        self._budget.spend(most * (1 + most * math.log2(sides) / 300))
        ending = (sides - 1) ** number
        ways = [comb(number + count - 1, count) * ending * sides ** (most - count) for count in range(most)]
        return Distribution(0, [*ways, sides ** (number + most) - sum(ways)]).times(sides)

    def _one_die(self, dice: LikeDice, room: int) -> Distribution:
        if dice.explosion:
            worths = len(set(map(dice.worth, dice.explosion.faces.among(dice.faces))))
            bits = explosions_within(dice, room) * math.log2(len(dice.faces))
            self._budget.spend(room * (1 + worths) * (1 + bits / 1000))
        return one_die(dice, room)

    def _kept_dice(self, dice: LikeDice, room: int) -> Work[Distribution]:
        number, kept, are_highest = dice.number, dice.kept, dice.keep is not None and dice.keep.highest
        if dice.are_plain:
            ways = (yield from highest_fair_dice(number, kept, len(dice.faces), self._budget)).ways
            return Distribution(kept * dice.faces[0], ways if are_highest else ways[::-1])
        if dice.explosion:
            one = self._one_die(dice, room)
            values = [(worth, ways) for worth, ways in enumerate(one.ways, one.low) if ways]
        else:
            values = [(dice.worth(face), ways) for face, ways in first_faces(dice).items()]
        _check_the_span(kept * (max(values)[0] - min(values)[0]))
        return (yield from best_dice(number, kept, values[::-1] if are_highest else values, self._budget))


def _check_the_span(span: float) -> None:
    if span > MOST_TOTALS:
        raise WorkLimitError(TOO_WIDE)
