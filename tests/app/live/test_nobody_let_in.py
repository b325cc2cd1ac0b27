"""What a phone does with the letters of one that has been changed to cheat."""

import json
from collections import Counter
from dataclasses import replace

import pytest

from counterpool.app.storage.writer import NOT_YOURS
from counterpool.app.sync import witnessing
from counterpool.formats.facts import write_fact
from counterpool.formats.live.lines import write_body
from counterpool.play.campaign.tracks import new_track
from counterpool.play.facts.fact import (
    Changed,
    Declared,
    Edit,
    Fact,
    Marked,
    Removed,
    Retracted,
    Rolled,
    Struck,
    Threw,
    Waived,
)
from counterpool.play.table.roll import Throw, Verdict
from counterpool.play.table.witness import Derived
from support.live import assert_in_step, signed, table_of

RUN = "c0ffeec0ffee"


def batch_from(phone, *facts, number=1, **fields):
    body = write_body(phone.app.current.membership.campaign, RUN, {"number": number, "facts": list(facts), **fields})
    return signed(phone.app.current.membership.key, body)


def fact_of(payload, fact_id="forged"):
    return write_fact(Fact(fact_id, "cheat", 1, 5000, "", payload))


def send(phone, message):
    phone.network.publish(phone, phone.secret, message)
    phone.network.wait(1)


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


def test_the_same_letter_is_taken_when_it_is_about_their_own_sheet(table):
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


def test_two_stories_under_one_number_are_shown_up_to_everyone(table):
    master, ann, bob = table
    for phone, name in ((master, "One"), (bob, "Two")):
        phone.hear(message=batch_from(ann, fact_of(Changed(ann.character, "character", (Edit("name", name),)))))
    master.network.wait(20)
    late = master.network.phone().join_table(master.invite, "Cat")
    for phone in (master, bob, late, bob.reload().go("table")):
        assert "Ann’s phone sent different things under one number" in phone.bar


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
    kinds = {(body.get("says"), *(fact["kind"] for fact in body.get("facts", []))): body for body in bodies}
    master.go("campaign")
    tried = 0
    for body in kinds.values():
        for changed in variants_of(body | {"number": 1, "previous": ""} if "facts" in body else body):
            tried += 1
            if isinstance(changed, dict) and changed.get("run") == body["run"]:
                changed = changed | {"run": f"{tried:012x}"}
            text = json.dumps(changed).replace('"id": "', f'"id": "{tried:x}', 1)
            master.hear(message=signed(bob.app.current.membership.key, text))
        master.network.wait(1)
    assert tried > 1000
    assert master.go("table").roll().app.current.roll
    for view in ("campaign", "stream", "log", "characters", "recap"):
        assert not master.go(view).app.ui.error


def test_a_roller_who_withholds_a_bad_roll_is_seen():
    master, ann, bob = table_of("Ann", "Bob")
    ann.tap("table.rolling.roll")
    ann.app.connection.session._witnessing.wait = None  # It has the answer, works the dice out, and never shows them.
    master.network.wait(6)
    ann.roll()
    for phone in (master, bob):
        assert "Witnessed" in phone.feed[0]
        assert "Never shown" in phone.feed[1]


def test_a_roller_who_ignores_the_answer_and_rolls_alone_is_seen(monkeypatch):
    master, ann = table_of("Ann")
    monkeypatch.setattr(ann.app.connection.session._witnessing, "consider", lambda data: None)
    ann.roll()
    master.network.wait(6)
    assert "Replaced, not witnessed" in master.feed[0]


def test_a_roller_who_picks_their_faces_is_seen(monkeypatch):
    master, ann = table_of("Ann")
    monkeypatch.setattr(witnessing, "Derived", lambda seed, answer: Derived("loaded", "dice"))
    ann.do("table.pools.total", pool="pain", value="20").roll()
    assert "False dice" in master.feed[0]


@pytest.mark.parametrize(("sides", "one_in_a_thousand"), [(6, 20.5), (10, 27.9), (20, 43.8), (100, 148.2)])
@pytest.mark.parametrize("fixed", ["seed", "answer"])
def test_derived_faces_are_uniform_whichever_number_is_chosen(sides, one_in_a_thousand, fixed):
    chances = (Derived("0", str(n)) if fixed == "seed" else Derived(str(n), "0") for n in range(10_000))
    faces = Counter(chance.randrange(sides) for chance in chances for _ in range(3))
    expected = 30_000 / sides
    assert sorted(faces) == list(range(sides))
    assert sum((seen - expected) ** 2 / expected for seen in faces.values()) < one_in_a_thousand
