"""Up to four set-ups side by side: from one game or several, or in notation."""

import math
from dataclasses import dataclass, field
from fractions import Fraction

from counterpool.chances import dominance
from counterpool.chances.longrun import TOO_LONG
from counterpool.chances.margins import Margins
from counterpool.chances.work import TOO_MANY, Progress, Work, check_work_limit
from counterpool.lab import longrun, survey
from counterpool.lab.query import Query
from counterpool.lab.survey import SetupOdds
from counterpool.lab.totals import ComparedTotals, compare_totals
from counterpool.play.table.setup import Setup
from counterpool.validation.errors import CounterpoolError, WorkLimitError


@dataclass
class ComparedSetup:
    """One set-up's figures, the costlier of which arrive later.

    The `margins` of notation are its totals or, beside a game, its totals less its target.
    """

    setup: Setup
    odds: SetupOdds
    notation: ComparedTotals | None = None
    margins: Margins | None = None
    mean: Fraction | None = None
    spread: float = 0
    dominant: dict[str, Fraction] = field(default_factory=dict)
    fallen: Fraction | None = None
    refusal: str = ""

    def take(self, margins: Margins) -> None:
        """Store the margins, with the mean and the spread of those that are listed."""
        listed = margins._replace(total=sum(margins.ways.values()))
        self.margins, self.mean, self.spread = margins, listed.mean(), math.sqrt(listed.variance())


CompareFinding = dict[str, ComparedSetup]  # by letter


def find(query: Query) -> Work[CompareFinding]:
    spent = yield from survey.admitted(setup for setup in query.setups.values() if not setup.is_notation)
    notations = {slot.upper(): setup.notation for slot, setup in query.setups.items() if setup.notation}
    compared = yield from compare_totals(notations, query.target)
    columns = {}
    for slot, setup in query.setups.items():
        if setup.notation:
            beside_a_game = len(compared) < len(query.setups)
            columns[slot] = _of_notation(setup, compared[slot.upper()], beside_a_game=beside_a_game)
        else:
            columns[slot] = ComparedSetup(setup, (yield from survey.odds_of(setup)))
        yield None
    for done, column in enumerate(columns.values(), 1):
        setup = column.setup
        try:
            if setup.game.has_margin:
                spent = check_work_limit(spent + survey.margin_work(setup), TOO_MANY)
                column.take((yield from survey.margins_of(setup)))
        except WorkLimitError as error:
            column.refusal = str(error)
        yield Progress(done / len(columns) / 4)
    for done, column in enumerate(columns.values(), 1):
        yield Progress(done / (len(columns) + 1), columns)
        setup = column.setup
        try:
            spent = check_work_limit(spent + dominance.dominant_work(setup.game, setup.sizes), dominance.TOO_MANY)
            column.dominant = yield from dominance.dominant(setup.game, setup.sizes, setup.bonus)
            spare = longrun.spare(query).value if setup.rules == query.setup.rules else 0
            spent = check_work_limit(spent + longrun.fall_chance_work(setup, spare), TOO_LONG)
            column.fallen = yield from longrun.fall_chance(setup, spare)
        except CounterpoolError as error:
            column.refusal = str(error)
    return columns


def _of_notation(setup: Setup, compared: ComparedTotals, *, beside_a_game: bool) -> ComparedSetup:
    column = ComparedSetup(setup, SetupOdds(compared.success, {}, {}), compared)
    zero = compared.target if beside_a_game else 0
    if zero is not None:
        ways = {total - zero: ways for total, ways in compared.totals.ways.items()}
        column.take(Margins(ways, compared.totals.all_ways))
    return column
