"""Saved opponents, and challenges to the party."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import NamedTuple

from counterpool.app.runtime.actions import Form, action
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.routes import Route
from counterpool.app.screens.campaign import choosing
from counterpool.app.screens.campaign.lists import Pasted
from counterpool.app.screens.scenes.opponents import Blank, blank, number_name, read
from counterpool.app.screens.sharing import share
from counterpool.app.state import App, Screen
from counterpool.formats.ids import new_id
from counterpool.formats.links.parcels import Challenge
from counterpool.formats.things import CHALLENGE, OPPONENT, REPLY
from counterpool.play import derive
from counterpool.play.challenges import is_same_challenge
from counterpool.play.opponent import Opponent, can_be_either, opposing_dial
from counterpool.play.setup import Setup
from counterpool.rules.game import Game, checked
from counterpool.rules.pools import OPPOSITION, Dial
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
    template = "screens/campaign/master.html"
    head: choosing.Head
    blank: Blank
    others: list[Dial]  # the rest of the opposition, which a challenge can set too

    challenges: list[Issued]
    opponents: list[Listed]
    pasted: Pasted


def view(app: App) -> MasterView:
    game = app.game
    replies = Counter(reply.setup.challenge for reply in app.things.items(REPLY).values())
    challenges = [
        Issued(key, setup.name, opposition_line(setup), replies[setup.challenge])
        for key, setup in app.things.items(CHALLENGE).items()
    ]

    return MasterView(
        head=choosing.head(app),
        blank=blank(app),
        others=_other_dials(app),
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
    app.things.add(OPPONENT, opponent)
    app.effects.announce(f"Added {opponent.name}.")


@action
def issue(app: App, form: Form, name: str, number: str = "0", fixed: bool = False) -> None:
    others = {dial.id: checked(dial, form.get(f"with-{dial.id}") or dial.default) for dial in _other_dials(app)}
    _issue(app, _as_challenge(app, read(app, name, number, fixed)).with_dice(others).checked())


def _other_dials(app: App) -> list[Dial]:
    game = app.table.rules.shown
    return [dial for dial in game.dials_of(OPPOSITION) if dial != opposing_dial(game)]


@action
def challenge(app: App, opponent: str) -> None:
    """An opponent has one challenge for as long as they stay the same, so that all its replies meet."""
    setup = _as_challenge(app, app.things.need(OPPONENT, opponent))
    earlier = [issued for issued in app.things.items(CHALLENGE).values() if is_same_challenge(issued, setup)]
    _issue(app, replace(setup, challenge=earlier[-1].challenge) if earlier else setup)


def _as_challenge(app: App, opponent: Opponent) -> Setup:
    opposition = derive.numbered(app.game, opponent.number, opponent.fixed)
    opposition = opposition._replace(name=opponent.name, challenge=new_id(8))
    return derive.opposition_alone(app.library.rules(app.game), opposition)


def _issue(app: App, setup: Setup) -> None:
    app.go(Route.CHALLENGE, app.things.put(CHALLENGE, setup.challenge, setup))
    share.offer(app, Challenge(setup))


def _unit(game: Game, opponent: Opponent) -> str:
    if not can_be_either(game):
        return ""
    return "difficulty" if opponent.fixed else "dice"


SCREEN = Screen(view)
