"""Reading and writing a NamedTuple or a dataclass as plain data, from the annotations of its fields.

A field's type gives its shape, and `Annotated` adds a check and any `Stored` options. Flags, enums and nested types
need neither. A field with a default may be missing, and is left out while it has that value. If the type has a method
`checked`, that is given the last word on what was read.

>>> class Note(NamedTuple):
...     stars: Annotated[int, checks.between(1, 5)]
...     is_read: Annotated[bool, Stored(key="read")] = False
>>> write(Note(3), Medium.LINK), read(Note, {"stars": 4, "read": True}, Medium.LINK)
({'stars': 3}, Note(stars=4, is_read=True))
"""

import dataclasses
from collections.abc import Callable, Iterable, Mapping
from dataclasses import MISSING, dataclass
from enum import Enum, StrEnum, auto
from functools import cache
from types import NoneType
from typing import Annotated, Any, NamedTuple, TypeVar, get_args, get_origin, get_type_hints

from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError, FieldError, NewerVersionError
from counterpool.validation.fields import Data, Fields

T = TypeVar("T")


class Medium(Enum):
    """Where data is kept, which decides how strictly it is read."""

    LINK = auto()  # Unknown keys are refused, and only the fields that are `in_links` are known.
    RECORD = auto()  # Unknown keys are refused.
    FACT = auto()  # Unknown keys are ignored, as a later release may have added them.


class Split(Enum):
    """How an entity's field is divided into values that merge one by one."""

    KEYS = auto()  # a mapping, by key: `pools/order`
    IDS = auto()  # a tuple, by each item's id: `consequences/4`
    NAMES = auto()  # a tuple, by each item's name, which its value then leaves out: `rolls/Climb`
    PARTS = auto()  # a tuple, by each item's id and then by its fields: `traits/4/value`


class Codec(NamedTuple):
    """A reader and a writer. In an annotation, it takes the place of those that the type would have."""

    read: Callable[[Any], Any]
    write: Callable[[Any], Any]


@dataclass(frozen=True, eq=False)
class Stored:
    """How a field is stored, where that is not the usual way."""

    key: str = ""  # if not the field's name
    limit: int = 0  # on the number of items, which every tuple must have
    merged_limit: int = 0  # the limit in facts, where two devices may each have reached the usual one
    in_links: bool = True
    missing: Any = dataclasses.field(default_factory=lambda: MISSING)  # what no key means, if not the field's default
    required: bool = False  # even though the field has a default
    always: bool = False  # It is written even when it has its default.
    always_set: bool = False  # the same, but only among an entity's values
    inline: bool = False  # A nested type's keys are stored among its owner's.
    split: Split | None = None
    respelled: Codec | None = None  # from and to the stored shape, where that is not what the type would give
    by_hand: bool = False  # Whoever reads the type gives this field, and whoever writes it adds it.


BY_HAND = Stored(by_hand=True)
NOT_IN_LINKS = Stored(in_links=False)


class StoredField(NamedTuple):
    """A field as its annotation declares it. `default` is MISSING if its key is required."""

    name: str
    key: str
    hint: Any
    default: Any
    options: Stored
    codec: Codec

    def written(self, value: object) -> Data:
        data = self.codec.write(value)
        return dict(data) if self.options.inline else {self.key: data}


def read(kind: type[T], data: object, medium: Medium, /, **given: Any) -> T:
    """Read a value from untrusted data. `given` has the fields that the data does not hold."""
    table = checks.table(data)
    if medium is not Medium.FACT:
        Fields(table, keys(kind, medium))
    return _read_fields(kind, table, medium, given)


def read_part(kind: type[T], fields: Fields, /, **given: Any) -> T:
    """Read a value whose keys are mixed with others, in a link's table or in a fact's."""
    try:
        return _read_fields(kind, fields.data, Medium.LINK if fields.is_strict else Medium.FACT, given)
    except FieldError as error:
        raise _under(fields.path, error) from None


def read_as(annotation: Any, data: object) -> Any:
    """One value from untrusted data, read as a record's field with this annotation would be."""
    return _codec(annotation, Medium.RECORD).read(data)


def write(value: object, medium: Medium) -> Data:
    data: Data = {}
    for field in fields_of(type(value), medium):
        item = getattr(value, field.name)
        if field.options.always or item != field.default:
            data |= field.written(item)
    return data


def keys(kind: type, medium: Medium = Medium.LINK) -> list[str]:
    """Every key that a type's data may have."""
    return [key for field in fields_of(kind, medium) for key in _keys_of(field, medium)]


def _declared_fields(kind: type, medium: Medium) -> tuple[StoredField, ...]:
    defaults, found = _defaults(kind), []
    for name, annotation in get_type_hints(kind, include_extras=True).items():
        hint, options, _ = _unwrap(annotation)
        if options.by_hand or (medium is Medium.LINK and not options.in_links):
            continue
        default = options.missing
        if default is MISSING and not options.required:
            default = defaults.get(name, MISSING)
        try:
            codec = _codec(annotation, medium)
        except TypeError as error:
            raise TypeError(f"{kind.__name__}.{name}: {error}") from None
        found.append(StoredField(name, options.key or name, hint, default, options, codec))
    return tuple(found)


