"""Undo takes back its own step, and nothing that came after it."""

import pytest

from support.scenes import Table
from support.tab import Tab

STAYS_OR_RESTARTS = pytest.mark.parametrize("meanwhile", [lambda tab: tab, Tab.restart], ids=["stay", "restart"])


@pytest.fixture
def tab():
    tab = Tab().play_example("fringe")
    return tab.edit(tab.character)


@STAYS_OR_RESTARTS
def test_undoing_a_clear_keeps_the_terms_added_since(meanwhile):
    tab = Tab("game=fringe&success=3&failure=2").do("table.terms.total", pool="success", value="4")
    success, failure = tab.sizes
    tab.do("table.pools.clear").add_term("Rope", "2").add_term("Dark", "-1")
    tab = meanwhile(tab).undo()
    assert tab.terms == [("Rope", 2), ("Dark", -1)]
    assert tab.sizes == (success + 2, failure + 1)


@STAYS_OR_RESTARTS
def test_a_removed_term_comes_back_among_the_newer(meanwhile):
    tab = Tab("game=fringe").add_term("Rope", "2").edit_term("Rope").do("table.terms.remove").add_term("Wits", "1")
    assert meanwhile(tab).undo().terms == [("Rope", 2), ("Wits", 1)]


@STAYS_OR_RESTARTS
def test_a_removed_trait_comes_back_on_a_sheet_changed_since(tab, meanwhile):
    before = tab.sheet
    tab.do("characters.sheet.remove_trait", trait="8").do("characters.sheet.rename", value="Vex")
    after = meanwhile(tab).undo().sheet
    assert after.name == "Vex"
    assert after.traits == before.traits
    assert after.rolls == before.rolls


@STAYS_OR_RESTARTS
def test_a_deleted_character_comes_back(tab, meanwhile):
    before = tab.sheet
    assert meanwhile(tab.do("characters.page.delete", character=tab.character)).undo().sheet == before


def test_undoing_one_characters_step_leaves_anothers_picks(tab):
    first, second = tab.character, tab.add_example("fringe", "Bo")
    tab.go("table").pick("8").do("table.pools.clear").choose_roller(second).pick("1").undo()
    assert tab.terms == [("Agility", 1)]
    assert tab.choose_roller(first).terms == [("Rope", 2)]


def test_a_copy_that_has_been_worked_on_is_not_undone_away(tab):
    tab.do("characters.page.duplicate", character=tab.character).do("characters.sheet.rename", value="Vex")
    assert "would lose the newer work" in tab.undo().app.ui.error
    assert tab.names == ["The thief", "Vex"]


def test_a_game_that_has_characters_is_not_undone_away():
    tab = Tab().do("games.editor.begin", game="fringe").do("games.editor.save")
    assert "would lose the newer work" in tab.play_example(tab.app.current.game.id).undo().app.ui.error
    assert len(tab.app.library.games.own()) == 1


def test_an_edit_made_on_top_of_an_undone_one_has_no_rival(tab):
    link = tab.shared("components.share.character", character=tab.character)
    tab.do("characters.sheet.trait_value", trait="4", value="4").open(link).do("sharing.imported_characters.update")
    tab.edit(tab.character).do("characters.sheet.trait_value", trait="4", value="5").undo()
    assert tab.sheet.traits[3].value == 5
    assert tab.app.library.entities.contested() == []


def test_undoing_a_copy_leaves_its_sheet(tab):
    tab.do("characters.page.duplicate", character=tab.character).undo()
    assert tab.names == ["The thief"]
    assert tab.app.ui.route == "characters"


def test_a_messages_undo_takes_back_that_step_and_not_another_tabs(tab):
    other = tab.restart().edit(tab.character)
    step = tab.do("characters.sheet.remove_trait", trait="8").app.ui.toast.step
    other.sync().do("characters.sheet.remove_trait", trait="1")
    names = [trait.name for trait in tab.sync().do("shell.undo.undo", step=step).sheet.traits]
    assert "Rope" in names
    assert "Agility" not in names


def test_with_nothing_to_undo_it_says_so():
    assert Tab().roll().undo().app.ui.error == "There is nothing to undo."


def test_redo_does_again_what_was_undone_until_something_else_is_done():
    tab = Tab().play_example("fringe")
    traits = len(tab.sheet.traits)
    tab.edit(tab.character).do("characters.sheet.remove_trait", trait="1").do(
        "characters.sheet.remove_trait", trait="2"
    )
    assert len(tab.undo().undo().sheet.traits) == traits
    tab = tab.restart().do("shell.undo.redo")
    assert [trait.id for trait in tab.sheet.traits][:2] == ["2", "3"]
    tab.edit(tab.character).do("characters.sheet.remove_trait", trait="3")
    assert tab.do("shell.undo.redo").app.ui.error == "There is nothing to redo."


def test_everyone_rolling_is_one_step_with_all_that_it_filled():
    tab = Table().gather("Ann", "Bo").start_scene(clock="24")
    tab.edit(tab.party[0]).do("characters.sheet.remove_trait", trait="2")

    def filled():
        return sum(sum(tab.levels(holder).values()) for holder in (tab.foe, *tab.party))

    tab.show_scene().do("scenes.everyone.roll")
    boxes = filled()
    assert boxes >= 2
    assert (tab.undo().grid, filled()) == ({}, 0)
    assert len(tab.app.library.character(tab.party[0]).traits) == 1
    assert (list(tab.do("shell.undo.redo").grid), filled()) == ([1], boxes)
