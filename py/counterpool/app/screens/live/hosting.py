"""The game master's side: going live, choosing relays, and making a new invite."""

from dataclasses import dataclass

from counterpool.app.runtime.actions import Form, action
from counterpool.app.runtime.jobs import Task
from counterpool.app.runtime.rendering import View
from counterpool.app.state import App
from counterpool.app.sync import wire
from counterpool.app.sync.session import session_of
from counterpool.formats.entities import LIVE_SETTINGS
from counterpool.formats.ids import new_id
from counterpool.formats.relays import check_relays, is_barred, split_relays
from counterpool.play.campaign.membership import MAX_RELAYS, SECRET_LENGTH, Invite, Membership
from counterpool.play.campaign.permissions import live_settings_id
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError, quote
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

    def view(self, app: App) -> RelaysView:
        typed = " ".join(relay for relay in self.relays if relay not in PUBLIC_RELAYS.values())
        return RelaysView(app.membership is not None, typed, PUBLIC_RELAYS, self.relays)


@action
def go_live(app: App) -> None:
    if membership := app.membership:
        connect(app, membership)
    elif app.campaigns.came_by_link(app.campaigns.current(app.game)):
        raise CounterpoolError("This campaign came by link, so ask its game master for an invite. Or make your own.")
    elif not app.jobs.in_background(JOB):
        app.jobs.begin(JOB, _go_by_the_sites_relays(app))


@action
def renew(app: App) -> None:
    """The site's relays may have changed since the last invite, as a laptop's address does."""

    def ask() -> Task[None]:
        named = yield from _named_by_the_site()
        app.dialog = named if named.relays else RelaysDialog(membership.invite.relays)

    membership = _masters_membership(app)
    app.jobs.begin(JOB, ask())


@action
def use_relays(app: App, form: Form, typed: str = "") -> None:
    dialog = app.open_dialog(RelaysDialog)
    picked = [relay for name, relay in PUBLIC_RELAYS.items() if form.get(f"public-{name}")]
    if not (relays := check_relays([*split_relays(typed), *picked])):
        raise CounterpoolError("Type a relay’s address, or pick a public one.")
    check_reachable(app, relays)
    app.dialog = None
    if app.membership:
        _renew(app, _masters_membership(app), relays, dialog.site)
    else:
        app.jobs.begin(JOB, _open_the_table(app, relays, dialog.site))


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
    membership = _masters_membership(app)
    character = checks.choice(character, "character", app.campaigns.party_ids(app.game))
    person = checks.choice(person, "player", app.memberships.players(membership.campaign))
    live_settings = app.memberships.live_settings(membership.campaign)
    app.entities.put(
        LIVE_SETTINGS,
        live_settings_id(membership.campaign),
        live_settings._replace(gifts=live_settings.gifts | {(character, person)}),
    )
    app.say(f"{app.memberships.name_of(person, membership)} plays {app.marking.name(character)} now.")


def connect(app: App, membership: Membership) -> None:
    if membership.is_shut_out:
        raise CounterpoolError("The game master has replaced this invite. Ask them for the new one.")
    app.remember(app.recent._replace(live=membership.campaign))


def check_reachable(app: App, relays: tuple[str, ...]) -> None:
    if barred := [relay for relay in relays if is_barred(relay, app.device.base)]:
        raise CounterpoolError(f"This site uses HTTPS, so browsers refuse {quote(barred[0])}. It needs wss://.")


def _masters_membership(app: App) -> Membership:
    if (membership := app.membership) is None or not membership.is_master:
        raise CounterpoolError("Only the game master of a live table can do that.")
    return membership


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
    if app.membership or app.campaigns.current(app.game) != asked_for:
        return  # Another tab was first, or the user has moved on.
    game = app.keep_game()
    campaign_id = app.campaigns.found(game)
    for character_id in app.campaigns.party_ids(game):
        app.library.enlist(character_id, campaign_id)
    invite = Invite(campaign_id, person, new_id(SECRET_LENGTH), relays, game.id, _name(app))
    membership = Membership(invite, key, person, site)
    app.memberships.save(membership)
    connect(app, membership)
    app.effects.announce("The table is live. Share the invite.")


def _renew(app: App, membership: Membership, relays: tuple[str, ...], site: str) -> None:
    if session := session_of(app):
        session.shut_out_the_old_invite()
    edition = membership.invite.edition + 1
    invite = Invite(
        membership.campaign, membership.person, new_id(SECRET_LENGTH), relays, app.game.id, _name(app), edition
    )
    app.memberships.save(membership._replace(invite=invite, site=site))
    connect(app, membership)
    app.say("The old invite is shut out. Send the new one to everyone who stays.")


def _name(app: App) -> str:
    return app.campaign.name[:NAME_IN_AN_INVITE].rstrip()
