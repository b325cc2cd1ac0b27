"""Saves of format 2, in which a game's first campaign had no id, and held whatever named no other."""

import copy
import json
import re

import pytest

from support.samples import SAMPLES
from support.scenes import Table
from support.storage import Storage

SAVES = json.loads((SAMPLES / "saves-2.json").read_bytes())
BACKUP = (SAMPLES / "backup-2-unnamed-campaigns.json").read_bytes()  # of the same saves
AS_LAST_SEEN = {
    "Mondays": ["Ann", "Guard"],
    "Fridays": ["Zed"],
    "fringe": ["The bridge", "The wall", "Vex"],
}


def updated(saves=SAVES, trouble=""):
    storage = Storage()
    storage.trouble = trouble
    storage.records = copy.deepcopy(saves["records"])
    for row in saves["facts"]:
        storage.add(row)
    return Table(storage=storage)


def restored():
    return Table().restore(BACKUP)


def campaign_ids(tab):
    return {each.name or each.game: key for key, each in tab.app.library.campaigns.all().items()}


def names_in(tab, campaign_id):
    library = tab.app.library
    campaigns, game = library.campaigns, library.games.need(library.campaigns.get(campaign_id).game)
    held = [*campaigns.party_ids(campaign_id, game), *campaigns.saved_opponent_ids(campaign_id, game)]
    challenges = campaigns.challenges(campaign_id, game).values()
    return sorted([*map(library.name, held), *(request.setup.name for request in challenges)])


def game_rolls_in(recap):
    """A recap's table rows, less the roll of notation, which format 2 kept in no game's recap."""
    rows = (line for line in recap.splitlines() if line.startswith("|") and "2d6" not in line)
    return [re.sub(r"\w+ against ", "", row) for row in rows]  # It did not give the stat beside an opponent.


@pytest.mark.parametrize("device", [updated, restored])
def test_everything_is_in_the_campaign_where_it_was_last_seen(device):
    tab = Table(storage=device().storage)
    assert {name: names_in(tab, key) for name, key in campaign_ids(tab).items()} == AS_LAST_SEEN
    for name, key in campaign_ids(tab).items():
        recap = tab.do("campaign.choosing.choose", value=key).recap("campaign")
        assert game_rolls_in(recap) == game_rolls_in(SAVES["recaps"][name]) != []
    assert len(tab.debts) == 1


def test_the_campaign_that_was_open_is_still_open():
    tab = updated()
    assert tab.app.current.campaign_id == campaign_ids(tab)["fringe"]
    assert tab.do("table.pools.game", value="order-chaos").app.current.campaign.name == "Fridays"


def test_it_happens_once():
    tab = updated()
    facts = list(tab.storage.facts)
    assert tab.restart().storage.facts == facts


def test_two_devices_that_migrate_the_same_saves_agree():
    laptop, phone = updated(), restored()
    assert {row["id"] for row in laptop.storage.facts} == {row["id"] for row in phone.storage.facts}
    assert campaign_ids(laptop) == campaign_ids(phone)
    assert not laptop.would_gain_from(phone.backup())


def test_two_peoples_first_campaigns_never_merge():
    tab = updated()
    ours = campaign_ids(tab)
    tab.restore((SAMPLES / "backup-2.json").read_bytes())
    assert {name: names_in(tab, key) for name, key in ours.items()} == AS_LAST_SEEN
    assert len(tab.app.library.campaigns.all()) > len(ours)
    assert tab.app.library.entities.contested() == []


def test_the_old_backup_moves_nobody_back():
    tab = updated()
    [vex] = tab.app.current.party_ids
    tab.do("campaign.choosing.create", name="Heists", game="fringe").do("campaign.page.enlist", character=vex)
    assert names_in(tab.restore(BACKUP), campaign_ids(tab)["Heists"]) == ["Vex"]
    assert tab.app.library.entities.contested() == []


def test_replies_that_were_on_their_way_reach_their_own_campaigns():
    tab = updated().paste(*SAVES["replies"])
    ids = campaign_ids(tab)
    assert {roll.setup.who: roll.context.campaign for roll in tab.rolls[-2:]} == {
        "Bo": ids["Mondays"],
        "Eve": ids["fringe"],
    }
    [scene] = tab.app.library.campaigns.scene_ids(ids["Mondays"])
    assert [foe.clock.filled for foe in tab.app.library.campaigns.foes(scene).values()] == [3]


@pytest.mark.parametrize("on_two_devices", [False, True])
@pytest.mark.parametrize("oldest_first", [False, True])
def test_backups_from_before_and_after_a_campaign_got_its_id_give_one_campaign(oldest_first, on_two_devices):
    first, second = ((SAMPLES / f"backup-2-{when}-a-scene.json").read_bytes() for when in ("before", "after"))
    if not oldest_first:
        first, second = second, first
    tab = Table().restore(first).restore(Table().restore(second).backup() if on_two_devices else second)
    [campaign_id] = tab.app.library.campaigns.all()
    assert names_in(tab, campaign_id) == ["Ann", "Bob"]
    assert [roll.context.campaign for roll in tab.rolls] == [campaign_id] * 2
    assert tab.app.library.entities.contested() == []


def test_saves_that_open_late_are_migrated_without_the_work_done_meanwhile():
    tab = updated(trouble="slow").play_example("order-chaos", "Newcomer").roll()
    tab.storage.trouble = ""
    later = tab.sync().restart()
    assert {name: names_in(later, key) for name, key in campaign_ids(later).items()} == AS_LAST_SEEN
    assert later.sheet.name == "Newcomer"
    assert later.rolls == [*updated().rolls, tab.app.current.roll]
