"""Sending the queue to Discord, one request at a time and in order.

A post must not go out twice, though tabs share the queue and any of them may close in the middle of a request. So each
post has a receipt in storage, which says what Discord has of it. Before a request, a tab swaps that for one that
marks the post as busy, and only one tab's swap can succeed. That one already lists a new message as lost. If the tab
never hears back, the user is told so, and the message is not sent again unless they ask.
"""

from enum import Enum, auto
from itertools import zip_longest

from counterpool.app.discord import composing
from counterpool.app.discord.queue import PAUSE_JOB, PostQueue
from counterpool.app.discord.receipts import Receipt, Receipts
from counterpool.app.runtime.jobs import BridgeRequest, Task
from counterpool.app.runtime.loop import APOLOGY
from counterpool.app.runtime.parts import Part
from counterpool.app.runtime.ui import Ui
from counterpool.app.storage.database import StorageError
from counterpool.app.storage.library import Library
from counterpool.formats.discord import protocol
from counterpool.formats.discord.protocol import Answer, Outcome
from counterpool.formats.discord.stored import Failure, Fault, QueuedPost, SentMessage, SentPost
from counterpool.formats.discord.webhook import Webhook
from counterpool.formats.ids import id_of
from counterpool.validation.errors import CounterpoolError
from counterpool.validation.fields import Data
from counterpool.words.times import hours_between

JOB = "discord"
BUSY_SECONDS = protocol.PATIENCE_SECONDS + 5  # for which a tab has a post to itself
LOOK_AGAIN_SECONDS = 1.0  # at a post that another tab has
FIRST_RETRY_SECONDS = 2.0
LONGEST_RETRY_SECONDS = 30.0
HELD_AFTER_HOURS = 2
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


class Sender(Part):
    def __init__(self, ui: Ui, library: Library, queue: PostQueue, receipts: Receipts) -> None:
        self.delay: Delay | None = None
        self._ui = ui
        self._library = library
        self._records = library.discord
        self._database = library.store.database
        self._queue = queue
        self._receipts = receipts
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
            self._hold(key, Failure(Fault.OTHER, str(error)))
        except Exception:
            self._hold(key, Failure(Fault.OTHER, APOLOGY))  # or it would be tried again on every tap
            raise

    def _step_with(self, key: str, due: dict[str, QueuedPost]) -> Task[None]:
        queued = due[key]
        webhook = self._records.settings(queued.campaign).webhook
        assert webhook is not None
        receipt = yield from self._receipts.find(webhook, queued)
        if (wait := self._receipts.seconds_busy(receipt.post)) > 0:
            self._pause(wait if self.delay is Delay.RATE_LIMITED else min(wait, LOOK_AGAIN_SECONDS))
        elif queued.subject in receipt.post.subjects or (queued.is_new and not self._is_old(queued)):
            beside = (each for each in due.values() if each.post == queued.post and not receipt.post.is_closed)
            joining = (each.subject for each in beside if each.is_new and not self._is_old(each))
            subjects = tuple(dict.fromkeys([*receipt.post.subjects, *joining]))
            yield from self._bring_up_to_date(key, queued, webhook, receipt, subjects)
        elif queued.is_new:
            self._hold(key, Failure(Fault.OLD))
        else:
            self._records.remove(key)  # It is a change to something that was never posted.

    def _is_old(self, queued: QueuedPost) -> bool:
        return hours_between(queued.time, self._ui.now()) >= HELD_AFTER_HOURS

    def _bring_up_to_date(
        self, key: str, queued: QueuedPost, webhook: Webhook, receipt: Receipt, subjects: tuple[str, ...]
    ) -> Task[None]:
        """Write the first of a post's messages that needs it. Once none does, take it from the queue or hold it."""
        texts, is_undone = yield from composing.compose(self._ui, self._library, queued, subjects)
        after = receipt.post._replace(subjects=subjects, is_closed=receipt.post.is_closed or is_undone, busy_until=0)
        if is_undone and not after.messages:  # Nobody need hear of it, unless it is redone.
            if (yield from self._receipts.swap(receipt, after)):
                self._records.remove(key)
            return
        messages = list(zip_longest(texts, receipt.post.messages))
        for place, (text, sent) in enumerate(messages):
            if _needs_writing(text or "", sent, queued.retry):
                yield from self._write(queued, webhook, receipt, after, place, text or "")
                return
        if failure := next(filter(None, (_failure_of(text or "", sent, queued) for text, sent in messages)), None):
            self._hold(key, failure)
        else:
            self._records.remove(key)

    def _write(
        self, queued: QueuedPost, webhook: Webhook, receipt: Receipt, after: SentPost, place: int, text: str
    ) -> Task[None]:
        """Post, edit or delete one message, and record what came of it. `after` is the post with all its subjects."""
        before = receipt.post._replace(busy_until=0)
        message_id = before.messages[place].id if place < len(before.messages) else ""
        if not (message_id or (yield from self._can_reach(queued.campaign, webhook))):
            return
        lost = after.with_message(place, SentMessage("", id_of(text), Failure(Fault.LOST), queued.retry))
        busy = self._receipts.busy_for(BUSY_SECONDS, before if message_id else lost)
        if not (claim := (yield from self._receipts.swap(receipt, busy))):
            return
        post = before
        if self._is_still_wanted(queued, webhook):
            answer = yield from self._ask(queued.campaign, webhook, protocol.write_request(webhook, message_id, text))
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
                    failure = Failure(Fault.OTHER, answer.cause)
                    post = after.with_message(place, written._replace(failure=failure, retry=queued.retry))
                case Outcome.RATE_LIMITED:
                    post = self._receipts.busy_for(answer.wait, before)
        yield from self._receipts.swap(claim, post)

    def _is_still_wanted(self, queued: QueuedPost, webhook: Webhook) -> bool:
        """Whether the user has neither stopped posting nor changed the webhook since this step began."""
        return self._records.settings(queued.campaign).webhook == webhook and queued in self._queue.due().values()

    def _can_reach(self, campaign_id: str, webhook: Webhook) -> Task[bool]:
        """Look the webhook up. A browser does not say whether a failed post went out, but this can fail harmlessly."""
        destination = self._records.settings(campaign_id).destination
        if destination and destination.channel and self._ui.seconds() < self._reached_until:
            return True
        answer = yield from self._ask(campaign_id, webhook, protocol.look_up(webhook))
        settings = self._records.settings(campaign_id)
        if answer.outcome is Outcome.DONE and settings.destination and settings.webhook == webhook:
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
        elif answer.outcome is Outcome.WEBHOOK_REFUSED and settings.webhook == webhook:
            self._records.save(campaign_id, settings._replace(refusal=answer.cause))
        return answer

    def _hold(self, key: str, failure: Failure) -> None:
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


def _needs_writing(text: str, sent: SentMessage | None, retry: int) -> bool:
    """Whether a message is unsent or out of date, or failed before the user last asked for it."""
    if sent is None:
        return True
    if sent.failure and sent.retry < retry:
        return bool(text or sent.id)
    return bool(sent.id) and sent.digest != id_of(text)


def _failure_of(text: str, sent: SentMessage | None, queued: QueuedPost) -> Failure | None:
    """What the user must be told of a message that will not be written, if anything."""
    if sent is None or not sent.failure:
        return None
    if queued.is_new or sent.id:
        return sent.failure
    return Failure(Fault.OUT_OF_DATE) if sent.failure.fault is Fault.LOST and sent.digest != id_of(text) else None
