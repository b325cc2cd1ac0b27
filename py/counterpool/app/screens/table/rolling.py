"""The actions for the Roll button, and for the note on the roll that is on show."""

from counterpool.app.runtime.actions import action, rolling_action
from counterpool.app.runtime.routes import Route
from counterpool.app.runtime.ui import Ui
from counterpool.app.screens.components.notation import roll_the_table
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.services.rolls import RollService
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError

MAX_NOTE = 500


@rolling_action
def roll(ui: Ui, current: CurrentTable, roll_service: RollService) -> None:
    if ui.route is not Route.TABLE:
        raise CounterpoolError(ui.error or "Nothing was rolled: this link is not a roll.")
    roll_the_table(ui, current, roll_service, {})


@action
def note(current: CurrentTable, roll_service: RollService, value: str) -> None:
    roll_service.note(current.need_roll(), checks.text(value, "The note", MAX_NOTE))


@action
def keep(current: CurrentTable, roll_service: RollService) -> None:
    if current.entry and current.entry.may_throw_again:
        roll_service.keep_dice(current.need_roll())
