"""Whom each character faces in a scene, and who drops out of a round."""

import pytest

from support.scenes import LOSE_BY_2, WIN_BY_3, Table


@pytest.fixture
def tab():
    """Ann and Bo against Boss, with a Guard who has just come in."""
    tab = Table().gather("Ann", "Bo").do("campaign.settings.harm", value="4").start_scene()
    tab.do("scenes.opponents.add", name="Guard", number="2", clock="3")
    tab.guard = list(tab.app.library.campaigns.foes(tab.scene))[1]
    return tab


def round_of(tab):
    """Who rolls when everyone does, against whom, and with how much Pain. The rolls are then taken back."""
    before = len(tab.rolls)
    rolls = tab.show_scene().do("scenes.everyone.roll").rolls[before:]
    tab.undo()
    return [(roll.setup.who, tab.app.library.name(roll.context.foe), roll.setup.sizes["pain"]) for roll in rolls]


def test_adding_an_opponent_turns_nobody(tab):
    assert round_of(tab) == [("Ann", "Boss", 5), ("Bo", "Boss", 5)]


def test_each_character_keeps_their_own_target(tab):
    ann, bo = tab.party
    tab.do("scenes.everyone.target", character=bo, value=tab.guard)
    assert [tab.go("table").choose_roller(each).sizes[-1] for each in (bo, ann, bo)] == [2, 5, 2]
    again = Table(storage=tab.storage)
    again.scene = tab.scene
    assert round_of(again) == [("Ann", "Boss", 5), ("Bo", "Guard", 2)]


def test_facing_someone_at_the_table_turns_only_the_roller(tab):
    tab.go("table").choose_roller(tab.party[0]).do("table.party.face", opponent=tab.guard)
    assert round_of(tab) == [("Ann", "Guard", 2), ("Bo", "Boss", 5)]
    tab.do("scenes.opponents.face", opponent=tab.guard)
    assert round_of(tab) == [("Ann", "Guard", 2), ("Bo", "Guard", 2)]


def test_a_character_turns_from_a_target_that_is_beaten_or_deleted(tab):
    bo = tab.party[1]
    tab.do("scenes.everyone.target", character=bo, value=tab.guard).throws(bo, WIN_BY_3 | {"pain": "4 4"})
    assert tab.levels(tab.guard) == {"Clock": 3}
    assert round_of(tab) == [("Ann", "Boss", 5), ("Bo", "Boss", 5)]
    tab.do("scenes.opponents.remove", opponent=tab.guard)
    assert round_of(tab) == [("Ann", "Boss", 5), ("Bo", "Boss", 5)]


def test_full_harm_drops_a_character_out_unless_they_are_kept_in(tab):
    ann = tab.party[0]
    tab.throws(ann, LOSE_BY_2).throws(ann, LOSE_BY_2)
    assert [who for who, *_ in round_of(tab)] == ["Bo"]
    assert "Ann Out: harm is full" in tab.text
    tab.do("scenes.everyone.take_part", character=ann, value="on")
    assert [who for who, *_ in round_of(tab)] == ["Ann", "Bo"]


def test_everyone_turns_to_the_next_opponent_in_view(tab):
    tab.do("scenes.opponents.hide", opponent=tab.guard, value="on").do("scenes.opponents.add", name="Dog", number="1")
    tab.throws(tab.party[0], WIN_BY_3).throws(tab.party[1], WIN_BY_3)
    assert round_of(tab) == [("Ann", "Dog", 1), ("Bo", "Dog", 1)]


def test_deleting_one_target_leaves_the_others(tab):
    ann, bo = tab.party
    tab.do("scenes.everyone.target", character=bo, value=tab.guard).choose_roller(bo)
    assert (
        tab.do("scenes.opponents.remove", opponent=tab.guard).choose_roller(ann).app.current.table.opposition.foe
        == tab.foe
    )


def test_a_call_by_link_does_not_depend_on_who_sat_last(tab):
    tab.do("scenes.everyone.target", character=tab.party[1], value=tab.guard).choose_roller(tab.party[1])
    assert Table().gather("Dee").join(tab.call()).sizes[-1] == 5


def test_being_kept_in_ends_with_healing(tab):
    ann = tab.party[0]
    tab.throws(ann, LOSE_BY_2).throws(ann, LOSE_BY_2).show_scene().do(
        "scenes.everyone.take_part", character=ann, value="on"
    )
    round_of(tab.do("components.tracks.fill", holder=ann, track="harm", boxes=-4))
    tab.do("components.tracks.fill", holder=ann, track="harm", boxes=4)
    assert [who for who, *_ in round_of(tab)] == ["Bo"]
