"""Starting a new game in the editor, and bringing one from a file."""

from fractions import Fraction

import pytest

from counterpool import CounterpoolError, load_game, odds
from counterpool.app.screens.components.lab_query import LabState
from counterpool.formats.drafting.starters import STARTERS
from counterpool.formats.gamefile import read_game
from support.controls import press
from support.samples import SAMPLES
from support.tab import Tab

FILE = (SAMPLES / "game-1.toml").read_text(encoding="utf-8")


def new(kind):
    return Tab().do("games.editor.new", kind=kind)


def change(tab, path, value):
    return tab.do("games.editor.change", path=path, value=value)


def saved(tab):
    return tab.do("games.editor.save").app.current.game


@pytest.mark.parametrize(
    ("kind", "sizes", "success"),
    [("hits", (1, 0), Fraction(1, 2)), ("highest", (2,), Fraction(11, 36)), ("total", (2, 7), Fraction(7, 12))],
)
def test_each_kind_starts_as_a_whole_game(kind, sizes, success):
    tab = Tab().go("games")
    press(tab, "games.page.choose_a_start")
    press(tab, "games.editor.new", list(STARTERS).index(kind))
    assert "These rules make a whole game." in tab.text
    assert "Drafts" not in tab.restart().go("games").text
    game = saved(tab)
    assert odds(game, dict(zip(game.sized, sizes, strict=True))).outcomes["success"] == success


def test_a_copy_shares_only_its_rules():
    tab = Tab().play_example("fringe").do("games.editor.copy", game="fringe")
    assert "Drafts" not in tab.restart().go("games").text
    game = saved(tab)
    assert (game.name, game.pools, tab.app.library.characters(game)) == (
        "Copy of Fringe",
        load_game("fringe").pools,
        {},
    )


@pytest.mark.parametrize("kind", STARTERS)
def test_a_typed_test_leaves_no_margin_over(kind):
    game = saved(change(change(new(kind), "pools.0.start", "1"), "outcomes.0.when", "lowest(player) = 1"))
    assert odds(game, game.starting).outcomes["success"] == Fraction(1, 6)
    assert sum(odds(game, game.starting).outcomes[outcome.id] for outcome in game.outcomes) == 1


def test_a_strong_hit():
    tab = change(change(new("hits"), "pools.0.start", "1"), "pools.1.start", "2")
    change(tab, "pools.1.die", "10").do("games.editor.add", part="outcomes")
    change(tab, "outcomes.0.when", "total + 0 > highest(opposition)")
    change(change(tab, "outcomes.1.name", "Weak hit"), "outcomes.1.when", "total > lowest(opposition)")
    assert "Success 9.17% Weak hit 31.67% Failure 59.17%" in tab.text
    assert "Success 15.17%" in change(tab, "outcomes.0.when", "total + 1 > highest(opposition)").text


def test_a_margin_that_the_user_typed_stays_beside_a_test():
    tab = change(change(new("hits"), "outcomes.0.from", "2"), "outcomes.0.when", "hits > 2")
    assert "Its test, as well as From and To" in tab.text
    assert saved(tab).outcomes[0].low == 2


@pytest.mark.parametrize(
    ("dice", "hits"),
    [([10], range(4, 11)), ([10, 6], range(4, 7)), ([3, 10], range(4, 11)), ([8, 4, 12], range(4, 13))],
)
def test_hits_that_ran_to_the_top_face_still_do(dice, hits):
    tab = new("hits")
    for die in dice:
        tab.do("games.editor.die", value=die)
    assert saved(tab).pools[0].hits == tuple(hits)


def test_hits_follow_a_pools_own_die_too():
    assert [pool.hits[-1] for pool in saved(change(new("hits"), "pools.0.die", "10")).pools] == [10, 6]


def test_a_new_game_is_compared_with_the_one_at_the_table():
    tab = change(new("total"), "name", "Mine").do("games.editor.compare")
    setups = tab.app.ui.memory(LabState).query.setups
    assert [setup.game.name for setup in setups.values()] == ["Mine", "Order/Chaos"]
    assert tab.do("lab.page.game", slot="b", value="mine").app.ui.error == ""
    assert tab.app.ui.memory(LabState).query.others["b"].game.name == "Mine"


@pytest.mark.parametrize(
    "fenced",
    ["```toml\n{}```\n", "Here’s mine:\n\n~~~\n{}~~~\nHave fun!", "```\n{}", "{}```", "```sh\nls\n```\n```TOML\n{}```"],
)
def test_a_game_file_may_be_in_a_code_fence(fenced):
    assert read_game(fenced.format(FILE).encode()) == read_game(FILE.encode())


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a = " + "[" * 5000, "Line 1: Brackets may go at most 20 deep"),
        ("\na = " + "{a = " * 5000, "Line 2: Brackets"),
        ("a." * 49_000 + "a=1", "at most 20 parts"),
        ("[" + '"a".' * 20_000 + "a]", "at most 20 parts"),
        ("```\na = 1\n```\n```\nb = 1\n```", "2 blocks of code"),
        ("Mine:\n```\nname = Mine\n```", "Line 3"),
    ],
    ids=range(6),
)
def test_a_strange_file_is_refused_with_its_cause(text, cause):
    with pytest.raises(CounterpoolError, match=cause):
        read_game(text.encode())


def test_a_file_without_an_id_is_the_game_that_the_first_release_made_of_it():
    rules = (
        'name = "Café Noir"\ndie = 2\npools = [{name = "A", side = "player", hits = [2]}]\noutcomes = [{name = "B"}]'
    )
    tab = Tab().upload("games.page.import_file", f'id = "caf-noir"\n{rules}'.encode()).do("sharing.received.keep_game")
    tab.upload("games.page.import_file", rules.encode()).do("sharing.received.keep_game")
    assert [game.id for game in tab.app.library.games.own()] == ["caf-noir"]
