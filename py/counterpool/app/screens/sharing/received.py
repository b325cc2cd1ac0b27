"""What a packed link or a game file brings. Looking saves nothing; keeping never overwrites unasked."""

from dataclasses import dataclass, replace

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.routes import Route
from counterpool.app.runtime.ui import Screen, Ui
from counterpool.app.screens.components import table_rows
from counterpool.app.screens.components.dice import (
    Explanation,
    RollDisplay,
    ShownPool,
    display_of,
    explanation_of,
    special_dice,
)
from counterpool.app.screens.components.example import Example, worked_example
from counterpool.app.screens.components.faces import Symbol, key_to
from counterpool.app.screens.components.inbox import Inbox, received, show_game
from counterpool.app.screens.components.skins import skin_of
from counterpool.app.screens.sharing import campaign_links, discord_offer, pasting
from counterpool.app.screens.sharing.imported_characters import character_view
from counterpool.app.services import opening_links
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.services.games import GameService
from counterpool.app.services.membership import MembershipService
from counterpool.app.services.random_tables import RandomTableService
from counterpool.app.services.undo import UndoService
from counterpool.app.storage.library import Library
from counterpool.app.sync.player_links import PlayerLinks
from counterpool.app.sync.replies import ReplyImporter
from counterpool.formats.catalog import is_built_in
from counterpool.formats.links import link_content, packed
from counterpool.formats.links.link_content import LinkContent, SharedCharacter
from counterpool.formats.links.plain import Params
from counterpool.formats.links.replies import Reply
from counterpool.play.campaign.membership import Invite
from counterpool.play.campaign.shared import Challenge, SharedCampaign, SharedParty, SharedScene, SharedTable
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
    special_dice: list[ShownPool]
    key: list[Symbol]
    example: Example | None
    is_here: bool
    namesake: str
    can_replace: bool


@dataclass(frozen=True)
class TableLinkView(View):
    template = "screens/sharing/table.html"
    card: table_rows.TableCard
    others: list[str]


def enter(
    ui: Ui,
    library: Library,
    current: CurrentTable,
    membership_service: MembershipService,
    player_links: PlayerLinks,
    params: Params,
) -> None:
    content = link_content.open_link(params.get(packed.KEY, ""))
    if isinstance(content, Setup | Challenge):
        shown = opening_links.result_in(params)
        link = content if isinstance(content, Challenge) else Challenge(content)
        opening_links.lay_out(current, link.setup, library.campaigns.or_none(link.for_players.campaign))
        ui.route, current.guest_roll = Route.TABLE, shown
        if link.for_players.news:
            ui.jobs.begin("news", player_links.apply_news(link.for_players))
    elif not (isinstance(content, Invite) and _comes_back(ui, library, membership_service, content)):
        inbox = ui.memory(Inbox)
        inbox.content, inbox.token = content, params[packed.KEY]
        ui.route, ui.guest_skin = Route.RECEIVED, skin_of(content)
    ui.dialog = None
    if campaign_id := _joined_before(library, content):
        discord_offer.ask(ui, library, campaign_id, params[packed.KEY])


def _joined_before(library: Library, content: LinkContent) -> str:
    """The id of the campaign that a link invites to, if this device has no more to do to join it."""
    if isinstance(content, Invite):
        from counterpool.app.screens.sharing import joining

        return content.campaign if joining.has_joined(library, content) else ""
    return library.campaigns.or_none(content.id) if isinstance(content, SharedCampaign) else ""


def _comes_back(ui: Ui, library: Library, membership_service: MembershipService, invite: Invite) -> bool:
    from counterpool.app.screens.sharing import joining

    return joining.come_back(ui, library, membership_service, invite)


def address(ui: Ui) -> dict[str, object]:
    return {packed.KEY: ui.memory(Inbox).token}


