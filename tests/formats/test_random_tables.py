"""Random tables as people write them, their chances, and rolls on them."""

import random
import re
from contextlib import suppress
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from counterpool.formats.random_tables.cells import Grid, read_grid
from counterpool.formats.random_tables.text import read_tables, write_table
from counterpool.notation.prose import DICE
from counterpool.play.random_tables.rolling import MAX_DEPTH, MAX_ROLLS, finder, roll_on
from counterpool.play.random_tables.table import RandomTable, Row
from counterpool.validation.errors import CounterpoolError
from support.strategies import AWKWARD_NAMES

ROAD = [("Wolves, hungry", "1/2"), ("A pedlar", "1/3"), ("Rain", "1/6")]
LOOT = "\n# Loot (d2)\n|d2|X|\n|-|-|\n|1-2|d6 × 10 coins|\n\n^chest\n"


def rows_of(text, **options):
    table = read_tables(text, **options)[0]
    return [(row.text, str(chance)) for row, chance in zip(table.rows, table.chances(), strict=True)]


def chances_of(dice, *numbers):
    rows = "\n".join(f"{each}\tRow" for each in numbers)
    return [chance for _, chance in rows_of(f"{dice}\tResult\n{rows}")]


@pytest.mark.parametrize(
    "text",
    [
        "| d6 | Meet |\n|---|:-:|\n| 1-3 | Wolves, hungry |\n| 4–5 | A pedlar |\n| 6 | Rain |",
        "d6 | Meet\n--|--\n**1–3** | Wolves, *hungry*\n4, 5 | A [pedlar](https://example.org)\n6 | Rain",
        "---\ntags: x\n---\n# Road\nRoll daily.\n\n| `dice: 1d6` | Meet |\n|-|-|\n| 3 or less | Wolves, hungry |\n"
        "| 4 to 5 | A pedlar |\n| 6+ | Rain |\n^road\n\nThen go on.",
        "> | Roll | Meet |\n> |-|-|\n> | 1-3 | Wolves, hungry |\n> | 4-5 | A pedlar |\n> | 6 | Rain |",
        "| d6 | Meet | d6 | Meet |\n|-|-|-|-|\n| 1-3 | Wolves, hungry | 6 | Rain |\n| 4-5 | A pedlar | | |",
        "Roll\tMeet\r\n1-3\tWolves, hungry\r\n4-5\tA pedlar\r\n6\tRain\r\n",
        '\ufeffThe road,\n,\nD6,Meet\n1-3,"Wolves, hungry"\n\n"4, 5",A pedlar\n6.0,Rain\n',
        '```csv\nMeet,d6\n"Wolves, hungry",1-3\nA pedlar,4-5\nRain,6\n```',
        "d6,Meet\n1-3,Wolves, hungry\n4-5,A pedlar\n6,Rain",
        "sep=;\n;d6;Meet;\n;1-3;Wolves, hungry;\n;4-5;A pedlar;\n;6;Rain;",
        "1-3 Wolves, hungry\n4-5 A pedlar\n6 Rain",
        "Roll 1d6:\n1 - 3: Wolves,\n  hungry\n4—5. A pedlar\n6) Rain",
        "On the road (d6)\n\n1-3 - Wolves, hungry\n4 or 5 - A pedlar\n6 - Rain",
        "## Road\n- 1-3: Wolves, hungry\n- 4-5: A pedlar\n- 6: Rain",
        "**1-3** Wolves, hungry\n\n4-5\\. A pedlar %%the killer%%\n\n**6** Rain<!-- or\n7 Snow -->",
        "d6\nMeet\n1-3\nWolves,\nhungry\n4-5\nA pedlar\n6\nRain",
        "| Meet | d6 |\n|-|-|\n| Wolves, hungry | 1-3 |\n| A pedlar | 4-5 |\n| Rain | 6 |\n| ^road | |",
        "- Keep watch\n- Rest\n\n| d6 | Meet |\n|-|-|\n| 1-3 | Wolves, hungry |\n| 4-5 | A pedlar |\n| 6 | Rain |",
        "1-3. Wolves, hungry\n4-5. A pedlar\n6. Rain",
    ],
)
def test_one_table_written_in_many_ways(text):
    assert rows_of(text) == ROAD


@pytest.mark.parametrize(
    "text",
    [
        "2d4 wolves\n3 goblins\n12 rats",
        "Monsters:\n2d4 wolves\n3 goblins\n12 rats",
        "Some words first.\n\n* 2d4 wolves\n* 3 goblins\n* 12 rats",
        "1. 2d4 wolves\n2. 3 goblins\n3. 12 rats",
        "1. 2d4 wolves\n1. 3 goblins\n1. 12 rats",
        "1 2d4 wolves\n2 3 goblins\n3 12 rats",
        "1 - 2d4 wolves\n2 - 3 goblins\n3 - 12 rats",
        "d3\n2d4 wolves\n3 goblins\n12 rats",
        "| Monster |\n|---|\n| 2d4 wolves |\n| 3 goblins |\n| 12 rats |",
    ],
)
def test_a_lists_rows_are_equally_likely_and_keep_their_own_numbers(text):
    assert rows_of(text) == [(each, "1/3") for each in ("2d4 wolves", "3 goblins", "12 rats")]


