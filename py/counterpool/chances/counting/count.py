"""Counts the ways to reach each combination of some formulas' values, by adding the dice one at a time.

A gauge with few levels is part of a dictionary's key. One with many is a dimension of the packed polynomial that the
key leads to, where adding a die is a few shifts and sums.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import prod
from typing import NamedTuple

from counterpool.chances.counting import planning
from counterpool.chances.counting.cancelling import Cancelling
from counterpool.chances.counting.gauges import Gauge, HandGauge
from counterpool.chances.counting.hands import Hands
from counterpool.chances.counting.lots import Lot, Throwing
from counterpool.chances.counting.lowering import Lowering
from counterpool.chances.counting.picking import NO_EXACT_ODDS, Picking, pickable_faces
from counterpool.chances.counting.steps import GaugeSet, Step, Steps, one_die
from counterpool.chances.counting.terms import CountedTerm
from counterpool.chances.packing import slot_bits, unpack
from counterpool.chances.work import TOO_MANY, Work, check_work_limit
from counterpool.rules.formulas.tree import Tree
from counterpool.rules.game import Dominance
from counterpool.validation.errors import WorkLimitError

Ways = dict[tuple[int, ...], int]


class Measure(NamedTuple):
    tree: Tree
    is_first: bool = False  # whether it reads the dice as the first throw left them


class Count:
    """Counts the ways for each combination of some formulas' values. Its `work` is known before it runs.

    With `dominant`, each combination ends in the dominant pool's place in the dead-heat order, from 1, or 0 for none.
    """

    def __init__(self, throwing: Throwing, measures: Sequence[Measure], *, dominant: bool = False) -> None:
        self._terms, gauges = _lowered(throwing, measures)
        rule = throwing.game.dominance if dominant else None
        if rule:
            gauges.append(HandGauge(rule, throwing.lots))
            self._terms.append(gauges[-1])
        self._gauge_set = gauge_set = GaugeSet(gauges)

        if throwing.picks:  # Only misses can be picked.
            throwing = throwing._replace(
                lots=[lot._replace(goes_again=bool(pickable_faces(lot))) for lot in throwing.lots]
            )
        lots = [lot for lot in throwing.lots if any(gauge.levels(lot) for gauge in gauges)]
        self._large: list[planning.LargeDie] = []
        picked = _picked_among(throwing, rule)
        if not any(lot in lots for lot in picked):
            picked = []
        for pool in throwing.game.pools:
            if pool.cancels and any(lot.pool.id in (pool.id, pool.cancels) for lot in lots):
                ours, theirs = ([lot for lot in throwing.lots if lot.pool.id == end] for end in (pool.cancels, pool.id))
                self._large.append(Cancelling(gauge_set, ours, theirs))
                lots = [lot for lot in lots if lot.pool.id not in (pool.id, pool.cancels)]
        self.work = check_work_limit(sum(planning.explosion_work(gauges, lot) for lot in lots), TOO_MANY)
        if picked:
            self._large.append(Picking(gauges, picked, throwing.picks))
        dice = [(lot, one_die(gauge_set, lot)) for lot in lots if lot not in picked]
        if rule and (vying := [(lot, steps) for lot, steps in dice if lot.pool.id in rule.pools]):
            self._large.append(Hands(gauge_set, rule.pools, vying))
            dice = [(lot, steps) for lot, steps in dice if lot.pool.id not in rule.pools]
        self._dice = [(lot.number, steps) for lot, steps in dice]
        self._packed, work = planning.plan(gauges, self._dice, self._large)
        self.work += work

    def run(self) -> Work[Ways]:
        check_work_limit(self.work, TOO_MANY)
        dice = list(self._dice)
        for large in self._large:
            dice.append((1, (yield from large.steps())))
        slot = slot_bits(prod(sum(steps.values()) ** number for number, steps in dice) + 1)
        strides = {}
        for place in self._packed:
            strides[place] = slot
            slot *= (self._gauge_set.gauges[place].span or 0) + 1
        keyed = [place for place in range(len(self._gauge_set.gauges)) if place not in strides]
        keys = GaugeSet([self._gauge_set.gauges[place] for place in keyed])

        states = {keys.zero: 1}
        split = [(number, _split(steps, keyed, strides)) for number, steps in dice]
        for number, moves in sorted(split, key=lambda die: len(die[1])):  # Keys multiply as late as they can.
            if number > 1 and len(states) > 1 and not any(shift for shifts in moves.values() for shift, _ in shifts):
                # These move only keys, and by themselves they have far fewer to move.
                together = yield from _with_dice(keys, {keys.zero: 1}, number, moves)
                number, moves = 1, {key: [(0, ways)] for key, ways in together.items()}
            states = yield from _with_dice(keys, states, number, moves)
        cells = list(states.items())
        for place in reversed(self._packed):
            cells = list(_unpacked(cells, self._gauge_set.gauges[place], strides[place]))
            yield None
        return self._read(cells, [*keyed, *reversed(self._packed)])

    def _read(self, cells: list[tuple[Step, int]], places: list[int]) -> Ways:
        columns = zip(*(levels for levels, _ in cells), strict=True)
        for place, levels in zip(places, columns, strict=True):
            gauge = self._gauge_set.gauges[place]
            gauge.known = list(map(gauge.values.__getitem__, levels))
        ways: Ways = defaultdict(int)
        cases = zip(*(term.column(len(cells)) for term in self._terms), strict=True)
        for case, (_, count) in zip(cases, cells, strict=True):
            ways[case] += count
        return dict(ways)


def bounds(throwing: Throwing, tree: Tree) -> tuple[int, int]:
    """A lower and an upper limit on a formula's value."""
    term = Lowering(throwing, is_first=False).term(tree)
    return term.low, term.high


