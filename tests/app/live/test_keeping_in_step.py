"""Nothing is lost, whoever sleeps, reloads or comes late."""

import time

import pytest

from counterpool.app.screens.components.live_status import DAMAGED
from counterpool.play.campaign.shared import MAX_STAMP
from counterpool.play.facts.fact import clock_above_all
from support.live import Network, assert_in_step, lines_of_many_authors, table_of, wait_until_in_step
from support.scenes import WIN_BY_3


def test_offline_play_goes_on_and_merges_later():
    master, ann, bob = table_of("Ann", "Bob")
    master.start_scene(clock="12").call_for()
    ann.set_signal(False).type_pools(**WIN_BY_3)
    bob.type_pools(**WIN_BY_3)
    master.network.wait(7)
    assert ann.bar.startswith("Offline")
    ann.set_signal(True)
    master.network.wait(3)
    assert ann.levels(master.foe) == {"Clock": 6}
    assert_in_step(master, ann, bob)


def test_connecting_turns_into_offline_and_does_not_spin():
    [master] = table_of()
    again = master.reload()
    again.has_signal = False
    assert again.bar.startswith("Connecting")
    master.network.wait(9)
    assert again.bar.startswith("Offline")


def test_what_was_rolled_while_not_connected_goes_after_a_restart():
    master, ann = table_of("Ann")
    master.network.wait(30)
    ann = ann.do("live.hosting.disconnect").roll().reload().roll()
    assert ann.bar.startswith("Not connected")
    ann.do("live.hosting.go_live")
    master.network.wait(3)
    assert len(master.rolls) == 2
    assert_in_step(master, ann)


def test_a_reload_in_the_middle_of_a_roll_loses_nothing_else():
    master, ann = table_of("Ann")
    ann = ann.roll().tap("table.rolling.roll").reload()
    master.network.wait(6)
    assert "Never shown" in master.feed[0]
    assert ann.feed == master.feed
    assert_in_step(master, ann.roll())


def test_two_tabs_of_one_player_and_of_the_game_master():
    master, ann = table_of("Ann")
    master.start_scene(clock="12").call_for()
    master_too, ann_too = master.another_tab(), ann.another_tab()
    master.network.wait(2)
    ann.type_pools(**WIN_BY_3)
    ann_too.type_pools(**WIN_BY_3)
    master.network.wait(5)
    assert len(master.rolls) == 2
    assert master.levels(master.foe) == {"Clock": 3}  # The second answers the same call.
    assert master.distrusted == []
    assert_in_step(master, master_too, ann, ann_too)


def test_a_latecomer_has_everything_from_a_player_while_the_game_master_is_away():
    master, ann = table_of("Ann")
    master.start_scene().call_for()
    invite = master.invite
    ann.roll()
    master.set_signal(False)
    bob = master.network.phone().join_table(invite, "Bob")
    assert bob.app.current.scene.name == "The docks"
    assert bob.rolls == ann.rolls
    master.network.wait(30)
    assert "Witnessed" in bob.roll().feed[0]
    master.set_signal(True)
    master.network.wait(5)
    assert_in_step(master, ann, bob)


def test_storage_that_was_cleared_is_filled_again_from_the_table():
    master, ann = table_of("Ann")
    master.go("table").roll()
    ann.storage.clear()
    ann.roll()
    master.network.wait(20)
    assert len(ann.rolls) == 2
    assert_in_step(master, ann)


def test_the_game_master_moves_to_another_phone_by_backup():
    master, ann = table_of("Ann")
    assert "holds your keys" in master.go("saves").text
    backup = master.backup()
    master.start_scene()
    ann.roll()
    master.close()
    moved = (
        master.network.phone()
        .restore(backup)
        .do("campaign.choosing.choose", value=ann.app.current.membership.campaign)
        .go_live()
    )
    master.network.wait(3)
    moved.start_scene(title="Later")
    assert ann.app.current.scene.name == "Later"
    assert len(moved.rolls) == 1
    assert ann.distrusted == []
    assert_in_step(moved, ann)


@pytest.mark.parametrize("is_carried", [True, False], ids=["by the game master", "by their players"])
def test_characters_go_on_to_the_groups_next_campaign(is_carried):
    master, ann, bob = table_of("Ann", "Bob")
    heroes = {ann: ann.roll().character, bob: bob.character}
    made = ann.add_example("order-chaos", "Made at the table")
    master.do("campaign.choosing.create", name="Season two", game="order-chaos")
    for character in (*heroes.values(), made) if is_carried else ():
        master.do("campaign.page.enlist", character=character)
    master.go_live().start_scene()
    for phone, character in heroes.items():
        phone.join_table(master.invite, "Anybody", character).roll()
        assert phone.rolls[-1].character == character
    master.network.wait(10)
    assert ann.app.current.scene.name == "The docks"
    assert master.names == ann.names == bob.names == ["Ann’s hero", "Bob’s hero", "Made at the table"]
    assert_in_step(master, ann, bob)


