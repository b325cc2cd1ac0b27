"""What a roll does, and what it takes to bring stored facts in line with that."""

import pytest

from counterpool.play.campaign.consequences import Bearer, Consequence
from counterpool.play.campaign.debts import PRICE
from counterpool.play.campaign.log_entry import fold_entry
from counterpool.play.campaign.opponent import Opponent
from counterpool.play.campaign.settlement import CampaignState, Objection, corrections, owed_for, settle
from counterpool.play.campaign.tracks import CLOCK, HARM, Track
from counterpool.play.facts.fact import Check, Checked, CorruptionStep, Fact, Marked, Refunded, Rolled, Struck, Waived
from counterpool.rules.triggers import When
from support.rolls import LOSE_TO_PAIN, TIE, TIME, WIN_BY_2, WIN_BY_CHAOS, entry_of, roll_of, setup_with

THE_CLOCK, THE_HARM = Track(CLOCK, "Clock", 6), Track(HARM, "Harm", 3)
STATE = CampaignState(THE_HARM, Opponent("Boss", "order-chaos", 2, tracks=(THE_CLOCK,)), rollers_tracks=())
HEAT = Consequence("heat", "pain", "Heat")
PAYMENT = CorruptionStep("ann", {"pools/order": -1}, "r1")


def filled(settlement):
    return {(mark.entity, mark.track.name): mark.boxes for mark in settlement.marks.values() if mark.boxes}


@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        (entry_of(WIN_BY_2), {("boss", "Clock"): 2}),
        (entry_of(TIE), {("boss", "Clock"): 1}),
        (entry_of(LOSE_TO_PAIN), {("ann", "Harm"): 1}),
        (entry_of(LOSE_TO_PAIN, character=""), {("docks", "Ann: Harm"): 1}),
        (entry_of(WIN_BY_2, is_conflict=False), {}),
        (entry_of(WIN_BY_2)._replace(is_struck=True), {}),
    ],
    ids=["a win", "a tie", "a loss", "a loss with no sheet", "no conflict", "struck"],
)
def test_the_tracks_that_a_roll_fills(entry, expected):
    assert filled(settle(entry, STATE)) == expected


def test_harm_goes_to_its_track_whatever_that_is_called():
    state = STATE._replace(rollers_tracks=(Track(HARM, "Blessures", 5),))
    assert filled(settle(entry_of(LOSE_TO_PAIN), state)) == {("ann", "Blessures"): 1}


@pytest.mark.parametrize(
    ("call", "clock", "is_fought"),
    [(2, 9, True), (1, 9, True), (3, 9, False), (1, 1, False)],
    ids=["the same round", "a late answer", "the next round", "before the clock was opened again"],
)
def test_a_round_is_fought_to_its_end_after_the_clock_is_full(call, clock, is_fought):
    state = STATE._replace(neighbours=[entry_of(WIN_BY_2, "r0", "bo", call=2)._replace(clock=5)])
    entry = entry_of(LOSE_TO_PAIN, call=call, is_conflict=False)._replace(clock=clock)
    assert bool(filled(settle(entry, state))) == is_fought


@pytest.mark.parametrize(
    ("neighbour", "asked", "check", "objection"),
    [
        (None, 2, None, None),
        (None, 9, None, Objection.OTHER_DICE),
        (None, 9, Check.ACCEPTED, None),
        (None, 9, Check.AS_ASKED, None),  # The opponent was changed after the roll had been checked.
        (entry_of(TIE, "r0", call=1), 2, None, Objection.SECOND_ANSWER),
        (entry_of(TIE, "r0", call=1), 2, Check.ACCEPTED, None),
        (entry_of(TIE, "r0", call=1)._replace(is_struck=True), 2, None, None),
        (entry_of(TIE, "r2", call=1), 2, None, None),
        (entry_of(TIE, "r0", call=2), 2, None, None),
        (entry_of(TIE, "r0", "bo", call=1), 2, None, None),
    ],
)
def test_whether_an_answer_counts(neighbour, asked, check, objection):
    state = STATE._replace(asked=setup_with(pain=asked), neighbours=[neighbour] if neighbour else [])
    settled = settle(entry_of(WIN_BY_CHAOS, call=1)._replace(check=check), state)
    assert (settled.round, settled.objection) == (1, objection)
    assert bool(filled(settled)) == settled.brings(PRICE) == (objection is None)


