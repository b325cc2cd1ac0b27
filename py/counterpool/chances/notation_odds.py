"""All the odds of some notation, as the public interface gives them."""

from fractions import Fraction
from functools import cache
from typing import Any

from counterpool.chances.odds import Odds, checked_number, spelled
from counterpool.chances.totals import Totals, totals
from counterpool.chances.work import finish
from counterpool.notation.expression import FAILURE, SUCCESS, Notation
from counterpool.rules.printing import percent
from counterpool.validation.errors import CounterpoolError, WorkLimitError

MOST_ROWS = 60


class NotationOdds(Odds):
    """Exact chances by total, and of all the totals too high to list. Where they are None, `omitted` says why.

    A test has the totals 1 and 0, and also `outcomes`. Notation that repeats has the odds of one of its results.
    """

    def __init__(self, notation: Notation, bonus: int) -> None:
        self._name = notation.id
        self._found: Totals | None = None
        self.totals: dict[int, Fraction] | None = None
        self.beyond: Fraction | None = None
        try:
            self._found = found = finish(totals(notation.with_bonus(bonus)))
        except WorkLimitError as error:
            super().__init__({}, {}, {}, {}, str(error))
            return
        chance = cache(lambda ways: Fraction(ways, found.all_ways))  # Most sums are symmetric.
        self.totals = {total: chance(ways) for total, ways in found.ways.items()}
        self.beyond = chance(found.beyond)
        outcomes = {SUCCESS: found.at_least(1), FAILURE: 1 - found.at_least(1)} if notation.test else {}
        super().__init__(outcomes, {}, {}, {})

    def __eq__(self, other: object) -> bool:
        return isinstance(other, NotationOdds) and self.to_dict() == other.to_dict()

    def __repr__(self) -> str:
        if self.totals is None:
            return f"<Odds of {self._name}: {self.omitted}>"
        if self.outcomes:
            return f"<Odds of {self._name}: {SUCCESS} {percent(self.outcomes[SUCCESS], 1)}>"
        highest = "up" if self.beyond else f"to {max(self.totals)}"
        return f"<Odds of {self._name}: from {min(self.totals)} {highest}, mean {float(self.mean):.2f}>"

    @property
    def mean(self) -> Fraction:
        """The mean total."""
        if self._found is None:
            raise CounterpoolError(self.omitted)
        return self._found.mean

    def at_least(self, number: int) -> Fraction:
        """The chance of this total or a higher one."""
        if self._found is None:
            raise CounterpoolError(self.omitted)
        return self._found.at_least(checked_number(number))

    def to_dict(self) -> dict[str, Any]:
        if self.totals is None or self.beyond is None:
            return {"totals": None, "beyond": None, "flags": {}, "omitted": self.omitted}
        # Equal chances are one object, and hashing a fraction costs as much as spelling it.
        by_identity = {id(chance): chance for chance in self.totals.values()}
        texts = {key: spelled(chance) for key, chance in by_identity.items()}
        listed = {str(total): texts[id(chance)] for total, chance in self.totals.items()}
        outcomes = {"outcomes": {name: spelled(chance) for name, chance in self.outcomes.items()}}
        return {"totals": listed, "beyond": spelled(self.beyond), "flags": {}} | (outcomes if self.outcomes else {})

    def _rows(self) -> dict[str, Fraction]:
        if self.outcomes or self.totals is None or self._found is None:
            return self.outcomes
        likely = self._found.likely() if len(self.totals) > MOST_ROWS else self.totals
        return {str(total): self.totals[total] for total in likely if total in self.totals}