# The fields of a type that a medium holds. They are worked out once, when first needed.
fields_of: Callable[[type, Medium], tuple[StoredField, ...]] = cache(_declared_fields)


def _unwrap(annotation: Any) -> tuple[Any, Stored, list[Any]]:
    """An annotation's type without any `| None`, its options, and its checks or codec."""
    hint, *extras = get_args(annotation) if get_origin(annotation) is Annotated else [annotation]
    if NoneType in get_args(hint):
        (present,) = (option for option in get_args(hint) if option is not NoneType)
        return _unwrap(Annotated[present, *extras] if extras else present)
    usual = vars(Stored())
    chosen: Data = {}
    for extra in extras:
        if isinstance(extra, Stored):
            chosen |= {option: value for option, value in vars(extra).items() if value != usual[option]}
    return hint, Stored(**chosen), [extra for extra in extras if not isinstance(extra, Stored)]


def _defaults(kind: Any) -> Data:
    if not dataclasses.is_dataclass(kind):
        return dict(kind._field_defaults)
    return {
        field.name: field.default if field.default_factory is MISSING else field.default_factory()
        for field in dataclasses.fields(kind)
    }


def _keys_of(field: StoredField, medium: Medium) -> list[str]:
    return keys(field.hint, medium) if field.options.inline else [field.key]


def _read_fields(kind: type[T], data: Data, medium: Medium, given: Data) -> T:
    found = {}
    for name, key, hint, default, options, codec in fields_of(kind, medium):
        if options.inline:
            is_there = default is MISSING or not data.keys().isdisjoint(keys(hint, medium))
            found[name] = _read_fields(hint, data, medium, {}) if is_there else default
        elif key in data:
            try:
                found[name] = codec.read(data[key])
            except CounterpoolError as error:
                raise _under(key, error) from None
        elif default is MISSING:
            raise FieldError("", f"The key “{key}” is missing. Add it.")
        elif options.missing is not MISSING:
            found[name] = default
    value = kind(**found | given)
    check: Callable[[T], T] = getattr(kind, "checked", _same)
    return check(value)


def _under(step: str, error: CounterpoolError) -> CounterpoolError:
    """The same error, with one more step at the start of its path."""
    if isinstance(error, NewerVersionError):
        return error
    if not isinstance(error, FieldError):
        return FieldError(step, str(error))
    return FieldError(".".join(filter(None, [step, error.path])).replace(".[", "["), error.cause)


@cache
def _codec(annotation: Any, medium: Medium) -> Codec:
    hint, options, extras = _unwrap(annotation)
    if extras and isinstance(extras[-1], Codec):
        return extras[-1]
    if hint in (str, int) and not extras:
        raise TypeError("Text or a number needs a check.")
    reader, writer = _shape(hint, options, medium)
    if options.respelled:
        return Codec(_chain([options.respelled.read, reader, *extras]), _chain([writer, options.respelled.write]))
    return Codec(_chain([reader, *extras]), writer)


def _shape(hint: Any, options: Stored, medium: Medium) -> Codec:
    limit = (medium is Medium.FACT and options.merged_limit) or options.limit
    if hint in (str, int, Any):
        return Codec(_same, _same)
    if hint is bool:
        return Codec(checks.flag, _same)
    if get_origin(hint) is tuple:
        return _tuple(_codec(get_args(hint)[0], medium), limit)
    if get_origin(hint) in (dict, Mapping):
        key, item = get_args(hint)
        return _mapping(_same if key is str else _codec(key, medium).read, _codec(item, medium), limit)
    if issubclass(hint, StrEnum):
        return Codec(lambda word: hint(checks.choice(word, "option", hint)), str)
    return Codec(lambda data: read(hint, data, medium), lambda value: write(value, medium))


def _tuple(item: Codec, limit: int) -> Codec:
    if not limit:
        raise TypeError("A tuple needs a limit.")

    def read_items(data: object) -> tuple[Any, ...]:
        items, found = checks.items(data, limit), []
        try:
            for each in items:
                found.append(item.read(each))
        except CounterpoolError as error:
            raise _under(f"[{len(found) + 1}]", error) from None
        return tuple(found)

    return Codec(read_items, lambda items: list(map(item.write, items)))


def _mapping(read_key: Callable[[str], str], item: Codec, limit: int) -> Codec:
    def read_items(data: object) -> Data:
        table, found = checks.table(data), {}
        if limit:
            checks.items(list(table), limit)
        for written, each in table.items():
            key = read_key(written)
            try:
                found[key] = item.read(each)
            except CounterpoolError as error:
                raise _under(key, error) from None
        return found

    return Codec(read_items, lambda items: {key: item.write(each) for key, each in items.items()})


def _chain(functions: Iterable[Callable[[Any], Any]]) -> Callable[[Any], Any]:
    """One function that applies each of these in turn."""
    steps = [function for function in functions if function is not _same]

    def chained(value: Any) -> Any:
        for step in steps:
            value = step(value)
        return value

    return steps[0] if len(steps) == 1 else chained


def _same(value: T) -> T:
    return value
