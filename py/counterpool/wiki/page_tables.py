"""The random tables of a page. The page sends the cells of one, and of any other that its rows name."""

import re
from typing import Any, NamedTuple

from counterpool.formats.random_tables.cells import Grid, ReadTable, read_grid
from counterpool.formats.random_tables.lists import cells_of_items
from counterpool.play.random_tables.rolling import TableRoll, references_in, roll_on, with_those_it_names
from counterpool.play.random_tables.table import RandomTable, Row
from counterpool.rules.printing import percent
from counterpool.rules.rolling import RandomSource
from counterpool.validation.errors import CounterpoolError, quote
from counterpool.wiki.answers import Rolled
from counterpool.wiki.plain_dice import dice_of
from counterpool.words.random_tables import chance_words, step_line

ITSELF = ""  # the reference of the table that was asked for


class TablesRolled(NamedTuple):
    tables: list[RandomTable]
    text: str


class PageTables:
    """`sent` has the page's cells by reference, or None for a reference that leads to no table."""

    def __init__(self, sent: dict[str, Any]) -> None:
        self._sent = sent
        self._read = {reference: self._reading(reference) for reference, cells in sent.items() if cells}

    def _reading(self, reference: str) -> ReadTable:
        sent = self._sent[reference]
        rows = cells_of_items(sent["items"], is_heading_known=True) if "items" in sent else sent["rows"]
        try:
            return read_grid(Grid(sent["name"], rows, sent.get("hasHeading", False), sent.get("dice", "")))
        except CounterpoolError as error:
            if reference == ITSELF:
                raise
            raise CounterpoolError(f"In {quote(sent['name'] or reference)}: {error}") from None

    @property
    def table(self) -> RandomTable:
        if ITSELF not in self._read:
            raise CounterpoolError("That table is not on this page. Only tables on the same page can be rolled.")
        return self._read[ITSELF].table

    def find(self, reference: str) -> RandomTable | None:
        return self._read[reference].table if reference in self._read else None

    def lacking(self) -> list[str]:
        """The references that the page has yet to look up."""
        return sorted({each for read in self._read.values() for each in references_in(read.table)} - self._sent.keys())

    def roll(self, rng: RandomSource) -> Rolled:
        made, table = roll_on(self.table, self.find, rng), self.table
        chance = table.chances()[made.place]
        title = table.name or table.dice
        return Rolled(
            title=title,
            result=str(made.total),
            text=made.text,
            dice=dice_of(made.steps[0].total),
            lines=[f"That row’s chance is {percent(chance, 1)}.", *map(step_line, made.steps[1:])],
            said=f"{title}, {made.total}: {made.text}",
            rows=self._rows_in(made),
        )

    def apart_from_the_page(self) -> list[RandomTable]:
        """The table and those that it names, with links that go by name and not by the page's anchors."""

        def by_name(link: re.Match[str]) -> str:
            other = self.find(link[0])
            return re.sub(r"[\[\]|]", "", other.name) if other and other.name else link[0]

        def renamed(row: Row) -> Row:
            return row._replace(text=re.sub(r"(?<=\[\[)[^\[\]|]+", by_name, row.text))

        reached = with_those_it_names(self.table, self.find)
        return [table._replace(rows=tuple(map(renamed, table.rows))) for table in reached]

    def _rows_in(self, made: TableRoll) -> list[tuple[str, int]]:
        return [
            (reference, read.sources[step.place])
            for step in made.steps
            for reference, read in self._read.items()
            if read.table is step.table
        ]

    def chances(self) -> list[tuple[int, str]]:
        """Each row's chance, with its place on the page."""
        chances = self.table.chances()
        return [
            (source, chance_words(chance)) for source, chance in zip(self._read[ITSELF].sources, chances, strict=True)
        ]
