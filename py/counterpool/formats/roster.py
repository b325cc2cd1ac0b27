"""Reading a list of opponents pasted from a spreadsheet or from notes."""

import csv
import io
import re
from typing import NamedTuple

from counterpool.formats.entities import MAX_NOTES
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError, quote

MAX_LENGTH = 100_000
MAX_ROWS = 1000
LONGEST_NOTE = 2 * checks.MAX_NAME

_NUMBER = re.compile(r"[+-]?\d+(?:[.,]\d+)?")
_NOTE = re.compile(r"(?P<name>.+?)(?: ?[:=,;(] ?| [-–—] | )(?P<number>[+\-−–]?\d+(?:\.\d+)?)\)?\.?")
_BETWEEN_NOTES = re.compile(r"(?<=[\d)])(?:[,;] ?(?:and )?| and )(?=[^\d ])")  # a comma or "and", after a number
_BULLET = re.compile(r"^(?:[-*•]|\d+[.)]) ")
_RULING = re.compile(r"[-:]*|sep=.?|```\w*")
_NAME_HEADS = ("name", "opponent", "enemy", "npc", "monster", "challenge", "obstacle", "task")
_NOTE_HEADS = ("note", "notes", "comment", "comments", "description", "remarks")
_NUMBER_HEADS = ("pain", "difficulty", "number", "dice", "rank", "value", "pool", "level")


class RosterEntry(NamedTuple):
    name: str
    number: int
    notes: str = ""


class Roster(NamedTuple):
    """The opponents in a pasted list. `left_out` are lines taken for a heading or a total, for the user to check."""

    entries: list[RosterEntry]
    left_out: list[str]


class _Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def text(self) -> str:
        return ", ".join(cell for cell in self.cells if cell)


class _Columns(NamedTuple):
    name: int
    number: int


def read_roster(text: str, what: str, *, signed: bool = False) -> Roster:
    """Read each name and its number from a pasted list. One bad line refuses the lot.

    `what` names the number, as a header might. A `signed` number is a difficulty, which may be written negative.
    """
    if len(text) > MAX_LENGTH:
        raise CounterpoolError(f"That list has {len(text):,} characters, and the limit is {MAX_LENGTH:,}.")
    rows = _rows(re.sub(r"\r+\n?", "\n", text.lstrip("\ufeff")))
    headings, columns = _headings(rows, what)
    roster = Roster([], [])
    for row in rows:
        if row.cells in headings:
            roster.left_out.append(row.text)
            continue
        try:
            notes = checks.lines(_notes(row, columns, headings), "The notes", MAX_NOTES)
            for name, number in _pairs(row.cells, columns, what):
                if row is rows[-1] and roster.entries and name.lower().rstrip(":") in ("total", "sum"):
                    roster.left_out.append(row.text)
                else:
                    checked_name = checks.text(name, "The name", required=True)
                    roster.entries.append(RosterEntry(checked_name, read_size(number, what, signed=signed), notes))
        except CounterpoolError as error:
            raise CounterpoolError(f"Line {row.line}, {quote(row.text)}: {error} Nothing was added.") from None
    if not roster.entries:
        raise CounterpoolError("There is nobody in that list. Give each line a name and a number, such as: Guard, 4")
    if len(roster.entries) > MAX_ROWS:
        raise CounterpoolError(f"That list has {len(roster.entries):,} names, and the limit is {MAX_ROWS:,}.")
    return roster


def read_size(number: str, what: str, *, signed: bool) -> int:
    digits = re.sub(r"[.,]0{1,2}$", "", checks.plain(number).strip())
    return checks.whole(digits.removeprefix("-") if signed else digits, what)


def _rows(text: str) -> list[_Row]:
    """The lines that hold anything, split at the separator that most lines use."""
    unquoted = re.sub(r'"[^"\n]*"', "", text).split("\n")
    separator = max("\t;|,", key=lambda mark: sum(mark in line for line in unquoted))
    text = re.sub(rf'" +(?={re.escape(separator)}|$)', '"', text, flags=re.M)
    try:
        rows = _csv_rows(text, separator)
    except csv.Error:  # Some of its quotes are a nickname's, and not a spreadsheet's.
        rows = [_Row(number, _cells(line, separator)) for number, line in enumerate(text.split("\n"), 1)]
    tidy = (_Row(row.line, [" ".join(cell.split()) for cell in row.cells]) for row in rows)
    return [row for row in tidy if not _RULING.fullmatch("".join(row.cells))]


