"""Notation at the table: its reading, its tests and labels, and rolls that an earlier release made with it."""

import json

import pytest

from counterpool.app.screens.components.inbox import Inbox
from support.controls import press
from support.samples import SAMPLES
from support.tab import Tab

RELEASED = json.loads((SAMPLES / "notation-2.json").read_text(encoding="utf-8"))


def rolled(text):
    return Tab().do("components.notation.throw", dice=text)


def test_the_field_is_read_back_and_offers_another_meaning():
    tab = rolled("2d6").do("components.notation.change", value="2d6>=5")
    assert "Two d6, counting each that shows 5 or more" in tab.text
    assert "Or: Two d6 added up, needing 5 or more" in tab.text
    press(tab, "components.notation.change", 1)
    assert (tab.app.current.setup.rules.id, "83% success" in tab.text) == ("(2d6)>=5", True)


def test_an_ambiguous_text_is_not_rolled_until_a_meaning_is_chosen():
    tab = rolled("2d6").do("components.notation.change", value="6x4d6kh3").roll()
    assert len(tab.rolls) == 1
    press(tab, "components.notation.change", 1)
    assert len(tab.roll().rolls[-1].total.totals) == 6


def test_a_test_with_a_label_reaches_the_log_and_a_link():
    tab = Tab("roll.dice=/r 1d20+5>=15 %23 Stealth").type_dice("12")
    link = tab.shared("components.share.result")
    for shown in (tab.do("shell.nav.close"), Tab(link), tab.restart().go("log")):
        assert "Success" in shown.text
        assert "17" in shown.text
        assert "Stealth" in shown.text


@pytest.mark.parametrize(("words", "found"), [("stealth", 1), ("d20", 1), ("fire", 1), ("2d6", 0)])
def test_the_log_is_searched_by_dice_and_labels(words, found):
    tab = rolled("d20+5 Stealth").do("components.notation.change", value="d8[fire]+2").roll().go("log")
    assert tab.do("log.page.search", value=words).regions["screen"].count('class="card entry') == found


def test_a_label_keeps_its_punctuation_in_the_address():
    assert rolled("d20 # Who goes there?").reload().app.current.setup.name == "Who goes there?"


def test_saved_rolls_keep_their_labels_apart_from_their_names():
    tab = Tab().play_example("fringe")
    tab.edit(tab.character)
    for name, dice in (("", "d20+5 Dagger"), ("", "d4+3 Dagger"), ("Attack", "d20>=15 Longsword")):
        tab.do("characters.sheet.add_notation", name=name, dice=dice)
    assert [saved.name for saved in tab.sheet.rolls][-3:] == ["Dagger", "d4+3 # Dagger", "Attack"]
    tab.go("table").do("table.party.recall", name="Attack").roll().go("log")
    assert "Longsword" in tab.text
    assert "Longsword" in tab.do("log.export.download", format="csv").downloads[0]


def test_rolls_of_the_last_release_keep_their_faces_and_totals():
    expected = [(each["dice"], each["faces"], each["total"]) for each in RELEASED["rolls"]]
    stored = Tab().restore(json.dumps(RELEASED["backup"]).encode()).restart().rolls
    shared = [Tab(each["link"]).app.ui.memory(Inbox).content for each in RELEASED["rolls"]]
    for rolls in (stored, shared):
        assert [(roll.setup.rules.id, list(roll.total.faces), roll.total.total) for roll in rolls] == expected


def test_an_old_and_a_new_d66_stay_apart():
    tab = Tab().restore(json.dumps(RELEASED["backup"]).encode()).open("roll.dice=d66").type_dice("3 4")
    again = Tab().restore(tab.backup())
    assert [roll.total.faces for roll in again.rolls if roll.setup.rules.id == "d66"] == [(59,), (3, 4)]
