"""Converts between a roll's pool sizes and the number of dice that are actually thrown."""

from collections.abc import Mapping, Sequence

from counterpool.rules.faces import face_table
from counterpool.rules.game import Game
from counterpool.rules.pools import Pool, Sizes
from counterpool.validation.errors import CounterpoolError


def fitted(game: Game, sizes: Sizes) -> Sizes:
    """Cap the size of each pool that replaces another's dice at the number of dice there are to replace."""
    sizes = dict(sizes)
    for pool in game.pools:
        if pool.replaces:
            earlier = game.pools[: game.pools.index(pool)]
            taken = sum(sizes[other.id] for other in earlier if other.replaces == pool.replaces)
            sizes[pool.id] = min(sizes[pool.id], sizes[pool.replaces] - taken)
    return sizes


def picked_up(game: Game, sizes: Sizes) -> Sizes:
    """The dice that each pool throws, before any explode."""
    sizes = fitted(game, sizes)
    dice = {pool.id: sizes[pool.id] or (pool.empty.dice if pool.empty else 0) for pool in game.pools}
    for pool in game.pools:
        if pool.replaces:
            dice[pool.replaces] -= sizes[pool.id]
    return dice


def dice_count_for_faces(game: Game, sizes: Sizes, faces: Mapping[str, Sequence[int]]) -> Sizes:
    """How many dice were picked up to give these faces. Each that explodes brings one more."""
    dice = {}
    for pool in game.pools:
        if pool.id in faces:
            lying = faces[pool.id]
            exploding = face_table(game, pool, sizes).exploding if pool.explodes else frozenset()
            dice[pool.id] = sum(face not in exploding for face in lying)
            if lying and not dice[pool.id]:
                raise unfinished(pool)
    return dice


def unfinished(pool: Pool) -> CounterpoolError:
    return CounterpoolError(f"A die in {pool.name} exploded. Give one more face for each that did.")


def sizes_for_faces(game: Game, planned: Sizes, faces: Mapping[str, Sequence[int]]) -> Sizes:
    """The sizes that give these faces. The planned ones stay where they fit, and for a pool without faces."""
    expected, found = picked_up(game, planned), dice_count_for_faces(game, planned, faces)
    wrong = {pool for pool, dice in found.items() if dice != expected[pool]}
    if not wrong:
        return planned
    # An empty pool's dice do not explode, so a pool that turns out to have dice is counted again.
    found = dice_count_for_faces(game, planned | {pool: len(faces[pool]) for pool in wrong}, faces)
    dice = expected | {pool: found[pool] for pool in wrong}
    sizes = planned | {pool: dice[pool] for pool in wrong}
    for whole in {pool.replaces for pool in game.pools if pool.replaces}:
        parts = [whole, *(pool.id for pool in game.pools if pool.replaces == whole)]
        if wrong.intersection(parts):
            sizes |= {part: dice[part] for part in parts}
            sizes[whole] = sum(dice[part] for part in parts)
    return sizes
