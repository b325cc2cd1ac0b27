"""The More menu, which leads to everything that is not needed in the middle of a scene."""

from dataclasses import dataclass

from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.routes import TITLES, Route
from counterpool.app.runtime.ui import Screen
from counterpool.app.screens.components.choices import Option
from counterpool.app.services.undo import UndoService
from counterpool.formats.records import UndoStep

MENU = {
    Route.SETTINGS: "Your campaign’s words and rules, and this device’s theme",
    Route.DISCORD: "Post this campaign’s rolls to your channel",
    Route.GAMES: "Rules to read, house rules and new games",
    Route.BUILDER: "A roller or odds table for your wiki",
    Route.SAVES: "One file with everything, and restoring it",
    Route.INSTALL: "Put it on the home screen, and play offline",
}


@dataclass(frozen=True)
class MoreView(View):
    template = "screens/settings/more.html"
    menu: list[Option]
    to_undo: UndoStep | None
    to_redo: UndoStep | None


def view(undo_service: UndoService) -> MoreView:
    menu = [Option(route, TITLES[route], note=about) for route, about in MENU.items()]
    return MoreView(menu, undo_service.next_to_undo, undo_service.next_to_redo)


SCREEN = Screen(view)
