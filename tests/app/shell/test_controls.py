"""Every control names a real action and gives it what it needs."""

import inspect
import random
import re

import pytest

from counterpool.app.runtime.actions import ACTIONS, Form
from counterpool.app.runtime.routes import TITLES
from counterpool.app.shell.screens import find_action
from sitebuild.tools import ROOT
from support.controls import controls, filled_arguments
from support.drawing import IS_THOROUGH
from support.samples import SAMPLES
from support.tab import Tab

SCREENS = ROOT / "py/counterpool/app/screens"
FOLDERS = ["shell", *(path.name for path in SCREENS.iterdir() if path.is_dir())]
ACTION_NAME = re.compile(rf"""["']((?:{"|".join(FOLDERS)})\.\w+\.\w+)["']""")


def sources(*patterns):
    return [path.read_text(encoding="utf-8") for pattern in patterns for path in ROOT.glob(pattern)]


def names_in_use():
    texts = sources("templates/**/*.html", "py/counterpool/app/**/*.py", "site/**/*.js")
    return {name for text in texts for name in ACTION_NAME.findall(text)}


def test_every_name_in_a_template_or_a_script_is_an_action():
    names = names_in_use()
    assert len(names) > 100
    for name in names:
        assert find_action(name) is ACTIONS[name]


def test_no_control_hides_its_name_from_that_search():
    templates = sources("templates/**/*.html")
    values = {value for text in templates for value in re.findall(r'data-do="([^"]*)"', text)}
    assert len(values) > 20
    for value in values:
        assert ACTION_NAME.fullmatch(f'"{value}"') or re.fullmatch(r"\{\{[^~+]*\}\}", value)


def test_every_action_has_a_control():
    for path in SCREENS.glob("*/*.py"):
        __import__(f"counterpool.app.screens.{path.parent.name}.{path.stem}")
    assert set(ACTIONS) == names_in_use()


@pytest.mark.parametrize("seed", range(8 if IS_THOROUGH else 2))
def test_any_controls_in_any_order_work_or_give_our_own_error(seed):
    """`Tab` fails on any error that is not one of ours. Actions that have had the fewest turns go first."""
    rng = random.Random(seed)
    tab = Tab().restore((SAMPLES / f"backup-{seed % 2 + 1}.json").read_bytes())
    turns = dict.fromkeys(names_in_use(), 0)
    for _ in range(400):
        if rng.random() < 0.05:
            tab = tab.reload().go(rng.choice(list(TITLES)))
            assert not tab.app.library.records.unreadable
            assert not tab.app.library.entities.unreadable()
        offered = controls(tab)
        for control in offered:
            given = filled_arguments(control, rng)
            parameters = inspect.signature(find_action(control.action).function).parameters.values()
            from_the_page = [each for each in parameters if not tab.app.provides(each.annotation)]
            needed = {each.name for each in from_the_page if each.default is each.empty and each.annotation is not Form}
            assert needed <= given.keys(), control
        chosen = min(offered, key=lambda control: turns[control.action] + 2 * rng.random())
        turns[chosen.action] += 1
        tab.do(chosen.action, **filled_arguments(chosen, rng))
    assert sum(map(bool, turns.values())) > 40
