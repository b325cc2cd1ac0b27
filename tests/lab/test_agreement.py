"""Whatever the lab says of a set-up, the table then shows."""

import csv
import io
from dataclasses import replace
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from counterpool import list_games
from counterpool.app.screens.components import lab_query
from counterpool.chances.longrun import long_run
from counterpool.chances.work import finish
from counterpool.formats.gamefile import write_game
from counterpool.play.campaign.opponent import can_be_opposed, is_difficulty
from counterpool.words.findings.questions import TOPICS
from support.strategies import games, trials
from support.tab import Tab, event, unpacked


def finding(tab, question, **params):
    tab.go("lab").do("lab.page.question", value=question)
    for key, value in params.items():
        tab.do("lab.page.param", param=key, value=value)
    query = tab.app.call(lab_query.with_party)
    return finish(TOPICS[query.question].find(query))


def face(tab, match):
    name = f"Foe {len(tab.app.current.saved_opponents)}"
    tab.do("campaign.opponents.add", name=name, number=match.number, fixed=match.fixed)
    [key] = [key for key, foe in tab.app.current.saved_opponents.items() if foe.name == name]
    return tab.do("table.party.face", opponent=key).app.current.setup.success


@st.composite
def tables(draw):
    """Any game, with a character who has any picks, against something."""
    game, tab = draw(st.sampled_from(list_games()) | games(most_pools=4)), Tab()
    if not isinstance(game, str):
        game = (
            tab.upload("games.page.import_file", write_game(game).encode())
            .do("sharing.received.keep_game")
            .app.current.game.id
        )
    tab.play_example(game, "Ann").edit(tab.character)
    for pool in tab.sheet.pools:
        tab.do("characters.sheet.pool", pool=pool, value=draw(st.integers(1, 4)))
    tab.go("table").pick(*(trait.id for trait in tab.sheet.traits if draw(st.booleans())))
    if tab.app.current.game.terms:
        tab.add_term("Dark", draw(st.integers(-2, 2)), draw(st.sampled_from(["roller", "circumstances", "difficulty"])))
    elif can_be_opposed(tab.app.current.game) and is_difficulty(tab.app.current.game, fixed=True):
        tab.do("table.pools.difficulty", value=draw(st.integers(0, 3)))
    return tab


@trials(60)
@given(tables(), st.integers(10, 90))
def test_the_lab_gives_the_figure_that_the_table_then_shows(tab, target):
    at_table = tab.app.current.setup
    assert finding(tab, "roll").odds == (at_table.success, at_table.outcomes, at_table.flags)
    pushed = finding(tab, "push")
    assert pushed.success[at_table.sizes[pushed.pool.id]] == at_table.success
    if not can_be_opposed(tab.app.current.game):
        return

    found = finding(tab.go("lab").do("lab.page.party", value="on"), "difficulty", target=target)
    assert face(tab, found.best) == found.best.chance

    saved_rolls = {saved.name for saved in tab.sheet.rolls}
    for match in found.party:
        tab.do("table.pools.clear")
        if match.setup.name in saved_rolls:
            tab.do("table.party.recall", name=match.setup.name)
        elif tab.app.current.game.stats:
            tab.do("table.pools.stat", stat=match.setup.name)
        else:
            tab.pick(*(trait.id for trait in tab.sheet.traits if trait.name in match.setup.name.split(" + ")))
        assert face(tab, match) == match.chance


@pytest.fixture
def corrupted():
    """Order 1, permanent Chaos 2 and Power 3."""
    tab = Tab().play_example("order-chaos", "Vex")
    tab.edit(tab.character).do("characters.sheet.rating", rating="stats/Power", value="3")
    return tab.do("characters.sheet.give_in").do("characters.sheet.give_in").go("table")


def test_the_seated_characters_talent_is_nobody_elses(corrupted):
    tab = corrupted.play_example("order-chaos").pick("2").go("lab").do("lab.page.party", value="on")
    finding(tab, "difficulty")
    assert "Vex: Power 6 62.03%" in tab.text
    assert "Vex: Power 6 62.03%" in tab.reload().text


def test_ticked_disadvantages_count_on_top_of_the_difficulty():
    tab = Tab().play_example("fringe").pick("1", "4", "8", "7")
    assert finding(tab, "difficulty").best.number == 3
    assert "Difficulty 3 comes closest to 60%, with 62.3%" in Tab(tab.fragment).text


def test_dice_that_the_present_opposition_gives_away_do_not_count():
    tab = Tab().play_example("fringe").pick("4").add_term("Easy climb", "2", "difficulty")
    best = finding(tab, "difficulty").best
    assert best.setup.sizes["success"] == 3
    assert face(tab, best) == best.chance


def test_the_bonus_field_counts_for_everyone():
    tab = Tab().play_example("ubiquity").go("lab").do("lab.page.party", value="on")
    before = finding(tab, "difficulty")
    after = finding(tab, "difficulty", bonus="2")
    assert after.best.number == before.best.number + 2
    assert after.party[0].number == before.party[0].number + 2
    with_roller_id = finding(tab.go("table").do("table.pools.bonus", value="2"), "difficulty", bonus="2")
    assert with_roller_id.party[0].number == after.party[0].number


def test_a_fixed_difficulty_is_what_is_sought_and_is_not_counted_too():
    link = "game=ubiquity&player=8&opponent=0&roll.bonus=-3"
    assert "Difficulty 4 comes closest" in Tab(f"{link}&ui.view=lab&lab.q=difficulty").text
    tab = Tab(link.replace("=8", "=2")).go("lab").do("lab.page.size", slot="a", pool="player", value="8")
    assert finding(tab, "difficulty").best.number == 4


