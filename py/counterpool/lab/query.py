"""`Query`: a question for the lab, with its set-ups and options."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import NamedTuple

from counterpool.play.table.setup import Setup
from counterpool.rules.game import Game
from counterpool.rules.talents import Talent
from counterpool.validation import checks
from counterpool.validation.fields import Fields

FIRST = "a"
OTHERS = ("b", "c", "d")
LARGEST_TARGET = 10**12


class Question(StrEnum):
    ROLL = "roll"
    HEAT = "heat"
    PUSH = "push"
    TALENTS = "talents"
    DIFFICULTY = "difficulty"
    CONFLICT = "conflict"
    LONG_RUN = "longrun"
    COMPARE = "compare"
    PORTRAIT = "portrait"


class NumberOption(NamedTuple):
    key: str
    value: int


class ChoiceOption(NamedTuple):
    key: str
    value: str
    allowed: tuple[str, ...]


@dataclass(frozen=True)
class Query:
    """A set-up's bare numbers, and what is asked about them. `params` are the question's own options, as typed."""

    question: Question
    setup: Setup
    params: Mapping[str, str] = field(default_factory=dict)
    others: Mapping[str, Setup] = field(default_factory=dict)  # to compare with, by their letter
    party: tuple[Setup, ...] = ()  # the user's own characters, who never go into a link
    named: tuple[Talent, ...] = ()  # the talents of the character who is rolling, which never do either
    included: tuple[Talent, ...] = ()  # the talents whose dice or hits are in the first set-up's numbers
    target: int | None = None  # the total that all notation without a test of its own must reach

    @property
    def game(self) -> Game:
        return self.setup.game

    @property
    def talents(self) -> tuple[Talent, ...]:
        """Every talent that the first set-up uses."""
        return self.included + self.setup.talents

    @property
    def setups(self) -> dict[str, Setup]:
        """Every set-up, by letter. Those of the first one's game share its setting."""
        rules = self.setup.rules
        setups = {FIRST: self.setup}
        for slot, setup in sorted(self.others.items()):
            is_same_game = setup.rules.game == rules.game and not setup.is_notation
            setups[slot] = replace(setup, rules=rules) if is_same_game else setup
        return setups

    def number(self, key: str, default: int, low: int = 0, high: int = checks.MAX_DICE) -> NumberOption:
        return NumberOption(key, self._fields().whole(key, low, high, default))

    def choice(self, key: str, allowed: Iterable[str], default: str) -> ChoiceOption:
        allowed = tuple(allowed)
        return ChoiceOption(key, self._fields().choice(key, "choice", allowed, default), allowed)

    def _fields(self) -> Fields:
        return Fields(dict(self.params), None, "lab")


def checked_target(value: object) -> int:
    return checks.whole(value, "The target total", -LARGEST_TARGET, LARGEST_TARGET)
