"""The parser for notation as people type it. A mistake is reported with its position."""

import re
from functools import lru_cache

from counterpool.notation.expression import (
    COMPARISONS,
    FUDGE_FACES,
    MAX_SIDES,
    Condition,
    Expression,
    Extreme,
    KeptDice,
    LikeDice,
    Multiple,
    Notation,
    Sum,
)
from counterpool.rules.tokens import Token, TokenReader
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError, quote

MAX_LENGTH = 200
MAX_DEPTH = 10

MAX_NUMBER = 1_000_000

_SIGNS = {
    "×": "*",
    "∗": "*",
    "·": "*",
    "⋅": "*",
    "x": "*",
    "≥": ">=",
    "⩾": ">=",
    "≤": "<=",
    "⩽": "<=",
    "ro": "r",
    "k": "kh",
}
_TOKEN = re.compile(r"[0-9]+|max|min|[kd] *[hl]|ro|[<>] *=|\S")
_OPENING = re.compile(r"[\s(+-]*(max\b|min\b|[0-9]|d\s*([0-9%]|f\b))")


def looks_like_notation(text: str) -> bool:
    return _OPENING.match(checks.plain_in_place(text[:MAX_LENGTH])) is not None


@lru_cache(maxsize=32)
def read_notation(text: str) -> Notation:
    if len(text) > MAX_LENGTH:
        raise CounterpoolError(f"That expression has {len(text):,} characters, and the limit is {MAX_LENGTH}.")
    reader = _NotationReader(text)
    expression = reader.whole()
    tidy = "".join(token.text for token in reader.tokens).replace("df", "dF")
    if len(tidy) > MAX_LENGTH:
        raise CounterpoolError(f"Written in full that has {len(tidy)} characters, and the limit is {MAX_LENGTH}.")
    return Notation(tidy, expression)


def _tokens(text: str) -> list[Token]:
    tokens = []
    for found in _TOKEN.finditer(checks.plain_in_place(text)):
        word = found[0].replace(" ", "")
        tokens.append(Token(_SIGNS.get(word, word), found.start()))
    return tokens


class _NotationReader(TokenReader):
    """A recursive-descent parser. Each method reads one level of the grammar, from the loosest to the tightest."""

    def __init__(self, text: str) -> None:
        super().__init__(text, _tokens(text))
        self._depth = 0

    def whole(self) -> Expression:
        expression = self._sum()
        if self._next.text in COMPARISONS:
            raise self._mistake("A test counts dice, so it comes straight after them, as in 8d10>=8.")
        if self._next.text == "d":
            raise self._mistake("Join dice with +. To drop some, write dl for the lowest or dh, as in 4d6dl1.")
        if self._next.text:
            raise self._mistake(f"{quote(self._next.text)} does not belong here. Join the parts with +, − or *.")
        return expression

    def _sum(self) -> Expression:
        parts = [self._product()]
        while self._next.text in ("+", "-"):
            parts.append(self._product())
        numbers = [part for part in parts if isinstance(part, int)]
        if len(numbers) == len(parts):
            return sum(numbers)
        return Sum(tuple(parts)) if len(parts) > 1 else parts[0]

    def _product(self) -> Expression:
        product = self._signed()
        while self._next.text == "*":
            times = self._take()
            product = self._multiplied(product, self._signed(), times)
        return product

    def _multiplied(self, one: Expression, other: Expression, times: Token) -> Expression:
        factor, part = (one, other) if isinstance(one, int) else (other, one)
        if not isinstance(factor, int):
            raise self._mistake("One side of * must be a whole number.", times)
        if isinstance(part, Multiple):
            factor, part = factor * part.factor, part.part
        product = factor * part if isinstance(part, int) else factor
        if abs(product) > MAX_NUMBER:
            raise self._mistake(f"That multiplies to more than {MAX_NUMBER:,}.", times)
        return product if isinstance(part, int) else Multiple(factor, part)

    def _signed(self) -> Expression:
        is_negative = False
        while self._next.text in ("+", "-"):
            is_negative ^= self._take().text == "-"
        start = self._next
        part = self._part()
        return self._multiplied(-1, part, start) if is_negative else part

    def _part(self) -> Expression:
        if self._next.text == "(":
            [inner] = self._bracketed(is_a_list=False)
            return inner
        if self._next.text in ("max", "min"):
            return Extreme(self._take().text == "max", tuple(self._bracketed(is_a_list=True)))
        if self._next.text == "d":
            return self._dice(1)
        if not self._has_number:
            raise self._mistake("Expected a number or dice, such as 2d6.")
        if self.tokens[self._place + 1].text == "d":
            return self._dice(self._number("The number of dice", 0, checks.MAX_DICE))
        return self._number("A number", 0, MAX_NUMBER)

    def _bracketed(self, *, is_a_list: bool) -> list[Expression]:
        if self._next.text != "(":
            raise self._mistake("Expected brackets, as in max(d8, d6).")
        opening = self._take()
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise self._mistake(f"Brackets may go at most {MAX_DEPTH} deep.", opening)
        parts = [self._sum()]
        while is_a_list and self._skip(","):
            parts.append(self._sum())
        if not self._skip(")"):
            raise self._mistake(f"Expected ) to close the bracket at character {opening.position + 1}.")
        self._depth -= 1
        return parts

    def _dice(self, number: int) -> LikeDice:
        self._take()
        dice = LikeDice(number, self._faces())
        seen = set()
        while self._next.text in ("!", "r", "kh", "kl", "dh", "dl"):
            kind = self._next.text if self._next.text in ("!", "r") else "keep"
            if kind in seen:
                raise self._mistake("These dice already have a rule of that kind. Keep one.")
            seen.add(kind)
            dice = self._modified(dice)
        if self._next.text not in COMPARISONS:
            return dice
        if dice.explodes:
            raise self._mistake("Rollers disagree on what a test means after !, so use one or the other.")
        comparison = self._take().text
        return dice._replace(counts=Condition(comparison, self._signed_number("The number to test against")))

    def _faces(self) -> range:
        if self._skip("f"):
            return FUDGE_FACES
        sides = 100 if self._skip("%") else self._number("The number of sides", 1, MAX_SIDES)
        return range(1, sides + 1)

    def _modified(self, dice: LikeDice) -> LikeDice:
        rule = self._take()
        if rule.text == "!":
            if len(dice.faces) == 1:
                raise self._mistake("A die with one face would explode for ever.", rule)
            if dice.is_fudge:
                raise self._mistake("Only numbered dice explode.", rule)
            return dice._replace(explodes=True)
        if rule.text == "r":
            start, face = self._next, self._signed_number("The face to throw again")
            if face not in dice.faces:
                raise self._mistake(f"These dice have no face {face}.", start)
            return dice._replace(reroll=face)
        is_keeping, is_highest = rule.text[0] == "k", rule.text[1] == "h"
        what = "The number to keep" if is_keeping else "The number to drop"
        count = self._number(what, 0, dice.number) if self._has_number else min(1, dice.number)
        keep = KeptDice(count, is_highest) if is_keeping else KeptDice(dice.number - count, not is_highest)
        return dice._replace(keep=keep)

    def _signed_number(self, what: str) -> int:
        sign = -1 if self._skip("-") else 1
        return sign * self._number(what, 0, MAX_NUMBER)

    def _number(self, what: str, low: int, high: int) -> int:
        if not self._has_number or not low <= int(self._next.text) <= high:
            raise self._mistake(f"{what} must be a whole number from {low} to {high:,}.")
        return int(self._take().text)

    @property
    def _has_number(self) -> bool:
        return self._next.text.isascii() and self._next.text.isdigit()
