"""What a draft does to the odds: the game before and after, at the same dice and numbers."""

from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import partial
from typing import NamedTuple, TypeVar

from counterpool.app.runtime.jobs import Job, Jobs
from counterpool.app.screens.components.forecast import dominant_chances, flag_chances, outcome_chances
from counterpool.chances.outlook import success_in
from counterpool.lab.charts import DataTable
from counterpool.lab.longrun import fall_chance
from counterpool.play.campaign.corruption import price_in
from counterpool.play.table.rules import Rules
from counterpool.play.table.setup import Setup
from counterpool.rules.again import can_be_taken_for_the_player
from counterpool.rules.game import Game
from counterpool.rules.pools import Sizes
from counterpool.words.findings.longrun import FALLEN
from counterpool.words.numbers import points
from counterpool.words.setups import second_throw_name

T = TypeVar("T")
Key = tuple[int, str]
_SUCCESS, _OUTCOME, _FLAG, _DOMINANT, _FALLEN = range(5)  # the kinds of figure, in the order that they are listed


@dataclass
class Trial:
    """The sizes and numbers at which before and after are compared, where they differ from the starting ones."""

    sizes: Sizes = field(default_factory=dict)

    def setups(self, before: Game, after: Game) -> tuple[Setup, Setup]:
        """The set-ups to compare.

        Pools and numbers that both games have are equal, as far as the limits of each allow.
        """
        sizes = before.starting | after.starting | self.sizes

        def setup(game: Game) -> Setup:
            within_limits = {each.id: min(max(sizes[each.id], each.low), each.high) for each in game.parameters}
            return Setup(Rules(game), within_limits)

        return setup(before), setup(after)


class Figure(NamedTuple):
    name: str
    chance: Fraction


class OddsChange(NamedTuple):
    name: str
    before: Fraction | None
    after: Fraction | None

    @property
    def size(self) -> Fraction:
        return abs((self.after or Fraction()) - (self.before or Fraction()))


class Comparison:
    """The figures of either game, matched by id, as far as they are known. A new game has no `before`."""

    def __init__(self, jobs: Jobs, before: Setup | None, after: Setup) -> None:
        self._jobs = jobs
        self._setups = {"The odds before": before, "The odds after" if before else "The odds": after}
        self.is_new = before is None
        self.is_working = False
        self.refusals: list[str] = []
        games = [setup.game for setup in (before, after) if setup]
        successes = {tuple(outcome.id for outcome in game.outcomes if outcome.success) for game in games}
        self._sums_successes = len(successes) > 1 or len(successes.pop()) != 1
        self.once = self._changes(again=False)
        self.again = self._changes(again=True)
        self.again_name = next((second_throw_name(game) for game in reversed(games) if game.again), "")

    def largest(self) -> OddsChange | None:
        pushed = [change._replace(name=f"{change.name} with {self.again_name}") for change in self.again]
        moved = [change for change in (*self.once, *pushed) if change.size]
        in_both = [change for change in moved if change.before is not None and change.after is not None]
        return max(in_both or moved, key=lambda change: change.size, default=None)

    def grids(self) -> list[DataTable]:
        titled = (("Odds" if self.is_new else "Odds before and after", "Result", self.once),)
        always = f"Always taking {self.again_name}"
        return [self._grid(*each) for each in (*titled, (always, always, self.again)) if each[-1]]

    def _grid(self, title: str, corner: str, changes: list[OddsChange]) -> DataTable:
        if self.is_new:
            return DataTable(title, (corner, "Chance"), [(change.name, change.after) for change in changes])
        rows = [(*change, _moved(change)) for change in changes]
        return DataTable(title, (corner, "Before", "After", "Points"), rows)

    def _changes(self, *, again: bool) -> list[OddsChange]:
        old, new = (self._figures(setup, whose, again=again) for whose, setup in self._setups.items())
        changes = []
        for key in sorted(new | old, key=lambda key: key[0]):
            was, becomes = (figures[key].chance if key in figures else None for figures in (old, new))
            changes.append(OddsChange((old | new)[key].name, was, becomes))
        return changes

    def _figures(self, setup: Setup | None, whose: str, *, again: bool) -> dict[Key, Figure]:
        if setup is None or (again and not can_be_taken_for_the_player(setup.game)):
            return {}
        setup = replace(setup, again=again)
        game, jobs, figures = setup.game, self._jobs, {}
        if outcomes := self._known(outcome_chances(jobs, setup), whose):
            if self._sums_successes:
                figures[_SUCCESS, ""] = Figure("Any success", success_in(game, outcomes))
            possible = (outcome for outcome in game.best_first if outcome.id in outcomes)
            figures |= {(_OUTCOME, outcome.id): Figure(outcome.name, outcomes[outcome.id]) for outcome in possible}
        if game.flags and (flags := self._known(flag_chances(jobs, setup), whose)):
            figures |= {(_FLAG, flag.id): Figure(f"⚑ {flag.name}", flags[flag.id]) for flag in game.flags}
        if game.dominance:
            for pool, chance in (self._known(dominant_chances(jobs, setup), whose) or {}).items():
                figures[_DOMINANT, pool] = Figure(f"{game.pool(pool).name} dominates", chance)
        if price_in(game) and not again:
            fallen = self._known(jobs.want(("fall", setup.key), partial(fall_chance, setup)), whose)
            if fallen is not None:
                figures[_FALLEN, ""] = Figure(FALLEN, fallen)
        return figures

    def _known(self, job: Job[T], whose: str) -> T | None:
        self.is_working |= not job.done
        refusal = f"{whose} cannot all be given. {job.error}"
        if job.error and refusal not in self.refusals:
            self.refusals.append(refusal)
        return job.value if job.done else None


def _moved(change: OddsChange) -> str | None:
    return None if change.before is None or change.after is None else points(change.after - change.before)
