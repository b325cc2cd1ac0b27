"""A player's side: opening an invite, joining, and leaving for good."""

from dataclasses import dataclass, replace

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.jobs import Task
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.routes import Route
from counterpool.app.runtime.ui import Ui
from counterpool.app.screens.components.choices import Option
from counterpool.app.screens.sharing import discord_offer
from counterpool.app.services.characters import CharacterService
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.services.live_connection import LiveConnection
from counterpool.app.services.members import MemberService
from counterpool.app.services.membership import MembershipService
from counterpool.app.storage.library import Library
from counterpool.app.sync import wire
from counterpool.app.sync.session import session_of
from counterpool.formats.entities import CAMPAIGN
from counterpool.formats.links import link_content
from counterpool.formats.live.invites import signed_line
from counterpool.formats.relays import check_reachable, is_barred
from counterpool.play.campaign import examples
from counterpool.play.campaign.character import Character
from counterpool.play.campaign.members import plain_name
from counterpool.play.campaign.membership import Invite, Membership
from counterpool.play.table import editing
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError
from counterpool.words.members import GAME_MASTER

JOB = "join"
NEW_SHEET = "new"  # in place of a character's id


@dataclass(frozen=True)
class JoinView(View):
    """The form for joining by the invite in `token`. Someone who `has_joined` is waiting for the house rules."""

    template = "screens/live/join.html"
    token: str
    title: str
    game_name: str
    relays: tuple[str, ...]
    name: str
    characters: list[Option]
    has_joined: bool
    is_joining: bool


def view(ui: Ui, library: Library, invite: Invite, token: str) -> JoinView:
    game, membership = library.games.find(invite.game), library.memberships.including_left(invite.campaign)
    player = membership and library.memberships.player(invite.campaign, membership.person)
    characters = []
    if game and not membership:
        own = {key: sheet for key, sheet in library.characters(game).items() if library.memberships.may_change(key)}
        likely = next((key for key in (*library.recent.characters, *own) if key in own), "")
        characters = [Option(key, sheet.name, key == likely) for key, sheet in own.items()]
        characters += [Option(NEW_SHEET, "A new character"), Option("", "No character", not likely)]
    return JoinView(
        token=token,
        title=invite.name or "A live table",
        game_name=game.name if game else "",
        relays=invite.relays,
        name=player.name if player else "",
        characters=characters,
        has_joined=has_joined(library, invite),
        is_joining=ui.jobs.in_background(JOB) is not None,
    )


def come_back(ui: Ui, library: Library, membership_service: MembershipService, invite: Invite) -> bool:
    """Reconnect and go to the table, if this phone has joined with this invite or a later one.

    Return whether it did.
    """
    membership = library.memberships.at(invite.campaign)
    if membership is None or not has_joined(library, invite):
        return False
    if membership.is_master and not library.entities.raw(membership.campaign).exists:
        raise CounterpoolError("You have deleted this campaign. Bring it back before you go live in it again.")
    membership_service.connect(membership)
    if library.games.find(library.campaigns.get(membership.campaign).game) is None:
        return False
    membership_service.go_to_table(membership)
    ui.route = Route.CAMPAIGN if membership.is_master else Route.TABLE
    return True


def has_joined(library: Library, invite: Invite) -> bool:
    membership = library.memberships.at(invite.campaign)
    if membership is None or membership.invite.master != invite.master:
        return False
    ours = membership.invite
    if membership.is_shut_out and invite.edition >= ours.edition:
        return False
    return membership.is_master or ours.secret == invite.secret or ours.edition > invite.edition


