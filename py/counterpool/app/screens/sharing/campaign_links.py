"""A campaign, its party or one of its scenes, as a player's device gets it by link."""

from dataclasses import dataclass, replace
from typing import Any

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.routes import Route
from counterpool.app.screens.components import summary_cards
from counterpool.app.screens.components.readiness import Readiness, readiness
from counterpool.app.screens.sharing import levels
from counterpool.app.screens.sharing.imported_characters import with_origin
from counterpool.app.screens.sharing.inbox import Inbox, received
from counterpool.app.services import scenes
from counterpool.app.state import App
from counterpool.app.storage.campaigns import BY_LINK
from counterpool.formats.entities import CAMPAIGN, OPPONENT, SCENE, EntityKind
from counterpool.play.campaign.campaign import Campaign
from counterpool.play.campaign.shared import SharedCampaign, SharedParty, SharedScene
from counterpool.play.table import editing
from counterpool.play.table.parts import BARE_NUMBERS, RolledHere
from counterpool.play.table.rules import belongs
from counterpool.rules.game import Game
from counterpool.validation.errors import CounterpoolError
from counterpool.words import rulebook, summaries
from counterpool.words.settings import PRESET_NAMES
from counterpool.words.tracks import consequence_rule


@dataclass(frozen=True)
class CampaignView(View):
    template = "screens/sharing/campaign.html"
    name: str
    game: Game
    setting: str
    corruption: str
    consequences: list[str]
    has_joined: bool
    replaces: bool
    readiness: Readiness


@dataclass(frozen=True)
class CardView(View):
    template = "screens/sharing/card.html"
    title: str
    about: str
    scene: summary_cards.SceneCard | None
    party: list[summary_cards.MemberSummary]
    button: str = ""


def campaign_view(app: App, shared: SharedCampaign) -> CampaignView:
    settings, game = shared.settings, shared.rules.shown
    campaign_id = shared.id or app.campaigns.current(shared.game)
    mine = app.campaigns.get(campaign_id).choices
    is_playing = app.game == shared.game and app.library.has(shared.game)
    return CampaignView(
        name=settings.name,
        game=game,
        setting=PRESET_NAMES[settings.setting.preset],
        corruption=rulebook.corruption_rule(game) if settings.corruption else "",
        consequences=[consequence_rule(each, game) for each in settings.consequences],
        has_joined=is_playing and app.campaigns.current(app.game) == campaign_id and mine == settings,
        replaces=mine not in (Campaign(), settings),
        readiness=readiness(app.device),
    )


def party_view(party: SharedParty) -> CardView:
    return CardView(summaries.party_name(party), party.campaign.game.name, None, summary_cards.party_card(party))


def scene_view(app: App, shared: SharedScene) -> CardView:
    mine = app.campaigns.scene(shared.id)
    button = f"Set up my roll for round {shared.call}" if shared.call else "Join the scene"
    if mine and not mine.is_anothers:
        button = "Open my scene"
    elif shared.scene.ended:
        button = "Bring my copy up to date" if mine else ""
    about = ", ".join(filter(None, [shared.campaign.settings.name, shared.campaign.game.name]))
    return CardView(
        shared.scene.name, about, summary_cards.scene_card(shared), summary_cards.party_card(shared.party), button
    )


@action
def join(app: App) -> None:
    shared = received(app, SharedCampaign)
    _join(app, shared)
    app.memory(Inbox).content = replace(shared, game=app.game)
    app.say("Joined the campaign.", undo=True)


def _join(app: App, shared: SharedCampaign) -> None:
    """A player who has set nothing up has it as their game's first campaign, so that their characters are in it."""
    _check_free(app, CAMPAIGN, shared.id)
    game, campaigns = app.library.keep(shared.game), app.campaigns
    first, is_new = campaigns.first(game), bool(shared.id) and not campaigns.is_founded(shared.id)
    if not shared.id:
        app.library.save_campaign(game, shared.settings)
    elif campaigns.is_founded(shared.id):
        app.entities.put(CAMPAIGN, shared.id, shared.settings._replace(game=game.id))
    elif not campaigns.is_founded(first) and campaigns.get(first) in (Campaign(), shared.settings):
        campaigns.found_first(game, shared.settings, shared.id)
    else:
        campaigns.add(shared.settings._replace(game=game.id), shared.id)
    if is_new:
        app.entities.change(shared.id, {BY_LINK: True})
    app.play(game)
    app.play_campaign(shared.id or campaigns.current(game))


