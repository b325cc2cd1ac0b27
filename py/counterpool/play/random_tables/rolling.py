"""Rolling on a random table, with the dice in its row and the other tables that the row names."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from counterpool.notation.adding import add_up
from counterpool.notation.prose import DICE, read_prose_dice
from counterpool.notation.total import Total
from counterpool.play.random_tables.table import RandomTable
from counterpool.rules.rolling import RandomSource
from counterpool.validation.errors import CounterpoolError

MAX_DEPTH = 5  # of tables that name tables
MAX_ROLLS = 100  # on tables, for one result

LINK = r"(?:dice: ?)?\[\[(?P<link>[^\[\]|]+)(?:\|(?P<label>[^\[\]]*))?\]\]"
_PHRASE = r"\b[Rr]oll (?:again )?on (?:the )?(?P<named>[^.,;:()\[\]]+?)(?: [Tt]able\b|(?=[.,;:)]| and | for |$))"
_FLAGS = r"(?:\|(?:nodice|noform|form|norender|render|avg|none))*"  # Dice Roller's
_TO_ROLL = re.compile(rf"{LINK}|{_PHRASE}|(?:dice: ?)?(?P<dice>{DICE}){_FLAGS}")

FindTable = Callable[[str], RandomTable | None]


class TableStep(NamedTuple):
    """One throw that went into a result: on a table, or else of dice in a row."""

    total: Total
    table: RandomTable | None = None
    place: int = 0  # of the row


class TableRoll(NamedTuple):
    text: str
    steps: list[TableStep]  # The first is on the table itself.

    @property
    def total(self) -> int:
        return self.steps[0].total.total

    @property
    def place(self) -> int:
        return self.steps[0].place


def roll_on(table: RandomTable, find: FindTable, rng: RandomSource, bonus: int = 0) -> TableRoll:
    """Roll on a table. A row's link to something that `find` does not give is left as its words."""
    steps: list[TableStep] = []

    def throw(faces: Sequence[int]) -> int:
        return faces[rng.randrange(len(faces))]

    def on_table(table: RandomTable, depth: int, bonus: int = 0) -> str:
        total = add_up(table.notation, throw, bonus)
        place = table.place_of(total.total)
        steps.append(TableStep(total, table, place))
        return _TO_ROLL.sub(lambda found: rolled(found, depth), table.rows[place].text)

    def rolled(found: re.Match[str], depth: int) -> str:
        if found["dice"]:
            with suppress(CounterpoolError):  # What only looks like dice stays as it is written.
                steps.append(TableStep(add_up(read_prose_dice(found["dice"]), throw)))
                return str(steps[-1].total.total)
            return found[0]
        words = found[0] if found["named"] else found["label"] or name_in(found["link"])
        has_room = depth < MAX_DEPTH and sum(step.table is not None for step in steps) < MAX_ROLLS
        if not (has_room and (other := find(found["link"] or found["named"]))):
            return words
        return f"{words} ({on_table(other, depth + 1)})" if found["named"] else on_table(other, depth + 1)

    return TableRoll(on_table(table, 1, bonus), steps)


def references_in(table: RandomTable) -> Iterator[str]:
    """What a table's rows link to, or say to roll on."""
    found = (each for row in table.rows for each in _TO_ROLL.finditer(row.text))
    return filter(None, (each["link"] or each["named"] for each in found))


def with_those_it_names(table: RandomTable, find: FindTable) -> list[RandomTable]:
    """A table, and then every other that a roll on it can reach."""
    reached = [table]
    for each in reached:
        for other in filter(None, map(find, references_in(each))):
            if other not in reached:
                reached.append(other)
    return reached


def name_in(reference: str) -> str:
    """The last part of a wiki's link.

    >>> [name_in(link) for link in ("Loot", "Docks#Loot", "Docks#^loot", "Docks^loot")]
    ['Loot', 'Loot', 'loot', 'loot']
    """
    return re.split(r"[#^]", reference)[-1].strip()


def finder(tables: Iterable[RandomTable]) -> FindTable:
    """Finds tables by name, whatever its case, its punctuation and any dice in brackets after it."""
    named = [table for table in tables if table.name][::-1]
    by_name = {key_for(re.sub(r"\(.*\)$", "", table.name)): table for table in named}
    by_name |= {key_for(table.name): table for table in named}
    return lambda reference: by_name.get(key_for(reference)) or by_name.get(key_for(name_in(reference)))


def key_for(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.casefold()) or name
