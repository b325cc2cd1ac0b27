"""What Discord has of each post, kept in storage where every tab can see it."""

import json
from itertools import count
from typing import NamedTuple

from counterpool.app.runtime.jobs import Task
from counterpool.app.runtime.parts import Part
from counterpool.app.runtime.ui import Ui
from counterpool.app.storage.library import Library
from counterpool.formats.discord.stored import QueuedPost, SentPost
from counterpool.formats.discord.webhook import Webhook
from counterpool.validation import schema
from counterpool.validation.schema import Medium


class Receipt(NamedTuple):
    """A post as Discord has it, with its key in storage and the text that was found there."""

    key: str
    text: str
    post: SentPost


class Receipts(Part):
    def __init__(self, ui: Ui, library: Library) -> None:
        self._ui = ui
        self._database = library.store.database

    def find(self, webhook: Webhook, queued: QueuedPost) -> Task[Receipt]:
        """Read the receipt of the post that has a subject, or else of the first that it can still join."""
        for number in count():
            key = f"discord:{webhook.id}:{webhook.thread}:{queued.post}:{number}"
            text = yield from self._database.note(key)
            post = schema.read(SentPost, json.loads(text or "{}"), Medium.FACT)
            if queued.subject in post.subjects or not post.is_closed or self.seconds_busy(post) > 0:
                break
        return Receipt(key, text, post)

    def swap(self, receipt: Receipt, post: SentPost) -> Task[Receipt | None]:
        """Replace a receipt and give the new one, unless another tab has changed it since it was read."""
        text = json.dumps(schema.write(post, Medium.FACT))
        is_swapped = yield from self._database.swap_note(receipt.key, receipt.text, text)
        return Receipt(receipt.key, text, post) if is_swapped else None

    def busy_for(self, seconds: float, post: SentPost) -> SentPost:
        return post._replace(busy_until=int((self._ui.unix_time() + seconds) * 1000))

    def seconds_busy(self, post: SentPost) -> float:
        """How much longer other tabs must leave a post alone."""
        return post.busy_until / 1000 - self._ui.unix_time()
