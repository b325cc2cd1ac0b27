import pytest

from counterpool import CounterpoolError
from counterpool.formats.roster import read_roster


def pairs(pasted, what):
    return [(entry.name, entry.number) for entry in read_roster(pasted, what).entries]


@pytest.mark.parametrize(
    "pasted",
    [
        "Guard\t4\nVinnie, Jr\t6",
        '\ufeffName,Pain\r\nGuard,4\r\n"Vinnie, Jr",6\r\n',
        "Guard;4\n\nVinnie, Jr; 6.0",
        "Scene two\n\nHP\tName\tPain\tNotes\n12\tGuard\t4\tbored\n30\tVinnie, Jr\t6\t",
        "Gegner;Stärke\nGuard;4\nVinnie, Jr;6",
        "```\nGuard;4\nVinnie, Jr;6\nTotal;10\n```",
        "4\tGuard\n6\tVinnie, Jr",
        "- Guard: 4\n- Vinnie, Jr (Pain 6)",
        "| Name | Pain |\n|---|---|\n| Guard | 4 |\n| Vinnie, Jr | 6 |",
    ],
)
def test_lists_are_read_as_they_are_pasted(pasted):
    assert pairs(pasted, "Pain") == [("Guard", 4), ("Vinnie, Jr", 6)]


@pytest.mark.parametrize(
    "pasted", ["Thug 4, Sniper 6, Wolf 3", "Thug: 4; Sniper (Pain 6); Wolf 3", "Thug 4, Sniper 6 and Wolf 3"]
)
def test_one_line_may_name_several(pasted):
    assert pairs(pasted, "Pain") == [("Thug", 4), ("Sniper", 6), ("Wolf", 3)]


@pytest.mark.parametrize("name", ['"Knuckles" Malone', 'Jo "Knuckles" Malone', "Guard 2"])
@pytest.mark.parametrize("separator", [", ", "\t", " "])
def test_a_name_stays_as_it_was_written(name, separator):
    pasted = f'{name}{separator}4\n"Vinnie, Jr"{separator.strip(" ") or ","}6'
    assert pairs(pasted, "Pain") == [(name, 4), ("Vinnie, Jr", 6)]


@pytest.mark.parametrize(
    ("pasted", "name"),
    [
        ("Guard 2, Pain 4", "Guard 2"),
        ("Guard (elite), Pain 4", "Guard (elite)"),
        ("Room 101, east door: 4", "Room 101, east door"),
        ('"Smith, J" ,4', "Smith, J"),
    ],
)
def test_a_comma_does_not_always_start_another(pasted, name):
    assert pairs(pasted, "Pain") == [(name, 4)]


def test_every_line_that_is_left_out_is_given_back():
    roster = read_roster("Old Tom, TBD\nGuard, 4\nTotal, 400", "Pain")
    assert roster == ([("Guard", 4, "")], ["Old Tom, TBD", "Total, 400"])


@pytest.mark.parametrize(
    ("pasted", "notes"),
    [
        ("Name\tPain\tNotes\nGuard\t4\tBored, and bribable", "Bored, and bribable"),
        ("Guard, 4, bored, and bribable", "bored, and bribable"),
        ("HP;Name;Pain;Notes\n12;Guard;4;Bored", "HP: 12\nBored"),
        ("Notes,Name,Pain\nBored,Guard,4", "Bored"),
        ("| Name | Pain | Notes |\n|---|---|---|\n| Guard | 4 | Bored |", "Bored"),
    ],
)
def test_a_list_keeps_its_notes(pasted, notes):
    assert read_roster(pasted, "Pain").entries == [("Guard", 4, notes)]


@pytest.mark.parametrize("filler", [" ", "\xa0", ":", "-", "( ", "1 "])
def test_a_long_run_of_anything_is_read_or_refused(filler):
    """A reader that went back over such a run would not come to the end of it."""
    try:
        assert pairs(f"Guard{filler * 40_000}x, 4", "Pain") == [("Guard x", 4)]
    except CounterpoolError as error:
        assert "Line 1" in str(error)  # noqa: PT017
    with pytest.raises(CounterpoolError, match="Line 1"):
        read_roster(f"Guard{filler * 40_000}x", "Pain")


@pytest.mark.parametrize(
    ("pasted", "cause"),
    [
        ("Guard,4\nDog", "Line 2.*a name and a number"),
        ("Guard,4,12", "2 numbers"),
        ("Guard,2.5", "whole number"),
        ("Guard,-3", "“-3”"),
        ("", "nobody"),
    ],
)
def test_a_doubtful_list_adds_nobody(pasted, cause):
    with pytest.raises(CounterpoolError, match=cause):
        read_roster(pasted, "Pain")
