"""The scene that the table's rolls go into."""

from typing import NamedTuple

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.ui import Ui
from counterpool.app.screens.components.choices import Option
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.storage.library import Library
from counterpool.play.campaign.tracks import Track
from counterpool.play.table import derive, editing
from counterpool.play.table.parts import BARE_NUMBERS
from counterpool.words.setups import opposition_line

FOES_AT_THE_TABLE = 6


class SceneBanner(NamedTuple):
    id: str
    name: str
    call: int
    against: str
    strength: str
    clock: Track | None
    foes: list[Option]  # to change to, if there are several
    who: str | None  # None when a sheet gives the name


def shown(library: Library, current: CurrentTable) -> SceneBanner | None:
    if (scene := current.scene) is None:
        return None
    table, foes = current.table, library.campaigns.foes(current.table.scene)
    opposition = derive.opposition_of(table, library)
    faced = foes.get(opposition.foe)
    options = [Option(key, foe.name, foe is faced) for key, foe in foes.items()]
    has_a_choice = any(not option.chosen for option in options) and len(options) <= FOES_AT_THE_TABLE
    return SceneBanner(
        id=table.scene,
        name=scene.name,
        call=opposition.call,
        against=faced.name if faced else opposition.name if current.membership else "",
        strength=opposition_line(derive.opposition_alone(table.rules, opposition)) if faced else "",
        clock=faced.clock if faced else None,
        foes=options if has_a_choice else [],
        who=table.roller.name
        if table.roller_id == BARE_NUMBERS and not library.memberships.as_player(scene.campaign)
        else None,
    )


@action
def leave(ui: Ui, library: Library, current: CurrentTable) -> None:
    if scene := current.scene:
        current.set(editing.in_scene(current.table, "", library))
        ui.say(f"Rolls no longer go into {scene.name}.", undo=True)
