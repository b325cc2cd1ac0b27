"""The long run: who has fallen after so many conflicts, and what they won on the way."""

from fractions import Fraction
from typing import NamedTuple

from counterpool.chances.longrun import MAX_CONFLICTS, TOO_LONG, LongRunState, corruption_rule, long_run, long_run_work
from counterpool.chances.work import Progress, Work, check_work_limit
from counterpool.lab.query import NumberOption, Query
from counterpool.play.table.setup import Setup
from counterpool.rules.game import Game
from counterpool.rules.pools import Pool

PERMANENT, SPARE = "permanent", "spare"
HABITS = 4
USUAL_CONFLICTS = 20


class LongRunOptions(NamedTuple):
    conflicts: NumberOption
    permanent: NumberOption
    least: NumberOption
    spare: NumberOption  # dice that talents add to the losing pool, which do not put off the fall


class LongRunFinding(NamedTuple):
    """The long run for each habit, which is the number of temporary dice that are always taken."""

    setup: Setup
    pool: Pool
    options: LongRunOptions
    runs: dict[int, list[LongRunState]]


def fall_chance(setup: Setup, spare: int = 0) -> Work[Fraction | None]:
    """The chance of having fallen after `USUAL_CONFLICTS` rolls, or None in a game without corruption."""
    if setup.game.corruption is None:
        return None
    states = yield from long_run(setup.game, setup.sizes, setup.bonus, USUAL_CONFLICTS, spare)
    return states[-1].fallen


def fall_chance_work(setup: Setup, spare: int = 0, conflicts: int = USUAL_CONFLICTS) -> float:
    return long_run_work(setup.game, setup.sizes, conflicts, spare) if setup.game.corruption else 0


def pushed_pool(game: Game) -> Pool:
    gains = corruption_rule(game).gains
    return game.pool(game.push or gains)


def losing_pool(game: Game) -> Pool:
    return game.pool(corruption_rule(game).loses)


def spare(query: Query) -> NumberOption:
    return query.number(SPARE, 0)


def options(query: Query) -> LongRunOptions:
    return LongRunOptions(
        conflicts=query.number("conflicts", USUAL_CONFLICTS, 1, MAX_CONFLICTS),
        permanent=query.number(PERMANENT, 0),
        spare=spare(query),
        least=query.number("least", 0, 0, 20),
    )


def find(query: Query) -> Work[LongRunFinding]:
    setup, game, chosen = query.setup, query.game, options(query)
    finding = LongRunFinding(setup, pushed_pool(game), chosen, {})
    conflicts, spare = chosen.conflicts.value, chosen.spare.value
    habits = {
        habit: game.sizes(setup.sizes | {finding.pool.id: chosen.permanent.value + habit})
        for habit in range(chosen.least.value, chosen.least.value + HABITS)
    }
    check_work_limit(sum(long_run_work(game, sizes, conflicts, spare) for sizes in habits.values()), TOO_LONG)
    for habit, sizes in habits.items():
        finding.runs[habit] = yield from long_run(game, sizes, setup.bonus, conflicts, spare)
        yield Progress(len(finding.runs) / HABITS, finding)
    return finding
