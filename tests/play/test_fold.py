"""Any facts, in any order and with any repeats, give one campaign."""

from hypothesis import given
from hypothesis import strategies as st

from counterpool import load_game
from counterpool.formats.facts import read_fact, write_fact
from counterpool.play.campaign.world import World, fold
from counterpool.play.facts.fact import (
    Changed,
    CorruptionStep,
    Declared,
    Edit,
    Fact,
    Noted,
    Removed,
    Retracted,
    Rolled,
    Threw,
    Waived,
)
from counterpool.play.table.roll import Roll, Throw, Verdict
from counterpool.play.table.rules import Rules
from counterpool.play.table.setup import Setup

RULES = Rules(load_game("order-chaos"))
TIME = "2026-01-31T20:15:00+01:00"
SETUP = Setup(RULES, {"order": 1, "stat": 0, "chaos": 1, "pain": 0})
PLAYERS_DICE = Throw({"order": (1,), "stat": (), "chaos": (5,)})

values = st.integers(0, 2)
edits = st.builds(Edit, st.sampled_from("xy"), st.none() | values, st.lists(values, max_size=2).map(tuple))
sheet_payloads = st.one_of(
    st.tuples(edits).map(lambda changes: Changed("ann", "character", changes)),
    st.builds(Removed, st.just("ann"), st.integers(0, 5)),
    st.builds(CorruptionStep, st.just("ann"), st.just({"x": -1}), st.just("")),
)
roll_payloads = st.sampled_from(
    [
        Rolled(Roll("r1", TIME, SETUP, (PLAYERS_DICE,), "ann", stakes=True)),
        Threw("r1", Throw({"pain": (1,)})),
        Threw("r1", Throw({"pain": (6,)})),
        Declared("r1", Verdict("success", "chaos")),
        Noted("r1", "Close"),
        Waived("r1"),
        CorruptionStep("ann", {"x": -1}, "r1"),
    ]
)


@st.composite
def histories(draw, payloads=sheet_payloads | roll_payloads):
    facts = []
    for number in range(draw(st.integers(1, 12))):
        payload = draw(payloads)
        if facts and draw(st.integers(0, 5)) == 0:
            undone = draw(st.sampled_from(facts))
            payload = Retracted(undone.id, tuple(write_fact(undone)["about"]))
        facts.append(Fact(f"f{number}", draw(st.sampled_from("ab")), number, draw(st.integers(0, 5)), TIME, payload))
    return facts


@given(histories(), st.data())
def test_order_and_repeats_make_no_difference(facts, data):
    repeats = data.draw(st.lists(st.sampled_from(facts)))
    assert fold(data.draw(st.permutations(facts + repeats))) == fold(facts)


@given(histories(sheet_payloads))
def test_adding_facts_one_by_one_gives_the_same_as_folding_them(facts):
    campaign = World()
    for count, fact in enumerate(facts, 1):
        is_undone = any(earlier.payload == Retracted(fact.id, ("ann",)) for earlier in facts[:count])
        if is_undone or not campaign.extend("ann", fact):
            campaign.refold("ann", facts[:count])
    assert campaign == fold(facts)


@given(histories())
def test_facts_are_read_back_as_they_were_written(facts):
    assert [read_fact(write_fact(fact), lambda _: RULES) for fact in facts] == facts


def test_a_kind_of_fact_from_a_later_release_changes_nothing():
    made = Fact("f1", "a", 1, 1, TIME, Changed("ann", "character", (Edit("x", 1),)))
    later = read_fact(write_fact(made) | {"id": "f2", "clock": 2, "kind": "teleported"}, lambda _: None)
    assert fold([made, later]).entities["ann"].values == {"x": 1}
