"""Lines of story: adding one, and rewording or deleting it."""

from dataclasses import dataclass
from typing import NamedTuple

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.ui import Ui
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.services.story import StoryService
from counterpool.app.storage.library import Library
from counterpool.app.sync.player_links import PlayerLinks
from counterpool.formats.entities import STORY_LINE
from counterpool.formats.links.replies import MAX_LINES
from counterpool.play.campaign.story import StoryLine
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError


class ShownLine(NamedTuple):
    id: str
    text: str
    who: str
    colour: str
    can_change: bool


@dataclass(frozen=True)
class LineView(View):
    template = "components/story_line.html"
    id: str
    text: str | None


@dataclass(frozen=True)
class LineDialog:
    id: str

    def view(self, library: Library) -> LineView:
        line = library.entities.get(STORY_LINE, self.id)
        return LineView(self.id, line.text if line else None)


def shown_line(library: Library, line_id: str, line: StoryLine) -> ShownLine:
    who = library.name(line.character) or line.who
    return ShownLine(line_id, line.text, who, library.colour(line.character), library.memberships.may_change(line_id))


@action
def add(
    ui: Ui,
    library: Library,
    current: CurrentTable,
    story_service: StoryService,
    player_links: PlayerLinks,
    text: str,
    scene: str = "",
) -> None:
    """Add a line to a scene or, with none named, to the one in play if there is one."""
    scene_id = scene or current.table.scene
    its_scene = library.campaigns.scene(scene_id)
    goes_by_link = its_scene and its_scene.is_anothers and not current.membership
    character_id = current.table.roller_id if current.sheet else ""
    if goes_by_link and len(player_links.unheard_lines(scene_id, character_id)) >= MAX_LINES:
        raise CounterpoolError(f"A reply holds {MAX_LINES} lines. Send your result, and wait for the next link.")
    story_service.add_line(_checked(text), scene_id)
    ui.say("It goes to the game master with your next result." if goes_by_link else "Added to the story.", undo=True)


@action
def edit(ui: Ui, line: str) -> None:
    ui.dialog = LineDialog(line)


@action
def reword(ui: Ui, current: CurrentTable, story_service: StoryService, line: str, text: str) -> None:
    story_service.reword_line(line, _checked(text))
    if current.campaign.came_by_link and not current.membership:
        ui.say("Changed here. If the game master has this line already, only they can change theirs.")
    ui.dialog = None


@action
def delete(ui: Ui, library: Library, story_service: StoryService, line: str) -> None:
    library.entities.need(STORY_LINE, line)
    story_service.delete(line)
    ui.dialog = None
    ui.say("Deleted that line.", undo=True)


def _checked(text: str) -> str:
    return checks.text(text, "The line", checks.MAX_PROSE, required=True)
