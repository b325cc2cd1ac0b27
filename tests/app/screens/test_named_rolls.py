"""Each named roll of the built-in games, played from a file of cases."""

import tomllib
from pathlib import Path

import pytest

from counterpool import list_games, load_game
from support.sheets import make, marked, set_up, take_after
from support.tab import Tab

CASES = tomllib.loads(Path(__file__).with_name("named_rolls.toml").read_text(encoding="utf-8"))


def played(case):
    tab = Tab()
    make(tab, case["game"], values=case.get("sheet"), lines=case.get("lines", ()))
    set_up(tab, case.get("roll"), case.get("picks", ()), case.get("options", ()))
    if "modifier" in case:
        tab.do("components.named_rolls.modifier", value=case["modifier"])
    if case.get("helper"):
        tab.do("components.helping.choose", character="")
    for number, value in case.get("against", {}).items():
        tab.do("table.pools.total", pool=number, value=value)
    before = marked(tab)
    tab.type_pools(**case["faces"])
    for step in case.get("then", ()):
        take_after(tab, **step)
    return tab, before


@pytest.mark.parametrize("name", CASES)
def test_a_case(name):
    case = CASES[name]
    tab, before = played(case)
    assert tab.app.ui.error == ""
    [roll] = tab.rolls
    assert roll.setup.sizes == case["sizes"]
    assert (roll.outcome.id, list(roll.result.flags)) == (case["verdict"], case.get("flags", []))
    assert marked(tab) == marked(tab.restart()) == case["after"]
    for cause in tab.entries[0].marks:
        tab.do("components.marks.overrule", roll=roll.id, cause=cause, boxes=0)
    assert marked(tab) == before


def test_every_named_roll_and_every_option_with_a_cost_has_a_case():
    for game in map(load_game, list_games()):
        cases = [case for case in CASES.values() if case["game"] == game.id]
        rolled = {case.get("roll") or getattr(game.sheet.usual_roll, "id", "") for case in cases}
        assert {roll.id for roll in game.sheet.rolls} <= rolled
        taken = {option for case in cases for option in case.get("options", ())}
        taken |= {step.get("option") for case in cases for step in case.get("then", ())}
        assert {option.id for option in game.sheet.options if option.cost and not option.by_helper} <= taken
