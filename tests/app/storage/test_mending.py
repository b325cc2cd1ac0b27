"""A good backup mends damaged facts and keys, and a damaged one spoils nothing."""

import copy
import json

import pytest

from counterpool.app.services.mending import Choice, choose_fact
from counterpool.formats import checkpoint
from counterpool.formats.checksums import CHECKSUM
from counterpool.formats.facts import row_of
from support.live import assert_in_step, table_of
from support.tab import Tab

MENDS = "It mends what is damaged on this device"
ASKS = "Use the backup’s version"
NOTE = {"id": "f", "author": "a", "number": 1, "clock": 1, "about": ["roll:r"], "kind": "noted", "note": "Close"}


def played():
    """A tab with a character called Vex, and a roll for which they owe."""
    tab = Tab().do("campaign.settings.corruption", value="on").play_example("order-chaos", "Vex")
    return tab.type_dice("111/11/6 v 1")


def row_with(tab, text):
    [row] = [row for row in tab.storage.facts if text in row["text"]]
    return row


def restarted_from_its_facts(tab):
    """Start again, with a checkpoint that has any damage folded in."""
    tab.storage.notes.pop(checkpoint.KEY, None)
    tab = tab.restart()
    tab.storage.notes[checkpoint.KEY] = checkpoint.write_checkpoint(tab.app.library.store.ledger.checkpoint())
    return tab.restart()


def preview(tab, backup):
    return tab.upload("settings.saves.preview", backup).text


@pytest.mark.parametrize(
    ("fact", "old", "new"),
    [
        ('"name","Vex"', "{", "<"),
        ('"name","Vex"', "Vex", "Hex"),
        ('"name","Vex"', '"clock":', '"clock":0,"was":'),
        ('"kind":"rolled"', '"rules":"', '"rules":"x'),
        ('"kind":"rolled"', "[6]", "[2]"),
    ],
)
def test_a_backup_mends_a_fact_in_the_world_the_log_and_the_checkpoint(fact, old, new):
    good = played()
    backup, rolls, row = good.backup(), good.rolls, row_with(good, fact)
    assert old in row["text"]
    row["text"] = row["text"].replace(old, new)
    tab = restarted_from_its_facts(good)
    assert f"{MENDS}: 1 saved roll or change." in preview(tab, backup)
    tab.do("settings.saves.restore")
    assert checkpoint.read_checkpoint(tab.storage.notes[checkpoint.KEY]).world == good.app.library.world
    for each in (tab, tab.restart()):
        assert each.app.library.world == good.app.library.world
        assert each.rolls == rolls
    assert MENDS not in preview(tab, backup)


@pytest.mark.parametrize("damage", [lambda data: "damaged", lambda data: data | {"game": data["game"] | {"name": "X"}}])
def test_a_backup_mends_the_rules_of_a_roll_that_is_owed_for(damage):
    good = played()
    backup, before = good.backup(), copy.deepcopy(good.storage.records)
    [rules] = [record for record in good.storage.records.values() if record["kind"] == "rules"]
    rules["data"] = damage(rules["data"])
    tab = restarted_from_its_facts(good).restore(backup)
    assert tab.storage.records[rules["id"]] == before[rules["id"]]
    assert tab.debts == good.debts != []


def test_a_backup_of_damaged_storage_keeps_the_fact_and_spoils_no_good_copy():
    phone = played()
    laptop = Tab().restore(phone.backup())
    row = row_with(phone, '"name","Vex"')
    row["text"] = row["text"].replace("Vex", "Hex")
    damaged = phone.restart().backup()
    assert laptop.restore(damaged, prefer_backup="on").restart().names == ["Vex"]
    assert Tab().restore(damaged).names == ["Hex"]


def test_a_backup_that_was_altered_replaces_nothing_unasked():
    tab = played()
    altered = json.dumps(tab.backup_json()).replace("Vex", "Hex").encode()
    assert tab.restore(altered).restart().names == ["Vex"]


def test_the_user_chooses_where_a_fact_was_stored_without_a_checksum():
    tab = played()
    backup, row = tab.backup(), row_with(tab, '"name","Vex"')
    row["text"] = row["text"].replace("Vex", "Hex")
    del row[CHECKSUM]
    tab = restarted_from_its_facts(tab)
    assert ASKS in preview(tab, backup)
    assert tab.restore(backup).names == ["Hex"]
    assert tab.restore(backup, prefer_backup="on").names == ["Vex"]


