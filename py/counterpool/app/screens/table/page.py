"""The table's screen."""

from dataclasses import dataclass
from typing import NamedTuple

from markupsafe import Markup

from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.ui import Screen, Ui
from counterpool.app.screens.components import (
    debts,
    notation,
    pool_controls,
    share_payload,
    sheet_tracks,
    summary_cards,
)
from counterpool.app.screens.components.choices import Option
from counterpool.app.screens.components.dice import RollDisplay
from counterpool.app.screens.components.readiness import Readiness, readiness
from counterpool.app.screens.table import balance, odds_card, result, tray, who
from counterpool.app.services import opening_links
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.services.live_connection import LiveConnection
from counterpool.app.services.settler import Settler
from counterpool.app.storage.library import Library
from counterpool.app.sync.player_links import PlayerLinks
from counterpool.formats.catalog import founding_games
from counterpool.formats.links import link_content, packed, plain
from counterpool.play.campaign.shared import Challenge
from counterpool.play.campaign.visibility import PublicSetup
from counterpool.play.table import derive, terms
from counterpool.play.table.parts import BARE_NUMBERS, RolledHere, Table
from counterpool.play.table.setup import Setup
from counterpool.validation.errors import CounterpoolError
from counterpool.words import primer
from counterpool.words.setups import owner_name
from counterpool.words.talents import bonus_name

AT_THE_TABLE = 8
SIDES = {RolledHere.BOTH: "Both sides", RolledHere.PLAYER_ONLY: "Player", RolledHere.OPPOSITION_ONLY: "Game master"}


class BannerPiece(NamedTuple):
    text: str
    is_name: bool = False


class Banner(NamedTuple):
    """A line about the set-up. Its button either closes it or has a text."""

    pieces: tuple[BannerPiece, ...]
    do: str
    label: str
    closes: bool = True


class Sphere(NamedTuple):
    name: str
    stats: list[Option]


class StatGrid(NamedTuple):
    colour: str
    kinds: list[str]
    spheres: list[Sphere]


class TableOptions(NamedTuple):
    """The options below the fold. Each is empty or None where it does not apply."""

    stats: StatGrid | None
    owners: list[Option]
    has_terms: bool
    sides: dict[RolledHere, str]
    side: RolledHere
    name: str | None
    bonus: int | None
    bonus_name: str
    saves_for: str
    shows_odds: bool


@dataclass
class LastLink:
    setup: Setup | None = None
    payload: share_payload.SharePayload | None = None


@dataclass(frozen=True)
class TableView(View):
    template = "screens/table/page.html"
    game_id: str
    game_name: str
    about: str
    rules_page: str
    is_guest: bool
    who: who.WhoRow
    banner: Banner | None
    title: str
    pools: pool_controls.PoolControls
    odds_card: Markup
    usual_dice: tuple[str, ...]
    notation: notation.NotationPanel | None
    owed: debts.DebtOffers
    result: result.ResultPanel | None
    extras: TableOptions
    readiness: Readiness
    picked_up: list[tray.TrayPool]  # until there is a result
    die_size: int
    latest: list[RollDisplay]
    balance: balance.Balance | None
    roller_id: str
    tracks: list[sheet_tracks.ShownTrack]  # the roller's
    shareable: share_payload.SharePayload | None
    summaries: list[summary_cards.MemberSummary]  # for a wide screen
    is_wide: bool
    is_called: bool
    feed: Markup


def view(
    ui: Ui,
    library: Library,
    current: CurrentTable,
    connection: LiveConnection,
    settler: Settler,
    player_links: PlayerLinks,
) -> TableView:
    table, setup, game = current.table, current.setup, current.game
    is_guest = not library.games.has(game)
    shown = current.roll.id if current.roll else ""

    banner = None if setup.has_own_dice else _banner(table, setup)
    pools, rolled = pool_controls.pools(ui, library, current), result.shown(ui, library, current, player_links)
    picked_up = [] if rolled else tray.pools_to_roll(current)
    return TableView(
        picked_up=picked_up,
        die_size=tray.size_of_dice(rolled.again.display if rolled else None, picked_up, pools),
        latest=tray.latest(ui, library, current) if ui.device.wide else [],
        balance=balance.shown(library, current),
        roller_id=table.roller_id,
        tracks=sheet_tracks.shown(current.sheet, game) if current.sheet else [],
        shareable=_shareable(ui, library, current),
        summaries=_party_summaries(library, current) if ui.device.wide else [],
        is_wide=ui.device.wide,
        game_id=game.id,
        game_name=game.name,
        about=_about(setup),
        notation=notation.panel(ui, library, current, setup.notation) if setup.notation else None,
        usual_dice=notation.USUAL_DICE,
        rules_page=f"rules-{game.id}.html" if game.id in founding_games() and not is_guest else "",
        is_guest=is_guest,
        who=who.shown(library, current),
        banner=banner,
        title="" if banner or setup.challenge or table.scene else _title(table),
        pools=pools,
        odds_card=odds_card.html(ui, pools.odds) if pools.odds else Markup(),
        owed=debts.in_the_campaign(ui, library, current, but_roll=shown),
        result=rolled,
        extras=_extras(library, table, setup),
        readiness=readiness(ui.device),
        is_called=bool(table.opposition.call and current.membership),
        feed=_feed(ui, library, current, connection, settler),
    )


