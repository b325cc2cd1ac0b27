import pytest
from hypothesis import given
from hypothesis import strategies as st

from counterpool import CounterpoolError, load_game
from counterpool.formats.typed import read_dice, write_dice
from support.strategies import games, with_die

GAME = load_game("order-chaos")
EXAMPLE = {"order": (3, 4, 2), "stat": (1, 6, 3), "chaos": (6, 1), "pain": (2, 1, 3, 4, 3)}


@pytest.mark.parametrize(
    "typed",
    [
        "3 4 2 / 1 6 3 / 6 1 against 2 1 3 4 3",
        "342/163/61 vs 21343",
        "3,4,2/1, 6, 3/6,1 V 2,1,3,4,3.",
        "342/163/61VS.21343",
        "3, 4, and 2 / 1, 6 & 3 / 6 and 1 vs 2, 1, 3, 4 AND 3",
        "342 163 61 v 21343",
        "“3\u00a04\u00a02 ⁄ 1–6–3 ／ ６１\u200b Against\n2 1 3 4 3”",
        "[3, 4, 2] | [1, 6, 3] | [6, 1] versus (21343)",
    ],
)
def test_dice_are_read_as_people_type_them(typed):
    assert read_dice(GAME, typed) == EXAMPLE


@pytest.mark.parametrize("typed", ["34//6 vs", "34 / - / 6 vs none", "34/—/6 v –"])
def test_a_pool_may_be_empty(typed):
    assert read_dice(GAME, typed) == {"order": (3, 4), "stat": (), "chaos": (6,), "pain": ()}


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("342/163 vs 21343", "is 2 pools, but that side has 3"),
        ("3 4 2 vs 1", "is 1 pool"),
        ("342/163/61", "no “against”"),
        ("", "no “against”"),
        ("1/2/3 vs 4 vs 5", "appears 2 times"),
        ("1/2/7 vs 4", "Chaos rolls d6s.*“7”"),
        ("1/2/10 vs 4", "“0”"),
        ("1/2/-3 vs 4", "negative"),
        ("1/2/2.5 vs 4", "2.5"),
        ("3d6/2/3 vs 4", "names dice to roll"),
        ("1/two/3 vs 4", "“two” in Stat"),
        ("1/1/1 vs " + "1" * 101, "limit is 100"),
        ("1" * 6000, "limit is 5,000"),
    ],
)
def test_anything_ambiguous_names_its_cause(typed, cause):
    with pytest.raises(CounterpoolError, match=cause):
        read_dice(GAME, typed)


def test_a_real_d10_shows_0_for_ten():
    fringe = load_game("fringe")
    assert read_dice(with_die(fringe, 10), "8 0 3 v 10") == {"success": (8, 10, 3), "failure": (10,)}
    with pytest.raises(CounterpoolError, match="“0”"):
        read_dice(with_die(fringe, 20), "8 0 3 v 10")


@given(games(), st.data())
def test_what_is_written_reads_back(game, data):
    dice = {pool: tuple(data.draw(st.lists(st.integers(1, game.die), max_size=5))) for pool in game.pool_ids}
    assert read_dice(game, write_dice(game, dice)) == dice


@given(games(), st.text("0123456789 /,-vs²٣") | st.text())
def test_any_text_gives_real_faces_or_our_own_error(game, typed):
    try:
        dice = read_dice(game, typed)
    except CounterpoolError:
        return
    assert all(1 <= face <= game.die for faces in dice.values() for face in faces)
