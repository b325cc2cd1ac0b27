"""In Burning Wheel and Ubiquity, equal hits against an opponent's dice are a tie, and meeting a difficulty succeeds."""

from fractions import Fraction

import pytest

from counterpool import load_game, odds, score
from counterpool.chances import conflict, outlook
from counterpool.chances.work import finish
from counterpool.formats.links import link_content
from counterpool.formats.rolls import result_from_data, result_to_data
from counterpool.play.table.roll import Throw, unthrown
from counterpool.play.table.rules import Rules
from counterpool.play.table.setup import Setup
from counterpool.rules.conflict import Blow
from counterpool.words import results, rolls

RELEASED_TIES = [
    "1BhZUaM5WCcQGke6C60DUmz6GVXbpTX9zM0GIyfNbWqWG7Ea7lj58RRB8fC1lztV5HGEnY3IagKeI49DRzVxlQCGX0DNApd7jabdEJDlzWDhIqM3A7H2Cw"
    "yNARGqk7xXN2bK5LcNx7cfeVfN16vD99UDTz28vGoPQJjwDn3JkhV510ow4Jm58uOn0JDI0mc4k3",
    "1KXBZUKGHUyMGke7WDu3YY6K1R0cCZbcEa0GfhK0WatMm1OccCHgukiuFMjmRqlUFFj07tYr8uOK6G3YpOtmz1vkZAJuSWA7wEWF6ihMhAKMut790hNV"
    "V4TcRm4IJIWao80HV4mR4Eo7BcMQJhehQ9jlrZfGtdAl5qbcBqHWj4zXZLpyq1oOawPsbeS",
]


@pytest.fixture(params=["burning-wheel", "ubiquity"])
def game(request):
    return load_game(request.param)


def sizes(game, mine, theirs):
    return dict(zip(game.pool_ids, (mine, theirs), strict=True))


@pytest.mark.parametrize(
    ("mine", "theirs", "bonus", "outcome", "verdict"),
    [
        ([6, 1], [4, 3], 0, "tie", "Tie"),
        ([1], [3], 0, "tie", "Tie"),
        ([6, 4], [4], -1, "tie", "Tie"),
        ([6, 4], [4, 3], 0, "success", "Success by 1"),
        ([1, 3], [4, 3], 0, "failure", "Failure by 1"),
        ([6, 4], [], -2, "success", "Success on a tie"),
        ([6, 1], [], -2, "failure", "Failure by 1"),
    ],
)
def test_scoring(game, mine, theirs, bonus, outcome, verdict):
    result = score(game, sizes(game, mine, theirs), bonus)
    assert (result.outcome, results.verdict(result)) == (outcome, verdict)


@pytest.mark.parametrize(
    ("mine", "theirs", "bonus", "success", "tie"),
    [(2, 2, 0, "5/16", "3/8"), (6, 4, 0, "319/512", "105/512"), (6, 0, -4, "11/32", "0")],
)
def test_odds_by_both_methods(game, mine, theirs, bonus, success, tie):
    dice, success, tie = sizes(game, mine, theirs), Fraction(success), Fraction(tie)
    assert odds(game, dice, bonus).outcomes == {"success": success, "tie": tie, "failure": 1 - success - tie}
    assert Setup(Rules(game), dice, bonus=bonus).success == success
    counted = finish(outlook.FormulaOdds(game, dice, bonus, [outlook.outcome_measure(game)]).ways())
    assert Fraction(counted.get((0,), 0), sum(counted.values())) == tie


def test_a_tie_fills_nothing_in_a_conflict(game):
    dealt = finish(conflict.blows(game, sizes(game, 1, 1), 0, Blow(4, 4)))
    assert dealt == {Blow(1, 0): 1, Blow(0, 0): 2, Blow(0, 1): 1}


def test_a_new_link_keeps_its_tie(game):
    planned = unthrown("abc123", "2026-01-31T20:15:00+01:00", Setup(Rules(game), sizes(game, 2, 2)))
    roll = planned.after(Throw(sizes(game, (6, 1), (4, 3))))
    opened = link_content.open_link(link_content.token(roll))
    assert (opened.outcome.id, opened.outcome.success, rolls.headline(opened)) == ("tie", False, "Tie")


@pytest.mark.parametrize("token", RELEASED_TIES, ids=["burning-wheel", "ubiquity"])
def test_a_released_link_keeps_its_success_when_opened_stored_and_shared_again(token):
    roll = link_content.open_link(token)
    assert (roll.outcome.id, rolls.headline(roll)) == ("success", "Success on a tie")
    assert result_from_data(result_to_data(roll, frozen=True)) == roll
    assert link_content.open_link(link_content.chat_fragment(roll).partition("=")[2]).outcome.success
