"""The balance beside Roll, between the pool that corruption takes from and the one that it feeds."""

from typing import NamedTuple

from counterpool.app.screens.components.summary_cards import PoolLevel
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.storage.library import Library
from counterpool.play.campaign.corruption import price_in

MOST_DRAWN = 24


class Balance(NamedTuple):
    """The levels of the two pools on the roller's sheet. `borrowed` dice last for one roll."""

    kept: PoolLevel
    lost: PoolLevel
    borrowed: int = 0
    has_fallen: bool = False
    owes: int = 0

    @property
    def cells(self) -> list[str]:
        """The kind of each cell in the bar. Giving in turns one cell over, and leaves the others where they are."""
        cells = ["kept"] * self.kept.level + ["lost"] * self.lost.level + ["borrowed"] * self.borrowed
        return cells[:: len(cells) // MOST_DRAWN + 1]


def shown(library: Library, current: CurrentTable) -> Balance | None:
    setup, sheet = current.setup, current.sheet
    if sheet is None or setup.is_notation or (price := price_in(setup.game)) is None:
        return None
    kept, lost = (PoolLevel(end.name, setup.game.pool(end.pool).colour, end.level(sheet)) for end in price)
    borrowed = (current.table.roller.dice or {}).get(price.gains.pool, 0)
    return Balance(kept, lost, borrowed, price.has_fallen(sheet), len(library.world.debts_of(current.table.roller_id)))
