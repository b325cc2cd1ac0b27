"""The grammar of an expression: repeats, tests, sums, products and brackets."""

from collections.abc import Callable

from counterpool.notation.bounds import bounds
from counterpool.notation.dice import COMPARISONS, KeepRule, LikeDice
from counterpool.notation.dice_parser import DiceParser
from counterpool.notation.expression import (
    DiceOperation,
    Expression,
    KeptTotals,
    Multiple,
    Notation,
    Sum,
    with_each_term,
)
from counterpool.notation.tokens import MAX_NUMBER, is_number
from counterpool.notation.wrapping import tidy_label
from counterpool.rules.tokens import Token
from counterpool.validation.errors import PositionError, quote

MAX_DEPTH = 10
MAX_TIMES = 20


class ExpressionParser(DiceParser):
    """A recursive-descent parser. Each method reads one level of the grammar, from the loosest to the tightest."""

    _depth = 0

    def notation(self) -> Notation:
        if self._skip("repeat"):
            return self._repeat_call()
        times = 1
        if self._ahead(1) == "#":
            times = self._times()
            self._take()
        self._refuse_an_x_that_may_repeat(times)
        first, expression = self._place, self._test()
        self._expect_the_end()
        return self._notation(expression, self.tokens[first:], times)

    def _repeat_call(self) -> Notation:
        usage = "Write it as repeat(4d6kh3, 6), or as 6#4d6kh3."
        self._expect("(", usage)
        first, expression = self._place, self._test()
        tokens = self.tokens[first : self._place]
        self._expect(",", usage)
        times = self._times()
        self._expect(")", usage)
        self._expect_the_end()
        return self._notation(expression, tokens, times)

    def _times(self) -> int:
        return self._number("The number of separate rolls", 1, MAX_TIMES)

    def _notation(self, expression: Expression, tokens: list[Token], times: int) -> Notation:
        tidy = "".join(token.text for token in tokens)
        return Notation(f"{times}#{tidy}" if times > 1 else tidy, expression, times)

    def _refuse_an_x_that_may_repeat(self, times: int) -> None:
        could_be_times = times == 1 and is_number(self._next.text) and 2 <= int(self._next.text) <= MAX_TIMES
        if could_be_times and self._ahead(1) == "x" and (self._has_dice(2) or self._ahead(2) in ("(", "{")):
            number = self._take().text
            raise self._ambiguity({"#": f"for {number} separate rolls", "*": "to multiply"})

    def _expect(self, sign: str, advice: str) -> None:
        if not self._skip(sign):
            raise self._mistake(advice)

    def _expect_the_end(self) -> None:
        if self._next.text:
            raise self._stray()

    def _stray(self) -> PositionError:
        """The error for a token that follows a whole expression."""
        sign, place = self._next.text, self._next.position
        if sign in COMPARISONS:
            return self._mistake("To test the result of a test, put the first one in brackets.")
        if sign == "[":
            return self._mistake("A label in brackets ends with ], as in d8[fire].")
        is_a_word = sign[0].isalpha() and (self._text[place : place + 3].isalpha() or not self._has_dice())
        if is_a_word and self._text[place - 1].isspace():
            return self._mistake(
                "These words are not notation. Join the parts with +, −, * or /. "
                "If they are a label, write it as d20 # Attack 2, or as d8[fire]."
            )
        return self._mistake(f"{quote(sign)} does not belong here. Join the parts with +, −, * or /.")

    def _test(self) -> Expression:
        total = self._sum()
        return DiceOperation(total, self._take().text, self._sum()) if self._next.text in COMPARISONS else total

    def _sum(self) -> Expression:
        parts = [self._signed(self._product)]
        while self._next.text in ("+", "-"):
            parts.append(self._signed(self._product))
        numbers = [part for part in parts if isinstance(part, int)]
        if len(numbers) == len(parts):
            return sum(numbers)
        return Sum(tuple(parts)) if len(parts) > 1 else parts[0]

    def _signed(self, read: Callable[[], Expression]) -> Expression:
        is_negative = False
        while self._next.text in ("+", "-"):
            is_negative ^= self._take().text == "-"
        start, part = self._next, read()
        return self._multiplied(-1, part, start) if is_negative else part

    def _product(self) -> Expression:
        product = self._labelled()
        while self._next.text in ("*", "x", "/"):
            sign = self._take_as(self._next.text.replace("x", "*"))
            combine = self._divided if sign.text == "/" else self._multiplied
            product = combine(product, self._signed(self._labelled), sign)
        return product

    def _multiplied(self, one: Expression, other: Expression, sign: Token) -> Expression:
        factor, part = (one, other) if isinstance(one, int) else (other, one)
        if not isinstance(factor, int):
            return DiceOperation(one, "*", other)
        if isinstance(part, Multiple):
            factor, part = factor * part.factor, part.part
        product = factor * part if isinstance(part, int) else factor
        if abs(product) > MAX_NUMBER:
            raise self._mistake(f"That multiplies to more than {MAX_NUMBER:,}.", sign)
        return product if isinstance(part, int) else Multiple(factor, part)

    def _divided(self, dividend: Expression, divisor: Expression, sign: Token) -> Expression:
        low, high = bounds(divisor)
        if low <= 0 <= high:
            raise self._mistake("That could divide by 0.", sign)
        if isinstance(dividend, int) and 0 < dividend < low:
            raise self._mistake("Division rounds down, so that is always 0. For half of a roll, write d6/2.", sign)
        if isinstance(dividend, int) and isinstance(divisor, int):
            return dividend // divisor
        return DiceOperation(dividend, "/", divisor)

    def _labelled(self) -> Expression:
        part = self._part()
        if not (self._next.text.startswith("[") and self._next.text.endswith("]")):
            return part
        start = self._next.position + 1
        label = tidy_label(self._text, start, start + len(self._next.text) - 2)
        self._take_as(f"[{label}]")
        return with_each_term(part, lambda dice: dice._replace(label=dice.label or label))

    def _part(self) -> Expression:
        if self._next.text == "(":
            [inner] = self._bracketed(")", is_a_list=False)
            return inner
        if self._next.text == "{":
            return self._group()
        if self._next.text in ("max", "min"):
            keep = KeepRule(1, highest=self._take().text == "max")
            if self._next.text != "(":
                raise self._mistake("Expected brackets, as in max(d8, d6).")
            return KeptTotals(keep, self._bracketed(")", is_a_list=True))
        if self._has_dice():
            return self._with_own_test(self._dice())
        if not is_number(self._next.text):
            raise self._mistake("Expected a number or dice, such as 2d6.")
        return self._number("A number", 0, MAX_NUMBER)

    def _with_own_test(self, dice: LikeDice) -> Expression:
        """In a sum of several tests, such as `2d6>=7 + 2d6>=9`, each is of the dice before it."""
        if dice.success or self._condition_ahead() is None or self._is_the_only_test():
            return dice
        return DiceOperation(dice, *self._condition("The number to test against"))

    def _group(self) -> Expression:
        parts = self._bracketed("}", is_a_list=True)
        if not self._has_keep:
            return Sum(parts)
        if len(parts) == 1:
            raise self._mistake("Braces keep among several totals, with commas between them, as in {d8, d6}kh1.")
        return KeptTotals(self._keep(len(parts)), parts)

    def _bracketed(self, closing: str, *, is_a_list: bool) -> tuple[Expression, ...]:
        opening = self._take()
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise self._mistake(f"Brackets may go at most {MAX_DEPTH} deep.", opening)
        parts = [self._test()]
        while is_a_list and self._skip(","):
            parts.append(self._test())
        self._expect(closing, f"Expected {closing} to close the bracket at character {opening.position + 1}.")
        self._depth -= 1
        return tuple(parts)
