"""Which campaign is being played: changing to another, making one and deleting one."""

from dataclasses import dataclass
from typing import NamedTuple

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.routes import Route
from counterpool.app.runtime.ui import Ui
from counterpool.app.screens.components.choices import current_name, game_names, numbered
from counterpool.app.services.campaigns import CampaignService
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.services.games import GameService
from counterpool.app.storage.library import Library
from counterpool.formats.entities import CAMPAIGN
from counterpool.formats.records import MAX_STEP_FACTS
from counterpool.play.campaign.campaign import Campaign
from counterpool.rules.game import Game
from counterpool.validation import checks
from counterpool.words.names import campaign_name, sort_key

PAGES = {Route.CAMPAIGN: "Scenes", Route.RECAP: "Story", Route.OPPONENTS: "Opponents", Route.SETTINGS: "Settings"}


class CampaignHeader(NamedTuple):
    """What stands at the top of each of a campaign's pages."""

    name: str
    id: str
    campaigns: dict[str, str]
    pages: dict[Route, str]
    page: Route
    is_a_player: bool  # at its live table


@dataclass(frozen=True)
class NewView(View):
    template = "screens/campaign/new.html"
    games: dict[str, str]
    game_id: str


class NewDialog:
    def view(self, library: Library, current: CurrentTable) -> NewView:
        return NewView(game_names([*library.games.all(), current.game]), current.game.id)


def head(ui: Ui, library: Library, current: CurrentTable) -> CampaignHeader:
    campaign_id = current.campaign_id
    is_a_player = library.memberships.as_player(campaign_id) is not None
    pages = {route: text for route, text in PAGES.items() if not (is_a_player and route is Route.OPPONENTS)}
    return CampaignHeader(current_name(current), campaign_id, _choices(library, current), pages, ui.route, is_a_player)


def _choices(library: Library, current: CurrentTable) -> dict[str, str]:
    """Every campaign, and then "no campaign" if that is open or holds anyone of this game."""
    campaigns, game = library.campaigns, current.game
    played = ((key, each, library.games.find(each.game)) for key, each in campaigns.all().items())
    names = {key: _choice(campaign, its_game) for key, campaign, its_game in played if its_game}
    choices = numbered(dict(sorted(names.items(), key=lambda item: sort_key(item[1]))))
    finders = campaigns.party_ids, campaigns.saved_opponent_ids, campaigns.challenges
    has_loose = any(find("", game) for find in finders)
    return choices | {"": f"{game.name}, no campaign"} if has_loose or not current.campaign_id else choices


def _choice(campaign: Campaign, game: Game) -> str:
    return f"{campaign.name}, {game.name}" if campaign.name else campaign_name(campaign, game)


@action
def choose(ui: Ui, current: CurrentTable, value: str) -> None:
    current.play_campaign(value)
    ui.opened = ""


@action
def begin(ui: Ui) -> None:
    ui.dialog = NewDialog()


@action
def create(ui: Ui, game_service: GameService, campaign_service: CampaignService, name: str, game: str) -> None:
    name = checks.text(name, "The campaign’s name", required=True)
    campaign_service.create(Campaign(name=name), game_service.chosen(game))
    ui.go(Route.CAMPAIGN)
    ui.effects.announce(f"Made {name}.")


@action
def delete(ui: Ui, library: Library, current: CurrentTable, campaign_service: CampaignService) -> None:
    name = campaign_name(library.entities.need(CAMPAIGN, current.campaign_id), current.game)
    campaign_id = current.campaign_id
    had_webhook = library.discord.settings(campaign_id).destination is not None
    gone = campaign_service.delete(campaign_id)
    library.discord.disconnect(campaign_id)
    ui.go(Route.CAMPAIGN)
    message = (
        f"Deleted {name} with its scenes and story. Its characters, saved opponents and rolls are in no campaign now."
    )
    ui.say(
        f"{message} Its Discord webhook is forgotten for good." if had_webhook else message, undo=gone <= MAX_STEP_FACTS
    )
