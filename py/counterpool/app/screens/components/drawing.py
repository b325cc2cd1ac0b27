"""Where each mark of a chart goes. The templates turn that into SVG."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from counterpool.formats.links.lab import address_of
from counterpool.lab.charts import Cell, ChanceChange, Heat, Link, Plot
from counterpool.words.cells import cell_text, clipped
from counterpool.words.numbers import percent

# An exported picture has no style sheet, so marks carry these as well as a class. They match the light theme.
INKS = {
    "blue": "#1f62b8", "green": "#17795a", "purple": "#8a3fb0", "red": "#bf3a22",
    "amber": "#946200", "teal": "#0b7285", "pink": "#b5306f", "grey": "#5d6068", "gold": "#cc9210",
}  # fmt: skip
PLOT_LEFT, PLOT_RIGHT, PLOT_TOP = 40, 6, 24  # margins
ROW, FIGURE = 38, 46  # of a sideways plot: a name over its bars, and the room after a bar for its figure
DASHES = ("none", "8 4", "2 4", "10 3 2 3", "5 5", "1 3")
HEAT = "#ff7a1a"  # in one hue, from faint to full, so that the strongest colour is the highest chance in any theme
FAINTEST = 0.06


class Rectangle(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    colour: str = ""


class ChartLabel(NamedTuple):
    x: float
    y: float
    text: str
    anchor: str = "middle"


class Stroke(NamedTuple):
    points: str
    colour: str
    dash: str


class Hotspot(NamedTuple):
    """A place that shows its values on touch or focus."""

    box: Rectangle
    tip: str
    text: str = ""
    strength: float = 0.0  # of its colour
    address: str = ""


@dataclass
class Drawing:
    title: str
    width: int
    height: float = 0
    columns: int = 1
    rules: list[Rectangle] = field(default_factory=list)
    labels: list[ChartLabel] = field(default_factory=list)
    bars: list[Rectangle] = field(default_factory=list)
    strokes: list[Stroke] = field(default_factory=list)
    spots: list[Hotspot] = field(default_factory=list)
    inks: dict[str, str] = field(default_factory=lambda: INKS)


def draw(chart: Plot | Heat, wide: bool = False) -> Drawing:
    width = 560 if wide else 330
    if isinstance(chart, Heat):
        return _draw_heat(chart, width)
    return _draw_sideways(chart, width) if chart.sideways else _draw_plot(chart, width, 230 if wide else 150)


class _Axes(NamedTuple):
    """Where a plot's values go. Each label has a column that is `step` wide."""

    step: float
    tall: int
    tick: float
    ticks: int

    @property
    def bottom(self) -> int:
        return PLOT_TOP + self.tall

    def middle(self, column: int) -> float:
        return round(PLOT_LEFT + (column + 0.5) * self.step, 1)

    def height(self, value: Fraction | float) -> float:
        return round(float(value) / (self.tick * self.ticks) * self.tall, 1)

    def level(self, value: Fraction | float) -> float:
        return round(self.bottom - self.height(value), 1)


def _draw_plot(plot: Plot, width: int, tall: int) -> Drawing:
    values = [value for series in plot.series for value in series.values if value is not None]
    highest = float(max(values, default=1))
    tick = _nice((highest or 1) / 4)
    ticks = max(1, math.ceil(highest / tick - 1e-9))
    axes = _Axes((width - PLOT_LEFT - PLOT_RIGHT) / len(plot.labels), tall, tick, ticks)

    drawing = Drawing(plot.title, width)
    drawing.labels.append(ChartLabel(2, 12, plot.y_title, "start"))
    drawing.labels.append(ChartLabel((PLOT_LEFT + width) / 2, axes.bottom + 33, plot.x_title))
    _draw_levels(drawing, axes, are_chances=all(isinstance(value, Fraction) for value in values))
    _draw_columns(drawing, plot, axes)
    if plot.lines:
        _draw_lines(drawing, plot, axes)
    else:
        _draw_bars(drawing, plot, axes)
    key = plot.key or [(series.name, series.colour) for series in plot.series if len(plot.series) > 1]
    drawing.height = _draw_key(drawing, key, axes.bottom + 38, plot.lines)
    return drawing


