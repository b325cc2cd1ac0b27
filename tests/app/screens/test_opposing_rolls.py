"""An opponent's named rolls, on one phone, by link and at a live table."""

import pytest

from support.groups import ByLink, Live, id_of
from support.scenes import Table


def arm(master):
    master.do("scenes.opponents.add_roll", opponent=master.foe, name="Knife", number="7")
    return master.do("scenes.opponents.add_roll", opponent=master.foe, name="Lie", number="3")


def pains(tab):
    return [roll.setup.sizes["pain"] for roll in tab.rolls]


def test_each_character_faces_their_own_roll_of_one_opponent():
    tab = arm(Table().gather("Ann", "Bo", "Cy").start_scene(clock="24"))
    for character, roll in zip(tab.party, ("Knife", "Lie"), strict=False):
        tab.do("scenes.everyone.target", character=character, value=tab.foe, roll=roll)
    assert pains(tab.do("scenes.everyone.roll")) == [7, 3, 5]
    assert {roll.context.foe for roll in tab.rolls} == {tab.foe}
    tab.do("scenes.opponents.remove_roll", opponent=tab.foe, name="Knife")
    tab.do("scenes.opponents.add_roll", opponent=tab.foe, name="Lie", number="4")
    for character in tab.party:
        tab.do("scenes.everyone.roll_one", character=character)
    assert pains(tab)[3:] == [5, 4, 5]


@pytest.mark.parametrize("way", [ByLink, Live])
def test_a_roll_that_is_asked_for_is_set_up_and_counts(way):
    group = way("Ann").start_scene()
    master, ann = arm(group.master), group.players["Ann"]
    master.go("table").do("table.party.face", opponent=master.foe, roll="Knife")
    group.call()
    assert "Boss (Knife) Pain 7" in ann.go("table").text
    group.answer("Ann", {"order": "1 1 1", "stat": "4 4 4", "pain": "4 4 4 4 4 4 4"})
    group.bring_up_to_date()
    assert (master.objections, master.levels(master.foe)) == ([], {"Clock": 3})


def test_answering_with_a_weaker_roll_than_was_asked_for_does_not_count():
    group = Live("Ann").start_scene()
    arm(group.master).go("table").do("table.party.face", opponent=group.foe, roll="Knife")
    group.call()
    group.answer("Ann", {"order": "1 1 1", "stat": "4 4 4", "pain": "4 4 4"})
    group.bring_up_to_date()
    assert [each.name for each in group.master.objections] == ["OTHER_DICE"]


LOW_ROLL = {"order": "1 1 1", "stat": "4 4 4"}


def against(dice):
    return LOW_ROLL | {"pain": " ".join("4" * dice)}


@pytest.mark.parametrize("way", [ByLink, Live])
def test_one_request_carries_each_characters_target_and_attempt_and_who_is_out(way):
    group = way("Ann", "Bo", "Cy").start_scene()
    group.master.do("components.tracks.add", holder=id_of(group.master, "Cy"), name="Harm", number="12")
    master = arm(group.at_the_scene()).do("scenes.opponents.begin").do("scenes.opponents.add", name="Thug", number="2")
    thug = list(master.app.library.campaigns.foes(group.scene))[-1]
    ann, bo, cy = (id_of(master, name) for name in group.players)
    master.do("scenes.everyone.target", character=ann, value=group.foe, roll="Knife")
    master.do("scenes.everyone.target", character=bo, value=thug)
    master.do("scenes.everyone.attempt", character=bo, value="Trips him")
    master.do("scenes.everyone.take_part", character=bo, value="")
    master.do("components.tracks.fill", holder=cy, track=master.app.library.tracks(cy)[0].id, boxes=12)
    group.call()
    tables = {name: tab.app.current for name, tab in group.players.items()}
    assert [tables[name].table.opposition.call for name in tables] == [1, 1, 0]
    assert (tables["Ann"].setup.sizes["pain"], tables["Bo"].setup.sizes["pain"]) == (7, 2)
    assert (tables["Bo"].setup.name, master.app.current.table.attempts) == ("Trips him", {})
    group.answer("Ann", against(7))
    group.answer("Bo", against(2))
    if way is Live:
        group.bring_up_to_date()
    assert (master.objections, [roll.context.foe for roll in master.rolls]) == ([], [group.foe, thug])


def test_a_second_link_for_a_round_leaves_answers_to_the_first_counting():
    group = ByLink("Ann").start_scene()
    master = arm(group.master)
    master.go("table").do("table.party.face", opponent=group.foe, roll="Knife")
    group.call()
    master.do("scenes.asking.begin").do("scenes.asking.choose_foe", value=group.foe, roll="Lie")
    master.do("scenes.asking.ask", round="1").do("shell.nav.close")
    group.answer("Ann", against(7))
    assert (master.objections, master.levels(group.foe)) == ([], {"Clock": 3})
    assert "Only this scene’s game master" in group.players["Ann"].do("scenes.asking.begin").app.ui.error
