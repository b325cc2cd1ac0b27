"""A player's side: opening an invite, joining, and leaving for good."""

from dataclasses import dataclass, replace

from counterpool.app.campaigns import BECAME
from counterpool.app.live import wire
from counterpool.app.live.cues import sit_down
from counterpool.app.runtime.actions import action
from counterpool.app.runtime.jobs import Task
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.routes import Route
from counterpool.app.screens.live import going
from counterpool.app.screens.parts.choices import Option
from counterpool.app.state import App
from counterpool.formats.facts import SENDER, data_in, facts_in, write_fact
from counterpool.formats.ids import new_id
from counterpool.formats.links import parcels
from counterpool.formats.relays import is_barred
from counterpool.formats.things import CAMPAIGN, PLAYER
from counterpool.play import examples, seating
from counterpool.play.character import Character
from counterpool.play.facts import Changed, Edit, Fact, Removed, Retracted, subjects
from counterpool.play.seats import Invite, Player, Seat, player_id
from counterpool.rules import checks
from counterpool.rules.errors import CounterpoolError

ERRAND = "join"
NEW_SHEET = "new"  # in place of a character's id


@dataclass(frozen=True)
class JoinView(View):
    """`token` is the invite. Someone who `has_joined` is waiting for the game master's house rules."""

    template = "screens/live/join.html"
    token: str
    title: str
    game_name: str
    relays: tuple[str, ...]
    name: str
    characters: list[Option]
    has_joined: bool
    is_joining: bool


def view(app: App, invite: Invite) -> JoinView:
    game, seat = app.library.find(invite.game), app.seats.kept(invite.campaign)
    player = seat and app.things.get(PLAYER, player_id(seat.person))
    characters = []
    if game and not seat:
        own = {key: sheet for key, sheet in app.library.characters(game).items() if app.seats.may_change(key)}
        likely = next((key for key in (*app.recent.characters, *own) if key in own), "")
        characters = [Option(key, sheet.name, key == likely) for key, sheet in own.items()]
        characters += [Option(NEW_SHEET, "A new character"), Option("", "Numbers only", not likely)]
    return JoinView(
        token=parcels.token(invite),
        title=invite.name or "A live table",
        game_name=game.name if game else "",
        relays=invite.relays,
        name=player.name if player else "",
        characters=characters,
        has_joined=_holds(app, invite),
        is_joining=app.jobs.errand(ERRAND) is not None,
    )


def come_back(app: App, invite: Invite) -> bool:
    """Go straight in, if this phone has joined with this invite or a later one."""
    seat = app.seats.at(invite.campaign)
    if seat is None or not _holds(app, invite):
        return False
    if seat.is_master and not app.things.raw(seat.campaign).exists:
        raise CounterpoolError("You have deleted this campaign. Bring it back before you go live in it again.")
    going.connect(app, seat)
    if app.library.find(app.campaigns.get(seat.campaign).game) is None:
        return False
    sit_down(app, seat)
    app.route = Route.CAMPAIGN if seat.is_master else Route.TABLE
    return True


def _holds(app: App, invite: Invite) -> bool:
    seat = app.seats.at(invite.campaign)
    if seat is None or seat.invite.master != invite.master:
        return False
    return seat.is_master or seat.invite.secret == invite.secret or seat.invite.edition > invite.edition


@action
def join(app: App, token: str, name: str, character: str = "") -> None:
    invite, name = parcels.open_parcel(token), checks.text(name, "Your name", required=True)
    if not isinstance(invite, Invite):
        raise CounterpoolError("That is not an invite.")
    seat, thing = app.seats.kept(invite.campaign), app.things.raw(invite.campaign)
    if thing.kind not in ("", CAMPAIGN.name) or (seat and (seat.is_master or seat.invite.master != invite.master)):
        raise CounterpoolError("This invite would replace something else of yours, so it was not used.")
    if all(is_barred(relay, app.device.base) for relay in invite.relays):
        going.check_reachable(app, invite.relays)
    if not app.jobs.errand(ERRAND):
        app.jobs.begin(ERRAND, _join(app, invite, name, character))


