"""Rolling dice notation at the table in place of the game's dice, and going back to them."""

from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, NamedTuple

from counterpool.app.runtime.actions import action, rolling_action
from counterpool.app.runtime.ui import Ui
from counterpool.app.screens.components import notation_fields
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.services.rolls import RollService
from counterpool.app.storage.library import Library
from counterpool.lab.query import LARGEST_TARGET
from counterpool.notation.expression import Notation
from counterpool.notation.reader import read_notation
from counterpool.play.table import editing
from counterpool.rules.scoring import Dice
from counterpool.validation import checks

if TYPE_CHECKING:
    from counterpool.app.screens.components.totals import Spread

USUAL_DICE = ("d4", "d6", "d8", "d10", "d12", "d20", "d100")
CURRENT_NOTATION = "in hand"  # the field of the notation that Roll rolls


@dataclass
class Target:
    """The total that was asked about, and the notation that it was asked of."""

    notation: str = ""
    total: int = 0


class NotationPanel(NamedTuple):
    box: notation_fields.NotationField
    odds: "Spread | None" = None
    success: Fraction | None = None  # of a test, in place of its odds
    is_repeated: bool = False
    note: str = ""


def panel(ui: Ui, library: Library, current: CurrentTable, notation: Notation) -> NotationPanel:
    shown = NotationPanel(notation_fields.box(ui, CURRENT_NOTATION, notation.id), is_repeated=notation.times > 1)
    if not library.prefs.odds or shown.box.mistake:
        return shown
    from counterpool.app.screens.components.totals import spread, totals_job

    job = totals_job(ui.jobs, notation)
    if job.value is None:
        return shown._replace(note=job.error or "Working out the odds…")
    if notation.test:
        return shown._replace(success=job.value.at_least(1))
    return shown._replace(odds=spread(job.value, asked_total(ui, current)))


def asked_total(ui: Ui, current: CurrentTable) -> int | None:
    asked = ui.memory(Target)
    return asked.total if asked.notation == current.table.roller.notation else None


@action
def change(ui: Ui, current: CurrentTable, value: str) -> None:
    if in_force := current.table.roller.notation:  # The field may be left just as the notation is cleared.
        typed = notation_fields.type_in(ui, CURRENT_NOTATION, value, in_force)
        if typed.in_force != in_force:
            current.set(editing.with_notation(current.table, typed.in_force))


@action
def pick_up(ui: Ui, current: CurrentTable) -> None:
    notation_fields.forget(ui, CURRENT_NOTATION)
    current.set(editing.with_notation(current.table, read_notation("d20").id))
    ui.effects.reveal("result")


@rolling_action
def throw(ui: Ui, current: CurrentTable, roll_service: RollService, dice: str) -> None:
    current.set(editing.with_notation(current.table, read_notation(dice).id))
    notation_fields.forget(ui, CURRENT_NOTATION)
    roll_service.roll({})


@action
def put_down(ui: Ui, current: CurrentTable) -> None:
    notation_fields.forget(ui, CURRENT_NOTATION)
    current.set(editing.with_notation(current.table, ""))


@action
def target(ui: Ui, current: CurrentTable, value: str) -> None:
    asked = ui.memory(Target)
    asked.total = checks.whole(value, "The total", -LARGEST_TARGET, LARGEST_TARGET)
    asked.notation = current.table.roller.notation


def roll_the_table(ui: Ui, current: CurrentTable, roll_service: RollService, real: Dice) -> None:
    """Roll what is set up, unless the current notation's field has a mistake."""
    notation_fields.valid_notation(notation_fields.box(ui, CURRENT_NOTATION, current.table.roller.notation))
    roll_service.roll(real)
