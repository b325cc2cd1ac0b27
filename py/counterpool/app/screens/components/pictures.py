"""Cards: a title, a few sentences and some charts, as one picture that stands alone."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from counterpool.app.runtime.effects import Effects, PageEffect
from counterpool.app.runtime.rendering import View
from counterpool.app.screens.components.drawing import Drawing, draw
from counterpool.lab.charts import Heat, Plot
from counterpool.words.cells import clipped

LINE = 76


class PictureFormat(StrEnum):
    PNG = "png"
    SVG = "svg"


@dataclass(frozen=True)
class PictureView(View):
    template = "components/card.svg"
    title: str
    lines: list[str]
    placed: list[tuple[float, Drawing]]  # each chart, with how far down it starts
    height: float


def card(title: str, sentences: Sequence[str], plots: Sequence[Plot | Heat]) -> str:
    lines = [line for sentence in sentences for line in textwrap.wrap(sentence, LINE)]
    top, placed = 52.0 + 20 * len(lines), []
    for plot in plots:
        drawing = draw(plot, wide=True)
        placed.append((top + 30, drawing))
        top += drawing.height + 40
    return PictureView(clipped(title, 48), lines, placed, top + 24).html()


def download(effects: Effects, name: str, kind: PictureFormat, svg: str) -> None:
    if kind is PictureFormat.PNG:
        effects.add(PageEffect.DOWNLOAD_PNG, name=f"{name}.png", svg=svg)
    else:
        effects.download(f"{name}.svg", "image/svg+xml", svg)
