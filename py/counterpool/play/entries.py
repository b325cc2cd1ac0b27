"""A roll as the log has it, folded from its facts: the dice, what was said, the note, and what followed."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from counterpool.play.corruption import Debt, price_struck
from counterpool.play.dues import Due, dues_of
from counterpool.play.facts import Deed, Fact, Marked, Noted, Rolled, Slid, Spoke, Struck, Threw, Waived, in_force
from counterpool.play.roll import Roll
from counterpool.play.tracks import CLOCK, HARM
from counterpool.rules.errors import CounterpoolError


class Entry(NamedTuple):
    """`time` is when it came into the log. `waived` has the causes that were let off, with none for the price."""

    roll: Roll
    clock: int = 0
    time: str = ""
    is_paid: bool = False
    waived: frozenset[str] = frozenset()
    marks: Mapping[str, Marked] = {}  # by cause, as they were last revised
    is_struck: bool = False

    @property
    def debt(self) -> Debt | None:
        roll = self.roll
        if self.is_paid or "" in self.waived or self.is_struck or (price := price_struck(roll)) is None:
            return None
        return Debt(roll.id, roll.character, price, self.clock, roll.setup.name, roll.time)

    @property
    def dues(self) -> tuple[Due, ...]:
        brought = [] if self.is_struck else dues_of(self.roll, self.clock)
        return tuple(due for due in brought if due.consequence.id not in (*self.waived, *self.marks))

    @property
    def is_withheld(self) -> bool:
        """Whether it was made not to count, as a second answer is."""
        return any(mark.by_hand and not mark.revises for mark in self.marks.values())

    @property
    def is_final(self) -> bool:
        """Whether something has been settled that another throw could take away."""
        has_a_consequence = bool(self.marks.keys() - {CLOCK, HARM})
        return self.is_paid or bool(self.waived) or has_a_consequence or self.is_struck


def fold_entry(facts: Iterable[Fact]) -> Entry | None:
    """None until the roll itself has arrived."""
    ordered = in_force(facts)
    tellings = [(fact.deed.roll, fact) for fact in ordered if isinstance(fact.deed, Rolled)]
    if not tellings:
        return None
    # Saves of format 1 may tell one roll twice, before and after its other half.
    roll = min((roll for roll, _ in tellings), key=lambda roll: (len(roll.missing), not roll.stakes))
    for fact in ordered:
        with suppress(CounterpoolError):  # Such as a second ending, from a tab that had not heard of the first.
            roll = _amended(roll, fact.deed)
    deeds = [fact.deed for fact in ordered]
    _, first = tellings[0]
    return Entry(
        roll,
        first.clock,
        first.time or roll.time,
        is_paid=any(isinstance(deed, Slid) and deed.thing == roll.character for deed in deeds),
        waived=frozenset(deed.cause for deed in deeds if isinstance(deed, Waived)),
        marks=_marks(deeds, roll),
        is_struck=any(isinstance(deed, Struck) for deed in deeds),
    )


def _marks(deeds: list[Deed], roll: Roll) -> dict[str, Marked]:
    """A mark on anyone else's track settles nothing for this roll."""
    holders = roll.character, roll.occasion.foe, roll.occasion.scene
    marks: dict[str, Marked] = {}
    for deed in deeds:
        if isinstance(deed, Marked) and deed.thing in holders and (deed.cause in marks) == deed.revises:
            marks[deed.cause] = deed
    return marks


def _amended(roll: Roll, deed: Deed) -> Roll:
    match deed:
        case Threw():
            return roll.after(deed.throw)
        case Spoke():
            return roll.hearing(deed.spoken)
        case Noted():
            unseen = (note for note in roll.notes if note not in (deed.note, *deed.replaces))
            return replace(roll, notes=(*unseen, deed.note) if deed.note else tuple(unseen))
    return roll
