"""The words that people put above and beside the numbers in a list of opponents."""

import re
from typing import NamedTuple

from counterpool.validation import checks

NAME_HEADS = {"opponent", "enemy", "foe", "npc", "monster", "creature", "adversary", "challenge", "obstacle", "task"}
NOTE_HEADS = {"note", "notes", "comment", "comments", "description", "remarks"}
PLACE_HEADS = {"location", "place", "where", "area", "room", "scene", "faction", "type", "role"}
NUMBER_HEADS = {"pain", "difficulty", "dice", "pool", "target", "dc", "tn", "ob"}
VAGUE_NUMBER_HEADS = {"number", "rank", "value", "level", "rating", "tier"}
CLOCK_HEADS = {"clock", "segments", "boxes"}
OTHER_NUMBER_HEADS = {"hp", "ac", "xp", "health", "armor", "armour", "damage", "initiative", "init", "qty", "count"}
OTHER_NUMBER_HEADS |= {"speed", "wounds", "attack", "defense", "defence", "stress", "harm", "str", "dex"}
INDEX_HEADS = {"#", "no", "nr", "id", "№"}

_LABELS = NUMBER_HEADS | VAGUE_NUMBER_HEADS | CLOCK_HEADS | OTHER_NUMBER_HEADS
_NUMBER_CELL = re.compile(
    r"(?:(?P<label>[^\W\d][^\d:=]{0,40}?)[ :=]+)?"
    r"(?P<number>[+-]?\d+(?:[.,/]\d+)?)"
    r" ?(?P<unit>d|die|dice|segments|boxes|hp)?",
    re.I,
)


class NumberCell(NamedTuple):
    """A cell that holds a number, such as "4", "4 dice" or "HP 10"."""

    number: str
    label: str


def words_of(head: str) -> set[str]:
    return set(re.findall(r"[#№]|\w+", checks.plain(head).lower()))


def is_a_label(text: str, number_name: str) -> bool:
    """Whether some text names a number, and not an opponent. `number_name` is the game's own word for one."""
    return text.lower() == number_name.lower() or text.lower() in _LABELS


def is_a_placeholder(cell: str) -> bool:
    return checks.plain(cell).lower() in ("tbd", "?", "-", "--", "n/a", "none")


def number_in(cell: str, number_name: str) -> NumberCell | None:
    found = _NUMBER_CELL.fullmatch(checks.plain(cell[: checks.MAX_NAME]).strip())
    if found is None or (found["label"] and not is_a_label(found["label"], number_name)):
        return None
    unit = found["unit"] or ""
    return NumberCell(found["number"], found["label"] or ("" if unit.lower().startswith("d") else unit))
