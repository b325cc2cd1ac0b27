"""What each face of a pool's die does, once a roll's numbers are known."""

from typing import NamedTuple

from counterpool.rules.formulas.tree import Formula, Reading, ReadingSource, value_of
from counterpool.rules.game import Game
from counterpool.rules.pools import HITS, TOTAL, FaceRule, Pool, Sizes
from counterpool.validation.errors import CounterpoolError

ByFace = dict[int, int]


class FaceTable(NamedTuple):
    faces: tuple[int, ...]
    ways: ByFace  # how many sides show each face
    tallies: dict[str, ByFace]  # what the faces add, leaving out those that add nothing
    exploding: frozenset[int]
    kept: frozenset[int]  # by the game's second throw

    def amounts(self, tally: str) -> ByFace:
        return {face: face for face in self.faces} if tally == TOTAL else self.tallies.get(tally, {})

    def is_miss(self, face: int) -> bool:
        return self.amounts(HITS).get(face, 0) <= 0 and face not in self.exploding


def face_table(game: Game, pool: Pool, sizes: Sizes) -> FaceTable:
    ways = dict.fromkeys(pool.faces, 0)
    for face in pool.faces:
        ways[face] += 1
    empty = None if sizes[pool.id] else pool.empty
    tallies = {HITS: dict.fromkeys(pool.hits, 1)} | _symbols(game, pool)
    for tally, rule in pool.adds:
        tallies[tally] = _added(tallies.get(tally, {}), _amounts(rule, pool, sizes))
    tallies[HITS] |= dict.fromkeys(next_to_hit(pool, tallies[HITS], pool.wider), 1)
    if empty:
        tallies |= {tally: _amounts(rule, pool, sizes) for tally, rule in empty.adds}
        return FaceTable(pool.faces, ways, tallies, frozenset(), frozenset(ways))

    exploding = frozenset(_amounts(pool.explodes, pool, sizes))
    if 2 * sum(ways[face] for face in exploding) > pool.die:
        raise CounterpoolError(f"More than half of the faces of {pool.name} would explode, and they might never stop.")
    if not game.again or pool.id not in game.again.pools:
        kept = set(ways)
    elif pool.keeps is not None:
        kept = set(_amounts(pool.keeps, pool, sizes))
    else:
        kept = set() if game.again.picks else {face for face, hits in tallies[HITS].items() if hits > 0}
    return FaceTable(pool.faces, ways, tallies, exploding, exploding | kept)


def next_to_hit(pool: Pool, hits: ByFace, number: int) -> list[int]:
    """The `number` missing faces that are nearest to a pool's hits. A tie goes to the end of the die that hits."""
    if not number:
        return []
    hitting = [face for face in pool.faces if hits.get(face, 0) > 0]
    hits_are_high = sum(hitting) * pool.die >= sum(pool.faces) * len(hitting)
    others = sorted((face for face in set(pool.faces) if not hits.get(face)), reverse=hits_are_high)
    return sorted(others, key=lambda face: min((abs(face - hit) for hit in hitting), default=0))[:number]


def _amounts(rule: FaceRule, pool: Pool, sizes: Sizes) -> ByFace:
    if not isinstance(rule, Formula):
        return dict(rule)
    tree = rule.tree

    def amount(face: int) -> int:
        def read(reading: Reading) -> int:
            return face if reading.source is ReadingSource.FACE else sizes[reading.id]

        return value_of(tree, read)

    return {face: added for face in set(pool.faces) if (added := amount(face))}


def _added(one: ByFace, other: ByFace) -> ByFace:
    return {face: one.get(face, 0) + other.get(face, 0) for face in one | other} if one else other


def _symbols(game: Game, pool: Pool) -> dict[str, ByFace]:
    """What each face of a symbol die adds to each tally: one for each symbol."""
    if not pool.symbols:
        return {}
    return {
        tally.id: {
            face: shown.count(tally.letter) for face, shown in enumerate(pool.symbols, 1) if tally.letter in shown
        }
        for tally in game.tallies
        if tally.letter
    }
