"""The live table's card on the campaign screen."""

from dataclasses import dataclass

from markupsafe import Markup

from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.ui import Ui
from counterpool.app.screens.components import live_feed, live_status
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.services.live_connection import LiveConnection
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
    can_share: bool
    is_local: bool
    relays: tuple[str, ...]
    relays_up: int
    characters: dict[str, str]
    players: dict[str, str]


def panel(
    ui: Ui, library: Library, current: CurrentTable, connection: LiveConnection, membership: Membership
) -> Markup:
    session, site = session_of(current, connection), membership.site or ui.device.base
    view = PanelView(
        is_master=membership.is_master,
        is_connected=session is not None,
        name=library.memberships.name_of(membership.person, membership),
        people=live_status.people(library, membership, session),
        link=f"{site}#{link_content.fragment(membership.invite)}",
        line=chat.escape_for_chat(chat.describe(membership.invite)[1]),
        can_share=ui.device.can_share,
        is_local=any(map(is_on_loopback, (site, *membership.invite.relays))),
        relays=membership.invite.relays,
        relays_up=session.relays_up if session else 0,
        characters={key: sheet.name for key, sheet in current.party.items()},
        players={person: player.name for person, player in library.memberships.players(membership.campaign).items()},
    )
    return Markup(view.html())


def latest_rolls(
    ui: Ui, library: Library, current: CurrentTable, connection: LiveConnection, settler: Settler
) -> Markup:
    return live_feed.at_the_table(ui, library, current, connection, settler, IN_THE_FEED)
