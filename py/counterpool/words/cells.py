"""The cells of a table, as text."""

from collections.abc import Sequence
from fractions import Fraction

from counterpool.lab.charts import Cell, ChanceChange, DataTable, Link
from counterpool.words.numbers import Portion, decimal, parts, percent, points

_LATEST_START = 24  # of a whole, in its row or column
_LONGEST_EXACT_BITS = 13_000  # Python refuses to print a number of more than 4,300 digits.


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


def added_up(grid: DataTable) -> DataTable:
    """Round the chances that add up to 1, down a column or else along a row, so that they show as exactly 100%."""
    if len({len(row) for row in grid.rows}) != 1:
        return grid
    columns = [_with_parts(column) for column in zip(*grid.rows, strict=True)]
    return grid._replace(rows=[_with_parts(row) for row in zip(*columns, strict=True)])


def _with_parts(cells: Sequence[Cell]) -> list[Cell]:
    found = list(cells)
    for start in range(min(len(cells), _LATEST_START)):
        run = _whole_from(found[start:])
        found[start : start + len(run)] = parts(run)
    return found


def _whole_from(cells: Sequence[Cell]) -> list[Fraction]:
    """The leading cells that are chances adding up to exactly 1, or nothing if there are none."""
    run: list[Fraction] = []
    roughly = 0.0
    for cell in cells:
        if not isinstance(cell, Fraction) or isinstance(cell, Portion):
            break
        run.append(cell)
        roughly += float(cell)
        if abs(roughly - 1) < 1e-9 and sum(run) == 1:
            return run
    return []


def exact(cell: Cell) -> str:
    value = cell.value if isinstance(cell, Link | ChanceChange) else cell
    if not isinstance(value, Fraction):
        return ""
    return str(value) if value.denominator.bit_length() < _LONGEST_EXACT_BITS else "(too long to print)"


def clipped(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[: length - 1]}…"