@action
def join(
    ui: Ui,
    library: Library,
    current: CurrentTable,
    character_service: CharacterService,
    membership_service: MembershipService,
    token: str,
    name: str,
    character: str = "",
) -> None:
    invite, name = link_content.open_link(token), _checked_name(name)
    if not isinstance(invite, Invite):
        raise CounterpoolError("That is not an invite.")
    membership, entity = library.memberships.including_left(invite.campaign), library.entities.raw(invite.campaign)
    clashes = membership and (membership.is_master or membership.invite.master != invite.master)
    if entity.kind not in ("", CAMPAIGN.name) or clashes:
        raise CounterpoolError("This invite would replace something else of yours, so it was not used.")
    if all(is_barred(relay, ui.device.base) for relay in invite.relays):
        check_reachable(invite.relays, ui.device.base)

    def join_and_ask() -> Task[None]:
        yield from _join(ui, library, current, character_service, membership_service, invite, name, character)
        discord_offer.ask(ui, library, invite.campaign, token)

    if not ui.jobs.in_background(JOB):
        ui.jobs.begin(JOB, join_and_ask())


def _join(
    ui: Ui,
    library: Library,
    current: CurrentTable,
    character_service: CharacterService,
    membership_service: MembershipService,
    invite: Invite,
    name: str,
    character_id: str,
) -> Task[None]:
    before = library.memberships.including_left(invite.campaign)
    yield from _check_signature(library, invite, before)
    held = before or library.memberships.key_to_reuse(character_id)
    key, person = (held.key, held.person) if held else (yield from wire.new_person())
    membership = yield from membership_service.join(invite, key, person, name)
    if library.games.find(library.campaigns.get(invite.campaign).game):
        _start_playing(ui, library, current, character_service, membership_service, membership, name, character_id)


def _check_signature(library: Library, invite: Invite, before: Membership | None) -> Task[None]:
    """Refuse an invite that its game master did not make. Those from before invites were signed have no signature."""
    if invite.signed:
        is_genuine = invite.signed.startswith(invite.master) and (yield from wire.is_signed(signed_line(invite)))
    elif before is None or invite.secret == before.invite.secret:
        is_genuine = True
    else:
        is_genuine = not (before.invite.signed or library.memberships.live_settings(invite.campaign).listed)
    if not is_genuine:
        raise CounterpoolError("This invite was not made by the table’s game master, so it was not used.")


def _checked_name(typed: str) -> str:
    name = checks.text(typed, "Your name", required=True)
    if plain_name(name) == plain_name(GAME_MASTER):
        raise CounterpoolError(f"“{GAME_MASTER}” is what the table calls its host. Choose another name.")
    return name


def _start_playing(
    ui: Ui,
    library: Library,
    current: CurrentTable,
    character_service: CharacterService,
    membership_service: MembershipService,
    membership: Membership,
    name: str,
    character_id: str,
) -> None:
    membership_service.go_to_table(membership)
    ui.go(Route.TABLE)
    if character_id == NEW_SHEET:
        sheet: Character = examples.blank(current.game, f"{name[:40]}’s character")
        character_id = character_service.add(replace(sheet, campaign=membership.campaign))
        ui.go(Route.SHEET, character_id)
    elif character_id:
        character_service.enlist(character_id, membership.campaign)
    if character_id:
        current.set(editing.with_character_rolling(current.table, character_id, library))


@action
def rename(current: CurrentTable, member_service: MemberService, value: str) -> None:
    if membership := current.membership:
        member_service.save_player(
            membership, member_service.own_player(membership)._replace(name=_checked_name(value))
        )


@action
def leave(
    ui: Ui,
    current: CurrentTable,
    connection: LiveConnection,
    member_service: MemberService,
    membership_service: MembershipService,
) -> None:
    if (membership := current.membership) is None or membership.is_master:
        raise CounterpoolError("You are not a player at a live table.")
    member_service.say_goodbye(membership)
    session = session_of(current, connection)

    def leave_once_sent() -> Task[None]:
        while session and connection.session is session and session.is_sending:
            yield None
        is_heard = bool(session and session.presence.people()) or membership.is_shut_out
        membership_service.leave(membership)
        ui.go(Route.CAMPAIGN)
        unheard = "" if is_heard else " Nobody was there to hear it, so you stay on the list until you are removed."
        ui.say(f"You have left, with your own characters and the log. The invite brings you back.{unheard}")

    ui.jobs.begin("leave", leave_once_sent(), can_wait=True)
