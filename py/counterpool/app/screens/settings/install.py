"""Installing the app, and whether it is ready offline."""

from dataclasses import dataclass

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.effects import Effect
from counterpool.app.runtime.rendering import View
from counterpool.app.screens.components.readiness import Readiness, readiness
from counterpool.app.state import App, Screen
from counterpool.validation.errors import CounterpoolError


@dataclass(frozen=True)
class InstallView(View):
    template = "screens/settings/install.html"
    readiness: Readiness
    has_update: bool


def view(app: App) -> InstallView:
    return InstallView(readiness(app.device), app.device.update)


@action
def update(app: App) -> None:
    if app.store.database.trouble and app.recent.unsaved_steps:
        raise CounterpoolError("Updating reloads the page, and some work is not saved. Download a backup first.")
    app.effects.add(Effect.UPDATE)


SCREEN = Screen(view)
