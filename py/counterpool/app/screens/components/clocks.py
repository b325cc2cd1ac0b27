"""The campaign's own clocks: making, filling, hiding and deleting them."""

from dataclasses import dataclass

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.ui import Ui
from counterpool.app.screens.components.tracks import read_boxes
from counterpool.app.services.entities import EntityService
from counterpool.app.services.story import StoryService
from counterpool.app.storage.library import Library
from counterpool.formats.entities import CAMPAIGN_CLOCK
from counterpool.play.campaign.story import CampaignClock
from counterpool.validation import checks


@dataclass(frozen=True)
class ClockView(View):
    template = "components/clock.html"
    id: str  # empty for a new one
    clock: CampaignClock | None
    can_be_hidden: bool


@dataclass(frozen=True)
class ClockDialog:
    id: str

    def view(self, library: Library) -> ClockView:
        clock = library.entities.get(CAMPAIGN_CLOCK, self.id)
        return ClockView(self.id, clock, clock is None or _can_be_hidden(library, clock))


def _can_be_hidden(library: Library, clock: CampaignClock) -> bool:
    """Whether it is a secret still, or could be one. What a live table has had cannot be taken back."""
    return clock.is_hidden or library.memberships.at(clock.campaign) is None


@action
def edit(ui: Ui, clock: str = "") -> None:
    ui.dialog = ClockDialog(clock)


@action
def save(
    ui: Ui,
    library: Library,
    story_service: StoryService,
    entity_service: EntityService,
    name: str,
    size: str,
    filled: str = "",
    hidden: bool = False,
) -> None:
    clock_id = ui.need_dialog(ClockDialog).id
    name, boxes = checks.text(name, "The clock’s name", required=True), read_boxes(size, "The number of segments")
    if not clock_id:
        story_service.add_clock(name, boxes, is_hidden=hidden)
    else:
        old = library.entities.need(CAMPAIGN_CLOCK, clock_id)
        track = old.tracks[0]._replace(size=boxes, filled=checks.whole(filled or 0, "The number filled", 0, boxes))
        if track != old.tracks[0]:
            entity_service.change_track(clock_id, old.tracks[0], track)
        is_hidden = hidden and _can_be_hidden(library, old)
        story_service.save_clock(clock_id, old._replace(name=name, tracks=(track,), is_hidden=is_hidden))
    ui.dialog = None


@action
def delete(ui: Ui, library: Library, story_service: StoryService) -> None:
    clock_id = ui.need_dialog(ClockDialog).id
    gone = library.entities.need(CAMPAIGN_CLOCK, clock_id)
    story_service.delete(clock_id)
    ui.dialog = None
    ui.say(f"Deleted {gone.name}.", undo=True)
