"""A campaign, its party or one of its scenes, as a player's device gets it by link."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.routes import Route
from counterpool.app.runtime.ui import Ui
from counterpool.app.screens.components import summary_cards
from counterpool.app.screens.components.inbox import Inbox, received
from counterpool.app.screens.components.readiness import Readiness, readiness
from counterpool.app.screens.sharing import discord_offer
from counterpool.app.services.campaigns import CampaignService
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.services.scenes import SceneService
from counterpool.app.storage.library import Library
from counterpool.app.sync.player_links import PlayerLinks
from counterpool.formats.entities import SCENE
from counterpool.play.campaign.campaign import Campaign
from counterpool.play.campaign.corruption import price_in
from counterpool.play.campaign.requests import Assignment, RollRequest, set_up_for
from counterpool.play.campaign.shared import Member, SharedCampaign, SharedParty, SharedScene
from counterpool.play.campaign.visibility import opposition_of
from counterpool.play.table import editing
from counterpool.play.table.parts import BARE_NUMBERS, RolledHere, Table
from counterpool.play.table.rules import belongs
from counterpool.rules.game import Game
from counterpool.words import rulebook, summaries
from counterpool.words.settings import PRESET_NAMES
from counterpool.words.tracks import consequence_rule


@dataclass(frozen=True)
class CampaignLinkView(View):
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
class SummaryCardView(View):
    template = "screens/sharing/card.html"
    title: str
    about: str
    scene: summary_cards.SceneCard | None
    party: list[summary_cards.MemberSummary]
    button: str = ""
    names: dict[str, str] = field(default_factory=dict)  # by origin, for a player with no sheet to choose from


def campaign_view(ui: Ui, library: Library, current: CurrentTable, shared: SharedCampaign) -> CampaignLinkView:
    settings, game = shared.settings, shared.rules.shown
    campaign_id = shared.id or current.campaign_for(shared.game)
    mine = library.campaigns.get(campaign_id).choices
    is_playing = current.game == shared.game and library.games.has(shared.game)
    return CampaignLinkView(
        name=settings.name,
        game=game,
        setting=PRESET_NAMES[settings.setting.preset],
        corruption=rulebook.corruption_rule(game) if settings.corruption else "",
        consequences=[consequence_rule(each, game) for each in settings.consequences],
        has_joined=is_playing and current.campaign_id == campaign_id and mine == settings,
        replaces=mine not in (Campaign(), settings),
        readiness=readiness(ui.device),
    )


def party_view(party: SharedParty) -> SummaryCardView:
    return SummaryCardView(summaries.party_name(party), party.campaign.game.name, None, summary_cards.party_card(party))


def scene_view(library: Library, shared: SharedScene) -> SummaryCardView:
    mine = library.campaigns.scene(shared.id)
    button = f"Set up my roll for round {shared.call}" if shared.call else "Join the scene"
    if mine and not mine.is_anothers:
        button = "Open my scene"
    elif shared.scene.ended:
        button = "Bring my copy up to date" if mine else ""
    about = ", ".join(filter(None, [shared.campaign.settings.name, shared.campaign.game.name]))
    card, party = summary_cards.scene_card(shared), summary_cards.party_card(shared.party)
    is_a_stranger = not (mine or shared.scene.ended or library.characters(shared.campaign.game))
    names = {member.origin: member.name for member in shared.party.members if is_a_stranger}
    return SummaryCardView(shared.scene.name, about, card, party, button, names)


@action
def join(ui: Ui, library: Library, current: CurrentTable, campaign_service: CampaignService) -> None:
    shared = received(ui, SharedCampaign)
    campaign_service.join(shared)
    ui.memory(Inbox).content = replace(shared, game=current.game)
    ui.say("Joined the campaign.", undo=True)
    discord_offer.ask(ui, library, current.campaign_id, ui.memory(Inbox).token)


@action
def join_scene(
    ui: Ui,
    library: Library,
    current: CurrentTable,
    scene_service: SceneService,
    player_links: PlayerLinks,
    member: str = "",
) -> None:
    """Join a scene. A player with no sheet can give the origin of the `member` of the party whom they play."""
    shared = received(ui, SharedScene)
    mine = library.campaigns.scene(shared.id)
    if mine and (not mine.is_anothers or library.memberships.at(mine.campaign)):
        current.play_campaign(mine.campaign)
        ui.go(Route.SCENE, shared.id)
        return
    ui.jobs.begin("news", player_links.keep_scene(shared))
    if mine and mine.stamp > shared.scene.stamp:
        ui.say("You have had a later link to this scene, and its tracks stand.")
    scene = library.entities.need(SCENE, shared.id)
    if scene.ended:
        current.play_campaign(scene.campaign)
        ui.go(Route.SCENE, shared.id)
    else:
        _set_up_table(ui, library, current, scene_service, shared, member)


def _set_up_table(
    ui: Ui, library: Library, current: CurrentTable, scene_service: SceneService, shared: SharedScene, origin: str
) -> None:
    scene_service.enter(shared.id, shared.facing)
    table = editing.with_notation(current.table, "")._replace(side=RolledHere.BOTH)
    if chosen := next((member for member in shared.party.members if member.origin == origin), None):
        table = _as_member(library, table, chosen)
    has_no_roller = table.roller_id == BARE_NUMBERS and not table.roller.name
    if has_no_roller and (roller_id := _likely_roller(library, current, shared)):
        table = editing.with_character_rolling(table, roller_id, library)
    if faced := shared.faced:
        request = RollRequest(opposition_of(faced, table.rules), scene=shared.id, foe=shared.facing, round=shared.call)
        request = request._replace(foes_roll=shared.foes_roll, each=tuple(_assigned_here(library, table, shared)))
        if request.leaves_out([table.roller_id]):
            ui.say(f"{library.name(table.roller_id) or table.roller.name} is out of this round.")
            current.set(table)
            ui.go(Route.SCENE, shared.id)
            return
        table = set_up_for(table, request, library)
    current.set(table)
    if current.roll and current.roll.context.call != shared.call:
        current.show_roll("")
    ui.go(Route.TABLE)


def _as_member(library: Library, table: Table, member: Member) -> Table:
    """A table with no sheet, under a member's name and with the pools that the link gives for them."""
    table = editing.with_roller_id(table, BARE_NUMBERS, library)
    table = table.with_roller(table.roller._replace(name=member.name))
    for end, level in zip(price_in(table.game) or (), member.levels or (), strict=False):
        if not end.is_stats:
            table = editing.with_size(table, table.game.parameter(end.pool), level, library)
    return table


def _assigned_here(library: Library, table: Table, shared: SharedScene) -> Iterator[Assignment]:
    """What a link says of the characters who are on this device, or whose name its player rolls under."""
    names = {member.origin: member.name for member in shared.party.members}
    for theirs in shared.each:
        if character_id := library.with_origin(theirs.character):
            yield theirs._replace(character=character_id)
        elif table.roller_id == BARE_NUMBERS and names.get(theirs.character) == table.roller.name:
            yield theirs._replace(character=BARE_NUMBERS)


def _likely_roller(library: Library, current: CurrentTable, shared: SharedScene) -> str:
    """The player's character, where there is no doubt."""
    found = [library.with_origin(member.origin) for member in shared.party.members]
    known = [key for key in found if (sheet := library.character(key)) and belongs(sheet.game, current.game)]
    rollers = known or current.playable_ids
    return rollers[0] if len(rollers) == 1 else ""
