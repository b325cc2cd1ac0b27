"""The lab's figures for richer games, talents and notation, against Icepool and the games' worked examples."""

from fractions import Fraction

import icepool
import pytest
from icepool import d6, d10

from counterpool.chances.work import finish
from counterpool.formats.catalog import built_in
from counterpool.formats.gamefile import game_from_mapping
from counterpool.formats.links import plain
from counterpool.formats.links.lab import query_params, read_query
from counterpool.validation.errors import CounterpoolError, WorkLimitError
from counterpool.words.findings.questions import TOPICS, work_on

FUDGE = icepool.Die([-1, 0, 1])


def asked(link):
    params = plain.split(link)
    return read_query(params, plain.read_setup(params, [built_in(params.get("game", "fringe"))]))


def found(link):
    query = asked(link)
    finding = finish(work_on(query))
    assert TOPICS[query.question].to_answer(finding).finding
    return finding


def chance(test):
    return test.probability(True)


def test_a_roll_has_its_outcomes_and_flags():
    roll = found("game=trophy&light=2&dark=1&ruin=3")
    assert roll.odds.outcomes["success"] == Fraction(91, 216)
    assert roll.odds.flags == {"ruined": Fraction(77, 216)}
    assert roll.margins is None
    assert found("game=year-zero&base=3&skill=2&gear=1&lab.again=1").odds.flags["harm"] == Fraction(3635, 5832)


def test_a_map_runs_over_a_numbers_whole_range():
    heat = found("game=storyteller-20&lab.q=heat")
    assert heat.axes[1].values == range(2, 11)
    for (dice, target), success in heat.chances.items():
        die = d10.map(lambda face, target=target: (face >= target) - (face == 1))
        assert success == chance(dice @ die >= 1)


def test_a_map_can_run_below_zero():
    heat = found("game=fate&lab.q=heat&lab.of=outcome.tie&lab.x0=-4")
    assert min(heat.chances) == (-4, -5)
    assert all(tie == chance(4 @ FUDGE + skill == against) for (skill, against), tie in heat.chances.items())


def test_a_map_of_a_flag():
    assert found("game=trophy&light=2&lab.q=heat&lab.of=flag.ruined&lab.x=dark&lab.y=ruin").chances[1, 3] == Fraction(
        77, 216
    )


def test_one_pool_gets_every_outcome_by_its_size():
    heat = found("game=blades&lab.q=heat&lab.of=outcome.critical")
    assert heat.chances[(3,)] == Fraction(2, 27)
    assert heat.maps[heat.setup.game.ending("partial")][(3,)] == Fraction(49, 108)


def test_pushing_gives_the_flags_and_the_second_throw():
    push = found("game=shadowrun-5&dice=5&opponent=4&limit=3&lab.q=push")
    assert push.odds[6].success == Fraction(10456, 19683)
    assert push.odds[6].flags["glitch"] == Fraction(203, 23328)
    again = found("game=year-zero&base=3&skill=2&gear=1&lab.q=push").again
    assert again[False].success == Fraction(31031, 46656)
    assert again[True].success == Fraction(118198271, 136048896)


@pytest.mark.parametrize("percent", [5, 35, 60, 95])
@pytest.mark.parametrize(
    ("link", "levels", "succeeds"),
    [
        ("game=fate&skill=-2", range(-9, 9), lambda level: level < 4 @ FUDGE - 2),
        ("game=year-zero&base=9&roll.bonus=-2", range(12), lambda level: 9 @ (d6 == 6) > level),
        ("game=shadowrun-5&dice=20&threshold=2", range(60), lambda level: 20 @ (d6 > 4) - level @ (d6 > 4) >= 2),
        (
            "game=shadowrun-5&dice=9&opponent=2&lab.by=with.threshold",
            range(12),
            lambda level: 9 @ (d6 > 4) - 2 @ (d6 > 4) >= level,
        ),
    ],
)
def test_how_hard_finds_the_closest_of_whatever_opposes(link, levels, succeeds, percent):
    best = found(f"{link}&lab.q=difficulty&lab.target={percent}").best
    assert best.number == min(levels, key=lambda level: abs(chance(succeeds(level)) - Fraction(percent, 100)))
    assert best.chance == chance(succeeds(best.number))


