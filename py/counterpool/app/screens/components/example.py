"""A worked example for any game. It is made from the rules, so it stays true when they are changed."""

from functools import lru_cache
from random import Random
from typing import NamedTuple

from counterpool.app.screens.components.dice import Explanation, RollDisplay, display_of, explain
from counterpool.play.table.roll import Roll, unthrown
from counterpool.play.table.rules import Rules
from counterpool.play.table.setup import Setup
from counterpool.play.table.throwing import first_throw, second_throw
from counterpool.rules.again import by_pool, spots_in
from counterpool.rules.game import Game
from counterpool.rules.scoring import readings_of
from counterpool.validation.errors import CounterpoolError
from counterpool.words.setups import setup_line

TRIES = 24
DICE_FOR_AN_EMPTY_TABLE = 3


class Example(NamedTuple):
    line: str
    display: RollDisplay
    explanation: Explanation | None


@lru_cache(maxsize=4)
def worked_example(game: Game) -> Example | None:
    """Make some seeded rolls of the starting dice, and return the one that has the most to show."""
    setup, rng = Setup.starting(Rules(game)), Random(game.id)
    if not any(setup.sizes[pool] for pool in game.pool_ids):
        setup = setup.with_dice(dict.fromkeys(game.pool_ids, DICE_FOR_AN_EMPTY_TABLE))
    try:
        roll = max((_played(setup, rng) for _ in range(TRIES)), key=_interest)
    except CounterpoolError:
        return None
    return Example(setup_line(setup), display_of(roll), explain(roll, odds=True))


def _played(setup: Setup, rng: Random) -> Roll:
    """Play one roll. A player who fails takes the second throw and, given the choice, throws their misses."""
    _, first = first_throw(setup, list(setup.game.pools), {}, rng)
    roll = unthrown("example", "", setup).after(first)
    if _succeeds(roll) or not roll.offers:
        return roll
    offer, tables = roll.offers[0], readings_of(roll.result).tables
    spots = spots_in(offer.free.places)
    if offer.picks:
        spots.sort(key=lambda spot: not tables[spot[0]].is_miss(roll.faces[spot[0]][spot[1]]))
        del spots[offer.picks :]
    return roll.after(second_throw(roll, offer, offer.handful(by_pool(spots)), {}, rng))


def _succeeds(roll: Roll) -> bool:
    return roll.game.ending(roll.result.outcome).success


def _interest(roll: Roll) -> tuple[bool, int, int, int]:
    notes = {face.note for pool in display_of(roll).hands for face in pool.faces}
    return _succeeds(roll), len(roll.throws), len(roll.result.flags), len(notes)
