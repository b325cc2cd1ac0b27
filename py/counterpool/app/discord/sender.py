"""Sending the queue to Discord, one request at a time and in order.

A post must not go out twice, though tabs share the queue and any of them may close in the middle of a request. So each
post has a note in storage, which says what Discord has of it. Before a request, a tab swaps that note for one that
marks the post as busy, and only one tab's swap can succeed. That note already lists a new message as lost. If the tab
never hears back, the user is told so, and the message is not sent again unless they ask.
"""

import json
from enum import Enum, auto
from itertools import count, zip_longest
from typing import NamedTuple

from counterpool.app.discord import composing
from counterpool.app.discord.queue import PAUSE_JOB, PostQueue
from counterpool.app.runtime.jobs import BridgeRequest, Task
from counterpool.app.runtime.loop import APOLOGY
from counterpool.app.runtime.parts import Part
from counterpool.app.runtime.ui import Ui
from counterpool.app.storage.database import StorageError
from counterpool.app.storage.library import Library
from counterpool.formats.discord import protocol
from counterpool.formats.discord.protocol import Answer, Outcome
from counterpool.formats.discord.stored import QueuedPost, SentMessage, SentPost
from counterpool.formats.discord.webhook import Webhook
from counterpool.formats.ids import id_of
from counterpool.validation import schema
from counterpool.validation.errors import CounterpoolError
from counterpool.validation.fields import Data
from counterpool.validation.schema import Medium
from counterpool.words.times import hours_between

JOB = "discord"
BUSY_SECONDS = protocol.PATIENCE_SECONDS + 5  # for which a tab has a post to itself
LOOK_AGAIN_SECONDS = 1.0  # at a post that another tab has
FIRST_RETRY_SECONDS = 2.0
LONGEST_RETRY_SECONDS = 30.0
OFFERED_AFTER_HOURS = 2
OLD = f"This has waited for over {OFFERED_AFTER_HOURS} hours, so it was not sent."
JUST_REACHED_SECONDS = 2.0  # after an answer, in which Discord is taken to be in reach


class Delay(Enum):
    """Why the queue is not moving."""

    OFFLINE = auto()
    UNREACHABLE = auto()
    UNAVAILABLE = auto()
    RATE_LIMITED = auto()
    NO_STORAGE = auto()


_DELAYS = {
    Outcome.OFFLINE: Delay.OFFLINE,
    Outcome.NO_ANSWER: Delay.UNREACHABLE,
    Outcome.SERVER_ERROR: Delay.UNAVAILABLE,
    Outcome.UNAVAILABLE: Delay.UNAVAILABLE,
}


class PostNote(NamedTuple):
    """A post's note in storage, with its key and its text as that was read."""

    key: str
    text: str
    post: SentPost


