"""What the guide to the live table and its protocol claim, that no other test would find to be false, in order."""

import hmac
import json
import os
import re
import subprocess
from datetime import UTC, datetime, timedelta
from hashlib import sha256
from itertools import pairwise

import pytest

from counterpool.app.runtime.ui import Ui
from counterpool.app.services.members import DEVICE_IN_USE, MemberService
from counterpool.app.services.undo import SHARED_SINCE
from counterpool.app.sync import presence, repair, wire, witnessing
from counterpool.formats.entities import PLAYER
from counterpool.formats.live import invites, lines
from counterpool.play.campaign import membership as limits
from counterpool.play.campaign.membership import Player, maker_of
from counterpool.play.campaign.requests import CALL_LASTS
from counterpool.play.facts.fact import Changed, Edit
from counterpool.play.table.witness import Derived, Trust
from counterpool.validation import schema
from counterpool.validation.errors import CounterpoolError
from counterpool.validation.schema import Medium
from counterpool.words.trust import LABELS
from sitebuild.tools import ROOT, node
from support.cheats import RUN, batch_from, fact_of, renaming, send
from support.controls import buttons, press
from support.live import RELAY, Network, Phone, lines_of_many_authors, public_key, signed, table_of
from support.scenes import WIN_BY_3

PAGE = "".join(
    (ROOT / "docs" / name).read_text(encoding="utf-8") for name in ("guides/live.md", "contributing/live-protocol.md")
)
IN_WORDS = {2: "two", 6: "six", 8: "eight"}
NUMBERS = {
    "a call": f"A request lapses after {IN_WORDS.get(CALL_LASTS)} hours.",
    "an unused device": f"has not been live for {DEVICE_IN_USE.days} days",
    "a quick link": f"A phone waits {witnessing.PATIENCE} seconds",
    "a slow link": f"for {IN_WORDS.get(witnessing.TRIPS_WAITED)} round trips and {witnessing.PATIENCE / 2} seconds",
    "trips measured": f"the slowest of the last {IN_WORDS.get(presence.TRIPS_REMEMBERED)} that",
    "the longest trip": f"a round trip as {presence.LONGEST_TRIP:g} seconds at most",
    "the version": f"This is version {lines.FORMAT}.",
    "a secret": f"A {4 * limits.SECRET_LENGTH}-bit secret",
    "a person": f"The first {4 * limits.PERSON_LENGTH} bits of a public key",
    "a page": f"Up to {lines.BATCHES_IN_A_PAGE} consecutive batches",
    "pages checked": f"up to {repair.PAGES_CHECKED} pages at random",
    "earlier invites": f"one of the last {limits.MAX_EARLIER_SECRETS} invites",
    "a message": "| {bytes:,} bytes, or {sections} sections |".format(**wire.LIMITS),
    "one's flood": "one person | {rate} a second, after a burst of {burst} |".format(**wire.LIMITS["one"]),
    "everyone's flood": "everyone | {rate} a second, after a burst of {burst} |".format(**wire.LIMITS["all"]),
    "members": f"at most {limits.MAX_MEMBERS} members",
    "characters": f"can bring {limits.MAX_BROUGHT} characters",
}


def bodies_from(phone):
    openings = (message.split("\n")[0] for message in phone.network.traffic if message.startswith(phone.person))
    return [json.loads(line.split(" ", 2)[2]) for line in openings]


def set_the_time_on(monkeypatch, **span):
    moment = (datetime.now(UTC) + timedelta(**span)).isoformat(timespec="seconds")
    monkeypatch.setattr(Ui, "now", lambda _: moment)


@pytest.fixture
def connections(monkeypatch):
    """What each phone last asked its worker to connect to. The network itself has only one relay."""
    asked, perform = {}, Phone.perform

    def note_and_perform(phone, effect):
        if effect.get("request") == "connect":
            asked[phone] = effect
        return perform(phone, effect)

    monkeypatch.setattr(Phone, "perform", note_and_perform)
    return asked


@pytest.mark.parametrize("subject", NUMBERS)
def test_the_numbers_on_the_page_are_the_constants_in_the_code(subject):
    assert NUMBERS[subject] in " ".join(PAGE.split())


