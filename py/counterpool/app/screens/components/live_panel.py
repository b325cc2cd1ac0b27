"""The live table's card on the campaign screen."""

from dataclasses import dataclass

from markupsafe import Markup

from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.ui import Ui
from counterpool.app.screens.components import live_feed, live_status
from counterpool.app.screens.components.member_list import MemberList, member_list
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.services.live_connection import LiveConnection
from counterpool.app.services.members import MemberService
from counterpool.app.services.settler import Settler
from counterpool.app.storage.library import Library
from counterpool.app.sync.session import session_of
from counterpool.formats.links import chat, link_content
from counterpool.formats.relays import is_on_loopback
from counterpool.play.campaign.membership import Membership

IN_THE_FEED = 12


@dataclass(frozen=True)
class PanelView(View):
    template = "screens/live/panel.html"
    is_master: bool
    is_connected: bool
    name: str
    people: list[live_status.Person]
    link: str
    line: str
    has_webhook: bool  # the link
    can_share: bool
    is_local: bool
    relays: tuple[str, ...]
    relays_up: int
    members: MemberList | None  # for the game master


def panel(
    ui: Ui,
    library: Library,
    current: CurrentTable,
    connection: LiveConnection,
    member_service: MemberService,
    membership: Membership,
) -> Markup:
    session, site = session_of(current, connection), membership.site or ui.device.base
    player = library.memberships.player(membership.campaign, membership.person)
    view = PanelView(
        is_master=membership.is_master,
        is_connected=session is not None,
        name=player.name if player else "",
        people=live_status.people(library, membership, session),
        link=invite_link(ui, library, membership),
        line=chat.escape_for_chat(chat.describe(membership.invite)[1]),
        has_webhook=library.discord.for_invites(membership.campaign) is not None,
        can_share=ui.device.can_share,
        is_local=any(map(is_on_loopback, (site, *membership.invite.relays))),
        relays=membership.invite.relays,
        relays_up=session.relays_up if session else 0,
        members=member_list(library, current, member_service, membership) if membership.is_master else None,
    )
    return Markup(view.html())


def invite_link(ui: Ui, library: Library, membership: Membership) -> str:
    """The link to join by, which is empty while the invite is being replaced."""
    if library.memberships.live_settings(membership.campaign).edition > membership.invite.edition:
        return ""
    fragment = link_content.fragment(membership.invite, library.discord.for_invites(membership.campaign))
    return f"{membership.site or ui.device.base}#{fragment}"


def latest_rolls(
    ui: Ui, library: Library, current: CurrentTable, connection: LiveConnection, settler: Settler
) -> Markup:
    return live_feed.at_the_table(ui, library, current, connection, settler, IN_THE_FEED)
