"""What a packed link or a game file brings. Looking saves nothing; keeping never overwrites unasked."""

from dataclasses import dataclass, replace

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.routes import Route
from counterpool.app.screens.components.dice import Explanation, Hand, RollDisplay, display_of, special_dice
from counterpool.app.screens.components.example import Example, worked_example
from counterpool.app.screens.components.faces import Symbol, key_to
from counterpool.app.screens.components.skins import skin_of
from counterpool.app.screens.sharing import campaign_links, pasting
from counterpool.app.screens.sharing.imported_characters import character_view
from counterpool.app.screens.sharing.inbox import Inbox, received
from counterpool.app.screens.table.result import explanation_of
from counterpool.app.services import opening_links
from counterpool.app.state import App, Screen
from counterpool.formats.catalog import is_built_in
from counterpool.formats.entities import CHALLENGE
from counterpool.formats.links import link_content, packed
from counterpool.formats.links.link_content import Challenge, SharedCharacter
from counterpool.formats.links.plain import Params
from counterpool.formats.links.replies import Reply
from counterpool.play.campaign.membership import Invite
from counterpool.play.campaign.shared import SharedCampaign, SharedParty, SharedScene
from counterpool.play.table.roll import Roll
from counterpool.play.table.setup import Setup
from counterpool.rules.game import Game
from counterpool.validation.errors import CounterpoolError
from counterpool.words import rulebook, slips
from counterpool.words.times import when


@dataclass(frozen=True)
class ResultView(View):
    template = "screens/sharing/result.html"
    display: RollDisplay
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
    content = link_content.open_link(params.get(packed.KEY, ""))
    if isinstance(content, Setup | Challenge):
        shown = opening_links.result_in(params)
        opening_links.lay_out(app, content.setup if isinstance(content, Challenge) else content)
        app.route, app.guest_roll = Route.TABLE, shown
    elif not (isinstance(content, Invite) and _comes_back(app, content)):
        inbox = app.memory(Inbox)
        inbox.content, inbox.token = content, params[packed.KEY]
        app.route, app.guest_skin = Route.RECEIVED, skin_of(content)
    app.dialog = None


def _comes_back(app: App, invite: Invite) -> bool:
    from counterpool.app.screens.sharing import joining

    return joining.come_back(app, invite)


def address(app: App) -> dict[str, object]:
    return {packed.KEY: app.memory(Inbox).token}


def view(app: App) -> View:
    match content := app.memory(Inbox).content:
        case Roll():
            return _result_view(app, content)
        case Reply():
            return _result_view(app, content.roll)
        case SharedParty():
            return campaign_links.party_view(content)
        case SharedScene():
            return campaign_links.scene_view(app, content)
        case SharedCharacter():
            return character_view(app, content)
        case SharedCampaign():
            return campaign_links.campaign_view(app, content)
        case Invite():
            from counterpool.app.screens.sharing import joining

            return joining.view(app, content)
    return _game_view(app, received(app, Game))


def _result_view(app: App, roll: Roll) -> ResultView:
    scene = app.campaigns.scene(roll.context.scene)
    mine = scene if scene and not scene.is_anothers else app.entities.get(CHALLENGE, roll.setup.challenge)
    about = f"{roll.setup.rules.name}, {when(roll.time, app.device.zone)}"
    return ResultView(display_of(roll), explanation_of(app, roll), roll.note, about, mine.name if mine else "")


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
    enter(app, {packed.KEY: link_content.token(game)})
    app.go(Route.RECEIVED)


@action
def table_game(app: App) -> None:
    """Read the rules of the game at the table and, if it came inside a link, perhaps keep it."""
    show_game(app, app.game)


@action
def file_reply(app: App) -> None:
    content = app.memory(Inbox).content
    roll = content.roll if isinstance(content, Reply) else received(app, Roll)
    pasting.begin(app, [app.memory(Inbox).token])
    if scene := app.campaigns.scene(roll.context.scene):
        app.play_campaign(scene.campaign)
        app.go(Route.SCENE, roll.context.scene)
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
