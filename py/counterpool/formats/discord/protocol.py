"""The requests that go to a webhook, and what each answer means."""

import json
from contextlib import suppress
from enum import Enum, auto
from typing import NamedTuple

from counterpool.formats.discord.webhook import Destination, DiscordId, Webhook
from counterpool.formats.markup.chat import LONGEST_MESSAGE, length
from counterpool.validation import checks, schema
from counterpool.validation.errors import CounterpoolError
from counterpool.validation.fields import Data, filled

PATIENCE_SECONDS = 15
USUAL_WAIT_SECONDS = 5.0  # after a 429 that does not say how long

DELETED = "Discord no longer has this webhook, or its address is wrong. Nothing is posted until you connect a new one."

# Discord's own error codes.
_UNKNOWN_MESSAGE = 10008
_UNKNOWN_WEBHOOK = 10015
_NEEDS_A_NEW_ADDRESS = {
    10003: "Discord has no such thread or channel for this webhook. Check the address, and connect it again.",
    220001: "This webhook is in a forum. Add ?thread_id= and the number of one of its posts to the address.",
}


class Outcome(Enum):
    DONE = auto()
    OFFLINE = auto()  # so nothing was sent
    NO_ANSWER = auto()  # so Discord may or may not have done it
    SERVER_ERROR = auto()  # which says no more than that
    UNAVAILABLE = auto()  # Discord did nothing, and may later.
    RATE_LIMITED = auto()
    MESSAGE_GONE = auto()
    WEBHOOK_REFUSED = auto()
    MESSAGE_REFUSED = auto()


class Answer(NamedTuple):
    outcome: Outcome
    body: Data
    cause: str = ""
    wait: float = 0.0  # in seconds

    @property
    def message_id(self) -> str:
        return _id_in(self.body, "id")


def look_up(webhook: Webhook) -> Data:
    """A request that changes nothing, and so shows safely whether Discord can be reached."""
    return _effect("GET", webhook.address)


def write_request(webhook: Webhook, message_id: str, text: str) -> Data:
    """A request to post a message or, given its id, to edit it. With no text, the message is deleted."""
    thread = f"thread_id={webhook.thread}" if webhook.thread else ""
    if not message_id:
        return _effect("POST", f"{webhook.address}?wait=true&{thread}".rstrip("&"), _body(text))
    address = f"{webhook.address}/messages/{message_id}?{thread}".rstrip("?")
    return _effect("PATCH", address, _body(text)) if text else _effect("DELETE", address)


def _body(text: str) -> Data:
    """A message that pings nobody. One that is too long, because a link cannot be split, goes as an embed."""
    fits = length(text) <= LONGEST_MESSAGE
    embeds = [] if fits else [{"description": text}]
    return {"content": text if fits else "", "embeds": embeds, "allowed_mentions": {"parse": []}}


def _effect(method: str, address: str, body: Data | None = None) -> Data:
    effect = {"do": "discord", "method": method, "address": address, "patience": PATIENCE_SECONDS * 1000}
    return effect | filled({"body": body and json.dumps(body)})


def read_answer(answer: Data) -> Answer:
    """Read what the bridge brought back: a `status` and its `text`, or neither."""
    status, body = answer.get("status", 0), _body_of(answer)
    code = body.get("code")
    if not status:
        return Answer(Outcome.OFFLINE if answer.get("isOffline") else Outcome.NO_ANSWER, body)
    if status < 300:
        return Answer(Outcome.DONE, body)
    if status == 429:
        asked = body.get("retry_after")
        is_given = isinstance(asked, int | float) and 0 <= asked < 10**6
        return Answer(Outcome.RATE_LIMITED, body, wait=body["retry_after"] if is_given else USUAL_WAIT_SECONDS)
    if status == 503:
        return Answer(Outcome.UNAVAILABLE, body)
    if status >= 500:
        return Answer(Outcome.SERVER_ERROR, body, f"Discord keeps failing to do this, with error {status}.")
    if status == 401 or code == _UNKNOWN_WEBHOOK:
        return Answer(Outcome.WEBHOOK_REFUSED, body, DELETED)
    if code == _UNKNOWN_MESSAGE:
        return Answer(Outcome.MESSAGE_GONE, body)
    if isinstance(code, int) and code in _NEEDS_A_NEW_ADDRESS:
        return Answer(Outcome.WEBHOOK_REFUSED, body, _NEEDS_A_NEW_ADDRESS[code])
    return Answer(Outcome.MESSAGE_REFUSED, body, f"Discord refused it: {_text_in(body, 'message') or status}.")


def as_described(destination: Destination, answer: Answer) -> Destination:
    """A destination, with what Discord said when its webhook was looked up."""
    server, channel = _id_in(answer.body, "guild_id"), _id_in(answer.body, "channel_id")
    return destination._replace(name=_text_in(answer.body, "name") or "Webhook", server=server, channel=channel)


def _body_of(answer: Data) -> Data:
    with suppress(ValueError, CounterpoolError):  # A proxy may answer with a page of its own.
        return checks.table(json.loads(answer.get("text", "")))
    return {}


def _id_in(body: Data, key: str) -> str:
    with suppress(CounterpoolError):
        return str(schema.read_as(DiscordId, body.get(key)))
    return ""


def _text_in(body: Data, key: str) -> str:
    with suppress(CounterpoolError):
        return checks.text(body.get(key), "This").rstrip(".")
    return ""
