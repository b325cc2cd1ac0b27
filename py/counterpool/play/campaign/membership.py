"""Membership of a live table: invites, players, live settings, and who owns what.

A person is identified by the start of their public key. The ids of their characters and rolls end with it, so nobody
can claim another's.
"""

from typing import Annotated, NamedTuple

from counterpool.play.facts.fact import Value
from counterpool.play.table.parts import Participant
from counterpool.validation import checks
from counterpool.validation.aliases import GameId, Id, Name, OwnId, Prose, Text
from counterpool.validation.checks import between
from counterpool.validation.errors import FieldError
from counterpool.validation.identifiers import check_relay, hex_of
from counterpool.validation.schema import Codec, Split, Stored

PERSON_LENGTH = 16
SECRET_LENGTH = 32
KEY_LENGTH = 64
MAX_RELAYS = 3
MAX_SEEN_EVENTS = 40
_MAX_GAMES = 2  # a house rule, and the user's own game that it changes
EVERYONE = "all"  # in place of a person


Person = Annotated[str, hex_of(PERSON_LENGTH)]


class Invite(NamedTuple):
    """An invitation to a live table.

    Whoever has the `secret` can read the table. Each new invite has a higher `edition`.
    """

    campaign: OwnId
    master: Person
    secret: Annotated[str, hex_of(SECRET_LENGTH)]
    relays: Annotated[tuple[Annotated[str, check_relay], ...], Stored(limit=MAX_RELAYS)]
    game: GameId
    name: Text = ""
    edition: Annotated[int, between(1, checks.MAX_CLOCK), Stored(required=True)] = 1

    def checked(self) -> "Invite":
        if not self.relays:
            raise FieldError("relays", "An invite names at least one relay.")
        return self


class Membership(NamedTuple):
    """This device's membership of a live table.

    `key` is the person's private key. `seen_events` are the ids of the latest calls and offers that were handled.
    """

    invite: Invite
    key: Annotated[str, hex_of(KEY_LENGTH)]
    person: Person
    site: Prose = ""  # the address that others reach this site at, if it is not this device's
    seen_events: Annotated[tuple[Id, ...], Stored(key="heeded", limit=MAX_SEEN_EVENTS)] = ()
    is_shut_out: bool = False
    has_left: bool = False

    @property
    def campaign(self) -> str:
        return self.invite.campaign

    @property
    def is_master(self) -> bool:
        return self.person == self.invite.master


_Gifts = Annotated[
    frozenset[tuple[str, str]],
    Stored(split=Split.KEYS),
    Codec(
        lambda paths: frozenset(tuple(path.split("/")) for path in paths if path.count("/") == 1),
        lambda gifts: {"/".join(gift): True for gift in sorted(gifts)},
    ),
]


class LiveSettings(NamedTuple):
    """What the game master publishes to a live table besides the campaign: house rules, and who plays whom."""

    games: Annotated[tuple[Value, ...], Stored(limit=_MAX_GAMES)] = ()  # the house rules it needs, as plain data
    gifts: _Gifts = frozenset()  # a character, and a person who plays them


class Assist(NamedTuple):
    """One player's part in another's roll."""

    to: Id
    participant: Annotated[Participant, Stored(key="joiner")]
    opposes: bool = False


class Player(NamedTuple):
    name: Name
    campaign: Id
    assist: Annotated[Assist | None, Stored(key="backing")] = None


def owned(made_id: str, person: str) -> str:
    return f"{made_id}-{person}"


def maker_of(made_id: str) -> str:
    """The person whose character or roll an id is, if it was made at a live table."""
    start, _, person = made_id.rpartition("-")
    return person if start and len(person) == PERSON_LENGTH else ""


def player_id(person: str) -> str:
    return owned("player", person)
