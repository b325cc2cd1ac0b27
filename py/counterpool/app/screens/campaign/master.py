"""Saved opponents, and challenges to the party."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import NamedTuple

from counterpool.app.runtime.actions import Form, action
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.routes import Route
from counterpool.app.screens.campaign.lists import Pasted, number_name
from counterpool.app.screens.parts.choices import game_names
from counterpool.app.screens.sharing import share
from counterpool.app.state import App, Screen
from counterpool.formats.ids import new_id
from counterpool.formats.links.parcels import Challenge
from counterpool.formats.roster import read_size
from counterpool.formats.things import CHALLENGE, OPPONENT, REPLY
from counterpool.play import derive, seating
from counterpool.play.challenges import is_same_challenge
from counterpool.play.opponent import Opponent, can_be_either, can_be_opposed, is_difficulty, is_fixed, opposing_dial
from counterpool.play.setup import Setup
from counterpool.rules import checks
from counterpool.rules.game import Game, checked
from counterpool.rules.pools import OPPOSITION, Dial, Number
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


@dataclass(frozen=True)
class MasterView(View):
    template = "screens/campaign/master.html"
    games: dict[str, str]
    game_id: str
    what: str
    has_numbers: bool
    others: list[Dial]  # the rest of the opposition, which a challenge can set too
    can_be_fixed: bool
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
    opponents = app.library.opponents(game).items()
    return MasterView(
        games=game_names([*app.library.all_games(), game]),
        game_id=game.id,
        what=number_name(app, fixed=False),
        has_numbers=can_be_opposed(game),
        others=_other_dials(app),
        can_be_fixed=can_be_either(game),
        challenges=sorted(challenges, key=lambda issued: sort_key(issued.name)),
        opponents=[
            Listed(key, foe.name, foe.number, number_name(app, foe.fixed), _unit(game, foe)) for key, foe in opponents
        ],
        pasted=app.memory(Pasted),
    )


@action
def add(app: App, name: str, number: str, fixed: bool = False) -> None:
    opponent = _read(app, name, number, fixed)
    app.things.add(OPPONENT, opponent)
    app.effects.announce(f"Added {opponent.name}.")


@action
def rename(app: App, opponent: str, value: str) -> None:
    old = app.things.need(OPPONENT, opponent)
    app.things.put(OPPONENT, opponent, old._replace(name=checks.text(value, "The name", required=True)))


@action
def renumber(app: App, opponent: str, value: str) -> None:
    old = app.things.need(OPPONENT, opponent)
    app.things.put(OPPONENT, opponent, old._replace(number=_number(app, value, old.fixed)))


@action
def remove(app: App, opponent: str) -> None:
    gone = app.things.need(OPPONENT, opponent)
    if app.table.opposition.opponent == opponent:
        app.set_table(app.table.against(seating.by_hand(app.table, app.library)))
    app.things.remove(opponent)
    app.say(f"Deleted {gone.name}.", undo=True)


@action
def issue(app: App, form: Form, name: str, number: str = "0", fixed: bool = False) -> None:
    others = {dial.id: checked(dial, form.get(f"with-{dial.id}") or dial.default) for dial in _other_dials(app)}
    _issue(app, _as_challenge(app, _read(app, name, number, fixed)).with_dice(others).checked())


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


def _number(app: App, typed: str, fixed: bool) -> int:
    dial = opposing_dial(app.game)
    if isinstance(dial, Number) and not is_fixed(app.game, fixed):
        return checked(dial, typed)
    return read_size(typed, number_name(app, fixed), signed=is_difficulty(app.game, fixed))


def _read(app: App, name: str, number: str, fixed: bool) -> Opponent:
    name, size = checks.text(name, "The name", required=True), _number(app, number, fixed)
    return Opponent(name, app.keep_game().id, size, fixed)


SCREEN = Screen(view)
