"""Numbers, second throws, talents and notation in the lab's form."""

import csv
import re

import pytest

from counterpool.app.screens.components import lab_query
from counterpool.lab.query import Question
from counterpool.words.findings.questions import TOPICS
from counterpool.words.numbers import points
from support.tab import Tab


def ask(tab, question):
    return tab.do("lab.page.question", value=question)


def test_a_number_is_set_within_its_range():
    tab = Tab("game=fate&ui.view=lab").do("lab.page.size", slot="a", pool="skill", value="-2")
    assert "Skill −2 against Opposition 0 succeeds 6.2%" in tab.text
    tab.open("game=trophy&ui.view=lab").do("lab.page.size", slot="a", pool="ruin", value="7")
    assert "Ruin must be a whole number from 1 to 6" in tab.app.ui.error
    assert "Bonus" not in tab.text


def test_an_axis_that_changes_forgets_where_it_started():
    tab = Tab("game=storyteller-20&ui.view=lab&lab.q=heat&lab.x0=20").do("lab.page.param", param="x", value="target")
    assert not tab.app.ui.error
    assert "Target 10, Dice 1" in tab.regions["screen"]


def test_the_second_throw_stays_through_questions_links_and_exports():
    tab = Tab("game=year-zero&base=3&skill=2&gear=1").go("lab").do("lab.page.again", slot="a", value="on")
    assert "succeeds 86.9%" in Tab(ask(tab, "portrait").fragment).text
    assert "always taking Push" in tab.do("lab.export.csv").downloads[0]
    assert "Always throw again (Willpower on up to 3 misses)" in Tab("game=vampire-5&ui.view=lab").text


def test_dice_that_leave_success_alone_are_told_by_what_they_do_change():
    assert (
        "to “Messy critical”" in Tab("game=vampire-5&dice=5&difficulty=3&ui.view=lab&lab.q=push&lab.pool=hunger").text
    )


def test_the_party_has_no_notation_and_faces_the_rest_of_the_opposition():
    tab = Tab().play_example("shadowrun-5")
    tab.edit(tab.character).do("characters.sheet.add_notation", name="Damage", dice="2d6")
    tab.go("lab").do("lab.page.party", value="on").do("lab.page.size", slot="a", pool="threshold", value="2")
    [match] = lab_query.job_for(ask(tab, "difficulty").app.ui, tab.app.call(lab_query.with_party)).value.party
    assert match.setup.name == "Search the scene"
    assert match.against(1).sizes == {"dice": 7, "opponent": 1, "limit": 0, "threshold": 2}


@pytest.fixture
def talented():
    """Keen eye makes one more face hit in Order, and Old hand is a hit. Both are picked."""
    tab = Tab().play_example("order-chaos")
    tab.edit(tab.character).do("characters.sheet.trait_effect", trait="1", value="faces.order")
    return tab.go("table").pick("1", "2").go("lab")


def test_picked_talents_are_shown_and_linked_without_their_names(talented):
    assert "Old hand: +1 hit Keen eye: +1 face in Order" in talented.text
    elsewhere = Tab(talented.fragment)
    assert "Talents in this roll +1 hit +1 face in Order" in elsewhere.text
    assert elsewhere.app.call(lab_query.current_query).setup.success == talented.app.current.setup.success


@pytest.mark.parametrize("first", ["roll", "difficulty"])
def test_removing_talents_gives_the_figures_of_never_picking_them(talented, first):
    ask(talented, first).do("lab.page.drop_talent", slot="a", place="1").do("lab.page.drop_talent", slot="a", place="0")
    unpicked = ask(Tab().play_example("order-chaos").go("lab"), first)
    assert lab_query.job_for(talented.app.ui, talented.app.call(lab_query.current_query)).value == (
        lab_query.job_for(unpicked.app.ui, unpicked.app.call(lab_query.current_query)).value
    )
    for question in Question:
        assert ask(talented, question).fragment == ask(unpicked, question).fragment
    assert talented.app.current.setup.talents


def test_a_characters_talents_are_weighed_by_name_but_never_shared(talented):
    tab = ask(talented.go("table").do("table.party.pick", trait="1", value="").go("lab"), "talents")
    in_use, unused = lab_query.job_for(tab.app.ui, tab.app.call(lab_query.with_party)).value.own
    assert "Old hand (+1 hit, in use)" in tab.text
    assert in_use.after.odds.success == tab.app.current.setup.success
    shared = tab.do("lab.export.share").regions["dialog"] + tab.fragment
    assert "Old hand" not in shared
    assert "Keen" not in shared
    assert tab.go("table").pick("1").app.current.setup.success == unused.after.odds.success


