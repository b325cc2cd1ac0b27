"""The question on the lab's bench, and the work on it."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from counterpool.app.runtime.jobs import Job
from counterpool.app.runtime.routes import Route
from counterpool.app.screens.components import notation
from counterpool.app.services import opening_links
from counterpool.app.state import App
from counterpool.formats.ids import id_of
from counterpool.formats.links import plain
from counterpool.formats.links.lab import PREFIX, query_params, read_query
from counterpool.formats.records import LAB, LabNote
from counterpool.formats.tables import table_to_data
from counterpool.lab import difficulty, seeding
from counterpool.lab.query import FIRST, OTHERS, Query, Question
from counterpool.play.table import derive
from counterpool.play.table.setup import Setup
from counterpool.rules.talents import Talent
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError
from counterpool.words.findings.questions import controls_for, work_on


@dataclass
class Bench:
    """This tab's question. The device's `LabNote` has the last that the user made in any tab."""

    query: Query | None = None
    table: str = ""  # a digest of the table and the games as they were when it was asked
    is_from_table: bool = True  # so that its dice are the roller's, however they have been changed


def note(app: App) -> LabNote:
    return app.device_records.get(LAB, LAB.name) or LabNote()


def keep(app: App, changed: LabNote) -> None:
    app.device_records.put(LAB, LAB.name, changed)


def current(app: App) -> Query:
    return app.memory(Bench).query or _asked_anew(app, None)


def asked_instead(app: App, question: Question) -> Query:
    """Another question about the same numbers. Notation gives way to the game that it was compared with."""
    query = current(app)
    numbers = next((setup for setup in query.setups.values() if not setup.is_notation), None)
    if query.setup.is_notation and question is Question.COMPARE:
        return replace(query, question=question, params={})
    if numbers is None or (query.setup.is_notation and _numbers(numbers) == _numbers(_games_dice(app))):
        return _about_the_table(app, question)
    if app.memory(Bench).is_from_table and numbers.rules.game == app.game:
        return seeding.about_the_roller(question, numbers, query.included, app.table, app.library)
    return seeding.about_numbers(question, numbers, query.included)


def ask(app: App, query: Query, *, is_other_dice: bool = False) -> None:
    """Take a query that the user has made, and keep it for their next visit."""
    bench = app.memory(Bench)
    _take(app, query, is_from_table=bench.is_from_table and not is_other_dice)
    keep(app, note(app)._replace(link=_link(query), table=bench.table, is_from_table=bench.is_from_table))


def show(app: App, query: Query) -> None:
    ask(app, query, is_other_dice=True)
    app.go(Route.LAB)


def enter(app: App, params: plain.Params) -> None:
    last = _last(app)
    if plain.has_setup(params):
        query = query_in(app, params)
        is_the_last = last.query is not None and _link(last.query) == _link(query)
        is_the_tables = _numbers(query.setup) == _numbers(app.setup)
        _take(app, query, is_from_table=last.is_from_table if is_the_last else is_the_tables)
    elif any(key.startswith(PREFIX) for key in params):
        asked = read_query(params, _games_dice(app).checked())
        seeded = _about_the_table(app, asked.question)
        asked = replace(asked, params={**seeded.params, **asked.params}, included=seeded.included)
        _take(app, asked, is_from_table=True)
    elif last.query and last.table == _digest(app):
        setup = last.query.setup
        in_todays_words = setup if setup.is_notation else replace(setup, rules=app.library.rules(setup.rules.game))
        _take(app, replace(last.query, setup=in_todays_words), is_from_table=last.is_from_table)
    else:
        _take(app, _asked_anew(app, last.query), is_from_table=True)


def query_in(app: App, params: plain.Params) -> Query:
    return read_query(params, opening_links.read_setup(app, params))


def address(app: App) -> dict[str, object]:
    return query_params(current(app))


def with_party(app: App) -> Query:
    """With what the question wants to know of the user's own characters."""
    query = current(app)
    if query.question is Question.TALENTS:
        return replace(query, named=rollers_talents(app, query))
    if query.question is not Question.DIFFICULTY or not note(app).party or query.setup.is_notation:
        return query
    sheets = app.library.characters(query.setup.rules.game)
    bonus = difficulty.options(query).bonus.value
    return replace(query, party=tuple(difficulty.party_setups(query.setup.rules, sheets, app.library, bonus)))


def rollers_talents(app: App, query: Query) -> tuple[Talent, ...]:
    """The picked ones first, so that of two alike it is their name that a talent in use gets."""
    game, picks = query.setup.rules.game, app.table.roller.picks
    sheet = derive.sheet_of(app.table.roller_id, game, app.library)
    traits = sorted(sheet.usable(game) if sheet else [], key=lambda trait: trait.id not in picks)
    return tuple(trait.talent for trait in traits if trait.is_talent)


def job_for(app: App, query: Query) -> Job[Any]:
    party = tuple((setup.who, setup.name, setup.key) for setup in query.party)
    return app.jobs.want(("lab", query.setup.rules, _link(query), party, query.named), lambda: work_on(query))


def _take(app: App, query: Query, *, is_from_table: bool) -> None:
    """Put a query on the bench, unless one of its own options is wrong."""
    if query.params:
        known = ["q", *(control.key for control in controls_for(query))]
        if query.question is Question.COMPARE:
            known += OTHERS
        for key in query.params:
            checks.choice(PREFIX + key, "part of this link called", [PREFIX + name for name in known])
    bench = app.memory(Bench)
    bench.query, bench.table, bench.is_from_table = query, _digest(app), is_from_table


def _games_dice(app: App) -> Setup:
    return derive.games_setup(app.table, app.library)


def _about_the_table(app: App, question: Question) -> Query:
    return seeding.about_the_table(question, app.table, app.library)


def _about_the_notation(app: App) -> Query:
    """The notation in hand, with any total that was asked about at the table, beside the game's own dice."""
    total = notation.asked_total(app)
    targets = {} if total is None else {FIRST: total}
    others = {OTHERS[0]: _games_dice(app).checked().numbers}
    return Query(Question.COMPARE, app.setup.numbers, others=others, targets=targets)


def _asked_anew(app: App, last: Query | None) -> Query:
    """The last question for the table as it is now, with whichever of its options still fit."""
    if app.setup.is_notation:
        return _about_the_notation(app)
    fresh = _about_the_table(app, last.question if last else Question.ROLL)
    if last is None or last.setup.rules.game != app.game:
        return fresh
    options = {key: value for key, value in last.params.items() if key not in seeding.FROM_THE_TABLE}
    others = {
        slot: setup for slot, setup in last.others.items() if setup.is_notation or app.library.has(setup.rules.game)
    }
    return replace(
        fresh,
        setup=replace(fresh.setup, again=last.setup.again),
        params={**options, **fresh.params},
        others=others or fresh.others,
        targets=last.targets,
    )


def _last(app: App) -> Bench:
    bench, saved = app.memory(Bench), note(app)
    if bench.query is None and saved.link:
        with suppress(CounterpoolError):
            return Bench(query_in(app, plain.split(saved.link)), saved.table, saved.is_from_table)
    return bench


def _link(query: Query) -> str:
    return plain.join(query_params(query))


def _numbers(setup: Setup) -> object:
    return setup.rules.game, setup.sizes, setup.bonus, setup.numbers.talents


def _digest(app: App) -> str:
    games = [plain.game_token(game) for game in app.library.own_games()]
    return id_of([table_to_data(app.table), app.setup.sizes, app.setup.bonus, games])
