"""Second throws whose dice the player picks, under the policy of taking the first misses."""

from collections import Counter
from dataclasses import replace
from fractions import Fraction
from itertools import product

import pytest

from counterpool import CounterpoolError, load_game, odds, roll
from counterpool.formats.gamedata.writing import game_to_data
from support.drawing import IS_THOROUGH


class NeedsAnotherDie(Exception):
    pass


class Scripted:
    """A source of chance that gives the sides of a list, by their place."""

    def __init__(self, places):
        self._places = list(places)

    def randrange(self, sides):
        if not self._places:
            raise NeedsAnotherDie(sides)
        return self._places.pop(0)


def enumerated(game, sizes):
    chances, waiting = Counter(), [((), Fraction(1))]
    while waiting:
        places, chance = waiting.pop()
        try:
            result = roll(game, sizes, Scripted(places), again=True)
        except NeedsAnotherDie as needed:
            waiting += [((*places, place), chance / needed.args[0]) for place in range(needed.args[0])]
        else:
            chances.update(dict.fromkeys([result.outcome, *result.flags], chance))
    return chances


def small_game(picks, **again):
    pools = [
        {"id": "a", "side": "player", "hits": [3], "adds": {"ones": [1]}},
        {"id": "b", "side": "player", "hits": (2, 3), "adds": {"ones": [1]}},
    ]
    flags = [{"id": "slip", "when": "ones >= 2"}, {"id": "early", "when": "a.ones >= 2", "first": True}]
    outcomes = [{"id": "great", "from": 3}, {"id": "success", "from": 2, "to": 2}, {"id": "failure", "to": 1}]
    rules = {"pools": pools, "flags": flags, "outcomes": outcomes, "again": {"picks": picks, **again}}
    return load_game({"name": "Small", "die": 3, **rules})


@pytest.mark.parametrize(
    ("picks", "again"), list(product([1, 2], [{}, {"pools": ["b"]}, {"unless": ["early"]}, {"adds": {"a": 1}}]))
)
def test_the_policy_matches_every_roll(picks, again):
    game, sizes = small_game(picks, **again), {"a": 2, "b": 2}
    found = odds(game, sizes, again=True)
    assert +Counter(found.outcomes | found.flags) == enumerated(game, sizes)


@pytest.mark.long
def test_willpower_matches_every_roll():
    game, sizes = load_game("vampire-5"), {"dice": 3 if IS_THOROUGH else 2, "hunger": 1, "difficulty": 2}
    found = odds(game, sizes, again=True)
    assert +Counter(found.outcomes | found.flags) == enumerated(game, sizes)
    assert found.to_dict()["policy"] == "up to 3 misses"


def test_without_misses_no_dice_can_be_picked_for_the_player():
    game = load_game(game_to_data(replace(load_game("blades"), id="mine")) | {"again": {"picks": 1}})
    with pytest.raises(CounterpoolError, match="cannot be chosen for them"):
        odds(game, {"dice": 2}, again=True)
