"""Witnessed rolls: honest ones on slow links, and what a dishonest roller gains."""

import json
from collections import Counter

import pytest

from counterpool.app.screens.log.witnessing import tally
from counterpool.app.sync import witnessing
from counterpool.formats.catalog import list_games
from counterpool.formats.witnessing import Pledge, write_steps
from counterpool.play.campaign.settlement import Objection
from counterpool.play.table.witness import Derived, Trust
from support.cheats import batch_from, send
from support.controls import press
from support.live import assert_in_step, table_of


def withhold(phone):
    """Ask for a witness, work the dice out, and never show them."""
    phone.tap("table.rolling.roll").app.connection.session._witnessing.wait = None
    phone.network.wait(6)


def pledge_from(phone, witness, promise="0" * 32, **changes):
    pledge = Pledge(f"1-{phone.person}", promise, 1, witness.app.connection.session.wire.author)
    return write_steps([pledge._replace(**changes)])


def answers_in(traffic):
    bodies = (json.loads(message.split("\n")[0].split(" ", 2)[2]) for message in traffic)
    return [answer["number"] for body in bodies for answer in body.get("answers", [])]


def counts(phone):
    phone.go("log")
    return phone.app.call(tally).rows


@pytest.mark.parametrize("game", list_games())
def test_an_honest_roll_is_witnessed_in_every_game(game):
    master, ann = table_of("Ann", game=game)
    for _ in range(3):
        ann.roll()
    assert master.trust == [Trust.WITNESSED] * 3


@pytest.mark.parametrize("delay", [0.46, 1.5, 3])
def test_the_wait_for_a_witness_follows_the_round_trip(delay):
    master, ann, bob = table_of("Ann", "Bob")
    master.network.delays = lambda *_: [delay]
    master.network.wait(20)
    for _ in range(3):
        ann.tap("table.rolling.roll")
        for _ in range(20):
            master.network.wait(1)
            assert Trust.WITHHELD not in master.trust + bob.trust
    assert master.trust == bob.trust == [Trust.WITNESSED] * 3


def test_a_late_answer_is_not_taken_for_cheating_and_the_next_wait_is_longer():
    master, ann = table_of("Ann")
    master.start_scene().call_for()
    master.network.delays = lambda *_: [1.0]
    for _ in range(2):
        ann.tap("table.rolling.roll").network.wait(12)
    assert master.trust == ann.trust == [Trust.WITNESSED, Trust.LATE]
    assert master.objections == []
    assert counts(master) == {"Ann": [0, 1, 0, 0]}


def test_asking_again_gives_the_same_answer_even_after_a_restart():
    master, ann = table_of("Ann")
    for clock in (1, 2, 3):
        send(ann, batch_from(ann, **pledge_from(ann, master, clock=clock)))
    master = master.reload()
    master.network.wait(2)
    send(ann, batch_from(ann, **pledge_from(ann, master)))
    assert list(Counter(answers_in(master.network.traffic)).values()) == [4]


@pytest.mark.parametrize(
    "changes", [{"roll": "1-" + "f" * 16}, {"roll": "r" * 73}, {"promise": "7"}, {"clock": 10**11}]
)
def test_a_pledge_that_no_phone_would_list_is_not_answered(changes):
    master, ann = table_of("Ann")
    send(ann, batch_from(ann, **pledge_from(ann, master, **changes)))
    assert answers_in(master.network.traffic) == []


def test_a_pledge_that_only_the_witness_was_sent_is_listed_everywhere():
    master, ann, bob = table_of("Ann", "Bob")
    for _ in range(3):
        ann.roll()
    master.hear(message=batch_from(ann, **pledge_from(ann, master)))
    master.network.wait(25)
    assert master.trust[0] is bob.trust[0] is Trust.WITHHELD


def test_a_withheld_roll_stays_in_the_log_with_a_count_for_each_player(monkeypatch):
    monkeypatch.setattr("counterpool.app.sync.feed.LENGTH", 2)
    master, ann, bob = table_of("Ann", "Bob")
    for _ in range(2):
        withhold(ann)
    assert master.trust == bob.trust == [Trust.WITHHELD] * 2
    for _ in range(3):
        ann.roll()
    late = master.network.phone().join_table(master.invite, "Cat")
    master.network.wait(10)
    restored = master.network.phone().restore(bob.backup())
    for phone in (master, bob.do("live.hosting.disconnect").reload(), late, restored):
        assert counts(phone) == {"Ann": [2, 0, 0, 0], "Bob": [0] * 4, "Cat": [0] * 4}
        assert "3 rolls in the log" in phone.text
        assert phone.regions["screen"].count('class="trust bad">Never shown') == 2
        assert phone.regions["screen"].count('class="trust good">Witnessed') == 3


def pick_faces(phone, monkeypatch):
    monkeypatch.setattr(witnessing, "Derived", lambda seed, answer: Derived("loaded", "dice"))
    phone.do("table.pools.total", pool="order", value="30").roll()


def throw_anew(phone, monkeypatch):
    """Have a second throw witnessed under the id of one that was answered already."""
    monkeypatch.setattr("counterpool.app.services.rolls.RollService._new_roll_id", lambda _: "1")
    withhold(phone)
    phone.do("table.pools.total", pool="order", value="30").roll()


def change_the_set_up(phone, monkeypatch):
    """Commit to one set-up, and show another."""
    monkeypatch.setattr(witnessing, "promise_for", lambda intent, seed: "1" * 32)
    phone.do("table.pools.total", pool="order", value="30").roll()


@pytest.mark.parametrize(
    ("cheat", "trust"), [(pick_faces, Trust.FALSE), (throw_anew, Trust.REPLACED), (change_the_set_up, Trust.REPLACED)]
)
def test_a_false_or_replaced_roll_fills_nothing_until_the_game_master_accepts_it(monkeypatch, cheat, trust):
    master, ann, bob = table_of("Ann", "Bob")
    master.start_scene(number="1", clock="24").call_for()
    cheat(ann, monkeypatch)
    master.network.wait(6)
    assert master.trust == bob.trust == [trust]
    assert master.objections == bob.objections == [Objection.NOT_AS_WITNESSED]
    assert master.levels(master.foe) == bob.levels(master.foe) == {"Clock": 0}
    assert sum(counts(bob)["Ann"][2:]) == 1
    press(master.go("campaign"), "components.marks.accept")
    assert bob.levels(master.foe)["Clock"] > 0
    assert_in_step(master, ann, bob)


def test_a_players_other_phone_is_no_witness():
    master, ann = table_of("Ann")
    new = master.network.phone().join_table(master.invite, "Ann")
    master.do("live.members.link", person=new.person, other=ann.person).set_signal(False).network.wait(30)
    assert ann.roll().trust == [Trust.UNWITNESSED]


@pytest.mark.parametrize(("sides", "one_in_a_thousand"), [(6, 20.5), (10, 27.9), (20, 43.8), (100, 148.2)])
@pytest.mark.parametrize("fixed", ["seed", "answer"])
def test_derived_faces_are_uniform_whichever_number_is_chosen(sides, one_in_a_thousand, fixed):
    chances = (Derived("0", str(n)) if fixed == "seed" else Derived(str(n), "0") for n in range(10_000))
    faces = Counter(chance.randrange(sides) for chance in chances for _ in range(3))
    expected = 30_000 / sides
    assert sorted(faces) == list(range(sides))
    assert sum((seen - expected) ** 2 / expected for seen in faces.values()) < one_in_a_thousand
