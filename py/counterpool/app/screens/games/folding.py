"""Which of the editor's fields are shown: those in use, those that were asked for, and any that holds a mistake."""

from dataclasses import dataclass, field
from typing import NamedTuple

from counterpool.app.screens.games.fields import Field, FieldGroup, FormSection, ListItem
from counterpool.app.screens.games.glossary import GlossaryEntry, glossary
from counterpool.formats.drafting.draft import Draft
from counterpool.formats.drafting.shape import DraftPart
from counterpool.rules.game import Game
from counterpool.rules.sheet import SheetRules

UNUSED = "unused"
_MOST_OPEN_ITEMS = 7
_ALWAYS_THERE = (DraftPart.POOLS, DraftPart.OUTCOMES)


@dataclass
class OpenFolds:
    """The keys of the folds that are open."""

    keys: set[str] = field(default_factory=set)


class Fold(NamedTuple):
    key: str
    is_open: bool


class ShownField(NamedTuple):
    field: Field
    is_wrong: bool
    help: Fold | None
    glossary: list[GlossaryEntry]


class ShownGroup(NamedTuple):
    """A group of fields as it is shown. In a large game, an item folds away as a `whole`."""

    key: str
    item: ListItem | None
    fields: list[ShownField]
    fold: Fold | None
    can_rise: bool
    whole: Fold | None


class ShownSection(NamedTuple):
    section: FormSection
    groups: list[ShownGroup]
    fold: Fold | None
    is_wrong: bool  # as a whole, and not in any one field


class ShownForm(NamedTuple):
    sections: list[ShownSection]
    unused: list[FormSection]
    fold: Fold  # of those


def section_fold(key: str) -> str:
    return f"section-{key}"


def item_fold(key: str) -> str:
    return f"item-{key}"


def folds_around(sections: list[FormSection], path: str) -> set[str]:
    """The keys of the folds that hold the field at this path."""
    groups = [group for section in sections for group in section.groups]
    return {item_fold(group.key) for group in groups if any(each.path == path for each in group.fields)}


def is_large(game: Game) -> bool:
    sheet = game.sheet_source.read() if game.sheet_source else SheetRules()
    of_the_dice = game.pools, game.numbers, game.tallies, game.outcomes, game.flags
    parts = (*of_the_dice, sheet.groups, sheet.lists, sheet.tracks, sheet.rolls, sheet.options)
    return sum(map(len, parts)) > _MOST_OPEN_ITEMS


def shown_form(sections: list[FormSection], draft: Draft, unfolded: set[str], wrong: str | None) -> ShownForm:
    """Decide which fields are shown and which are folded away. `wrong` is the path of the one that holds a mistake."""
    folds_items = is_large(draft.before)  # As it began, so that adding an item never folds the others away.

    def fold(key: str) -> Fold:
        return Fold(key, key in unfolded)

    def shown_field(each: Field) -> ShownField:
        help_fold = fold(each.path) if each.scope else None
        entries = glossary(draft.form, each.scope, each.path) if each.scope and each.path in unfolded else []
        return ShownField(each, each.path == wrong, help_fold, entries)

    def shown_group(group: FieldGroup) -> ShownGroup:
        item, is_open = group.item, group.key in unfolded
        fields = [shown_field(each) for each in group.fields if is_open or not each.is_idle or each.path == wrong]
        has_more = any(each.is_idle for each in group.fields)
        can_rise = item is not None and item.place > 0 and (is_open or item.part is not DraftPart.POOLS)
        whole = fold(item_fold(group.key)) if folds_items and item and item.part is not DraftPart.KINDS else None
        return ShownGroup(group.key, item, fields, fold(group.key) if has_more else None, can_rise, whole)

    def shown_section(section: FormSection) -> ShownSection:
        is_wrong = wrong is not None and wrong.partition(".")[0] == section.key
        whole = fold(section_fold(section.key)) if section.is_folded and not is_wrong else None
        groups = [] if whole and not whole.is_open else list(map(shown_group, section.groups))
        return ShownSection(section, groups, whole, wrong == section.key)

    used = [section for section in sections if section.groups or section.part in _ALWAYS_THERE]
    return ShownForm(
        list(map(shown_section, used)), [section for section in sections if section not in used], fold(UNUSED)
    )
