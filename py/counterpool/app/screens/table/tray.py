"""What the tray has besides a result: the dice that are picked up, and on a wide screen the last few rolls."""

from dataclasses import dataclass, field
from math import ceil
from typing import NamedTuple

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.jobs import Task
from counterpool.app.runtime.ui import Ui
from counterpool.app.screens.components.dice import RollDisplay, display_of
from counterpool.app.screens.components.faces import notation_shape, shape_of
from counterpool.app.screens.components.pool_controls import PoolControls
from counterpool.app.screens.components.sizing import ROOM, die_size
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.storage import logbook
from counterpool.app.storage.library import Library
from counterpool.notation.expression import dice_in
from counterpool.play.campaign.log_entry import LogEntry
from counterpool.play.table import derive
from counterpool.rules.sizes import picked_up
from counterpool.words.notation import die_name

LATEST = 5
USUAL_ROWS, ROW_HEIGHT = 2, 46
INSTRUCTIONS_HEIGHT = 20  # beyond that of a verdict


class TrayPool(NamedTuple):
    name: str
    colour: str
    shape: str
    dice: int


class CachedRoll(NamedTuple):
    entry: LogEntry
    display: RollDisplay


@dataclass
class RecentRolls:
    """A cache of the latest rolls.

    The roll on show is simply added, and the log is read again only if another changes.
    """

    place: str = ""  # the campaign and the game
    rolls: dict[str, CachedRoll] = field(default_factory=dict)
    changed: set[str] | None = None  # the rolls that have had a new fact since the tray last looked
    reading: int = 0
    was_read: bool = False

    def invalidate(self) -> None:
        self.reading, self.was_read = self.reading + 1, False


def pools_to_roll(current: CurrentTable) -> list[TrayPool]:
    setup, game = current.setup, current.setup.game
    if setup.notation:
        terms = dice_in(setup.notation.expression)
        handfuls = [
            TrayPool(dice.label or die_name(dice), "blue", notation_shape(dice), dice.number * (dice.digits or 1))
            for dice in terms
        ]
    else:
        sizes, here = picked_up(game, setup.sizes), derive.pools_here(current.table)
        handfuls = [TrayPool(pool.name, pool.colour, shape_of(pool.die), sizes[pool.id]) for pool in here]
    return [handful for handful in handfuls if handful.dice]


def size_of_dice(display: RollDisplay | None, handfuls: list[TrayPool], pools: PoolControls) -> int:
    """The size of the tray's dice, which grow into the room that a game with few controls leaves."""
    rows = (
        ceil((len(pools.rows) + (pools.difficulty is not None)) / 2)
        + bool(pools.named and pools.named.rolls)
        + 4 * bool(pools.columns)
    )
    has_few_controls = not (pools.sheet or pools.challenge)
    room = ROOM + (ROW_HEIGHT * min(1, max(0, USUAL_ROWS - rows)) if has_few_controls else 0)
    if display is None:
        return die_size(
            [handful.dice for handful in handfuls],
            room if has_few_controls and not pools.columns else room - INSTRUCTIONS_HEIGHT,
        )
    return die_size([len(pool.faces) for pool in display.hands], room)


def come_back(ui: Ui) -> None:
    ui.memory(RecentRolls).invalidate()


def latest(ui: Ui, library: Library, current: CurrentTable) -> list[RollDisplay]:
    """This person's rolls in the campaign that is being played, but for any that are struck out."""
    memory, shown = ui.memory(RecentRolls), current.entry
    _notice_changes(library, current, memory)
    found = None
    if not memory.was_read:
        found = ui.jobs.want(("latest", memory.reading), lambda: _from_the_log(library, current)).value
    memory.was_read |= found is not None
    held = [kept.entry for kept in memory.rolls.values()] if found is None else found
    entries = {entry.roll.id: entry for entry in (*held, *([shown] if shown else []))}
    wanted = [entry for entry in entries.values() if _is_wanted(library, current, entry)]
    wanted.sort(key=lambda entry: (entry.clock, entry.roll.id), reverse=True)
    memory.rolls = {entry.roll.id: _kept(memory, entry) for entry in wanted[:LATEST]}
    return [kept.display for kept in memory.rolls.values()]


def _notice_changes(library: Library, current: CurrentTable, memory: RecentRolls) -> None:
    if memory.changed is None:
        memory.changed = library.store.ledger.watch_for_changed_rolls()
    campaign_id, shown = current.campaign_id, current.entry
    changed = memory.changed - {shown.roll.id if shown and not shown.is_struck else ""}
    memory.changed.clear()
    place = f"{campaign_id} {current.game.id}"
    if place != memory.place or any(library.memberships.has_rolled(roll_id, campaign_id) for roll_id in changed):
        memory.place = place
        memory.invalidate()


def _is_wanted(library: Library, current: CurrentTable, entry: LogEntry) -> bool:
    is_ours = library.memberships.has_rolled(entry.roll.id, current.campaign_id)
    return is_ours and current.has_roll(entry.roll) and not entry.is_struck


def _kept(memory: RecentRolls, entry: LogEntry) -> CachedRoll:
    known, roll = memory.rolls.get(entry.roll.id), entry.roll
    if known and known.entry.roll is roll:
        return CachedRoll(entry, known.display)
    return CachedRoll(entry, display_of(roll))


def _from_the_log(library: Library, current: CurrentTable) -> Task[list[LogEntry]]:
    found: list[LogEntry] = []

    def take(place: str, entry: LogEntry) -> bool:
        if _is_wanted(library, current, entry):
            found.append(entry)
        return len(found) == LATEST

    yield from library.log.scan(take, most=logbook.FIRST_PAGE)
    return found


@action
def show(ui: Ui, current: CurrentTable, roll: str) -> None:
    current.show_roll(roll)
    ui.effects.reveal("result")
