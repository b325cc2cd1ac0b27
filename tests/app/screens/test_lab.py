import re
import xml.etree.ElementTree as ET

import pytest
from hypothesis import given, settings

from counterpool import list_games
from counterpool.formats.links import plain
from counterpool.lab.query import Question
from counterpool.play.table.rules import Rules
from counterpool.play.table.setup import Setup
from support.drawing import IS_THOROUGH
from support.strategies import games
from support.tab import Tab

pytestmark = pytest.mark.long

EXAMPLE = "game=order-chaos&order=3&stat=3&chaos=2&pain=5&ui.view=lab&lab.q="


@pytest.mark.parametrize(
    ("link", "finding"),
    [
        (
            EXAMPLE + "roll",
            "succeeds 81.2% of the time, with a mean margin of +1.00 and a spread (standard deviation) of 1.70",
        ),
        (EXAMPLE + "roll", "Pain 51.59% 90.51%"),
        (EXAMPLE + "heat&lab.of=dominant.chaos", "runs from 0% at Chaos 0, Pain 1"),
        (EXAMPLE + "push", "from 2 to 3, adds 4.0 points to success and 8.7 points to Chaos dominating"),
        (EXAMPLE + "difficulty&lab.target=60", "Pain 8 comes closest to 60%, with 60.5%."),
        (
            "game=fringe&success=1&ui.view=lab&lab.q=difficulty&lab.target=90",
            "No Difficulty gets near 90%: the closest is Difficulty 0, with 50.0%.",
        ),
        (EXAMPLE + "longrun", "a 16.0% chance of falling"),
        (EXAMPLE + "longrun&lab.conflicts=100", "Over 100 conflicts"),
        (
            "game=fringe&success=3&failure=1&ui.view=lab&lab.q=compare&lab.b=fringe.6.4",
            "different bets: A succeeds 68.8% of the time and B 62.3%, "
            "while “Critical failure” is 6.3% for A and 17.2% for B",
        ),
        (EXAMPLE + "compare&lab.b=fringe.6.3&lab.c=burning-wheel.6.0.-4", "Succeeds 81.16% 74.61% 34.38%"),
        (EXAMPLE + "portrait", "succeeds more often when Pain dominates (90.5%) than when Order does (70.5%)"),
        (
            "game=fringe&success=3&failure=2&ui.view=lab&lab.q=portrait",
            "from 3 against 3 upward, even pools end in “Critical failure” more often",
        ),
        ("game=fringe&ui.view=lab&lab.q=longrun", "Fringe has no corruption rule"),
        ("game=order-chaos&order=100&stat=100&chaos=100&pain=100&ui.view=lab", "times the work limit"),
    ],
    ids=range(14),
)
def test_findings(link, finding):
    assert finding in Tab(link).text


def ask_everything(tab):
    for question in Question:
        tab.do("lab.page.question", value=question)
        assert tab.reload().regions["screen"] == tab.regions["screen"]
        if 'data-do="lab.export.csv"' in tab.regions["screen"]:
            table, picture = tab.do("lab.export.csv").do("lab.export.picture", format="svg").downloads[-2:]
            assert table.count("\n") > 1
            assert ET.fromstring(picture).findall(".//{*}text")


@pytest.mark.parametrize("game", list_games() if IS_THOROUGH else ["fringe", "order-chaos", "vampire-5", "fate"])
def test_every_view_has_a_link_and_exports(game):
    ask_everything(Tab().do("table.pools.game", value=game).go("lab"))


@settings(max_examples=15)
@given(games(most_pools=4))
def test_the_lab_answers_for_any_game(game):
    ask_everything(Tab(plain.join(plain.setup_params(Setup.starting(Rules(game))))).go("lab"))


def test_a_cell_opens_its_roll():
    screen = Tab(EXAMPLE + "heat&lab.of=dominant.chaos").regions["screen"]
    [address] = re.findall('Chaos 2, Pain 5: 8.30%"[^>]* data-address="([^"]*)"', screen)
    assert address == "#game=order-chaos&amp;order=3&amp;stat=3&amp;chaos=2&amp;pain=5"


def test_saved_characters_are_answered_for_but_never_linked():
    tab = (
        Tab()
        .play_example("order-chaos")
        .go("lab")
        .do("lab.page.question", value="difficulty")
        .do("lab.page.party", value="on")
    )
    assert "The detective: Search the scene 8 60.46% 67.55% 53.49%" in tab.text
    assert "detective" not in tab.do("lab.export.share").regions["dialog"] + tab.fragment


def test_a_bad_value_is_refused_and_the_view_stays():
    tab = Tab(EXAMPLE + "longrun").do("lab.page.param", param="conflicts", value="101")
    assert "from 1 to 100" in tab.app.ui.error
    assert "Over 20 conflicts" in tab.text
