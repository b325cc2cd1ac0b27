"""Dice notation at the table. It is picked up in place of the game's dice, and put down again."""

from dataclasses import dataclass
from typing import NamedTuple

from counterpool.app.runtime.actions import action
from counterpool.app.screens.parts.totals import Spread, spread, totals_job
from counterpool.app.screens.table import rolling
from counterpool.app.state import App
from counterpool.play import seating
from counterpool.rules import checks
from counterpool.rules.errors import PositionError
from counterpool.rules.notation.expression import Notation
from counterpool.rules.notation.reader import read_notation

LARGEST_TARGET = 10**12


class Mistake(NamedTuple):
    """The text as it was typed, cut round the character at fault."""

    before: str
    at: str
    after: str
    cause: str


@dataclass
class Box:
    mistake: Mistake | None = None
    target: tuple[str, int] | None = None  # with the notation that it was asked of


class InHand(NamedTuple):
    text: str
    game_name: str  # to go back to
    odds: Spread | None
    note: str


def in_hand(app: App, notation: Notation) -> InHand:
    shown = InHand(notation.name, app.game.name, None, "")
    if not app.prefs.odds:
        return shown
    job, asked = totals_job(app.jobs, notation), app.memory(Box).target
    if job.value is None:
        return shown._replace(note=job.error or "Working out the odds…")
    return shown._replace(odds=spread(job.value, asked[1] if asked and asked[0] == notation.id else None))


@action
def change(app: App, value: str) -> None:
    """The box of the notation in hand."""
    _pick_up(app, value)


@action
def throw(app: App, dice: str) -> None:
    """The box under the game's own dice."""
    _pick_up(app, dice)
    rolling.throw(app, {})


@action
def put_down(app: App) -> None:
    app.memory(Box).mistake = None
    app.set_table(seating.with_notation(app.table, ""))


@action
def target(app: App, value: str) -> None:
    total = checks.whole(value, "The total", -LARGEST_TARGET, LARGEST_TARGET)
    app.memory(Box).target = app.table.roller.notation, total


def checked(app: App, typed: str) -> str:
    """The tidy form of some notation. A mistake is remembered, to be marked under its box."""
    box = app.memory(Box)
    box.mistake = None
    try:
        return read_notation(typed).id
    except PositionError as error:
        place = error.position
        box.mistake = Mistake(typed[:place], typed[place : place + 1].strip() or "…", typed[place + 1 :], error.cause)
        raise


def _pick_up(app: App, typed: str) -> None:
    app.set_table(seating.with_notation(app.table, checked(app, typed)))
