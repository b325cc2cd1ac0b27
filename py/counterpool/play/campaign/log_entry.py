"""A roll as the log has it, folded from its facts: the dice, what was said, the note, and what followed."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from counterpool.play.campaign.corruption import Debt, price_struck
from counterpool.play.campaign.pending_consequences import PendingConsequence, consequences_of
from counterpool.play.campaign.tracks import CLOCK, HARM
from counterpool.play.facts.fact import (
    CorruptionStep,
    Fact,
    Marked,
    Noted,
    Payload,
    Rolled,
    Spoke,
    Struck,
    Threw,
    Waived,
    in_force,
)
from counterpool.play.table.roll import Roll
from counterpool.validation.errors import CounterpoolError


class LogEntry(NamedTuple):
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
    def pending_consequences(self) -> tuple[PendingConsequence, ...]:
        brought = [] if self.is_struck else consequences_of(self.roll, self.clock)
        return tuple(pending for pending in brought if pending.consequence.id not in (*self.waived, *self.marks))

    @property
    def is_withheld(self) -> bool:
        """Whether it was made not to count, as a second answer is."""
        return any(mark.by_hand and not mark.revises for mark in self.marks.values())

    @property
    def is_final(self) -> bool:
        """Whether something has been settled that another throw could take away."""
        has_a_consequence = bool(self.marks.keys() - {CLOCK, HARM})
        return self.is_paid or bool(self.waived) or has_a_consequence or self.is_struck


def fold_entry(facts: Iterable[Fact]) -> LogEntry | None:
    """None until the roll itself has arrived."""
    ordered = in_force(facts)
    tellings = [(fact.payload.roll, fact) for fact in ordered if isinstance(fact.payload, Rolled)]
    if not tellings:
        return None
    # Saves of format 1 may tell one roll twice, before and after its other half.
    roll = min((roll for roll, _ in tellings), key=lambda roll: (len(roll.missing), not roll.stakes))
    for fact in ordered:
        with suppress(CounterpoolError):  # Such as a second ending, from a tab that had not heard of the first.
            roll = _amended(roll, fact.payload)
    payloads = [fact.payload for fact in ordered]
    _, first = tellings[0]
    return LogEntry(
        roll,
        first.clock,
        first.time or roll.time,
        is_paid=any(isinstance(payload, CorruptionStep) and payload.entity == roll.character for payload in payloads),
        waived=frozenset(payload.cause for payload in payloads if isinstance(payload, Waived)),
        marks=_marks(payloads, roll),
        is_struck=any(isinstance(payload, Struck) for payload in payloads),
    )


def _marks(payloads: list[Payload], roll: Roll) -> dict[str, Marked]:
    """A mark on anyone else's track settles nothing for this roll."""
    holders = roll.character, roll.context.foe, roll.context.scene
    marks: dict[str, Marked] = {}
    for payload in payloads:
        if isinstance(payload, Marked) and payload.entity in holders and (payload.cause in marks) == payload.revises:
            marks[payload.cause] = payload
    return marks


def _amended(roll: Roll, payload: Payload) -> Roll:
    match payload:
        case Threw():
            return roll.after(payload.throw)
        case Spoke():
            return roll.hearing(payload.spoken)
        case Noted():
            unseen = (note for note in roll.notes if note not in (payload.note, *payload.replaces))
            return replace(roll, notes=(*unseen, payload.note) if payload.note else tuple(unseen))
    return roll
