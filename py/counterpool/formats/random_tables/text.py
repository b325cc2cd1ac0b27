"""Random tables in text: Markdown, rows from a spreadsheet, or a plain list."""

import csv
import re
from collections.abc import Iterator

from counterpool.formats.random_tables import lists, markdown
from counterpool.formats.random_tables.cells import (
    Grid,
    dice_in,
    is_numbers_heading,
    read_grid,
    says_to_roll,
    without_dice,
)
from counterpool.play.random_tables.ranges import read_ranges
from counterpool.play.random_tables.rolling import key_for, name_in
from counterpool.play.random_tables.table import MAX_KEPT_TABLES, RandomTable
from counterpool.validation.errors import CounterpoolError, quote

MAX_TEXT = 1_000_000
MAX_LINE = 10_000


def read_tables(text: str, dice: str = "") -> list[RandomTable]:
    """Every table in some text. `dice` are for the first, in place of any that it names."""
    if len(text) > MAX_TEXT:
        raise CounterpoolError(f"That is {len(text):,} characters, and the limit is {MAX_TEXT:,}.")
    lines = re.split(r"\r\n?|\n", text.lstrip("\ufeff"))
    if (longest := max(map(len, lines))) > MAX_LINE:
        raise CounterpoolError(f"One line has {longest:,} characters, and the limit is {MAX_LINE:,}.")
    text = re.sub(r"\n{3,}", "\n\n", "\n".join(line.rstrip(" ") for line in lines)).lstrip("\n")
    found = list(_grids(markdown.without_comments(text)))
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
    escaped = (re.sub(r"[\\|*_`<%]|\](?=\()", r"\\\g<0>", row.text) for row in table.rows)
    rows = (f"| {row.numbers} | {text} |" for row, text in zip(table.rows, escaped, strict=True))
    return "\n".join([f"| dice: {table.dice} | Result |", *rows])


def _by_name(cell: str, names: dict[str, str]) -> str:
    """A cell whose links to blocks, such as `[[Docks^loot]]`, name their tables instead."""
    return re.sub(r"(?<=\[\[)[^\[\]|]*\^[\w-]+", lambda link: names.get(key_for(name_in(link[0])), link[0]), cell)


def _grids(text: str) -> Iterator[tuple[Grid, str]]:
    """Each table's cells, with the id of its block if it has one."""
    if not markdown.has_headings(text) and (rows := _from_a_spreadsheet(text)):
        yield Grid("", rows), ""
        return
    marked = [(section, list(markdown.blocks(section.lines))) for section in markdown.sections(text)]
    has_markup = any(blocks for _, blocks in marked)
    for section, blocks in marked:
        if blocks:
            yield from _marked_up(section.heading, blocks)
        elif rows := _from_a_spreadsheet("\n".join(section.lines)):
            yield Grid(section.heading, rows), ""
        else:  # In a note that has marked lists, other lines are prose unless they are numbered.
            yield from ((grid, "") for grid in _plain(section) if not has_markup or lists.is_numbered(grid.rows))


def _marked_up(heading: str, blocks: list[markdown.Block]) -> Iterator[tuple[Grid, str]]:
    """A section's tables, and then its lists. Beside a table, a list is prose unless a caption introduces it."""
    tables = [block for block in blocks if block.is_a_table]
    kept = tables + [block for block in blocks if not block.is_a_table and (block.lead.endswith(":") or not tables)]
    for place, block in enumerate(kept):
        is_a_title = len(block.lead) < markdown.LONGEST_CAPTION and not re.search(r"[.!?]$|^\^|\[\[", block.lead)
        caption = without_dice(block.lead.rstrip(":")) if is_a_title else ""
        is_the_sections = not place and (len(kept) == 1 or block.is_a_table or not caption)
        name = (heading if is_the_sections else "") or caption or block.id
        names_dice = is_a_title or re.search(r"\b[Rr]oll (?:an? )?\d*[dD][\d%]", block.lead)
        has_its_own = block.is_a_table and any(map(dice_in, block.rows[0]))
        yield (
            Grid(name, block.rows, block.has_heading, dice_in(block.lead) if names_dice and not has_its_own else ""),
            block.id,
        )


def _plain(section: markdown.Section) -> Iterator[Grid]:
    """Lines with no markup. A caption after an empty line starts another list."""
    text = "\n".join(line for line in section.lines if not markdown.is_a_rule(line))
    parts = [part for part in re.split(r"\n\s*\n(?=[^\n]+:\n)", text) if part.strip()]
    for part in parts:
        items = [" " * line[0].isspace() + markdown.without_markup(line) for line in part.split("\n") if line.strip()]
        yield Grid(section.heading if len(parts) == 1 else "", lists.cells_of_items(items), lists.has_heading(items))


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
        heading = heading or next((cells for cells in filled[:1] if len(cells) > 1 and says_to_roll(cells[-1])), [])
        has_columns = delimiter == "\t" and 2 * sum(len(cells) > 1 for cells in filled) > len(rows)
        if has_columns and not (heading or numbered):
            raise CounterpoolError(
                f"Is {quote(' '.join(filled[0]))} a heading or a row? Add a first column that numbers the rows."
            )
        if heading or has_columns or 2 * numbered > len(rows):
            return rows if delimiter == "\t" else [_rejoined(row, rows, heading, delimiter) for row in rows]
    return []


def _rejoined(row: list[str], rows: list[list[str]], heading: list[str], delimiter: str) -> list[str]:
    """A row whose last cell has back the commas that were typed in it without quotes."""
    width = max(2, min(len(each) for each in rows if len(each) > 1), len(heading))
    return [*row[: width - 1], f"{delimiter} ".join(filter(None, row[width - 1 :]))] if len(row) > width else row
