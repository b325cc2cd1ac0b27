"""A scene on one phone: rounds, clocks, harm, consequences and everyone's roll."""

import pytest

from counterpool.play.campaign.scenes import MAX_FOES
from support.controls import buttons, press
from support.scenes import LOSE_BY_2, WIN_BY_3, WIN_BY_CHAOS, Table


@pytest.fixture
def tab():
    return Table().gather("Ann", "Bo", "Cy").start_scene()


def test_a_second_roll_is_the_next_round_and_is_not_flagged(tab):
    ann, bo, _ = tab.party
    tab.throws(ann, WIN_BY_3).throws(bo, LOSE_BY_2).throws(ann, LOSE_BY_2)
    assert tab.grid == {
        1: ["Success by 3 Order Clock +3", "Failure by 2 Pain Harm +2"],
        2: ["Failure by 2 Pain Harm +2", ""],
    }
    assert (tab.levels(tab.foe), tab.levels(ann)) == ({"Clock": 3}, {"Harm": 2})


def test_a_full_clock_is_announced_and_ends_the_conflict(tab):
    ann = tab.party[0]
    assert "is full" not in tab.throws(ann, WIN_BY_3).text
    assert tab.throws(ann, WIN_BY_3).app.ui.toast.text == "Boss’s clock is full."
    assert "Boss’s clock is full." in tab.said[-1]
    assert tab.throws(ann, LOSE_BY_2).levels(ann) == {}


def test_a_mark_can_be_undone_overruled_and_reset_long_after(tab):
    ann = tab.party[0]
    first = tab.throws(ann, WIN_BY_3).app.current.roll.id
    tab.throws(ann, WIN_BY_3)
    again = Table(storage=tab.storage).do("scenes.page.show", scene=tab.scene).do("scenes.results.show", roll=first)
    fewer, more, undo = range(3)
    assert press(again, "components.marks.overrule", fewer).levels(tab.foe) == {"Clock": 5}
    assert press(again, "components.marks.overrule", undo).levels(tab.foe) == {"Clock": 6}
    assert press(again, "components.marks.overrule", undo).levels(tab.foe) == {"Clock": 3}
    assert press(again, "components.marks.overrule", more).undo().levels(tab.foe) == {"Clock": 3}


def test_a_struck_roll_leaves_the_story_and_stays_in_the_log(tab):
    roll = tab.throws(tab.party[0], WIN_BY_3).app.current.roll.id
    tab.show_scene().do("scenes.results.show", roll=roll).do("scenes.results.strike")
    assert (tab.grid, tab.levels(tab.foe), len(tab.rolls)) == ({}, {"Clock": 0}, 1)
    assert tab.undo().levels(tab.foe) == {"Clock": 3}
    assert list(tab.grid) == [1]


def test_any_track_can_be_changed_by_hand(tab):
    tab.do("components.tracks.add", holder=tab.scene, name="Alarm", number="4")
    [alarm] = tab.app.library.tracks(tab.scene)
    assert tab.do("components.tracks.fill", holder=tab.scene, track=alarm.id, boxes=-1).levels(tab.scene) == {
        "Alarm": 0
    }
    tab.do("components.tracks.save", holder=tab.scene, track=alarm.id, name="Noise", size="2", filled="2")
    assert (tab.levels(tab.scene), tab.app.ui.toast.text) == ({"Noise": 2}, "The docks’s Noise is full.")
    assert "1 to 24" in tab.do("components.tracks.add", holder=tab.scene, name="Doom", number="25").app.ui.error
    assert "already" in tab.do("components.tracks.add", holder=tab.scene, name="noise", number="2").app.ui.error
    assert tab.do("components.tracks.add", holder=tab.scene, name="Alarm", number="3").levels(tab.scene)["Noise"] == 2
    assert tab.do("components.tracks.remove", holder=tab.scene, track=alarm.id).levels(tab.scene) == {"Alarm": 0}


def test_a_consequence_is_offered_until_it_is_taken_or_waived(tab):
    ann = tab.party[0]
    tab.do("campaign.settings.add_consequence", trigger="pool:pain", track="Heat")
    assert tab.throws(ann, WIN_BY_3).app.library.world.debts == {}
    assert "Consequence: Ann’s Heat +1" in tab.throws(ann, LOSE_BY_2).throws(ann, LOSE_BY_2).restart().text
    assert "Heat" not in tab.levels(ann)
    press(press(tab, "components.debts.take"), "components.debts.waive")
    assert (tab.levels(ann)["Heat"], tab.app.library.world.debts) == (1, {})
    assert buttons(tab.undo(), "components.debts.take")


