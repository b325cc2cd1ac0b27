"""This roll."""

import math
from fractions import Fraction

from counterpool.chances.dominance import Joint
from counterpool.lab import roll
from counterpool.lab.charts import Cell, Grid, Plot, Series
from counterpool.lab.query import Query
from counterpool.lab.roll import Finding, Reading
from counterpool.play.setup import Setup
from counterpool.words.findings.answers import Answer, Control, Note, dice_line
from counterpool.words.numbers import percent
from counterpool.words.plots import margin_plot
from counterpool.words.setups import setup_line

READINGS: dict[str, str] = {Reading.EXACTLY: "Exactly", Reading.AT_LEAST: "At least", Reading.AT_MOST: "At most"}


def controls(query: Query) -> list[Control]:
    reading = roll.reading(query)
    return [Control(reading.key, "Chart the margin", reading.value, READINGS)]


def tell(found: Finding) -> Answer:
    setup, game = found.setup, found.setup.game
    mean = f"{float(setup.margins.mean()):+.2f}".replace("-", "−")
    spread = math.sqrt(setup.margins.variance())
    sentence = (
        f"{setup_line(setup)} succeeds {percent(setup.success, 1)} of the time, with a mean margin of "
        f"{mean} and a spread (standard deviation) of {spread:.2f}."
    )
    title = f"Chance of {READINGS[found.reading].lower()} each margin"
    charts = [margin_plot(setup, found.margins[Reading.EXACTLY], found.margins[found.reading], title)]
    outcomes = setup.margins.outcomes(game)
    margins: list[list[Cell]] = [
        [margin, *(found.margins[way][margin] for way in Reading)] for margin in setup.margins.ways
    ]
    grids = [
        Grid("Outcomes", ("Outcome", "Chance"), [(outcome.name, outcomes[outcome.id]) for outcome in game.outcomes]),
        Grid("Margins", ("Margin", *READINGS.values()), margins),
    ]
    if found.joint:
        plot, tables = _dominance(setup, found.joint)
        charts.append(plot)
        grids += tables
    return Answer(sentence, charts, grids, [Note(found.refusal)] if found.refusal else [], dice_line(setup))


def _dominance(setup: Setup, joint: Joint) -> tuple[Plot, list[Grid]]:
    game = setup.game
    dominates = {pool: chance for pool in game.pools if (chance := joint.chance(game, pool.id))}
    given = {pool: joint.chance(game, pool.id, success=True) / chance for pool, chance in dominates.items()}
    names = [pool.name for pool in dominates]
    plot = Plot(
        "Chance of success, given the dominant pool",
        "Dominant pool",
        "Chance of success",
        names,
        [Series("Success", "blue", list(given.values()))],
        tints=[pool.colour for pool in dominates],
    )
    cells = joint.chances()
    by_pool = [(pool.name, dominates[pool], given[pool]) for pool in dominates]
    by_margin: list[list[Cell]] = [
        [margin, *(cells.get((margin, pool.id), Fraction()) for pool in dominates)] for margin in setup.margins.ways
    ]
    return plot, [
        Grid("Dominance", ("Pool", "Dominates", "Success, if it does"), by_pool),
        Grid("Margin and dominant pool together", ("Margin", *names), by_margin),
    ]
