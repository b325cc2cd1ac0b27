"""What each column of a pasted list holds: a first guess, and what a row says under the roles that were chosen."""

from enum import IntEnum, StrEnum, auto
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
    number_name: str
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
        if found := number_in(cell, self.number_name):
            return found.number
        return "" if vocabulary.is_a_placeholder(cell) else cell

    def _notes(self, row: PastedRow) -> str:
        """Each note goes on a line of its own, after its heading. One without a heading runs on from the last."""
        notes = ""
        for column, role, cell in zip(self.table.columns, self.roles, row.cells, strict=True):
            if role is ColumnRole.NOTES and cell:
                labelled = number_in(cell, self.number_name)
                says_what = words_of(column.head) <= vocabulary.NOTE_HEADS or (labelled and labelled.label)
                joint = "\n" if column.head else ", "
                notes += joint * bool(notes) + (cell if says_what else f"{column.head}: {cell}")
        return notes


def guess_roles(table: PastedTable, number_name: str) -> Roster:
    """Give each column its likeliest role. The name or the number gets no column where two would do equally well."""
    heads = {place: words_of(column.head) for place, column in enumerate(table.columns)}
    numeric = [place for place in heads if _holds_numbers(table.columns[place], number_name)]
    worded = [place for place in heads if place not in numeric and any(table.columns[place].cells)]
    indexes = [place for place in numeric if _is_an_index(table.columns[place], place) and len(numeric) > 1]
    numeric = [place for place in numeric if place not in indexes]
    clocks = [place for place in numeric if heads[place] & vocabulary.CLOCK_HEADS]
    fits = {place: _fit_for_the_number(heads[place], number_name) for place in numeric if place not in clocks}
    numbers, names = _best(fits), _name_columns({place: heads[place] for place in worded}, numeric)

    roles = [ColumnRole.IGNORE if place in indexes else ColumnRole.NOTES for place in heads]
    if len(names) == 1:
        roles[names[0]] = ColumnRole.NAME
    if len(numbers) == 1 and fits[numbers[0]] is not _Fit.SOMETHING_ELSE:
        roles[numbers[0]] = ColumnRole.NUMBER
    if clocks:
        roles[clocks[0]] = ColumnRole.CLOCK
    return Roster(table, number_name, roles, {ColumnRole.NAME: names, ColumnRole.NUMBER: numbers})


class _Fit(IntEnum):
    """How well a column's heading suits a role."""

    SOMETHING_ELSE = auto()  # HP; Location
    UNKNOWN = auto()
    USUAL = auto()  # Dice; Creature
    CONTAINS_IT = auto()  # Pain resistance; Player name
    NAMES_IT = auto()  # Pain dice; Creature name
    EXACT = auto()


def _best(fits: dict[int, _Fit]) -> list[int]:
    return [place for place, fit in fits.items() if fit == max(fits.values())]


def _name_columns(heads: dict[int, set[str]], numeric: list[int]) -> list[int]:
    """Of the columns with the best headings, those before the first number, or else the first."""
    best = _best({place: _fit_for_the_name(head) for place, head in heads.items()})
    return [place for place in best if place < min(numeric, default=1)] or best[:1]


def _holds_numbers(column: PastedColumn, number_name: str) -> bool:
    filled = list(filter(None, column.cells))
    numbers = sum(number_in(cell, number_name) is not None for cell in filled)
    return 3 * numbers >= len(filled) > 0 or bool(
        words_of(column.head) and _names_it(words_of(column.head), number_name)
    )


def _is_an_index(column: PastedColumn, place: int) -> bool:
    """Whether a column only numbers the rows."""
    if column.head:
        return words_of(column.head) <= vocabulary.INDEX_HEADS
    filled = list(filter(None, column.cells))
    return place == 0 and filled == [str(number) for number in range(1, len(filled) + 1)]


def _names_it(head: set[str], number_name: str) -> bool:
    return (
        words_of(number_name) <= head <= words_of(number_name) | vocabulary.NUMBER_HEADS | vocabulary.VAGUE_NUMBER_HEADS
    )


def _fit_for_the_number(head: set[str], number_name: str) -> _Fit:
    if head == words_of(number_name):
        return _Fit.EXACT
    if words_of(number_name) <= head:
        return _Fit.NAMES_IT if _names_it(head, number_name) else _Fit.CONTAINS_IT
    if head & vocabulary.OTHER_NUMBER_HEADS:
        return _Fit.SOMETHING_ELSE
    return _Fit.USUAL if head & vocabulary.NUMBER_HEADS else _Fit.UNKNOWN


def _fit_for_the_name(head: set[str]) -> _Fit:
    if head & (vocabulary.PLACE_HEADS | vocabulary.NOTE_HEADS):
        return _Fit.SOMETHING_ELSE
    is_usual = any(word.removesuffix("s") in vocabulary.NAME_HEADS for word in head)
    if "name" in head:
        return _Fit.EXACT if len(head) == 1 else _Fit.NAMES_IT if is_usual else _Fit.CONTAINS_IT
    return _Fit.USUAL if is_usual else _Fit.UNKNOWN
