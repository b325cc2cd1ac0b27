"""The reader of conditions."""

import random

import pytest

from counterpool import CounterpoolError
from counterpool.rules.formulas.reader import Names, read_formula
from counterpool.rules.formulas.tree import Named, Reading, ReadingSource, value_of
from counterpool.validation.errors import PositionError

VALUES = {"hits": 5, "ones": 2, "gear-damage": 3, "gear": 10, "gear.ones": 1}
NAMES = Names({name: Reading(ReadingSource.SIZE, name) for name in VALUES}, {"gear": ("gear",)})


def worth(text):
    return value_of(read_formula(text, NAMES).tree, lambda reading: VALUES.get(reading.id, 6))


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("hits-ones-1", 2),
        ("gear-damage-1", 2),
        ("gear_damage + gear-ones", 11),
        ("HITS ≥ 5 AND NOT Ones ≠ 2", 1),
        ("hits\u00a0−\u00a02 × gear.ones", 3),
        ("1 + 2 * 3 - -1", 8),
        ("-hits / 2", -3),
        ("hits / 0 + hits % 0", 0),
        ("4 <= hits <= 5", 1),
        ("4 <= gear <= 5", 0),
        ("0 and 1 or 1", 1),
        ("(hits == 5) + (ones => 2)", 2),
        ("if(ones, min(hits, 3), 9) + max(1, 2, abs(-4))", 7),
        ("highest(gear)", 6),
    ],
)
def test_formulas_as_people_type_them(text, value):
    assert worth(text) == value


@pytest.mark.parametrize(
    ("text", "position", "cause"),
    [
        ("hist > 2", 0, "Did you mean “hits”"),
        ("hits > gear.one", 7, "Did you mean “gear.ones”"),
        ("hits >", 6, "At the end"),
        ("hits 2", 5, "does not belong"),
        ("(hits", 5, "close the bracket at character 1"),
        ("(hits, ones)", 0, "list"),
        ("if(hits, 1)", 0, "Write this as"),
        ("highest(hits)", 8, "Expected a pool"),
        ("max hits", 4, "brackets"),
        ("hits > 99999", 7, "at most"),
        ("hits > 1.5", 8, "does not belong"),
        ("(" * 11 + "1" + ")" * 11, 10, "deep"),
        ("__import__('os')", 0, "Expected a name"),
    ],
)
def test_a_mistake_is_told_at_its_position(text, position, cause):
    with pytest.raises(PositionError, match=cause) as raised:
        read_formula(text, NAMES)
    assert raised.value.position == position


def test_tallies_that_name_each_other_cannot_grow_without_bound():
    def doubled(tree):
        return Named("last", read_formula("last * last", Names({"last": tree})).tree)

    tree = 2
    for _ in range(6):
        tree = doubled(tree)
    with pytest.raises(CounterpoolError, match="parts"):
        doubled(tree)


def test_any_text_gives_a_value_or_our_own_error():
    pieces = [
        *VALUES,
        *"()(),+-*/%<>=!.² 0129é\n",
        "and",
        "or",
        "not ",
        "if(",
        "max(",
        "highest(",
        "abs",
        "≥",
        "İ",
        "٣",
    ]
    rng, read = random.Random(1), 0
    for _ in range(20_000):
        text = rng.choice(["", " "]).join(rng.choices(pieces, k=rng.choice([1, 3, 3, 5, 9, 200])))
        try:
            read += isinstance(worth(text), int)
        except CounterpoolError:
            continue
    assert read > 500
    assert worth("not " * 70 + "1") == 1
