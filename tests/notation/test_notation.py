import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from counterpool import CounterpoolError, load_game, odds, roll, score
from counterpool.formats.gamefile import write_game
from counterpool.notation.reader import read_notation
from counterpool.validation.errors import PositionError


@pytest.mark.parametrize(
    ("text", "faces", "total"),
    [
        ("2d6+3", [4, 5], 12),
        ("d20-d4", [11, 4], 7),
        ("(d6+1)*2", [3], 8),
        ("1+d6*2-3", [3], 4),
        ("d%", [100], 100),
        ("4dF", [-1, 0, 1, 1], 1),
        ("4d6kh3", [1, 5, 3, 5], 13),
        ("2d20kl1", [17, 4], 4),
        ("4d6dl1", [1, 5, 3, 5], 13),
        ("4d6dh1", [1, 5, 3, 5], 9),
        ("2d6!", [6, 6, 1, 2], 15),
        ("2d6r1", [1, 1, 4], 5),
        ("4d10>=8", [8, 7, 10, 1], 2),
        ("max(d8!, d6!)", [7, 6, 2], 8),
        ("min(d8, d6, 3)", [7, 6], 3),
    ],
)
def test_each_form_adds_up(text, faces, total):
    assert score(load_game(text), {"dice": faces}).total == total


@pytest.mark.parametrize(
    ("typed", "tidy"),
    [
        (" 4 D 6 K H 3 ", "4d6kh3"),
        ("2d6\u00a0−\u200b1", "2d6-1"),
        ("８ｄ１０ ≥ ８", "8d10>=8"),
        ("(d6 + 1) × 2", "(d6+1)*2"),
        ("2d6 x 10", "2d6*10"),
        ("MAX(D8!, 4df)", "max(d8!,4dF)"),
    ],
)
def test_notation_is_read_as_people_type_it(typed, tidy):
    assert load_game(typed) == load_game(tidy)
    assert load_game(typed).id == tidy


@pytest.mark.parametrize(
    ("text", "position", "cause"),
    [
        ("2d6 +", 5, "At the end.*Expected a number or dice"),
        ("2d6 3", 4, "does not belong"),
        ("2d6/2", 3, "does not belong"),
        ("(2d6", 4, "close the bracket at character 1"),
        ("d6+101d6", 3, "from 0 to 100"),
        ("d1001", 1, "from 1 to 1,000"),
        ("2d6kh3", 5, "from 0 to 2"),
        ("3d1!", 3, "for ever"),
        ("2d6r7", 4, "no face 7"),
        ("4d6kh3dl1", 6, "already have"),
        ("d6*d6", 2, "whole number"),
        ("d6*1000*1000*2", 12, "more than 1,000,000"),
        ("d20+5>=15", 5, "straight after them"),
        ("8d10!>=8", 5, "one or the other"),
        ("(" * 11 + "d6" + ")" * 11, 10, "at most 10 deep"),
    ],
)
def test_a_mistake_is_told_at_its_position(text, position, cause):
    with pytest.raises(PositionError, match=cause) as raised:
        load_game(text)
    assert raised.value.position == position


@pytest.mark.parametrize(("faces", "cause"), [([6], "more faces"), ([1, 2], "only 1 of the 2"), ([7], "Face 1.*“7”")])
def test_faces_that_do_not_fit_name_the_cause(faces, cause):
    with pytest.raises(CounterpoolError, match=cause):
        score(load_game("d6!"), {"dice": faces})


@pytest.mark.parametrize("function", [odds, roll])
def test_notation_has_no_pools(function):
    with pytest.raises(CounterpoolError, match="has no pools"):
        function(load_game("2d6"), {"success": 2})


def test_a_file_wins_over_notation_that_is_spelled_the_same(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "2d6").write_text(write_game(load_game("fringe")), encoding="utf-8")
    assert load_game("2d6") == load_game("fringe")
    with pytest.raises(CounterpoolError, match="Cannot read the game file"):
        load_game("2d20.toml")


PIECES = [*"dddd0123669+-*()!,%F ", "kh", "dl", "r1", ">=", "max(", "min(", "20", "100"]


@settings(max_examples=600)
@given(st.lists(st.sampled_from(PIECES), max_size=9).map("".join) | st.text(max_size=30))
def test_any_text_gives_a_result_or_our_own_error(text):
    try:
        notation = read_notation(text)
    except CounterpoolError:
        return
    rolled = roll(notation, {})
    assert score(notation, rolled.dice) == rolled
    assert read_notation(notation.id) == notation
    found = odds(notation, {})
    assert found.omitted or found.beyond or rolled.total in found.totals
