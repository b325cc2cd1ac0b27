"""Adding and changing one-off terms."""

from dataclasses import dataclass

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.rendering import View
from counterpool.app.screens.components.choices import Option
from counterpool.app.state import App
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

    def view(self, app: App) -> TermView:
        possible, who = terms.possible_owners(app.table), app.setup.who
        owners = [Option(owner, owner_name(owner, who), owner is self.term.owner) for owner in possible]
        can_change = self.term.id in terms.one_offs(app.table)
        return TermView(self.term, can_change, owners if self.term.owner in possible else [])


@action
def add(app: App, name: str, number: str, owner: str = "") -> None:
    modifier, table = _read(new_id(8), name, number), app.table
    chosen = _owner(app, owner, terms.usual_owner(table, modifier.value))
    emptied = terms.without_starting_dice(table, chosen)
    app.set_table(terms.added(emptied, modifier, chosen, app.library))
    if derive.setup_of(emptied, app.library).sizes != derive.setup_of(table, app.library).sizes:
        app.say("Your terms take the place of the starting dice.", undo=True)
    app.effects.announce(f"Added {modifier.name} {signed(modifier.value)}. {setup_line(app.setup)}.")


@action
def total(app: App, pool: str, value: str) -> None:
    chosen = app.setup.game.pool(pool)
    table, shrunk = terms.with_total(app.table, chosen, checks.whole(value, chosen.name), app.library)
    app.set_table(table)
    if shrunk:
        app.say(f"Took dice from {series(term.name or 'a term' for term in shrunk)}.", undo=True)


@action
def edit(app: App, term: str) -> None:
    app.dialog = TermDialog(_find(app, term))


@action
def change(app: App, name: str, number: str, belongs: str = "") -> None:
    old = _find(app, app.open_dialog(TermDialog).term.id)
    modifier, chosen = _read(old.id, name, number), _owner(app, belongs, old.owner)
    if chosen is old.owner:
        app.set_table(terms.changed(app.table, modifier))
    else:
        app.set_table(terms.added(terms.removed(app.table, old.id), modifier, chosen, app.library))
    app.dialog = None


@action
def remove(app: App) -> None:
    gone = _find(app, app.open_dialog(TermDialog).term.id)
    app.set_table(terms.removed(app.table, gone.id))
    app.dialog = None
    app.say(f"Removed {gone.name or 'the term'}.", undo=True)


def _read(term_id: str, name: str, number: str) -> Modifier:
    name = checks.text(name, "The term’s name")
    return Modifier(term_id, name, checks.signed_dice(number, name))


def _owner(app: App, chosen: str, otherwise: Owner) -> Owner:
    return Owner(checks.choice(chosen, "owner", terms.possible_owners(app.table))) if chosen else otherwise


def _find(app: App, term_id: str) -> Term:
    for term in app.setup.terms:
        if term.id == term_id:
            return term
    raise CounterpoolError("That term is already gone.")
