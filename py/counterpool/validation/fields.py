"""Reading one table of untrusted data, key by key."""

from collections.abc import Callable, Iterable
from enum import StrEnum
from typing import Any, TypeVar

from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError, FieldError, NewerVersionError, quote, suggest

T = TypeVar("T")
E = TypeVar("E", bound=StrEnum)
Data = dict[str, Any]


class Fields:
    """A table whose mistakes are reported with their path. A key that is read without a default is required.

    Only `keys` are allowed. Where they are None, any key is, here and in the tables inside: a later release may
    have added some.
    """

    def __init__(self, data: object, keys: str | Iterable[str] | None, path: str = "") -> None:
        self.path = path
        self.data = checks.table(data, path)
        self.is_strict = keys is not None
        if keys is None:
            return
        known = keys.split() if isinstance(keys, str) else list(keys)
        for key in self.data:
            if key not in known:
                raise FieldError(path, f"Unknown key {quote(key)}. {suggest(key, known)}")

    def __contains__(self, key: str) -> bool:
        return key in self.data

    def at(self, key: str) -> str:
        return f"{self.path}.{key}" if self.path else key

    def error(self, key: str, cause: str) -> FieldError:
        return FieldError(self.at(key), cause)

    def read(self, key: str, check: Callable[[Any], T], default: T | None = None) -> T:
        if key not in self.data:
            if default is None:
                raise FieldError(self.path, f"The key “{key}” is missing. Add it.")
            return default
        try:
            return check(self.data[key])
        except (FieldError, NewerVersionError):
            raise
        except CounterpoolError as error:
            raise self.error(key, str(error)) from None

    def optional(self, key: str, check: Callable[[Any], T]) -> T | None:
        return self.read(key, check) if key in self.data else None

    def text(self, key: str, default: str | None = None, limit: int = checks.MAX_NAME) -> str:
        return self.read(key, checks.up_to(limit, required=default is None), default)

    def whole(self, key: str, low: int = 0, high: int = checks.MAX_DICE, default: int | None = None) -> int:
        return self.read(key, checks.between(low, high), default)

    def choice(self, key: str, what: str, options: Iterable[str], default: str | None = None) -> str:
        return self.read(key, lambda value: checks.choice(value, what, options), default)

    def member(self, key: str, what: str, options: type[E], default: E) -> E:
        return options(self.choice(key, what, options, default))

    def flag(self, key: str, default: bool = False) -> bool:
        return self.read(key, checks.flag, default)

    def table(self, key: str, keys: str | Iterable[str]) -> "Fields":
        return Fields(self.data.get(key, {}), keys if self.is_strict else None, self.at(key))

    def each(self, key: str, limit: int, check: Callable[[Any], T]) -> tuple[T, ...]:
        """Every item of a list, which may be left out."""
        return self.read(key, lambda items: tuple(map(check, checks.items(items, limit))), ())

    def one_or_each(self, key: str, limit: int, check: Callable[[Any], T]) -> tuple[T, ...]:
        """Every item of a list, where one word may stand for a list of one."""
        return (self.read(key, check),) if isinstance(self.data.get(key), str) else self.each(key, limit, check)

    def tables(self, key: str, keys: str | Iterable[str], limit: int) -> list["Fields"]:
        items = self.each(key, limit, lambda item: item)
        allowed = keys if self.is_strict else None
        return [Fields(item, allowed, f"{self.at(key)}[{number}]") for number, item in enumerate(items, 1)]


def filled(data: Data) -> Data:
    """A table without the keys that hold nothing, which reading restores as defaults."""
    return {key: value for key, value in data.items() if value}
