"""Choosing the game, and setting the pools by hand."""

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.routes import Route
from counterpool.app.state import App
from counterpool.play.table import editing
from counterpool.play.table.parts import BARE_NUMBERS, RolledHere
from counterpool.rules.game import checked
from counterpool.rules.pools import Parameter
from counterpool.validation import checks
from counterpool.validation.errors import series


@action
def game(app: App, value: str) -> None:
    if value != app.game.id:
        app.play(app.library.need(value))
    if app.table.roller.notation:
        app.set_table(editing.with_notation(app.table, ""))
    app.effects.reveal("result")


@action
def play(app: App, game: str) -> None:
    app.play(app.library.need(game))
    app.go(Route.TABLE)


@action
def size(app: App, pool: str, value: str) -> None:
    """What a pool has by hand: for a character, their temporary dice."""
    parameter = _parameter(app, pool)
    app.set_table(editing.with_size(app.table, parameter, checked(parameter, value), app.library))


@action
def total(app: App, pool: str, value: str) -> None:
    parameter = _parameter(app, pool)
    app.set_table(editing.with_total(app.table, parameter, checked(parameter, value), app.library))


def _parameter(app: App, parameter_id: str) -> Parameter:
    parameters = {parameter.id: parameter for parameter in app.table.rules.shown.parameters}
    return parameters[checks.choice(parameter_id, f"{app.game.name} pool", parameters)]


@action
def drop_talents(app: App) -> None:
    app.set_table(app.table.with_roller(app.table.roller._replace(talents=())))
    app.say("Took the talents away.", undo=True)


@action
def against(app: App, value: str) -> None:
    """The difficulty in a game of terms."""
    number = checks.whole(value, "The difficulty")
    _set_difficulty(app, number, fixed=False)


@action
def difficulty(app: App, value: str) -> None:
    number = checks.whole(value, "The difficulty", 0, checks.MAX_BONUS)
    _set_difficulty(app, number, fixed=True)


def _set_difficulty(app: App, number: int, *, fixed: bool) -> None:
    before = app.table.opposition.modifiers
    app.set_table(editing.with_difficulty(app.table, number, app.library, fixed=fixed))
    if before and not app.table.opposition.modifiers:
        names = series(modifier.name or "a term" for modifier in before)
        app.say(f"Difficulty {number} takes the place of {names}.", undo=True)


@action
def stat(app: App, stat: str) -> None:
    """Name the stat. With bare numbers, naming the same one again takes the name away."""
    table, name = app.table, checks.text(stat, "The stat")
    if table.roller_id == BARE_NUMBERS and name == table.roller.stat:
        name = ""
    app.set_table(table.with_roller(table.roller._replace(stat=name)))


@action
def bonus(app: App, value: str) -> None:
    app.set_table(app.table.with_roller(app.table.roller._replace(bonus=app.game.check_bonus(value or 0))))


@action
def name(app: App, value: str) -> None:
    app.set_table(editing.named(app.table, checks.text(value, "The roll’s name")))


@action
def who(app: App, value: str) -> None:
    app.set_table(app.table.with_roller(app.table.roller._replace(name=checks.text(value, "Your name"))))


@action
def side(app: App, value: RolledHere) -> None:
    app.set_table(app.table._replace(side=value))


@action
def clear(app: App) -> None:
    app.set_table(editing.cleared(app.table))
    app.say("Cleared the pools.", undo=True)
