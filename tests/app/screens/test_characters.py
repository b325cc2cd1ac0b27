import re

import pytest

from counterpool.words.rolls import headline, sentence
from counterpool.words.setups import setup_line
from support.tab import Tab


def test_a_saved_roll_follows_the_sheet():
    tab = (
        Tab()
        .play_example("fringe")
        .do("table.party.recall", name="Climb with rope")
        .do("table.pools.size", pool="failure", value="3")
    )
    assert tab.sizes == (6, 3)
    tab.roll().edit(tab.character).do("characters.sheet.trait_value", trait="4", value="7")
    assert "Beyond an ordinary human’s 0 to +5" in tab.text
    assert Tab("", tab.storage).sizes == (10, 3)
    assert [len(roll.faces["success"]) for roll in tab.rolls] == [6]


def test_talents_and_temporary_dice_count_once():
    tab = (
        Tab()
        .play_example("order-chaos")
        .do("table.pools.stat", stat="Willpower")
        .do("table.pools.size", pool="chaos", value="2")
    )
    tab.do("table.party.pick", trait="1", value="1").do("table.party.pick", trait="2", value="2").roll()
    assert tuple(tab.app.current.roll.setup.sizes.values()) == (3, 4, 2, 5)
    assert tab.app.current.roll.setup.bonus == 1
    assert tab.sizes == (3, 4, 0, 5)


def test_ending_a_contest_takes_only_the_rivals_terms():
    tab = Tab("game=fringe").do("table.terms.add", name="Alertness", number="2")
    assert "Al wins 50%" in tab.do("table.participants.join", name="Al", number="3", role="oppose").text
    assert tab.do("table.participants.end_contest").sizes == (2, 0)


def test_a_talents_hits_are_not_mistaken_for_less_difficulty():
    tab = (
        Tab()
        .play_example("burning-wheel")
        .do("table.pools.difficulty", value="3")
        .do("table.party.pick", trait="2", value="on")
    )
    assert sentence(tab.type_dice("456").app.current.roll) == "Success by 1. 4 hits against difficulty 3."


@pytest.mark.parametrize("link", ["roll.name=Vinnie&pain=6", "game=order-chaos&pain=6&roll.name=Vinnie"])
def test_an_opponents_link_is_faced_with_ones_own_character(link):
    assert Tab().play_example("order-chaos").open(link).sizes == (3, 2, 0, 6)


def test_the_fallen_still_roll_and_can_be_redeemed():
    tab = Tab().play_example("order-chaos")
    tab.edit(tab.character)
    assert "too little permanent Chaos" in tab.do("characters.sheet.redeem").app.ui.error
    for _ in range(4):
        tab.do("characters.sheet.give_in")
    assert "already fallen" in tab.app.ui.error
    assert "Order 0 Fallen Chaos 3" in tab.go("table").roll().text
    assert tab.edit(tab.character).do("characters.sheet.redeem").sheet.pools == {"order": 1, "chaos": 2}


def test_a_helper_adds_a_term_and_an_opponent_flips_theirs():
    tab = Tab().play_example("fringe")
    rival = tab.character
    tab.do("characters.page.create", game="fringe", name="Vex").choose_roller(tab.fragment.rpartition("=")[2])
    tab.do("table.pools.size", pool="failure", value="0").do(
        "table.participants.join", name="Bram", number="2", role="help"
    )
    tab.do("table.participants.join", character=rival, role="oppose", **{"pick-2": "on", "pick-4": "on"})
    assert tab.terms == [("Bram helps", 2), ("The thief: Strength", 1), ("The thief: Acrobatics", -3)]
    lines = ("456 v 114", "411 v 114", "111 v 114")
    assert [headline(tab.type_dice(line).app.current.roll) for line in lines] == [
        "Vex wins by 2",
        "Stalemate",
        "The thief wins by 1",
    ]


def test_a_setting_renames_the_pools_but_not_old_rolls():
    tab = Tab().type_dice("6/1/1 v 1").go("settings").do("campaign.settings.setting", value="noir")
    assert "Good cop" in tab.go("lab").text
    assert "Heat" in tab.go("master").text
    assert "Order dominates" in tab.go("log").text
    assert "The Man" in tab.do("campaign.settings.pool_name", pool="pain", value="The Man").go("table").reload().text


def test_names_sort_as_people_expect():
    expected = ["Anna", "Émile", "Finn", "Guard 2", "Guard 10", "Øyvind", "Zed"]
    tab = Tab()
    for name in reversed(expected):
        tab.add_example("order-chaos", name)
        tab.do("campaign.opponents.add", name=name, number="1")
    assert tab.names == expected
    assert sorted(expected, key=tab.go("characters").text.index) == expected
    assert sorted(expected, key=tab.go("table").do("table.who.begin").text.index) == expected
    assert [foe.name for foe in tab.app.current.saved_opponents.values()] == expected


def test_a_fixed_difficulty_does_not_look_like_a_pool():
    tab = Tab("game=burning-wheel").do("campaign.opponents.add", name="Guard", number="3")
    tab.do("campaign.opponents.add", name="Wall", number="3", fixed="on")
    assert "Guard 3 dice Wall difficulty 3" in tab.do("table.party.opponents").text
    assert re.search(r"Guard \D+ 3 Edit Wall difficulty 3", tab.go("master").text)
    assert "<td>Wall</td><td>difficulty 3</td>" in tab.do("embeds.builder.opponents").field("embed-code-1")


def test_going_back_does_not_undo_a_setting():
    tab = Tab().go("settings").do("campaign.settings.setting", value="noir").back()
    assert setup_line(tab.app.current.setup).startswith("Good cop 3")
