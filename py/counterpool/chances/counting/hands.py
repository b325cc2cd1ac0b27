"""Counts which pool dominates, by treating the contenders as one large die.

This covers what `race.py` cannot: dice that are not all alike.

Going through every pool's hands from the weakest up, a hand dominates just those rolls in which each other pool has
a hand that has already been passed.
"""

from collections import defaultdict
from functools import reduce
from itertools import groupby
from math import comb, prod

from counterpool.chances.counting.lots import Lot
from counterpool.chances.counting.steps import GaugeSet, Step, Steps
from counterpool.chances.work import Work


class Hands:
    """The contending pools as one large die.

    The last of the gauges is the `HandGauge`, and `dice` are each lot's steps.
    """

    def __init__(self, gauge_set: GaugeSet, order: tuple[str, ...], dice: list[tuple[Lot, Steps]]) -> None:
        self._gauge_set = gauge_set
        self._pools = {
            place: mine
            for place, pool in enumerate(order, 1)
            if (mine := [(lot.number, steps) for lot, steps in dice if lot.pool.id == pool])
        }
        hands = [prod(comb(number + len(steps) - 1, number) for number, steps in lots) for lots in self._pools.values()]
        others = list(zip(*(step[:-1] for _, steps in dice for step in steps), strict=True))
        levels = prod(cap + 1 for cap, column in zip(gauge_set.caps, others, strict=False) if any(column))
        mixtures = (comb(lot.number + len({step[:-1] for step in steps}) - 1, lot.number) for lot, steps in dice)
        levels = min(levels, prod(mixtures))
        turns = min(sum(hands), 2 * (sum(hands) - max(hands)) + 1)
        self.kinds = levels * len(hands)
        self.bits = sum(lot.number * sum(steps.values()).bit_length() for lot, steps in dice)
        building = sum(hands) * max(len(steps) * (1 + lot.number / len(steps)) for lot, steps in dice)
        self.work = 2 * building + turns * len(hands) * (levels**2 / 8 + 2)

    def steps(self) -> Work[Steps]:
        gauge_set = self._gauge_set
        weakest_first: list[tuple[int, int, Step, int]] = []
        for place, lots in self._pools.items():
            hands = {gauge_set.zero: 1}
            for number, die in lots:
                for _ in range(number):
                    hands = gauge_set.times(hands, die)
                    yield None
            weakest_first += [(step[-1], -place, step[:-1], ways) for step, ways in hands.items()]
        weakest_first.sort()

        passed: dict[int, Steps] = {place: defaultdict(int) for place in self._pools}
        steps: Steps = defaultdict(int)
        for negated, run in groupby(weakest_first, lambda hand: hand[1]):
            winning: Steps = defaultdict(int)
            for _, _, rest, ways in run:
                winning[*rest, -negated] += ways
                passed[-negated][*rest, 0] += ways
            rivals = [seen for place, seen in passed.items() if place != -negated]
            for step, ways in reduce(gauge_set.times, rivals, winning).items():
                steps[step] += ways
            yield None
        return steps
