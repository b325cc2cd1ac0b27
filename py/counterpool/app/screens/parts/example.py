"""A worked example for any game. It is made from the rules, so it stays true when they are changed."""

from functools import lru_cache
from random import Random
from typing import NamedTuple

from counterpool.app.screens.parts.dice import Explanation, Told, explain, tell
from counterpool.play.roll import Roll, unthrown
from counterpool.play.rules import Rules
from counterpool.play.setup import Setup
from counterpool.play.throwing import first_throw
from counterpool.rules.errors import CounterpoolError
from counterpool.rules.game import Game
from counterpool.words.rulebook import why_outcome
from counterpool.words.setups import setup_line

TRIES = 24
DICE_FOR_AN_EMPTY_TABLE = 3


class Example(NamedTuple):
    line: str
    told: Told
    why: str
    explanation: Explanation | None


@lru_cache(maxsize=4)
def worked_example(game: Game) -> Example | None:
    """Of some seeded rolls of the starting dice, the one that has the most to show."""
    setup, rng = Setup.starting(Rules(game)), Random(game.id)
    if not any(setup.sizes[pool] for pool in game.pool_ids):
        setup = setup.with_dice(dict.fromkeys(game.pool_ids, DICE_FOR_AN_EMPTY_TABLE))
    try:
        throws = [first_throw(setup, list(game.pools), {}, rng)[1] for _ in range(TRIES)]
    except CounterpoolError:
        return None
    roll = max(map(unthrown("example", "", setup).after, throws), key=_interest)
    return Example(setup_line(setup), tell(roll), why_outcome(roll.result), explain(roll, odds=True))


def _interest(roll: Roll) -> tuple[bool, int, int]:
    notes = {face.note for hand in tell(roll).hands for face in hand.faces}
    return roll.game.ending(roll.result.outcome).success, len(roll.result.flags), len(notes)