def test_the_table_of_labels_has_every_label_and_no_other():
    rows = PAGE.partition("| A roll is marked |")[2].partition("\n\n")[0]
    assert set(re.findall(r"^\| (.*?) \|", rows, re.M)) == {label.text for label in LABELS.values()}


def test_nothing_connects_before_go_live(connections):
    master = Network().phone().gather("Vera").start_scene().go("table").roll().go("campaign")
    assert connections == {}
    master.go_live()
    assert list(connections) == [master]


@pytest.mark.parametrize("view", ["table", "campaign"])
def test_the_feed_is_on_the_table_and_campaign_screens(view):
    master, ann = table_of("Ann")
    ann.roll()
    assert "Latest rolls" in master.go(view).text
    assert len(master.feed) == 1


@pytest.mark.parametrize("view", ["table", "campaign", "characters", "log", "lab", "games", "saves"])
def test_the_bar_on_every_screen_says_who_is_live_and_gives_the_latest_roll(view):
    master, ann, bob = table_of("Ann", "Bob")
    master.go(view)
    bob.roll()
    ann.roll()
    assert master.app.ui.route == view
    assert master.bar.startswith("Live with Ann and Bob")
    assert "Ann’s hero" in master.bar
    assert "Bob’s hero" not in master.bar


@pytest.mark.parametrize(("minutes", "is_called"), [(355, True), (365, False)])
def test_a_call_lapses_after_six_hours(monkeypatch, minutes, is_called):
    master, ann = table_of("Ann")
    master.call_for(name="The wall", number="9")
    set_the_time_on(monkeypatch, minutes=minutes)
    assert bool(ann.reload().app.current.table.opposition.call) is is_called


def test_called_tables_follow_the_number_of_a_scenes_opponent():
    master, ann = table_of("Ann")
    master.start_scene(number="5").call_for().show_scene()
    master.do("scenes.opponents.renumber", opponent=master.foe, value="8")
    assert ann.app.current.setup.sizes["pain"] == 8
    assert ann.app.current.table.opposition.call


def test_a_players_backup_holds_their_key_and_moves_them_to_another_phone():
    master, ann = table_of("Ann")
    backup = ann.backup()
    ann.close()
    moved = master.network.phone().restore(backup).go_live().go("table").roll()
    assert moved.person == ann.person
    assert master.members == ["Ann"]
    assert [roll.character for roll in master.rolls] == [ann.character]


def test_only_the_game_master_records_a_clock_and_the_others_work_it_out_meanwhile():
    master, ann, bob = table_of("Ann", "Bob")
    master.start_scene().call_for().set_signal(False)
    ann.type_pools(**WIN_BY_3)

    def marks_by(phone):
        facts = (json.loads(row["text"]) for row in phone.storage.facts if master.foe in row["about"])
        return [fact.get("sender") for fact in facts if fact["kind"] == "marked"]

    for phone in (ann, bob):
        assert (phone.levels(master.foe), marks_by(phone)) == ({"Clock": 3}, [])
    master.set_signal(True).network.wait(15)
    for phone in (ann, bob):
        assert (phone.levels(master.foe), marks_by(phone)) == ({"Clock": 3}, [master.person])


def test_only_a_sheets_steps_from_before_it_went_to_the_table_cannot_be_undone():
    master = Network().phone().gather("Vera")
    [vera] = master.party
    first, second, *rest = master.app.library.character(vera).traits
    master.edit(vera).do("characters.sheet.remove_trait", trait=first.id).go_live()
    ann = master.network.phone().join_table(master.invite, "Ann")
    assert master.undo().app.ui.error == SHARED_SINCE
    master.edit(vera).do("characters.sheet.remove_trait", trait=second.id)
    assert ann.app.library.character(vera).traits == tuple(rest)
    master.undo()
    assert ann.app.library.character(vera).traits == (second, *rest)


@pytest.mark.parametrize(("game", "can_hide"), [("order-chaos", True), ("fringe", False), ("year-zero", False)])
def test_dice_can_be_hidden_only_in_a_game_with_secret_rolls(game, can_hide):
    master, _ = table_of("Ann", game=game)
    master.do("scenes.asking.begin").do("scenes.asking.choose_foe", value="")
    assert "scenes.asking.ask" in master.regions["dialog"]
    assert ('name="hidden"' in master.regions["dialog"]) is can_hide


