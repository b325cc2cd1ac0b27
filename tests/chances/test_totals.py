"""Notation's odds, against enumeration through the function that adds up a roll, and against Icepool."""

import operator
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
from support.strategies import trials

MOST_THROWS = 7


@st.composite
def dice_terms(draw):
    number, sides = draw(st.integers(0, 3)), draw(st.sampled_from([*"1234F", "{1,1,3}"]))
    term = f"{number}d{sides}" + draw(st.sampled_from(["", "", "r1", "min2"]))
    explodes = sides in [*"234"] and draw(st.integers(0, 3)) == 0
    if draw(st.booleans()):
        term += f"{draw(st.sampled_from(['kh', 'kl', 'dh', 'dl']))}{draw(st.integers(0, number))}"
    return term + draw(st.sampled_from(["!", "!p"] if explodes else ["", "", "", ">=2", "<3", "=1"]))


def joined(parts):
    forms = ["({})+({})", "({})-({})", "max({}, {})", "min({}, {})", "({})*2+({})", "-2*({})+({})", "({})*({})"]
    forms += ["({})>=({})", "({})<({})", "(({})+d2)/2+({})", "{{{}, {}, d2}}kh2"]
    return st.builds(str.format, st.sampled_from(forms), parts, parts)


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


@st.composite
def terms_with_peers(draw):
    """Dice as notation, and as Icepool has them."""
    number, sides = draw(st.integers(2, 5)), draw(st.sampled_from([4, 6, 10]))
    die, low, high = icepool.d(sides), range(1, 3), range(sides - 1, sides + 1)
    rules = {
        "": die,
        "r<3": die.reroll(low, depth=1),
        "rr<3": die.reroll(low, depth="inf"),
        "min3": die.map(lambda face: max(face, 3)),
        f"!>={sides - 1}": die.explode(high, depth=45),
        "!p": die.map(lambda face: face + exploding_less_one(sides) if face == sides else face),
        ">=3": (die >= 3).map(lambda met: int(met)),
        ">=3f1": die.map(lambda face: (face >= 3) - (face == 1)),
        ">=3!": die.map(lambda face: 1 + icepool.Again if face == sides else int(face >= 3), again_depth=45),
    }
    rule, kept = draw(st.sampled_from(list(rules))), draw(st.integers(1, number))
    if kept == number or rule.startswith((">", "!")):
        return f"{number}d{sides}{rule}", number @ rules[rule]
    if draw(st.booleans()):
        return f"{number}d{sides}{rule}kh{kept}", rules[rule].highest(number, kept)
    return f"{number}d{sides}{rule}dh{number - kept}", rules[rule].lowest(number, kept)


def exploding_less_one(sides):
    return icepool.d(sides).map(lambda face: face - 1 + icepool.Again if face == sides else face - 1, again_depth=45)


JOININGS = {
    "({})+({})": operator.add,
    "({})-({})": operator.sub,
    "({})*({})": operator.mul,
    "({})/3+({})": lambda one, other: one // 3 + other,
    "({})>=({})": lambda one, other: (one >= other).map(lambda met: int(met)),
    "({})=({})": lambda one, other: one.map(lambda total: other.map(lambda each: int(each == total))),
    "{{{}, {}}}kl1": icepool.lowest,
}


@trials(80)
@given(terms_with_peers(), terms_with_peers(), st.sampled_from(list(JOININGS)))
def test_generated_expressions_match_icepool(one, other, form):
    found = odds(form.format(one[0], other[0]))
    assume(found.omitted is None and len(one[1]) * len(other[1]) < 100_000)
    die = JOININGS[form](one[1], other[1])
    allowed = Fraction(1, 10**12) if "!" in one[0] + other[0] else 0  # Icepool stops its explosions.
    assert all(abs(chance - die.probability(total)) <= allowed for total, chance in found.totals.items())
    assert sum(found.totals.values()) + found.beyond == 1


@pytest.mark.parametrize(
    ("text", "chance"),
    [
        ("d20+5>=15", "11/20"),
        ("d20+5>=15 adv", "319/400"),
        ("2d6>=7", "7/12"),
        ("3d6<10", "3/8"),
        ("5d10>=6f1", "211/250"),
    ],
)
def test_known_chances_of_one_or_more(text, chance):
    assert odds(text).at_least(1) == Fraction(chance)


@pytest.mark.parametrize(
    ("text", "mean"),
    [
        ("2d6r<3", "25/3"),
        ("8d6/2", "55/4"),
        ("(d20+5>=15)*(2d6+3)", "11/2"),
        ("4d6dl1", "15869/1296"),
        ("d6!", "21/5"),
        ("d66", "77/2"),
    ],
)
def test_known_means(text, mean):
    assert odds(text).mean == Fraction(mean)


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
    [("10-d6!", "exploding die is subtracted"), ("100d1000r1kh50", "work limit"), ("d1000*1000", "too wide to list")],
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
