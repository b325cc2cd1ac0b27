"""Converts face rules and lists to and from the single line of text in an editor's field."""

import re
from contextlib import suppress

from counterpool.formats.gamedata.faces import numbered, read_die, read_sides
from counterpool.validation.errors import CounterpoolError
from counterpool.validation.fields import Data

NO_FACES = "none"


def is_formula(rule: object) -> bool:
    return isinstance(rule, str) and "face" in rule.lower()


def unbroken(formula: str) -> str:
    r"""A formula on one line. A line break is dropped, unless it stands for the space beside a joining word.

    >>> unbroken("hi\nts >\n= 1 and\nones")
    'hits >= 1 and ones'
    """

    def mended(around: re.Match[str]) -> str:
        words = around[0].split()
        return (" " if {"and", "or", "not"} & {*words} else "").join(words)

    return re.sub(r"\w*\n[\w\n]*", mended, formula)


def rule_text(rule: object) -> str:
    """A rule about faces, as one line.

    >>> rule_text([1, 4, 5, 6]), rule_text({"8-9": 1, "10": 2}), rule_text([])
    ('1, 4-6', '8-9, 10=2', 'none')
    """
    if isinstance(rule, dict):
        return ", ".join(faces if amount == 1 else f"{faces}={amount}" for faces, amount in rule.items())
    if not isinstance(rule, list):
        return str(rule)
    runs: list[list[object]] = []
    for face in rule:
        if runs and isinstance(face, int) and face > 0 and runs[-1][-1] == face - 1:
            runs[-1].append(face)
        else:
            runs.append([face])
    return ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs) or NO_FACES


def rule_data(rule: object) -> object:
    """A rule about faces, as a game file has it.

    >>> rule_data("8-9, 10=2"), rule_data("4+"), rule_data("None")
    ({'8-9': '1', ' 10': '2'}, '4+', [])
    """
    if not isinstance(rule, str) or is_formula(rule):
        return rule
    if rule.lower() == NO_FACES:
        return []
    if "=" not in rule:
        return rule
    amounts: dict[str, str] = {}
    for piece in filter(str.strip, re.split("[,;]", rule)):
        faces, sign, amount = piece.partition("=")
        while faces in amounts:  # Both must reach the reader, which refuses a face that is given twice.
            faces += " "
        amounts[faces] = amount if sign else "1"
    return amounts


def list_text(value: object) -> str:
    return ", ".join(map(str, value)) if isinstance(value, list) else str(value)


def list_data(value: object) -> object:
    return [name for name in value.split(",") if name.strip()] if isinstance(value, str) else value


def numbers_on(pool: Data, die: int) -> list[int]:
    """The different faces of a pool's die, or none where it has symbols or cannot be read."""
    with suppress(CounterpoolError):
        if "faces" not in pool:
            return list(numbered(read_die(pool.get("die", die))))
        faces, symbols = read_sides(pool["faces"], [])
        return [] if symbols else sorted(set(faces))
    return []
