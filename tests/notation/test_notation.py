import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from counterpool import CounterpoolError, load_game, odds, roll, score
from counterpool.formats.gamefile import write_game
from counterpool.notation.other_meanings import other_meanings
from counterpool.notation.reader import read_notation
from counterpool.notation.tokens import AmbiguousError
from counterpool.validation.errors import PositionError
from counterpool.words.notation import read_back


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
        ("d20+5>=15", [10], 1),
        ("(2d6)>=5", [1, 3], 0),
        ("d%<=45", [45], 1),
        ("2d6>=7", [3, 4], 1),
        ("d100<=60-20", [40], 1),
        ("d6>=4+d8>=4", [4, 4], 2),
        ("3d6<10", [3, 3, 4], 0),
        ("d66", [3, 4], 34),
        ("d66", [34], 34),
        ("d666", [1, 2, 3], 123),
        ("d00", [100], 100),
        ("d{1,1,2,3}", [3], 3),
        ("4d6d1", [1, 5, 3, 5], 13),
        ("4d6-L", [1, 5, 3, 5], 13),
        ("2d20-H", [17, 4], 4),
        ("d20+5 adv", [3, 11], 16),
        ("d20 dis", [3, 11], 3),
        ("{d8!, d6!}kh1", [7, 6, 2], 8),
        ("8d6/2", [1] * 7 + [2], 4),
        ("(d20+5>=15)*(2d6+3)", [10, 1, 2], 6),
        ("(d20+5>=15)*(2d6+3)", [9, 1, 2], 0),
        ("2d6!>=5", [5, 2, 1], 8),
        ("2d6!!", [6, 2, 1], 9),
        ("2d6!p", [6, 6, 2, 1], 13),
        ("2d10>=8!", [10, 8, 3], 2),
        ("2d10>=8!>=9", [9, 9, 1, 8], 3),
        ("2d6r<3", [2, 1, 4], 5),
        ("2d6ro<3", [2, 1, 4], 5),
        ("2d6rr1", [1, 1, 3, 4], 7),
        ("3d10>=6f1", [1, 1, 6], -1),
        ("2d6min2", [1, 4], 6),
        ("2d6mi2", [1, 4], 6),
        ("5d4x10", [1] * 5, 50),
    ],
)
def test_each_form_adds_up(text, faces, total):
    assert score(text, faces).total == total


@pytest.mark.parametrize(
    ("typed", "tidy"),
    [
        (" 4 D 6 K H 3 ", "4d6kh3"),
        ("2d6\u00a0−\u200b1", "2d6-1"),
        ("８ｄ１０ ≥ ８", "8d10>=8"),
        ("(d6 + 1) × 2", "(d6+1)*2"),
        ("2d6 x 10", "2d6*10"),
        ("MAX(D8!, 4df)", "max(d8!,4dF)"),
        *((wrapped, "2d6") for wrapped in ("/r 2d6", "/ROLL 2d6", "!r 2d6", "[[2d6]]", "dice: 2d6", "`dice: 2d6`")),
        *((f"2{letter}6", "2d6") for letter in "WTкКд"),
        ("d20+5 Stealth", "d20+5 # Stealth"),
        ("/r 1d20 + 5 #Attack 2", "1d20+5 # Attack 2"),
        ("d8 [Fire] + 2", "d8[Fire]+2"),
        ("D20+5 with Advantage", "d20+5 adv"),
        ("d20+3 no advantage", "d20+3 # no advantage"),
        ("4dF+2 Create an Advantage", "4dF+2 # Create an Advantage"),
        ("d20 attack with disadvantage on him", "d20 dis # attack on him"),
        ("1d20+5 ! Stealth", "1d20+5 # Stealth"),
        ("d6 X marks", "d6 # X marks"),
        ("repeat(4d6kh3, 6)", "6#4d6kh3"),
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
        ("2d6 plus 3", 4, "not notation"),
        ("2d6/(d2-1)", 3, "divide by 0"),
        ("4d6 keep highest three", 17, "not notation"),
        ("4d6 drop one", 4, "not notation"),
        ("2d6 ! Fireball", 4, "different ways"),
        ("21#d6", 0, "from 1 to 20"),
        ("2d6 adv", 4, "just one d20"),
        ("d6rr<7", 2, "for ever"),
        ("(2d6", 4, "close the bracket at character 1"),
        ("d6+101d6", 3, "from 0 to 100"),
        ("d1001", 1, "from 1 to 1,000"),
        ("2d6kh3", 5, "from 0 to 2"),
        ("3d1!", 3, "for ever"),
        ("2d6r7", 4, "no face 7"),
        ("4d6kh3dl1", 6, "already have"),
        ("d6*1000*1000*2", 12, "more than 1,000,000"),
        ("(" * 11 + "d6" + ")" * 11, 10, "at most 10 deep"),
    ],
)
def test_a_mistake_is_told_at_its_position(text, position, cause):
    with pytest.raises(PositionError, match=cause) as raised:
        load_game(text)
    assert raised.value.position == position


@pytest.mark.parametrize(
    ("text", "spellings"),
    [("6x4d6", ["6#4d6", "6*4d6"]), ("5d10x10", ["5d10!10", "5d10*10"]), ("5k3", ["5d10kh3", "5d3"])],
)
def test_what_rollers_read_differently_is_refused_with_each_meaning(text, spellings):
    with pytest.raises(AmbiguousError) as raised:
        load_game(text)
    assert [load_game(spelling).id for spelling in raised.value.spellings] == spellings


@pytest.mark.parametrize(
    ("text", "words", "others"),
    [
        ("2d6>=7", "Two d6 added up, needing 7 or more", []),
        ("2d6>=5", "Two d6, counting each that shows 5 or more", ["(2d6)>=5"]),
        ("d20+5 adv # Stealth", "Two d20 (keeping the highest) plus 5, for “Stealth”", []),
        ("6#4d6dl1", "Six separate rolls of four d6 added up (keeping the highest 3)", []),
        ("2d6r1", "Two d6 added up (throwing 1 again once)", ["2d6rr1"]),
        ("d66", "One d66 (two d6 read as digits)", ["d{1..66}"]),
    ],
)
def test_notation_is_read_back_with_its_other_meanings(text, words, others):
    notation = load_game(text)
    assert (read_back(notation), [other.id for other in other_meanings(notation)]) == (words, others)


def test_a_test_has_an_outcome_and_repeats_are_separate():
    test = score("d20+5>=15 # Stealth", [8], bonus=2)
    assert (test.outcome, test.tested, test.to_dict()["label"]) == ("success", 15, "Stealth")
    assert score("3#d6+1", [1, 2, 3]).totals == (2, 3, 4)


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
PIECES += [*"{}[]#/<xkfwp", "2d6", "d20", "d66", "rr", "min", "-L", " adv", " hit", "/r ", "repeat(", ".."]


@settings(max_examples=1500)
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
    assert found.omitted or found.beyond or set(rolled.totals) <= found.totals.keys()
    assert all(map(read_back, [notation, *other_meanings(notation)]))
