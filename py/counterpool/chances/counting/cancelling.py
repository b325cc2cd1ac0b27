"""Counts two pools whose matching faces cancel, by treating them as one large die.

We walk the faces. For each level of the gauges, one packed number has the ways for every pair of counts of dice that
are still to place. A slot holds its ways times the factorials of those two counts. Placing k more dice, in any of the
binomially many ways, is then the same for every slot: move down k places, and divide by k!.

A level that no later face can move is settled at once, with its other dice left free.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import accumulate, groupby, repeat
from math import factorial
from typing import NamedTuple

from counterpool.chances.counting.lots import Lot
from counterpool.chances.counting.steps import GaugeSet, Step, Steps
from counterpool.chances.counting.terms import ENDLESS
from counterpool.chances.packing import slot_bits, unpack
from counterpool.chances.work import TOO_MANY, Work, check_work_limit
from counterpool.rules.faces import ByFace
from counterpool.validation.errors import WorkLimitError

TANGLED = "Dice that cancel and are also thrown again have no exact odds here under these rules. Rolls still work."


class _Side(NamedTuple):
    """One of two cancelling pools: `number` dice with these `ways` still to land, and those already `lying` there."""

    number: int
    ways: ByFace
    lying: Counter[int]
    steps: dict[int, Step]

    @property
    def largest_slot(self) -> int:
        return int(factorial(self.number) * (sum(self.ways.values()) + 1) ** self.number)

    def left_free(self, packed: int, stride: int, last_face: int) -> int:
        """The sum over the counts of its dice still to place, when each may show any face from this one down."""
        sides = sum(ways for face, ways in self.ways.items() if face <= last_face)
        by_count = enumerate(unpack(packed, stride, self.number + 1))
        return int(sum(ways // factorial(left) * sides**left for left, ways in by_count))


class _Run(NamedTuple):
    """The level that follows when the first pool shows from `least` to `most` more of a face than the other."""

    level: Step
    least: int
    most: int


class Cancelling:
    def __init__(self, gauge_set: GaugeSet, ours: list[Lot], theirs: list[Lot]) -> None:
        lots = [*ours, *theirs]
        reads_the_first = any(gauge.is_first and gauge.levels(lot) for gauge in gauge_set.gauges for lot in lots)
        if reads_the_first and any(lot.goes_again for lot in lots):
            raise WorkLimitError(TANGLED)
        self._gauge_set = gauge_set
        # A cancelled die must move nothing, so here faces add their true amounts. Those that can fall have no cap.
        self._lift = tuple(-sum(lot.number * gauge.least(lot) for lot in lots) for gauge in gauge_set.gauges)
        caps = [ENDLESS if lift else cap for lift, cap in zip(self._lift, gauge_set.caps, strict=True)]
        self._true = GaugeSet(gauge_set.gauges, caps)
        self._ours, self._theirs = self._side(ours), self._side(theirs)
        self._slot = slot_bits(self._ours.largest_slot * self._theirs.largest_slot)
        self._row = self._slot * (self._theirs.number + 1)
        self.bits = sum(side.number * sum(side.ways.values()).bit_length() for side in (self._ours, self._theirs))
        self.kinds, self.work = 0, 0.0
        self._moves = self._planned()

    def steps(self) -> Work[Steps]:
        ours, theirs, slot, row = self._ours, self._theirs, self._slot, self._row
        start = factorial(ours.number) * factorial(theirs.number)
        states = {self._true.zero: start << ours.number * row + theirs.number * slot}
        can_move = int.from_bytes(((1 << row) - (1 << slot)).to_bytes(row // 8) * (ours.number + 1))
        settled: Steps = defaultdict(int)
        for face, moves in self._moves.items():
            after: Steps = defaultdict(int)
            for level, packed in states.items():
                if level not in moves:
                    settled[level] += theirs.left_free(ours.left_free(packed, row, face), slot, face)
                    continue
                for reached, moved in self._placed(face, packed, moves[level], can_move):
                    after[reached] += moved
                    if row > 20_000:
                        yield None
                yield None
            states = after
        for level, packed in states.items():
            settled[level] += packed & (1 << slot) - 1
        steps: Steps = defaultdict(int)
        for level, ways in settled.items():
            steps[self._gauge_set.join(level, self._lift)] += ways
        return {step: ways for step, ways in steps.items() if ways}

    def _side(self, lots: list[Lot]) -> _Side:
        lying: Counter[int] = Counter()
        steps: dict[int, Step] = {}
        loose = []
        for lot in lots:
            moves = [(gauge.levels(lot), gauge.least(lot)) for gauge in self._gauge_set.gauges]
            steps |= {face: tuple(levels.get(face, 0) + least for levels, least in moves) for face in lot.table.ways}
            if len(lot.table.ways) == 1:
                lying.update(dict.fromkeys(lot.table.ways, lot.number))
            else:
                loose.append(lot)
        if len(loose) > 1:
            raise WorkLimitError(TANGLED)
        return _Side(loose[0].number, _final_ways(loose[0]), lying, steps) if loose else _Side(0, {}, lying, steps)

    def _planned(self) -> dict[int, dict[Step, list[_Run]]]:
        """For each face from the top, where it can take each level that is not yet settled. This prices the walk."""
        ours, theirs, gauge_set = self._ours, self._theirs, self._true
        one_move = 1 + self._row * (ours.number + 1) / 6500 * (1 + ours.number / 25)
        plan, levels = {}, {gauge_set.zero}
        for face in sorted(ours.steps | theirs.steps, reverse=True):
            later = {step for side in (ours, theirs) for other, step in side.steps.items() if other <= face}
            live = [level for level in levels if any(gauge_set.join(level, step) != level for step in later)]
            runs = self._runs(face) if live else []
            moves = len(live) * (theirs.number + 1 + len(runs) * (ours.number + 1) / 2)
            self.work = check_work_limit(self.work + moves * one_move + len(levels) * 50, TOO_MANY)
            self.kinds += len(levels) - len(live)
            plan[face] = {level: _merged(gauge_set, level, runs) for level in live}
            levels = {run.level for runs in plan[face].values() for run in runs}
        self.kinds += len(levels)
        return plan

    def _runs(self, face: int) -> list[_Run]:
        def left_over(side: _Side) -> list[Step]:
            copies = repeat(side.steps.get(face, self._true.zero), side.number + side.lying[face])
            return list(accumulate(copies, self._true.join, initial=self._true.zero))

        theirs, ours = left_over(self._theirs), left_over(self._ours)
        lead = self._ours.lying[face] - self._theirs.lying[face]
        steps = enumerate([*theirs[:0:-1], *ours], 1 - len(theirs) - lead)
        return _merged(self._true, self._true.zero, [_Run(step, more, more) for more, step in steps])

    def _placed(self, face: int, packed: int, runs: list[_Run], can_move: int) -> Iterator[tuple[Step, int]]:
        """Every way for both pools to show this face. `can_move` masks the slots in which they have dice left."""
        most = self._theirs.number
        fewer_than = [0, packed]  # by how many of their dice show it
        for shown in range(1, most + 1):
            packed = ((packed & can_move) >> self._slot) // shown * self._theirs.ways.get(face, 0)
            fewer_than.append(fewer_than[-1] + packed)
        for shown in range(self._ours.number + 1):
            weight, orders = self._ours.ways.get(face, 0) ** shown, factorial(shown)
            for level, least_more, most_more in runs:
                first, last = max(0, shown - most_more), min(most, shown - least_more)
                if first <= last:
                    yield level, (fewer_than[last + 1] - fewer_than[first] >> shown * self._row) // orders * weight


def _merged(gauge_set: GaugeSet, level: Step, runs: list[_Run]) -> list[_Run]:
    """Move the runs on from a level, and merge neighbours that then lead to the same level."""
    groups = [(after, list(group)) for after, group in groupby(runs, lambda run: gauge_set.join(level, run.level))]
    return [_Run(after, group[0].least, group[-1].most) for after, group in groups]


def _final_ways(lot: Lot) -> ByFace:
    """The ways for a die that does not explode to end on each face."""
    table, ways = lot.table, lot.table.ways

    def after_throwing(faces: set[int]) -> ByFace:
        thrown = sum(ways[face] for face in faces)
        staying = {face: 0 if face in faces else ways[face] * lot.pool.die for face in ways}
        return {face: thrown * sides + staying[face] for face, sides in table.ways.items()}

    if lot.retries:
        ways = after_throwing(set(filter(table.is_miss, ways)))
    if lot.goes_again:
        ways = after_throwing(set(ways) - table.kept)
    return ways
