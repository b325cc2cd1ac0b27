"""Compiles formulas into terms for counting.

What is known before the roll is worked out, and tallies that are only added together become one.
"""

from collections import defaultdict
from math import gcd
from typing import NamedTuple

from counterpool.chances.counting.gauges import Best, Gauge, TotalGauge
from counterpool.chances.counting.lots import Throwing
from counterpool.chances.counting.terms import Arithmetic, CountedTerm, ExtremeTerm, IfTerm, SumTerm, Within, constant
from counterpool.rules.faces import ByFace
from counterpool.rules.formulas.tree import COMPARISONS, OPERATIONS, Named, Operation, Reading, ReadingSource, Tree

Tallied = tuple[str, str]  # a pool and a tally


class LinearSum(NamedTuple):
    """A sum of tallies and terms, each with its factor, and a number."""

    tallies: dict[Tallied, int] = {}  # noqa: RUF012 (never changed)
    terms: dict[CountedTerm, int] = {}  # noqa: RUF012
    number: int = 0

    @property
    def is_known(self) -> bool:
        return not self.tallies and not self.terms

    def plus(self, other: "LinearSum", factor: int = 1) -> "LinearSum":
        tallies, terms = dict(self.tallies), dict(self.terms)
        for tallied, times in other.tallies.items():
            tallies[tallied] = tallies.get(tallied, 0) + factor * times
        for term, times in other.terms.items():
            terms[term] = terms.get(term, 0) + factor * times
        return LinearSum(tallies, terms, self.number + factor * other.number)


ZERO, ONE = LinearSum(), LinearSum(number=1)


def _line_of(term: CountedTerm) -> LinearSum:
    return LinearSum(number=term.low) if term.low == term.high else LinearSum(terms={term: 1})


class Lowering:
    """Turns formulas into terms, for one state of the dice: as they finally lie, or as the first throw left them."""

    def __init__(self, throwing: Throwing, *, is_first: bool) -> None:
        self._throwing = throwing
        self._is_first = is_first
        self._tables = {lot.pool.id: lot.table for lot in throwing.lots}
        self._cancelling = {end for pool in throwing.game.pools if pool.cancels for end in (pool.id, pool.cancels)}
        self._lines: dict[Tree, LinearSum] = {}
        self._gauges: dict[object, Gauge] = {}

    @property
    def gauges(self) -> list[Gauge]:
        """The gauges that some term needs."""
        return [gauge for gauge in self._gauges.values() if gauge.window]

    def term(self, tree: Tree) -> CountedTerm:
        return self._sealed(self._line(tree))

    def _line(self, tree: Tree) -> LinearSum:
        """Turn a formula into a linear sum. A part that formulas share is worked out once."""
        if isinstance(tree, int):
            return LinearSum(number=tree)
        if (line := self._lines.get(tree)) is None:
            line = self._lines[tree] = self._new_line(tree)
        return line

    def _new_line(self, tree: Reading | Named | Operation) -> LinearSum:
        if isinstance(tree, Reading):
            return self._reading(tree)
        if isinstance(tree, Named):
            return self._line(tree.tree)
        parts = [self._line(part) for part in tree.parts]
        if all(part.is_known for part in parts):
            return LinearSum(number=int(OPERATIONS[tree.sign](*(part.number for part in parts))))
        return self._operation(tree.sign, parts)

    def _reading(self, reading: Reading) -> LinearSum:
        throwing = self._throwing
        match reading.source:
            case ReadingSource.TALLY:
                return LinearSum({(pool, reading.id): 1 for pool in reading.pools if pool in self._tables})
            case ReadingSource.HIGHEST | ReadingSource.LOWEST:
                if reading not in self._gauges:
                    highest = reading.source is ReadingSource.HIGHEST
                    self._gauges[reading] = Best(
                        reading.pools, throwing.lots, self._cancelling, highest=highest, is_first=self._is_first
                    )
                return _line_of(self._gauges[reading])
            case ReadingSource.BONUS:
                return LinearSum(number=throwing.bonus)
            case ReadingSource.PUSHED:
                return ONE if throwing.is_pushed and not self._is_first else ZERO
        return LinearSum(number=throwing.sizes[reading.id])

    def _operation(self, sign: str, parts: list[LinearSum]) -> LinearSum:
        first, last = parts[0], parts[-1]
        match sign:
            case "+" | "-":
                return first.plus(last, 1 if sign == "+" else -1)
            case "*" if first.is_known:
                return ZERO.plus(last, first.number)
            case "*" if last.is_known:
                return ZERO.plus(first, last.number)
            case _ if sign in COMPARISONS:
                return self._compared(sign, first.plus(last, -1))
            case "not":
                return self._compared("=", first)
            case "and" | "or":
                return _line_of(ExtremeTerm([self._truth(part) for part in parts], highest=sign == "or"))
            case "min" | "max":
                return _line_of(ExtremeTerm([self._sealed(part) for part in parts], highest=sign == "max"))
            case "abs":
                return _line_of(ExtremeTerm([self._sealed(first), self._sealed(ZERO.plus(first, -1))], highest=True))
            case "if":
                test = self._truth(first)
                if test.low == test.high:
                    return parts[1] if test.low else last
                return _line_of(IfTerm(test, self._sealed(parts[1]), self._sealed(last)))
        return _line_of(Arithmetic(sign, self._sealed(first), self._sealed(last)))

    def _compared(self, sign: str, difference: LinearSum) -> LinearSum:
        if sign == "!=":
            return ONE.plus(self._compared("=", difference), -1)
        term, edge = self._sealed(difference._replace(number=0)), -difference.number
        least = {"=": edge, ">=": edge, ">": edge + 1}.get(sign, term.low)
        most = {"=": edge, "<=": edge, "<": edge - 1}.get(sign, term.high)
        return _line_of(Within(term, least, most))

    def _truth(self, line: LinearSum) -> CountedTerm:
        term = self._sealed(line)
        return term if term.low >= 0 and term.high <= 1 else self._sealed(self._compared("!=", line))

    def _sealed(self, line: LinearSum) -> CountedTerm:
        """A line as one term, in which all of its tallies are one gauge."""
        if not line.tallies and not line.number and list(line.terms.values()) == [1]:
            return next(iter(line.terms))
        if tallies := sorted(item for item in line.tallies.items() if item[1]):
            # A multiple of a sum, or its negative, is read from the same gauge.
            factor = gcd(*(times for _, times in tallies)) * (1 if tallies[0][1] > 0 else -1)
            gauge = self._total(tuple((tallied, times // factor) for tallied, times in tallies))
            return self._sealed(LinearSum({}, line.terms, line.number).plus(_line_of(gauge), factor))
        parts = {term: times for term, times in line.terms.items() if times}
        return SumTerm(parts, line.number) if parts else constant(line.number)

    def _total(self, tallies: tuple[tuple[Tallied, int], ...]) -> Gauge:
        if tallies not in self._gauges:
            amounts: dict[str, ByFace] = defaultdict(dict)
            for (pool, tally), times in tallies:
                for face, amount in self._tables[pool].amounts(tally).items():
                    amounts[pool][face] = amounts[pool].get(face, 0) + times * amount
            self._gauges[tallies] = TotalGauge(
                dict(amounts), self._throwing.lots, self._cancelling, is_first=self._is_first
            )
        return self._gauges[tallies]
