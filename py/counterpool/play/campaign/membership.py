"""Membership of a live table: invites, players, live settings, and who owns what.

A person is identified by the start of their public key. The ids of the characters and rolls that
they make at a table end with it, so nobody can claim another's.
"""

from collections.abc import Iterable, Mapping
from hashlib import sha256
from typing import Annotated, NamedTuple

from counterpool.play.campaign.campaign import Campaign
from counterpool.play.facts.fact import Value
from counterpool.play.table.parts import Participant
from counterpool.validation import checks
from counterpool.validation.aliases import Clock, GameId, Id, Name, OwnId, Prose, Text
from counterpool.validation.checks import between
from counterpool.validation.errors import FieldError
from counterpool.validation.identifiers import check_relay, hex_of
from counterpool.validation.schema import Codec, Split, Stored

PERSON_LENGTH = 16
SECRET_LENGTH = 32
KEY_LENGTH = 64
SIGNATURE_LENGTH = 128
MAX_MEMBERS = 64
MAX_BROUGHT = 24
NAME_IN_AN_INVITE = 40  # characters, to keep its QR code coarse
MAX_EARLIER_SECRETS = 16
MAX_NOTICE = 200_000  # characters
FOR_GOOD = checks.MAX_CLOCK  # in place of the clock at which a gift ends
MAX_RELAYS = 3
MAX_SEEN_EVENTS = 40
_MAX_GAMES = 2  # a house rule, and the user's own game that it changes
EVERYONE = "all"  # in place of a person


Person = Annotated[str, hex_of(PERSON_LENGTH)]
_Key = Annotated[str, hex_of(KEY_LENGTH)]
_Secret = Annotated[str, hex_of(SECRET_LENGTH)]
_Relays = Annotated[tuple[Annotated[str, check_relay], ...], Stored(limit=MAX_RELAYS)]


class Invite(NamedTuple):
    """An invitation to a live table.

    Whoever has the `secret` can read the table. Each new invite has a higher `edition`. `signed` is the game master's
    public key and signature, which invites of the first version lack.
    """

    campaign: OwnId
    master: Person
    secret: _Secret
    relays: _Relays
    game: GameId
    name: Text = ""
    edition: Annotated[int, between(1, checks.MAX_CLOCK), Stored(required=True)] = 1
    signed: Annotated[str, hex_of(KEY_LENGTH + SIGNATURE_LENGTH)] = ""

    def checked(self) -> "Invite":
        if not self.relays:
            raise FieldError("relays", "An invite names at least one relay.")
        return self

    @property
    def rank(self) -> str:
        """A number that tells nothing of the secret, and orders two invites that were made with one edition."""
        return sha256(f"counterpool rank {self.secret}".encode()).hexdigest()[:8]

    def for_campaign(self, campaign: Campaign) -> "Invite":
        return self._replace(game=campaign.game or self.game, name=campaign.name[:NAME_IN_AN_INVITE].rstrip())


class Membership(NamedTuple):
    """This device's membership of a live table.

    `key` is the person's private key. `seen_events` are the ids of the latest calls and offers that were handled.
    """

    invite: Invite
    key: _Key
    person: Person
    site: Prose = ""  # the address that others reach this site at, if it is not this device's
    seen_events: Annotated[tuple[Id, ...], Stored(key="heeded", limit=MAX_SEEN_EVENTS)] = ()
    is_shut_out: bool = False
    has_left: bool = False
    # Members who were away are still on earlier invites. They are sent the `notice`, which seals this one to each.
    earlier_secrets: Annotated[tuple[_Secret, ...], Stored(limit=MAX_EARLIER_SECRETS)] = ()
    earlier_relays: _Relays = ()
    notice: Annotated[str, checks.up_to(MAX_NOTICE)] = ""
    next_relays: _Relays = ()  # for the new invite that this device owes, if it does
    removals_heard: Mapping[Person, Id] = {}  # that came with a notice from the game master's other device

    @property
    def campaign(self) -> str:
        return self.invite.campaign

    @property
    def is_master(self) -> bool:
        return self.person == self.invite.master

    def with_invite(self, invite: Invite, notice: str = "", earlier: Iterable[str] = ()) -> "Membership":
        """Move to another invite, and remember the secrets before it."""
        if invite.secret == self.invite.secret:
            return self._replace(invite=invite)
        secrets = dict.fromkeys([*earlier, *self.earlier_secrets, self.invite.secret])
        kept = tuple(secret for secret in secrets if secret != invite.secret)[-MAX_EARLIER_SECRETS:]
        return self._replace(invite=invite, earlier_secrets=kept, notice=notice, is_shut_out=False)


