"""The parser for formulas as people type them. A mistake is reported with its position."""

import re
from collections.abc import Callable, Mapping
from itertools import islice, pairwise
from typing import NamedTuple, TypeVar

from counterpool.rules.formulas.tree import COMPARISONS, Formula, Operation, Reading, ReadingSource, Tree, walk
from counterpool.rules.tokens import Token, TokenReader
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError, quote, suggest

T = TypeVar("T")
MAX_LENGTH = 300
MAX_DEPTH = 10
MAX_PARTS = 300
MAX_NUMBER = 10_000

ARGUMENTS = {"min": range(1, MAX_PARTS), "max": range(1, MAX_PARTS), "abs": range(1, 2), "if": range(3, 4)}
KEYWORDS = ("and", "or", "not", "highest", "lowest", *ARGUMENTS)

_EXAMPLES = {"min": "min(hits, 3)", "max": "max(hits, 1)", "abs": "abs(margin)", "if": "if(hits > 0, 2, 1)"}
_SIGNS = {"==": "=", "≠": "!=", "<>": "!=", "≥": ">=", "=>": ">=", "≤": "<=", "=<": "<="}
_SIGNS |= {"×": "*", "÷": "/", "//": "/", "&&": "and", "||": "or"}
_TOKEN = re.compile(r"[a-z][a-z0-9_.-]*|[0-9]+|[<>=!]=|<>|=[<>]|//|&&|\|\||\S")


class Names(NamedTuple):
    """What a formula may name: values, and the groups of pools that have a highest and a lowest die.

    Some names are `refused`, each with the reason. The `advice` is for any name that is unknown.
    """

    values: Mapping[str, Tree]
    pools: Mapping[str, tuple[str, ...]] = {}
    refused: Mapping[str, str] = {}
    advice: str = ""


def read_formula(text: str, names: Names) -> Formula:
    if len(text) > MAX_LENGTH:
        raise CounterpoolError(f"That formula has {len(text):,} characters, and the limit is {MAX_LENGTH}.")
    tree = _FormulaReader(text, names).whole()
    if any(True for _ in islice(walk(tree), MAX_PARTS, None)):
        raise CounterpoolError(f"With the tallies that it names, {quote(text)} has over {MAX_PARTS} parts. Shorten it.")
    return Formula(text, tree)


def _tokens(text: str, names: Names) -> list[Token]:
    """Split a formula into tokens.

    A hyphen is part of a name where that makes a known one, and is otherwise a minus.
    """
    plain, tokens, place = checks.plain_in_place(text), [], 0

    def is_known(word: str) -> bool:
        return word in names.values or word in names.pools or word in KEYWORDS

    while found := _TOKEN.search(plain, place):
        word = found[0]
        if word[0].isalpha():
            starts = [word[:end].replace("_", "-") for end, sign in enumerate(f"{word}-") if sign == "-"]
            word = next(filter(is_known, reversed(starts)), starts[-1])
        tokens.append(Token(_SIGNS.get(word, word), found.start()))
        place = found.start() + len(word)
    return tokens


class _FormulaReader(TokenReader):
    """A recursive-descent parser. Each method reads one level of the grammar, from the loosest to the tightest."""

    def __init__(self, text: str, names: Names) -> None:
        super().__init__(text, _tokens(text, names))
        self._names = names
        self._depth = 0

    def whole(self) -> Tree:
        tree = self._either()
        if self._next.text:
            raise self._mistake(f"{quote(self._next.text)} does not belong here. Join tests with “and” or “or”.")
        return tree

    def _either(self) -> Tree:
        return _joined("or", self._list(self._both, "or"))

    def _both(self) -> Tree:
        return _joined("and", self._list(self._negated, "and"))

    def _negated(self) -> Tree:
        return Operation("not", (self._negated(),)) if self._skip("not") else self._compared()

    def _compared(self) -> Tree:
        """Read a comparison. A chain such as 4 <= x <= 5 holds when each of its links does."""
        sides, signs = [self._sum()], []
        while self._next.text in COMPARISONS:
            signs.append(self._take().text)
            sides.append(self._sum())
        return _joined("and", list(map(Operation, signs, pairwise(sides))) or sides)

    def _sum(self) -> Tree:
        return self._from_the_left(self._product, ("+", "-"))

    def _product(self) -> Tree:
        return self._from_the_left(self._signed, ("*", "/", "%"))

    def _signed(self) -> Tree:
        is_negative = False
        while self._next.text in ("+", "-"):
            is_negative ^= self._take().text == "-"
        part = self._part()
        if not is_negative:
            return part
        return -part if isinstance(part, int) else Operation("-", (0, part))

    def _part(self) -> Tree:
        if self._next.text == "(":
            opening = self._next
            inner, *others = self._bracketed(self._either)
            if others:
                raise self._mistake("These brackets hold a list. Did you mean max(…) or min(…)?", opening)
            return inner
        token = self._take()
        word = token.text
        if word in ("highest", "lowest") and self._names.pools:
            groups = self._bracketed(self._pools)
            return Reading(ReadingSource(word), pools=tuple(dict.fromkeys(pool for group in groups for pool in group)))
        if word in ARGUMENTS:
            parts = self._bracketed(self._either)
            if len(parts) not in ARGUMENTS[word]:
                raise self._mistake(f"Write this as {_EXAMPLES[word]}.", token)
            return Operation(word, tuple(parts))
        if word in self._names.refused:
            raise self._mistake(self._names.refused[word], token)
        if word in self._names.values:
            return self._names.values[word]
        if word.isascii() and word.isdigit():
            if int(word) > MAX_NUMBER:
                raise self._mistake(f"A number may be at most {MAX_NUMBER:,}.", token)
            return int(word)
        if word[:1].isalpha() and word not in ("and", "or", "not"):
            known = [name for name in self._names.values if ("." in name) == ("." in word)]
            advice = f"{self._names.advice} {suggest(word, known)}".strip()
            raise self._mistake(f"Nothing here is called {quote(word)}. {advice}", token)
        raise self._mistake("Expected a name or a number.", token)

    def _pools(self) -> tuple[str, ...]:
        if self._next.text not in self._names.pools:
            raise self._mistake(f"Expected a pool. {suggest(self._next.text, self._names.pools)}")
        return self._names.pools[self._take().text]

    def _bracketed(self, read: Callable[[], T]) -> list[T]:
        opening = self._next
        if not self._skip("("):
            raise self._mistake("Expected brackets here.")
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise self._mistake(f"Brackets may go at most {MAX_DEPTH} deep.", opening)
        parts = self._list(read, ",")
        if not self._skip(")"):
            raise self._mistake(f"Expected ) to close the bracket at character {opening.position + 1}.")
        self._depth -= 1
        return parts

    def _list(self, read: Callable[[], T], between: str) -> list[T]:
        parts = [read()]
        while self._skip(between):
            parts.append(read())
        return parts

    def _from_the_left(self, read: Callable[[], Tree], signs: tuple[str, ...]) -> Tree:
        tree = read()
        while self._next.text in signs:
            tree = Operation(self._take().text, (tree, read()))
        return tree


def _joined(sign: str, parts: list[Tree]) -> Tree:
    return Operation(sign, tuple(parts)) if len(parts) > 1 else parts[0]
