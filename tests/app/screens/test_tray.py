"""What the tray and the dock show."""

import re
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from counterpool.app.runtime.effects import PageEffect
from counterpool.app.shell.addresses import page_effects
from counterpool.app.storage.writer import FactWriter
from counterpool.play.facts.fact import Retracted, Struck, subjects
from counterpool.words.numbers import percent
from support.controls import buttons, press
from support.live import table_of
from support.tab import Tab


def in_the_tray(tab):
    return re.search(r'id="result".*?</section>', tab.regions["screen"], re.S)[0]


def test_the_pool_that_dominates_is_crowned_and_why_names_the_die():
    tray = in_the_tray(Tab().type_dice("342/163/61 vs 21343"))
    assert re.findall(r'dominant">\s*<p><b><bdi>(\w+)', tray) == ["Stat"]
    assert "Stat’s next die is 3 and Chaos’s is 1" in tray


def test_plain_dice_are_a_tap_away_and_typed_ones_roll_from_the_search():
    tab = press(Tab(), "components.notation.pick_up")
    assert press(tab, "components.notation.throw", -2).rolls[-1].setup.notation.id == "d20"
    tab.do("table.picker.begin").do("table.picker.search", value="2D6 + 3")
    assert press(tab, "components.notation.throw").rolls[-1].setup.notation.id == "2d6+3"
    assert not buttons(
        tab.do("table.picker.begin").do("table.picker.search", value="blades"), "components.notation.throw"
    )


def test_each_die_has_its_own_shape():
    tab = Tab().do("components.notation.throw", dice="d4+d6+d8+d10+d12+d20")
    assert re.findall(r'class="die (\w+)', in_the_tray(tab)) == ["d4", "d6", "d8", "d10", "d12", "d20"]


def test_the_last_few_rolls_are_a_tap_away_after_a_restart():
    tab = Tab(storage=Tab().type_dice("111/111/11 vs 66666").type_dice("666/666/66 vs 11111").storage, wide=True)
    assert len(buttons(tab, "table.tray.show")) >= 1
    assert "Success by 8" in in_the_tray(press(tab, "table.tray.show", nth=-1))


def test_a_newcomer_is_told_what_to_do():
    assert (
        "Tap Roll to throw these dice. A 4, 5 or 6 is a hit. You succeed with more hits than the Failure dice."
        in Tab("game=fringe").text
    )


@given(st.fractions(Fraction(1, 100), Fraction(99, 100), max_denominator=2000), st.sampled_from([0, 1, 2]))
def test_each_figure_is_rounded_by_itself(chance, places):
    assert abs(Fraction(percent(chance, places).removesuffix("%")) - 100 * chance) <= Fraction(1, 2 * 10**places)
    assert percent(Fraction(271, 600), 2) == "45.17%"


def test_giving_in_moves_the_balance_and_a_fall_can_be_undone():
    tab = Tab().play_example("order-chaos")
    tab.edit(tab.character).do("characters.sheet.give_in")
    assert "Order 2 Chaos 1" in tab.go("table").text
    tab.edit(tab.character).do("characters.sheet.give_in").do("characters.sheet.give_in")
    assert tab.app.ui.toast.fall.who == "The detective"
    assert tab.undo().app.ui.toast.fall is None
    assert tab.sheet.pools == {"order": 1, "chaos": 2}


def test_a_fall_is_an_event_on_every_phone():
    master, ann, bob = table_of("Ann", "Bob")
    ann.edit(ann.character)
    for _ in range(3):
        ann.do("characters.sheet.give_in")
    master.network.wait(2)
    for phone in (master, ann, bob):
        assert phone.app.ui.toast.fall.who == "Ann’s hero"


def fell(phone):
    phone.edit(phone.character)
    for _ in range(3):
        phone.do("characters.sheet.give_in")
    phone.network.wait(2)


