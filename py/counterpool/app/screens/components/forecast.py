"""The odds shown before a roll. Each part is a job of its own, and for a usual roll is done in its first slice."""

from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from counterpool.app.runtime.jobs import Job, Jobs, Task
from counterpool.app.screens.components.drawing import Drawing, draw
from counterpool.chances import dominance, outlook
from counterpool.chances.outlook import Chances
from counterpool.lab.charts import tone
from counterpool.play.table.setup import Setup
from counterpool.rules.pools import Pool
from counterpool.validation import checks
from counterpool.words.numbers import signed
from counterpool.words.plots import margin_plot
from counterpool.words.setups import outcome_name


class Chance(NamedTuple):
    name: str
    colour: str
    chance: Fraction


class Band(NamedTuple):
    """An outcome's segment of the odds bar, in percent of its width."""

    colour: str
    start: float
    width: float


class Push(NamedTuple):
    """The chances of success, and that the pool dominates, without one more die and with it."""

    pool: Pool
    success: tuple[Fraction, Fraction]
    risk: tuple[Fraction, Fraction] | None  # None until it is known, or where the pool cannot dominate


class Forecast(NamedTuple):
    """All the odds that are shown before a roll.

    `again` has the chances of success and of each flag, for always taking the second throw named `again_name`.
    """

    success: Fraction | None  # None in a game that counts no outcome as one
    outcomes: list[Chance]
    bands: list[Band]
    key: list[Chance]
    flags: list[Chance]
    again_name: str
    again: list[Chance]
    margins: list[Chance]
    chart: Drawing | None
    dominant: list[Chance]
    notes: list[str]
    push: Push | None
    at_stake: Chance | None = None  # the headline of a roll that cannot fail


def forecast(jobs: Jobs, setup: Setup) -> Forecast | None:
    """The odds of a set-up, or None until its outcomes are known. `outcome_chances` then says why."""
    game, chances = setup.game, outcome_chances(jobs, setup).value
    if chances is None:
        return None
    endings = [outcome for outcome in game.best_first if outcome.id in chances]
    outcomes = [Chance(outcome_name(setup, outcome), tone(game, outcome), chances[outcome.id]) for outcome in endings]
    success = outlook.success_in(game, chances)
    can_succeed = any(outcome.success for outcome in game.outcomes)
    dominant, flags = dominant_chances(jobs, setup), flag_chances(jobs, setup)
    known = dominant.value or {}
    pools = [pool for pool in game.pools if pool.id in game.contenders and pool.id in known]
    margins = None
    if game.has_margin:
        margins = jobs.want(("margins", setup.key), lambda: outlook.margins_of(game, setup.sizes, setup.bonus)).value
    by_margin = margins.chances() if margins else {}
    notes = [dominant.error if dominant.done else "Working out who will dominate…"]
    notes.append(flags.error if flags.done else "Working out the flags…")
    needs_key = len(outcomes) > 2 or not can_succeed
    return Forecast(
        success=success if can_succeed else None,
        outcomes=outcomes,
        bands=_bands(outcomes),
        key=[outcome for outcome in outcomes if outcome.chance or game.compares_hits] if needs_key else [],
        flags=_flags(setup, flags.value),
        again_name=game.again.name if game.again else "",
        again=_always_again(jobs, setup),
        margins=[Chance(signed(margin), "", chance) for margin, chance in by_margin.items()],
        chart=_chart(jobs, setup, by_margin),
        dominant=[Chance(pool.name, pool.colour, known[pool.id]) for pool in pools],
        notes=list(filter(None, notes)),
        push=_push(jobs, setup, success),
    )


def outcome_chances(jobs: Jobs, setup: Setup) -> Job[Chances]:
    return jobs.want(("outcomes", setup.key), lambda: outlook.outcomes(setup.game, setup.sizes, setup.bonus))


def flag_chances(jobs: Jobs, setup: Setup) -> Job[Chances]:
    return jobs.want(("flags", setup.key), lambda: outlook.flags(setup.game, setup.sizes, setup.bonus))


def dominant_chances(jobs: Jobs, setup: Setup) -> Job[Chances]:
    return jobs.want(("dominant", setup.key), lambda: dominance.dominant(setup.game, setup.sizes, setup.bonus))


def _chart(jobs: Jobs, setup: Setup, by_margin: dict[int, Fraction]) -> Drawing | None:
    def drawn() -> Task[Drawing]:
        yield None
        return draw(margin_plot(setup, by_margin))

    return jobs.want(("margin chart", setup.key, setup.who, setup.rival), drawn).value if by_margin else None


def _flags(setup: Setup, chances: Chances | None) -> list[Chance]:
    if not chances:
        return []
    return [Chance(flag.name, "teal" if flag.is_good else "red", chances[flag.id]) for flag in setup.game.flags]


def _always_again(jobs: Jobs, setup: Setup) -> list[Chance]:
    if setup.game.again is None or setup.game.again.picks:
        return []
    pushed = replace(setup, again=True)
    outcomes = outcome_chances(jobs, pushed).value
    before, after = flag_chances(jobs, setup).value, flag_chances(jobs, pushed).value
    if outcomes is None:
        return []
    unchanged = _flags(setup, before)
    flags = [flag for flag in _flags(setup, after) if flag not in unchanged]
    return [Chance("Success", "teal", outlook.success_in(setup.game, outcomes)), *flags]


def _bands(outcomes: list[Chance]) -> list[Band]:
    bands, start = [], 0.0
    for outcome in outcomes:
        width = float(outcome.chance) * 100
        bands.append(Band(outcome.colour, round(start, 2), round(width, 2)))
        start += width
    return bands


def _push(jobs: Jobs, setup: Setup, success: Fraction) -> Push | None:
    game = setup.game
    pool = "" if game.has_own_dice else next(iter(game.sheet.repeatable), "")
    if not pool or setup.sizes[pool] >= checks.MAX_DICE:
        return None
    pushed = setup.with_dice({pool: setup.dice.get(pool, 0) + 1})
    if (with_one_more := outcome_chances(jobs, pushed).value) is None:
        return None
    before, after = dominant_chances(jobs, setup).value, dominant_chances(jobs, pushed).value
    risk = None
    if after and before is not None and pool in game.contenders:
        risk = before.get(pool, Fraction()), after[pool]
    return Push(game.pool(pool), (success, outlook.success_in(game, with_one_more)), risk)
