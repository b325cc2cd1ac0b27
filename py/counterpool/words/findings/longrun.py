"""Words, tables and charts for the lab's question of corruption over many conflicts."""

from counterpool.lab import longrun
from counterpool.lab.charts import SERIES_COLOURS, DataTable, Plot, Series
from counterpool.lab.longrun import HABITS, USUAL_CONFLICTS, LongRunFinding
from counterpool.lab.query import Query
from counterpool.words.findings.answers import Answer, AnswerNote, Control, dice_line, number_control
from counterpool.words.numbers import count, percent
from counterpool.words.rulebook import corruption_rule

FALLEN = f"Fallen after {USUAL_CONFLICTS} such rolls"


def controls(query: Query) -> list[Control]:
    pool, chosen = longrun.pushed_pool(query.game), longrun.options(query)
    return [
        number_control(chosen.conflicts, "Conflicts"),
        number_control(chosen.permanent, f"Permanent {pool.name}"),
        number_control(chosen.least, "Fewest temporary dice"),
        spare_control(query),
    ]


def spare_control(query: Query) -> Control:
    return number_control(longrun.spare(query), f"{longrun.losing_pool(query.game).name} dice from talents")


def to_answer(found: LongRunFinding) -> Answer:
    steps = range(found.options.conflicts.value + 1)
    fallen, won = [], []
    for (habit, run), colour in zip(found.runs.items(), SERIES_COLOURS, strict=False):
        fallen.append(Series(f"Take {habit}", colour, [state.fallen for state in run]))
        won.append(Series(f"Take {habit}", colour, [float(state.successes) for state in run]))

    def plot(title: str, y_title: str, series: list[Series]) -> Plot:
        return Plot(title, "Conflicts", y_title, list(map(str, steps)), series, lines=True, numeric=True)

    def grid(chart: Plot) -> DataTable:
        rows = [(step, *(series.values[step] for series in chart.series)) for step in steps[1:]]
        return DataTable(chart.title, ("Conflicts", *(series.name for series in chart.series)), rows)

    plots = [plot("Chance of having fallen", "Chance", fallen), plot("Successes before falling", "Mean successes", won)]
    key = f"“Take 1” always takes 1 temporary {found.pool.name} die. The rule: {corruption_rule(found.setup.game)}"
    sentence = _sentence(found) if len(found.runs) == HABITS else "Working out each habit…"
    return Answer(sentence, plots, list(map(grid, plots)), [AnswerNote(key)], _dice(found))


def _dice(found: LongRunFinding) -> str:
    permanent = f"permanent {found.pool.name} {found.options.permanent.value}"
    line = f"{dice_line(found.setup, [found.pool.id])}, with {permanent}"
    if spare := found.options.spare.value:
        line += f" and {spare} of {longrun.losing_pool(found.setup.game).name} from talents"
    return line


def _sentence(found: LongRunFinding) -> str:
    mild_habit = found.options.least.value + 1
    mild, bold = found.runs[mild_habit][-1], found.runs[mild_habit + 1][-1]
    dice = count(mild_habit, f"temporary {found.pool.name} die", f"temporary {found.pool.name} dice")
    return (
        f"Over {count(found.options.conflicts.value, 'conflict')}, always taking {dice} means a "
        f"{percent(mild.fallen, 1)} chance of falling, and wins {float(mild.successes):.1f} on average; "
        f"taking {mild_habit + 1} means {percent(bold.fallen, 1)}, and wins {float(bold.successes):.1f}."
    )
