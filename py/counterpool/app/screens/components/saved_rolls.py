"""Saving a roll on a sheet. One that would replace another asks first."""

from dataclasses import dataclass

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.routes import Route
from counterpool.app.runtime.ui import Ui
from counterpool.app.services.characters import CharacterService
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.storage.library import Library
from counterpool.play.campaign.character import SavedRoll
from counterpool.play.table import editing


@dataclass(frozen=True)
class ReplacingView(View):
    template = "components/replacing.html"
    who: str
    name: str


@dataclass(frozen=True)
class ReplacingDialog:
    character: str
    saved: SavedRoll
    takes_it_up: bool

    def view(self, library: Library) -> ReplacingView:
        return ReplacingView(library.name(self.character), self.saved.name)


def save(
    ui: Ui,
    library: Library,
    current: CurrentTable,
    character_service: CharacterService,
    character: str,
    saved: SavedRoll,
) -> None:
    """Save a roll. At the table, one with dice of its own is then taken in hand."""
    has_own_dice = saved.dice or saved.notation or saved.named.ratings
    pending = ReplacingDialog(character, saved, takes_it_up=bool(has_own_dice) and ui.route is Route.TABLE)
    if any(other.name == saved.name and other != saved for other in library.need_character(character).rolls):
        ui.dialog = pending
    else:
        _save(ui, library, current, character_service, pending)


@action
def replace(ui: Ui, library: Library, current: CurrentTable, character_service: CharacterService) -> None:
    _save(ui, library, current, character_service, ui.need_dialog(ReplacingDialog))
    ui.dialog = None


def _save(
    ui: Ui, library: Library, current: CurrentTable, character_service: CharacterService, pending: ReplacingDialog
) -> None:
    sheet = library.need_character(pending.character)
    character_service.save(pending.character, sheet.with_roll(pending.saved))
    if pending.takes_it_up:
        current.set(editing.recalled(current.table, pending.saved))
    ui.say(f"Saved “{pending.saved.name}” on {sheet.name}’s sheet.", undo=True)
