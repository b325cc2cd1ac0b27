"""Words, tables and charts for the lab's comparison of set-ups side by side."""

import math
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from counterpool.chances.margins import Margins
from counterpool.lab.charts import SERIES_COLOURS, TOO_RARE_TO_DRAW, Cell, DataTable, Plot, Series
from counterpool.lab.compare import ComparedSetup, CompareFinding
from counterpool.lab.longrun import SPARE
from counterpool.lab.query import Query
from counterpool.play.table.setup import Setup
from counterpool.validation.errors import series
from counterpool.words.findings.answers import Answer, AnswerNote, Control
from counterpool.words.findings.longrun import FALLEN, spare_control
from counterpool.words.findings.totals import totals_finding
from counterpool.words.numbers import percent, plain_number, signed
from counterpool.words.plots import MOST_MARGINS
from counterpool.words.rulebook import written_rules
from counterpool.words.setups import setup_line

MOST_ROWS = 2000
MARGIN, TOTAL = "Margin", "Total"  # what the chart and the long table go by


class ComparisonRow(NamedTuple):
    """A row of the table. Set-ups of different games share the rows that have the same name."""

    name: str
    label: str = "{}"


Figures = dict[ComparisonRow, dict[str, Fraction | float]]  # each by its set-up's letter


def controls(query: Query) -> list[Control]:
    return [spare_control(query)] if SPARE in query.params else []


def to_answer(found: CompareFinding) -> Answer:
    columns = {slot.upper(): column for slot, column in found.items()}
    setups = {letter: column.setup for letter, column in columns.items()}
    figures = _figures(columns)
    labels = _labels(columns)
    margins = {letter: column.margins for letter, column in columns.items() if column.margins}

    rows = figures | _beating(columns)
    summary = [(measure.label.format(measure.name), *map(row.get, setups)) for measure, row in rows.items()]
    grids = [DataTable("Side by side", ("Measure", *setups), summary)]
    charts = []
    compared = {letter: column.notation for letter, column in columns.items() if column.notation}
    axis = TOTAL if len(compared) == len(columns) else MARGIN
    if margins:
        grids.append(_margins_grid(margins, axis))
        charts.append(_margins_plot(margins, labels, axis))
    if len(margins) < len(columns):
        charts.insert(0, _success_plot(columns, labels))
    grids.append(DataTable("Set-ups", ("Set-up",), [(label,) for label in labels.values()]))
    notes = list(_rule_changes(setups))
    if compared and axis == MARGIN:
        notes.append(AnswerNote("Notation’s margin is its total less its target, so it succeeds from 0 up."))
    if len(compared) > 1 and any(each.totals.beyond for each in compared.values()):
        notes.append(AnswerNote("Dice explode, so the chances of beating are right to within one in a billion."))
    for letter, column in columns.items():
        if column.refusal:
            notes.append(AnswerNote(f"{letter}: {column.refusal}"))
        elif margins and letter not in margins:
            notes.append(AnswerNote(f"{letter}: {column.setup.rules.name} has no margin to chart."))
    if axis == MARGIN:
        return Answer(_sentence(columns, figures), charts, grids, notes)
    has_tests = any(setup.notation and setup.notation.test for setup in setups.values())
    return Answer(totals_finding(compared, _called(columns), has_tests=has_tests), charts, grids, notes)


def _labels(columns: dict[str, ComparedSetup]) -> dict[str, str]:
    is_one_game = len({column.setup.rules.game for column in columns.values()}) == 1

    def label(column: ComparedSetup) -> str:
        line = setup_line(column.setup)
        notation, target = column.setup.notation, column.notation.target if column.notation else None
        if notation:
            return line if notation.test or target is None else f"{line}, {plain_number(target)} or more"
        return line if is_one_game else f"{column.setup.rules.name}, {line}"

    return {letter: f"{letter}: {label(column)}" for letter, column in columns.items()}


def _success_plot(columns: dict[str, ComparedSetup], labels: dict[str, str]) -> Plot:
    bars = Series("Success", "blue", [column.odds.success for column in columns.values()])
    key = list(zip(labels.values(), SERIES_COLOURS, strict=False))
    return Plot("Chance of success", "Set-up", "Chance", list(columns), [bars], tints=SERIES_COLOURS, key=key)


def _runs(margins: Margins, step: int) -> dict[int, Fraction]:
    """The chance of each run of so many margins, by its lowest. One run starts at 0."""
    runs: Counter[int] = Counter()
    for margin, ways in margins.ways.items():
        runs[margin - margin % step] += ways
    return Margins(runs, margins.total).chances()


def _margins_grid(margins: dict[str, Margins], axis: str) -> DataTable:
    listed = {margin for column in margins.values() for margin in column.ways}
    step = 1 if len(listed) <= MOST_ROWS else (max(listed) - min(listed)) // MOST_MARGINS + 1
    runs = [_runs(column, step) for column in margins.values()]
    starts = sorted({start for column in runs for start in column})
    rows: list[list[Cell]] = [[start, *(column.get(start, Fraction()) for column in runs)] for start in starts]
    return DataTable(f"{axis}s" if step == 1 else f"{axis}s, in runs of {step:,}", (axis, *margins), rows)


def _likely(margins: Margins) -> list[int]:
    """The margins that are likely enough to draw. Where all are rare, those not far rarer than the likeliest."""
    least = math.ceil(min(margins.total * TOO_RARE_TO_DRAW, Fraction(max(margins.ways.values()), 50)))
    return [margin for margin, ways in margins.ways.items() if ways >= least]


