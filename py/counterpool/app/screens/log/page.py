"""Browsing the log."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.jobs import Job, Task
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.routes import Route
from counterpool.app.runtime.ui import Screen, Ui
from counterpool.app.screens.components.choices import game_names
from counterpool.app.screens.components.dice import RollDisplay, display_of
from counterpool.app.screens.log.filters import Filter, LogState, OutcomeFilter, SourceFilter, each_roll
from counterpool.app.screens.log.witnessing import UnshownLine, WitnessTally, tally, unshown_line
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.storage.library import Library
from counterpool.app.storage.logbook import Scanned
from counterpool.formats.links.plain import Params
from counterpool.formats.witnessing import Witnessed
from counterpool.play.campaign.membership import maker_of
from counterpool.play.table.roll import Roll
from counterpool.validation import checks
from counterpool.words.numbers import count
from counterpool.words.rolls import SOURCES
from counterpool.words.setups import rules_name
from counterpool.words.times import when
from counterpool.words.trust import LABELS, TrustLabel

ON_A_PAGE = 25
ENDINGS = {OutcomeFilter.ANY: "Any", OutcomeFilter.SUCCESS: "Successes", OutcomeFilter.FAILURE: "Failures"}
DICE = {SourceFilter.ANY: "Any", SourceFilter.ROLLED: "Rolled here", SourceFilter.TYPED: "Typed in"}


class LogPage(NamedTuple):
    rolls: dict[str, Roll | str]  # by place. One that was never shown has only its id.
    witnessed: dict[str, Witnessed]  # by roll, for those of live tables
    older: str  # the place that the next page starts before, if there is one
    scanned: Scanned


class LogLine(NamedTuple):
    display: RollDisplay
    time: str
    when: str
    about: str
    source: str
    chance: Fraction | None
    notes: tuple[str, ...]
    label: TrustLabel | None


@dataclass(frozen=True)
class LogView(View):
    template = "screens/log/page.html"
    is_empty: bool
    wanted: Filter
    games: dict[str, str]
    endings: dict[OutcomeFilter, str]
    sources: dict[SourceFilter, str]
    job: Job[LogPage]
    export: Job[None] | None
    summary: str
    unreadable: int
    lines: list[LogLine | UnshownLine]
    tally: WitnessTally | None
    has_newer: bool
    older: str


def enter(ui: Ui, library: Library, params: Params) -> None:
    browsing = ui.memory(LogState)
    if browsing.version != library.version:
        browsing.pages, browsing.version = [], library.version


def view(ui: Ui, library: Library, current: CurrentTable) -> LogView:
    browsing = ui.memory(LogState)
    if browsing.filter.game and not library.games.find(browsing.filter.game):
        _narrow(ui, browsing.filter._replace(game=""))
    wanted, before = browsing.filter, browsing.pages[-1] if browsing.pages else ""
    job = ui.jobs.want(("log", library.version, wanted, before), lambda: _page(library, wanted, before))
    page = job.value
    return LogView(
        is_empty=page is not None and not (page.scanned.total or page.rolls),
        wanted=wanted,
        games={"": "Any"} | game_names(library.games.all()),
        endings=ENDINGS,
        sources=DICE,
        job=job,
        export=ui.jobs.in_background("export"),
        summary=_summary(ui, library, page, wanted) if page else "",
        unreadable=page.scanned.unreadable if page else 0,
        lines=list(_lines(ui, library, page)) if page else [],
        tally=tally(ui, library, current),
        has_newer=bool(browsing.pages),
        older=page.older if page else "",
    )


def _page(library: Library, wanted: Filter, before: str) -> Task[LogPage]:
    rolls: dict[str, Roll | str] = {}

    def take(place: str, roll: Roll | str) -> bool:
        rolls[place] = roll
        return len(rolls) > ON_A_PAGE

    scanned = yield from each_roll(library, wanted, take, before, visit_unshown=take)
    if has_older := len(rolls) > ON_A_PAGE:
        rolls.popitem()
    ids = (roll if isinstance(roll, str) else roll.id for roll in rolls.values())
    witnessed = yield from library.log.witnessing(filter(maker_of, ids))
    return LogPage(rolls, witnessed, list(rolls)[-1] if has_older else "", scanned)


def _lines(ui: Ui, library: Library, page: LogPage) -> Iterator[LogLine | UnshownLine]:
    for roll in page.rolls.values():
        if not isinstance(roll, str):
            yield _line(ui, library, roll, page.witnessed.get(roll.id))
        elif (witnessed := page.witnessed.get(roll)) and witnessed.witnesses:
            yield unshown_line(library, roll, witnessed)


def _summary(ui: Ui, library: Library, page: LogPage, wanted: Filter) -> str:
    summary = f"{count(page.scanned.total, 'roll')} in the log."
    if not page.rolls:
        return f"{summary} None match: clear a filter."
    if not any(wanted):
        return summary
    matches = ui.jobs.want(("matches", library.version, wanted), lambda: _count_matches(library, wanted)).value
    if matches is None:
        return f"{summary} Counting those that match…"
    return f"{summary} {count(matches, 'matches', 'match')}, and no others are shown or exported."


def _count_matches(library: Library, wanted: Filter) -> Task[int]:
    places: list[str] = []
    yield from each_roll(library, wanted, lambda place, _: places.append(place))
    return len(places)


def _line(ui: Ui, library: Library, roll: Roll, witnessed: Witnessed | None) -> LogLine:
    display = display_of(roll)
    return LogLine(
        display=display,
        time=roll.time,
        when=when(roll.time, ui.device.zone),
        about=" · ".join(filter(None, [display.caption, rules_name(roll.setup)])),
        source=SOURCES[roll.source],
        chance=roll.setup.quick_success if library.prefs.odds and not roll.missing else None,
        notes=roll.notes[::-1],
        label=LABELS[witnessed.trust] if witnessed else None,
    )


@action
def search(ui: Ui, value: str) -> None:
    checks.text(value, "The search")
    _narrow(ui, ui.memory(LogState).filter._replace(text=value))


@action
def game(ui: Ui, value: str) -> None:
    _narrow(ui, ui.memory(LogState).filter._replace(game=value))


@action
def ending(ui: Ui, value: OutcomeFilter) -> None:
    _narrow(ui, ui.memory(LogState).filter._replace(ending=value))


@action
def dice(ui: Ui, value: SourceFilter) -> None:
    _narrow(ui, ui.memory(LogState).filter._replace(dice=value))


@action
def older(ui: Ui, before: str) -> None:
    ui.memory(LogState).pages.append(before)
    ui.effects.reveal("rolls")


@action
def newer(ui: Ui) -> None:
    del ui.memory(LogState).pages[-1:]
    ui.effects.reveal("rolls")


@action
def reopen(ui: Ui, current: CurrentTable, roll: str) -> None:
    """Show a logged roll at the table again, where it can be explained, noted, completed or shared."""
    current.show_roll(roll)
    ui.go(Route.TABLE)
    ui.effects.reveal("result")


def _narrow(ui: Ui, wanted: Filter) -> None:
    browsing = ui.memory(LogState)
    browsing.filter, browsing.pages = wanted, []


SCREEN = Screen(view, enter)
