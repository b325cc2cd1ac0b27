"""Dice notation at the table. It is picked up in place of the game's dice, and put down again."""

from dataclasses import dataclass
from typing import NamedTuple

from counterpool.app.runtime.actions import action
from counterpool.app.screens.components import notation_fields
from counterpool.app.screens.components.totals import Spread, spread, totals_job
from counterpool.app.screens.table import rolling
from counterpool.app.screens.table.rolling import CURRENT_NOTATION
from counterpool.app.state import App
from counterpool.lab.query import LARGEST_TARGET
from counterpool.notation.expression import Notation
from counterpool.play.table import editing
from counterpool.validation import checks

OTHER_DICE = "other dice"  # the box under the game's own


@dataclass
class Target:
    """The total that was asked about, and the notation that it was asked of."""

    notation: str = ""
    total: int = 0


class NotationPanel(NamedTuple):
    box: notation_fields.Box
    game_name: str  # to go back to
    odds: Spread | None = None
    note: str = ""


def in_hand(app: App, notation: Notation) -> NotationPanel:
    shown = NotationPanel(notation_fields.box(app, CURRENT_NOTATION, notation.id), app.game.name)
    if not app.prefs.odds or shown.box.mistake:
        return shown
    job = totals_job(app.jobs, notation)
    if job.value is None:
        return shown._replace(note=job.error or "Working out the odds…")
    return shown._replace(odds=spread(job.value, asked_total(app)))


def asked_total(app: App) -> int | None:
    asked = app.memory(Target)
    return asked.total if asked.notation == app.table.roller.notation else None


@action
def change(app: App, value: str) -> None:
    if standing := app.table.roller.notation:  # The field may be left only as it is put down.
        typed = notation_fields.type_in(app, CURRENT_NOTATION, value, standing)
        if typed.standing != standing:
            app.set_table(editing.with_notation(app.table, typed.standing))


@action
def throw(app: App, dice: str) -> None:
    app.set_table(
        editing.with_notation(app.table, notation_fields.wanted(notation_fields.type_in(app, OTHER_DICE, dice)))
    )
    notation_fields.forget(app, CURRENT_NOTATION)
    rolling.throw(app, {})


@action
def put_down(app: App) -> None:
    notation_fields.forget(app, CURRENT_NOTATION)
    app.set_table(editing.with_notation(app.table, ""))


@action
def target(app: App, value: str) -> None:
    asked = app.memory(Target)
    asked.total = checks.whole(value, "The total", -LARGEST_TARGET, LARGEST_TARGET)
    asked.notation = app.table.roller.notation
