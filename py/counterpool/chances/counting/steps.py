"""How one die moves the gauges, with its explosions and its being thrown again."""

from collections import defaultdict
from fractions import Fraction
from heapq import heappop, heappush
from math import gcd, lcm
from operator import call

from counterpool.chances.counting.gauges import Gauge
from counterpool.chances.counting.lots import Lot

Step = tuple[int, ...]  # a level for each gauge
Steps = dict[Step, int]  # the ways for each


class GaugeSet:
    """Some gauges, and the arithmetic of their levels."""

    def __init__(self, gauges: list[Gauge], caps: list[int] | None = None) -> None:
        self.gauges = gauges
        self.caps = caps or [gauge.cap for gauge in gauges]
        self.zero = (0,) * len(gauges)
        self._combines = [gauge.combine for gauge in gauges]

    def join(self, one: Step, other: Step) -> Step:
        return tuple(map(min, map(call, self._combines, one, other), self.caps))

    def times(self, one: Steps, other: Steps) -> Steps:
        product: Steps = defaultdict(int)
        for step, ways in one.items():
            for other_step, other_ways in other.items():
                product[self.join(step, other_step)] += ways * other_ways
        return product

    def by_face(self, lot: Lot, *, first: bool = True, final: bool = True) -> dict[int, Step]:
        """Each face's step, as one that is read after the first throw, or at the end, or both."""
        faces = lot.table.ways
        columns = []
        for gauge in self.gauges:
            levels = gauge.levels(lot) if (first if gauge.is_first else final) else {}
            columns.append([min(levels[face], gauge.cap) for face in faces] if levels else [0] * len(faces))
        return dict(zip(faces, zip(*columns, strict=True), strict=True)) if columns else dict.fromkeys(faces, ())


def one_die(gauge_set: GaugeSet, lot: Lot) -> Steps:
    """The ways for one die to make each step.

    A die is any run of exploding faces, and then a face that it ends on. Only that face can be thrown again.
    """
    table, shown = lot.table, gauge_set.by_face(lot)
    if not (table.exploding or lot.goes_again or lot.retries):
        once: Steps = {}
        for face, step in shown.items():
            once[step] = once.get(step, 0) + table.ways[face]
        return _reduced(once)
    endings = {face: {step: 1} for face, step in shown.items() if face not in table.exploding}
    if lot.goes_again:
        later, earlier = gauge_set.by_face(lot, first=False), gauge_set.by_face(lot, final=False)
        second = _thrown(gauge_set, lot, later, {face: {later[face]: 1} for face in endings})
        endings |= {face: gauge_set.times({earlier[face]: 1}, second) for face in endings if face not in table.kept}
    die = _thrown(gauge_set, lot, shown, endings)
    if lot.retries:
        return _thrown(gauge_set, lot, shown, endings | {face: die for face in endings if table.is_miss(face)})
    return die


def _thrown(gauge_set: GaugeSet, lot: Lot, steps: dict[int, Step], endings: dict[int, Steps]) -> Steps:
    """The ways for one throw of a die to make each step, given what follows from each face that it can end on."""
    scale = lcm(*(sum(ending.values()) for ending in endings.values()))
    mixed: Steps = defaultdict(int)
    for face, ending in endings.items():
        weight = lot.table.ways[face] * scale // sum(ending.values())
        for step, ways in ending.items():
            mixed[step] += weight * ways
    if lot.table.exploding:
        mixed = gauge_set.times(_explosions(gauge_set, lot, steps), mixed)
    return _reduced(mixed)


def _reduced(steps: Steps) -> Steps:
    common = gcd(*steps.values())
    return {step: ways // common for step, ways in steps.items()}


def _explosions(gauge_set: GaugeSet, lot: Lot, steps: dict[int, Step]) -> Steps:
    """Where a run of exploding faces stops. Once a face moves no gauge further, its repeats are a geometric series."""
    ways, exploding = lot.table.ways, lot.table.exploding
    reaching = {gauge_set.zero: Fraction(1)}
    waiting = [gauge_set.zero]  # Levels only rise, so the least has been reached by every way that there is.
    while waiting:
        level = heappop(waiting)
        onward = {face: after for face in exploding if (after := gauge_set.join(level, steps[face])) != level}
        leaving = sum(number for face, number in ways.items() if face in onward or face not in exploding)
        reaching[level] /= leaving
        for face, after in onward.items():
            if after not in reaching:
                heappush(waiting, after)
            reaching[after] = reaching.get(after, 0) + reaching[level] * ways[face]
    scale = lcm(*(share.denominator for share in reaching.values()))
    return {level: int(share * scale) for level, share in reaching.items()}
