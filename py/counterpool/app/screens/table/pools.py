"""Choosing the game, and setting the pools by hand."""

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.routes import Route
from counterpool.app.state import App
from counterpool.play import seating
from counterpool.play.parts import BARE_NUMBERS, RolledHere
from counterpool.rules import checks
from counterpool.rules.errors import series
from counterpool.rules.game import checked
from counterpool.rules.pools import Dial


@action
def game(app: App, value: str) -> None:
    if value != app.game.id:
        app.play(app.library.need(value))
    if app.table.roller.notation:
        app.set_table(seating.with_notation(app.table, ""))
    app.effects.reveal("result")


@action
def play(app: App, game: str) -> None:
    app.play(app.library.need(game))
    app.go(Route.TABLE)


@action
def size(app: App, pool: str, value: str) -> None:
    """What a pool has by hand: for a character, their temporary dice."""
    dial = _dial(app, pool)
    app.set_table(seating.with_size(app.table, dial, checked(dial, value), app.library))


@action
def total(app: App, pool: str, value: str) -> None:
    dial = _dial(app, pool)
    app.set_table(seating.with_total(app.table, dial, checked(dial, value), app.library))


def _dial(app: App, dial_id: str) -> Dial:
    dials = {dial.id: dial for dial in app.table.rules.shown.dials}
    return dials[checks.choice(dial_id, f"{app.game.name} pool", dials)]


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
    app.set_table(seating.with_difficulty(app.table, number, app.library, fixed=fixed))
    if before and not app.table.opposition.modifiers:
        names = series(modifier.name or "a term" for modifier in before)
        app.say(f"Difficulty {number} takes the place of {names}.", undo=True)


@action
def stat(app: App, stat: str) -> None:
    """Name the stat. With bare numbers, naming the same one again takes the name away."""
    table, name = app.table, checks.text(stat, "The stat")
    if table.seat == BARE_NUMBERS and name == table.roller.stat:
        name = ""
    app.set_table(table.with_roller(table.roller._replace(stat=name)))


@action
def bonus(app: App, value: str) -> None:
    app.set_table(app.table.with_roller(app.table.roller._replace(bonus=app.game.check_bonus(value or 0))))


@action
def name(app: App, value: str) -> None:
    app.set_table(seating.named(app.table, checks.text(value, "The roll’s name")))


@action
def who(app: App, value: str) -> None:
    app.set_table(app.table.with_roller(app.table.roller._replace(name=checks.text(value, "Your name"))))


@action
def side(app: App, value: RolledHere) -> None:
    app.set_table(app.table._replace(side=value))


@action
def clear(app: App) -> None:
    app.set_table(seating.cleared(app.table))
    app.say("Cleared the pools.", undo=True)
