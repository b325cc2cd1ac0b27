"""Reading a die, and rules about its faces."""

import re
from collections.abc import Sequence

from counterpool.formats.gamedata.formulas import formula
from counterpool.rules.formulas.reader import Names
from counterpool.rules.pools import FaceRule
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError, quote, series

MAX_DIE = 100
MAX_AMOUNT = 100
MOST_SYMBOLS = 4  # on one face


def read_die(value: object) -> int:
    sides = value.strip().lower().removeprefix("d").replace("%", "100") if isinstance(value, str) else value
    return checks.whole(sides, "The number of faces", 2, MAX_DIE)


def numbered(die: int) -> tuple[int, ...]:
    return tuple(range(1, die + 1))


def read_sides(value: object, letters: Sequence[str]) -> tuple[tuple[int, ...], tuple[str, ...]]:
    """A die written out side by side: its faces, and the symbols on them if it has no numbers.

    >>> read_sides("-1 0 +1", ""), read_sides("- s sa", "sa")
    (((-1, 0, 1), ()), ((1, 2, 3), ('', 's', 'sa')))
    """
    sides = checks.plain(value).replace(",", " ").split() if isinstance(value, str) else value
    if not isinstance(sides, list) or not all(type(side) in (int, str) for side in sides):
        raise CounterpoolError(f'Expected what each side shows, such as [-1, 0, 1] or "- s ss", not {quote(value)}.')
    faces, shown = numbered(read_die(len(sides))), [checks.plain(str(side)).strip() for side in sides]
    if any(re.search(r"\d", side) for side in shown):
        return tuple(checks.whole(side, "A numbered side", -MAX_DIE, MAX_DIE) for side in shown), ()
    symbols = tuple("" if side == "-" else side for side in shown)
    for side in symbols:
        if strangers := [letter for letter in side if letter not in letters]:
            known = f"The letters are {series(letters)}." if letters else "Give a tally that letter."
            raise CounterpoolError(f"No tally has the letter {quote(strangers[0])}. {known}")
        if len(side) > MOST_SYMBOLS:
            raise CounterpoolError(f"The side {quote(side)} has more than {MOST_SYMBOLS} symbols, the limit.")
    return faces, symbols


def read_faces(value: object, die: Sequence[int]) -> tuple[int, ...]:
    """Faces written as a list, a range or a threshold.

    >>> read_faces("4+", range(1, 7)), read_faces("1, 3-4", range(1, 7)), read_faces([6, 5], range(1, 7))
    ((4, 5, 6), (1, 3, 4), (5, 6))
    """

    def face(written: object) -> int:
        return checks.whole(written, f"A face of a d{len(die)}", min(die), max(die))

    faces: set[int] = set()
    for item in value if isinstance(value, list) else [value]:
        if not isinstance(item, str):
            faces.add(face(item))
            continue
        for part in re.findall(r"\d+\s*-\s*\d+|\d+\s*\+|[^\s,;]+", checks.plain(item)):
            if not (match := re.fullmatch(r"([+-]?\d+)\s*(?:-\s*(\d+)|(\+))?", part)):
                raise CounterpoolError(
                    f"Cannot read {quote(item)} as faces. Write them as 4, 5, 6 or 4-6 or 4+, or as face >= 4."
                )
            first, last = face(match[1]), face(match[2] or (max(die) if match[3] else match[1]))
            if first > last:
                raise CounterpoolError(f"The range {quote(part)} runs backwards. Did you mean “{last}-{first}”?")
            faces.update(range(first, last + 1))
    return tuple(sorted(faces.intersection(die)))


def read_face_rule(value: object, die: Sequence[int], names: Names) -> FaceRule:
    """Read a rule about faces: faces that each add one, a table of what faces add, or a formula about `face`."""
    if isinstance(value, str) and "face" in value.lower():
        return formula(value, names)
    if not isinstance(value, dict):
        return tuple((face, 1) for face in read_faces(value, die))
    amounts: dict[int, int] = {}
    for faces, amount in value.items():
        for face in read_faces(faces, die):
            if face in amounts:
                raise CounterpoolError(f"The face {face} is given twice. Keep one.")
            amounts[face] = checks.whole(amount, "What a face adds", -MAX_AMOUNT, MAX_AMOUNT)
    return tuple(sorted((face, amount) for face, amount in amounts.items() if amount))
