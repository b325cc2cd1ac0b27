"""Asking for a roll and ruling on the answer, which works the same by link and live."""

import pytest

from support.controls import buttons, press
from support.groups import ByLink, Live, state_of
from support.scenes import LOSE_BY_2, WIN_BY_3, WIN_BY_CHAOS


@pytest.fixture(params=[ByLink, Live])
def group(request):
    return request.param("Ann").start_scene()


def clocks(group):
    """The opponent's clock on the game master's phone and on the player's."""
    return [tab.levels(group.foe)["Clock"] for tab in (group.master, group.players["Ann"])]


def both_states(group):
    group.bring_up_to_date()
    on_the_masters, on_the_players = (state_of(tab, "Ann") for tab in (group.master, group.players["Ann"]))
    assert on_the_masters == on_the_players
    return on_the_masters


def test_both_phones_agree_on_a_second_roll_made_after_changing_game_and_back(group):
    """By link it answers the same call. At a live table a call is answered once, and it is the next round's roll."""
    group.play_round(Ann=WIN_BY_3)
    group.players["Ann"].do("table.pools.game", value="fringe").do("table.pools.game", value="order-chaos")
    group.answer("Ann", WIN_BY_3)
    assert clocks(group) == ([3, 3] if isinstance(group, ByLink) else [6, 6])


def test_a_second_answer_counts_once_it_is_accepted():
    group = ByLink("Ann").start_scene()
    group.play_round(Ann=WIN_BY_3)
    group.master.do("components.marks.accept", roll=group.answer("Ann", WIN_BY_3))
    group.bring_up_to_date()
    assert clocks(group) == [6, 6]


def test_striking_the_first_answer_lets_the_second_count(group):
    [first] = group.play_round(Ann=LOSE_BY_2)
    group.answer("Ann", WIN_BY_3)
    group.strike(first)
    assert both_states(group)["tracks"] == {}
    assert clocks(group) == [3, 3]


@pytest.mark.parametrize(("action", "heat"), [("take", {"Heat": 1}), ("waive", {})])
def test_a_consequence_that_the_game_master_settles_is_not_offered_again(group, action, heat):
    group.play_round(Ann=LOSE_BY_2)
    press(group.master.go("campaign"), f"components.debts.{action}")
    group.call()
    assert buttons(group.players["Ann"], "components.debts.take") == []
    state = both_states(group)
    assert (state["tracks"], state["consequences"]) == ({"Harm": 2} | heat, 0)


@pytest.mark.parametrize(("action", "order"), [("take", 2), ("waive", 3)])
def test_a_price_that_the_game_master_settles_is_not_still_owed(group, action, order):
    [roll] = group.play_round(Ann=WIN_BY_CHAOS)
    group.master.do(f"components.debts.{action}", roll=roll)
    state = both_states(group)
    assert (state["pools"]["order"], state["debts"]) == (order, 0)


@pytest.mark.parametrize(("action", "order"), [("take", 2), ("waive", 3)])
def test_a_price_settled_on_both_phones_at_once_counts_once_and_a_waiver_wins(group, action, order):
    [roll], ann = group.play_round(Ann=WIN_BY_CHAOS), group.players["Ann"]
    if isinstance(group, Live):
        ann.set_signal(False)
    ann.do("components.debts.take", roll=roll)
    group.master.do(f"components.debts.{action}", roll=roll)
    if isinstance(group, Live):
        ann.set_signal(True).network.wait(10)
    group.play_round(Ann=WIN_BY_3)
    state = both_states(group)
    assert (state["pools"]["order"], state["debts"]) == (order, 0)


def test_a_roll_against_other_dice_counts_only_once_it_is_accepted(group):
    group.call()
    group.players["Ann"].do("table.pools.size", pool="pain", value="0")
    roll = group.answer("Ann", WIN_BY_3 | {"pain": "-"})
    assert clocks(group) == [0, 0]
    press(group.at_the_scene().do("scenes.results.show", roll=roll), "components.marks.accept")
    group.master.do("shell.nav.close")
    group.bring_up_to_date()
    assert clocks(group) == [3, 3]


def test_players_tables_follow_a_change_to_the_opponent(group):
    group.call()
    group.master.do("scenes.opponents.renumber", opponent=group.foe, value="9")
    group.bring_up_to_date()
    assert group.players["Ann"].sizes[-1] == 9


