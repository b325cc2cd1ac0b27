import contextlib
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from counterpool import CounterpoolError, load_game, odds
from counterpool.formats.gamedata.reading import game_from_data
from counterpool.formats.gamedata.writing import game_to_data
from counterpool.formats.gamefile import read_game, write_game
from counterpool.words import rulebook, slips
from support.strategies import games, mutated

FROZEN = (Path(__file__).parents[1] / "samples/game-1.toml").read_text(encoding="utf-8")
FRINGE = write_game(load_game("fringe"))


def test_the_frozen_format_1_file_still_opens():
    game = read_game(FROZEN.encode())
    assert (game.name, game.die, game.dominance.by, game.corruption.lost) == ("Ünder Pressure", 8, "lowest", 2)
    assert [pool.hits for pool in game.pools] == [(6, 7, 8), (1, 2), (7, 8)]
    assert str(odds(game, {"nerve": 1}).outcomes["yes-but"]) == "5/8"


@given(games())
def test_a_game_survives_its_file(game):
    assert read_game(write_game(game).encode()) == game


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_files_open_as_editors_save_them(encoding, line_end):
    assert read_game(FROZEN.replace("\n", line_end).encode(encoding)) == read_game(FROZEN.encode())


@pytest.mark.parametrize(
    "faces", ["4-6", "4+", '"4–6"', '"4 +"', "4, 5, 6", '["4", "5-6"]', "4+ # high", "\xa0[4,\xa05, 6]"]
)
def test_faces_and_keys_are_read_as_typed(faces):
    typed = (
        FRINGE.replace("hits = [4, 5, 6]", f"HITS = {faces}")
        .replace("[[pools]]", "[[Pools]]", 1)
        .replace("colour", "Color")
    )
    assert read_game(typed.encode()) == load_game("fringe")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("hits =", "hist =", r"pools\[1\]: Unknown key “hist”. Did you mean “hits”\?"),
        ('"opposition"', '"oposition"', r"pools\[2\].side: .*Did you mean “opposition”"),
        ("[4, 5, 6]", "[4, 7]", r"pools\[1\].hits: A face of a d6.*“7”"),
        ("[4, 5, 6]", '"6-4"', "Did you mean “4-6”"),
        ("die = 6", "die = 101", "die: .* from 2 to 100"),
        ("die = 6", "die = 6\nDIE = 8", "given twice"),
        ("die = 6\n", "", "“die” is missing"),
        ('name = "Fringe"', "name = Fringe", 'Line 3.*Did you mean name = "Fringe"'),
        ('name = "Fringe"', "name = “Fringe”", "Line 3.*straight quotes"),
        ("from = 1", "from = 2", "A margin of 1 has no outcome"),
        ("from = 1", "from = 0", "A margin of 0 has two outcomes"),
        ('id = "success"', 'id = "game"', "“game” is taken"),
        ("format = 3", "format = 4\nshiny = true", "newer Counterpool"),
    ],
)
def test_a_mistake_gets_its_place_cause_and_fix(old, new, message):
    with pytest.raises(CounterpoolError, match=message):
        read_game(FRINGE.replace(old, new, 1).encode())


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"", "empty"), (b"\x89PNG\r\n", "not UTF-8"), (b"#" * 100_001, "100 kB"), (b'{"a": 1}', "JSON")],
    ids=range(4),
)
def test_a_wrong_file_says_what_it_is(data, cause):
    with pytest.raises(CounterpoolError, match=cause):
        read_game(data)


@pytest.mark.parametrize("quotes", ['"""', "'''"])
@pytest.mark.parametrize("faces", ["[4, 5, 6]", "4-6"])
def test_text_inside_quotes_is_never_repaired(quotes, faces):
    about = "House\xa0rule: it's\nhits = 4-6\n[The Old Way]\nno\xa0break"
    text = re.sub("about = .*", f'# a """ in a comment\nabout = {quotes}\n{about}{quotes}', FRINGE)
    game = read_game(text.replace("[4, 5, 6]", faces).encode())
    assert game.about == about.replace("\n", " ")
    assert game.pools == load_game("fringe").pools


@pytest.mark.parametrize("line", ["about = '{}x'", "hits = 4-{}x", "{}[x"])
def test_a_long_run_of_spaces_is_refused_in_one_pass(line):
    with pytest.raises(CounterpoolError):
        read_game(re.sub("about = .*", line.format(" " * 90_000).replace("'", "'x", 1), FRINGE).encode())


def test_names_in_any_script_get_a_stable_id_of_their_own():
    def id_for(name):
        return read_game(FRINGE.replace('id = "fringe"\n', "").replace('"Fringe"', f'"{name}"').encode()).id

    names = [
        "Тени",
        "月影",
        "Тени 2",
        "月影 2",
        "Café",
        "Cafè",
        "Cafe",
        "1984",
        "2001",
        "🎲",
        "5 Rings",
        "7 Rings",
        "C++",
        "C#",
    ]
    names += ["A very long name that goes on and on, one", "A very long name that goes on and on, two"]
    assert len(set(map(id_for, names))) == len(names)
    assert id_for("Cafe\u0301") == id_for("Café")
    assert id_for("Night Shift") == "night-shift"


def playable(game):
    return sum(odds(game, dict.fromkeys(game.pool_ids, 1)).outcomes.values()) == 1 and rulebook.written_rules(game)


@settings(max_examples=400)
@given(mutated(game_to_data(load_game("order-chaos"))))
def test_mutated_data_gives_a_game_or_our_own_error(data):
    with contextlib.suppress(CounterpoolError):
        assert playable(game_from_data(data))


@settings(max_examples=400)
@given(st.integers(0, len(FROZEN)), st.integers(0, 30), st.text('[]"=.#\n\\0123456789-+abc', max_size=5))
def test_mutated_text_gives_a_game_or_our_own_error(start, length, insert):
    with contextlib.suppress(CounterpoolError):
        assert playable(read_game((FROZEN[:start] + insert + FROZEN[start + length :]).encode()))


def test_a_designers_slips_are_pointed_out():
    game = read_game(FRINGE.replace("hits = [4, 5, 6]", "hits = []", 1).encode())
    assert slips.warnings(game) == [
        "Success can never hit: it has no hit faces.",
        "Success can’t happen: no dice give a margin of +1 or more.",
    ]