def _about(setup: Setup) -> str:
    if setup.named_roll and (setup.named_roll.meaning or setup.has_own_dice):
        return setup.named_roll.meaning
    return "" if setup.is_notation else primer.aim(setup.game)


def _shareable(ui: Ui, library: Library, current: CurrentTable) -> share_payload.SharePayload | None:
    """The set-up's link, which is made again only when the set-up changes."""
    try:
        setup, last = share_payload.setup_to_share(current), ui.memory(LastLink)
    except CounterpoolError:
        return None
    if setup != last.setup:
        last.setup, last.payload = setup, share_payload.ready(ui, library, setup)
    return last.payload


def _party_summaries(library: Library, current: CurrentTable) -> list[summary_cards.MemberSummary]:
    game, sheets = current.table.rules.shown, library.sheets(current.party_ids[:AT_THE_TABLE])
    return [
        summary_cards.member_summary(summary_cards.member_of(library, key, sheet, game), game)
        for key, sheet in sheets.items()
    ]


def _feed(ui: Ui, library: Library, current: CurrentTable, connection: LiveConnection, settler: Settler) -> Markup:
    if connection.session is None:
        return Markup()
    from counterpool.app.screens.components import live_feed

    return live_feed.at_the_table(ui, library, current, connection, settler)


def enter(ui: Ui, current: CurrentTable, params: plain.Params) -> None:
    tray.come_back(ui)
    if shown := opening_links.result_in(params):
        current.guest_roll = shown


def address(library: Library, current: CurrentTable) -> dict[str, object]:
    shown = {}
    if current.guest_roll:
        shown[plain.RESULT] = link_content.token(library.public.roll(current.guest_roll))
    return _challenge_address(current) | shown


def _challenge_address(current: CurrentTable) -> dict[str, object]:
    """The address of the challenge being faced, so that "open in browser" and a copied address still answer it."""
    table = current.table
    if not table.opposition.challenge or table.has_own_dice:
        return {}
    issued = derive.opposition_alone(table.rules, table.opposition._replace(rival=None))
    return plain.setup_params(current.setup) | {packed.KEY: link_content.token(Challenge(PublicSetup(issued)))}


def _banner(table: Table, setup: Setup) -> Banner | None:
    if setup.rival:
        pieces = (
            BannerPiece("Contest: "),
            _name(setup.who or "you"),
            BannerPiece(" against "),
            _name(setup.rival),
            BannerPiece("."),
        )
        return Banner(pieces, "table.participants.end_contest", "End the contest")
    if setup.challenge or table.scene or table.opposition.name:
        return None
    if table.roller_id == BARE_NUMBERS and setup.who and _takes_terms(setup):
        attempt = f" is about to try: {setup.name}." if setup.name else " is about to try."
        return Banner((_name(setup.who), BannerPiece(attempt)), "table.participants.begin", "Join in", closes=False)
    return None


def _takes_terms(setup: Setup) -> bool:
    return setup.game.sheet.has_terms and not setup.has_own_dice


def _name(text: str) -> BannerPiece:
    return BannerPiece(text, is_name=True)


def _title(table: Table) -> str:
    roller = table.roller.name if table.roller_id == BARE_NUMBERS else ""
    return ": ".join(name for name in (roller, table.roller.notation_name or table.circumstances.name) if name)


def _extras(library: Library, table: Table, setup: Setup) -> TableOptions:
    game, has_roller = setup.game, table.side is not RolledHere.OPPOSITION_ONLY
    can_be_secret = derive.can_be_secret(setup)
    has_bonus = (
        game.has_margin and not game.has_own_dice and (table.roller.bonus or not (game.difficulty or setup.challenge))
    )
    owners = []
    if _takes_terms(setup) and table.roller_id != BARE_NUMBERS:
        usual = terms.usual_owner(table, 0)
        owners = [Option(owner, owner_name(owner, setup.who), owner is usual) for owner in terms.possible_owners(table)]
    return TableOptions(
        stats=_stat_grid(setup) if has_roller and table.roller_id == BARE_NUMBERS else None,
        owners=owners,
        has_terms=_takes_terms(setup),
        sides=SIDES if can_be_secret or table.side is not RolledHere.BOTH else {},
        side=table.side,
        name=None if setup.challenge else derive.attempt_of(table),
        bonus=table.roller.bonus if has_bonus and has_roller else None,
        bonus_name=bonus_name(game),
        saves_for=table.roller_id if has_roller else "",
        shows_odds=library.prefs.odds,
    )


def _stat_grid(setup: Setup) -> StatGrid | None:
    if setup.has_own_dice or (group := setup.game.sheet.filling) is None:
        return None
    spheres = []
    for place, sphere in enumerate(group.spheres):
        names = [rating.other_names[place] for rating in group.ratings]
        spheres.append(Sphere(sphere, [Option(name, name, name == setup.stat) for name in names]))
    return StatGrid(setup.game.pool(group.fills).colour, [rating.name for rating in group.ratings], spheres)


SCREEN = Screen(view, enter, address)
