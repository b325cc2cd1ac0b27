"""Reading many stored rolls quickly. A long log repeats a few set-ups, so each of those is checked only once."""

from typing import NamedTuple

from counterpool.formats.facts import FactRow, FindRules, data_in, facts_in
from counterpool.play.facts.fact import Rolled
from counterpool.play.table.roll import Roll, Throw
from counterpool.validation.fields import Data

SETUPS_REMEMBERED = 2000
_OF_ONE_ROLL = ("id", "time", "throws", "outcome", "call")


class _Known(NamedTuple):
    roll: Roll  # an earlier one, which was checked in full
    sizes: dict[str, int]  # of its pools, in the game's order
    faces: frozenset[int]  # that every one of its dice has


class RollReader:
    def __init__(self, find_rules: FindRules) -> None:
        self._find_rules = find_rules
        self._known: dict[str, _Known] = {}

    def read(self, row: FactRow) -> Roll | None:
        """The roll in a row, as `facts_in` gives it, or None if it cannot be read."""
        data = data_in(row)
        written = data.get("roll") if isinstance(data, dict) else None
        if not (isinstance(data, dict) and isinstance(written, dict)):
            return None
        key = repr([data.get("rules"), *[item for item in written.items() if item[0] not in _OF_ONE_ROLL]])
        if key in self._known and (roll := _like(self._known[key], written)):
            return roll
        payloads = [fact.payload for fact in facts_in([row], self._find_rules)]
        if not (payloads and isinstance(payloads[0], Rolled)):
            return None
        self._remember(key, payloads[0].roll)
        return payloads[0].roll

    def _remember(self, key: str, roll: Roll) -> None:
        if len(self._known) == SETUPS_REMEMBERED:
            self._known.clear()
        if len(roll.throws) == 1 and not (roll.setup.is_notation or roll.missing):
            sizes = {pool: len(faces) for pool, faces in roll.faces.items()}
            faces = frozenset.intersection(*(frozenset(pool.faces) for pool in roll.game.pools))
            if not any(pool.explodes for pool in roll.game.pools):
                self._known[key] = _Known(roll, sizes, faces)


def _like(known: _Known, written: Data) -> Roll | None:
    """A roll with a known set-up, unless its throw or its outcome calls for a closer look."""
    first, call = known.roll, written.get("call", 0)
    try:
        [throw] = written["throws"]
        faces = {pool: tuple(dice) for pool, dice in throw["faces"].items()}
        is_usual = len(throw) == 1 and all(map(known.faces.issuperset, faces.values()))
        if not (is_usual and {pool: len(dice) for pool, dice in faces.items()} == known.sizes):
            return None
        context = first.context if call == first.context.call else first.context._replace(call=call)
        about = first.character, first.stakes, None, (), context
        roll = Roll(str(written["id"]), str(written["time"]), first.setup, (Throw(faces),), *about)
    except (AttributeError, KeyError, TypeError, ValueError):
        return None
    return roll if roll.result.outcome == written.get("outcome") else None
