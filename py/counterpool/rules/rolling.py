"""Rolling: a random source in, faces out."""

from collections.abc import Mapping
from typing import Protocol

from counterpool.rules.faces import face_table
from counterpool.rules.game import Game
from counterpool.rules.pools import Sizes
from counterpool.rules.scoring import Dice


class RandomSource(Protocol):
    def randrange(self, stop: int, /) -> int: ...


def roll_faces(game: Game, dice: Mapping[str, int], sizes: Sizes, rng: RandomSource) -> Dice:
    """Throw so many dice of each pool. A die that explodes is followed by the die that it brings."""
    thrown = {}
    for pool_id, number in dice.items():
        pool = game.pool(pool_id)
        exploding = face_table(game, pool, sizes).exploding if pool.explodes else frozenset()
        faces: list[int] = []
        while number:
            faces.append(pool.faces[rng.randrange(pool.die)])
            number -= faces[-1] not in exploding
        thrown[pool_id] = tuple(faces)
    return thrown
