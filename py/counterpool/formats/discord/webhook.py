"""A Discord webhook, and reading its address.

The address is a secret, so no message here quotes it. Only its ids and its token are kept, and never its host, so
nothing that a link or a backup holds can send a post anywhere but to Discord.
"""

import re
from dataclasses import dataclass, field
from typing import Annotated, NamedTuple

from counterpool.validation import checks
from counterpool.validation.aliases import Text
from counterpool.validation.errors import CounterpoolError
from counterpool.words.times import hours_between

API = "https://discord.com/api/"
MAX_TYPED = 1000

_NUMBER = "[0-9]{1,20}"
_TOKEN = "[A-Za-z0-9_-]{1,200}"
_HOST = r"(?i:(?:https?://)?(?:(?:www|ptb|canary)\.)?discord(?:app)?\.com)"
_PATH = rf"/api(?:/v[0-9]+)?/webhooks/(?P<id>{_NUMBER})/(?P<token>{_TOKEN})(?:/slack|/github)?/?"
_AROUND_IT = "<>()\"'`“”‘’.,;"  # as a chat or a sentence leaves it
_COPY_IT = "In Discord, open the webhook and choose Copy Webhook URL."


def _check_number(value: object) -> str:
    if isinstance(value, str) and re.fullmatch(_NUMBER, value):
        return value
    raise CounterpoolError("This is not one of Discord’s ids.")


def _check_token(value: object) -> str:
    if isinstance(value, str) and re.fullmatch(_TOKEN, value):
        return value
    raise CounterpoolError("This is not the token of a Discord webhook.")


DiscordId = Annotated[str, _check_number]


@dataclass(frozen=True)
class Webhook:
    id: DiscordId
    token: Annotated[str, _check_token] = field(repr=False)  # which keeps it out of error reports
    thread: DiscordId = ""

    @property
    def address(self) -> str:
        return f"{API}webhooks/{self.id}/{self.token}"


class Destination(NamedTuple):
    """Where posts go: a webhook, when the game master connected it, and what Discord has said of it."""

    webhook: Webhook
    since: Text = ""
    name: Text = ""
    server: DiscordId = ""
    channel: DiscordId = ""

    def is_older_than(self, other: "Destination") -> bool:
        return hours_between(self.since, other.since) > 0

    @property
    def page(self) -> str:
        """The address at which a member of the server sees the channel, once that is known."""
        channel = self.webhook.thread or self.channel
        return f"https://discord.com/channels/{self.server}/{channel}" if self.server and channel else ""


def read_webhook(typed: str) -> Webhook:
    """Read a webhook's address, as it was pasted.

    >>> read_webhook(" <https://discordapp.com/api/webhooks/12/a-b_c?thread_id=34> ")
    Webhook(id='12', thread='34')
    """
    if len(typed) > MAX_TYPED:
        raise CounterpoolError(f"That is {len(typed):,} characters, too many for a webhook’s address. {_COPY_IT}")
    text = checks.plain(typed).strip().strip(_AROUND_IT)
    if not text:
        raise CounterpoolError(f"Paste the webhook’s address first. {_COPY_IT}")
    if len(text.split()) > 1:
        raise CounterpoolError("That has a space or a line break in it. Paste one address, and nothing else.")
    if re.match(rf"{_HOST}/(channels|invite)/|(https?://)?discord\.gg/", text):
        raise CounterpoolError(f"That is a link to a channel or a server, and not a webhook. {_COPY_IT}")
    if not re.match(f"{_HOST}/", text):
        raise CounterpoolError("That address is not Discord’s. A webhook’s starts https://discord.com/api/webhooks/.")
    if not (found := re.fullmatch(rf"{_HOST}{_PATH}(?P<query>\?.*)?", text)):
        raise CounterpoolError(f"That address is cut short, or is not a webhook’s. {_COPY_IT}")
    thread = re.search("[?&;]thread_id=([^&]*)", found["query"] or "")
    if thread and not re.fullmatch(_NUMBER, thread[1]):
        raise CounterpoolError("The thread_id at the end of that address must be the thread’s number.")
    return Webhook(found["id"], found["token"], thread[1] if thread else "")