def _margins_plot(margins: dict[str, Margins], labels: dict[str, str], axis: str) -> Plot:
    likely = [margin for column in margins.values() for margin in _likely(column)]
    low, high = min(likely), max(likely)
    step = (high - low) // MOST_MARGINS + 1
    shown = range(low - low % step, high + 1, step)
    lines = []
    for (letter, label), colour in zip(labels.items(), SERIES_COLOURS, strict=False):
        if letter in margins:
            runs = _runs(margins[letter], step)
            lines.append(Series(label, colour, [runs.get(start, Fraction()) for start in shown]))
    title = f"Chance of each {axis.lower()}" if step == 1 else f"Chance of each run of {step:,} {axis.lower()}s"
    key = [(line.name, line.colour) for line in lines]
    steps = list(map(signed if axis == MARGIN else plain_number, shown))
    return Plot(title, axis, "Chance", steps, lines, len(shown) > 1, key=key, numeric=True)


def _figures(columns: dict[str, ComparedSetup]) -> Figures:
    figures: Figures = {}
    for measures in (_outcomes, _shape, _dominance):
        for letter, column in columns.items():
            for measure, figure in measures(column):
                figures.setdefault(measure, {})[letter] = figure
    return figures


def _outcomes(column: ComparedSetup) -> Iterator[tuple[ComparisonRow, Fraction | float]]:
    game, odds = column.setup.game, column.odds
    yield ComparisonRow("Succeeds"), odds.success
    for outcome, chance in odds.outcomes.items():
        yield ComparisonRow(game.ending(outcome).name, "Outcome: {}"), chance
    for flag in game.flags:
        yield ComparisonRow(flag.name, "Flag: {}"), odds.flags[flag.id]


def _shape(column: ComparedSetup) -> Iterator[tuple[ComparisonRow, Fraction | float]]:
    if column.notation:
        yield ComparisonRow("Mean total"), float(column.notation.totals.mean)
    elif column.mean is not None:
        yield ComparisonRow("Mean margin"), float(column.mean)
    if column.mean is not None:
        yield ComparisonRow("Spread"), column.spread


def _beating(columns: dict[str, ComparedSetup]) -> Figures:
    return {
        ComparisonRow(f"Higher than {other}"): {
            letter: column.notation.beats[other]
            for letter, column in columns.items()
            if column.notation and letter != other
        }
        for other, beaten in columns.items()
        if beaten.notation and beaten.notation.beats
    }


def _dominance(column: ComparedSetup) -> Iterator[tuple[ComparisonRow, Fraction | float]]:
    for pool, chance in column.dominant.items():
        yield ComparisonRow(f"{column.setup.game.pool(pool).name} dominates"), chance
    if column.fallen is not None:
        yield ComparisonRow(FALLEN), column.fallen


def _rule_changes(setups: dict[str, Setup]) -> Iterator[AnswerNote]:
    """A note for each rule in which a house rule differs from the related game in the first column."""
    first = setups["A"].rules.game
    family = {first.id, first.based_on or first.id}
    for letter, setup in setups.items():
        game = setup.rules.game
        if family & {game.id, game.based_on} and game != first:
            changed = [rule for rule in written_rules(game) if rule not in written_rules(first)]
            yield from (AnswerNote(f"{letter} ({game.name}) differs from A: {rule}") for rule in changed)


def _called(columns: dict[str, ComparedSetup]) -> dict[str, str]:
    """A label for each letter, with its game or notation where those differ. A house rule counts as its base game."""
    names, families = {}, set()
    for letter, column in columns.items():
        setup, game = column.setup, column.setup.rules.game
        names[letter] = setup.rules.name
        families.add(names[letter] if setup.is_notation else game.based_on or game.id)
    if len(families) == 1 or len(set(names.values())) == 1:
        return {letter: letter for letter in columns}
    return {letter: f"{letter} ({name})" for letter, name in names.items()}


def _sentence(columns: dict[str, ComparedSetup], figures: Figures) -> str:
    ranked = sorted(columns, key=lambda letter: columns[letter].odds.success, reverse=True)
    best, worst = ranked[0], ranked[-1]
    high, low = columns[best].odds.success, columns[worst].odds.success
    if len(columns) == 1:
        return f"A succeeds {percent(high, 1)} of the time. Add another set-up to compare with this one."
    if high == low:
        sentence = f"They all succeed {percent(high, 1)} of the time"
    else:
        called = _called(columns)
        others = [f"{called[letter]} {percent(columns[letter].odds.success, 1)}" for letter in ranked[1:]]
        sentence = series([f"{called[best]} succeeds {percent(high, 1)} of the time", *others])
        means = {column.mean for column in columns.values()}
        if len(means) == 1 and None not in means:
            sentence = f"The mean margin is the same, but these are different bets: {sentence}"

    differences = {}
    for measure, row in figures.items():
        ours, theirs = row.get(best), row.get(worst)
        if not isinstance(ours, Fraction) or not isinstance(theirs, Fraction):
            continue
        is_said = abs(ours - theirs) == high - low or 0 < ours == high or 0 < theirs == low
        if ours != theirs and not is_said:
            differences[measure] = ours, theirs
    if not differences:
        return f"{sentence}."
    starkest = max(differences, key=lambda measure: _in_proportion(*differences[measure]))
    ours, theirs = differences[starkest]
    return f"{sentence}, while “{starkest.name}” is {percent(ours, 1)} for {best} and {percent(theirs, 1)} for {worst}."


def _in_proportion(one: Fraction, other: Fraction) -> Fraction:
    return abs(one - other) / (one + other)
