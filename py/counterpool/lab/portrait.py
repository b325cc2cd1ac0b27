"""What is this game like? Traits that can be computed for any game."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import combinations
from typing import NamedTuple

from counterpool.chances import dominance
from counterpool.chances.work import Progress, Work, admit
from counterpool.lab.query import Query
from counterpool.play.setup import Setup
from counterpool.rules import checks
from counterpool.rules.errors import WorkLimitError
from counterpool.rules.game import Outcome, rising
from counterpool.rules.pools import OPPOSITION, PLAYER, Pool

EVEN_POOLS = range(1, 13)
BIGGER_BY = 3


class Overtaking(NamedTuple):
    """From these even pools upward, a worse failure is likelier than a milder one."""

    setup: Setup
    size: int
    worse: Outcome
    milder: Outcome


class Surprise(NamedTuple):
    """The player succeeds more often when an opposing pool dominates than when their own first pool does."""

    foe: Pool
    with_foe: Fraction
    mine: Pool
    with_mine: Fraction


@dataclass
class Finding:
    setup: Setup
    with_one_more: dict[Pool, Fraction]
    tie: Fraction
    overtakings: list[Overtaking] = field(default_factory=list)
    bigger: Setup | None = None  # more dice on each side, where that changes the chance
    dead_heat: Fraction | None = None
    surprises: list[Surprise] = field(default_factory=list)
    refusal: str = ""


def find(query: Query) -> Work[Finding]:
    setup, game = query.setup, query.game
    pools = [pool for pool in game.pools if setup.sizes[pool.id] < checks.MAX_DICE]
    with_one_more = {pool: setup.with_dice({pool.id: setup.sizes[pool.id] + 1}).success for pool in pools}
    finding = Finding(setup, with_one_more, tie=setup.margins.chances().get(0, Fraction()))
    yield Progress(0.3, finding)
    finding.overtakings = list(_overtakings(setup))
    finding.bigger = _bigger_bet(setup)
    if dominance.can_dominate(game, setup.sizes):
        try:
            spent = admit(len(game.contenders) * dominance.dominant_work(game, setup.sizes), dominance.TOO_MANY)
            finding.dead_heat = yield from dead_heat(setup)
            yield Progress(0.6, finding)
            admit(spent + dominance.joint_work(game, setup.sizes), dominance.TOO_MANY)
            finding.surprises = yield from _surprises(setup)
        except WorkLimitError as error:
            finding.refusal = str(error)
    return finding


def dead_heat(setup: Setup) -> Work[Fraction]:
    """The chance that the leading pools roll the same.

    A pool wins outright exactly when it would win from the back of the dead-heat order.
    """
    game = setup.rules.game
    if game.dominance is None:
        return Fraction()
    outright = Fraction()
    for pool in game.contenders:
        order = (*(other for other in game.contenders if other != pool), pool)
        listed_last = replace(game, dominance=game.dominance._replace(pools=order))
        outright += (yield from dominance.dominant(listed_last, setup.sizes))[pool]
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
    evens = {size: Setup(setup.rules, dict.fromkeys(game.pool_ids, size)) for size in EVEN_POOLS}
    chances = {size: even.margins.outcomes(game) for size, even in evens.items()}
    failures = [outcome for outcome in rising(game.outcomes) if not outcome.success]
    for worse, milder in combinations(failures, 2):
        not_yet = [size for size in EVEN_POOLS if chances[size][worse.id] <= chances[size][milder.id]]
        size = max(not_yet, default=0) + 1
        if size in EVEN_POOLS:
            yield Overtaking(evens[size], size, worse, milder)


def _bigger_bet(setup: Setup) -> Setup | None:
    first_pools = [pools[0].id for side in (PLAYER, OPPOSITION) if (pools := setup.game.side(side))]
    sizes = {pool: setup.sizes[pool] + BIGGER_BY for pool in first_pools}
    if len(sizes) < 2 or max(sizes.values()) > checks.MAX_DICE:
        return None
    bigger = setup.with_dice(sizes)
    return None if bigger.success == setup.success else bigger
