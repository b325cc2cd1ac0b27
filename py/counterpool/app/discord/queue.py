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
from counterpool.formats.discord.stored import Failure, QueuedPost
from counterpool.formats.entities import STORY_LINE
from counterpool.formats.ids import new_id
from counterpool.play.campaign.log_entry import LogEntry
from counterpool.play.facts.fact import roll_subject
from counterpool.validation.errors import CounterpoolError

PAUSE_JOB = "discord pause"
MAX_QUEUED = 500  # past which the oldest is dropped
MOST_LATER_ROLLS = 100  # that are looked at again when an earlier one changes
LONGEST_LABEL = 200


class PostQueue(Part):
    def __init__(self, ui: Ui, library: Library, settler: Settler, story: StoryService) -> None:
        self._ui = ui
        self._library = library
        self._records = library.discord
        self._milliseconds = 0  # of the latest key
        settler.listeners.append(self._on_settled)
        story.listeners.append(self._add_changed_line)

    def is_connected(self, campaign_id: str) -> bool:
        """Whether a campaign has a webhook, and this device still plays in it."""
        membership = self._library.memberships.at(campaign_id)
        is_removed = membership is not None and membership.is_shut_out
        has_webhook = self._records.settings(campaign_id).destination is not None
        return has_webhook and not is_removed and bool(self._library.campaigns.or_none(campaign_id))

    def queues_new_rolls(self, campaign_id: str) -> bool:
        """Whether a campaign's new rolls are queued. They wait for a new webhook if Discord has refused this one."""
        return self.is_connected(campaign_id) and self._records.settings(campaign_id).is_on

    def can_post(self, campaign_id: str) -> bool:
        return self.queues_new_rolls(campaign_id) and not self._records.settings(campaign_id).refusal

    def add_text(self, campaign_id: str, label: str, messages: Sequence[str]) -> None:
        """Queue some fixed messages, unless the same ones are on their way."""
        if not self.can_post(campaign_id):
            raise CounterpoolError("Posting to Discord is off for this campaign.")
        if not any((each.campaign, each.messages) == (campaign_id, tuple(messages)) for each in self.due().values()):
            key = new_id()
            self._add(QueuedPost(campaign_id, key, key, self._ui.now(), label, is_new=True, messages=tuple(messages)))
        self.wake()

    def add_table_result(self, campaign_id: str, line_ids: Sequence[str]) -> bool:
        """Queue a result that has been shown, if the campaign posts those. Return whether it does."""
        is_wanted = self.can_post(campaign_id) and self._records.settings(campaign_id).posts_tables
        for line_id in line_ids if is_wanted else ():
            text = self._library.entities.need(STORY_LINE, line_id).text
            self._add(QueuedPost(campaign_id, line_id, line_id, self._ui.now(), text, is_new=True))
        return is_wanted

    def add_request(self, campaign_id: str, line: str, fragment: str = "") -> bool:
        """Queue a request for a roll, if the campaign posts those and its link fits. Return whether it was queued."""
        link = fragment and f"{composing.site_for(self._ui, self._library, campaign_id)}#{fragment}"
        is_wanted = self.can_post(campaign_id) and self._records.settings(campaign_id).posts_requests
        if messages := posts.of_a_request(line, link) if is_wanted else []:
            self.add_text(campaign_id, line, messages)
        return bool(messages)

    def _add_changed_line(self, line_id: str, campaign_id: str) -> None:
        for each in filter(self.is_connected, [campaign_id] if campaign_id else self._records.campaign_ids()):
            self._add(QueuedPost(each, line_id, line_id, self._ui.now(), "A change to a table’s result"))

    def _on_settled(self, settled: RollSettled) -> None:
        """Queue a new roll, or a change to one. A change is sent even while posting is off, to keep its post true."""
        entry, context = settled.entry, settled.entry.roll.context
        if settled.is_new and self.queues_new_rolls(context.campaign):
            self._add_roll(entry, is_new=True)
        elif not settled.is_new and self.is_connected(context.campaign):
            group = self._library.log.group_as_last_read(context.group) or {}
            # What a later roll filled depends on how much room this one left.
            later = [each for each in group.values() if each.marks and entry.marks and each.clock > entry.clock]
            for each in (entry, *later[:MOST_LATER_ROLLS]):
                self._add_roll(each, is_new=False)

    def _add_roll(self, entry: LogEntry, *, is_new: bool) -> None:
        roll, context = entry.roll, entry.roll.context
        is_ours = self._library.memberships.has_rolled(roll.id, context.campaign) and not context.came_by_link
        if is_ours and not roll.is_game_masters:
            subject, label = roll_subject(roll.id), composing.label_of(self._library, entry)
            post = f"round:{context.scene}:{context.call}" if context.scene and context.call else subject
            self._add(QueuedPost(context.campaign, post, subject, self._ui.now(), label, is_new))

    def _add(self, queued: QueuedPost) -> None:
        self._milliseconds = max(self._milliseconds + 1, int(self._ui.unix_time() * 1000))
        label = textwrap.shorten(queued.label, LONGEST_LABEL, placeholder="…")
        self._records.put(f"{self._milliseconds:011x}{new_id(8)}", queued._replace(label=label))
        for key in list(self._records.queue())[:-MAX_QUEUED]:
            self._records.remove(key)
            self._ui.add_to_toast("Too many posts are waiting for Discord, so the oldest was dropped.")
        self.wake()

    def wake(self) -> None:
        """Have the sender try now, if it is pausing."""
        self._ui.jobs.cancel(PAUSE_JOB)

    def due(self) -> dict[str, QueuedPost]:
        """What can be sent now, oldest first."""
        connected = filter(self.is_connected, self._records.campaign_ids())
        takes_edits = {key for key in connected if not self._records.settings(key).refusal}
        takes_posts = set(filter(self.can_post, takes_edits))
        return {
            key: queued
            for key, queued in self._records.queue().items()
            if queued.campaign in (takes_posts if queued.is_new else takes_edits) and not queued.failure
        }

    def of_campaign(self, campaign_id: str) -> dict[str, QueuedPost]:
        return {key: queued for key, queued in self._records.queue().items() if queued.campaign == campaign_id}

    def held(self, campaign_id: str) -> dict[Failure, dict[str, QueuedPost]]:
        """The posts that wait for the user, by the reason."""
        found: dict[Failure, dict[str, QueuedPost]] = {}
        for key, queued in self.of_campaign(campaign_id).items():
            if queued.failure:
                found.setdefault(queued.failure, {})[key] = queued
        return found

    def send_anyway(self, key: str, queued: QueuedPost) -> None:
        retry = max(queued.retry + 1, int(self._ui.unix_time()))
        self._records.put(key, queued._replace(time=self._ui.now(), failure=None, retry=retry))
        self.wake()
