"""A place at a live table, and whose things are whose there.

A person is the start of a public key. What they make has an id that ends with it, so nobody can claim another's.
"""

from collections.abc import Mapping
from typing import NamedTuple

from counterpool.play.facts.fact import Value
from counterpool.play.table.parts import Participant

PERSON_LENGTH = 16
MAX_RELAYS = 3
EVERYONE = "all"  # in place of a person


class Invite(NamedTuple):
    """Whoever has the `secret` can read the table. Each new invite has a higher `edition`."""

    campaign: str
    master: str
    secret: str
    relays: tuple[str, ...]
    game: str
    name: str = ""
    edition: int = 1


class Membership(NamedTuple):
    """`key` is this person's private one. `seen_events` are the latest calls and offers that the table has taken up."""

    invite: Invite
    key: str
    person: str
    site: str = ""  # the address that others reach this site at, if it is not this device's
    seen_events: tuple[str, ...] = ()
    is_shut_out: bool = False
    has_left: bool = False

    @property
    def campaign(self) -> str:
        return self.invite.campaign

    @property
    def is_master(self) -> bool:
        return self.person == self.invite.master


class Call(NamedTuple):
    """The game master asks for a roll. `against` is the opposition as plain data, and is empty if that is hidden."""

    clock: int
    time: str
    scene: str = ""
    foe: str = ""
    round: int = 0
    against: Mapping[str, Value] = {}


class LiveSettings(NamedTuple):
    """What the game master has put up for a live table, beside the campaign itself."""

    games: tuple[Value, ...] = ()  # the house rules that it needs, as plain data
    calls: Mapping[str, Call] = {}  # by person
    gifts: frozenset[tuple[str, str]] = frozenset()  # a character, and a person who plays them


class Assist(NamedTuple):
    """One player's part in another's roll."""

    to: str
    participant: Participant
    opposes: bool = False


class Player(NamedTuple):
    name: str
    campaign: str
    assist: Assist | None = None


def owned(made_id: str, person: str) -> str:
    return f"{made_id}-{person}"


def maker_of(made_id: str) -> str:
    """The person whose character or roll an id is, if it was made at a live table."""
    start, _, person = made_id.rpartition("-")
    return person if start and len(person) == PERSON_LENGTH else ""


def player_id(person: str) -> str:
    return owned("player", person)
