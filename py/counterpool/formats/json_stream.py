"""Reading a JSON object that is too large to hold, as its text arrives. The layout of the text does not matter."""

import json
import re
from collections.abc import Collection, Generator, Iterator
from typing import NamedTuple, TypeVar

MAX_VALUE_LENGTH = 10_000_000  # characters, with the white space before it
_LONGEST_TOKEN = len("\\ud83c\\udfb2")  # of those that are unreadable, or misread, when they are cut in two
_WHITE_SPACE = re.compile(r"[ \t\n\r]*")
_DECODER = json.JSONDecoder()

T = TypeVar("T")
_Reading = Generator[None, None, T]  # It yields to wait for more text.


class JsonMember(NamedTuple):
    """A key of the object with its value or, if it `is_item`, with one item of its list."""

    key: str
    value: object
    is_item: bool = False


class JsonError(Exception):
    def __init__(self, line: int, cause: str) -> None:
        super().__init__(f"line {line}: {cause}")


class CutShortError(JsonError):
    pass


class ObjectReader:
    """Reads one object's members. The lists under the keys in `long_lists` are given an item at a time."""

    def __init__(self, long_lists: Collection[str]) -> None:
        self._long_lists = long_lists
        self._text = ""
        self._position = 0
        self._lines_before = 0  # the text that is held
        self._has_all_text = False
        self._members = self._read_object()

    def feed(self, text: str, *, is_last: bool) -> Iterator[JsonMember]:
        """Take more text, and give the members that it completes."""
        self._lines_before += self._text.count("\n", 0, self._position)
        self._text, self._position = self._text[self._position :] + text, 0
        self._has_all_text = is_last
        while member := next(self._members, None):
            yield member

    def _read_object(self) -> Iterator[JsonMember | None]:
        yield from self._punctuation("{")
        while True:
            if not isinstance(key := (yield from self._value()), str):
                raise self._error(self._position, "Expecting a key in double quotes")
            yield from self._punctuation(":")
            if key in self._long_lists and (yield from self._next_is("[")):
                yield from self._read_list(key)
            else:
                yield JsonMember(key, (yield from self._value()))
            if (yield from self._punctuation(",}")) == "}":
                break
        if (after := (yield from self._next_token())) < len(self._text):
            raise self._error(after, "Extra data")

    def _read_list(self, key: str) -> Iterator[JsonMember | None]:
        yield from self._punctuation("[")
        if (yield from self._next_is("]")):
            yield from self._punctuation("]")
            return
        while True:
            yield JsonMember(key, (yield from self._value()), is_item=True)
            if (yield from self._punctuation(",]")) == "]":
                return

    def _value(self) -> _Reading[object]:
        while True:
            start = yield from self._next_token()
            try:
                value, end = _DECODER.raw_decode(self._text, start)
            except json.JSONDecodeError as error:
                is_unterminated = error.msg.startswith("Unterminated string")
                if self._has_all_text or not (is_unterminated or self._is_near_the_end(error.pos)):
                    raise self._error(len(self._text) if is_unterminated else error.pos, error.msg) from None
            except (ValueError, RecursionError):
                raise self._error(start, "A number is too long, or the nesting too deep") from None
            else:
                if self._has_all_text or not self._is_near_the_end(end):
                    self._position = end
                    return value
            yield from self._more_text()

    def _punctuation(self, expected: str) -> _Reading[str]:
        start = yield from self._next_token()
        if not self._text.startswith(tuple(expected), start):
            raise self._error(start, f"Expecting {' or '.join(map(repr, expected))}")
        self._position = start + 1
        return self._text[start]

    def _next_is(self, mark: str) -> _Reading[bool]:
        start = yield from self._next_token()
        return self._text.startswith(mark, start)

    def _next_token(self) -> _Reading[int]:
        """The position after any white space, which is the end of the text only if there is no more."""
        while True:
            space = _WHITE_SPACE.match(self._text, self._position)
            start = space.end() if space else self._position
            if start < len(self._text) or self._has_all_text:
                return start
            yield from self._more_text()

    def _more_text(self) -> _Reading[None]:
        if len(self._text) - self._position > MAX_VALUE_LENGTH:
            raise JsonError(self._line_at(self._position), f"One item may have at most {MAX_VALUE_LENGTH:,} characters")
        yield

    def _is_near_the_end(self, position: int) -> bool:
        return len(self._text) - position <= _LONGEST_TOKEN

    def _error(self, position: int, cause: str) -> JsonError:
        is_cut_short = self._is_near_the_end(position) and "}" not in self._text[position:] and cause != "Extra data"
        kind = CutShortError if is_cut_short and self._has_all_text else JsonError
        return kind(self._line_at(position), cause)

    def _line_at(self, position: int) -> int:
        return self._lines_before + self._text.count("\n", 0, position) + 1
