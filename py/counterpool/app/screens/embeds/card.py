"""`embed.html`: one compact card from a link. It has no storage, so it cannot see or change anyone's saves."""

from dataclasses import dataclass, field, replace
from enum import Enum, StrEnum, auto
from typing import TYPE_CHECKING

from counterpool.app import arrivals
from counterpool.app.runtime.actions import rolling_action
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.routes import Route
from counterpool.app.screens.parts import glances
from counterpool.app.screens.parts.dice import Told, tell
from counterpool.app.screens.parts.skins import skin_of
from counterpool.app.screens.table import again, controls, notation, rolling
from counterpool.app.state import App, Screen
from counterpool.formats.links import packed, parcels, plain
from counterpool.formats.links.parcels import Challenge, SharedCharacter
from counterpool.formats.links.replies import Reply
from counterpool.formats.records import Theme
from counterpool.formats.things import CHARACTER
from counterpool.play.parts import BARE_NUMBERS, Table
from counterpool.play.roll import Roll
from counterpool.play.rules import Rules
from counterpool.play.setup import Setup
from counterpool.play.shared import SharedCampaign, SharedParty, SharedScene
from counterpool.rules import checks
from counterpool.rules.game import Game
from counterpool.rules.notation.expression import Notation
from counterpool.words.summaries import party_name

if TYPE_CHECKING:
    from counterpool.app.screens.lab.answers import Shown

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
    GLANCE = auto()  # at a party or a scene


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
    shared: Told | None = None
    pools: controls.Pools | None = None
    is_locked: bool = False
    can_roll: bool = False
    notation: "notation.InHand | None" = None
    rolled: again.Again | None = None
    reply: str = ""
    scene: glances.SceneCard | None = None
    party: list[glances.Glance] | None = None


def enter(app: App, params: plain.Params) -> None:
    card = app.memory(Card)
    card.kind, card.params = Kind.BROKEN, params
    app.show_roll("")
    app.guest_skin = None
    show = Show(checks.choice(params.get("ui.show", Show.ROLLER), "kind of embed", Show))
    checks.choice(params.get("ui.theme", Theme.AUTO), "theme", Theme)
    card.is_locked = params.get("ui.lock", "0").lower() not in ("0", "false", "no") or show is Show.ODDS
    if params.get("ui.view", "").lower() == Route.LAB:
        from counterpool.app.screens.lab import bench

        bench.enter(app, params)
        card.kind = Kind.FINDING
        return
    if packed.KEY in params:
        parcel = parcels.open_parcel(params[packed.KEY])
        app.guest_skin = skin_of(parcel)
        if isinstance(parcel, SharedParty | SharedScene):
            card.kind, card.glimpsed = Kind.GLANCE, parcel
            return
        _unpack(app, parcel)
    elif plain.has_setup(params):
        arrivals.lay_out_plain(app, params)
    card.as_linked = app.setup
    if app.guest_roll:
        card.kind = Kind.RESULT
    else:
        card.kind = Kind.ODDS if show is Show.ODDS else Kind.ROLLER


def _unpack(app: App, parcel: parcels.Parcel) -> None:
    def table_for(rules: Rules, seat: str = BARE_NUMBERS) -> Table:
        return Table(rules, seat, linked_game=True, linked_setting=True)

    match parcel:
        case Setup():
            arrivals.lay_out(app, parcel)
        case Challenge(setup):
            arrivals.lay_out(app, setup)
        case Roll():
            app.guest_roll = parcel
        case SharedCharacter(rules, sheet):
            app.things.put(CHARACTER, GUEST, replace(sheet, game=rules.game.id))
            app.hand.show(table_for(rules, GUEST))
        case SharedCampaign(game, settings):
            app.hand.show(table_for(Rules(game, settings.setting)))
        case Reply():
            app.guest_roll = parcel.roll
        case Game():
            app.hand.show(table_for(Rules(parcel)))


def address(app: App) -> dict[str, object]:
    return dict(app.memory(Card).params)


def view(app: App) -> CardView:
    card, roll = app.memory(Card), app.roll
    blank = CardView("This embed cannot be shown", app.address(_full_fragment(app, card)))
    if card.kind is Kind.BROKEN:
        return blank
    if card.kind is Kind.FINDING:
        from counterpool.app.screens.lab import answers, bench

        return replace(blank, title=bench.current(app).game.name, answer=answers.shown(app, compact=True))
    if card.kind is Kind.GLANCE and isinstance(shared := card.glimpsed, SharedScene):
        party = glances.party_card(shared.party) or None
        return replace(blank, title=shared.scene.name, scene=glances.scene_card(shared), party=party)
    if card.kind is Kind.GLANCE and isinstance(card.glimpsed, SharedParty):
        return replace(blank, title=party_name(card.glimpsed), party=glances.party_card(card.glimpsed))
    if card.kind is Kind.RESULT and roll:
        return replace(blank, title=roll.game.name, shared=tell(roll))
    setup = app.setup
    is_faced = bool(app.table.opposition.name) and card.kind is Kind.ROLLER  # The reader brings their own dice.
    return replace(
        blank,
        title=setup.name or setup.who or setup.game.name,
        pools=controls.pools(app, locks_opposition=card.is_locked),
        is_locked=card.is_locked and not is_faced,
        can_roll=card.kind is Kind.ROLLER,
        notation=notation.in_hand(app, setup.game) if isinstance(setup.game, Notation) else None,
        rolled=again.shown(app, roll) if roll else None,
        reply=app.address(parcels.fragment(roll)) if roll and roll.setup.challenge else "",
    )


def _full_fragment(app: App, card: Card) -> str:
    """The card's own link or, once the reader has used the card, their dice and their result."""
    if card.kind is Kind.ROLLER and (app.roll or app.setup != card.as_linked):
        shown = f"&{arrivals.RESULT}={parcels.token(app.roll)}" if app.roll else ""
        return parcels.fragment(app.setup) + shown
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
