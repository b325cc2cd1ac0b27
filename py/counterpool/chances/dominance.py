"""Exact odds of dominance: alone, across a grid of sizes, or jointly with the margin.

In a plain game each sets up the factors for the same race, and in any other the hands are counted. Ask only for what
you need: the joint table costs by far the most.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import accumulate, product, repeat
from math import comb, prod
from operator import mul
from typing import NamedTuple

from counterpool.chances.counting.count import Measure
from counterpool.chances.margins import face_weights, helps, is_plain, lowest_margin
from counterpool.chances.outlook import FormulaOdds, by_contender, outcome_measure
from counterpool.chances.packing import slot_bits, unpack
from counterpool.chances.race import Factors, Race
from counterpool.chances.work import Work, check_work_limit
from counterpool.rules.game import Game
from counterpool.rules.pools import Pool, Sizes
from counterpool.rules.scoring import best_first

TOO_MANY = (
    "Dominance odds for this many dice would take {}. Use smaller pools to see them; rolls and margin odds still work."
)
LONG_BITS = 12_000  # From about this length of polynomial, instalments beat whole products.


class Joint(NamedTuple):
    """Integer weights for each possible (margin, dominant pool), and their sum."""

    ways: dict[tuple[int, str], int]
    total: int
    successes: Mapping[str, int] | None = None  # by dominant pool, where the margin does not decide success

    def chances(self) -> dict[tuple[int, str], Fraction]:
        return {cell: Fraction(ways, self.total) for cell, ways in self.ways.items()}

    def chance(self, game: Game, pool: str, success: bool | None = None) -> Fraction:
        """The chance that a pool dominates, perhaps along with success or with failure."""
        cells = {margin: ways for (margin, dominant), ways in self.ways.items() if dominant == pool}
        if success is None:
            return Fraction(sum(cells.values()), self.total)
        if self.successes is None:
            won = sum(ways for margin, ways in cells.items() if game.outcome(margin).success)
        else:
            won = self.successes.get(pool, 0)
        return Fraction(won if success else sum(cells.values()) - won, self.total)


def can_dominate(game: Game, sizes: Sizes) -> bool:
    added = dict(game.again.adds) if game.again and game.always_again else {}
    return any(sizes[pool] or added.get(pool) for pool in game.contenders)


def joint(game: Game, sizes: Sizes, bonus: int = 0) -> Work[Joint]:
    """The joint table of margin and dominant pool. It is empty where nothing can dominate."""
    if not can_dominate(game, sizes):
        return Joint({}, 1)
    if not is_plain(game):
        return (yield from _joint_by_hands(game, sizes, bonus))
    dice = sum(sizes[pool.id] for pool in game.pools)
    weights = {pool.id: face_weights(pool) for pool in game.pools}
    total = prod(sum(weights[pool].values()) ** sizes[pool] for pool in weights)
    slot = slot_bits(total)
    racing = [game.pool(pool) for pool in game.contenders if sizes[pool]]
    counts = [sizes[pool.id] for pool in racing]
    largest = counts.index(max(counts))
    race = _race_but_for_the_largest(counts)
    long = dice * slot > LONG_BITS
    check_work_limit(_work(race, game, dice * slot, instalments=long), TOO_MANY)
    faces = best_first(game, game.pools[0].faces)
    won = yield from race.run(
        [
            [
                _margin_factors(pool, weights[pool.id], sizes[pool.id], race.longest, faces[place:], slot, long)
                for pool in racing
            ]
            for place in range(game.die)
        ]
    )
    free = {
        pool.id: sum(ways << slot * helps(pool, face) for face, ways in weights[pool.id].items()) ** sizes[pool.id]
        for pool in game.pools
    }
    won[largest] = 0
    won[largest] = prod(free.pop(pool.id) for pool in racing) - sum(won)
    bystanders = prod(free.values())
    lowest = lowest_margin(game, sizes, bonus)
    rows = {pool.id: unpack(ways * bystanders, slot, dice + 1) for pool, ways in zip(racing, won, strict=True)}
    cells = {(lowest + up, pool): row[up] for up in range(dice + 1) for pool, row in rows.items() if row[up]}
    return Joint(cells, total)


def _joint_question(game: Game, sizes: Sizes, bonus: int) -> FormulaOdds:
    margin = Measure(game.margin_tree if game.has_margin else 0)
    return FormulaOdds(game, sizes, bonus, [margin, outcome_measure(game)], dominant=True)


def _joint_by_hands(game: Game, sizes: Sizes, bonus: int) -> Work[Joint]:
    found = yield from _joint_question(game, sizes, bonus).ways()
    cells: Counter[tuple[int, str]] = Counter()
    successes: Counter[str] = Counter()
    for (margin, ending, place), ways in sorted(found.items()):
        if place:
            cells[margin, game.contenders[place - 1]] += ways
            successes[game.contenders[place - 1]] += ways if game.endings[ending].success else 0
    return Joint(dict(cells), sum(found.values()), successes)


def dominant(game: Game, sizes: Sizes, bonus: int = 0) -> Work[dict[str, Fraction]]:
    """Each pool's chance to dominate. It is empty where nothing can."""
    if not can_dominate(game, sizes):
        return {}
    chances = dict.fromkeys(game.pool_ids, Fraction())
    if not is_plain(game):
        return chances | by_contender(game, (yield from FormulaOdds(game, sizes, bonus, [], dominant=True).ways()))
    racing = [pool for pool in game.contenders if sizes[pool]]
    largest = max(racing, key=sizes.__getitem__)
    won = yield from _count(game, {pool: [sizes[pool]] for pool in racing}, set(racing) - {largest})
    chances |= {pool: row[0] for pool, row in won.items()}
    chances[largest] = 1 - sum(chances.values(), Fraction())
    return chances


