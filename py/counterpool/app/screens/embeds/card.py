"""`embed.html`: one compact card from a link. It has no storage, so it cannot see or change anyone's saves."""

from dataclasses import dataclass, field, replace
from enum import Enum, StrEnum, auto
from typing import TYPE_CHECKING

from counterpool.app.runtime.actions import rolling_action
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.routes import Route
from counterpool.app.screens.components import notation, pool_controls, second_throws, summary_cards
from counterpool.app.screens.components.dice import RollDisplay, display_of
from counterpool.app.screens.components.skins import skin_of
from counterpool.app.screens.table import rolling
from counterpool.app.services import opening_links
from counterpool.app.state import App, Screen
from counterpool.formats.entities import CHARACTER
from counterpool.formats.links import link_content, packed, plain
from counterpool.formats.links.link_content import Challenge, SharedCharacter
from counterpool.formats.links.replies import Reply
from counterpool.formats.records import Theme
from counterpool.play.campaign.shared import SharedCampaign, SharedParty, SharedScene
from counterpool.play.table.parts import BARE_NUMBERS, Table
from counterpool.play.table.roll import Roll
from counterpool.play.table.rules import Rules
from counterpool.play.table.setup import Setup
from counterpool.rules.game import Game
from counterpool.validation import checks
from counterpool.words.summaries import party_name

if TYPE_CHECKING:
    from counterpool.app.screens.components.lab_answers import Shown

GUEST = "guest"
EMBED_KEYS = ("ui.show", "ui.lock", "ui.theme")


class Show(StrEnum):
    ROLLER = "roller"
    ODDS = "odds"


class Kind(Enum):
    BROKEN = auto()
    ROLLER = auto()
    ODDS = auto()
    RESULT = auto()
    FINDING = auto()
    SUMMARY = auto()  # at a party or a scene


@dataclass
class Card:
    kind: Kind = Kind.BROKEN
    is_locked: bool = False
    params: plain.Params = field(default_factory=dict)
    as_linked: Setup | None = None  # before the reader changed anything
    glimpsed: SharedParty | SharedScene | None = None


@dataclass(frozen=True)
class CardView(View):
    """The parts that this kind of card lacks are None."""

    template = "screens/embeds/card.html"
    title: str
    full_address: str

    answer: "Shown | None" = None
    shared: RollDisplay | None = None
    pools: pool_controls.Pools | None = None
    is_locked: bool = False
    can_roll: bool = False
    notation: "notation.NotationPanel | None" = None
    rolled: second_throws.Again | None = None
    reply: str = ""
    scene: summary_cards.SceneCard | None = None
    party: list[summary_cards.MemberSummary] | None = None


def enter(app: App, params: plain.Params) -> None:
    card = app.memory(Card)
    card.kind, card.params = Kind.BROKEN, params
    app.show_roll("")
    app.guest_skin = None
    show = Show(checks.choice(params.get("ui.show", Show.ROLLER), "kind of embed", Show))
    checks.choice(params.get("ui.theme", Theme.AUTO), "theme", Theme)
    card.is_locked = params.get("ui.lock", "0").lower() not in ("0", "false", "no") or show is Show.ODDS
    if params.get("ui.view", "").lower() == Route.LAB:
        from counterpool.app.screens.components import lab_query

        lab_query.enter(app, params)
        card.kind = Kind.FINDING
        return
    if packed.KEY in params:
        content = link_content.open_link(params[packed.KEY])
        app.guest_skin = skin_of(content)
        if isinstance(content, SharedParty | SharedScene):
            card.kind, card.glimpsed = Kind.SUMMARY, content
            return
        _unpack(app, content)
    elif plain.has_setup(params):
        opening_links.lay_out_plain(app, params)
    card.as_linked = app.setup
    if app.guest_roll:
        card.kind = Kind.RESULT
    else:
        card.kind = Kind.ODDS if show is Show.ODDS else Kind.ROLLER


def _unpack(app: App, content: link_content.LinkContent) -> None:
    def table_for(rules: Rules, roller_id: str = BARE_NUMBERS) -> Table:
        return Table(rules, roller_id, linked_game=True, linked_setting=True)

    match content:
        case Setup():
            opening_links.lay_out(app, content)
        case Challenge(setup):
            opening_links.lay_out(app, setup)
        case Roll():
            app.guest_roll = content
        case SharedCharacter(rules, sheet):
            app.entities.put(CHARACTER, GUEST, replace(sheet, game=rules.game.id))
            app.hand.show(table_for(rules, GUEST))
        case SharedCampaign(game, settings):
            app.hand.show(table_for(Rules(game, settings.setting)))
        case Reply():
            app.guest_roll = content.roll
        case Game():
            app.hand.show(table_for(Rules(content)))


def address(app: App) -> dict[str, object]:
    return dict(app.memory(Card).params)


def view(app: App) -> CardView:
    card, roll = app.memory(Card), app.roll
    blank = CardView("This embed cannot be shown", app.address(_full_fragment(app, card)))
    if card.kind is Kind.BROKEN:
        return blank
    if card.kind is Kind.FINDING:
        from counterpool.app.screens.components import lab_answers, lab_query

        return replace(
            blank, title=lab_query.current(app).setup.rules.name, answer=lab_answers.shown(app, compact=True)
        )
    if card.kind is Kind.SUMMARY and isinstance(shared := card.glimpsed, SharedScene):
        party = summary_cards.party_card(shared.party) or None
        return replace(blank, title=shared.scene.name, scene=summary_cards.scene_card(shared), party=party)
    if card.kind is Kind.SUMMARY and isinstance(card.glimpsed, SharedParty):
        return replace(blank, title=party_name(card.glimpsed), party=summary_cards.party_card(card.glimpsed))
    if card.kind is Kind.RESULT and roll:
        return replace(blank, title=roll.setup.rules.name, shared=display_of(roll))
    setup = app.setup
    is_faced = bool(app.table.opposition.name) and card.kind is Kind.ROLLER  # The reader brings their own dice.
    return replace(
        blank,
        title=setup.name or setup.who or setup.rules.name,
        pools=pool_controls.pools(app, locks_opposition=card.is_locked),
        is_locked=card.is_locked and not is_faced,
        can_roll=card.kind is Kind.ROLLER,
        notation=notation.in_hand(app, setup.notation) if setup.notation else None,
        rolled=second_throws.shown(app, roll) if roll else None,
        reply=app.address(link_content.fragment(roll)) if roll and roll.setup.challenge else "",
    )


def _full_fragment(app: App, card: Card) -> str:
    """The card's own link or, once the reader has used the card, their dice and their result."""
    if card.kind is Kind.ROLLER and (app.roll or app.setup != card.as_linked):
        shown = f"&{opening_links.RESULT}={link_content.token(app.roll)}" if app.roll else ""
        return link_content.fragment(app.setup) + shown
    kept = {key: value for key, value in card.params.items() if key not in EMBED_KEYS}
    return plain.join(kept) if kept else app.held_link


@rolling_action
def roll(app: App) -> None:
    if app.memory(Card).kind is Kind.ROLLER:
        rolling.throw(app, {})


@rolling_action
def wake(app: App) -> None:
    """The tap on the still card. It rolls, unless the card is a sheet to choose from first."""
    if app.sheet is None:
        roll(app)


SCREEN = Screen(view, enter, address)
