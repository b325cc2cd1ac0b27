"""A random table from its cells. This works out which are the heading, the numbers and the dice."""

import math
import re
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from counterpool.chances.totals import totals
from counterpool.chances.work import finish
from counterpool.notation.reader import read_notation
from counterpool.play.random_tables.ranges import read_ranges
from counterpool.play.random_tables.table import MAX_ROWS, RandomTable, Row
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError, quote

_DIE = r"\d*d(?:\d+|%|f)(?:k[hl]\d*|!)?"
_HEADING_DICE = re.compile(rf"(?<![\w]){_DIE}(?: ?[+-] ?(?:{_DIE}|\d+))*(?!\w)", re.I)
_NUMBERS_HEADING = re.compile(r"(?:dice |die )?(?:roll|dice|die|result|total|range|number|no|#|%)\W*", re.I)
_PERCENTAGE = re.compile(r"(\d{1,3}(?:\.\d+)?) ?%")
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE = re.compile(rf"\d+[-. ]+{_MONTH}.{{0,6}}|{_MONTH}[-. ]+\d+|\d+[-/.]\d+[-/.]\d+.*", re.I)

Cells = Sequence[str]


class Grid(NamedTuple):
    """A table as it was found. A heading that says which dice to roll is noticed even without `has_heading`."""

    name: str
    rows: Sequence[Cells]
    has_heading: bool = False
    dice: str = ""  # if they were given apart from the table


class ReadTable(NamedTuple):
    table: RandomTable
    sources: list[int]  # for each of its rows, the place of the grid's row that it came from


class _Line(NamedTuple):
    source: int
    cells: list[str]


def read_grid(grid: Grid) -> ReadTable:
    lines = _with_ranges_for_percentages(_with_numbers_first(_tidied(grid.rows)))
    titles, heading, body = _split(lines, grid.has_heading and bool(lines))
    if len(body) > MAX_ROWS:
        raise CounterpoolError(f"This table has {len(body):,} rows, and the limit is {MAX_ROWS:,}.")
    if not body:
        raise CounterpoolError("This table has no rows. Give each result a line of its own.")
    dice = grid.dice or next(filter(None, map(dice_in, [*heading[:1], *reversed(titles), grid.name])), "")
    name = grid.name or next(filter(None, map(without_dice, [*titles, *heading[:1], *heading[1:2]])), "")
    if _is_numbered(heading, body):
        heading, body = _unfolded(heading, body)
        body = [line for line in body if line.cells != heading]  # A long table repeats its heading.
        rows = [Row(_numbers(line.cells[0], dice), _text(heading[1:], line.cells[1:])) for line in body]
        dice = dice or _dice_from(rows)
    else:
        dice = dice or _die_with(len(body))
        rows = [
            Row(str(total), _text(heading, line.cells)) for total, line in zip(_one_each(dice, body), body, strict=True)
        ]
    table = RandomTable(name[: checks.MAX_NAME].strip(), read_notation(dice).name, tuple(rows))
    return ReadTable(table.checked(), [line.source for line in body])


def dice_in(heading: str) -> str:
    """The dice that a heading names.

    >>> [dice_in(heading) for heading in ("dice: 1d8", "Roll (2D6 + 1)", "Weather")]
    ['1d8', '2d6 + 1', '']
    """
    if marked := re.fullmatch(r"dice: ?([^|]*\d[^|]*).*", checks.plain(heading), re.I):
        return marked[1].strip()
    found = _HEADING_DICE.search(checks.plain(heading))
    return found[0].lower() if found else ""


def is_numbers_heading(cell: str) -> bool:
    """Whether a cell says no more than which dice to roll, or that its column has the numbers."""
    return bool(cell) and not without_dice(cell)


def without_dice(heading: str) -> str:
    words = _HEADING_DICE.sub("", re.sub(r"(?i)^dice:.*", "", checks.plain(heading))).replace("()", "").strip(" :-,")
    return "" if _NUMBERS_HEADING.fullmatch(words) else words


def _tidied(rows: Sequence[Cells]) -> list[_Line]:
    """The rows without empty rows, empty columns and Obsidian's ids, and with each cell on one line."""
    cleaned = [
        [" ".join(re.sub(r"[\u200b\ufeff]|(?<!\S)\^[\w-]+\s*$", "", cell).split()) for cell in row] for row in rows
    ]
    used = sorted({place for row in cleaned for place, cell in enumerate(row) if cell})
    lines = (_Line(source, [row[place] for place in used if place < len(row)]) for source, row in enumerate(cleaned))
    return [line for line in lines if any(line.cells)]


def _with_numbers_first(lines: list[_Line]) -> list[_Line]:
    """Where the column of numbers is headed by its dice but is not the first, it is moved there."""
    heading = next((line.cells for line in lines[:5] if sum(map(bool, line.cells)) > 1), [])
    found = [place for place, cell in enumerate(heading) if says_to_roll(cell)]
    if not found or not found[0] or any(read_ranges(line.cells[0]) for line in lines):
        return lines
    place = found[0]
    if 2 * sum(bool(read_ranges("".join(line.cells[place : place + 1]))) for line in lines) < len(lines):
        return lines
    return [_Line(source, [*cells[place : place + 1], *cells[:place], *cells[place + 1 :]]) for source, cells in lines]


