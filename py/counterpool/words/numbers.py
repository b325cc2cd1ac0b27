"""Chances and counts in a player's words."""

from fractions import Fraction

from counterpool.rules.printing import percent as percent


def roughly(chance: Fraction) -> str:
    """
    >>> [roughly(Fraction(*f)) for f in [(143771, 177147), (1, 2), (1, 300), (99, 100)]]
    ['about 4 in 5', '1 in 2', '1 in 300', 'all but 1 in 100']
    """
    if chance in (0, 1):
        return "certain" if chance else "impossible"
    rarer = min(chance, 1 - chance)
    if rarer < Fraction(1, 10**6):
        return "under 1 in a million" if chance == rarer else "all but certain"
    if rarer < Fraction(1, 12):
        one_in = round(1 / rarer)
        about = "" if rarer == Fraction(1, one_in) else "about "
        return f"{'' if chance == rarer else 'all but '}{about}1 in {one_in:,}"
    near = chance.limit_denominator(5)
    if abs(near - chance) > Fraction(1, 40):
        near = chance.limit_denominator(10)
    return f"{'' if near == chance else 'about '}{near.numerator} in {near.denominator}"


def points(change: Fraction) -> str:
    """A change of chance, in percentage points."""
    size = percent(abs(change), 1).removesuffix("%")
    return f"{'−' if change < 0 else '+' if change else ''}{size}"


def plain_number(number: int) -> str:
    return str(number).replace("-", "−")


def signed(number: int) -> str:
    return f"{number:+}".replace("-", "−") if number else "0"


def count(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def decimal(number: float) -> str:
    return f"{number:.2f}".replace("-", "−")
