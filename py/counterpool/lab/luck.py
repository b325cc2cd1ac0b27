"""Are my dice cursed? Faces and successes seen against expected, and what that is worth as evidence."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from enum import Enum, auto

from counterpool.play.table.roll import Roll, Source

DICE_FOR_EACH_FACE = 20
SUCCESS_VARIANCE_NEEDED = 5.0  # about 20 even rolls; below it the normal curve fits badly
SUSPICIOUS = 0.01


class Omen(Enum):
    TOO_FEW = auto()
    ODD = auto()
    ORDINARY = auto()


@dataclass
class Luck:
    faces: defaultdict[int, Counter[int]] = field(default_factory=lambda: defaultdict(Counter))
    rolls: int = 0
    successes: int = 0
    expected: float = 0.0
    variance: float = 0.0

    def add(self, roll: Roll, *, only_real: bool = False) -> None:
        """Count a roll's faces and outcome.

        With `only_real`, count only typed dice, and outcomes that they alone decided.
        """
        for throw in roll.throws:
            for pool in roll.game.pools:
                if pool.is_numbered and (pool.id in throw.real or not only_real):
                    self.faces[pool.die].update(throw.faces.get(pool.id, ()))
        if only_real and roll.source is not Source.TYPED:
            return
        if not roll.missing and (success := roll.setup.quick_success) is not None:
            chance = float(success)
            self.rolls += 1
            self.successes += roll.game.ending(roll.unchosen.outcome).success
            self.expected += chance
            self.variance += chance * (1 - chance)

    def faces_chance(self, die: int) -> float | None:
        """How often fair dice come out at least this uneven (Pearson's test), if there are enough to tell."""
        seen = self.faces[die]
        expected = seen.total() / die
        if expected < DICE_FOR_EACH_FACE:
            return None
        return chi_square_tail(sum((seen[face] - expected) ** 2 / expected for face in range(1, die + 1)), die - 1)

    def successes_chance(self) -> float | None:
        """How often fair dice stray at least this far from the expected successes, either way."""
        if self.variance < SUCCESS_VARIANCE_NEEDED:
            return None
        return math.erfc(max(0, abs(self.successes - self.expected) - 0.5) / math.sqrt(2 * self.variance))

    def omen(self) -> Omen:
        tests = [*map(self.faces_chance, self.faces), self.successes_chance()]
        chances = [chance for chance in tests if chance is not None]
        if not chances:
            return Omen.TOO_FEW
        # Each test is another chance of a false alarm, so the oddest counts that many times less.
        return Omen.ODD if min(chances) * len(chances) < SUSPICIOUS else Omen.ORDINARY


def chi_square_tail(statistic: float, freedom: int) -> float:
    """The upper tail of the chi-square distribution, by its closed form for whole degrees of freedom."""
    half = statistic / 2
    if half == 0:
        return 1.0
    shape, tail = (0.5, math.erfc(math.sqrt(half))) if freedom % 2 else (1.0, math.exp(-half))
    while shape < freedom / 2:
        tail += math.exp(shape * math.log(half) - half - math.lgamma(shape + 1))
        shape += 1
    return tail
