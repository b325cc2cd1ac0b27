"""Saved opponents."""

from dataclasses import dataclass
from typing import NamedTuple

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.ui import Screen, Ui
from counterpool.app.screens.campaign import choosing
from counterpool.app.screens.campaign.lists import PastedList
from counterpool.app.screens.components.opponent_form import OpponentFields, blank, read
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.services.games import GameService
from counterpool.app.services.scenes import SceneService
from counterpool.app.storage.library import Library
from counterpool.play.campaign.tracks import Track
from counterpool.words.summaries import tile_note


class OpponentItem(NamedTuple):
    id: str
    name: str
    note: str
    clock: Track | None
    notes: str


@dataclass(frozen=True)
class SavedOpponentsView(View):
    template = "screens/campaign/opponents.html"
    head: choosing.CampaignHeader
    blank: OpponentFields
    opponents: list[OpponentItem]
    pasted: PastedList


def view(ui: Ui, library: Library, current: CurrentTable) -> SavedOpponentsView:
    opponents = [
        OpponentItem(key, foe.name, tile_note(foe, current.rules), foe.clock, library.notes(key))
        for key, foe in current.saved_opponents.items()
    ]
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