def test_a_removed_player_keeps_what_they_have_seen_and_needs_the_link_to_come_back():
    master, ann, eve = table_of("Ann", "Eve")
    seen = ann.roll().rolls
    press(master.remove(eve.person).go("campaign"), "live.members.let_back_in")
    ann.roll().network.wait(20)
    assert eve.rolls == seen
    assert eve.names == ["Ann’s hero", "Eve’s hero"]
    assert eve.join_table(master.invite, "Eve").rolls == ann.rolls


def test_a_new_phone_under_another_name_is_linked_from_the_list():
    master, old = table_of("Ann")
    new = master.network.phone().join_table(master.invite, "Annie")
    assert not buttons(master.go("campaign"), "live.members.tell_apart")
    assert 'id="link-other"' in master.regions["screen"]
    master.do("live.members.link", person=new.person, other=old.person)
    assert master.members == ["Annie"]
    assert new.go("table").roll().rolls[0].character == old.character


def test_someone_who_leaves_keeps_their_characters_and_the_log():
    master, ann, bob = table_of("Ann", "Bob")
    ann.roll()
    bob.roll().do("sharing.joining.leave")
    assert bob.names == ["Bob’s hero"]
    assert [roll.id for roll in bob.rolls] == [roll.id for roll in master.rolls]


def test_a_phone_stays_on_the_old_invite_until_it_has_heard_and_the_card_names_it():
    master, bob, eve = table_of("Bob", "Eve")
    old = bob.set_signal(False).secret
    master.remove(eve.person).network.wait(5)
    assert "Still to hear that the invite has changed: Bob." in master.go("campaign").text.replace(" .", ".")
    master.set_signal(False)
    bob.set_signal(True).network.wait(10)
    assert bob.secret == old


@pytest.mark.parametrize(("days", "is_waited_for"), [(89, True), (91, False)])
def test_a_device_that_has_not_been_live_for_ninety_days_is_not_waited_for(monkeypatch, days, is_waited_for):
    master, _ = table_of("Ann")
    laptop = master.network.phone().restore(master.backup()).open(master.invite)
    master.network.wait(5)
    laptop.close()
    set_the_time_on(monkeypatch, days=days)
    master.replace_invite().network.wait(5)
    assert master.unheard == ([master.person] if is_waited_for else [])


def test_only_the_game_master_stays_on_the_earlier_relays_for_those_who_were_away(connections):
    master, ann, bob = table_of("Ann", "Bob")
    bob.set_signal(False)
    master.replace_invite("wss://other.example.org").network.wait(5)
    assert connections[master]["relays"] == connections[ann]["relays"] == ["wss://other.example.org"]
    assert [connections[phone]["earlier"]["relays"] for phone in (master, ann)] == [[RELAY], []]


def test_the_witness_is_the_game_master_if_they_are_there_and_one_other_phone_if_not():
    master, ann, bob, cat = table_of("Ann", "Bob", "Cat")

    def answers():
        return [sum("answers" in body for body in bodies_from(phone)) for phone in (master, bob, cat)]

    for _ in range(3):
        ann.roll().network.wait(3)
    assert answers() == [3, 0, 0]
    master.set_signal(False).network.wait(30)
    assert ann.roll().trust[0] is Trust.WITNESSED
    assert answers() in ([3, 1, 0], [3, 0, 1])


@pytest.mark.parametrize(("delays", "trust"), [([0.01], Trust.WITNESSED), ([], Trust.UNWITNESSED), ([1], Trust.LATE)])
def test_an_honest_roll_counts_whatever_its_witness_did(delays, trust):
    master, ann = table_of("Ann")
    master.start_scene(number="1", clock="24").call_for()
    ann.do("table.pools.total", pool="order", value="30")
    if not delays:
        master.set_signal(False).network.wait(30)
    master.network.delays = lambda *_: delays or [0.01]
    ann.roll()
    master.set_signal(True).network.wait(20)
    assert (master.trust, master.objections) == ([trust], [])
    assert master.levels(master.foe)["Clock"] > 0


def test_the_game_masters_hidden_dice_have_no_witness():
    master, ann = table_of("Ann")
    master.call_for(number="4", hidden="on")
    assert ann.roll().app.current.roll.outcome
    assert [sum("pledges" in body for body in bodies_from(phone)) for phone in (master, ann)] == [0, 1]


