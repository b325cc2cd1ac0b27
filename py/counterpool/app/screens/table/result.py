"""The roll on show, with what can still be done about it."""

from dataclasses import replace
from typing import NamedTuple

from counterpool.app.screens.parts import handing
from counterpool.app.screens.parts.dice import Explanation, explain
from counterpool.app.screens.parts.totals import explain_total
from counterpool.app.screens.table import again, marks, sending
from counterpool.app.screens.table.marks import DueOffer, Mark
from counterpool.app.screens.table.sending import Sending
from counterpool.app.state import App
from counterpool.play.roll import Roll
from counterpool.rules.notation.expression import Notation


class Next(NamedTuple):
    """A button under the result."""

    text: str
    do: str
    style: str = ""


class Result(NamedTuple):
    again: again.Again
    next: list[Next]
    explanation: Explanation | None
    note: str | None  # None for a roll that is in no log
    other_notes: tuple[str, ...]
    can_share: bool
    shareable: handing.Ready | None
    marks: list[Mark]
    dues: list[DueOffer]
    sending: Sending | None
    is_waiting: bool  # for the game master's phone


def shown(app: App) -> Result | None:
    if (roll := app.roll) is None:
        return None
    explanation = explanation_of(app, roll)
    entry = None if app.guest_roll else app.ledger.shown
    is_a_players = app.seats.as_player(roll.occasion.campaign) is not None
    return Result(
        is_waiting=is_a_players and bool(roll.missing) and not (roll.spoken or roll.is_game_masters),
        marks=marks.marks_of(app, entry) if entry else [],
        dues=marks.offers_for(app, roll.id),
        sending=sending.shown(app, entry) if entry and not app.device.embedded else None,
        again=_without_prompt(again.shown(app, roll)) if is_a_players else again.shown(app, roll),
        next=[] if is_a_players else _next(roll),
        explanation=explanation,
        note=None if app.guest_roll else roll.note,
        other_notes=roll.notes[:-1],
        can_share=not roll.missing,
        shareable=None if roll.missing else handing.ready(app, replace(roll, notes=()) if roll.notes else roll),
    )


def _without_prompt(shown: again.Again) -> again.Again:
    """At a live table there is nothing to say aloud."""
    return shown._replace(told=shown.told._replace(prompt=""))


def explanation_of(app: App, roll: Roll) -> Explanation | None:
    if isinstance(roll.game, Notation) and app.prefs.odds:
        return explain_total(app.jobs, roll.game, roll.result.margin)
    return explain(roll, odds=app.prefs.odds)


def _next(roll: Roll) -> list[Next]:
    if not roll.missing:
        return []
    if roll.is_game_masters:
        if roll.spoken:
            return [Next("Correct what was said", "table.secret.ask_report", "bare")]
        return [Next("Enter what the player said", "table.secret.ask_report", "strong")]
    if roll.spoken:
        return [Next("Correct the verdict", "table.secret.ask_verdict", "bare")]
    return [
        Next("Add the verdict", "table.secret.ask_verdict"),
        Next("Add the other side’s dice", "table.real.complete"),
    ]
