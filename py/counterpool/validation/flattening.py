"""Flattens an entity into values by path, such as `name` and `traits/4/value`, so that they merge one by one."""

from dataclasses import MISSING
from typing import Any, TypeVar, get_args

from counterpool.validation import schema
from counterpool.validation.fields import Data, Fields
from counterpool.validation.schema import Medium, Split, StoredField

T = TypeVar("T")


def to_values(entity: object) -> Data:
    """An entity’s values. A field that has its default is left unset, so that it never outweighs another’s choice."""
    values: Data = {}
    for field in schema.fields_of(type(entity), Medium.FACT):
        value = getattr(entity, field.name)
        if field.options.split:
            values |= {f"{field.key}/{path}": piece for path, piece in _pieces(field, value).items()}
        elif field.options.always_set or value != field.default:
            values |= field.written(value)
    return values


def from_values(kind: type[T], values: Data, /, **given: Any) -> T:
    """An entity from its values. Paths that it does not know are ignored."""
    groups: dict[str, Data] = {}
    for path, value in values.items():
        if "/" in path:
            group, _, rest = path.partition("/")
            groups.setdefault(group, {})[rest] = value
    split = (field for field in schema.fields_of(kind, Medium.FACT) if field.options.split)
    joined = {field.key: _joined(field, groups.get(field.key, {})) for field in split}
    return schema.read(kind, values | joined, Medium.FACT, **given)


def _pieces(field: StoredField, value: Any) -> Data:
    if field.options.split is Split.PARTS:
        return {f"{item.id}/{key}": part for item in value for key, part in to_values(item).items() if key != "id"}
    written = field.codec.write(value)
    if field.options.split is Split.IDS:
        return {item["id"]: item for item in written}
    if field.options.split is Split.NAMES:
        return {item.pop("name"): item for item in written}
    return dict(written)


def _joined(field: StoredField, pieces: Data) -> object:
    if field.options.split is Split.PARTS:
        return _whole_items(get_args(field.hint)[0], pieces)
    if field.options.split is Split.IDS:
        return list(pieces.values())
    if field.options.split is Split.NAMES:
        return [Fields(item, None, f"{field.key}/{name}").data | {"name": name} for name, item in pieces.items()]
    return pieces


def _whole_items(kind: type, pieces: Data) -> list[Data]:
    """The items that have every required part.

    Stray parts are left when one device edits an item while another removes it.
    """
    items: dict[str, Data] = {}
    for path, value in pieces.items():
        item_id, _, part = path.partition("/")
        items.setdefault(item_id, {"id": item_id})[part] = value
    required = {field.key for field in schema.fields_of(kind, Medium.FACT) if field.default is MISSING}
    return [item for item in items.values() if required <= item.keys()]
