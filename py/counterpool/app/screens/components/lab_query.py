"""The lab's current query: choosing it, keeping it between visits, and the job that answers it."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from counterpool.app.runtime.jobs import Job
from counterpool.app.runtime.routes import Route
from counterpool.app.runtime.ui import Ui
from counterpool.app.screens.components import notation
from counterpool.app.services import opening_links
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.storage.library import Library
from counterpool.formats.ids import id_of
from counterpool.formats.links import plain
from counterpool.formats.links.lab import PREFIX, query_params, read_query
from counterpool.formats.records import LAB, LabNote
from counterpool.formats.tables import table_to_data
from counterpool.lab import difficulty, seeding
from counterpool.lab.query import OTHERS, Query, Question
from counterpool.play.table import derive
from counterpool.play.table.parts import Table
from counterpool.play.table.setup import Setup
from counterpool.rules.talents import Talent
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError
from counterpool.words.findings.questions import controls_for, work_on


@dataclass
class LabState:
    """This tab's question. The device's `LabNote` has the last that the user made in any tab."""

    query: Query | None = None
    table: str = ""  # a digest of the table and the games as they were when it was asked
    is_from_table: bool = True  # so that its dice are the roller's, however they have been changed


def note(library: Library) -> LabNote:
    return library.records.get(LAB, LAB.name) or LabNote()


def keep(library: Library, changed: LabNote) -> None:
    library.records.put(LAB, LAB.name, changed)


def current_query(ui: Ui, library: Library, current: CurrentTable) -> Query:
    return ui.memory(LabState).query or _asked_anew(ui, library, current, None)


def asked_instead(ui: Ui, library: Library, current: CurrentTable, question: Question) -> Query:
    """Another question about the same numbers. Notation gives way to the game that it was compared with."""
    query = current_query(ui, library, current)
    numbers = next((setup for setup in query.setups.values() if not setup.is_notation), None)
    if query.setup.is_notation and question is Question.COMPARE:
        return replace(query, question=question, params={})
    if numbers is None or (query.setup.is_notation and _numbers(numbers) == _numbers(_games_dice(library, current))):
        return _about_the_table(library, current, question)
    if ui.memory(LabState).is_from_table and numbers.rules.game == _games_dice(library, current).rules.game:
        return seeding.about_the_roller(question, numbers, query.included, _table(library, current), library)
    return seeding.about_numbers(question, numbers, query.included)


def ask(ui: Ui, library: Library, current: CurrentTable, query: Query, *, is_other_dice: bool = False) -> None:
    """Take a query that the user has made, and keep it for their next visit."""
    state = ui.memory(LabState)
    _take(ui, library, current, query, is_from_table=state.is_from_table and not is_other_dice)
    keep(library, note(library)._replace(link=_link(query), table=state.table, is_from_table=state.is_from_table))


def show(ui: Ui, library: Library, current: CurrentTable, query: Query) -> None:
    ask(ui, library, current, query, is_other_dice=True)
    ui.go(Route.LAB)


def enter(ui: Ui, library: Library, current: CurrentTable, params: plain.Params) -> None:
    last = _last(ui, library, current)
    if plain.has_setup(params):
        query = query_in(library, current, params)
        is_the_last = last.query is not None and _link(last.query) == _link(query)
        is_the_tables = _numbers(query.setup) == _numbers(current.public_setup)
        _take(ui, library, current, query, is_from_table=last.is_from_table if is_the_last else is_the_tables)
    elif any(key.startswith(PREFIX) for key in params):
        asked = read_query(params, _games_dice(library, current).checked())
        seeded = _about_the_table(library, current, asked.question)
        asked = replace(asked, params={**seeded.params, **asked.params}, included=seeded.included)
        _take(ui, library, current, asked, is_from_table=True)
    elif last.query and last.table == _digest(library, current):
        setup = last.query.setup
        in_todays_words = setup if setup.is_notation else replace(setup, rules=current.rules_for(setup.rules.game))
        _take(ui, library, current, replace(last.query, setup=in_todays_words), is_from_table=last.is_from_table)
    else:
        _take(ui, library, current, _asked_anew(ui, library, current, last.query), is_from_table=True)


def query_in(library: Library, current: CurrentTable, params: plain.Params) -> Query:
    return read_query(params, opening_links.read_setup(library, current, params))


def address(ui: Ui, library: Library, current: CurrentTable) -> dict[str, object]:
    return query_params(current_query(ui, library, current))


def with_party(ui: Ui, library: Library, current: CurrentTable) -> Query:
    """The current query, with what its question needs to know of the user's own characters."""
    query = current_query(ui, library, current)
    if query.question is Question.TALENTS:
        return replace(query, named=rollers_talents(library, current, query))
    if query.question is not Question.DIFFICULTY or not note(library).party or query.setup.is_notation:
        return query
    sheets = library.characters(query.setup.rules.game)
    bonus = difficulty.options(query).bonus.value
    return replace(query, party=tuple(difficulty.party_setups(query.setup.rules, sheets, library, bonus)))


