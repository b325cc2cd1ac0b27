"""`embed.html`: one compact card from a link. It has no storage, so it cannot see or change anyone's saves."""

from dataclasses import dataclass, field, replace
from enum import Enum, StrEnum, auto
from typing import TYPE_CHECKING

from counterpool.app.runtime.actions import action, rolling_action
from counterpool.app.runtime.parts import Parts
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.routes import Route
from counterpool.app.runtime.ui import Screen, Ui
from counterpool.app.screens.components import notation, pool_controls, second_throws, summary_cards
from counterpool.app.screens.components.choices import Option
from counterpool.app.screens.components.dice import RollDisplay, display_of
from counterpool.app.screens.components.sheet_card import SheetCard, sheet_card
from counterpool.app.screens.components.skins import skin_of
from counterpool.app.services import opening_links
from counterpool.app.services.characters import CharacterService
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.services.rolls import RollService
from counterpool.app.storage.library import Library
from counterpool.formats.links import link_content, packed, plain
from counterpool.formats.links.link_content import SharedCharacter
from counterpool.formats.links.replies import Reply
from counterpool.formats.links.stat_blocks import StatBlock, read_block
from counterpool.formats.records import Theme
from counterpool.play.campaign.shared import Challenge, SharedCampaign, SharedParty, SharedScene, SharedTable
from counterpool.play.table import derive, from_link
from counterpool.play.table.parts import BARE_NUMBERS, Table
from counterpool.play.table.roll import Roll
from counterpool.play.table.rules import Rules
from counterpool.play.table.setup import Setup
from counterpool.rules.game import Game
from counterpool.validation import checks
from counterpool.words.summaries import party_name

if TYPE_CHECKING:
    from counterpool.app.screens.components.lab_answers import ShownAnswer
    from counterpool.app.screens.components.table_rows import TableCard

GUEST = "guest"
EMBED_KEYS = ("ui.show", "ui.lock", "ui.theme")


class EmbedMode(StrEnum):
    ROLLER = "roller"
    ODDS = "odds"


class EmbedKind(Enum):
    BROKEN = auto()
    ROLLER = auto()
    ODDS = auto()
    RESULT = auto()
    FINDING = auto()
    RANDOM_TABLE = auto()
    SUMMARY = auto()  # of a party or a scene


@dataclass
class EmbedState:
    kind: EmbedKind = EmbedKind.BROKEN
    is_locked: bool = False
    params: plain.Params = field(default_factory=dict)
    as_linked: Setup | None = None  # before the reader changed anything
    summarised: SharedParty | SharedScene | SharedTable | None = None
    block: StatBlock | None = None  # of an opponent


@dataclass(frozen=True)
class EmbedView(View):
    """An embedded card. The parts that its kind lacks are None."""

    template = "screens/embeds/card.html"
    title: str
    full_address: str

    answer: "ShownAnswer | None" = None
    shared: RollDisplay | None = None
    pools: pool_controls.PoolControls | None = None
    is_locked: bool = False
    can_roll: bool = False
    notation: "notation.NotationPanel | None" = None
    rolled: second_throws.SecondThrowPanel | None = None
    reply: str = ""
    sheet: SheetCard | None = None
    scene: summary_cards.SceneCard | None = None
    party: list[summary_cards.MemberSummary] | None = None
    block: StatBlock | None = None
    foes_rolls: list[Option] | None = None
    random_table: "TableCard | None" = None


def enter(
    ui: Ui, library: Library, current: CurrentTable, character_service: CharacterService, params: plain.Params
) -> None:
    card = ui.memory(EmbedState)
    card.kind, card.params = EmbedKind.BROKEN, params
    current.show_roll("")
    ui.guest_skin = None
    show = EmbedMode(checks.choice(params.get("ui.show", EmbedMode.ROLLER), "kind of embed", EmbedMode))
    checks.choice(params.get("ui.theme", Theme.AUTO), "theme", Theme)
    card.is_locked = params.get("ui.lock", "0").lower() not in ("0", "false", "no") or show is EmbedMode.ODDS
    if params.get("ui.view", "").lower() == Route.LAB:
        from counterpool.app.screens.components import lab_query

        lab_query.enter(ui, library, current, params)
        card.kind = EmbedKind.FINDING
        return
    if packed.KEY in params:
        content = link_content.open_link(params[packed.KEY])
        ui.guest_skin = skin_of(content)
        if isinstance(content, SharedParty | SharedScene):
            card.kind, card.summarised = EmbedKind.SUMMARY, content
            return
        if isinstance(content, SharedTable):
            card.kind, card.summarised = EmbedKind.RANDOM_TABLE, content
            return
        _unpack(current, character_service, content)
    elif plain.has_setup(params):
        opening_links.lay_out_plain(library, current, params)
    card.as_linked = current.setup
    card.block = read_block(params) if current.table.opposition.name else None
    if current.guest_roll:
        card.kind = EmbedKind.RESULT
    else:
        card.kind = EmbedKind.ODDS if show is EmbedMode.ODDS else EmbedKind.ROLLER


def _unpack(current: CurrentTable, character_service: CharacterService, content: link_content.LinkContent) -> None:
    def table_for(rules: Rules, roller_id: str = BARE_NUMBERS) -> Table:
        return Table(rules, roller_id, linked_game=True, linked_setting=True)

    match content:
        case Setup():
            opening_links.lay_out(current, content)
        case Challenge(setup):
            opening_links.lay_out(current, setup)
        case Roll():
            current.guest_roll = content
        case SharedCharacter(rules, sheet):
            character_service.save(GUEST, replace(sheet, game=rules.game.id))
            current.show(table_for(rules, GUEST))
        case SharedCampaign(game, settings):
            current.show(table_for(Rules(game, settings.setting)))
        case Reply():
            current.guest_roll = content.roll
        case Game():
            current.show(table_for(Rules(content)))


