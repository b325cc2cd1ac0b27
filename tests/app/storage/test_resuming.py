"""Where the app opens after a restore."""

import json

import pytest

from support.live import Network, assert_in_step, table_of
from support.samples import SAMPLES
from support.scenes import Table


def place_of(tab):
    table = tab.app.current.table
    return table.game.id, tab.app.current.campaign_id, table.scene, table.roller_id


def without(backup, *kinds):
    records = [record for record in backup["records"] if record["kind"] not in kinds]
    return json.dumps(backup | {"records": records}).encode()


def in_a_scene(game="fringe"):
    master, ann = table_of("Ann", game=game)
    master.start_scene()
    return master, ann.go("table").roll()


def with_a_campaign(name, game):
    return Table().do("campaign.choosing.create", name=name, game=game)


@pytest.mark.parametrize("game", ["order-chaos", "fringe"])
@pytest.mark.parametrize("lacking", [(), ("recent",), ("recent", "table")])
def test_a_players_new_phone_opens_in_the_scene_and_offers_to_reconnect(game, lacking):
    master, ann = in_a_scene(game)
    backup, person = without(ann.backup_json(), *lacking), ann.person
    ann.close()
    phone = master.network.phone().do("table.pools.game", value=game).go("saves").restore(backup)
    assert place_of(phone) == (game, master.app.current.campaign_id, master.scene, ann.character)
    assert phone.app.ui.route == "table"
    assert "Reconnect" in phone.bar
    assert not phone.is_online
    assert place_of(phone.restart()) == place_of(phone)
    assert phone.go_live().person == person
    assert_in_step(master, phone.go("table").roll())


@pytest.mark.parametrize(("name", "is_master"), [("backup-2-player.json", False), ("backup-2-live.json", True)])
def test_a_backup_of_the_last_release_opens_at_its_live_table(name, is_master):
    phone = Network().phone().go("campaign").restore((SAMPLES / name).read_bytes())
    current = phone.app.current
    assert current.membership.is_master == is_master
    assert current.scene.begun
    assert is_master or current.sheet.name == "Ann’s hero"
    assert "Reconnect" in phone.bar


def test_the_campaign_that_was_open_is_opened_though_another_is_newer():
    laptop = with_a_campaign("Heists", "fringe").play_example("fringe").start_scene()
    place = place_of(laptop)
    laptop.do("campaign.choosing.create", name="Later", game="order-chaos").do("table.pools.game", value="fringe")
    assert place_of(Table().restore(laptop.backup())) == place


def test_a_backup_that_does_not_say_opens_the_campaign_of_its_last_roll():
    master, _ = in_a_scene()
    master.do("live.hosting.disconnect").do("campaign.choosing.create", name="Later", game="fringe").go("table").roll()
    assert Table().restore(without(master.backup_json(), "recent")).app.current.campaign.name == "Later"


def test_a_used_phone_goes_to_the_live_table_whose_key_it_gains():
    master, ann = in_a_scene()
    phone = master.network.phone().do("campaign.choosing.create", name="Night City", game="fringe")
    assert place_of(phone.restore(ann.backup())) == place_of(ann)
    assert not phone.is_online


def test_a_phone_in_another_campaign_stays_there_and_offers_the_backups():
    laptop = with_a_campaign("Heists", "fringe").play_example("fringe").start_scene()
    phone = with_a_campaign("Mine", "order-chaos").restore(laptop.backup())
    assert phone.app.current.campaign.name == "Mine"
    assert place_of(phone.do(phone.app.ui.toast.do)) == place_of(laptop)


def test_a_phone_that_is_live_stays_at_its_table():
    master, bo = table_of("Bo", network=Network(seed=1))
    place = place_of(bo)
    assert place_of(bo.restore(in_a_scene()[1].backup())) == place
    assert_in_step(master, bo.go("table").roll())


def test_a_later_backup_takes_the_open_campaign_to_its_new_scene():
    laptop = with_a_campaign("Heists", "fringe").start_scene()
    phone = Table().restore(laptop.backup())
    assert phone.restore(laptop.start_scene("The vault").backup()).app.current.scene.name == "The vault"


def test_a_player_without_their_key_cannot_go_live_as_the_game_master():
    master, ann = in_a_scene()
    phone = master.network.phone().restore(without(ann.backup_json(), "seat")).go_live()
    assert "has a game master already" in phone.app.ui.error
    assert phone.app.library.memberships.campaign_ids() == []


def test_the_preview_counts_campaigns():
    laptop = with_a_campaign("Heists", "fringe").do("campaign.choosing.create", name="Later", game="fringe")
    assert "It adds 2 campaigns." in Table().upload("settings.saves.preview", laptop.backup()).text
