"""What is this talent worth? The same roll with and without each."""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from counterpool.chances.longrun import slip_chance
from counterpool.chances.work import Progress, Work
from counterpool.lab import longrun, survey
from counterpool.lab.query import NumberOption, Query
from counterpool.lab.survey import SetupOdds
from counterpool.lab.varying import less, without
from counterpool.play.table.setup import Setup
from counterpool.rules.talents import Effect, Talent, possible_talents
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError

MOST_VALUE = 10


class TalentTrial(NamedTuple):
    """A talent to assess. `other_way` is the roll without it if it is in use, and otherwise the roll with it."""

    talent: Talent
    is_in_use: bool
    other_way: Setup


class Stakes(NamedTuple):
    """A roll's odds and risks.

    `slip` is the chance that corruption strikes on one roll, and `fallen` that of a fall.
    """

    odds: SetupOdds
    slip: Fraction
    fallen: Fraction | None


class Worth(NamedTuple):
    talent: Talent
    is_in_use: bool
    before: Stakes
    after: Stakes

    @property
    def gain(self) -> Fraction:
        return self.after.odds.success - self.before.odds.success

    @property
    def risk(self) -> Fraction:
        return self.after.slip - self.before.slip


class TalentsFinding(NamedTuple):
    setup: Setup
    now: Stakes
    own: list[Worth]
    kinds: list[Worth]


def value(query: Query) -> NumberOption:
    return query.number("value", 1, 1, MOST_VALUE)


def find(query: Query) -> Work[TalentsFinding]:
    setup, game = query.setup, query.game
    kinds = (talent._replace(value=value(query).value) for talent in possible_talents(game))
    own = list(_own_trials(query))
    addable = [talent for talent in kinds if _can_be_added(setup, talent)]
    trials = own + [TalentTrial(talent, False, setup.using([talent])) for talent in addable]
    if not trials:
        raise CounterpoolError(f"This roll has no room for a talent: no more dice, hits or faces fit {game.name} here.")

    def spare(other: Setup) -> int:
        """The dice in the losing pool that come from talents, and so do not put off the fall."""
        loses = game.corruption.loses if game.corruption else ""
        return max(0, longrun.spare(query).value + other.sizes.get(loses, 0) - setup.sizes.get(loses, 0))

    def work(other: Setup) -> float:
        one_roll = longrun.fall_chance_work(other, spare=0, conflicts=1)
        return survey.odds_work(other) + one_roll + longrun.fall_chance_work(other, spare(other))

    setups = [setup, *(trial.other_way for trial in trials)]
    yield from survey.admitted(setups, work)
    stakes = []
    for other in setups:
        odds = yield from survey.odds_of(other)
        slip = yield from slip_chance(other.game, other.sizes, other.bonus)
        stakes.append(Stakes(odds, slip, (yield from longrun.fall_chance(other, spare(other)))))
        yield Progress(len(stakes) / len(setups))
    now, *others = stakes
    worths = [
        Worth(talent, True, other, now) if is_in_use else Worth(talent, False, now, other)
        for (talent, is_in_use, _), other in zip(trials, others, strict=True)
    ]
    return TalentsFinding(setup, now, worths[: len(own)], worths[len(own) :])


def _own_trials(query: Query) -> Iterator[TalentTrial]:
    unclaimed = query.talents
    for talent in query.named:
        nameless = talent._replace(name="")
        if nameless in unclaimed and talent.effect is not Effect.PICKS:
            unclaimed = less(unclaimed, nameless)
            yield TalentTrial(talent, True, without(query.setup, nameless))
        elif _can_be_added(query.setup, talent):
            yield TalentTrial(talent, False, query.setup.using([nameless]))


def _can_be_added(setup: Setup, talent: Talent) -> bool:
    if talent.effect is Effect.DICE:
        return 0 <= setup.sizes[talent.pool] + talent.value <= checks.MAX_DICE
    if talent.effect is Effect.MISSES:
        return not setup.game.pool(talent.pool).retries
    return talent.effect is not Effect.PICKS
