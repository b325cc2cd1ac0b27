"""The roll on show, with what can still be done about it."""

from dataclasses import replace
from typing import NamedTuple

from counterpool.app.screens.components import marks, second_throws, share_payload
from counterpool.app.screens.components.dice import Explanation, explain
from counterpool.app.screens.components.marks import ConsequenceOffer, Mark
from counterpool.app.screens.components.totals import explain_total
from counterpool.app.screens.table import sending
from counterpool.app.screens.table.sending import Sending
from counterpool.app.state import App
from counterpool.play.table.roll import Roll


class Next(NamedTuple):
    """A button under the result."""

    text: str
    do: str
    style: str = ""


class Result(NamedTuple):
    again: second_throws.Again
    next: list[Next]
    explanation: Explanation | None
    note: str | None  # None for a roll that is in no log
    other_notes: tuple[str, ...]
    can_share: bool
    shareable: share_payload.Ready | None
    marks: list[Mark]
    pending_consequences: list[ConsequenceOffer]
    sending: Sending | None
    is_waiting: bool  # for the game master's phone


def shown(app: App) -> Result | None:
    if (roll := app.roll) is None:
        return None
    explanation = explanation_of(app, roll)
    entry = None if app.guest_roll else app.ledger.shown
    is_a_players = app.memberships.as_player(roll.context.campaign) is not None
    return Result(
        is_waiting=is_a_players and bool(roll.missing) and not (roll.spoken or roll.is_game_masters),
        marks=marks.marks_of(app, entry) if entry else [],
        pending_consequences=marks.offers_for(app, roll.id),
        sending=sending.shown(app, entry) if entry and not app.device.embedded else None,
        again=_without_prompt(second_throws.shown(app, roll)) if is_a_players else second_throws.shown(app, roll),
        next=[] if is_a_players else _next(roll),
        explanation=explanation,
        note=None if app.guest_roll else roll.note,
        other_notes=roll.notes[:-1],
        can_share=not roll.missing,
        shareable=None if roll.missing else share_payload.ready(app, replace(roll, notes=()) if roll.notes else roll),
    )


def _without_prompt(shown: second_throws.Again) -> second_throws.Again:
    """At a live table there is nothing to say aloud."""
    return shown._replace(display=shown.display._replace(prompt=""))


def explanation_of(app: App, roll: Roll) -> Explanation | None:
    if roll.total and app.prefs.odds:
        return explain_total(app.jobs, roll.total.notation, roll.total.total)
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
