"""What a phone does with the messages of one that has been changed to cheat."""

import json
from dataclasses import replace

import pytest

from counterpool.app.services.members import MemberService
from counterpool.app.storage.writer import NOT_YOURS
from counterpool.formats.live.lines import compact
from counterpool.play.campaign.tracks import new_track
from counterpool.play.facts.fact import (
    Changed,
    Declared,
    Edit,
    Marked,
    Removed,
    Retracted,
    Rolled,
    Struck,
    Threw,
    Waived,
)
from counterpool.play.table.roll import Throw, Verdict
from support.cheats import batch_from, fact_of, renaming, send
from support.live import assert_in_step, signed, table_of
from support.strategies import some_of


@pytest.fixture
def table():
    master, ann, bob = table_of("Ann", "Bob")
    master.start_scene().call_for()
    bob.roll()
    return master, ann, bob


FORGERIES = {
    "another's sheet": lambda master, bob: Changed(bob.character, "character", (Edit("name", "Mine"),)),
    "deleting it": lambda master, bob: Removed(bob.character, 10**6),
    "the scene": lambda master, bob: Changed(master.scene, "scene", (Edit("name", "Mine"),)),
    "a new scene": lambda master, bob: Changed(
        "mine", "scene", (Edit("campaign", master.app.current.membership.campaign),)
    ),
    "the campaign": lambda master, bob: Changed(master.app.current.membership.campaign, "campaign", (Edit("harm", 9),)),
    "the clock": lambda master, bob: Marked(master.foe, new_track("Clock", 6), 6),
    "a verdict": lambda master, bob: Declared(bob.app.current.roll.id, Verdict("failure")),
    "a waiver": lambda master, bob: Waived(bob.app.current.roll.id),
    "striking a roll": lambda master, bob: Struck(bob.app.current.roll.id),
    "another's roll": lambda master, bob: Rolled(replace(bob.app.current.roll, id=f"1-{bob.person}")),
    "notes": lambda master, bob: Changed(f"notes:{master.foe}", "notes", (Edit("text", "Mine"),)),
    "a game": lambda master, bob: Changed("game:fringe", "game", (Edit("whole", {}),)),
}


@pytest.mark.parametrize("forgery", FORGERIES)
def test_a_player_cannot_change_what_is_not_theirs(table, forgery):
    master, ann, bob = table
    send(ann, batch_from(ann, fact_of(FORGERIES[forgery](master, bob))))
    for phone in (master, bob):
        assert not any("forged" in row["id"] for row in phone.storage.facts)
    assert_in_step(master, ann, bob)


def test_the_same_batch_is_taken_when_it_is_about_their_own_sheet(table):
    master, ann, _ = table
    send(ann, batch_from(ann, fact_of(Changed(ann.character, "character", (Edit("name", "Mine", ("Ann’s hero",)),)))))
    assert "Mine" in master.names


def test_a_player_cannot_retract_the_game_masters_change_to_their_sheet(table):
    master, ann, _ = table
    master.edit(ann.character).do("characters.sheet.rename", value="Cursed")
    [renaming] = [row for row in master.storage.facts if "Cursed" in row["text"] and row["about"] == [ann.character]]
    send(ann, batch_from(ann, fact_of(Retracted(renaming["id"], (ann.character,)))))
    assert "Cursed" in master.names


def test_a_player_cannot_throw_the_hidden_side_of_their_own_roll(table):
    master, ann, bob = table
    ann.do("table.pools.side", value="player").roll()
    send(ann, batch_from(ann, fact_of(Threw(ann.app.current.roll.id, Throw({"pain": (6,)})))))
    assert master.rolls[-1].missing
    assert bob.rolls[-1].missing


def test_a_players_own_phone_refuses_too(table):
    master, ann, bob = table
    assert ann.edit(bob.character).do("characters.sheet.rename", value="Mine").app.ui.error == NOT_YOURS
    assert ann.do("campaign.page.add_scene", title="Mine").app.ui.error == NOT_YOURS
    assert ann.do("campaign.settings.harm", value="9").app.ui.error == NOT_YOURS
    assert_in_step(master, ann, bob)


def test_a_whole_evening_played_again_changes_nothing(table):
    master, _, bob = table
    bob.close()
    master.network.wait(30)
    facts = len(master.storage.facts)
    for message in list(master.network.traffic):
        master.hear(message=message)
    assert len(master.storage.facts) == facts
    master.network.wait(1)
    assert "Bob (away)" in master.go("campaign").text


