"""Talents in words."""

from counterpool.rules.game import Game
from counterpool.rules.talents import Effect, Talent
from counterpool.words.numbers import count
from counterpool.words.pools import is_just_dice


def kind_name(talent: Talent, game: Game) -> str:
    """What a talent does, leaving out its value."""
    pool = _pool_name(talent, game)
    among = f" in {pool}" if pool else ""
    return {
        Effect.DICE: f"{pool} dice" if pool else "Extra dice",
        Effect.HITS: "Automatic hits" if _counts_hits(game) else "A bonus",
        Effect.FACES: f"More faces hit{among}",
        Effect.MISSES: f"Throw misses{among} again",
        Effect.PICKS: "Throw chosen dice again",
    }[talent.effect]


def effect_words(talent: Talent, game: Game) -> str:
    """A talent's effect in a few words, such as "+1 Stat"."""
    pool = _pool_name(talent, game)
    return {
        Effect.DICE: f"+{talent.value} {pool}" if pool else f"+{count(talent.value, 'die', 'dice')}",
        Effect.HITS: f"+{count(talent.value, 'hit')}" if _counts_hits(game) else f"bonus +{talent.value}",
        Effect.FACES: f"+{count(talent.value, 'face')} in {pool}" if pool else f"+{count(talent.value, 'face')} to hit",
        Effect.MISSES: f"reroll {pool} misses" if pool else "reroll misses",
        Effect.PICKS: f"reroll any {count(talent.value, 'die', 'dice')}",
    }[talent.effect]


def bonus_name(game: Game) -> str:
    return "Bonus hits" if _counts_hits(game) else "Bonus"


def _pool_name(talent: Talent, game: Game) -> str:
    """The name of a talent's pool, or "" if it has none or that is just called Dice."""
    return game.pool(talent.pool).name if talent.effect.has_pool and not is_just_dice(game.pool(talent.pool)) else ""


def _counts_hits(game: Game) -> bool:
    return any(pool.has_hits for pool in game.pools)
