"""Helping or opposing another player's roll at a live table, from one's own phone."""

from dataclasses import dataclass

from counterpool.app.runtime.actions import Form, action
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.ui import Ui
from counterpool.app.screens.components.choices import Option
from counterpool.app.screens.table.participants import Role, with_number, with_sheet
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.services.members import MemberService
from counterpool.app.storage.library import Library
from counterpool.play.campaign.membership import Assist, Membership
from counterpool.validation.errors import CounterpoolError
from counterpool.words.numbers import signed


@dataclass(frozen=True)
class AssistView(View):
    template = "screens/table/assist.html"
    others: list[Option]
    traits: list[Option]  # none for someone who brings a bare number


class AssistDialog:
    def view(self, library: Library, current: CurrentTable) -> AssistView:
        others, sheet = _others(library, _membership(current)), current.sheet
        terms = sheet.terms(current.game) if sheet else []
        return AssistView(
            [Option(person, name, len(others) == 1) for person, name in others.items()],
            [Option(trait.id, trait.name, note=signed(trait.value)) for trait in terms],
        )


@action
def begin(ui: Ui, current: CurrentTable) -> None:
    _membership(current)
    ui.dialog = AssistDialog()


@action
def offer(
    ui: Ui,
    library: Library,
    current: CurrentTable,
    member_service: MemberService,
    form: Form,
    role: Role,
    whose: str = "",
    number: str = "",
) -> None:
    membership = _membership(current)
    others, player = _others(library, membership), member_service.own_player(membership)
    if whose not in others:
        raise CounterpoolError("Choose whose roll it is.")
    if current.sheet and current.sheet.terms(current.game):
        participant = with_sheet(library, current.table.roller_id, form)
    else:
        participant = with_number(role, current.sheet.name if current.sheet else player.name, number)
    assist = Assist(whose, participant, opposes=role is Role.OPPOSE)
    member_service.save_player(membership, player._replace(assist=assist))
    ui.dialog = None
    ui.say(f"{participant.name} {'opposes' if assist.opposes else 'helps with'} {others[whose]}’s next roll.")


def _membership(current: CurrentTable) -> Membership:
    if (membership := current.membership) is None or membership.is_master:
        raise CounterpoolError("This is for a player at a live table.")
    return membership


def _others(library: Library, membership: Membership) -> dict[str, str]:
    own_phones = library.memberships.linked_persons(membership.campaign, membership.person)
    return {
        person: name for person, name in library.memberships.players(membership).items() if person not in own_phones
    }
