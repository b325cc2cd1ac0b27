import json

import pytest
from hypothesis import given

from benchmarks.fixtures import campaign_of_scenes
from counterpool.app.runtime.routes import TITLES
from counterpool.formats.entities import KINDS
from support.groups import state_of
from support.samples import BACKUP_1, CAMPAIGN_BACKUP, SAMPLES
from support.scenes import Table
from support.strategies import mutated, trials
from support.tab import PART_BYTES, Tab, part_of

BACKUP_2 = (SAMPLES / "backup-2.json").read_bytes()


def thief_in(tab):
    [thief] = [key for key, sheet in tab.app.library.characters().items() if sheet.name == "The thief"]
    return thief


def test_the_frozen_format_1_backup_opens_whole():
    frozen = json.loads(BACKUP_1)
    tab = Tab().restore(BACKUP_1).restart()
    assert "unreadable" not in tab.notices
    assert tab.names == ["=Zoë <b>混沌</b>", "The thief"]
    assert {entity.kind for _, entity in tab.app.library.entities.all_raw()} == set(KINDS) - {
        "scene",
        "notes",
        "board",
        "player",
    }
    assert tab.app.library.prefs.theme == "dark"
    logged = [roll for roll in tab.rolls if not roll.context.came_by_link]
    assert len(tab.rolls) - len(logged) == 1  # the challenge's reply
    for roll, entry in zip(logged, sorted(frozen["log"], key=lambda entry: entry["id"]), strict=True):
        assert roll.id == entry["id"]
        assert roll.time == entry["time"]
        assert roll.note == entry.get("note", "")
        assert roll.margin == entry.get("margin")
        assert {pool: list(faces) for pool, faces in roll.faces.items()} == entry["faces"]


def test_the_frozen_format_2_backup_opens_whole():
    frozen = json.loads(BACKUP_2)
    tab = Tab().restore(BACKUP_2).restart()
    again = tab.backup_json()
    assert again["unreadable"] == []
    assert set(map(json.dumps, again["facts"])) >= set(map(json.dumps, frozen["facts"]))
    assert tab.names == ["Ann", "Vex"]
    assert len(tab.debts) == 1
    assert [roll.note for roll in tab.rolls if roll.note] == ["Close"]


def test_the_frozen_backup_of_a_campaign_opens_whole():
    tab = Tab().restore(CAMPAIGN_BACKUP).restart()
    again = tab.backup_json()
    assert again["unreadable"] == []
    assert set(map(json.dumps, again["facts"])) >= set(map(json.dumps, json.loads(CAMPAIGN_BACKUP)["facts"]))
    [scene] = tab.go("campaign").app.library.campaigns.scene_ids(tab.app.current.campaign_id)
    assert "Owes the mayor" in tab.do("scenes.page.show", scene=scene).text
    assert [foe.clock.filled for foe in tab.app.library.campaigns.foes(scene).values()] == [3]
    assert "Ann gave in: Order 2, Chaos 1." in tab.do("campaign.recap.show", span="campaign").text


def test_the_frozen_format_3_backup_opens_whole():
    frozen = (SAMPLES / "backup-3.json").read_bytes()
    tab = Table(storage=Tab().restore(frozen).storage)
    again = tab.backup_json()
    assert again["unreadable"] == []
    assert set(map(json.dumps, again["facts"])) >= set(map(json.dumps, json.loads(frozen)["facts"]))
    assert state_of(tab, "Ann") == {
        "pools": {"order": 2, "chaos": 1},
        "tracks": {"Harm": 1},
        "debts": 0,
        "consequences": 1,
    }


def test_a_restore_previews_and_never_duplicates():
    tab = Tab().upload("settings.saves.preview", BACKUP_1)
    assert "It adds 2 campaigns, 2 characters, 1 opponent, 1 game, 1 challenge or call and 4 rolls." in tab.text
    assert tab.storage.is_empty
    assert not tab.do("settings.saves.restore").would_gain_from(BACKUP_1)


