"""How chances are printed, and how results and odds show themselves in a notebook."""

from collections.abc import Iterable
from fractions import Fraction

LONGEST_FRACTION = 30  # characters, in a table
LONGEST_PRINTED_BITS = 13_000  # Python refuses to print a number of more than 4,300 digits.


def percent(chance: Fraction, places: int = 0) -> str:
    """A chance as a percentage, correctly rounded. It is 0% or 100% only when it is exactly that.

    >>> [percent(Fraction(*f)) for f in [(0, 1), (1, 999), (191, 256), (999, 1000), (1, 1)]]
    ['0%', '<1%', '75%', '>99%', '100%']
    """
    if chance < 0:
        return f"−{percent(-chance, places)}"
    if chance in (0, 1):
        return f"{chance * 100}%"
    whole = 100 * 10**places
    units = (2 * chance.numerator * whole + chance.denominator) // (2 * chance.denominator)
    sign = "<" if units == 0 else ">" if units == whole else ""
    return f"{sign}{min(max(units, 1), whole - 1) / 10**places:.{places}f}%"


def brief_fraction(chance: Fraction) -> str:
    """A fraction as text, or "" if it is too long to read in a table."""
    is_short = chance.denominator < 10**LONGEST_FRACTION and len(str(chance)) <= LONGEST_FRACTION
    return str(chance) if is_short else ""


def html_table(caption: str, headings: Iterable[str], rows: Iterable[Iterable[object]]) -> str:
    from html import escape

    def row(tag: str, cells: Iterable[object]) -> str:
        return f"<tr>{''.join(f'<{tag}>{escape(str(cell))}</{tag}>' for cell in cells)}</tr>"

    body = "".join(row("td", cells) for cells in rows)
    return (
        f"<table><caption>{escape(caption)}</caption><thead>{row('th', headings)}</thead><tbody>{body}</tbody></table>"
    )
