"""Counting the rolls that each pool dominates, as a race down the faces.

Comparing sorted hands is the same as comparing the number of sixes, then of fives, and so on. So we walk the
faces from the best down, and remember only which pools are still *level* and how many dice each has *used*,
which is the same for all of them. A pool that shows fewer of a face than the leaders *leaves*: from then on its
other dice are free, and they count as a single factor. The last pool left has won.

What is counted is up to the factors. They are plain numbers for dominance alone, packed polynomials in the
margin for the joint table, and packed rows of pool sizes for a heat map. The walk only adds and multiplies.

Sets of pools are bit masks, in which a lower bit wins a dead heat.
"""

from collections import defaultdict
from collections.abc import Sequence
from math import comb, prod
from typing import NamedTuple

from counterpool.chances.work import Work


class Factors(NamedTuple):
    """What one pool contributes at one face.

    `leave[n]` is the worth of leaving with `n` dice that show this face or a better one, and each die that shows
    this face moves the count up by `shift` bits and multiplies it by `weight`.

    Multiplying by a long polynomial is costly, so the free dice may be paid for in instalments (Horner's rule):
    one `step` for each further die that the leaders show, up to `steps` dice, and then what is still `owed`
    in one product at the end of the face.
    """

    leave: list[int]
    shift: int = 0
    step: tuple[int, int, int] = (1, 0, 0)  # (a, b, bits) for a + b·x, where x shifts by so many bits
    steps: int = -1
    owed: Sequence[int] = ()
    weight: int = 1


class _Moves(NamedTuple):
    """What can happen among some pools at one count of dice."""

    stay: list[int]  # the sets that can show exactly so many
    leave: list[tuple[int, list[tuple[int, int]]]]  # for each pool, the sets without it and with it


Level = dict[tuple[int, int], list[int]]  # (a group of pools, dice used) → the ways for each set in the group
Tallies = dict[int, list[list[int]]]  # a group of pools → the ways for each set of leaders, by dice used


