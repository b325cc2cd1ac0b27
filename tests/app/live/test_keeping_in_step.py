"""Nothing is lost, whoever sleeps, reloads or comes late."""

import pytest

from support.live import Network, assert_in_step, table_of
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


def test_a_new_invite_shuts_out_the_old_one():
    master, ann, bob = table_of("Ann", "Bob")
    old = master.invite
    master.do("live.hosting.renew").do("live.hosting.use_relays", typed="wss://relay.example.org/mqtt")
    assert "This invite was replaced" in bob.bar
    assert "replaced this invite" in bob.open(old).app.ui.error
    person = ann.person
    assert ann.join_table(master.invite, "Ann").person == person
    ann.roll()
    bob.go("table").roll()
    stranger = master.network.phone().join_table(old, "Eve")
    assert master.rolls == ann.rolls != bob.rolls
    assert stranger.rolls == []
    assert ann.open(old).app.current.membership.invite == master.app.current.membership.invite


def play_at_random(network, phones, steps):
    """Gives the ids of the rolls that anyone was shown."""
    rng, shown = network.rng, set()
    islands = dict.fromkeys(range(len(phones)), 0)

    def delays(sender, receiver, message):
        sides = {islands[place] for place, phone in enumerate(phones) if phone in (sender, receiver)}
        copies = rng.choices([0, 1, 2], [2, 7, 1])[0] if len(sides) == 1 else 0
        return [rng.choice([0.01, 0.01, 0.3, 3]) * rng.random() for _ in range(copies)]

    network.delays = delays
    for step in range(steps):
        place = rng.randrange(len(phones))
        phone, chance = phones[place], rng.random()
        if chance < 0.01:
            islands = {each: rng.randrange(rng.choice([1, 1, 3])) for each in islands}
        elif chance < 0.03:
            phone.set_signal(rng.random() < 0.7)
        elif chance < 0.04:
            phones[place] = phone.reload()
        elif chance < 0.3:
            (act_as_master if place == 0 else act_as_player)(phone, rng, step)
        network.wait(0.2 * rng.random())
        shown |= {phone.app.current.roll.id for phone in phones if phone.app.current.roll}
    return shown


def act_as_master(phone, rng, step):
    chance, foes = rng.random(), list(phone.app.library.campaigns.foes(phone.app.current.table.scene))
    if chance < 0.15 or not foes:
        phone.tap("campaign.page.add_scene", title=f"Scene {step}", name="Boss", number="4", clock="8")
    elif chance < 0.5:
        phone.tap("scenes.calls.begin").tap("scenes.calls.call")
    elif chance < 0.7:
        phone.tap("components.tracks.fill", holder=foes[0], track="clock", boxes=rng.choice([-2, 1]))
    elif chance < 0.85:
        phone.tap("shell.undo.undo")
    else:
        character = rng.choice(phone.app.current.party_ids)
        phone.tap("characters.page.edit", character=character).tap("characters.sheet.rename", value=f"Name {step}")


def act_as_player(phone, rng, step):
    chance, character = rng.random(), phone.app.current.table.roller_id
    if chance < 0.6:
        phone.tap("shell.nav.go", view="table").tap("table.rolling.roll")
    elif chance < 0.7:
        phone.tap("shell.undo.undo")
    else:
        phone.tap("characters.page.edit", character=character)
        edits = [("rename", {"value": f"Name {step}"}), ("give_in", {}), ("redeem", {})]
        name, arguments = rng.choice(edits)
        phone.tap(f"characters.sheet.{name}", **arguments)


@pytest.mark.parametrize("seed", [1, *(pytest.param(seed, marks=pytest.mark.slow) for seed in (2, 3))])
def test_six_phones_agree_after_loss_repeats_reordering_and_partitions(seed):
    network = Network(seed)
    phones = list(table_of("Ann", "Bob", "Cat", "Dan", "Eve", network=network))
    phones[0].do("campaign.settings.corruption", value="on")
    shown = play_at_random(network, phones, 2000)

    network.delays = lambda *_: [0.01]
    for phone in phones:
        phone.set_signal(True)
    network.wait(60)
    assert len(shown) > 150
    assert shown <= {roll.id for roll in phones[0].rolls}
    assert_in_step(*phones)
    for phone in phones:
        assert phone.distrusted == []
        assert "False dice" not in phone.go("campaign").text
        assert not phone.app.library.entities.unreadable()
