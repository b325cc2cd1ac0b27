"""What was stored and sent at a live table, frozen."""

import json
import subprocess
import sys

import pytest

from sitebuild.tools import ROOT
from support.live import Network
from support.samples import SAMPLES

LIVE = json.loads((SAMPLES / "live-1.json").read_bytes())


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


def test_someone_who_never_goes_live_loads_none_of_its_code():
    visit = "import sys; from support.tab import Tab; Tab().roll().go('campaign'); print(*sys.modules)"
    path = f"import sys; sys.path[:0] = [{str(ROOT / 'py')!r}, {str(ROOT / 'tests')!r}]; "
    loaded = subprocess.run([sys.executable, "-c", path + visit], capture_output=True, text=True, check=True).stdout
    assert "counterpool.app.screens.campaign.page" in loaded
    assert "counterpool.app.sync.session" not in loaded
    assert [name for name in loaded.split() if "live" in name.split(".")] == []
