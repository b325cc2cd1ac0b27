"""The row above the tray: who rolls, against whom, and in which scene."""

from dataclasses import dataclass
from typing import NamedTuple

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.ui import Ui
from counterpool.app.screens.components.choices import Option
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.storage.library import Library
from counterpool.play.campaign.character import colour_of
from counterpool.play.campaign.opponent import can_be_opposed
from counterpool.play.campaign.tracks import Track
from counterpool.play.table import derive, editing
from counterpool.play.table.parts import BARE_NUMBERS, RolledHere, Table
from counterpool.words.rolls import HIDDEN_NAME
from counterpool.words.setups import opposition_line

NO_CHARACTER = "No character"


class Faced(NamedTuple):
    name: str
    strength: str = ""
    clock: Track | None = None


class WhoRow(NamedTuple):
    """`roller` is empty while there is no character to choose. `typed_name` is None where none is asked for."""

    roller: str
    colour: str
    faced: Faced | None
    can_face: bool
    scene: str
    typed_name: str | None


@dataclass(frozen=True)
class RollersView(View):
    template = "screens/table/rollers.html"
    rollers: list[Option]  # with their colours as notes


class RollersDialog:
    def view(self, library: Library, current: CurrentTable) -> RollersView:
        seated = current.table.roller_id
        sheets = library.sheets(dict.fromkeys([*current.playable_ids, seated]))
        rollers = [Option(key, sheet.name, key == seated, colour_of(sheet)) for key, sheet in sheets.items()]
        return RollersView([*rollers, Option(BARE_NUMBERS, NO_CHARACTER, seated == BARE_NUMBERS)])


def shown(library: Library, current: CurrentTable) -> WhoRow:
    table, sheet, scene = current.table, current.sheet, current.scene
    has_a_choice = table.side is not RolledHere.OPPOSITION_ONLY and bool(sheet or current.playable_ids)
    needs_a_name = scene and not (sheet or library.memberships.as_player(scene.campaign))
    has_opponents = bool(library.campaigns.foes(table.scene) or current.saved_opponents)
    return WhoRow(
        roller=(sheet.name if sheet else NO_CHARACTER) if has_a_choice else "",
        colour=colour_of(sheet) if sheet else "",
        faced=_faced(library, table),
        can_face=has_opponents
        and can_be_opposed(table.game)
        and not (table.opposition.challenge or table.has_own_dice),
        scene=table.scene,
        typed_name=table.roller.name if needs_a_name else None,
    )


def _faced(library: Library, table: Table) -> Faced | None:
    opposition = derive.opposition_of(table, library)
    if opposition.challenge or not (opposition.name or opposition.is_hidden):
        return None
    if opposition.is_hidden:
        return Faced(HIDDEN_NAME)
    foe = library.opponent(opposition.foe)
    strength = opposition_line(derive.opposition_alone(table.rules, opposition))
    return Faced(opposition.name, strength, foe.clock if foe else None)


@action
def begin(ui: Ui) -> None:
    ui.dialog = RollersDialog()


@action
def leave_scene(ui: Ui, library: Library, current: CurrentTable) -> None:
    if scene := current.scene:
        current.set(editing.in_scene(current.table, "", library))
        ui.say(f"Rolls no longer go into {scene.name}.", undo=True)
