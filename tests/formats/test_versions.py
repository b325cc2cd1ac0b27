"""Only the newest version of each format is written, and ids that earlier writers made still hold."""

import json
from dataclasses import replace

import pytest

from counterpool import load_game
from counterpool.formats.gamedata.writing import game_to_data
from counterpool.formats.ids import id_of
from counterpool.formats.legacy import format_1
from counterpool.formats.links import link_content
from counterpool.formats.records import read_record
from counterpool.formats.rules import freeze_rules, is_rules_id, with_game_format
from counterpool.play.table.roll import Roll, Throw
from counterpool.play.table.rules import Rules
from counterpool.play.table.setup import Setup
from support.live import assert_in_step, table_of
from support.samples import SAMPLES

TIME = "2026-01-31T20:15:00+01:00"
# As the release that wrote the oldest format that would do named them: one game of format 1, and one of format 2.
RELEASED_IDS = {
    "fringe": "rules:c59f21f68a5d4f9a",
    "trophy": "rules:d8cafc1ad66ae983",
}


def test_the_newest_versions_are_written():
    game = load_game("fringe")
    roll = Roll("0a1b", TIME, Setup(Rules(game), {"success": 1}), (Throw({"success": (1,), "failure": ()}),))
    assert link_content.fragment(roll).startswith("cp.link=4")
    assert link_content.chat_fragment(roll).startswith("cp.link=5")
    assert game_to_data(game)["format"] == 3


@pytest.mark.parametrize(("game", "named"), RELEASED_IDS.items())
def test_a_released_id_names_its_rules_and_no_others(game, named):
    rules = Rules(load_game(game))
    assert is_rules_id(named, rules)
    assert not is_rules_id(named, Rules(replace(rules.game, name="Other")))


@pytest.mark.parametrize("name", ["backup-2.json", "backup-2-campaign.json", "backup-2-live.json"])
def test_frozen_rules_match_their_ids(name):
    records = [record for record in json.loads((SAMPLES / name).read_bytes())["records"] if record["kind"] == "rules"]
    assert records
    assert all(is_rules_id(record["id"], read_record(record)) for record in records)


def test_a_batch_with_a_released_id_is_taken(monkeypatch):
    """The player writes as that release did, with the hash of a game of format 2 as it stands."""

    def released_id(rules):
        return f"rules:{id_of(with_game_format(freeze_rules(rules), 2))}"

    for module in ("formats.facts", "app.storage.device_records"):
        monkeypatch.setattr(f"counterpool.{module}.rules_id", released_id)
    master, player = table_of("Ann", game="trophy")
    player.roll().network.wait(5)
    assert RELEASED_IDS["trophy"] in master.app.library.records.records
    assert_in_step(master, player)


def test_facts_of_format_1_keep_their_ids():
    backup, snapshot = json.loads((SAMPLES / "backup-1.json").read_bytes()), format_1.Snapshot()
    for record in backup["records"]:
        snapshot.add_record(record)
    payloads = [format_1.creation(entity_id, *made) for entity_id, made in snapshot.entities.items()]
    payloads += [payload for entry in backup["log"] for payload in format_1.roll_payloads(snapshot.read_entry(entry))]
    assert id_of([format_1.stamped(payload, 5).id for payload in payloads]) == "d6b14d5a4b456f50"
