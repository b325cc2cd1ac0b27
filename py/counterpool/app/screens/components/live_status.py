"""The state of the connection, in a bar on every screen, and who is at the table."""

from dataclasses import dataclass
from typing import NamedTuple

from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.routes import Route
from counterpool.app.runtime.ui import Ui
from counterpool.app.screens.components import live_feed
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.services.live_connection import LiveConnection
from counterpool.app.services.settler import Settler
from counterpool.app.storage.library import Library
from counterpool.app.sync.session import ConnectionState, Session, session_of
from counterpool.play.campaign.membership import Membership
from counterpool.validation.errors import series

NEWER = "Someone here has a newer Counterpool. Update to see all that they do."


class Button(NamedTuple):
    text: str
    do: str
    value: str = ""


class Person(NamedTuple):
    name: str
    is_here: bool
    is_you: bool


@dataclass(frozen=True)
class BarView(View):
    template = "screens/live/bar.html"
    tone: str
    state: str
    detail: str
    button: Button | None = None
    latest: str = ""
    warnings: tuple[str, ...] = ()


def bar(ui: Ui, library: Library, current: CurrentTable, connection: LiveConnection, settler: Settler) -> BarView:
    if not isinstance(session := connection.session, Session):
        return _not_connected(current.membership)
    button = None
    game_id = library.campaigns.get(session.membership.campaign).game
    if session_of(current, connection) is None and library.games.find(game_id):
        button = Button("Back to it", "campaign.choosing.choose", session.membership.campaign)
    match session.state:
        case ConnectionState.BROKEN:
            retry = Button("Try again", "live.hosting.retry")
            return BarView("bad", "Not connected", "Its connection failed to start, or stopped.", retry)
        case ConnectionState.CONNECTING:
            return BarView("waiting", "Connecting…", "", button)
        case ConnectionState.OFFLINE:
            return BarView("bad", "Offline", "No relay answers. Your rolls are sent later.", button)
    if button:
        return BarView("waiting", "Live in another campaign", "", button)
    latest = "" if ui.route is Route.STREAM else live_feed.latest_line(ui, library, settler, session)
    state = "Catching up…" if session.exchange.is_catching_up else "Live"
    return BarView("good", state, _presence(library, session), None, latest, _warnings(library, session))


def people(library: Library, membership: Membership, session: Session | None) -> list[Person]:
    here = {membership.person, *session.presence.people()} if session and session.relays_up else set()
    everyone = [membership.invite.master, *library.memberships.players(membership.campaign)]
    return [
        Person(library.memberships.name_of(person, membership), person in here, person == membership.person)
        for person in everyone
    ]


def _not_connected(membership: Membership | None) -> BarView:
    if membership and membership.is_shut_out:
        return BarView("bad", "Not connected", "This invite was replaced. Ask for the new one.")
    return BarView("plain", "Not connected", "Your rolls are sent later.", Button("Reconnect", "live.hosting.go_live"))


def _presence(library: Library, session: Session) -> str:
    everyone = people(library, session.membership, session)
    others = [person.name for person in everyone if person.is_here and not person.is_you]
    return f"with {series(others)}" if others else "· nobody else is here"


def _warnings(library: Library, session: Session) -> tuple[str, ...]:
    names = (library.memberships.name_of(person, session.membership) for person in session.archive.contradictions)
    found = [f"{name}’s phone sent different things under one number, so it cannot be trusted." for name in names]
    return (*found, NEWER) if session.exchange.has_newer_peers else tuple(found)
