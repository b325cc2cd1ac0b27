"""The structure that a draft's form always has, however invalid its game is, and ways to look into it."""

from collections.abc import Iterator
from enum import StrEnum

from counterpool.formats.gamedata.faces import MAX_DIE
from counterpool.rules.pools import HITS
from counterpool.validation.fields import Data

# An item that the draft added has a KEY, which never changes. While it FOLLOWS, its id is made from its name.
KEY, FOLLOWS = "key", "follows"
HAS_DEFAULT_RANGE = "default-range"  # marks an outcome whose From and To the user has not typed


_NOUNS = {"tallies": "tally", "kinds": "stat", "ratings": "rating group", "rolls": "named roll"}


class DraftPart(StrEnum):
    """A list in the form whose items have ids."""

    POOLS = "pools"
    NUMBERS = "numbers"
    TALLIES = "tallies"
    OUTCOMES = "outcomes"
    FLAGS = "flags"
    KINDS = "kinds"  # of stat
    RATINGS = "ratings"
    LISTS = "lists"
    TRACKS = "tracks"
    ROLLS = "rolls"
    OPTIONS = "options"

    @property
    def path(self) -> str:
        return "stats.kinds" if self is DraftPart.KINDS else self.value

    @property
    def noun(self) -> str:
        return _NOUNS.get(self.value, self.value[:-1])


class Rule(StrEnum):
    """An optional table of a game."""

    AGAIN = "again"
    DOMINANCE = "dominance"
    CORRUPTION = "corruption"
    STATS = "stats"


NAMED_IN_FORMULAS = (DraftPart.POOLS, DraftPart.NUMBERS, DraftPart.TALLIES)
SHEET_VALUES = (DraftPart.RATINGS, DraftPart.LISTS, DraftPart.TRACKS)  # which share their ids
SHEET_PARTS = (*SHEET_VALUES, DraftPart.ROLLS, DraftPart.OPTIONS)

# A key that ends in ? may be left out.
_ITEM = {"id": str, "name": str}
_POOL = {"side": str, "colour": str, "replaces?": str, "cancels?": str, "adds?": {}, "empty?": {"adds?": {}}}
_SHAPE = {
    "name": str,
    "die": range(2, MAX_DIE + 1),
    "push?": str,
    "against?": str,
    "pools": [_ITEM | _POOL],
    "numbers?": [_ITEM | {"side": str}],
    "tallies?": [_ITEM | {"letter?": str}],
    "outcomes": [_ITEM | {"success": bool}],
    "flags?": [_ITEM],
    "again?": {"pools": [str], "adds?": {}, "unless?": [str]},
    "dominance?": {"by": str, "pools": [str]},
    "corruption?": {"trigger": str, "when": str, "loses": str, "gains": str},
    "stats?": {"pool": str, "kinds": [{"id?": str, "name": str}]},
    "effects?": {},
    "ratings?": [_ITEM],
    "lists?": [_ITEM],
    "tracks?": [_ITEM],
    "rolls?": [_ITEM | {"ratings?": [str], "values?": [str], "sets?": {}, "effects?": {}, "rules?": {}}],
    "options?": [_ITEM | {"rolls?": [str], "cost?": {}, "adds?": {}}],
}


def fits(value: object, shape: object = _SHAPE) -> bool:
    if isinstance(shape, dict) and isinstance(value, dict):
        wanted = {key.rstrip("?"): inner for key, inner in shape.items() if not key.endswith("?") or key[:-1] in value}
        return all(fits(value.get(key), inner) for key, inner in wanted.items())
    if isinstance(shape, list):
        return isinstance(value, list) and all(fits(item, shape[0]) for item in value)
    if isinstance(shape, range):
        return type(value) is int and value in shape
    return type(value) is shape


def items(form: Data, part: DraftPart) -> list[Data]:
    holder = form.get("stats", {}) if part is DraftPart.KINDS else form
    found: list[Data] = holder.get(part, [])
    return found


def names(form: Data, *parts: DraftPart) -> dict[str, str]:
    """The names of the items in these parts, by id."""
    return {item["id"]: item["name"] or item["id"] for part in parts for item in items(form, part)}


def dice_tables(pool: Data) -> list[Data]:
    """Where a pool says what faces add: for its usual dice, and for those that it rolls when empty."""
    return [pool, pool["empty"]] if "empty" in pool else [pool]


def added_to(form: Data) -> list[str]:
    """The tallies that some pool's faces add to."""
    return [tally for pool in form["pools"] for table in dice_tables(pool) for tally in table.get("adds", {})]


def face_rules(pool: Data) -> Iterator[tuple[Data, str]]:
    """Each of a pool's rules about faces, as the table that holds it and its key."""
    for table in dice_tables(pool):
        yield from ((table, key) for key in (HITS, "explodes", "keeps") if key in table)
        yield from ((table["adds"], tally) for tally in table.get("adds", {}))