def test_a_players_phone_shows_the_clock_while_the_game_master_is_away():
    group = Live("Ann", "Bo").start_scene()
    group.call()
    group.master.set_signal(False)
    group.answer("Ann", WIN_BY_3)
    assert [tab.levels(group.foe) for tab in group.players.values()] == [{"Clock": 3}] * 2
    group.master.set_signal(True).network.wait(10)
    assert clocks(group) == [3, 3]


def test_undoing_a_strike_brings_back_the_price_that_was_paid(group):
    [roll] = group.play_round(Ann=WIN_BY_CHAOS)
    group.players["Ann"].do("components.debts.take", roll=roll)
    group.report("Ann")
    group.strike(roll)
    group.master.undo()
    state = both_states(group)
    assert (state["pools"]["order"], state["debts"]) == (2, 0)


def test_only_the_game_master_is_offered_a_waiver(group):
    group.play_round(Ann=WIN_BY_CHAOS)
    assert buttons(group.master.go("campaign"), "components.debts.waive")
    assert buttons(group.players["Ann"], "components.debts.take")
    assert buttons(group.players["Ann"], "components.debts.waive") == []


def test_a_late_reply_is_checked_against_its_own_call():
    group = ByLink("Ann").start_scene()
    group.call()
    group.roll("Ann", WIN_BY_3)
    group.master.do("scenes.opponents.renumber", opponent=group.foe, value="9")
    group.at_the_scene().call()
    group.report("Ann")
    assert clocks(group) == [3, 3]


def test_a_second_answer_is_held_though_the_first_was_never_sent():
    group = ByLink("Ann").start_scene()
    group.call()
    group.roll("Ann", LOSE_BY_2)
    group.answer("Ann", WIN_BY_3)
    assert clocks(group) == [0, 0]


def test_each_challenge_with_a_saved_opponent_takes_new_answers():
    group = ByLink("Ann")
    master, ann = group.master.do("campaign.opponents.add", name="Guard", number="5"), group.players["Ann"]
    for _ in range(2):
        link = press(master.go("campaign").do("scenes.asking.begin"), "scenes.asking.choose_foe").shared(
            "scenes.asking.ask"
        )
        master.do("shell.nav.close").paste(ann.open(link).choose_roller(ann.party[0]).type_pools(**WIN_BY_3).send())
        assert buttons(master, "components.marks.accept") == []
    assert len(master.rolls) == 2


def test_a_challenge_is_answered_in_its_own_campaign_whichever_the_player_has_open():
    group = ByLink("Ann")
    master, ann = group.master, group.players["Ann"]
    ann.open(master.shared("components.share.campaign")).do("sharing.campaign_links.join")
    ann.do("campaign.choosing.create", name="Other", game="order-chaos")
    link = master.challenge_link(name="Guard", number="5")
    ann.open(link).choose_roller(ann.party[0]).type_pools(**WIN_BY_CHAOS)
    assert [roll.context.campaign for roll in ann.rolls] == [group.campaign]


@pytest.mark.parametrize("faces", ["4 4 4", "1 1 1"], ids=["a failure", "a success"])
def test_a_phone_that_has_only_the_verdict_leaves_the_marks_to_the_game_master(faces):
    group = Live("Ann").start_scene(number="30" if faces == "4 4 4" else "1")
    group.call()
    group.players["Ann"].do("table.pools.side", value="player").type_pools(order=faces, stat=faces)
    margin = press(group.master.go("table"), "live.hidden.throw").rolls[-1].margin
    harm, facts = both_states(group)["tracks"].get("Harm", 0), len(group.master.storage.facts)
    assert [clock + harm for clock in clocks(group)] == [min(abs(margin), 12)] * 2
    group.bring_up_to_date()
    assert len(group.master.storage.facts) == facts


def test_a_roll_that_waited_while_its_opponent_was_revealed_still_fills_the_clock():
    group = Live("Ann").start_scene(number="1", hidden="on")
    group.call()
    ann = group.players["Ann"].set_signal(False).type_pools(order="1 1 1", stat="1 1 1")
    group.master.do("scenes.opponents.hide", opponent=group.foe)
    ann.set_signal(True).network.wait(10)
    margin = press(group.master.go("table"), "live.hidden.throw").rolls[-1].margin
    assert clocks(group) == [margin, margin]
