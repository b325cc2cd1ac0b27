"""Lays a pasted list out as a table: its own columns where it has them, and else a name, numbers and notes."""

import re
from collections.abc import Sequence
from enum import StrEnum
from itertools import count, zip_longest
from typing import NamedTuple

from counterpool.formats.roster import vocabulary
from counterpool.formats.roster.free_text import ParsedLine, parse_line
from counterpool.formats.roster.lines import PastedLine, lines_of
from counterpool.formats.roster.vocabulary import number_in
from counterpool.validation.errors import CounterpoolError

MAX_LENGTH = 100_000
MAX_ROWS = 1000
MAX_COLUMNS = 60

_TITLE = re.compile(r"#+ .*|(?:chapter|scene|act|session|part|episode|encounter|round|wave|day) \d+", re.I)

ColumnKey = int | str  # for a number: its label or, without one, its place among those of its line


class Doubt(StrEnum):
    """Why a row may not be an opponent."""

    HEADING = "Taken for a heading."
    TITLE = "Taken for a title."
    TOTAL = "Taken for a total."
    UNMARKED = "Is that its number, or part of a name or a title? Tick it if it is the number."


class PastedRow(NamedTuple):
    line: int
    cells: Sequence[str]
    doubt: Doubt | None = None


class PastedColumn(NamedTuple):
    head: str  # from the header, or the label that its numbers have
    cells: Sequence[str]  # of the rows that are not in doubt, if there are any


class PastedTable(NamedTuple):
    """Rows that all have a cell in every column."""

    rows: list[PastedRow]
    columns: list[PastedColumn]


def table_of(text: str, number_name: str) -> PastedTable:
    """Lay out a pasted list. `number_name` is the game's word for an opponent's number."""
    _check(len(text), MAX_LENGTH, "characters")
    lines, separator = lines_of(text)
    if not lines:
        raise CounterpoolError("There is nobody in that list. Give each line a name and a number, such as: Guard, 4")
    _check(len(lines), MAX_ROWS, "lines")
    header = _header(lines, number_name)
    if header or _has_columns(lines, separator, number_name):
        heads, rows = header.cells if header else [], _as_they_are(lines, header, number_name)
    else:
        heads, rows = _from_free_text(lines, number_name)
    _check(len(rows), MAX_ROWS, "names")
    if len(rows) > 1 and next(filter(None, rows[-1].cells), "").lower().rstrip(":") in ("total", "sum"):
        rows[-1] = rows[-1]._replace(doubt=Doubt.TOTAL)
    return _without_empty_columns(heads, rows)


def _check(size: int, limit: int, things: str) -> None:
    if size > limit:
        raise CounterpoolError(f"That list has {size:,} {things}, and the limit is {limit:,}.")


def _header(lines: list[PastedLine], number_name: str) -> PastedLine | None:
    """The line that names the columns. It has only words, and comes before any line with a number in a cell."""
    header = None
    for line in lines:
        filled = list(filter(None, line.cells))
        if any(number_in(cell, number_name) for cell in filled):
            return header if header and len(line.cells) <= len(header.cells) + 1 else None
        if len(filled) < 2 or any(vocabulary.is_a_placeholder(cell) or cell[-1].isdigit() for cell in filled):
            continue
        if any(vocabulary.is_a_label(cell, number_name) or cell.lower() == "name" for cell in filled):
            return line
        header = header or line
    return None


def _has_columns(lines: list[PastedLine], separator: str, number_name: str) -> bool:
    """Whether a list without a header has columns. With commas, all its lines must then be alike."""
    split = [line.cells for line in lines if len(line.cells) > 1]
    if separator in "\t|" and any(number_in(cell, number_name) for cells in split for cell in cells):
        return True
    if len(split) < 2 or len(set(map(len, split))) > 1 or len(split[0]) == 2:
        return False
    labels = [
        {(found := number_in(cell, number_name)) and found.label for cell in cells if cell}
        for cells in zip(*split, strict=True)
    ]
    return {""} in labels and all(len(each) < 2 for each in labels)


