"""The cells of a table, as text."""

from fractions import Fraction

from counterpool.lab.charts import Cell, ChanceChange, Link
from counterpool.rules.printing import LONGEST_PRINTED_BITS
from counterpool.words.numbers import decimal, percent, points


def cell_text(cell: Cell, places: int = 1) -> str:
    match cell:
        case Link(value):
            return cell_text(value, places)
        case ChanceChange(value):
            return points(value) if value else "0"
        case Fraction():
            return percent(cell, places)
        case float():
            return decimal(cell)
        case int():
            return str(cell).replace("-", "−")
        case None:
            return "–"
    return cell


def exact(cell: Cell) -> str:
    value = cell.value if isinstance(cell, Link | ChanceChange) else cell
    if not isinstance(value, Fraction):
        return ""
    return (
        str(value) if value.denominator.bit_length() < LONGEST_PRINTED_BITS else "(this fraction is too long to print)"
    )


def clipped(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[: length - 1]}…"
