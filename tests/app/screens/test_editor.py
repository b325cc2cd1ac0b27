from dataclasses import replace
from pathlib import Path

import pytest

from counterpool import load_game
from counterpool.formats.gamefile import read_game
from support.tab import Tab

FILE = (Path(__file__).parents[2] / "samples/game-1.toml").read_bytes()


def editing(game="order-chaos"):
    return Tab().do("games.editor.begin", game=game)


def ties_to_pain(tab):
    return tab.do("games.editor.change", path="outcomes.0.from", value="1").do(
        "games.editor.change", path="outcomes.1.to", value="0"
    )


def test_a_change_shows_before_and_after_and_survives_a_reload():
    tab = editing().do("games.editor.change", path="outcomes.0.from", value="1")
    assert "A margin of 0 has no outcome" in tab.reload().text
    assert "Success 81.16% 61.29% −19.9" in ties_to_pain(tab).text
    assert "A margin of +1 or more is “Success”" in tab.text


def test_every_option_reaches_the_saved_game():
    tab = (
        editing()
        .do("games.editor.die", value="10")
        .do("games.editor.add", part="pools")
        .do("games.editor.hit", index="4", face="10", value="on")
    )
    changes = {
        "name": "Mine",
        "pools.4.name": "Luck",
        "pools.4.colour": "pink",
        "difficulty": "on",
        "dominance.by": "lowest",
    }
    for path, value in (changes | {"corruption.trigger": "luck", "corruption.lost": "2"}).items():
        tab.do("games.editor.change", path=path, value=value)
    game = (
        tab.do("games.editor.tick", path="dominance.pools", item="stat", value="")
        .do("games.editor.move_up", path="dominance.pools", item="luck")
        .do("games.editor.save")
        .app.current.game
    )
    assert game.id == "mine"
    assert game.based_on == "order-chaos"
    assert game.die == 10
    assert game.difficulty
    assert game.pools[4][:4] == ("luck", "Luck", "player", "pink")
    assert game.pools[4].hits == (1, 2, 10)
    assert game.dominance == ("lowest", ("order", "chaos", "luck", "pain"))
    assert game.corruption == ("luck", "always", "order", 2, "chaos", 1)
    assert read_game(tab.do("games.page.export_file", game="mine").downloads[0].encode()) == game


def test_removing_a_pool_mends_what_named_it():
    game = editing().do("games.editor.remove", part="pools", item="chaos").do("games.editor.save").app.current.game
    assert game.contenders == ("order", "stat", "pain")
    assert game.corruption is None
    assert game.push == ""


def test_house_rules_keep_the_partys_characters_and_old_results():
    tab = Tab().play_example("order-chaos").do("games.editor.begin", game="order-chaos").do("games.editor.save")
    tab.choose_roller(tab.character).type_dice("1/3/3 v 1")
    ties_to_pain(tab.do("games.editor.begin", game=tab.app.current.game.id)).do("games.editor.save")
    assert len(tab.app.library.games.own()) == 1
    assert tab.app.current.game.outcome(0).id == "failure"
    assert "Success on a tie" in tab.go("log").text


def test_a_link_carries_the_rules_and_the_difference():
    tab = ties_to_pain(editing()).do("games.editor.compare")
    assert "A succeeds 81.2% of the time and B 61.3%" in Tab(tab.fragment).text
    friend = Tab(tab.do("games.editor.save").fragment).type_dice("1/3/3 v 1")
    assert "Failure on a tie" in friend.text
    assert friend.app.library.games.own() == []


def test_a_received_game_never_replaces_ones_own_unasked():
    tab = Tab().upload("games.page.import_file", FILE).do("sharing.received.keep_game")
    changed = FILE.replace(b"die = 8", b"die = 10")
    assert "You already have a different game" in tab.upload("games.page.import_file", changed).text
    tab.do("sharing.received.keep_game").upload("games.page.import_file", changed).do("sharing.received.keep_game")
    assert [(game.name, game.die) for game in tab.app.library.games.own()] == [
        ("Ünder Pressure", 8),
        ("Ünder Pressure (2)", 10),
    ]
    tab.upload("games.page.import_file", FILE.replace(b"die = 8", b"die = 12")).do("sharing.received.replace_game")
    assert [game.die for game in tab.app.library.games.own()] == [12, 10]


