"""Witnessed rolls: a commit-and-reveal scheme, so that neither the roller nor the witness can choose the dice.

The roller pledges the hash of a secret seed, the witness answers with a number of their own, and the roller shows the
seed. The faces follow from both.
"""

from collections.abc import Sequence
from enum import Enum, auto
from hashlib import sha256
from typing import NamedTuple

from counterpool.play.table.roll import Roll
from counterpool.play.table.throwing import Intent, SecondIntent
from counterpool.validation.errors import CounterpoolError

_RANGE = 2**64


class Derived:
    """A random source determined by the roller's seed and the witness's answer.

    Each draw hashes both with a counter. One that would favour the low faces is thrown away.

    >>> chance = Derived("seed", "answer")
    >>> [chance.randrange(6) + 1 for _ in range(8)]
    [4, 6, 2, 5, 5, 1, 3, 1]
    """

    def __init__(self, seed: str, answer: str) -> None:
        self._start = f"counterpool dice {seed} {answer}"
        self._draws = 0

    def randrange(self, stop: int, /) -> int:
        while True:
            self._draws += 1
            number = int.from_bytes(sha256(f"{self._start} {self._draws}".encode()).digest()[:8])
            if number < _RANGE - _RANGE % stop:
                return number % stop


def promise_of(seed: str) -> str:
    return sha256(f"counterpool seed {seed}".encode()).hexdigest()


class Pledge(NamedTuple):
    """One throw that its witness has answered. `intent` is None if it is not a throw of the roll that was shown."""

    promise: str
    witness: str
    answers: tuple[str, ...]
    seed: str
    intent: Intent | SecondIntent | None


class Trust(Enum):
    WITNESSED = auto()
    UNWITNESSED = auto()
    REAL = auto()
    WITHHELD = auto()  # called and answered, but never shown
    REPLACED = auto()  # by dice that nobody witnessed
    FALSE = auto()  # the dice are not the ones that the seed gives


def trust_in(roll: Roll | None, pledges: Sequence[Pledge]) -> Trust:
    """Check a roll against its pledges. `roll` must have only the throws that its roller made."""
    if roll is None:
        return Trust.WITHHELD
    vouched: list[int] = []
    for pledge in (pledge for pledge in pledges if pledge.seed):
        throws = _throws_behind(pledge, roll)
        if not throws or set(throws) & set(vouched):
            return Trust.FALSE
        vouched += throws
    is_all_vouched = len(vouched) == len(roll.throws)
    if not all(pledge.seed for pledge in pledges):
        return Trust.WITHHELD if is_all_vouched else Trust.REPLACED
    if roll.real:
        return Trust.REAL
    return Trust.WITNESSED if is_all_vouched else Trust.UNWITNESSED


def _throws_behind(pledge: Pledge, roll: Roll) -> range:
    """The indexes of the roll's throws that a pledge confirms."""
    if pledge.intent is None or promise_of(pledge.seed) != pledge.promise:
        return range(0)
    for answer in pledge.answers:
        try:
            due = pledge.intent.thrown({}, Derived(pledge.seed, answer))
        except CounterpoolError:
            break
        if _terms_of(due) == _terms_of(roll) and roll.throws[: len(due.throws)] == due.throws:
            return range(len(pledge.intent.roll.throws), len(due.throws))
    return range(0)


def _terms_of(roll: Roll) -> object:
    setup = roll.setup
    return setup.key, setup.who, setup.name, roll.character, roll.stakes, roll.context