def test_a_roll_from_released_saves_is_never_held():
    state = STATE._replace(asked=setup_with(pain=9), neighbours=[entry_of(TIE, "r0", call=1)])
    assert settle(entry_of(WIN_BY_2, call=1, can_be_held=False), state).objection is None


@pytest.mark.parametrize(
    ("rule", "faces", "holders"),
    [
        (HEAT, LOSE_TO_PAIN, ["ann"]),
        (HEAT, WIN_BY_2, []),
        (HEAT._replace(bearer=Bearer.OPPONENT), LOSE_TO_PAIN, ["boss"]),
        (HEAT._replace(bearer=Bearer.SCENE), LOSE_TO_PAIN, ["docks"]),
        (HEAT._replace(when=When.FAILURE), LOSE_TO_PAIN, ["ann"]),
        (HEAT._replace(when=When.SUCCESS), LOSE_TO_PAIN, []),
    ],
)
def test_who_bears_a_consequence(rule, faces, holders):
    assert [each.holder for each in settle(entry_of(faces, consequences=(rule,)), STATE).debts if each.cause] == holders


def folded(roll, *payloads):
    stamped = enumerate([Rolled(roll), *payloads], 1)
    return fold_entry(Fact(f"f{clock}", "a", clock, clock, TIME, payload) for clock, payload in stamped)


@pytest.mark.parametrize(
    ("faces", "later", "is_owed"),
    [
        (WIN_BY_CHAOS, [], True),
        (WIN_BY_2, [], False),
        (WIN_BY_CHAOS, [PAYMENT], False),
        (WIN_BY_CHAOS, [PAYMENT, Refunded("ann", "r1")], True),
        (WIN_BY_CHAOS, [Waived("r1")], False),
        (WIN_BY_CHAOS, [Waived("r1", "heat")], True),
        (WIN_BY_CHAOS, [Struck("r1", refunds=True)], False),
        (WIN_BY_CHAOS, [Checked("r1", Check.OTHER_DICE)], False),
    ],
)
def test_whether_a_price_is_owed(faces, later, is_owed):
    assert bool(owed_for(folded(roll_of(faces), *later))) == is_owed


MARK = Marked("boss", THE_CLOCK, 1, "r1", CLOCK)
OVERRULED = MARK._replace(boxes=4, revises=True, by_hand=True)
GIVEN_BACK = MARK._replace(boxes=0, revises=True)


@pytest.mark.parametrize(
    ("stored", "lacking"),
    [
        ([], [MARK]),
        ([MARK], []),
        ([MARK._replace(boxes=3)], [MARK._replace(revises=True)]),
        ([MARK, OVERRULED], []),
        ([MARK, OVERRULED, Struck("r1", refunds=True)], [GIVEN_BACK]),
        ([MARK, PAYMENT, Struck("r1", refunds=True)], [GIVEN_BACK, Refunded("ann", "r1")]),
        ([MARK, PAYMENT, Struck("r1")], []),  # as the released versions struck it
        ([MARK, PAYMENT, Waived("r1")], [Refunded("ann", "r1")]),
        ([MARK, Waived("r1"), PAYMENT], [Refunded("ann", "r1")]),
    ],
)
def test_corrections_bring_a_roll_in_line_and_then_stop(stored, lacking):
    def corrections_after(*payloads):
        entry = folded(roll_of(WIN_BY_CHAOS), *payloads)
        return list(corrections(entry, settle(entry, STATE)))

    assert corrections_after(*stored) == lacking
    assert corrections_after(*stored, *lacking) == []
