"""A term of like dice, such as `4d6kh3`, with the rules that it can carry."""

import operator
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

MAX_SIDES = 1000
FUDGE_FACES = range(-1, 2)
D6 = range(1, 7)
COMPARISONS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt, "=": operator.eq}


class KeepRule(NamedTuple):
    """How many of some dice or totals are kept, and from which end."""

    number: int
    highest: bool

    def places_among(self, values: Sequence[int]) -> set[int]:
        """The places of the values that are kept. Of equal ones, the first are."""
        best_first = sorted(range(len(values)), key=values.__getitem__, reverse=self.highest)
        return set(best_first[: self.number])


class Condition(NamedTuple):
    comparison: str
    number: int

    def is_met_by(self, value: int) -> bool:
        return bool(COMPARISONS[self.comparison](value, self.number))

    def among(self, faces: Sequence[int]) -> list[int]:
        return list(filter(self.is_met_by, faces))


class Reroll(NamedTuple):
    """The faces that are thrown again: once or, if it `repeats`, until another face comes up."""

    faces: Condition
    repeats: bool = False


class ExplosionStyle(Enum):
    PLAIN = auto()
    COMPOUNDING = auto()  # It has the same total as a plain one.
    PENETRATING = auto()  # Each extra die counts 1 less.


class Explosion(NamedTuple):
    """The faces that bring an extra die."""

    faces: Condition
    style: ExplosionStyle = ExplosionStyle.PLAIN


class LikeDice(NamedTuple):
    """Some dice with the same faces and rules.

    Each die is rerolled, and then explodes. Then some are kept, and those are added up or counted.
    """

    number: int
    faces: Sequence[int]  # from the lowest up
    digits: int = 0  # the d6s that make up one face of a d66 or a d666
    reroll: Reroll | None = None
    explosion: Explosion | None = None
    minimum: int | None = None  # that a face counts as
    keep: KeepRule | None = None
    success: Condition | None = None  # With this the dice are counted, and not added up.
    failure: Condition | None = None  # takes 1 off the count
    label: str = ""

    @property
    def is_fudge(self) -> bool:
        return self.faces == FUDGE_FACES

    @property
    def is_numbered(self) -> bool:
        """Whether the faces simply run from 1 up."""
        return self.faces == range(1, len(self.faces) + 1)

    @property
    def are_plain(self) -> bool:
        """Whether each die is thrown once and is worth its face, with no face twice and none missed out."""
        has_rules = self.reroll or self.explosion or self.success or self.minimum is not None
        return isinstance(self.faces, range) and not has_rules

    @property
    def kept(self) -> int:
        return self.keep.number if self.keep else self.number

    def explodes_on(self, face: int) -> bool:
        return self.explosion is not None and self.explosion.faces.is_met_by(face)

    def raised(self, face: int) -> int:
        """A face, or the minimum if that is higher."""
        return face if self.minimum is None else max(face, self.minimum)

    def worth(self, face: int, *, is_extra: bool = False) -> int:
        """What one face adds to the total. An extra one is one that an explosion brought."""
        value = self.raised(face)
        if self.success:
            return self.success.is_met_by(value) - bool(self.failure and self.failure.is_met_by(value))
        is_penetrating = self.explosion is not None and self.explosion.style is ExplosionStyle.PENETRATING
        return value - (is_extra and is_penetrating)
