"""Counts dice of which only the first few misses are thrown again, by treating them as one large die.

The dice are added one at a time, with one more gauge for the misses so far. Once that is full, misses stay as they are.
"""

from collections import defaultdict
from math import comb, lcm, prod

from counterpool.chances.counting.gauges import Gauge
from counterpool.chances.counting.lots import Lot
from counterpool.chances.counting.steps import GaugeSet, Steps, one_die
from counterpool.chances.work import Work
from counterpool.rules.faces import ByFace

NO_EXACT_ODDS = (
    "Dice that are picked for a second throw, and also cancel or dominate, have no exact odds here. Rolls still work."
)


def pickable_faces(lot: Lot) -> set[int]:
    table = lot.table
    return {face for face in table.ways if lot.goes_again and face not in table.kept and table.is_miss(face)}


class _MissGauge(Gauge):
    is_first = True

    def __init__(self, picks: int) -> None:
        super().__init__(0, picks)
        self.cap = picks

    def levels(self, lot: Lot) -> ByFace:
        pickable = pickable_faces(lot)
        return {face: int(face in pickable) for face in lot.table.ways}


class Picking:
    """The dice that share some picks, as one large die. Its `kinds` of step, `bits` and `work` are for planning."""

    def __init__(self, gauges: list[Gauge], lots: list[Lot], picks: int) -> None:
        self._picks = picks
        self._gauge_set = GaugeSet([*gauges, _MissGauge(picks)])
        self._dice = [(lot.number, *self._either_way(lot)) for lot in lots]
        mixtures = prod(comb(number + len(going | staying) - 1, number) for number, going, staying in self._dice)
        columns = zip(*(step for _, going, _ in self._dice for step in going), strict=True)
        levels = prod(gauge.cap + 1 for gauge, column in zip(gauges, columns, strict=False) if any(column))
        self.kinds = min(levels, mixtures)
        self.bits = sum(number * sum(going.values()).bit_length() for number, going, _ in self._dice)
        self.work = float(
            min(10**12, sum(self.kinds * (number + picks**2) * len(going) for number, going, _ in self._dice))
        )

    def _either_way(self, lot: Lot) -> tuple[Steps, Steps]:
        """One die's steps while there are picks left, and once there are none, out of the same number of ways."""
        table = lot.table._replace(kept=frozenset(lot.table.ways.keys() - pickable_faces(lot)))
        going = one_die(self._gauge_set, lot._replace(table=table))
        staying = one_die(self._gauge_set, lot._replace(goes_again=False))
        scale = lcm(sum(going.values()), sum(staying.values()))
        return _out_of(scale, going), _out_of(scale, staying)

    def steps(self) -> Work[Steps]:
        join, found = self._gauge_set.join, {self._gauge_set.zero: 1}
        for number, going, staying in self._dice:
            for _ in range(number):
                after: Steps = defaultdict(int)
                for done, (level, ways) in enumerate(found.items()):
                    for step, step_ways in (going if level[-1] < self._picks else staying).items():
                        after[join(level, step)] += ways * step_ways
                    if done % 500 == 0:
                        yield None
                found = after
        steps: Steps = defaultdict(int)
        for level, ways in found.items():
            steps[level[:-1]] += ways
        return steps


def _out_of(all_ways: int, steps: Steps) -> Steps:
    factor = all_ways // sum(steps.values())
    return {step: ways * factor for step, ways in steps.items()}