def _draw_levels(drawing: Drawing, axes: _Axes, *, are_chances: bool) -> None:
    for number in range(axes.ticks + 1):
        value = axes.tick * number
        text = f"{value * 100:g}%" if are_chances else f"{value:g}"
        drawing.rules.append(Rectangle(PLOT_LEFT, axes.level(value), drawing.width - PLOT_LEFT - PLOT_RIGHT, 1))
        drawing.labels.append(ChartLabel(PLOT_LEFT - 4, axes.level(value) + 4, text, "end"))


def _draw_columns(drawing: Drawing, plot: Plot, axes: _Axes) -> None:
    """Add each column's label and hotspot. Numbers that would crowd are thinned out around 0, and names are clipped."""
    widest = 7 * max(map(len, plot.labels)) + 5
    every = int(_nice(max(1, widest / axes.step))) if plot.numeric else 1
    zero = plot.labels.index("0") if plot.numeric and "0" in plot.labels else 0
    for column, label in enumerate(plot.labels):
        if (column - zero) % every == 0:
            text = label if plot.numeric else clipped(label, int(axes.step / 6.5))
            drawing.labels.append(ChartLabel(axes.middle(column), axes.bottom + 16, text))
        reading = ", ".join(f"{series.name} {cell_text(series.values[column])}" for series in plot.series)
        box = Rectangle(round(PLOT_LEFT + column * axes.step, 1), PLOT_TOP, round(axes.step, 1), axes.tall)
        drawing.spots.append(Hotspot(box, f"{plot.x_title} {label}: {reading}"))


def _draw_lines(drawing: Drawing, plot: Plot, axes: _Axes) -> None:
    for series, dash in zip(plot.series, DASHES, strict=False):
        known = [(column, value) for column, value in enumerate(series.values) if value is not None]
        points = " ".join(f"{axes.middle(column)},{axes.level(value)}" for column, value in known)
        drawing.strokes.append(Stroke(points, series.colour, dash))


def _draw_bars(drawing: Drawing, plot: Plot, axes: _Axes) -> None:
    width = min(axes.step * 0.8 / len(plot.series), 48)
    for number, series in enumerate(plot.series):
        offset = (number - len(plot.series) / 2) * width
        for column, value in enumerate(series.values):
            if value is None:
                continue
            left = round(axes.middle(column) + offset, 1)
            colour = plot.tints[column] if plot.tints else series.colour
            drawing.bars.append(Rectangle(left, axes.level(value), round(width, 1), axes.height(value), colour))


def _draw_key(drawing: Drawing, key: Sequence[tuple[str, str]], top: float, lines: bool) -> float:
    """Lay the key out in rows, and give the drawing's height."""
    x, y = float(drawing.width), top
    for number, (name, colour) in enumerate(key):
        name = clipped(name, int((drawing.width - 36) / 6.2))
        needs = 40 + 6.2 * len(name)
        if x + needs > drawing.width:
            x, y = 4, y + 17
        if lines:
            drawing.strokes.append(Stroke(f"{x},{y - 4} {x + 24},{y - 4}", colour, DASHES[number]))
        else:
            drawing.bars.append(Rectangle(x + 12, y - 10, 12, 12, colour))
        drawing.labels.append(ChartLabel(x + 29, y, name, "start"))
        x += needs
    return y + 6