def test_a_flag_has_consequences_and_a_second_throw_revises_the_clock():
    tab = Table().gather("Ann", game="shadowrun-5").start_scene(number="0")
    tab.do("campaign.settings.add_consequence", trigger="flag:glitch", track="Alarm", bearer="scene")
    tab.throws(tab.party[0], {"dice": "5 1 1"})
    assert "Consequence: Alarm +1" in tab.text
    assert tab.levels(tab.foe) == {"Clock": 1}
    tab.do("table.real.second", kind="game").do("table.real.typed", pool="dice", value="6 6").do("table.real.use")
    assert tab.levels(tab.foe) == {"Clock": tab.app.current.roll.margin} == {"Clock": 2}


def test_everyone_rolls_once_with_their_own_picks_and_their_own_opposition(tab):
    ann, bo, cy = tab.party
    tab.do("scenes.everyone.change", character=bo).do("table.pools.stat", stat="Reserves")
    tab.do("table.pools.size", pool="chaos", value=2).do("scenes.everyone.take_part", character=cy, value="")
    tab.do("scenes.everyone.roll")
    assert [(roll.character, tuple(roll.setup.sizes.values())) for roll in tab.rolls] == [
        (ann, (3, 5, 0, 5)),
        (bo, (3, 4, 2, 5)),
    ]
    assert len({roll.faces["pain"] for roll in tab.rolls}) == 2
    tab.do("scenes.everyone.take_part", character=cy, value="on").do("scenes.everyone.roll")
    assert [[bool(cell) for cell in row] for row in tab.grid.values()] == [[True] * 3, [True, True, False]]
    assert tab.objections == []


def test_the_chances_are_those_of_the_rules(tab):
    for character in tab.party:
        tab.do("scenes.everyone.change", character=character).do("table.party.pick", trait="1", value="")
        tab.do("table.pools.stat", stat="Reserves").do("table.pools.size", pool="chaos", value=2)
    assert tab.text.count("wins 81.3%") == 3
    chance = tab.app.current.setup.success
    everyone, anyone = chance**3, 1 - (1 - chance) ** 3
    half = everyone + 3 * chance**2 * (1 - chance)
    assert (
        "{:.0%} all succeed {:.0%} half or more {:.0%} anyone".format(*map(float, (everyone, half, anyone))) in tab.text
    )


def test_a_prepared_scene_shows_its_odds_and_takes_no_rolls_until_it_begins():
    tab = Table().gather("Ann").start_scene(later="on")
    assert "Alone, wins" in tab.text
    assert tab.go("table").roll().app.current.roll.context.scene == ""
    assert "The docks" not in tab.recap("campaign")
    tab.show_scene().do("scenes.everyone.roll")
    assert list(tab.grid) == [1]


def test_a_saved_opponent_comes_fresh_to_each_scene():
    tab = Table().gather("Ann").do("campaign.opponents.add", name="Guard", number="5", clock="4")
    [guard] = tab.app.library.campaigns.saved_opponent_ids(tab.app.current.campaign_id, tab.app.current.game)
    tab.do("components.tracks.notes", holder=guard, value="Bribable").start_scene(
        name="", number="", clock="", saved=guard
    )
    assert "Bribable" in tab.text
    tab.throws(tab.party[0], WIN_BY_3).show_scene().do("scenes.opponents.bring", opponent=guard)
    assert [(foe.name, foe.clock.filled) for foe in tab.app.library.campaigns.foes(tab.scene).values()] == [
        ("Guard", 3),
        ("Guard 2", 0),
    ]
    assert tab.levels(guard) == {"Clock": 0}
    for _ in range(MAX_FOES - 1):
        tab.do("scenes.opponents.bring", opponent=guard)
    assert f"at most {MAX_FOES} opponents" in tab.app.ui.error


def test_an_ended_scene_takes_no_more_rolls_even_in_another_tab(tab):
    other = Table(storage=tab.storage)
    tab.do("scenes.page.end")
    assert other.sync().roll().app.current.roll.context.scene == ""
    assert other.levels(tab.foe) == {"Clock": 0}


def test_a_roller_without_a_sheet_has_their_harm_kept_by_the_scene():
    tab = Table().start_scene().go("table").do("table.pools.who", value="Dee").type_pools(**LOSE_BY_2, chaos="3 3")
    assert tab.levels(tab.scene) == {"Dee: Harm": 2}


def test_a_failure_has_its_own_meaning(tab):
    tab.do("campaign.settings.setting", value="noir")
    assert "crossed a line to get there" in tab.throws(tab.party[0], WIN_BY_CHAOS).text
    failing = WIN_BY_CHAOS | {"order": "4 4 4", "pain": "1 4 4 4 4"}
    assert "to get there" not in tab.throws(tab.party[0], failing).text
    tab.do("campaign.settings.failure_meaning", pool="chaos", value="It was all for nothing.")
    tab.do("campaign.settings.pool_name", pool="chaos", value="Rage")
    assert "Rage dominates. It was all for nothing." in tab.throws(tab.party[0], failing).text
