"""The user's own preferences, which stay on this device."""

from typing import NamedTuple

from counterpool.app.runtime.actions import action
from counterpool.app.state import App
from counterpool.formats.records import PREFS, Prefs, Theme

THEMES = {Theme.AUTO: "Automatic", Theme.LIGHT: "Light", Theme.DARK: "Dark"}


class Choices(NamedTuple):
    themes: dict[Theme, str]
    prefs: Prefs
    can_stay_awake: bool


def choices(app: App) -> Choices:
    return Choices(THEMES, app.prefs, app.device.can_stay_awake)


@action
def theme(app: App, value: Theme) -> None:
    app.device_records.put(PREFS, PREFS.name, app.prefs._replace(theme=value))


@action
def odds(app: App, value: bool) -> None:
    app.device_records.put(PREFS, PREFS.name, app.prefs._replace(odds=value))


@action
def shortcuts(app: App, value: bool) -> None:
    app.device_records.put(PREFS, PREFS.name, app.prefs._replace(shortcuts=value))


@action
def awake(app: App, value: bool) -> None:
    app.device_records.put(PREFS, PREFS.name, app.prefs._replace(awake=value))


@action
def sound(app: App, value: bool) -> None:
    app.device_records.put(PREFS, PREFS.name, app.prefs._replace(sound=value))


@action
def vibration(app: App, value: bool) -> None:
    app.device_records.put(PREFS, PREFS.name, app.prefs._replace(vibration=value))
