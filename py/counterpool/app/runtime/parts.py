"""Dependency injection: each function is given only the parts of the app that it needs.

An action, a view or a service names a part by a parameter's type, as in `def rename(library: Library, value: str)`.
"""

import inspect
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, cast

T = TypeVar("T")


class Part:
    """Marks a class of which the app has just one, which is made when it is first asked for."""


class Parts:
    """A set of parts. One with an `outer` set adds its own to those, as a live session does for as long as it lasts."""

    def __init__(self, given: dict[type, object], outer: "Parts | None" = None) -> None:
        self._made: dict[type, object] = {**(outer._made if outer else {}), **given, Parts: self}
        self._outer = outer

    def get(self, kind: type[T]) -> T:
        if kind not in self._made:
            self._made[kind] = self._outer.get(kind) if self._outer else self.call(kind)
        return cast(T, self._made[kind])

    def add(self, kind: type[T], /, **arguments: object) -> T:
        """Make a part of this set's own, which later ones can then ask for."""
        self._made[kind] = part = self.call(kind, **arguments)
        return part

    def provides(self, kind: object) -> bool:
        return isinstance(kind, type) and (kind in self._made or issubclass(kind, Part))

    def call(self, function: Callable[..., T], /, **arguments: object) -> T:
        """Call a function with these arguments, and with the parts that its other parameters name."""
        wanted = parameter_types(function).items()
        return function(**{name: self.get(kind) for name, kind in wanted if self.provides(kind)}, **arguments)


def parameter_types(function: Callable[..., object]) -> dict[str, Any]:
    return _parameter_types(getattr(function, "__func__", function))


@cache
def _parameter_types(function: Callable[..., object]) -> dict[str, Any]:
    return {name: parameter.annotation for name, parameter in inspect.signature(function).parameters.items()}
