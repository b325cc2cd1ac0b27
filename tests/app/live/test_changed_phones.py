"""Ways in which a changed phone might pass for a witness, or for someone else."""

import time
from hashlib import sha256

from counterpool.app.services.members import MemberService
from counterpool.app.sync import witnessing
from counterpool.app.sync.admission import AHEAD_OF_OURS, AHEAD_OF_THE_TIME
from counterpool.formats.live.lines import write_body
from counterpool.formats.witnessing import Pledge, WitnessAnswer, write_steps
from counterpool.play.facts.fact import clock_above_all
from counterpool.play.table.witness import Derived, Seed, ThrowSource, Trust
from support.cheats import RUN, batch_from, renaming, send
from support.live import public_key, signed, table_of


def test_a_player_cannot_claim_another_person_as_brought():
    master, bob, eve = table_of("Bob", "Eve")
    service, membership = eve.app.get(MemberService), eve.app.current.membership
    service.save_player(membership, service.own_player(membership)._replace(brought=(eve.character, bob.person)))
    eve.go("table").network.wait(5)
    master.remove(eve.person).network.wait(10)
    assert master.members == ["Bob"]


def test_a_player_cannot_roll_false_dice_under_a_claimed_id(monkeypatch):
    master, ann = table_of("Ann")
    master.start_scene(number="1", clock="24").call_for()
    service, membership = ann.app.get(MemberService), ann.app.current.membership
    service.save_player(membership, service.own_player(membership)._replace(brought=(ann.character, "fffabc")))
    ann.go("table")
    monkeypatch.setattr(ann.app.library.memberships, "new_id", lambda *_: "fffabc")
    monkeypatch.setattr(witnessing, "Derived", lambda seed, answer: Derived("loaded", "dice"))
    ann.do("table.pools.total", pool="order", value="30").roll().network.wait(8)
    assert master.rolls == []
    assert master.levels(master.foe) == {"Clock": 0}


def test_a_key_that_never_joined_is_no_witness():
    master, ann = table_of("Ann")
    key = "ab" * 32

    def answer_myself(intents, then):
        roll, promise = intents[0].roll.id, witnessing.promise_for(intents[0], "1" * 32)
        pledge = Pledge(roll, promise, 1, f"{public_key(key)[:16]}-{RUN}")
        ann.network.publish(ann, ann.secret, batch_from(ann, **write_steps([pledge])))
        answer = write_steps([WitnessAnswer(roll, promise, 2, "2" * 32)])
        ann.network.publish(ann, ann.secret, batch_from(ann, key=key, **answer))
        then([ThrowSource(Derived("1" * 32, "2" * 32), Seed("1" * 32))])

    ann.app.connection.session.witness = answer_myself
    ann.roll().network.wait(10)
    assert master.members == ["Ann"]
    assert master.trust == [Trust.UNWITNESSED]


def test_the_first_protocols_facts_cannot_witness_a_new_roll():
    master, ann = table_of("Ann")
    ann.app.connection.session.witness = lambda intents, then: then([ThrowSource(Derived("seed", "answer"))])
    ann.roll()
    promise = sha256(b"counterpool seed seed").hexdigest()
    stamp = {"author": "cheat", "number": 1, "clock": 50, "about": [f"in:seen:{ann.rolls[0].id}"], "promise": promise}
    facts = [
        stamp | {"id": "a", "kind": "pledged", "witness": ann.person},
        stamp | {"id": "b", "kind": "answered", "answer": "answer"},
        stamp | {"id": "c", "kind": "shown", "seed": "seed"},
    ]
    send(ann, batch_from(ann, *facts))
    assert master.trust == [Trust.UNWITNESSED]


def test_a_pledge_that_was_refused_at_first_is_listed_once_it_is_answered():
    master, ann = table_of("Ann")
    highest = clock_above_all(time.time()) + AHEAD_OF_THE_TIME
    pledge = Pledge(f"1-{ann.person}", "0" * 32, highest + 500, master.app.connection.session.wire.author)
    message = batch_from(ann, **write_steps([pledge]))
    note = write_body(ann.app.current.campaign_id, RUN, {"says": "gone", "count": 1})
    send(ann, signed(ann.app.current.membership.key, note) + "\n\n" + message)  # so the worker sees no repeat
    send(ann, batch_from(ann, renaming(ann, ann.character, "Later", clock=highest - 10)))
    send(ann, message)
    master.network.wait(30)
    assert '"answers"' in "".join(master.network.traffic)
    assert master.trust == [Trust.WITHHELD]


def test_a_player_cannot_use_up_the_clock():
    master, ann = table_of("Ann")
    clocks = range(AHEAD_OF_THE_TIME, 200 * AHEAD_OF_THE_TIME, AHEAD_OF_THE_TIME)
    send(ann, batch_from(ann, *(renaming(ann, ann.character, "Later", f"f{each}", each) for each in clocks)))
    assert master.app.library.clock < clock_above_all(time.time()) + AHEAD_OF_THE_TIME + AHEAD_OF_OURS


def test_a_player_who_says_they_left_cannot_roll_as_game_master():
    master, eve = table_of("Eve")
    service, membership = eve.app.get(MemberService), eve.app.current.membership
    service.save_player(membership, service.own_player(membership)._replace(left_on="elsewhere", name="Game master"))
    eve.go("table").roll()
    assert "(Game master)" not in master.go("campaign").feed[0]
