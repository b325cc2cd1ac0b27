"""What the page is given to draw. It is all text and numbers, and never markup."""

import time
from collections.abc import Iterable
from fractions import Fraction
from typing import NotRequired, TypedDict, TypeVar

from counterpool.chances.work import Work
from counterpool.rules.printing import percent
from counterpool.validation.errors import WorkLimitError

LONGEST_WAIT = 0.5  # seconds for a popover's odds, as the next roll waits behind them
MOST_DICE = 40  # that a popover draws of one handful

T = TypeVar("T")


class Face(TypedDict):
    text: str
    counts: bool


class Handful(TypedDict):
    name: str
    faces: list[Face]


class Bar(TypedDict):
    label: str
    chance: str
    height: float  # of the tallest's
    came_up: bool


class Odds(TypedDict):
    lines: list[str]
    bars: list[Bar]


class Rolled(TypedDict):
    """A roll. Its `result` is short enough for a chip, and a table's row is its `text`."""

    title: str
    result: str
    text: NotRequired[str]
    dice: list[Handful]
    lines: list[str]
    said: str  # to a screen reader, and in the tray's list
    rows: NotRequired[list[tuple[str, int]]]  # that came up, each with its table's reference


class DiceField(TypedDict):
    id: str
    name: str
    value: int
    low: int
    high: int


class ReadersDice(TypedDict):
    """The dice that a reader brings to a game, as the tray asks for them."""

    key: str
    game: str
    fields: list[DiceField]


def handful(name: str, faces: Iterable[tuple[str, bool]]) -> Handful:
    listed = [Face(text=text, counts=counts) for text, counts in faces]
    more = [Face(text=f"+{len(listed) - MOST_DICE} more", counts=False)] * (len(listed) > MOST_DICE)
    return Handful(name=name, faces=[*listed[:MOST_DICE], *more])


def bars(chances: dict[str, Fraction], came_up: str | None) -> list[Bar]:
    tallest = max(chances.values()) or 1
    return [
        Bar(label=label, chance=percent(chance, 1), height=float(chance / tallest), came_up=label == came_up)
        for label, chance in chances.items()
    ]


def in_time(work: Work[T]) -> T:
    """Finish some work, unless it would keep the reader waiting."""
    deadline = time.monotonic() + LONGEST_WAIT
    try:
        while time.monotonic() < deadline:
            next(work)
    except StopIteration as done:
        value: T = done.value
        return value
    raise WorkLimitError("These odds take a while. Open the roll in Counterpool to see them.")
