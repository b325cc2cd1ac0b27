"""What is this game like? Traits that can be computed for any game."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import combinations
from typing import NamedTuple

from counterpool.chances import dominance
from counterpool.chances.work import Progress, Work, check_work_limit
from counterpool.lab import survey
from counterpool.lab.query import Query
from counterpool.lab.survey import SetupOdds
from counterpool.lab.varying import changeable_pools, either_way, main_parameter, with_more
from counterpool.play.table.setup import Setup
from counterpool.rules.game import Outcome, rising
from counterpool.rules.pools import OPPOSITION, PLAYER, SIDES, Parameter, Pool
from counterpool.validation.errors import WorkLimitError

EVEN_POOLS = range(1, 13)
BIGGER_BY = 3


class Overtaking(NamedTuple):
    """The size of even pools from which a worse failure is likelier than a milder one."""

    setup: Setup
    size: int
    worse: Outcome
    milder: Outcome


class Surprise(NamedTuple):
    """An opposing pool whose dominance goes with more success than that of the player's own first pool."""

    foe: Pool
    with_foe: Fraction
    mine: Pool
    with_mine: Fraction


class Bet(NamedTuple):
    setup: Setup
    success: Fraction


@dataclass
class PortraitFinding:
    setup: Setup
    odds: SetupOdds
    with_one_more: dict[Parameter, SetupOdds]
    again: dict[bool, SetupOdds]  # by whether the second throw is taken
    tie: Fraction | None = None  # only where the two sides' hits alone decide
    overtakings: list[Overtaking] = field(default_factory=list)
    bigger: Bet | None = None  # more dice on each side, where that changes the chance
    dead_heat: Fraction | None = None
    surprises: list[Surprise] = field(default_factory=list)
    refusal: str = ""


def find(query: Query) -> Work[PortraitFinding]:
    setup, game = query.setup, query.game
    more = {
        parameter: with_more(setup, [parameter])
        for parameter in game.parameters
        if setup.sizes[parameter.id] < parameter.high
    }
    throws, bigger = either_way(setup), _bigger_bets(setup)
    spent = yield from survey.admitted([setup, *more.values(), *throws.values(), *bigger])
    odds = yield from survey.odds_of(setup)
    with_one_more = yield from survey.odds_of_each(more, 0.2)
    finding = PortraitFinding(setup, odds, with_one_more, (yield from survey.odds_of_each(throws, 0.3)))
    if game.compares_hits:
        finding.tie = setup.margins.chances().get(0, Fraction())
        finding.overtakings = list(_overtakings(setup))
    for bet in bigger:
        if (success := (yield from survey.success_of(bet))) != odds.success:
            finding.bigger = Bet(bet, success)
    yield Progress(0.3, finding)
    if dominance.can_dominate(game, setup.sizes):
        try:
            races = len(game.contenders) * dominance.dominant_work(game, setup.sizes)
            spent = check_work_limit(spent + races, dominance.TOO_MANY)
            finding.dead_heat = yield from dead_heat(setup)
            yield Progress(0.6, finding)
            check_work_limit(spent + dominance.joint_work(game, setup.sizes), dominance.TOO_MANY)
            finding.surprises = yield from _surprises(setup)
        except WorkLimitError as error:
            finding.refusal = str(error)
    return finding


def dead_heat(setup: Setup) -> Work[Fraction]:
    """The chance that the leading pools roll the same.

    A pool wins outright exactly when it would win from the back of the dead-heat order.
    """
    game = setup.game
    if game.dominance is None:
        return Fraction()
    outright = Fraction()
    for pool in game.contenders:
        order = (*(other for other in game.contenders if other != pool), pool)
        listed_last = replace(game, dominance=game.dominance._replace(pools=order))
        outright += (yield from dominance.dominant(listed_last, setup.sizes, setup.bonus))[pool]
    return 1 - outright


def _surprises(setup: Setup) -> Work[list[Surprise]]:
    game = setup.game
    joint = yield from dominance.joint(game, setup.sizes, setup.bonus)
    given = {
        pool: joint.chance(game, pool.id, success=True) / dominates
        for pool in game.pools
        if (dominates := joint.chance(game, pool.id))
    }
    mine = next((pool for pool in given if pool.side == PLAYER), None)
    if mine is None:
        return []
    foes = [pool for pool in given if pool.side == OPPOSITION]
    return [Surprise(foe, given[foe], mine, given[mine]) for foe in foes if given[foe] > given[mine]]


def _overtakings(setup: Setup) -> Iterator[Overtaking]:
    game = setup.game
    if len(game.side(PLAYER)) != 1 or len(game.side(OPPOSITION)) != 1:
        return
    evens = {size: replace(setup.with_dice(dict.fromkeys(game.pool_ids, size)), bonus=0) for size in EVEN_POOLS}
    chances = {size: even.outcomes for size, even in evens.items()}
    failures = [outcome for outcome in rising(game.outcomes) if not outcome.success]
    for worse, milder in combinations(failures, 2):
        not_yet = [size for size in EVEN_POOLS if chances[size][worse.id] <= chances[size][milder.id]]
        size = max(not_yet, default=0) + 1
        if size in EVEN_POOLS:
            yield Overtaking(evens[size], size, worse, milder)


def _bigger_bets(setup: Setup) -> list[Setup]:
    """The set-up with more dice on each side, if both sides have room for them."""
    game = setup.game
    sides = [changeable_pools(game, side) for side in SIDES]
    pools = [main_parameter(game, side) for side in sides if side]
    has_room = len(pools) == len(SIDES) and all(setup.sizes[pool.id] + BIGGER_BY <= pool.high for pool in pools)
    return [with_more(setup, pools, BIGGER_BY)] if has_room else []
