"""What some notation would mean in other rollers, spelled so that it means that here."""

import re
from contextlib import suppress

from counterpool.notation.bounds import bounds
from counterpool.notation.expression import Notation, dice_in
from counterpool.notation.reader import read_notation
from counterpool.validation.errors import CounterpoolError

# Each is a pattern in tidy notation, and what to put in its place.
_TESTS_THE_TOTAL = r"([^(){},#<>=]*[^(){},#<>=rof])(?=[<>=])", r"(\1)"  # 2d6>=5
_COUNTS_AND_EXPLODES = r"!(>=?\d+)", r"\1!"  # 8d10!>=8
_INCLUDES_THE_NUMBER = r"([<>])(?!=)", r"\1="  # 5d10>7
_REROLLS_UNTIL_IT_STOPS = r"(?<!r)r(?![ro])", "rr"  # 2d6r1
_HAS_THAT_MANY_SIDES = r"d(666?)(?!\d)", r"d{1..\1}"  # d66
_OUTSIDE_A_LABEL = r"(?![^\[]*\])"


def other_meanings(notation: Notation) -> list[Notation]:
    terms = dice_in(notation.expression)
    respellings = [_REROLLS_UNTIL_IT_STOPS, _HAS_THAT_MANY_SIDES]
    if not notation.test:
        respellings = [_TESTS_THE_TOTAL, *respellings]
        if any(dice.success or dice.reroll or dice.explosion for dice in terms):
            respellings.append(_INCLUDES_THE_NUMBER)
    if any(dice.explosion and dice.kept > 1 for dice in terms):
        respellings.insert(0, _COUNTS_AND_EXPLODES)
    found = []
    for pattern, replacement in respellings:
        name = re.sub(pattern + _OUTSIDE_A_LABEL, replacement, notation.name)
        with suppress(CounterpoolError):
            other = read_notation(notation.id.replace(notation.name, name, 1))
            if other.expression != notation.expression and not _is_foregone(other):
                found.append(other)
    return found


def _is_foregone(notation: Notation) -> bool:
    """Whether it is a test that must always go the same way, which nobody would mean."""
    test = notation.test
    if test is None or not isinstance(test.right, int):
        return False
    low, high = bounds(test.left)
    nearby = [total for total in (test.right - 1, test.right, test.right + 1) if low <= total <= high]
    return len({test.of(total, test.right) for total in nearby}) < 2