@action
def join_scene(app: App) -> None:
    shared = received(app, SharedScene)
    mine = app.campaigns.scene(shared.id)
    if mine and (not mine.is_anothers or app.memberships.at(mine.campaign)):
        app.play_campaign(mine.campaign)
        app.go(Route.SCENE, shared.id)
        return
    if mine is None or mine.stamp < shared.scene.stamp or not app.campaigns.is_founded(mine.campaign):
        _keep(app, shared)
    elif mine.stamp > shared.scene.stamp:
        app.say("You have had a later link to this scene, and its tracks stand.")
    scene = app.entities.need(SCENE, shared.id)
    if scene.ended:
        app.play_campaign(scene.campaign)
        app.go(Route.SCENE, shared.id)
    else:
        _sit_down(app, shared)


def _keep(app: App, shared: SharedScene) -> None:
    """The game master's word goes, for the scene. Their latest also sets the campaign and the party's tracks."""
    foes, here = dict(shared.foes), app.campaigns.foes(shared.id)
    _check_free(app, SCENE, shared.id)
    for foe_id in foes:
        _check_free(app, OPPONENT, foe_id, scene=shared.id)
    is_the_latest, last_link = _is_the_latest(app, shared), _last_link(app, shared.scene.campaign)
    if is_the_latest:
        _join(app, shared.campaign)
    else:
        app.play_campaign(shared.scene.campaign)
    mine = app.campaigns.scene(shared.id)
    made, begun = (mine.made, mine.begun) if mine else (app.ledger.clock + 1, 0)
    app.entities.put(SCENE, shared.id, shared.scene._replace(made=made, begun=begun))
    for foe_id in here.keys() - foes.keys():
        app.entities.remove(foe_id)
    for foe_id, foe in foes.items():
        app.entities.put(OPPONENT, foe_id, foe._replace(game=app.game.id))
    if is_the_latest:
        app.jobs.begin(levels.JOB, levels.take_up(app, shared.party.members, last_link))


def _is_the_latest(app: App, shared: SharedScene) -> bool:
    """Of the links that have been opened to any of its campaign's scenes."""
    campaign_id = shared.scene.campaign
    scenes = filter(None, map(app.campaigns.scene, app.campaigns.scene_ids(campaign_id)))
    return not app.campaigns.is_founded(campaign_id) or all(scene.stamp <= shared.scene.stamp for scene in scenes)


def _last_link(app: App, campaign_id: str) -> int:
    """This device's clock when it last kept one."""
    changes = (app.entities.raw(scene_id).changed for scene_id in app.campaigns.scene_ids(campaign_id))
    return max((change.clock for change in changes if change), default=0)


def _check_free(app: App, kind: EntityKind[Any], entity_id: str, scene: str | None = None) -> None:
    entity = app.entities.raw(entity_id)
    if entity.kind and (entity.kind != kind.name or entity.value("scene") != scene):
        raise CounterpoolError("This link would replace something else of yours, so it was not used.")


def _sit_down(app: App, shared: SharedScene) -> None:
    scenes.enter(app, shared.id, shared.facing)
    table = editing.with_notation(app.table, "")._replace(side=RolledHere.BOTH)
    if faced := app.campaigns.foes(shared.id).get(shared.facing):
        table = editing.facing(table, shared.facing, faced)
    if table.roller_id == BARE_NUMBERS and not table.roller.name and (roller_id := _likely_roller(app, shared)):
        table = editing.ready(table, roller_id, app.library)
    app.set_table(table.against(table.opposition._replace(call=shared.call)))
    if app.roll and app.roll.context.call != shared.call:
        app.show_roll("")
    app.go(Route.TABLE)


def _likely_roller(app: App, shared: SharedScene) -> str:
    """The player's character, where there is no doubt."""
    found = [with_origin(app, member.origin) for member in shared.party.members]
    known = [key for key in found if (sheet := app.library.character(key)) and belongs(sheet.game, app.game)]
    memberships = known or app.campaigns.at_the_table(app.game)
    return memberships[0] if len(memberships) == 1 else ""
