"""The game master's side: going live, choosing relays, and making a new invite."""

from dataclasses import dataclass

from counterpool.app.live import wire
from counterpool.app.live.session import session_of
from counterpool.app.runtime.actions import Form, action
from counterpool.app.runtime.jobs import Task
from counterpool.app.runtime.rendering import View
from counterpool.app.state import App
from counterpool.formats.ids import new_id
from counterpool.formats.relays import check_relays, is_barred, split_relays
from counterpool.formats.seats import SECRET_LENGTH
from counterpool.formats.things import BOARD
from counterpool.play.permits import board_id
from counterpool.play.seats import MAX_RELAYS, Invite, Seat
from counterpool.rules import checks
from counterpool.rules.errors import CounterpoolError, quote
from counterpool.rules.fields import Fields

ERRAND = "go-live"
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

    def view(self, app: App) -> RelaysView:
        typed = " ".join(relay for relay in self.relays if relay not in PUBLIC_RELAYS.values())
        return RelaysView(app.seat is not None, typed, PUBLIC_RELAYS, self.relays)


@action
def go_live(app: App) -> None:
    if seat := app.seat:
        connect(app, seat)
    elif app.campaigns.came_by_link(app.campaigns.current(app.game)):
        raise CounterpoolError("This campaign came by link, so ask its game master for an invite. Or make your own.")
    elif not app.jobs.errand(ERRAND):
        app.jobs.begin(ERRAND, _go_by_the_sites_relays(app))


@action
def renew(app: App) -> None:
    """The site's relays may have changed since the last invite, as a laptop's address does."""

    def ask() -> Task[None]:
        named = yield from _named_by_the_site()
        app.dialog = named if named.relays else RelaysDialog(seat.invite.relays)

    seat = _masters_seat(app)
    app.jobs.begin(ERRAND, ask())


@action
def use_relays(app: App, form: Form, typed: str = "") -> None:
    dialog = app.open_dialog(RelaysDialog)
    picked = [relay for name, relay in PUBLIC_RELAYS.items() if form.get(f"public-{name}")]
    if not (relays := check_relays([*split_relays(typed), *picked])):
        raise CounterpoolError("Type a relay’s address, or pick a public one.")
    check_reachable(app, relays)
    app.dialog = None
    if app.seat:
        _renew(app, _masters_seat(app), relays, dialog.site)
    else:
        app.jobs.begin(ERRAND, _open_the_table(app, relays, dialog.site))


@action
def disconnect(app: App) -> None:
    app.remember(app.recent._replace(live=""))
    app.say("You are offline. Play goes on here, and merges when you come back.")


@action
def retry(app: App) -> None:
    """The next turn of the loop starts a new session."""
    if app.live:
        app.live.close()
        app.live = None


@action
def give(app: App, character: str = "", person: str = "") -> None:
    seat = _masters_seat(app)
    character = checks.choice(character, "character", app.campaigns.party_ids(app.game))
    person = checks.choice(person, "player", app.seats.players(seat.campaign))
    board = app.seats.board(seat.campaign)
    app.things.put(BOARD, board_id(seat.campaign), board._replace(gifts=board.gifts | {(character, person)}))
    app.say(f"{app.seats.name_of(person, seat)} plays {app.marking.name(character)} now.")


def connect(app: App, seat: Seat) -> None:
    if seat.is_shut_out:
        raise CounterpoolError("The game master has replaced this invite. Ask them for the new one.")
    app.remember(app.recent._replace(live=seat.campaign))


def check_reachable(app: App, relays: tuple[str, ...]) -> None:
    if barred := [relay for relay in relays if is_barred(relay, app.device.base)]:
        raise CounterpoolError(f"This site uses HTTPS, so browsers refuse {quote(barred[0])}. It needs wss://.")


def _masters_seat(app: App) -> Seat:
    if (seat := app.seat) is None or not seat.is_master:
        raise CounterpoolError("Only the game master of a live table can do that.")
    return seat


def _named_by_the_site() -> Task[RelaysDialog]:
    fields = Fields((yield from wire.site_relays()), None)
    return RelaysDialog(check_relays(fields.each("relays", MAX_RELAYS, str)), fields.text("site", ""))


def _go_by_the_sites_relays(app: App) -> Task[None]:
    named = yield from _named_by_the_site()
    if named.relays:
        check_reachable(app, named.relays)
        yield from _open_the_table(app, named.relays, named.site)
    else:
        app.dialog = named


def _open_the_table(app: App, relays: tuple[str, ...], site: str) -> Task[None]:
    asked_for = app.campaigns.current(app.game)
    key, person = yield from wire.new_person()
    if app.seat or app.campaigns.current(app.game) != asked_for:
        return  # Another tab was first, or the user has moved on.
    game = app.keep_game()
    campaign_id = app.campaigns.found(game)
    for character_id in app.campaigns.party_ids(game):
        app.library.enlist(character_id, campaign_id)
    invite = Invite(campaign_id, person, new_id(SECRET_LENGTH), relays, game.id, _name(app))
    seat = Seat(invite, key, person, site)
    app.seats.save(seat)
    connect(app, seat)
    app.effects.announce("The table is live. Share the invite.")


def _renew(app: App, seat: Seat, relays: tuple[str, ...], site: str) -> None:
    if session := session_of(app):
        session.shut_out_the_old_invite()
    edition = seat.invite.edition + 1
    invite = Invite(seat.campaign, seat.person, new_id(SECRET_LENGTH), relays, app.game.id, _name(app), edition)
    app.seats.save(seat._replace(invite=invite, site=site))
    connect(app, seat)
    app.say("The old invite is shut out. Send the new one to everyone who stays.")


def _name(app: App) -> str:
    return app.campaign.name[:NAME_IN_AN_INVITE].rstrip()