def _draw_sideways(plot: Plot, width: int) -> Drawing:
    """Draw horizontal bars, a column for each series. All have one scale, so that a gain can be set against a risk."""
    columns = [[Fraction(value or 0) for value in series.values] for series in plot.series]
    column_width = width / len(columns)
    lows = [min(Fraction(), *changes) for changes in columns]
    widest = max(max(Fraction(), *changes) - low for changes, low in zip(columns, lows, strict=True))
    scale = (column_width - FIGURE - 4) / float(widest or 1)
    drawing = Drawing(plot.title, width, height=PLOT_TOP + ROW * len(plot.labels))
    for place, (series, changes) in enumerate(zip(plot.series, columns, strict=True)):
        left = 2 + place * column_width
        drawing.bars.append(Rectangle(left, 4, 12, 12, series.colour))
        drawing.labels.append(ChartLabel(left + 17, 14, series.name, "start"))
        zero = round(left - lows[place] * scale, 1)
        for row, change in enumerate(changes):
            _draw_change(drawing, change, Rectangle(zero, PLOT_TOP + row * ROW + 20, scale, 12, series.colour))
    for row, name in enumerate(plot.labels):
        top = PLOT_TOP + row * ROW
        drawing.rules.append(Rectangle(0, top, width, 1))
        drawing.labels.append(ChartLabel(2, top + 14, clipped(name, int(width / 6.5)), "start"))
        figures = (cell_text(ChanceChange(changes[row])) for changes in columns)
        reading = ", ".join(f"{series.name} {figure}" for series, figure in zip(plot.series, figures, strict=True))
        drawing.spots.append(Hotspot(Rectangle(0, top, width, ROW), f"{name}: {reading}"))
    return drawing


def _draw_change(drawing: Drawing, change: Fraction, whole: Rectangle) -> None:
    """Draw one change in chance as a bar. `whole` is the bar that a change from 0% to 100% would have."""
    length = round(change * whole.width, 1)
    drawing.bars.append(whole._replace(x=round(whole.x + min(0, length), 1), width=abs(length)))
    drawing.bars.append(Rectangle(whole.x - 0.5, whole.y - 2, 1, whole.height + 4, "grey"))
    figure_x = round(whole.x + max(0, length) + 4, 1)
    drawing.labels.append(ChartLabel(figure_x, whole.y + 10, cell_text(ChanceChange(change)), "start"))


def _draw_heat(heat: Heat, width: int) -> Drawing:
    columns, rows = heat.grid.head[1:], heat.grid.rows
    drawing = Drawing(heat.title, width, columns=len(columns))
    left, top, tall = 28, 38, 28
    step = (width - left - 2) / len(columns)
    drawing.labels += [
        ChartLabel((left + width) / 2, 12, f"{clipped(heat.x_title, 20)} →"),
        ChartLabel(2, 12, f"{clipped(heat.y_title, 14)} ↓", "start"),
    ]
    drawing.labels += [
        ChartLabel(round(left + (place + 0.5) * step, 1), top - 6, name) for place, name in enumerate(columns)
    ]
    known = [cell.value for row in rows for cell in row if isinstance(cell, Link) and isinstance(cell.value, Fraction)]
    most = max(known, default=Fraction()) or Fraction(1)
    for down, (name, *cells) in enumerate(rows):
        drawing.labels.append(ChartLabel(left - 5, top + down * tall + 18, cell_text(name), "end"))
        for across, cell in enumerate(cells):
            box = Rectangle(round(left + across * step, 1), top + down * tall, round(step - 1, 1), tall - 1)
            where = f"{heat.x_title} {columns[across]}, {heat.y_title} {cell_text(name)}"
            drawing.spots.append(_heat_spot(box, where, cell, most))
    drawing.height = top + len(rows) * tall + 22
    caption = f"Chance in percent, from faint (0%) to strong ({percent(most)})"
    drawing.labels.append(ChartLabel(width / 2, drawing.height - 5, caption))
    return drawing


def _heat_spot(box: Rectangle, where: str, cell: Cell, most: Fraction) -> Hotspot:
    if not isinstance(cell, Link) or not isinstance(cell.value, Fraction):
        return Hotspot(box._replace(colour=HEAT), f"{where}: not worked out yet")
    return Hotspot(
        box._replace(colour=HEAT),
        f"{where}: {percent(cell.value, 2)}",
        percent(cell.value).removesuffix("%"),
        round(FAINTEST + (1 - FAINTEST) * float(cell.value / most), 2),
        address_of(cell.target),
    )


def _nice(least: float) -> float:
    """The smallest of 1, 2, 5, 10… (or their tenths) that is at least this."""
    power: float = 10 ** math.floor(math.log10(max(least, 1e-12)))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least - 1e-12)
