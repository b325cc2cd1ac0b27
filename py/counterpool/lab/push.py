"""Should I push? What each further die gains and risks, and what the game's second throw does."""

from fractions import Fraction
from typing import NamedTuple

from counterpool.chances import dominance
from counterpool.chances.work import Work
from counterpool.lab import survey
from counterpool.lab.query import ChoiceOption, Query
from counterpool.lab.survey import SetupOdds
from counterpool.lab.varying import either_way, growing, main_parameter
from counterpool.play.table.setup import Setup
from counterpool.rules.game import Game
from counterpool.rules.pools import Parameter, Pool
from counterpool.validation.errors import CounterpoolError

FURTHER = 6


class PushFinding(NamedTuple):
    """Chances by the pool's size. `dominates` is empty for a pool that cannot.

    `again` is by whether the second throw is taken, where it can be taken for the player.
    """

    setup: Setup
    pool: Parameter
    odds: dict[int, SetupOdds]
    dominates: dict[int, Fraction]
    again: dict[bool, SetupOdds]

    @property
    def success(self) -> dict[int, Fraction]:
        return {size: odds.success for size, odds in self.odds.items()}


def pushed_pool(query: Query) -> ChoiceOption:
    game = query.game
    if not (parameters := growing(game)):
        raise CounterpoolError(f"In {game.name} the player’s dice never change, so there is nothing to push with.")
    ids = [parameter.id for parameter in parameters]
    return query.choice("pool", ids, game.push if game.push in ids else main_parameter(game, parameters).id)


def is_risky(game: Game, pool: Parameter) -> bool:
    """Whether a player has reason to fear this pool's dominating."""
    return pool.id == (game.corruption.trigger if game.corruption else game.push)


def find(query: Query) -> Work[PushFinding]:
    game, setup = query.game, query.setup
    pool = game.parameter(pushed_pool(query).value)
    now = setup.sizes[pool.id]
    if now == pool.high:
        has = f"has {now} dice" if isinstance(pool, Pool) else f"is {now}"
        raise CounterpoolError(f"{pool.name} already {has}, the limit, so there is nothing to push with.")
    sizes = range(max(pool.low, now - FURTHER), min(now + FURTHER, pool.high) + 1)
    setups, throws = {size: setup.with_dice({pool.id: size}) for size in sizes}, either_way(setup)
    contends = pool.id in game.contenders

    def work(roll: Setup) -> float:
        is_counted = contends and not dominance.shares_grid_work(game)
        return survey.odds_work(roll) + (dominance.dominant_work(roll.game, roll.sizes) if is_counted else 0)

    yield from survey.admitted([*setups.values(), *throws.values()], work)
    dominates = {}
    if contends:
        grid = yield from dominance.dominant_grid(game, setup.sizes, pool.id, {pool.id: sizes})
        dominates = {size: grid[(size,)] for size in sizes}
    odds = yield from survey.odds_of_each(setups, 0.9)
    return PushFinding(setup, pool, odds, dominates, (yield from survey.odds_of_each(throws, 1)))