def test_anothers_fall_is_announced_once_and_does_not_offer_ones_own_undo():
    _, ann, bob = table_of("Ann", "Bob")
    bob.edit(bob.character).do("characters.sheet.give_in")
    fell(ann)
    assert bob.app.ui.toast.fall.who == "Ann’s hero"
    assert not bob.app.ui.toast.step
    assert ann.app.ui.toast.step
    assert [sum("has fallen" in said for said in phone.said) for phone in (ann, bob)] == [1, 1]


def test_a_fall_that_is_undone_leaves_every_phone():
    master, ann = table_of("Ann")
    fell(ann)
    ann.undo().network.wait(2)
    assert "Play on" not in master.text


def test_a_fall_waits_behind_a_dialog():
    _, ann, bob = table_of("Ann", "Bob")
    bob.go("table").do("table.real.begin")
    fell(ann)
    assert "Play on" in bob.do("shell.nav.close").text
    assert "Play on" not in bob.do("shell.nav.dismiss").text


def within_reach(tab):
    return [button.data["roll"] for button in buttons(tab, "table.tray.show")]


def test_the_last_few_rolls_are_those_of_the_campaign_in_play():
    tab = Tab(wide=True).roll().roll()
    first, second = (roll.id for roll in tab.rolls)
    assert within_reach(tab.do("table.pools.game", value="fringe")) == []
    assert within_reach(tab.do("table.pools.game", value="order-chaos")) == [second, first]
    for name in ("Night City", "Dawn"):
        tab.do("campaign.choosing.create", name=name, game="order-chaos")
    assert within_reach(tab.go("table")) == []


def test_the_last_few_rolls_include_notation_and_those_of_a_second_tab():
    tab = Tab(wide=True).do("components.notation.throw", dice="2d6")
    tab.restart().roll()
    assert within_reach(tab.sync().roll()) == [roll.id for roll in tab.rolls[::-1]]


def test_a_struck_roll_is_out_of_reach_until_that_is_undone():
    tab = Tab(wide=True).roll().roll()
    first, second = (roll.id for roll in tab.rolls)
    fact = tab.app.get(FactWriter).record(Struck(first))
    assert within_reach(tab.do("shell.nav.dismiss")) == [second]
    tab.app.get(FactWriter).record(Retracted(fact.id, subjects(fact.payload)))
    assert within_reach(tab.do("shell.nav.dismiss")) == [second, first]


def test_the_last_few_rolls_at_a_live_table_are_ones_own():
    _, ann, bob = table_of("Ann", "Bob")
    for phone in (ann, bob, ann):
        phone.go("table").roll().network.wait(3)
    assert len(ann.rolls) == 3
    ann.do("live.hosting.disconnect").tell("shell.news.device", changes={"wide": True})
    assert within_reach(ann.go("table")) == [ann.rolls[2].id, ann.rolls[0].id]


@pytest.mark.parametrize("game", ["blades", "fate", "vampire-5", "neon-city"])
def test_the_chance_beside_roll_is_the_one_in_the_log(game):
    tab = Tab().do("table.pools.game", value=game)
    for size in range(1, 7):
        tab.do("table.pools.size", pool=tab.app.current.game.pools[0].id, value=str(size))
        assert f"{percent(tab.app.current.setup.quick_success)} to succeed" in tab.text


def test_an_opponent_must_be_beaten_and_a_difficulty_only_met():
    tab = Tab("game=ubiquity")
    assert "more hits than the Opponent dice, or by meeting a difficulty." in tab.text
    assert tab.type_dice("2 1 vs 4 3").app.current.roll.outcome.id == "tie"


@pytest.mark.parametrize(
    ("choice", "value", "share"),
    [("setting", "noir", "result"), ("setting", "noir", "party"), ("skin", "pulp", "party")],
)
def test_what_is_shared_wears_its_own_skin(choice, value, share):
    tab = Tab().play_example("order-chaos").do(f"campaign.settings.{choice}", value=value).roll()
    link = tab.shared(f"components.share.{share}")
    assert Tab(link).go("table").app.call(page_effects)[PageEffect.SKIN] == {"skin": "felt"}
    for opened in (Tab(link), Tab(link, embedded=True)):
        assert opened.app.call(page_effects)[PageEffect.SKIN] == {"skin": value}
