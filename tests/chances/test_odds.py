"""The fast odds against three other opinions: enumeration through scoring, Icepool, and rolling."""

import random
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from itertools import combinations_with_replacement, product
from math import factorial, prod, sqrt
from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks import peer
from counterpool import CounterpoolError, load_game, odds, roll, score
from counterpool.chances import dominance
from counterpool.chances.work import finish
from counterpool.lab.portrait import dead_heat
from counterpool.play.table.rules import Rules
from counterpool.play.table.setup import Setup
from counterpool.rules.game import Dominance
from counterpool.words import numbers
from support.strategies import games, trials, with_die

ORDER_CHAOS = load_game("order-chaos")


def enumerate_rolls(game, sizes, bonus):
    """Every combination of hands, scored, with its chance."""

    def hands(size):
        for hand in combinations_with_replacement(range(1, game.die + 1), size):
            yield hand, factorial(size) // prod(map(factorial, Counter(hand).values()))

    for dealt in product(*(list(hands(size)) for size in sizes.values())):
        result = score(game, {pool: hand for pool, (hand, _) in zip(sizes, dealt, strict=True)}, bonus)
        yield result, Fraction(prod(ways for _, ways in dealt), game.die ** sum(sizes.values()))


@st.composite
def small_rolls(draw):
    game = draw(games(die=st.integers(2, 6) | st.integers(2, 20)))
    sizes, budget = {}, 3000
    for pool in draw(st.permutations(game.pool_ids)):
        hands = {
            size: factorial(size + game.die - 1) // factorial(size) // factorial(game.die - 1)
            for size in (2, 3, 1, 0, 4)
        }
        sizes[pool] = draw(st.sampled_from([size for size, count in hands.items() if count <= budget]))
        budget //= hands[sizes[pool]]
    return game, game.sizes(sizes), draw(st.integers(-2, 2))


@trials(150)
@given(small_rolls(), st.booleans())
def test_any_game_agrees_with_enumeration(case, instalments):
    game, sizes, bonus = case
    outcomes, margins, dominant, joint, heats = Counter(), Counter(), Counter(), Counter(), 0
    for result, chance in enumerate_rolls(game, sizes, bonus):
        outcomes[result.outcome] += chance
        margins[result.margin] += chance
        heats += chance * result.dead_heat
        if result.dominant:
            dominant[result.dominant] += chance
            joint[result.margin, result.dominant] += chance
    with mock.patch.object(dominance, "LONG_BITS", 0 if instalments else 10**9):
        fast = odds(game, sizes, bonus)
    assert fast.outcomes == {outcome.id: outcomes[outcome.id] for outcome in game.outcomes}
    assert (fast.margins, fast.joint) == (dict(margins), dict(joint))
    assert (
        fast.dominant
        == finish(dominance.dominant(game, sizes))
        == ({pool: dominant[pool] for pool in sizes} if joint else {})
    )
    assert not joint or finish(dead_heat(Setup(Rules(game), sizes))) == heats


@given(games(die=st.integers(2, 8)).filter(lambda game: len(game.pools) > 1), st.data())
def test_a_heat_map_agrees_with_each_of_its_cells(game, data):
    x, y = data.draw(st.permutations(game.pool_ids))[:2]
    pool, sizes = data.draw(st.sampled_from(game.pool_ids)), {own.id: own.start for own in game.pools}
    grid = finish(dominance.dominant_grid(game, sizes, pool, {x: range(3), y: range(data.draw(st.integers(0, 1)), 4)}))
    for (across, down), chance in grid.items():
        assert chance == finish(dominance.dominant(game, sizes | {x: across, y: down})).get(pool, 0)


@pytest.mark.parametrize("sizes", [(3, 3, 2, 5), (5, 5, 3, 8), (1, 7, 0, 2), (4, 4, 4, 4), (9, 1, 6, 3)])
def test_the_joint_table_agrees_with_icepool(sizes):
    ours = finish(dominance.joint(ORDER_CHAOS, dict(zip(ORDER_CHAOS.pool_ids, sizes, strict=True))))
    assert ours.ways == peer.by_pool_id(peer.tuned(sizes))


def test_the_work_limit_admits_ten_times_the_usual_size():
    sizes = {"order": 30, "stat": 30, "chaos": 20, "pain": 50}
    chances = odds(ORDER_CHAOS, sizes)
    assert chances.dominant == finish(dominance.dominant(ORDER_CHAOS, sizes))
    assert {
        margin: sum(chances.joint.get((margin, pool), 0) for pool in sizes) for margin in chances.margins
    } == chances.margins


def test_past_the_work_limit_margins_still_come():
    chances = odds(ORDER_CHAOS, dict.fromkeys(ORDER_CHAOS.pool_ids, 100)).to_dict()
    assert (chances["dominant"], chances["joint"]) == (None, None)
    assert "work limit" in chances["omitted"]
    assert sum(map(Fraction, chances["margins"].values())) == 1


def test_missing_margins_are_explained_when_the_joint_table_is_refused_too():
    exploding = replace(load_game("chronicles"), dominance=Dominance("highest", ("dice",)))
    chances = odds(exploding, {"dice": 100})
    assert (chances.margins, chances.joint) == ({}, None)
    assert "The margins are left out" in chances.omitted


def test_the_work_limit_allows_for_the_longer_numbers_of_larger_dice():
    d20s = with_die(ORDER_CHAOS, 20)
    assert odds(d20s, dict.fromkeys(d20s.pool_ids, 10)).joint
    assert "work limit" in odds(d20s, dict.fromkeys(d20s.pool_ids, 28)).to_dict()["omitted"]


def test_rolled_frequencies_match_the_exact_odds():
    sizes, times, rng = {"order": 3, "stat": 3, "chaos": 2, "pain": 5}, 10_000, random.Random(1)
    seen = Counter((result.margin, result.dominant) for result in (roll(ORDER_CHAOS, sizes, rng) for _ in range(times)))
    for cell, chance in odds(ORDER_CHAOS, sizes).joint.items():
        assert abs(seen[cell] - times * chance) <= 4 * sqrt(times * chance) + 1


def test_rolling_uses_the_secure_source_by_default():
    with mock.patch.object(random.SystemRandom, "randrange", return_value=1):
        assert roll(ORDER_CHAOS, {"stat": 2}).dice["stat"] == (2, 2)


@pytest.mark.parametrize(
    ("sizes", "cause"),
    [
        ({"order": -1}, "Order must be a whole number from 0 to 100, not “-1”"),
        ({"order": 2.5}, "2.5"),
        ({"order": True}, "True"),
        ({"pain": "many"}, "many"),
        ({"pain": "3²"}, "3²"),
        ({"pain": 101}, "0 to 100"),
        ({"pain": 10**5000}, "a huge number"),
        ({"choas": 1}, "Did you mean “chaos”"),
        ([3], "a value for each pool"),
    ],
)
def test_bad_sizes_name_their_cause(sizes, cause):
    for function in (odds, roll):
        with pytest.raises(CounterpoolError, match=cause):
            function(ORDER_CHAOS, sizes)


@given(st.fractions(0, 1), st.integers(0, 3))
def test_only_certainty_shows_as_nought_or_a_hundred(chance, places):
    for near in (chance, chance / 10**9, 1 - chance / 10**9):
        shown = numbers.percent(near, places)
        assert (float(shown.strip("<>%")) in (0, 100)) == (near in (0, 1))
        assert numbers.roughly(near).endswith((" 0 in 1", " 1 in 1")) is False
