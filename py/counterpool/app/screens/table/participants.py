"""Helping or opposing a roll, with a saved character's traits or a bare number."""

from dataclasses import dataclass
from enum import StrEnum

from counterpool.app.runtime.actions import Form, action
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.ui import Ui
from counterpool.app.screens.components.choices import Option
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.storage.library import Library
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

    def view(self, library: Library, current: CurrentTable) -> ParticipantView:
        everyone = library.characters(current.game)
        sheets = {key: sheet for key, sheet in everyone.items() if key != current.table.roller_id}
        chosen = sheets.get(self.character)
        others = [Option(key, sheet.name, sheet is chosen) for key, sheet in sheets.items()]
        if others:
            others.append(Option("", "Someone else", chosen is None))
        if chosen is None:
            return ParticipantView("", others, None)

        traits = [Option(trait.id, trait.name, note=signed(trait.value)) for trait in chosen.terms(current.game)]
        return ParticipantView(self.character, others, traits)


@action
def begin(ui: Ui) -> None:
    ui.dialog = ParticipantDialog()


@action
def choose(ui: Ui, value: str) -> None:
    ui.dialog = ParticipantDialog(value)


@action
def join(
    ui: Ui,
    library: Library,
    current: CurrentTable,
    form: Form,
    role: Role,
    character: str = "",
    name: str = "",
    number: str = "",
) -> None:
    participant = with_sheet(library, character, form) if character else with_number(role, name, number)
    table = current.table
    if character == table.roller_id != BARE_NUMBERS or (not character and participant.name == current.setup.who):
        raise CounterpoolError(f"{participant.name} is the one rolling. Choose someone else.")
    current.set(editing.helped(table, participant) if role is Role.HELP else editing.opposed(table, participant))
    ui.dialog = None
    message = f"{participant.name} {'helps' if role is Role.HELP else 'opposes'}: {setup_line(current.setup)}."
    is_someone_elses = table.roller_id == BARE_NUMBERS and table.roller.name
    ui.say(f"{message} Roll it, or share it back." if is_someone_elses else message, undo=True)


@action
def end_contest(ui: Ui, current: CurrentTable) -> None:
    rival = current.setup.rival
    current.set(editing.without_rival(current.table))
    ui.say(f"Ended the contest with {rival}.", undo=True)


def with_sheet(library: Library, character_id: str, form: Form) -> Participant:
    sheet = library.need_character(character_id)
    picks = tuple(trait.id for trait in sheet.traits if form.get(f"pick-{trait.id}"))
    if not picks:
        raise CounterpoolError(f"Tap at least one of {sheet.name}’s traits first.")
    return Participant(new_id(8), sheet.name, character_id, picks)


def with_number(role: Role, name: str, number: str) -> Participant:
    name, dice = checks.text(name, "Their name", required=True), checks.signed_dice(number, "Their dice")
    participant = derive.bare_helper if role is Role.HELP else derive.bare_rival
    return participant(new_id(8), name, dice)
