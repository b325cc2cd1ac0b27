"""The game master's side: going live, choosing relays, and making a new invite."""

from dataclasses import dataclass

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.jobs import Task
from counterpool.app.runtime.parts import Parts
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.ui import Ui
from counterpool.app.services.campaigns import CampaignService
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.services.live_connection import LiveConnection
from counterpool.app.services.members import MemberService
from counterpool.app.services.membership import MembershipService
from counterpool.app.storage.library import Library
from counterpool.app.sync import wire
from counterpool.app.sync.host import signed
from counterpool.formats.facts import SENDER, data_in
from counterpool.formats.ids import new_id
from counterpool.formats.relays import check_reachable, check_relays, split_relays
from counterpool.play.campaign.membership import MAX_RELAYS, SECRET_LENGTH, Invite, Membership
from counterpool.validation.errors import CounterpoolError, series
from counterpool.validation.fields import Fields

JOB = "go-live"
# Test brokers that their operators offer to anyone, as they stand, and may stop at any time.
PUBLIC_RELAYS = {
    "EMQX": "wss://broker.emqx.io:8084/mqtt",
    "HiveMQ": "wss://broker.hivemq.com:8884/mqtt",
}


@dataclass(frozen=True)
class RelaysView(View):
    template = "screens/live/relays.html"
    operators: str


@dataclass(frozen=True)
class NewInviteView(View):
    template = "screens/live/new_invite.html"
    typed: str


class RelaysDialog:
    def view(self) -> RelaysView:
        return RelaysView(series(PUBLIC_RELAYS))


@dataclass(frozen=True)
class NewInviteDialog:
    relays: tuple[str, ...]
    site: str

    def view(self) -> NewInviteView:
        return NewInviteView(" ".join(self.relays))


@action
def go_live(ui: Ui, parts: Parts, current: CurrentTable, membership_service: MembershipService) -> None:
    def go_by_the_sites_relays() -> Task[None]:
        relays, site = yield from _named_by_the_site()
        if relays:
            yield from parts.call(_open_the_table, relays=relays, site=site)
        else:
            ui.dialog = RelaysDialog()

    ui.dialog = None
    if membership := current.membership:
        membership_service.connect(membership)
    elif current.campaign.came_by_link:
        raise CounterpoolError("This campaign came by link, so ask its game master for an invite. Or make your own.")
    elif not ui.jobs.in_background(JOB):
        ui.jobs.begin(JOB, go_by_the_sites_relays())


@action
def use_public_relays(ui: Ui, parts: Parts) -> None:
    use_relays(ui, parts, " ".join(PUBLIC_RELAYS.values()))


@action
def use_relays(ui: Ui, parts: Parts, typed: str = "") -> None:
    ui.need_dialog(RelaysDialog)
    ui.jobs.begin(JOB, parts.call(_open_the_table, relays=_typed_relays(ui, typed), site=""))
    ui.dialog = None


@action
def renew(ui: Ui, current: CurrentTable) -> None:
    """Offer to make a new invite. The site's relays may have changed, as a laptop's address does."""
    membership = current.need_own_table()

    def ask() -> Task[None]:
        relays, site = yield from _named_by_the_site()
        ui.dialog = NewInviteDialog(relays or membership.invite.relays, site)

    ui.jobs.begin(JOB, ask())


@action
def replace_invite(
    ui: Ui,
    library: Library,
    current: CurrentTable,
    member_service: MemberService,
    membership_service: MembershipService,
    typed: str = "",
) -> None:
    dialog, membership = ui.need_dialog(NewInviteDialog), current.need_own_table()
    library.memberships.save(membership._replace(site=dialog.site, next_relays=_typed_relays(ui, typed)))
    member_service.replace_invite(membership)
    if library.discord.for_invites(membership.campaign):
        library.discord.note_exposed(membership.campaign)
    membership_service.connect(membership)
    ui.dialog = None
    ui.say("Replacing the invite. The Live table card shows who has yet to hear of it.")


@action
def disconnect(ui: Ui, membership_service: MembershipService) -> None:
    membership_service.disconnect()
    ui.say("You are offline. Play goes on here, and merges when you come back.")


@action
def retry(connection: LiveConnection) -> None:
    """Close the broken session, so that the next turn of the loop starts a new one."""
    connection.close()


def _typed_relays(ui: Ui, typed: str) -> tuple[str, ...]:
    if not (relays := check_relays(split_relays(typed))):
        raise CounterpoolError("Type a relay’s address, such as wss://example.org/mqtt.")
    check_reachable(relays, ui.device.base)
    return relays


def _named_by_the_site() -> Task[tuple[tuple[str, ...], str]]:
    """Fetch the site's relays, and the address that it gives for invites."""
    fields = Fields((yield from wire.site_relays()), None)
    return check_relays(fields.each("relays", MAX_RELAYS, str)), fields.text("site", "")


def _open_the_table(
    ui: Ui,
    library: Library,
    current: CurrentTable,
    campaign_service: CampaignService,
    membership_service: MembershipService,
    relays: tuple[str, ...],
    site: str,
) -> Task[None]:
    check_reachable(relays, ui.device.base)
    asked_for, held = (current.campaign_id, current.game), library.memberships.key_to_reuse()
    yield from _check_is_not_anothers(library, current.campaign_id)
    key, person = (held.key, held.person) if held else (yield from wire.new_person())
    if current.membership or (current.campaign_id, current.game) != asked_for:
        return  # Another tab was first, or the user has moved on.
    invite = Invite(campaign_service.ensure(), person, new_id(SECRET_LENGTH), relays, current.game.id)
    invite = yield from signed(invite.for_campaign(current.campaign), key)
    if library.memberships.at(invite.campaign) is None:
        membership = Membership(invite, key, person, site)
        library.memberships.save(membership)
        membership_service.connect(membership)
        ui.effects.announce("The table is live. Share the invite.")


def _check_is_not_anothers(library: Library, campaign_id: str) -> Task[None]:
    """Refuse to host a campaign that came from a game master's table, as a player whose key was lost might."""
    rows = (yield from library.store.database.rows_about([campaign_id]))[campaign_id]
    if any(isinstance(data, dict) and SENDER in data for data in map(data_in, rows)):
        raise CounterpoolError("This campaign has a game master already. Open their invite, or restore a backup.")
