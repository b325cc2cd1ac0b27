"""Formulas made ready for counting. A term knows its bounds, and works on a whole column of cases at once.

`need(low, high)` tells a term that all its values up to `low` are alike to whoever reads it, and so are all from
`high` up. It passes on what that means for its own parts, and so each gauge learns how little of it must be tracked.
"""

from collections.abc import Iterator
from itertools import repeat

from counterpool.rules.formulas.tree import OPERATIONS

ENDLESS = 10**30  # stands for the end that an exploding die does not have
Column = list[int]


class CountedTerm:
    def __init__(self, low: int, high: int) -> None:
        self.low = low
        self.high = high
        self.window: tuple[int, int] | None = None
        self.known: Column | None = None

    def need(self, low: int, high: int) -> None:
        high = min(max(high, self.low), self.high)
        low = min(max(low, self.low), high)
        if self.window:
            low, high = min(low, self.window[0]), max(high, self.window[1])
        if (low, high) != self.window:
            self.window = low, high
            self._pass_on(low, high)

    def need_all(self) -> None:
        self.need(self.low, self.high)

    def column(self, cases: int) -> Column:
        if self.known is None:
            self.known = list(self._values(cases))
        return self.known

    def _pass_on(self, low: int, high: int) -> None:
        """Tell each part which range of its values matters. A term without parts does nothing."""

    def _values(self, cases: int) -> Iterator[int]:
        return repeat(self.low, cases)


def constant(value: int) -> CountedTerm:
    return CountedTerm(value, value)


class SumTerm(CountedTerm):
    """A sum of parts, each times its factor, and a constant."""

    def __init__(self, parts: dict[CountedTerm, int], number: int) -> None:
        self._parts = parts
        self._number = number
        self._ends = {part: sorted((factor * part.low, factor * part.high)) for part, factor in parts.items()}
        lows, highs = zip(*self._ends.values(), strict=True)
        super().__init__(sum(lows) + number, sum(highs) + number)

    def _pass_on(self, low: int, high: int) -> None:
        for part, factor in self._parts.items():
            least, most = self._ends[part]
            # At these shares or past them, the sum is outside its window whatever the other parts are.
            small, large = low - (self.high - most), high - (self.low - least)
            if factor < 0:
                small, large = -large, -small
            part.need(small // abs(factor), -(-large // abs(factor)))

    def _values(self, cases: int) -> Iterator[int]:
        sums: Iterator[int] = repeat(self._number)
        for part, factor in self._parts.items():
            sums = map(OPERATIONS["+"], sums, map(factor.__mul__, part.column(cases)))
        return sums


class Within(CountedTerm):
    """Whether a part is from `least` to `most`."""

    def __init__(self, part: CountedTerm, least: int, most: int) -> None:
        self._part = part
        self._range = range(max(least, part.low), min(most, part.high) + 1)
        super().__init__(int(least <= part.low and part.high <= most), int(self._range.start < self._range.stop))

    def _pass_on(self, low: int, high: int) -> None:
        part, first, last = self._part, self._range.start, self._range.stop - 1
        part.need(first - 1 if first > part.low else last, last + 1 if last < part.high else first)

    def _values(self, cases: int) -> Iterator[int]:
        first, stop = self._range.start, self._range.stop
        return iter([1 if first <= value < stop else 0 for value in self._part.column(cases)])


class ExtremeTerm(CountedTerm):
    """The highest or the lowest part. Of tests, those are "or" and "and"."""

    def __init__(self, parts: list[CountedTerm], *, highest: bool) -> None:
        self._parts = parts
        self._best = max if highest else min
        super().__init__(self._best(part.low for part in parts), self._best(part.high for part in parts))

    def _pass_on(self, low: int, high: int) -> None:
        for part in self._parts:
            part.need(low, high)

    def _values(self, cases: int) -> Iterator[int]:
        return map(self._best, zip(*(part.column(cases) for part in self._parts), strict=True))


class IfTerm(CountedTerm):
    def __init__(self, test: CountedTerm, then: CountedTerm, otherwise: CountedTerm) -> None:
        self._test = test
        self._branches = then, otherwise
        super().__init__(min(then.low, otherwise.low), max(then.high, otherwise.high))

    def _pass_on(self, low: int, high: int) -> None:
        self._test.need_all()
        for branch in self._branches:
            branch.need(low, high)

    def _values(self, cases: int) -> Iterator[int]:
        columns = (part.column(cases) for part in (self._test, *self._branches))
        return iter([then if test else otherwise for test, then, otherwise in zip(*columns, strict=True)])


class Arithmetic(CountedTerm):
    """A product, a quotient or a remainder."""

    def __init__(self, sign: str, left: CountedTerm, right: CountedTerm) -> None:
        self._operation = OPERATIONS[sign]
        self._left = left
        self._right = right
        self._divisor = right.low if sign == "/" and 0 < right.low == right.high else None
        if sign == "%":
            ends = [0, right.low, right.high]
        elif sign == "*" or self._divisor:
            ends = [self._operation(one, other) for one in (left.low, left.high) for other in (right.low, right.high)]
        else:
            ends = [left.low, left.high, -left.low, -left.high]
        super().__init__(min(ends), max(ends))

    def _pass_on(self, low: int, high: int) -> None:
        self._right.need_all()
        if self._divisor:
            self._left.need((low + 1) * self._divisor - 1, high * self._divisor)
        else:
            self._left.need_all()

    def _values(self, cases: int) -> Iterator[int]:
        return map(self._operation, self._left.column(cases), self._right.column(cases))
