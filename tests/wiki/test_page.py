"""What the Python of a wiki's page answers."""

import json
import random

import pytest

from counterpool.wiki.page import Page
from support.tab import Tab

MY_DICE = {"order-chaos": {"order": "1", "stat": "2", "chaos": "0"}}
ROAD = {"name": "Road", "hasHeading": True, "rows": [["d2", "Meet"], [], ["1-2", "A chest of [[#a1|loot]]"]]}
LOOT = {"name": "Loot", "items": ["gold", "gold"]}


@pytest.fixture
def ask():
    page = Page(random.Random(1))
    return lambda do, **request: json.loads(page.handle(json.dumps({"do": do, "dice": {}, **request})))


def sizes(answer):
    return {handful["name"]: len(handful["faces"]) for handful in answer["rolled"]["dice"]}


def test_notation_gives_its_dice_its_odds_and_a_link_to_that_roll(ask):
    answer = ask("roll", text="2d6+3|nodice")
    [handful] = answer["rolled"]["dice"]
    assert int(answer["rolled"]["result"]) == 3 + sum(int(face["text"]) for face in handful["faces"])
    odds = ask("odds", text="2d6+3", number=answer["number"])["odds"]
    assert odds["lines"][0] == "From 5 to 15, with a mean of 10."
    assert [bar["label"] for bar in odds["bars"] if bar["came_up"]] == [answer["rolled"]["result"]]
    opened = Tab(ask("link", number=answer["number"])["fragment"]).app.current.roll
    assert str(opened.total.total) == answer["rolled"]["result"]


@pytest.mark.parametrize(
    ("chip", "thrown"),
    [
        ({"text": "order-chaos order=3 stat=2 pain=4"}, {"Order": 3, "Stat": 2, "Pain": 4}),
        ({"text": "Resist: blades roll=resistance dice=2"}, {"Dice": 2}),
        ({"link": "game=fringe&success=6&failure=3&ui.chip=1"}, {"Success": 6, "Failure": 3}),
        ({"link": "roll.dice=3d8"}, {"d8": 3}),
        ({"text": "5d10=10"}, {"d10": 5}),
        ({"text": "Vinnie: pain=5"}, {"Order": 1, "Stat": 2, "Pain": 5}),
        ({"link": "roll.name=Vinnie&pain=5"}, {"Order": 1, "Stat": 2, "Pain": 5}),
    ],
)
def test_a_chip_throws_its_own_dice_or_the_readers(ask, chip, thrown):
    answer = ask("roll", **chip, dice=MY_DICE)
    assert sizes(answer) == thrown
    assert "error" not in ask("odds", **chip, dice=MY_DICE)
    assert Tab(ask("link", number=answer["number"])["fragment"]).app.current.roll


def test_an_opponent_is_not_rolled_until_the_reader_has_set_their_dice(ask):
    answer = ask("roll", text="Vinnie: pain=5")
    assert "rolled" not in answer
    assert [field["name"] for field in answer["yours"]["fields"]] == ["Order", "Stat", "Chaos"]
    odds = ask("odds", text="pain=5", dice={"order-chaos": {"order": 3, "stat": 3, "chaos": 2}})["odds"]
    assert "Success 81%" in odds["lines"][0]


@pytest.mark.parametrize(
    ("chip", "cause"),
    [
        ({"text": "2d6+"}, "2d6+"),
        ({"text": "5d10x10"}, "5d10"),
        ({"text": "frigne success=2"}, "Did you mean"),
        ({"link": "ui.view=log"}, "no dice"),
        ({"text": "pain=5", "dice": {"order-chaos": {"order": "lots"}}}, "Order must be a whole number"),
    ],
)
def test_a_chip_that_cannot_be_read_says_why(ask, chip, cause):
    assert cause in ask("roll", **chip)["error"]


def test_a_table_asks_for_those_that_it_names_and_says_which_rows_came_up(ask):
    assert ask("table", tables={"": ROAD}) == {"wants": ["#a1"]}
    assert ask("table", tables={"": ROAD, "#a1": None})["rolled"]["text"] == "A chest of loot"
    answer = ask("table", tables={"": ROAD, "#a1": LOOT})
    assert (answer["rolled"]["text"], answer["rolled"]["rows"][0]) == ("A chest of gold", ["", 2])
    assert ask("table", tables={"": LOOT}, chances=True) == {"chances": [[0, "50.0% (1/2)"], [1, "50.0% (1/2)"]]}
    in_the_app = Tab(ask("link", number=answer["number"])["fragment"])
    assert "A chest of gold" in in_the_app.text
    assert in_the_app.do("components.table_rows.roll").said[-1] == "A chest of gold"


def test_only_a_game_or_a_link_needs_the_second_download():
    page = Page(has_games=False)
    requests = [{"do": "roll", "text": "d6"}, {"do": "table", "tables": {"": LOOT}}, {"do": "roll", "text": "pain=5"}]
    assert ["needsGames" in page.handle(json.dumps(each)) for each in requests] == [False, False, True]
