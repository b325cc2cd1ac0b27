"""The dice to be counted, grouped into lots of identical dice."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from counterpool.rules.again import Handful
from counterpool.rules.faces import FaceTable, face_table
from counterpool.rules.game import Game
from counterpool.rules.pools import Keep, Pool, Sizes
from counterpool.rules.scoring import Result, readings_of
from counterpool.rules.sizes import fitted, picked_up


class Lot(NamedTuple):
    """A number of identical dice. A die that has already landed is a lot with one face."""

    pool: Pool
    table: FaceTable
    number: int
    is_first: bool = False  # whether it is in the first throw, and so may be thrown again
    retries: bool = False
    goes_again: bool = False


class Throwing(NamedTuple):
    game: Game
    sizes: Sizes
    bonus: int
    lots: list[Lot]
    is_pushed: bool = False
    picks: int = 0  # the most dice that go again, if only so many misses do


def fresh(game: Game, sizes: Sizes, bonus: int, *, again: bool = False) -> Throwing:
    """A roll that is yet to be made, perhaps with the game's second throw."""
    sizes, dice = fitted(game, sizes), picked_up(game, sizes)
    added = dict(game.again.adds) if again and game.again else {}
    picks = game.again.picks if again and game.again else 0
    lots = []
    for pool in game.pools:
        table = face_table(game, pool, sizes)
        if pool.empty and not sizes[pool.id]:
            lots.append(_empty(pool, table, dice[pool.id], pool.empty.keep))
        else:
            lots.append(Lot(pool, table, dice[pool.id], is_first=True, retries=pool.retries, goes_again=again))
        lots.append(Lot(pool, table, added.get(pool.id, 0)))
    return Throwing(game, sizes, bonus, [lot for lot in lots if lot.number], again, picks)


def from_the_table(result: Result, handful: Handful, *, is_pushed: bool) -> Throwing:
    """The dice that are lying there, with some of them thrown again."""
    readings = readings_of(result)

    def lots(pool: Pool) -> Iterator[Lot]:
        table, gone = readings.tables[pool.id], set(handful.places.get(pool.id, ()))
        if pool.empty:
            gone |= readings.idle[pool.id]
        staying = Counter(face for place, face in enumerate(result.dice[pool.id]) if place not in gone)
        for face, number in staying.items():
            yield Lot(pool, table._replace(ways={face: 1}, exploding=frozenset()), number)
        if number := handful.dice.get(pool.id, 0):
            yield Lot(pool, table, number)

    every = [lot for pool in result.game.pools for lot in lots(pool)]
    return Throwing(result.game, readings.sizes, result.bonus, every, is_pushed)


def _empty(pool: Pool, table: FaceTable, dice: int, keep: Keep) -> Lot:
    """The lot that a pool rolls when its size is 0. Keeping one of several dice is one die with uneven faces."""
    if keep is Keep.ALL:
        return Lot(pool, table, dice, is_first=True)
    ways, left = {}, pool.die
    for face in sorted(table.ways, reverse=keep is Keep.HIGHEST):
        ways[face] = left**dice - (left - table.ways[face]) ** dice
        left -= table.ways[face]
    return Lot(pool, table._replace(ways=ways), 1, is_first=True)
