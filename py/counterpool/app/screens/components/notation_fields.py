"""Boxes for notation. One keeps its text as it was typed, and marks a mistake in place.

A box may be sent in a pause in typing, so a mistake is not yet an error. It becomes one when the dice are wanted.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

from counterpool.app.runtime.ui import Ui
from counterpool.notation.reader import read_notation
from counterpool.validation.errors import CounterpoolError, PositionError


class Mistake(NamedTuple):
    """The text as it was typed, cut round the character at fault."""

    before: str
    at: str
    after: str
    cause: str


class NotationField(NamedTuple):
    """A box's state. `in_force` is the notation of its text or, after a mistake, the last valid notation."""

    text: str
    in_force: str
    mistake: Mistake | None = None
    error: str = ""


@dataclass
class NotationFields:
    by_name: dict[str, NotationField] = field(default_factory=dict)


def box(ui: Ui, name: str, in_force: str) -> NotationField:
    """The box of this name as it was typed, unless the notation has since been changed some other way."""
    typed = ui.memory(NotationFields).by_name.get(name)
    return typed if typed and typed.in_force == in_force else NotationField(in_force, in_force)


def type_in(ui: Ui, name: str, text: str, in_force: str = "") -> NotationField:
    try:
        typed = NotationField(text, read_notation(text).id)
    except PositionError as error:
        place = error.position
        mistake = Mistake(text[:place], text[place : place + 1].strip() or "…", text[place + 1 :], error.cause)
        typed = NotationField(text, in_force, mistake, str(error))
    ui.memory(NotationFields).by_name[name] = typed
    return typed


def forget(ui: Ui, name: str) -> None:
    ui.memory(NotationFields).by_name.pop(name, None)


def valid_notation(typed: NotationField) -> str:
    if typed.error:
        raise CounterpoolError(typed.error)
    return typed.in_force


def refused(ui: Ui, name: str) -> Mistake | None:
    """The mistake in a form's box, for as long as that is the error on show."""
    typed = box(ui, name, "")
    return typed.mistake if typed.error == ui.error else None
