"""The project's exceptions, and helpers for wording their messages."""

from collections.abc import Iterable


class CounterpoolError(ValueError):
    """Input that cannot be used. The message shows the offending value and the way out."""


class FieldError(CounterpoolError):
    """A mistake under one key of a file, link or save."""

    def __init__(self, path: str, cause: str) -> None:
        super().__init__(f"{path}: {cause}" if path else cause)
        self.path = path
        self.cause = cause


class PositionError(CounterpoolError):
    """A mistake in notation or a formula. `position` counts characters from 0, in the text as it was typed."""

    def __init__(self, text: str, position: int, cause: str) -> None:
        place = f"At character {position + 1}" if text[position:].strip() else "At the end"
        super().__init__(f"{place} of {quote(text)}: {cause}")
        self.position = position
        self.cause = cause


class WorkLimitError(CounterpoolError):
    """Odds that would take too long to work out, or that cannot be given exactly."""


class NewerVersionError(CounterpoolError):
    """Data in a format that only a later release can read."""


def quote(value: object) -> str:
    """A value as a message shows it: short, printable and in quotes."""
    if isinstance(value, dict | list | tuple):
        return "a table" if isinstance(value, dict) else "a list"
    if isinstance(value, int) and value.bit_length() > 64:
        return "a huge number"
    text = "".join(char if char.isprintable() else "�" for char in str(value)[:41])
    return f"“{text[:40]}…”" if len(text) > 40 else f"“{text}”"


def series(words: Iterable[str], conjunction: str = "and") -> str:
    """Words as a list in a sentence.

    >>> series(["Order", "Stat", "Chaos"])
    'Order, Stat and Chaos'
    """
    *first, last = list(words) or ["none"]
    return f"{', '.join(first)} {conjunction} {last}" if first else last


def suggest(wrong: object, known: Iterable[str]) -> str:
    """The likely fix for a word that is not among those known."""
    import difflib

    options = list(known)
    close = difflib.get_close_matches(quote(wrong)[1:-1].lower(), options, n=1)
    return f"Did you mean “{close[0]}”?" if close else f"Use {series(options, 'or')}."
