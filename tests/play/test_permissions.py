"""Who may do what."""

import pytest

from counterpool.play.campaign.membership import FOR_GOOD, PERSON_LENGTH, owned
from counterpool.play.campaign.permissions import Act, Permissions, by_link
from counterpool.play.facts.fact import Check, roll_subject

MASTER, ANN, BO = (letter * PERSON_LENGTH for letter in "mab")
SHEET, ROLL_ID = owned("sheet", ANN), owned("r1", ANN)
ROLL = roll_subject(ROLL_ID)
SENDERS = {
    "master": Permissions("saga", MASTER, MASTER),
    "owner": Permissions("saga", MASTER, ANN),
    "other": Permissions("saga", MASTER, BO, gifts={("vera", BO): FOR_GOOD}),
    "reply": by_link("saga", SHEET, ROLL_ID),
}
OWN, MASTERS = {"master", "owner", "reply"}, {"master"}

CASES = {
    "changing a sheet": (Act("changed", (SHEET,), entity="character"), OWN),
    "changing a sheet that was given": (Act("changed", ("vera",), entity="character"), {"master", "other"}),
    "changing a scene": (Act("changed", ("docks",), entity="scene"), MASTERS),
    "making a scene under one's own id": (Act("changed", (SHEET,), entity="scene"), MASTERS),
    "changing a game": (Act("changed", ("game:fringe",), entity="game"), set()),
    "changing notes": (Act("changed", (f"notes:{SHEET}",), entity="notes"), set()),
    "deleting a sheet": (Act("removed", (SHEET,)), OWN),
    "rolling": (Act("rolled", (ROLL,), character=SHEET, campaign="saga"), OWN),
    "rolling for another": (Act("rolled", (ROLL,), character="vera", campaign="saga"), MASTERS),
    "rolling into another campaign": (Act("rolled", (ROLL,), campaign="other"), set()),
    "a second throw": (Act("threw", (ROLL,), is_second_throw=True), OWN),
    "throwing the other side's dice": (Act("threw", (ROLL,)), MASTERS),
    "giving a verdict": (Act("spoke", (ROLL,)), MASTERS),
    "paying a price": (Act("slid", (SHEET, ROLL)), OWN),
    "waiving a price": (Act("waived", (ROLL,)), MASTERS),
    "marking a sheet": (Act("marked", (SHEET, ROLL)), OWN),
    "marking a clock": (Act("marked", ("boss", ROLL)), MASTERS),
    "striking a roll": (Act("struck", (ROLL,)), MASTERS),
    "taking a roll back": (Act("retracted", (ROLL,)), MASTERS),
    "owning up to other dice": (Act("checked", (ROLL,), check=Check.OTHER_DICE), OWN),
    "accepting a roll": (Act("checked", (ROLL,), check=Check.ACCEPTED), MASTERS),
}


@pytest.mark.parametrize(("act", "allowed"), CASES.values(), ids=list(CASES))
def test_who_may(act, allowed):
    assert {name for name, sender in SENDERS.items() if sender.allows(act)} == allowed