def test_how_hard_finds_a_number_whose_chance_rises_and_then_falls():
    game = game_from_mapping(
        {
            "name": "Bullseye",
            "die": 20,
            "pools": [{"name": "Dice", "side": "player"}],
            "numbers": [{"name": "Mark", "side": "opposition"}],
            "outcomes": [{"name": "Success", "when": "abs(total - mark) <= 3"}, {"name": "Failure"}],
        }
    )
    params = plain.split("game=bullseye&dice=2&lab.q=difficulty&lab.target=60")
    best = finish(work_on(read_query(params, plain.read_setup(params, [game])))).best
    assert (best.number, best.chance) == (21, chance(abs(2 @ icepool.d20 - 21) <= 3))


def enumerated(order, chaos, pain, hits=0, order_die=d6, order_hits=2):
    """Success, and Chaos dominating: it must beat Order outright, and wins a dead heat with Pain."""

    def read(orders, chaoses, pains):
        mine = sum(face <= order_hits for face in orders) + sum(face <= 2 for face in chaoses) + hits
        strongest = chaoses[::-1] > orders[::-1] and chaoses[::-1] >= pains[::-1]
        return icepool.tupleize(mine >= sum(face <= 2 for face in pains), strongest)

    both = icepool.map(read, order_die.pool(order).expand(), d6.pool(chaos).expand(), d6.pool(pain).expand())
    return chance(both.marginals[0]), chance(both.marginals[1])


def test_a_talents_worth_in_success_and_corruption():
    finding = found("game=order-chaos&order=1&chaos=1&pain=2&lab.q=talents")
    worths = {(worth.talent.effect, worth.talent.pool): worth for worth in finding.kinds}
    success, slip = enumerated(1, 1, 2)
    expected = {
        ("dice", "order"): enumerated(2, 1, 2),
        ("dice", "chaos"): enumerated(1, 2, 2),
        ("hits", ""): enumerated(1, 1, 2, hits=1),
        ("faces", "order"): enumerated(1, 1, 2, order_hits=3),
        ("misses", "order"): enumerated(1, 1, 2, order_die=d6.reroll([3, 4, 5, 6], depth=1)),
    }
    assert len(worths) == 10
    for kind, (new_success, new_slip) in expected.items():
        assert (worths[kind].gain, worths[kind].risk) == (new_success - success, new_slip - slip)
        # With Order 1 of the character's own, the first slip is the fall.
        assert worths[kind].after.fallen == 1 - (1 - new_slip) ** 20


def test_a_talents_value_and_its_flags():
    [_, dark] = found("game=trophy&light=2&dark=0&ruin=3&lab.q=talents").kinds
    assert dark.after.odds.flags["ruined"] == Fraction(77, 216)
    [worth] = found("game=blades&dice=1&lab.q=talents&lab.value=2").kinds
    assert worth.gain == Fraction(3, 8)


def test_notation_stands_beside_a_game():
    columns = found("roll.dice=4d6kh3&lab.total=15&lab.b=fringe.3.1&lab.c=2d6+3:9&lab.d=3d6!:mean")
    assert columns["a"].odds.success == Fraction(25, 108)
    assert columns["b"].odds.success == Fraction(11, 16)
    assert columns["c"].margins.chances() == {total: (2 @ d6 - 6).probability(total) for total in range(-4, 7)}
    assert columns["d"].notation.target == 15
    assert columns["d"].odds.success == chance(3 @ d6.explode(depth=3) >= 15)


