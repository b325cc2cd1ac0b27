"""Conflict odds, against the rules' own figures and a simulation that shares no code with them."""

import random
from fractions import Fraction
from itertools import product
from math import prod, sqrt

import pytest

from counterpool import load_game
from counterpool.chances.conflict import conflict, together
from counterpool.chances.work import finish
from support.tab import Tab

FIGHTS = 40_000


def prospects(game_id, sizes, clock, harm, bonus=0):
    game = load_game(game_id)
    return finish(conflict(game, game.sizes(sizes), bonus, clock, harm))


@pytest.mark.parametrize(
    ("game", "sizes", "percent"),
    [
        ("order-chaos", {"order": 3, "stat": 3, "chaos": 2, "pain": 5}, "81.318"),
        ("fringe", {"success": 4, "failure": 3}, "60.517"),
    ],
)
def test_the_figures_in_the_rules(game, sizes, percent):
    assert f"{float(prospects(game, sizes, 6, 3).win) * 100:.3f}" == percent
    link = "&".join(f"{key}={value}" for key, value in {"game": game, **sizes}.items())
    assert f"winning is {percent}%" in Tab(f"{link}&ui.view=lab&lab.q=conflict&lab.clock=6&lab.harm=3").text


def hits(rng, dice, faces, sides=6):
    return sum(rng.randint(1, sides) in faces for _ in range(dice))


def by_margin(margin, wins_ties):
    return (max(margin, 1), 0) if margin > 0 or (margin == 0 and wins_ties) else (0, -margin)


def order_chaos(rng):
    return by_margin(hits(rng, 7, (1, 2)) + 1 - hits(rng, 8, (1, 2)), wins_ties=True)


def fringe(rng):
    return by_margin(hits(rng, 5, (4, 5, 6)) - hits(rng, 3, (4, 5, 6)), wins_ties=False)


def blades(rng):
    dice = sorted(rng.randint(1, 6) for _ in range(2))
    return BLADES["critical" if dice == [6, 6] else dice[-1]]


BLADES = {"critical": (3, 0), 6: (2, 0), 5: (1, 1), 4: (1, 1), 3: (0, 1), 2: (0, 1), 1: (0, 1)}


@pytest.mark.parametrize(
    ("game", "sizes", "bonus", "clock", "harm", "blow"),
    [
        ("order-chaos", {"order": 3, "stat": 3, "chaos": 1, "pain": 8}, 1, 8, 5, order_chaos),
        ("fringe", {"success": 5, "failure": 3}, 0, 12, 2, fringe),
        ("blades", {"dice": 2}, 0, 6, 4, blades),
    ],
)
@pytest.mark.long
def test_a_simulation_agrees(game, sizes, bonus, clock, harm, blow):
    rng, wins, lengths = random.Random(1), 0, []
    for _ in range(FIGHTS):
        filled = hurt = rounds = 0
        while filled < clock and hurt < harm:
            fills, harms = blow(rng)
            filled, hurt, rounds = filled + fills, hurt + harms, rounds + 1
        wins += hurt < harm
        lengths.append(rounds)
    exact, mean = prospects(game, sizes, clock, harm, bonus), sum(lengths) / FIGHTS
    spread = sqrt(sum((length - mean) ** 2 for length in lengths) / FIGHTS)
    assert abs(wins / FIGHTS - exact.win) < 4 * sqrt(exact.win * (1 - exact.win) / FIGHTS)
    assert abs(mean - exact.rounds) < 4 * spread / sqrt(FIGHTS)


def test_a_conflict_in_which_nothing_can_happen_never_ends():
    assert prospects("fringe", {"success": 0, "failure": 0}, 6, 3) == (0, None)


@pytest.mark.parametrize("party", range(1, 6))
def test_the_partys_chances_are_those_of_every_way_that_it_can_go(party):
    chances = [Fraction(number, 7) for number in range(1, party + 1)]

    def at_least(wanted):
        ways = (way for way in product((0, 1), repeat=party) if sum(way) >= wanted)
        return sum(
            prod(chance if won else 1 - chance for chance, won in zip(chances, way, strict=True)) for way in ways
        )

    assert together(chances) == (at_least(party), at_least(party / 2), at_least(1))


def test_the_lab_finds_the_clock_and_the_pain_for_a_wanted_chance():
    tab = Tab("game=order-chaos&order=3&stat=3&chaos=2&pain=5&ui.view=lab&lab.q=conflict&lab.target=50")
    dice = {"order": 3, "stat": 3, "chaos": 2}
    clock = min(range(1, 25), key=lambda size: abs(prospects("order-chaos", dice | {"pain": 5}, size, 3).win - 0.5))
    pain = min(range(1, 16), key=lambda size: abs(prospects("order-chaos", dice | {"pain": size}, 6, 3).win - 0.5))
    assert f"with these dice is Clock {clock}:" in tab.text
    assert f"with a clock of 6 is Pain {pain}:" in tab.text
