"""References between the parts of a draft, and updating them when an id changes or an item is removed."""

import re
from collections.abc import Iterator
from itertools import chain, count
from typing import NamedTuple

from counterpool.formats.drafting.shape import (
    NAMED_IN_FORMULAS,
    SHEET_VALUES,
    DraftPart,
    Rule,
    dice_tables,
    face_rules,
    items,
    names,
)
from counterpool.formats.drafting.sheet import with_the_games_dice
from counterpool.formats.drafting.written import is_formula
from counterpool.formats.gamedata.formulas import RESERVED
from counterpool.rules.game import NO_OUTCOME
from counterpool.rules.pools import HITS, SIDES
from counterpool.rules.sheet import PICKED
from counterpool.validation.fields import Data
from counterpool.validation.identifiers import slug

_FORMULA_KEYS = {DraftPart.TALLIES: ("is",), DraftPart.OUTCOMES: ("when",), DraftPart.FLAGS: ("when", "count")}
_RESTING_ON_POOLS = {Rule.CORRUPTION: ("trigger", "loses", "gains"), Rule.STATS: ("pool",)}


class FormPlace(NamedTuple):
    """A place in the form, and what a message calls it."""

    table: Data
    key: str
    called: str


def formulas(form: Data) -> list[FormPlace]:
    slots = [FormPlace(form, "margin", "the margin")]
    for pool in form["pools"]:
        slots += [FormPlace(table, key, pool["name"]) for table, key in face_rules(pool) if is_formula(table[key])]
    for part, keys in _FORMULA_KEYS.items():
        slots += [FormPlace(item, key, item["name"]) for item in items(form, part) for key in keys]
    for holder in (form, *with_the_games_dice(form)):
        slots += [FormPlace(holder["effects"], track, "an effect") for track in holder.get("effects", {})]
    return [slot for slot in slots if isinstance(slot.table.get(slot.key), str)]


def _sheet_formulas(form: Data) -> list[FormPlace]:
    """The formulas that read the sheet's values, and no dice."""
    keys = {DraftPart.RATINGS: "is", DraftPart.TRACKS: "boxes", DraftPart.ROLLS: "when", DraftPart.OPTIONS: "when"}
    slots = [FormPlace(item, key, item["name"]) for part, key in keys.items() for item in items(form, part)]
    for roll in items(form, DraftPart.ROLLS):
        slots += [FormPlace(roll["sets"], key, roll["name"]) for key in roll.get("sets", {})]
    return [slot for slot in slots if isinstance(slot.table.get(slot.key), str)]


def formulas_naming(form: Data, part: DraftPart, item_id: str) -> list[FormPlace]:
    if part in SHEET_VALUES:
        return [slot for slot in _sheet_formulas(form) if re.search(_word(item_id), slot.table[slot.key], re.I)]
    if part not in NAMED_IN_FORMULAS or item_id == HITS:
        return []
    return [slot for slot in formulas(form) if _reworded(form, slot, part, item_id, "") != slot.table[slot.key]]


def change_id(form: Data, part: DraftPart, item: Data, new_id: str) -> None:
    """Give an item a new id, and change everything that names it."""
    old_id = item["id"]
    for slot in formulas_naming(form, part, old_id):
        slot.table[slot.key] = _reworded(form, slot, part, old_id, new_id)
    item["id"] = new_id
    relink(form, part, {known: known for known in _linkable(form, part)} | {old_id: new_id})


def unlink(form: Data, part: DraftPart) -> list[str]:
    """Remove references to items that are gone, and return the rules that were lost. Formulas stay as typed."""
    return relink(form, part, {known: known for known in _linkable(form, part)})


def relink(form: Data, part: DraftPart, ids: dict[str, str]) -> list[str]:
    lost = []
    for rule, keys in _RESTING_ON_POOLS.items():
        if part is not DraftPart.POOLS or rule not in form:
            continue
        if all(form[rule][key] in ids for key in keys):
            form[rule] |= {key: ids[form[rule][key]] for key in keys}
        else:
            del form[rule]
            lost.append("the stats" if rule is Rule.STATS else "corruption")
    for table, key, called in _links(form, part):
        value = table.get(key)
        if isinstance(value, list):
            table[key] = [ids[old] for old in value if old in ids]
        elif isinstance(value, dict):
            table[key] = {ids[old]: inner for old, inner in value.items() if old in ids}
        elif value in ids:
            table[key] = ids[value]
        else:
            table.pop(key, None)
        if called and value and len(table.get(key, "")) < (1 if isinstance(value, str) else len(value)):
            lost.append(called)
    return lost


