"""Browsing the log."""

from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.jobs import Job, Task
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.routes import Route
from counterpool.app.screens.components.choices import game_names
from counterpool.app.screens.components.dice import RollDisplay, display_of
from counterpool.app.screens.log.filters import Browsing, Dice, Ending, Filter, each_roll
from counterpool.app.state import App, Screen
from counterpool.app.storage.logbook import Scanned
from counterpool.formats.links.plain import Params
from counterpool.play.table.roll import Roll
from counterpool.validation import checks
from counterpool.words.numbers import count
from counterpool.words.rolls import SOURCES
from counterpool.words.times import when

ON_A_PAGE = 25
ENDINGS = {Ending.ANY: "Any", Ending.SUCCESS: "Successes", Ending.FAILURE: "Failures"}
DICE = {Dice.ANY: "Any", Dice.ROLLED: "Rolled here", Dice.TYPED: "Typed in"}


class Page(NamedTuple):
    rolls: dict[str, Roll]  # by place
    older: str  # the place that the next page starts before, if there is one
    scanned: Scanned


class Line(NamedTuple):
    display: RollDisplay
    time: str
    when: str
    about: str
    source: str
    chance: Fraction | None
    notes: tuple[str, ...]


@dataclass(frozen=True)
class LogView(View):
    template = "screens/log/page.html"
    is_empty: bool
    wanted: Filter
    games: dict[str, str]
    endings: dict[Ending, str]
    sources: dict[Dice, str]
    job: Job[Page]
    export: Job[None] | None
    summary: str
    unreadable: int
    lines: list[Line]
    has_newer: bool
    older: str


def enter(app: App, params: Params) -> None:
    browsing = app.memory(Browsing)
    if browsing.version != app.ledger.version:
        browsing.pages, browsing.version = [], app.ledger.version


def view(app: App) -> LogView:
    browsing = app.memory(Browsing)
    if browsing.filter.game and not app.library.find(browsing.filter.game):
        _narrow(app, browsing.filter._replace(game=""))
    wanted, before = browsing.filter, browsing.pages[-1] if browsing.pages else ""
    job = app.jobs.want(("log", app.ledger.version, wanted, before), lambda: _page(app, wanted, before))
    page = job.value
    return LogView(
        is_empty=page is not None and not page.scanned.total,
        wanted=wanted,
        games={"": "Any"} | game_names(app.library.all_games()),
        endings=ENDINGS,
        sources=DICE,
        job=job,
        export=app.jobs.in_background("export"),
        summary=_summary(app, page, wanted) if page else "",
        unreadable=page.scanned.unreadable if page else 0,
        lines=[_line(app, roll) for roll in page.rolls.values()] if page else [],
        has_newer=bool(browsing.pages),
        older=page.older if page else "",
    )


def _page(app: App, wanted: Filter, before: str) -> Task[Page]:
    rolls: dict[str, Roll] = {}

    def take(place: str, roll: Roll) -> bool:
        rolls[place] = roll
        return len(rolls) > ON_A_PAGE

    scanned = yield from each_roll(app.store, wanted, take, before)
    if len(rolls) <= ON_A_PAGE:
        return Page(rolls, "", scanned)
    rolls.popitem()
    return Page(rolls, list(rolls)[-1], scanned)


def _summary(app: App, page: Page, wanted: Filter) -> str:
    summary = f"{count(page.scanned.total, 'roll')} in the log."
    if not page.rolls:
        return f"{summary} None match: clear a filter."
    if not any(wanted):
        return summary
    matches = app.jobs.want(("matches", app.ledger.version, wanted), lambda: _count_matches(app, wanted)).value
    if matches is None:
        return f"{summary} Counting those that match…"
    return f"{summary} {count(matches, 'matches', 'match')}, and no others are shown or exported."


def _count_matches(app: App, wanted: Filter) -> Task[int]:
    places: list[str] = []
    yield from each_roll(app.store, wanted, lambda place, _: places.append(place))
    return len(places)


def _line(app: App, roll: Roll) -> Line:
    display = display_of(roll)
    return Line(
        display=display,
        time=roll.time,
        when=when(roll.time, app.device.zone),
        about=" · ".join(filter(None, [display.caption, roll.setup.rules.name])),
        source=SOURCES[roll.source],
        chance=roll.setup.quick_success if app.prefs.odds and not roll.missing else None,
        notes=roll.notes[::-1],
    )


@action
def search(app: App, value: str) -> None:
    checks.text(value, "The search")
    _narrow(app, app.memory(Browsing).filter._replace(text=value))


@action
def game(app: App, value: str) -> None:
    _narrow(app, app.memory(Browsing).filter._replace(game=value))


@action
def ending(app: App, value: Ending) -> None:
    _narrow(app, app.memory(Browsing).filter._replace(ending=value))


@action
def dice(app: App, value: Dice) -> None:
    _narrow(app, app.memory(Browsing).filter._replace(dice=value))


@action
def older(app: App, before: str) -> None:
    app.memory(Browsing).pages.append(before)
    app.effects.reveal("rolls")


@action
def newer(app: App) -> None:
    del app.memory(Browsing).pages[-1:]
    app.effects.reveal("rolls")


@action
def reopen(app: App, roll: str) -> None:
    """Show a logged roll at the table again, where it can be explained, noted, completed or shared."""
    app.show_roll(roll)
    app.go(Route.TABLE)
    app.effects.reveal("result")


def _narrow(app: App, wanted: Filter) -> None:
    browsing = app.memory(Browsing)
    browsing.filter, browsing.pages = wanted, []


SCREEN = Screen(view, enter)
