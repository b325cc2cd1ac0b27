"""Rulings: the game master's decisions on a player's rolls, which go back to the player in the next link."""

from collections.abc import Iterator
from typing import Annotated, NamedTuple

from counterpool.play.campaign import settlement
from counterpool.play.campaign.character import Character
from counterpool.play.campaign.consequences import MAX_CONSEQUENCES
from counterpool.play.campaign.debts import PRICE
from counterpool.play.campaign.log_entry import LogEntry
from counterpool.play.campaign.sheet_changes import RULING_ID_PREFIX
from counterpool.play.facts.fact import (
    Check,
    Checked,
    CorruptionStep,
    Fact,
    Marked,
    Payload,
    Retracted,
    Struck,
    Waived,
    in_force,
    subjects,
)
from counterpool.validation.aliases import Clock, Id
from counterpool.validation.schema import NOT_IN_LINKS, Stored

MAX_RULINGS = 500  # for one sheet in one link
_Causes = Annotated[tuple[Id, ...], Stored(limit=10 * MAX_CONSEQUENCES)]


class Ruling(NamedTuple):
    """The state of one roll on the game master's device."""

    roll: Id
    is_struck: bool = False
    check: Check | None = None
    is_paid: bool = False
    is_let_off: bool = False
    waived: _Causes = ()  # consequences
    taken: _Causes = ()
    clock: Annotated[Clock, NOT_IN_LINKS] = 0  # the game master's, when this last changed


Rulings = Annotated[tuple[Ruling, ...], Stored(limit=MAX_RULINGS)]


class SheetNews(NamedTuple):
    """What a link carries for one sheet's player: which of their changes arrived, and the rulings on their rolls."""

    origin: Id
    heard: Clock = 0  # the player's clock, up to which the game master has every change
    rulings: Rulings = ()


def ruling_on(entry: LogEntry) -> Ruling:
    return Ruling(
        roll=entry.roll.id,
        is_struck=entry.is_struck and not entry.is_undone,
        check=None if entry.check is Check.AS_ASKED else entry.check,
        is_paid=entry.is_paid,
        is_let_off=PRICE in entry.waived,
        waived=tuple(sorted(entry.waived - {PRICE})),
        taken=tuple(entry.taken),
    )


def retractions_for_ruling(ruling: Ruling, history: list[Fact]) -> Iterator[Retracted]:
    """Retract the facts from earlier rulings on a roll that this ruling no longer supports."""
    for fact in in_force(history):
        if fact.id.startswith(RULING_ID_PREFIX) and not _upholds(ruling, fact.payload):
            yield Retracted(fact.id, subjects(fact.payload))


def facts_for_ruling(ruling: Ruling, entry: LogEntry, sheet: Character) -> Iterator[Payload]:
    """The facts that a ruling adds to the player's copy of a roll."""
    roll = entry.roll
    if ruling.is_struck and not entry.is_struck:
        yield Struck(roll.id, refunds=True)
    if ruling.check not in (None, entry.check):
        yield Checked(roll.id, ruling.check or Check.AS_ASKED)
    for cause in sorted({*ruling.waived, *[PRICE] * ruling.is_let_off} - entry.waived):
        yield Waived(roll.id, cause)
    taken = {*ruling.taken, *[PRICE] * ruling.is_paid}
    for debt in settlement.owed_for(entry._replace(check=Check.ACCEPTED)):
        if debt.cause in taken and debt.can_be_taken_by(sheet):
            yield debt._replace(holder=roll.character).taken(sheet, sheet.tracks)


def _upholds(ruling: Ruling, payload: Payload) -> bool:
    match payload:
        case Struck():
            return ruling.is_struck
        case Checked():
            return ruling.check is payload.check
        case Waived():
            return payload.cause in ruling.waived if payload.cause else ruling.is_let_off
        case CorruptionStep():
            return ruling.is_paid
        case Marked():
            return payload.cause in ruling.taken
    return True
