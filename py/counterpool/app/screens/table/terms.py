"""Adding and changing one-off terms."""

from dataclasses import dataclass

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.ui import Ui
from counterpool.app.screens.components.choices import Option
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.storage.library import Library
from counterpool.formats.ids import new_id
from counterpool.play.table import derive, terms
from counterpool.play.table.parts import Modifier
from counterpool.play.table.setup import Owner, Term
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError, series
from counterpool.words.numbers import signed
from counterpool.words.setups import owner_name, setup_line


@dataclass(frozen=True)
class TermView(View):
    template = "screens/table/term.html"
    term: Term
    can_change: bool
    owners: list[Option]


@dataclass(frozen=True)
class TermDialog:
    term: Term

    def view(self, current: CurrentTable) -> TermView:
        possible, who = terms.possible_owners(current.table), current.setup.who
        owners = [Option(owner, owner_name(owner, who), owner is self.term.owner) for owner in possible]
        can_change = self.term.id in terms.one_offs(current.table)
        return TermView(self.term, can_change, owners if self.term.owner in possible else [])


@action
def add(ui: Ui, library: Library, current: CurrentTable, name: str, number: str, owner: str = "") -> None:
    modifier, table = _read(new_id(8), name, number), current.table
    chosen = _owner(current, owner, terms.usual_owner(table, modifier.value))
    emptied = terms.without_starting_dice(table, chosen)
    current.set(terms.added(emptied, modifier, chosen, library))
    if derive.setup_of(emptied, library).sizes != derive.setup_of(table, library).sizes:
        ui.say("Your terms take the place of the starting dice.", undo=True)
    ui.effects.announce(f"Added {modifier.name} {signed(modifier.value)}. {setup_line(current.setup)}.")


@action
def total(ui: Ui, library: Library, current: CurrentTable, pool: str, value: str) -> None:
    chosen = current.setup.game.pool(pool)
    table, shrunk = terms.with_total(current.table, chosen, checks.whole(value, chosen.name), library)
    current.set(table)
    if shrunk:
        ui.say(f"Took dice from {series(term.name or 'a term' for term in shrunk)}.", undo=True)


@action
def edit(ui: Ui, current: CurrentTable, term: str) -> None:
    ui.dialog = TermDialog(_find(current, term))


@action
def change(ui: Ui, library: Library, current: CurrentTable, name: str, number: str, belongs: str = "") -> None:
    old = _find(current, ui.need_dialog(TermDialog).term.id)
    modifier, chosen = _read(old.id, name, number), _owner(current, belongs, old.owner)
    if chosen is old.owner:
        current.set(terms.changed(current.table, modifier))
    else:
        current.set(terms.added(terms.removed(current.table, old.id), modifier, chosen, library))
    ui.dialog = None


@action
def remove(ui: Ui, current: CurrentTable) -> None:
    gone = _find(current, ui.need_dialog(TermDialog).term.id)
    current.set(terms.removed(current.table, gone.id))
    ui.dialog = None
    ui.say(f"Removed {gone.name or 'the term'}.", undo=True)


def _read(term_id: str, name: str, number: str) -> Modifier:
    name = checks.text(name, "The term’s name")
    return Modifier(term_id, name, checks.signed_dice(number, name))


def _owner(current: CurrentTable, chosen: str, otherwise: Owner) -> Owner:
    return Owner(checks.choice(chosen, "owner", terms.possible_owners(current.table))) if chosen else otherwise


def _find(current: CurrentTable, term_id: str) -> Term:
    for term in current.setup.terms:
        if term.id == term_id:
            return term
    raise CounterpoolError("That term is already gone.")
