"""The feed: each roll as it lands, with its dice and how far they can be trusted."""

from dataclasses import dataclass, field

from markupsafe import Markup

from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.routes import Route
from counterpool.app.runtime.ui import Ui
from counterpool.app.screens.components import marks
from counterpool.app.screens.components.dice import RollDisplay, display_of
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.services.live_connection import LiveConnection
from counterpool.app.services.settler import Settler
from counterpool.app.storage.library import Library
from counterpool.app.sync.feed import FeedRoll
from counterpool.app.sync.hidden_dice import awaits_hidden_dice
from counterpool.app.sync.session import Session, session_of
from counterpool.formats.entities import CHARACTER
from counterpool.formats.ids import id_of
from counterpool.play.campaign.log_entry import LogEntry
from counterpool.play.table.witness import Trust
from counterpool.validation.errors import series
from counterpool.words import rolls
from counterpool.words.trust import LABELS, TrustLabel

AT_THE_TABLE = 8


@dataclass(frozen=True)
class ItemView(View):
    """One roll in the feed.

    A roll that was never shown has no `display`. `missing` names the dice that the game master can still throw.

    The page keeps an item until its `version` or `is_public` changes, even from one screen to the next.
    """

    template = "screens/live/item.html"
    id: str
    version: str
    is_public: bool
    who: str
    player: str
    what: str
    label: TrustLabel
    witnesses: str
    display: RollDisplay | None = None
    colour: str = ""  # the character's
    filled: str = ""
    state: str = ""
    missing: str = ""
    knows_the_size: bool = False
    can_reveal: bool = False
    held: marks.HeldRoll | None = None


@dataclass(frozen=True)
class FeedView(View):
    template = "screens/live/feed.html"
    items: list[Markup]
    can_call: bool
    can_assist: bool


@dataclass(frozen=True)
class RenderedRoll:
    version: str
    html: Markup
    line: str  # the same in a few words
    has_secrets: bool = False


@dataclass
class RenderedRolls:
    """A cache of the feed's HTML. A roll's dice are checked and drawn once, and again only when it has a new fact."""

    by_roll: dict[tuple[str, bool], RenderedRoll] = field(default_factory=dict)


def at_the_table(
    ui: Ui,
    library: Library,
    current: CurrentTable,
    connection: LiveConnection,
    settler: Settler,
    most: int = AT_THE_TABLE,
) -> Markup:
    if (session := session_of(current, connection)) is None:
        return Markup()
    membership, items = session.membership, [each.html for each in latest(ui, library, settler, session, most)]
    is_a_player = not membership.is_master
    can_assist = is_a_player and current.game.sheet.has_terms and len(library.memberships.players(membership)) > 1
    return Markup(FeedView(items, membership.is_master and ui.route is Route.TABLE, can_assist).html())


def for_all_to_see(ui: Ui, library: Library, settler: Settler, session: Session, most: int) -> Markup:
    items = [each.html for each in latest(ui, library, settler, session, most, is_public=True)]
    return Markup(FeedView(items, can_call=False, can_assist=False).html())


def latest_line(ui: Ui, library: Library, settler: Settler, session: Session) -> str:
    """The latest roll in one line for the status bar. Anyone may be looking at that, so it has no secrets."""
    newest = latest(ui, library, settler, session, 1)
    if any(drawn.has_secrets for drawn in newest):
        newest = latest(ui, library, settler, session, 1, is_public=True)
    return "".join(drawn.line for drawn in newest)


def latest(
    ui: Ui, library: Library, settler: Settler, session: Session, most: int, *, is_public: bool = False
) -> list[RenderedRoll]:
    memory = ui.memory(RenderedRolls)
    memory.by_roll = {key: drawn for key, drawn in memory.by_roll.items() if key[0] in session.feed.items}
    found: list[RenderedRoll] = []
    party = library.entities.ids_by(CHARACTER, "campaign").get(session.membership.campaign, [])
    names = id_of([library.memberships.players(session.membership), list(map(library.colour, party))])
    for roll_id in session.feed.latest():
        if len(found) == most:
            break
        version, drawn = f"{session.feed.version_of(roll_id)} {names}", memory.by_roll.get((roll_id, is_public))
        if drawn is None or drawn.version != version:
            drawn = _draw(library, settler, session, roll_id, version, is_public=is_public)
            memory.by_roll[roll_id, is_public] = drawn
        if drawn.html:
            found.append(drawn)
    return found


def _draw(
    library: Library, settler: Settler, session: Session, roll_id: str, version: str, *, is_public: bool
) -> RenderedRoll:
    if (landed := session.feed.feed_roll(roll_id, is_public=is_public)) is None:
        return RenderedRoll(version, Markup(), "")
    membership, entry = session.membership, landed.entry
    player = library.memberships.name_of(landed.roller, membership)
    witnesses = [library.memberships.name_of(person, membership) for person in landed.witnessed.witnesses]
    seen_by = series(witnesses) if landed.witnessed.trust is Trust.WITNESSED else ""
    if entry is None:
        item = ItemView(
            roll_id, version, is_public, player, "", landed.witnessed.attempt, LABELS[landed.witnessed.trust], seen_by
        )
        return RenderedRoll(version, Markup(item.html()), f"{player}: a roll that was never shown")

    roll, is_run_here = entry.roll, membership.is_master and not is_public
    who, is_waiting = roll.setup.who or player, awaits_hidden_dice(roll)
    item = ItemView(
        id=roll_id,
        version=version,
        is_public=is_public,
        who=who,
        player="" if player == who else player,
        what=roll.setup.name or (roll.setup.notation.name if roll.setup.notation else ""),
        label=LABELS[landed.witnessed.trust],
        witnesses=seen_by,
        display=display_of(roll),
        colour=library.colour(roll.character),
        filled=marks.filled_by(library, entry),
        held=None if is_public else marks.held(library, entry),
        state=_state(entry, landed),
        missing=series(pool.name for pool in roll.missing) if is_waiting and is_run_here else "",
        knows_the_size=settler.foe_of(roll) is not None,
        can_reveal=is_run_here and landed.has_hidden_dice,
    )
    line = " · ".join(filter(None, [f"{who}: {rolls.headline(roll)}", rolls.dominance(roll)]))
    return RenderedRoll(version, Markup(item.html()), line, landed.has_secrets)


def _state(entry: LogEntry, landed: FeedRoll) -> str:
    if entry.is_struck:
        return "Struck out."
    if landed.is_private:
        return "Only on this phone."
    if awaits_hidden_dice(entry.roll):
        return "Waiting for the game master’s hidden dice."
    return "The game master’s dice are hidden, and have no witness." if entry.roll.missing else ""
