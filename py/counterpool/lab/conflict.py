"""A conflict: the chance of winning it, and the clock or the opposition that gives a wanted chance."""

from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from counterpool.chances import conflict
from counterpool.chances.conflict import Prospects
from counterpool.chances.work import Progress, Work, check_work_limit
from counterpool.lab.query import NumberOption, Query
from counterpool.play.campaign.opponent import opposing_parameter
from counterpool.play.table.setup import Setup
from counterpool.rules.conflict import Blow
from counterpool.validation.checks import MAX_BOXES, MAX_DICE
from counterpool.validation.errors import WorkLimitError

CLOCK, HARM = "clock", "harm"
USUAL_CLOCK, USUAL_HARM = 6, 3
NEIGHBOURS = 3


class ConflictOptions(NamedTuple):
    clock: NumberOption
    harm: NumberOption
    percent: NumberOption


class ConflictFinding(NamedTuple):
    """A conflict's odds for each clock, and for the levels of opposition nearest to the wanted chance."""

    setup: Setup
    options: ConflictOptions
    by_clock: dict[int, Prospects]
    by_opposition: Mapping[int, Prospects] = {}
    refusal: str = ""

    @property
    def asked(self) -> Prospects:
        return self.by_clock[self.options.clock.value]

    def closest(self, among: Mapping[int, Prospects]) -> int:
        wanted = Fraction(self.options.percent.value, 100)
        return min(among, key=lambda level: abs(among[level].win - wanted))


def options(query: Query) -> ConflictOptions:
    return ConflictOptions(
        clock=query.number(CLOCK, USUAL_CLOCK, 1, MAX_BOXES),
        harm=query.number(HARM, USUAL_HARM, 1, MAX_BOXES),
        percent=query.number("target", 60, 0, 100),
    )


def find(query: Query) -> Work[ConflictFinding]:
    """Work out a conflict's odds. The search for an opposition costs most, and the rest is kept if that is refused."""
    setup, chosen = query.setup, options(query)
    dealt = yield from conflict.blows(setup.game, setup.sizes, setup.bonus, Blow(MAX_BOXES, chosen.harm.value))
    finding = ConflictFinding(setup, chosen, (yield from conflict.prospects(dealt, MAX_BOXES, chosen.harm.value)))
    yield Progress(0.4, finding)
    try:
        return finding._replace(by_opposition=(yield from _Search(finding).run()))
    except WorkLimitError as error:
        return finding._replace(refusal=str(error))


def levels_of(setup: Setup) -> range:
    """What the opposition can be: a pool or a number or, failing those, a fixed difficulty."""
    if parameter := opposing_parameter(setup.game):
        return range(parameter.low, parameter.high + 1)
    return range(MAX_DICE + 1 if setup.game.has_margin else 0)


def against(setup: Setup, level: int) -> Setup:
    parameter = opposing_parameter(setup.game)
    return setup.with_dice({parameter.id: level}) if parameter else replace(setup, bonus=max(0, setup.bonus) - level)


class _Search:
    """Searches for the opposition that gives the wanted chance.

    It doubles its stride from the weakest, and then bisects, so that large pools are seldom tried.
    """

    def __init__(self, finding: ConflictFinding) -> None:
        self._finding = finding
        self._levels = levels_of(finding.setup)
        self._tried: dict[int, Prospects] = {}
        self._spent = 0.0

    def run(self) -> Work[dict[int, Prospects]]:
        if not self._levels:
            return {}
        low, last = self._levels[0], self._levels[-1]
        starts_easier = yield from self._is_easier(low)
        high, stride = low, 1
        while high < last and (yield from self._is_easier(high)) == starts_easier:
            if not starts_easier and self._tried[high].win < self._tried[low].win:
                break  # Even the weakest is too hard.
            low, high, stride = high, min(last, high + stride), 2 * stride
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (middle, high) if (yield from self._is_easier(middle)) == starts_easier else (low, middle)
        yield from self._is_easier(high)
        best = self._finding.closest(self._tried)
        near = [level for level in self._levels if abs(level - best) <= NEIGHBOURS]
        for level in near:
            yield from self._is_easier(level)
        return {level: self._tried[level] for level in near}

    def _is_easier(self, level: int) -> Work[bool]:
        """Whether the conflict is won more often than is wanted, against this level."""
        clock, harm, percent = (number.value for number in self._finding.options)
        if level not in self._tried:
            setup = against(self._finding.setup, level)
            roll = setup.game, setup.sizes, setup.bonus, Blow(clock, harm)
            self._spent = check_work_limit(self._spent + conflict.blows_work(*roll), conflict.TOO_LONG)
            dealt = yield from conflict.blows(*roll)
            self._spent = check_work_limit(self._spent + conflict.prospects_work(dealt, clock, harm), conflict.TOO_LONG)
            self._tried[level] = (yield from conflict.prospects(dealt, clock, harm))[clock]
        return self._tried[level].win > Fraction(percent, 100)
