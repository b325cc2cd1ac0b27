"""Tables of findings as CSV."""

import csv
import io
from collections.abc import Container, Sequence
from fractions import Fraction

from counterpool.lab.charts import Cell, ChanceChange, DataTable, Link
from counterpool.words.cells import exact

_FORMULA_MARKS = tuple("=+-@\t\r＝＋－＠")
UTF_8_MARK = "\ufeff"  # Spreadsheets need it to know the encoding.

Field = str | int | float


def to_csv(grids: Sequence[DataTable]) -> str:
    lines = [UTF_8_MARK]
    for number, grid in enumerate(grids):
        if number:
            lines.append(_line([]))
        if len(grids) > 1:
            lines.append(_line([_field(grid.title)]))
        chances = {column for row in grid.rows for column, cell in enumerate(row) if exact(cell)}
        lines += [head_line(grid.head, chances), *(row_line(row, chances) for row in grid.rows)]
    return "".join(lines)


def head_line(names: Sequence[str], chances: Container[int]) -> str:
    """The CSV header. Each column of `chances` becomes two: a decimal to calculate with, and the exact fraction."""
    fields = []
    for column, name in enumerate(names):
        fields.append(_field(name))
        if column in chances:
            fields.append(_field(f"{name} (exact)"))
    return _line(fields)


def row_line(row: Sequence[Cell], chances: Container[int]) -> str:
    fields = []
    for column, cell in enumerate(row):
        fields.append(_field(cell))
        if column in chances:
            fields.append(_fraction(cell))
    return _line(fields)


def _line(fields: list[Field]) -> str:
    line = io.StringIO()
    csv.writer(line, quoting=csv.QUOTE_NONNUMERIC).writerow(fields)
    return line.getvalue()


def _fraction(cell: Cell) -> str:
    """A fraction after a space, which keeps Excel from reading 1/2 as a date. Programs pass over the space."""
    text = exact(cell)
    return f" {text}" if text else ""


def _field(cell: Cell) -> Field:
    match cell:
        case str():
            # A spreadsheet would run text that starts like a formula; an apostrophe keeps it text.
            return f"'{cell}" if cell.startswith(_FORMULA_MARKS) else cell
        case Link(value) | ChanceChange(value):
            return _field(value)
        case Fraction():
            return float(cell)
    return "" if cell is None else cell
