"""Scoring: what a set of faces means. It is pure, so it serves rolled, typed, shared and enumerated dice alike."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from counterpool.rules.faces import face_table
from counterpool.rules.formulas.tree import Formula, Reading, ReadingSource, Tree, value_of
from counterpool.rules.game import Flag, Game
from counterpool.rules.pools import HITS, Keep, Pool, Sizes
from counterpool.rules.printing import html_table
from counterpool.rules.sizes import fitted
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError, quote, series

Dice = dict[str, tuple[int, ...]]
MAX_FACES = 1000  # in one pool, with those that explosions and a second throw bring


class DiceReadings:
    """The dice of a roll as they lie, for formulas to read."""

    def __init__(self, game: Game, dice: Dice, sizes: Sizes, bonus: int, *, is_pushed: bool = False) -> None:
        self.sizes = fitted(game, sizes)
        self.tables = {pool.id: face_table(game, pool, self.sizes) for pool in game.pools}
        self.idle = idle_dice(game, dice, self.sizes)
        self._counting = {
            pool: [face for place, face in enumerate(faces) if place not in self.idle[pool]]
            for pool, faces in dice.items()
        }
        self._bonus = bonus
        self._is_pushed = is_pushed

    def value(self, tree: Tree) -> int:
        return value_of(tree, self.read)

    def meets(self, test: Formula | None) -> bool:
        return test is None or bool(self.value(test.tree))

    def read(self, reading: Reading) -> int:
        match reading.source:
            case ReadingSource.TALLY:
                return sum(self.tally(reading.id, pool) for pool in reading.pools)
            case ReadingSource.HIGHEST | ReadingSource.LOWEST:
                best = max if reading.source is ReadingSource.HIGHEST else min
                return best((face for pool in reading.pools for face in self._counting[pool]), default=0)
            case ReadingSource.BONUS:
                return self._bonus
            case ReadingSource.PUSHED:
                return int(self._is_pushed)
        return self.sizes[reading.id]

    def tally(self, tally: str, pool: str) -> int:
        amounts = self.tables[pool].amounts(tally)
        return sum(amounts.get(face, 0) for face in self._counting[pool])


@dataclass(frozen=True, repr=False)
class Result:
    """A scored roll. `outcome`, `dominant` and `flags` are ids; `dominant` is None when no pool dominates."""

    game: Game
    dice: Dice
    hits: dict[str, int]
    bonus: int
    margin: int
    outcome: str
    dominant: str | None
    dead_heat: bool
    flags: list[str] = field(default_factory=list)
    counts: dict[str, int] = field(default_factory=dict)  # for the flags that say how many
    sizes: Sizes = field(default_factory=dict)
    first: Dice | None = None  # the dice before the game's second throw, if that was taken
    effects: dict[str, int] = field(default_factory=dict)  # what it adds to each of its roller's tracks

    def __repr__(self) -> str:
        pools = (f"{pool} {' '.join(map(str, faces))}" for pool, faces in self.dice.items() if faces)
        return f"<Result {self.game.id}: {self._verdict()}; {' / '.join(pools) or 'no dice'}>"

    def _repr_html_(self) -> str:
        rows = [(pool.name, " ".join(map(str, self.dice[pool.id])), self.hits[pool.id]) for pool in self.game.pools]
        return html_table(f"{self.game.name}: {self._verdict()}", ("Pool", "Faces", "Hits"), rows)

    def _verdict(self) -> str:
        margin = f"margin {self.margin}" if self.game.has_margin else ""
        return ", ".join(
            filter(None, [self.outcome, margin, *self.flags, self.dominant and f"{self.dominant} dominates"])
        )

    def to_dict(self) -> dict[str, Any]:
        """The result as JSON data."""
        data = {
            "game": self.game.id,
            "dice": _as_lists(self.dice),
            "hits": dict(self.hits),
            "bonus": self.bonus,
            "margin": self.margin if self.game.has_margin else None,
            "outcome": self.outcome,
            "dominant": self.dominant,
            "dead_heat": self.dead_heat,
            "flags": list(self.flags),
        }
        if self.counts:
            data["counts"] = dict(self.counts)
        if self.effects:
            data["effects"] = dict(self.effects)
        if self.first is not None:
            data["first"] = _as_lists(self.first)
        return data


def score(
    game: Game, dice: Mapping[str, Sequence[int]], sizes: Sizes, bonus: int = 0, first: Dice | None = None
) -> Result:
    """Score faces that have been checked. If the game's second throw was taken, `first` is the dice before it."""
    faces = {pool.id: tuple(dice.get(pool.id, ())) for pool in game.pools}
    leaders = ranking(game, faces)
    dominant = leaders[0] if leaders else None
    dead_heat = len(leaders) > 1 and sorted(faces[leaders[0]]) == sorted(faces[leaders[1]])
    if game.only_counts_hits:  # The formulas below come to the same, at five times the cost.
        hits = {pool.id: sum(map(pool.hits.__contains__, faces[pool.id])) for pool in game.pools}
        margin = bonus + sum([pool.sign * hits[pool.id] for pool in game.pools])
        return Result(
            game, faces, hits, bonus, margin, game.outcome(margin).id, dominant, dead_heat, [], {}, sizes, first
        )

    readings = DiceReadings(game, faces, sizes, bonus, is_pushed=first is not None)
    before = readings
    if first is not None:
        before = DiceReadings(game, {pool: first.get(pool, ()) for pool in faces}, sizes, bonus)

    def readings_for(flag: Flag) -> DiceReadings:
        return before if flag.is_first else readings

    margin = readings.value(game.margin_tree)
    outcome = next(outcome for outcome in game.endings if outcome.covers(margin) and readings.meets(outcome.when))
    raised = [flag for flag in game.flags if readings_for(flag).meets(flag.when)]
    return Result(
        game,
        faces,
        hits={pool: readings.tally(HITS, pool) for pool in faces},
        bonus=bonus,
        margin=margin,
        outcome=outcome.id,
        dominant=dominant,
        dead_heat=dead_heat,
        flags=[flag.id for flag in raised],
        counts={flag.id: readings_for(flag).value(flag.number.tree) for flag in raised if flag.number},
        sizes=sizes,
        first=first,
        effects={track: readings.value(formula.tree) for track, formula in game.effects},
    )


