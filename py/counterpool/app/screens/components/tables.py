"""A grid of findings, ready to be drawn as a table."""

from typing import NamedTuple

from counterpool.formats.links.lab import address_of
from counterpool.lab.charts import Cell, DataTable, Link
from counterpool.words.cells import added_up, cell_text, exact


class LogEntry(NamedTuple):
    text: str
    fraction: str
    address: str


class Row(NamedTuple):
    name: str
    entries: list[LogEntry]


class Tabulated(NamedTuple):
    title: str
    head: list[str]
    rows: list[Row]
    has_long_names: bool


def tabulate(grid: DataTable, *, fractions: bool = False) -> Tabulated:
    def entry(cell: Cell) -> LogEntry:
        address = address_of(cell.target) if isinstance(cell, Link) else ""
        return LogEntry(cell_text(cell, 2), exact(cell) if fractions else "", address)

    rows = [Row(cell_text(name), list(map(entry, cells))) for name, *cells in added_up(grid).rows]
    return Tabulated(grid.title, list(grid.head), rows, grid.has_long_names)
