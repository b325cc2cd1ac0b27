"""Helping or opposing another player's roll at a live table, from one's own phone."""

from dataclasses import dataclass

from counterpool.app.runtime.actions import Form, action
from counterpool.app.runtime.rendering import View
from counterpool.app.screens.components.choices import Option
from counterpool.app.screens.table.participants import Role, with_number, with_sheet
from counterpool.app.state import App
from counterpool.formats.entities import PLAYER
from counterpool.play.campaign.membership import Assist, Membership, player_id
from counterpool.validation.errors import CounterpoolError
from counterpool.words.numbers import signed


@dataclass(frozen=True)
class AssistView(View):
    template = "screens/table/assist.html"
    others: list[Option]
    traits: list[Option]  # none for someone who brings a bare number


class AssistDialog:
    def view(self, app: App) -> AssistView:
        others, sheet = _others(app, _membership(app)), app.sheet
        terms = sheet.terms(app.game) if sheet else []
        return AssistView(
            [Option(person, name, len(others) == 1) for person, name in others.items()],
            [Option(trait.id, trait.name, note=signed(trait.value)) for trait in terms],
        )


@action
def begin(app: App) -> None:
    _membership(app)
    app.dialog = AssistDialog()


@action
def offer(app: App, form: Form, role: Role, whose: str = "", number: str = "") -> None:
    membership = _membership(app)
    others, player = _others(app, membership), app.entities.need(PLAYER, player_id(membership.person))
    if whose not in others:
        raise CounterpoolError("Choose whose roll it is.")
    if app.sheet and app.sheet.terms(app.game):
        participant = with_sheet(app, app.table.roller_id, form)
    else:
        participant = with_number(role, app.sheet.name if app.sheet else player.name, number)
    assist = Assist(whose, participant, opposes=role is Role.OPPOSE)
    app.entities.put(PLAYER, player_id(membership.person), player._replace(assist=assist))
    app.dialog = None
    app.say(f"{participant.name} {'opposes' if assist.opposes else 'helps with'} {others[whose]}’s next roll.")


def _membership(app: App) -> Membership:
    if (membership := app.membership) is None or membership.is_master:
        raise CounterpoolError("This is for a player at a live table.")
    return membership


def _others(app: App, membership: Membership) -> dict[str, str]:
    players = app.memberships.players(membership.campaign).items()
    return {person: player.name for person, player in players if person != membership.person}
