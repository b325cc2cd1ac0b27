"""Hypothesis strategies for games and users' text."""

from hypothesis import settings
from hypothesis import strategies as st

from counterpool.formats.gamedata.reading import game_from_data
from counterpool.formats.gamedata.writing import game_to_data
from support.drawing import IS_THOROUGH

AWKWARD_NAMES = [
    '=SUM(A1) "x"',
    "<b>Zoë</b> & 'co'",
    "混沌 | [[أحمد]] {{7*7}}",
    "@everyone *a* ~~~~ %%</nowiki>",
    "+1,;\\`🎲`",
]
ANY_DIE = st.integers(2, 20)
names = st.one_of(
    st.sampled_from(AWKWARD_NAMES),
    st.text(st.characters(exclude_categories=("Cc", "Cs", "Cn", "Zl", "Zp")), min_size=1, max_size=20)
    .map(str.strip)
    .filter(bool),
)


def with_die(game, die):
    return game_from_data(game_to_data(game) | {"die": die})


@st.composite
def games(draw, die=ANY_DIE, most_pools=6):
    """A game over every option that changes a roll's result."""
    faces = draw(die)
    ids = [f"p{number}" for number in range(draw(st.integers(1, most_pools)))]
    sides = ["player", *(draw(st.sampled_from(["player", "opposition"])) for _ in ids[1:])]
    pools = [
        {
            "id": own,
            "name": draw(names),
            "side": side,
            "hits": sorted(draw(st.sets(st.integers(1, faces)))),
            "start": draw(st.integers(0, 3)),
        }
        for own, side in zip(ids, sides, strict=True)
    ]
    cuts = sorted(draw(st.sets(st.integers(-3, 3), max_size=3)))
    outcomes = [
        {"id": f"o{number}", "name": draw(names), "success": draw(st.booleans())}
        | ({} if low is None else {"from": low})
        | ({} if high is None else {"to": high - 1})
        for number, (low, high) in enumerate(zip([None, *cuts], [*cuts, None], strict=True))
    ]
    data = {
        "name": draw(names),
        "id": "made-up",
        "die": faces,
        "pools": pools,
        "outcomes": outcomes,
        "difficulty": draw(st.booleans()),
    }
    if draw(st.integers(0, 4)):
        order = draw(st.permutations(ids))[: draw(st.integers(1, len(ids)) | st.just(len(ids)))]
        data["dominance"] = {"by": draw(st.sampled_from(["highest", "lowest"])), "pools": order}
        mine = [pool["id"] for pool in pools if pool["side"] == "player"]
        if len(mine) > 1 and draw(st.booleans()):
            when = draw(st.sampled_from(["always", "success", "failure"]))
            data["corruption"] = {
                "trigger": order[0],
                "when": when,
                "loses": mine[0],
                "gains": mine[1],
                "lost": draw(st.integers(1, 2)),
            }
    return game_from_data(data)


json_values = st.recursive(
    st.none() | st.booleans() | st.integers(-200, 200) | st.floats(allow_nan=False) | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=4), inner, max_size=3),
    max_leaves=4,
)


@st.composite
def mutated(draw, data):
    """Plain data with one value, at any depth, replaced or removed."""
    if not isinstance(data, dict | list) or not data or draw(st.integers(0, 7)) == 0:
        return draw(json_values)
    copy = type(data)(data)
    key = draw(st.sampled_from(list(data) if isinstance(data, dict) else range(len(data))))
    if draw(st.integers(0, 5)) == 0:
        del copy[key]
    else:
        copy[key] = draw(mutated(data[key]))
    return copy


def trials(most, **others):
    """Hypothesis's settings for a dear test. The everyday run makes a quarter of them."""
    return settings(max_examples=most if IS_THOROUGH else most // 4, **others)


def some_of(cases):
    """All of some generated cases in a thorough run, and otherwise every fourth."""
    return list(cases)[:: 1 if IS_THOROUGH else 4]
