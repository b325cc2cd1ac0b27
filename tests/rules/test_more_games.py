"""The games that have more than hits: their known figures, and what their dice mean."""

import random
import re
from fractions import Fraction

import icepool
import pytest
from icepool import Vector, d6, d10, d20

from benchmarks import cases, peer
from counterpool import CounterpoolError, list_games, load_game, odds, roll, score
from counterpool.formats.gamefile import read_game
from counterpool.formats.typed import read_dice, write_dice
from counterpool.words import slips
from sitebuild.tools import ROOT

FIGURES = [
    ("blades", {"dice": 3}, {"critical": "2/27", "partial": "49/108"}, {}),
    ("blades", {}, {"critical": "0", "success": "1/36", "partial": "2/9"}, {}),
    ("trophy", {"light": 2, "dark": 1, "ruin": 3}, {"success": "91/216"}, {"ruined": "77/216"}),
    (
        "vampire-5",
        {"dice": 5, "hunger": 2, "difficulty": 3},
        {"messy-critical": "2939/50000", "bestial-failure": "1259/10000"},
        {},
    ),
    ("vampire-5", {"dice": 1, "hunger": 4}, {"bestial-failure": "1/10", "total-failure": "2/5"}, {}),
    ("storyteller-20", {"dice": 5}, {"success": "211/250", "botch": "2101/100000"}, {}),
    ("chronicles", {"dice": 4}, {"exceptional": "155193/20000000"}, {}),
    ("chronicles", {"again": 8}, {"exceptional": "0", "success": "1/10", "dramatic-failure": "1/10"}, {}),
    ("shadowrun-5", {"dice": 6, "opponent": 4, "limit": 3}, {"success": "10456/19683"}, {"glitch": "203/23328"}),
    ("year-zero", {"base": 3, "skill": 2, "gear": 1}, {"success": "31031/46656"}, {"harm": "0"}),
    (
        "genesys",
        {"ability": 2, "proficiency": 1, "difficulty": 2},
        {"success": "7997/12288"},
        {"advantage": "11503/24576"},
    ),
    ("fate", {"skill": 3, "opposition": 2}, {"style": "5/27", "tie": "16/81"}, {}),
    ("fate", {"skill": -1, "opposition": -2}, {"style": "5/27", "tie": "16/81"}, {}),
    ("neon-city", {"action": 3, "danger": 2}, {"success": "203/648"}, {"boon": "205/3888"}),
]


@pytest.mark.parametrize(("game", "sizes", "outcomes", "flags"), FIGURES)
def test_known_figures(game, sizes, outcomes, flags):
    found = odds(load_game(game), sizes).to_dict()
    assert outcomes.items() <= found["outcomes"].items()
    assert flags.items() <= found["flags"].items()
    assert sum(map(Fraction, found["outcomes"].values())) == 1


def test_always_taking_the_second_throw():
    pushed = odds(load_game("year-zero"), {"base": 3, "skill": 2, "gear": 1}, again=True)
    assert pushed.outcomes["success"] == Fraction(118198271, 136048896)
    assert pushed.flags["harm"] == Fraction(3635, 5832)
    assert odds(load_game("shadowrun-5"), {"dice": 6}, again=True).flags["glitch"] == Fraction(203, 23328)


@pytest.mark.parametrize(("game", "cause"), [("blades", "no second"), ("2d6", "no second")])
@pytest.mark.parametrize("ask", [odds, roll])
def test_a_second_throw_that_cannot_be_taken_for_the_player_is_refused(ask, game, cause):
    with pytest.raises(CounterpoolError, match=cause):
        ask(load_game(game), {}, again=True)


@pytest.mark.parametrize(
    ("game", "theirs", "sizes"),
    [
        ("genesys", peer.genesys, (1, 1, 2, 1, 1, 1)),
        ("vampire-5", peer.vampire, (10, 3, 4)),
        ("neon-city", peer.neon_city, (7, 5)),
        ("neon-city", peer.neon_city, (2, 8)),
    ],
)
def test_the_outcome_and_every_flag_together_agree_with_icepool(game, theirs, sizes):
    assert cases.as_chances(cases.our_whole_table(load_game(game), sizes)) == cases.as_chances(theirs(*sizes))


