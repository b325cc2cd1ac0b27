"""Words, tables and charts for the lab's heat map of a whole game."""

from counterpool.lab import heat
from counterpool.lab.charts import SERIES_COLOURS, Cell, DataTable, Heat, Link, Plot, Series
from counterpool.lab.heat import HeatFinding
from counterpool.lab.query import Query
from counterpool.rules.pools import Pool
from counterpool.words.findings.answers import Answer, Control, dice_line, number_control, pool_control
from counterpool.words.numbers import percent, plain_number
from counterpool.words.setups import pools_line


def controls(query: Query) -> list[Control]:
    game, axes, measure = query.game, heat.axes_of(query), heat.measure_of(query)
    names = {key: _name(each) for key, each in heat.measures(game).items()}
    found = [Control(measure.key, "Chance of", measure.value, names)]
    for axis, label in zip(axes, ("Across", "Down"), strict=False):
        if len(axes) > 1:
            found.append(pool_control(axis.choice, label, game))
        if axis.first:
            found.append(number_control(axis.first, f"{label} starts at"))
    return found


def to_answer(found: HeatFinding) -> Answer:
    chart, table = _map(found) if len(found.axes) > 1 else _lines(found)
    sentence = _sentence(found) if len(found.chances) == len(found.cells) else "Working out the map…"
    return Answer(sentence, [chart], [table], dice=dice_line(found.setup, [axis.parameter.id for axis in found.axes]))


def _cell(found: HeatFinding, chances: heat.Map, *cell: int) -> Cell:
    return Link(chances[cell], found.at(*cell)) if cell in chances else None


def _map(found: HeatFinding) -> tuple[Heat, DataTable]:
    setup, (across, down) = found.setup, found.axes
    varied = across.parameter.id, down.parameter.id
    held = {parameter: size for parameter, size in setup.sizes.items() if parameter not in varied}
    title = f"Chance of “{_name(found.measure)}”"
    if held_line := pools_line(setup.game, held, setup.bonus):
        title += f", with {held_line}"
    body = [(row, *(_cell(found, found.chances, column, row) for column in across.values)) for row in down.values]
    x_title, y_title = across.parameter.name, down.parameter.name
    chart = Heat(title, x_title, y_title, DataTable(title, (y_title, *map(plain_number, across.values)), body))
    return chart, DataTable(title, (y_title, *(f"{x_title} {column}" for column in across.values)), body)


def _lines(found: HeatFinding) -> tuple[Plot, DataTable]:
    """A line chart and a table for a map with one axis. The chosen measure comes first, as a chart has limited room."""
    [axis] = found.axes
    maps = {found.measure: found.chances} | found.maps
    lines = [
        Series(_name(measure), colour, [chances.get((value,)) for value in axis.values])
        for (measure, chances), colour in zip(maps.items(), SERIES_COLOURS, strict=False)
    ]
    title, steps = f"Each chance by {axis.parameter.name}", list(map(plain_number, axis.values))
    rows = [(value, *(_cell(found, chances, value) for chances in maps.values())) for value in axis.values]
    plot = Plot(title, axis.parameter.name, "Chance", steps, lines, lines=True, numeric=True)
    return plot, DataTable(title, (axis.parameter.name, *map(_name, maps)), rows)


def _sentence(found: HeatFinding) -> str:
    def where(cell: tuple[int, ...]) -> str:
        sizes = (f"{axis.parameter.name} {plain_number(value)}" for axis, value in zip(found.axes, cell, strict=True))
        return f"{percent(found.chances[cell], 1)} at {', '.join(sizes)}"

    lowest = min(found.chances, key=found.chances.__getitem__)
    highest = max(found.chances, key=found.chances.__getitem__)
    if lowest == highest:
        return f"The chance of “{_name(found.measure)}” is {percent(found.chances[lowest], 1)} throughout."
    return f"The chance of “{_name(found.measure)}” runs from {where(lowest)} to {where(highest)}."


def _name(measure: heat.Measure) -> str:
    if isinstance(measure, heat.AnySuccess):
        return "Any success"
    return f"{measure.name} dominates" if isinstance(measure, Pool) else measure.name
