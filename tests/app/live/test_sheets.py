"""A roll's effects on sheets are the same on every phone, by link and at a live table."""

from support.controls import press
from support.groups import id_of
from support.live import assert_in_step, table_of
from support.scenes import Table
from support.sheets import make, marked, set_track, set_up, take_after


def everywhere(phones, character):
    assert_in_step(*phones)
    first, *others = (marked(phone, character) for phone in phones)
    assert all(other == first for other in others)
    return first


def test_a_push_and_a_resistance_are_marked_once():
    phones = _, ann, _ = table_of("Ann", "Bo", game="blades")
    set_up(ann.go("table"), picks=["prowl"], options=["push"]).roll()
    set_up(ann, "resistance", ["prowess"]).type_pools(dice="3 1").network.wait(10)
    assert everywhere(phones, ann.character) == {"stress": 5}
    assert marked(ann.reload(), ann.character) == {"stress": 5}


def test_an_assist_is_offered_and_paid_for_on_the_helpers_phone():
    phones = _, ann, bo = table_of("Ann", "Bo", game="blades")
    press(bo.go("table").do("components.helping.begin"), "components.helping.offer").network.wait(5)
    set_up(ann.go("table"), picks=["prowl"]).roll().network.wait(5)
    ann.roll().network.wait(10)
    assert [roll.setup.sizes["dice"] for roll in ann.rolls] == [3, 2]
    assert (everywhere(phones, ann.character), everywhere(phones, bo.character)) == ({}, {"stress": 1})


def test_a_fate_point_is_spent_on_dice_that_everyone_has_seen():
    phones = master, ann = table_of("Ann", game="fate")
    ann.go("table").roll().network.wait(5)
    before = master.rolls[0].margin
    take_after(ann, "option", "invoke").network.wait(5)
    assert master.rolls[0].margin == before + 2
    take_after(ann, "option", "reroll").network.wait(10)
    assert everywhere(phones, ann.character) == {"fate-points": 1}
    assert master.objections == []


def by_link(game, **sheet):
    master, ann = Table().do("campaign.choosing.create", name="Score", game=game), Table(seed=2)
    make(ann, game, **sheet)
    master.paste("#" + ann.shared("components.share.character", character=ann.character))
    ann.do("shell.nav.close").join(master.start_scene(number="1").call())
    return master, ann


def test_effects_agree_by_link_however_often_a_reply_is_pasted():
    master, ann = by_link("blades", values={"prowl": 2, "stress": 4})
    first = set_up(ann, "action", ["prowl"], ["push"]).type_pools(dice="5 1 1").send()
    second = set_up(ann, "resistance", ["prowess"]).type_pools(dice="2").send()
    master.paste(first, second).paste(second, first)
    assert marked(master, id_of(master, "Ann")) == marked(ann) == {"trauma": 1}
    assert master.objections == []


def test_an_invoke_after_the_reply_was_sent_follows_it():
    master, ann = by_link("fate", lines=[("aspects", "Bookish")])
    master.paste(ann.type_pools(dice="0 0 0 0").send())
    master.paste(take_after(ann, "option", "invoke").send())
    assert marked(master, id_of(master, "Ann")) == marked(ann) == {"fate-points": 2}
    assert [roll.margin for roll in master.rolls] == [1]


def test_a_roll_that_the_game_master_strikes_gives_its_stress_back_by_link():
    master, ann = by_link("blades", values={"prowl": 2})
    master.paste(set_up(ann, "action", ["prowl"], ["push"]).type_pools(dice="5 1 1").send())
    master.show_scene().do("scenes.results.show", roll=master.rolls[0].id).do("scenes.results.strike")
    assert marked(master, id_of(master, "Ann")) == marked(ann.join(master.call())) == {}


def test_stress_from_two_phones_overflows_by_link():
    master, ann = by_link("blades", values={"prowl": 2, "stress": 5})
    set_track(master, id_of(master, "Ann"), "stress", 8)
    master.paste(set_up(ann, "action", ["prowl"], ["push"]).type_pools(dice="5 1 1").send())
    assert marked(master, id_of(master, "Ann")) == marked(ann.join(master.call())) == {"trauma": 1}


def test_stress_from_two_phones_overflows_at_a_live_table():
    phones = _, ann, bo = table_of("Ann", "Bo", game="blades")
    set_track(bo.go("table"), bo.character, "stress", 6)
    press(bo.do("components.helping.begin"), "components.helping.offer").network.wait(5)
    set_up(bo.set_signal(False), picks=["prowl"], options=["push"]).type_pools(dice="1 1 1")
    set_up(ann.go("table"), picks=["prowl"]).roll()
    bo.set_signal(True).network.wait(60)
    assert everywhere(phones, bo.character) == {"trauma": 1}


def test_trauma_from_before_the_table_went_live_comes_with_the_sheet():
    master, *_ = table_of(game="blades")
    ann = master.network.phone()
    character = make(ann, "blades", values={"stress": 8})
    set_up(ann, options=["push"]).roll().join_table(master.invite, "Ann", character).network.wait(10)
    assert everywhere([master, ann], ann.character) == {"trauma": 1}


def test_a_call_leaves_trauma_that_the_game_master_has_not_heard_of():
    master, ann = by_link("blades", values={"prowl": 2, "stress": 8})
    set_up(ann, "action", ["prowl"], ["push"]).type_pools(dice="5 1 1")
    assert marked(ann.join(master.call())) == {"trauma": 1}


def test_a_new_rating_keeps_the_game_masters_marks():
    master, ann = by_link("vampire-5", values={"hunger": 0})
    set_track(master, id_of(master, "Ann"), "health", 3)
    ann.edit(ann.character).do("characters.sheet.rating", rating="stamina", value=3)
    master.paste(set_up(ann.go("table"), picks=["wits"]).type_pools(dice="7 7").send())
    assert marked(master, id_of(master, "Ann")) == marked(ann.join(master.call())) == {"health": 3}


def test_a_strike_after_the_sheet_has_been_sent_again_leaves_both_phones_the_same():
    master, ann = by_link("blades", values={"prowl": 2, "stress": 8})
    reply = set_up(ann.go("table"), "action", ["prowl"], ["push"]).type_pools(dice="5 1 1").send()
    master.open(ann.shared("components.share.character", character=ann.character))
    master.do("sharing.imported_characters.update").paste(reply)
    master.show_scene().do("scenes.results.show", roll=master.rolls[0].id).do("scenes.results.strike")
    assert "Stress has been set anew since" in master.said[-1]
    ann.join(master.call())
    assert marked(ann) == marked(master, id_of(master, "Ann")) == {"trauma": 1}