Gifts = Mapping[tuple[str, str], int]  # by what was given and to whom, the last clock at which it is theirs
NO_GIFTS: Gifts = {}


def _read_gifts(stored: Mapping[str, Value]) -> Gifts:
    pairs = ((path.partition("/"), until) for path, until in stored.items() if isinstance(until, int))
    return {(given, person): FOR_GOOD if until is True else until for (given, _, person), until in pairs}


def _write_gifts(gifts: Gifts) -> dict[str, Value]:
    return {"/".join(gift): True if until == FOR_GOOD else until for gift, until in gifts.items()}


_StoredGifts = Annotated[Gifts, Stored(split=Split.KEYS), Codec(_read_gifts, _write_gifts)]


class ListedMember(NamedTuple):
    public_key: _Key
    since: Clock


class LiveSettings(NamedTuple):
    """What the game master publishes to a live table besides the campaign: house rules, members, and who plays whom.

    `gifts` say who plays which character, and `links` which persons are one player on two phones. Each has the clock
    at which it ended, if it has. That is 0 where the game master said no from the start.
    `edition` is that of the latest invite that replaced another, if any has.
    """

    games: Annotated[tuple[Value, ...], Stored(limit=_MAX_GAMES)] = ()  # the house rules it needs, as plain data
    gifts: _StoredGifts = NO_GIFTS
    links: _StoredGifts = NO_GIFTS
    listed: Annotated[Mapping[Person, ListedMember], Stored(key="members", split=Split.KEYS)] = {}
    removed: Annotated[Mapping[Person, Id], Stored(split=Split.KEYS)] = {}  # with the id of each one's removal
    edition: Clock = 0
    renewal: Id = ""  # a random id of the request for that invite


class Assist(NamedTuple):
    """One player's part in another's roll."""

    to: Id
    participant: Annotated[Participant, Stored(key="joiner")]
    opposes: bool = False


class DeviceReport(NamedTuple):
    """What one of a person's devices last said: which invite it has, and when it was live."""

    edition: Clock
    time: Text
    rank: Id = ""  # which tells apart two invites of one edition


class Player(NamedTuple):
    """What a person says of themselves. `brought` are the characters of theirs that were not made at a live table."""

    name: Name
    campaign: Id
    assist: Annotated[Assist | None, Stored(key="backing")] = None
    brought: Annotated[tuple[OwnId, ...], Stored(limit=MAX_BROUGHT)] = ()
    devices: Annotated[Mapping[Id, DeviceReport], Stored(split=Split.KEYS)] = {}
    left_on: Annotated[Id, Stored(key="left")] = ""  # the device on which they left, until another is live


def owned(made_id: str, person: str) -> str:
    return f"{made_id}-{person}"


def maker_of(made_id: str) -> str:
    """The person whose character or roll an id is, if it was made at a live table."""
    start, _, person = made_id.rpartition("-")
    return person if start and len(person) == PERSON_LENGTH else ""


def person_in(author: str) -> str:
    """The person who vouches for an author, which is one run of the app."""
    return author[:PERSON_LENGTH]


def new_removal_id(unix_time: float, random_id: str) -> str:
    return f"{int(unix_time)}-{random_id}"


def time_of_removal(removal_id: str) -> int:
    """The Unix time that a removal's id starts with."""
    seconds = removal_id.partition("-")[0]
    return int(seconds) if seconds.isdecimal() else 0
