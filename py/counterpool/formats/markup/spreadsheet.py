"""Tables of findings as CSV."""

import csv
import io
from collections.abc import Sequence
from fractions import Fraction

from counterpool.lab.charts import Cell, Change, Grid, Link
from counterpool.words.cells import exact

_FORMULA_MARKS = tuple("=+-@\t\r＝＋－＠")
_UTF_8_MARK = "\ufeff"  # Spreadsheets need it to know the encoding.

Field = str | int | float


def to_csv(grids: Sequence[Grid]) -> str:
    out = io.StringIO()
    writer = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC)
    for number, grid in enumerate(grids):
        if number:
            writer.writerow([])
        if len(grids) > 1:
            writer.writerow([_field(grid.title)])
        writer.writerows(_rows(grid))
    return _UTF_8_MARK + out.getvalue()


def _rows(grid: Grid) -> list[list[Field]]:
    """Each column of chances becomes two: a decimal to calculate with, and the exact fraction."""
    rows: list[list[Field]] = [[] for _ in range(len(grid.rows) + 1)]
    for column, name in enumerate(grid.head):
        cells = [row[column] for row in grid.rows]
        _append_column(rows, [_field(name), *map(_field, cells)])
        fractions = [_fraction(cell) for cell in cells]
        if any(fractions):
            _append_column(rows, [_field(f"{name} (exact)"), *fractions])
    return rows


def _fraction(cell: Cell) -> str:
    """Excel would read 1/2 as a date. After a space it stays text, and programs pass over the space."""
    text = exact(cell)
    return f" {text}" if text else ""


def _append_column(rows: list[list[Field]], column: list[Field]) -> None:
    for row, field in zip(rows, column, strict=True):
        row.append(field)


def _field(cell: Cell) -> Field:
    match cell:
        case Link(value) | Change(value):
            return _field(value)
        case Fraction():
            return float(cell)
        case str():
            # A spreadsheet would run text that starts like a formula; an apostrophe keeps it text.
            return f"'{cell}" if cell.startswith(_FORMULA_MARKS) else cell
    return "" if cell is None else cell