@pytest.mark.parametrize(
    ("both", "ours", "choice"),
    [
        ({}, {"sender": "someone"}, Choice.KEEP),
        ({}, {"author": "b", "clock": 7}, Choice.KEEP),
        ({"author": "format-1"}, {"number": 9, "time": "then"}, Choice.KEEP),
        ({"kind": "batch"}, {"note": "Other words"}, Choice.KEEP),
        ({}, {"clock": 7}, Choice.ASK),
        ({}, {"note": 7}, Choice.MEND),
    ],
)
def test_which_differences_are_damage(both, ours, choice):
    assert choose_fact(row_of(NOTE | both | ours), row_of(NOTE | both), lambda _: None) is choice


def test_a_fact_that_is_filed_wrongly_is_mended():
    assert choose_fact(row_of(NOTE) | {"about": ["roll:x"]}, row_of(NOTE), lambda _: None) is Choice.MEND


def test_the_backups_of_one_live_table_do_not_dispute_each_other():
    master, ann = table_of("Ann")
    master.start_scene()
    ann.go("table").roll()
    for text in (preview(master, ann.backup()), preview(ann, master.backup())):
        assert MENDS not in text
        assert ASKS not in text


def seat_in(records):
    [seat] = [record for record in records if record["kind"] == "seat"]
    return seat


def damage_seat(seat, field, *, has_checksum=True):
    data = seat["data"]
    match field:
        case "all":
            seat["data"] = "damaged"
        case "short key":
            data["key"] = data["key"][:9]
        case "secret":
            data["invite"]["secret"] = "0" * 32
        case _:
            data[field] = "0" * len(data[field])
    if not has_checksum:
        del seat[CHECKSUM]


def with_a_damaged_seat(phone, field, **options):
    phone.do("live.hosting.disconnect")
    damage_seat(seat_in(phone.storage.records.values()), field, **options)
    return phone.reload()


@pytest.mark.parametrize(
    ("field", "has_checksum"),
    [("all", True), ("short key", True), ("key", True), ("key", False), ("person", False), ("secret", True)],
)
def test_a_backup_mends_a_key(field, has_checksum):
    master, ann = table_of("Ann")
    backup, membership = ann.backup(), ann.app.current.membership
    ann = with_a_damaged_seat(ann, field, has_checksum=has_checksum)
    assert f"{MENDS}: 1 key to a live table." in preview(ann, backup)
    assert ann.do("settings.saves.restore").app.current.membership == membership
    assert any(record["kind"] == "kept" for record in ann.storage.records.values()) == (field == "all")
    assert_in_step(master, ann.go_live().go("table").roll())


def test_saving_a_membership_again_does_not_hide_its_damage():
    _, ann = table_of("Ann")
    backup, invite = ann.backup(), ann.app.current.membership.invite
    ann = with_a_damaged_seat(ann, "secret")
    ann.app.library.memberships.save(ann.app.current.membership._replace(site="https://example.org/"))
    assert ann.restore(backup).app.current.membership.invite == invite


def test_the_user_chooses_between_two_secrets_without_a_checksum():
    _, ann = table_of("Ann")
    backup, invite = ann.backup(), ann.app.current.membership.invite
    ann = with_a_damaged_seat(ann, "secret", has_checksum=False)
    assert ann.restore(backup).app.current.membership.invite != invite
    assert ann.restore(backup, prefer_backup="on").app.current.membership.invite == invite


@pytest.mark.parametrize("field", ["key", "short key"])
def test_mending_a_key_keeps_a_later_invite(field):
    [master] = table_of()
    backup, membership = master.backup(), master.app.current.membership
    later = membership._replace(invite=membership.invite._replace(secret="1" * 32, edition=2))
    master.app.library.memberships.save(later)
    assert with_a_damaged_seat(master, field).restore(backup).app.current.membership == later


@pytest.mark.parametrize("has_checksum", [True, False])
@pytest.mark.parametrize("field", ["key", "person", "secret"])
def test_a_damaged_key_in_a_backup_never_replaces_a_good_one(field, has_checksum):
    _, ann = table_of("Ann")
    backup, membership = ann.backup_json(), ann.app.current.membership
    damage_seat(seat_in(backup["records"]), field, has_checksum=has_checksum)
    assert ann.restore(json.dumps(backup).encode()).app.current.membership == membership
