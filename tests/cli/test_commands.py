import json
import socket
from unittest.mock import ANY

import pytest

import counterpool
from counterpool import cli
from counterpool.cli import hosting
from counterpool.cli.commands import EXAMPLES


@pytest.fixture
def run(capsys):
    def run(*words):
        try:
            code = cli.main(words)
        except SystemExit as stop:
            code = stop.code
        printed = capsys.readouterr()
        return code, printed.out + printed.err

    return run


def test_json_is_what_the_functions_give(run):
    code, out = run("odds", "order-chaos", "order=3", "--json", "--bonus", "-1", "PAIN=5")
    game = counterpool.load_game("order-chaos")
    assert (code, json.loads(out)) == (0, counterpool.odds(game, {"order": 3, "pain": 5}, bonus=-1).to_dict())


def test_a_seed_repeats_a_roll(run):
    first, again, other = (run("roll", "fringe", "success=20", "--seed", seed, "--json") for seed in "778")
    assert first == again != other


def test_score_explains_the_dice(run):
    out = run("score", "order-chaos", "342/163/61", "vs", "21343")[1]
    assert "Success by 1: 3 hits against 2.\nStat dominates. Natural aptitude decided it." in out


def test_a_printed_game_is_a_game_file(run, tmp_path):
    (tmp_path / "mine.toml").write_text(run("games", "fringe")[1], encoding="utf-8")
    assert "191/256" in run("odds", str(tmp_path / "mine.toml"), "success=6", "failure=3")[1]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["odds", "frigne"], "Did you mean “fringe”"),
        (["odds", "nowhere/game.toml"], "No such file"),
        (["odds", "fringe", "success"], "POOL=N"),
        (["odds", "fringe", "success=1", "success=2"], "twice"),
        (["roll", "fringe", "success=1.5"], "whole number"),
        (["roll", "fringe", "--bonus", "lots"], "The bonus"),
        (["roll", "fringe", "--jsno"], "unrecognized"),
        (["score", "fringe", "17 vs 2"], "“7”"),
        (["serve", "--port", "70000"], "65535"),
    ],
)
def test_bad_input_exits_2_with_its_cause(run, words, cause):
    code, out = run(*words)
    assert (code, cause in out, "Traceback" in out) == (2, True, False)


def test_help_has_examples_and_games(run):
    assert all("examples:\n  counterpool " in run(command, "--help")[1] for command in EXAMPLES)
    assert "burning-wheel" in run("--help")[1]
    assert run("--version") == (0, f"counterpool {counterpool.__version__}\n")


def test_notation_stands_where_a_game_does(run):
    assert json.loads(run("odds", "d2", "+", "1", "--json")[1]) == {
        "totals": {"2": "1/2", "3": "1/2"},
        "beyond": "0",
        "flags": {},
    }
    assert "25/108" in run("odds", "4d6kh3")[1]
    assert run("odds", "d1000*3")[1].count("\n") < 250
    assert run("roll", "4dF", "--seed", "1") == run("roll", "4df", "--seed", "1")
    assert json.loads(run("score", "2dF", "-1, -1", "--bonus", "5", "--json")[1])["total"] == 3
    assert run("games", "2d6")[0] == 2


def test_notation_is_read_as_a_chat_has_it(run):
    assert "Success with 17" in run("score", "/r 1d20+5>=15 Stealth", "12")[1]
    assert "319/400" in run("odds", "d20+5>=15", "adv")[1]
    assert run("roll", "6x4d6") == (2, ANY)
    assert "Willpower on up to 3 misses" in run("odds", "vampire-5", "dice=5", "--again")[1]


def test_results_and_odds_show_in_a_notebook_with_their_text_as_text():
    rolled = counterpool.score("d8[<b>]+2", [3])
    assert (repr(rolled), "<b>" in rolled._repr_html_()) == ("<Total d8[<b>]+2: 5>", False)
    assert "<td>7</td><td>16.67%</td><td>1/6</td>" in counterpool.odds("2d6")._repr_html_()
    assert "<td>5 2</td><td>1</td>" in counterpool.score("fringe", {"success": [5, 2]})._repr_html_()


def test_a_busy_port_is_explained(run):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        code, out = run("serve", "--port", str(taken.getsockname()[1]))
    assert (code, "is busy" in out) == (2, True)


def make_site(folder, **files):
    for name, text in files.items():
        (folder / name).mkdir(parents=True)
        (folder / name / "file").write_text(text)
    return folder


def test_export_replaces_only_its_own_files(tmp_path):
    out = make_site(tmp_path / "out", mine="keep")
    hosting.export(make_site(tmp_path / "one", page="1", old="1", edited="1"), out)
    (out / "edited/file").write_text("by hand")
    hosting.export(make_site(tmp_path / "two", page="2"), out)
    assert {path.parent.name: path.read_text() for path in out.glob("*/file")} == {
        "mine": "keep",
        "page": "2",
        "edited": "by hand",
    }
    assert not (out / "old").exists()


def test_export_writes_nothing_when_a_file_is_in_the_way(tmp_path):
    out = make_site(tmp_path / "out", page="mine")
    with pytest.raises(counterpool.CounterpoolError, match="in the way"):
        hosting.export(make_site(tmp_path / "site", another="1", page="1"), out)
    assert [path.read_text() for path in out.rglob("file")] == ["mine"]