def _picked_among(throwing: Throwing, rule: Dominance | None) -> list[Lot]:
    """The lots whose misses share the picks of a second throw."""
    picked = [lot for lot in throwing.lots if throwing.picks and lot.goes_again]
    cancelling = {end for pool in throwing.game.pools if pool.cancels for end in (pool.id, pool.cancels)}
    if any(lot.pool.id in cancelling or (rule and lot.pool.id in rule.pools) for lot in picked):
        raise WorkLimitError(NO_EXACT_ODDS)
    return picked


def _lowered(throwing: Throwing, measures: Sequence[Measure]) -> tuple[list[CountedTerm], list[Gauge]]:
    final = Lowering(throwing, is_first=False)
    first = Lowering(throwing, is_first=True) if throwing.is_pushed else final
    terms = [(first if measure.is_first else final).term(measure.tree) for measure in measures]
    for term in terms:
        term.need_all()
    gauges = final.gauges if first is final else [*final.gauges, *first.gauges]
    for gauge in gauges:
        gauge.settle()
    return terms, gauges


Moves = dict[Step, list[tuple[int, int]]]  # for each step of the keys, the shifts of the packed part and their ways


def _split(steps: Steps, keyed: list[int], strides: dict[int, int]) -> Moves:
    moves: Moves = defaultdict(list)
    for step, ways in steps.items():
        shift = sum([step[place] * stride for place, stride in strides.items()])
        moves[tuple([step[place] for place in keyed])].append((shift, ways))
    return moves


def _with_dice(keys: GaugeSet, states: Steps, number: int, moves: Moves) -> Work[Steps]:
    onward: dict[Step, list[tuple[Step, int, int]]] = {}
    for _ in range(number):
        after: Steps = defaultdict(int)
        for key, packed in states.items():
            if key not in onward:
                joined = [(keys.join(key, step), shifts) for step, shifts in moves.items()]
                onward[key] = [(reached, *move) for reached, shifts in joined for move in shifts]
            for reached, shift, ways in onward[key]:
                after[reached] += packed * ways << shift
            if len(states) * len(onward[key]) > 2000 or packed.bit_length() > 100_000:
                yield None
        states = after
        yield None
    return states


def _unpacked(cells: list[tuple[Step, int]], gauge: Gauge, stride: int) -> Iterator[tuple[Step, int]]:
    """Take the outermost packed gauge into the keys, with its levels that are alike added together."""
    ones = (1 << stride) - 1  # As with casting out nines, the remainder by this is the sum of a number's slots.
    between = gauge.cap - gauge.floor - 1
    for key, packed in cells:
        if between < 0:
            yield (*key, gauge.cap), packed % ones
            continue
        rest, low = packed >> (gauge.floor + 1) * stride, packed & (1 << (gauge.floor + 1) * stride) - 1
        high, middle = rest >> between * stride, rest & (1 << between * stride) - 1
        for level, ways in enumerate([low % ones, *unpack(middle, stride, between), high % ones], gauge.floor):
            if ways:
                yield (*key, level), ways
