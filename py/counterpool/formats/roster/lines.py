"""Cuts pasted text into lines and cells, without the bullets and the emphasis that notes have."""

import csv
import io
import re
from typing import NamedTuple

_WIDE_MARKS = str.maketrans("，、；：｜（）", ",,;:|()")
_BULLET = r"^ *(?:[-*+•◦▪●○·‣–—>\uf0b7\uf0a7]|o(?=\t)|\d+[.)])"
_EMPHASIS = re.compile(r"(?<![\w*`])(\*{1,3}|_{1,3}|`)(?=[^\s*_`])([^\t\n*_`]{1,240})(?<=\S)\1(?![^\W\d])")
_RULING = re.compile(r"[-:=_*]*|sep=.?|```\w*")


class PastedLine(NamedTuple):
    number: int
    cells: list[str]


def lines_of(text: str) -> tuple[list[PastedLine], str]:
    """The lines that hold anything, and the separator that they were split at, which is the one that most use."""
    text = _without_marks(re.sub(r"\r+\n?", "\n", text.lstrip("\ufeff")).translate(_WIDE_MARKS))
    text = _with_tabs_for_gaps(text)
    unquoted = re.sub(r'"[^"\n]*"', "", text).split("\n")
    separator = max("\t;|,", key=lambda mark: sum(mark in line for line in unquoted))
    text = re.sub(rf'" +(?={re.escape(separator)}|$)', '"', text, flags=re.M)
    try:
        lines = _as_csv(text, separator)
    except csv.Error:  # Some of its quotes are a nickname's, and not a spreadsheet's.
        lines = [PastedLine(number, _cells(line, separator)) for number, line in enumerate(text.split("\n"), 1)]
    tidy = (PastedLine(line.number, [" ".join(cell.split()) for cell in line.cells]) for line in lines)
    return [line for line in tidy if not _RULING.fullmatch("".join(line.cells))], separator


def _without_marks(text: str) -> str:
    # A tab after a bullet is a word processor's, unless other lines show that the bullets are a column.
    is_a_column = any("\t" in line and not re.match(rf"{_BULLET}\t", line) for line in text.split("\n"))
    gap = "[ \xa0]+" if is_a_column else "[ \xa0\t]+"
    text = re.sub(rf"{_BULLET}{gap}(?:\[[ xX]\] )?|^•", "", text, flags=re.M)
    return _EMPHASIS.sub(r"\2", text)


def _with_tabs_for_gaps(text: str) -> str:
    """Put tabs between columns that are lined up with spaces."""
    rows = [re.split("  +", line.strip()) for line in text.split("\n")]
    are_lined_up = sum(len(row) > 2 for row in rows) > 1 and not re.search(r"[\t|]|[,;]  ", text)
    return "\n".join(map("\t".join, rows)) if are_lined_up else text


def _as_csv(text: str, separator: str) -> list[PastedLine]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    return [PastedLine(reader.line_num, cells) for cells in reader]


def _cells(line: str, separator: str) -> list[str]:
    try:
        return [cell for row in _as_csv(line, separator) for cell in row.cells]
    except csv.Error:
        return line.split(separator)
