"""A recap tells the story as it stands, after rolls have been overruled, struck out or repeated."""

import pytest

from support.controls import press
from support.scenes import LOSE_BY_2, WIN_BY_3, WIN_BY_CHAOS, Table


@pytest.fixture
def tab():
    return Table().gather("Ann", "Bo").do("campaign.settings.corruption", value="on").start_scene()


def strike(tab, roll):
    return tab.show_scene().do("scenes.results.show", roll=roll).do("scenes.results.strike")


def rounds_in(recap):
    return [line.split("|")[1].strip() for line in recap.splitlines() if line.startswith("|")][2:]


def test_a_clock_is_filled_by_the_roll_that_now_fills_it(tab):
    ann, bo = tab.party
    first = tab.throws(ann, WIN_BY_3).app.current.roll.id
    assert "Bo’s roll filled" in tab.throws(bo, WIN_BY_3).recap()
    assert "filled" not in strike(tab, first).recap()
    recap = tab.throws(ann, WIN_BY_3).recap()
    assert [line for line in recap.splitlines() if "filled" in line] == [
        r"- Ann \(Power against Boss\) filled Boss’s clock in The docks.",
        "- Ann’s roll filled Boss’s clock.",
    ]


def test_other_dice_take_no_round(tab):
    ann = tab.party[0]
    tab.throws(ann, WIN_BY_3).app.current.set(
        tab.app.current.table.with_roller(tab.app.current.table.roller._replace(notation="2d6"))
    )
    tab.roll().show_scene().do("scenes.everyone.roll_one", character=ann)
    assert sorted(tab.grid) == [1, 2]
    assert rounds_in(tab.recap()) == ["1", "–", "2"]


def test_striking_a_roll_takes_its_price_out_of_the_recap(tab):
    ann = tab.party[0]
    roll = tab.throws(ann, LOSE_BY_2).throws(ann, WIN_BY_CHAOS).app.current.roll.id
    recap = strike(press(tab, "components.debts.take"), roll).recap()
    assert "gave in" not in recap
    assert tab.app.library.character(ann).pools["order"] == 3


def test_a_second_answer_is_flagged_and_is_no_turning_point(tab):
    dee = Table().gather("Dee").join(tab.call())
    recap = tab.paste(dee.type_pools(**LOSE_BY_2).send(), dee.type_pools(**WIN_BY_3).send()).recap()
    assert "Success by 3, Order dominates. Not counted: repeat answer" in recap
    assert "The chance of that" not in recap


def test_a_renamed_character_is_one_person(tab):
    ann = tab.party[0]
    tab.throws(ann, WIN_BY_3).edit(ann).do("characters.sheet.rename", value="Anna").throws(ann, LOSE_BY_2)
    assert ". Anna made 2 rolls" in tab.recap()


def test_a_scene_with_its_campaigns_name_keeps_its_heading(tab):
    tab.do("campaign.settings.campaign_name", value="The docks").throws(tab.party[0], WIN_BY_3)
    assert "## The docks" in tab.recap("campaign")
    assert "## The docks" not in tab.recap(tab.scene)
