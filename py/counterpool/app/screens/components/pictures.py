"""Cards: a title, a few sentences, and some charts and tables, as one picture that stands alone."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from counterpool.app.runtime.effects import Effects, PageEffect
from counterpool.app.runtime.rendering import View
from counterpool.app.screens.components.drawing import Drawing, draw
from counterpool.lab.charts import DataTable, Heat, Plot
from counterpool.words.cells import cell_text, clipped

LINE = 76
LONGEST_NAME, LONGEST_CELL = 28, 17


class PictureFormat(StrEnum):
    PNG = "png"
    SVG = "svg"


class PlacedTable(NamedTuple):
    top: float
    title: str
    rows: list[list[str]]  # with the head first


@dataclass(frozen=True)
class PictureView(View):
    template = "components/card.svg"
    title: str
    lines: list[str]
    placed: list[tuple[float, Drawing]]  # each chart, with how far down it starts
    tables: list[PlacedTable]
    height: float


def card(title: str, sentences: Sequence[str], plots: Sequence[Plot | Heat], grids: Sequence[DataTable] = ()) -> str:
    lines = [line for sentence in sentences for line in textwrap.wrap(sentence, LINE)]
    top, placed = 52.0 + 20 * len(lines), []
    for plot in plots:
        drawing = draw(plot, wide=True)
        placed.append((top + 30, drawing))
        top += drawing.height + 40
    tables = []
    for grid in grids:
        rows = [
            [clipped(cell_text(name), LONGEST_NAME), *(clipped(cell_text(cell), LONGEST_CELL) for cell in cells)]
            for name, *cells in (grid.head, *grid.rows)
        ]
        tables.append(PlacedTable(top + 22, grid.title, rows))
        top += 30 + 20 * len(rows)
    return PictureView(clipped(title, 48), lines, placed, tables, top + 24).html()


def download(effects: Effects, name: str, kind: PictureFormat, svg: str) -> None:
    if kind is PictureFormat.PNG:
        effects.add(PageEffect.DOWNLOAD_PNG, name=f"{name}.png", svg=svg)
    else:
        effects.download(f"{name}.svg", "image/svg+xml", svg)
