"""Warnings about what is legal in a game's rules but probably a mistake."""

from collections.abc import Iterator
from functools import lru_cache

from counterpool.chances.margins import margins
from counterpool.chances.work import Progress, Work, finish
from counterpool.lab import soundness
from counterpool.rules.game import Flag, Game
from counterpool.rules.pools import OPPOSITION, PLAYER
from counterpool.validation.checks import MAX_DICE
from counterpool.words.rulebook import band
from counterpool.words.setups import pools_line

QUICK_WORK = 200_000


@lru_cache(maxsize=8)
def warnings(game: Game) -> list[str]:
    """The warnings that can be found quickly enough for the user to wait."""
    return finish(find(game, QUICK_WORK))


def find(game: Game, most_work: float) -> Work[list[str]]:
    found = [*_hits(game), *_twins(game)]
    if game.compares_hits and game.is_banded:
        found += _unreachable_bands(game)
    yield Progress(0, list(found))
    found += _unsound(game, (yield from soundness.check(game, most_work)))
    if len({outcome.success for outcome in game.outcomes}) == 1 and not game.has_own_dice:
        found.append(f"{'Every' if game.outcomes[0].success else 'No'} outcome counts as a success.")
    if len(game.contenders) == 1:
        found.append(f"Only {game.pool(game.contenders[0]).name} takes part in dominance, so it always dominates.")
    return found


def _hits(game: Game) -> Iterator[str]:
    for pool in game.pools:
        if game.compares_hits and not pool.hits and not pool.adds:
            yield f"{pool.name} can never hit: it has no hit faces."
        elif len(pool.hits) == pool.die:
            yield f"Every face of {pool.name} hits, so its dice are just a fixed number."


def _twins(game: Game) -> Iterator[str]:
    for kind, items in (("pools", game.pools), ("outcomes", game.outcomes), ("flags", game.flags)):
        names = [item.name for item in items]
        twins = dict.fromkeys(name for name in names if names.count(name) > 1)
        yield from (f"Two {kind} are called {name}, so results will not tell them apart." for name in twins)


def _unreachable_bands(game: Game) -> Iterator[str]:
    most = {side: MAX_DICE * sum(bool(pool.hits) for pool in game.side(side)) for side in (PLAYER, OPPOSITION)}
    at_start = margins(game, game.starting).outcomes(game, game.starting)
    for outcome in game.outcomes:
        too_high = outcome.low is not None and outcome.low > most[PLAYER]
        too_low = outcome.high is not None and outcome.high < -most[OPPOSITION] and not game.difficulty
        if too_high or too_low:
            yield f"{outcome.name} can’t happen: no dice give a margin of {band(outcome)}."
        elif not at_start[outcome.id] and any(pool.start for pool in game.pools) and not game.difficulty:
            yield f"{outcome.name} can’t happen with the starting dice: it needs a margin of {band(outcome)}."


def _unsound(game: Game, found: soundness.Soundness) -> Iterator[str]:
    for item in found.unseen:
        if isinstance(item, Flag):
            why = "its test is never met"
        elif game.is_banded:
            why = f"it needs a margin of {band(item)}"
        else:
            why = "its test is never met, or an earlier outcome always comes first"
        yield f"{item.name} can’t happen in any roll that was tried, small or large: {why}."
    if found.undecided:
        yield (
            f"A roll of {pools_line(game, found.undecided)} can have no outcome. "
            "Leave the last outcome without a test or a margin, so that it takes all the rest."
        )
