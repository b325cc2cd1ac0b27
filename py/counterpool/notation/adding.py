"""Adds up the dice of an expression. One function serves rolled, typed and enumerated faces alike."""

from collections.abc import Callable, Iterable, Sequence

from counterpool.notation.dice import D6, LikeDice
from counterpool.notation.expression import DiceOperation, Expression, KeptTotals, Multiple, Notation, Sum
from counterpool.notation.total import Die, OneResult, ThrownTerm, Total
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError, quote, series

_AS_ON_A_REAL_DIE = {("+", 1): 1, ("-", 1): -1, ("0", 10): 10, ("00", 100): 100}  # by what is typed, and the top face
Throw = Callable[[Sequence[int]], int]


def add_up(notation: Notation, throw: Throw, bonus: int = 0) -> Total:
    """Roll some notation. `throw` is given the faces of each die in turn, and returns the one that came up."""
    return _Roller(throw).total(notation, bonus)


def add_up_faces(notation: Notation, faces: Iterable[object], bonus: int = 0) -> Total:
    """Add up the faces of real dice, each of which is followed by its rerolls and its explosions."""
    given = _GivenFaces(notation, list(faces))
    total = given.total(notation, bonus)
    given.check_that_all_were_used()
    return total


class _Roller:
    """Works out one roll, and notes the dice on the way."""

    def __init__(self, throw: Throw) -> None:
        self._throw = throw
        self._faces: list[int] = []
        self._terms: list[ThrownTerm] = []

    def total(self, notation: Notation, bonus: int) -> Total:
        results = tuple(self._result(notation.with_bonus(bonus)) for _ in range(notation.times))
        return Total(notation, tuple(self._faces), results, bonus)

    def _result(self, expression: Expression) -> OneResult:
        self._terms = []
        if isinstance(expression, DiceOperation) and expression.is_test:
            tested, target = self._value(expression.left), self._value(expression.right)
            return OneResult(expression.of(tested, target), tuple(self._terms), tested, target)
        return OneResult(self._value(expression), tuple(self._terms))

    def _value(self, expression: Expression) -> int:
        match expression:
            case int():
                return expression
            case LikeDice():
                self._terms.append(self._term(expression))
                return self._terms[-1].total
            case Multiple(factor, part):
                return factor * self._value(part)
            case Sum(parts):
                return sum(map(self._value, parts))
            case KeptTotals():
                return self._kept_totals(expression)
            case DiceOperation(left, _, right):
                return expression.of(self._value(left), self._value(right))

    def _kept_totals(self, group: KeptTotals) -> int:
        values, terms_of_each = [], []
        for part in group.parts:
            first = len(self._terms)
            values.append(self._value(part))
            terms_of_each.append(slice(first, len(self._terms)))
        kept = group.keep.places_among(values)
        for place, terms in enumerate(terms_of_each):
            if place not in kept:
                self._terms[terms] = [term.keeping(()) for term in self._terms[terms]]
        return sum(values[place] for place in kept)

    def _term(self, dice: LikeDice) -> ThrownTerm:
        term = ThrownTerm(dice, tuple(self._die(dice) for _ in range(dice.number)))
        if dice.keep is None:
            return term
        ranks = [die.faces[0] if dice.success else sum(term.worths(die)) for die in term.thrown]
        return term.keeping(dice.keep.places_among(ranks))

    def _die(self, dice: LikeDice) -> Die:
        face, replaced = self._face(dice), list[int]()
        while dice.reroll and dice.reroll.faces.is_met_by(face) and (dice.reroll.repeats or not replaced):
            replaced.append(face)
            face = self._face(dice)
        faces = [face]
        while dice.explodes_on(faces[-1]):
            faces.append(self._face(dice))
        return Die(tuple(faces), tuple(replaced))

    def _face(self, dice: LikeDice) -> int:
        thrown = [self._throw(D6) for _ in range(dice.digits)] or [self._throw(dice.faces)]
        self._faces += thrown
        return int("".join(map(str, thrown)))


class _GivenFaces(_Roller):
    """Takes its faces from a list, as numbers or as they were typed."""

    def __init__(self, notation: Notation, faces: list[object]) -> None:
        super().__init__(self._next)
        self._name, self._given, self._waiting = notation.name, len(faces), faces[::-1]

    def check_that_all_were_used(self) -> None:
        if self._waiting:
            used = self._given - len(self._waiting)
            raise CounterpoolError(f"{self._name} takes only {used} of the {self._given} faces given.")

    def _face(self, dice: LikeDice) -> int:
        if dice.digits and self._waiting and len(digits := quote(self._waiting[-1])[1:-1]) == dice.digits:
            self._waiting[-1:] = reversed(digits)  # A d66 may be given as 34, as well as 3 4.
        return super()._face(dice)

    def _next(self, possible: Sequence[int]) -> int:
        if not self._waiting:
            raise CounterpoolError(f"{self._name} needs more faces than the {self._given} given.")
        written = self._waiting.pop()
        what = f"Face {max(1, self._given - len(self._waiting))}"
        if isinstance(written, str) and not (written == "0" and 0 in possible):
            written = _AS_ON_A_REAL_DIE.get((written, possible[-1]), written)
        face = checks.whole(written, what, possible[0], possible[-1])
        if face not in possible:
            sides = series(map(str, dict.fromkeys(possible)), "or")
            raise CounterpoolError(f"{what} is {face}, but that die shows only {sides}.")
        return face
