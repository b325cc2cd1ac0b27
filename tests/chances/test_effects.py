"""The odds of named rolls and of their effects, against scoring every throw."""

from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from counterpool import CounterpoolError, odds, score

# The game, the roll, its sizes, and the faces of each die that it throws, by pool.
D6, D10, FATE = range(1, 7), range(1, 11), range(-1, 2)
ROLLS = [
    *(
        ("blades", roll, {"dice": dice}, {"dice": [D6] * (dice or 2)})
        for roll in ("action", "resistance")
        for dice in range(5)
    ),
    *(
        ("blades", "vice", {"dice": dice, "stress": stress}, {"dice": [D6] * (dice or 2)})
        for dice in range(4)
        for stress in (0, 3, 8)
    ),
    ("vampire-5", "rouse", {}, {"die": [D10]}),
    ("vampire-5", "test", {"dice": 3, "hunger": 1, "difficulty": 2}, {"dice": [D10] * 2, "hunger": [D10]}),
    ("fate", "skill", {"skill": 2, "opposition": 3}, {"dice": [FATE] * 4}),
]


def shares(values):
    counted = Counter(values)
    return {value: Fraction(count, counted.total()) for value, count in counted.items()}


def possible(chances):
    return {key: chance for key, chance in chances.items() if chance}


@pytest.mark.parametrize(("game", "roll", "sizes", "dice"), ROLLS)
def test_against_enumeration(game, roll, sizes, dice):
    throws = product(*(product(*pool) for pool in dice.values()))
    results = [score(game, dict(zip(dice, faces, strict=True)), sizes=sizes, roll=roll) for faces in throws]
    found = odds(game, sizes, roll=roll)
    assert possible(found.outcomes) == shares(result.outcome for result in results)
    assert found.effects == {track: shares(each.effects[track] for each in results) for track in results[0].effects}
    assert found.flags == {flag: shares(flag in each.flags for each in results).get(True, 0) for flag in found.flags}


@pytest.mark.parametrize(("dice", "mean"), list(enumerate(["125/36", "5/2", "3/2", "209/216"])))
def test_the_mean_stress_of_a_resistance(dice, mean):
    changes = odds("blades", {"dice": dice}, roll="resistance").effects["stress"]
    assert sum(boxes * chance for boxes, chance in changes.items()) == Fraction(mean)


def test_the_harm_of_always_pushing():
    # A base die ends on 1 if it shows 1 at once, or shows 2 to 5 and then 1.
    bane = Fraction(1, 6) + Fraction(4, 6) * Fraction(1, 6)
    harm = odds("year-zero", {"base": 2, "gear": 1}, again=True).effects["harm"]
    assert harm == {0: (1 - bane) ** 2, 1: 2 * bane * (1 - bane), 2: bane**2}


@pytest.mark.parametrize(
    ("game", "message"), [("blades", "Did you mean “resistance”"), ("fringe", "no named rolls"), ("2d6", "is notation")]
)
def test_a_roll_that_the_game_lacks(game, message):
    with pytest.raises(CounterpoolError, match=message):
        odds(game, roll="resistence")
