"""The tables and lists in a Markdown note, as cells. Prose around them is passed over."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from counterpool.formats.random_tables.lists import cells_of_items

_HEADING = re.compile(r" {0,3}#{1,6}\s+(.*?)[\s#]*")
_UNDERLINED = re.compile(r"(?:\A|(?<=\n\n))([^\n|]+)\n(?:={3,}|-{3,}) *$", re.M)
_COMMENT = re.compile(r"(?<!\\)(?:%%.*?%%|<!--.*?-->)|\A---\n.*?\n---\n|^```[^\n]*", re.S | re.M)
_QUOTED = re.compile(r"^(?:> ?)+(?![=\d])(?P<callout>\[!\w+\][+-]? ?)?", re.M)
_ITEM = re.compile(
    r"(?P<indent>\s*)(?:[-*+•◦‣]\s+(?:\[[ x]\] )?|(?=(?P<number>\d+(?: ?[-–—,] ?\d+)*\+?[.)])\s))(?P<text>.*)"
)
_RULE = re.compile(r"[\s|:=+–—-]*[=–—-][\s|:=+–—-]*")
_BLOCK_ID = re.compile(r"(?:.*\s)?\^([\w-]+)")
_EMPHASIS = re.compile(r"(?<![\\\w])(\*\*|__|\*|_|`)(?=\S)(.+?)(?<=[^\s\\])\1(?!\w)")
LONGEST_CAPTION = 80


class Section(NamedTuple):
    heading: str
    lines: list[str]


class Block(NamedTuple):
    """A table or a list. Its `lead` is the line above it, and its `id` is Obsidian's."""

    rows: list[list[str]]
    is_a_table: bool
    has_heading: bool
    lead: str
    id: str


def without_comments(text: str) -> str:
    """A note without its front matter, its fences, and the comments that its readers would not see."""
    return _COMMENT.sub("", text)


def sections(text: str) -> list[Section]:
    text = _QUOTED.sub(lambda quoted: "# " if quoted["callout"] else "", text)
    found = [Section("", [])]
    for line in _UNDERLINED.sub(r"# \1", text).split("\n"):
        if heading := _HEADING.fullmatch(line):
            found.append(Section(without_markup(heading[1]) or found[-1].heading, []))
        else:
            found[-1].lines.append(line)
    return found


def has_headings(text: str) -> bool:
    return any(map(_HEADING.fullmatch, text.split("\n")))


def is_a_rule(line: str) -> bool:
    return bool(_RULE.fullmatch(line))


def blocks(lines: list[str]) -> Iterator[Block]:
    runs = [(has_columns, list(run)) for has_columns, run in groupby(lines, _has_columns)]
    prose: list[str] = []
    for place, (has_columns, run) in enumerate(runs):
        if not (has_columns and len(run) > 1):
            prose += run
            continue
        yield from _lists(prose)
        rows = [_cells(line) for line in run if not is_a_rule(line)]
        after = runs[place + 1][1] if place + 1 < len(runs) else []
        yield Block(rows, True, is_a_rule(run[1]) and any(rows[0]), _first(prose[::-1]), _id_in(_first(after)))
        prose = []
    yield from _lists(prose)


def without_markup(text: str) -> str:
    """Markdown's words. A link within the note becomes a wiki's link, which may name a table."""
    text = re.sub(r"(?<!\\)<br ?/?>", " ", text)
    text = re.sub(r"(?<![\[\\])\[([^\[\]]*[^\[\]\\])\]\(#([^()\s]+)\)", r"[[\2|\1]]", text)
    text = re.sub(r"(?<![\[\\])\[([^\[\]]*[^\[\]\\])\]\([^()\s]+\)", r"\1", text)
    while (plainer := _EMPHASIS.sub(r"\2", text)) != text:
        text = plainer
    return re.sub(r"\\([^\w\s]|_)", r"\1", text).strip()


def _first(lines: list[str]) -> str:
    return without_markup(next((line for line in lines if line.strip()), ""))


def _id_in(line: str) -> str:
    found = _BLOCK_ID.fullmatch(line)
    return found[1] if found else ""


def _has_columns(line: str) -> bool:
    return bool(re.search(r"(?<!\\)\|", re.sub(r"\[\[.*?\]\]|`[^`]*`", "", line)))


def _cells(line: str) -> list[str]:
    cells = re.findall(r"(?:^|\|)((?:\[\[.*?\]\]|`[^`]*`|\\.|[^|])*)", line.strip().removeprefix("|"))
    return [without_markup(cell) for cell in cells]


def _lists(lines: list[str]) -> Iterator[Block]:
    start = 0
    while start < len(lines):
        if is_a_rule(lines[start]) or not _ITEM.fullmatch(lines[start]):
            start += 1
            continue
        items, end = _items(lines, start)
        carries_on = not re.match(r"\W*1?\D", items[0]) and any(line[:1].isdigit() for line in lines[:start])
        if len(items) > 1 and not (carries_on and lines[start].lstrip()[0].isdigit()):  # from plain numbered lines
            block_id = _id_in(items[-1]) or _id_in(_first(lines[end:]))
            yield Block(
                cells_of_items(items, is_heading_known=True), False, False, _first(lines[:start][::-1]), block_id
            )
        start = end


def _items(lines: list[str], start: int) -> tuple[list[str], int]:
    """The items of the list that starts at a line, and where it ends. What is indented joins the item above it."""
    items: list[str] = []
    numbers: list[str] = []
    margin, end = len(lines[start]) - len(lines[start].lstrip()), start
    for end in range(start, len(lines) + 1):
        line = lines[end] if end < len(lines) else "-"
        item, is_inner = _ITEM.fullmatch(line), len(line) - len(line.lstrip()) > margin
        follows_a_gap = end > start and not lines[end - 1].strip()
        if not line.strip():
            continue
        if is_a_rule(line) or (follows_a_gap and not (item or is_inner or line[0].isdigit())):
            break
        if item and not (
            is_inner and (not item["number"] or item["number"][:-1] == "1" or len(item["indent"]) > margin + 1)
        ):
            items.append(item["text"])
            numbers.append(item["number"] or "")
        elif not item and not is_inner and numbers[-1] and line[0].isdigit():
            items.append(line)
        else:
            items[-1] += f"; {item['text']}" if item else f" {line.strip()}"
    is_numbered_lazily = len(set(numbers)) == 1 and len(numbers) == len(items)  # Markdown allows "1." for every item.
    return [without_markup(item.removeprefix(numbers[0]) if is_numbered_lazily else item) for item in items], end
