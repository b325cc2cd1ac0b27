"""Which round each roll of a scene stands in."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from counterpool.play.table.roll import Roll


class Turn(NamedTuple):
    """A roll's id, which puts it in order, and whose it is."""

    roll: str
    roller: str
    call: int = 0

    def repeats(self, other: "Turn") -> bool:
        """Whether both are one roller's answers to the same call."""
        return bool(self.call) and (self.roller, self.call) == (other.roller, other.call)


class Place(NamedTuple):
    round: int
    is_repeat: bool = False  # a second answer to the same call


def turn_of(roll: Roll) -> Turn:
    return Turn(roll.id, roll.character or roll.setup.who.casefold(), roll.context.call)


def places(turns: Iterable[Turn]) -> dict[str, Place]:
    """By roll. An answer stands in the round that was called, and any other roll in its roller's next free one.

    >>> turns = [Turn("1", "ann"), Turn("2", "ann"), Turn("3", "ann", call=2), Turn("4", "ann", call=2)]
    >>> [tuple(place) for place in places(turns).values()]
    [(1, False), (3, False), (2, False), (2, True)]
    """
    ordered = sorted(turns)
    called = {(turn.roller, turn.call) for turn in ordered}
    answered = set()
    latest: dict[str, int] = defaultdict(int)
    found = {}
    for roll, roller, call in ordered:
        if call:
            found[roll] = Place(call, (roller, call) in answered)
            answered.add((roller, call))
        else:
            free = latest[roller] + 1
            while (roller, free) in called:
                free += 1
            found[roll] = Place(free)
        latest[roller] = max(latest[roller], found[roll].round)
    return found
