"""What each column of a pasted list holds: a first guess, and what a row says under the roles that were chosen."""

from collections.abc import Callable
from enum import StrEnum
from typing import NamedTuple

from counterpool.formats.roster import vocabulary
from counterpool.formats.roster.table import PastedColumn, PastedRow, PastedTable
from counterpool.formats.roster.vocabulary import number_in, words_of


class ColumnRole(StrEnum):
    NAME = "name"
    NUMBER = "number"
    CLOCK = "clock"
    NOTES = "notes"
    IGNORE = "ignore"


class ListedOpponent(NamedTuple):
    """What one row says, as yet unchecked."""

    name: str
    number: str
    clock: str
    notes: str


class Roster(NamedTuple):
    """A pasted table, with a role for each column. Only one column has the name, one the number and one the clock."""

    table: PastedTable
    what: str
    roles: list[ColumnRole]
    candidates: dict[ColumnRole, list[int]]  # the columns that were the best guesses for the name and the number

    def with_role(self, column: int, role: ColumnRole) -> "Roster":
        """Give a column a role. A column that loses its role by that becomes notes."""
        is_shared = role in (ColumnRole.NOTES, ColumnRole.IGNORE)
        roles = [ColumnRole.NOTES if old is role and not is_shared else old for old in self.roles]
        return self._replace(roles=[role if place == column else old for place, old in enumerate(roles)])

    def opponent_in(self, row: PastedRow) -> ListedOpponent:
        cells = dict(zip(self.roles, row.cells, strict=True))
        number, clock = (self._number(cells.get(role, "")) for role in (ColumnRole.NUMBER, ColumnRole.CLOCK))
        return ListedOpponent(cells.get(ColumnRole.NAME, ""), number, clock, self._notes(row))

    def _number(self, cell: str) -> str:
        return found.number if (found := number_in(cell, self.what)) else cell

    def _notes(self, row: PastedRow) -> str:
        """Each note goes on a line of its own, after its heading. One without a heading runs on from the last."""
        notes = ""
        for column, role, cell in zip(self.table.columns, self.roles, row.cells, strict=True):
            if role is ColumnRole.NOTES and cell:
                labelled = number_in(cell, self.what)
                says_what = words_of(column.head) <= vocabulary.NOTE_HEADS or (labelled and labelled.label)
                joint = "\n" if column.head else ", "
                notes += joint * bool(notes) + (cell if says_what else f"{column.head}: {cell}")
        return notes


def guess_roles(table: PastedTable, what: str) -> Roster:
    """Give each column its likeliest role. The name or the number gets no column where two would do equally well."""
    numeric = {place for place, column in enumerate(table.columns) if _holds_numbers(column, what)}
    worded = {place for place, column in enumerate(table.columns) if any(column.cells)} - numeric
    indexes = {place for place in numeric if _is_an_index(table.columns[place], place) and len(numeric) > 1}
    clocks = {place for place in numeric if words_of(table.columns[place].head) & vocabulary.CLOCK_HEADS}

    def best(places: set[int], fit: Callable[[int, set[str]], tuple[int, ...]]) -> list[int]:
        fits = {place: fit(place, words_of(table.columns[place].head)) for place in sorted(places)}
        return [place for place in fits if fits[place] == max(fits.values())]

    numbers = best(numeric - indexes - clocks, lambda _, head: (_fit_for_the_number(head, what),))
    first_number = min(numeric - indexes, default=1)
    names = best(worded, lambda place, head: (_fit_for_the_name(head), place < first_number or -place))
    roles = [ColumnRole.IGNORE if place in indexes else ColumnRole.NOTES for place in range(len(table.columns))]
    roster = Roster(table, what, roles, {ColumnRole.NAME: names, ColumnRole.NUMBER: numbers})
    is_another_number = len(numbers) == 1 and _fit_for_the_number(words_of(table.columns[numbers[0]].head), what) < 0
    settled = {ColumnRole.NAME: names, ColumnRole.NUMBER: [] if is_another_number else numbers}
    for role, places in (settled | {ColumnRole.CLOCK: sorted(clocks)[:1]}).items():
        if len(places) == 1:
            roster = roster.with_role(places[0], role)
    return roster


def _holds_numbers(column: PastedColumn, what: str) -> bool:
    filled = list(filter(None, column.cells))
    numbers = sum(number_in(cell, what) is not None for cell in filled)
    return 3 * numbers >= len(filled) > 0 or bool(words_of(column.head) and _names_it(words_of(column.head), what))


def _is_an_index(column: PastedColumn, place: int) -> bool:
    """Whether a column only numbers the rows."""
    if column.head:
        return words_of(column.head) <= vocabulary.INDEX_HEADS
    filled = list(filter(None, column.cells))
    return place == 0 and filled == [str(number) for number in range(1, len(filled) + 1)]


def _names_it(head: set[str], what: str) -> bool:
    return words_of(what) <= head <= words_of(what) | vocabulary.NUMBER_HEADS | vocabulary.VAGUE_NUMBER_HEADS


def _fit_for_the_number(head: set[str], what: str) -> int:
    if words_of(what) <= head:
        return 4 if head == words_of(what) else 3 if _names_it(head, what) else 2
    return -1 if head & vocabulary.OTHER_NUMBER_HEADS else int(bool(head & vocabulary.NUMBER_HEADS))


def _fit_for_the_name(head: set[str]) -> int:
    if head & (vocabulary.PLACE_HEADS | vocabulary.NOTE_HEADS):
        return -1
    return 2 * ("name" in head) + any(word.removesuffix("s") in vocabulary.NAME_HEADS for word in head)
