import csv
import io
import random

import pytest
from markdown_it import MarkdownIt

from counterpool.app.storage import database, logbook, whole_log
from counterpool.app.storage.store import UP_TO_DATE
from counterpool.app.storage.whole_log import WholeLog
from counterpool.lab.luck import chi_square_tail
from support.controls import press
from support.scenes import Table
from support.storage import Storage
from support.strategies import AWKWARD_NAMES
from support.tab import Tab


def rolled(times, tab=None):
    tab = tab or Tab("game=fringe&success=3&failure=2")
    for _ in range(times):
        tab.roll()
    return tab


def exported_rows(tab):
    return list(csv.DictReader(io.StringIO(tab.do("log.export.download", format="csv").downloads[-1].lstrip("\ufeff"))))


def test_an_entry_has_all_that_happened():
    tab = (
        Tab(zone=60).play_example("fringe").do("table.party.recall", name="Climb with rope").type_dice("123345 vs 226")
    )
    [row] = exported_rows(tab.do("table.rolling.note", value="Just made it"))
    assert row.pop("Time").endswith("+01:00")
    assert list(row.values()) == [
        *("Fringe", "The thief", "Climb with rope", "Success 6 against Failure 3", "1 2 3 3 4 5 against 2 2 6"),
        *("Success", "1", "", "0.74609375", " 191/256", "typed in", "Just made it", ""),
    ]


@pytest.mark.parametrize("name", AWKWARD_NAMES)
def test_names_stay_text_in_the_page_and_the_exports(name):
    tab = Tab().do("table.pools.name", value=name).roll().go("log")
    assert name in tab.text
    assert exported_rows(tab)[0]["Roll"] == ("'" if name[0] in "=+@" else "") + name
    tokens = MarkdownIt("gfm-like", {"linkify": False}).parse(tab.do("log.export.download", format="md").downloads[-1])
    cells = [token.children for token in tokens if token.type == "inline" and token.children]
    assert {child.type for cell in cells for child in cell} == {"text"}
    assert name in [cell[0].content for cell in cells]


def test_pages_filters_and_exports_miss_nothing(monkeypatch):
    monkeypatch.setattr(logbook, "PAGE", 10)
    monkeypatch.setattr(database, "PAGE", 10)
    tab = rolled(29).type_dice("6 v 1")
    tab.storage.trouble = "full"
    rolled(2, tab).go("log")
    assert tab.regions["screen"].count('id="entry-') == 25
    assert "32 rolls in the log" in tab.text
    assert (
        tab.do("log.page.older", before=sorted(tab.storage.log.values())[7]).regions["screen"].count('id="entry-') == 7
    )
    assert len(exported_rows(tab)) == 32
    assert [row["Dice"] for row in exported_rows(tab.do("log.page.dice", value="typed"))] == ["6 against 1"]


def test_a_search_keeps_its_spaces_and_counts_its_matches():
    tab = rolled(30, rolled(2, Tab()).play_example("order-chaos", "The détective")).go("log")
    for length in range(1, 14):
        tab.do("log.page.search", value="The detective"[:length])
        assert f'value="{"The detective"[:length]}"' in tab.regions["screen"]
    assert "32 rolls in the log. 30 match" in tab.text


def test_the_log_reopens_at_a_new_roll():
    tab = press(rolled(30).go("log"), "log.page.older")
    newest = tab.go("table").roll().app.current.roll.id
    assert f"entry-{newest}" in tab.go("log").regions["screen"]


def test_a_deleted_games_filter_goes_with_it():
    tab = rolled(1).do("games.editor.new", kind="hits").do("games.editor.save")
    tab.do("log.page.game", value=tab.app.current.game.id).do("games.page.delete", game=tab.app.current.game.id)
    assert 'id="entry-' in tab.go("log").regions["screen"]
    assert "Exported 1 roll." in tab.do("log.export.download", format="md").text


def test_typed_in_counts_only_real_dice():
    tab = Tab("game=fringe&success=3&failure=2").type_pools(success="666").type_dice("111 v 22")
    text = tab.do("log.page.dice", value="typed").go("luck").text
    assert "Faces of 8 d6s" in text
    assert "0 of 1 roll succeeded" in text


def test_the_curse_verdict_is_honest():
    assert "Too few rolls to tell." in rolled(5).go("luck").text
    tab = Tab("game=fringe&success=3&failure=2")
    tab.app.rng = random.Random(2)
    assert "No sign of a curse." in rolled(60, tab).go("luck").text
    for _ in range(30):
        tab.go("table").type_dice("111 vs 66")
    assert "Something does look off." in tab.go("luck").text


@pytest.mark.parametrize(("statistic", "freedom"), [(3.841, 1), (5.991, 2), (11.070, 5), (18.307, 10), (30.144, 19)])
def test_chi_square_matches_the_printed_tables(statistic, freedom):
    assert chi_square_tail(statistic, freedom) == pytest.approx(0.05, abs=1e-4)


def mixed_log():
    """Repeated set-ups, notes, a second throw, typed dice, notation, and a roll that was undone."""
    tab = Table().gather("Ann").start_scene().do("scenes.everyone.roll").undo().do("scenes.page.end")
    rolled(3, tab.open("game=fringe&success=3&failure=2")).do("table.rolling.note", value="Close")
    tab.type_dice("111 vs 66")
    tab.open("game=year-zero&base=2&skill=1&gear=1").roll().type_dice("1 3 / 1 / 4")
    tab.do("components.second_throws.take", kind="game").do("table.rolling.note", value="Pushed")
    return rolled(2, tab.open("roll.dice=2d6%2B3"))


def rolls_read(tab, reader):
    """The rolls, by id, that a reader of the log passes to the function that it is given."""
    found = {}
    tab.app.ui.jobs.begin("reading", reader(found.__setitem__))
    tab.go("log")
    return {roll.id: roll for roll in found.values() if roll}


@pytest.mark.parametrize("arrange", [list, reversed, lambda rows: random.Random(3).sample(rows, len(rows))])
def test_an_export_reads_the_same_rolls_as_the_log_whatever_the_order_in_storage(monkeypatch, arrange):
    monkeypatch.setattr(whole_log, "ROWS_AT_ONCE", 4)
    made, storage = mixed_log().storage, Storage()
    storage.records, storage.notes = made.records, {UP_TO_DATE: "yes"}
    for row in arrange(made.facts):
        storage.add(row)
    tab = Tab(storage=storage)
    library = tab.app.library

    listed = rolls_read(tab, lambda take: library.log.scan(lambda place, entry: take(place, entry.roll)))
    assert rolls_read(tab, lambda take: WholeLog(library.store, take).read()) == listed
    assert len(listed) == 8
    assert [row["Note"] for row in exported_rows(tab)] == ["", "", "Close", "", "", "Pushed", "", ""]
    assert ", then " in exported_rows(tab)[5]["Dice"]


def test_an_export_has_rolls_that_could_not_be_saved_and_counts_those_that_cannot_be_read():
    tab = rolled(3)
    first, second, _ = (row for row in tab.storage.facts if row["place"])
    tab.storage.damage(first)
    tab.storage.damage(second, second["text"].replace('"outcome":"', '"outcome":"no-'))
    tab.storage.trouble = "full"
    tab.roll().do("table.rolling.note", value="Unsaved")
    assert [row["Note"] for row in exported_rows(tab)] == ["", "Unsaved"]
    assert "2 that cannot be read are left out" in tab.said[-1]
