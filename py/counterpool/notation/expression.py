"""The parts of an expression, and `Notation`, which is a whole one."""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from counterpool.notation.dice import COMPARISONS, KeepRule, LikeDice
from counterpool.validation.errors import CounterpoolError

SUCCESS, FAILURE = "success", "failure"  # the outcomes of a test
OPERATORS: dict[str, Callable[[int, int], int]] = {"*": operator.mul, "/": operator.floordiv, **COMPARISONS}


class Sum(NamedTuple):
    parts: tuple["Expression", ...]


class Multiple(NamedTuple):
    """A part times a whole number. A part that is subtracted has the factor −1."""

    factor: int
    part: "Expression"


class KeptTotals(NamedTuple):
    """The sum of the highest or the lowest of several totals."""

    keep: KeepRule
    parts: tuple["Expression", ...]


class DiceOperation(NamedTuple):
    """A product of two rolls, a division that rounds down, or a test, which is worth 1 or 0."""

    left: "Expression"
    sign: str
    right: "Expression"

    @property
    def is_test(self) -> bool:
        return self.sign in COMPARISONS

    def of(self, left: int, right: int) -> int:
        return int(OPERATORS[self.sign](left, right))


Expression = int | LikeDice | Sum | Multiple | KeptTotals | DiceOperation


@dataclass(frozen=True, repr=False)
class Notation:
    """A dice expression, such as `2d6+3`, which is rolled so many `times`. Get one from `load_game`.

    Its `name` is its text, tidied and without its `label`.
    """

    name: str
    expression: Expression
    times: int = 1
    label: str = ""

    def __repr__(self) -> str:
        return f"<Notation {self.id}>"

    @property
    def id(self) -> str:
        """The whole text, which reads back as the same notation."""
        return f"{self.name} # {self.label}" if self.label else self.name

    @property
    def test(self) -> DiceOperation | None:
        """The expression, if as a whole it tests a total against a target."""
        return self.expression if isinstance(self.expression, DiceOperation) and self.expression.is_test else None

    def with_bonus(self, bonus: int) -> Expression:
        """The expression with a bonus added to its total or, in a test, to the total that is tested."""
        if not bonus:
            return self.expression
        if test := self.test:
            return test._replace(left=Sum((test.left, bonus)))
        return Sum((self.expression, bonus))

    def refuse_game_options(self, sizes: object, *, again: object = False) -> None:
        """Raise an error if the caller gave pool sizes or asked for a second throw, which only games have."""
        if again:
            raise CounterpoolError(f"{self.name} has no second throw.")
        if sizes:
            raise CounterpoolError(f"{self.name} has no pools. Write all of its dice in the notation.")


def parts_of(expression: Expression) -> tuple[Expression, ...]:
    match expression:
        case Multiple(_, part):
            return (part,)
        case DiceOperation(left, _, right):
            return left, right
        case Sum(parts) | KeptTotals(_, parts):
            return parts
    return ()


def dice_in(expression: Expression) -> list[LikeDice]:
    """The dice terms of an expression, from left to right."""
    if isinstance(expression, LikeDice):
        return [expression]
    return [dice for part in parts_of(expression) for dice in dice_in(part)]


def with_each_term(expression: Expression, change: Callable[[LikeDice], LikeDice]) -> Expression:
    """The expression with each of its dice terms changed."""
    match expression:
        case int():
            return expression
        case LikeDice():
            return change(expression)
        case Multiple(factor, part):
            return Multiple(factor, with_each_term(part, change))
        case DiceOperation(left, sign, right):
            return DiceOperation(with_each_term(left, change), sign, with_each_term(right, change))
        case Sum(parts) | KeptTotals(_, parts):
            return expression._replace(parts=tuple(with_each_term(part, change) for part in parts))
