"""Storage that is full, blocked, cleared or damaged."""

import copy
import json

import pytest
from hypothesis import given

from counterpool.app.runtime.routes import TITLES
from counterpool.formats import checkpoint
from counterpool.formats.facts import row_of, write_fact
from counterpool.play.facts.fact import Fact, Waived
from support.samples import SAMPLES
from support.storage import Storage
from support.strategies import mutated, trials
from support.tab import Tab, event

BACKUP = json.loads((SAMPLES / "backup-2.json").read_bytes())


@pytest.mark.parametrize(("trouble", "notice"), [("full", "Storage is full"), ("blocked", "blocking storage")])
def test_the_app_goes_on_without_storage_and_backs_up(trouble, notice):
    storage = Storage()
    storage.trouble = trouble
    tab = Tab("", storage).play_example("fringe").roll()
    assert notice in tab.text
    rescued = Tab().restore(tab.backup())
    assert rescued.names == ["The thief"]
    assert len(rescued.rolls) == 1


def test_work_is_saved_once_there_is_room_again():
    tab = Tab()
    tab.storage.trouble = "full"
    tab.play_example("fringe").roll()
    tab.storage.trouble = ""
    assert "trouble" not in tab.roll().notices
    assert tab.restart().names == ["The thief"]
    assert len(tab.rolls) == 2


def test_a_roll_is_stored_before_it_is_shown():
    tab = Tab()
    assert "Roll" in tab.text
    reply = tab.exchange(event("table.rolling.roll"))
    assert {effect["do"] for effect in reply["effects"]} <= {"store", "persist"}
    assert "hits against" not in tab.text
    tab.run(*tab.answers_to(reply))
    assert "hits against" in tab.text
    assert len(tab.rolls) == 1


@pytest.mark.parametrize("next_thing", [Tab.roll, Tab.sync, lambda tab: tab.go("log")], ids=["roll", "wake", "log"])
def test_cleared_storage_is_noticed_and_filled_again(next_thing):
    tab = Tab().do("campaign.settings.corruption", value="on").do("components.preferences.theme", value="dark")
    tab.play_example("order-chaos").type_dice("111/11/6 v 1").type_dice("111/11/6 v 1")
    tab.do("components.debts.take", roll=tab.debts[0])
    before = tab.rolls
    tab.storage.clear()
    assert "cleared" in next_thing(tab).notices

    later = tab.go("table").type_dice("6/1/1 v 1").restart()
    assert later.sheet.pools == {"order": 2, "chaos": 1}
    assert later.debts == [before[1].id]
    assert later.rolls[:2] == before
    assert later.app.library.prefs.theme == "dark"
    assert "cannot be read" not in later.go("log").text


def test_a_backup_from_before_the_clearing_takes_back_no_later_work():
    tab = Tab().do("campaign.settings.corruption", value="on")
    gone = tab.add_example("fringe")
    backup = tab.play_example("order-chaos").type_dice("111/11/6 v 1").backup()
    tab.do("components.debts.take", roll=tab.debts[0]).do("characters.page.delete", character=gone)
    tab.edit(tab.character).do("characters.sheet.remove_trait", trait="1")
    for number in range(40):
        tab.do("characters.sheet.rename", value=f"Ann {number}")
    tab = tab.restart()
    sheet = tab.sheet
    tab.storage.clear()

    later = tab.sync().restore(backup).restart()
    assert later.sheet == sheet
    assert later.names == ["Ann 39"]
    assert later.debts == []
    assert later.app.library.entities.contested() == []
    assert len(later.rolls) == 1


def test_damaged_and_newer_records_are_kept_and_can_be_downloaded():
    storage = Storage()
    storage.records = {
        "a": {"id": "a", "kind": "table", "format": 2, "data": {"name": 7}},
        "prefs": {"id": "prefs", "kind": "prefs", "format": 99, "data": {"shiny": True}},
        "c": {"id": "c", "kind": "spaceship", "format": 2},
    }
    before = copy.deepcopy(storage.records)
    tab = Tab("", storage).do("components.preferences.theme", value="dark")
    assert "3 saved items cannot be read" in tab.text
    assert tab.app.library.prefs.theme == "dark"
    assert storage.records == before
    assert {record["id"]: record for record in json.loads(tab.do("settings.saves.rescue").downloads[0])} == before
    assert len(tab.backup_json()["unreadable"]) == 3


def test_damaged_rules_are_set_aside_and_mended():
    storage = Tab().roll().storage
    [rules] = [record for record in storage.records.values() if record["kind"] == "rules"]
    rules["data"] = "damaged"
    tab = Tab("", storage).roll().reload().go("log")
    assert "2 rolls in the log" in tab.text
    assert "here cannot be read" not in tab.text
    assert "damaged" in tab.do("settings.saves.rescue").downloads[0]


@pytest.mark.parametrize("stored", ["", "{", "[]", '{"things": 7}'])
def test_a_damaged_checkpoint_is_rebuilt_from_the_facts(stored):
    tab = Tab().do("campaign.settings.corruption", value="on").play_example("order-chaos")
    for _ in range(40):
        tab.type_dice("111/11/6 v 1")
    assert checkpoint.KEY in tab.storage.notes
    assert tab.restart().app.library.world == tab.app.library.world
    tab.storage.notes[checkpoint.KEY] = stored
    assert tab.restart().app.library.world == tab.app.library.world


@trials(200)
@given(mutated({"records": BACKUP["records"], "facts": BACKUP["facts"]}))
def test_any_damage_to_storage_leaves_every_screen_working(damaged):
    """`Tab` fails on any error that is not one of ours."""

    def listed(name):
        items = damaged.get(name) if isinstance(damaged, dict) else None
        return items if isinstance(items, list) else []

    storage = Storage()
    for record in listed("records"):
        if isinstance(record, dict) and isinstance(record.get("id"), str):
            storage.records[record["id"]] = record
    for whole, fact in zip(BACKUP["facts"], listed("facts"), strict=False):
        storage.add(row_of(whole) | {"text": json.dumps(fact)})
    tab = Tab("", storage).roll()
    for view in TITLES:
        assert tab.go(view).app.ui.route == view
    assert tab.backup_json()["counterpool"] == "backup"


def test_a_checkpoint_is_written_though_an_owed_rolls_fact_names_another_roll(monkeypatch):
    monkeypatch.setattr("counterpool.app.storage.catch_up.CHECKPOINT_EVERY", 1)
    tab = Tab().do("campaign.settings.corruption", value="on").play_example("order-chaos").type_dice("111/11/6 v 1")
    storage = Storage()
    storage.records = tab.storage.records
    for row in tab.storage.facts:
        storage.add(row | {"text": row["text"].replace(tab.debts[0], "another")})
    storage.add(row_of(write_fact(Fact("later", "a", 1, 99, "", Waived(tab.debts[0], "heat")))))
    Tab("", storage)
    assert checkpoint.KEY in storage.notes