def test_a_custom_game_is_a_full_citizen():
    tab = Tab().upload("games.page.import_file", FILE).do("sharing.received.keep_game").play_example("under-pressure")
    link = tab.go("master").challenge(name="Door", number="2", fixed="on").field("share-link").partition("#")[2]
    assert "2 hits against difficulty 2" in Tab(link).do("table.pools.who", value="Ann").type_dice("8 / 1").text
    assert "Nerve 2" in Tab(
        tab.shared("components.share.character", character=tab.character), embedded=True
    ).text.replace("Grit", "Nerve")


def test_starting_points_are_by_id_and_not_on_the_home_screen():
    assert "Ubiquity" not in Tab().text
    assert Tab("game=ubiquity&player=4&roll.bonus=-2").app.current.game == load_game("ubiquity")


def test_the_price_of_corruption_shows_in_the_odds_and_the_comparison():
    tab = editing().do("games.editor.change", path="corruption.lost", value="3")
    assert "Fallen after 20 such rolls 61% → 82%" in tab.text
    text = Tab(tab.do("games.editor.compare").fragment).text
    assert "“Fallen after 20 such rolls” is 61.1% for A and 82.3% for B" in text
    assert "differs from A: Optional corruption: when Chaos dominates, the character loses 3 Order" in text


def test_a_game_too_large_for_a_link_is_refused_in_the_editor():
    tab = editing()
    for pool in range(4):
        tab.do("games.editor.change", path=f"pools.{pool}.meaning", value="混" * 1000)
    assert "Shorten its text" in tab.do("games.editor.save").app.ui.error


def change(tab, **values):
    for path, value in values.items():
        tab.do("games.editor.change", path=path.replace("__", ".").replace("_", "-"), value=value)
    return tab


def test_counting_an_outcome_as_a_success_changes_the_odds():
    tab = change(editing("fringe"), pools__0__start="3", pools__1__start="2", outcomes__1__success="on")
    assert "Any success 50% → 81%" in tab.text


def test_before_and_after_use_the_same_dice():
    tab = change(editing(), pools__0__start="9")
    assert "The odds are as before" in tab.text
    assert "They all succeed" in tab.do("games.editor.compare").text


def test_a_house_rule_keeps_the_setting_the_rules_and_the_table():
    tab = Tab().do("campaign.settings.setting", value="noir").do("campaign.settings.corruption", value="on")
    before = tab.play_example("order-chaos").pick("2").app.current.setup
    tab = tab.do("games.editor.begin", game="order-chaos").do("games.editor.save").restart()
    assert tab.app.current.game.based_on == "order-chaos"
    assert replace(tab.app.current.setup, rules=before.rules) == before
    assert "Good cop" in tab.text
    assert len(tab.type_dice("1/1/6 v 1").debts) == 1


def test_saving_keeps_the_tables_terms():
    tab = Tab("game=fringe").add_term("Rope", "2")
    for die in ("8", "10"):
        tab.do("games.editor.begin", game=tab.app.current.game.id).do("games.editor.die", value=die).do(
            "games.editor.save"
        )
        assert tab.app.current.game.die == int(die)
        assert tab.terms == [("Rope", 2)]


def test_edit_goes_on_with_an_unfinished_draft():
    tab = editing().do("games.editor.die", value="10").restart().do("games.editor.begin", game="order-chaos")
    assert tab.do("games.editor.save").app.current.game.die == 10


@pytest.mark.parametrize(
    ("action", "args", "message"),
    [
        ("remove", {"part": "pools", "item": "chaos"}, "Removed Chaos, and with it corruption and pushing."),
        ("remove", {"part": "pools", "item": "stat"}, "Removed Stat, and with it the stats."),
        ("switch", {"rule": "dominance", "value": ""}, "Removed dominance, and with it corruption."),
        ("change", {"path": "pools.1.side", "value": "opposition"}, "The stats go"),
    ],
)
def test_nothing_goes_without_a_word(action, args, message):
    assert message in editing().do(f"games.editor.{action}", **args).text


