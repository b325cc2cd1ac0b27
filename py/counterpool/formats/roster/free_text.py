"""Finds the name, the numbers and the notes in a line that has no columns, such as "Guard: 4 - sleepy"."""

import re
from collections.abc import Sequence
from enum import IntEnum, auto
from typing import NamedTuple

from counterpool.formats.roster.vocabulary import OTHER_NUMBER_HEADS, is_a_label, number_in

LONGEST = 2000  # A longer line is not searched.

_NUMBER = re.compile(r"(?<![\w./])[+\-−–]?\d+(?:[./]\d+)?(?: ?(?:dice|die|d)\b)?(?=$|[ ,;:()]|\.(?!\d))", re.I)
_BETWEEN = re.compile(r"(?<=[\d)])(?:[,;] ?(?:and )?| and )(?=[^\d ])")  # a comma or "and", after a number
_JOINING = " ,;:=(-–—"


class _Rank(IntEnum):
    """The numbers in a line, from the likeliest to be the opponent's."""

    LABELLED = auto()  # Guard, Pain 4
    MARKED = auto()  # Guard: 4
    UNMARKED = auto()  # Guard 4
    ANOTHER_NUMBER = auto()  # Guard, HP 10


class ParsedLine(NamedTuple):
    name: str
    numbers: Sequence[str] = ()
    notes: str = ""
    is_unmarked: bool = False  # whether only a space parts its number from its name, as in "Chapter 3"


def parse_line(cells: list[str], number_name: str) -> list[ParsedLine]:
    """What a line says. It names several, as in "Thug 4, Sniper 6 and Wolf 3", only if each reads as one by itself."""
    cells = list(filter(None, cells))
    line = ", ".join(cells)
    if any(_is_bare_number(cell, number_name) for cell in cells) or len(line) > LONGEST:
        return [_from_cells(cells, number_name)]
    pieces = _BETWEEN.split(line)
    several = [_from_words(piece, number_name) for piece in pieces]
    goes_on_in_small_letters = line[:1].isupper() and any(piece[:1].islower() for piece in pieces)
    are_names = all(each.numbers and not is_a_label(each.name, number_name) for each in several)
    is_labelled = [any(not _is_bare_number(cell, number_name) for cell in each.numbers) for each in several]
    lists_other_numbers = is_labelled[0] and not all(is_labelled)  # as "Guard, Pain 4, Speed 10" does
    if len(several) > 1 and are_names and not goes_on_in_small_letters and not lists_other_numbers:
        return [each._replace(is_unmarked=False) for each in several]
    return [_from_words(line, number_name)]


def _is_bare_number(cell: str, number_name: str) -> bool:
    found = number_in(cell, number_name)
    return found is not None and not found.label


def _from_cells(cells: list[str], number_name: str) -> ParsedLine:
    """The name is all that comes before the first number or, if nothing does, the first words after it."""
    numbers = [cell for cell in cells if number_in(cell, number_name)]
    words = [cell for cell in cells if cell not in numbers]
    in_name = max(1, cells.index(numbers[0])) if numbers else len(words)
    return ParsedLine(", ".join(words[:in_name]), numbers, ", ".join(words[in_name:]))


def _from_words(line: str, number_name: str) -> ParsedLine:
    """Read a line whose number has no cell of its own, by taking the first of its likeliest numbers."""
    readings = []
    for found in _NUMBER.finditer(line) if len(line) <= LONGEST else ():
        before, after = line[: found.start()], line[found.end() :]
        name = before.rstrip(_JOINING)
        label = _label_ending(name, number_name)
        is_marked, ends_a_phrase = before[len(name) :].strip() != "", not after[1:2].isalnum() or after[0] != " "
        if name and (label or is_marked or ends_a_phrase):
            rank = _rank(label, is_marked=is_marked)
            name = name.removesuffix(label).rstrip(_JOINING)
            readings.append((rank, _with_the_rest(name, f"{label} {found[0]}".strip(), after, number_name)))
    if not readings:
        return ParsedLine(line)
    rank, parsed = min(readings, key=lambda reading: reading[0])
    return parsed._replace(is_unmarked=rank is _Rank.UNMARKED)


def _rank(label: str, *, is_marked: bool) -> _Rank:
    if label:
        return _Rank.ANOTHER_NUMBER if label.lower() in OTHER_NUMBER_HEADS else _Rank.LABELLED
    return _Rank.MARKED if is_marked else _Rank.UNMARKED


def _label_ending(text: str, number_name: str) -> str:
    """The label at the end of some text, as "Pain" is in "Guard, Pain". A label alone is a name."""
    ends = text[-len(number_name) :], text.rpartition(" ")[2].rpartition("(")[2]
    labels = (end for end in ends if is_a_label(end, number_name) and text[: -len(end)][-1:] in tuple(_JOINING))
    return next(labels, "")


def _with_the_rest(name: str, number: str, rest: str, number_name: str) -> ParsedLine:
    """Add what follows the number, and any other labelled numbers on either side of it."""
    rest = rest.lstrip(_JOINING.replace("(", "") + ").")
    if rest.count(")") > rest.count("("):
        rest = rest.replace(")", "", 1)
    parts = re.split("[,;] ?", rest) if rest else []
    numbers = [part for part in parts if number_in(part, number_name)]
    notes = ", ".join(part for part in parts if part not in numbers) if numbers else rest
    while ", " in name and number_in(name.rpartition(", ")[2], number_name):
        name, _, earlier = name.rpartition(", ")
        numbers.append(earlier)
    return ParsedLine(name, [number, *numbers], notes)