@pytest.mark.parametrize(
    ("trips", "seconds"),
    [([0.02], 0.9), ([1, 3, 2], 6.45), ([3] + [1] * 7, 6.45), ([3] + [1] * 8, 2.45), ([20], 16.45)],
)
def test_the_wait_for_a_witness_is_worked_out_from_the_last_eight_round_trips(trips, seconds):
    _, ann = table_of("Ann")
    session = ann.app.connection.session
    [peer] = session.presence.present().values()
    peer.trips.extend(trips)
    ann.tap("table.rolling.roll")
    wait = session._witnessing.wait
    assert wait.until - wait.asked_at == pytest.approx(seconds)


def test_a_notice_of_a_new_invite_that_a_player_signed_is_passed_over():
    master, ann, bob = table_of("Ann", "Bob")
    real, key = ann.app.current.membership.invite, ann.app.current.membership.key
    forged = real._replace(secret="0" * 32, edition=9)
    sealed = {
        bob.person: public_key(bob.app.current.membership.key)
        + invites.write_sealed(invites.SealedInvite(forged)).encode().hex()
    }
    notice = schema.write(invites.InviteNotice(9, forged.rank, sealed), Medium.FACT)

    def announce(signer):
        bodies = ({"says": "notice", "count": 1}, notice)
        send(ann, "\n\n".join(signed(signer, lines.write_body(real.campaign, RUN, body)) for body in bodies))

    announce(key)
    assert bob.secret == real.secret
    announce(master.app.current.membership.key)
    assert bob.secret == forged.secret


def test_a_device_has_one_key_at_all_its_tables_and_its_ids_end_with_its_person():
    master, ann = table_of("Ann")
    first = ann.app.current.membership
    assert first.person == public_key(first.key)[:16] == maker_of(ann.roll().rolls[0].id)
    assert maker_of(ann.add_example("order-chaos", "Made at the table")) == first.person
    [other] = table_of(network=master.network)
    joined = ann.join_table(other.invite, "Ann").app.current.membership
    hosted = ann.do("campaign.choosing.create", name="Mine", game="fringe").go_live().app.current.membership
    assert len({each.campaign for each in (first, joined, hosted)}) == 3
    assert first.key == joined.key == hosted.key


def test_each_connection_is_a_new_author_who_numbers_and_chains_their_batches():
    master, ann = table_of("Ann")
    ann.roll().do("live.hosting.disconnect").do("live.hosting.go_live").go("table").roll()
    theirs = [message for message in master.network.traffic if message.startswith(ann.person)]
    read = [lines.read_line(message.split("\n")[0], ann.app.current.campaign_id) for message in theirs]
    batches = [lines.batch_in(line) for line in read if lines.is_a_batch(line)]
    assert [batch.number for batch in batches].count(1) == len({batch.line.author for batch in batches}) == 2
    for earlier, later in pairwise(batches):
        is_the_same_author = later.line.author == earlier.line.author
        assert (later.number, later.previous) == ((earlier.number + 1, earlier.id) if is_the_same_author else (1, ""))


def test_notes_are_not_stored():
    master, ann = table_of("Ann")
    facts = len(master.storage.facts)
    master.network.traffic.clear()
    master.network.wait(30)
    assert {(body["says"], "digest" in body) for body in bodies_from(ann)} == {("here", True)}
    assert len(master.storage.facts) == facts


@pytest.mark.parametrize(("numbers", "is_named"), [((1, 1), True), ((1, 2), False)])
def test_two_facts_under_one_id_are_both_kept_and_only_a_reused_number_names_its_author(numbers, is_named):
    master, ann = table_of("Ann")
    for number, name in zip(numbers, ("Story one", "Story two"), strict=True):
        master.hear(message=batch_from(ann, renaming(ann, ann.character, name), number=number))
    assert len([row for row in master.storage.facts if row["about"] == [ann.character] and "Story" in row["text"]]) == 2
    assert master.distrusted == ([ann.person] if is_named else [])


def test_each_connection_checks_up_to_forty_pages(monkeypatch):
    master, ann = table_of("Ann")
    ann.close()
    for line in lines_of_many_authors(ann, 45):
        master.hear(message=line)
    master = master.reload()
    archive, checked = master.app.connection.session.archive, []
    read = archive.read
    monkeypatch.setattr(archive, "read", lambda pages: checked.extend(pages) or read(pages))
    master.network.wait(60)
    assert len(checked) == len(set(checked)) == 40


