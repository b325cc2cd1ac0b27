"""Helping or opposing a roll, with a saved character's traits or a bare number."""

from dataclasses import dataclass
from enum import StrEnum

from counterpool.app.runtime.actions import Form, action
from counterpool.app.runtime.rendering import View
from counterpool.app.screens.parts.choices import Option
from counterpool.app.state import App
from counterpool.formats.ids import new_id
from counterpool.formats.things import CHARACTER
from counterpool.play import derive, seating
from counterpool.play.parts import BARE_NUMBERS, Joiner
from counterpool.rules import checks
from counterpool.rules.errors import CounterpoolError
from counterpool.words.numbers import signed
from counterpool.words.setups import setup_line


class Role(StrEnum):
    HELP = "help"
    OPPOSE = "oppose"


@dataclass(frozen=True)
class JoiningView(View):
    template = "screens/table/joining.html"
    character: str
    others: list[Option]
    traits: list[Option] | None  # None for someone without a sheet


@dataclass(frozen=True)
class JoiningDialog:
    character: str = ""

    def view(self, app: App) -> JoiningView:
        sheets = {key: sheet for key, sheet in app.library.characters(app.game).items() if key != app.table.seat}
        chosen = sheets.get(self.character)
        others = [Option(key, sheet.name, sheet is chosen) for key, sheet in sheets.items()]
        if others:
            others.append(Option("", "Someone else", chosen is None))
        if chosen is None:
            return JoiningView("", others, None)

        traits = [Option(trait.id, trait.name, note=signed(trait.value)) for trait in chosen.terms(app.game)]
        return JoiningView(self.character, others, traits)


@action
def begin(app: App) -> None:
    app.dialog = JoiningDialog()


@action
def choose(app: App, value: str) -> None:
    app.dialog = JoiningDialog(value)


@action
def join(app: App, form: Form, role: Role, character: str = "", name: str = "", number: str = "") -> None:
    joiner = with_sheet(app, character, form) if character else with_number(role, name, number)
    table = app.table
    if character == table.seat != BARE_NUMBERS or (not character and joiner.name == app.setup.who):
        raise CounterpoolError(f"{joiner.name} is the one rolling. Choose someone else.")
    app.set_table(seating.helped(table, joiner) if role is Role.HELP else seating.opposed(table, joiner))
    app.dialog = None
    message = f"{joiner.name} {'helps' if role is Role.HELP else 'opposes'}: {setup_line(app.setup)}."
    is_someone_elses = table.seat == BARE_NUMBERS and table.roller.name
    app.say(f"{message} Roll it, or share it back." if is_someone_elses else message, undo=True)


@action
def end_contest(app: App) -> None:
    rival = app.setup.rival
    app.set_table(seating.without_rival(app.table))
    app.say(f"Ended the contest with {rival}.", undo=True)


def with_sheet(app: App, character_id: str, form: Form) -> Joiner:
    sheet = app.things.need(CHARACTER, character_id)
    picks = tuple(trait.id for trait in sheet.traits if form.get(f"pick-{trait.id}"))
    if not picks:
        raise CounterpoolError(f"Tap at least one of {sheet.name}’s traits first.")
    return Joiner(new_id(8), sheet.name, character_id, picks)


def with_number(role: Role, name: str, number: str) -> Joiner:
    name, dice = checks.text(name, "Their name", required=True), checks.signed_dice(number, "Their dice")
    joiner = derive.bare_helper if role is Role.HELP else derive.bare_rival
    return joiner(new_id(8), name, dice)
