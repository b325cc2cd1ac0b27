"""Talents in words."""

from counterpool.rules.game import Game
from counterpool.rules.talents import Effect, Talent
from counterpool.words.numbers import count


def kind_name(talent: Talent, game: Game) -> str:
    """What a talent does, leaving out its value."""
    pool = game.pool(talent.pool).name if talent.effect.has_pool else ""
    return {
        Effect.DICE: f"{pool} dice",
        Effect.HITS: "Automatic hits",
        Effect.FACES: f"More faces hit in {pool}",
        Effect.MISSES: f"Throw misses in {pool} again",
        Effect.PICKS: "Throw chosen dice again",
    }[talent.effect]


def effect_words(talent: Talent, game: Game) -> str:
    """A talent's effect in a few words, such as "+1 Stat"."""
    pool = game.pool(talent.pool).name if talent.effect.has_pool else ""
    return {
        Effect.DICE: f"+{talent.value} {pool}",
        Effect.HITS: f"+{count(talent.value, 'hit')}",
        Effect.FACES: f"+{count(talent.value, 'face')} in {pool}",
        Effect.MISSES: f"reroll {pool} misses",
        Effect.PICKS: f"reroll any {count(talent.value, 'die', 'dice')}",
    }[talent.effect]
