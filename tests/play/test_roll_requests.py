"""Who was asked to roll what, which round a roll stands in, and which round comes next."""

from dataclasses import replace

import pytest

from counterpool import load_game
from counterpool.play.campaign.membership import EVERYONE, PERSON_LENGTH, owned
from counterpool.play.campaign.requests import RollRequest, compare
from counterpool.play.campaign.rounds import Turn, arranged, next_round, places, round_to_call
from counterpool.play.facts.fact import Check
from counterpool.play.table.rules import Rules
from counterpool.play.table.setup import Setup, Term
from support.rolls import RULES, TIE, entry_of, roll_of, setup_with

ANN, BO = "a" * PERSON_LENGTH, "b" * PERSON_LENGTH
BY_LINK = RollRequest(setup_with(pain=2), "saga", "docks", "boss", round=1)
CHALLENGE = RollRequest(replace(setup_with(pain=2), challenge="bridge"), "saga")
FRINGE = Rules(load_game("fringe"))


def answering(challenge_id):
    roll = roll_of(TIE)
    return replace(roll, setup=replace(roll.setup, challenge=challenge_id))


@pytest.mark.parametrize(
    ("request_", "roll", "is_answered"),
    [
        (BY_LINK, roll_of(TIE, call=1, came_by_link=True), True),
        (BY_LINK, roll_of(TIE, call=2, came_by_link=True), False),
        (BY_LINK, roll_of(TIE, call=1, came_by_link=True, foe="guard"), False),
        (BY_LINK, roll_of(TIE, call=1), False),
        (BY_LINK._replace(who=EVERYONE), roll_of(TIE, owned("r1", ANN), call=1), True),
        (BY_LINK._replace(who=ANN), roll_of(TIE, owned("r1", ANN), call=1), True),
        (BY_LINK._replace(who=BO), roll_of(TIE, owned("r1", ANN), call=1), False),
        (CHALLENGE, answering("bridge"), True),
        (CHALLENGE, answering("river"), False),
        (CHALLENGE, roll_of(TIE, came_by_link=True), False),
    ],
)
def test_which_rolls_answer_a_request(request_, roll, is_answered):
    assert request_.is_answered_by(roll) == is_answered


@pytest.mark.parametrize(
    ("rolled", "asked", "check"),
    [
        (setup_with(order=9, pain=2), setup_with(pain=2), Check.AS_ASKED),
        (setup_with(order=3, pain=0), setup_with(pain=9), Check.OTHER_DICE),
        (setup_with(order=3, pain=3), setup_with(pain=2), Check.OTHER_DICE),
        (Setup(FRINGE, {"failure": 4}, (Term("Bad knee", -1),)), Setup(FRINGE, {"failure": 4}), Check.AS_ASKED),
        (Setup(FRINGE, {"failure": 3}, (Term("Bad knee", -1),)), Setup(FRINGE, {"failure": 4}), Check.OTHER_DICE),
        (Setup(Rules(replace(RULES.game, name="Ours")), {"pain": 2}), setup_with(pain=2), Check.AS_ASKED),
        (Setup(FRINGE, {"failure": 2}), setup_with(pain=2), Check.OTHER_RULES),
    ],
)
def test_comparing_a_roll_with_what_was_asked(rolled, asked, check):
    assert compare(rolled, asked) is check


@pytest.mark.parametrize(
    ("calls", "expected"),
    [
        ([0, 0, 0], [1, 2, 3]),
        ([3, 0], [3, 4]),
        ([0, 1], [2, 1]),
        ([1, 1, 2], [1, "repeat", 2]),
    ],
)
def test_the_round_of_each_of_one_rollers_rolls(calls, expected):
    turns = [Turn(f"r{number}", "ann", call) for number, call in enumerate(calls)]
    for in_any_order in (turns, turns[::-1]):
        found = places(in_any_order)
        assert ["repeat" if found[turn.roll].is_repeat else found[turn.roll].round for turn in turns] == expected


@pytest.mark.parametrize(
    ("have_rolled", "rollers", "asked_through", "expected"),
    [
        ([], ["ann"], 0, 1),
        (["ann"], ["ann"], 0, 2),
        (["ann"], ["bo"], 0, 1),
        (["ann"], ["ann", "bo"], 0, 2),
        (["ann", "ann", "ann"], ["bo"], 0, 3),
        (["ann"], ["bo"], 4, 5),
    ],
)
def test_the_next_round(have_rolled, rollers, asked_through, expected):
    played = arranged([entry_of(TIE, f"r{number}", roller) for number, roller in enumerate(have_rolled)])
    assert next_round(played, rollers, asked_through) == expected


def test_two_people_of_one_name_have_a_place_each():
    entries = [entry_of(TIE, f"r-{origin}", "", call=1, origin=origin) for origin in ("one", "other")]
    [first_round] = arranged(entries).by_number.values()
    assert [[entry.is_repeat for entry in rolls] for rolls in first_round.values()] == [[False], [False]]


@pytest.mark.parametrize(
    ("have_rolled", "elsewhere", "asked_through", "expected"),
    [
        ([], [], 0, 1),
        (["ann"], [], 0, 1),  # Bo has yet to roll in the round that Ann began here.
        (["ann"], ["ann"], 0, 2),
        (["ann", "bo"], [], 0, 2),
        ([], [], 1, 2),
    ],
)
def test_the_round_to_call(have_rolled, elsewhere, asked_through, expected):
    played = arranged([entry_of(TIE, f"r{number}", roller) for number, roller in enumerate(have_rolled)])
    assert round_to_call(played, ["ann", "bo"], elsewhere, asked_through) == expected
