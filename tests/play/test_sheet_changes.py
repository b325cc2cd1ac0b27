"""Which of a sheet's changes a reply carries."""

import pytest

from counterpool.play.campaign.sheet_changes import RULING_ID_PREFIX, Undone, sheet_changes
from counterpool.play.campaign.tracks import HARM, Track
from counterpool.play.facts.fact import Changed, CorruptionStep, Edit, Fact, Marked, Retracted

PAYMENT = CorruptionStep("ann", {"pools/order": -1}, "r1")
HARMED = Marked("ann", Track(HARM, "Harm", 3), 1, "r1", HARM)


def edit(path, value):
    return Changed("ann", "character", (Edit(path, value),))


def undo(clock):
    return Retracted(f"f{clock}", ("ann",))


def history(payloads):
    return [Fact(f"f{clock}", "a", clock, clock, "", payload) for clock, payload in enumerate(payloads, 1)]


CASES = {
    "nothing that was acknowledged": ([edit("x", 1), edit("y", 1)], 1, [(2, edit("y", 1))]),
    "a field's latest value only": ([edit("x", 1), edit("x", 2)], 0, [(2, edit("x", 2))]),
    "no field that is the device's own": ([edit("campaign", "saga")], 0, []),
    "the value that an undo left": ([edit("x", 1), edit("x", 2), undo(2)], 2, [(3, edit("x", 1))]),
    "a payment": ([PAYMENT], 0, [(1, PAYMENT)]),
    "the undoing of a payment": ([PAYMENT, undo(1)], 1, [(2, Undone(1))]),
    "a payment that was done again": ([PAYMENT, undo(1), undo(2)], 2, [(1, PAYMENT)]),
    "harm from another roll": ([HARMED], 0, [(1, HARMED)]),
    "no harm from the reply's own roll": ([HARMED._replace(roll="r2")], 0, []),
}


@pytest.mark.parametrize(("payloads", "acknowledged", "expected"), CASES.values(), ids=list(CASES))
def test_a_reply_carries(payloads, acknowledged, expected):
    assert sheet_changes(history(payloads), acknowledged, "r2") == expected


def test_what_the_game_master_ruled_is_not_sent_back():
    assert sheet_changes([Fact(f"{RULING_ID_PREFIX}1", "a", 1, 1, "", PAYMENT)], 0) == []