def _join(app: App, invite: Invite, name: str, character_id: str) -> Task[None]:
    before = app.seats.kept(invite.campaign)
    key, person = (before.key, before.person) if before else (yield from wire.new_person())
    yield from _drop_own_version(app, invite.campaign, before)
    seat = app.seats.kept(invite.campaign) or Seat(invite, key, person)  # Another tab may have joined meanwhile.
    seat = seat._replace(invite=invite, is_shut_out=False, has_left=False)
    app.seats.save(seat)
    _pencil_in(app, invite)
    player = app.things.get(PLAYER, player_id(seat.person)) or Player(name, invite.campaign)
    app.things.put(PLAYER, player_id(seat.person), player._replace(name=name))
    going.connect(app, seat)
    if app.library.find(app.campaigns.get(invite.campaign).game):
        _sit_down_with(app, seat, name, character_id)


def _drop_own_version(app: App, campaign_id: str, before: Seat | None) -> Task[None]:
    """Take back what this device made of the campaign from links, or deleted on leaving. The table has its own."""
    is_a_copy = app.campaigns.came_by_link(campaign_id)
    in_it = [key for key in app.ledger.world.things if app.seats.campaign_of(key) == campaign_id]
    not_ours = [key for key in in_it if not (before and app.seats.permit(before).has(key))]
    histories = yield from app.store.database.rows_about(not_ours)
    for thing_id, rows in histories.items():
        is_a_sheet = app.library.character(thing_id) is not None
        own = [row for row in rows if isinstance(data := data_in(row), dict) and SENDER not in data]
        for fact in facts_in(own, app.shelf.find_rules):
            is_from_a_link = is_a_copy and not isinstance(fact.deed, Retracted)
            if not is_a_sheet and (is_from_a_link or isinstance(fact.deed, Removed)):
                with app.seats.unguarded():
                    app.ledger.record(Retracted(fact.id, subjects(fact.deed)))
    if is_a_copy:
        _part_from_own_things(app, campaign_id)
    while app.ledger.stale:
        yield None


def _part_from_own_things(app: App, campaign_id: str) -> None:
    """A player's own characters are no part of the live party until they bring them."""
    for thing_id, thing in list(app.things.all_raw()):
        if thing.value(BECAME) == campaign_id:
            app.things.change(thing_id, {BECAME: None})
        elif app.library.character(thing_id) and thing.value("campaign") == campaign_id:
            app.things.change(thing_id, {"campaign": None})


def _pencil_in(app: App, invite: Invite) -> None:
    """Enough of the campaign to roll in before anyone has answered. It comes before every real fact, so those win."""
    if not app.things.raw(invite.campaign).exists:
        deed = Changed(invite.campaign, CAMPAIGN.name, (Edit("game", invite.game),))
        fact = Fact(new_id(), app.ledger.author, 0, 0, app.now(), deed)
        app.ledger.receive(write_fact(fact), fact)


def _sit_down_with(app: App, seat: Seat, name: str, character_id: str) -> None:
    sit_down(app, seat)
    app.go(Route.TABLE)
    if character_id == NEW_SHEET:
        sheet: Character = examples.blank(app.game, f"{name[:40]}’s character")
        character_id = app.library.add_character(replace(sheet, campaign=seat.campaign))
        app.go(Route.SHEET, character_id)
    elif character_id:
        character_id = app.library.enlist(character_id, seat.campaign)
    if character_id:
        app.set_table(seating.ready(app.table, character_id, app.library))


@action
def rename(app: App, value: str) -> None:
    if seat := app.seat:
        player, name = app.things.need(PLAYER, player_id(seat.person)), checks.text(value, "Your name", required=True)
        app.things.put(PLAYER, player_id(seat.person), player._replace(name=name))


@action
def leave(app: App) -> None:
    """The seat is kept, so that someone who comes back is the same person."""
    if (seat := app.seat) is None or seat.is_master:
        raise CounterpoolError("You are not a player at a live table.")
    permit = app.seats.permit(seat)
    in_it = [key for key, _ in app.things.all_raw() if app.seats.campaign_of(key) == seat.campaign]
    app.seats.save(seat._replace(has_left=True, heeded=()))
    if app.recent.live == seat.campaign:
        app.remember(app.recent._replace(live=""))
    for thing_id in in_it:
        if not permit.has(thing_id):
            app.things.remove(thing_id)
    app.go(Route.CAMPAIGN)
    app.say("You have left, with your own characters and the log. The invite brings you back.")
