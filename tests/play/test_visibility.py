"""What the players may see."""

from dataclasses import replace

import pytest

from counterpool.play.campaign.opponent import Opponent
from counterpool.play.campaign.tracks import CLOCK, HARM, Track
from counterpool.play.campaign.visibility import PublicView, SecretError
from counterpool.play.facts.fact import Declared, Marked, Rolled, Threw
from counterpool.play.table.roll import Throw, Verdict
from support.rolls import LOSE_TO_PAIN, entry_of, roll_of

VIEW = PublicView(frozenset({"boss"}), "Hidden")
BOSS, GUARD = Opponent("Boss", "order-chaos", 9, is_hidden=True), Opponent("Guard", "order-chaos", 2)
AGAINST_THE_BOSS, AGAINST_THE_GUARD = roll_of(LOSE_TO_PAIN), roll_of(LOSE_TO_PAIN, foe="guard")
ON_THE_BOSS = Marked("boss", Track(CLOCK, "Clock", 6), 1, "r1", CLOCK)
ON_ANN = Marked("ann", Track(HARM, "Harm", 3), 1, "r1", HARM)


def test_a_hidden_opponent_is_left_out_of_lists_and_refused_alone():
    assert VIEW.opponents({"boss": BOSS, "guard": GUARD}) == {"guard": GUARD}
    assert list(VIEW.scenes_and_foes(["docks"], {"docks": ["boss", "guard"], "pier": ["thug"]})) == ["docks", "guard"]
    with pytest.raises(SecretError):
        VIEW.opponent(BOSS)


def test_a_roll_against_a_hidden_opponent_keeps_only_who_rolled_and_the_verdict():
    public = VIEW.roll(AGAINST_THE_BOSS)
    assert (public.setup.who, public.setup.name, public.setup.dice, public.faces) == ("Ann", "Hidden", {}, {})
    assert (public.outcome, public.dominant) == (AGAINST_THE_BOSS.outcome, AGAINST_THE_BOSS.dominant)
    assert public.margin is None


def test_the_game_masters_half_of_a_secret_roll_has_no_faces():
    assert VIEW.roll(replace(AGAINST_THE_GUARD, throws=(Throw({"pain": (6, 1)}),))).faces == {}


def test_any_other_roll_is_whole():
    assert VIEW.roll(AGAINST_THE_GUARD) == AGAINST_THE_GUARD
    assert PublicView().roll(AGAINST_THE_BOSS) == AGAINST_THE_BOSS


def test_an_entry_loses_its_marks_on_a_hidden_opponent():
    entry = entry_of(LOSE_TO_PAIN)._replace(marks={CLOCK: ON_THE_BOSS, HARM: ON_ANN})
    assert VIEW.entry(entry).marks == {HARM: ON_ANN}


@pytest.mark.parametrize(
    ("payload", "is_a_players", "is_shown"),
    [
        (Rolled(AGAINST_THE_GUARD), False, True),
        (Rolled(AGAINST_THE_BOSS), False, False),
        (Rolled(AGAINST_THE_BOSS), True, True),
        (Threw("r1", Throw({"pain": (6,)}), is_hidden=True), True, False),
        (Threw("r1", Throw({"pain": (6,)})), True, True),
        (Declared("r1", Verdict("failure", "pain")), True, True),
        (ON_THE_BOSS, True, False),
        (ON_ANN, True, True),
    ],
)
def test_which_facts_about_a_roll_go_to_a_live_table(payload, is_a_players, is_shown):
    assert VIEW.shows(payload, is_a_players=is_a_players) == is_shown
