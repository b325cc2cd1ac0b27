"""Corruption's price follows from the log, so nothing but paying or waiving it takes it away."""

import re

import pytest

from support.controls import buttons, press
from support.tab import Tab

CHAOS_DOMINATES = "111/11/6 v 1"
ORDER_DOMINATES = "6/1/1 v 1"
PAY, WAIVE = "components.debts.take", "components.debts.waive"


@pytest.fixture
def tab():
    return Tab().do("campaign.settings.corruption", value="on").play_example("order-chaos")


def house_rules(**changes):
    tab = Tab().do("games.editor.begin", game="order-chaos")
    for field, value in changes.items():
        tab.do("games.editor.change", path=f"corruption.{field}", value=value)
    tab.do("games.editor.save").do("campaign.settings.corruption", value="on")
    return tab.play_example(tab.app.current.game.id)


def secret_roll(tab):
    return tab.do("table.pools.side", value="player").type_pools(order="111", stat="11", chaos="6")


def test_there_is_no_price_without_the_rule():
    assert Tab().play_example("order-chaos").type_dice(CHAOS_DOMINATES).debts == []


@pytest.mark.parametrize(
    "meanwhile",
    [
        Tab.restart,
        Tab.reload,
        lambda tab: tab.type_dice(ORDER_DOMINATES),
        lambda tab: tab.do("sharing.received.table_game").go("table"),
        lambda tab: tab.do("table.pools.game", value="fringe").do("table.pools.game", value="order-chaos"),
        lambda tab: tab.choose_roller("").choose_roller(tab.character),
        lambda tab: press(tab, PAY).undo(),
        lambda tab: press(tab, WAIVE).restart().undo(),
    ],
    ids=["restart", "reload", "roll", "rules", "game", "seat", "undone payment", "undone waiver"],
)
def test_the_price_stays_on_offer(tab, meanwhile):
    tab = meanwhile(tab.type_dice(CHAOS_DOMINATES))
    assert "The detective gives in: −1 Order, +1 Chaos" in tab.text
    assert tab.sheet.pools == {"order": 3, "chaos": 0}
    assert press(tab, PAY).sheet.pools == {"order": 2, "chaos": 1}
    assert buttons(tab.restart(), PAY) == []


def test_a_waived_price_is_gone_and_costs_nothing(tab):
    tab = press(tab.type_dice(CHAOS_DOMINATES), WAIVE).restart()
    assert tab.debts == []
    assert tab.sheet.pools == {"order": 3, "chaos": 0}


def test_giving_in_on_the_sheet_pays_what_is_owed(tab):
    tab.type_dice(CHAOS_DOMINATES).edit(tab.character).do("characters.sheet.give_in")
    assert tab.debts == []
    assert tab.sheet.pools == {"order": 2, "chaos": 1}


def test_several_debts_show_as_several(tab):
    tab.type_dice(CHAOS_DOMINATES).type_dice(CHAOS_DOMINATES)
    assert len(buttons(tab, PAY)) == 2
    assert len(buttons(press(tab, PAY), PAY)) == 1


def test_a_paid_price_keeps_its_place_so_that_a_double_tap_pays_no_other(tab):
    tab.type_dice(CHAOS_DOMINATES).type_dice(CHAOS_DOMINATES).type_dice(ORDER_DOMINATES)
    rows = re.findall('id="debt-[^"]*"', tab.regions["screen"])
    assert re.findall('id="debt-[^"]*"', press(tab, PAY).regions["screen"]) == rows
    assert tab.type_dice(ORDER_DOMINATES).regions["screen"].count('id="debt-') == 1


def test_a_copy_is_redeemed_no_further_than_its_original():
    tab = house_rules(lost="2")
    tab.edit(tab.character).do("characters.sheet.give_in").do("characters.sheet.give_in")
    friend = Tab(tab.shared("components.share.character", character=tab.character)).do(
        "sharing.imported_characters.keep"
    )
    tab.do("characters.page.duplicate", character=tab.character)
    for device in (tab, friend.edit(friend.app.current.table.roller_id)):
        device.do("characters.sheet.redeem").do("characters.sheet.redeem")
        assert device.app.library.character(device.app.ui.opened).pools["order"] == 3


def test_one_price_paid_in_two_tabs_is_paid_once(tab):
    other = tab.type_dice(CHAOS_DOMINATES).restart()
    press(tab, PAY)
    press(other, PAY)
    assert tab.restart().sheet.pools == {"order": 2, "chaos": 1}


def test_completing_an_earlier_secret_roll_brings_its_price(tab):
    earlier = secret_roll(tab).app.current.roll.id
    tab = tab.roll().restart().choose_roller("").go("log")
    assert tab.debts == []
    tab.do("log.page.reopen", roll=earlier).do("table.real.complete")
    tab.do("table.real.typed", pool="pain", value="1").do("table.real.use")
    assert tab.debts == [earlier]
    assert press(tab, PAY).sheet.pools == {"order": 2, "chaos": 1}


def test_the_price_goes_when_the_verdict_is_corrected(tab):
    secret_roll(tab).do("table.secret.ask_verdict").do("table.secret.announce", outcome="success", dominant="chaos")
    assert len(tab.debts) == 1
    tab.do("table.secret.ask_verdict").do("table.secret.announce", outcome="success", dominant="pain")
    assert tab.debts == tab.restart().debts == []


def test_redemption_gives_back_only_what_was_lost():
    tab = house_rules(lost="2")
    tab.edit(tab.character)
    orders = [
        tab.do(f"characters.sheet.{move}").sheet.pools["order"] for move in ("give_in", "give_in", "redeem", "redeem")
    ]
    assert orders == [1, 0, 1, 3]


def test_a_game_whose_stat_pool_loses_starts_nobody_fallen():
    tab = house_rules(loses="stat")
    assert tab.app.ui.toast.fall is None
    press(tab.type_dice(CHAOS_DOMINATES), PAY)
    assert tab.sheet.stats == {"Power": 1, "Reserves": 2, "Finesse": 3}
