"""The ids, names and descriptions of a game and its parts."""

import unicodedata
from collections.abc import Sequence

from counterpool.formats.ids import id_of
from counterpool.rules.game import name_for
from counterpool.rules.sheet import Rating
from counterpool.validation import checks
from counterpool.validation.fields import Fields
from counterpool.validation.identifiers import MAX_ID, identifier, slug
from counterpool.words.names import folded, unaccented


def game_id_for(name: str) -> str:
    """A game's id, from its name. A name that an id cannot spell gets a digest, so that no two share one.

    >>> game_id_for("Night Shift"), game_id_for("Café noir")[:-8], game_id_for("Тени")[:-8]
    ('night-shift', 'cafe-noir-', 'game-')
    """
    plain_id = slug(name, "")
    significant = [letter for letter in folded(name) if letter == "#" or unicodedata.category(letter)[0] not in "PZC"]
    if plain_id and plain_id.replace("-", "") == "".join(significant):
        return plain_id
    stem = slug(unaccented(name), "game")[: MAX_ID - 17].rstrip("-")
    return f"{stem}-{id_of(folded(name))[:8]}"


def prose(value: object) -> str:
    """A description, which a file may wrap over several lines."""
    if isinstance(value, str):
        value = " ".join(filter(None, (line.strip() for line in value.split("\n"))))
    return checks.text(value, "This", checks.MAX_PROSE)


def id_and_name(fields: Fields, fallback: str, taken: list[str]) -> tuple[str, str]:
    """Read an item's id and name. Either may be left out, and is then made from the other."""
    if "id" in fields:
        item_id = fields.read("id", identifier)
        name = fields.text("name") if "name" in fields else name_for(item_id)
    else:
        name = fields.text("name")
        item_id = slug(name, fallback)
    if item_id in taken:
        raise fields.error("id", f"The id “{item_id}” is taken. Choose another.")
    return item_id, name


def rating_ids(group_id: str, names: Sequence[str], before: Sequence[Rating] = ()) -> tuple[str, ...]:
    """The id of each rating in a group. One that was there `before` keeps its id, even if it has been renamed."""
    kept = {rating.name: rating.id for rating in before}
    if len(names) == len(before):
        kept = {name: old.id for name, old in zip(names, before, strict=True) if old.name not in names} | kept
    return tuple(kept.get(name) or slug(name, f"{group_id}-{number}") for number, name in enumerate(names, 1))