def _with_ranges_for_percentages(lines: list[_Line]) -> list[_Line]:
    """Rows that start with their chances, as rows of a d100."""
    shares = [_PERCENTAGE.fullmatch(line.cells[0]) if len(line.cells) > 1 else None for line in lines]
    if 2 * sum(map(bool, shares)) <= len(lines):
        return lines
    sizes = [float(share[1]) for share in shares if share]
    if sum(sizes) != 100 or not all(size and size.is_integer() for size in sizes):
        raise CounterpoolError(f"These percentages add up to {sum(sizes):g}. Give whole ones that add up to 100.")
    ranges = (f"{end - size + 1:g}-{end:g}" for size, end in zip(sizes, accumulate(sizes), strict=True))
    pairs = zip(lines, shares, strict=True)
    return [line._replace(cells=[next(ranges), *line.cells[1:]]) if share else line for line, share in pairs]


def says_to_roll(cell: str) -> bool:
    return is_numbers_heading(cell) and bool(dice_in(cell) or cell.lower() == "roll")


def _split(lines: list[_Line], has_heading: bool) -> tuple[list[str], list[str], list[_Line]]:
    """Any titles, the heading's cells and the rows."""
    numbered = [place for place, line in enumerate(lines) if _starts_with_numbers(line)]
    if 2 * len(numbered) >= len(lines) and numbered:
        start = numbered[0]
        headings = [place for place in range(start) if is_numbers_heading(lines[place].cells[0])]
        start = headings[0] + 1 if headings and sum(map(bool, lines[headings[0]].cells)) > 1 else start
    else:
        headings = [place for place, line in enumerate(lines[:5]) if is_numbers_heading(line.cells[0])]
        is_a_list_of_dice = len(headings) > 1
        is_headed = headings and not is_a_list_of_dice and (not headings[0] or len(lines[headings[0]].cells) > 1)
        start = headings[0] + 1 if is_headed else int(has_heading)
    titles = [next(filter(None, line.cells)) for line in lines[: max(0, start - 1)]]
    return titles, lines[start - 1].cells if start else [], lines[start:]


def _starts_with_numbers(line: _Line) -> bool:
    return len(line.cells) > 1 and bool(read_ranges(line.cells[0]) or _DATE.fullmatch(line.cells[0]))


def _is_numbered(heading: list[str], body: list[_Line]) -> bool:
    says_so = len(heading) > 1 and is_numbers_heading(heading[0]) and bool(dice_in(heading[0]))
    return says_so or 2 * sum(map(_starts_with_numbers, body)) >= len(body)


def _unfolded(heading: list[str], body: list[_Line]) -> tuple[list[str], list[_Line]]:
    """A table that is printed in several pairs of columns, as one pair."""
    if not heading or heading[0] not in heading[1:]:
        return heading, body
    width = heading.index(heading[0], 1)
    starts = range(0, len(heading), width)
    parts = (_Line(line.source, line.cells[start : start + width]) for start in starts for line in body)
    return heading[:width], [part for part in parts if any(part.cells)]


def _numbers(cell: str, dice: str) -> str:
    if not read_ranges(cell) and _DATE.fullmatch(cell):
        raise CounterpoolError(
            f"{quote(cell)} looks like a range that a spreadsheet turned into a date. "
            "Format that column as text, and type the range again."
        )
    return "10" if cell == "0" and dice.lower() in ("d10", "1d10") else cell


def _text(heading: list[str], cells: list[str]) -> str:
    """A row's result. Each further column goes by its heading."""
    labels = ["", *heading[1:], *[""] * len(cells)]
    return "; ".join(f"{label}: {cell}" if label else cell for label, cell in zip(labels, cells, strict=False) if cell)


def _dice_from(rows: list[Row]) -> str:
    ranges = [each for row in rows for each in read_ranges(row.numbers)]
    low, high = min(each.low for each in ranges), max(each.high for each in ranges)
    if low != 1 or math.isinf(high):
        raise CounterpoolError(
            f"Which dice does this table use? Its rows run from {rows[0].numbers} to {rows[-1].numbers}. "
            "Put the dice, such as 2d6, at the head of the first column."
        )
    labels = [re.search(r"\s(\d+)(?:[-–]\d+)?[.);]? \S", row.text) for row in rows[:2]]
    if len(rows) > 1 and labels[0] and labels[1] and high + 1 == int(labels[0][1]) < int(labels[1][1]):
        raise CounterpoolError(f"The row {rows[0]} seems to hold two rows. Put each on a line of its own.")
    return _die_with(int(high))


def _die_with(sides: int) -> str:
    """One die with that many sides. "d66" and "d666" would mean d6 read as digits."""
    return f"d{{1..{sides}}}" if sides in (66, 666) else f"d{sides}"


def _one_each(dice: str, body: list[_Line]) -> list[int]:
    """The total for each row of a list that has no numbers."""
    possible = list(finish(totals(read_notation(dice).expression)).ways)
    if len(possible) != len(body):
        raise CounterpoolError(
            f"{dice} gives {len(possible):,} totals, and this list has {len(body):,} rows. Number the rows."
        )
    return possible
