"""The editor's drafts, in two tabs and over time."""

import json
import re

import pytest

from counterpool.app.services.drafts import Drafts
from support.samples import SAMPLES
from support.storage import Storage
from support.tab import Tab


def change(tab, path, value):
    return tab.do("games.editor.change", path=path, value=value)


def open_form(tab):
    return tab.app.get(Drafts).open.form


def stored_names(tab):
    return sorted(saved.draft.form["name"] for saved in tab.restart().app.get(Drafts).unfinished().values())


def dice_by_game(tab):
    return {game.name: game.die for game in tab.app.library.games.own()}


@pytest.fixture
def outdated():
    """A tab with a draft of a game that another tab has since given d10s."""
    tab = Tab().do("games.editor.new", kind="hits").do("games.editor.save")
    game = tab.app.current.game.id
    other = Tab("", tab.storage).do("games.editor.begin", game=game)
    change(tab.do("games.editor.begin", game=game), "about", "Mine")
    other.do("games.editor.die", value="10").do("games.editor.save")
    return tab.sync()


def test_two_tabs_keep_a_draft_each_across_a_reload():
    one = change(Tab().do("games.editor.begin", game="fringe"), "name", "One")
    two = change(Tab("", one.storage).do("games.editor.new", kind="hits"), "name", "Two")
    assert [open_form(tab.sync().reload())["name"] for tab in (one, two)] == ["One", "Two"]
    two.do("games.editor.discard")
    assert stored_names(one) == ["One"]


@pytest.mark.parametrize("hears", [Tab.sync, lambda tab: tab], ids=["in turn", "crossing"])
def test_two_tabs_that_edit_one_draft_end_with_one_each(hears):
    one = change(Tab().do("games.editor.new", kind="hits"), "name", "Shared")
    two = one.reload()
    change(one, "name", "One")
    change(hears(two), "name", "Two")
    assert open_form(one.sync())["name"] == "One"
    assert stored_names(one) == ["One", "Two"]


def test_every_unfinished_draft_can_be_opened_from_games():
    tab = Tab()
    for name in ("One", "Two"):
        change(tab.do("games.editor.new", kind="hits"), "name", name)
    tab = tab.do("games.editor.new", kind="hits").restart().go("games")
    listed = re.findall('data-draft="(.*?)"', tab.regions["screen"])
    assert sorted(open_form(tab.do("games.editor.resume", draft=key))["name"] for key in listed) == ["One", "Two"]


def test_undoing_a_discard_leaves_another_tabs_draft_alone():
    one = change(Tab().do("games.editor.new", kind="hits"), "name", "One").do("games.editor.discard")
    two = change(Tab("", one.storage).do("games.editor.new", kind="hits"), "name", "Two")
    assert stored_names(two.undo()) == ["One", "Two"]
    assert stored_names(two.do("shell.undo.redo")) == ["Two"]


def test_a_change_to_a_draft_can_be_undone_after_a_restart():
    tab = Tab().do("games.editor.new", kind="hits").do("games.editor.remove", part="pools", item="opposition")
    assert len(open_form(tab.restart().undo())["pools"]) == 2


def test_an_outdated_draft_is_compared_with_the_newer_version(outdated):
    assert "has been changed since this draft began" in outdated.text
    assert "The odds are as before" not in outdated.text


@pytest.mark.parametrize("args", [{}, {"replacing": "a version that has been replaced too"}])
def test_an_outdated_draft_is_saved_beside_the_newer_version(outdated, args):
    assert dice_by_game(outdated.do("games.editor.save", **args)) == {"New game": 10, "New game (2)": 6}
    assert outdated.app.current.game.about == "Mine"


def test_the_newer_version_is_replaced_on_request_and_comes_back_with_undo(outdated):
    version = re.search('data-replacing="(.*?)"', outdated.regions["screen"])[1]
    assert dice_by_game(outdated.do("games.editor.save", replacing=version)) == {"New game": 6}
    assert dice_by_game(outdated.undo()) == {"New game": 10}
    assert open_form(outdated)["about"] == "Mine"


@pytest.mark.parametrize(
    "reopen",
    [lambda tab: tab.open("ui.view=editor"), lambda tab: tab.do("games.editor.begin", game="fringe")],
    ids=["by its address", "from its game"],
)
def test_the_single_draft_of_an_older_release_still_opens(reopen):
    storage = Storage()
    storage.records["draft"] = json.loads((SAMPLES / "draft-3.json").read_bytes())
    tab = reopen(Tab("", storage)).do("games.editor.save")
    assert dice_by_game(tab) == {"Fringe, house rules": 10}
    assert stored_names(tab) == []