class Sender(Part):
    def __init__(self, ui: Ui, library: Library, queue: PostQueue) -> None:
        self.delay: Delay | None = None
        self._ui = ui
        self._library = library
        self._records = library.discord
        self._database = library.store.database
        self._queue = queue
        self._retry_seconds = FIRST_RETRY_SECONDS
        self._reached_until = 0.0

    def keep_going(self) -> None:
        """Go on with the request under way, or begin the next once storage is up to date."""
        jobs, store = self._ui.jobs, self._library.store
        jobs.keep_going(JOB, self._step, is_due=False)
        if pause := jobs.in_background(PAUSE_JOB):
            jobs.advance(pause)
        if jobs.in_background(JOB):
            return
        if not self._queue.due():
            self.delay = None
        elif self._database.is_blocked:
            self.delay = Delay.NO_STORAGE
        elif not (jobs.in_background(PAUSE_JOB) or store.is_behind or store.is_working or store.catch_up.is_due):
            jobs.keep_going(JOB, self._step, is_due=True, can_wait=True)

    def _step(self) -> Task[None]:
        """Take one step with the oldest post that is due."""
        due = self._queue.due()
        key = next(iter(due))
        try:
            yield from self._step_with(key, due)
        except StorageError:
            self._retry_later(Delay.NO_STORAGE)
        except CounterpoolError as error:
            self._hold(key, str(error))
        except Exception:
            self._hold(key, APOLOGY)  # or it would be tried again on every tap
            raise

    def _step_with(self, key: str, due: dict[str, QueuedPost]) -> Task[None]:
        queued = due[key]
        destination = self._records.settings(queued.campaign).destination
        assert destination is not None
        note = yield from self._note_for(destination.webhook, queued)
        if (wait := self._seconds_until(note.post)) > 0:
            self._pause(wait if self.delay is Delay.RATE_LIMITED else min(wait, LOOK_AGAIN_SECONDS))
        elif queued.subject in note.post.subjects or (queued.is_new and not self._is_old(queued)):
            beside = (each for each in due.values() if each.post == queued.post and not note.post.is_closed)
            joining = (each.subject for each in beside if each.is_new and not self._is_old(each))
            subjects = tuple(dict.fromkeys([*note.post.subjects, *joining]))
            yield from self._bring_up_to_date(key, queued, destination.webhook, note, subjects)
        elif queued.is_new:
            self._hold(key, OLD)
        else:
            self._records.remove(key)  # It is a change to something that was never posted.

    def _is_old(self, queued: QueuedPost) -> bool:
        return hours_between(queued.time, self._ui.now()) >= OFFERED_AFTER_HOURS

    def _bring_up_to_date(
        self, key: str, queued: QueuedPost, webhook: Webhook, note: PostNote, subjects: tuple[str, ...]
    ) -> Task[None]:
        """Write the first of a post's messages that needs it. Once none does, take it from the queue or hold it."""
        texts, is_undone = yield from composing.compose(self._ui, self._library, queued, subjects)
        after = note.post._replace(subjects=subjects, is_closed=note.post.is_closed or is_undone, busy_until=0)
        if is_undone and not after.messages:  # Nobody need hear of it, unless it is redone.
            if (yield from self._database.swap_note(note.key, note.text, _text_of(after))):
                self._records.remove(key)
            return
        messages = list(zip_longest(texts, note.post.messages))
        for place, (text, sent) in enumerate(messages):
            if _needs_writing(text or "", sent, queued.attempt):
                yield from self._write(queued, webhook, note, after, place, text or "")
                return
        if failure := next(filter(None, (_failure_of(text or "", sent, queued) for text, sent in messages)), ""):
            self._hold(key, failure)
        else:
            self._records.remove(key)

    def _note_for(self, webhook: Webhook, queued: QueuedPost) -> Task[PostNote]:
        """Read the note of the post that has a subject, or else of the first that it can still join."""
        for number in count():
            key = f"discord:{webhook.id}:{webhook.thread}:{queued.post}:{number}"
            text = yield from self._database.note(key)
            post = schema.read(SentPost, json.loads(text or "{}"), Medium.FACT)
            if queued.subject in post.subjects or not post.is_closed or self._seconds_until(post) > 0:
                break
        return PostNote(key, text, post)

    def _write(
        self, queued: QueuedPost, webhook: Webhook, note: PostNote, after: SentPost, place: int, text: str
    ) -> Task[None]:
        """Post, edit or delete one message, and note what came of it. `after` is the post with all of its subjects."""
        before = note.post._replace(busy_until=0)
        message_id = before.messages[place].id if place < len(before.messages) else ""
        if not (message_id or (yield from self._can_reach(queued.campaign, webhook))):
            return
        lost = after.with_message(place, SentMessage("", id_of(text), protocol.LOST, queued.attempt))
        claim = _text_of(self._busy_for(BUSY_SECONDS, before if message_id else lost))
        if not (yield from self._database.swap_note(note.key, note.text, claim)):
            return
        post = before
        if self._is_still_wanted(queued, webhook):
            answer = yield from self._ask(queued.campaign, webhook, protocol.write(webhook, message_id, text))
            written = SentMessage(message_id or answer.message_id, id_of(text))
            match answer.outcome:
                case Outcome.DONE | Outcome.MESSAGE_GONE if not text:
                    post = after._replace(messages=after.messages[:place] + after.messages[place + 1 :])
                case Outcome.DONE:
                    post = after.with_message(place, written)
                case Outcome.MESSAGE_GONE:
                    post = before.with_message(place, SentMessage())
                case Outcome.NO_ANSWER | Outcome.SERVER_ERROR if not message_id:  # An edit can safely be sent again.
                    post = lost
                case Outcome.SERVER_ERROR if self._retry_seconds < LONGEST_RETRY_SECONDS:
                    pass
                case Outcome.MESSAGE_REFUSED | Outcome.SERVER_ERROR:
                    post = after.with_message(place, written._replace(failure=answer.cause, attempt=queued.attempt))
                case Outcome.RATE_LIMITED:
                    post = self._busy_for(answer.wait, before)
        yield from self._database.swap_note(note.key, claim, _text_of(post))

    def _is_still_wanted(self, queued: QueuedPost, webhook: Webhook) -> bool:
        """Whether the user has neither stopped posting nor changed the webhook since this step began."""
        destination = self._records.settings(queued.campaign).destination
        return destination is not None and destination.webhook == webhook and queued in self._queue.due().values()

    def _can_reach(self, campaign_id: str, webhook: Webhook) -> Task[bool]:
        """Look the webhook up. A browser does not say whether a failed post went out, but this can fail harmlessly."""
        destination = self._records.settings(campaign_id).destination
        if destination and destination.channel and self._ui.seconds() < self._reached_until:
            return True
        answer = yield from self._ask(campaign_id, webhook, protocol.look_up(webhook))
        settings = self._records.settings(campaign_id)
        if answer.outcome is Outcome.DONE and settings.destination and settings.destination.webhook == webhook:
            described = protocol.as_described(settings.destination, answer)
            self._records.save(campaign_id, settings._replace(destination=described))
        return answer.outcome in (Outcome.DONE, Outcome.MESSAGE_REFUSED)

    def _ask(self, campaign_id: str, webhook: Webhook, request: Data) -> Task[Answer]:
        """Make a request, and act on whatever its answer says of the whole queue."""
        answer = protocol.read_answer((yield BridgeRequest(request)))
        settings = self._records.settings(campaign_id)
        if answer.outcome in _DELAYS:
            self._retry_later(_DELAYS[answer.outcome])
            return answer
        self.delay, self._retry_seconds = None, FIRST_RETRY_SECONDS
        self._reached_until = self._ui.seconds() + JUST_REACHED_SECONDS
        if answer.outcome is Outcome.RATE_LIMITED:
            self.delay = Delay.RATE_LIMITED
            self._pause(answer.wait)
        elif (
            answer.outcome is Outcome.WEBHOOK_REFUSED
            and settings.destination
            and settings.destination.webhook == webhook
        ):
            self._records.save(campaign_id, settings._replace(refusal=answer.cause))
        return answer

    def _hold(self, key: str, failure: str) -> None:
        if queued := self._records.queue().get(key):
            self._records.put(key, queued._replace(failure=failure))

    def _retry_later(self, delay: Delay) -> None:
        self.delay, self._reached_until = delay, 0.0
        self._pause(self._retry_seconds)
        self._retry_seconds = min(2 * self._retry_seconds, LONGEST_RETRY_SECONDS)

    def _pause(self, seconds: float) -> None:
        def pause() -> Task[None]:
            yield BridgeRequest({"do": "discord-pause", "milliseconds": int(seconds * 1000) + 1})

        self._ui.jobs.begin(PAUSE_JOB, pause(), can_wait=True)

    def _busy_for(self, seconds: float, post: SentPost) -> SentPost:
        return post._replace(busy_until=int((self._ui.unix_time() + seconds) * 1000))

    def _seconds_until(self, post: SentPost) -> float:
        """How long a post is still busy for."""
        return post.busy_until / 1000 - self._ui.unix_time()


def _needs_writing(text: str, sent: SentMessage | None, attempt: int) -> bool:
    """Whether a message is unsent or out of date, or failed before the user last asked for it."""
    if sent is None:
        return True
    if sent.failure and sent.attempt < attempt:
        return bool(text or sent.id)
    return bool(sent.id) and sent.digest != id_of(text)


def _failure_of(text: str, sent: SentMessage | None, queued: QueuedPost) -> str:
    """What the user must be told of a message that will not be written, if anything."""
    if sent is None or not sent.failure:
        return ""
    if queued.is_new or sent.id:
        return sent.failure
    return protocol.OUT_OF_DATE if sent.failure == protocol.LOST and sent.digest != id_of(text) else ""


def _text_of(post: SentPost) -> str:
    return json.dumps(schema.write(post, Medium.FACT))
