"""`Total`: a roll of notation, with its dice and what they came to."""

from collections.abc import Container
from dataclasses import dataclass
from typing import Any, NamedTuple

from counterpool.notation.dice import LikeDice
from counterpool.notation.expression import FAILURE, SUCCESS, Notation
from counterpool.rules.printing import html_table

THROWS = "dice"  # the one key of a result's `dice`, under which its faces are in the order that they were thrown


class Die(NamedTuple):
    """One thrown die. It has more than one face if it exploded, and `replaced` has the faces that were rerolled."""

    faces: tuple[int, ...]
    replaced: tuple[int, ...] = ()
    is_kept: bool = True

    def __str__(self) -> str:
        """Such as `1→6+3`, for a 1 that was rerolled to a 6, which exploded. A dropped die is in brackets."""
        text = "→".join([*map(str, self.replaced), "+".join(map(str, self.faces))])
        return text if self.is_kept else f"({text})"


class ThrownTerm(NamedTuple):
    dice: LikeDice
    thrown: tuple[Die, ...]

    def __str__(self) -> str:
        return "  ".join([*map(str, self.thrown), *([f"[{self.dice.label}]"] if self.dice.label else [])])

    @property
    def total(self) -> int:
        return sum(sum(self.worths(die)) for die in self.thrown if die.is_kept)

    def worths(self, die: Die) -> list[int]:
        """What each of a die's faces adds, if it is kept."""
        return [self.dice.worth(face, is_extra=place > 0) for place, face in enumerate(die.faces)]

    def keeping(self, places: Container[int]) -> "ThrownTerm":
        return self._replace(
            thrown=tuple(die._replace(is_kept=place in places) for place, die in enumerate(self.thrown))
        )


class OneResult(NamedTuple):
    """One of a roll's separate results. A test's `total` is 1 or 0, and `tested` is what met or missed the `target`."""

    total: int
    terms: tuple[ThrownTerm, ...]
    tested: int | None = None
    target: int | None = None

    def __str__(self) -> str:
        return str(self.total) if self.outcome is None else f"{self.outcome}, {self.tested}"

    @property
    def outcome(self) -> str | None:
        if self.tested is None:
            return None
        return SUCCESS if self.total else FAILURE

    def to_dict(self) -> dict[str, Any]:
        test = {"outcome": self.outcome, "tested": self.tested, "target": self.target} if self.outcome else {}
        return {"total": self.total, **test}


@dataclass(frozen=True, repr=False)
class Total:
    """A roll of notation. `faces` are in the order thrown. One that repeats, as `6#d6` does, has several `results`."""

    notation: Notation
    faces: tuple[int, ...]
    results: tuple[OneResult, ...]
    bonus: int

    def __repr__(self) -> str:
        return f"<Total {self.notation.id}: {', '.join(map(str, self.results))}>"

    def _repr_html_(self) -> str:
        rows = [(" | ".join(map(str, result.terms)), str(result)) for result in self.results]
        return html_table(self.notation.id, ("Dice", "Result"), rows)

    @property
    def total(self) -> int:
        """What the dice come to. For a test it is 1 or 0, and for several results it is their sum."""
        return sum(self.totals)

    @property
    def totals(self) -> tuple[int, ...]:
        return tuple(result.total for result in self.results)

    @property
    def outcome(self) -> str | None:
        """Whether a single test is a "success" or a "failure"."""
        return self.results[0].outcome if len(self.results) == 1 else None

    @property
    def tested(self) -> int | None:
        """The total that a single test compared with its target."""
        return self.results[0].tested if len(self.results) == 1 else None

    @property
    def terms(self) -> tuple[tuple[Die, ...], ...]:
        """The dice of each term, from left to right."""
        return tuple(term.thrown for result in self.results for term in result.terms)

    @property
    def dice(self) -> dict[str, tuple[int, ...]]:
        """The faces in the form that `score` takes."""
        return {THROWS: self.faces}

    def to_dict(self) -> dict[str, Any]:
        data = {"game": self.notation.id, "dice": {THROWS: list(self.faces)}, "bonus": self.bonus, "total": self.total}
        each = [result.to_dict() for result in self.results]
        label = {"label": self.notation.label} if self.notation.label else {}
        return data | (each[0] if len(each) == 1 else {"results": each}) | label | {"flags": []}
