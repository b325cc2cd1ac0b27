"""A character's slide: every slip and redemption, from the facts about their sheet."""

from collections.abc import Iterable
from enum import Enum, auto
from typing import NamedTuple

from counterpool.play.corruption import Price
from counterpool.play.facts import Changed, Fact, Slid, in_force
from counterpool.play.things import Thing


class Way(Enum):
    SLIP = auto()
    REDEMPTION = auto()
    BY_HAND = auto()  # the numbers were typed, or came with a link


class Levels(NamedTuple):
    kept: int
    lost: int


class Step(NamedTuple):
    way: Way
    before: Levels
    after: Levels
    roll: str  # that caused it, if any
    clock: int
    time: str

    @property
    def is_a_fall(self) -> bool:
        return self.before.kept > 0 == self.after.kept


def steps(facts: Iterable[Fact], price: Price) -> list[Step]:
    """What was typed before the first slip or redemption is only the making of the character."""
    found: list[Step] = []
    sheet, levels = Thing(), Levels(0, 0)
    for fact in in_force(facts):
        deed = fact.deed
        if not isinstance(deed, Changed | Slid):
            continue
        sheet = sheet.after(fact)
        before, levels = levels, Levels(*(end.level_in(sheet.values) for end in price))
        if levels == before:
            continue
        if isinstance(deed, Slid):
            is_a_slip = levels.kept < before.kept or levels.lost > before.lost
            found.append(Step(Way.SLIP if is_a_slip else Way.REDEMPTION, before, levels, deed.roll, *_when(fact)))
        elif found:
            found.append(Step(Way.BY_HAND, before, levels, "", *_when(fact)))
    return found


def _when(fact: Fact) -> tuple[int, str]:
    return fact.clock, fact.time
