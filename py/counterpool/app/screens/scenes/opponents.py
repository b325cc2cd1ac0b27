"""Opponents, whether they are saved for the campaign or are in a scene."""

from dataclasses import dataclass
from typing import NamedTuple

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.rendering import View
from counterpool.app.screens.components.choices import Option
from counterpool.app.screens.components.tracks import read_boxes
from counterpool.app.services import scenes
from counterpool.app.state import App
from counterpool.formats.entities import OPPONENT, SCENE
from counterpool.formats.roster import read_size
from counterpool.play.campaign.opponent import (
    Opponent,
    can_be_either,
    can_be_opposed,
    is_difficulty,
    is_fixed,
    opposing_parameter,
)
from counterpool.play.campaign.tracks import new_track
from counterpool.play.table import editing
from counterpool.rules.game import checked
from counterpool.rules.pools import Number
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError
from counterpool.words.setups import opponent_number, opposition_name


class Blank(NamedTuple):
    """The fields for a new opponent. `what` is empty in a game where nothing opposes a roll."""

    what: str
    can_be_fixed: bool
    can_be_hidden: bool  # from the start, as a live table hears of an opponent at once


@dataclass(frozen=True)
class OpponentView(View):
    template = "screens/scenes/opponent.html"
    id: str
    foe: Opponent | None
    what: str
    notes: str
    is_known: bool  # to a live table, and so past hiding


@dataclass(frozen=True)
class OpponentDialog:
    id: str

    def view(self, app: App) -> OpponentView:
        foe = app.library.opponent(self.id)
        what = number_name(app, foe.fixed) if foe and can_be_opposed(app.game) else ""
        return OpponentView(self.id, foe, what, app.library.notes(self.id), foe is not None and _is_known(app, foe))


def _is_known(app: App, foe: Opponent) -> bool:
    scene = app.campaigns.scene(foe.scene)
    return bool(scene and scene.begun and app.memberships.at(scene.campaign)) and not foe.is_hidden


def blank(app: App) -> Blank:
    what = number_name(app, fixed=False) if can_be_opposed(app.game) else ""
    return Blank(what, can_be_either(app.game), can_be_hidden=app.membership is not None)


def saved(app: App) -> list[Option]:
    opponents = app.campaigns.opponents(app.game).items()
    return [Option(key, foe.name, note=opponent_number(app.game, foe)) for key, foe in opponents]


def number_name(app: App, fixed: bool) -> str:
    return opposition_name(app.library.rules(app.game).shown, fixed)


def read_number(app: App, typed: str, fixed: bool) -> int:
    parameter = opposing_parameter(app.game)
    if isinstance(parameter, Number) and not is_fixed(app.game, fixed):
        return checked(parameter, typed)
    return read_size(typed, number_name(app, fixed), signed=is_difficulty(app.game, fixed))


def read(app: App, name: str, number: str, fixed: bool, clock: str = "") -> Opponent:
    name = checks.text(name, "The name", required=True)
    size = read_number(app, number, fixed) if can_be_opposed(app.game) else 0
    tracks = (new_track("Clock", read_boxes(clock, "The clock")),) if clock.strip() not in ("", "0") else ()
    return Opponent(name, app.keep_game().id, size, fixed, tracks, app.campaigns.label(app.game))


def read_for_scene(app: App, name: str, number: str, fixed: bool, clock: str) -> Opponent:
    """A difficulty needs no name."""
    return read(app, name.strip() or ("The opposition" if clock.strip() else "The task"), number, fixed, clock)


@action
def add(app: App, name: str = "", number: str = "", fixed: bool = False, clock: str = "", hidden: bool = False) -> None:
    app.entities.need(SCENE, app.opened)
    foe = read_for_scene(app, name, number, fixed, clock)._replace(is_hidden=hidden)
    _added(app, scenes.add_foe(app, app.opened, foe))


@action
def bring(app: App, opponent: str) -> None:
    app.entities.need(SCENE, app.opened)
    _added(app, scenes.bring(app, app.opened, opponent))


def _added(app: App, foe_id: str) -> None:
    face(app, foe_id)
    app.effects.announce(f"Added {app.marking.name(foe_id)}.")


@dataclass
class Considered:
    """The opponent whose odds are on show in a scene that the table is not in."""

    foe: str = ""


@action
def face(app: App, opponent: str) -> None:
    foe = app.entities.need(OPPONENT, opponent)
    app.memory(Considered).foe = opponent
    if foe.scene == app.table.scene:
        app.set_table(editing.facing(app.table, opponent, foe))


@action
def edit(app: App, opponent: str) -> None:
    app.dialog = OpponentDialog(opponent)


@action
def rename(app: App, opponent: str, value: str) -> None:
    old = app.entities.need(OPPONENT, opponent)
    app.entities.put(OPPONENT, opponent, old._replace(name=checks.text(value, "The name", required=True)))


@action
def renumber(app: App, opponent: str, value: str) -> None:
    old = app.entities.need(OPPONENT, opponent)
    app.entities.put(OPPONENT, opponent, old._replace(number=read_number(app, value, old.fixed)))
    if old.scene and app.table.opposition.foe == opponent:
        face(app, opponent)


@action
def hide(app: App, opponent: str, value: bool = False) -> None:
    foe = app.entities.need(OPPONENT, opponent)
    if value and _is_known(app, foe):
        raise CounterpoolError(f"The players’ phones have {foe.name} already.")
    app.entities.put(OPPONENT, opponent, foe._replace(is_hidden=value))


@action
def remove(app: App, opponent: str) -> None:
    gone, table = app.entities.need(OPPONENT, opponent), app.table
    if gone.scene and table.opposition.foe == opponent:
        app.set_table(editing.unlabelled(table, app.library))
    elif table.opposition.opponent == opponent:
        app.set_table(table.against(editing.by_hand(table, app.library)))
    app.entities.remove(opponent)
    app.dialog = None
    app.say(f"Deleted {gone.name}.", undo=True)
