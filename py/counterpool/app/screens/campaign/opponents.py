"""Saved opponents."""

from dataclasses import dataclass

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.ui import Screen, Ui
from counterpool.app.screens.campaign import choosing
from counterpool.app.screens.campaign.lists import PastedList
from counterpool.app.screens.components.opponent_form import OpponentFields, blank, read
from counterpool.app.screens.components.opponent_tiles import OpponentTile, opponent_tiles
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.services.games import GameService
from counterpool.app.services.scenes import SceneService
from counterpool.app.storage.library import Library


@dataclass(frozen=True)
class SavedOpponentsView(View):
    template = "screens/campaign/opponents.html"
    head: choosing.CampaignHeader
    blank: OpponentFields
    opponents: list[OpponentTile]
    pasted: PastedList


def view(ui: Ui, library: Library, current: CurrentTable) -> SavedOpponentsView:
    opponents = opponent_tiles(library, current.saved_opponents, current.rules)
    return SavedOpponentsView(choosing.head(ui, library, current), blank(current), opponents, ui.memory(PastedList))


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


SCREEN = Screen(view)
