"""A scene's rolls as they are drawn, and what the game master can do about each."""

from dataclasses import dataclass
from typing import NamedTuple

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.ui import Ui
from counterpool.app.screens.components import debts, marks
from counterpool.app.screens.components.dice import RollDisplay, display_of
from counterpool.app.screens.components.marks import ShownMark
from counterpool.app.screens.scenes import rounds
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.services.rulings import RulingService
from counterpool.app.storage.library import Library
from counterpool.play.campaign.log_entry import LogEntry
from counterpool.play.campaign.rounds import Rounds
from counterpool.play.campaign.settlement import boxes_as_rolled
from counterpool.play.facts.fact import Marked
from counterpool.play.table.roll import Roll
from counterpool.words import rolls
from counterpool.words.setups import setup_line
from counterpool.words.times import when

ROUNDS_AT_FIRST = 12


class RoundCell(NamedTuple):
    roll: str
    headline: str
    tone: str
    dominant: str
    colour: str
    marks: str
    warnings: list[str]


class RoundRow(NamedTuple):
    number: int
    cells: list[list[RoundCell]]  # for each roller


class RoundGrid(NamedTuple):
    names: list[str]
    rows: list[RoundRow]  # the latest first
    earlier: int  # rounds that are not shown
    others: list[RoundCell]


class RollDetails(NamedTuple):
    display: RollDisplay
    who: str
    foe: str  # the id of the opponent that it faced
    filled: str
    held: marks.HeldRoll | None
    marks: list[ShownMark]
    owed: list[debts.DebtOffer]


@dataclass
class RoundsShown:
    scene: str = ""
    rounds: int = ROUNDS_AT_FIRST


@dataclass(frozen=True)
class RollView(View):
    template = "screens/scenes/roll.html"
    result: RollDetails | None
    line: str = ""
    note: str = ""
    can_strike: bool = False


class RollDialog:
    def view(self, ui: Ui, library: Library, current: CurrentTable) -> RollView:
        if (entry := current.entry) is None:
            return RollView(None)
        roll, scene = entry.roll, library.campaigns.scene(entry.roll.context.scene)
        source = "came by link" if roll.context.came_by_link else rolls.SOURCES[roll.source]
        line = f"{setup_line(roll.setup)} · {when(roll.time, ui.device.zone)} · {source}"
        can_strike = scene is not None and library.may_rule_on(roll.id) and not entry.is_struck
        return RollView(_result(ui, library, current, entry), line, roll.note, can_strike)


def grid(ui: Ui, library: Library, scene_id: str, played: Rounds) -> RoundGrid:
    unfolded = ui.memory(RoundsShown)
    most = unfolded.rounds if unfolded.scene == scene_id else ROUNDS_AT_FIRST
    rows = [
        RoundRow(number, [[_cell(library, each) for each in rolled.get(roller, [])] for roller in played.rollers])
        for number, rolled in list(played.by_number.items())[-most:]
    ]
    others = [_other(library, entry) for entry in played.others[-most:]]
    names = list(rounds.names(library, played).values())
    return RoundGrid(names, rows[::-1], len(played.by_number) - len(rows), others[::-1])


def _cell(library: Library, entry: LogEntry) -> RoundCell:
    roll = entry.roll
    tone = "" if roll.succeeded is None else "good" if roll.succeeded else "bad"
    warnings = [f"Not counted: {held.why}"] if (held := marks.held(library, entry)) else []
    if roll.id in library.world.debts:
        warnings.append("Debt")
    return RoundCell(
        roll=roll.id,
        headline=rolls.headline(roll),
        tone=tone,
        dominant=roll.dominant.name if roll.dominant else "",
        colour=roll.dominant.colour if roll.dominant else "",
        marks=marks.filled_by(entry),
        warnings=warnings,
    )


def _other(library: Library, entry: LogEntry) -> RoundCell:
    cell, setup = _cell(library, entry), entry.roll.setup
    return cell._replace(marks=", ".join(filter(None, [setup.who, setup.name or setup.rules.name])))


def latest(ui: Ui, library: Library, current: CurrentTable, played: Rounds) -> list[RollDetails]:
    rolled = played.by_number.get(played.latest, {})
    return [_result(ui, library, current, entry) for roller in played.rollers for entry in rolled.get(roller, [])]


def _result(ui: Ui, library: Library, current: CurrentTable, entry: LogEntry) -> RollDetails:
    roll = entry.roll
    return RollDetails(
        display=display_of(roll),
        who=roll.setup.who,
        foe=roll.context.foe,
        filled=marks.filled_by(entry),
        held=marks.held(library, entry),
        marks=marks.marks_of(library, entry),
        owed=debts.of_a_roll(ui, library, current, roll.id),
    )


@action
def show(ui: Ui, current: CurrentTable, roll: str) -> None:
    current.show_roll(roll)
    ui.dialog = RollDialog()


@action
def earlier(ui: Ui) -> None:
    unfolded = ui.memory(RoundsShown)
    shown = unfolded.rounds if unfolded.scene == ui.opened else ROUNDS_AT_FIRST
    unfolded.scene, unfolded.rounds = ui.opened, shown + 4 * ROUNDS_AT_FIRST


@action
def strike(ui: Ui, library: Library, current: CurrentTable, ruling_service: RulingService) -> None:
    """Take the roll on show out of the story. Settlement then gives back whatever it still can."""
    ui.need_dialog(RollDialog)
    roll, entry = current.need_roll(), current.entry
    left = [
        f"{mark.track.name} has been set anew since, and stays as it is."
        for mark in (entry.marks.values() if entry else ())
        if _cannot_be_given_back(library, roll, mark)
    ]
    ruling_service.strike(roll.id)
    ui.dialog = None
    ui.say(" ".join(["Struck that roll out. It stays in the log.", *left]), undo=True)


def _cannot_be_given_back(library: Library, roll: Roll, mark: Marked) -> bool:
    """Whether a track was set after a roll marked it: by hand, or by a sheet's link that came before the reply."""
    if mark.boxes:
        return not library.can_revise(mark)
    return roll.context.came_by_link and mark.by_hand and bool(boxes_as_rolled(roll, mark.cause))
