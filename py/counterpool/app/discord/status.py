"""Saying how posting stands, on the Discord screen and in the notices on every screen."""

from collections.abc import Iterator
from typing import NamedTuple

from counterpool.app.discord.queue import PostQueue
from counterpool.app.discord.sender import HELD_AFTER_HOURS, Delay, Sender
from counterpool.app.runtime.parts import Part
from counterpool.app.runtime.routes import Route
from counterpool.app.runtime.ui import Ui
from counterpool.app.storage.library import Library
from counterpool.formats.discord.stored import Failure, Fault
from counterpool.words.numbers import count

EXPOSED = "Anyone with the old invite can still post to Discord. Delete the webhook there, and connect a new one."
DELAYS = {
    Delay.OFFLINE: "You are offline. Posts go out when you are back.",
    Delay.UNREACHABLE: "Discord cannot be reached. The signal may be weak, or a content blocker may be stopping it.",
    Delay.UNAVAILABLE: "Discord is not taking posts just now. Counterpool keeps trying.",
    Delay.RATE_LIMITED: "Discord has asked for a pause. Posts go out after it.",
    Delay.NO_STORAGE: "Nothing is posted while this browser’s storage is not working.",
}
FAULTS = {
    Fault.OLD: f"This has waited for over {HELD_AFTER_HOURS} hours, so it was not sent.",
    Fault.LOST: "This may have arrived, so look in the channel. Its answer was lost, or a content blocker stopped it.",
    Fault.OUT_OF_DATE: "This has changed, and its post cannot be edited, because Discord never confirmed it.",
}


class Problem(NamedTuple):
    """Something about a campaign's posts that the user should hear of, wherever they are."""

    id: str
    campaign: str
    text: str


class DiscordStatus(Part):
    def __init__(self, ui: Ui, library: Library, queue: PostQueue, sender: Sender) -> None:
        self._ui = ui
        self._records = library.discord
        self._queue = queue
        self._sender = sender
        self._shown: object = []

    def waiting(self, campaign_id: str) -> int:
        """How many posts will go out by themselves."""
        queued = self._queue.of_campaign(campaign_id).values()
        return len({each.post for each in queued if each.is_new and not each.failure})

    def delay(self, campaign_id: str) -> str:
        """Why a campaign's posts are not going out, if they are not."""
        is_due = any(each.campaign == campaign_id for each in self._queue.due().values())
        return DELAYS[self._sender.delay] if self._sender.delay and is_due else ""

    def problems(self) -> list[Problem]:
        campaign_ids = filter(self._queue.is_connected, self._records.campaign_ids())
        return [Problem(f"discord-{kind}-{key}", key, text) for key in campaign_ids for kind, text in self._of(key)]

    def _of(self, campaign_id: str) -> Iterator[tuple[str, str]]:
        settings = self._records.settings(campaign_id)
        if settings.refusal and settings.is_on:
            yield "refused", settings.refusal
        elif settings.is_exposed and not settings.refusal:
            yield "exposed", EXPOSED
        if settings.refusal or not settings.is_on:
            return
        if held := self._queue.held(campaign_id):
            posts = {each.post for group in held.values() for each in group.values()}
            fate = "may not have reached" if Failure(Fault.LOST) in held else "did not go to"
            yield f"held{len(posts)}", f"{count(len(posts), 'post')} {fate} Discord."
        if self._sender.delay in (Delay.UNREACHABLE, Delay.NO_STORAGE) and (delay := self.delay(campaign_id)):
            yield "delayed", delay

    def take_news(self) -> bool:
        """Whether anything that is on screen has changed, since this was last asked."""
        shown: object = self.problems()
        if self._ui.route is Route.DISCORD:
            settings = list(map(self._records.settings, self._records.campaign_ids()))
            shown = shown, settings, self._records.queue(), self._sender.delay
        has_news, self._shown = shown != self._shown, shown
        return has_news
