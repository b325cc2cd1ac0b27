"""Notation in a comparison: its totals, its chance against the one target, and how often it beats the others."""

from collections.abc import Mapping
from fractions import Fraction
from itertools import permutations
from typing import NamedTuple

from counterpool.chances.totals import Totals, totals
from counterpool.chances.work import Work
from counterpool.notation.expression import Expression, Notation
from counterpool.validation.errors import WorkLimitError


class ComparedTotals(NamedTuple):
    """One piece of notation. A test's `totals` are those that it tests."""

    totals: Totals
    success: Fraction
    target: int | None  # from which it succeeds. None for any other sort of test.
    beats: dict[str, Fraction]  # the chance that its total is higher than each other one, by letter


def compare_totals(notations: Mapping[str, Notation], target: int | None) -> Work[dict[str, ComparedTotals]]:
    """Compare notation, by letter. Without a `target` it is the first mean, rounded, of those that need one."""
    found = {}
    for slot, notation in notations.items():
        if test := notation.test:
            own_target = test.right if test.sign == ">=" and isinstance(test.right, int) else None
            success = (yield from _totals(slot, test)).at_least(1)
            found[slot] = ComparedTotals((yield from _totals(slot, test.left)), success, own_target, {})
            continue
        each = yield from _totals(slot, notation.expression)
        target = round(each.mean) if target is None else target
        if each.beyond and target > max(each.ways) + 1:
            raise WorkLimitError(f"{slot.upper()}: a total of {target:,} is too rare to work out. Use a lower target.")
        found[slot] = ComparedTotals(each, each.at_least(target), target, {})
    for one, other in permutations(found, 2):
        found[one].beats[other] = yield from _chance_to_beat(found[one].totals, found[other].totals)
    return found


def _totals(slot: str, expression: Expression) -> Work[Totals]:
    try:
        return (yield from totals(expression))
    except WorkLimitError as error:
        raise WorkLimitError(f"{slot.upper()}: {error}") from None


def _chance_to_beat(one: Totals, other: Totals) -> Work[Fraction]:
    """The chance that one total is higher than the other. Totals too rare to list count as just above the listed."""
    ways = one.beyond * other.below(max(one.ways) + 1)
    for done, (total, count) in enumerate(one.ways.items()):
        ways += count * other.below(total)
        if done % 500 == 0:
            yield None
    return Fraction(ways, one.all_ways * other.all_ways)