def an_evening_with_a_damaged(kind, *, is_anothers):
    """Gives the game master, on whose phone a row from the third of ten rolls is damaged, and Ann, who is away."""
    master, ann = table_of("Ann")
    roller = ann if is_anothers else master.go("table")
    ann.set_signal(is_anothers)
    for _ in range(10):
        roller.roll()
    ann.set_signal(False)
    third = [row for row in master.storage.facts if row["place"]][2]
    [signature] = [row for row in master.storage.facts if row is not third and third["id"] in row["text"]]
    if kind == "signature":
        master.storage.damage(signature)
    else:
        master.storage.damage(third, "{" if kind == "fact" else third["text"].replace('"time":"20', '"time":"19'))
    return master, ann


@pytest.mark.parametrize("kind", ["signature", "fact", "digit"])
def test_a_damaged_batch_holds_up_no_other_and_is_mended_by_whoever_has_it(kind):
    master, ann = an_evening_with_a_damaged(kind, is_anothers=True)
    bob = master.network.phone().join_table(master.invite, "Bob")
    master.network.wait(10)
    assert len(bob.rolls) == 9
    assert DAMAGED in bob.bar
    ann.set_signal(True)
    master.network.wait(20)
    assert master.rolls == ann.rolls == bob.rolls
    assert DAMAGED not in bob.bar + master.bar


def test_the_facts_of_a_damaged_batch_that_nobody_else_has_are_signed_again():
    master, _ = an_evening_with_a_damaged("signature", is_anothers=False)
    bob = master.network.phone().join_table(master.invite, "Bob")
    master.network.wait(30)
    assert bob.rolls == master.rolls
    assert DAMAGED not in bob.bar


def test_signing_again_sends_nothing_that_was_private():
    master = Network().phone().gather("Zorblax")
    master.edit(master.party[0]).do("characters.sheet.rename", value="Vera").go_live()
    for row in master.storage.facts:
        if '"kind":"batch"' in row["text"]:
            master.storage.damage(row)
    bob = master.network.phone().join_table(master.invite, "Bob")
    master.network.wait(30)
    assert bob.names == ["Vera"]
    assert "Zorblax" not in "".join(master.network.traffic)


def test_damage_is_found_and_mended_even_if_nobody_asks_for_it():
    master, ann = an_evening_with_a_damaged("fact", is_anothers=True)
    ann.set_signal(True)
    master.network.wait(30)
    master = master.reload()
    master.network.wait(40)
    assert len(master.rolls) == 10


def test_a_phone_that_is_behind_says_so_even_after_the_other_has_gone():
    master, ann = table_of("Ann")
    master.network.delays = lambda sender, receiver, message: [] if '"rolled"' in message else [0.01]
    master.go("table").roll().network.wait(20)
    assert ann.bar.startswith("Behind")
    master.set_signal(False).network.wait(30)
    assert ann.bar.startswith("Behind")
    master.network.delays = lambda *_: [0.01]
    master.set_signal(True).network.wait(40)
    assert ann.bar.startswith("Live")
    assert len(ann.rolls) == 1


def bytes_to_catch_up(authors):
    """Gives the bytes that a newcomer costs at a table of so many authors, and those that one lost batch then does."""
    master, ann = table_of("Ann")
    ann.close()
    for line in lines_of_many_authors(ann, authors):
        master.hear(message=line)
    traffic = master.network.traffic
    traffic.clear()
    bob = master.network.phone().join_table(master.invite, "Bob")
    wait_until_in_step(master, bob)
    at_first = sum(map(len, traffic))
    master.hear(message=next(lines_of_many_authors(ann, 1, first=authors)))
    traffic.clear()
    wait_until_in_step(master, bob)
    assert len(bob.rolls) == authors + 1
    return at_first, sum(map(len, traffic))


@pytest.mark.long
def test_catching_up_costs_bytes_in_proportion_to_what_is_missing():
    (few, one_of_few), (many, one_of_many) = bytes_to_catch_up(300), bytes_to_catch_up(1500)
    assert many < 5.5 * few
    assert one_of_many < 2 * one_of_few < few / 10


@pytest.mark.parametrize("game", ["order-chaos", "fringe"])
def test_a_witnessed_roll_is_stored_in_two_and_a_half_kilobytes(game):
    master, ann, bob = table_of("Ann", "Bob", game=game)
    ann.roll()
    before = [len(phone.storage.facts) for phone in (master, ann, bob)]
    ann.roll()
    for phone, start in zip((master, ann, bob), before, strict=True):
        assert sum(len(row["text"]) for row in phone.storage.facts[start:]) <= 2500


def test_what_a_player_does_while_their_storage_is_slow_reaches_the_table():
    master, ann = table_of("Ann")
    ann.app.library.store.ledger.advance_to(clock_above_all(time.time()))
    assert ann.roll().rolls == master.rolls
    assert ann.app.library.clock < MAX_STAMP
