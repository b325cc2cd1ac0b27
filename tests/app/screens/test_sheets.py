"""Playing from a sheet: what the table shows, and what becomes of a roll's effects."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import counterpool
from counterpool import load_game
from counterpool.app.services.characters import CharacterService
from counterpool.formats.examples import built_in_examples
from counterpool.play.campaign.character import Character, SavedRoll
from support.controls import buttons, controls, press
from support.scenes import Table
from support.sheets import make, marked, set_track, set_up, take_after
from support.tab import Tab

SET_UP = "characters.playing.set_up"


def scoundrel(**values):
    tab = Table()
    make(tab, "blades", values={"prowl": 2, **values})
    return tab


def vampire():
    """The example, with nothing picked."""
    return Tab().play_example("vampire-5").do("table.party.recall", name="Read the room")


def seated(sheet):
    """A tab that plays a character as an earlier release stored them."""
    tab = Tab().do("table.pools.game", value=sheet.game)
    tab.character = tab.app.get(CharacterService).add_here(sheet)
    return tab.do("table.party.play", character=tab.character)


def test_an_option_shows_its_cost_and_its_odds_before_it_is_taken():
    assert "Push (2 Stress) 75% → 88%" in set_up(scoundrel(), picks=["prowl"]).text


def test_a_resistance_shows_the_chance_of_trauma():
    # At 6 Stress, a best die of 3 or less fills the track.
    assert "Trauma +1 50%" in set_up(scoundrel(stress=6), "resistance", ["prowess"]).text


def test_an_option_lasts_for_one_roll_and_the_rating_stays():
    tab = set_up(scoundrel(), picks=["prowl"], options=["push"]).roll().roll()
    assert [roll.setup.sizes["dice"] for roll in tab.rolls] == [3, 2]
    assert marked(tab) == {"stress": 2}


def test_a_tap_on_the_sheet_sets_up_its_roll():
    tab = scoundrel()
    for path, name, dice in [("numbers/prowl", "Prowl", 2), ("numbers/prowess", "Resist: Prowess", 1)]:
        tab.do("characters.page.show", character=tab.character)
        assert {"do": SET_UP, "path": path} in [each.data for each in buttons(tab, SET_UP)]
        tab.do(SET_UP, path=path)
        assert (tab.app.current.setup.name, tab.sizes) == (name, (dice,))


def test_the_founding_games_are_played_from_the_same_sheet():
    for game, path, sizes in [("order-chaos", "numbers/stats/Finesse", (3, 4, 0, 5)), ("fringe", "traits/4", (3, 2))]:
        tab = Tab().play_example(game)
        paths = [each.data["path"] for each in buttons(tab.do("characters.page.show", character=tab.character), SET_UP)]
        assert path in paths
        assert tab.do(SET_UP, path=path).sizes == sizes


def test_the_sheet_has_no_fields_until_it_is_edited():
    tab = scoundrel()
    assert not buttons(tab.do("characters.page.show", character=tab.character), "characters.sheet.rating")
    assert len(buttons(press(tab, "characters.sheet.mode"), "characters.sheet.rating")) == 12


def test_an_assist_charges_the_helper():
    tab = scoundrel()
    ann, bo = tab.character, make(tab, "blades", "Bo", {"stress": 8})
    set_up(tab.choose_roller(ann), picks=["prowl"]).do("components.helping.choose", character=bo).roll()
    assert (tab.rolls[0].setup.sizes, marked(tab, ann), marked(tab, bo)) == ({"dice": 3}, {}, {"trauma": 1})
    assert tab.sizes == (2,)


def test_a_struck_roll_gives_its_stress_back_and_leaves_later_marks():
    tab = scoundrel().start_scene(number="0")
    set_up(tab.go("table").choose_roller(tab.character), picks=["prowl"], options=["push"]).type_pools(dice="6 1 1")
    pushed = tab.rolls[0].id
    set_track(tab, tab.character, "stress", 3)
    tab.show_scene().do("scenes.results.show", roll=pushed).do("scenes.results.strike")
    assert marked(tab) == {"stress": 1}


def strike(tab, roll):
    return tab.show_scene().do("scenes.results.show", roll=roll.id).do("scenes.results.strike")


@pytest.mark.parametrize(("stress", "after"), [(5, {"stress": 7}), (8, {"trauma": 1}), (2, {"stress": 4})])
def test_striking_a_push_leaves_the_sheet_as_if_only_the_other_was_made(stress, after):
    tab = scoundrel(stress=stress).start_scene(number="0", clock="24").go("table")
    for _ in range(2):
        set_up(tab.choose_roller(tab.character), picks=["prowl"], options=["push"]).type_pools(dice="6 1 1")
    assert marked(strike(tab, tab.rolls[0])) == marked(tab.restart()) == after


def pushed_into_trauma():
    tab = scoundrel(stress=8).start_scene(number="0").go("table")
    return set_up(tab.choose_roller(tab.character), picks=["prowl"], options=["push"]).type_pools(dice="6 1 1")


def test_trauma_follows_a_strike_after_it_was_given_more_boxes():
    tab = pushed_into_trauma()
    tab.edit(tab.character).do("characters.sheet.size", track="trauma", value=5)
    assert marked(strike(tab, tab.rolls[0])) == {"stress": 8}


def test_a_mark_is_too_old_to_strike_once_its_trauma_is():
    tab = pushed_into_trauma()
    for track, boxes in [*[("stress", 1), ("stress", -1)] * 23, ("trauma", 1), ("trauma", -1)]:
        tab.do("components.sheet_tracks.mark", character=tab.character, track=track, boxes=boxes)
    assert marked(strike(tab, tab.rolls[0])) == {"trauma": 1}


def test_one_undo_takes_back_stress_and_its_trauma():
    tab = set_up(scoundrel(stress=5), "resistance", ["prowess"]).type_pools(dice="1")
    assert all(words in tab.text for words in ("Stress +5", "Trauma +1", "Stress fills and is cleared. Trauma: 1 of 4"))
    assert marked(press(tab, "components.marks.overrule", -1)) == {"stress": 5}


def test_trauma_that_was_cleared_stays_cleared_through_a_long_campaign():
    tab = scoundrel(stress=8)
    for _ in range(1 + 9 * 7):
        tab.do("components.sheet_tracks.mark", character=tab.character, track="stress", boxes=1)
        if marked(tab).get("trauma") == 3:
            set_track(tab, tab.character, "trauma", 0)
    assert marked(tab) == marked(tab.restart()) == {"trauma": 2}


@pytest.mark.parametrize(("at_the_roll", "at_the_reroll", "after"), [(4, 5, (5, 1)), (5, 2, (3, None))])
def test_the_willpower_reroll_takes_the_track_as_it_then_stands(at_the_roll, at_the_reroll, after):
    tab = vampire()
    set_up(set_track(tab, tab.character, "willpower", at_the_roll), picks=["wits"]).type_pools(dice="2 3", hunger="4")
    take_after(set_track(tab, tab.character, "willpower", at_the_reroll), "game", places=[0])
    assert (marked(tab)["willpower"], marked(tab).get("willpower:worse")) == after


def test_there_is_no_reroll_with_every_box_of_willpower_aggravated():
    tab = vampire()
    for _ in range(5):
        tab.do("components.sheet_tracks.mark", character=tab.character, track="willpower", boxes=1, worse="on")
    assert not buttons(
        set_up(tab, picks=["wits"]).type_pools(dice="2 3", hunger="4"), "components.second_throws.choose"
    )


def test_ratings_outlast_a_roll_with_dice_of_its_own():
    tab = scoundrel(prowl=3).start_scene(number="0").go("table")
    set_up(set_up(tab.choose_roller(tab.character), picks=["prowl"]), "resistance", ["prowess"]).roll()
    assert tab.restart().do("components.named_rolls.choose", value="action").sizes == (3,)
    set_up(tab, "vice")
    assert tab.show_scene().do("scenes.everyone.roll").rolls[-1].setup.sizes == {"dice": 3}


def test_ratings_and_options_can_be_chosen_in_the_scene():
    tab = scoundrel().start_scene(number="0")
    press(tab.show_scene(), "scenes.everyone.change")
    assert len(buttons(tab, "components.named_rolls.rating")) == 12
    assert "Dice 3" in set_up(tab, picks=["prowl"], options=["push"]).text
    assert marked(tab.do("scenes.everyone.roll")) == {"stress": 2}


def test_a_helper_who_is_deleted_gives_no_die():
    tab = scoundrel()
    ann, bo = tab.character, make(tab, "blades", "Bo")
    set_up(tab.choose_roller(ann), picks=["prowl"]).do("components.helping.choose", character=bo)
    assert tab.do("characters.page.delete", character=bo).go("table").sizes == (2,)


def test_a_rating_that_is_renamed_in_the_editor_keeps_its_value():
    tab = scoundrel(prowl=3).do("games.editor.begin", game="blades")
    tab.do("games.editor.change", path="ratings.1.names", value="Finesse, Sneak, Skirmish, Wreck")
    assert "Sneak 3" in tab.do("games.editor.save").choose_roller(tab.character).text


def test_a_named_roll_that_cannot_fail_gets_no_warning_in_the_editor():
    tab = Tab().do("games.editor.begin", game="blades").do("games.editor.edit_dice", roll="resistance")
    assert "Resist: its dice" in tab.text
    assert "Every outcome counts" not in tab.text


def test_saved_rolls_keep_their_dice_when_bare_dice_go():
    rolls = SavedRoll("Big", dice=(("dice", 4),)), SavedRoll("Usual")
    tab = seated(Character("Old hand", "blades", {"dice": 2}, rolls=rolls))
    tab.edit(tab.character).do("characters.sheet.drop_bare_dice").go("table")
    assert [tab.do("table.party.recall", name=name).sizes for name in ("Big", "Usual")] == [(4,), (2,)]


def test_a_resistance_in_a_scene_fills_no_clock_and_takes_no_turn():
    tab = scoundrel().start_scene(number="0")
    set_up(tab.go("table").choose_roller(tab.character), "resistance", ["prowess"]).type_pools(dice="4")
    assert (marked(tab), tab.levels(tab.foe)) == ({"stress": 2}, {"Clock": 0})
    set_up(tab, "action", ["prowl"]).type_pools(dice="6 1")
    assert (tab.objections, tab.levels(tab.foe), list(tab.grid)) == ([], {"Clock": 2}, [1])


def test_hunger_stays_where_it_was_raised_and_the_next_test_uses_it():
    tab = vampire()
    set_track(tab, tab.character, "hunger", 3)
    assert set_up(tab, picks=["wits", "dexterity"]).roll().restart().sizes == (6, 3, 3)
    set_up(tab, "rouse").type_pools(die="2")
    assert set_up(tab, "test").sizes == (6, 4, 3)


def test_a_rouse_check_is_refused_at_hunger_5():
    tab = vampire()
    set_up(set_track(tab, tab.character, "hunger", 5), "rouse").roll()
    assert tab.rolls == []
    assert "Hunger 5" in tab.app.ui.error


def test_the_willpower_reroll_says_what_it_costs():
    tab = set_up(vampire(), picks=["wits"]).type_pools(dice="2 3", hunger="4")
    tab.do("components.second_throws.choose", pool="dice", place=0)
    assert "Willpower +1" in tab.text
    assert "nothing" not in tab.text


def test_a_saved_roll_follows_the_sheet_and_can_be_put_down():
    tab = vampire()
    set_up(set_track(tab, tab.character, "hunger", 3), picks=["strength", "wits"])
    tab.do("table.party.save_roll", name="Brawl")
    assert set_track(tab, tab.character, "hunger", 5).sizes == (4, 5, 3)
    assert tab.app.current.setup.name == "Brawl"
    assert tab.do("table.party.recall", name="Brawl").app.current.setup.name == "Test"


def test_saving_under_a_name_in_use_asks_first():
    tab = set_up(scoundrel(), picks=["prowl"]).do("table.party.save_roll", name="Sneak")
    set_up(tab, picks=["finesse"]).do("table.party.save_roll", name="Sneak")
    assert tab.sheet.rolls[0].named.ratings == ("prowl",)
    assert [saved.named.ratings for saved in press(tab, "components.saved_rolls.replace").sheet.rolls] == [("finesse",)]


def test_each_aspect_is_invoked_once_and_only_while_fate_points_last():
    tab = Tab()
    make(tab, "fate", values={"fate-points": 3}, lines=[("aspects", "Bookish"), ("aspects", "Stubborn")])
    take_after(take_after(tab.roll(), "option", "invoke"), "option", "reroll")
    assert f"Shifts {tab.app.current.roll.margin}".replace("-", "−") in tab.text
    assert tab.app.current.roll.lines_used == ["Bookish", "Stubborn"]
    assert not buttons(tab, "components.second_throws.take")
    assert not buttons(take_after(tab.roll(), "option", "invoke"), "components.second_throws.take")
    assert marked(tab) == {}


def test_a_track_follows_the_ratings_that_give_its_size():
    tab = Tab()
    make(tab, "vampire-5", values={"stamina": 4, "health": 7})
    tab.edit(tab.character).do("characters.sheet.rating", rating="stamina", value=1)
    assert marked(tab)["health"] == 4


def test_a_player_can_give_a_track_more_boxes():
    tab = scoundrel(stress=7)
    tab.edit(tab.character).do("characters.sheet.size", track="stress", value=10).go("table")
    assert marked(set_up(tab, picks=["prowl"], options=["push"]).roll().restart()) == {"stress": 9}


def test_a_rating_keeps_to_its_scale():
    tab = Tab()
    make(tab, "fate", lines=[("skills", "Lore", 2)])
    tab.edit(tab.character).do("characters.sheet.trait_value", trait=tab.sheet.traits[0].id, value=9)
    assert "8" in tab.app.ui.error
    assert tab.sheet.traits[0].value == 2


def test_a_character_of_bare_dice_still_rolls_them():
    tab = seated(Character("Old hand", "blades", {"dice": 2}))
    assert "Dice 2" in tab.text
    assert set_up(tab, options=["push"]).roll().rolls[0].setup.sizes == {"dice": 3}
    assert (marked(tab), set_up(tab, "action", ["prowl"]).sizes) == ({"stress": 2}, (0,))


def test_the_hunger_of_bare_dice_becomes_the_track():
    tab = seated(Character("Old one", "vampire-5", {"dice": 6, "hunger": 3}))
    assert (tab.sizes, marked(tab)) == ((6, 3, 3), {"hunger": 3})
    set_up(tab, "rouse").type_pools(die="1")
    assert tab.do("components.named_rolls.choose", value="").sizes == (6, 4, 3)


@pytest.mark.parametrize("game", ["blades", "vampire-5", "fate", "year-zero"])
def test_examples_travel_by_link_and_show_in_an_embed(game):
    examples = built_in_examples(load_game(game))
    assert 2 <= len(examples) <= 3
    tab = Tab().play_example(game)
    link = tab.shared("components.share.character", character=tab.character)
    for shown in (Tab(link), Tab(link, embedded=True).do("embeds.card.wake")):
        assert all(
            word in shown.text for word in (tab.sheet.name, *(track.name for track in load_game(game).sheet.tracks))
        )


def test_an_example_sits_down_with_their_first_saved_roll():
    tab = Tab().play_example("vampire-5")
    assert (tab.app.current.setup.name, tab.sizes) == ("Read the room", (5, 1, 3))


@pytest.mark.long
def test_no_sheet_is_read_for_a_game_that_is_not_played():
    script = """
