"""The state of the connection, in a bar on every screen, and who is at the table."""

from collections.abc import Iterator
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
from counterpool.words.members import GAME_MASTER, NO_NAME

NEWER = "Someone here has a newer Counterpool. Update to see all that they do."
DAMAGED = "Part of the campaign was damaged on a phone, and is missing here until someone with a good copy is live."


class Button(NamedTuple):
    text: str
    do: str
    value: str = ""
    view: str = ""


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
        case ConnectionState.NO_STORAGE:
            return BarView("bad", "Not connected", "Storage could not be read. Trying again.", button)
        case ConnectionState.CONNECTING:
            return BarView("waiting", "Connecting…", "", button)
        case ConnectionState.OFFLINE:
            return BarView("bad", "Offline", "No relay answers. Your rolls are sent later.", button)
    if button:
        return BarView("waiting", "Live in another campaign", "", button)
    exchange, warnings = session.exchange, tuple(_warnings(library, current, session))
    if call := _call(ui, current):
        button = Button("To the table", "shell.nav.go", view=Route.TABLE)
        return BarView("called", "You are asked to roll", call, button, warnings=warnings)
    if exchange.is_behind and not exchange.fetcher.is_catching_up:
        return BarView("waiting", "Behind", "Another phone has more. Still asking for it.", warnings=warnings)
    latest = "" if ui.route is Route.STREAM else live_feed.latest_line(ui, library, settler, session)
    state = "Catching up…" if exchange.fetcher.is_catching_up else "Live"
    return BarView("good", state, _presence(library, session), None, latest, warnings)


def people(library: Library, membership: Membership, session: Session | None) -> list[Person]:
    here = {membership.person, *session.presence.people()} if session and session.relays_up else set()
    members = library.memberships.members(membership)
    names = members.names(GAME_MASTER, NO_NAME)
    phones = {person: members.linked_persons(person) for person in (members.master, *members.playing)}
    return [Person(names[each], bool(phones[each] & here), membership.person in phones[each]) for each in phones]


def _call(ui: Ui, current: CurrentTable) -> str:
    """What the game master has called for, if the player is on a screen that does not show it."""
    opposition, membership = current.table.opposition, current.membership
    if not (opposition.call and membership) or membership.is_master or ui.route in (Route.TABLE, Route.STREAM):
        return ""
    return f"Against {opposition.name}" if opposition.name else "From the game master"


def _not_connected(membership: Membership | None) -> BarView:
    if membership and membership.is_shut_out:
        return BarView("bad", "Not connected", "You are not on this table’s list. Ask its game master.")
    return BarView("plain", "Not connected", "Your rolls are sent later.", Button("Reconnect", "live.hosting.go_live"))


def _presence(library: Library, session: Session) -> str:
    everyone = people(library, session.membership, session)
    others = [person.name for person in everyone if person.is_here and not person.is_you]
    return f"with {series(others)}" if others else "· nobody else is here"


def _warnings(library: Library, current: CurrentTable, session: Session) -> Iterator[str]:
    memberships, membership, exchange = library.memberships, session.membership, session.exchange
    settings = memberships.live_settings(membership.campaign)
    for person in sorted(session.archive.contradicting - settings.removed.keys()):
        name = memberships.name_of(person, membership)
        yield f"{name}’s phone sent different things under one number, so it cannot be trusted."
    for person in sorted(exchange.outdated):
        yield f"{memberships.name_of(person, membership)} has an older Counterpool, and must update to play here."
    if exchange.has_newer_peers:
        yield NEWER
    if exchange.lacks_damaged:
        yield DAMAGED
    for key, person in settings.gifts:
        if person == membership.person and not settings.gifts[key, person] and key in current.party_ids:
            yield f"The game master has a sheet for {library.name(key)} too. Yours is not shared until they give it."
