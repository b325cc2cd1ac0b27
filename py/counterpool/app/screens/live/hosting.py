"""The game master's side: going live, choosing relays, and making a new invite."""

from dataclasses import dataclass

from counterpool.app.runtime.actions import Form, action
from counterpool.app.runtime.jobs import Task
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.ui import Ui
from counterpool.app.services.campaigns import CampaignService
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.services.live_connection import LiveConnection
from counterpool.app.services.membership import MembershipService
from counterpool.app.storage.library import Library
from counterpool.app.sync import wire
from counterpool.app.sync.session import session_of
from counterpool.formats.facts import SENDER, data_in
from counterpool.formats.ids import new_id
from counterpool.formats.relays import check_reachable, check_relays, split_relays
from counterpool.play.campaign.membership import MAX_RELAYS, SECRET_LENGTH, Invite, Membership
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError
from counterpool.validation.fields import Fields

JOB = "go-live"
# Test brokers that their operators offer to anyone, as they stand, and may stop at any time.
PUBLIC_RELAYS = {
    "EMQX": "wss://broker.emqx.io:8084/mqtt",
    "HiveMQ": "wss://broker.hivemq.com:8884/mqtt",
    "Mosquitto": "wss://test.mosquitto.org:8081",
}
NAME_IN_AN_INVITE = 40  # characters, to keep its QR code coarse


@dataclass(frozen=True)
class RelaysView(View):
    template = "screens/live/relays.html"
    is_renewal: bool
    typed: str
    public: dict[str, str]
    chosen: tuple[str, ...]


@dataclass(frozen=True)
class RelaysDialog:
    relays: tuple[str, ...] = ()
    site: str = ""

    def view(self, current: CurrentTable) -> RelaysView:
        typed = " ".join(relay for relay in self.relays if relay not in PUBLIC_RELAYS.values())
        return RelaysView(current.membership is not None, typed, PUBLIC_RELAYS, self.relays)


@action
def go_live(
    ui: Ui,
    library: Library,
    current: CurrentTable,
    campaign_service: CampaignService,
    membership_service: MembershipService,
) -> None:
    if membership := current.membership:
        membership_service.connect(membership)
    elif current.campaign.came_by_link:
        raise CounterpoolError("This campaign came by link, so ask its game master for an invite. Or make your own.")
    elif not ui.jobs.in_background(JOB):
        ui.jobs.begin(JOB, _go_by_the_sites_relays(ui, library, current, campaign_service, membership_service))


@action
def renew(ui: Ui, current: CurrentTable) -> None:
    """Ask which relays a new invite should use. The site's may have changed, as a laptop's address does."""
    membership = _masters_membership(current)

    def ask() -> Task[None]:
        named = yield from _named_by_the_site()
        ui.dialog = named if named.relays else RelaysDialog(membership.invite.relays)

    ui.jobs.begin(JOB, ask())


@action
def use_relays(
    ui: Ui,
    library: Library,
    current: CurrentTable,
    connection: LiveConnection,
    campaign_service: CampaignService,
    membership_service: MembershipService,
    form: Form,
    typed: str = "",
) -> None:
    dialog = ui.need_dialog(RelaysDialog)
    picked = [relay for name, relay in PUBLIC_RELAYS.items() if form.get(f"public-{name}")]
    if not (relays := check_relays([*split_relays(typed), *picked])):
        raise CounterpoolError("Type a relay’s address, or pick a public one.")
    check_reachable(relays, ui.device.base)
    ui.dialog = None
    if current.membership:
        _renew(ui, library, current, connection, membership_service, _masters_membership(current), relays, dialog.site)
    else:
        task = _open_the_table(ui, library, current, campaign_service, membership_service, relays, dialog.site)
        ui.jobs.begin(JOB, task)


@action
def disconnect(ui: Ui, membership_service: MembershipService) -> None:
    membership_service.disconnect()
    ui.say("You are offline. Play goes on here, and merges when you come back.")


@action
def retry(connection: LiveConnection) -> None:
    """Close the broken session, so that the next turn of the loop starts a new one."""
    connection.close()


@action
def give(
    ui: Ui,
    library: Library,
    current: CurrentTable,
    membership_service: MembershipService,
    character: str = "",
    person: str = "",
) -> None:
    membership = _masters_membership(current)
    character = checks.choice(character, "character", current.party_ids)
    person = checks.choice(person, "player", library.memberships.players(membership.campaign))
    live_settings = library.memberships.live_settings(membership.campaign)
    gifts = live_settings.gifts | {(character, person)}
    membership_service.save_settings(membership, live_settings._replace(gifts=gifts))
    ui.say(f"{library.memberships.name_of(person, membership)} plays {library.name(character)} now.")


def _masters_membership(current: CurrentTable) -> Membership:
    if (membership := current.membership) is None or not membership.is_master:
        raise CounterpoolError("Only the game master of a live table can do that.")
    return membership


def _named_by_the_site() -> Task[RelaysDialog]:
    fields = Fields((yield from wire.site_relays()), None)
    return RelaysDialog(check_relays(fields.each("relays", MAX_RELAYS, str)), fields.text("site", ""))


def _go_by_the_sites_relays(
    ui: Ui,
    library: Library,
    current: CurrentTable,
    campaign_service: CampaignService,
    membership_service: MembershipService,
) -> Task[None]:
    named = yield from _named_by_the_site()
    if named.relays:
        check_reachable(named.relays, ui.device.base)
        yield from _open_the_table(ui, library, current, campaign_service, membership_service, named.relays, named.site)
    else:
        ui.dialog = named


def _open_the_table(
    ui: Ui,
    library: Library,
    current: CurrentTable,
    campaign_service: CampaignService,
    membership_service: MembershipService,
    relays: tuple[str, ...],
    site: str,
) -> Task[None]:
    asked_for = current.campaign_id, current.game
    yield from _check_is_not_anothers(library, current.campaign_id)
    key, person = yield from wire.new_person()
    if current.membership or (current.campaign_id, current.game) != asked_for:
        return  # Another tab was first, or the user has moved on.
    campaign_id = campaign_service.ensure()
    invite = Invite(campaign_id, person, new_id(SECRET_LENGTH), relays, current.game.id, _name(current))
    membership = Membership(invite, key, person, site)
    library.memberships.save(membership)
    membership_service.connect(membership)
    ui.effects.announce("The table is live. Share the invite.")


def _check_is_not_anothers(library: Library, campaign_id: str) -> Task[None]:
    """Refuse to host a campaign that came from a game master's table, as a player whose key was lost might."""
    rows = (yield from library.store.database.rows_about([campaign_id]))[campaign_id]
    if any(isinstance(data, dict) and SENDER in data for data in map(data_in, rows)):
        raise CounterpoolError("This campaign has a game master already. Open their invite, or restore a backup.")


def _renew(
    ui: Ui,
    library: Library,
    current: CurrentTable,
    connection: LiveConnection,
    membership_service: MembershipService,
    membership: Membership,
    relays: tuple[str, ...],
    site: str,
) -> None:
    if session := session_of(current, connection):
        session.shut_out_the_old_invite()
    edition = membership.invite.edition + 1
    secret = new_id(SECRET_LENGTH)
    invite = Invite(membership.campaign, membership.person, secret, relays, current.game.id, _name(current), edition)
    library.memberships.save(membership._replace(invite=invite, site=site))
    membership_service.connect(membership)
    ui.say("The old invite is shut out. Send the new one to everyone who stays.")


def _name(current: CurrentTable) -> str:
    return current.campaign.name[:NAME_IN_AN_INVITE].rstrip()
