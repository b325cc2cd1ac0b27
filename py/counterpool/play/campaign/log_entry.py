"""A roll's entry in the log, folded from its facts: the dice, any announced result, the note, and the effects."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from counterpool.play.campaign.tracks import is_automatic
from counterpool.play.facts import fact as facts
from counterpool.play.facts.fact import Check, Fact, Marked, Payload, Rolled, in_force, in_order
from counterpool.play.table.roll import Roll
from counterpool.validation.errors import CounterpoolError


class LogEntry(NamedTuple):
    roll: Roll
    clock: int = 0
    time: str = ""  # when it came into the log
    is_paid: bool = False
    waived: frozenset[str] = frozenset()  # the ids of consequences, and "" for the price
    marks: Mapping[str, Marked] = {}  # by cause, as they were last revised
    is_struck: bool = False
    keeps_price: bool = False  # it was struck by a release that gave nothing back
    is_undone: bool = False  # which strikes it, and hides it from the log too
    check: Check | None = None
    is_repeat: bool = False
    is_doubted: bool = False
    is_kept: bool = False

    @property
    def taken(self) -> list[str]:
        """The ids of the consequences that have been taken, and not given back."""
        causes = (cause for cause in self.marks if not is_automatic(cause))
        return [cause for cause in causes if not _is_given_back(self.marks[cause])]

    @property
    def may_throw_again(self) -> bool:
        """Whether the roller has yet to choose between a second throw and keeping their dice."""
        return bool(self.roll.offers) and not self.is_kept

    @property
    def is_final(self) -> bool:
        """Whether something has been settled that another throw could take away."""
        return self.is_paid or bool(self.waived or self.taken) or self.is_struck or self.is_kept


def fold_entry(history: Iterable[Fact]) -> LogEntry | None:
    """Fold a roll's facts into its entry, which is None until the roll itself has arrived."""
    ordered = in_order(history)
    counting = in_force(ordered)
    in_use = _versions(counting)
    if not (versions := in_use or _versions(ordered)):
        return None
    # Saves of format 1 may record one roll twice, before and after its other half.
    roll = min((roll for roll, _ in versions), key=lambda roll: (len(roll.missing), not roll.stakes))
    _, first = versions[0]
    entry = LogEntry(roll, first.clock, first.time or roll.time, is_struck=not in_use, is_undone=not in_use)
    for fact in counting:
        with suppress(CounterpoolError):  # Such as a second ending, from a tab that had not received the first.
            entry = _after(entry, fact.payload)
    return entry


def _versions(history: list[Fact]) -> list[tuple[Roll, Fact]]:
    return [(fact.payload.roll, fact) for fact in history if isinstance(fact.payload, Rolled)]


def _after(entry: LogEntry, payload: Payload) -> LogEntry:
    roll = entry.roll
    match payload:
        case facts.Threw():
            return entry._replace(roll=roll.after(payload.throw))
        case facts.Declared():
            return entry._replace(roll=roll.with_verdict(payload.spoken))
        case facts.Noted():
            unseen = [note for note in roll.notes if note not in (payload.note, *payload.replaces)]
            return entry._replace(roll=replace(roll, notes=tuple(filter(None, [*unseen, payload.note]))))
        case facts.Assigned():
            campaign, request = payload.campaign or roll.context.campaign, roll.context.request or payload.request
            return entry._replace(roll=replace(roll, context=roll.context._replace(campaign=campaign, request=request)))
        case facts.CorruptionStep() | facts.Refunded() if payload.entity == roll.character:
            return entry._replace(is_paid=isinstance(payload, facts.CorruptionStep))
        case facts.Waived():
            return entry._replace(waived=entry.waived | {payload.cause})
        case facts.Struck():
            return entry._replace(is_struck=True, keeps_price=not payload.refunds)
        case facts.Checked() if entry.check is not Check.ACCEPTED:
            return entry._replace(check=payload.check)
        case facts.Repeated():
            return entry._replace(is_repeat=payload.is_repeat)
        case facts.Doubted():
            return entry._replace(is_doubted=payload.is_doubted)
        case facts.Kept():
            return entry._replace(is_kept=True)
        case Marked() if _takes_effect(payload, entry):
            return entry._replace(marks={**entry.marks, payload.cause: payload})
    return entry


def _takes_effect(mark: Marked, entry: LogEntry) -> bool:
    """Whether a mark is on a track at stake in the roll, and is the first for its cause or revises that."""
    roll, earlier = entry.roll, entry.marks.get(mark.cause)
    if mark.entity not in (roll.character, roll.setup.use.helper, roll.context.foe, roll.context.scene):
        return False
    return not mark.revises if earlier is None else mark.revises or _is_given_back(earlier)


def _is_given_back(mark: Marked) -> bool:
    return not (mark.boxes or mark.by_hand)