def test_the_sheets_dice_outlast_changes_made_in_the_lab(corrupted):
    tab = corrupted.go("lab").do("lab.page.size", slot="a", pool="pain", value="6")
    tab = tab.do("lab.page.size", slot="a", pool="chaos", value="3").reload()
    assert "a 98.0% chance of falling" in tab.do("lab.page.question", value="longrun").text


def test_someone_elses_link_gets_nothing_of_my_character(corrupted):
    tab = corrupted.open("game=order-chaos&order=3&stat=3&chaos=2&pain=5&ui.view=lab")
    assert "a 16.0% chance of falling" in tab.do("lab.page.question", value="longrun").text


def test_the_lab_does_not_resume_with_rules_that_have_been_edited():
    tab = Tab().do("games.editor.begin", game="order-chaos").do("games.editor.save")
    game = tab.app.current.game.id
    tab.do("table.pools.game", value="fringe").go("lab").do("lab.page.game", slot="a", value=game)
    tab.do("games.editor.begin", game=game).do("games.editor.die", value="10").do("games.editor.save")
    tab.do("table.pools.game", value="fringe").go("lab")
    assert tab.app.library.games.has(tab.app.call(lab_query.current_query).setup.rules.game)


def test_the_long_run_starts_from_the_characters_permanent_chaos(corrupted):
    tab = corrupted.go("lab").do("lab.page.size", slot="a", pool="pain", value="6")
    tab.do("lab.page.question", value="longrun")
    assert "a 98.0% chance of falling" in tab.text
    assert "a 98.0% chance of falling" in Tab(tab.fragment).text


def test_a_talents_die_does_not_put_off_the_fall(corrupted):
    tab = corrupted.edit(corrupted.character).do("characters.sheet.trait_effect", trait="1", value="dice.order")
    sizes = tab.go("table").pick("1").app.current.setup.sizes
    assert sizes["order"] == 2
    in_one_step = tab.app.current.game.corruption._replace(lost=2)
    game = replace(tab.app.current.game, corruption=in_one_step)
    expected = finish(long_run(game, sizes, 0, 20))
    assert finding(tab, "longrun").runs[0] == expected
    assert finding(tab, "compare")["a"].fallen == expected[-1].fallen


@pytest.mark.parametrize(("pool", "is_a_risk"), [("order", False), ("stat", False), ("chaos", True)])
def test_only_the_corrupting_pool_is_a_risk(pool, is_a_risk):
    tab = Tab()
    finding(tab, "push", pool=pool)
    assert ("risk" in tab.text) == is_a_risk


def test_the_heat_map_can_show_any_success():
    tab = Tab("game=dont-rest-your-head")
    found = finding(tab, "heat", of="success")
    assert "Any success" in tab.text
    assert all(chance == found.at(*cell).success for cell, chance in found.chances.items())


@pytest.mark.parametrize("question", ["roll", "heat", "push", "talents", "difficulty", "longrun", "portrait"])
def test_exports_say_which_dice_they_are_for(question):
    tab = Tab("game=order-chaos&order=4&stat=7&chaos=2&pain=5")
    finding(tab, question)
    table, picture = tab.do("lab.export.csv").do("lab.export.picture", format="svg").downloads
    assert "Order 4, Stat 7" in table
    assert "Order 4, Stat 7" in picture


def test_fractions_in_a_csv_are_not_dates_and_still_parse():
    tab = Tab("game=fringe&success=1&failure=0")
    finding(tab, "push")
    rows = list(csv.DictReader(io.StringIO(tab.do("lab.export.csv").downloads[0].lstrip("\ufeff"))))
    assert rows[1]["Success (exact)"] == " 1/2"
    assert all(Fraction(row["Success (exact)"]) == float(row["Success"]) for row in rows)


@pytest.mark.parametrize(
    "meanwhile",
    [lambda tab: tab, Tab.restart, lambda tab: tab.go("log").reload()],
    ids=["tap", "restart", "reload elsewhere"],
)
def test_the_question_is_remembered_and_follows_the_table(meanwhile):
    tab = Tab()
    finding(tab, "difficulty", target="35")
    asked = tab.do("lab.page.size", slot="a", pool="order", value="9").fragment
    tab = meanwhile(tab).go("lab")
    assert tab.fragment == asked
    tab.go("table").do("table.pools.size", pool="order", value="1")
    assert tab.go("lab").fragment == asked.replace("order=9", "order=1")


@pytest.mark.parametrize(
    "link",
    [
        "game=order-chaos&order=97&stat=100&pain=100&ui.view=lab&lab.q=longrun&lab.conflicts=100",
        "game=order-chaos&order=60&stat=60&pain=60&ui.view=lab&lab.q=longrun&lab.conflicts=100",
    ],
)
def test_the_work_limit_covers_a_whole_question_and_its_export(link):
    tab = Tab().without_working(event("shell.nav.arrive", fragment=link))
    assert "times the work limit" in tab.text
    assert "times the work limit" in tab.do("lab.export.csv").app.ui.error


def test_lab_work_never_comes_before_a_backup():
    link = "game=order-chaos&order=30&stat=30&chaos=20&pain=50&ui.view=lab"
    tab = Tab().roll().without_working(event("shell.nav.arrive", fragment=link), event("lab.export.csv"))
    events = [event("settings.saves.backup")]
    while not tab.downloads:
        events = tab.answers_to(tab.exchange(*events))
    assert unpacked(tab.downloads[0]).startswith(b'{"counterpool": "backup"')
    assert tab.app.ui.jobs.runnable
