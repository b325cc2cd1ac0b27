"""A random table, the row that each total picks, and each row's exact chance."""

import math
from bisect import bisect_right
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING, Annotated, NamedTuple

from counterpool.chances.work import finish
from counterpool.notation.dice import LikeDice
from counterpool.notation.expression import Notation
from counterpool.notation.reader import read_notation
from counterpool.play.random_tables.ranges import Range, read_ranges
from counterpool.validation import checks
from counterpool.validation.aliases import Id, Name, Prose, Text
from counterpool.validation.errors import CounterpoolError, quote
from counterpool.validation.schema import Stored

if TYPE_CHECKING:
    from counterpool.chances.totals import Totals

MAX_ROWS = 1000
MAX_RESULT = 1_000_000  # characters, which is more than the tables that one roll can reach could give
MAX_KEPT_TABLES = 200  # in a campaign, and so in a link


class Row(NamedTuple):
    numbers: Name  # as written, such as "4–6"
    text: Prose = ""

    def __str__(self) -> str:
        return quote(f"{self.numbers} {self.text}".strip())


class RandomTable(NamedTuple):
    name: Text
    dice: Name
    rows: Annotated[tuple[Row, ...], Stored(limit=MAX_ROWS)]

    @property
    def notation(self) -> Notation:
        return read_notation(self.dice)

    def checked(self) -> "RandomTable":
        """The table, unless its rows have a gap or an overlap."""
        if len(self.rows) > MAX_ROWS:
            raise CounterpoolError(f"This table has {len(self.rows):,} rows, and the limit is {MAX_ROWS:,}.")
        if not self.rows:
            raise CounterpoolError("This table has no rows.")
        if self.notation.times > 1 or self.notation.test:
            raise CounterpoolError(f"A table needs dice that give one total, and {quote(self.dice)} does not.")
        for row in self.rows:
            checks.text(row.text, f"The row {row.numbers}", checks.MAX_PROSE)
        self.chances()
        return self

    def place_of(self, total: int) -> int:
        """The place of the row that a total picks. One beyond every row takes the nearest end."""
        ranges = _in_order(self.rows)
        before = max(0, bisect_right(ranges, float(total), key=lambda each: each[0].low) - 1)
        covered, place = ranges[before]
        if total > covered.high and before + 1 < len(ranges):
            following = self.rows[ranges[before + 1][1]]
            raise CounterpoolError(f"No row has {total}, which comes between {self.rows[place]} and {following}.")
        return place

    def chances(self, bonus: int = 0) -> list[Fraction]:
        """Each row's chance, in the table's order."""
        found, ways = _totals(self.dice), [0] * len(self.rows)
        self._check_the_ends(found)
        for total, number in found.ways.items():
            ways[self.place_of(total + bonus)] += number
        ways[_in_order(self.rows)[-1][1]] += found.beyond
        return [Fraction(number, found.all_ways) for number in ways]

    def _check_the_ends(self, found: "Totals") -> None:
        """With nothing added to its dice, a total that is beyond the rows means that a row is missing."""
        if not isinstance(self.notation.expression, LikeDice) or found.beyond:
            return
        (first, first_place), (last, last_place) = _in_order(self.rows)[0], _in_order(self.rows)[-1]
        if (lowest := min(found.ways)) < first.low:
            raise CounterpoolError(f"{self.dice} can give {lowest}, and the rows start at {self.rows[first_place]}.")
        if (highest := max(found.ways)) > last.high:
            raise CounterpoolError(f"{self.dice} can give {highest}, and the rows end at {self.rows[last_place]}.")


class KeptTable(NamedTuple):
    """A table in a campaign. `drawn` is its latest result, for as long as only the game master has seen it."""

    table: RandomTable
    campaign: Id
    drawn: Annotated[str, checks.up_to(MAX_RESULT)] = ""


@lru_cache(maxsize=32)
def _totals(dice: str) -> "Totals":
    from counterpool.chances.totals import totals  # which the app's first roll does without

    return finish(totals(read_notation(dice).expression))


@lru_cache(maxsize=32)
def _in_order(rows: tuple[Row, ...]) -> list[tuple[Range, int]]:
    """Every range with its row's place, from the lowest. Raises an error if two overlap."""
    for row in rows:
        if not read_ranges(row.numbers):
            raise CounterpoolError(f"The row {row} does not start with a number or a range, such as 4-6.")
    ranges = sorted((each, place) for place, row in enumerate(rows) for each in read_ranges(row.numbers))
    for (lower, one), (higher, other) in pairwise(ranges):
        if higher.low <= lower.high:
            shared = min(lower.high, higher.high) if math.isinf(higher.low) else higher.low
            raise CounterpoolError(f"The rows {rows[one]} and {rows[other]} overlap: both have {shared}.")
    return ranges
