"""The game master's list of members: removing someone, telling a player's phones apart, and giving characters."""

from dataclasses import dataclass

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.ui import Ui
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.services.members import MemberService
from counterpool.app.services.membership import MembershipService
from counterpool.app.storage.library import Library
from counterpool.play.campaign.membership import FOR_GOOD, Membership
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError


@dataclass(frozen=True)
class RemovalView(View):
    template = "screens/live/remove.html"
    name: str
    is_offline: bool
    has_discord: bool


@dataclass(frozen=True)
class RemovalDialog:
    name: str
    phones: frozenset[str]

    def view(self, library: Library, current: CurrentTable) -> RemovalView:
        has_discord = current.campaign_id in library.discord.campaign_ids()
        return RemovalView(self.name, library.recent.live != current.campaign_id, has_discord)


@action
def ask_to_remove(ui: Ui, library: Library, current: CurrentTable, person: str, one_phone: bool = False) -> None:
    membership = current.need_own_table()
    members, name = library.memberships.members(membership), library.memberships.name_of(person, membership)
    checks.choice(person, "member", members.everyone)
    if one_phone:
        ui.dialog = RemovalDialog(f"this phone of {name}’s", frozenset([person]))
    else:
        ui.dialog = RemovalDialog(name, frozenset(members.linked_persons(person)))


@action
def remove(
    ui: Ui,
    library: Library,
    current: CurrentTable,
    member_service: MemberService,
    membership_service: MembershipService,
) -> None:
    dialog, membership = ui.need_dialog(RemovalDialog), current.need_own_table()
    for person in sorted(dialog.phones):
        member_service.remove(membership, person)
    library.discord.note_exposed(membership.campaign)
    membership_service.connect(membership)
    ui.dialog = None
    ui.say(f"Removing {dialog.name}. The Live table card shows who has yet to hear of it.")


@action
def let_back_in(ui: Ui, library: Library, current: CurrentTable, member_service: MemberService, person: str) -> None:
    membership = current.need_own_table()
    member_service.let_back_in(membership, person)
    ui.say(f"{library.memberships.name_of(person, membership)} can come back. Send them the invite link.")


@action
def link(
    ui: Ui, library: Library, current: CurrentTable, member_service: MemberService, person: str = "", other: str = ""
) -> None:
    membership = current.need_own_table()
    _check_pair(library, membership, person, other)
    member_service.link(membership, person, other)
    ui.say(f"{library.memberships.name_of(person, membership)} has their characters on both phones now.")


@action
def tell_apart(library: Library, current: CurrentTable, member_service: MemberService, person: str, other: str) -> None:
    membership = current.need_own_table()
    _check_pair(library, membership, person, other)
    member_service.tell_apart(membership, person, other)


@action
def unlink(ui: Ui, current: CurrentTable, member_service: MemberService, person: str) -> None:
    member_service.unlink(current.need_own_table(), person)
    ui.say("That phone is a player of its own again.")


@action
def give(
    ui: Ui,
    library: Library,
    current: CurrentTable,
    member_service: MemberService,
    character: str = "",
    person: str = "",
) -> None:
    membership = current.need_own_table()
    character = checks.choice(character, "character", current.party_ids)
    players = library.memberships.players(membership)
    person = checks.choice(person, "player", players)
    if not library.memberships.permissions(membership, person).has(character):
        member_service.give(membership, character, person)
    ui.say(f"{players[person]} plays {library.name(character)} now.")


@action
def take_back(
    ui: Ui, library: Library, current: CurrentTable, member_service: MemberService, character: str, person: str
) -> None:
    membership = current.need_own_table()
    if library.memberships.live_settings(membership.campaign).gifts.get((character, person)) == FOR_GOOD:
        member_service.take_back(membership, character, person)
    ui.say(f"{library.memberships.name_of(person, membership)} no longer plays {library.name(character)}.")


def _check_pair(library: Library, membership: Membership, person: str, other: str) -> None:
    members = library.memberships.members(membership)
    if not {person, other} <= members.settings.listed.keys():
        raise CounterpoolError("Go live first, so that your phone can put both on the list.")
    if other in members.linked_persons(person):
        raise CounterpoolError("Choose two different players.")
