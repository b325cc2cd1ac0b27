"""Format 1's saves, met at the first start."""

import copy
import json

import pytest
from hypothesis import given

from counterpool.app.runtime.routes import TITLES
from support.samples import BACKUP_1, saves_of_format_1
from support.storage import Storage
from support.strategies import mutated, trials
from support.tab import Tab, event, news


@pytest.fixture
def storage():
    return Storage(earlier=saves_of_format_1())


def old_thief(storage):
    return next(record for record in storage.earlier["records"] if record["data"].get("name") == "The thief")


def entities(tab):
    return {key: entity.values for key, entity in tab.app.library.entities.all_raw()}


def test_everything_comes_across_and_the_originals_stay(storage):
    tab, restored = Tab("", storage), Tab().restore(BACKUP_1)
    assert tab.names == ["=Zoë <b>混沌</b>", "The thief"]
    assert entities(tab) == entities(restored)
    assert tab.rolls == restored.rolls
    assert tab.app.library.prefs.theme == "dark"
    assert storage.earlier == saves_of_format_1()


def test_it_happens_once(storage):
    tab = Tab("", storage)
    tab.do("characters.page.delete", character=old_thief(storage)["id"])
    facts = list(storage.facts)
    assert tab.restart().names == ["=Zoë <b>混沌</b>"]
    assert storage.facts == facts


def test_an_old_backup_adds_nothing_to_the_saves_that_it_was_taken_from(storage):
    assert not Tab("", storage).would_gain_from(BACKUP_1)


def test_it_is_all_or_nothing(storage):
    storage.trouble = "full"
    tab = Tab("", storage)
    assert len(tab.names) == 2
    assert "trouble" in tab.notices
    assert storage.is_empty
    assert storage.notes == {}
    storage.trouble = ""
    assert len(tab.restart().rolls) == 4


@pytest.mark.parametrize("answers", range(1, 16))
def test_closing_the_tab_part_way_leaves_all_or_nothing(storage, answers):
    tab = Tab()
    tab.storage = storage
    events = [news("shell.news.opened", device={}, storage=storage.opened()), event("shell.nav.start", fragment="")]
    for _ in range(answers):
        events = tab.answers_to(tab.exchange(*events))
    assert len(storage.log) in (0, 4)
    assert entities(tab.restart()) == entities(Tab().restore(BACKUP_1))


def test_a_damaged_save_is_kept_and_the_rest_comes_across(storage):
    damaged = old_thief(storage)
    damaged["data"]["traits"] = 7
    tab = Tab("", storage)
    assert tab.names == ["=Zoë <b>混沌</b>"]
    assert "1 saved item cannot be read" in tab.text
    assert json.loads(tab.do("settings.saves.rescue").downloads[0]) == [damaged]


@trials(150)
@given(mutated(saves_of_format_1()))
def test_any_damage_leaves_every_screen_working(damaged):
    """`Tab` fails on any error that is not one of ours."""

    def keyed(name):
        items = damaged.get(name) if isinstance(damaged, dict) else None
        items = items if isinstance(items, list) else []
        return [item for item in items if isinstance(item, dict) and isinstance(item.get("id"), str)]

    earlier = {"records": keyed("records"), "log": keyed("log")}
    tab = Tab("", Storage(copy.deepcopy(earlier))).roll()
    for view in TITLES:
        assert tab.go(view).app.ui.route == view
    assert tab.storage.earlier == earlier
