"""The story of one scene so far: its rolls and the lines between them, the latest first."""

from dataclasses import dataclass, field
from heapq import nlargest
from itertools import chain, repeat
from typing import NamedTuple

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.ui import Ui
from counterpool.app.screens.components.story_lines import ShownLine, shown_line
from counterpool.app.screens.scenes.results import RollSummary, summary
from counterpool.app.storage.library import Library
from counterpool.play.campaign.log_entry import LogEntry
from counterpool.play.campaign.rounds import Rounds
from counterpool.words.story_rolls import tried

ITEMS_AT_FIRST = 24


class StoryItem(NamedTuple):
    """A line of story, or else a roll. Dice that take no round, such as damage, have a `round` of 0."""

    line: ShownLine | None = None
    result: RollSummary | None = None
    who: str = ""
    colour: str = ""
    tried: str = ""
    round: int = 0


class SceneStory(NamedTuple):
    items: list[StoryItem]
    has_earlier: bool


@dataclass
class ItemsShown:
    by_scene: dict[str, int] = field(default_factory=dict)


def of_scene(ui: Ui, library: Library, scene_id: str, played: Rounds) -> SceneStory:
    in_rounds = [(each, number) for number, rolled in played.by_number.items() for each in chain(*rolled.values())]
    entries = {entry.roll.id: (entry, number) for entry, number in (*in_rounds, *zip(played.others, repeat(0)))}
    lines = library.campaigns.lines_in(scene_id)
    clocks = {key: entry.clock for key, (entry, _) in entries.items()} | {
        key: line.clock for key, line in lines.items()
    }
    most = ui.memory(ItemsShown).by_scene.get(scene_id, ITEMS_AT_FIRST)
    items = [
        StoryItem(shown_line(library, key, lines[key])) if key in lines else _roll(library, *entries[key])
        for key in nlargest(most, clocks, key=lambda key: (clocks[key], key))
    ]
    return SceneStory(items, has_earlier=len(clocks) > most)


def _roll(library: Library, entry: LogEntry, number: int) -> StoryItem:
    roll, setup = entry.roll, entry.roll.setup
    return StoryItem(
        result=summary(library, entry),
        who=library.name(roll.character) or setup.who or "Someone",
        colour=library.colour(roll.character),
        tried=tried(roll, library.name(roll.context.foe)),
        round=number,
    )


@action
def earlier(ui: Ui) -> None:
    shown = ui.memory(ItemsShown).by_scene
    shown[ui.opened] = shown.get(ui.opened, ITEMS_AT_FIRST) + 4 * ITEMS_AT_FIRST
