"""A player's side: opening an invite, joining, and leaving for good."""

from dataclasses import dataclass, replace

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.jobs import Task
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.routes import Route
from counterpool.app.runtime.ui import Ui
from counterpool.app.screens.components.choices import Option
from counterpool.app.services.characters import CharacterService
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.services.membership import MembershipService
from counterpool.app.storage.library import Library
from counterpool.app.sync import wire
from counterpool.formats.entities import CAMPAIGN, PLAYER
from counterpool.formats.links import link_content
from counterpool.formats.relays import check_reachable, is_barred
from counterpool.play.campaign import examples
from counterpool.play.campaign.character import Character
from counterpool.play.campaign.membership import Invite, Membership, player_id
from counterpool.play.table import editing
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError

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


def view(ui: Ui, library: Library, invite: Invite) -> JoinView:
    game, membership = library.games.find(invite.game), library.memberships.including_left(invite.campaign)
    player = membership and library.entities.get(PLAYER, player_id(membership.person))
    characters = []
    if game and not membership:
        own = {key: sheet for key, sheet in library.characters(game).items() if library.memberships.may_change(key)}
        likely = next((key for key in (*library.recent.characters, *own) if key in own), "")
        characters = [Option(key, sheet.name, key == likely) for key, sheet in own.items()]
        characters += [Option(NEW_SHEET, "A new character"), Option("", "Numbers only", not likely)]
    return JoinView(
        token=link_content.token(invite),
        title=invite.name or "A live table",
        game_name=game.name if game else "",
        relays=invite.relays,
        name=player.name if player else "",
        characters=characters,
        has_joined=_has_joined(library, invite),
        is_joining=ui.jobs.in_background(JOB) is not None,
    )


def come_back(ui: Ui, library: Library, membership_service: MembershipService, invite: Invite) -> bool:
    """Reconnect and go to the table, if this phone has joined with this invite or a later one.

    Return whether it did.
    """
    membership = library.memberships.at(invite.campaign)
    if membership is None or not _has_joined(library, invite):
        return False
    if membership.is_master and not library.entities.raw(membership.campaign).exists:
        raise CounterpoolError("You have deleted this campaign. Bring it back before you go live in it again.")
    membership_service.connect(membership)
    if library.games.find(library.campaigns.get(membership.campaign).game) is None:
        return False
    membership_service.go_to_table(membership)
    ui.route = Route.CAMPAIGN if membership.is_master else Route.TABLE
    return True


def _has_joined(library: Library, invite: Invite) -> bool:
    membership = library.memberships.at(invite.campaign)
    if membership is None or membership.invite.master != invite.master:
        return False
    ours = membership.invite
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
    invite, name = link_content.open_link(token), checks.text(name, "Your name", required=True)
    if not isinstance(invite, Invite):
        raise CounterpoolError("That is not an invite.")
    membership, entity = library.memberships.including_left(invite.campaign), library.entities.raw(invite.campaign)
    clashes = membership and (membership.is_master or membership.invite.master != invite.master)
    if entity.kind not in ("", CAMPAIGN.name) or clashes:
        raise CounterpoolError("This invite would replace something else of yours, so it was not used.")
    if all(is_barred(relay, ui.device.base) for relay in invite.relays):
        check_reachable(invite.relays, ui.device.base)
    if not ui.jobs.in_background(JOB):
        ui.jobs.begin(JOB, _join(ui, library, current, character_service, membership_service, invite, name, character))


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
    key, person = (before.key, before.person) if before else (yield from wire.new_person())
    membership = yield from membership_service.join(invite, key, person, name)
    if library.games.find(library.campaigns.get(invite.campaign).game):
        _start_playing(ui, library, current, character_service, membership_service, membership, name, character_id)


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
        character_id = character_service.enlist(character_id, membership.campaign)
    if character_id:
        current.set(editing.with_character_rolling(current.table, character_id, library))


@action
def rename(library: Library, current: CurrentTable, membership_service: MembershipService, value: str) -> None:
    if membership := current.membership:
        player = library.entities.need(PLAYER, player_id(membership.person))
        name = checks.text(value, "Your name", required=True)
        membership_service.save_player(membership, player._replace(name=name))


@action
def leave(ui: Ui, current: CurrentTable, membership_service: MembershipService) -> None:
    if (membership := current.membership) is None or membership.is_master:
        raise CounterpoolError("You are not a player at a live table.")
    membership_service.leave(membership)
    ui.go(Route.CAMPAIGN)
    ui.say("You have left, with your own characters and the log. The invite brings you back.")