def test_an_older_backup_takes_back_no_later_work():
    tab = Tab().restore(BACKUP_1)
    tab.edit(thief_in(tab)).do("characters.sheet.rename", value="Vex")
    assert tab.restore(BACKUP_1).names[1:] == ["Vex"]


def test_a_later_backup_brings_a_note_edited_since():
    laptop = Tab().roll().do("table.rolling.note", value="Close")
    phone = Tab().restore(laptop.backup())
    laptop.do("table.rolling.note", value="Very close")
    assert "It has a later note or ending for" in phone.upload("settings.saves.preview", laptop.backup()).text
    assert [roll.notes for roll in phone.do("settings.saves.restore").rolls] == [("Very close",)]


def test_a_later_backup_of_format_1_brings_a_note_edited_since():
    later = json.loads(BACKUP_1)
    later["time"] = "2031-01-01T00:00:00+00:00"
    later["log"][0]["note"] = "Edited since"
    tab = Tab().restore(BACKUP_1).restore(json.dumps(later).encode())
    assert "Edited since" in [roll.note for roll in tab.rolls]
    assert len(tab.rolls) == 4


@pytest.mark.parametrize("is_format_1", [True, False])
def test_a_backups_campaign_keeps_its_setting_beside_the_phones_own(is_format_1):
    laptop = Tab().do("campaign.settings.setting", value="noir").do("campaign.settings.corruption", value="on")
    phone = Tab().do("campaign.settings.setting", value="pulp")
    phone.restore(BACKUP_1 if is_format_1 else laptop.backup())
    campaigns = [each for each in phone.app.library.campaigns.all().values() if each.game == "order-chaos"]
    assert {(each.setting.preset, each.corruption) for each in campaigns} == {("pulp", False), ("noir", True)}
    assert phone.app.current.campaign.setting.preset == "pulp"
    assert phone.app.library.entities.contested() == []


def test_what_was_deleted_comes_back_only_when_asked():
    tab = Tab().play_example("fringe")
    before = tab.backup()
    tab.do("characters.page.delete", character=tab.character)
    assert tab.restore(before).names == []
    assert tab.restore(before, revive="on").names == ["The thief"]


def test_two_devices_versions_of_a_game_can_both_be_kept():
    def with_die(faces):
        return Tab().do("games.editor.begin", game="fringe").do("games.editor.die", value=faces).do("games.editor.save")

    tab = with_die("8").restore(with_die("10").backup())
    [game] = tab.app.library.entities.contested()
    [path] = tab.app.library.entities.raw(game).rivals
    tab.do("characters.history.show", subject=game).do("characters.history.keep_both", path=path)
    games = tab.app.library.games.own()
    assert sorted(game.die for game in games) == [8, 10]
    assert len({game.id for game in games}) == 2


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("backup", [BACKUP_1, BACKUP_2], ids=[1, 2])
def test_a_backup_opens_as_editors_save_it(backup, encoding):
    resaved = backup.decode().replace("\n", "\r\n").encode(encoding)
    assert Tab().restore(resaved).storage.facts == Tab().restore(backup).storage.facts != []


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (BACKUP_1[:900], "cut short"),
        (BACKUP_2[:-4], "cut short"),
        (BACKUP_2.replace(b"}\n]", b"},\n]", 1), "damaged at line 9"),
        (BACKUP_2.rstrip()[:-1] + b",}", "damaged at line 4"),
        (BACKUP_2 + b",", "damaged at line 4"),
        (b"", "empty"),
        (b'{"name": "other app"}', "not a Counterpool backup"),
        (b'name = "x"\n[[pools]]', "game file"),
        (b"[" * 100_000, "not a Counterpool backup"),
        (BACKUP_2.replace(b'"format": 2', b'"format": 99', 1), "newer Counterpool"),
        (BACKUP_1.replace(b'"outcome":"success"', b'"outcome":"failure"'), "is damaged, so nothing was restored"),
        (BACKUP_2.replace(b'"clock":', b'"clock":-'), "is damaged, so nothing was restored"),
    ],
    ids=range(12),
)
def test_a_wrong_backup_names_the_cause_and_changes_nothing(data, cause):
    tab = Tab().upload("settings.saves.preview", data)
    assert cause in tab.app.ui.error
    assert tab.storage.is_empty


