"""The state of the connection, in a bar on every screen, and who is at the table."""

from dataclasses import dataclass
from typing import NamedTuple

from counterpool.app.live.session import Session, State, session_of
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.routes import Route
from counterpool.app.screens.live import feed
from counterpool.app.state import App
from counterpool.play.seats import Seat
from counterpool.rules.errors import series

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


def bar(app: App) -> BarView:
    if not isinstance(session := app.live, Session):
        return _not_connected(app.seat)
    button = None
    if session_of(app) is None and app.library.find(app.campaigns.get(session.seat.campaign).game):
        button = Button("Back to it", "campaign.choosing.choose", session.seat.campaign)
    match session.state:
        case State.BROKEN:
            return BarView(
                "bad",
                "Not connected",
                "Its connection failed to start, or stopped.",
                Button("Try again", "live.going.retry"),
            )
        case State.CONNECTING:
            return BarView("waiting", "Connecting…", "", button)
        case State.OFFLINE:
            return BarView("bad", "Offline", "No relay answers. Your rolls are sent later.", button)
    if button:
        return BarView("waiting", "Live in another campaign", "", button)
    latest = "" if app.route is Route.STREAM else feed.latest_line(app, session)
    state = "Catching up…" if session.exchange.is_catching_up else "Live"
    return BarView("good", state, _company(app, session), None, latest, _warnings(app, session))


def people(app: App, seat: Seat, session: Session | None) -> list[Person]:
    here = {seat.person, *session.company.people()} if session and session.relays_up else set()
    everyone = [seat.invite.master, *app.seats.players(seat.campaign)]
    return [Person(app.seats.name_of(person, seat), person in here, person == seat.person) for person in everyone]


def _not_connected(seat: Seat | None) -> BarView:
    if seat and seat.is_shut_out:
        return BarView("bad", "Not connected", "This invite was replaced. Ask for the new one.")
    return BarView("plain", "Not connected", "Your rolls are sent later.", Button("Reconnect", "live.going.go_live"))


def _company(app: App, session: Session) -> str:
    others = [person.name for person in people(app, session.seat, session) if person.is_here and not person.is_you]
    return f"with {series(others)}" if others else "· nobody else is here"


def _warnings(app: App, session: Session) -> tuple[str, ...]:
    names = (app.seats.name_of(person, session.seat) for person in session.archive.contradictions)
    found = [f"{name}’s phone sent different things under one number, so it cannot be trusted." for name in names]
    return (*found, NEWER) if session.exchange.has_newer_company else tuple(found)
