"""What a draft does to the odds: the game before and after, at the same dice."""

from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from counterpool.app.runtime.jobs import Jobs
from counterpool.app.screens.parts.forecast import dominant_chances
from counterpool.lab.charts import Grid
from counterpool.lab.longrun import fall_chance
from counterpool.play.rules import Rules
from counterpool.play.setup import Setup
from counterpool.rules.game import Game, rising
from counterpool.rules.pools import Sizes
from counterpool.words.findings.longrun import FALLEN
from counterpool.words.numbers import points


@dataclass
class Trial:
    """The pool sizes at which before and after are compared, where they differ from the starting ones."""

    sizes: Sizes = field(default_factory=dict)

    def setups(self, before: Game, after: Game) -> tuple[Setup, Setup]:
        """A pool that both have gets the same dice in both."""
        sizes = {pool.id: pool.start for pool in (*before.pools, *after.pools)} | self.sizes

        def setup(game: Game) -> Setup:
            return Setup(Rules(game), {pool: sizes[pool] for pool in game.pool_ids})

        return setup(before), setup(after)


class Change(NamedTuple):
    name: str
    before: Fraction | None
    after: Fraction | None

    @property
    def size(self) -> Fraction:
        return abs((self.after or Fraction()) - (self.before or Fraction()))


class Figure(NamedTuple):
    name: str
    chance: Fraction


def changes(jobs: Jobs, before: Setup, after: Setup) -> list[Change]:
    """Each figure of either game, matched by id."""
    found = []
    is_plain = _successes(before.game) == _successes(after.game) and len(_successes(after.game)) == 1
    for figures in (_outcomes, _dominance, _falling) if is_plain else (_success, _outcomes, _dominance, _falling):
        old, new = figures(jobs, before), figures(jobs, after)
        for key, figure in (old | new).items():
            was = old[key].chance if key in old else None
            becomes = new[key].chance if key in new else None
            found.append(Change(figure.name, was, becomes))
    return found


def as_grid(found: list[Change]) -> Grid:
    def difference(change: Change) -> str | None:
        return None if change.before is None or change.after is None else points(change.after - change.before)

    rows = [(*change, difference(change)) for change in found]
    return Grid("Odds before and after", ("Result", "Before", "After", "Points"), rows)


def odds_alone(found: list[Change]) -> Grid:
    rows = [(change.name, change.after) for change in found if change.after is not None]
    return Grid("Odds", ("Result", "Chance"), rows)


def _successes(game: Game) -> list[str]:
    return [outcome.id for outcome in game.outcomes if outcome.success]


def _success(jobs: Jobs, setup: Setup) -> dict[str, Figure]:
    return {"": Figure("Any success", setup.success)}


def _outcomes(jobs: Jobs, setup: Setup) -> dict[str, Figure]:
    chances = setup.margins.outcomes(setup.game)
    return {outcome.id: Figure(outcome.name, chances[outcome.id]) for outcome in reversed(rising(setup.game.outcomes))}


def _dominance(jobs: Jobs, setup: Setup) -> dict[str, Figure]:
    chances = dominant_chances(jobs, setup).value or {}
    return {pool: Figure(f"{setup.game.pool(pool).name} dominates", chance) for pool, chance in chances.items()}


def _falling(jobs: Jobs, setup: Setup) -> dict[str, Figure]:
    fallen = jobs.want(("fall", setup.rules.game, *setup.sizes.values()), partial(fall_chance, setup)).value
    return {} if fallen is None else {"": Figure(FALLEN, fallen)}
