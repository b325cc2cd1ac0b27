"""Limits, and the checks that forms, links, saves, files and the command line all share."""

import io
import json
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from counterpool.validation.errors import CounterpoolError, FieldError, NewerVersionError, quote, suggest

MAX_DICE = 100
MAX_POOLS = 8
MAX_SETTING = 1000  # of a game's number, either way
MAX_BONUS = 1000
MAX_BOXES = 24  # of a track
MAX_NAME = 120
MAX_PROSE = 1000
MAX_CLOCK = 10**12
MERGED_ROOM = 10  # times a limit: devices may each fill a list to it, and their merged work must still open

_DASHES = str.maketrans(dict.fromkeys("−‐‑‒–—―", "-"))
_UNPRINTABLE = "[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]"  # dear to compile, and seldom needed


def plain(text: str) -> str:
    """Text with typographic dashes, spaces and digits made ordinary, and invisible marks dropped."""
    if text.isascii():
        return text
    # Superscripts and fractions stay as they are: folded, "3²" would read as 32.
    folded = (char if unicodedata.category(char) == "No" else unicodedata.normalize("NFKC", char) for char in text)
    return "".join(char for char in "".join(folded) if unicodedata.category(char) != "Cf").translate(_DASHES)


def plain_in_place(text: str) -> str:
    """Like `plain`, and in lower case, but one character for one, so that positions stay the same."""
    if text.isascii():
        return text.lower()
    folded = (plain(letter).lower() or " " for letter in text)
    return "".join(letter if len(letter) == 1 else typed for letter, typed in zip(folded, text, strict=True))


def without_direction_controls(text: str) -> str:
    """Text without the marks that set the direction of all that follows them. Right-to-left scripts need none."""
    return text if text.isascii() else text.translate(dict.fromkeys([*range(0x202A, 0x202F), *range(0x2066, 0x206A)]))


def whole(value: object, what: str, low: int = 0, high: int = MAX_DICE) -> int:
    """A whole number within its limits, from a number or from the text that someone typed."""
    number = value
    if isinstance(value, str) and re.fullmatch(r"[+-]?\d{1,18}", typed := plain(value).strip()):
        number = int(typed)
    if isinstance(number, int) and not isinstance(number, bool) and low <= number <= high:
        return number
    found = "" if value in ("", None) else f", not {quote(value)}"
    raise CounterpoolError(f"{what} must be a whole number from {low} to {high}{found}.")


def between(low: int, high: int) -> Callable[[object], int]:
    """A check for a whole number within these limits."""
    return lambda value: whole(value, "This", low, high)


def bonus(value: object) -> int:
    return whole(value, "The bonus", -MAX_BONUS, MAX_BONUS)


def signed_dice(value: object, what: str) -> int:
    """A number of dice that is for the player or, when negative, against."""
    return whole(value, what or "A term", -MAX_DICE, MAX_DICE)


def text(value: object, what: str, limit: int = MAX_NAME, *, required: bool = False) -> str:
    """One line of a user's text, unchanged but for the spaces around it."""
    if not isinstance(value, str):
        raise CounterpoolError(f"{what} must be text in quotes, not {quote(value)}.")
    value = value.strip()
    if required and not value:
        raise CounterpoolError(f"{what} cannot be empty.")
    if len(value) > limit:
        raise CounterpoolError(f"{what} has {len(value):,} characters, and the limit is {limit:,}. Shorten it.")
    if not value.isprintable() and (found := re.search(_UNPRINTABLE, value)):
        raise CounterpoolError(f"{what} holds a line break or control character (U+{ord(found[0]):04X}). Remove it.")
    return value


def up_to(limit: int, *, required: bool = False) -> Callable[[object], str]:
    """A check for one line of at most so many characters."""
    return lambda value: text(value, "This", limit, required=required)


def lines(value: object, what: str, limit: int) -> str:
    """A user's text that may have line breaks and tabs."""
    typed = re.sub(r"\r\n?", "\n", value).strip() if isinstance(value, str) else value
    text(re.sub(r"[\n\t]", " ", typed) if isinstance(typed, str) else typed, what, limit)
    return str(typed)


def choice(value: object, what: str, options: Iterable[str]) -> str:
    """One of the options, in any letter case."""
    known = {option.lower(): option for option in options}
    if isinstance(value, str) and (word := value.strip().lower()) in known:
        return known[word]
    raise CounterpoolError(f"There is no {what} {quote(value)}. {suggest(value, known.values())}")


def flag(value: object) -> bool:
    if not isinstance(value, bool):
        raise CounterpoolError(f"This must be true or false, without quotes, not {quote(value)}.")
    return value


def items(value: object, limit: int) -> list[Any]:
    if not isinstance(value, list):
        raise CounterpoolError(f"Expected a list, not {quote(value)}.")
    if len(value) > limit:
        raise CounterpoolError(f"There are {len(value):,} of these, and the limit is {limit:,}.")
    return value


def table(value: object, path: str = "") -> dict[str, Any]:
    if not isinstance(value, dict):
        raise FieldError(path, f"Expected a table of keys and values, not {quote(value)}.")
    return value


def version(value: object, what: str, newest: int) -> int:
    """A format's version, if this release can read it."""
    number = whole(value, f"The format of {what}", 1, 10**6)
    if number > newest:
        raise NewerVersionError(
            f"A newer Counterpool made {what} (format {number}; this one reads up to {newest}). "
            "Update Counterpool, then try again."
        )
    return number


def file_size(size: int, what: str, limit: int) -> None:
    if size > limit:
        shown = f"{limit // 10**6} MB" if limit >= 10**6 else f"{limit // 1000} kB"
        raise CounterpoolError(f"This file is too large: {what} may have at most {shown}. Is it the right file?")


def file_lines(file: io.BytesIO, what: str) -> Iterator[str]:
    """A file's lines, as editors save them: UTF-8 or UTF-16, with any line ends. The file is then closed."""
    is_empty = True
    with io.TextIOWrapper(file, json.detect_encoding(file.getvalue()), newline="\n") as text:
        try:
            for line in text:
                is_empty = is_empty and line.isspace()
                yield re.sub(r"\r+\n?", "\n", line)
        except UnicodeError:
            message = f"This file is not UTF-8 or UTF-16 text. If it is {what}, save it as UTF-8."
            raise CounterpoolError(message) from None
    if is_empty:
        raise CounterpoolError("This file is empty.")


def file_text(data: bytes, what: str, limit: int) -> str:
    file_size(len(data), what, limit)
    return "".join(file_lines(io.BytesIO(data), what))
