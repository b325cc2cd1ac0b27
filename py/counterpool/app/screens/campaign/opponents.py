"""Saved opponents, and challenges to the party."""

from dataclasses import dataclass
from typing import NamedTuple

from counterpool.app.runtime.actions import Form, action
from counterpool.app.runtime.jobs import Task
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.routes import Route
from counterpool.app.runtime.ui import Screen, Ui
from counterpool.app.screens.campaign import choosing
from counterpool.app.screens.campaign.lists import PastedList
from counterpool.app.screens.components import share
from counterpool.app.screens.components.last_answer import last_answer
from counterpool.app.screens.components.opponent_form import OpponentFields, blank, number_name, read
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.services.games import GameService
from counterpool.app.services.requests import RequestService
from counterpool.app.services.scenes import SceneService
from counterpool.app.storage.library import Library
from counterpool.formats.entities import OPPONENT
from counterpool.play.campaign.opponent import Opponent, can_be_either, opposing_parameter
from counterpool.play.campaign.visibility import PublicSetup, opposition_of
from counterpool.rules.game import Game, checked
from counterpool.rules.pools import OPPOSITION, Parameter
from counterpool.words import tracks
from counterpool.words.names import sort_key
from counterpool.words.setups import opposition_line


class ChallengeItem(NamedTuple):
    id: str
    name: str
    line: str
    replies: int


class OpponentItem(NamedTuple):
    id: str
    name: str
    number: int
    what: str
    unit: str  # where the number could be of either kind
    about: str  # its tracks and notes
    is_hidden: bool


@dataclass(frozen=True)
class SavedOpponentsView(View):
    template = "screens/campaign/opponents.html"
    head: choosing.CampaignHeader
    blank: OpponentFields
    others: list[Parameter]  # the rest of the opposition, which a challenge can set too

    challenges: list[ChallengeItem]
    opponents: list[OpponentItem]
    pasted: PastedList


def view(ui: Ui, library: Library, current: CurrentTable) -> SavedOpponentsView:
    game = current.game
    issued = library.campaigns.challenges(current.campaign_id, game)
    replies = last_answer(ui, library, "reply counts", tuple(issued), lambda: _count_replies(library, list(issued)))
    replies = replies or {}
    challenges = [
        ChallengeItem(key, each.setup.name, opposition_line(each.setup), replies.get(key, 0))
        for key, each in issued.items()
    ]

    return SavedOpponentsView(
        head=choosing.head(ui, library, current),
        blank=blank(current),
        others=_other_parameters(current),
        challenges=sorted(challenges, key=lambda issued: sort_key(issued.name)),
        opponents=[_listed(library, current, key, foe) for key, foe in current.saved_opponents.items()],
        pasted=ui.memory(PastedList),
    )


def _count_replies(library: Library, request_ids: list[str]) -> Task[dict[str, int]]:
    counts = {}
    for request_id in request_ids:
        counts[request_id] = len((yield from library.log.replies_to(request_id)))
    return counts


def _listed(library: Library, current: CurrentTable, opponent_id: str, foe: Opponent) -> OpponentItem:
    hidden = "Hidden from the players" if foe.is_hidden else ""
    about = "\n".join(filter(None, [hidden, tracks.levels(foe.tracks), library.notes(opponent_id)]))
    return OpponentItem(
        opponent_id,
        foe.name,
        foe.number,
        number_name(current, foe.fixed),
        _unit(current.game, foe),
        about,
        foe.is_hidden,
    )


@action
def add(
    ui: Ui,
    current: CurrentTable,
    game_service: GameService,
    scene_service: SceneService,
    name: str,
    number: str,
    fixed: bool = False,
    clock: str = "",
    hidden: bool = False,
) -> None:
    opponent = read(current, game_service, name, number, fixed, clock)._replace(is_hidden=hidden)
    scene_service.add_opponent(opponent)
    ui.effects.announce(f"Added {opponent.name}.")


@action
def issue(
    ui: Ui,
    library: Library,
    current: CurrentTable,
    game_service: GameService,
    request_service: RequestService,
    form: Form,
    name: str,
    number: str = "0",
    fixed: bool = False,
) -> None:
    others = {
        parameter.id: checked(parameter, form.get(f"with-{parameter.id}") or parameter.default)
        for parameter in _other_parameters(current)
    }
    opposition = _opposition(library, current, read(current, game_service, name, number, fixed))
    _share(ui, library, current, request_service.challenge(PublicSetup(opposition.with_dice(others))))


def _other_parameters(current: CurrentTable) -> list[Parameter]:
    game = current.table.rules.shown
    return [parameter for parameter in game.parameters_of(OPPOSITION) if parameter != opposing_parameter(game)]


@action
def challenge(ui: Ui, library: Library, current: CurrentTable, request_service: RequestService, opponent: str) -> None:
    opposition = _opposition(library, current, library.entities.need(OPPONENT, opponent))
    _share(ui, library, current, request_service.challenge(opposition))


def _opposition(library: Library, current: CurrentTable, opponent: Opponent) -> PublicSetup:
    return opposition_of(library.public.opponent(opponent), current.rules)


def _share(ui: Ui, library: Library, current: CurrentTable, request_id: str) -> None:
    ui.go(Route.CHALLENGE, request_id)
    share.offer(ui, library, share.shared_challenge(library, current, request_id))


def _unit(game: Game, opponent: Opponent) -> str:
    if not can_be_either(game):
        return ""
    return "difficulty" if opponent.fixed else "dice"


SCREEN = Screen(view)
