"""What the form shows of itself: the fields in use, those that were asked for, and any that holds a mistake."""

from dataclasses import dataclass, field
from typing import NamedTuple

from counterpool.app.screens.games.fields import Field, Group, Item, Kind, Section
from counterpool.app.screens.games.glossary import Entry, glossary
from counterpool.formats.drafting.shape import Part
from counterpool.rules.fields import Data

UNUSED = "unused"
_FITS_A_PHONE = 26  # characters
_ALWAYS_THERE = (Part.POOLS, Part.OUTCOMES)


@dataclass
class Unfolded:
    """The keys of the folds that are open."""

    keys: set[str] = field(default_factory=set)


class Fold(NamedTuple):
    key: str
    is_open: bool


class ShownField(NamedTuple):
    field: Field
    is_wrong: bool
    is_long: bool  # for a phone’s field, and so written out below it
    help: Fold | None
    glossary: list[Entry]


class ShownGroup(NamedTuple):
    key: str
    item: Item | None
    fields: list[ShownField]
    fold: Fold | None
    can_rise: bool


class ShownSection(NamedTuple):
    section: Section
    groups: list[ShownGroup]
    fold: Fold | None
    is_wrong: bool  # as a whole, and not in any one field


class Form(NamedTuple):
    sections: list[ShownSection]
    unused: list[Section]
    fold: Fold  # of those


def section_fold(key: str) -> str:
    return f"section-{key}"


def shown_form(sections: list[Section], form: Data, unfolded: set[str], wrong: str | None) -> Form:
    """`wrong` is the path of the field or section that holds a mistake."""

    def fold(key: str) -> Fold:
        return Fold(key, key in unfolded)

    def shown_field(each: Field) -> ShownField:
        help_fold = fold(each.path) if each.scope else None
        entries = glossary(form, each.scope, each.path) if each.scope and each.path in unfolded else []
        is_long = each.kind is Kind.CODE and len(str(each.value)) > _FITS_A_PHONE
        return ShownField(each, each.path == wrong, is_long, help_fold, entries)

    def shown_group(group: Group) -> ShownGroup:
        item, is_open = group.item, group.key in unfolded
        fields = [shown_field(each) for each in group.fields if is_open or not each.is_idle or each.path == wrong]
        has_more = any(each.is_idle for each in group.fields)
        can_rise = item is not None and item.place > 0 and (is_open or item.part is not Part.POOLS)
        return ShownGroup(group.key, item, fields, fold(group.key) if has_more else None, can_rise)

    def shown_section(section: Section) -> ShownSection:
        is_wrong = wrong is not None and wrong.partition(".")[0] == section.key
        whole = fold(section_fold(section.key)) if section.is_folded and not is_wrong else None
        groups = [] if whole and not whole.is_open else list(map(shown_group, section.groups))
        return ShownSection(section, groups, whole, wrong == section.key)

    used = [section for section in sections if section.groups or section.part in _ALWAYS_THERE]
    return Form(list(map(shown_section, used)), [section for section in sections if section not in used], fold(UNUSED))
