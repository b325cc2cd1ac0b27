import re

import pytest

from counterpool.app.runtime.jobs import REMEMBERED
from counterpool.play.table.roll import Source
from support.tab import Tab, event


def fringe(*terms):
    tab = Tab("game=fringe")
    for name, number in terms:
        tab.do("table.terms.add", name=name, number=number)
    return tab


def test_terms_never_cancel_and_survive_a_reload():
    tab = fringe(("Agility", "+1"), ("Dark", "−2"), ("Rope", "2"))
    assert tab.fragment == "game=fringe&success=3&failure=2"
    for again in (tab.reload(), Tab(tab.fragment, tab.storage), Tab("", tab.storage)):
        assert again.terms == [("Agility", 1), ("Rope", 2), ("Dark", -2)]


def test_a_term_can_change_sides_and_its_removal_be_undone():
    tab = fringe(("Rope", "2")).edit_term("Rope").do("table.terms.change", name="Frayed rope", number="-1")
    assert tab.sizes == (0, 1)
    assert tab.edit_term("Frayed rope").do("table.terms.remove").sizes == (0, 0)
    assert tab.undo().sizes == (0, 1)


def test_setting_a_size_uses_unnamed_dice_before_it_shrinks_terms():
    tab = fringe(("Agility", "1"), ("Rope", "2"))
    assert tab.do("table.terms.total", pool="success", value="5").app.current.setup.dice["success"] == 2
    assert tab.do("table.terms.total", pool="success", value="2").terms == [("Agility", 1), ("Rope", 1)]
    assert "Took dice from Rope" in tab.text


@pytest.mark.parametrize("value", ["-1", "2.5", "", "lots", "101"])
def test_a_bad_size_is_refused_and_the_set_up_stays(value):
    tab = Tab().do("table.pools.size", pool="pain", value=value)
    assert tab.sizes == (3, 3, 2, 5)
    assert "Pain must be a whole number from 0 to 100" in tab.text


@pytest.mark.parametrize(
    ("link", "cause"),
    [
        ("game=chess", "no game “chess”"),
        ("game=fringe&luck=2", "“luck”"),
        ("pain=-4", "“-4”"),
        ("roll.nmae=x", "roll.name"),
    ],
)
def test_a_bad_link_is_refused_and_the_set_up_stays(link, cause):
    tab = fringe(("Rope", "2")).open(link)
    assert tab.terms == [("Rope", 2)]
    assert tab.fragment == "game=fringe&success=2&failure=0"
    assert cause in tab.app.ui.error


def test_terms_cannot_overfill_a_pool():
    tab = fringe(("Giant", "100"), ("Club", "1"))
    assert tab.sizes == (100, 0)
    assert "101 dice" in tab.app.ui.error


def test_dominance_is_explained_when_it_first_happens_and_not_before():
    tab = Tab()
    assert "+1 Chaos: success 81% → 85%" in tab.text
    assert not re.search("dominates|crowned", tab.text)
    assert "The crowned pool has the highest dice." in tab.roll().text
    assert "crowned" not in tab.restart().roll().text
    assert "+1 Chaos: success 81% → 85% dominates 8% → 17%" in tab.text


def test_fringe_opens_on_the_thiefs_terms_which_give_way_to_ones_own():
    tab = Tab().do("table.pools.game", value="fringe")
    assert (tab.terms, tab.sizes) == ([("Agility", 1), ("Acrobatics", 3), ("Rope", 2), ("Cliff", -3)], (6, 3))
    assert tab.add_term("Wits", "2").terms == [("Wits", 2)]
    tab.do("table.pools.clear").do("table.pools.game", value="order-chaos")
    assert tab.do("table.pools.game", value="fringe").terms == []


def test_a_result_stays_as_it_was_when_controls_change():
    tab = Tab().type_dice("342/163/61 vs 21343")
    tab.do("table.pools.size", pool="pain", value="9").do("campaign.settings.setting", value="noir")
    assert "Success by 1 3 hits against 2" in tab.reload().text
    assert "Stat dominates. Natural aptitude decided it." in tab.text
    assert "at least this good had a chance of 61.3%" in tab.text


def test_hiding_the_odds_hides_every_chance():
    tab = Tab().roll().do("components.preferences.odds", value="")
    assert "%" not in tab.text
    assert "%" not in tab.go("log").text


def test_empty_pools_roll_no_dice():
    assert (
        "Success on a tie 0 hits against 0 No dice were rolled. No pool dominates."
        in Tab("game=order-chaos").roll().text
    )


def test_real_and_rolled_pools_mix():
    tab = Tab().do("table.real.begin")
    for face in ("6", "2", "", "1"):
        tab.do("table.real.tap", pool="stat", face=face)
    roll = tab.do("table.real.use").app.current.roll
    assert roll.faces["stat"] == (6, 1)
    assert len(roll.faces["pain"]) == 5
    assert roll.source == Source.MIXED


def test_more_or_fewer_faces_than_the_set_up_has_are_pointed_out():
    tab = Tab("game=fringe&success=6&failure=3")
    assert "You gave" not in tab.type_dice("1, 2, 3, 3, 4, and 5 vs 2, 2 and 6").text
    assert "You gave 5 faces for Success, where the set-up has 6." in tab.type_dice("12334 v 226").text


def test_large_odds_give_way_to_a_roll_and_to_new_inputs():
    def every_pool(size):
        return [event("table.pools.size", pool=pool, value=size) for pool in ("order", "stat", "chaos", "pain")]

    tab = Tab()
    reply = tab.exchange(*every_pool("100"))
    assert reply["busy"]
    tab.without_working(*tab.answers_to(reply), event("table.rolling.roll"))
    assert "hits against" in tab.text
    assert tab.app.ui.jobs.runnable
    tab.without_working(*every_pool("0"))
    assert not tab.app.ui.jobs.runnable


def test_remembered_odds_are_bounded():
    tab = Tab("game=order-chaos&order=1")
    for size in range(REMEMBERED):
        assert "%" in tab.do("table.pools.size", pool="pain", value=size).text
    assert len(tab.app.ui.jobs._finished) == REMEMBERED


def test_the_first_term_replaces_the_starting_dice():
    assert Tab().do("table.pools.game", value="fringe").do("table.terms.add", name="Rope", number="2").sizes == (2, 0)


def test_named_terms_that_a_link_displaces_can_be_had_back():
    tab = Tab("game=fringe&success=5", fringe(("Rope", "2")).storage).do("table.terms.total", pool="failure", value="1")
    assert tab.undo().restart().terms == [("Rope", 2)]


def test_a_tap_meant_for_a_bad_link_rolls_nothing():
    tab = Tab().run(event("shell.nav.arrive", fragment="sucess=4"), event("table.rolling.roll"))
    assert tab.app.current.roll is None
