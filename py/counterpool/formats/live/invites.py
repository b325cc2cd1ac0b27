"""What the game master signs about invites: each invite, and the notice that seals a new one to the members."""

import json
from collections.abc import Mapping
from typing import Annotated, NamedTuple

from counterpool.formats.live.lines import SignedLine, compact, hash_of
from counterpool.play.campaign.membership import KEY_LENGTH, MAX_EARLIER_SECRETS, SECRET_LENGTH, Invite, Person
from counterpool.validation import checks, schema
from counterpool.validation.aliases import Clock, Id
from counterpool.validation.errors import CounterpoolError
from counterpool.validation.identifiers import hex_of
from counterpool.validation.schema import Medium, Stored


class InviteNotice(NamedTuple):
    """Word of a new invite. Of two with one edition, from two devices, the one with the higher `rank` stands."""

    edition: Clock
    rank: Id
    sealed: dict[Person, Annotated[str, checks.up_to(10_000)]]


class SealedInvite(NamedTuple):
    invite: Invite
    earlier: Annotated[tuple[Annotated[str, hex_of(SECRET_LENGTH)], ...], Stored(limit=MAX_EARLIER_SECRETS)] = ()
    removed: Mapping[Person, Id] = {}


def signed_text(invite: Invite) -> str:
    return compact(["counterpool invite", *invite._replace(signed="")])


def signed_line(invite: Invite) -> str:
    return f"{invite.signed[:KEY_LENGTH]} {invite.signed[KEY_LENGTH:]} {signed_text(invite)}"


def with_signature(invite: Invite, line: str) -> Invite:
    return invite._replace(signed="".join(line.split(" ", 2)[:2]))


def pass_for(invite: Invite, person: str) -> str:
    """Proof that a person holds an invite, which is of no use to anyone else."""
    return hash_of(f"counterpool pass {invite.secret} {person}")


def notice_in(line: SignedLine) -> InviteNotice:
    return schema.read(InviteNotice, line.fields.data, Medium.FACT)


def write_sealed(sealed: SealedInvite) -> str:
    return compact(schema.write(sealed, Medium.FACT))


def read_sealed(text: str) -> SealedInvite:
    try:
        return schema.read(SealedInvite, json.loads(text), Medium.FACT)
    except ValueError:
        raise CounterpoolError("This is not an invite.") from None
