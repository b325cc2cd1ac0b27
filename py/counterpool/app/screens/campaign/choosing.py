"""Which campaign is being played: changing to another, making one and deleting one."""

from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.routes import Route
from counterpool.app.screens.components.choices import campaign_name, game_names, numbered
from counterpool.app.screens.table import picker
from counterpool.app.services import scenes
from counterpool.app.state import App
from counterpool.formats.entities import CAMPAIGN, CHARACTER, OPPONENT
from counterpool.formats.records import MAX_STEP_FACTS
from counterpool.play.campaign.campaign import Campaign
from counterpool.rules.game import Game
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError
from counterpool.words.names import sort_key

PAGES = {Route.CAMPAIGN: "Scenes", Route.MASTER: "Opponents", Route.SETTINGS: "Settings", Route.RECAP: "Recap"}


class Head(NamedTuple):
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
    def view(self, app: App) -> NewView:
        return NewView(game_names([*app.library.all_games(), app.game]), app.game.id)


def head(app: App) -> Head:
    current, name = app.campaigns.current(app.game), campaign_name(app.campaign, app.game)
    is_a_player = app.memberships.as_player(current) is not None
    pages = {route: text for route, text in PAGES.items() if not (is_a_player and route is Route.MASTER)}
    return Head(name, current, _choices(app), pages, app.route, is_a_player)


def _choices(app: App) -> dict[str, str]:
    """Those that were made, and the first campaign of each game that is in use."""
    founded = app.campaigns.founded()
    in_use = chain(*(app.entities.ids_by(kind, "game") for kind in (CHARACTER, OPPONENT)))
    found = map(app.library.find, {*in_use, *(campaign.game for campaign in founded.values())})
    games = {game.id: game for game in (*filter(None, found), *picker.at_hand(app))}
    ids = {key: games[campaign.game] for key, campaign in founded.items() if campaign.game in games}
    ids |= {app.campaigns.first(game): game for game in games.values()}
    names = {key: _choice(app.campaigns.get(key), game) for key, game in ids.items()}
    in_order = sorted(names, key=lambda key: (key not in founded, sort_key(names[key])))
    return numbered({key: names[key] for key in in_order})


def _choice(campaign: Campaign, game: Game) -> str:
    return f"{campaign.name}, {game.name}" if campaign.name else campaign_name(campaign, game)


@action
def choose(app: App, value: str) -> None:
    app.play_campaign(value)
    app.opened = ""


@action
def begin(app: App) -> None:
    app.dialog = NewDialog()


@action
def create(app: App, name: str, game: str) -> None:
    """The first that a user makes for a game takes in the characters and opponents that they have already."""
    name = checks.text(name, "The campaign’s name", required=True)
    chosen = app.keep_game() if game == app.game.id else app.library.need(game)
    first = app.campaigns.first(chosen)
    if app.campaigns.is_founded(first) or app.campaigns.get(first).name:
        campaign_id = app.campaigns.add(Campaign(name=name, game=chosen.id))
    else:
        campaign_id = app.campaigns.found_first(chosen, app.campaigns.get(first)._replace(name=name))
    app.play_campaign(campaign_id)
    app.go(Route.CAMPAIGN)
    app.effects.announce(f"Made {name}.")


@action
def delete(app: App) -> None:
    campaign_id = app.campaigns.current(app.game)
    if app.recent.live == campaign_id:
        raise CounterpoolError("This campaign is live, so it would go from every phone. Go offline first.")
    name = campaign_name(app.entities.need(CAMPAIGN, campaign_id), app.game)
    in_scenes = (scenes.everything_in(app, scene_id) for scene_id in app.campaigns.scene_ids(campaign_id))
    gone = [campaign_id, *chain.from_iterable(in_scenes)]
    for entity_id in gone:
        app.entities.remove(entity_id)
    app.go(Route.CAMPAIGN)
    message = f"Deleted {name} and its scenes. Its characters, saved opponents and rolls are still here."
    app.say(message, undo=len(gone) <= MAX_STEP_FACTS)