@pytest.mark.parametrize("clocks", [(5000, 5000), (5000, 5001)])
@pytest.mark.parametrize("ids", [("same", "same"), ("one", "two")])
def test_two_stories_under_one_number_end_the_same_everywhere_and_are_shown_up(table, ids, clocks):
    master, ann, bob = table
    for phone, name, fact_id, clock in zip((master, bob), ("One", "Two"), ids, clocks, strict=True):
        phone.hear(message=batch_from(ann, renaming(ann, ann.character, name, fact_id, clock), number=1))
    ann.close()
    master.network.wait(20)
    late = master.network.phone().join_table(master.invite, "Cat")
    master.network.wait(5)
    assert_in_step(master, bob, late)
    for phone in (master, bob, late, bob.reload().go("table")):
        assert "Ann’s phone sent different things under one number" in phone.bar


def test_a_refused_fact_holds_up_neither_its_batch_nor_the_next(table):
    master, ann, bob = table
    forged = renaming(ann, bob.character, "Mine", "forged")
    send(ann, batch_from(ann, forged, {"id": 7}, renaming(ann, ann.character, "First", "first"), number=1))
    assert "First" in master.names
    send(ann, batch_from(ann, renaming(master, ann.character, "Third", "third", 5002), number=3, previous="lost"))
    late = master.network.phone().join_table(master.invite, "Cat")
    assert late.names == master.names == ["Bob’s hero", "Third"]
    assert late.bar.startswith("Live")


def test_a_player_cannot_take_their_own_roll_out_of_the_log(table):
    master, _, bob = table
    [row] = [row for row in bob.storage.facts if row["place"]]
    send(bob, batch_from(bob, fact_of(Retracted(row["id"], (bob.character, row["about"][0])))))
    assert [entry.is_undone for entry in master.entries] == [False]


@pytest.mark.parametrize("wanted", ["the scene", "another's character", "a private character"])
def test_a_player_cannot_claim_to_have_brought_what_is_not_theirs(table, wanted):
    master, ann, bob = table
    private = master.add_example("order-chaos", "The villain")
    key = {"the scene": master.scene, "another's character": bob.character, "a private character": private}[wanted]
    ann.app.get(MemberService).claim(ann.app.current.membership, key)
    send(ann.go("table"), batch_from(ann, renaming(master, key, "Mine")))
    late = master.network.phone().join_table(master.invite, "Cat")
    for phone in (master, bob, late):
        assert phone.app.library.name(key) != "Mine"


def test_a_fact_of_an_unknown_kind_is_kept_and_passed_on(table):
    master, _, _ = table
    send(master, batch_from(master, fact_of(Removed(master.scene, 0)) | {"kind": "sang", "song": "la"}))
    master.set_signal(False)
    late = master.network.phone().join_table(master.invite, "Cat")
    assert any(row["id"] == "forged" and '"song"' in row["text"] for row in late.storage.facts)
    assert late.app.current.scene


def test_a_newer_format_is_named(table):
    master, ann, _ = table
    send(ann, batch_from(ann, format=3))
    assert "newer Counterpool" in master.bar


def variants_of(value):
    yield from (None, -1, 10**30, "", "x" * 200, [], {}, [[]], True, 1.5)
    if isinstance(value, dict):
        for key, part in value.items():
            yield {other: each for other, each in value.items() if other != key}
            yield from (value | {key: changed} for changed in variants_of(part))
    if isinstance(value, list) and value:
        yield from ([changed, *value[1:]] for changed in variants_of(value[0]))


def test_no_garbled_line_breaks_a_phone(table):
    """`Tab` fails on any error that is not one of ours."""
    master, _, bob = table
    theirs = [message.split("\n")[0] for message in master.network.traffic if message.startswith(bob.person)]
    bodies = [json.loads(line.split(" ", 2)[2]) for line in theirs]
    kinds = {(*body, body.get("says"), *(fact["kind"] for fact in body.get("facts", []))): body for body in bodies}
    master.go("campaign")
    tried = 0
    for body in kinds.values():
        for changed in some_of(variants_of(body | {"number": 1, "previous": ""} if "number" in body else body)):
            tried += 1
            if isinstance(changed, dict) and changed.get("run") == body["run"]:
                changed = changed | {"run": f"{tried:012x}"}
            text = compact(changed).replace('"id":"', f'"id":"{tried:x}', 1)
            text = text.replace(bob.app.current.roll.id, f"{tried:x}-{bob.person}")
            text = text.replace('"call":1,', f'"call":{tried},')
            master.hear(message=signed(bob.app.current.membership.key, text))
        master.network.wait(1)
    assert tried > len(some_of(range(1000)))
    master.go("table").tap("table.rolling.roll").network.wait(20)  # The garbled echoes make the link look slow.
    assert master.app.current.roll
    for view in ("campaign", "stream", "log", "characters", "recap"):
        assert not master.go(view).app.ui.error
