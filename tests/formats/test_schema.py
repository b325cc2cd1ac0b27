"""Fields that are declared once, on their type."""

from collections.abc import Mapping
from dataclasses import dataclass, field, make_dataclass
from enum import StrEnum
from typing import Annotated, NamedTuple

import pytest

from counterpool.play.campaign.character import Character, SavedRoll, Trait, TraitKind
from counterpool.play.campaign.tracks import Track
from counterpool.play.facts.fact import PAYLOAD_KINDS
from counterpool.validation import schema
from counterpool.validation.aliases import Clock, Count, Id, Name, Prose, Text
from counterpool.validation.errors import FieldError
from counterpool.validation.flattening import from_values, to_values
from counterpool.validation.schema import BY_HAND, NOT_IN_LINKS, Medium, Split, Stored


class Metal(StrEnum):
    TIN = "tin"
    GOLD = "gold"


class Coin(NamedTuple):
    id: Id
    metal: Metal
    worth: Annotated[Count, Stored(always_set=True)] = 1


class Place(NamedTuple):
    shelf: Count


@dataclass(frozen=True)
class Purse:
    name: Name
    is_open: Annotated[bool, Stored(key="open")] = False
    coins: Annotated[tuple[Coin, ...], Stored(limit=2, merged_limit=3, split=Split.PARTS)] = ()
    debts: Annotated[Mapping[Text, Count], Stored(limit=2, split=Split.KEYS)] = field(default_factory=dict)
    lucky: Coin | None = None
    place: Annotated[Place | None, Stored(inline=True)] = None
    seen: Annotated[Clock, NOT_IN_LINKS] = 0
    owner: Annotated[str, BY_HAND] = ""


TIN = {"id": "a", "metal": "tin"}
COIN = Coin("a", Metal.TIN)


@pytest.mark.parametrize("medium", Medium)
@pytest.mark.parametrize(
    ("chosen", "data"),
    [
        ({}, {}),
        ({"is_open": True}, {"open": True}),
        ({"coins": (COIN, Coin("b", Metal.GOLD, 0))}, {"coins": [TIN, {"id": "b", "metal": "gold", "worth": 0}]}),
        ({"debts": {"Ann": 0}}, {"debts": {"Ann": 0}}),
        ({"lucky": COIN}, {"lucky": TIN}),
        ({"place": Place(0)}, {"shelf": 0}),
    ],
)
def test_each_shape_round_trips(chosen, data, medium):
    purse, data = Purse("Mine", **chosen), {"name": "Mine"} | data
    assert schema.write(purse, medium) == data
    assert schema.read(Purse, data, medium) == purse


@pytest.mark.parametrize(
    ("data", "path", "cause"),
    [
        ({"name": " "}, "name", "cannot be empty"),
        ({"open": 1}, "open", "true or false"),
        ({"opne": True}, "", "Did you mean “open”"),
        ({"seen": 3}, "", "Unknown key"),
        ({"coins": {}}, "coins", "Expected a list"),
        ({"coins": [TIN] * 3}, "coins", "limit is 2"),
        ({"coins": [TIN, 4]}, "coins[2]", "Expected a table"),
        ({"coins": [{"id": "a"}]}, "coins[1]", "“metal” is missing"),
        ({"coins": [TIN, TIN | {"metal": "gild"}]}, "coins[2].metal", "Did you mean “gold”"),
        ({"debts": {"Ann": -1}}, "debts.Ann", "from 0 to 100"),
        ({"debts": dict.fromkeys("abc", 1)}, "debts", "limit is 2"),
        ({"lucky": TIN | {"shine": 1}}, "lucky", "Unknown key"),
        ({"shelf": True}, "shelf", "whole number"),
    ],
)
def test_a_mistake_in_a_link_is_reported_with_its_path(data, path, cause):
    with pytest.raises(FieldError, match=cause) as caught:
        schema.read(Purse, {"name": "Mine"} | data, Medium.LINK)
    assert caught.value.path == path


def test_a_fact_may_have_unknown_keys_and_merged_lists():
    data = {"name": "Mine", "later": 1, "coins": [TIN | {"later": 1}] * 3}
    assert schema.read(Purse, data, Medium.FACT, owner="Ann") == Purse("Mine", coins=(COIN,) * 3, owner="Ann")


@pytest.mark.parametrize(("medium", "is_kept"), [(Medium.LINK, False), (Medium.RECORD, True), (Medium.FACT, True)])
def test_a_field_can_stay_out_of_links(medium, is_kept):
    assert ("seen" in schema.write(Purse("Mine", seen=3), medium)) == is_kept


@pytest.mark.parametrize(
    ("chosen", "values"),
    [
        ({"seen": 3, "lucky": COIN}, {"seen": 3, "lucky": TIN}),
        ({"debts": {"Ann/Bo": 2}}, {"debts/Ann/Bo": 2}),
        ({"coins": (COIN,)}, {"coins/a/metal": "tin", "coins/a/worth": 1}),
        ({"place": Place(2)}, {"shelf": 2}),
    ],
)
def test_an_entity_is_split_into_values(chosen, values):
    purse, values = Purse("Mine", **chosen), {"name": "Mine"} | values
    assert to_values(purse) == values
    assert from_values(Purse, values) == purse


def test_a_part_that_outlasts_its_item_is_passed_over():
    assert from_values(Purse, {"name": "Mine", "coins/a/worth": 5, "later/a": 1}) == Purse("Mine")


def test_a_new_field_on_a_sheet_needs_only_its_declaration():
    @dataclass(frozen=True)
    class Later(Character):
        motto: Prose = ""

    sheet = Later(
        "Vex",
        "fringe",
        traits=(Trait("4", TraitKind.SKILL, "Locks", 2),),
        rolls=(SavedRoll("Pick", ("4",), dice=(("failure", 2),)),),
        tracks=(Track("harm", "Harm", 3, 1),),
        motto="Never twice",
    )
    values = to_values(sheet)
    assert [values[path] for path in ("motto", "traits/4/value", "tracks/harm/filled")] == ["Never twice", 2, 1]
    assert from_values(Later, values) == sheet
    assert schema.read(Later, schema.write(sheet, Medium.LINK), Medium.LINK) == sheet
    assert from_values(Character, values).traits == sheet.traits


@pytest.mark.parametrize("hint", [str, int, tuple[Id, ...], Mapping[str, int]])
def test_a_field_without_a_check_or_a_limit_is_a_programming_error(hint):
    with pytest.raises(TypeError, match=r"Loose\.value"):
        schema.keys(make_dataclass("Loose", [("value", hint)]))


@pytest.mark.parametrize("kind", PAYLOAD_KINDS.values())
def test_no_payload_takes_a_key_that_every_fact_has(kind):
    taken = {"id", "author", "number", "clock", "time", "about", "kind", "sender"}
    assert taken.isdisjoint(schema.keys(kind, Medium.FACT))
