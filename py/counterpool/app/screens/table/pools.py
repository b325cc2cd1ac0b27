"""Choosing the game, and setting the pools by hand."""

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.routes import Route
from counterpool.app.runtime.ui import Ui
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.storage.library import Library
from counterpool.play.table import editing, terms
from counterpool.play.table.parts import BARE_NUMBERS, RolledHere
from counterpool.rules.game import checked
from counterpool.rules.pools import Parameter
from counterpool.validation import checks
from counterpool.validation.errors import series


@action
def game(ui: Ui, library: Library, current: CurrentTable, value: str) -> None:
    """Change to a game's table. The first time, a game of terms shows what those are by an example."""
    is_new_here = current.saved_as(value) is None
    if value != current.game.id:
        current.play(library.games.need(value))
        if is_new_here and current.game.sheet.has_terms:
            current.set(terms.with_example_terms(current.table))
    if current.table.roller.notation:
        current.set(editing.with_notation(current.table, ""))
    ui.dialog = None
    ui.effects.reveal("result")


@action
def play(ui: Ui, library: Library, current: CurrentTable, game: str) -> None:
    current.play(library.games.need(game))
    ui.go(Route.TABLE)


@action
def size(library: Library, current: CurrentTable, pool: str, value: str) -> None:
    """Set the dice that a pool is given by hand. For a character, these are their temporary dice."""
    parameter, edit = (
        _parameter(current, pool),
        editing.with_total if current.setup.game.has_own_dice else editing.with_size,
    )
    current.set(edit(current.table, parameter, checked(parameter, value), library))


@action
def total(library: Library, current: CurrentTable, pool: str, value: str) -> None:
    parameter = _parameter(current, pool)
    current.set(editing.with_total(current.table, parameter, checked(parameter, value), library))


def _parameter(current: CurrentTable, parameter_id: str) -> Parameter:
    game = current.setup.game if current.setup.game.has_own_dice else current.table.rules.shown
    parameters = {parameter.id: parameter for parameter in game.parameters}
    return parameters[checks.choice(parameter_id, f"{current.game.name} pool", parameters)]


@action
def drop_talents(ui: Ui, current: CurrentTable) -> None:
    current.set(current.table.with_roller(current.table.roller._replace(talents=())))
    ui.say("Took the talents away.", undo=True)


@action
def against(ui: Ui, library: Library, current: CurrentTable, value: str) -> None:
    """Set the difficulty in a game of terms."""
    number = checks.whole(value, "The difficulty")
    _set_difficulty(ui, library, current, number, fixed=False)


@action
def difficulty(ui: Ui, library: Library, current: CurrentTable, value: str) -> None:
    number = checks.whole(value, "The difficulty", 0, checks.MAX_BONUS)
    _set_difficulty(ui, library, current, number, fixed=True)


def _set_difficulty(ui: Ui, library: Library, current: CurrentTable, number: int, *, fixed: bool) -> None:
    before = current.table.opposition.modifiers
    current.set(editing.with_difficulty(current.table, number, library, fixed=fixed))
    if before and not current.table.opposition.modifiers:
        names = series(modifier.name or "a term" for modifier in before)
        ui.say(f"Difficulty {number} takes the place of {names}.", undo=True)


@action
def stat(current: CurrentTable, stat: str) -> None:
    """Name the stat. With bare numbers, naming the same one again takes the name away."""
    table, name = current.table, checks.text(stat, "The stat")
    if table.roller_id == BARE_NUMBERS and name == table.roller.stat:
        name = ""
    current.set(table.with_roller(table.roller._replace(stat=name)))


@action
def bonus(current: CurrentTable, value: str) -> None:
    current.set(current.table.with_roller(current.table.roller._replace(bonus=current.game.check_bonus(value or 0))))


@action
def name(current: CurrentTable, value: str) -> None:
    """Say what a roll is for. In a scene each character has their own attempt, which lasts for one roll."""
    table, text = current.table, checks.text(value, "What the roll is for")
    is_an_attempt = table.scene and current.sheet
    current.set(editing.with_attempt(table, table.roller_id, text) if is_an_attempt else editing.named(table, text))


@action
def who(current: CurrentTable, value: str) -> None:
    current.set(current.table.with_roller(current.table.roller._replace(name=checks.text(value, "Your name"))))


@action
def side(current: CurrentTable, value: RolledHere) -> None:
    current.set(current.table._replace(side=value))


@action
def clear(ui: Ui, current: CurrentTable) -> None:
    current.set(editing.cleared(current.table))
    ui.say("Cleared the pools.", undo=True)
