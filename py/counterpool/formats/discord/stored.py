"""What a device stores about Discord: each campaign's settings, the posts that wait, and those that have gone."""

from enum import StrEnum
from typing import Annotated, NamedTuple

from counterpool.formats.discord.webhook import Destination, DiscordId, Webhook
from counterpool.formats.markup.chat import LONGEST_EMBED
from counterpool.validation import checks
from counterpool.validation.aliases import Clock, Id, Prose, Text
from counterpool.validation.schema import Stored

MAX_MESSAGES = 20  # in one post of fixed text
_MANY = 10_000


class DiscordSettings(NamedTuple):
    """One campaign's settings on this device.

    The record stays after disconnecting, with no destination, so that restoring an older backup does not reconnect.
    """

    destination: Destination | None = None
    is_on: Annotated[bool, Stored(key="on")] = False  # The user has agreed to it.
    posts_requests: Annotated[bool, Stored(key="requests")] = True
    posts_tables: Annotated[bool, Stored(key="tables")] = True
    is_in_invites: Annotated[bool, Stored(key="in-invites")] = False
    is_exposed: Annotated[bool, Stored(key="exposed")] = False  # Someone who was removed may have the address.
    refusal: Prose = ""  # why Discord will take nothing more at this address

    @property
    def webhook(self) -> Webhook | None:
        return self.destination.webhook if self.destination else None


class Fault(StrEnum):
    OLD = "old"  # It waited too long to be sent unasked.
    LOST = "lost"  # It went out, and no answer came.
    OUT_OF_DATE = "out-of-date"  # It was lost, and has changed since.
    OTHER = "other"


class Failure(NamedTuple):
    """Why something is held for the user to decide on. Only `Fault.OTHER` has a `cause`."""

    fault: Fault
    cause: Prose = ""


def _check_message(value: object) -> str:
    return checks.lines(value, "A message", LONGEST_EMBED)


class QueuedPost(NamedTuple):
    """Something that waits to be posted or, unless it `is_new`, to be brought up to date if it has been.

    Its `subject` is a roll or a line of story, whose text is written when it is sent, or else it has fixed `messages`.
    The rolls of one round share a `post`.
    """

    campaign: Id
    post: Id
    subject: Id
    time: Text
    label: Prose = ""
    is_new: Annotated[bool, Stored(key="new")] = False
    messages: Annotated[tuple[Annotated[str, _check_message], ...], Stored(limit=MAX_MESSAGES)] = ()
    failure: Failure | None = None  # while it waits for the user to choose what becomes of it
    retry: Clock = 0  # the Unix time at which the user last asked for it to be sent again


class SentMessage(NamedTuple):
    """One message of a post. It has no `id` if it failed, or was deleted in Discord."""

    id: DiscordId = ""
    digest: Id = ""  # of its text
    failure: Failure | None = None
    retry: Clock = 0  # of the queued post, when this failed


class SentPost(NamedTuple):
    """A post as Discord has it. No tab may touch it before `busy_until`, which is in milliseconds of Unix time."""

    subjects: Annotated[tuple[Id, ...], Stored(limit=_MANY)] = ()
    messages: Annotated[tuple[SentMessage, ...], Stored(limit=_MANY)] = ()
    is_closed: Annotated[bool, Stored(key="closed")] = False  # to more rolls, which nobody would see in it
    busy_until: Annotated[int, checks.between(0, 10**15), Stored(key="busy")] = 0

    def with_message(self, place: int, message: SentMessage) -> "SentPost":
        messages = (*self.messages[:place], message, *self.messages[place + 1 :])
        return self._replace(messages=messages, is_closed=self.is_closed or not message.id)