def address(ui: Ui) -> dict[str, object]:
    return dict(ui.memory(EmbedState).params)


def view(ui: Ui, library: Library, current: CurrentTable) -> EmbedView:
    card, roll = ui.memory(EmbedState), current.roll
    blank = EmbedView("This embed cannot be shown", ui.address(_full_fragment(ui, library, current, card)))
    if card.kind is EmbedKind.BROKEN:
        return blank
    if card.kind is EmbedKind.FINDING:
        from counterpool.app.screens.components import lab_answers, lab_query

        return replace(
            blank,
            title=lab_query.current_query(ui, library, current).setup.rules.name,
            answer=lab_answers.shown(ui, library, current, compact=True),
        )
    if card.kind is EmbedKind.SUMMARY and isinstance(shared := card.summarised, SharedScene):
        party = summary_cards.party_card(shared.party) or None
        return replace(blank, title=shared.scene.name, scene=summary_cards.scene_card(shared), party=party)
    if card.kind is EmbedKind.SUMMARY and isinstance(card.summarised, SharedParty):
        return replace(blank, title=party_name(card.summarised), party=summary_cards.party_card(card.summarised))
    if card.kind is EmbedKind.RANDOM_TABLE and isinstance(card.summarised, SharedTable):
        from counterpool.app.screens.components.table_rows import guest_card

        shown = guest_card(ui, card.summarised)
        return replace(blank, title=shown.name, random_table=shown)
    if card.kind is EmbedKind.RESULT and roll:
        return replace(blank, title=roll.setup.rules.name, shared=display_of(roll))
    setup = current.setup
    # Against a named opponent, the reader brings their own dice.
    is_faced = bool(current.table.opposition.name) and card.kind is EmbedKind.ROLLER
    return replace(
        blank,
        title=(setup.who if current.sheet else setup.name) or setup.who or setup.rules.name,
        sheet=sheet_card(current.sheet, current.rules.shown) if current.sheet else None,
        pools=pool_controls.pools(ui, library, current, locks_opposition=card.is_locked)._replace(
            push=None, against=None
        ),
        is_locked=card.is_locked and not is_faced,
        block=card.block,
        foes_rolls=_foes_rolls(current, card),
        can_roll=card.kind is EmbedKind.ROLLER,
        notation=notation.panel(ui, library, current, setup.notation) if setup.notation else None,
        rolled=second_throws.shown(ui, library, current, roll) if roll else None,
        reply=ui.address(link_content.fragment(library.public.roll(roll))) if roll and roll.setup.challenge else "",
    )


def _foes_rolls(current: CurrentTable, card: EmbedState) -> list[Option]:
    rolls, faced = card.block.rolls if card.block else [], current.table.opposition.name
    return [Option(roll.name, roll.name, faced == _using(card, roll.name), str(roll.number)) for roll in rolls]


def _using(card: EmbedState, roll_name: str) -> str:
    return f"{card.as_linked.name if card.as_linked else ''} ({roll_name})"[: checks.MAX_NAME]


def _full_fragment(ui: Ui, library: Library, current: CurrentTable, card: EmbedState) -> str:
    """The card's own link or, once the reader has used the card, their dice and their result."""
    if card.kind is EmbedKind.ROLLER and (current.roll or current.setup != card.as_linked):
        shown = ""
        if current.roll:
            shown = f"&{plain.RESULT}={link_content.token(library.public.roll(current.roll))}"
        return link_content.fragment(current.public_setup) + shown
    kept = {key: value for key, value in card.params.items() if key not in EMBED_KEYS}
    return plain.join(kept) if kept else ui.held_link


@rolling_action
def roll(ui: Ui, current: CurrentTable, roll_service: RollService) -> None:
    if ui.memory(EmbedState).kind is EmbedKind.ROLLER:
        notation.roll_the_table(ui, current, roll_service, {})


@action
def use(ui: Ui, current: CurrentTable, value: str) -> None:
    """Face one of the opponent's named rolls or, on a second tap, their usual number again."""
    card, table = ui.memory(EmbedState), current.table
    if not (card.block and card.as_linked):
        return
    faced = from_link.opposition_in(card.as_linked)
    for named in card.block.rolls:
        if named.name == value and table.opposition.name != _using(card, value):
            stronger = derive.opposition_of_strength(table.game, named.number, card.as_linked.opposing_bonus < 0)
            faced = stronger._replace(name=_using(card, value))
    current.set(table.against(faced))


@rolling_action
def wake(ui: Ui, parts: Parts, current: CurrentTable, roll_service: RollService) -> None:
    """Handle the first tap on a card. It rolls, unless the reader has a sheet to choose from or their dice to set."""
    card = ui.memory(EmbedState)
    if card.kind is EmbedKind.RANDOM_TABLE and isinstance(card.summarised, SharedTable):
        from counterpool.app.screens.components import table_rows

        table_rows.guest_card(ui, card.summarised)
        parts.call(table_rows.roll)
    elif current.sheet is None and not (card.block and not current.table.opposition.challenge):
        roll(ui, current, roll_service)


SCREEN = Screen(view, enter, address)
