"""Long calculations as generators that pause often, so that a caller can run them in slices or drop them."""

from collections.abc import Generator
from fractions import Fraction
from typing import NamedTuple, TypeVar, cast

from counterpool.validation.errors import WorkLimitError

T = TypeVar("T")
NEGLIGIBLE = Fraction(1, 10**9)  # The results of exploding dice are listed until the rest have less chance than this.
TOO_MANY = "Exact odds for these dice would take {}. Use smaller pools to see them; rolls still work."
WORK_LIMIT = 6_000_000  # for a whole question. A unit is about a microsecond of CPython.


class Progress(NamedTuple):
    """Yielded to say how far the work has come, perhaps with what it has found so far."""

    share: float
    so_far: object = None


Work = Generator[Progress | None, None, T]


def check_work_limit(work: float, refusal: str) -> float:
    """Return the estimated `work`, or raise `WorkLimitError` if it is over the limit.

    The `{}` in `refusal` is filled with how far over it is.
    """
    if work > WORK_LIMIT:
        raise WorkLimitError(refusal.format(f"{work / WORK_LIMIT:,.1f} times the work limit"))
    return work


class Budget:
    """Adds up the estimated work of one question's steps, and stops it at the limit."""

    def __init__(self, refusal: str) -> None:
        self._refusal, self._spent = refusal, 0.0

    def spend(self, work: float) -> None:
        self._spent = check_work_limit(self._spent + work, self._refusal)


def finish(work: Work[T]) -> T:
    """Run work to its end."""
    while True:
        try:
            next(work)
        except StopIteration as done:
            return cast(T, done.value)
