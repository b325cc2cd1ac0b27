"""Where a new game starts: as the plainest game of some kind, or as a copy of another."""

from dataclasses import replace
from typing import NamedTuple

from counterpool.formats.drafting.draft import Draft
from counterpool.formats.drafting.shape import FOLLOWS, HAS_DEFAULT_RANGE, KEY
from counterpool.formats.gamedata.reading import game_from_data
from counterpool.formats.ids import new_id
from counterpool.rules.game import Game
from counterpool.rules.pools import OPPOSITION, PLAYER
from counterpool.validation import checks
from counterpool.validation.fields import Data


class Starter(NamedTuple):
    name: str
    about: str
    rules: Data  # as in a game file


STARTERS = {
    "hits": Starter(
        "Count hits",
        "Each side rolls a pool. Some faces are hits, and more hits win.",
        {
            "pools": [
                {"name": "Player", "side": PLAYER, "colour": "blue", "hits": "4+", "start": 4},
                {"name": "Opposition", "side": OPPOSITION, "colour": "red", "hits": "4+", "start": 3},
            ],
            "outcomes": [{"name": "Success", "from": 1}, {"name": "Failure", "to": 0}],
        },
    ),
    "highest": Starter(
        "Highest die",
        "The player rolls a pool, and its best die tells how it goes.",
        {
            "pools": [{"name": "Dice", "side": PLAYER, "colour": "blue", "start": 2}],
            "tallies": [{"id": "best", "name": "Best die", "is": "highest(player)", "shown": True}],
            "outcomes": [
                {"name": "Success", "when": "best >= 6"},
                {"name": "Partial success", "when": "best >= 4", "success": True},
                {"name": "Failure"},
            ],
        },
    ),
    "total": Starter(
        "Total against a target",
        "The player adds up some dice and any bonus, and must reach a number.",
        {
            "margin": "total - target",
            "pools": [{"name": "Dice", "side": PLAYER, "colour": "blue", "start": 2}],
            "numbers": [{"name": "Target", "side": OPPOSITION, "start": 7}],
            "outcomes": [{"name": "Success", "from": 0}, {"name": "Failure", "to": -1}],
        },
    ),
}


def new_draft(kind: str, name: str) -> Draft:
    """A draft of a new game of one of the kinds in `STARTERS`."""
    return draft_from(STARTERS[kind].rules, name)


def unopposed_rules() -> Data:
    """One pool, which needs a hit."""
    pool = {"name": "Dice", "side": PLAYER, "colour": "blue", "hits": "4+", "start": 1}
    return STARTERS["hits"].rules | {"pools": [pool]}


def draft_from(rules: Data, name: str, *, is_new: bool = True) -> Draft:
    """A draft of some rules. If they are new, ids follow names, and no outcome's range is the user's yet."""
    draft = Draft.of(game_from_data({"id": _unused_id(), "name": name, "die": 6, **rules}))
    if is_new:
        for item in (*draft.form["pools"], *draft.form["outcomes"]):
            item |= {KEY: item["id"], FOLLOWS: True}
        for outcome in draft.form["outcomes"]:
            outcome[HAS_DEFAULT_RANGE] = True
    return draft


def draft_of_a_copy(game: Game, name: str) -> Draft:
    """A draft of a new game with another's rules. Unlike a house rule, it shares no characters or campaigns."""
    credit = f"Based on {game.name}. {game.credit}"[: checks.MAX_PROSE].strip()
    return Draft.of(replace(game, id=_unused_id(), name=name, credit=credit, based_on=""))


def _unused_id() -> str:
    return f"new-{new_id(6)}"
