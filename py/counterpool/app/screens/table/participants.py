"""Helping or opposing a roll, with a saved character's traits or a bare number."""

from dataclasses import dataclass
from enum import StrEnum

from counterpool.app.runtime.actions import Form, action
from counterpool.app.runtime.rendering import View
from counterpool.app.screens.components.choices import Option
from counterpool.app.state import App
from counterpool.formats.entities import CHARACTER
from counterpool.formats.ids import new_id
from counterpool.play.table import derive, editing
from counterpool.play.table.parts import BARE_NUMBERS, Participant
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError
from counterpool.words.numbers import signed
from counterpool.words.setups import setup_line


class Role(StrEnum):
    HELP = "help"
    OPPOSE = "oppose"


@dataclass(frozen=True)
class ParticipantView(View):
    template = "screens/table/participant.html"
    character: str
    others: list[Option]
    traits: list[Option] | None  # None for someone without a sheet


@dataclass(frozen=True)
class ParticipantDialog:
    character: str = ""

    def view(self, app: App) -> ParticipantView:
        sheets = {key: sheet for key, sheet in app.library.characters(app.game).items() if key != app.table.roller_id}
        chosen = sheets.get(self.character)
        others = [Option(key, sheet.name, sheet is chosen) for key, sheet in sheets.items()]
        if others:
            others.append(Option("", "Someone else", chosen is None))
        if chosen is None:
            return ParticipantView("", others, None)

        traits = [Option(trait.id, trait.name, note=signed(trait.value)) for trait in chosen.terms(app.game)]
        return ParticipantView(self.character, others, traits)


@action
def begin(app: App) -> None:
    app.dialog = ParticipantDialog()


@action
def choose(app: App, value: str) -> None:
    app.dialog = ParticipantDialog(value)


@action
def join(app: App, form: Form, role: Role, character: str = "", name: str = "", number: str = "") -> None:
    participant = with_sheet(app, character, form) if character else with_number(role, name, number)
    table = app.table
    if character == table.roller_id != BARE_NUMBERS or (not character and participant.name == app.setup.who):
        raise CounterpoolError(f"{participant.name} is the one rolling. Choose someone else.")
    app.set_table(editing.helped(table, participant) if role is Role.HELP else editing.opposed(table, participant))
    app.dialog = None
    message = f"{participant.name} {'helps' if role is Role.HELP else 'opposes'}: {setup_line(app.setup)}."
    is_someone_elses = table.roller_id == BARE_NUMBERS and table.roller.name
    app.say(f"{message} Roll it, or share it back." if is_someone_elses else message, undo=True)


@action
def end_contest(app: App) -> None:
    rival = app.setup.rival
    app.set_table(editing.without_rival(app.table))
    app.say(f"Ended the contest with {rival}.", undo=True)


def with_sheet(app: App, character_id: str, form: Form) -> Participant:
    sheet = app.entities.need(CHARACTER, character_id)
    picks = tuple(trait.id for trait in sheet.traits if form.get(f"pick-{trait.id}"))
    if not picks:
        raise CounterpoolError(f"Tap at least one of {sheet.name}’s traits first.")
    return Participant(new_id(8), sheet.name, character_id, picks)


def with_number(role: Role, name: str, number: str) -> Participant:
    name, dice = checks.text(name, "Their name", required=True), checks.signed_dice(number, "Their dice")
    participant = derive.bare_helper if role is Role.HELP else derive.bare_rival
    return participant(new_id(8), name, dice)