def test_a_new_game_owes_nothing_to_another():
    tab = Tab().play_example("fringe").do("games.editor.new", kind="hits").do("games.editor.save")
    game = tab.do("games.editor.new", kind="hits").do("games.editor.save").app.current.game
    assert [own.name for own in tab.app.library.games.own()] == ["New game", "New game (2)"]
    assert game.credit == game.based_on == ""
    assert tab.app.library.characters(game) == {}


def test_a_new_game_does_not_inherit_a_deleted_ones_characters():
    tab = Tab().do("games.editor.new", kind="hits").do("games.editor.save")
    tab.play_example(tab.app.current.game.id).do("games.page.delete", game=tab.app.current.game.id)
    assert (
        tab.app.library.characters(tab.do("games.editor.new", kind="hits").do("games.editor.save").app.current.game)
        == {}
    )


def test_credit_and_characters_can_be_changed():
    tab = Tab().play_example("fringe").do("campaign.settings.campaign_name", value="Ours")
    tab.do("games.editor.begin", game="fringe")
    assert "Based on Fringe." in tab.regions["screen"]
    game = change(tab, credit="By our table", based_on="").do("games.editor.save").app.current.game
    assert game.credit == "By our table"
    assert tab.app.current.campaign.name == "Ours"
    assert tab.app.library.characters(game) == {}


def test_outcomes_can_be_reordered():
    tab = editing("fringe").do("games.editor.move_up", path="outcomes", item="failure")
    assert [outcome.id for outcome in tab.do("games.editor.save").app.current.game.outcomes][:2] == [
        "failure",
        "success",
    ]


@pytest.mark.parametrize("name", ["Fringe", "CAFE\u0301"])
def test_two_games_cannot_share_a_name(name):
    tab = (
        change(editing(), name="Café")
        .do("games.editor.save")
        .do("games.editor.new", kind="hits")
        .do("games.editor.save")
    )
    change(tab.do("games.editor.begin", game=tab.app.current.game.id), name=name)
    assert "You already have a game called" in tab.do("games.editor.save").app.ui.error


def test_games_in_other_scripts_keep_their_own_characters():
    tab = Tab()
    for name in ("Тени", "月影"):
        game = change(tab.do("games.editor.new", kind="hits"), name=name).do("games.editor.save").app.current.game
        assert tab.app.library.characters(game) == {}
        tab.add_example(game.id)


@pytest.mark.parametrize(
    ("changes", "problem"),
    [
        ({"corruption__gains": "order"}, "Law cannot both lose and gain"),
        ({"pools__0__side": "opposition"}, "Law is not the player’s"),
        ({"push": "pain"}, "Pain is not the player’s"),
        ({"pools__1__start": "101"}, "Pool 2, Starts at:"),
        ({"corruption__lost": "0"}, "Dice lost:"),
    ],
)
def test_problems_are_told_by_names_and_labels(changes, problem):
    assert problem in change(editing(), pools__0__name="Law", **changes).text


def test_a_change_of_mind_loses_nothing():
    tab = (
        editing()
        .do("games.editor.hit", index="0", face="6", value="on")
        .do("games.editor.change", path="corruption.gained", value="3")
    )
    tab.do("games.editor.die", value="2").do("games.editor.switch", rule="dominance", value="")
    game = (
        tab.do("games.editor.die", value="6")
        .do("games.editor.switch", rule="dominance", value="on")
        .do("games.editor.save")
        .app.current.game
    )
    assert game.pools[0].hits == (1, 2, 6)
    assert game.corruption.gained == 3


def test_the_stats_pool_can_change_sides_and_twin_names_are_pointed_out():
    tab = (
        editing()
        .do("games.editor.change", path="pools.1.side", value="opposition")
        .do("games.editor.change", path="pools.1.name", value="Order")
    )
    assert "Two pools are called Order" in tab.text