def test_totals_share_one_axis_and_one_target():
    columns = found("roll.dice=4d6dl1&lab.b=3d6:mean")
    assert columns["a"].notation.beats == {"B": Fraction(29029, 46656)}
    assert columns["b"].odds.success == chance(3 @ d6 >= 12)
    answer = TOPICS["compare"].to_answer(columns)
    assert answer.finding == (
        "A (4d6dl1) has a mean of 12.24 and B (3d6) 10.50. A beats B 62.2% of the time, ties 8.6% and loses 29.2%. "
        "The chance of 12 or more is 61.7% for A and 37.5% for B."
    )
    assert (answer.charts[0].x_title, answer.charts[0].labels[0]) == ("Total", "3")


def test_a_test_keeps_its_own_target_and_exploding_totals_can_be_beaten():
    columns = found("roll.dice=d20%2B5>=15&lab.b=d%25<=45:mean&lab.c=2d6!:mean&lab.d=d8!:mean")
    assert [columns[slot].odds.success for slot in "ab"] == [Fraction(11, 20), Fraction(9, 20)]
    expected = chance(2 @ d6.explode(depth=20) > icepool.d8.explode(depth=20))
    assert abs(columns["c"].notation.beats["D"] - expected) < Fraction(1, 10**9)


def test_among_tests_nobody_is_said_to_beat_anybody():
    finding = TOPICS["compare"].to_answer(found("roll.dice=d20<=10&lab.b=d20<=10 dis:mean")).finding
    assert finding.startswith("The chance of success is 50.0% for A and 75.0% for B.")
    assert "beats" not in finding


def test_a_link_with_a_target_for_only_one_keeps_its_chances():
    columns = found("roll.dice=2d6&lab.b=d20:11")
    assert [column.odds.success for column in columns.values()] == [Fraction(7, 12), Fraction(1, 2)]


def test_what_willpower_is_worth():
    finding = found("game=vampire-5&dice=5&hunger=1&difficulty=3&lab.q=push")
    assert finding.again[False].success < finding.again[True].success
    assert TOPICS["push"].to_answer(finding).finding.startswith("Always taking Willpower on up to 3 misses moves")


@pytest.mark.parametrize(
    "link",
    [
        "roll.dice=max(d8!,d6!)&lab.total=-4&lab.b=(d6+1)*2:mean&lab.c=d%25:50&lab.d=8d10>=8:3",
        "game=year-zero&base=2&roll.talents=faces.base.2&lab.again=1&lab.with=hits,dice.base&lab.q=push",
        "game=fate&lab.q=compare&lab.b=fate.-1.-2.3&lab.c=year-zero.1.2.3,misses.gear,again",
    ],
)
def test_a_link_keeps_all_of_its_question(link):
    query = asked(link)
    assert asked(plain.join(query_params(query))) == query


@pytest.mark.parametrize(
    ("link", "reason"),
    [
        ("game=blades&lab.q=difficulty", "no opposition or difficulty to set"),
        ("roll.dice=2d6&lab.q=heat", "use Compare"),
        ("game=fate&lab.q=compare&lab.b=fate.3", "each of the 2 pools and numbers"),
        ("game=fate&lab.q=compare&lab.b=blades.2.1", "no margin for a bonus"),
        ("game=fate&lab.q=compare&lab.b=d6-d6!:2", "B: An exploding die is subtracted"),
        ("roll.dice=d6!&lab.total=900", "too rare to work out"),
        ("game=storyteller-20&lab.q=heat&lab.x=target&lab.y0=99", "from 0 to 86"),
    ],
)
def test_what_cannot_be_asked_says_why(link, reason):
    with pytest.raises(CounterpoolError, match=reason):
        found(link)


@pytest.mark.parametrize("question", ["heat&lab.x0=50&lab.y0=50", "push", "talents", "compare&lab.b=neon-city.80.80"])
def test_a_whole_question_is_refused_before_any_of_it_is_worked_out(question, monkeypatch):
    monkeypatch.delattr("counterpool.chances.counting.count.Count.run")
    with pytest.raises(WorkLimitError, match="times the work limit"):
        found(f"game=neon-city&action=70&danger=70&lab.q={question}")
