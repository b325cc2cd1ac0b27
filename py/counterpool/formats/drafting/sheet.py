"""A game's sheet in a draft: spelled out for editing, and as short as a game file has it."""

import re
from collections.abc import Iterator
from contextlib import suppress

from counterpool.formats.drafting.shape import SHEET_PARTS, DraftPart, items
from counterpool.formats.drafting.written import list_data, list_text
from counterpool.formats.gamedata.naming import rating_ids
from counterpool.formats.gamedata.own_rules import as_a_game
from counterpool.formats.gamedata.reading import game_from_data
from counterpool.formats.gamedata.writing import game_to_data
from counterpool.rules.game import Game, name_for
from counterpool.validation.errors import CounterpoolError
from counterpool.validation.fields import Data
from counterpool.validation.identifiers import slug

_LISTS_OF_IDS = ("ratings", "values", "rolls")
_LISTS_OF_NAMES = ("names", "ladder")
_WHOLE_NUMBERS = ("from", "to", "start", "boxes", "picks", "bonus")
_FALLBACK_IDS = dict(zip(SHEET_PARTS, ("group", "list", "track", "roll", "option"), strict=True))


def spell_out(form: Data) -> None:
    """Give each item of the sheet both its id and its name, and make a list of any one word that stands for one."""
    for part in SHEET_PARTS:
        for place, item in enumerate(items(form, part), 1):
            item.setdefault("id", slug(item.get("name", ""), f"{_FALLBACK_IDS[part]}-{place}"))
            item.setdefault("name", name_for(item["id"]))
            item |= {key: [item[key]] for key in _LISTS_OF_IDS if isinstance(item.get(key), str)}


def shorten(data: Data) -> None:
    """Turn what was typed into a game file's values, and leave out all that a file need not say."""
    for item in (item for part in SHEET_PARTS for item in items(data, part)):
        if item["id"] == slug(item["name"], ""):
            del item["id"]
        item |= {
            key: [name.strip() for name in names]
            for key in _LISTS_OF_NAMES
            if isinstance(names := list_data(item.get(key)), list)
        }
        item |= {key: _whole(item[key]) for key in _WHOLE_NUMBERS if key in item}
        item |= {
            key: {name: _whole(value) for name, value in item[key].items()} for key in ("cost", "adds") if key in item
        }
        for key in [key for key, value in item.items() if value is False or value in ([], {})]:
            del item[key]


def keep_rating_ids(data: Data, before: Game) -> None:
    """Give each group the ids that its ratings had, where their names no longer spell them. Sheets go by those."""
    for group in items(data, DraftPart.RATINGS):
        group.pop("ids", None)
        names = [name.strip() for name in list_text(group.get("names", "")).split(",") if name.strip()]
        old = next((each.ratings for each in before.sheet.groups if each.id == group["id"]), ())
        if (ids := rating_ids(group["id"], names, old)) != rating_ids(group["id"], names):
            group["ids"] = list(ids)


def _whole(value: object) -> object:
    return int(value) if isinstance(value, str) and re.fullmatch(r"-?[0-9]{1,9}", value) else value


def with_the_games_dice(form: Data) -> Iterator[Data]:
    """The named rolls and the options that go by the game's own pools and numbers."""
    aside = {roll["id"] for roll in items(form, DraftPart.ROLLS) if "rules" in roll}
    yield from (roll for roll in items(form, DraftPart.ROLLS) if roll["id"] not in aside)
    yield from (option for option in items(form, DraftPart.OPTIONS) if aside.isdisjoint(option.get("rolls", ())))


def dice_form(form: Data, roll: Data) -> Data:
    """The form of the dice that a named roll throws: its own, or else the game's."""
    if "rules" in roll:
        with suppress(CounterpoolError):
            return game_to_data(game_from_data(as_a_game(roll["rules"], "Its dice", form["die"])))
    return form
