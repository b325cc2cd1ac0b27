"""The odds of notation: its totals, and the chance of one of them or more."""

from fractions import Fraction
from typing import NamedTuple

from counterpool.app.runtime.jobs import Job, Jobs
from counterpool.app.screens.components.dice import Explanation
from counterpool.app.screens.components.drawing import Drawing, draw
from counterpool.chances.totals import Totals, totals
from counterpool.notation.expression import Notation
from counterpool.notation.total import Total
from counterpool.words.notation import read_back
from counterpool.words.numbers import decimal, plain_number
from counterpool.words.plots import totals_plot

MOST_ROWS = 60


class TotalRow(NamedTuple):
    total: str
    exactly: Fraction
    at_least: Fraction


class Spread(NamedTuple):
    """The odds of notation's totals. `chance` is of `target` or more, and is None if that is too high to work out."""

    mean: str
    target: int
    chance: Fraction | None
    chart: Drawing
    rows: list[TotalRow]


def totals_job(jobs: Jobs, notation: Notation) -> Job[Totals]:
    return jobs.want(("totals", notation.expression), lambda: totals(notation.expression))


def spread(found: Totals, target: int | None) -> Spread:
    """Summarise the totals for display. The target defaults to the mean, rounded."""
    mean, likely = found.mean, found.likely()
    if target is None:
        target = round(mean)
    shown = [total for total in likely if total in found.ways]
    listed = shown[:: len(shown) // MOST_ROWS + 1]
    rows = [
        TotalRow(plain_number(each), Fraction(found.ways[each], found.all_ways), found.at_least(each))
        for each in listed
    ]
    is_known = not found.beyond or target <= max(found.ways) + 1
    return Spread(
        decimal(float(mean)),
        target,
        found.at_least(target) if is_known else None,
        draw(totals_plot(found, target)),
        rows,
    )


def explain_total(jobs: Jobs, rolled: Total) -> Explanation | None:
    found, total = totals_job(jobs, rolled.notation).value, rolled.total
    if found is None or len(rolled.results) > 1 or total not in found.ways:
        return None
    why = f"{read_back(rolled.notation)}."
    if rolled.outcome:
        return Explanation(why, f"“{rolled.outcome.capitalize()}”", Fraction(found.ways[total], found.all_ways))
    return Explanation(why, f"A total of {plain_number(total)} or more", found.at_least(total))
