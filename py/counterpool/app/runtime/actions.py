"""Events from the bridge, and the typed functions that they call."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple, NewType, TypeVar

from counterpool.app.runtime.files import Upload
from counterpool.app.runtime.parts import Parts, parameter_types
from counterpool.validation import checks
from counterpool.validation.fields import Data

F = TypeVar("F", bound=Callable[..., None])
LARGEST_NUMBER = 10**15

Form = NewType("Form", dict[str, str])  # every field, for a form whose names vary


class Event(NamedTuple):
    """A call from the page to the action named `do`.

    `args` holds a control's `data-` attributes, its `value`, and the fields of its form.

    `news` comes from the browser rather than from the user, so it never waits and leaves messages on screen.
    """

    do: str
    args: Data
    news: bool = False


@dataclass(frozen=True)
class Action:
    """A function that the page may call. Each parameter takes a part of the app, or else the argument of its name."""

    function: Callable[..., None]
    rolls: bool = False
    opens_link: bool = False

    def call(self, parts: Parts, args: Data) -> None:
        typed: Data = {}
        for name, kind in parameter_types(self.function).items():
            if kind is Form:
                typed[name] = {key: str(value) for key, value in args.items()}
            elif name in args and not parts.provides(kind):
                typed[name] = _converted(args[name], kind, name)
        parts.call(self.function, **typed)


ACTIONS: dict[str, Action] = {}


def action(function: F) -> F:
    """Let the page call a function by its folder, module and name, as in `data-do="table.pools.size"`."""
    return _register(function, Action(function))


def rolling_action(function: F) -> F:
    """Register an action that rolls dice.

    It is ignored while dice are tumbling. It also keeps any error on show, because leaving a field for Roll sends the
    field first, and its message must outlive the tap.
    """
    return _register(function, Action(function, rolls=True))


def link_action(function: F) -> F:
    """Register an action that opens a link. If it fails, the taps that were meant for that link are dropped."""
    return _register(function, Action(function, opens_link=True))


def _register(function: F, listed: Action) -> F:
    folder, module = function.__module__.split(".")[-2:]
    ACTIONS[f"{folder}.{module}.{function.__name__}"] = listed
    return function


def _converted(value: Any, kind: Any, name: str) -> Any:
    if kind is str:
        return str(value)
    if kind is bool:
        return bool(value)
    if kind is int:
        return checks.whole(value, f"The {name}", -LARGEST_NUMBER, LARGEST_NUMBER)
    if kind is Upload:
        return Upload(**value)
    if isinstance(kind, type) and issubclass(kind, StrEnum):
        return kind(checks.choice(value, "choice", kind))
    return value  # plain data from the bridge itself
