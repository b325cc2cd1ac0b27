"""Chart data: what to plot and tabulate, whatever draws it."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from counterpool.lab.query import Query
from counterpool.play.table.setup import Setup
from counterpool.rules.game import Game, Outcome

SERIES_COLOURS = ("blue", "amber", "purple", "teal", "red", "grey")
SUCCESS_TONES = ("teal", "blue", "purple")
FAILURE_TONES = ("red", "gold", "pink")
TOO_RARE_TO_DRAW = Fraction(1, 2000)


class Link(NamedTuple):
    """A value that leads to a roll at the table, another question, or an address."""

    value: str | Fraction
    target: Setup | Query | str


class ChanceChange(NamedTuple):
    """One chance less another, which is shown in points."""

    value: Fraction


# A Fraction is a chance. None is not known, or not yet.
Cell = str | int | float | Fraction | ChanceChange | Link | None


class DataTable(NamedTuple):
    title: str
    head: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    has_long_names: bool = False  # in its first column
    dice_of_rows: Sequence[str] = ()  # where each row is about dice of its own, and not the answer's

    def without_links(self) -> "DataTable":
        rows = [[cell.value if isinstance(cell, Link) else cell for cell in row] for row in self.rows]
        return self._replace(rows=rows)


class Series(NamedTuple):
    name: str
    colour: str
    values: Sequence[Fraction | float | None]


class Plot(NamedTuple):
    """Bars or lines over labelled steps. Fractions are chances. `tints` colours single bars, and `key` says why.

    Where the labels are `numeric`, some may be left out to make room. A `sideways` plot is of changes of chance:
    each label has a row, and each series a column of bars that go left or right.
    """

    title: str
    x_title: str
    y_title: str
    labels: Sequence[str]
    series: Sequence[Series]
    lines: bool = False
    tints: Sequence[str] = ()
    key: Sequence[tuple[str, str]] = ()
    numeric: bool = False
    sideways: bool = False


class Heat(NamedTuple):
    """A grid of chances whose first column labels the rows. Each cell links to its roll."""

    title: str
    x_title: str
    y_title: str
    grid: DataTable


def tone(game: Game, outcome: Outcome) -> str:
    """The colour of an outcome.

    Successes are cool and failures warm, and neighbours differ in lightness as well as hue.
    """
    alike = [other for other in game.endings if other.success == outcome.success]
    if game.compares_hits:
        alike = sorted(alike, key=_distance_from_tie)[::-1]
    else:  # A simple success or failure has the usual colour.
        alike.sort(key=lambda other: other.id not in ("success", "failure"))
    tones = SUCCESS_TONES if outcome.success else FAILURE_TONES
    return tones[alike.index(outcome) % len(tones)]


def _distance_from_tie(outcome: Outcome) -> int:
    return 0 if outcome.covers(0) else min(abs(end) for end in (outcome.low, outcome.high) if end is not None)
