"""Chances and counts in a player's words."""

from collections.abc import Collection, Iterable, Sequence
from fractions import Fraction


class _Whole:
    """Chances that add up to 1. The sum of those in the `leading` places is rounded as it would be alone."""

    def __init__(self, chances: Sequence[Fraction], leading: Collection[int]) -> None:
        self._chances, self._leading = chances, leading
        self._shared_out: dict[int, list[int]] = {}

    def units(self, in_all: int) -> list[int]:
        """Share out `in_all` units among the chances.

        Each is rounded down, and those that lost most are rounded up instead.
        """
        if in_all not in self._shared_out:
            split = [divmod(each.numerator * in_all * 10**9 // each.denominator, 10**9) for each in self._chances]
            units = [floor for floor, _ in split]
            lead = _rounded(sum((self._chances[place] for place in self._leading), Fraction()), in_all)
            others = [place for place in range(len(units)) if place not in self._leading]
            for places, due in ((self._leading, lead), (others, in_all - lead)):
                spare = due - sum(units[place] for place in places)
                for place in sorted(places, key=lambda place: -split[place][1])[:spare]:
                    units[place] += 1
            self._shared_out[in_all] = units
        return self._shared_out[in_all]


class Portion(Fraction):
    """A chance that is shown beside the others of its `whole`, and is rounded so that they add up to 100%.

    >>> [percent(part) for part in parts([Fraction(1, 3)] * 3)]
    ['34%', '33%', '33%']
    """

    whole: _Whole
    place: int


def parts(chances: Iterable[Fraction], leading: Collection[int] = ()) -> list[Fraction]:
    """Turn chances that add up to 1 into `Portion`s, and leave any others as they are.

    Those in the `leading` places are rounded to add up to their own sum too.
    """
    found = list(chances)
    if sum(found) == 1:
        whole = _Whole(found.copy(), leading)
        for place, chance in enumerate(found):
            found[place] = part = Portion(chance)
            part.whole, part.place = whole, place
    return found


def _rounded(chance: Fraction, in_all: int) -> int:
    return (2 * chance.numerator * in_all + chance.denominator) // (2 * chance.denominator)


def percent(chance: Fraction, places: int = 0) -> str:
    """A chance as a percentage. It is 0% or 100% only when it is exactly that.

    >>> [percent(Fraction(*f)) for f in [(0, 1), (1, 999), (191, 256), (999, 1000), (1, 1)]]
    ['0%', '<1%', '75%', '>99%', '100%']
    """
    if chance < 0:
        return f"−{percent(-chance, places)}"
    if chance in (0, 1):
        return f"{chance * 100}%"
    whole = 100 * 10**places
    units = chance.whole.units(whole)[chance.place] if isinstance(chance, Portion) else _rounded(chance, whole)
    sign = "<" if units == 0 else ">" if units == whole else ""
    return f"{sign}{min(max(units, 1), whole - 1) / 10**places:.{places}f}%"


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
