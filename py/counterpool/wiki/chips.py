"""What a chip's text or link stands for."""

import re
from typing import NamedTuple

from counterpool.notation.expression import Notation
from counterpool.notation.prose import read_prose_dice
from counterpool.notation.reader import read_notation

_SETTING = r"(?!df\b)[a-z][a-z.-]+=[^\s=]+"
_GAME_ROLL = re.compile(rf"(?:(?P<name>[^=]+?): ?)?(?P<game>[a-z][a-z0-9-]+ )?(?P<settings>(?:{_SETTING},? ?)+)", re.I)


class GameRoll(NamedTuple):
    """A game's roll or an opponent, as a link's fragment or else as its keys and values."""

    fragment: str
    params: dict[str, str]


def read_chip(text: str, link: str, *, is_prose: bool = False) -> Notation | GameRoll:
    """Read a chip. After a bar come Dice Roller's flags, which only change how a chip looks.

    >>> read_chip("2d6+3|nodice", ""), read_chip("Vinnie: pain=5", "").params
    (<Notation 2d6+3>, {'pain': '5', 'roll.name': 'Vinnie'})
    """
    if link:
        return GameRoll(link, {})
    text = " ".join(text.partition("|")[0].split())
    if found := _GAME_ROLL.fullmatch(text):
        settings = (each.rstrip(",").partition("=") for each in re.findall(_SETTING, found["settings"], re.I))
        params = {"roll.id" if key == "roll" else key.lower(): value for key, _, value in settings}
        named = {"game": (found["game"] or "").strip().lower(), "roll.name": found["name"]}
        return GameRoll("", params | {key: value for key, value in named.items() if value})
    return read_prose_dice(text) if is_prose else read_notation(text)
