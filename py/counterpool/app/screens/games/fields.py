"""What the editor's form is made of: sections, of groups, of fields. Values are as they were typed."""

from collections.abc import Sequence
from enum import StrEnum, auto
from typing import NamedTuple

from counterpool.app.screens.components.choices import Option
from counterpool.app.screens.games.glossary import Scope
from counterpool.formats.drafting.shape import DraftPart, Rule
from counterpool.formats.drafting.written import list_text, rule_text
from counterpool.validation.fields import Data


class FieldKind(StrEnum):
    TEXT = auto()
    CODE = auto()  # text that a phone must not correct
    PROSE = auto()
    NUMBER = auto()
    SELECT = auto()
    SWITCH = auto()
    DIE = auto()
    HITS = auto()
    TYPING = auto()  # whether hits are typed or tapped
    TICKS = auto()
    RANKING = auto()
    OWN_DICE = auto()  # a button that leads to a named roll's dice, whose id is the value


class Width(StrEnum):
    """How wide a field is. Each value is a class in the style sheet."""

    LETTER = "letter"
    SHORT = "short"
    SHARED = "grow"
    LONG = "grow long"
    LEADING = "leading"  # with room for one short field beside it
    FULL = "full"


class Field(NamedTuple):
    """One value at its path in the draft. `hint` stands in an empty field, and `scope` is what a formula may name."""

    kind: FieldKind
    path: str
    label: str
    value: object
    width: Width = Width.FULL
    hint: str = ""
    options: dict[str, str] | None = None
    ticks: Sequence[Option] = ()
    scope: Scope | None = None
    is_idle: bool = False  # and so folded away

    def rare(self, is_rare: bool = True) -> "Field":
        """Mark the field as rarely used, so that it is folded away while it is empty."""
        return self._replace(is_idle=is_rare and not self.value and type(self.value) is not int)

    def folded(self) -> "Field":
        return self._replace(is_idle=True)


class ListItem(NamedTuple):
    """What a group stands for, where that is one of a list."""

    part: DraftPart
    id: str
    name: str
    place: int
    code: str  # its name in formulas, where that is worth showing
    colour: str
    summary: str

    @property
    def title(self) -> str:
        return f"{self.part.noun.capitalize()} {self.place + 1}"


class FieldGroup(NamedTuple):
    key: str
    fields: list[Field]
    item: ListItem | None = None


class FormSection(NamedTuple):
    """A titled part of the form.

    A list that can be added to has a `part`, and a rule that can be turned off a `rule`.
    """

    key: str
    title: str
    hint: str
    groups: list[FieldGroup]
    part: DraftPart | None = None
    rule: Rule | None = None
    is_folded: bool = False  # as a whole


class DraftTable(NamedTuple):
    """One table of the draft, which makes the fields for its keys."""

    data: Data
    path: str = ""

    def inner(self, key: str) -> "DraftTable":
        return DraftTable(self.data.get(key, {}), f"{self.path}{key}.")

    def field(self, kind: FieldKind, key: str, label: str, width: Width = Width.FULL, hint: str = "") -> Field:
        return Field(kind, self.path + key, label, self.data.get(key, ""), width, hint)

    def text(self, key: str, label: str, width: Width = Width.FULL, hint: str = "") -> Field:
        return self.field(FieldKind.TEXT, key, label, width, hint)._replace(value=list_text(self.data.get(key, "")))

    def code(self, key: str, label: str, width: Width = Width.FULL, hint: str = "") -> Field:
        return self.text(key, label, width, hint)._replace(kind=FieldKind.CODE)

    def number(self, key: str, label: str, hint: object = "", width: Width = Width.SHORT) -> Field:
        return self.field(FieldKind.NUMBER, key, label, width, str(hint))

    def switch(self, key: str, label: str) -> Field:
        return self.field(FieldKind.SWITCH, key, label)

    def select(self, key: str, label: str, options: dict[str, str], width: Width = Width.SHARED) -> Field:
        return self.field(FieldKind.SELECT, key, label, width)._replace(options=options)

    def ticks(self, key: str, label: str, options: dict[str, str], kind: FieldKind = FieldKind.TICKS) -> Field:
        chosen = self.data.get(key, [])
        ticks = [Option(value, text, value in chosen) for value, text in options.items()]
        return self.field(kind, key, label)._replace(ticks=ticks)

    def formula(self, key: str, label: str, scope: Scope, hint: str = "") -> Field:
        return self.code(key, label, hint=hint)._replace(scope=scope)

    def faces(self, key: str, label: str, hint: str = "none") -> Field:
        return self.formula(key, label, Scope.FACE, hint)._replace(value=rule_text(self.data.get(key, "")))
