"""At a live table the game master calls for a roll, and it appears on the players' tables."""

from dataclasses import dataclass

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.jobs import Task
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.routes import Route
from counterpool.app.screens.components.choices import Option
from counterpool.app.screens.scenes import everyone, opponents, rounds
from counterpool.app.services import scenes
from counterpool.app.state import App
from counterpool.app.storage.campaigns import ID_LENGTH
from counterpool.formats.entities import LIVE_SETTINGS, OPPONENT
from counterpool.formats.ids import new_id
from counterpool.formats.setups import write_setup
from counterpool.play.campaign.campaign import NO_PARTY
from counterpool.play.campaign.membership import EVERYONE, Call, Membership
from counterpool.play.campaign.opponent import Opponent
from counterpool.play.campaign.permissions import live_settings_id
from counterpool.play.campaign.scenes import MAX_ROUND
from counterpool.play.table import derive
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError
from counterpool.validation.fields import Data
from counterpool.words.setups import opponent_number


@dataclass(frozen=True)
class CallView(View):
    template = "screens/scenes/call.html"
    people: list[Option]
    foes: list[Option]
    blank: opponents.Blank | None  # None while one of the scene's opponents is chosen
    can_hide: bool


@dataclass(frozen=True)
class CallDialog:
    scene: str
    foe: str
    who: str = EVERYONE

    def view(self, app: App) -> CallView:
        players = app.memberships.players(_membership(app).campaign)
        names = {EVERYONE: "Everyone"} | {person: player.name for person, player in players.items()}
        foes = [
            Option(key, foe.name, key == self.foe, "hidden" if foe.is_hidden else opponent_number(app.game, foe))
            for key, foe in app.campaigns.foes(self.scene).items()
        ]
        return CallView(
            people=[Option(person, name, person == self.who) for person, name in names.items()],
            foes=[*foes, Option("", "Something else", not self.foe)] if foes else [],
            blank=None if self.foe else opponents.blank(app),
            can_hide=_can_be_hidden(app),
        )


@action
def begin(app: App) -> None:
    scene_id = app.opened if app.route is Route.SCENE else app.table.scene
    faced = everyone.table_for(app, scene_id).opposition.foe if scene_id else ""
    app.dialog = CallDialog(scene_id, faced if faced in app.campaigns.foes(scene_id) else "")


@action
def choose_who(app: App, value: str) -> None:
    dialog = app.open_dialog(CallDialog)
    app.dialog = CallDialog(dialog.scene, dialog.foe, value)


@action
def choose_foe(app: App, value: str) -> None:
    dialog = app.open_dialog(CallDialog)
    app.dialog = CallDialog(dialog.scene, value, dialog.who)


@action
def call(app: App, name: str = "", number: str = "", fixed: bool = False, hidden: bool = False) -> None:
    dialog, membership = app.open_dialog(CallDialog), _membership(app)
    who = checks.choice(dialog.who, "player", [EVERYONE, *app.memberships.players(membership.campaign)])
    foe_id = dialog.foe
    if foe_id:
        foe = app.entities.need(OPPONENT, foe_id)
    else:
        foe = opponents.read_for_scene(app, name, number, fixed, "")._replace(is_hidden=hidden)
    if foe.is_hidden and (foe.fixed or not _can_be_hidden(app)):
        raise CounterpoolError(f"In {app.game.name} players roll against dice that they see. Reveal {foe.name} first.")

    if foe.is_hidden and not foe_id:
        foe_id = app.entities.put(OPPONENT, new_id(ID_LENGTH), foe._replace(campaign=NO_PARTY))
    if dialog.scene:
        scenes.enter(app, dialog.scene, dialog.foe)
    unnumbered = Call(0, app.now(), dialog.scene, foe_id, against=_as_faced(app, foe))
    app.jobs.begin(f"call {who}", _put_up(app, membership, who, unnumbered))
    app.dialog = None
    called = "everyone" if who == EVERYONE else app.memberships.name_of(who, membership)
    app.say(f"Called on {called} to roll against {foe.name}.")


def _put_up(app: App, membership: Membership, who: str, unnumbered: Call) -> Task[None]:
    number = yield from _round_for(app, membership, unnumbered.scene, who)
    live_settings = app.memberships.live_settings(membership.campaign)
    calls = {**live_settings.calls, who: unnumbered._replace(clock=app.ledger.clock + 1, round=number)}
    app.entities.put(LIVE_SETTINGS, live_settings_id(membership.campaign), live_settings._replace(calls=calls))


def _membership(app: App) -> Membership:
    if (membership := app.membership) is None or not membership.is_master:
        raise CounterpoolError("Only the game master of a live table calls for rolls.")
    return membership


def _can_be_hidden(app: App) -> bool:
    return derive.can_be_secret(derive.opposition_alone(app.table.rules, derive.numbered(app.game, 1)))


def _as_faced(app: App, foe: Opponent) -> Data:
    if foe.is_hidden:
        return {}
    opposition = derive.numbered(app.game, foe.number, foe.fixed)._replace(name=foe.name)
    return write_setup(derive.opposition_alone(app.table.rules, opposition).checked())


def _round_for(app: App, membership: Membership, scene_id: str, who: str) -> Task[int]:
    """The first in which nobody who is called has rolled."""
    if not scene_id:
        return 1
    played = yield from rounds.read_now(app, scene_id)
    taken = [
        number
        for number, rolled in played.by_number.items()
        for round_rolls in rolled.values()
        if who == EVERYONE
        or any(app.memberships.permissions(membership, who).has(each.entry.roll.id) for each in round_rolls)
    ]
    return min(MAX_ROUND, max(max(taken, default=0) + 1, played.latest))
