"""What a packed link or a game file brings. Looking saves nothing; keeping never overwrites unasked."""

from dataclasses import dataclass, replace

from counterpool.app import arrivals
from counterpool.app.runtime.actions import action
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.routes import Route
from counterpool.app.screens.parts.dice import Explanation, Hand, Told, special_dice, tell
from counterpool.app.screens.parts.example import Example, worked_example
from counterpool.app.screens.parts.faces import Symbol, key_to
from counterpool.app.screens.parts.skins import skin_of
from counterpool.app.screens.sharing import filing, invitations
from counterpool.app.screens.sharing.inbox import Inbox, received
from counterpool.app.screens.sharing.visitors import character_view
from counterpool.app.screens.table.result import explanation_of
from counterpool.app.state import App, Screen
from counterpool.formats.catalog import is_built_in
from counterpool.formats.links import packed, parcels
from counterpool.formats.links.parcels import Challenge, SharedCharacter
from counterpool.formats.links.plain import Params
from counterpool.formats.links.replies import Reply
from counterpool.formats.things import CHALLENGE
from counterpool.play.roll import Roll
from counterpool.play.seats import Invite
from counterpool.play.setup import Setup
from counterpool.play.shared import SharedCampaign, SharedParty, SharedScene
from counterpool.rules.errors import CounterpoolError
from counterpool.rules.game import Game
from counterpool.words import rulebook, slips
from counterpool.words.times import when


@dataclass(frozen=True)
class ResultView(View):
    template = "screens/sharing/result.html"
    told: Told
    explanation: Explanation | None
    note: str
    about: str
    answers: str  # the name of the user's own scene or challenge that this is for, if any


@dataclass(frozen=True)
class GameView(View):
    template = "screens/sharing/game.html"
    game: Game
    rules: list[str]
    warnings: list[str]
    special_dice: list[Hand]
    key: list[Symbol]
    example: Example | None
    is_here: bool
    namesake: str
    can_replace: bool


def enter(app: App, params: Params) -> None:
    parcel = parcels.open_parcel(params.get(packed.KEY, ""))
    if isinstance(parcel, Setup | Challenge):
        shown = arrivals.result_in(params)
        arrivals.lay_out(app, parcel.setup if isinstance(parcel, Challenge) else parcel)
        app.route, app.guest_roll = Route.TABLE, shown
    elif not (isinstance(parcel, Invite) and _comes_back(app, parcel)):
        inbox = app.memory(Inbox)
        inbox.parcel, inbox.token = parcel, params[packed.KEY]
        app.route, app.guest_skin = Route.RECEIVED, skin_of(parcel)
    app.dialog = None


def _comes_back(app: App, invite: Invite) -> bool:
    from counterpool.app.screens.live import joining

    return joining.come_back(app, invite)


def address(app: App) -> dict[str, object]:
    return {packed.KEY: app.memory(Inbox).token}


def view(app: App) -> View:
    match parcel := app.memory(Inbox).parcel:
        case Roll():
            return _result_view(app, parcel)
        case Reply():
            return _result_view(app, parcel.roll)
        case SharedParty():
            return invitations.party_view(parcel)
        case SharedScene():
            return invitations.scene_view(app, parcel)
        case SharedCharacter():
            return character_view(app, parcel)
        case SharedCampaign():
            return invitations.campaign_view(app, parcel)
        case Invite():
            from counterpool.app.screens.live import joining

            return joining.view(app, parcel)
    return _game_view(app, received(app, Game))


def _result_view(app: App, roll: Roll) -> ResultView:
    scene = app.campaigns.scene(roll.occasion.scene)
    mine = scene if scene and not scene.is_anothers else app.things.get(CHALLENGE, roll.setup.challenge)
    about = f"{roll.game.name}, {when(roll.time, app.device.zone)}"
    return ResultView(tell(roll), explanation_of(app, roll), roll.note, about, mine.name if mine else "")


def _game_view(app: App, game: Game) -> GameView:
    namesake = app.library.namesake(game)
    return GameView(
        game=game,
        rules=rulebook.written_rules(game),
        warnings=slips.warnings(game),
        special_dice=special_dice(game),
        key=key_to(game),
        example=worked_example(game),
        is_here=app.library.has(game),
        namesake=namesake.name if namesake else "",
        can_replace=namesake is not None and not is_built_in(namesake),
    )


def show_game(app: App, game: Game) -> None:
    enter(app, {packed.KEY: parcels.token(game)})
    app.go(Route.RECEIVED)


@action
def table_game(app: App) -> None:
    """Read the rules of the game at the table and, if it came inside a link, perhaps keep it."""
    show_game(app, app.game)


@action
def file_reply(app: App) -> None:
    parcel = app.memory(Inbox).parcel
    roll = parcel.roll if isinstance(parcel, Reply) else received(app, Roll)
    filing.begin(app, [app.memory(Inbox).token])
    if scene := app.campaigns.scene(roll.occasion.scene):
        app.play_campaign(scene.campaign)
        app.go(Route.SCENE, roll.occasion.scene)
    else:
        app.go(Route.CHALLENGE, roll.setup.challenge)


@action
def keep_game(app: App) -> None:
    game = received(app, Game)
    _play(app, game, app.library.keep(game))


@action
def replace_game(app: App) -> None:
    """The namesake's id stays, so that its characters and opponents stay with it."""
    game = received(app, Game)
    namesake = app.library.namesake(game)
    if namesake is None or is_built_in(namesake):
        raise CounterpoolError("There is no game of yours to replace.")
    kept = replace(game, id=namesake.id)
    app.library.save_game(kept)
    _play(app, game, kept)


def _play(app: App, as_received: Game, game: Game) -> None:
    """If the game came to the table with a link, all else that the link brought stays there."""
    table = app.table
    if table.game == as_received:
        app.set_table(table.with_kept_game(game))
    else:
        app.play(game)
    app.go(Route.TABLE)
    app.say(f"{game.name} is on this device.", undo=True)


SCREEN = Screen(view, enter, address)