@pytest.mark.parametrize(("missed", "hears"), [(16, True), (17, False)])
def test_a_member_hears_of_a_new_invite_under_any_of_the_last_sixteen(missed, hears):
    master, ann = table_of("Ann")
    ann.set_signal(False)
    for _ in range(missed):
        master.replace_invite()
    ann.set_signal(True).network.wait(15)
    assert (ann.secret == master.secret) is hears


@pytest.mark.parametrize(("proof", "counts"), [("present", True), ("earlier", False), ("another's", False)])
def test_someone_who_is_not_listed_counts_only_with_proof_of_the_present_invite(proof, counts):
    master, ann = table_of("Ann")
    earlier = ann.app.current.membership.invite
    master.replace_invite().network.wait(5)
    key, present = "ab" * 32, ann.app.current.membership.invite
    person = public_key(key)[:16]
    shown = {"present": (present, person), "earlier": (earlier, person), "another's": (present, ann.person)}[proof]
    edits = tuple(Edit(*each) for each in PLAYER.write(Player("Cat", present.campaign)).items())
    joining = fact_of(Changed(f"player-{present.campaign}-{person}", "player", edits))
    send(ann, batch_from(ann, joining, key=key, **{"pass": invites.pass_for(*shown)}))
    assert ("Cat" in master.members) is counts


def test_an_answer_is_an_hmac_of_the_roll_and_the_pledge_under_the_witnesss_key():
    master, ann = table_of("Ann")
    roll_id, key = ann.roll().rolls[0].id, master.app.current.membership.key
    [answer] = [answer for body in bodies_from(master) for answer in body.get("answers", [])]
    mac = hmac.new(key.encode(), f"counterpool answer {roll_id} {answer['promise']}".encode(), sha256)
    assert answer["number"] == mac.hexdigest()[:32]


def test_a_draw_is_sixty_four_bits_of_a_hash_and_one_that_would_favour_low_faces_is_thrown_away():
    hashes = (sha256(f"counterpool dice seed answer {counter}".encode()) for counter in range(1, 21))
    draws, sides = [int(each.hexdigest()[:16], 16) for each in hashes], 2**63 + 1
    fair, chance = [draw for draw in draws if draw < sides], Derived("seed", "answer")
    assert 0 < len(fair) < len(draws)
    assert [chance.randrange(sides) for _ in fair] == fair


def test_the_worker_is_given_the_limits_and_smaller_ones_for_earlier_invites(connections):
    [master] = table_of()
    asked = connections[master]
    assert asked["limits"] == wire.LIMITS
    for whose in ("one", "all"):
        assert all(asked["earlier"]["limits"][whose][key] < most / 10 for key, most in wire.LIMITS[whose].items())


def test_the_worker_seals_messages_and_cuts_floods_as_the_page_says():
    command = [node(), "--test", "--test-reporter=tap", "--test-timeout=60000", ROOT / "tests/live-promises.test.mjs"]
    given = json.dumps({"limits": wire.LIMITS, "earlierLimits": wire.UNDER_AN_EARLIER_INVITE})
    done = subprocess.run(command, env=os.environ | {"LIMITS": given}, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
    assert "# pass 3" in done.stdout


def test_a_player_can_bring_twenty_four_characters_and_no_more():
    [master] = table_of()
    ann = master.network.phone()
    *allowed, extra = (ann.add_example("order-chaos", f"Hero {number}") for number in range(25))
    ann.join_table(master.invite, "Ann")
    service, membership = ann.app.get(MemberService), ann.app.current.membership
    for character in allowed:
        service.claim(membership, character)
    with pytest.raises(CounterpoolError, match="at most 24"):
        service.claim(membership, extra)


def test_a_call_is_in_the_bar_of_a_phone_that_is_behind():
    master, ann = table_of("Ann")
    master.network.delays = lambda sender, receiver, message: [] if '"rolled"' in message else [0.01]
    master.go("table").roll().network.wait(20)
    assert ann.go("lab").bar.startswith("Behind")
    master.call_for(name="The wall", number="9").network.wait(10)
    assert ann.bar.startswith("You are asked to roll")
