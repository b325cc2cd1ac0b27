import gzip
import json
import tracemalloc

import pytest
from hypothesis import given

from benchmarks.fixtures import campaign_of_scenes, live_campaign
from counterpool.app.runtime.routes import TITLES
from counterpool.formats.entities import KINDS
from counterpool.formats.facts import row_of
from counterpool.formats.json_stream import MAX_VALUE_LENGTH
from support.groups import state_of
from support.samples import BACKUP_1, CAMPAIGN_BACKUP, SAMPLES
from support.scenes import Table
from support.strategies import mutated, trials
from support.tab import PART_BYTES, Tab, event, part_of, unpacked

BACKUP_2 = (SAMPLES / "backup-2.json").read_bytes()
PACKED = gzip.compress(BACKUP_2)


def thief_in(tab):
    [thief] = [key for key, sheet in tab.app.library.characters().items() if sheet.name == "The thief"]
    return thief


def test_the_frozen_format_1_backup_opens_whole():
    frozen = json.loads(BACKUP_1)
    tab = Tab().restore(BACKUP_1).restart()
    assert "unreadable" not in tab.notices
    assert tab.names == ["=Zoë <b>混沌</b>", "The thief"]
    assert {entity.kind for _, entity in tab.app.library.entities.all_raw()} == set(KINDS) - {
        "random-table",
        "recap",
        "line",
        "clock",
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
    frozen = (SAMPLES / "backup-3.json.gz").read_bytes()
    tab = Table(storage=Tab().restore(frozen).storage)
    again = tab.backup_json()
    assert again["unreadable"] == []
    assert set(map(json.dumps, again["facts"])) >= set(map(json.dumps, json.loads(unpacked(frozen))["facts"]))
    assert state_of(tab, "Ann") == {
        "pools": {"order": 2, "chaos": 1},
        "tracks": {"Harm": 1},
        "debts": 0,
        "consequences": 1,
    }


def test_a_restore_previews_and_never_duplicates():
    tab = Tab().upload("settings.saves.preview", BACKUP_1)
    assert "It adds 2 campaigns, 2 characters, 1 opponent, 1 game, 1 request for a roll and 4 rolls." in tab.text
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
        (PACKED[:-4], "cut short"),
        (PACKED[:-8] + bytes(4) + PACKED[-4:], "cannot be unpacked"),
        (BACKUP_2.replace(b"Ann", b"A\xf1n"), "save it as UTF-8"),
        (BACKUP_2.replace(b'"unreadable": [', b'"unreadable": 7, "more": ['), "more"),
    ],
    ids=range(16),
)
def test_a_wrong_backup_names_the_cause_and_changes_nothing(data, cause):
    tab = Tab().upload("settings.saves.preview", data)
    assert cause in tab.app.ui.error
    assert tab.storage.is_empty


@pytest.fixture(scope="module")
def long_backup():
    return unpacked(tab_with(*campaign_of_scenes(4, 400)).backup())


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


def test_a_file_that_vanishes_after_its_preview_changes_nothing(long_backup):
    tab = Tab().upload("settings.saves.preview", long_backup)
    tab.chosen = b""
    assert "Choose it again" in tab.do("settings.saves.restore").app.ui.error
    assert tab.storage.is_empty
    assert tab.storage.staged == {}


def test_a_backup_is_a_gzip_file_that_restores_packed_or_unpacked():
    tab = Tab().play_example("fringe").roll()
    [part] = [effect for effect in first_effects(tab, "settings.saves.backup") if effect["do"] == "download-part"]
    assert part["name"].endswith(".json.gz")
    packed = tab.restart().backup()
    plain = gzip.decompress(packed)
    in_two_members = gzip.compress(plain[:99]) + gzip.compress(plain[99:])
    for backup in (packed, plain, in_two_members):
        assert Tab().restore(backup).rolls == tab.rolls


def first_effects(tab, action):
    return tab.exchange(event(action))["effects"] + tab.exchange()["effects"]


def tab_with(rows, records=()):
    tab = Tab()
    tab.storage.records = {record["id"]: record for record in records}
    for row in rows:
        tab.storage.add(row)
    return tab.restart()


def letters(number, size):
    stamp = {"id": f"letters-{number}", "author": "a", "number": number, "clock": number, "about": ["in:a:0"]}
    return stamp | {"kind": "letters", "lines": ["0" * size]}


def test_a_backup_that_would_shrink_like_a_bomb_still_restores():
    tab = tab_with(row_of(letters(number, 1_000_000)) for number in range(8))
    assert len(Tab().restore(tab.backup()).storage.facts) == 8


@pytest.mark.slow
def test_a_plain_backup_of_130_mb_from_the_last_release_restores():
    added = "".join(json.dumps(letters(number, 100_000)) + ",\n" for number in range(1300))
    tab = Tab().restore(BACKUP_2.replace(b'"facts": [\n', b'"facts": [\n' + added.encode()))
    assert tab.names == ["Ann", "Vex"]
    assert len(tab.storage.facts) == len(Tab().restore(BACKUP_2).storage.facts) + 1300


@pytest.mark.slow
def test_a_restore_holds_only_a_small_part_of_its_backup():
    backup = tab_with(*live_campaign(2, 20)).backup_json()
    backup["facts"] += [letters(number, 5000) for number in range(4000)]
    file, tab = json.dumps(backup).encode(), Tab().restore(BACKUP_2)
    tab.storage.answer = lambda effect, answer=tab.storage.answer: {} if "rows" in effect else answer(effect)
    tracemalloc.start()
    try:
        tab.restore(file)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert "Restored." in tab.said
    assert peak < len(file) / 3


OPENING = b'{"counterpool": "backup", "format": 3, "facts": ['


@pytest.mark.parametrize(
    ("start", "repeated", "pack", "cause"),
    [
        (b"", b" ", gzip.compress, "over 100 times its size"),
        (OPENING, json.dumps(letters(1, 1)).encode() + b",", gzip.compress, "over 100 times its size"),
        (OPENING + b'"', b"a", bytes, "at most 10,000,000 characters"),
        (OPENING, b" ", bytes, "at most 10,000,000 characters"),
        (b"", b"a", bytes, "not a Counterpool backup"),
    ],
    ids=range(5),
)
def test_a_bomb_or_an_endless_line_is_refused_before_its_end(start, repeated, pack, cause):
    tab = Tab()
    tab.chosen = pack(start + repeated * ((MAX_VALUE_LENGTH + 2 * PART_BYTES) // len(repeated)))
    tab.do("settings.saves.preview", file={"size": 10**12, "base64": part_of(tab.chosen, 0)})
    assert cause in tab.app.ui.error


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
