"""A grid of findings, ready to be drawn as a table."""

from typing import NamedTuple

from counterpool.formats.links.lab import address_of
from counterpool.lab.charts import Cell, DataTable, Link
from counterpool.rules.printing import LONGEST_FRACTION
from counterpool.words.cells import cell_text, exact


class TableCell(NamedTuple):
    text: str
    fraction: str
    address: str


class TableRow(NamedTuple):
    name: str
    entries: list[TableCell]


class ShownTable(NamedTuple):
    title: str
    head: list[str]
    rows: list[TableRow]
    has_long_names: bool
    has_long_fractions: bool  # which are left out


def tabulate(grid: DataTable, *, fractions: bool = False) -> ShownTable:
    def entry(cell: Cell) -> TableCell:
        address = address_of(cell.target) if isinstance(cell, Link) else ""
        fraction = exact(cell) if fractions else ""
        return TableCell(cell_text(cell, 2), fraction if len(fraction) <= LONGEST_FRACTION else "", address)

    rows = [TableRow(cell_text(name), list(map(entry, cells))) for name, *cells in grid.rows]
    has_long_fractions = fractions and any(len(exact(cell)) > LONGEST_FRACTION for row in grid.rows for cell in row)
    return ShownTable(grid.title, list(grid.head), rows, grid.has_long_names, has_long_fractions)
