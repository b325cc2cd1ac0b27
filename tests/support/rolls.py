"""Rolls and log entries made by hand, for testing the rules in `play/` without the app."""

from dataclasses import replace

from counterpool import load_game
from counterpool.play.campaign.log_entry import LogEntry
from counterpool.play.campaign.scenes import RollContext
from counterpool.play.table.roll import Roll, Throw
from counterpool.play.table.rules import Rules
from counterpool.play.table.setup import Setup

RULES = Rules(load_game("order-chaos"))
TIME = "2026-01-31T20:15:00+01:00"

# In Order/Chaos, 1 and 2 hit, and the pool with the highest dice dominates.
WIN_BY_2 = {"order": (6, 1, 1), "stat": (), "chaos": (), "pain": (4, 4)}
TIE = {"order": (6, 1), "stat": (), "chaos": (), "pain": (4, 1)}
WIN_BY_CHAOS = {"order": (1,), "stat": (), "chaos": (6,), "pain": (4, 4)}
LOSE_TO_PAIN = {"order": (4,), "stat": (), "chaos": (), "pain": (6, 1)}


def setup_with(**dice):
    return Setup(RULES, dice)


def roll_of(faces, roll_id="r1", character="ann", **context):
    """A roll against the opponent "boss" in the scene "docks", with corruption at stake."""
    setup = replace(setup_with(**{pool: len(dice) for pool, dice in faces.items()}), who="Ann", name="Boss")
    context = RollContext("saga", "docks", "boss", is_conflict=True, can_be_held=True)._replace(**context)
    return Roll(roll_id, TIME, setup, (Throw(faces),), character, stakes=bool(character), context=context)


def entry_of(faces, roll_id="r1", character="ann", **context):
    return LogEntry(roll_of(faces, roll_id, character, **context))
