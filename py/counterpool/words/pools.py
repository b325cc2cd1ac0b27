"""Naming pools in a sentence. A pool that is just called Dice needs other words."""

from collections.abc import Iterable

from counterpool.rules.game import Game
from counterpool.rules.pools import Pool
from counterpool.validation.errors import series
from counterpool.words.numbers import count


def is_just_dice(pool: Pool) -> bool:
    return pool.name.lower() == "dice"


def pools_phrase(game: Game, pools: Iterable[Pool], conjunction: str = "and") -> str:
    def name(pool: Pool) -> str:
        if not is_just_dice(pool):
            return pool.name
        if len(game.pools) == 1:
            return "the dice"
        return f"the {pool.side}’s dice" if len(game.side(pool.side)) == 1 else "the ordinary dice"

    return series(map(name, pools), conjunction)


def dice_of(pool: Pool, number: int) -> str:
    """A number of a pool's dice, such as "2 Hunger dice"."""
    name = "" if is_just_dice(pool) else f"{pool.name} "
    return count(number, f"{name}die", f"{name}dice")
