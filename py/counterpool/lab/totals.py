"""Notation in a comparison: its totals, its chance against the one target, and how often it beats the others."""

from collections.abc import Mapping
from fractions import Fraction
from itertools import permutations
from typing import NamedTuple

from counterpool.chances.totals import Totals, totals
from counterpool.chances.work import Work
from counterpool.notation.expression import Notation
from counterpool.validation.errors import WorkLimitError


class ComparedTotals(NamedTuple):
    """One piece of notation. A test's `totals` are those that it tests."""

    totals: Totals
    success: Fraction
    target: int | None  # from which it succeeds. None for any other sort of test.
    beats: dict[str, Fraction]  # the chance that its total is higher than each other one, by letter


def compare_totals(notations: Mapping[str, Notation], target: int | None) -> Work[dict[str, ComparedTotals]]:
    """Compare notation, by letter. The default `target` is the rounded mean of the first that is not a test."""
    found = {}
    for letter, notation in notations.items():
        try:
            found[letter] = yield from _against(notation, target)
        except WorkLimitError as error:
            raise WorkLimitError(f"{letter}: {error}") from None
        target = target if notation.test else found[letter].target
    for one, other in permutations(found, 2):
        found[one].beats[other] = yield from _chance_to_beat(found[one].totals, found[other].totals)
    return found


def _against(notation: Notation, target: int | None) -> Work[ComparedTotals]:
    if test := notation.test:
        own_target = test.right if test.sign == ">=" and isinstance(test.right, int) else None
        success = (yield from totals(test)).at_least(1)
        return ComparedTotals((yield from totals(test.left)), success, own_target, {})
    found = yield from totals(notation.expression)
    target = round(found.mean) if target is None else target
    return ComparedTotals(found, found.at_least(target), target, {})


def _chance_to_beat(one: Totals, other: Totals) -> Work[Fraction]:
    """The chance that one total is higher than the other. Totals too rare to list count as just above the listed."""
    ways = one.beyond * other.below(max(one.ways) + 1)
    for done, (total, count) in enumerate(one.ways.items()):
        ways += count * other.below(total)
        if done % 500 == 0:
            yield None
    return Fraction(ways, one.all_ways * other.all_ways)