def _as_they_are(lines: list[PastedLine], header: PastedLine | None, number_name: str) -> list[PastedRow]:
    rows = []
    for line in lines:
        is_a_heading = header and (line.number < header.number or line.cells == header.cells)
        is_a_title = _TITLE.fullmatch("".join(line.cells)) and sum(map(bool, line.cells)) == 1
        rows.append(PastedRow(*line, Doubt.HEADING if is_a_heading else Doubt.TITLE if is_a_title else None))
    return rows


def _from_free_text(lines: list[PastedLine], number_name: str) -> tuple[list[str], list[PastedRow]]:
    """The heads and the rows: a name, a column for each kind of number, and notes."""
    parsed = _parsed(lines, number_name)
    numbers = [_by_column(reading, number_name) for _, reading in parsed]
    keys = list(dict.fromkeys(key for by_key in numbers for key in by_key))
    _check(len(keys), MAX_COLUMNS, "columns")
    unmarked = [reading.is_unmarked for _, reading in parsed if reading.numbers]
    are_most_marked = 2 * sum(unmarked) <= len(unmarked)
    rows = []
    for (line, reading), by_key in zip(parsed, numbers, strict=True):
        cells = [reading.name, *(by_key.get(key, "") for key in keys), reading.notes]
        rows.append(PastedRow(line.number, cells, _doubt_about(line, reading, are_most_marked=are_most_marked)))
    heads = [_head(key, [by_key.get(key, "") for by_key in numbers], number_name) for key in keys]
    return ["", *heads, ""], rows


def _parsed(lines: list[PastedLine], number_name: str) -> list[tuple[PastedLine, ParsedLine]]:
    has_pairs = any(len(line.cells) == 2 and number_in(line.cells[1], number_name) for line in lines)
    parsed = []
    for line in lines:
        lacks_its_number = has_pairs and line.cells[1:] == [""]
        readings = [ParsedLine(line.cells[0])] if lacks_its_number else parse_line(line.cells, number_name)
        parsed += [(line, reading) for reading in readings]
    return parsed


def _doubt_about(line: PastedLine, reading: ParsedLine, *, are_most_marked: bool) -> Doubt | None:
    if _TITLE.fullmatch(", ".join(line.cells)) or (reading.name.endswith(":") and not reading.numbers):
        return Doubt.TITLE
    return Doubt.UNMARKED if reading.is_unmarked and are_most_marked else None


def _head(key: ColumnKey, cells: list[str], number_name: str) -> str:
    if isinstance(key, str):
        return key.capitalize()
    has_the_games_label = key == 0 and any((found := number_in(cell, number_name)) and found.label for cell in cells)
    return number_name if has_the_games_label else ""


def _by_column(reading: ParsedLine, number_name: str) -> dict[ColumnKey, str]:
    """A line's numbers, by their label or else their place. One that has the game's own label comes first."""
    labelled = [
        (found.label.lower() if (found := number_in(cell, number_name)) else "", cell) for cell in reading.numbers
    ]
    places, cells = count(), dict[ColumnKey, str]()
    for label, cell in sorted(labelled, key=lambda each: each[0] != number_name.lower()):
        cells[next(places) if label in ("", number_name.lower(), *cells) else label] = cell
    return cells


def _without_empty_columns(heads: Sequence[str], rows: list[PastedRow]) -> PastedTable:
    places = sorted({place for row in rows for place, cell in enumerate(row.cells) if cell})
    _check(len(places), MAX_COLUMNS, "columns")

    def kept(cells: Sequence[str]) -> list[str]:
        return [cells[place] if place < len(cells) else "" for place in places]

    rows = [row._replace(cells=kept(row.cells)) for row in rows]
    columns = zip(*([row.cells for row in rows if not row.doubt] or [row.cells for row in rows]), strict=True)
    return PastedTable(rows, [PastedColumn(*each) for each in zip_longest(kept(heads), columns)])
