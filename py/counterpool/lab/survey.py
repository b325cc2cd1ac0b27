"""Works out the odds of many set-ups, estimating the total work before starting on any."""

from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from typing import NamedTuple, TypeVar

from counterpool.chances import outlook
from counterpool.chances.margins import Margins
from counterpool.chances.outlook import Chances
from counterpool.chances.work import TOO_MANY, Progress, Work, check_work_limit
from counterpool.play.table.setup import Setup

K = TypeVar("K")


class SetupOdds(NamedTuple):
    success: Fraction
    outcomes: Chances
    flags: Chances


def outcome_work(setup: Setup) -> float:
    return outlook.outcome_work(setup.game, setup.sizes, setup.bonus)


def odds_work(setup: Setup) -> float:
    return outcome_work(setup) + outlook.flag_work(setup.game, setup.sizes, setup.bonus)


def margin_work(setup: Setup) -> float:
    return outlook.margin_work(setup.game, setup.sizes, setup.bonus)


def admitted(setups: Iterable[Setup], work: Callable[[Setup], float] = odds_work) -> Work[float]:
    """Add up the work for some set-ups, and refuse it if it is too much. It pauses, as pricing takes time too."""
    total = 0.0
    for setup in setups:
        if price := work(setup):
            total += price
            yield None
    return check_work_limit(total, TOO_MANY)


def outcomes_of(setup: Setup) -> Work[Chances]:
    return outlook.outcomes(setup.game, setup.sizes, setup.bonus)


def success_of(setup: Setup) -> Work[Fraction]:
    return outlook.success_in(setup.game, (yield from outcomes_of(setup)))


def margins_of(setup: Setup) -> Work[Margins]:
    return outlook.margins_of(setup.game, setup.sizes, setup.bonus)


def odds_of(setup: Setup) -> Work[SetupOdds]:
    outcomes = yield from outcomes_of(setup)
    flags = yield from outlook.flags(setup.game, setup.sizes, setup.bonus)
    return SetupOdds(outlook.success_in(setup.game, outcomes), outcomes, flags)


def odds_of_each(setups: Mapping[K, Setup], share: float = 0.5) -> Work[dict[K, SetupOdds]]:
    """The odds of each set-up, with progress. `share` is how much of the question's work this is."""
    found = {}
    for key, setup in setups.items():
        found[key] = yield from odds_of(setup)
        yield Progress(share * len(found) / len(setups))
    return found
