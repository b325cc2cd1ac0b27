"""A player's side: opening an invite, joining, and leaving for good."""

from dataclasses import dataclass, replace

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.jobs import Task
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.routes import Route
from counterpool.app.screens.components.choices import Option
from counterpool.app.screens.live import hosting
from counterpool.app.state import App
from counterpool.app.storage.campaigns import BECAME
from counterpool.app.sync import wire
from counterpool.app.sync.following import sit_down
from counterpool.formats.entities import CAMPAIGN, PLAYER
from counterpool.formats.facts import SENDER, data_in, facts_in, write_fact
from counterpool.formats.ids import new_id
from counterpool.formats.links import link_content
from counterpool.formats.relays import is_barred
from counterpool.play.campaign import examples
from counterpool.play.campaign.character import Character
from counterpool.play.campaign.membership import Invite, Membership, Player, player_id
from counterpool.play.facts.fact import Changed, Edit, Fact, Removed, Retracted, subjects
from counterpool.play.table import editing
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError

JOB = "join"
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
    game, membership = app.library.find(invite.game), app.memberships.kept(invite.campaign)
    player = membership and app.entities.get(PLAYER, player_id(membership.person))
    characters = []
    if game and not membership:
        own = {key: sheet for key, sheet in app.library.characters(game).items() if app.memberships.may_change(key)}
        likely = next((key for key in (*app.recent.characters, *own) if key in own), "")
        characters = [Option(key, sheet.name, key == likely) for key, sheet in own.items()]
        characters += [Option(NEW_SHEET, "A new character"), Option("", "Numbers only", not likely)]
    return JoinView(
        token=link_content.token(invite),
        title=invite.name or "A live table",
        game_name=game.name if game else "",
        relays=invite.relays,
        name=player.name if player else "",
        characters=characters,
        has_joined=_holds(app, invite),
        is_joining=app.jobs.in_background(JOB) is not None,
    )


def come_back(app: App, invite: Invite) -> bool:
    """Go straight in, if this phone has joined with this invite or a later one."""
    membership = app.memberships.at(invite.campaign)
    if membership is None or not _holds(app, invite):
        return False
    if membership.is_master and not app.entities.raw(membership.campaign).exists:
        raise CounterpoolError("You have deleted this campaign. Bring it back before you go live in it again.")
    hosting.connect(app, membership)
    if app.library.find(app.campaigns.get(membership.campaign).game) is None:
        return False
    sit_down(app, membership)
    app.route = Route.CAMPAIGN if membership.is_master else Route.TABLE
    return True


def _holds(app: App, invite: Invite) -> bool:
    membership = app.memberships.at(invite.campaign)
    if membership is None or membership.invite.master != invite.master:
        return False
    return (
        membership.is_master or membership.invite.secret == invite.secret or membership.invite.edition > invite.edition
    )


@action
def join(app: App, token: str, name: str, character: str = "") -> None:
    invite, name = link_content.open_link(token), checks.text(name, "Your name", required=True)
    if not isinstance(invite, Invite):
        raise CounterpoolError("That is not an invite.")
    membership, entity = app.memberships.kept(invite.campaign), app.entities.raw(invite.campaign)
    if entity.kind not in ("", CAMPAIGN.name) or (
        membership and (membership.is_master or membership.invite.master != invite.master)
    ):
        raise CounterpoolError("This invite would replace something else of yours, so it was not used.")
    if all(is_barred(relay, app.device.base) for relay in invite.relays):
        hosting.check_reachable(app, invite.relays)
    if not app.jobs.in_background(JOB):
        app.jobs.begin(JOB, _join(app, invite, name, character))


def _join(app: App, invite: Invite, name: str, character_id: str) -> Task[None]:
    before = app.memberships.kept(invite.campaign)
    key, person = (before.key, before.person) if before else (yield from wire.new_person())
    yield from _drop_own_version(app, invite.campaign, before)
    membership = app.memberships.kept(invite.campaign) or Membership(
        invite, key, person
    )  # Another tab may have joined meanwhile.
    membership = membership._replace(invite=invite, is_shut_out=False, has_left=False)
    app.memberships.save(membership)
    _pencil_in(app, invite)
    player = app.entities.get(PLAYER, player_id(membership.person)) or Player(name, invite.campaign)
    app.entities.put(PLAYER, player_id(membership.person), player._replace(name=name))
    hosting.connect(app, membership)
    if app.library.find(app.campaigns.get(invite.campaign).game):
        _sit_down_with(app, membership, name, character_id)


