"""A campaign's name, its setting's words, and its optional rules."""

from dataclasses import dataclass
from typing import NamedTuple

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.ui import Screen, Ui
from counterpool.app.screens.campaign import choosing
from counterpool.app.screens.components import preferences
from counterpool.app.screens.components.choices import Option
from counterpool.app.screens.components.tracks import read_boxes
from counterpool.app.services.campaigns import CampaignService
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.storage.library import Library
from counterpool.formats.ids import new_id
from counterpool.play.campaign.campaign import Campaign, Skin
from counterpool.play.campaign.consequences import MAX_CONSEQUENCES, Bearer, Consequence
from counterpool.play.table.rules import Preset, Setting, Wording
from counterpool.rules.game import Game
from counterpool.rules.pools import Pool
from counterpool.rules.triggers import When
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError
from counterpool.words import tracks
from counterpool.words.conflicts import conflict_rule
from counterpool.words.rulebook import corruption_rule
from counterpool.words.settings import PRESET_NAMES, PRESETS, SKIN_NAMES, preset_for


class PoolWordingFields(NamedTuple):
    pool: Pool
    original: str
    can_dominate: bool


@dataclass(frozen=True)
class SettingsView(View):
    template = "screens/campaign/settings.html"
    head: choosing.CampaignHeader
    settings: Campaign
    presets: dict[Preset, str]
    is_reworded: bool
    pools: list[PoolWordingFields]
    corruption: str
    conflict: str
    consequences: list[Option]
    triggers: dict[str, str]
    whens: dict[When, str]
    bearers: dict[Bearer, str]
    device: preferences.PreferenceChoices
    skins: dict[Skin, str]


def view(ui: Ui, library: Library, current: CurrentTable) -> SettingsView:
    game, settings, shown = current.game, current.campaign, _shown(current)
    fitting = [preset for preset in Preset if preset not in PRESETS or len(preset_for(preset, game).words) > 1]
    return SettingsView(
        head=choosing.head(ui, library, current),
        settings=settings,
        presets={preset: PRESET_NAMES[preset] for preset in fitting},
        is_reworded=settings.setting.preset is Preset.OWN,
        pools=[PoolWordingFields(pool, game.pool(pool.id).name, pool.id in game.contenders) for pool in shown.pools],
        corruption=corruption_rule(shown),
        conflict=conflict_rule(shown),
        consequences=[Option(each.id, tracks.consequence_rule(each, shown)) for each in settings.consequences],
        triggers=_triggers(shown),
        whens=tracks.WHEN,
        bearers=tracks.BEARERS,
        device=preferences.choices(ui, library),
        skins=SKIN_NAMES,
    )


def _triggers(game: Game) -> dict[str, str]:
    return {f"{'flag' if is_flag else 'pool'}:{key}": text for (key, is_flag), text in tracks.triggers(game).items()}


@action
def setting(ui: Ui, current: CurrentTable, campaign_service: CampaignService, value: Preset) -> None:
    old = current.campaign
    chosen = Setting(value, _wordings(current)) if value is Preset.OWN else preset_for(value, current.game)
    campaign_service.save(old._replace(setting=chosen))
    if old.setting.preset is Preset.OWN:
        ui.say("Replaced your own words.", undo=True)


@action
def skin(current: CurrentTable, campaign_service: CampaignService, value: Skin) -> None:
    campaign_service.save(current.campaign._replace(skin=value))


@action
def pool_name(current: CurrentTable, campaign_service: CampaignService, pool: str, value: str) -> None:
    name = checks.text(value, "A pool’s name", required=True)
    _reword(current, campaign_service, _wording(current, pool)._replace(name=name))


@action
def pool_meaning(current: CurrentTable, campaign_service: CampaignService, pool: str, value: str) -> None:
    meaning = checks.text(value, "The meaning", checks.MAX_PROSE)
    _reword(current, campaign_service, _wording(current, pool)._replace(meaning=meaning))


@action
def failure_meaning(current: CurrentTable, campaign_service: CampaignService, pool: str, value: str) -> None:
    meaning = checks.text(value, "The meaning", checks.MAX_PROSE)
    _reword(current, campaign_service, _wording(current, pool)._replace(failure_meaning=meaning))


@action
def corruption(current: CurrentTable, campaign_service: CampaignService, value: bool) -> None:
    campaign_service.save(current.campaign._replace(corruption=value))


@action
def campaign_name(current: CurrentTable, campaign_service: CampaignService, value: str) -> None:
    campaign_service.save(current.campaign._replace(name=checks.text(value, "The campaign’s name")))


@action
def harm(current: CurrentTable, campaign_service: CampaignService, value: str) -> None:
    campaign_service.save(current.campaign._replace(harm=read_boxes(value, "Harm")))


@action
def add_consequence(
    ui: Ui,
    current: CurrentTable,
    campaign_service: CampaignService,
    trigger: str,
    track: str,
    boxes: str = "1",
    size: str = "6",
    bearer: Bearer = Bearer.ROLLER,
    when: When = When.ALWAYS,
) -> None:
    settings = current.campaign
    if len(settings.consequences) >= MAX_CONSEQUENCES:
        raise CounterpoolError(f"A campaign has at most {MAX_CONSEQUENCES} consequences. Remove one first.")
    kind, _, trigger_id = checks.choice(trigger, "cause", _triggers(_shown(current))).partition(":")
    name = checks.text(track, "The track’s name", required=True)
    if not (filled := checks.whole(boxes, "The number that it fills", -checks.MAX_BOXES, checks.MAX_BOXES)):
        raise CounterpoolError("A consequence fills at least 1 box or, with a minus sign, clears one.")
    added = Consequence(new_id(6), trigger_id, name, filled, read_boxes(size), bearer, when, is_flag=kind == "flag")
    campaign_service.save(settings._replace(consequences=(*settings.consequences, added)))
    ui.effects.announce(tracks.consequence_rule(added, _shown(current)))


@action
def remove_consequence(ui: Ui, current: CurrentTable, campaign_service: CampaignService, consequence: str) -> None:
    left = tuple(each for each in current.campaign.consequences if each.id != consequence)
    campaign_service.save(current.campaign._replace(consequences=left))
    ui.say("Removed that consequence.", undo=True)


def _shown(current: CurrentTable) -> Game:
    return current.rules.shown


def _wording(current: CurrentTable, pool_id: str) -> Wording:
    pool = _shown(current).pool(pool_id)
    return Wording(pool.id, pool.name, pool.meaning, pool.failure_meaning)


def _wordings(current: CurrentTable) -> tuple[Wording, ...]:
    return tuple(_wording(current, pool_id) for pool_id in current.game.pool_ids)


def _reword(current: CurrentTable, campaign_service: CampaignService, changed: Wording) -> None:
    words = tuple(changed if wording.pool == changed.pool else wording for wording in _wordings(current))
    campaign_service.save(current.campaign._replace(setting=Setting(Preset.OWN, words)))


SCREEN = Screen(view)
