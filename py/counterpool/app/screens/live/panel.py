"""The live table's card on the campaign screen."""

from dataclasses import dataclass

from markupsafe import Markup

from counterpool.app.live.session import session_of
from counterpool.app.runtime.rendering import View
from counterpool.app.screens.live import feed, status
from counterpool.app.state import App
from counterpool.formats.links import chat, parcels
from counterpool.formats.relays import is_on_loopback
from counterpool.play.seats import Seat

IN_THE_FEED = 12


@dataclass(frozen=True)
class PanelView(View):
    template = "screens/live/panel.html"
    is_master: bool
    is_connected: bool
    name: str
    people: list[status.Person]
    link: str
    line: str
    can_share: bool
    is_local: bool
    relays: tuple[str, ...]
    relays_up: int
    characters: dict[str, str]
    players: dict[str, str]


def panel(app: App, seat: Seat) -> Markup:
    session, site = session_of(app), seat.site or app.device.base
    view = PanelView(
        is_master=seat.is_master,
        is_connected=session is not None,
        name=app.seats.name_of(seat.person, seat),
        people=status.people(app, seat, session),
        link=f"{site}#{parcels.fragment(seat.invite)}",
        line=chat.inert(chat.describe(seat.invite)[1]),
        can_share=app.device.can_share,
        is_local=any(map(is_on_loopback, (site, *seat.invite.relays))),
        relays=seat.invite.relays,
        relays_up=session.relays_up if session else 0,
        characters={key: sheet.name for key, sheet in app.campaigns.party(app.game).items()},
        players={person: player.name for person, player in app.seats.players(seat.campaign).items()},
    )
    return Markup(view.html())


def latest_rolls(app: App) -> Markup:
    return feed.at_the_table(app, IN_THE_FEED)