import sys
from support.tab import Tab
Tab().roll().do("table.picker.begin").do("shell.nav.close").play_example("order-chaos").roll()
assert "counterpool.formats.gamedata.sheet" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True, env={"PYTHONPATH": os.pathsep.join(sys.path)})


def test_the_picker_marks_games_that_are_dice_only():
    listed = Tab().do("table.picker.begin").regions["dialog"]
    assert listed.count("dice only") == 9


@pytest.mark.parametrize("game", ["blades", "vampire-5", "fate", "year-zero"])
def test_generated_wording(game):
    tab = Tab().play_example(game).roll()
    pages = [tab.text, tab.edit(tab.character).text, tab.do("sharing.received.table_game").text]
    for clumsy in ("Dice dice", "hit in Dice", "(6) is 6", "no opposition", *["+1 hit"] * (game == "fate")):
        assert not any(clumsy in page for page in pages)


@pytest.mark.long
@pytest.mark.parametrize(
    "link",
    [
        "game=blades&roll.id=resistance&dice=2",
        "game=blades&roll.id=vice&dice=2&stress=3",
        "game=vampire-5&roll.id=rouse",
    ],
)
def test_the_lab_takes_a_named_roll_in_every_question(link):
    tab = Tab(f"{link}&ui.view=lab")
    assert "on average" in tab.text or "mean" in tab.text
    [questions] = [control.values for control in controls(tab) if control.attributes.get("id") == "question"]
    for question in questions:
        asked = Tab(f"{link}&ui.view=lab&lab.q={question}")
        assert (asked.app.ui.error, link.split("&")[1] in asked.fragment) == ("", True)


def test_the_app_reads_a_sheets_parts_and_never_the_keys_that_stand_for_them():
    keys = re.compile(r"\bgame\.(stats|terms|push|corruption)\b")
    sources = Path(counterpool.__file__).parent.glob("app/**/*.py")
    assert [path.name for path in sources if keys.search(path.read_text(encoding="utf-8"))] == []
    for game, parts in {"order-chaos": (True, False, True, True), "fringe": (False, True, False, False)}.items():
        rules = load_game(game).sheet
        assert tuple(map(bool, (rules.filling, rules.has_terms, rules.repeatable, rules.lasting))) == parts
