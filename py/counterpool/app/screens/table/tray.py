"""What the tray has besides a result: the dice that are picked up, and the last few rolls."""

from dataclasses import dataclass, field
from typing import NamedTuple

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.jobs import Task
from counterpool.app.screens.parts.dice import Told, tell
from counterpool.app.screens.parts.faces import shape_of
from counterpool.app.screens.parts.sizing import ROOM, die_size
from counterpool.app.screens.table.controls import Pools
from counterpool.app.state import App
from counterpool.app.storage import logbook
from counterpool.play import derive
from counterpool.play.entries import Entry
from counterpool.play.roll import Roll
from counterpool.rules.notation.expression import Notation, dice_in
from counterpool.rules.sizes import picked_up
from counterpool.words import rolls

LATEST = 5
USUAL_ROWS, ROW_HEIGHT = 4, 46
INSTRUCTIONS_HEIGHT = 20  # beyond that of a verdict


class Handful(NamedTuple):
    name: str
    colour: str
    shape: str
    dice: int


class Recent(NamedTuple):
    told: Told
    brief: str


@dataclass
class Lately:
    """The log is read once on coming to the table. After that, each roll that is shown here is simply added."""

    rolls: dict[str, tuple[Roll, Recent]] = field(default_factory=dict)
    visit: int = 0
    was_read: bool = False


def in_hand(app: App) -> list[Handful]:
    setup, game = app.setup, app.setup.game
    if isinstance(game, Notation):
        terms = dice_in(game.expression)
        handfuls = [Handful(f"d{len(dice.faces)}", "blue", shape_of(len(dice.faces)), dice.number) for dice in terms]
    else:
        sizes, here = picked_up(game, setup.sizes), derive.pools_here(app.table)
        handfuls = [Handful(pool.name, pool.colour, shape_of(pool.die), sizes[pool.id]) for pool in here]
    return [handful for handful in handfuls if handful.dice]


def size_of_dice(told: Told | None, handfuls: list[Handful], pools: Pools) -> int:
    """They grow into the room that a game with few controls leaves."""
    rows = len(pools.rows) + 2 * bool(pools.columns) + (pools.difficulty is not None)
    is_plain = not (pools.sheet or pools.challenge or pools.is_compact)
    room = ROOM + (ROW_HEIGHT * min(2, max(0, USUAL_ROWS - rows)) if is_plain else 0)
    if told is None:
        return die_size([handful.dice for handful in handfuls], room - INSTRUCTIONS_HEIGHT)
    return die_size([len(hand.faces) for hand in told.hands], room)


def come_back(app: App) -> None:
    memory = app.memory(Lately)
    memory.visit, memory.was_read = memory.visit + 1, False


def latest(app: App) -> list[Recent]:
    memory = app.memory(Lately)
    found = [] if memory.was_read else app.jobs.want(("latest", memory.visit), lambda: _from_the_log(app)).value
    memory.was_read = found is not None
    shown = [app.ledger.shown.roll] if app.ledger.shown else []
    for roll in (*(found or ()), *shown):
        if roll.id not in memory.rolls or memory.rolls[roll.id][0] is not roll:
            memory.rolls[roll.id] = roll, Recent(tell(roll), rolls.brief(roll))
    memory.rolls = dict(sorted(memory.rolls.items(), reverse=True)[:LATEST])
    return [recent for _, recent in memory.rolls.values()]


def told_of(app: App, roll: Roll) -> Told:
    """The roll on show is drawn at every tap, and worked out only once."""
    known, recent = app.memory(Lately).rolls.get(roll.id, (None, None))
    return recent.told if recent and known is roll else tell(roll)


def _from_the_log(app: App) -> Task[list[Roll]]:
    found: list[Roll] = []

    def take(place: str, entry: Entry) -> bool:
        found.append(entry.roll)
        return len(found) == LATEST

    yield from logbook.scan(app.store, take, most=LATEST)
    return found


@action
def show(app: App, roll: str) -> None:
    app.show_roll(roll)
    app.effects.reveal("result")
