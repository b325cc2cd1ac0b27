"""Playing from a sheet: a tap seats its character, and sets up the roll that was tapped."""

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.routes import Route
from counterpool.app.runtime.ui import Ui
from counterpool.app.services.characters import CharacterService
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.storage.library import Library
from counterpool.play.campaign.character import Character
from counterpool.play.facts.paths import Group, read_path
from counterpool.play.table import editing, named_rolls
from counterpool.play.table.parts import Table
from counterpool.rules.sheet import STAT_PREFIX, NamedRoll


@action
def set_up(ui: Ui, library: Library, current: CurrentTable, character_service: CharacterService, path: str) -> None:
    """Set up the roll of the rating, the stat or the trait at a path."""
    character, (group, key, _) = _seat(ui, library, character_service), read_path(path)
    table = current.table
    if group is not Group.POOLS and (roll := _roll_that_picks(table, character, key)):
        table = editing.with_rating(table, character, roll, key, is_on=True)
    elif group is Group.TRAITS:
        table = editing.with_pick(editing.with_notation(table, ""), key, picked=True)
    elif key.startswith(STAT_PREFIX):
        table = editing.with_notation(table, "")
        table = table.with_roller(table.roller._replace(stat=key.removeprefix(STAT_PREFIX)))
    else:
        table = editing.with_named_roll(table, "")
    current.set(table)


@action
def named(ui: Ui, library: Library, current: CurrentTable, character_service: CharacterService, roll: str) -> None:
    _seat(ui, library, character_service)
    current.set(editing.with_named_roll(current.table, roll))


@action
def saved(ui: Ui, library: Library, current: CurrentTable, character_service: CharacterService, name: str) -> None:
    for each in _seat(ui, library, character_service).rolls:
        if each.name == name:
            current.set(editing.recalled(current.table, each))


def _seat(ui: Ui, library: Library, character_service: CharacterService) -> Character:
    character = library.need_character(ui.opened)
    character_service.choose_roller(ui.opened)
    ui.go(Route.TABLE)
    return character


def _roll_that_picks(table: Table, character: Character, key: str) -> NamedRoll | None:
    """The named roll in hand if it can pick a rating, or else the first that can."""
    rules = table.game.sheet
    rolls = filter(None, [named_rolls.chosen_roll(table.game, table.roller.named, character), *rules.rolls])
    able = (roll for roll in rolls if any(each.id == key for each in named_rolls.pickable(rules, roll, character)))
    return next(able, None)
