"""A scene's rolls as they are drawn, and what the game master can do about each."""

from dataclasses import dataclass
from typing import NamedTuple

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.rendering import View
from counterpool.app.screens.components import debts, marks
from counterpool.app.screens.components.dice import RollDisplay, display_of
from counterpool.app.screens.components.marks import ConsequenceOffer, Mark
from counterpool.app.screens.scenes import rounds
from counterpool.app.screens.scenes.rounds import RoundRoll, Rounds
from counterpool.app.screens.table import rolling
from counterpool.app.state import App
from counterpool.play.campaign.log_entry import LogEntry
from counterpool.play.facts.fact import Struck
from counterpool.words import rolls
from counterpool.words.numbers import signed
from counterpool.words.setups import setup_line
from counterpool.words.times import when

ROUNDS_AT_FIRST = 12


class Cell(NamedTuple):
    roll: str
    headline: str
    tone: str
    dominant: str
    colour: str
    marks: str
    warnings: list[str]


class Row(NamedTuple):
    number: int
    cells: list[list[Cell]]  # for each roller


class Grid(NamedTuple):
    names: list[str]
    rows: list[Row]  # the latest first
    earlier: int  # rounds that are not shown
    others: list[Cell]


class Result(NamedTuple):
    display: RollDisplay
    who: str
    foe: str  # the id of the opponent that it faced
    filled: str
    warnings: list[str]
    marks: list[Mark]
    price: debts.PriceOffer | None
    pending_consequences: list[ConsequenceOffer]


@dataclass
class Unfolded:
    scene: str = ""
    rounds: int = ROUNDS_AT_FIRST


@dataclass(frozen=True)
class RollView(View):
    template = "screens/scenes/roll.html"
    result: Result | None
    line: str = ""
    note: str = ""
    can_strike: bool = False


class RollDialog:
    def view(self, app: App) -> RollView:
        if (entry := app.ledger.shown) is None:
            return RollView(None)
        roll, scene = entry.roll, app.campaigns.scene(entry.roll.context.scene)
        source = "came by link" if roll.context.is_posted else rolls.SOURCES[roll.source]
        line = f"{setup_line(roll.setup)} · {when(roll.time, app.device.zone)} · {source}"
        can_strike = scene is not None and not scene.is_anothers and not entry.is_struck
        return RollView(_result(app, RoundRoll(entry, is_repeat=False)), line, roll.note, can_strike)


def grid(app: App, scene_id: str, played: Rounds) -> Grid:
    unfolded = app.memory(Unfolded)
    most = unfolded.rounds if unfolded.scene == scene_id else ROUNDS_AT_FIRST
    rows = [
        Row(number, [[_cell(app, each) for each in rolled.get(roller, [])] for roller in played.names])
        for number, rolled in list(played.by_number.items())[-most:]
    ]
    others = [_other(app, entry) for entry in played.others[-most:]]
    return Grid(list(played.names.values()), rows[::-1], len(played.by_number) - len(rows), others[::-1])


def _cell(app: App, round_roll: RoundRoll) -> Cell:
    roll = round_roll.entry.roll
    tone = "" if roll.outcome is None else "good" if roll.outcome.success else "bad"
    return Cell(
        roll=roll.id,
        headline=rolls.headline(roll),
        tone=tone,
        dominant=roll.dominant.name if roll.dominant else "",
        colour=roll.dominant.colour if roll.dominant else "",
        marks=_filled(round_roll.entry),
        warnings=rounds.warnings(app, round_roll) + (["Unsettled"] if app.ledger.world.is_owed(roll.id) else []),
    )


def _filled(entry: LogEntry) -> str:
    """Such as "Clock +2, Heat +1"."""
    return ", ".join(f"{mark.track.name} {signed(mark.boxes)}" for mark in entry.marks.values() if mark.boxes)


def _other(app: App, entry: LogEntry) -> Cell:
    cell, setup = _cell(app, RoundRoll(entry, is_repeat=False)), entry.roll.setup
    return cell._replace(marks=", ".join(filter(None, [setup.who, setup.name or setup.rules.name])))


def latest(app: App, played: Rounds) -> list[Result]:
    rolled = played.by_number.get(played.latest, {})
    return [_result(app, round_roll) for roller in played.names for round_roll in rolled.get(roller, [])]


def _result(app: App, round_roll: RoundRoll) -> Result:
    roll = round_roll.entry.roll
    return Result(
        display=display_of(roll),
        who=roll.setup.who,
        foe=roll.context.foe,
        filled=_filled(round_roll.entry),
        warnings=rounds.warnings(app, round_roll),
        marks=marks.marks_of(app, round_roll.entry),
        price=debts.offer_for(app, roll.id),
        pending_consequences=marks.offers_for(app, roll.id),
    )


@action
def show(app: App, roll: str) -> None:
    app.show_roll(roll)
    app.dialog = RollDialog()


@action
def earlier(app: App) -> None:
    unfolded = app.memory(Unfolded)
    shown = unfolded.rounds if unfolded.scene == app.opened else ROUNDS_AT_FIRST
    unfolded.scene, unfolded.rounds = app.opened, shown + 4 * ROUNDS_AT_FIRST


@action
def strike(app: App) -> None:
    """The roll leaves the story and takes its marks along, where they can still be told from later ones."""
    app.open_dialog(RollDialog)
    roll, entry = rolling.current(app), app.ledger.shown
    made = [mark for mark in entry.marks.values() if mark.boxes] if entry else []
    stuck = [mark for mark in made if not app.marking.can_revise(mark)]
    for mark in made:
        if mark not in stuck:
            app.marking.overrule(mark, 0)
    app.ledger.record(Struck(roll.id))
    app.dialog = None
    left = [f"{mark.track.name} has been set anew since, and stays as it is." for mark in stuck]
    if entry and entry.is_paid:
        left.append("Its price stays paid: Redeem on the sheet gives it back.")
    app.say(" ".join(["Struck that roll out. It stays in the log.", *left]), undo=True)
