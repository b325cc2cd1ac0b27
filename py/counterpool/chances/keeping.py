"""The odds of keeping only the highest or the lowest of some dice or totals.

Each function goes by the value of the last one kept: fewer than `kept` beat it, and it fills the other places.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate
from math import comb

from counterpool.chances.packing import pack, product, product_work, slot_bits, unpack
from counterpool.chances.spreads import Distribution, spread_of
from counterpool.chances.work import Budget, Work


def highest_fair_dice(number: int, kept: int, sides: int, budget: Budget) -> Work[Distribution]:
    """The sum of the highest of some dice whose faces run from 0 up.

    The b dice that beat a value are fair dice with m faces, whose polynomial is xᵇ (1 − xᵐ)ᵇ / (1 − x)ᵇ. The top of
    that has only b + 1 terms, and dividing by 1 − x is a running sum, which all the values can share.
    """
    length, bits = kept * (sides - 1) + 1, number * sides.bit_length()
    budget.spend(sides * _placing_work(number, kept, bits) + kept * (sides * kept / 4 + length / 10) * (1 + bits / 500))
    placings = []
    for value in range(sides):
        placings.append(dict(_placings(number, kept, 1, value)))
        yield None
    ways = [0] * length
    for beating in reversed(range(kept)):
        ways = list(accumulate(ways))
        signed = [(-1) ** count * comb(beating, count) for count in range(beating + 1)]
        for value in range(sides - 1 if beating else sides):
            placed, places = placings[value][beating], range(kept * value + beating, length, sides - 1 - value or 1)
            for place, factor in zip(places, signed, strict=False):
                ways[place] += factor * placed
        yield None
    return Distribution(0, ways)


def best_dice(number: int, kept: int, best_first: list[tuple[int, int]], budget: Budget) -> Work[Distribution]:
    """The sum of the best of some like dice. `best_first` has the worth and the ways of each value of one die."""
    worths = [worth for worth, _ in best_first]
    weights = [ways for _, ways in best_first]
    least, span = min(worths), max(worths) - min(worths)
    slot = slot_bits(sum(weights) ** number)
    each_value = kept * product_work(kept * span * slot // 3, span * slot // 2) + _placing_work(number, kept, slot)
    budget.spend(len(weights) * each_value)

    found, worse = 0, sum(weights)
    for place, (worth, weight) in enumerate(best_first):
        worse -= weight
        floor = min(worths[: place + 1])
        better = pack(spread_of([(floor, 0), *best_first[:place]]).ways, slot)
        hands = 0
        for beating, ways in _placings(number, kept, weight, worse):
            hands = (yield from product(hands, better)) + (ways << (worth - floor) * (kept - beating) * slot)
        found += hands << (floor - least) * kept * slot
        yield None
    return Distribution(kept * least, unpack(found, slot, kept * span + 1))


def highest_totals(kept: int, spreads: Sequence[Distribution], budget: Budget) -> Work[Distribution]:
    """The sum of the highest of some totals, each with its own distribution."""
    low, high = min(spread.low for spread in spreads), max(spread.high for spread in spreads)
    slot = slot_bits(2 ** sum(spread.all_ways.bit_length() for spread in spreads))
    bits = (high - low + 1) * slot
    budget.spend(
        (high - low + 1) * len(spreads) * (high - low + kept**2 * (1 + product_work(kept * bits / 4, bits / 2)))
    )

    found = 0
    for value in range(low, high + 1):
        hands = {(0, 0): 1}  # by how many totals beat the value, and how many reach it: the ways for their excess
        for spread in spreads:
            ways = [0] * (spread.low - low) + spread.ways
            worse, equal = sum(ways[: value - low]), sum(ways[value - low : value - low + 1])
            better, after = pack([0, *ways[value - low + 1 :]], slot), Counter[tuple[int, int]]()
            for (beating, reaching), hand in hands.items():
                after[beating, reaching] += hand * worse
                after[beating, min(kept, reaching + 1)] += hand * equal
                if beating + 1 < kept:
                    after[beating + 1, min(kept, reaching + 1)] += yield from product(hand, better)
            hands = after
            yield None
        found += sum(hand for (_, reaching), hand in hands.items() if reaching == kept) << (value - low) * kept * slot
    return Distribution(kept * low, unpack(found, slot, kept * (high - low) + 1))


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


def _placing_work(number: int, kept: int, slot: int) -> float:
    return number / 10 + kept * (2 + product_work(slot, slot))
