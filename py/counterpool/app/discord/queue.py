"""Putting things in the queue for Discord, and saying which of them can be sent."""

import textwrap
from collections.abc import Sequence

from counterpool.app.discord import composing
from counterpool.app.runtime.parts import Part
from counterpool.app.runtime.ui import Ui
from counterpool.app.services.settler import RollSettled, Settler
from counterpool.app.services.story import StoryService
from counterpool.app.storage.library import Library
from counterpool.formats.discord import posts
from counterpool.formats.discord.stored import QueuedPost
from counterpool.formats.entities import STORY_LINE
from counterpool.formats.ids import new_id
from counterpool.play.facts.fact import roll_subject
from counterpool.validation.errors import CounterpoolError
from counterpool.words.times import hours_between

PAUSE_JOB = "discord pause"
OFFERED_AFTER_HOURS = 2
MAX_QUEUED = 500  # past which the oldest is dropped
LONGEST_LABEL = 200
OLD = f"This has waited for over {OFFERED_AFTER_HOURS} hours, so it was not sent."


class PostQueue(Part):
    def __init__(self, ui: Ui, library: Library, settler: Settler, story: StoryService) -> None:
        self._ui = ui
        self._library = library
        self._records = library.discord
        self._milliseconds = 0  # of the latest key
        settler.listeners.append(self._add_roll)
        story.listeners.append(self._add_changed_line)

    def is_connected(self, campaign_id: str) -> bool:
        """Whether a campaign has a webhook, and this device still plays in it."""
        membership = self._library.memberships.including_left(campaign_id)
        is_out = membership is not None and (membership.is_shut_out or membership.has_left)
        has_webhook = self._records.settings(campaign_id).destination is not None
        return has_webhook and not is_out and bool(self._library.campaigns.or_none(campaign_id))

    def is_on(self, campaign_id: str) -> bool:
        return self.is_connected(campaign_id) and self._records.settings(campaign_id).is_on

    def add_text(self, campaign_id: str, label: str, messages: Sequence[str]) -> None:
        if not self.is_on(campaign_id):
            raise CounterpoolError("Posting to Discord is off for this campaign.")
        key = new_id()
        self._add(QueuedPost(campaign_id, key, key, self._ui.now(), label, is_new=True, messages=tuple(messages)))

    def add_table_result(self, campaign_id: str, line_ids: Sequence[str]) -> bool:
        """Queue a result that has been shown, if the campaign posts those. Return whether it does."""
        is_wanted = self.is_on(campaign_id) and self._records.settings(campaign_id).posts_tables
        for line_id in line_ids if is_wanted else ():
            text = self._library.entities.need(STORY_LINE, line_id).text
            self._add(QueuedPost(campaign_id, line_id, line_id, self._ui.now(), text, is_new=True))
        return is_wanted

    def add_request(self, campaign_id: str, line: str, link: str = "") -> bool:
        """Queue a request for a roll, if the campaign posts those. Return whether it does."""
        is_wanted = self.is_on(campaign_id) and self._records.settings(campaign_id).posts_requests
        if is_wanted:
            self.add_text(campaign_id, line, posts.of_a_request(line, link))
        return is_wanted

    def _add_changed_line(self, line_id: str, campaign_id: str) -> None:
        for each in filter(self.is_connected, [campaign_id] if campaign_id else self._records.campaign_ids()):
            self._add(QueuedPost(each, line_id, line_id, self._ui.now(), "A change to a table’s result"))

    def _add_roll(self, settled: RollSettled) -> None:
        """Queue a new roll, or a change to one. A change is sent even while posting is off, to keep its post true."""
        roll, context = settled.entry.roll, settled.entry.roll.context
        if not self.is_connected(context.campaign) or roll.is_game_masters or context.came_by_link:
            return
        is_ours = self._library.memberships.has_rolled(roll.id, context.campaign)
        if self.is_on(context.campaign) if settled.is_new else is_ours:
            subject, label = roll_subject(roll.id), composing.label_of(self._library, settled.entry)
            post = f"round:{context.scene}:{context.call}" if context.scene and context.call else subject
            self._add(QueuedPost(context.campaign, post, subject, self._ui.now(), label, settled.is_new))

    def _add(self, queued: QueuedPost) -> None:
        self._milliseconds = max(self._milliseconds + 1, int(self._ui.unix_time() * 1000))
        label = textwrap.shorten(queued.label, LONGEST_LABEL, placeholder="…")
        self._records.put(f"{self._milliseconds:011x}{new_id(8)}", queued._replace(label=label))
        for key in list(self._records.queue())[:-MAX_QUEUED]:
            self._records.remove(key)
        self.wake()

    def wake(self) -> None:
        """Have the sender try now, if it is pausing."""
        self._ui.jobs.cancel(PAUSE_JOB)

    def why_held(self, queued: QueuedPost) -> str:
        """Why a post waits for the user to send or discard it, if it does."""
        is_old = queued.is_new and hours_between(queued.time, self._ui.now()) >= OFFERED_AFTER_HOURS
        return queued.failure or (OLD if is_old else "")

    def due(self) -> dict[str, QueuedPost]:
        """What can be sent now, oldest first."""
        connected = {
            key: self._records.settings(key) for key in filter(self.is_connected, self._records.campaign_ids())
        }
        is_on = {key: settings.is_on for key, settings in connected.items() if not settings.refusal}
        return {
            key: queued
            for key, queued in self._records.queue().items()
            if queued.campaign in is_on and (is_on[queued.campaign] or not queued.is_new) and not self.why_held(queued)
        }

    def of_campaign(self, campaign_id: str) -> dict[str, QueuedPost]:
        return {key: queued for key, queued in self._records.queue().items() if queued.campaign == campaign_id}

    def held(self, campaign_id: str) -> dict[str, dict[str, QueuedPost]]:
        """The posts that wait for the user, by the reason."""
        found: dict[str, dict[str, QueuedPost]] = {}
        for key, queued in self.of_campaign(campaign_id).items():
            if reason := self.why_held(queued):
                found.setdefault(reason, {})[key] = queued
        return found

    def send_anyway(self, key: str, queued: QueuedPost) -> None:
        attempt = queued.attempt + bool(queued.failure)
        self._records.put(key, queued._replace(time=self._ui.now(), failure="", attempt=attempt))
        self.wake()