@pytest.fixture(scope="module")
def long_backup():
    tab = Tab()
    rows, records = campaign_of_scenes(4, 400)
    tab.storage.records = {record["id"]: record for record in records}
    for row in rows:
        tab.storage.add(row)
    return tab.restart().backup()


@pytest.mark.parametrize("layout", [{"indent": 2, "sort_keys": True}, {"separators": (",", ":")}])
def test_a_backup_of_many_parts_restores_whole_however_it_is_laid_out(long_backup, layout):
    assert len(long_backup) > PART_BYTES
    restored = Tab().restore(long_backup)
    assert len(restored.rolls) == 400
    relaid = Tab().restore(json.dumps(json.loads(long_backup), **layout).encode())
    assert relaid.rolls == restored.rolls


def test_damage_deep_in_a_long_backup_is_found_at_its_line(long_backup):
    lines = long_backup.split(b"\n")
    lines[600] = lines[600].replace(b":", b";", 1)
    assert "damaged at line 601" in Tab().restore(b"\n".join(lines)).app.ui.error


def test_a_long_restore_into_full_storage_changes_nothing(long_backup):
    tab = Tab()
    tab.storage.trouble = "full"
    assert "nothing was restored" in tab.restore(long_backup).app.ui.error
    assert tab.storage.is_empty
    assert tab.storage.staged == {}


def test_a_file_that_vanishes_while_it_is_read_says_so(long_backup):
    file = {"size": len(long_backup), "base64": part_of(long_backup, 0)}
    assert "Choose it again" in Tab().do("settings.saves.preview", file=file).app.ui.error


def test_an_oversized_backup_is_refused_unread():
    assert "at most 100 MB" in Tab().do("settings.saves.preview", file={"size": 10**9, "base64": ""}).app.ui.error


def test_a_restore_into_full_storage_changes_nothing():
    tab = Tab()
    tab.storage.trouble = "full"
    assert "nothing was restored" in tab.restore(BACKUP_1).app.ui.error
    assert tab.names == []


def test_a_backup_is_suggested_when_there_is_work_to_lose():
    tab = Tab("game=fringe")
    for _ in range(40):
        tab.roll()
    assert "backup" in tab.go("more").notices
    assert "backup" not in tab.do("settings.saves.backup").notices


def test_no_backup_is_urged_straight_after_a_restore():
    tab = Tab("game=fringe")
    for _ in range(40):
        tab.roll()
    assert "backup" not in tab.restore(BACKUP_1).go("more").notices


def test_a_backup_takes_what_it_can_when_storage_is_dead():
    tab = Tab()
    tab.storage.trouble = "failed"
    tab.storage.unreadable = True
    rescued = Tab().restore(tab.play_example("fringe").roll().backup())
    assert rescued.names == ["The thief"]
    assert len(rescued.rolls) == 1
    assert "may lack older work" in tab.text
    assert "Download a backup first" in tab.do("settings.install.update").app.ui.error


def test_what_an_older_release_could_not_read_is_restored():
    data = json.loads(BACKUP_1)
    data["unreadable"] = [*data.pop("records"), *data.pop("log"), {"id": "x"}]
    assert len(Tab().restore(json.dumps(data).encode()).rolls) == 4


@trials(200)
@given(mutated(json.loads(BACKUP_1)) | mutated(json.loads(BACKUP_2)))
def test_any_damage_to_a_backup_leaves_every_screen_working(damaged):
    """`Tab` fails on any error that is not one of ours."""
    tab = Tab().restore(json.dumps(damaged).encode()).restart().roll()
    for view in TITLES:
        assert tab.go(view).app.ui.route == view