def dominant_grid(
    game: Game, sizes: Sizes, pool: str, axes: Mapping[str, Sequence[int]]
) -> Work[dict[tuple[int, ...], Fraction]]:
    """One pool's chance to dominate for every combination of the sizes in `axes`, from a single race."""
    cells = list(product(*axes.values()))
    sized = [{**sizes, **dict(zip(axes, cell, strict=True))} for cell in cells]
    if not is_plain(game):
        check_work_limit(dominant_work(game, sized[-1]) * len(sized) / 2, TOO_MANY)
        counted = {}
        for cell, roll in zip(cells, sized, strict=True):
            counted[cell] = (yield from dominant(game, roll)).get(pool, Fraction())
        return counted
    if pool not in game.contenders or len(game.contenders) == 1:  # There is no race to run.
        contends = pool in game.contenders
        return {cell: Fraction(contends and roll[pool] > 0) for cell, roll in zip(cells, sized, strict=True)}
    options = {other: axes.get(other, [sizes[other]]) for other in game.contenders}
    won = yield from _count(game, options, {pool})
    chances = dict(zip(product(*options.values()), won[pool], strict=True))
    return {cell: chances[tuple(roll[other] for other in options)] for cell, roll in zip(cells, sized, strict=True)}


def _count(game: Game, options: Mapping[str, Sequence[int]], wanted: set[str]) -> Work[dict[str, list[Fraction]]]:
    """The wanted pools' chances for each combination of sizes, in the order of `product`.

    A pool contributes one factor to any roll, so its sizes can share a number, each in its own slots.
    """
    rows = list(options.values())
    race = Race([max(row) for row in rows], sum(1 << bit for bit, pool in enumerate(options) if pool in wanted))
    weights = [face_weights(game.pool(pool)) for pool in options]
    sides = [sum(ways.values()) for ways in weights]
    totals = list(map(prod, product(*([one**size for size in row] for one, row in zip(sides, rows, strict=True)))))
    slot = slot_bits(max(totals))
    check_work_limit(_work(race, game, slot * len(totals), instalments=False), TOO_MANY)
    strides = [slot * prod(map(len, rows[bit + 1 :])) for bit in range(len(rows))]
    faces = []
    for face in best_first(game, game.pools[0].faces):
        sides = [worse - ways[face] for worse, ways in zip(sides, weights, strict=True)]
        pools = zip(rows, strides, sides, weights, strict=True)
        factors = [_size_factors(row, stride, race.longest, worse, ways[face]) for row, stride, worse, ways in pools]
        faces.append(factors)
        yield None
    won = yield from race.run(faces)
    return {
        pool: list(map(Fraction, unpack(ways, slot, len(totals)), totals))
        for pool, ways in zip(options, won, strict=True)
        if pool in wanted
    }


