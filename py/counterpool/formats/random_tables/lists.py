"""The items of a list as cells: with their numbers split off, if the list is numbered."""

import re
from collections.abc import Sequence
from itertools import pairwise

from counterpool.formats.random_tables.cells import dice_in, is_numbers_heading
from counterpool.play.random_tables.ranges import read_ranges
from counterpool.validation.errors import CounterpoolError, quote

LONGEST_NUMBERS = 30  # characters
_AFTER_NUMBERS = re.compile(r"(?P<mark>[.:)|=]\s+|[.:)](?=[^\W\d])|\s+[-–—|:=]\s+|\t)|\s+")


def cells_of_items(items: Sequence[str], *, is_heading_known: bool = False) -> list[list[str]]:
    """A row of cells for each item. One that only carries on the item before it gives an empty row.

    With `is_heading_known`, as for a list with bullets, every item is a row.
    """
    if not is_heading_known and (rows_apart := _with_numbers_on_their_own_lines(items)):
        return rows_apart
    if all(shares := [re.fullmatch(r"\s*([\d.]+ ?%)[\s:–—-]+(.+)", item) for item in items]):
        return [list(share.groups()) for share in shares if share]
    split = [_split(item.strip()) for item in items]
    if 2 * sum(is_marked for _, _, is_marked in split) > len(items):  # Then "3 - 50 GP" is no range either.
        split = [_split(item.strip(), at_a_mark=True) for item in items]
    numbered = [place for place, (numbers, _, _) in enumerate(split) if numbers]
    has_dice = not is_heading_known and bool(items) and 0 not in numbered and bool(dice_in(items[0]))
    if not _is_numbered([split[place] for place in numbered], len(items), has_dice=has_dice):
        return [[item] for item in items]
    if is_heading_known and numbered[0]:
        raise _unnumbered(items[0])
    rows: list[list[str]] = [[item] for item in items[: numbered[0]]]
    for item, (numbers, text, _) in zip(items[numbered[0] :], split[numbered[0] :], strict=True):
        if numbers:
            rows.append(last := [numbers, text])
        elif item[:1].isspace() or item[:1].islower():
            last[1] += f" {item}"
            rows.append([])
        else:
            raise _unnumbered(item)
    return rows


def is_numbered(rows: Sequence[Sequence[str]]) -> bool:
    return sum(len(row) > 1 for row in rows) > 1


def has_heading(items: Sequence[str]) -> bool:
    """Whether a plain list's first line is no row. "2d4 wolves" is one, and "Weather (d6)" and "Weather:" are not."""
    first, *others = (item.strip() for item in items)
    if not others or is_numbers_heading(others[0]):
        return False
    counts_the_rest = re.match(rf"1?[dD]{len(others)} ", first) and not any(map(dice_in, others))
    has_dice_in_brackets = _dice_in_brackets(first) and not any(map(_dice_in_brackets, others))
    return first.endswith(":") or is_numbers_heading(first) or bool(counts_the_rest or has_dice_in_brackets)


def _dice_in_brackets(item: str) -> str:
    return dice_in("".join(re.findall(r"\(.*\)$", item)))


def _with_numbers_on_their_own_lines(items: Sequence[str]) -> list[list[str]]:
    """The rows of a table that was copied with one cell to a line, as from a PDF, or none if this is not one."""
    are_numbers = [bool(read_ranges(item)) for item in items]
    if sum(are_numbers) < 2 or any(map(all, pairwise(are_numbers))) or are_numbers[-1]:
        return []
    rows = [list(items[: are_numbers.index(True)][-2:])]
    for item, is_numbers in list(zip(items, are_numbers, strict=True))[are_numbers.index(True) :]:
        if is_numbers:
            rows.append([item, ""])
        else:
            rows[-1][1] += f" {item}"
    return rows


def _split(item: str, *, at_a_mark: bool = False) -> tuple[str, str, bool]:
    """An item's longest start that is numbers, the rest, and whether a mark stands between them."""
    for gap in reversed(list(_AFTER_NUMBERS.finditer(item[:LONGEST_NUMBERS]))):
        numbers, rest = item[: gap.start()], item[gap.end() :]
        runs_past_a_mark = re.search(r"\d[.:)]|\s[-–—]$", numbers) or (
            not gap["mark"] and re.search(r"\d\s+[-–—]\s+\d+$", numbers) and not rest[:1].isupper()
        )
        if read_ranges(numbers) and not runs_past_a_mark and (gap["mark"] or not at_a_mark):
            return numbers, rest, bool(gap["mark"])
    return _split(item) if at_a_mark else ("", item, False)


def _is_numbered(numbered: list[tuple[str, str, bool]], items: int, *, has_dice: bool) -> bool:
    """Tells "1 Wolves, 2 Bears" from "3 goblins, 12 rats", whose numbers are part of the results."""
    if not numbered or 2 * len(numbered) < items:
        return False
    ranges = [read_ranges(numbers)[0] for numbers, _, _ in numbered]
    lows = [each.low for each in ranges]
    are_marked = all(is_marked for _, _, is_marked in numbered)
    counts_up = lows == sorted(set(lows)) and len(lows) > 1
    are_quantities = all(text[:1].islower() for _, text, _ in numbered) and lows != list(range(1, len(lows) + 1))
    has_a_range = any(each.low != each.high for each in ranges)
    looks_numbered = (lows[0] <= 1 or has_a_range or len(numbered) > 4) and (has_a_range or not are_quantities)
    return are_marked or (counts_up and looks_numbered) or ((has_dice or has_a_range) and not are_quantities)


def _unnumbered(item: str) -> CounterpoolError:
    return CounterpoolError(
        f"The line {quote(item.strip())} has no number, and the others do. Number it, or take it out."
    )
