"""Dice as they stand in a sentence, such as "2d6+3 crates" or "d4 × 10 coins"."""

import re

from counterpool.notation.expression import Notation
from counterpool.notation.reader import read_notation

# The script on a wiki's page is built with this pattern too, so it must mean the same in JavaScript.
# A capital needs a number before it, as "D4" is more often a room. A minus has spaces on both sides or on neither.
_DIE = r"(?:[1-9]\d{0,2}[dD]|d)(?:[1-9]\d{1,3}|[2-9]|%|F)(?:k[hl]\d?)?"
_SIGN = r"(?: ?[+×*] ?|[-−–x]| [-−x] )"
_END = r"(?:(?![\w/%]|\.\w)|(?=[cegps]p\b))"  # Coins may follow with no space.
DICE = rf"(?<![\w/#@=-])(?<!\w\.){_DIE}(?:{_SIGN}(?:{_DIE}|\d{{1,3}}(?:,\d{{3}})+|\d{{1,6}}){_END})*{_END}"


def read_prose_dice(written: str) -> Notation:
    """Read dice that `DICE` has found. In a sentence, an x can only multiply."""
    return read_notation(re.sub("[x×]", "*", written).replace(",", ""))
