"""Honest phones to which something awkward happens: a failed read, a stale device, a restore, a second table."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

from counterpool.app.services.characters import CharacterService
from counterpool.play.campaign.character import Trait, TraitKind
from counterpool.play.table.witness import Trust
from counterpool.rules.talents import Effect
from support.controls import buttons, press
from support.live import Network, assert_in_step, table_of


def test_one_failed_read_at_a_removal_keeps_the_removed_players_history():
    master, ann, eve = table_of("Ann", "Eve")
    eve.roll().roll()
    master.storage.failing = {"note"}
    master.do("live.hosting.disconnect").remove(eve.person)
    master.storage.failing = set()
    master.network.wait(60)
    assert (len(ann.rolls), ann.names) == (2, ["Ann’s hero", "Eve’s hero"])


def test_one_failed_read_at_connecting_does_not_strand_offline_rolls():
    master, ann = table_of("Ann")
    ann.do("live.hosting.disconnect").roll()
    ann.storage.failing = {"note"}
    ann.tap("live.hosting.go_live")
    ann.storage.failing = set()
    for _ in range(12):
        ann.roll()
    ann = ann.reload()
    master.network.wait(90)
    assert ann.bar.startswith("Live")
    assert len(master.rolls) == len(ann.rolls)


def test_a_failed_read_while_judging_again_is_tried_again():
    master, bob, eve = table_of("Bob", "Eve")
    master.set_signal(False).remove(eve.person)
    eve.roll()
    answer, failed = bob.storage.answer, []

    def fail_once(effect):
        if not failed and any(
            eve.person in each and each.startswith(f"in:{eve.person}") for each in effect.get("subjects", ())
        ):
            failed.append(effect)
            return {"trouble": "failed"}
        return answer(effect)

    bob.storage.answer = fail_once
    master.set_signal(True).network.wait(60)
    assert failed
    assert bob.rolls == master.rolls == []


def test_a_failed_read_while_sending_recovers_by_itself():
    master, ann = table_of("Ann")
    master.storage.failing = {"rowsAbout"}
    master.start_scene()
    master.storage.failing = set()
    master.network.wait(90)
    assert ann.app.current.scene.name == "The docks"


def test_removing_from_a_device_that_is_behind_keeps_what_the_other_device_had():
    master, ann, eve = table_of("Ann", "Eve")
    backup = master.backup()
    eve.roll().roll()
    laptop = master.network.phone().restore(backup)
    laptop.remove(eve.person).network.wait(30)
    assert len(master.rolls) == len(ann.rolls) == 2


def test_restoring_the_old_phones_backup_after_joining_again_doubles_nothing():
    master, old, bob = table_of("Ann", "Bob")
    master.do("campaign.settings.corruption", value="on")
    old.roll().edit(old.character).do("characters.sheet.give_in", stat="fight")
    backup, hero = old.backup(), old.character
    old.close()
    new = master.network.phone().join_table(master.invite, "Ann")
    press(master.go("campaign"), "live.members.link")
    before = master.shared_state(master.app.current.campaign_id)[0][hero]
    new.restore(backup).network.wait(30)
    new = new.reload()
    master.network.wait(30)
    assert master.shared_state(master.app.current.campaign_id)[0][hero] == before
    assert_in_step(master, new, bob)
    assert master.trust == new.trust == [Trust.WITNESSED]
    assert "amaged" not in new.bar + master.bar


def test_leaving_on_the_old_phone_does_not_unlist_the_new_one():
    master, old = table_of("Ann")
    new = master.network.phone().restore(old.backup()).open(master.invite)
    master.network.wait(5)
    old.do("sharing.joining.leave")
    new.open(master.invite).roll()
    assert new.bar.startswith("Live")
    assert master.members == ["Ann"]


def test_a_player_who_joined_while_the_game_master_was_away_loses_nothing_by_anothers_removal():
    master, ann, eve = table_of("Ann", "Eve")
    invite = master.invite
    master.do("live.hosting.disconnect")
    cat = master.network.phone()
    cat.join_table(invite, "Cat", cat.add_example("order-chaos", "Cat’s hero")).roll()
    master.remove(eve.person).network.wait(30)
    assert cat.app.current.membership.is_shut_out
    cat.join_table(master.invite, "Cat").network.wait(10)
    assert (len(ann.rolls), ann.members) == (1, ["Ann", "Cat"])
    assert_in_step(master, ann, cat)


def test_a_new_invite_from_a_stale_device_revokes_the_leaked_one():
    master, ann = table_of("Ann")
    backup = master.backup()
    leaked = master.replace_invite().replace_invite().secret
    master.close()
    laptop = master.network.phone().restore(backup).replace_invite()
    master.network.wait(60)
    assert ann.secret == laptop.secret != leaked


def test_a_reload_during_a_second_throw_does_not_brand_the_roll():
    master, ann = table_of("Ann")
    talent = Trait("luck", TraitKind.TALENT, "Lucky", 1, effect=Effect.PICKS)
    ann.app.get(CharacterService).save(ann.character, replace(ann.sheet, traits=(talent,), rolls=()))
    master.start_scene().call_for()
    ann.pick("luck").roll().do("components.second_throws.choose", pool="order", place=0)
    ann = ann.tap("components.second_throws.take", kind="picks").reload()
    master.network.wait(6)
    ann.do("components.second_throws.choose", pool="order", place=0).do("components.second_throws.take", kind="picks")
    master.network.wait(6)
    assert master.trust == [Trust.WITNESSED]


def test_a_gift_can_still_be_taken_back_at_the_next_table():
    master = Network().phone().gather("Vera").go_live()
    [vera] = master.party
    ann = master.network.phone().join_table(master.invite, "Ann")
    master.do("live.members.give", character=vera, person=ann.person)
    master.do("campaign.choosing.create", name="Season two", game="order-chaos")
    master.do("campaign.page.enlist", character=vera).go_live()
    ann.join_table(master.invite, "Ann", vera).network.wait(5)
    assert buttons(master.go("campaign"), "live.members.take_back")
    press(master, "live.members.take_back")
    ann.edit(vera).do("characters.sheet.rename", value="Still mine").network.wait(10)
    assert ann.names == master.names == ["Vera"]


def test_a_character_brought_back_to_the_first_campaign_is_the_same_for_all():
    master, ann, bob = table_of("Ann", "Bob")
    invite, hero = master.invite, ann.character
    master.do("campaign.choosing.create", name="One-shot", game="order-chaos").go_live()
    ann.join_table(master.invite, "Ann", hero)
    ann.edit(hero).do("characters.sheet.rename", value="Changed in the one-shot").do("live.hosting.disconnect")
    master.open(invite).do("campaign.page.enlist", character=hero).network.wait(30)
    assert bob.names == master.names
    assert_in_step(master, bob)


def test_a_damaged_batch_at_a_removal_is_not_cut_from_everyone():
    master, ann, eve = table_of("Ann", "Eve")
    eve.roll()
    [row] = [row for row in master.storage.facts if row["place"]]
    master.storage.damage(row)
    master.remove(eve.person).network.wait(40)
    assert len(ann.rolls) == 1


def test_a_stale_device_of_the_game_masters_adds_nothing_that_is_dated_after_the_removal(monkeypatch):
    master, eve = table_of("Eve")
    laptop = master.network.phone().restore(master.backup()).open(master.invite)
    master.set_signal(False).remove(eve.person)
    later = (datetime.now(UTC) + timedelta(minutes=5)).isoformat(timespec="seconds")
    monkeypatch.setattr(eve.app.library.store.ledger, "_now", lambda: later)
    assert eve.roll().rolls == laptop.rolls
    master.set_signal(True).network.wait(30)
    assert master.rolls == laptop.rolls == []
