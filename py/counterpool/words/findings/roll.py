"""Words, tables and charts for the lab's breakdown of one roll."""

import math
from collections.abc import Mapping
from fractions import Fraction

from counterpool.chances.dominance import Joint
from counterpool.chances.outlook import mean_change
from counterpool.lab import roll
from counterpool.lab.charts import Cell, DataTable, Plot, Series, tone
from counterpool.lab.query import Query
from counterpool.lab.roll import MarginMode, RollFinding
from counterpool.play.table.setup import Setup
from counterpool.validation.errors import series
from counterpool.words.findings.answers import Answer, AnswerNote, Control, dice_line
from counterpool.words.named_rolls import track_name
from counterpool.words.numbers import percent, signed
from counterpool.words.plots import margin_plot
from counterpool.words.setups import setup_line

READINGS: dict[str, str] = {
    MarginMode.EXACTLY: "Exactly",
    MarginMode.AT_LEAST: "At least",
    MarginMode.AT_MOST: "At most",
}


def controls(query: Query) -> list[Control]:
    reading = roll.reading(query)
    return [Control(reading.key, "Chart the margin", reading.value, READINGS)] if query.game.has_margin else []


def to_answer(found: RollFinding) -> Answer:
    setup, game, odds = found.setup, found.setup.game, found.odds
    sentence = f"{setup_line(setup)} succeeds {percent(odds.success, 1)} of the time"
    outcomes = [(game.ending(outcome).name, chance) for outcome, chance in odds.outcomes.items()]
    grids = [DataTable("Outcomes", ("Outcome", "Chance"), outcomes)]
    charts = [] if game.margin_decides_outcome and found.margins else [_outcomes(found)]
    notes = [AnswerNote(found.refusal)] if found.refusal else []
    if odds.flags:
        grids.append(DataTable("Flags", ("Flag", "Chance"), [(flag.name, odds.flags[flag.id]) for flag in game.flags]))
        notes.insert(0, AnswerNote(flags_sentence(setup, odds.flags)))
    for track, changes in (found.effects or {}).items():
        if set(changes) != {0}:
            name, rows_of_changes = track_name(game, track), [(signed(boxes), p) for boxes, p in changes.items()]
            sentence += f", and changes {name} by {float(mean_change(changes)):+.2f} on average".replace("-", "−")
            grids.append(DataTable(f"Change to {name}", ("Change", "Chance"), rows_of_changes))
            bars = [Series("Chance", "blue", list(changes.values()))]
            charts.append(Plot(f"Change to {name}", name, "Chance", list(map(signed, changes)), bars, numeric=True))
    if margins := found.margins:
        mean = f"{float(margins.mean()):+.2f}".replace("-", "−")
        spread = math.sqrt(margins.variance())
        sentence += f", with a mean margin of {mean} and a spread (standard deviation) of {spread:.2f}"
        read = roll.readings(margins)
        title = f"Chance of {READINGS[found.reading].lower()} each margin"
        charts.append(margin_plot(setup, read[MarginMode.EXACTLY], read[found.reading], title))
        rows: list[list[Cell]] = [[margin, *(read[way][margin] for way in MarginMode)] for margin in margins.ways]
        grids.append(DataTable("Margins", ("Margin", *READINGS.values()), rows))
    if found.joint and found.joint.ways:
        plot, tables = _dominance(found, found.joint)
        charts.append(plot)
        grids += tables
    return Answer(f"{sentence}.", charts, grids, notes, dice_line(setup))


def flags_sentence(setup: Setup, chances: Mapping[str, Fraction]) -> str:
    game = setup.game
    listed = series(f"“{flag.name}” {percent(chances[flag.id], 1)}" for flag in game.flags)
    when = f", without {game.again.name}" if game.again and not setup.again else ""
    return f"Beside the outcome{when}: {listed}."


def _outcomes(found: RollFinding) -> Plot:
    game, chances = found.setup.game, found.odds.outcomes
    shown = [outcome for outcome in game.best_first if outcome.id in chances]
    names, tints = [outcome.name for outcome in shown], [tone(game, outcome) for outcome in shown]
    bars = Series("Chance", "blue", [chances[outcome.id] for outcome in shown])
    key = list(zip(names, tints, strict=True))
    return Plot("Chance of each outcome", "Outcome", "Chance", names, [bars], tints=tints, key=key)


def _dominance(found: RollFinding, joint: Joint) -> tuple[Plot, list[DataTable]]:
    game = found.setup.game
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
    grids = [DataTable("Dominance", ("Pool", "Dominates", "Success, if it does"), by_pool)]
    if found.margins:
        by_margin: list[list[Cell]] = [
            [margin, *(cells.get((margin, pool.id), Fraction()) for pool in dominates)] for margin in found.margins.ways
        ]
        grids.append(DataTable("Margin and dominant pool together", ("Margin", *names), by_margin))
    return plot, grids
