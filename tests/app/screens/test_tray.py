"""What the tray and the dock show."""

import re
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from counterpool.formats.catalog import built_in
from counterpool.rules.scoring import deciding_dice
from counterpool.words.numbers import parts, percent
from support.controls import buttons, press
from support.live import table_of
from support.tab import Tab


def in_the_tray(tab):
    return re.search(r'id="result".*?</section>', tab.regions["screen"], re.S)[0]


@pytest.mark.parametrize(
    ("order", "pain", "compared"),
    [
        ((1, 6, 2), (5, 5), {"order": [1], "pain": [0]}),
        ((6, 3, 1), (2, 4, 6), {"pain": [2, 1], "order": [0, 1]}),
        ((6, 1), (6,), {"order": [0, 1], "pain": [0]}),
        ((4,), (), {"order": [0]}),
        ((), (), {}),
    ],
)
def test_dice_are_compared_until_two_differ(order, pain, compared):
    found = deciding_dice(built_in("order-chaos"), {"order": order, "stat": (), "chaos": (), "pain": pain})
    assert list(found.items()) == list(compared.items())


def test_the_die_that_decided_dominance_is_marked():
    tray = in_the_tray(Tab().type_dice("342/163/61 vs 21343"))
    assert re.findall(r'aria-label="(\d)[^"]*decided dominance', tray) == ["3"]
    assert tray.count('class="crown"') == 1


def test_each_die_has_its_own_shape():
    tab = Tab().do("table.notation.throw", dice="d4+d6+d8+d10+d12+d20")
    assert re.findall(r'class="die (\w+)', in_the_tray(tab)) == ["d4", "d6", "d8", "d10", "d12", "d20"]


def test_the_last_few_rolls_are_a_tap_away_after_a_restart():
    tab = Tab().type_dice("111/111/11 vs 66666").type_dice("666/666/66 vs 11111").restart()
    assert len(buttons(tab, "table.tray.show")) >= 1
    assert "Success by 8" in in_the_tray(press(tab, "table.tray.show", nth=-1))


def test_a_newcomer_is_told_what_to_do():
    assert (
        "tap Roll. A 4, 5 or 6 is a hit. You succeed with more hits than the Failure dice." in Tab("game=fringe").text
    )


@given(st.lists(st.integers(1, 400), min_size=2, max_size=6), st.sampled_from([0, 1]))
def test_the_parts_of_a_whole_add_up(weights, places):
    chances = [Fraction(weight + 30, sum(weights) + 30 * len(weights)) for weight in weights]
    shown = [Fraction(percent(part, places).removesuffix("%")) for part in parts(chances)]
    assert sum(shown) == 100
    assert all(abs(each - 100 * chance) < Fraction(1, 10**places) for each, chance in zip(shown, chances, strict=True))


@pytest.mark.parametrize("game", ["fringe", "blades", "trophy", "fate", "neon-city", "chronicles", "vampire-5"])
def test_the_outcomes_under_the_pools_add_up(game):
    screen = Tab().do("table.picker.choose", game=game).regions["screen"]
    keys = re.search(r'id="odds-keys".*?</p>', screen, re.S)[0]
    outcomes = re.findall(r'class="keyed[^%]*?(\d+)%', keys)
    assert sum(map(int, outcomes)) - keys.count("&lt;1%") == 100


def test_giving_in_moves_the_balance_and_a_fall_can_be_undone():
    tab = Tab().play_example("order-chaos")
    tab.edit(tab.character).do("characters.sheet.give_in")
    assert "Order 2 Chaos 1" in tab.go("table").text
    tab.edit(tab.character).do("characters.sheet.give_in").do("characters.sheet.give_in")
    assert tab.app.toast.fall.who == "The detective"
    assert tab.undo().app.toast.fall is None
    assert tab.sheet.pools == {"order": 1, "chaos": 2}


def test_a_fall_is_an_event_on_every_phone():
    master, ann, bob = table_of("Ann", "Bob")
    ann.edit(ann.character)
    for _ in range(3):
        ann.do("characters.sheet.give_in")
    master.network.wait(2)
    for phone in (master, ann, bob):
        assert phone.app.toast.fall.who == "Ann’s hero"