def rollers_talents(library: Library, current: CurrentTable, query: Query) -> tuple[Talent, ...]:
    """The roller's talents. The picked ones come first, so that of two alike, a talent in use gets their name."""
    game, picks = query.setup.rules.game, current.table.roller.picks
    sheet = derive.sheet_of(current.table.roller_id, game, library)
    traits = sorted(sheet.usable(game) if sheet else [], key=lambda trait: trait.id not in picks)
    return tuple(trait.talent for trait in traits if trait.is_talent)


def job_for(ui: Ui, query: Query) -> Job[Any]:
    party = tuple((setup.who, setup.name, setup.key) for setup in query.party)
    return ui.jobs.want(("lab", query.setup.rules, _link(query), party, query.named), lambda: work_on(query))


def _take(ui: Ui, library: Library, current: CurrentTable, query: Query, *, is_from_table: bool) -> None:
    """Make a query the current one, unless one of its own options is wrong."""
    if query.params:
        known = ["q", *(control.key for control in controls_for(query))]
        if query.question is Question.COMPARE:
            known += OTHERS
        for key in query.params:
            checks.choice(PREFIX + key, "part of this link called", [PREFIX + name for name in known])
    state = ui.memory(LabState)
    state.query, state.table, state.is_from_table = query, _digest(library, current), is_from_table


def _games_dice(library: Library, current: CurrentTable) -> Setup:
    return derive.game_dice_setup(_table(library, current), library)


def _about_the_table(library: Library, current: CurrentTable, question: Question) -> Query:
    return seeding.about_the_table(question, _table(library, current), library)


def _about_the_notation(ui: Ui, library: Library, current: CurrentTable) -> Query:
    """A query that compares the table's notation, and any total asked about there, with the game's own dice."""
    others = {OTHERS[0]: _games_dice(library, current).checked().numbers}
    return Query(
        Question.COMPARE, current.public_setup.numbers, others=others, target=notation.asked_total(ui, current)
    )


def _asked_anew(ui: Ui, library: Library, current: CurrentTable, last: Query | None) -> Query:
    """The last question for the table as it is now, with whichever of its options still fit."""
    if current.public_setup.is_notation:
        return _about_the_notation(ui, library, current)
    fresh = _about_the_table(library, current, last.question if last else Question.ROLL)
    if last is None or last.setup.rules.game != fresh.setup.rules.game:
        return fresh
    options = {key: value for key, value in last.params.items() if key not in seeding.FROM_THE_TABLE}
    others = {
        slot: setup
        for slot, setup in last.others.items()
        if setup.is_notation or library.games.has(setup.rules.game.basic)
    }
    return replace(
        fresh,
        setup=replace(fresh.setup, again=last.setup.again),
        params={**options, **fresh.params},
        others=others or fresh.others,
        target=last.target,
    )


def _last(ui: Ui, library: Library, current: CurrentTable) -> LabState:
    state, saved = ui.memory(LabState), note(library)
    if state.query is None and saved.link:
        with suppress(CounterpoolError):
            return LabState(query_in(library, current, plain.split(saved.link)), saved.table, saved.is_from_table)
    return state


def _link(query: Query) -> str:
    return plain.join(query_params(query))


def _numbers(setup: Setup) -> object:
    return setup.rules.game, setup.sizes, setup.bonus, setup.numbers.talents


def _digest(library: Library, current: CurrentTable) -> str:
    games = [plain.game_token(game) for game in library.games.own()]
    table, setup = table_to_data(_table(library, current)), current.public_setup
    return id_of([table, setup.sizes, setup.bonus, games])


def _table(library: Library, current: CurrentTable) -> Table:
    """The table without any hidden opponent, since the lab's question is in its address and can be shared."""
    return library.public.table(current.table, library)
