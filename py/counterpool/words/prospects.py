"""What a second throw may gain, and what it risks."""

from collections.abc import Iterator
from enum import StrEnum
from fractions import Fraction
from typing import NamedTuple

from counterpool.chances.outlook import Prospect
from counterpool.rules.game import Game, Outcome
from counterpool.rules.scoring import Result
from counterpool.words.numbers import signed


class StakeKind(StrEnum):
    GAIN = "Could gain:"
    RISK = "Could cost:"
    OTHER = "Could also bring:"


class Stake(NamedTuple):
    way: StakeKind
    chances: list[tuple[str, Fraction]]


Change = tuple[StakeKind, str, Fraction]


def stakes(now: Result, prospect: Prospect, *, is_priced: bool = False) -> list[Stake]:
    """What a second throw could gain, cost or otherwise bring.

    Gains and risks are always listed, since it is worth knowing that there are none. If it `is_priced`, it does
    have a cost, so none is said to be absent.
    """
    changes = [*_outcomes(now, prospect), *_flags(now, prospect), *_effects(now, prospect), *_dominance(now, prospect)]
    found = [
        Stake(way, [(name, chance) for its_way, name, chance in changes if its_way is way and chance])
        for way in StakeKind
    ]
    return [stake for stake in found if stake.chances or not (is_priced or stake.way is StakeKind.OTHER)]


def _outcomes(now: Result, prospect: Prospect) -> Iterator[Change]:
    game, present = now.game, now.game.ending(now.outcome)
    others = [outcome for outcome in game.best_first if outcome != present and prospect.outcomes.get(outcome.id)]
    ways = {outcome: _way(game, present, outcome) for outcome in others}
    yield from ((way, outcome.name, prospect.outcomes[outcome.id]) for outcome, way in ways.items())
    if StakeKind.GAIN not in ways.values():
        yield StakeKind.GAIN, "A higher margin", prospect.higher
    if StakeKind.RISK not in ways.values():
        yield StakeKind.RISK, "A lower margin", prospect.lower


def _way(game: Game, present: Outcome, other: Outcome) -> StakeKind:
    """Whether moving to another outcome is a gain or a risk.

    Between two successes, or two failures, only margins can say which is better.
    """
    if other.success == present.success and not game.is_banded:
        return StakeKind.OTHER
    return StakeKind.GAIN if game.best_first.index(other) < game.best_first.index(present) else StakeKind.RISK


def _flags(now: Result, prospect: Prospect) -> Iterator[Change]:
    for flag in now.game.flags:
        if flag.id in now.flags:
            yield StakeKind.RISK if flag.is_good else StakeKind.GAIN, f"No {flag.name}", 1 - prospect.flags[flag.id]
        else:
            yield StakeKind.GAIN if flag.is_good else StakeKind.RISK, flag.name, prospect.flags[flag.id]


def _effects(now: Result, prospect: Prospect) -> Iterator[Change]:
    """How the throw would change what the roll does to each track. One that a flag of its name tells of is left out."""
    for track in (track for track in now.game.sheet.tracks if track.id in prospect.effects):
        if any(flag.name == track.name and flag.id not in now.flags for flag in now.game.flags):
            continue
        for boxes, chance in prospect.effects[track.id].items():
            if change := boxes - now.effects[track.id]:
                way = StakeKind.RISK if track.charged(change) > 0 else StakeKind.GAIN
                yield way, f"{track.name} {signed(change)}", chance


def _dominance(now: Result, prospect: Prospect) -> Iterator[Change]:
    game = now.game
    feared = game.corruption.trigger if game.corruption else None
    for pool, chance in prospect.dominant.items():
        name = game.pool(pool).name
        if pool == now.dominant == feared:
            yield StakeKind.GAIN, f"{name} no longer dominates", 1 - chance
        elif pool != now.dominant:
            yield StakeKind.RISK if pool == feared else StakeKind.OTHER, f"{name} dominates", chance
