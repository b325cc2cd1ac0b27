"""Finding a screen or an action. Each loads when first needed, which keeps it out of the start-up."""

import importlib

from counterpool.app.runtime.actions import ACTIONS, Action
from counterpool.app.runtime.routes import Route
from counterpool.app.runtime.ui import Screen

MODULES = {
    Route.TABLE: "table.page",
    Route.CHARACTERS: "characters.page",
    Route.SHEET: "characters.sheet",
    Route.HISTORY: "characters.history",
    Route.LOG: "log.page",
    Route.LUCK: "log.luck",
    Route.LAB: "lab.page",
    Route.CAMPAIGN: "campaign.page",
    Route.SCENE: "scenes.page",
    Route.RECAP: "campaign.recap",
    Route.STREAM: "live.stream",
    Route.OPPONENTS: "campaign.opponents",
    Route.CHALLENGE: "campaign.challenge",
    Route.GAMES: "games.page",
    Route.EDITOR: "games.editor",
    Route.MORE: "settings.more",
    Route.SETTINGS: "campaign.settings",
    Route.DISCORD: "campaign.discord",
    Route.SAVES: "settings.saves",
    Route.INSTALL: "settings.install",
    Route.RECEIVED: "sharing.received",
    Route.BUILDER: "embeds.builder",
    Route.EMBED: "embeds.card",
}


def screen_for(route: Route) -> Screen:
    screen = _load(MODULES[route])["SCREEN"]
    assert isinstance(screen, Screen)
    return screen


def find_action(name: str) -> Action:
    if name not in ACTIONS:
        _load(name.rpartition(".")[0])
    return ACTIONS[name]


def _load(module: str) -> dict[str, object]:
    # No screen may import the shell, so loading one by name can hide no cycle.
    return vars(importlib.import_module(f"counterpool.app.screens.{module}"))
