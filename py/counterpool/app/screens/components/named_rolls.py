"""Setting up a named roll at the table: which roll, its ratings, its modifier and its options."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import groupby
from typing import NamedTuple

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.ui import Ui
from counterpool.app.screens.components.choices import Option
from counterpool.app.screens.components.effect_odds import LikelyEffect, likely_effects
from counterpool.app.screens.components.forecast import outcome_chances
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.storage.library import Library
from counterpool.chances.outlook import success_in
from counterpool.play.campaign.character import Character
from counterpool.play.campaign.sheet_values import bare_dice, has_bare_dice
from counterpool.play.table import derive, editing, named_rolls
from counterpool.play.table.parts import Table
from counterpool.play.table.setup import Setup
from counterpool.rules.sheet import NamedRoll, RollOption, SheetRules
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError
from counterpool.words.named_rolls import option_label, why_not
from counterpool.words.numbers import plain_number


class RatingRow(NamedTuple):
    label: str
    ratings: list[Option]


class OptionChip(NamedTuple):
    """An option before the throw. `success` is the chance without it and with it, where that is known and differs."""

    id: str
    label: str
    is_taken: bool
    is_allowed: bool
    needs_a_helper: bool
    success: tuple[Fraction, Fraction] | None
    meaning: str


class DescribingGroup(NamedTuple):
    """Options that only describe the roll, of which one is chosen."""

    name: str
    names: dict[str, str]
    chosen: str


class NamedRollControls(NamedTuple):
    rolls: list[Option]
    effects: list[LikelyEffect]
    rows: Sequence[RatingRow] = ()
    modifier: int | None = None
    options: Sequence[OptionChip] = ()
    groups: Sequence[DescribingGroup] = ()
    refusal: str = ""


def controls(ui: Ui, library: Library, current: CurrentTable, rules: SheetRules) -> NamedRollControls:
    table, character, setup = current.table, current.sheet, current.setup
    roll, choice = named_rolls.chosen_roll(table.game, table.roller.named, character), table.roller.named
    has_odds = library.prefs.odds and not setup.problem()
    shown = NamedRollControls(
        _rolls(table, rules, roll, character), likely_effects(ui.jobs, setup, character) if has_odds else []
    )
    if character is None:
        return shown
    before = [option for option in rules.options_for(roll.id if roll else "") if not option.is_after]
    describing = _describing_groups(before, setup)
    chips = [option for option in before if all(option.id not in group.names for group in describing)]
    refused = named_rolls.barred_roll(table.game, choice, character)
    return shown._replace(
        rows=_rating_rows(rules, roll, table, character) if roll else [],
        modifier=choice.modifier if roll and roll.modifier else None,
        options=[_chip(ui, library, current, rules, option) for option in chips],
        groups=describing,
        refusal=why_not(refused, table.game, character) if refused else "",
    )


def _rolls(table: Table, rules: SheetRules, roll: NamedRoll | None, character: Character | None) -> list[Option]:
    """The rolls to choose among. Bare numbers have the basic roll, and those that change its dice or effects."""
    game, usual = table.game, rules.usual_roll
    offered = [each for each in rules.rolls if character or game.for_roll(each.id).roll_id]
    options = [Option(each.id, each.name, each == roll) for each in offered]
    if character and usual and has_bare_dice(character, game, usual):
        dice = ", ".join(f"{each.name} {plain_number(value)}" for each, value in bare_dice(character, game))
        options.append(Option("", dice, roll is None))
    elif character is None or usual is None:
        options.insert(0, Option("", usual.name if usual and usual not in offered else "Basic roll", roll is None))
    return options if len(options) > 1 else []


def _rating_rows(rules: SheetRules, roll: NamedRoll, table: Table, character: Character) -> list[RatingRow]:
    """A row for each group, and one for all the lists."""
    chosen = named_rolls.picked(rules, roll, table.roller.named, character)
    groups = {group.id: group.name for group in rules.groups} | {"": roll.name}
    lists = ", ".join(each.name for each in rules.lists if each.id in roll.ratings)
    return [
        RatingRow(label, [Option(each.id, each.name, each in chosen, plain_number(each.value)) for each in row])
        for label, row in groupby(
            named_rolls.pickable(rules, roll, character), lambda each: groups.get(each.source, lists)
        )
    ]


def _describing_groups(options: list[RollOption], setup: Setup) -> list[DescribingGroup]:
    found = []
    for name in dict.fromkeys(option.group for option in options if option.is_usual):
        group = [option for option in options if option.group == name]
        if all(option.only_describes and not option.when for option in group):
            chosen = next((option.id for option in group if option.id in setup.use.options), "")
            found.append(DescribingGroup(name, {option.id: option.name for option in group}, chosen))
    return found


def _chip(ui: Ui, library: Library, current: CurrentTable, rules: SheetRules, option: RollOption) -> OptionChip:
    table, is_taken = current.table, option.id in current.setup.use.options
    without, taking = (
        derive.setup_of(editing.with_option(table, rules, option, is_on), library)
        if is_on != is_taken
        else current.setup
        for is_on in (False, True)
    )
    is_allowed, success = option.id in taking.use.options, None
    if is_allowed and library.prefs.odds and not (without.problem() or taking.problem()):
        before, after = (outcome_chances(ui.jobs, each).value for each in (without, taking))
        if before and after and success_in(without.game, before) != success_in(taking.game, after):
            success = success_in(without.game, before), success_in(taking.game, after)
    label = option_label(rules, option)
    if is_taken and option.by_helper:
        label = f"{option.name}: {current.setup.use.helpers_name}"
    return OptionChip(
        option.id, label, is_taken, is_allowed, option.by_helper and not is_taken, success, option.meaning
    )


@action
def choose(current: CurrentTable, value: str) -> None:
    current.set(editing.with_named_roll(current.table, value))


@action
def rating(current: CurrentTable, rating: str, value: bool) -> None:
    table, character = current.table, current.sheet
    roll = named_rolls.chosen_roll(table.game, table.roller.named, character)
    if roll is None or character is None:
        raise CounterpoolError("Choose a character and one of their rolls first.")
    current.set(editing.with_rating(table, character, roll, rating, value))


@action
def modifier(current: CurrentTable, value: str) -> None:
    named = current.table.roller.named._replace(modifier=checks.signed_dice(value or 0, "The modifier"))
    current.set(editing.with_choice(current.table, named))


@action
def option(current: CurrentTable, option: str, value: bool) -> None:
    rules = current.game.sheet
    chosen = {each.id: each for each in rules.options}
    current.set(editing.with_option(current.table, rules, chosen[checks.choice(option, "option", chosen)], value))


@action
def describe(current: CurrentTable, value: str) -> None:
    option(current, value, value=True)
