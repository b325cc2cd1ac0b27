"""Witnessed rolls: a commit-and-reveal scheme, so that neither the roller nor the witness can choose the dice.

The roller pledges the hash of a secret seed, the witness answers with a number of their own, and the roller shows the
seed. The faces follow from both.
"""

import hmac
from collections.abc import Sequence
from dataclasses import replace
from enum import Enum, auto
from hashlib import sha256
from typing import Annotated, NamedTuple

from counterpool.play.table.rethrows import offer_of
from counterpool.play.table.roll import Roll
from counterpool.play.table.throwing import Intent, SecondIntent
from counterpool.rules.rolling import RandomSource
from counterpool.validation.errors import CounterpoolError
from counterpool.validation.identifiers import hex_of
from counterpool.validation.schema import Stored

NUMBER_LENGTH = 32  # of a seed, a promise or an answer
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


def promise_of(seed: str, terms: str) -> str:
    """The roller's commitment to a seed, and to all of the throw but its faces."""
    return sha256(f"counterpool promise {seed} {terms}".encode()).hexdigest()[:NUMBER_LENGTH]


def answer_to(secret: str, roll_id: str, promise: str) -> str:
    """The witness's number. Asking again gives the same one, and so gains nothing."""
    return _keyed_number(secret, f"counterpool answer {roll_id} {promise}")


def seed_for(secret: str, roll: Roll) -> str:
    """The roller's number for a roll's next throw. After a restart, the same choice makes the same pledge."""
    return _keyed_number(secret, f"counterpool seed {roll.id} {len(roll.throws)}")


def _keyed_number(secret: str, text: str) -> str:
    return hmac.digest(secret.encode(), text.encode(), "sha256").hex()[:NUMBER_LENGTH]


class Seed(NamedTuple):
    """The number that a roller pledged. If the answer `is_late`, they rolled alone and the faces do not follow."""

    number: Annotated[str, hex_of(NUMBER_LENGTH), Stored(key="seed")]
    is_late: Annotated[bool, Stored(key="late")] = False


class ThrowSource(NamedTuple):
    """Where a throw's faces come from, and the seed to show with them."""

    source: RandomSource
    seed: Seed | None = None


class AnsweredPledge(NamedTuple):
    """A pledge for the throw that comes `after` so many others, with its witness's answers and its seed, if shown."""

    witness: str
    after: int
    answers: tuple[str, ...]
    seed: Seed | None


class Trust(Enum):
    WITNESSED = auto()
    UNWITNESSED = auto()
    REAL = auto()
    LATE = auto()  # The roller gave up waiting for an answer that came after all.
    WITHHELD = auto()  # answered, but never shown
    REPLACED = auto()  # answered, but other dice were shown in its place
    FALSE = auto()  # The dice are not the ones that the seed gives.


SUSPECT_KINDS = (Trust.WITHHELD, Trust.LATE, Trust.REPLACED, Trust.FALSE)


def trust_in(roll: Roll | None, pledges: Sequence[AnsweredPledge]) -> Trust:
    """Check a roll against its pledges. `roll` must have only the throws that its roller made."""
    if roll is None:
        return Trust.WITHHELD
    shown = [pledge for pledge in pledges if pledge.seed and not pledge.seed.is_late]
    vouched = [_throws_behind(pledge, roll) for pledge in shown]
    places = [place for throws in vouched for place in throws]
    if not all(vouched) or len(places) != len(set(places)):
        return Trust.FALSE
    if unshown := [pledge.after for pledge in pledges if pledge.seed is None]:
        return Trust.REPLACED if min(unshown) < len(roll.throws) else Trust.WITHHELD
    if len(shown) < len(pledges):
        return Trust.LATE
    if roll.real:
        return Trust.REAL
    return Trust.WITNESSED if len(places) == len(roll.throws) else Trust.UNWITNESSED


def _throws_behind(pledge: AnsweredPledge, roll: Roll) -> range:
    """The indexes of the roll's throws that a pledge confirms."""
    if pledge.seed is None or pledge.after >= len(roll.throws):
        return range(0)
    for answer in pledge.answers:
        try:
            due = _intent_behind(roll, pledge.after).thrown({}, Derived(pledge.seed.number, answer))
        except CounterpoolError:
            break
        if roll.throws[: len(due.throws)] == due.throws:
            return range(pledge.after, len(due.throws))
    return range(0)


def _intent_behind(roll: Roll, after: int) -> Intent | SecondIntent:
    """What the roller set out to do in one of a roll's throws."""
    before, throw = replace(roll, throws=roll.throws[:after]), roll.throws[after]
    if throw.by is None:
        pools = () if roll.setup.is_notation else roll.game.pools
        return Intent(before, [pool for pool in pools if pool.id in throw.faces])
    offer = offer_of(throw.by, before.offers, throw.option)._replace(line=throw.line)
    return SecondIntent(before, offer, offer.handful(throw.again))
