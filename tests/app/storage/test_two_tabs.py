import itertools

import pytest

from support.controls import press
from support.tab import Tab


@pytest.fixture
def tabs():
    """Two tabs with one sheet open. Each hears of the other only when it saves or syncs."""
    first = Tab().play_example("fringe")
    second = first.restart()
    return first.edit(first.character), second.edit(first.character)


def rename(tab, name):
    return tab.do("characters.sheet.rename", value=name)


def every_name(tab):
    return set(tab.app.library.entities.raw(tab.character).choices["name"])


def test_changes_to_different_fields_both_stand(tabs):
    first, second = tabs
    rename(first, "Ann")
    second.do("characters.sheet.trait_value", trait="4", value="5")
    later = first.restart()
    assert later.sheet.name == "Ann"
    assert later.sheet.traits[3].value == 5
    assert later.app.library.entities.contested() == []


def test_changes_to_one_field_are_both_kept_until_one_is_chosen(tabs):
    first, second = tabs
    rename(first, "Bob")
    assert "contested" in rename(second, "Cat").notices
    assert every_name(first.sync()) == {"Bob", "Cat"}

    first.do("characters.history.show", subject=first.character)
    press(first, "characters.history.choose", nth=-1)
    assert every_name(second.sync()) == {first.sheet.name}
    assert "contested" not in second.notices


@pytest.mark.parametrize("order", sorted(set(itertools.permutations("BCCC"))), ids="".join)
def test_saves_at_pauses_in_typing_never_lose_the_other_tabs_word(tabs, order):
    first, second = tabs
    typed = iter(["C", "Ca", "Cat"])
    for turn in order:
        if turn == "B":
            rename(first, "Bob")
        else:
            rename(second, next(typed))
    assert every_name(first.restart()) == {"Bob", "Cat"}


def test_a_delete_yields_to_another_tabs_edit(tabs):
    first, second = tabs
    rename(first, "Ann")
    assert second.do("characters.page.delete", character=first.character).names == ["Ann"]
    assert first.restart().names == ["Ann"]


def test_an_edit_outlives_another_tabs_delete(tabs):
    first, second = tabs
    first.do("characters.page.delete", character=first.character)
    rename(second, "Ann")
    assert first.sync().names == ["Ann"]


def test_traits_added_at_once_are_two_traits(tabs):
    for tab, name in zip(tabs, ["Swim", "Ride"], strict=True):
        tab.do("characters.sheet.add_line", list="skill", name=name, number="1")
    assert {"Swim", "Ride"} <= {trait.name for trait in tabs[0].sync().sheet.traits}


def test_notes_written_at_once_are_both_kept():
    first = Tab().roll()
    second = first.reload()
    first.do("table.rolling.note", value="Close")
    second.do("table.rolling.note", value="Lucky")
    assert set(first.rolls[0].notes) == {"Close", "Lucky"}
    assert "Close" in first.sync().go("log").text
    assert "Lucky" in first.text


def test_going_on_typing_a_note_never_loses_the_other_tabs():
    first = Tab().roll()
    second = first.reload()
    first.do("table.rolling.note", value="Bob ran").do("table.rolling.note", value="Bob ran off")
    second.do("table.rolling.note", value="C").do("table.rolling.note", value="Cat")
    assert set(first.rolls[0].notes) == {"Bob ran off", "Cat"}


def test_a_wrong_clock_does_not_disorder_the_log(monkeypatch):
    tab = Tab("game=fringe")
    for name, year in [("First", 2026), ("Second", 1999), ("Third", 2071), ("Fourth", 2026)]:
        monkeypatch.setattr("time.time_ns", lambda year=year: (year - 1970) * 31_557_600 * 10**9)
        monkeypatch.setattr("counterpool.app.runtime.ui.Ui.now", lambda _, year=year: f"{year}-01-01T00:00:00+00:00")
        tab = tab.restart().do("table.pools.name", value=name).roll()
    for device in (tab, Tab().restore(tab.backup())):
        text = device.go("log").text
        assert sorted(["First", "Second", "Third", "Fourth"], key=text.index) == ["Fourth", "Third", "Second", "First"]
