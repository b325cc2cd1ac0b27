"""A scene's rolls as they are drawn, and what the game master can do about each."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.ui import Ui
from counterpool.app.screens.components import debts, marks, second_throws
from counterpool.app.screens.components.dice import RollDisplay, display_of
from counterpool.app.screens.components.marks import ShownMark
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.services.rulings import RulingService
from counterpool.app.storage.library import Library
from counterpool.play.campaign.log_entry import LogEntry
from counterpool.play.campaign.rounds import Rounds
from counterpool.play.campaign.settlement import boxes_as_rolled
from counterpool.play.facts.fact import Marked
from counterpool.play.table.roll import Roll
from counterpool.words import rolls
from counterpool.words.results import raised
from counterpool.words.setups import setup_line
from counterpool.words.times import when


class RollSummary(NamedTuple):
    """A roll in a line or two. `colour` is its dominant pool's."""

    roll: str
    headline: str
    tone: str
    dominant: str
    colour: str
    marks: str  # with any flags
    warnings: list[str]


class LatestResult(NamedTuple):
    """Someone's latest roll, with what is left to settle."""

    summary: RollSummary
    is_earlier: bool  # than the latest round
    display: RollDisplay | None  # where there is room for its dice
    again: str  # the second throws on offer
    held: marks.HeldRoll | None
    owed: list[debts.DebtOffer]


@dataclass(frozen=True)
class RollView(View):
    template = "screens/scenes/roll.html"
    again: second_throws.SecondThrowPanel | None
    line: str = ""
    note: str = ""
    can_strike: bool = False
    held: marks.HeldRoll | None = None
    made: Sequence[ShownMark] = ()
    owed: Sequence[debts.DebtOffer] = ()


class RollDialog:
    def view(self, ui: Ui, library: Library, current: CurrentTable) -> RollView:
        if (entry := current.entry) is None:
            return RollView(None)
        roll, scene = entry.roll, library.campaigns.scene(entry.roll.context.scene)
        source = "came by link" if roll.context.came_by_link else rolls.SOURCES[roll.source]
        line = f"{setup_line(roll.setup)} · {when(roll.time, ui.device.zone)} · {source}"
        can_strike = scene is not None and library.may_rule_on(roll.id) and not entry.is_struck
        return RollView(
            again=second_throws.shown(ui, library, current, roll),
            line=line,
            note=roll.note,
            can_strike=can_strike,
            held=marks.held(library, entry),
            made=marks.marks_of(library, entry),
            owed=debts.of_a_roll(ui, library, current, roll.id),
        )


def summary(library: Library, entry: LogEntry) -> RollSummary:
    roll = entry.roll
    warnings = [f"Not counted: {held.why}"] if (held := marks.held(library, entry)) else []
    if roll.id in library.world.debts:
        warnings.append("Debt")
    flags = [] if roll.missing else [name for _, name in raised(roll.result)]
    return RollSummary(
        roll=roll.id,
        headline=rolls.headline(roll),
        tone="" if roll.succeeded is None else "good" if roll.succeeded else "bad",
        dominant=roll.dominant.name if roll.dominant else "",
        colour=roll.dominant.colour if roll.dominant else "",
        marks=", ".join(filter(None, [*flags, marks.filled_by(library, entry)])),
        warnings=warnings,
    )


def latest(ui: Ui, library: Library, current: CurrentTable, played: Rounds) -> dict[str, LatestResult]:
    """Each roller's last roll."""
    last = {
        roller: (number, entries[-1])
        for number, rolled in played.by_number.items()
        for roller, entries in rolled.items()
    }
    return {
        roller: LatestResult(
            summary=summary(library, entry)._replace(warnings=[]),
            is_earlier=number < played.latest,
            display=display_of(entry.roll) if ui.device.wide else None,
            again=" or ".join(offer.name for offer in second_throws.offers_for(library, entry)),
            held=marks.held(library, entry),
            owed=debts.of_a_roll(ui, library, current, entry.roll.id),
        )
        for roller, (number, entry) in last.items()
    }


@action
def show(ui: Ui, current: CurrentTable, roll: str) -> None:
    current.show_roll(roll)
    ui.dialog = RollDialog()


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
