"""Random tables in text: Markdown, rows from a spreadsheet, or a plain list."""

import csv
import re
from collections.abc import Iterator
from itertools import groupby

from counterpool.formats.random_tables import lists
from counterpool.formats.random_tables.cells import Grid, dice_in, is_numbers_heading, read_grid
from counterpool.play.random_tables.ranges import read_ranges
from counterpool.play.random_tables.rolling import key_for, name_in
from counterpool.play.random_tables.table import MAX_KEPT_TABLES, RandomTable
from counterpool.validation.errors import CounterpoolError, quote

MAX_TEXT = 1_000_000

_HEADING = re.compile(r" {0,3}#{1,6}\s+(.*?)[\s#]*")
_BULLET = re.compile(r"\s*[-*+•◦‣]\s+(?:\[[ x]\] )?(.*)")
_NUMBERED = re.compile(r"\s*\d+(?: ?[-–—,] ?\d+)*\+?[.)]\s+(.*)")
_RULE = re.compile(r"[\s|:=+–—-]*[=–—-][\s|:=+–—-]*")
_BLOCK_ID = re.compile(r"\^([\w-]+)")
_FRONT_MATTER = re.compile(r"\A---\n.*?\n---\n", re.S)
_EMPHASIS = re.compile(r"(?<![\\\w])(\*\*|__|\*|_|`)(?=\S)(.+?)(?<=[^\s\\])\1(?!\w)")


def read_tables(text: str, dice: str = "") -> list[RandomTable]:
    """Every table in some text. `dice` are for the first, in place of any that it names."""
    if len(text) > MAX_TEXT:
        raise CounterpoolError(f"That is {len(text):,} characters, and the limit is {MAX_TEXT:,}.")
    text = _FRONT_MATTER.sub("", re.sub(r"\r\n?", "\n", text).lstrip("\ufeff\n"))
    found = list(_grids(text))
    if not found:
        raise CounterpoolError("There is no table here. Give a list, or rows that start with numbers.")
    if len(found) > MAX_KEPT_TABLES:
        raise CounterpoolError(f"There are {len(found):,} tables here, and the limit is {MAX_KEPT_TABLES}.")
    names = {key_for(block_id): grid.name for grid, block_id in found if block_id}
    tables = []
    for place, (grid, _) in enumerate(found):
        rows = [[_by_name(cell, names) for cell in row] for row in grid.rows]
        try:
            tables.append(read_grid(grid._replace(rows=rows, dice=grid.dice if place else dice or grid.dice)).table)
        except CounterpoolError as error:
            which = quote(grid.name) if grid.name else f"table {place + 1}"
            raise CounterpoolError(f"In {which}: {error}" if len(found) > 1 else str(error)) from None
    return tables


def write_table(table: RandomTable) -> str:
    """A table as text that reads back the same, without its name."""
    escaped = (re.sub(r"[\\|*_`<]|\](?=\()", r"\\\g<0>", row.text) for row in table.rows)
    rows = (f"| {row.numbers} | {text} |" for row, text in zip(table.rows, escaped, strict=True))
    return "\n".join([f"| dice: {table.dice} | Result |", *rows])


def _by_name(cell: str, names: dict[str, str]) -> str:
    """A cell whose links to blocks, such as `[[Docks^loot]]`, name their tables instead."""
    return re.sub(r"(?<=\[\[)[^\[\]|]*\^[\w-]+", lambda link: names.get(key_for(name_in(link[0])), link[0]), cell)


def _grids(text: str) -> Iterator[tuple[Grid, str]]:
    """Each table's cells, with the id of its block if it has one."""
    if rows := _from_a_spreadsheet(text):
        yield Grid("", rows), ""
        return
    sections: list[tuple[str, list[str]]] = [("", [])]
    for line in text.split("\n"):
        line = re.sub(r"^(?:> ?)+(?![=\d])", "", line)
        if heading := _HEADING.fullmatch(line):
            sections.append((_without_markup(heading[1]), []))
        elif not line.startswith("```"):
            sections[-1][1].append(line)
    found = [each for name, lines in sections for each in _marked_up(name, lines)]
    yield from found
    for name, lines in () if found else sections:
        if rows := _from_a_spreadsheet("\n".join(lines)):
            yield Grid(name, rows), ""
        elif items := [line for line in lines if line.strip() and not _RULE.fullmatch(line)]:
            yield Grid(name, lists.cells_of_items(items), lists.has_heading(items)), ""