def readings_of(result: Result) -> DiceReadings:
    return DiceReadings(result.game, result.dice, result.sizes, result.bonus, is_pushed=result.first is not None)


def idle_dice(game: Game, dice: Dice, sizes: Sizes) -> dict[str, set[int]]:
    """The places of the dice that count for nothing: those cancelled, and those that an empty pool does not keep."""
    idle: dict[str, set[int]] = {pool: set() for pool in dice}
    for pool in game.pools:
        faces = dice[pool.id]
        if pool.cancels:
            pairs = Counter(faces) & Counter(dice[pool.cancels])
            idle[pool.id] = _places(faces, pairs)
            idle[pool.cancels] = _places(dice[pool.cancels], pairs)
        elif pool.empty and pool.empty.keep is not Keep.ALL and faces and not sizes[pool.id]:
            kept = min(faces) if pool.empty.keep is Keep.LOWEST else max(faces)
            idle[pool.id] = set(range(len(faces))) - {faces.index(kept)}
    return idle


def best_first(game: Game, faces: Iterable[int]) -> list[int]:
    return sorted(faces, key=game.dominance.strength if game.dominance else None, reverse=True)


def ranking(game: Game, dice: Dice) -> list[str]:
    """The pools that vie to dominate, strongest first.

    Best dice are compared first, then the next best, and a pool that runs out loses. That is how Python
    compares lists, and as the sort is stable, a dead heat goes to the pool that the game lists first.
    """
    if (rule := game.dominance) is None:
        return []
    contenders = [pool for pool in rule.pools if dice.get(pool)]
    return sorted(contenders, key=lambda pool: sorted(map(rule.strength, dice[pool]), reverse=True), reverse=True)


def check_faces(game: Game, pool: Pool, faces: object) -> tuple[int, ...]:
    if not isinstance(faces, Sequence) or isinstance(faces, str | bytes):
        raise CounterpoolError(f"The dice of {pool.name} must be a list of faces, not {quote(faces)}.")
    can_grow = pool.explodes or (game.again and pool.id in dict(game.again.adds))
    if len(faces) > (limit := MAX_FACES if can_grow else checks.MAX_DICE):
        raise CounterpoolError(f"{pool.name} has {len(faces):,} dice, and the limit is {limit:,}.")
    what = f"{pool.name} rolls d{pool.die}s, so a face"
    numbers = tuple(checks.whole(face, what, min(pool.faces), max(pool.faces)) for face in faces)
    if strangers := set(numbers) - set(pool.faces):
        known = series(map(str, sorted(set(pool.faces))), "or")
        raise CounterpoolError(f"{pool.name} has no face {min(strangers)}. Its dice show {known}.")
    return numbers


def _places(faces: tuple[int, ...], wanted: Counter[int]) -> set[int]:
    """The first places at which so many of each face lie."""
    return {place for place, face in enumerate(faces) if faces[:place].count(face) < wanted[face]}


def _as_lists(dice: Dice) -> dict[str, list[int]]:
    return {pool: list(faces) for pool, faces in dice.items()}
