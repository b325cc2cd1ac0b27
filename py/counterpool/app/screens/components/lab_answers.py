"""A question's answer, ready to be drawn, for the lab and for an embed."""

from typing import Any, NamedTuple

from counterpool.app.runtime.jobs import Job
from counterpool.app.runtime.ui import Ui
from counterpool.app.screens.components import lab_query
from counterpool.app.screens.components.drawing import Drawing, draw
from counterpool.app.screens.components.tables import ShownTable, tabulate
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.storage.library import Library
from counterpool.formats.links.lab import address_of
from counterpool.lab.charts import DataTable
from counterpool.words.findings.questions import TOPICS

SHORT_TABLE = 14


class LinkedNote(NamedTuple):
    text: str
    address: str


class FoldedTable(NamedTuple):
    """A table that can be folded away. A long one is left out until the work is done, as drawing it would slow that."""

    id: str
    title: str
    is_open: bool
    table: ShownTable | None


class ShownAnswer(NamedTuple):
    job: Job[Any]
    finding: str
    notes: list[LinkedNote]
    charts: list[Drawing]
    tables: list[FoldedTable]
    leads_with_chart: bool = False


def shown(ui: Ui, library: Library, current: CurrentTable, *, compact: bool = False) -> ShownAnswer:
    query = lab_query.with_party(ui, library, current)
    job = lab_query.job_for(ui, query)
    if job.value is None or job.error:
        return ShownAnswer(job, "", [], [], [])
    answer, exact = TOPICS[query.question].to_answer(job.value), lab_query.note(library).exact

    def folded(number: int, grid: DataTable) -> FoldedTable:
        is_short = len(grid.rows) < SHORT_TABLE
        table = tabulate(grid, fractions=exact) if job.done or is_short else None
        is_open = number == 1 and is_short and not compact
        return FoldedTable(f"grid-{number}-{len(grid.head)}", grid.title, is_open, table)

    return ShownAnswer(
        job=job,
        finding=answer.finding,
        notes=[LinkedNote(note.text, address_of(note.chart) if note.chart else "") for note in answer.notes],
        charts=[draw(chart, ui.device.wide and not compact) for chart in answer.charts],
        tables=[folded(number, grid) for number, grid in enumerate(answer.grids, 1)],
        leads_with_chart=answer.leads_with_chart,
    )
