"""A character's corruption history: every slip and redemption, worked out from the facts about their sheet."""

from collections.abc import Iterable
from enum import Enum, auto
from typing import NamedTuple

from counterpool.play.campaign.corruption import Price
from counterpool.play.facts.entity import Entity
from counterpool.play.facts.fact import Changed, CorruptionStep, Fact, Refunded, in_force
from counterpool.validation.aliases import Count


class StepKind(Enum):
    SLIP = auto()
    REDEMPTION = auto()
    BY_HAND = auto()  # the numbers were typed, or came with a link


class Levels(NamedTuple):
    kept: Count
    lost: Count


class Step(NamedTuple):
    way: StepKind
    before: Levels
    after: Levels
    roll: str  # that caused it, if any
    clock: int
    time: str

    @property
    def is_a_fall(self) -> bool:
        return self.before.kept > 0 == self.after.kept


def steps(facts: Iterable[Fact], price: Price) -> list[Step]:
    """List each change to a character's corruption levels, oldest first.

    Edits before the first slip or redemption are character creation, and are left out.
    """
    found: list[Step] = []
    sheet, levels = Entity(), Levels(0, 0)
    for fact in _less_refunded(in_force(facts)):
        payload = fact.payload
        if not isinstance(payload, Changed | CorruptionStep):
            continue
        sheet = sheet.after(fact)
        before, levels = levels, Levels(*(end.level_in(sheet.values) for end in price))
        if levels == before or not sheet.kind:  # A price may come to a live table before its sheet.
            continue
        if isinstance(payload, CorruptionStep):
            is_a_slip = levels.kept < before.kept or levels.lost > before.lost
            kind = StepKind.SLIP if is_a_slip else StepKind.REDEMPTION
            found.append(Step(kind, before, levels, payload.roll, *_when(fact)))
        elif found:
            found.append(Step(StepKind.BY_HAND, before, levels, "", *_when(fact)))
    return found


def _when(fact: Fact) -> tuple[int, str]:
    return fact.clock, fact.time


def _less_refunded(history: list[Fact]) -> list[Fact]:
    """The facts, without the payments that were given back."""
    refunds = {fact.payload.roll: fact.order for fact in history if isinstance(fact.payload, Refunded)}

    def is_refunded(fact: Fact) -> bool:
        return isinstance(fact.payload, CorruptionStep) and fact.order < refunds.get(fact.payload.roll, fact.order)

    return [fact for fact in history if not is_refunded(fact)]
