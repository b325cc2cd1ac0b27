"""The whole game."""

from counterpool.lab import heat
from counterpool.lab.charts import Cell, Grid, Heat, Link
from counterpool.lab.heat import Finding
from counterpool.lab.query import Query
from counterpool.rules.pools import Pool
from counterpool.words.findings.answers import Answer, Control, dice_line, number_control, pool_control
from counterpool.words.numbers import percent
from counterpool.words.setups import pools_line


def controls(query: Query) -> list[Control]:
    chosen, game = heat.options(query), query.game
    measures = {key: _name(measure) for key, measure in heat.measures(game).items()}
    return [
        Control(chosen.measure.key, "Chance of", chosen.measure.value, measures),
        pool_control(chosen.across, "Across", game),
        number_control(chosen.first_column, "Across starts at"),
        pool_control(chosen.down, "Down", game),
        number_control(chosen.first_row, "Down starts at"),
    ]


def tell(found: Finding) -> Answer:
    setup, across, down = found.setup, found.across, found.down
    held = {pool: size for pool, size in setup.sizes.items() if pool not in (across.id, down.id)}
    title = f"Chance of “{_name(found.measure)}”"
    if held_line := pools_line(setup.game, held, setup.bonus):
        title += f", with {held_line}"

    def cell(column: int, row: int) -> Cell:
        chance = found.chances.get((column, row))
        return None if chance is None else Link(chance, found.at(column, row))

    body = [(row, *(cell(column, row) for column in found.columns)) for row in found.rows]
    chart = Heat(title, across.name, down.name, Grid(title, (down.name, *map(str, found.columns)), body))
    table = Grid(title, (down.name, *(f"{across.name} {column}" for column in found.columns)), body)
    sentence = _sentence(found) if found.is_whole else "Working out the map…"
    return Answer(sentence, [chart], [table], dice=dice_line(setup, [across.id, down.id]))


def _sentence(found: Finding) -> str:
    def where(cell: tuple[int, ...]) -> str:
        return f"{percent(found.chances[cell], 1)} at {found.across.name} {cell[0]}, {found.down.name} {cell[1]}"

    lowest = min(found.chances, key=found.chances.__getitem__)
    highest = max(found.chances, key=found.chances.__getitem__)
    return f"The chance of “{_name(found.measure)}” runs from {where(lowest)} to {where(highest)}."


def _name(measure: heat.Measure) -> str:
    if isinstance(measure, heat.AnySuccess):
        return "Any success"
    return f"{measure.name} dominates" if isinstance(measure, Pool) else measure.name