def _from_a_spreadsheet(text: str) -> list[list[str]]:
    """The rows of tab-separated or comma-separated text, or none if it is not that."""
    lines = re.sub(r"\Asep=.\n", "", text).splitlines(keepends=True)
    for delimiter in "\t;,":
        try:
            rows = [row for row in csv.reader(lines, delimiter=delimiter, skipinitialspace=True) if any(row)]
        except csv.Error:
            continue
        filled = [[cell.strip() for cell in row if cell.strip()] for row in rows]
        numbered = sum(len(cells) > 1 and bool(read_ranges(cells[0])) for cells in filled)
        heading = next((cells for cells in filled[:5] if len(cells) > 1 and is_numbers_heading(cells[0])), [])
        has_columns = delimiter == "\t" and 2 * sum(len(cells) > 1 for cells in filled) > len(rows)
        if (heading or has_columns or 2 * numbered > len(rows)) and not any(map(_HEADING.fullmatch, text.split("\n"))):
            return rows if delimiter == "\t" else [_rejoined(row, rows, heading, delimiter) for row in rows]
    return []


def _rejoined(row: list[str], rows: list[list[str]], heading: list[str], delimiter: str) -> list[str]:
    """A row whose last cell has back the commas that were typed in it without quotes."""
    width = max(2, min(len(each) for each in rows if len(each) > 1), len(heading))
    return [*row[: width - 1], f"{delimiter} ".join(filter(None, row[width - 1 :]))] if len(row) > width else row


def _marked_up(name: str, lines: list[str]) -> Iterator[tuple[Grid, str]]:
    """The Markdown tables of one section or, if it has none, its list."""
    blocks = [(is_a_table, list(block)) for is_a_table, block in groupby(lines, _has_columns)]
    is_first = True
    for place, (is_a_table, block) in enumerate(blocks):
        if is_a_table and len(block) > 1:
            after = blocks[place + 1][1] if place + 1 < len(blocks) else []
            block_id, before = _block_id(after), blocks[place - 1][1] if place else []
            rows = [_cells(line) for line in block if not _RULE.fullmatch(line)]
            is_headed = bool(_RULE.fullmatch(block[1]))
            title = (name if is_first else "") or _caption(before) or block_id
            yield Grid(title, rows, is_headed and any(rows[0])), block_id
            is_first = False
    if is_first and (rows := _list_in(lines)):
        lead = next((line for line in lines if line.strip()), "")
        is_introduced = not (_BULLET.fullmatch(lead) or _NUMBERED.fullmatch(lead))
        dice = dice_in(lead) if is_introduced and len(lead) < 80 else ""
        yield Grid(name or (_caption([lead]) if is_introduced else ""), rows, False, dice), _block_id(lines[::-1])


def _has_columns(line: str) -> bool:
    return bool(re.search(r"(?<!\\)\|", re.sub(r"\[\[.*?\]\]|`[^`]*`", "", line)))


def _block_id(lines: list[str]) -> str:
    found = _BLOCK_ID.fullmatch(next((line.strip() for line in lines if line.strip()), ""))
    return found[1] if found else ""


def _caption(before: list[str]) -> str:
    """The line above a table, if it is a title and not a sentence."""
    line = _without_markup(next((line for line in reversed(before) if line.strip()), "")).rstrip(":")
    return line if len(line) < 60 and not re.search(r"[.!?]$|^\^|\[\[", line) else ""


def _cells(line: str) -> list[str]:
    cells = re.findall(r"(?:^|\|)((?:\[\[.*?\]\]|`[^`]*`|\\.|[^|])*)", line.strip().removeprefix("|"))
    return [_without_markup(cell) for cell in cells]


def _list_in(lines: list[str]) -> list[list[str]]:
    """The rows of a list with bullets or, if its items are all numbered 1, of such a list."""
    bullets = [found[1] for line in lines if (found := _BULLET.fullmatch(line)) and not _RULE.fullmatch(line)]
    numbered = [line for line in lines if _NUMBERED.fullmatch(line)]
    if len(numbered) > len(bullets):
        if len(numbered) > 1 and len({line.split()[0] for line in numbered}) == 1:
            return [[_without_markup(line.split(maxsplit=1)[1])] for line in numbered]
        first, last = lines.index(numbered[0]), len(lines) - lines[::-1].index(numbered[-1])
        is_all_of_it = all(
            not line.strip() or not line.strip()[0].isdigit() for line in (*lines[:first], *lines[last:])
        )
        items = [line for line in lines[first:last] if line.strip()] if is_all_of_it else []
    else:
        items = bullets
    marked = [" " * item[:1].isspace() + _without_markup(item) for item in items]
    return lists.cells_of_items(marked, is_heading_known=True) if len(items) > 1 else []


def _without_markup(text: str) -> str:
    """Markdown's words. A link within the file becomes a wiki's link, which may name a table."""
    text = re.sub(r"(?<!\\)<br ?/?>", " ", text)
    text = re.sub(r"(?<![\[\\])\[([^\[\]]*[^\[\]\\])\]\(#([^()\s]+)\)", r"[[\2|\1]]", text)
    text = re.sub(r"(?<![\[\\])\[([^\[\]]*[^\[\]\\])\]\([^()\s]+\)", r"\1", text)
    while (plainer := _EMPHASIS.sub(r"\2", text)) != text:
        text = plainer
    return re.sub(r"\\([^\w\s]|_)", r"\1", text).strip()
