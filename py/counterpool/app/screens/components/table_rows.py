"""A random table's rows with their chances, and rolling on one that came by link."""

import random
from dataclasses import dataclass
from typing import NamedTuple

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.ui import Ui
from counterpool.play.campaign.shared import SharedTable
from counterpool.play.random_tables.rolling import TableRoll, finder, roll_on
from counterpool.play.random_tables.table import RandomTable
from counterpool.validation.errors import CounterpoolError
from counterpool.words.random_tables import chance_words, readable, step_line


class ShownRow(NamedTuple):
    numbers: str
    text: str
    chance: str
    came_up: bool


class TableCard(NamedTuple):
    name: str
    dice: str
    rows: list[ShownRow]
    result: str
    steps: str


@dataclass
class GuestTable:
    """A table from a link, which is rolled on without being kept."""

    shared: SharedTable | None = None
    made: TableRoll | None = None


def card(table: RandomTable, made: TableRoll | None, bonus: int = 0) -> TableCard:
    rows = [
        ShownRow(row.numbers, readable(row.text), chance_words(chance), made is not None and place == made.place)
        for place, (row, chance) in enumerate(zip(table.rows, table.chances(bonus), strict=True))
    ]
    steps = " · ".join(map(step_line, made.steps)) if made else ""
    return TableCard(table.name or "A random table", table.dice, rows, made.text if made else "", steps)


def guest_card(ui: Ui, shared: SharedTable) -> TableCard:
    guest = ui.memory(GuestTable)
    if guest.shared != shared:
        guest.shared, guest.made = shared, None
    shown = card(shared.table, guest.made)
    return shown if guest.made else shown._replace(result=shared.drawn)


@action
def roll(ui: Ui, rng: random.Random) -> None:
    guest = ui.memory(GuestTable)
    if guest.shared is None:
        raise CounterpoolError("That table is no longer open. Open its link again.")
    guest.made = roll_on(guest.shared.table, finder(guest.shared.tables), rng)
    ui.effects.announce(guest.made.text)