def _csv_rows(text: str, separator: str) -> list[_Row]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    return [_Row(reader.line_num, cells) for cells in reader]


def _cells(line: str, separator: str) -> list[str]:
    try:
        return [cell for row in _csv_rows(line, separator) for cell in row.cells]
    except csv.Error:
        return line.split(separator)


def _headings(rows: list[_Row], what: str) -> tuple[list[list[str]], _Columns | None]:
    """The rows above the first that has a number, if they end in a header; and the columns that it names."""
    above = []
    for row in rows:
        if any(map(_is_number, row.cells[1:])):
            break
        above.append(row.cells)
        if columns := _columns(row.cells, what):
            return above, columns
    has_other_words = rows and sum(map(bool, rows[0].cells)) > 1 and not re.search(r"\d", rows[0].text)
    return [rows[0].cells] if has_other_words else [], None


def _columns(cells: list[str], what: str) -> _Columns | None:
    heads = [checks.plain(cell).lower() for cell in cells]
    number = next((heads.index(head) for head in (what.lower(), *_NUMBER_HEADS) if head in heads), None)
    others = [place for place, head in enumerate(heads) if head and place != number]
    if number is None or not others or any(map(_is_number, heads)):
        return None
    name = next((place for place in others if heads[place] in _NAME_HEADS), others[0])
    return _Columns(name, number)


def _is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(checks.plain(cell)))


def _notes(row: _Row, columns: _Columns | None, headings: list[list[str]]) -> str:
    """A row's notes: its other columns, each under its heading unless that is "Notes".

    Without named columns, they are whatever follows the number.
    """
    if columns and max(columns) < len(row.cells):
        heads = headings[-1]
        lines = [
            f"{head}: {cell}" if head and head.lower() not in _NOTE_HEADS else cell
            for place, (head, cell) in enumerate(zip(heads, row.cells, strict=False))
            if cell and place not in columns
        ]
        return ", ".join(filter(None, ["\n".join(lines), *row.cells[len(heads) :]]))
    filled = [cell for cell in row.cells if cell]
    place = next((place for place, cell in enumerate(filled) if _is_number(cell)), len(filled))
    return ", ".join(filled[max(place, 1) + 1 :])


def _pairs(cells: list[str], columns: _Columns | None, what: str) -> list[tuple[str, str]]:
    """The names and numbers on one line."""
    if columns and max(columns) < len(cells):
        return [(cells[columns.name], cells[columns.number])]
    numbers = [cell for cell in cells if _is_number(cell)]
    words = [cell for cell in cells if cell and not _is_number(cell)]
    if len(numbers) > 1:
        raise CounterpoolError(f"It has {len(numbers)} numbers. Keep one, or add a header such as: Name, {what}.")
    if numbers and words:
        before = [cell for cell in cells[: cells.index(numbers[0])] if cell]
        return [(_BULLET.sub("", ", ".join(before) or words[0]), numbers[0])]
    return _noted_pairs(_BULLET.sub("", ", ".join(words)), what)


def _noted_pairs(line: str, what: str) -> list[tuple[str, str]]:
    """The names and numbers in a line of free text.

    It holds several, as in "Thug 4, Sniper 6 and Wolf 3", only if each piece reads as one by itself.
    """
    pieces = _BETWEEN_NOTES.split(line)
    pairs = [pair for piece in pieces if (pair := _noted_pair(piece, what))]
    goes_on_in_small_letters = line[:1].isupper() and any(piece[:1].islower() for piece in pieces)
    has_a_label_for_a_name = any(name.lower() in (what.lower(), *_NUMBER_HEADS) for name, _ in pairs)
    if len(pairs) == len(pieces) > 1 and not (goes_on_in_small_letters or has_a_label_for_a_name):
        return pairs
    if pair := _noted_pair(line, what):
        return [pair]
    raise CounterpoolError("It needs a name and a number, such as: Guard, 4.")


def _noted_pair(note: str, what: str) -> tuple[str, str] | None:
    found = _NOTE.fullmatch(note) if len(note) <= LONGEST_NOTE else None
    if found is None:
        return None
    return re.sub(rf"[ :,(–—-]+{re.escape(what)}$", "", found["name"], flags=re.I), found["number"]
