"""A sheet that is not built in. Its file was written from docs/game-files.md alone."""

import pytest

from counterpool import CounterpoolError, odds
from counterpool.formats.gamefile import read_game
from support.controls import press
from support.samples import SAMPLES
from support.sheets import make, marked, set_up, take_after
from support.tab import Tab

FILE = (SAMPLES / "game-3.toml").read_text(encoding="utf-8")
AT_FIRST = {"health": 5, "spirit": 5, "supply": 5, "momentum": 2}


def sworn(file=FILE, **values):
    tab = Tab().go("games").upload("games.page.import_file", file.encode())
    press(tab, "sharing.received.keep_game")
    make(tab, "oathbound", values={"iron": 3, **values}, lines=[("vows", "Find the bell", 7)])
    return tab


def test_options_before_and_after_the_throw():
    tab = set_up(sworn(), picks=["iron"], options=["use-up-gear"]).type_pools(action="2", challenge="6 3")
    assert tab.rolls[0].outcome.id == "weak-hit"
    assert take_after(tab, "option", "spend-momentum").rolls[0].outcome.id == "strong-hit"
    assert marked(tab.restart()) == {"health": 5, "spirit": 5, "supply": 4}


def test_rolls_with_dice_of_their_own():
    tab = set_up(sworn(health=3), "make-camp").type_pools(rest="3")
    assert marked(tab) == AT_FIRST | {"supply": 4}
    set_up(tab, "fulfil-a-vow", ["Find the bell"]).type_pools(challenge="6 2")
    assert (tab.rolls[1].outcome.id, marked(tab)["momentum"]) == ("kept", 3)


def test_a_roll_that_the_sheet_bars():
    assert "Make camp cannot be chosen at Supply 0." in set_up(sworn(supply=0), "make-camp").text


def test_an_effect_can_name_an_outcome_or_a_flag():
    game = read_game(FILE.replace("\n\n", '\neffects = { momentum = "weak-hit", doom = "match" }\n\n', 1).encode())
    found = odds(game, {"stat": 2})
    assert (found.effects["momentum"][1], found.effects["doom"][1]) == (
        found.outcomes["weak-hit"],
        found.flags["match"],
    )


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('sets = { stat = "picked" }', "", r"rolls\[1\].sets: What the player picks is never used"),
        ('health = "total"', 'health = "wits"', "give the roll a number that it sets"),
        ('ratings = ["stats"]', 'ratings = ["stat"]', "Did you mean “stats”"),
        ("cost = { supply = 1 }", "cost = { suply = 1 }", "Did you mean “supply”"),
        ("boxes = 6", "boxes = 25", "from 1 to 24"),
        ("boxes = 6", 'boxes = 6\noverflows = "health"', "later track"),
        ("cost = { momentum = 2 }", "", "has a cost"),
        ('name = "Doom"', 'name = "Iron"', "“iron” is taken"),
    ],
)
def test_a_mistake_in_a_sheet_gets_its_cause(old, new, message):
    with pytest.raises(CounterpoolError, match=message):
        read_game(FILE.replace(old, new, 1).encode())


def test_a_huge_effect_survives_a_restart():
    tab = set_up(sworn(FILE.replace('health = "total"', 'doom = "total * 500"')), "make-camp").roll()
    assert marked(tab.restart())["doom"] == 6
