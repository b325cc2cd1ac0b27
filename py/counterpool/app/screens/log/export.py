"""The rolls that the log's filter lets through, as a file."""

from collections.abc import Callable
from enum import StrEnum
from fractions import Fraction
from typing import NamedTuple

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.files import Download
from counterpool.app.runtime.jobs import Task
from counterpool.app.runtime.ui import Ui
from counterpool.app.screens.log.filters import LogState
from counterpool.app.storage.library import Library
from counterpool.app.storage.whole_log import WholeLog
from counterpool.formats.markup.languages import MARKUPS
from counterpool.formats.markup.spreadsheet import UTF_8_MARK, head_line, row_line
from counterpool.formats.repeated_rolls import SETUPS_REMEMBERED
from counterpool.formats.typed import write_throws
from counterpool.lab.charts import Cell, DataTable
from counterpool.play.campaign.visibility import PublicRoll
from counterpool.play.table.roll import Roll
from counterpool.play.table.setup import Setup
from counterpool.words import results, rolls
from counterpool.words.numbers import count
from counterpool.words.setups import outcome_name, rules_name, setup_line

COLUMNS = (
    "Time",
    "Game",
    "Character",
    "Roll",
    "Pools",
    "Dice",
    "Outcome",
    "Margin",
    "Dominant",
    "Chance of success",
    "Source",
    "Note",
    "Flags",
)
CHANCES = (COLUMNS.index("Chance of success"),)


class LogFormat(StrEnum):
    CSV = "csv"
    MARKDOWN = "md"


class _Layout(NamedTuple):
    mime: str
    head: str
    line: Callable[[list[Cell]], str]


class _Descriptions:
    """The cells that follow from a set-up alone. Rolls that were read together share one, and so these too."""

    def __init__(self) -> None:
        self._by_setup: dict[int, tuple[Setup, tuple[str, str, Fraction | None]]] = {}

    def of(self, roll: Roll) -> tuple[str, str, Fraction | None]:
        setup = roll.setup
        if roll.missing:
            return rules_name(setup), "", None
        if id(setup) not in self._by_setup:
            if len(self._by_setup) == SETUPS_REMEMBERED:
                self._by_setup.clear()
            self._by_setup[id(setup)] = setup, (rules_name(setup), setup_line(setup), setup.quick_success)
        return self._by_setup[id(setup)][1]


@action
def download(ui: Ui, library: Library, format: LogFormat, own_copy: bool = False) -> None:
    ui.jobs.begin("export", _export(ui, library, format, is_own_copy=own_copy), can_wait=True)


def _export(ui: Ui, library: Library, kind: LogFormat, *, is_own_copy: bool) -> Task[None]:
    layout, wanted = _layout(kind), ui.memory(LogState).filter
    is_filtered, public = any(wanted), library.public
    lines: dict[str, str] = {}
    described = _Descriptions()

    def take(subject: str, roll: Roll | None) -> None:
        if roll is None or (is_filtered and not wanted.matches(roll)):
            lines.pop(subject, None)
        else:
            lines[subject] = layout.line(_row(PublicRoll(roll) if is_own_copy else public.roll(roll), described))

    log = WholeLog(library.store, take)
    yield from log.read()
    file = Download(f"counterpool-log{'-own-copy' * is_own_copy}-{ui.now()[:10]}.{kind}", layout.mime)
    yield from file.write([layout.head, *map(lines.__getitem__, log.in_order(lines))])
    yield from file.finish()
    message = f"Exported {count(len(lines), 'roll')}."
    if log.unreadable:
        message += f" {len(log.unreadable):,} that cannot be read are left out; a backup holds them."
    ui.say(message)


def _layout(kind: LogFormat) -> _Layout:
    if kind is LogFormat.CSV:
        return _Layout("text/csv", UTF_8_MARK + head_line(COLUMNS, CHANCES), lambda row: row_line(row, CHANCES))
    markdown = MARKUPS["markdown"]
    head = markdown.table(DataTable("Roll log", COLUMNS, [])) + "\n"
    return _Layout("text/markdown", head, lambda row: markdown.table_row(row) + "\n")


def _row(roll: PublicRoll, described: _Descriptions) -> list[Cell]:
    setup, is_whole = roll.setup, not roll.missing
    game, pools, chance = described.of(roll)
    return [
        roll.time,
        game,
        setup.who,
        setup.name,
        pools if is_whole else rolls.detail(roll) if roll.throws else "Hidden",
        write_throws(roll),
        _outcome(roll),
        roll.margin if roll.game.has_margin or setup.is_notation else None,
        roll.dominant.name if roll.dominant else "",
        chance,
        rolls.SOURCES[roll.source],
        roll.note,
        ", ".join(name for _, name in results.raised(roll.result)) if roll.throws else "",
    ]


def _outcome(roll: Roll) -> str:
    if roll.total:
        return (roll.total.outcome or "").capitalize() if len(roll.total.results) == 1 else rolls.headline(roll)
    return outcome_name(roll.setup, roll.outcome) if roll.outcome else ""
