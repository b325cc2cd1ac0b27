"""Reading dice as people type them, such as `342/163/61 vs 21343`."""

import re
from dataclasses import replace
from functools import lru_cache

from counterpool.notation.adding import add_up_faces
from counterpool.notation.expression import Notation
from counterpool.play.table.roll import Roll
from counterpool.rules.game import Game
from counterpool.rules.pools import OPPOSITION, PLAYER, Pool
from counterpool.rules.scoring import Dice, check_faces
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError, quote, series
from counterpool.words.faces import BLANK, typed_face

MAX_LENGTH = 5000

_AGAINST = re.compile(r"(?<![a-z])(?:against|versus|vs|v)(?![a-z])\.?", re.I)
_SLASHES = re.compile(r"[/|⁄∕]")
_DECORATION = re.compile(r"""(?:[\s,;&、،·•()\[\]{}"'`“”„‘’«»]|(?<![a-z])and(?![a-z]))+""", re.I)
_NO_DICE = ("", "-", "none", "nothing", "empty")


def read_dice(game: Game, typed: str) -> Dice:
    """Every pool's faces: the player's pools with slashes between, "against", then the opposition's."""
    sides = _AGAINST.split(_tidy(typed))
    players, opposition = game.side(PLAYER), game.side(OPPOSITION)
    if len(sides) > 2:
        raise CounterpoolError(f"“Against” (or “vs”) appears {len(sides) - 1} times. {_pattern(game)}")
    if len(sides) == 1 and opposition and len(_SLASHES.split(sides[0])) == len(game.pools) and not game.compares_hits:
        return _read_side(game, [*players, *opposition], sides[0])
    if len(sides) == 1 and opposition and not game.difficulty and game.compares_hits:
        for part in _SLASHES.split(sides[0]):
            _groups(part, "the dice")
        raise CounterpoolError(f"There is no “against” or “vs”, so the sides can't be told apart. {_pattern(game)}")
    return _read_side(game, players, sides[0]) | _read_side(game, opposition, "".join(sides[1:]))


def read_pool(game: Game, pool: Pool, typed: str) -> tuple[int, ...]:
    """One pool's faces, with spaces, commas, hyphens or nothing between them."""
    if not pool.is_numbered:
        return check_faces(game, pool, _named_faces(pool, _tidy(typed)))
    groups = _groups(_tidy(typed), pool.name)
    if pool.die < 10:
        return check_faces(game, pool, list("".join(groups)))
    for group in groups:
        if len(group) > 3 or int(group) > pool.die:
            raise CounterpoolError(
                f"{quote(group)} in {pool.name} is not a face of a d{pool.die}. Put spaces between dice this large."
            )
    if pool.die in (10, 100):  # Real ones show their top face as 0, or as 00.
        groups = [str(pool.die) if group == str(pool.die)[1:] else group for group in groups]
    return check_faces(game, pool, groups)


def _named_faces(pool: Pool, typed: str) -> list[int]:
    """The faces of a die that is not numbered from 1. Symbols go in any order, or by their side's number."""
    if pool.symbols:
        known = {"".join(sorted(side)) or BLANK: face for face, side in reversed(list(enumerate(pool.symbols, 1)))}
        known |= {str(face): face for face in pool.faces}
        if BLANK in known:
            known |= {"0": known[BLANK], "blank": known[BLANK]}
    else:
        known = {name: face for face in pool.faces for name in (str(face), f"{face:+}")}
        known |= {sign: face for sign, face in (("+", 1), ("-", -1), ("blank", 0)) if face in pool.faces}
    text = _DECORATION.sub(" ", typed).strip()
    if text.lower() in _NO_DICE and text not in known:
        return []
    faces = []
    for word in text.split():
        spellings = [name for name in (word, word.lower(), "".join(sorted(word))) if name in known]
        if spellings:
            faces.append(known[spellings[0]])
        elif not pool.symbols and set(word) <= {"+", "-", "0"} & known.keys():
            faces += map(known.__getitem__, word)
        else:
            sides = series(dict.fromkeys(typed_face(pool, face) for face in pool.faces), "or")
            raise CounterpoolError(
                f"{quote(word)} is not a face of {pool.name}. Type {sides}, with spaces between dice."
            )
    return faces


