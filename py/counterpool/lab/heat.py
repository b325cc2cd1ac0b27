"""The whole game: one chance, over every size of two pools."""

from fractions import Fraction
from typing import NamedTuple

from counterpool.chances import dominance
from counterpool.chances.work import Progress, Work
from counterpool.lab.query import Choice, Number, Query
from counterpool.play.setup import Setup
from counterpool.rules import checks
from counterpool.rules.errors import CounterpoolError
from counterpool.rules.game import Game, Outcome
from counterpool.rules.pools import Pool

COLUMNS, ROWS = 10, 15


class AnySuccess(NamedTuple):
    """Every outcome that counts as a success, together."""


Measure = Outcome | Pool | AnySuccess


class Options(NamedTuple):
    measure: Choice
    across: Choice
    first_column: Number
    down: Choice
    first_row: Number


class Finding(NamedTuple):
    """`chances` are by (column, row), and fill in as the work goes on."""

    setup: Setup
    measure: Measure
    across: Pool
    columns: range
    down: Pool
    rows: range
    chances: dict[tuple[int, ...], Fraction]

    @property
    def is_whole(self) -> bool:
        return len(self.chances) == COLUMNS * ROWS

    def at(self, column: int, row: int) -> Setup:
        return self.setup.with_dice({self.across.id: column, self.down.id: row})


def measures(game: Game) -> dict[str, Measure]:
    """What a map can show, by its name in a link."""
    found: dict[str, Measure] = {"success": AnySuccess()}
    found |= {f"outcome.{outcome.id}": outcome for outcome in game.outcomes}
    return found | {f"dominant.{pool}": game.pool(pool) for pool in game.contenders}


def options(query: Query) -> Options:
    game = query.game
    if len(game.pools) < 2:
        raise CounterpoolError(f"A heat map needs two pools, and {game.name} has one.")
    across = query.choice("x", game.pool_ids, game.push or game.pool_ids[0])
    last_other = [pool for pool in game.pool_ids if pool != across.value][-1]
    down = query.choice("y", game.pool_ids, last_other)
    return Options(
        measure=query.choice("of", measures(game), f"outcome.{game.outcomes[0].id}"),
        across=across,
        first_column=query.number("x0", 0, 0, checks.MAX_DICE + 1 - COLUMNS),
        down=down._replace(value=last_other) if down.value == across.value else down,
        first_row=query.number("y0", 1, 0, checks.MAX_DICE + 1 - ROWS),
    )


def find(query: Query) -> Work[Finding]:
    chosen, setup, game = options(query), query.setup, query.game
    measure = measures(game)[chosen.measure.value]
    across, down = game.pool(chosen.across.value), game.pool(chosen.down.value)
    columns = range(chosen.first_column.value, chosen.first_column.value + COLUMNS)
    rows = range(chosen.first_row.value, chosen.first_row.value + ROWS)
    finding = Finding(setup, measure, across, columns, down, rows, {})
    yield Progress(0.01, finding)
    if isinstance(measure, Pool):
        axes = {across.id: columns, down.id: rows}
        return finding._replace(chances=(yield from dominance.dominant_grid(game, setup.sizes, measure.id, axes)))
    for row in rows:
        for column in columns:
            cell = finding.at(column, row)
            finding.chances[column, row] = cell.outcomes[measure.id] if isinstance(measure, Outcome) else cell.success
            yield Progress(len(finding.chances) / (COLUMNS * ROWS))
    return finding