@pytest.mark.parametrize(
    ("dice", "numbers", "chances"),
    [
        ("2d6", ["2 or less", "3-10", "11+"], ["1/36", "8/9", "1/12"]),
        ("d%", ["01–15", "16-95", "96–00"], ["3/20", "4/5", "1/20"]),
        ("d100", ["00-09", "10-99"], ["1/10", "9/10"]),
        ("d66", ["11-16", "21-36", "41-66"], ["1/6", "1/3", "1/2"]),
        ("d10", ["1-8", "9-0"], ["4/5", "1/5"]),
        ("d4", ["1, 3", "2, 4"], ["1/2", "1/2"]),
        ("d6+2", ["1-2", "3-5", "6"], ["0", "1/2", "1/2"]),
        ("d6-2", ["1", "2-6"], ["1/2", "1/2"]),
        ("4dF", ["-4 to -1", "0", "≥1"], ["31/81", "19/81", "31/81"]),
        ("d6!", ["1-5", "6+"], ["5/6", "1/6"]),
        ("Roll", ["1-60", "61-66"], ["10/11", "1/11"]),
    ],
)
def test_each_rows_chance(dice, numbers, chances):
    assert chances_of(dice, *numbers) == chances


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("d6\tX\n1-2\tA\n4-6\tB", "No row has 3, which comes between “1-2 A” and “4-6 B”."),
        ("d6\tX\n1-3\tA\n3-6\tB", "The rows “1-3 A” and “3-6 B” overlap: both have 3."),
        ("d6\tX\n1-3\tA\n4-5\tB", "d6 can give 6, and the rows end at “4-5 B”."),
        ("Roll\tX\n2-6\tA\n7-12\tB", "Which dice does this table use?"),
        ("d6\tX\n1\tA\n02-Mar\tB\n4-6\tC", "“02-Mar” looks like a range that a spreadsheet turned into a date."),
        ("d6\tX\n1-3\tA\nfour\tB\n5-6\tC", "The row “four B” does not start with a number"),
        ("1. Al 3. Cy\n2. Bo 4. Di", "seems to hold two rows"),
        ("Name\tJob\nAl\tCook\nBo\tSpy", "Is “Name Job” a heading or a row?"),
        ("50% Nothing\n30% Wolves", "These percentages add up to 80."),
        ("d6\nA\nB", "d6 gives 6 totals, and this list has 2 rows."),
        ("1 Ann\n2 Bo\nCy\n3 Di", "The line “Cy” has no number"),
        ("# A\n- x\n- y\n# B\n|d4|X|\n|-|-|\n|1|a|\n|3-4|b|", "In “B”: No row has 2"),
        ("\n".join(["Row"] * 1001), "the limit is 1,000"),
        ("*a " * 4000, "One line has 12,000 characters"),
        (" \n", "There is no table here."),
    ],
)
def test_nothing_is_guessed_at(text, message):
    with pytest.raises(CounterpoolError, match=re.escape(message)):
        read_tables(text)


@pytest.mark.parametrize(
    ("text", "tables"),
    [
        (
            "1. Wolves\n   - hungry\n   - 2d4\n2. A key that\n   opens ^id",
            {"id": ["Wolves; hungry; 2d4", "A key that opens"]},
        ),
        (
            "# Road\n1-3 Al\n4-6 Bo\n# Notes\nWords.\nMore.\n# Loot\n- Cy\n- Di",
            {"Road": ["Al", "Bo"], "Loot": ["Cy", "Di"]},
        ),
        ("Men:\n- Al\n- Bo\n\nWomen:\n- Cy\n- Di", {"Men": ["Al", "Bo"], "Women": ["Cy", "Di"]}),
        ("Men:\nAl\nBo\n\nWomen:\nCy\nDi", {"Men": ["Al", "Bo"], "Women": ["Cy", "Di"]}),
        ("Men\n===\n- Al\n- Bo\n\n> [!note] Women\n> - Cy\n> - Di", {"Men": ["Al", "Bo"], "Women": ["Cy", "Di"]}),
        ("1 - Gem\n2 - Map\n3 - 50 GP", {"": ["Gem", "Map", "50 GP"]}),
        ("d2 Inns\nThe Ship\nThe Oak", {"Inns": ["The Ship", "The Oak"]}),
        ("Wolves (1d4)\nBears (1d2)\nRain", {"": ["Wolves (1d4)", "Bears (1d2)", "Rain"]}),
        ("A trip takes 2d4 hours.\n\n- Al\n- Bo", {"": ["Al", "Bo"]}),
        ("50% Nothing\n50% Wolves", {"": ["Nothing", "Wolves"]}),
    ],
)
def test_a_notes_tables_are_told_apart_and_none_loses_words(text, tables):
    found = read_tables(text)
    assert {table.name: [row.text for row in table.rows] for table in found} == tables
    assert all(len(set(table.chances())) == 1 for table in found)