@pytest.mark.parametrize(
    ("game", "typed", "sizes", "outcome", "flags"),
    [
        ("blades", "6 6", {}, "critical", []),
        ("blades", "6 6", {"dice": 0}, "success", []),
        ("blades", "6 2", {"dice": 0}, "failure", []),
        ("trophy", "4 2 / 4", {"ruin": 3}, "partial", ["ruined"]),
        ("trophy", "4 2 / 4", {"ruin": 4}, "partial", []),
        ("vampire-5", "10 7 3 / 10 1", {"difficulty": 3}, "messy-critical", []),
        ("vampire-5", "0 0 3 / 5 1", {"difficulty": 4}, "critical", []),
        ("vampire-5", " / 1", {}, "bestial-failure", []),
        ("storyteller-20", "1 1 7", {}, "failure", []),
        ("storyteller-20", "1 10", {"specialty": 1}, "success", []),
        ("storyteller-20", "1 7", {"target": 8}, "botch", []),
        ("chronicles", "10 10 10 8 9", {}, "exceptional", []),
        ("chronicles", "1", {}, "failure", []),
        ("chronicles", "1", {"dice": 0}, "dramatic-failure", []),
        ("chronicles", "9", {"dice": 0}, "failure", []),
        ("chronicles", "10", {"dice": 0}, "success", []),
        ("shadowrun-5", "1 1 2", {}, "failure", ["glitch", "critical-glitch"]),
        ("shadowrun-5", "1 1 5 6 vs 2", {}, "success", []),
        ("shadowrun-5", "5 5 6 vs 5 6", {"limit": 2}, "failure", []),
        ("year-zero", "1 6 / 1 / 1", {}, "success", []),
        ("genesys", "- / as ss / sT vs / tt / fD", {}, "success", ["threat", "triumph", "despair"]),
        ("genesys", "/ 2 / / / 2 /", {}, "failure", []),
        ("fate", "+ + 0 −", {"skill": 2}, "style", []),
        ("fate", "+-00", {}, "tie", []),
        ("fate", "-1, -1, 1, 0", {}, "failure", []),
        ("neon-city", "6 6 6 vs 6", {}, "success", ["boon"]),
        ("neon-city", "6 4 1 vs 6 4", {}, "botch", []),
    ],
)
def test_what_dice_mean(game, typed, sizes, outcome, flags):
    game = load_game(game)
    result = score(game, read_dice(game, typed), sizes=sizes)
    assert result.outcome == outcome
    assert result.to_dict()["flags"] == flags


def test_numbers_may_stand_beside_the_faces():
    assert score(load_game("vampire-5"), {"dice": [6, 7], "difficulty": 3}).outcome == "failure"


@pytest.mark.parametrize(
    ("game", "dice", "sizes", "cause"),
    [
        ("fate", {"dice": [1, 0]}, {}, "always 4"),
        ("fate", {"dice": [1, 0, 2, 0]}, {}, "from -1 to 1"),
        ("blades", {"dice": [1]}, {"dice": 3}, "throws 3"),
        ("trophy", {"light": [1]}, {"ruin": 7}, "Ruin must be a whole number from 1 to 6"),
        ("trophy", {"light": [1]}, {"riun": 2}, "Did you mean “ruin”"),
    ],
)
def test_dice_that_do_not_fit_are_refused(game, dice, sizes, cause):
    with pytest.raises(CounterpoolError, match=cause):
        score(load_game(game), dice, sizes=sizes)


def test_a_game_without_a_margin_takes_no_bonus():
    with pytest.raises(CounterpoolError, match="no margin"):
        odds(load_game("blades"), {"dice": 2}, bonus=1)


