"""The user's own preferences, which stay on this device."""

from typing import NamedTuple

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.ui import Ui
from counterpool.app.storage.library import Library
from counterpool.formats.records import PREFS, Prefs, Theme

THEMES = {Theme.AUTO: "Automatic", Theme.LIGHT: "Light", Theme.DARK: "Dark"}


class PreferenceChoices(NamedTuple):
    themes: dict[Theme, str]
    prefs: Prefs
    can_stay_awake: bool


def choices(ui: Ui, library: Library) -> PreferenceChoices:
    return PreferenceChoices(THEMES, library.prefs, ui.device.can_stay_awake)


@action
def theme(library: Library, value: Theme) -> None:
    library.records.put(PREFS, PREFS.name, library.prefs._replace(theme=value))


@action
def odds(library: Library, value: bool) -> None:
    library.records.put(PREFS, PREFS.name, library.prefs._replace(odds=value))


@action
def shortcuts(library: Library, value: bool) -> None:
    library.records.put(PREFS, PREFS.name, library.prefs._replace(shortcuts=value))


@action
def awake(library: Library, value: bool) -> None:
    library.records.put(PREFS, PREFS.name, library.prefs._replace(awake=value))


@action
def sound(library: Library, value: bool) -> None:
    library.records.put(PREFS, PREFS.name, library.prefs._replace(sound=value))


@action
def vibration(library: Library, value: bool) -> None:
    library.records.put(PREFS, PREFS.name, library.prefs._replace(vibration=value))
