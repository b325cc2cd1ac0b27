"""The actions that undo a step and redo it."""

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.ui import Ui
from counterpool.app.services.undo import UndoService


@action
def undo(ui: Ui, undo_service: UndoService, step: str = "") -> None:
    ui.say(f"Undone: {undo_service.undo(step).label}")
    ui.toast = ui.toast._replace(button="Redo", do="shell.undo.redo")


@action
def redo(ui: Ui, undo_service: UndoService) -> None:
    step = undo_service.redo()
    ui.say(f"Redone: {step.label}")
    ui.toast = ui.toast._replace(step=step.id)