@pytest.mark.parametrize("game_id", list_games())
def test_what_is_rolled_can_be_typed_and_scored_again(game_id):
    game, rng = load_game(game_id), random.Random(1)
    numbers = {number.id: number.start for number in game.numbers}
    for _ in range(30):
        rolled = roll(game, game.starting, rng)
        again = score(game, read_dice(game, write_dice(game, rolled.dice)), sizes=numbers)
        assert (again.outcome, again.flags, again.margin) == (rolled.outcome, rolled.flags, rolled.margin)
    assert slips.warnings(game) == []


def from_the_manual(name):
    blocks = re.findall("```toml\n(.*?)```", (ROOT / "docs/game-files.md").read_text(encoding="utf-8"), re.S)
    return next(read_game(block.encode()) for block in blocks if f'name = "{name}"\n' in block.partition("[")[0])


def test_dice_under_a_target():
    found = odds(from_the_manual("Under"), {"dice": 4, "target": 12, "difficulty": 3})
    assert found.outcomes["success"] == (4 @ d20.map(lambda face: (face <= 12) + (face == 1))).probability(">=", 3)
    assert found.flags["complication"] == 1 - Fraction(19, 20) ** 4


def test_one_die_against_each_of_two_others():
    found = odds(from_the_manual("One Against Two"), {"stat": 5})
    beaten = icepool.map(lambda die, *others: sum(min(die + 5, 10) > other for other in others), d6, d10, d10)
    assert list(found.outcomes.values()) == [beaten.probability(count) for count in (2, 1, 0)]
    assert found.flags["match"] == Fraction(1, 10)


def test_a_push_that_adds_a_die_and_is_barred_by_a_flag():
    base, stress = d6.map(lambda face: Vector([face == 6, 0, 0])), d6.map(lambda f: Vector([0, f == 6, f == 1]))

    def pushed(base_sixes, stress_sixes, ones):
        lying = Vector([base_sixes, stress_sixes, ones])
        return lying if ones else (3 - stress_sixes) @ stress + sum([base] * (4 - base_sixes), icepool.Die([lying]))

    final = (4 @ base + 2 @ stress).map(pushed, star=True)
    found = odds(from_the_manual("Stress"), {"base": 4, "stress": 2}, again=True)
    assert found.outcomes["success"] == final.map(lambda sixes: sixes[0] + sixes[1] > 0, star=False).probability(True)
    assert found.flags["panic"] == final.map(lambda counts: counts[2] > 0, star=False).probability(True)


MARKED_DIE = b"""
name = "Marked"
die = 6
outcomes = [{ name = "Success", from = 3 }, { name = "Failure", to = 2 }]
flags = [{ name = "Glory", when = "highest(marked) = 6" }]

[[pools]]
name = "Dice"
side = "player"
hits = { 4-5 = 1, 6 = 2 }

[[pools]]
name = "Marked"
side = "player"
hits = { 4-5 = 1, 6 = 2 }
size = 1
replaces = "dice"
"""


def test_a_die_worth_up_to_two_with_one_marked():
    found = odds(read_game(MARKED_DIE), {"dice": 5})
    assert found.outcomes["success"] == (5 @ icepool.Die([0, 0, 0, 1, 1, 2])).probability(">=", 3)
    assert found.flags["glory"] == Fraction(1, 6)


def test_a_formula_cannot_name_a_tally_that_no_face_adds_to():
    with pytest.raises(CounterpoolError, match="No face adds to Tens"):
        read_game(MARKED_DIE.replace(b"highest(marked) = 6", b'tens > 0" }]\ntallies = [{ name = "Tens'))


def test_a_pool_cannot_silently_lose_its_name_to_the_language():
    file = MARKED_DIE.replace(b'name = "Marked"\nside', b'name = "Total"\nside')
    assert read_game(file.replace(b"marked", b"total")).pool_ids == ["dice", "total"]
    with pytest.raises(CounterpoolError, match="unclear"):
        read_game(file.replace(b"highest(marked)", b"total"))
