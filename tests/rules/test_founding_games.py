"""The worked examples and every published figure of the built-in games."""

from fractions import Fraction

import pytest

from counterpool import list_games, load_game, odds, score
from counterpool.chances.longrun import long_run
from counterpool.chances.work import finish
from counterpool.words import results, slips

FRINGE, ORDER_CHAOS = load_game("fringe"), load_game("order-chaos")
EXAMPLE = {"order": 3, "stat": 3, "chaos": 2, "pain": 5}


def test_the_thief_climbs_the_cliff():
    assert score(FRINGE, {"success": [1, 2, 3, 3, 4, 5], "failure": [2, 2, 6]}).to_dict() == {
        "game": "fringe",
        "dice": {"success": [1, 2, 3, 3, 4, 5], "failure": [2, 2, 6]},
        "hits": {"success": 2, "failure": 1},
        "bonus": 0,
        "margin": 1,
        "outcome": "success",
        "dominant": None,
        "dead_heat": False,
        "flags": [],
    }
    chances = odds(FRINGE, {"success": 6, "failure": 3}).to_dict()
    assert chances["outcomes"] == {"success": "191/256", "failure": "21/128", "critical-failure": "23/256"}
    assert (chances["dominant"], chances["joint"]) == ({}, [])


@pytest.mark.parametrize(
    ("margin", "outcome", "shown"),
    [
        (2, "success", "Success by 2"),
        (0, "failure", "Failure on a tie"),
        (-1, "critical-failure", "Critical failure by 1"),
    ],
)
def test_fringe_outcomes_show_their_degree(margin, outcome, shown):
    assert score(FRINGE, {}, bonus=margin).outcome == outcome
    assert results.headline(FRINGE.outcome(margin), margin) == shown


def test_without_success_dice_fringe_still_tells_how_badly():
    assert odds(FRINGE, {"failure": 2}).to_dict()["outcomes"] == {
        "success": "0",
        "failure": "1/4",
        "critical-failure": "3/4",
    }


def test_stat_dominates_the_order_chaos_example():
    result = score(ORDER_CHAOS, {"order": [3, 4, 2], "stat": [1, 6, 3], "chaos": [6, 1], "pain": [2, 1, 3, 4, 3]})
    assert (result.margin, result.outcome, result.dominant, result.dead_heat) == (1, "success", "stat", False)
    assert results.tally(result) == "3 hits against 2"
    assert results.why_dominant(result) == "Stat and Chaos both show 6; Stat’s next die is 3 and Chaos’s is 1."


@pytest.mark.parametrize(
    ("pool", "success", "failure", "in_all"),
    [
        ("order", 14.3382, 5.9979, "41500483/204073344"),
        ("stat", 14.0040, 5.7720, "80715013/408146688"),
        ("chaos", 6.1225, 2.1772, "541998869/6530347008"),
        ("pain", 46.6945, 4.8938, "3368892475/6530347008"),
    ],
)
def test_the_order_chaos_table(pool, success, failure, in_all):
    chances = odds(ORDER_CHAOS, EXAMPLE)
    assert chances.outcomes["success"] == Fraction(143771, 177147)
    assert chances.to_dict()["dominant"][pool] == in_all
    for won, expected in ((True, success), (False, failure)):
        share = sum(p for (margin, dominant), p in chances.joint.items() if dominant == pool and (margin >= 0) == won)
        assert round(float(share) * 100, 4) == expected


def test_the_stats_and_their_spheres():
    assert ORDER_CHAOS.stats.spheres == ("Physical", "Mental", "Social")
    assert dict(ORDER_CHAOS.stats.kinds) == {
        "Power": ("Strength", "Intellect", "Presence"),
        "Reserves": ("Stamina", "Willpower", "Composure"),
        "Finesse": ("Agility", "Wits", "Manipulation"),
    }


@pytest.mark.parametrize(
    ("dice", "dominant", "dead_heat"),
    [
        ({"order": [6], "pain": [6, 1]}, "pain", False),
        ({"chaos": [5, 3], "pain": [3, 5], "order": [5]}, "chaos", True),
        ({"stat": [4], "order": [4]}, "order", True),
        ({"order": [6], "stat": [2], "chaos": [2]}, "order", False),
        ({"pain": [1]}, "pain", False),
        ({}, None, False),
    ],
)
def test_who_dominates(dice, dominant, dead_heat):
    result = score(ORDER_CHAOS, dice)
    assert (result.dominant, result.dead_heat) == (dominant, dead_heat)


def test_with_no_dice_the_player_wins_the_tie_and_nothing_dominates():
    assert odds(ORDER_CHAOS, {}).to_dict() == {
        "outcomes": {"success": "1", "failure": "0"},
        "margins": {"0": "1"},
        "dominant": {},
        "joint": [],
        "flags": {},
    }


@pytest.mark.parametrize(("temporary", "percent"), [(1, 16.048), (2, 61.096)])
def test_twenty_conflicts_under_corruption(temporary, percent):
    standings = finish(long_run(ORDER_CHAOS, EXAMPLE | {"chaos": temporary}, 0, 20))
    assert round(float(standings[20].fallen) * 100, 3) == percent
    assert standings[2].fallen == 0 < standings[3].fallen
    assert standings[1].successes == odds(ORDER_CHAOS, EXAMPLE | {"chaos": temporary}).outcomes["success"]


def test_the_fatal_conflict_counts_and_no_later_one_does():
    sizes = {"order": 1, "stat": 0, "chaos": 1, "pain": 0}
    slip = odds(ORDER_CHAOS, sizes).dominant["chaos"]
    assert finish(long_run(ORDER_CHAOS, sizes, 0, 2))[2] == (1 - (1 - slip) ** 2, 1 + (1 - slip))


def test_burning_wheel_six_dice_meet_obstacle_four():
    game = load_game("burning-wheel")
    assert odds(game, {"ability": 6}, bonus=-4).outcomes["success"] == Fraction(11, 32)


def test_ubiquity_hits_on_even_faces():
    assert score(load_game("ubiquity"), {"player": [1, 2, 3, 4, 5, 6]}, bonus=-3).outcome == "success"


def test_dont_rest_your_head_gives_madness_a_dead_heat_with_exhaustion():
    result = score(
        load_game("dont-rest-your-head"), {"discipline": [3], "exhaustion": [5], "madness": [5], "pain": [1, 4]}
    )
    assert (result.margin, result.outcome, result.dominant, result.dead_heat) == (0, "success", "madness", True)


@pytest.mark.parametrize("game_id", list_games())
def test_each_built_in_game_is_credited_and_sound(game_id):
    game = load_game(game_id)
    assert (game.id, slips.warnings(game)) == (game_id, [])
    assert game.credit
