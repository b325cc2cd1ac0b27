"""The rolls that the log's filter lets through, as a file."""

from collections.abc import Callable
from enum import StrEnum
from typing import NamedTuple

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.files import Download
from counterpool.app.runtime.jobs import Task
from counterpool.app.runtime.ui import Ui
from counterpool.app.screens.log.filters import LogState, each_roll
from counterpool.app.storage.library import Library
from counterpool.formats.markup.languages import MARKUPS
from counterpool.formats.markup.spreadsheet import UTF_8_MARK, head_line, row_line
from counterpool.formats.typed import write_throws
from counterpool.lab.charts import Cell, DataTable
from counterpool.play.campaign.visibility import PublicRoll
from counterpool.play.table.roll import Roll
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


@action
def download(ui: Ui, library: Library, format: LogFormat, own_copy: bool = False) -> None:
    ui.jobs.begin("export", _export(ui, library, format, is_own_copy=own_copy), can_wait=True)


def _export(ui: Ui, library: Library, kind: LogFormat, *, is_own_copy: bool) -> Task[None]:
    layout = _layout(kind)
    lines: list[str] = []

    def add(place: str, roll: Roll) -> None:
        lines.append(layout.line(_row(PublicRoll(roll) if is_own_copy else library.public.roll(roll))))

    scanned = yield from each_roll(library, ui.memory(LogState).filter, add)
    file = Download(f"counterpool-log{'-own-copy' * is_own_copy}-{ui.now()[:10]}.{kind}", layout.mime)
    yield from file.write([layout.head, *reversed(lines)])
    yield from file.finish()
    message = f"Exported {count(len(lines), 'roll')}."
    if scanned.unreadable:
        message += f" {scanned.unreadable:,} that cannot be read are left out; a backup holds them."
    ui.say(message)


def _layout(kind: LogFormat) -> _Layout:
    if kind is LogFormat.CSV:
        return _Layout("text/csv", UTF_8_MARK + head_line(COLUMNS, CHANCES), lambda row: row_line(row, CHANCES))
    markdown = MARKUPS["markdown"]
    head = markdown.table(DataTable("Roll log", COLUMNS, [])) + "\n"
    return _Layout("text/markdown", head, lambda row: markdown.table_row(row) + "\n")


def _row(roll: PublicRoll) -> list[Cell]:
    setup, is_whole = roll.setup, not roll.missing
    return [
        roll.time,
        rules_name(setup),
        setup.who,
        setup.name,
        setup_line(setup) if is_whole else rolls.detail(roll) if roll.throws else "Hidden",
        write_throws(roll),
        _outcome(roll),
        roll.margin if roll.game.has_margin or setup.is_notation else None,
        roll.dominant.name if roll.dominant else "",
        setup.quick_success if is_whole else None,
        rolls.SOURCES[roll.source],
        roll.note,
        ", ".join(name for _, name in results.raised(roll.result)) if roll.throws else "",
    ]


def _outcome(roll: Roll) -> str:
    if roll.total:
        return (roll.total.outcome or "").capitalize() if len(roll.total.results) == 1 else rolls.headline(roll)
    return outcome_name(roll.setup, roll.outcome) if roll.outcome else ""
