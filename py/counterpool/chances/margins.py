"""The exact distribution of the margin. In a game that `is_plain` it is a product of binomials."""

from collections import Counter
from fractions import Fraction
from math import gcd, prod
from typing import NamedTuple

from counterpool.chances.packing import pack, slot_bits, unpack
from counterpool.rules.game import Game
from counterpool.rules.pools import OPPOSITION, Pool, Sizes


class Margins(NamedTuple):
    """Integer weights for the margins that can happen, in rising order, and the weight of all rolls.

    Where dice explode, a negligible share of that is for margins too high to list.
    """

    ways: dict[int, int]
    total: int

    def chances(self) -> dict[int, Fraction]:
        return {margin: Fraction(ways, self.total) for margin, ways in self.ways.items()}

    def at_least(self, margin: int) -> Fraction:
        return 1 - self.at_most(margin - 1)

    def at_most(self, margin: int) -> Fraction:
        return Fraction(sum(ways for other, ways in self.ways.items() if other <= margin), self.total)

    def outcomes(self, game: Game, sizes: Sizes) -> dict[str, Fraction]:
        """The chance of each outcome, by id, in a game whose margin decides the outcome."""
        by_outcome: Counter[str] = Counter()
        for margin, ways in self.ways.items():
            by_outcome[game.outcome(margin, sizes).id] += ways
        return {outcome.id: Fraction(by_outcome[outcome.id], self.total) for outcome in game.outcomes}

    def mean(self) -> Fraction:
        return Fraction(sum(margin * ways for margin, ways in self.ways.items()), self.total)

    def variance(self) -> Fraction:
        return Fraction(sum(margin**2 * ways for margin, ways in self.ways.items()), self.total) - self.mean() ** 2


def is_plain(game: Game) -> bool:
    """Whether binomials and the race give a game's odds. Any other game needs the slower method in `counting/`.

    The race's table knows only margins, so with dominance the outcomes must have no tests.
    """
    return game.compares_hits and (game.is_banded or not game.dominance)


def helps(pool: Pool, face: int) -> bool:
    """Whether a face lifts the margin above its lowest: a player's hit, or an opponent's miss."""
    return (face in pool.hits) == (pool.sign > 0)


def face_weights(pool: Pool) -> dict[int, int]:
    """The ways for a die to end on each face. Where misses are thrown again, each of them is a new chance for all."""
    if not pool.retries:
        return dict.fromkeys(pool.faces, 1)
    misses = pool.die - len(pool.hits)
    common = gcd(misses, pool.die)
    return {face: (misses + pool.die * (face in pool.hits)) // common for face in pool.faces}


def lowest_margin(game: Game, sizes: Sizes, bonus: int) -> int:
    return bonus - sum(sizes[pool.id] for pool in game.side(OPPOSITION))


def margins(game: Game, sizes: Sizes, bonus: int = 0) -> Margins:
    alike: Counter[tuple[int, int]] = Counter()
    for pool in game.pools:
        sides, misses = pool.die, pool.die - len(pool.hits)
        if pool.retries:
            sides, misses = sides**2, misses**2
        good = sides - misses if pool.sign > 0 else misses
        common = gcd(good, sides)
        alike[(sides - good) // common, good // common] += sizes[pool.id]
    total: int = prod((bad + good) ** dice for (bad, good), dice in alike.items())
    rows = [_binomial(bad, good, dice) for (bad, good), dice in alike.items()]
    if len(rows) > 1:
        slot = slot_bits(total)
        rows = [unpack(prod(pack(row, slot) for row in rows), slot, alike.total() + 1)]
    by_margin = enumerate(rows[0], lowest_margin(game, sizes, bonus))
    return Margins({margin: ways for margin, ways in by_margin if ways}, total)


def _binomial(bad: int, good: int, dice: int) -> list[int]:
    """The ways for 0, 1, 2… of the dice to help."""
    if not bad:
        return [0] * dice + [good**dice]
    row = [bad**dice]
    for helping in range(dice):
        row.append(row[-1] * ((dice - helping) * good) // ((helping + 1) * bad))
    return row
