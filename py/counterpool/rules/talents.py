"""Talents, and how they change a game's pools. Those that add dice or hits only change sizes and the bonus."""

from collections.abc import Iterable
from dataclasses import replace
from enum import StrEnum
from functools import lru_cache
from typing import Annotated, NamedTuple

from counterpool.rules.faces import next_to_hit
from counterpool.rules.game import Game
from counterpool.rules.pools import PLAYER, Pool
from counterpool.validation.aliases import Count, Text
from counterpool.validation.schema import Stored


class Effect(StrEnum):
    DICE = "dice"
    HITS = "hits"
    FACES = "faces"  # more faces hit
    MISSES = "misses"  # are thrown again
    PICKS = "picks"  # chosen dice are thrown again

    @property
    def has_pool(self) -> bool:
        return self in (Effect.DICE, Effect.FACES, Effect.MISSES)


class Talent(NamedTuple):
    effect: Effect
    pool: Text = ""
    value: Annotated[Count, Stored(missing=0)] = 1
    name: Text = ""

    def fits(self, game: Game) -> bool:
        """Whether the talent can be used in a game."""
        if not self.effect.has_pool:
            return game.has_margin or self.effect is Effect.PICKS
        pool = next((pool for pool in game.side(PLAYER) if pool.id == self.pool), None)
        return pool is not None and (pool.size is None if self.effect is Effect.DICE else pool.has_hits)


Talents = Annotated[tuple[Talent, ...], Stored(limit=200)]


def possible_talents(game: Game) -> list[Talent]:
    """One of each kind that a game has room for, pool by pool."""
    pools = [pool.id for pool in game.side(PLAYER)]
    talents = (Talent(effect, pool) for effect in Effect for pool in (pools if effect.has_pool else [""]))
    return [talent for talent in talents if talent.fits(game)]


def picks_in(talents: Iterable[Talent]) -> int:
    return sum(talent.value for talent in talents if talent.effect is Effect.PICKS)


@lru_cache(maxsize=64)
def with_talents(game: Game, talents: tuple[Talent, ...]) -> Game:
    """The game as it is for someone who uses these talents."""

    def changed(pool: Pool) -> Pool:
        mine = [talent for talent in talents if talent.pool == pool.id]
        wider = sum(talent.value for talent in mine if talent.effect is Effect.FACES)
        pool = pool._replace(retries=any(talent.effect is Effect.MISSES for talent in mine))
        if not pool.hits:  # They depend on the roll's numbers, or are not all worth one.
            return pool._replace(wider=wider)
        return pool._replace(hits=(*pool.hits, *next_to_hit(pool, dict.fromkeys(pool.hits, 1), wider)))

    return replace(game, pools=tuple(map(changed, game.pools))) if talents else game
