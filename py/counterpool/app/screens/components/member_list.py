"""The list of members, as the game master's Live table card shows it."""

from typing import NamedTuple

from counterpool.app.services.current_table import CurrentTable
from counterpool.app.services.members import MemberService
from counterpool.app.storage.library import Library
from counterpool.play.campaign.members import Members
from counterpool.play.campaign.membership import FOR_GOOD, Membership
from counterpool.words.members import GAME_MASTER, NO_NAME
from counterpool.words.times import when


class PhoneLine(NamedTuple):
    person: str
    text: str


class GiftLine(NamedTuple):
    character: str
    name: str
    person: str


class MemberLine(NamedTuple):
    person: str
    name: str
    phones: list[PhoneLine]  # if there are several
    gifts: list[GiftLine]


class FormerMember(NamedTuple):
    person: str
    name: str
    was_removed: bool


class Namesake(NamedTuple):
    person: str
    other: str
    name: str


class MemberList(NamedTuple):
    playing: list[MemberLine]
    former: list[FormerMember]
    namesakes: list[Namesake]
    has_new_invite: bool
    unheard: list[str]
    players: dict[str, str]
    with_former: dict[str, str]
    characters: dict[str, str]


def member_list(
    library: Library, current: CurrentTable, member_service: MemberService, membership: Membership
) -> MemberList:
    members = library.memberships.members(membership)
    names, staying = members.names(GAME_MASTER, NO_NAME), members.staying
    characters = {key: sheet.name for key, sheet in current.party.items()}
    gone = [person for person in members.everyone if members.linked_persons(person).isdisjoint(staying)]
    former = [FormerMember(each, names.get(each, NO_NAME), each in members.settings.removed) for each in gone]
    given = {key: characters[key] for key in library.memberships.given_characters() & characters.keys()}
    players = {person: names[person] for person in members.playing}
    return MemberList(
        playing=[
            MemberLine(person, name, _phones(members, person), _gifts(members, person, given))
            for person, name in players.items()
        ],
        former=former,
        namesakes=[Namesake(later, earlier, members.players[earlier].name) for later, earlier in members.namesakes()],
        has_new_invite=bool(members.settings.edition),
        unheard=[_unheard_name(members, names, person) for person in member_service.unheard(membership)],
        players=players,
        with_former=players | {each.person: f"{each.name} (no longer here)" for each in former},
        characters=characters,
    )


def _phones(members: Members, person: str) -> list[PhoneLine]:
    phones = [each for each in members.staying if each in members.linked_persons(person)]
    lines = []
    for phone in reversed(phones) if len(phones) > 1 else ():
        devices = members.players[phone].devices.values() if phone in members.players else ()
        day = when(max((device.time for device in devices), default=""))[:10]
        which = "Newest phone" if phone == person else "Earlier phone"
        lines.append(PhoneLine(phone, f"{which}, live on {day}" if day else which))
    return lines


def _gifts(members: Members, person: str, names: dict[str, str]) -> list[GiftLine]:
    phones, gifts = members.linked_persons(person), members.settings.gifts
    held = (gift for gift, until in gifts.items() if until == FOR_GOOD)
    return [GiftLine(key, names[key], to) for key, to in held if key in names and to in phones]


def _unheard_name(members: Members, names: dict[str, str], person: str) -> str:
    if person == members.master:
        return "a device of yours"
    return names[person] if person in members.playing else f"{names[person]}’s earlier phone"
