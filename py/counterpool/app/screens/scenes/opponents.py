"""Opponents, whether they are saved for the campaign or are in a scene."""

from dataclasses import dataclass

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.ui import Ui
from counterpool.app.screens.components import opponent_form
from counterpool.app.screens.components.choices import Option
from counterpool.app.screens.components.opponent_form import number_name, read_for_scene, read_number
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.services.games import GameService
from counterpool.app.services.scenes import SceneService
from counterpool.app.storage.library import Library
from counterpool.formats.entities import OPPONENT
from counterpool.play.campaign.opponent import (
    MAX_OPPOSING_ROLLS,
    Opponent,
    OpposingRoll,
    can_be_opposed,
)
from counterpool.play.table import editing, targets
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError


@dataclass(frozen=True)
class OpponentView(View):
    template = "screens/scenes/opponent.html"
    id: str
    foe: Opponent | None
    what: str
    notes: str
    is_known: bool  # to a live table, and so past hiding
    can_be_faced: bool  # by the whole party, in place of another


@dataclass(frozen=True)
class NewOpponentView(View):
    template = "screens/scenes/new_opponent.html"
    blank: opponent_form.OpponentFields
    saved: list[Option]


class NewOpponentDialog:
    def view(self, current: CurrentTable) -> NewOpponentView:
        return NewOpponentView(opponent_form.blank(current), opponent_form.saved(current))


@dataclass(frozen=True)
class OpponentDialog:
    id: str

    def view(self, library: Library, current: CurrentTable) -> OpponentView:
        foe = library.opponent(self.id)
        what = number_name(current, foe.fixed) if foe and can_be_opposed(current.game) else ""
        is_known = foe is not None and _is_known(library, foe)
        has_others = foe is not None and len(library.campaigns.foes(foe.scene)) > 1
        return OpponentView(self.id, foe, what, library.notes(self.id), is_known, has_others)


def _is_known(library: Library, foe: Opponent) -> bool:
    scene = library.campaigns.scene(foe.scene)
    return bool(scene and scene.begun and library.memberships.at(scene.campaign)) and not foe.is_hidden


@action
def begin(ui: Ui) -> None:
    ui.dialog = NewOpponentDialog()


@action
def add(
    ui: Ui,
    library: Library,
    current: CurrentTable,
    game_service: GameService,
    scene_service: SceneService,
    name: str = "",
    number: str = "",
    fixed: bool = False,
    clock: str = "",
    hidden: bool = False,
) -> None:
    foe = read_for_scene(current, game_service, name, number, fixed, clock)._replace(is_hidden=hidden)
    _added(ui, library, current, scene_service.add_foe(ui.opened, foe))


@action
def bring(ui: Ui, library: Library, current: CurrentTable, scene_service: SceneService, opponent: str) -> None:
    _added(ui, library, current, scene_service.bring(ui.opened, opponent))


def _added(ui: Ui, library: Library, current: CurrentTable, foe_id: str) -> None:
    """Turn the party to a new opponent only if no other is left standing."""
    if targets.still_standing(library.campaigns.foes(ui.opened)) in ([], [foe_id]):
        face(ui, library, current, foe_id)
    ui.dialog = None
    ui.effects.announce(f"Added {library.name(foe_id)}.")


@dataclass
class FoeInFocus:
    """The opponent whose odds are on show in a scene that the table is not in."""

    foe: str = ""


@action
def face(ui: Ui, library: Library, current: CurrentTable, opponent: str) -> None:
    """Turn the whole party to one opponent."""
    foe = library.entities.need(OPPONENT, opponent)
    ui.memory(FoeInFocus).foe, ui.dialog = opponent, None
    if foe.scene == current.table.scene:
        current.set(editing.facing(current.table, opponent, foe)._replace(targets={}, foes_rolls={}))


@action
def edit(ui: Ui, opponent: str) -> None:
    ui.dialog = OpponentDialog(opponent)


@action
def rename(library: Library, scene_service: SceneService, opponent: str, value: str) -> None:
    old = library.entities.need(OPPONENT, opponent)
    scene_service.save_opponent(opponent, old._replace(name=checks.text(value, "The name", required=True)))


@action
def describe(library: Library, scene_service: SceneService, opponent: str, value: str) -> None:
    about = checks.text(value, "The description", checks.MAX_PROSE)
    scene_service.save_opponent(opponent, library.entities.need(OPPONENT, opponent)._replace(about=about))


@action
def renumber(library: Library, current: CurrentTable, scene_service: SceneService, opponent: str, value: str) -> None:
    old = library.entities.need(OPPONENT, opponent)
    scene_service.save_opponent(opponent, old._replace(number=read_number(current, value, old.fixed)))
    if old.scene and current.table.opposition.foe == opponent:
        now = library.entities.need(OPPONENT, opponent)
        current.set(editing.facing(current.table, opponent, now, current.table.opposition.foes_roll))


@action
def add_roll(
    library: Library, current: CurrentTable, scene_service: SceneService, opponent: str, name: str, number: str
) -> None:
    """Give an opponent a named roll, or a new number for the one of that name."""
    foe = library.entities.need(OPPONENT, opponent)
    added = OpposingRoll(checks.text(name, "The roll’s name", required=True), read_number(current, number, foe.fixed))
    rolls = {roll.name: roll for roll in (*foe.rolls, added)}
    if len(rolls) > MAX_OPPOSING_ROLLS:
        raise CounterpoolError(f"An opponent has at most {MAX_OPPOSING_ROLLS} named rolls. Remove one first.")
    scene_service.save_opponent(opponent, foe._replace(rolls=tuple(rolls.values())))


@action
def remove_roll(library: Library, scene_service: SceneService, opponent: str, name: str) -> None:
    foe = library.entities.need(OPPONENT, opponent)
    scene_service.save_opponent(opponent, foe._replace(rolls=tuple(roll for roll in foe.rolls if roll.name != name)))


@action
def hide(library: Library, scene_service: SceneService, opponent: str, value: bool = False) -> None:
    foe = library.entities.need(OPPONENT, opponent)
    if value and _is_known(library, foe):
        raise CounterpoolError(f"The players’ phones have {foe.name} already.")
    scene_service.save_opponent(opponent, foe._replace(is_hidden=value))


@action
def remove(ui: Ui, library: Library, scene_service: SceneService, opponent: str) -> None:
    gone = library.entities.need(OPPONENT, opponent)
    scene_service.delete_opponent(opponent)
    ui.dialog = None
    ui.say(f"Deleted {gone.name}.", undo=True)