def test_dice_that_are_given_apart_settle_a_table():
    assert rows_of("Roll\tX\n2-6\tA\n7-12\tB", dice="2d6") == [("A", "5/12"), ("B", "7/12")]


@pytest.mark.parametrize("text", [*AWKWARD_NAMES, "a | b \\ *c* `d` [e](f) <br> [[g|h]] _i_ %%j%% <!--k-->"])
def test_a_table_that_is_written_for_editing_reads_back_the_same(text):
    table = RandomTable("", "2d6+1", (Row("3-7", text), Row("8+", "")))
    assert read_tables(write_table(table))[0].rows == table.rows


@pytest.mark.parametrize("link", ["[[Loot]]", "[[#loot|it]]", "[it](#loot)", "`dice: [[Docks^chest]]`"])
def test_a_row_rolls_its_dice_and_the_table_that_it_names(link):
    tables = read_tables(f"# Road\n|d2|X|\n|-|-|\n|1-2|2d4 wolves, {link}, [[Vinnie]]|\n{LOOT}")
    made = roll_on(tables[0], finder(tables), random.Random(1))
    wolves, _, coins = (step.total.total for step in made.steps[1:])
    assert made.text == f"{wolves} wolves, {coins} coins, Vinnie"
    assert (2 <= wolves <= 8, coins % 10) == (True, 0)


def test_a_row_can_say_in_words_to_roll_on_another_table():
    tables = read_tables("# Road\n- Roll on the Loot table.\n- Roll on the Loot table.\n" + LOOT)
    assert re.fullmatch(
        r"Roll on the Loot table \(\d0 coins\)\.", roll_on(tables[0], finder(tables), random.Random(1)).text
    )


@pytest.mark.parametrize(("links", "rolls"), [(1, MAX_DEPTH), (9, MAX_ROLLS)])
def test_a_table_that_names_itself_stops(links, rolls):
    table = RandomTable("Again", "d1", (Row("1", " ".join(["[[Again]]"] * links)),))
    assert len(roll_on(table, finder([table]), random.Random(1)).steps) == rolls


def test_rows_come_up_as_often_as_their_chances_say():
    table = read_tables("2d6\tX\n2-4\tA\n5-9\tB\n10-12\tC")[0]
    faces = iter(face for first in range(6) for second in range(6) for face in (first, second))
    every_throw = type("Faces", (), {"randrange": lambda _, sides: next(faces)})()
    places = [roll_on(table, finder([]), every_throw, bonus=2).place for _ in range(36)]
    assert [Fraction(places.count(place), 36) for place in range(3)] == table.chances(bonus=2)


def test_dice_in_prose():
    prose = (
        "Room D4 has 2d6+3 crates, d4 guards, 3D6 x 1,000 gp, 4d6kh3 and d%. "
        "Take 1d4-1! R2d2 id6 a/d6 d6.png 2d6 - no 1d4+1gp"
    )
    assert re.findall(DICE, prose) == ["2d6+3", "d4", "3D6 x 1,000", "4d6kh3", "d%", "1d4-1", "2d6", "1d4+1"]


PIECES = '\n \n \n | | \t , - -- 1 2 1. 2) 3-6 00 11+ d6 2d6 d% dice: Roll # ^id [[ ]] * ` %% 50% : Wolves x > " ==='


@given(st.lists(st.sampled_from([" ", *PIECES.split(" ")]), max_size=30).map("".join))
@settings(max_examples=300)
def test_any_text_gives_tables_whose_chances_add_up_or_else_our_own_error(text):
    with suppress(CounterpoolError):
        tables = read_tables(text)
        assert all(sum(table.chances()) == 1 for table in tables)
        roll_on(tables[0], finder(tables), random.Random(1))


@pytest.mark.parametrize(("count", "dice"), [(65, "d65"), (66, "d{1..66}"), (666, "d{1..666}")])
def test_a_list_without_numbers_gets_one_side_for_each_row(count, dice):
    table = read_grid(Grid("Loot", [[f"Thing {number}"] for number in range(1, count + 1)])).table
    assert table.dice == dice
    assert [row.numbers for row in table.rows] == [str(number) for number in range(1, count + 1)]
