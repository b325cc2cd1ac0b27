"""Settings: the words and optional rules of the game at the table, and the user's own preferences."""

from dataclasses import dataclass
from typing import NamedTuple

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.rendering import View
from counterpool.app.screens.parts.choices import game_names
from counterpool.app.state import App, Screen
from counterpool.formats.records import PREFS, Prefs, Theme
from counterpool.play.rules import CampaignSettings, Preset, Setting, Wording
from counterpool.rules import checks
from counterpool.rules.pools import Pool
from counterpool.words.rulebook import corruption_rule
from counterpool.words.settings import PRESET_NAMES, PRESETS, preset_for

THEMES = {Theme.AUTO: "Automatic", Theme.LIGHT: "Light", Theme.DARK: "Dark"}


class Worded(NamedTuple):
    pool: Pool
    original: str
    can_dominate: bool


@dataclass(frozen=True)
class SettingsView(View):
    template = "screens/settings/page.html"
    games: dict[str, str]
    game_id: str
    settings: CampaignSettings
    presets: dict[Preset, str]
    is_reworded: bool
    pools: list[Worded]
    corruption: str
    themes: dict[Theme, str]
    prefs: Prefs
    can_stay_awake: bool


def view(app: App) -> SettingsView:
    game, settings = app.game, _settings(app)
    shown = app.library.rules(game).shown
    fitting = [preset for preset in Preset if preset not in PRESETS or len(preset_for(preset, game).words) > 1]
    return SettingsView(
        games=game_names([*app.library.all_games(), game]),
        game_id=game.id,
        settings=settings,
        presets={preset: PRESET_NAMES[preset] for preset in fitting},
        is_reworded=settings.setting.preset is Preset.OWN,
        pools=[Worded(pool, game.pool(pool.id).name, pool.id in game.contenders) for pool in shown.pools],
        corruption=corruption_rule(shown),
        themes=THEMES,
        prefs=app.prefs,
        can_stay_awake=app.device.can_stay_awake,
    )


@action
def setting(app: App, value: Preset) -> None:
    old = _settings(app)
    chosen = Setting(value, _wordings(app)) if value is Preset.OWN else preset_for(value, app.game)
    _save(app, old._replace(setting=chosen))
    if old.setting.preset is Preset.OWN:
        app.say("Replaced your own words.", undo=True)


@action
def pool_name(app: App, pool: str, value: str) -> None:
    name = checks.text(value, "A pool’s name", required=True)
    _reword(app, _wording(app, pool)._replace(name=name))


@action
def pool_meaning(app: App, pool: str, value: str) -> None:
    meaning = checks.text(value, "The meaning", checks.MAX_PROSE)
    _reword(app, _wording(app, pool)._replace(meaning=meaning))


@action
def corruption(app: App, value: bool) -> None:
    _save(app, _settings(app)._replace(corruption=value))


@action
def campaign_name(app: App, value: str) -> None:
    _save(app, _settings(app)._replace(name=checks.text(value, "The campaign’s name")))


@action
def theme(app: App, value: Theme) -> None:
    app.shelf.put(PREFS, PREFS.name, app.prefs._replace(theme=value))


@action
def odds(app: App, value: bool) -> None:
    app.shelf.put(PREFS, PREFS.name, app.prefs._replace(odds=value))


@action
def shortcuts(app: App, value: bool) -> None:
    app.shelf.put(PREFS, PREFS.name, app.prefs._replace(shortcuts=value))


@action
def awake(app: App, value: bool) -> None:
    app.shelf.put(PREFS, PREFS.name, app.prefs._replace(awake=value))


def _settings(app: App) -> CampaignSettings:
    return app.library.settings(app.game)


def _save(app: App, settings: CampaignSettings) -> None:
    app.library.save_settings(app.game, settings)
    app.set_table(app.table._replace(linked_setting=False))


def _wording(app: App, pool_id: str) -> Wording:
    pool = app.library.rules(app.game).shown.pool(pool_id)
    return Wording(pool.id, pool.name, pool.meaning)


def _wordings(app: App) -> tuple[Wording, ...]:
    return tuple(_wording(app, pool_id) for pool_id in app.game.pool_ids)


def _reword(app: App, changed: Wording) -> None:
    words = tuple(changed if wording.pool == changed.pool else wording for wording in _wordings(app))
    _save(app, _settings(app)._replace(setting=Setting(Preset.OWN, words)))


SCREEN = Screen(view)
