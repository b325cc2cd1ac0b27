"""Removing members, replacing the invite, new phones, and whose characters are whose."""

import pytest

from counterpool.app.storage.writer import NOT_YOURS
from counterpool.formats.entities import PLAYER
from counterpool.formats.links import link_content
from counterpool.formats.live.invites import pass_for
from counterpool.play.campaign.membership import Player
from counterpool.play.facts.fact import Changed, Edit
from counterpool.words.members import SHUT_OUT
from support.cheats import batch_from, fact_of, renaming, send
from support.controls import buttons, press
from support.live import Network, assert_in_step, public_key, table_of
from support.scenes import WIN_BY_CHAOS


def test_the_others_play_on_after_a_removal_with_no_new_link():
    master, ann, eve = table_of("Ann", "Eve")
    old, old_secret = master.invite, eve.roll().secret
    master.remove(eve.person).network.wait(5)
    assert ann.secret == master.secret != old_secret
    assert eve.app.current.membership.is_shut_out
    assert master.members == ann.members == ["Ann"]
    assert master.unheard == []
    assert len(ann.roll().rolls) == 2
    assert len(eve.rolls) == 1
    assert master.secret not in str(eve.storage.records)
    assert_in_step(master, ann)
    assert ann.open(old).secret == master.secret


def test_removing_while_offline_connects_and_is_not_called_done_until_all_have_heard():
    master, ann, bob, eve = table_of("Ann", "Bob", "Eve")
    bob.set_signal(False)
    master.do("live.hosting.disconnect").remove(eve.person).network.wait(5)
    assert master.unheard == [bob.person]
    assert "Not done yet" in master.go("campaign").text
    master.set_signal(False)
    bob.set_signal(True).network.wait(15)
    assert bob.secret == ann.secret
    master.set_signal(True).network.wait(15)
    assert master.unheard == []
    assert "Not done yet" not in master.text


@pytest.mark.parametrize("restarts", [False, True])
def test_a_player_who_was_away_does_not_carry_in_what_the_removed_one_did_later(restarts):
    master, bob, eve = table_of("Bob", "Eve")
    eve.roll()
    master.set_signal(False).remove(eve.person)
    eve.roll().edit(eve.character).do("characters.sheet.rename", value="Still here")
    send(eve, batch_from(eve, renaming(eve, eve.character, "Backdated", clock=1)))
    bob.go("table").roll()
    assert len(bob.rolls) == 3
    assert "Still here" in bob.names
    if restarts:
        master.network.wait(30)
        bob = bob.reload()
    master.set_signal(True).network.wait(20)
    late = master.network.phone().join_table(master.invite, "Cat")
    master.network.wait(5)
    for phone in (master, bob, late, bob.another_tab()):
        assert phone.names == ["Bob’s hero", "Eve’s hero"]
        assert len(phone.rolls) == 2
        assert "cannot be read" not in phone.go("log").text
    assert_in_step(master, bob, late)


def test_a_removed_player_cannot_come_in_under_a_new_key_through_one_who_was_away():
    master, bob, eve = table_of("Bob", "Eve")
    master.set_signal(False).remove(eve.person)
    key, invite = "ab" * 32, eve.app.current.membership.invite
    person = public_key(key)[:16]
    edits = tuple(Edit(*each) for each in PLAYER.write(Player("Not Eve", invite.campaign)).items())
    joining = fact_of(Changed(f"player-{invite.campaign}-{person}", "player", edits))
    send(eve, batch_from(eve, joining, key=key, **{"pass": pass_for(invite, person)}))
    assert "Not Eve" in bob.members
    master.set_signal(True).network.wait(20)
    assert master.members == bob.members == ["Bob"]


def test_a_backup_from_before_the_removal_was_heard_brings_nothing_back():
    master, bob, eve = table_of("Bob", "Eve")
    master.set_signal(False).remove(eve.person)
    eve.roll()
    backup = bob.backup()
    master.set_signal(True).network.wait(20)
    bob.storage.clear()
    moved = master.network.phone().restore(backup).open(master.invite)
    bob.close()
    if buttons(moved, "sharing.joining.join"):
        moved.join_table(master.invite, "Bob")
    master.network.wait(20)
    assert moved.rolls == master.rolls == []


