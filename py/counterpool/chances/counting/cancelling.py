"""Two pools whose like faces cancel, as one large die.

We walk the faces. For each level of the gauges, one packed number has the ways for every pair of counts of dice that
are still to place. A slot holds its ways times the factorials of those two counts. Placing k more dice, in any of the
binomially many ways, is then the same for every slot: move down k places, and divide by k!.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import accumulate, groupby, repeat
from math import factorial, prod
from typing import NamedTuple

from counterpool.chances.counting.gauges import Total
from counterpool.chances.counting.lots import Lot
from counterpool.chances.counting.steps import Board, Step, Steps
from counterpool.chances.counting.terms import ENDLESS
from counterpool.chances.packing import slot_bits
from counterpool.chances.work import Work
from counterpool.rules.errors import WorkLimitError
from counterpool.rules.faces import ByFace

TANGLED = "Dice that cancel and are also thrown again have no exact odds here under these rules. Rolls still work."


class _Side(NamedTuple):
    """`number` dice with these `ways` are still to land, beside those that are `lying` there."""

    number: int
    ways: ByFace
    lying: Counter[int]
    steps: dict[int, Step]

    @property
    def largest_slot(self) -> int:
        return int(factorial(self.number) * (sum(self.ways.values()) + 1) ** self.number)


class _Run(NamedTuple):
    """The level that follows when the first pool shows from `least` to `most` more of a face than the other."""

    level: Step
    least: int
    most: int


class Cancelling:
    def __init__(self, board: Board, ours: list[Lot], theirs: list[Lot]) -> None:
        lots = [*ours, *theirs]
        if any(lot.goes_again for lot in lots) and any(
            g.is_first and g.levels(lot) for g in board.gauges for lot in lots
        ):
            raise WorkLimitError(TANGLED)
        self._board = board
        # A cancelled die must move nothing, so here faces add their true amounts. Those that can fall have no cap.
        self._lift = tuple(-sum(lot.number * gauge.least(lot) for lot in lots) for gauge in board.gauges)
        self._true = Board(
            board.gauges, [ENDLESS if lift else cap for lift, cap in zip(self._lift, board.caps, strict=True)]
        )
        self._ours, self._theirs = self._side(ours), self._side(theirs)
        self._slot = slot_bits(self._ours.largest_slot * self._theirs.largest_slot)
        self._row = self._slot * (self._theirs.number + 1)
        self._faces = sorted(self._ours.steps | self._theirs.steps, reverse=True)

        moved = [(g, lift) for g, lift in zip(board.gauges, self._lift, strict=True) if any(map(g.levels, lots))]
        levels = [1 + ((gauge.span or gauge.cap) if lift else gauge.cap) for gauge, lift in moved]
        dice = self._ours.number + self._theirs.number
        runs = min(
            dice, 2 + sum(n for n, (gauge, _) in zip(levels, moved, strict=True) if isinstance(gauge, Total)) // 2
        )
        self.kinds = prod(levels)
        self.bits = sum(side.number * sum(side.ways.values()).bit_length() for side in (self._ours, self._theirs))
        each_move = 1 + self._row * (self._ours.number + 1) / 6000 * (1 + dice / 60)
        self.work = len(self._faces) * self.kinds * (dice + 1) * runs * each_move / 6

    def steps(self) -> Work[Steps]:
        ours, theirs = self._ours, self._theirs
        start = factorial(ours.number) * factorial(theirs.number)
        standing = {self._true.zero: start << ours.number * self._row + theirs.number * self._slot}
        for face in self._faces:
            after: Steps = defaultdict(int)
            runs = self._runs(face)
            for level, packed in standing.items():
                for reached, moved in self._place(face, packed, _merged(self._true, level, runs)):
                    after[reached] += moved
                yield None
            standing = {level: packed for level, packed in after.items() if packed}
        steps: Steps = defaultdict(int)
        for level, packed in standing.items():
            steps[self._board.join(level, self._lift)] += packed & (1 << self._slot) - 1
        return {step: ways for step, ways in steps.items() if ways}

    def _side(self, lots: list[Lot]) -> _Side:
        lying: Counter[int] = Counter()
        steps: dict[int, Step] = {}
        loose = []
        for lot in lots:
            moves = [(gauge.levels(lot), gauge.least(lot)) for gauge in self._board.gauges]
            steps |= {face: tuple(levels.get(face, 0) + least for levels, least in moves) for face in lot.table.ways}
            if len(lot.table.ways) == 1:
                lying.update(dict.fromkeys(lot.table.ways, lot.number))
            else:
                loose.append(lot)
        if len(loose) > 1:
            raise WorkLimitError(TANGLED)
        return _Side(loose[0].number, _final_ways(loose[0]), lying, steps) if loose else _Side(0, {}, lying, steps)

    def _runs(self, face: int) -> list[_Run]:
        def left_over(side: _Side) -> list[Step]:
            copies = repeat(side.steps.get(face, self._true.zero), side.number + side.lying[face])
            return list(accumulate(copies, self._true.join, initial=self._true.zero))

        theirs, ours = left_over(self._theirs), left_over(self._ours)
        lead = self._ours.lying[face] - self._theirs.lying[face]
        steps = enumerate([*theirs[:0:-1], *ours], 1 - len(theirs) - lead)
        return _merged(self._true, self._true.zero, [_Run(step, more, more) for more, step in steps])

    def _place(self, face: int, packed: int, runs: list[_Run]) -> Iterator[tuple[Step, int]]:
        """Every way for both pools to show this face, by the level that it leads to."""
        slot, row, most = self._slot, self._row, self._theirs.number
        with_dice_left = ((1 << row * (self._ours.number + 1)) - 1) // ((1 << row) - 1) * ((1 << row) - (1 << slot))
        fewer_than = [0, packed]  # by how many of their dice show it
        for shown in range(1, most + 1):
            packed = ((packed & with_dice_left) >> slot) // shown * self._theirs.ways.get(face, 0)
            fewer_than.append(fewer_than[-1] + packed)
        for shown in range(self._ours.number + 1):
            weight, orders = self._ours.ways.get(face, 0) ** shown, factorial(shown)
            for level, least_more, most_more in runs:
                first, last = max(0, shown - most_more), min(most, shown - least_more)
                if first <= last:
                    yield level, (fewer_than[last + 1] - fewer_than[first] >> shown * row) // orders * weight


def _merged(board: Board, level: Step, runs: list[_Run]) -> list[_Run]:
    """The runs as they are from some level, with neighbours that lead to the same one made one."""
    groups = [(after, list(group)) for after, group in groupby(runs, lambda run: board.join(level, run.level))]
    return [_Run(after, group[0].least, group[-1].most) for after, group in groups]


def _final_ways(lot: Lot) -> ByFace:
    """The ways for a die that does not explode to end on each face."""
    table, ways = lot.table, lot.table.ways

    def after_throwing(faces: set[int]) -> ByFace:
        thrown = sum(ways[face] for face in faces)
        return {
            face: thrown * sides + (0 if face in faces else ways[face] * lot.pool.die)
            for face, sides in table.ways.items()
        }

    if lot.retries:
        ways = after_throwing(set(filter(table.is_miss, ways)))
    if lot.goes_again:
        ways = after_throwing(set(ways) - table.kept)
    return ways
