"""Notation's odds, against enumeration through the function that adds up a roll, and against Icepool."""

import random
from collections import Counter
from fractions import Fraction
from math import sqrt

import icepool
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from counterpool import load_game, odds, roll
from counterpool.chances.packing import product
from counterpool.chances.work import finish
from counterpool.notation.adding import add_up

MOST_THROWS = 7


@st.composite
def dice_terms(draw):
    number, sides = draw(st.integers(0, 3)), draw(st.sampled_from("1234F"))
    term = f"{number}d{sides}" + draw(st.sampled_from(["", "", "r1"]))
    explodes = sides in "234" and draw(st.integers(0, 3)) == 0
    if draw(st.booleans()):
        term += f"{draw(st.sampled_from(['kh', 'kl', 'dh', 'dl']))}{draw(st.integers(0, number))}"
    return term + ("!" if explodes else draw(st.sampled_from(["", "", "", ">=2", "<3", "=1"])))


def joined(parts):
    forms = st.sampled_from(["{}+{}", "{}-({})", "max({}, {})", "min({}, {})", "({})*2+{}", "-2*({})+{}"])
    return st.builds(str.format, forms, parts, parts)


expressions = st.recursive(dice_terms() | st.integers(0, 5).map(str), joined, max_leaves=3)


class NeedsAnotherThrow(Exception):
    pass


def enumerated(notation):
    """The chance of each total within so many throws, and of needing more."""
    chances, unfinished = Counter(), Fraction()
    waiting = [((), Fraction(1))]
    while waiting:
        faces, chance = waiting.pop()
        left = list(faces)

        def throw(possible, left=left):
            if not left:
                raise NeedsAnotherThrow(possible)
            return left.pop(0)

        try:
            chances[add_up(notation, throw).total] += chance
        except NeedsAnotherThrow as needed:
            [possible] = needed.args
            if len(faces) == MOST_THROWS:
                unfinished += chance
            else:
                waiting += [((*faces, face), chance / len(possible)) for face in possible]
    return chances, unfinished


@settings(max_examples=250)
@given(expressions)
def test_totals_match_enumeration(text):
    notation = load_game(text)
    found = odds(notation, {})
    assume(found.omitted is None)
    expected, unfinished = enumerated(notation)
    assert sum(found.totals.values()) + found.beyond == 1
    assert found.beyond < Fraction(1, 10**9)
    for total in expected.keys() | found.totals.keys():
        assert expected[total] <= found.totals.get(total, 0) <= expected[total] + unfinished


def exploding(sides):
    return icepool.d(sides).explode(depth=40)


@pytest.mark.parametrize(
    ("text", "peer"),
    [
        ("100d20", lambda: 100 @ icepool.d20),
        ("40d20kh10", lambda: icepool.d20.highest(40, 10)),
        ("9d10r1dh4", lambda: icepool.d10.reroll([1], depth=1).lowest(9, 5)),
        ("d%-4dF*3", lambda: icepool.d100 - (4 @ icepool.Die([-1, 0, 1])) * 3),
        ("8d10>=8", lambda: 8 @ (icepool.d10 >= 8)),
        ("3d6!-d4", lambda: 3 @ exploding(6) - icepool.d4),
        ("(d4!+1)*3", lambda: (exploding(4) + 1) * 3),
        ("4d6!kh2", lambda: exploding(6).highest(4, 2)),
        ("3d6!kl2", lambda: exploding(6).lowest(3, 2)),
        ("max(d8!, d6!)", lambda: icepool.highest(exploding(8), exploding(6))),
        ("20-min(d6!, 9)", lambda: 20 - icepool.lowest(exploding(6), 9)),
    ],
)
@pytest.mark.long
def test_totals_match_icepool(text, peer):
    found, die = odds(load_game(text), {}), peer()
    listed = {total: die.probability(total) for total in die if total <= max(found.totals)}
    assert found.totals == listed
    assert found.beyond == 1 - sum(listed.values())


def test_the_best_three_of_four_d6_make_15_or_more():
    found = odds(load_game("4d6kh3"), {})
    assert sum(chance for total, chance in found.totals.items() if total >= 15) == Fraction(25, 108)


def test_rolled_frequencies_match_the_exact_odds():
    notation, times, rng = load_game("3d6r1!kh2-d4"), 10_000, random.Random(1)
    seen = Counter(roll(notation, {}, rng, bonus=2).total for _ in range(times))
    for total, chance in odds(notation, {}, bonus=2).totals.items():
        assert abs(seen[total] - times * chance) <= 4 * sqrt(times * chance) + 1


@pytest.mark.parametrize(
    ("text", "why"),
    [("10-d6!", "exploding die is subtracted"), ("100d1000kh50", "work limit"), ("d1000*1000", "too wide to list")],
)
def test_where_there_are_no_exact_totals_the_roll_still_works(text, why):
    found = odds(load_game(text), {}).to_dict()
    assert found["totals"] is None
    assert why in found["omitted"]
    assert isinstance(roll(load_game(text), {}).total, int)


def test_a_product_that_pauses_is_the_product():
    rng = random.Random(1)
    for bits in ((500_000, 400_000), (2_000_000, 30_000), (10, 10)):
        one, other = map(rng.getrandbits, bits)
        assert finish(product(one, other)) == one * other


@pytest.mark.long
def test_a_fraction_may_have_more_digits_than_python_prints():
    found = odds(load_game("+".join(["100d999r1>1"] * 8)), {}).to_dict()
    assert len(found["totals"]["800"]) > 2 * 4300


def test_a_wide_multiple_is_refused_even_where_only_its_end_matters():
    assert "span" in odds(load_game("min(-1000000*d1000,-999999+d2)"), {}).omitted
