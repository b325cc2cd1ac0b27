"""Boxes for notation. One keeps its text as it was typed, and reads it back in words or marks its mistake.

A box may be sent in a pause in typing, so a mistake is not yet an error. It becomes one when the dice are wanted.
"""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.ui import Ui
from counterpool.notation.other_meanings import other_meanings
from counterpool.notation.reader import read_notation
from counterpool.notation.tokens import AmbiguousError
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError, PositionError
from counterpool.words.notation import read_back

NEW_SAVED_ROLL = "new saved roll"  # on a sheet


class Mistake(NamedTuple):
    """The text as it was typed, cut round the character at fault."""

    before: str
    at: str
    after: str
    cause: str


class Meaning(NamedTuple):
    """Another way to read what was typed, which one tap puts in its place."""

    text: str
    words: str


class NotationField(NamedTuple):
    """A box's state. `in_force` is the notation of its text or, after a mistake, the last valid notation."""

    text: str
    in_force: str
    mistake: Mistake | None = None
    error: str = ""
    spellings: tuple[str, ...] = ()  # that would make an ambiguous text clear

    @property
    def words(self) -> str:
        return read_back(read_notation(self.in_force)) if self.in_force and not self.error else ""

    @property
    def meanings(self) -> list[Meaning]:
        others = other_meanings(read_notation(self.in_force)) if self.words else []
        for spelling in self.spellings:
            with suppress(CounterpoolError):  # It may have a second mistake.
                others.append(read_notation(spelling))
        return [Meaning(other.id, read_back(replace(other, label=""))) for other in others]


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
        spellings = error.spellings if isinstance(error, AmbiguousError) else []
        typed = NotationField(text, in_force, mistake, str(error), tuple(spellings))
    except CounterpoolError as error:
        typed = NotationField(text, in_force, Mistake("", "", "", str(error)), str(error))
    ui.memory(NotationFields).by_name[name] = typed
    return typed


def forget(ui: Ui, name: str) -> None:
    ui.memory(NotationFields).by_name.pop(name, None)


def valid_notation(typed: NotationField) -> str:
    if typed.error:
        raise CounterpoolError(typed.error)
    return typed.in_force


def in_a_form(ui: Ui, name: str) -> NotationField:
    """A box whose notation is not in force until its form is sent."""
    typed = ui.memory(NotationFields).by_name.get(name)
    return typed if typed and (typed.text.strip() or typed.error == ui.error) else NotationField("", "")


@action
def read(ui: Ui, box: str, value: str) -> None:
    type_in(ui, checks.choice(box, "box", [NEW_SAVED_ROLL]), value)
