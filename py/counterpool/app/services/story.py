"""Adding to a campaign's story: lines between the rolls, and the campaign's own clocks."""

from collections.abc import Callable
from itertools import filterfalse

from counterpool.app.runtime.parts import Part
from counterpool.app.runtime.ui import Ui
from counterpool.app.services.campaigns import CampaignService
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.storage.library import Library
from counterpool.app.storage.writer import FactWriter
from counterpool.formats.entities import CAMPAIGN_CLOCK, STORY_LINE
from counterpool.formats.ids import SHORT_ID, new_id
from counterpool.play.campaign.story import MAX_CLOCKS, CampaignClock, StoryLine
from counterpool.play.campaign.tracks import CLOCK, Track
from counterpool.play.facts.fact import Payload, Retracted, roll_in, subjects
from counterpool.validation.errors import CounterpoolError
from counterpool.words.tracks import CLOCK_NAME


class StoryService(Part):
    def __init__(
        self, ui: Ui, library: Library, current: CurrentTable, writer: FactWriter, campaigns: CampaignService
    ) -> None:
        self._ui = ui
        self._library = library
        self._current = current
        self._writer = writer
        self._campaigns = campaigns
        self.listeners: list[Callable[[str, str], None]] = []  # told the ids of a changed line and its campaign
        writer.listeners.append(self._tell_of_changed_lines)

    def _tell_of_changed_lines(self, payload: Payload) -> None:
        """Tell of a fact about a line. What a redo brings back has no kind or campaign yet, and may be one."""
        for entity_id in filterfalse(roll_in, subjects(payload)):
            entity = self._library.entities.raw(entity_id)
            if entity.kind == STORY_LINE.name or (isinstance(payload, Retracted) and not entity.kind):
                for listener in self.listeners:
                    listener(entity_id, str(entity.value("campaign") or ""))

    def add_line(self, text: str, scene_id: str) -> str:
        campaign_id, library = self._campaigns.ensure(), self._library
        line = StoryLine(text, library.clock + 1, campaign_id, scene_id, *self._teller(), self._ui.now())
        return self._writer.put(STORY_LINE, library.memberships.new_id(campaign_id, new_id(SHORT_ID)), line)

    def _teller(self) -> tuple[str, str]:
        """The character and the name that a line is told under. The game master narrates under none."""
        current, memberships = self._current, self._library.memberships
        membership = memberships.as_player(current.campaign_id)
        if not (membership or current.campaign.came_by_link):
            return "", ""
        if current.sheet:
            return current.table.roller_id, current.sheet.name
        return "", memberships.name_of(membership.person, membership) if membership else current.table.roller.name

    def reword_line(self, line_id: str, text: str) -> None:
        self._writer.put(STORY_LINE, line_id, self._library.entities.need(STORY_LINE, line_id)._replace(text=text))

    def add_clock(self, name: str, size: int, *, is_hidden: bool) -> None:
        campaign_id, library = self._campaigns.ensure(), self._library
        if len(library.campaigns.clocks(campaign_id)) >= MAX_CLOCKS:
            raise CounterpoolError(f"A campaign holds at most {MAX_CLOCKS} clocks. Delete one first.")
        clock = CampaignClock(name, campaign_id, (Track(CLOCK, CLOCK_NAME, size),), library.clock + 1, is_hidden)
        self.save_clock(new_id(SHORT_ID), clock)

    def save_clock(self, clock_id: str, clock: CampaignClock) -> None:
        self._writer.put(CAMPAIGN_CLOCK, clock_id, clock)

    def delete(self, line_or_clock_id: str) -> None:
        self._writer.remove(line_or_clock_id)