def _size_factors(sizes: Sequence[int], stride: int, reach: int, worse_faces: int, weight: int) -> Factors:
    leave = [
        sum(
            comb(size, dice) * worse_faces ** (size - dice) << stride * place
            for place, size in enumerate(sizes)
            if dice <= size
        )
        for dice in range(reach + 1)
    ]
    return Factors(leave, weight=weight)


def _margin_factors(
    pool: Pool, weights: dict[int, int], size: int, reach: int, faces: list[int], slot: int, long: bool
) -> Factors:
    """The factors at the first of `faces`. One free die is `bad + good·x`, over the faces after it."""
    shift = slot * helps(pool, faces[0])
    good = bad = 0
    for face in faces[1:]:
        if helps(pool, face):
            good += weights[face]
        else:
            bad += weights[face]
    free = list(accumulate(repeat(bad + (good << slot), size + 1), mul, initial=1))[::-1] + [1] * (reach - size)
    places = [comb(size, dice) for dice in range(reach + 1)]
    if long and len(faces) > 1:
        return Factors(places, shift, (bad, good, slot), size, free, weights[faces[0]])
    return Factors(list(map(mul, places, [*free[1:], 1])), shift, weight=weights[faces[0]])


def _race_but_for_the_largest(counts: list[int]) -> Race:
    """A race that counts the wins of every pool but the largest, which would cost the most and wins the rest."""
    everyone = (1 << len(counts)) - 1
    return Race(counts, wanted=everyone ^ 1 << counts.index(max(counts)))


def joint_work(game: Game, sizes: Sizes) -> float:
    if not can_dominate(game, sizes):
        return 0
    if not is_plain(game):
        return _joint_question(game, sizes, 0).work
    bits = sum(sizes[pool] for pool in game.pool_ids) * _slot(game, sizes, game.pool_ids)
    return _work(_race_for(game, sizes), game, bits, instalments=bits > LONG_BITS)


def dominant_work(game: Game, sizes: Sizes) -> float:
    if not can_dominate(game, sizes):
        return 0
    if not is_plain(game):
        return FormulaOdds(game, sizes, 0, [], dominant=True).work
    return _work(_race_for(game, sizes), game, _slot(game, sizes, game.contenders), instalments=False)


def shares_grid_work(game: Game) -> bool:
    """Whether `dominant_grid` fills every cell from one race, which it admits itself, and not cell by cell."""
    return is_plain(game)


def _race_for(game: Game, sizes: Sizes) -> Race:
    return _race_but_for_the_largest([sizes[pool] for pool in game.contenders if sizes[pool]])


def _slot(game: Game, sizes: Sizes, pools: Sequence[str]) -> int:
    return slot_bits(prod(sum(face_weights(game.pool(pool)).values()) ** sizes[pool] for pool in pools))


def _work(race: Race, game: Game, bits: int, *, instalments: bool) -> float:
    """A race's moves, priced by the length of its numbers. The prices are fitted to timings."""
    moves = 0
    for pools, reach in enumerate(race.reach):
        gone = len(race.won) - pools.bit_count()
        moves += (reach + 1) ** 2 // 2 * gone * (2**gone // 2 if instalments else 1)
    # With more faces, the numbers are near their full length for more of the walk.
    fullness = max(1, game.die / 6) ** 0.7
    cost: float = 0.3 + (bits / 9000 * fullness if instalments else (bits / 5000) ** 1.5)
    return moves * (game.die - 1) * cost
