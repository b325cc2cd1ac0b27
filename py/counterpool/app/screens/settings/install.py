"""Installing the app, and whether it is ready offline."""

from dataclasses import dataclass

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.effects import PageEffect
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.ui import Screen, Ui
from counterpool.app.screens.components.readiness import Readiness, readiness
from counterpool.app.storage.library import Library
from counterpool.validation.errors import CounterpoolError


@dataclass(frozen=True)
class InstallView(View):
    template = "screens/settings/install.html"
    readiness: Readiness
    has_update: bool


def view(ui: Ui) -> InstallView:
    return InstallView(readiness(ui.device), ui.device.update)


@action
def update(ui: Ui, library: Library) -> None:
    if library.store.database.trouble and library.recent.unsaved_steps:
        raise CounterpoolError("Updating reloads the page, and some work is not saved. Download a backup first.")
    ui.effects.add(PageEffect.UPDATE)


SCREEN = Screen(view)