def test_talents_are_ranked_once_each_in_signed_points():
    tab = Tab().play_example("order-chaos").go("lab")
    tab.open("game=order-chaos&order=3&stat=3&chaos=2&pain=5&ui.view=lab&lab.q=talents")
    found = lab_query.job_for(tab.app.ui, tab.app.call(lab_query.with_party)).value
    [plot] = TOPICS[Question.TALENTS].to_answer(found).charts
    gains, risks = (series.values for series in plot.series)
    assert found.own
    assert len(plot.labels) == len(found.kinds)
    assert gains == sorted(gains, reverse=True)
    assert min(risks) < 0 < max(risks)
    assert f"{plot.labels[0]} {points(gains[0])} " in tab.text
    table, picture = tab.do("lab.export.csv").do("lab.export.picture", format="svg").downloads
    assert f'{float(min(risks))}," {min(risks)}"' in table
    assert f">{points(min(risks))}<" in picture


def test_pushing_leads_with_a_second_throw_that_needs_no_choice():
    text = Tab("game=year-zero&base=3&skill=2&gear=1&ui.view=lab&lab.q=push").text
    assert text.index("Always taking Push moves Success") < text.index("One more Base die")


def test_a_comparison_tells_of_every_set_up():
    tab = Tab("game=fringe&success=3&failure=1&ui.view=lab&lab.q=compare&lab.b=fringe.6.4&lab.c=fringe.1.0")
    assert "A succeeds 68.8% of the time, B 62.3% and C 50.0%" in tab.text


def test_notation_in_hand_opens_beside_the_games_dice():
    tab = Tab("game=fringe&success=3&failure=1").do("components.notation.throw", dice="2d6")
    tab.do("components.notation.target", value="8").go("lab")
    assert "B (Fringe) succeeds 68.8% of the time and A (2d6) 41.7%" in tab.text
    assert "A: 2d6, 8 or more" in tab.reload().text
    assert "A: 2d6, 7 or more" in tab.restart().go("lab").text
    assert "2d6" in tab.do("lab.export.share").regions["dialog"]
    assert "Success 3 against Failure 1 succeeds" in ask(tab.do("shell.nav.close"), "roll").text


@pytest.mark.parametrize("slot", ["a", "b"])
def test_notation_is_typed_in_any_slot_and_a_mistake_is_marked(slot):
    tab = ask(Tab().go("lab"), "compare").do("lab.page.game", slot=slot, value=":")
    tab.do("lab.page.notation", slot=slot, value="d20 + 5").do("lab.page.target", value="15")
    tab.do("lab.page.notation", slot=slot, value="2d6+x")
    assert tab.regions["screen"].count("2d6+<mark>x</mark>") == 1
    assert 'value="2d6+x"' in tab.regions["screen"]
    assert f"{slot.upper()}: d20+5, 15 or more" in Tab(tab.fragment).text
    assert '" 11/20"' in tab.do("lab.export.csv").downloads[0]


def test_very_many_totals_are_charted_in_runs():
    tab = Tab("roll.dice=30d1000&ui.view=lab&lab.b=blades.2")
    assert "Chance of each run of" in tab.text
    assert len(tab.regions["screen"]) < 200_000


@pytest.mark.parametrize("question", ["roll", "heat&lab.x0=80&lab.y0=80", "push", "talents", "compare", "portrait"])
def test_refused_odds_break_no_export_or_embed(question):
    link = f"game=neon-city&action=99&danger=99&ui.view=lab&lab.q={question}"
    tab = Tab(link)
    assert "times the work limit" in tab.do("lab.export.share").text
    assert "times the work limit" in tab.do("lab.export.picture", format="svg").app.ui.error
    assert "times the work limit" in Tab(link, embedded=True).text


def test_how_hard_exports_each_characters_own_dice():
    tab = Tab()
    for name, order in (("Ann", "2"), ("Bo", "5")):
        tab.add_example("order-chaos", name)
        tab.do("characters.sheet.pool", pool="order", value=order)
    ask(tab.open("game=order-chaos&order=9&stat=1&chaos=0&pain=5&ui.view=lab"), "difficulty")
    tab.do("lab.page.party", value="on").do("lab.export.csv").do("lab.export.picture", format="svg")
    dice = {row[0].partition(":")[0]: row[-1] for row in csv.reader(tab.downloads[0].splitlines()) if row}
    assert ("Order 2" in dice["Ann"], "Order 5" in dice["Bo"]) == (True, True)
    assert "For each saved character" in tab.downloads[1]
    assert ">Bo: " in tab.downloads[1]


def test_long_fractions_stay_out_of_tables():
    tab = Tab("game=chronicles&dice=9&ui.view=lab&lab.q=talents").do("lab.page.exact", value="on")
    assert not re.search(r"\d{60}", Tab("roll.dice=100d20&ui.view=lab", tab.storage).text + tab.text)
