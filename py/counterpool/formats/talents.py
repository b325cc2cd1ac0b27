"""Talents as words of a link."""

from counterpool.rules.game import Game
from counterpool.rules.talents import Effect, Talent
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError, quote


def talent_word(talent: Talent) -> str:
    """A talent as one word of its kind, any pool, and its value unless that is 1: `faces.stat`, `hits.2`."""
    return ".".join(filter(None, [talent.effect.value, talent.pool, "" if talent.value == 1 else str(talent.value)]))


def read_talent_word(word: str, game: Game) -> Talent:
    kind, *rest = word.strip().split(".")
    effect = Effect(checks.choice(kind, "kind of talent", Effect))
    pool = game.pool(rest.pop(0)).id if effect.has_pool and rest else ""
    talent = Talent(effect, pool, checks.whole(rest.pop(0), "A talent’s value") if rest else 1)
    if rest or not talent.fits(game):
        raise CounterpoolError(f"{quote(word)} is not a talent of {game.name}. Write its kind, pool and value.")
    return talent