def _drop_own_version(app: App, campaign_id: str, before: Membership | None) -> Task[None]:
    """Take back what this device made of the campaign from links, or deleted on leaving. The table has its own."""
    is_a_copy = app.campaigns.came_by_link(campaign_id)
    in_it = [key for key in app.ledger.world.entities if app.memberships.campaign_of(key) == campaign_id]
    not_ours = [key for key in in_it if not (before and app.memberships.permissions(before).has(key))]
    histories = yield from app.store.database.rows_about(not_ours)
    for entity_id, rows in histories.items():
        is_a_sheet = app.library.character(entity_id) is not None
        own = [row for row in rows if isinstance(data := data_in(row), dict) and SENDER not in data]
        for fact in facts_in(own, app.device_records.find_rules):
            is_from_a_link = is_a_copy and not isinstance(fact.payload, Retracted)
            if not is_a_sheet and (is_from_a_link or isinstance(fact.payload, Removed)):
                with app.memberships.unguarded():
                    app.ledger.record(Retracted(fact.id, subjects(fact.payload)))
    if is_a_copy:
        _part_from_own_entities(app, campaign_id)
    while app.ledger.stale:
        yield None


def _part_from_own_entities(app: App, campaign_id: str) -> None:
    """A player's own characters are no part of the live party until they bring them."""
    for entity_id, entity in list(app.entities.all_raw()):
        if entity.value(BECAME) == campaign_id:
            app.entities.change(entity_id, {BECAME: None})
        elif app.library.character(entity_id) and entity.value("campaign") == campaign_id:
            app.entities.change(entity_id, {"campaign": None})


def _pencil_in(app: App, invite: Invite) -> None:
    """Enough of the campaign to roll in before anyone has answered. It comes before every real fact, so those win."""
    if not app.entities.raw(invite.campaign).exists:
        payload = Changed(invite.campaign, CAMPAIGN.name, (Edit("game", invite.game),))
        fact = Fact(new_id(), app.ledger.author, 0, 0, app.now(), payload)
        app.ledger.receive(write_fact(fact), fact)


def _sit_down_with(app: App, membership: Membership, name: str, character_id: str) -> None:
    sit_down(app, membership)
    app.go(Route.TABLE)
    if character_id == NEW_SHEET:
        sheet: Character = examples.blank(app.game, f"{name[:40]}’s character")
        character_id = app.library.add_character(replace(sheet, campaign=membership.campaign))
        app.go(Route.SHEET, character_id)
    elif character_id:
        character_id = app.library.enlist(character_id, membership.campaign)
    if character_id:
        app.set_table(editing.ready(app.table, character_id, app.library))


@action
def rename(app: App, value: str) -> None:
    if membership := app.membership:
        player, name = (
            app.entities.need(PLAYER, player_id(membership.person)),
            checks.text(value, "Your name", required=True),
        )
        app.entities.put(PLAYER, player_id(membership.person), player._replace(name=name))


@action
def leave(app: App) -> None:
    """The seat is kept, so that someone who comes back is the same person."""
    if (membership := app.membership) is None or membership.is_master:
        raise CounterpoolError("You are not a player at a live table.")
    permissions = app.memberships.permissions(membership)
    in_it = [key for key, _ in app.entities.all_raw() if app.memberships.campaign_of(key) == membership.campaign]
    app.memberships.save(membership._replace(has_left=True, seen_events=()))
    if app.recent.live == membership.campaign:
        app.remember(app.recent._replace(live=""))
    for entity_id in in_it:
        if not permissions.has(entity_id):
            app.entities.remove(entity_id)
    app.go(Route.CAMPAIGN)
    app.say("You have left, with your own characters and the log. The invite brings you back.")
