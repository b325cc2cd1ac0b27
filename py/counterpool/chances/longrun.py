"""The long run under corruption: an exact Markov chain over how often a character has given in."""

from fractions import Fraction
from math import ceil, lcm, log2
from typing import NamedTuple

from counterpool.chances import dominance, outlook
from counterpool.chances.work import Work, check_work_limit
from counterpool.rules.game import Corruption, Game
from counterpool.rules.pools import Sizes
from counterpool.validation.errors import CounterpoolError

MAX_CONFLICTS = 100
CHAIN_BITS_A_UNIT = 1_000_000  # squared bits, fitted to the time that reducing the chain's fractions takes
TOO_LONG = "The long run with this many dice would take {}. Use smaller pools or fewer conflicts."


class LongRunState(NamedTuple):
    """A character's state after some conflicts. One who has fallen fights no more."""

    fallen: Fraction
    successes: Fraction


def long_run(game: Game, sizes: Sizes, bonus: int, conflicts: int, spare: int = 0) -> Work[list[LongRunState]]:
    """The state after 0, 1, 2… conflicts. The fall comes when only `spare` dice are left in the pool that loses."""
    check_work_limit(long_run_work(game, sizes, conflicts, spare), TOO_LONG)
    steps_to_fall = _steps_to_fall(game, sizes, spare)
    stages: list[tuple[Fraction, Fraction]] = []
    for now in _stages(game, sizes, conflicts, spare):
        outcomes = yield from outlook.outcomes(game, now, bonus)
        stages.append((outlook.success_in(game, outcomes), (yield from slip_chance(game, now, bonus))))

    scale = lcm(*(chance.denominator for stage in stages for chance in stage))
    weights = [(int(success * scale), int(slip * scale)) for success, slip in stages]
    ways = [1] + [0] * steps_to_fall
    total, successes = 1, 0
    states = [LongRunState(Fraction(ways[-1]), Fraction())]
    for _ in range(conflicts):
        after = [count * scale for count in ways]
        total, successes = total * scale, successes * scale
        for step, (success, slip) in enumerate(weights):
            slipped = ways[step] * slip
            after[step] -= slipped
            after[step + 1] += slipped
            successes += ways[step] * success
        ways = after
        states.append(LongRunState(Fraction(ways[-1], total), Fraction(successes, total)))
        yield None
    return states


def long_run_work(game: Game, sizes: Sizes, conflicts: int, spare: int = 0) -> float:
    """The work of `long_run`: a race for each stage, and then the chain, whose numbers grow with each conflict."""
    stages = _stages(game, sizes, conflicts, spare)
    race_work = dominance.dominant_work if corruption_rule(game).when == "always" else dominance.joint_work
    throws = {pool: 1 + pool.retries + game.always_again for pool in game.pools}
    bits = max((sum(now[pool.id] * log2(pool.die) * throws[pool] for pool in throws) for now in stages), default=0)
    chain = (bits * conflicts) ** 2 * (conflicts + len(stages)) / CHAIN_BITS_A_UNIT
    return sum(race_work(game, now) + outlook.outcome_work(game, now) for now in stages) + chain


def corruption_rule(game: Game) -> Corruption:
    if game.corruption is None:
        raise CounterpoolError(
            f"{game.name} has no corruption rule, so nobody can fall. Any game with dominance can be given one."
        )
    return game.corruption


def _steps_to_fall(game: Game, sizes: Sizes, spare: int) -> int:
    rule = corruption_rule(game)
    return max(0, ceil((sizes[rule.loses] - spare) / rule.lost))


def _stages(game: Game, sizes: Sizes, conflicts: int, spare: int) -> list[Sizes]:
    """The dice after giving in 0, 1, 2… times, for as long as the character can still be rolling."""
    rule, stages = corruption_rule(game), []
    for step in range(min(_steps_to_fall(game, sizes, spare), conflicts)):
        changed = {rule.loses: sizes[rule.loses] - step * rule.lost, rule.gains: sizes[rule.gains] + step * rule.gained}
        stages.append(game.sizes(sizes | changed))
    return stages


def slip_chance(game: Game, sizes: Sizes, bonus: int) -> Work[Fraction]:
    """The chance that one roll makes the character give in."""
    rule = game.corruption
    if rule is None:
        return Fraction()
    if rule.when == "always":
        return (yield from dominance.dominant(game, sizes, bonus)).get(rule.trigger, Fraction())
    return (yield from dominance.joint(game, sizes, bonus)).chance(game, rule.trigger, rule.when == "success")