def test_the_game_masters_second_device_takes_up_the_new_invite():
    master, ann, eve = table_of("Ann", "Eve")
    laptop = master.network.phone().restore(master.backup()).open(master.invite)
    master.network.wait(5)
    laptop.set_signal(False)
    master.remove(eve.person).network.wait(5)
    assert master.unheard == [master.person]
    master.set_signal(False)
    laptop.set_signal(True).network.wait(15)
    assert laptop.secret == ann.secret == master.secret
    assert laptop.members == ["Ann"]
    master.set_signal(True).network.wait(15)
    assert master.unheard == []


def test_two_devices_that_each_remove_someone_end_with_one_invite_that_has_neither():
    master, ann, bob, eve = table_of("Ann", "Bob", "Eve")
    laptop = master.network.phone().restore(master.backup()).open(master.invite)
    master.network.wait(5)
    master.set_signal(False).remove(eve.person)
    laptop.set_signal(False).remove(bob.person)
    master.set_signal(True)
    laptop.set_signal(True).network.wait(60)
    assert master.secret == laptop.secret == ann.secret
    assert master.secret not in str([bob.storage.records, eve.storage.records])
    assert ann.members == ["Ann"]


def test_two_tabs_of_the_game_master_make_one_new_invite():
    master, ann, eve = table_of("Ann", "Eve")
    other = master.another_tab()
    master.network.wait(3)
    master.remove(eve.person).network.wait(15)
    assert master.secret == other.secret == ann.secret
    assert ann.app.current.membership.invite.edition == 2


def test_a_member_who_missed_several_new_invites_still_needs_no_link():
    master, ann = table_of("Ann")
    ann.set_signal(False)
    for _ in range(3):
        master.replace_invite()
    ann.set_signal(True).network.wait(15)
    assert_in_step(master, ann.roll())


def test_a_leaked_invite_is_revoked():
    master, ann = table_of("Ann")
    old = master.invite
    ann.roll()
    master.replace_invite("wss://other.example.org")
    stranger = master.network.phone().join_table(old, "Eve")
    master.network.wait(10)
    assert (stranger.rolls, stranger.app.ui.toast.text) == ([], SHUT_OUT)
    assert master.members == ["Ann"]
    assert ann.app.current.membership.invite.relays == ("wss://other.example.org",)
    stranger.join_table(master.invite, "Eve").network.wait(5)
    assert ann.members == ["Ann", "Eve"]
    assert_in_step(master, ann, stranger)


def test_someone_with_the_new_invite_can_join_while_the_game_master_is_away():
    master, ann = table_of("Ann")
    invite = master.replace_invite().invite
    master.set_signal(False)
    bob = master.network.phone()
    bob.join_table(invite, "Bob", bob.add_example("order-chaos", "Bob’s hero")).roll()
    assert ann.rolls == bob.rolls != []
    assert ann.names == ["Ann’s hero", "Bob’s hero"]
    master.set_signal(True).network.wait(15)
    assert_in_step(master, ann, bob)


def test_a_removed_player_gets_nothing_with_the_new_link_until_let_back_in():
    master, eve = table_of("Eve")
    master.remove(eve.person).go("table").roll()
    eve.join_table(master.invite, "Eve").network.wait(10)
    assert eve.app.current.membership.is_shut_out
    assert eve.rolls == []
    press(master.go("campaign"), "live.members.let_back_in")
    eve.join_table(master.invite, "Eve").roll().network.wait(10)
    assert master.members == ["Eve"]
    assert_in_step(master, eve)


@pytest.mark.parametrize("signature", ["kept", "dropped"])
def test_an_invite_that_the_game_master_did_not_sign_is_refused(signature):
    master, ann = table_of("Ann")
    real = master.app.current.membership.invite
    forged = real._replace(secret="0" * 32, edition=9, signed=real.signed if signature == "kept" else "")
    assert "not made by" in ann.join_table(link_content.fragment(forged), "Ann").app.ui.error
    assert ann.secret == real.secret


def test_someone_who_leaves_is_in_no_list_until_they_come_back():
    master, ann, bob = table_of("Ann", "Bob")
    bob.do("sharing.joining.leave")
    assert master.members == ann.members == ["Ann"]
    bob.join_table(master.invite, "Bob")
    assert master.members == ann.members == bob.members == ["Ann", "Bob"]


