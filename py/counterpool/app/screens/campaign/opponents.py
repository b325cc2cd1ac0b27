"""Saved opponents, and challenges to the party."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import NamedTuple

from counterpool.app.runtime.actions import Form, action
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.routes import Route
from counterpool.app.screens.campaign import choosing
from counterpool.app.screens.campaign.lists import Pasted
from counterpool.app.screens.components import share
from counterpool.app.screens.scenes.opponents import Blank, blank, number_name, read
from counterpool.app.state import App, Screen
from counterpool.formats.entities import CHALLENGE, OPPONENT, REPLY
from counterpool.formats.ids import new_id
from counterpool.formats.links.link_content import Challenge
from counterpool.play.campaign.opponent import Opponent, can_be_either, opposing_parameter
from counterpool.play.campaign.requests import is_same_challenge
from counterpool.play.table import derive
from counterpool.play.table.setup import Setup
from counterpool.rules.game import Game, checked
from counterpool.rules.pools import OPPOSITION, Parameter
from counterpool.words import tracks
from counterpool.words.names import sort_key
from counterpool.words.setups import opposition_line


class Issued(NamedTuple):
    id: str
    name: str
    line: str
    replies: int


class Listed(NamedTuple):
    id: str
    name: str
    number: int
    what: str
    unit: str  # where the number could be of either kind
    about: str  # its tracks and notes


@dataclass(frozen=True)
class MasterView(View):
    template = "screens/campaign/opponents.html"
    head: choosing.Head
    blank: Blank
    others: list[Parameter]  # the rest of the opposition, which a challenge can set too

    challenges: list[Issued]
    opponents: list[Listed]
    pasted: Pasted


def view(app: App) -> MasterView:
    game = app.game
    replies = Counter(reply.setup.challenge for reply in app.entities.items(REPLY).values())
    challenges = [
        Issued(key, setup.name, opposition_line(setup), replies[setup.challenge])
        for key, setup in app.entities.items(CHALLENGE).items()
    ]

    return MasterView(
        head=choosing.head(app),
        blank=blank(app),
        others=_other_parameters(app),
        challenges=sorted(challenges, key=lambda issued: sort_key(issued.name)),
        opponents=[_listed(app, key, foe) for key, foe in app.campaigns.opponents(game).items()],
        pasted=app.memory(Pasted),
    )


def _listed(app: App, opponent_id: str, foe: Opponent) -> Listed:
    hidden = "Hidden from the players" if foe.is_hidden else ""
    about = "\n".join(filter(None, [hidden, tracks.levels(foe.tracks), app.library.notes(opponent_id)]))
    return Listed(opponent_id, foe.name, foe.number, number_name(app, foe.fixed), _unit(app.game, foe), about)


@action
def add(app: App, name: str, number: str, fixed: bool = False, clock: str = "", hidden: bool = False) -> None:
    opponent = read(app, name, number, fixed, clock)._replace(is_hidden=hidden)
    app.entities.add(OPPONENT, opponent)
    app.effects.announce(f"Added {opponent.name}.")


@action
def issue(app: App, form: Form, name: str, number: str = "0", fixed: bool = False) -> None:
    others = {
        parameter.id: checked(parameter, form.get(f"with-{parameter.id}") or parameter.default)
        for parameter in _other_parameters(app)
    }
    _issue(app, _as_challenge(app, read(app, name, number, fixed)).with_dice(others).checked())


def _other_parameters(app: App) -> list[Parameter]:
    game = app.table.rules.shown
    return [parameter for parameter in game.parameters_of(OPPOSITION) if parameter != opposing_parameter(game)]


@action
def challenge(app: App, opponent: str) -> None:
    """An opponent has one challenge for as long as they stay the same, so that all its replies meet."""
    setup = _as_challenge(app, app.entities.need(OPPONENT, opponent))
    earlier = [issued for issued in app.entities.items(CHALLENGE).values() if is_same_challenge(issued, setup)]
    _issue(app, replace(setup, challenge=earlier[-1].challenge) if earlier else setup)


def _as_challenge(app: App, opponent: Opponent) -> Setup:
    opposition = derive.numbered(app.game, opponent.number, opponent.fixed)
    opposition = opposition._replace(name=opponent.name, challenge=new_id(8))
    return derive.opposition_alone(app.library.rules(app.game), opposition)


def _issue(app: App, setup: Setup) -> None:
    app.go(Route.CHALLENGE, app.entities.put(CHALLENGE, setup.challenge, setup))
    share.offer(app, Challenge(setup))


def _unit(game: Game, opponent: Opponent) -> str:
    if not can_be_either(game):
        return ""
    return "difficulty" if opponent.fixed else "dice"


SCREEN = Screen(view)
