"""`Distribution`: integer weights over consecutive whole numbers, with sums and extremes of independent ones."""

from collections.abc import Iterable, Sequence
from itertools import accumulate
from math import prod
from typing import NamedTuple

from counterpool.chances.packing import pack, product, slot_bits, unpack
from counterpool.chances.work import Work


class Distribution(NamedTuple):
    """A distribution over consecutive whole numbers. `ways[0]` is for the number `low`."""

    low: int
    ways: list[int]

    @property
    def high(self) -> int:
        return self.low + len(self.ways) - 1

    @property
    def all_ways(self) -> int:
        return sum(self.ways)

    def capped(self, cap: int) -> "Distribution":
        """The same distribution, with every number above the cap counted as the cap."""
        if cap >= self.high:
            return self
        below = self.ways[: max(0, cap - self.low)]
        return Distribution(min(self.low, cap), [*below, self.all_ways - sum(below)])

    def starting_at(self, low: int) -> "Distribution":
        """The same distribution without the numbers below this one, which have no ways."""
        return self if low <= self.low else Distribution(low, self.ways[low - self.low :])

    def times(self, factor: int) -> "Distribution":
        if factor == 0:
            return Distribution(0, [self.all_ways])
        ways = [0] * ((len(self.ways) - 1) * abs(factor) + 1)
        ways[::factor] = self.ways
        return Distribution(min(self.low * factor, self.high * factor), ways)

    def plus(self, other: "Distribution") -> Work["Distribution"]:
        slot = slot_bits(self.all_ways * other.all_ways)
        packed = yield from product(pack(self.ways, slot), pack(other.ways, slot))
        return Distribution(self.low + other.low, unpack(packed, slot, len(self.ways) + len(other.ways) - 1))


def spread_of(weighted: Iterable[tuple[int, int]]) -> Distribution:
    """Build a distribution from pairs of a number and its ways."""
    pairs = list(weighted)
    low, high = min(pairs)[0], max(pairs)[0]
    ways = [0] * (high - low + 1)
    for number, count in pairs:
        ways[number - low] += count
    return Distribution(low, ways)


def highest_of(spreads: Sequence[Distribution]) -> Distribution:
    """The distribution of the highest of independent numbers.

    It is at most some number exactly when each of them is.
    """
    low, high = max(spread.low for spread in spreads), max(spread.high for spread in spreads)
    running = [(spread, list(accumulate(spread.ways))) for spread in spreads]
    numbers = range(low, high + 1)
    at_most = [prod(sums[min(number, spread.high) - spread.low] for spread, sums in running) for number in numbers]
    return Distribution(low, [ways - fewer for ways, fewer in zip(at_most, [0, *at_most], strict=False)])


def fair_dice(number: int, faces: range) -> Distribution:
    """The distribution of the sum of fair dice. Each total is worked out from three earlier ones.

    Their polynomial is P = ((1 − xˢ) / (1 − x))ⁿ. Its logarithmic derivative gives the recurrence, and it is
    symmetric, so half of it is enough.

    >>> fair_dice(2, range(1, 7))
    Distribution(low=2, ways=[1, 2, 3, 4, 5, 6, 5, 4, 3, 2, 1])
    """
    sides = len(faces)
    span = number * (sides - 1)
    ways = [0] * sides + [1]  # The zeros stand for the totals below the lowest.
    for step in range(1, span // 2 + 1):
        from_last = (step - 1 + number) * ways[-1]
        from_a_die_back = (number * sides + sides - step) * ways[-sides]
        from_one_further = (span + sides + 1 - step) * ways[-sides - 1]
        ways.append((from_last - from_a_die_back + from_one_further) // step)
    rising = ways[sides:]
    falling = rising[: span + 1 - len(rising)][::-1]
    return Distribution(number * faces[0], rising + falling)