def is_free(form: Data, part: DraftPart, item: Data, new_id: str) -> bool:
    """Whether an item can have an id without a clash, and without changing what any formula means."""
    rivals = next((parts for parts in (NAMED_IN_FORMULAS, SHEET_VALUES) if part in parts), (part,))
    taken = [other["id"] for rival in rivals for other in items(form, rival) if other is not item]
    if part not in NAMED_IN_FORMULAS:
        return new_id not in (*taken, NO_OUTCOME.id, PICKED)
    taken += [*RESERVED, HITS]
    is_a_side = part is DraftPart.POOLS and new_id in SIDES
    has_a_meaning = new_id.startswith(tuple(f"{word}-" for word in taken)) or is_a_side
    is_written = any(re.search(_word(new_id), slot.table[slot.key], re.I) for slot in formulas(form))
    return new_id not in taken and not (has_a_meaning and is_written)


def id_from_name(form: Data, part: DraftPart, item: Data) -> str:
    best = slug(item["name"], slug(part.noun, ""))
    joined = best.replace("-", "")  # A number after a hyphen would read as a sum.
    choices = chain([best, joined], (f"{joined}{number}" for number in count(2)))
    return next(choice for choice in choices if choice == item["id"] or is_free(form, part, item, choice))


def _linkable(form: Data, part: DraftPart) -> list[str]:
    kindred = ((DraftPart.POOLS, DraftPart.NUMBERS), (DraftPart.RATINGS, DraftPart.LISTS))
    return list(names(form, *next((parts for parts in kindred if part in parts), (part,))))


def _links(form: Data, part: DraftPart) -> Iterator[FormPlace]:
    """The places that refer to this part's items: ids, lists of ids and tables by id.

    `called` is empty where a loss is not worth reporting.
    """
    again = form.get("again", {})
    if part in (DraftPart.POOLS, DraftPart.NUMBERS):
        yield FormPlace(form, "against", "what an opponent’s number sets")
    if part is DraftPart.POOLS:
        yield FormPlace(form, "push", "pushing")
        yield FormPlace(form.get("dominance", {}), "pools", "")
        yield FormPlace(again, "pools", "")
        yield FormPlace(again, "adds", "the dice that the second throw adds to it")
        for pool in form["pools"]:
            yield FormPlace(pool, "replaces", f"the rule that {pool['name']} replaces its dice")
            yield FormPlace(pool, "cancels", f"the rule that {pool['name']} cancels its dice")
    if part is DraftPart.TALLIES:
        yield from (FormPlace(table, "adds", "") for pool in form["pools"] for table in dice_tables(pool))
    if part is DraftPart.FLAGS:
        yield FormPlace(again, "unless", "its bar on the second throw")
    yield from _sheet_links(form, part)


def _sheet_links(form: Data, part: DraftPart) -> Iterator[FormPlace]:
    rolls, options = items(form, DraftPart.ROLLS), items(form, DraftPart.OPTIONS)
    holders, keys = list[Data](), tuple[str, ...]()
    if part in (DraftPart.POOLS, DraftPart.NUMBERS):
        holders, keys = list(with_the_games_dice(form)), ("sets", "modifier", "adds")
    elif part in (DraftPart.RATINGS, DraftPart.LISTS):
        holders, keys = rolls + options, ("ratings", "values", "each")
    elif part is DraftPart.TRACKS:
        holders, keys = [form, *items(form, part), *rolls, *options], ("effects", "overflows", "cost")
    elif part is DraftPart.ROLLS:
        holders, keys = options, ("rolls",)
    return (
        FormPlace(holder, key, f"its part in {holder['name']}") for holder in holders for key in keys if key in holder
    )


def _reworded(form: Data, slot: FormPlace, part: DraftPart, old_id: str, new_id: str) -> str:
    """A formula with one id changed. As in its reader, the longest name wins: `gear` is no part of `gear-damage`."""
    known = sorted({old_id, *names(form, *NAMED_IN_FORMULAS)}, key=len, reverse=True)

    def reword(found: re.Match[str]) -> str:
        is_a_side = part is not DraftPart.POOLS and found.string.startswith(".", found.end())
        return new_id if found[0].lower().replace("_", "-") == old_id and not is_a_side else found[0]

    return re.sub("|".join(map(_word, known)), reword, slot.table[slot.key], flags=re.I)


def _word(item_id: str) -> str:
    return rf"\b{'[-_]'.join(map(re.escape, item_id.split('-')))}\b"
