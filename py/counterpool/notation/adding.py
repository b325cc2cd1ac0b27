"""Adds up the dice of an expression. One function serves rolled, typed and enumerated faces alike."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from counterpool.notation.expression import Expression, Extreme, LikeDice, Multiple, Notation, Sum
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError

THROWS = "dice"  # the one key of a result's `dice`, under which its faces are in the order that they were thrown
_AS_ON_A_REAL_DIE = {("+", 1): 1, ("-", 1): -1, ("0", 10): 10, ("00", 100): 100}  # by what is typed, and the top face
Throw = Callable[[range], int]


class Die(NamedTuple):
    """One thrown die. It has more than one face if it exploded, and `replaced` is the face that was rerolled."""

    faces: tuple[int, ...]
    replaced: int | None = None
    is_kept: bool = True

    @property
    def value(self) -> int:
        return sum(self.faces)


@dataclass(frozen=True)
class Total:
    """A roll of notation. `faces` are in the order thrown, and `terms` has the dice of each term, left to right."""

    notation: Notation
    faces: tuple[int, ...]
    terms: tuple[tuple[Die, ...], ...]
    bonus: int
    total: int

    @property
    def dice(self) -> dict[str, tuple[int, ...]]:
        """The faces in the form that `score` takes."""
        return {THROWS: self.faces}

    def to_dict(self) -> dict[str, Any]:
        return {
            "game": self.notation.id,
            "dice": {THROWS: list(self.faces)},
            "bonus": self.bonus,
            "total": self.total,
            "flags": [],
        }


def add_up(notation: Notation, throw: Throw, bonus: int = 0) -> Total:
    thrown: list[int] = []
    terms: list[tuple[Die, ...]] = []

    def noted_throw(faces: range) -> int:
        thrown.append(throw(faces))
        return thrown[-1]

    def value_of(expression: Expression) -> int:
        match expression:
            case int():
                return expression
            case LikeDice():
                dice = [_die(expression, noted_throw) for _ in range(expression.number)]
                terms.append(_with_kept_marked(expression, dice))
                return sum(expression.worth(die.value) for die in terms[-1] if die.is_kept)
            case Multiple(factor, part):
                return factor * value_of(part)
            case Sum(parts):
                return sum(map(value_of, parts))
            case Extreme(highest, parts):
                return max(map(value_of, parts)) if highest else min(map(value_of, parts))

    total = value_of(notation.expression) + bonus
    return Total(notation, tuple(thrown), tuple(terms), bonus, total)


def add_up_faces(notation: Notation, faces: Iterable[object], bonus: int = 0) -> Total:
    """Add up the faces of real dice, each of which is followed by its reroll and its explosions."""
    waiting = list(faces)[::-1]
    given = len(waiting)

    def next_face(possible: range) -> int:
        if not waiting:
            raise CounterpoolError(f"{notation.name} needs more faces than the {given} given.")
        written = waiting.pop()
        face = _AS_ON_A_REAL_DIE.get((written, possible[-1]), written) if isinstance(written, str) else written
        return checks.whole(face, f"Face {given - len(waiting)}", possible[0], possible[-1])

    total = add_up(notation, next_face, bonus)
    if waiting:
        raise CounterpoolError(f"{notation.name} takes only {given - len(waiting)} of the {given} faces given.")
    return total


def _die(dice: LikeDice, throw: Throw) -> Die:
    faces, replaced = [throw(dice.faces)], None
    if faces[0] == dice.reroll:
        faces, replaced = [throw(dice.faces)], faces[0]
    while dice.explodes and faces[-1] == dice.faces[-1]:
        faces.append(throw(dice.faces))
    return Die(tuple(faces), replaced)


def _with_kept_marked(dice: LikeDice, thrown: list[Die]) -> tuple[Die, ...]:
    if dice.keep is None:
        return tuple(thrown)
    best_first = sorted(range(len(thrown)), key=lambda place: thrown[place].value, reverse=dice.keep.highest)
    kept = set(best_first[: dice.keep.number])
    return tuple(die._replace(is_kept=place in kept) for place, die in enumerate(thrown))
