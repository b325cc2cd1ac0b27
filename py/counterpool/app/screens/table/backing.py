"""Helping or opposing another player's roll at a live table, from one's own phone."""

from dataclasses import dataclass

from counterpool.app.runtime.actions import Form, action
from counterpool.app.runtime.rendering import View
from counterpool.app.screens.parts.choices import Option
from counterpool.app.screens.table.joining import Role, with_number, with_sheet
from counterpool.app.state import App
from counterpool.formats.things import PLAYER
from counterpool.play.seats import Backing, Seat, player_id
from counterpool.rules.errors import CounterpoolError
from counterpool.words.numbers import signed


@dataclass(frozen=True)
class BackingView(View):
    template = "screens/table/backing.html"
    others: list[Option]
    traits: list[Option]  # none for someone who brings a bare number


class BackingDialog:
    def view(self, app: App) -> BackingView:
        others, sheet = _others(app, _seat(app)), app.sheet
        terms = sheet.terms(app.game) if sheet else []
        return BackingView(
            [Option(person, name, len(others) == 1) for person, name in others.items()],
            [Option(trait.id, trait.name, note=signed(trait.value)) for trait in terms],
        )


@action
def begin(app: App) -> None:
    _seat(app)
    app.dialog = BackingDialog()


@action
def offer(app: App, form: Form, role: Role, whose: str = "", number: str = "") -> None:
    seat = _seat(app)
    others, player = _others(app, seat), app.things.need(PLAYER, player_id(seat.person))
    if whose not in others:
        raise CounterpoolError("Choose whose roll it is.")
    if app.sheet and app.sheet.terms(app.game):
        joiner = with_sheet(app, app.table.seat, form)
    else:
        joiner = with_number(role, app.sheet.name if app.sheet else player.name, number)
    backing = Backing(whose, joiner, opposes=role is Role.OPPOSE)
    app.things.put(PLAYER, player_id(seat.person), player._replace(backing=backing))
    app.dialog = None
    app.say(f"{joiner.name} {'opposes' if backing.opposes else 'helps with'} {others[whose]}’s next roll.")


def _seat(app: App) -> Seat:
    if (seat := app.seat) is None or seat.is_master:
        raise CounterpoolError("This is for a player at a live table.")
    return seat


def _others(app: App, seat: Seat) -> dict[str, str]:
    players = app.seats.players(seat.campaign).items()
    return {person: player.name for person, player in players if person != seat.person}
