"""The totals that pick a row, as people write them: `1`, `4–6`, `96-00`, `11+`, `2 or less` or `1, 3`."""

import math
import re
from functools import lru_cache
from typing import NamedTuple

from counterpool.validation import checks

_NUMBER = r"-?\d{1,6}"
_OR_MORE = r"\+|or (?:more|higher|above|greater|over|better)|(?:and|&) (?:up|above|over|higher)"
_OR_LESS = r"-|or (?:less|lower|below|fewer|under)|(?:and|&) (?:below|under|lower)"
_PART = re.compile(
    rf"(?P<sign>[<>]=?|[≤≥])? ?(?P<first>{_NUMBER})"
    rf"(?: ?(?:--?|to|\.\.) ?(?P<last>\d{{1,6}})| to (?P<negative>{_NUMBER})"
    rf"| ?(?P<more>{_OR_MORE})| ?(?P<less>{_OR_LESS}))?"
)


class Range(NamedTuple):
    """Both ends are included, and an open end is infinite."""

    low: float
    high: float


@lru_cache(maxsize=4096)
def read_ranges(written: str) -> tuple[Range, ...]:
    """The ranges in a cell, or none if it is not one of numbers.

    >>> [read_ranges(cell) for cell in ("96–00", "11+", "Wolves")]
    [(Range(low=96, high=100),), (Range(low=11, high=inf),), ()]
    """
    text = " ".join(checks.plain(written).lower().split())
    text = re.sub(r"(?<=\d)\.0+$", "", text.strip("'\"=()[] ").rstrip(".:"))
    found: list[Range] = []
    for part in re.split(r" ?, ?| (?:or|and|&) (?=-?\d)", text):
        if not (match := _PART.fullmatch(part)) or not (ranges := _ranges_in(match)):
            return ()
        found += ranges
    return tuple(found)


def _ranges_in(part: re.Match[str]) -> list[Range]:
    first, sign, written_last = _face(part["first"]), part["sign"] or "", part["last"] or part["negative"]
    if part["more"] or sign in (">", ">=", "≥"):
        return [Range(first + (sign == ">"), math.inf)]
    if part["less"] or sign:
        return [Range(-math.inf, first - (sign == "<"))]
    last = _face(written_last) if written_last else first
    if written_last == "0" and 0 < first <= 9:  # as a d10 shows ten
        last = 10
    if first > last and part["first"].startswith("00"):  # 00–09, where the hundred comes first
        return [Range(first, first), Range(1, last)]
    return [Range(first, last)] if first <= last else []


def _face(written: str) -> int:
    """A number, where 00 is a hundred and 000 a thousand."""
    return int(f"1{written}") if written in ("00", "000") else int(written)
