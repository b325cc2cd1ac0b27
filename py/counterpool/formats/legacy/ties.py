"""Results from before Burning Wheel and Ubiquity had a tie, when equal hits were always a success.

A link names a built-in game only by its id, so the outcome written in it is the one sign of the older rules.
"""

from dataclasses import replace

from counterpool.formats.catalog import is_built_in
from counterpool.play.table.roll import Roll
from counterpool.rules.game import Outcome

_GAMES = ("burning-wheel", "ubiquity")
_OUTCOMES = (
    Outcome("success", "Success", 0, None, success=True),
    Outcome("failure", "Failure", None, -1, success=False),
)


def with_original_rules(roll: Roll, written_outcome: object) -> Roll:
    """Give a tie that was written as a success the rules that it was rolled under. Other rolls are unchanged."""
    rules = roll.setup.rules
    if rules.game.id not in _GAMES or not is_built_in(rules.game) or roll.missing:
        return roll
    if (written_outcome, roll.result.outcome) != ("success", "tie"):
        return roll
    original = rules._replace(game=replace(rules.game, outcomes=_OUTCOMES, about=""))
    return replace(roll, setup=replace(roll.setup, rules=original))