def read_throws(notation: Notation, typed: str) -> tuple[int, ...]:
    """The faces for notation, which may be large or negative, and so need spaces or commas between them."""
    words = _DECORATION.sub(" ", _tidy(typed)).split()
    return add_up_faces(notation, words).faces


def write_dice(game: Game, dice: Dice) -> str:
    """Write dice in the form that `read_dice` reads."""
    sides = (game.side(PLAYER), game.side(OPPOSITION))
    return " against ".join(
        " / ".join(write_pool(pool, dice.get(pool.id, ())) or "none" for pool in pools) for pools in sides if pools
    )


@lru_cache(maxsize=16_384)  # A long export has the same few handfuls again and again.
def write_pool(pool: Pool, faces: tuple[int, ...]) -> str:
    return " ".join(typed_face(pool, face) for face in faces)


def write_throws(roll: Roll) -> str:
    """The dice as they lay before each second throw, and at the end."""
    if roll.total:
        return " ".join(map(str, roll.total.faces))
    seen = roll.game
    if roll.missing:
        seen = replace(seen, pools=tuple(pool for pool in seen.pools if pool.id in roll.faces))
    states = [*(before for before, _ in roll.second_throws), roll.faces]
    return ", then ".join(write_dice(seen, dice) for dice in states)


def _tidy(typed: str) -> str:
    if len(typed) > MAX_LENGTH:
        raise CounterpoolError(f"That is {len(typed):,} characters of dice, and the limit is {MAX_LENGTH:,}.")
    return checks.plain(typed).strip().rstrip(".!")


def _groups(part: str, where: str) -> list[str]:
    """The runs of digits in one pool."""
    words = _DECORATION.sub(" ", part).strip().lower()
    if words in _NO_DICE:
        return []
    for word in words.split():
        if re.fullmatch(r"-\d+", word):
            raise CounterpoolError(f"{quote(word)} in {where} is negative, and no face is. Type only the faces.")
        if re.fullmatch(r"\d*d\d+", word):
            raise CounterpoolError(f"{quote(word)} names dice to roll. Type the faces that came up, such as 3 4 2.")
        if not re.fullmatch(r"\d+(-\d+)*", word):
            raise CounterpoolError(f"Cannot read {quote(word)} in {where}. Type only the faces, such as 3 4 2.")
    return re.findall(r"\d+", words)


def _read_side(game: Game, pools: list[Pool], typed: str) -> Dice:
    parts = _SLASHES.split(typed)
    if not all(pool.is_numbered for pool in pools):
        is_empty = not typed.strip()
    else:
        is_empty = len(parts) == 1 and not _groups(typed, series(pool.name for pool in pools) if pools else "the dice")
    if is_empty:
        return {pool.id: () for pool in pools}
    if len(parts) == 1 < len(pools) and all(pool.is_numbered and pool.die < 10 for pool in pools):
        # `342 163 61` has one reading for three pools, but `3 4 2` might be one pool's dice.
        groups = _groups(typed, "the dice")
        parts = groups if len(groups) == len(pools) and any(len(group) > 1 for group in groups) else parts
    if len(parts) != len(pools):
        found = f"{len(parts)} {'pool' if len(parts) == 1 else 'pools'}"
        raise CounterpoolError(
            f"{quote(typed.strip())} is {found}, but that side has {len(pools)}. {_pattern(game)} "
            "For an empty pool, leave its place blank."
        )
    return {pool.id: read_pool(game, pool, part) for pool, part in zip(pools, parts, strict=True)}


def _pattern(game: Game) -> str:
    sides = (" / ".join(pool.name for pool in game.side(side)) for side in (PLAYER, OPPOSITION))
    return f"Type the faces as: {' against '.join(filter(None, sides))}."
