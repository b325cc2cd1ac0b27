"""Lists of opponents, as people paste them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from counterpool.formats.entities import NOTES
from counterpool.formats.roster.roles import guess_roles
from counterpool.formats.roster.table import table_of
from counterpool.validation.errors import CounterpoolError
from support.controls import press
from support.tab import Tab


def pasted(text, link=""):
    return Tab(link).go("master").do("campaign.lists.read", list=text)


def ticked(tab):
    return [row for row in tab.app.ui.dialog.rows(tab.app.current) if row.is_ticked]


def pairs(tab):
    return [(row.opponent.name, row.opponent.number) for row in ticked(tab)]


@pytest.mark.parametrize(
    "text",
    [
        "Name,Level,Pain dice\nGuard,1,4",
        "#,Foe,Pain\n1,Guard,4",
        "Location,Creature,Pain\nDocks,Guard,4",
        "Guard, Pain 4, HP 10",
        "Guard, HP 10, Pain 4",
        "Guard 4, HP 10",
        "Guard, Pain 4, Hit Points 10, Morale 3",
        "\uf0b7\tGuard, 4",
        "Name    Pain   HP\nGuard   4      10",
        "Name,Pain,Clock\nGuard,4,–",
        "Chapter 3\nGuard, 4",
        "Enemies:\n- Guard 4",
        "## Docks\n1. Guard (4)",
        "Guard, 4 dice",
        "Guard: 4 - sleepy",
        "Guard，4",
        "•\tGuard, 4",
        "**Guard**, 4",
        "**Guard:** 4",
        "Old Tom, TBD\nGuard, 4\nTotal, 40",
    ],
)
def test_each_is_one_guard(text):
    assert pairs(pasted(text)) == [("Guard", 4)]


@pytest.mark.parametrize(
    "text",
    [
        "Guard\t4\nVinnie, Jr\t6",
        '\ufeffName,Pain\r\nGuard,4\r\n"Vinnie, Jr",6\r\n',
        "Guard;4\n\nVinnie, Jr; 6.0",
        "Guard, 4, bored\nVinnie, Jr, 6",
        "Scene two\n\nHP\tName\tPain\tNotes\n12\tGuard\t4\tbored\n30\tVinnie, Jr\t6\t",
        "Gegner;Stärke\nGuard;4\nVinnie, Jr;6",
        "```\nGuard;4\nVinnie, Jr;6\nTotal;10\n```",
        "4\tGuard\n6\tVinnie, Jr",
        '1,Guard,4\n2,"Vinnie, Jr",6',
        "- Guard: 4\n- Vinnie, Jr (Pain 6)",
        "| Name | Pain |\n|---|---|\n| Guard | 4 |\n| Vinnie, Jr | 6 |",
    ],
)
def test_lists_are_read_as_they_are_pasted(text):
    assert pairs(pasted(text)) == [("Guard", 4), ("Vinnie, Jr", 6)]


@pytest.mark.parametrize(
    "text", ["Thug 4, Sniper 6, Wolf 3", "Thug: 4; Sniper (Pain 6); Wolf 3", "Thug 4, Sniper 6 and Wolf 3"]
)
def test_one_line_may_name_several(text):
    assert pairs(pasted(text)) == [("Thug", 4), ("Sniper", 6), ("Wolf", 3)]


@pytest.mark.parametrize("name", ['"Knuckles" Malone', 'Jo "Knuckles" Malone', "Guard 2", "Guard (elite)"])
@pytest.mark.parametrize("separator", [", ", "\t", " ", ", Pain "])
def test_a_name_stays_as_it_was_written(name, separator):
    assert pairs(pasted(f"{name}{separator}4\nDog{separator}6")) == [(name, 4), ("Dog", 6)]


@pytest.mark.parametrize("text", ["Guard 1\t4\nGuard 2\t", "Guard 1\t4\nGuard 2", "Guard 1, 4\nGuard 2,"])
def test_a_missing_number_is_not_taken_from_the_name(text):
    tab = pasted(text)
    assert pairs(tab) == [("Guard 1", 4)]
    assert "Guard 2 has no number." in tab.text


def test_a_doubtful_row_waits_for_its_tick():
    tab = pasted("Guard, 4\nThug 3\nDog, 2")
    assert "Is that its number" in tab.text
    tab.do("campaign.lists.tick", row=1, value="on").do("campaign.lists.tick", row=2, value="")
    press(tab, "campaign.lists.add")
    assert [(foe.name, foe.number) for foe in tab.app.current.saved_opponents.values()] == [("Guard", 4), ("Thug", 3)]
    assert tab.undo().app.current.saved_opponents == {}


@pytest.mark.parametrize(
    ("text", "question", "answers"),
    [
        ("Guard,12,4", "Which column has the Pain?", "12 4"),
        ("Gegner;TP;Stärke\nGuard;12;4", "Which column has the Pain?", "TP Stärke"),
        ("Docks\tGuard\t4", "Which column has the name?", "Docks Guard"),
    ],
)
def test_equal_guesses_are_put_as_a_question(text, question, answers):
    tab = pasted(text)
    assert pairs(tab) == []
    assert "nobody was added" in tab.do("campaign.lists.add").app.ui.error
    assert f"{question} {answers}" in tab.text
    press(tab, "campaign.lists.role", 1)
    assert pairs(tab) == [("Guard", 4)]


def test_a_column_can_be_given_another_role():
    tab = pasted("Name,Level,Pain,Secret\nGuard,1,4,a spy")
    tab.do("campaign.lists.role", column=1, value="number").do("campaign.lists.role", column=3, value="ignore")
    assert [(row.opponent.number, row.notes) for row in ticked(tab)] == [(1, "Pain: 4")]


@pytest.mark.parametrize(
    ("text", "clock"), [("Name,Pain,Clock\nGuard,4,6", (6, 0)), ("Guard, Pain 4, Clock 2/6", (6, 2))]
)
def test_a_clock_column_is_the_clock(text, clock):
    [guard] = pasted(text).do("campaign.lists.add").restart().app.current.saved_opponents.values()
    assert (guard.clock.size, guard.clock.filled) == clock


@pytest.mark.parametrize(
    ("text", "notes"),
    [
        ("Name\tPain\tNotes\nGuard\t4\tBored, and bribable", "Bored, and bribable"),
        ("Guard, 4, bored, and bribable", "bored, and bribable"),
        ("HP;Name;Pain;Notes\n12;Guard;4;Bored", "HP: 12\nBored"),
        ("Notes,Name,Pain\nBored,Guard,4", "Bored"),
        ("Guard, Pain 4, HP 10", "HP 10"),
        ("Guard: 4 - sleepy", "sleepy"),
    ],
)
def test_a_list_keeps_its_notes(text, notes):
    app = pasted(text).do("campaign.lists.add").app
    [key] = app.current.saved_opponents
    assert app.library.entities.get(NOTES, NOTES.key(key)) == notes


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Guard,2.5", "whole number"),
        ("Guard,-3", "“-3”"),
        ("Name,Pain,Clock\nGuard,4,99", "The clock must be"),
        ("Guard", "No column seems to have the Pain"),
    ],
)
def test_a_row_that_cannot_be_added_says_why(text, cause):
    tab = pasted(text)
    assert (cause in tab.text, pairs(tab)) == (True, [])
    assert tab.do("shell.nav.close").field("opponent-list") == text


@pytest.mark.parametrize(("text", "cause"), [(" ", "nobody"), ("a,1\n" * 1001, "1,001 lines"), ("a\t" * 61, "columns")])
def test_no_list_or_too_large_a_one_is_refused(text, cause):
    with pytest.raises(CounterpoolError, match=cause):
        table_of(f"1\t{text}" if "\t" in text else text, "Pain")


def test_a_pasted_difficulty_is_two_taps_from_the_table_and_is_added_once():
    tab = pasted("Cliff\t−3", "game=fringe&success=4").do("campaign.lists.add")
    assert "Here already." in tab.do("campaign.lists.read", list="Cliff,3").text
    assert pairs(tab) == []
    [key] = tab.do("shell.nav.close").app.current.saved_opponents
    assert tab.do("table.party.face", opponent=key).fragment == "game=fringe&success=4&failure=3&roll.name=Cliff"


@pytest.mark.parametrize("filler", [" ", "\xa0", ":", "-", "( ", "1 ", "*", "_a"])
def test_a_long_run_of_anything_is_read(filler):
    """A reader that went back over such a run would not come to the end of it."""
    [row] = table_of(f"Guard{filler * 40_000}x, 4", "Pain").rows
    assert row.cells[1] == "4"


@given(st.lists(st.sampled_from([*',;|\t\n\n"()*:-# 14', "Guard", "Pain", "HP", "Clock", "Name"])).map("".join))
def test_any_text_gives_a_table_or_our_own_error(text):
    try:
        roster = guess_roles(table_of(text, "Pain"), "Pain")
    except CounterpoolError:
        return
    assert all(roster.opponent_in(row) for row in roster.table.rows)
