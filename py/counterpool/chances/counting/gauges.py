"""Gauges: the quantities tracked as dice are added up. A level starts at 0, never falls, and stops at its `cap`."""

import operator
from collections.abc import Callable, Sequence

from counterpool.chances.counting.lots import Lot
from counterpool.chances.counting.terms import ENDLESS, CountedTerm
from counterpool.rules.faces import ByFace
from counterpool.rules.game import Dominance
from counterpool.validation.errors import WorkLimitError

BOTH_WAYS = "Dice explode both for and against the roll, so it has no exact odds here. Rolls still work."
NO_END = "These rules tell apart every number of explosions, so they have no exact odds here. Rolls still work."
MORE_THAN_A_POOL = 2048


class Gauge(CountedTerm):
    """One quantity that is tracked as dice are added up.

    Levels up to `floor` are alike. Without its cap the level could go up to `span`, or None if without end.
    """

    combine: Callable[[int, int], int] = operator.add
    is_first = False  # whether it reads the dice as the first throw left them
    floor = 0
    cap = 0
    span: int | None = None
    values: Sequence[int] = ()  # by level

    def settle(self) -> None:
        """Choose the levels, once all that read this gauge have said what they need."""

    def levels(self, lot: Lot) -> ByFace:
        """How far each face of a die moves it."""
        raise NotImplementedError

    def least(self, lot: Lot) -> int:
        """What was taken off each of a lot's faces, so that none lowers the level."""
        return 0

    def reads(self, lot: Lot) -> bool:
        return lot.is_first or not self.is_first


class TotalGauge(Gauge):
    """A sum of what faces add, such as successes less failures."""

    def __init__(self, amounts: dict[str, ByFace], lots: list[Lot], cancelling: set[str], *, is_first: bool) -> None:
        self.is_first = is_first
        self._amounts = amounts
        self._cancelling = cancelling
        self._lots = [lot for lot in lots if lot.pool.id in amounts and self.reads(lot)]
        self._sign = 1
        self._lowest = self._highest = 0  # before any explosions
        explosions = [0]
        for lot in self._lots:
            endings = self._endings(lot)
            self._lowest += lot.number * min(endings)
            self._highest += lot.number * max(endings)
            explosions += [amounts[lot.pool.id].get(face, 0) for face in lot.table.exploding]
        self._rises, self._falls = max(explosions) > 0, min(explosions) < 0
        super().__init__(-ENDLESS if self._falls else self._lowest, ENDLESS if self._rises else self._highest)

    def settle(self) -> None:
        """Choose the levels, counting from whichever end is nearer the window."""
        if self._rises and self._falls:
            raise WorkLimitError(BOTH_WAYS)
        low, high = self.window or (0, 0)
        is_cancelled = not self._cancelling.isdisjoint(self._amounts)
        is_nearer_the_top = self._highest - low < high - self._lowest and not is_cancelled
        if self._falls or (is_nearer_the_top and not self._rises):
            self._sign, self.floor, self.cap = -1, self._highest - high, self._highest - low
            self.values = range(self._highest, low - 1, -1)
        else:
            self.floor, self.cap = low - self._lowest, high - self._lowest
            self.values = range(self._lowest, high + 1)
        if self.cap > ENDLESS**0.5:
            raise WorkLimitError(NO_END)
        self.span = None if self._rises or self._falls else self._highest - self._lowest

    def levels(self, lot: Lot) -> ByFace:
        if lot.pool.id not in self._amounts or not self.reads(lot):
            return {}
        amounts, least, exploding = self._amounts[lot.pool.id], self.least(lot), lot.table.exploding
        return {
            face: self._sign * amounts.get(face, 0) - (0 if face in exploding else least) for face in lot.table.ways
        }

    def least(self, lot: Lot) -> int:
        if lot.pool.id not in self._amounts or not self.reads(lot):
            return 0
        return min(self._endings(lot)) if self._sign > 0 else -max(self._endings(lot))

    def _endings(self, lot: Lot) -> list[int]:
        """What a die can add with the face that it ends on. One that is cancelled adds nothing."""
        amounts = self._amounts[lot.pool.id]
        endings = [amounts.get(face, 0) for face in lot.table.ways if face not in lot.table.exploding]
        return [*endings, 0] if lot.pool.id in self._cancelling else endings


class Best(Gauge):
    """The highest or the lowest face of some pools. Level 0 is for no dice at all."""

    combine = staticmethod(max)

    def __init__(
        self, pools: tuple[str, ...], lots: list[Lot], cancelling: set[str], *, highest: bool, is_first: bool
    ) -> None:
        self.is_first = is_first
        self._pools = pools
        self._highest = highest
        self._levels: ByFace = {}
        lots = [lot for lot in lots if lot.pool.id in pools and self.reads(lot)]
        self._faces = {face for lot in lots for face in lot.table.ways}
        may_be_none = all(lot.pool.id in cancelling for lot in lots)
        possible = self._faces | {0} if may_be_none else self._faces
        super().__init__(min(possible), max(possible))

    def settle(self) -> None:
        low, high = self.window or (0, 0)
        clamped = {face: min(max(face, low), high) for face in self._faces}
        self.values = [0, *sorted(set(clamped.values()), reverse=not self._highest)]
        self._levels = {face: self.values.index(value, 1) for face, value in clamped.items()}
        self.cap = len(self.values) - 1

    def levels(self, lot: Lot) -> ByFace:
        return self._levels if lot.pool.id in self._pools and self.reads(lot) else {}


class HandGauge(Gauge):
    """A pool's hand as one number, with a digit for the count of each face, so that a stronger hand is a larger one.

    Once the hands have been compared, it holds the dominant pool's place in the dead-heat order, from 1.
    """

    def __init__(self, rule: Dominance, lots: list[Lot]) -> None:
        super().__init__(0, len(rule.pools))
        self.pools = rule.pools
        contending_faces = {face for lot in lots if lot.pool.id in rule.pools for face in lot.table.ways}
        faces = sorted(contending_faces, key=rule.strength)
        self._levels = {face: MORE_THAN_A_POOL**place for place, face in enumerate(faces)}
        self.cap = MORE_THAN_A_POOL ** (len(faces) + 1)
        self.values = range(len(rule.pools) + 1)

    def levels(self, lot: Lot) -> ByFace:
        return self._levels if lot.pool.id in self.pools else {}
