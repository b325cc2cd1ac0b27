"""Chooses which gauges a count packs, and estimates its cost. The constants are fitted to timings."""

from collections.abc import Sequence
from math import comb, prod
from typing import NamedTuple

from counterpool.chances.counting.cancelling import Cancelling
from counterpool.chances.counting.gauges import Gauge
from counterpool.chances.counting.hands import Hands
from counterpool.chances.counting.lots import Lot
from counterpool.chances.counting.picking import Picking
from counterpool.chances.counting.steps import Steps

BITS_A_SUM = 4000  # Adding to a number this long takes twice as long as to a short one.
TO_START = 200

LargeDie = Cancelling | Hands | Picking  # dice that depend on each other, and so are counted together


class PackingPlan(NamedTuple):
    packed: list[int]  # the places of those gauges, from the innermost
    work: float


class _Kind(NamedTuple):
    """Like dice, for pricing: their number, their steps, the steps that differ in the keys, and the gauges moved."""

    number: int
    steps: int
    key_steps: int
    moved: set[int]


def plan(gauges: list[Gauge], dice: list[tuple[int, Steps]], large: Sequence[LargeDie]) -> PackingPlan:
    """Choose which gauges to pack into big integers: those where longer numbers cost less than more keys would."""
    widths = [(number, (sum(steps.values()) - 1).bit_length()) for number, steps in dice]
    bits = 8 + sum(number * width for number, width in widths) + sum(die.bits for die in large)
    spans = {place: gauge.span + 1 for place, gauge in enumerate(gauges) if gauge.span}
    packed = []
    for place in sorted(spans, key=lambda place: spans[place] / (gauges[place].cap + 1)):
        if 3 * (BITS_A_SUM + bits * spans[place]) < 2 * (gauges[place].cap + 1) * (BITS_A_SUM + bits):
            packed.append(place)
            bits *= spans[place]

    levels = {place: len(gauge.values) for place, gauge in enumerate(gauges) if place not in packed}
    kinds = [_Kind(1, die.kinds, die.kinds, set(range(len(gauges)))) for die in large]
    kinds += [_kind(number, steps, list(levels)) for number, steps in dice]
    widest = max((width for _, width in widths), default=0)
    keys, work = _adding(kinds, levels, a_sum=0.15 * (1 + _capped(bits) * (1 + widest / 90) / BITS_A_SUM))
    cases = keys * _capped(prod(gauges[place].cap - gauges[place].floor + 1 for place in packed))
    return PackingPlan(packed, TO_START + work + 2 * cases + sum(die.work for die in large))


def explosion_work(gauges: list[Gauge], lot: Lot) -> float:
    """The work of making one exploding die's steps, which must be done before the rest can be planned."""
    exploding = lot.table.exploding
    if not exploding:
        return 0
    levels = _capped(prod(gauge.cap + 1 for gauge in gauges if any(map(gauge.levels(lot).get, exploding))))
    return levels * (levels if lot.retries or lot.goes_again else 10 + levels / 50) * lot.pool.die


def _kind(number: int, steps: Steps, keyed: list[int]) -> _Kind:
    key_steps = {tuple(map(step.__getitem__, keyed)) for step in steps}
    moved = {place for place, column in enumerate(zip(*steps, strict=True)) if any(column)}
    return _Kind(number, len(steps), len(key_steps), moved)


def _adding(kinds: list[_Kind], levels: dict[int, int], a_sum: float) -> tuple[float, float]:
    """The keys that there will be, which grow with each kind of die, and the work of getting there."""
    a_key = 1 + len(levels) / 4  # to find where a key leads
    work, keys = 0.0, 1.0
    moved: set[int] = set()
    for kind in sorted(kinds, key=lambda kind: kind.key_steps):
        moved |= kind.moved
        hands = comb(kind.number + kind.key_steps - 1, kind.number)
        own = _capped(min(hands, prod(levels.get(place, 1) for place in kind.moved)))
        after = min(keys * own, _capped(prod(levels.get(place, 1) for place in moved)))
        if kind.number == 1:
            work += keys * (kind.key_steps * a_key + kind.steps * a_sum)
        elif keys > 1 and kind.moved <= levels.keys():
            work += own * kind.steps * (a_key + kind.number * 0.3) + own * keys * (a_key + a_sum * kind.number**0.5)
        else:
            work += after * (kind.key_steps * a_key + kind.number * kind.steps * a_sum)
        keys = after
    return keys, work


def _capped(number: int) -> float:
    return float(min(number, 10**12))
