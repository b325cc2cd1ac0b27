"""An opponent's named rolls, on one phone, by link and at a live table."""

import pytest

from support.groups import ByLink, Live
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