class Race:
    """Counts the rolls that each `wanted` pool wins. `sizes` is the most dice that each pool may have."""

    def __init__(self, sizes: list[int], wanted: int) -> None:
        self.sets = range(1 << len(sizes))
        self.members = [[pool for pool in range(len(sizes)) if pools >> pool & 1] for pools in self.sets]
        # The most dice that a set can use with a wanted pool still to come out of it, and with all of it level.
        self.reach = [max([-1, *(sizes[pool] for pool in self.members[pools & wanted])]) for pools in self.sets]
        self.room = [min([self.reach[pools], *(sizes[pool] for pool in self.members[pools])]) for pools in self.sets]
        self.longest = self.reach[-1]
        self.won = [0] * len(sizes)
        self._moves: dict[tuple[int, int], _Moves] = {}

    def run(self, faces: list[list[Factors]]) -> Work[list[int]]:
        """Walk the faces, each with every pool's factors, and give each pool's count."""
        everyone = self.sets[-1]
        states = {(everyone, 0): 1}
        for face in faces:
            # Sets that owe nothing can share one pass; with instalments, each must know who has left it.
            apart = any(factors.owed for factors in face)
            level: Level = defaultdict(lambda: [0] * len(self.sets))
            for (pools, used), ways in states.items():
                level[pools if apart else everyone, used][pools] = ways
            tallies = yield from self._show(face, level)
            states = yield from self._settle(face, tallies)
        for (pools, used), ways in states.items():
            if used:  # A dead heat. With no dice at all, nobody wins.
                for pool in self.members[pools]:
                    ways *= faces[-1][pool].leave[used]
                self.won[self.members[pools][0]] += ways
        return self.won

    def _show(self, face: list[Factors], level: Level) -> Work[Tallies]:
        """Let the level pools show one more die of this face at a time, and tally who stops where."""
        shifts = [sum([face[pool].shift for pool in members]) for members in self.members]
        counts = [len(members) for members in self.members]
        is_uneven = any(factors.weight != 1 for factors in face)
        weights = [prod(face[pool].weight for pool in members) for members in self.members] if is_uneven else []
        # At the last face a pool can stop only when it has no dice left.
        stops = [dice for dice in range(self.longest + 1) if any(factors.leave[dice] for factors in face)]
        tallies: Tallies = defaultdict(lambda: [[0] * len(self.sets) for _ in range(self.longest + 1)])
        for (group, used), ahead in level.items():
            for dice in stops:
                if not used <= dice <= self.reach[group]:
                    continue
                moves = self._moves.get((group, dice)) or self._plan(group, dice)
                orders, shown, tally = comb(dice, used), dice - used, tallies[group][dice]
                if shown and is_uneven:
                    for leaders in moves.stay:
                        ways = orders ** counts[leaders] * weights[leaders] ** shown
                        tally[leaders] += ahead[leaders] * ways << shifts[leaders] * shown
                elif shown:
                    powers = [orders**count for count in range(len(face) + 1)]
                    for leaders in moves.stay:
                        tally[leaders] += ahead[leaders] * powers[counts[leaders]] << shifts[leaders] * shown
                else:
                    for leaders in moves.stay:
                        tally[leaders] += ahead[leaders]
                for pool, pairs in moves.leave:
                    leave, shift, (a, b, x), steps, _, weight = face[pool]
                    leaving, shift = orders * leave[dice], shift * shown
                    if is_uneven:
                        leaving *= weight**shown
                    if dice <= steps:
                        for without, with_it in pairs:
                            ways = ahead[without]
                            ahead[without] = ways * a + (ways * b << x) + (ahead[with_it] * leaving << shift)
                    elif leaving:
                        for without, with_it in pairs:
                            ahead[without] += ahead[with_it] * leaving << shift
                if shown % 4 == 0:
                    yield None
        return tallies

    def _plan(self, group: int, dice: int) -> _Moves:
        subsets = [pools for pools in self.sets if pools & group == pools]
        going_on = [pools for pools in subsets if dice < self.reach[pools]]
        leave = [
            (pool, [(pools, pools | 1 << pool) for pools in going_on if not pools >> pool & 1])
            for pool in self.members[group]
        ]
        moves = self._moves[group, dice] = _Moves([pools for pools in subsets if dice <= self.room[pools]], leave)
        return moves

    def _settle(self, face: list[Factors], tallies: Tallies) -> Work[dict[tuple[int, int], int]]:
        """Pay what the leavers owe, credit lone leaders with the win, and give the sets that are still level."""
        states: dict[tuple[int, int], int] = defaultdict(int)
        for group, by_dice in tallies.items():
            for leaders, tally in enumerate(zip(*by_dice, strict=True)):
                if not any(tally):
                    continue
                left = [face[pool] for pool in self.members[group ^ leaders] if face[pool].owed]
                if len(self.members[leaders]) == 1:
                    winner = self.members[leaders][0]
                    self.won[winner] += _winnings(face[winner], left, tally[: self.reach[leaders] + 1])
                else:
                    for used, ways in enumerate(tally):
                        if ways:
                            for factors in left:
                                ways *= factors.owed[used]
                            states[leaders, used] += ways
                if left:
                    yield None
        return states


def _winnings(winner: Factors, left: list[Factors], tally: Sequence[int]) -> int:
    """Sum a lone leader's tally, with its own free dice and the instalments of those who left."""
    total = 0
    paying = [(factors.steps + 1, factors.step) for factors in left] + [(winner.steps, winner.step)]
    for dice in range(1, len(tally)):
        for steps, (a, b, x) in paying:
            if dice <= steps:
                total = total * a + (total * b << x)
        total += tally[dice] * winner.leave[dice]
    for factors in left:
        total *= factors.owed[len(tally) - 1]
    return total
