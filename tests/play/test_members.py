"""Who is at a live table, and what gifts allow."""

import pytest

from counterpool.play.campaign.members import Members
from counterpool.play.campaign.membership import FOR_GOOD, DeviceReport, ListedMember, LiveSettings, Player, owned
from counterpool.play.campaign.permissions import Act, Permissions

MASTER, ANN, BO, NEW = (letter * 16 for letter in "fabc")
LISTED = {person: ListedMember("0" * 64, since) for since, person in enumerate([BO, ANN, NEW])}
LINKED = {(ANN, NEW): FOR_GOOD, (NEW, ANN): FOR_GOOD}
PLAYERS = {ANN: Player("Ann", "saga"), BO: Player("Bo", "saga"), NEW: Player("ann", "saga")}


def members(players=None, **settings):
    return Members(MASTER, LiveSettings(listed=LISTED, **settings), PLAYERS | (players or {}))


@pytest.mark.parametrize(
    ("table", "names"),
    [
        (members(), ["Bo", "Ann", "ann (2)"]),
        (members(links=LINKED), ["Bo", "ann"]),
        (members(links=LINKED, removed={NEW: "1"}), ["Bo", "Ann"]),
        (members(removed={ANN: "1"}), ["Bo", "ann"]),
        (members({BO: Player("Bo", "saga", left_on="phone")}), ["Ann", "ann (2)"]),
        (members({BO: Player("the HOST", "saga")}), ["the HOST (2)", "Ann", "ann (2)"]),
    ],
)
def test_who_is_listed_and_under_which_name(table, names):
    assert [table.names("The host", "Someone")[person] for person in table.playing] == names


@pytest.mark.parametrize(
    ("reports", "has_heard"),
    [
        ([], False),
        ([(2, "2026-06")], True),
        ([(1, "2026-06")], False),
        ([(1, "2025-01")], False),
        ([(2, "2026-06"), (1, "2026-05")], False),
        ([(2, "2026-06"), (1, "2025-01")], True),
    ],
)
def test_a_player_has_heard_once_every_device_that_they_still_use_has(reports, has_heard):
    devices = {str(number): DeviceReport(*report) for number, report in enumerate(reports)}
    table = members({ANN: Player("Ann", "saga", devices=devices)}, edition=2)
    assert (ANN not in table.unheard("", since="2026-03")) is has_heard


@pytest.mark.parametrize(
    ("gifts", "character", "clock", "may_change"),
    [
        ({("vera", NEW): FOR_GOOD}, "vera", 99, True),
        ({("vera", NEW): 50}, "vera", 50, True),
        ({("vera", NEW): 50}, "vera", 51, False),
        ({("vera", NEW): 0}, "vera", 0, False),
    ],
)
def test_a_gift_allows_changes_until_it_ends(gifts, character, clock, may_change):
    act = Act("changed", (character,), entity="character", clock=clock)
    assert Permissions("saga", MASTER, NEW, gifts).allows(act) is may_change


@pytest.mark.parametrize(
    ("links", "character", "may_change"),
    [
        (LINKED, owned("hero", ANN), True),
        (LINKED, "given-to-ann", True),
        (LINKED, "given-to-bo", False),
        (dict.fromkeys(LINKED, 50), owned("hero", ANN), False),
    ],
)
def test_a_new_phone_has_what_the_earlier_one_had_while_they_are_linked(links, character, may_change):
    gifts = {("given-to-ann", ANN): FOR_GOOD, ("given-to-bo", BO): FOR_GOOD}
    act = Act("changed", (character,), entity="character", clock=51)
    assert Permissions("saga", MASTER, NEW, gifts, links).allows(act) is may_change
