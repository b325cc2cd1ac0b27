"""Lays a pasted list out as a table: its own columns where it has them, and else a name, numbers and notes."""

import re
from collections.abc import Sequence
from enum import StrEnum
from itertools import count, zip_longest
from typing import NamedTuple

from counterpool.formats.roster import vocabulary
from counterpool.formats.roster.jottings import Jotting, jottings_in
from counterpool.formats.roster.lines import PastedLine, lines_of
from counterpool.formats.roster.vocabulary import number_in
from counterpool.validation.errors import CounterpoolError

MAX_LENGTH = 100_000
MAX_ROWS = 1000
MAX_COLUMNS = 60

_TITLE = re.compile(r"#+ .*|(?:chapter|scene|act|session|part|episode|encounter|round|wave|day) \d+", re.I)
_NO_NUMBER_YET = ("tbd", "?", "-", "n/a")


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


def table_of(text: str, what: str) -> PastedTable:
    """Lay out a pasted list. `what` is the game's word for an opponent's number."""
    _check(len(text), MAX_LENGTH, "characters")
    lines, separator = lines_of(text)
    if not lines:
        raise CounterpoolError("There is nobody in that list. Give each line a name and a number, such as: Guard, 4")
    _check(len(lines), MAX_ROWS, "lines")
    header = _header(lines, what)
    if header or _has_columns(lines, separator, what):
        heads, rows = header.cells if header else [], _as_they_are(lines, header, what)
    else:
        heads, rows = _from_jottings(lines, what)
    _check(len(rows), MAX_ROWS, "names")
    if len(rows) > 1 and next(filter(None, rows[-1].cells), "").lower().rstrip(":") in ("total", "sum"):
        rows[-1] = rows[-1]._replace(doubt=Doubt.TOTAL)
    return _without_empty_columns(heads, rows)


def _check(size: int, limit: int, what: str) -> None:
    if size > limit:
        raise CounterpoolError(f"That list has {size:,} {what}, and the limit is {limit:,}.")


def _header(lines: list[PastedLine], what: str) -> PastedLine | None:
    """The line that names the columns. It has only words, and comes before any line with a number in a cell."""
    header = None
    for line in lines:
        filled = list(filter(None, line.cells))
        if any(number_in(cell, what) for cell in filled):
            return header if header and len(line.cells) <= len(header.cells) + 1 else None
        if len(filled) < 2 or any(cell.lower() in _NO_NUMBER_YET or cell[-1].isdigit() for cell in filled):
            continue
        if any(vocabulary.is_a_label(cell, what) or cell.lower() == "name" for cell in filled):
            return line
        header = header or line
    return None


def _has_columns(lines: list[PastedLine], separator: str, what: str) -> bool:
    """Whether a list without a header has columns. With commas, all its lines must then be alike."""
    split = [line.cells for line in lines if len(line.cells) > 1]
    if separator in "\t|" and any(number_in(cell, what) for cells in split for cell in cells):
        return True
    if len(split) < 2 or len(set(map(len, split))) > 1 or len(split[0]) == 2:
        return False
    labels = [
        {(found := number_in(cell, what)) and found.label for cell in cells if cell}
        for cells in zip(*split, strict=True)
    ]
    return {""} in labels and all(len(each) < 2 for each in labels)


def _as_they_are(lines: list[PastedLine], header: PastedLine | None, what: str) -> list[PastedRow]:
    rows = []
    for line in lines:
        is_a_heading = header and (line.number < header.number or line.cells == header.cells)
        is_a_title = _TITLE.fullmatch("".join(line.cells)) and sum(map(bool, line.cells)) == 1
        rows.append(PastedRow(*line, Doubt.HEADING if is_a_heading else Doubt.TITLE if is_a_title else None))
    return rows


def _from_jottings(lines: list[PastedLine], what: str) -> tuple[list[str], list[PastedRow]]:
    """The heads and the rows. Numbers share a column if they have the same label, or have none and the same place."""
    has_pairs = any(len(line.cells) == 2 and number_in(line.cells[1], what) for line in lines)
    found = []
    for line in lines:
        lacks_its_number = has_pairs and line.cells[1:] == [""]
        jottings = [Jotting(line.cells[0])] if lacks_its_number else jottings_in(line.cells, what)
        found += [(line, jotting) for jotting in jottings]
    numbers = [_by_column(jotting, what) for _, jotting in found]
    keys = list(dict.fromkeys(key for each in numbers for key in each))
    _check(len(keys), MAX_COLUMNS, "columns")
    most_are_marked = 2 * sum(not each.is_unmarked for _, each in found if each.numbers) >= sum(map(bool, numbers))
    rows = []
    for (line, jotting), each in zip(found, numbers, strict=True):
        doubt = Doubt.UNMARKED if jotting.is_unmarked and most_are_marked else None
        is_a_title = _TITLE.fullmatch(", ".join(line.cells)) or (jotting.name.endswith(":") and not each)
        cells = [jotting.name, *(each.get(key, "") for key in keys), jotting.notes]
        rows.append(PastedRow(line.number, cells, Doubt.TITLE if is_a_title else doubt))
    has_own_label = any((cell := number_in(each.get(0, ""), what)) and cell.label for each in numbers)
    heads = [key.capitalize() if isinstance(key, str) else what * (key == 0 and has_own_label) for key in keys]
    return ["", *heads, ""], rows


def _by_column(jotting: Jotting, what: str) -> dict[int | str, str]:
    """A line's numbers, by their label or else their place. One that has the game's own label comes first."""
    labelled = [(found.label.lower() if (found := number_in(cell, what)) else "", cell) for cell in jotting.numbers]
    places, cells = count(), dict[int | str, str]()
    for label, cell in sorted(labelled, key=lambda each: each[0] != what.lower()):
        cells[next(places) if label in ("", what.lower(), *cells) else label] = cell
    return cells


def _without_empty_columns(heads: Sequence[str], rows: list[PastedRow]) -> PastedTable:
    places = sorted({place for row in rows for place, cell in enumerate(row.cells) if cell})
    _check(len(places), MAX_COLUMNS, "columns")

    def kept(cells: Sequence[str]) -> list[str]:
        return [cells[place] if place < len(cells) else "" for place in places]

    rows = [row._replace(cells=kept(row.cells)) for row in rows]
    columns = zip(*([row.cells for row in rows if not row.doubt] or [row.cells for row in rows]), strict=True)
    return PastedTable(rows, [PastedColumn(*each) for each in zip_longest(kept(heads), columns)])
