"""What was stored and sent at a live table, frozen."""

import copy
import json
import subprocess
import sys
from collections import Counter

import pytest

from counterpool.play.table.witness import Trust
from sitebuild.tools import ROOT
from support.live import Network, assert_in_step
from support.samples import SAMPLES
from support.storage import Storage

LIVE = json.loads((SAMPLES / "live-1.json").read_bytes())
OLD_TABLE = json.loads((SAMPLES / "saves-2-live.json").read_bytes())


def assert_has_the_evening(phone):
    assert phone.app.current.campaign.name == "Night City"
    assert "Ann’s hero" in phone.names
    assert ["Witnessed" in item for item in phone.go("campaign").feed] == [True, True]


@pytest.mark.parametrize("name", ["live-1.json", "live-2.json"])
def test_a_frozen_invite_and_its_messages_give_the_evening(name):
    frozen = json.loads((SAMPLES / name).read_bytes())
    phone = Network().phone().join_table(frozen["invite"], "Bob")
    for message in frozen["messages"]:
        phone.hear(message=message)
        phone.network.wait(0.1)
    phone.network.wait(5)
    assert_has_the_evening(phone)


def test_a_frozen_backup_makes_a_game_master_who_can_tell_it_all():
    network = Network()
    master = network.phone().restore((SAMPLES / "backup-2-live.json").read_bytes()).open(LIVE["invite"])
    assert master.app.current.membership.is_master
    assert_has_the_evening(network.phone().join_table(LIVE["invite"], "Bob"))


def upgraded(network, name):
    """A phone with the saves of one of a table of three, as the first live protocol left them."""
    storage, saves = Storage(), copy.deepcopy(OLD_TABLE[name])
    for row in saves["facts"]:
        storage.add(row)
    storage.records, storage.notes = {record["id"]: record for record in saves["records"]}, saves["notes"]
    return network.phone(storage=storage)


@pytest.fixture
def old_table():
    network = Network(seed=9)
    phones = [upgraded(network, name) for name in ("master", "ann", "eve")]
    network.wait(15)
    return phones


def test_a_table_of_the_first_protocol_plays_on_with_its_keys_gifts_and_invite(old_table):
    master, ann, eve = old_table
    assert sorted(master.members) == ["Ann", "Eve"]
    assert len(master.rolls) == 4  # One of Ann's had not been sent.
    assert master.app.library.name(ann.go("table").roll().rolls[-1].character) == "Vera"
    bob = master.network.phone().join_table(OLD_TABLE["invite"], "Bob")
    master.network.wait(10)
    assert_in_step(master, ann, eve, bob)
    assert master.distrusted == []
    for phone in (master, bob):
        assert Counter(phone.trust) == {Trust.WITNESSED: 3, Trust.UNWITNESSED: 1, Trust.LATE: 1, Trust.WITHHELD: 1}
        assert phone.go("log").regions["screen"].count('class="trust bad">Never shown') == 1


def test_a_member_of_the_first_protocol_is_removed_and_one_who_updates_later_needs_no_link():
    network = Network(seed=9)
    master, eve = upgraded(network, "master"), upgraded(network, "eve")
    master.remove(eve.person)
    eve.go("table").roll()
    ann = upgraded(network, "ann")
    network.wait(20)
    assert (master.members, master.unheard, len(master.rolls)) == (["Ann"], [], 4)
    assert_in_step(master, ann)


def test_a_phone_of_the_first_protocol_is_named_as_needing_to_update():
    network = Network(seed=9)
    ann = upgraded(network, "ann")
    network.wait(2)
    ann.hear(message=OLD_TABLE["heartbeat"])
    network.wait(2)
    assert "Game master has an older Counterpool" in ann.bar
    assert {json.loads(line.split(" ", 2)[2])["format"] for line in network.traffic} == {2}  # which it calls newer


def test_someone_who_never_goes_live_loads_none_of_its_code():
    visit = "import sys; from support.tab import Tab; Tab().roll().go('campaign'); print(*sys.modules)"
    path = f"import sys; sys.path[:0] = [{str(ROOT / 'py')!r}, {str(ROOT / 'tests')!r}]; "
    loaded = subprocess.run([sys.executable, "-c", path + visit], capture_output=True, text=True, check=True).stdout
    assert "counterpool.app.screens.campaign.page" in loaded
    assert "counterpool.app.sync.session" not in loaded
    assert [name for name in loaded.split() if "live" in name.split(".")] == []
