"""Should I push? What each further die gains, and what it risks."""

from fractions import Fraction
from typing import NamedTuple

from counterpool.chances import dominance
from counterpool.chances.work import Progress, Work
from counterpool.lab.query import Choice, Query
from counterpool.play.setup import Setup
from counterpool.rules import checks
from counterpool.rules.errors import CounterpoolError
from counterpool.rules.game import Game
from counterpool.rules.pools import PLAYER, Pool

FURTHER = 6


class Finding(NamedTuple):
    """Chances by the pool's size. `dominates` is empty for a pool that cannot."""

    setup: Setup
    pool: Pool
    success: dict[int, Fraction]
    dominates: dict[int, Fraction]


def pushed_pool(query: Query) -> Choice:
    pools = [pool.id for pool in query.game.side(PLAYER)]
    return query.choice("pool", pools, query.game.push or pools[0])


def is_risky(game: Game, pool: Pool) -> bool:
    """Whether a player has reason to fear this pool's dominating."""
    return pool.id == (game.corruption.trigger if game.corruption else game.push)


def find(query: Query) -> Work[Finding]:
    game, setup = query.game, query.setup
    pool = game.pool(pushed_pool(query).value)
    now = setup.sizes[pool.id]
    if now == checks.MAX_DICE:
        raise CounterpoolError(f"{pool.name} already has {now} dice, the limit, so there is nothing to push with.")
    sizes = range(max(0, now - FURTHER), min(now + FURTHER, checks.MAX_DICE) + 1)
    success = {}
    for size in sizes:
        success[size] = setup.with_dice({pool.id: size}).success
        yield Progress(len(success) / len(sizes) / 2)
    dominates = {}
    if pool.id in game.contenders:
        grid = yield from dominance.dominant_grid(game, setup.sizes, pool.id, {pool.id: sizes})
        dominates = {size: grid[(size,)] for size in sizes}
    return Finding(setup, pool, success, dominates)