@pytest.mark.parametrize("name", ["Game master", " game-MASTER ", "Ｇａｍｅ ｍａｓｔｅｒ"])
def test_a_player_cannot_take_the_game_masters_name(name):
    master, ann = table_of("Ann")
    assert "another name" in ann.do("sharing.joining.rename", value=name).app.ui.error
    player_id = ann.app.library.memberships.player_id(ann.app.current.campaign_id, ann.person)
    send(ann, batch_from(ann, fact_of(Changed(player_id, "player", (Edit("name", name.strip()),)))))
    assert master.members == [f"{name.strip()} (2)"]


def on_a_new_phone():
    master, old, bob = table_of("Ann", "Bob")
    old.set_signal(False)
    return master, old, master.network.phone().join_table(master.invite, "Ann"), bob


def test_a_player_on_a_new_phone_gets_their_characters_once_the_game_master_confirms_it():
    master, old, new, bob = on_a_new_phone()
    assert bob.members == ["Ann", "Bob", "Ann (2)"]
    assert new.edit(old.character).do("characters.sheet.rename", value="Mine").app.ui.error == NOT_YOURS
    press(master.go("campaign"), "live.members.link")
    assert bob.members == ["Bob", "Ann"]
    assert new.go("table").roll().rolls[0].character == old.character
    master.call_for(new.person, number="9")
    old.set_signal(True).network.wait(15)
    assert old.app.current.table.opposition.call == new.app.current.table.opposition.call == 1
    assert_in_step(master, old, new, bob)


def test_a_lost_phone_is_removed_and_its_characters_stay_with_their_player():
    master, old, new, bob = on_a_new_phone()
    press(master.go("campaign"), "live.members.link").remove(old.person, one_phone="on").network.wait(10)
    assert master.unheard == []
    assert new.go("table").roll().rolls[0].character == old.character
    assert_in_step(master, new, bob)


def test_a_mistaken_confirmation_is_undone_and_namesakes_can_be_told_apart():
    master, old, new, _ = on_a_new_phone()
    press(master.go("campaign"), "live.members.tell_apart")
    assert not buttons(master, "live.members.tell_apart")
    master.do("live.members.link", person=new.person, other=old.person)
    press(master, "live.members.unlink")
    assert new.edit(old.character).do("characters.sheet.rename", value="Mine").app.ui.error == NOT_YOURS
    assert master.members == ["Ann", "Bob", "Ann (2)"]


@pytest.mark.parametrize("is_away", [False, True])
def test_a_gift_is_taken_back_and_given_again(is_away):
    master = Network().phone().gather("Vera").go_live()
    [vera] = master.party
    ann, bob = (master.network.phone().join_table(master.invite, name) for name in ("Ann", "Bob"))
    master.do("live.members.give", character=vera, person=ann.person)
    ann.edit(vera).do("characters.sheet.rename", value="Vera Vane")
    press(master.set_signal(not is_away).go("campaign"), "live.members.take_back")
    for number in range(4):
        ann.edit(vera).do("characters.sheet.rename", value=f"Too late {number}")
    send(ann, batch_from(ann, renaming(ann, vera, "Backdated", clock=3)))
    master.set_signal(True).network.wait(20)
    assert master.names == ann.names == bob.names == ["Vera Vane"]
    assert ann.app.current.table.roller_id != vera
    master.do("live.members.give", character=vera, person=ann.person).network.wait(5)
    assert ann.go("table").roll().rolls[0].character == vera
    assert master.names == ["Vera Vane"]
    assert_in_step(master, ann, bob)


def test_a_character_who_is_brought_is_one_thing_with_their_notes_log_and_debts():
    [master] = table_of()
    master.do("campaign.settings.corruption", value="on")
    ann = master.network.phone().do("campaign.choosing.create", name="Solo", game="order-chaos")
    ann.do("campaign.settings.corruption", value="on").play_example("order-chaos", "Vera").type_pools(**WIN_BY_CHAOS)
    vera = ann.do("components.tracks.notes", holder=ann.character, value="Fears cheese").character
    ann.join_table(master.invite, "Ann", vera).roll()
    assert ann.names == master.names == ["Vera"]
    assert [roll.character for roll in ann.rolls] == [vera, vera]
    assert ann.app.library.notes(vera) == "Fears cheese"
    assert ann.app.library.world.prices_of(vera)
    assert "cheese" not in "".join(master.network.traffic)
    assert len(master.rolls) == 1
    assert ann.do("sharing.joining.leave").names == ["Vera"]