def view(ui: Ui, library: Library, current: CurrentTable) -> View:
    match content := ui.memory(Inbox).content:
        case Roll():
            return _result_view(ui, library, content)
        case Reply():
            return _result_view(ui, library, content.roll)
        case SharedParty():
            return campaign_links.party_view(content)
        case SharedScene():
            return campaign_links.scene_view(library, content)
        case SharedTable():
            return TableLinkView(table_rows.guest_card(ui, content), [table.name for table in content.others])
        case SharedCharacter():
            return character_view(library, content)
        case SharedCampaign():
            return campaign_links.campaign_view(ui, library, current, content)
        case Invite():
            from counterpool.app.screens.sharing import joining

            return joining.view(ui, library, content, ui.memory(Inbox).token)
    return _game_view(library, received(ui, Game))


def _result_view(ui: Ui, library: Library, roll: Roll) -> ResultView:
    scene = library.campaigns.scene(roll.context.scene)
    request = library.request(roll.setup.challenge)
    mine = scene if scene and not scene.is_anothers else request and request.setup
    about = f"{roll.setup.rules.name}, {when(roll.time, ui.device.zone)}"
    return ResultView(display_of(roll), explanation_of(ui, library, roll), roll.note, about, mine.name if mine else "")


def _game_view(library: Library, game: Game) -> GameView:
    namesake = library.games.namesake(game)
    return GameView(
        game=game,
        rules=rulebook.written_rules(game),
        warnings=slips.warnings(game),
        special_dice=special_dice(game),
        key=key_to(game),
        example=worked_example(game),
        is_here=library.games.has(game),
        namesake=namesake.name if namesake else "",
        can_replace=namesake is not None and not is_built_in(namesake),
    )


@action
def table_game(ui: Ui, current: CurrentTable) -> None:
    """Read the rules of the game at the table and, if it came inside a link, perhaps keep it."""
    show_game(ui, current.game)


@action
def import_reply(
    ui: Ui, library: Library, current: CurrentTable, undo_service: UndoService, importer: ReplyImporter
) -> None:
    content = ui.memory(Inbox).content
    roll = content.roll if isinstance(content, Reply) else received(ui, Roll)
    pasting.begin(ui, library, undo_service, importer, [ui.memory(Inbox).token])
    if scene := library.campaigns.scene(roll.context.scene):
        current.play_campaign(scene.campaign)
        ui.go(Route.SCENE, roll.context.scene)
    else:
        ui.go(Route.CHALLENGE, roll.setup.challenge)


@action
def keep_table(ui: Ui, table_service: RandomTableService) -> None:
    tables = [table._replace(name=table.name or f"A {table.dice} table") for table in received(ui, SharedTable).tables]
    table_service.keep(tables)
    ui.go(Route.CAMPAIGN)
    ui.say(f"Kept {tables[0].name}.", undo=True)


@action
def keep_game(ui: Ui, current: CurrentTable, game_service: GameService) -> None:
    game = received(ui, Game)
    _play(ui, current, game, game_service.keep(game))


@action
def replace_game(ui: Ui, library: Library, current: CurrentTable, game_service: GameService) -> None:
    """Save the received game over its namesake. That one's id stays, so its characters and opponents stay with it."""
    game = received(ui, Game)
    namesake = library.games.namesake(game)
    if namesake is None or is_built_in(namesake):
        raise CounterpoolError("There is no game of yours to replace.")
    kept = replace(game, id=namesake.id)
    game_service.save(kept)
    _play(ui, current, game, kept)


def _play(ui: Ui, current: CurrentTable, as_received: Game, game: Game) -> None:
    """Start playing a kept game. If it came to the table with a link, all else that the link brought stays there."""
    table = current.table
    if table.game == as_received:
        current.set(table.with_kept_game(game))
    else:
        current.play(game)
    ui.go(Route.TABLE)
    ui.say(f"{game.name} is on this device.", undo=True)


SCREEN = Screen(view, enter, address)
