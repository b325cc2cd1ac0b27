"""The game editor: change a rule, and see at once what it does to the odds."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from enum import Enum, StrEnum, auto
from typing import NamedTuple

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.routes import Route
from counterpool.app.screens.games import form, problems, trial
from counterpool.app.screens.games.trial import Trial
from counterpool.app.screens.lab import bench
from counterpool.app.screens.parts.tables import Tabulated, tabulate
from counterpool.app.state import App, Screen
from counterpool.formats.draft import Draft, blank_game
from counterpool.formats.gamedata.naming import game_id_for
from counterpool.formats.ids import new_id
from counterpool.formats.records import DRAFT
from counterpool.lab.query import OTHERS, Query, Question
from counterpool.play import seating
from counterpool.rules import checks
from counterpool.rules.errors import CounterpoolError, series
from counterpool.rules.game import Game
from counterpool.rules.pools import Pool
from counterpool.words import rulebook, slips
from counterpool.words.cells import cell_text


class Part(StrEnum):
    POOLS = "pools"
    OUTCOMES = "outcomes"


class Rule(StrEnum):
    DOMINANCE = "dominance"
    CORRUPTION = "corruption"


class Resting(Enum):
    """A rule that rests on a pool or on dominance, and goes with it."""

    CORRUPTION = auto()
    STATS = auto()
    PUSH = auto()


RESTING_NAMES = {Resting.CORRUPTION: "corruption", Resting.STATS: "the stats", Resting.PUSH: "pushing"}


class Headline(NamedTuple):
    name: str
    before: str
    after: str


class Effect(NamedTuple):
    """What a draft that makes a whole game comes to."""

    is_new: bool  # so that there is no "before" to speak of
    sizes: list[tuple[Pool, int]]
    table: Tabulated
    headline: Headline | None
    rules: list[str]
    warnings: list[str]


@dataclass(frozen=True)
class EditorView(View):
    template = "screens/games/editor.html"
    form: form.Form
    effect: Effect | None
    problem: str


def view(app: App) -> EditorView:
    draft = _draft(app)
    fields = form.form_of(draft, app.library.all_games())
    try:
        game = problems.whole_game(draft, app.library)
    except CounterpoolError as error:
        return EditorView(fields, None, str(error))
    before, after = app.memory(Trial).setups(draft.before, game)
    changes = trial.changes(app.jobs, before, after)
    most = max(changes, key=lambda change: change.size)
    is_new = _is_from_nothing(app, draft.before)
    effect = Effect(
        is_new=is_new,
        sizes=[(pool, after.sizes[pool.id]) for pool in game.pools],
        table=tabulate(trial.odds_alone(changes) if is_new else trial.as_grid(changes)),
        headline=Headline(most.name, cell_text(most.before, 0), cell_text(most.after, 0)) if most.size else None,
        rules=rulebook.written_rules(game),
        warnings=[*problems.left_idle(draft), *slips.warnings(game)],
    )
    return EditorView(fields, effect, "")


@action
def begin(app: App, game: str) -> None:
    chosen, unfinished = app.library.need(game), app.shelf.get(DRAFT, DRAFT.name)
    if unfinished and unfinished.before.id == chosen.id:
        app.go(Route.EDITOR)
        app.say(f"This is your unfinished draft. Discard it to start again from {chosen.name}.")
    else:
        _start(app, _draft_of(app, chosen))


@action
def new(app: App) -> None:
    draft = Draft.of(blank_game(f"new-{new_id(6)}"))
    draft.form["name"] = app.library.free_name(draft.before.name)
    _start(app, draft)


def _start(app: App, draft: Draft) -> None:
    unfinished = app.shelf.get(DRAFT, DRAFT.name)
    app.shelf.put(DRAFT, DRAFT.name, draft)
    app.memory(Trial).sizes.clear()
    app.go(Route.EDITOR)
    if unfinished:
        app.say(f"This takes the place of your unfinished draft, {unfinished.form['name']}.", undo=True)


@action
def change(app: App, path: str, value: str) -> None:
    with _editing(app) as draft:
        draft.set(path, value)


@action
def die(app: App, value: str) -> None:
    with _editing(app) as draft:
        draft.set_die(value)


@action
def hit(app: App, index: int, face: int, value: bool) -> None:
    with _editing(app) as draft:
        draft.set_hit(index, face, value)


@action
def add(app: App, part: Part) -> None:
    with _editing(app) as draft:
        add_one = draft.add_pool if part is Part.POOLS else draft.add_outcome
        add_one(f"new-{new_id(6)}")


@action
def remove(app: App, part: Part, item: str) -> None:
    with _editing(app) as draft:
        names = [each["name"] for each in draft.form[part] if each["id"] == item]
        had = _resting_rules(draft)
        draft.remove(part, item)
    if names:
        _say_removed(app, names[0], had - _resting_rules(draft))


def _resting_rules(draft: Draft) -> set[Resting]:
    rules = {
        Resting.CORRUPTION: draft.has_corruption,
        Resting.STATS: draft.has_stats,
        Resting.PUSH: "push" in draft.form,
    }
    return {rule for rule, is_there in rules.items() if is_there}


def _say_removed(app: App, name: str, with_it: set[Resting]) -> None:
    also = series(RESTING_NAMES[rule] for rule in Resting if rule in with_it)
    app.say(f"Removed {name}, and with it {also}." if with_it else f"Removed {name}.", undo=True)


@action
def switch(app: App, rule: Rule, value: bool) -> None:
    with _editing(app) as draft:
        had = _resting_rules(draft)
        draft.switch(rule.value, value)
    if not value:
        _say_removed(app, rule, had - _resting_rules(draft) if rule is Rule.DOMINANCE else set())


@action
def contend(app: App, pool: str, value: bool) -> None:
    with _editing(app) as draft:
        draft.contend(pool, value)


@action
def promote(app: App, pool: str) -> None:
    with _editing(app) as draft:
        draft.promote(pool)


@action
def raise_outcome(app: App, outcome: str) -> None:
    with _editing(app) as draft:
        draft.raise_outcome(outcome)


@action
def try_size(app: App, pool: str, value: str) -> None:
    app.memory(Trial).sizes[pool] = checks.whole(value, "A pool")


@action
def compare(app: App) -> None:
    draft = _draft(app)
    before, after = app.memory(Trial).setups(draft.before, _finished(app, draft))
    bench.show(app, Query(Question.COMPARE, before, others={OTHERS[0]: after}))


@action
def save(app: App) -> None:
    draft = _draft(app)
    game = _finished(app, draft)
    if _is_an_edit(app, draft):
        app.library.save_game(game)
        app.play(game)
    else:
        game = app.library.keep(game)
        _carry_on(app, draft.before, game)
    app.shelf.write(DRAFT.name, None)
    app.show_roll("")
    app.go(Route.TABLE)
    app.say(f"Saved {game.name}.", undo=True)


def _carry_on(app: App, original: Game, game: Game) -> None:
    """A house rule takes over the campaign's setting and optional rules, and the table as it stands."""
    if _is_from_nothing(app, original):
        app.play(game)
        return
    table = app.table if app.game == original else app.hand.saved_for(original)
    app.library.save_settings(game, app.library.settings(original))
    app.set_table(seating.under_other_rules(table, game, app.library))


@action
def discard(app: App) -> None:
    app.shelf.write(DRAFT.name, None)
    app.go(Route.GAMES)
    app.say("Discarded the draft.", undo=True)


def _draft(app: App) -> Draft:
    saved = app.shelf.get(DRAFT, DRAFT.name)
    return saved.copy() if saved else _draft_of(app, app.game)


def _draft_of(app: App, game: Game) -> Draft:
    draft = Draft.of(game)
    if not app.library.is_own(game):
        draft.form["name"] = app.library.free_name(f"{game.name[: checks.MAX_NAME - 20]}, house rules")
        draft.set("credit", f"Based on {game.name}. {game.credit}"[: checks.MAX_PROSE])
        draft.form["based-on"] = game.based_on or game.id
    return draft


@contextmanager
def _editing(app: App) -> Iterator[Draft]:
    draft = _draft(app)
    yield draft
    app.shelf.put(DRAFT, DRAFT.name, draft)


def _is_from_nothing(app: App, original: Game) -> bool:
    return original != app.game and app.library.find(original.id) is None


def _is_an_edit(app: App, draft: Draft) -> bool:
    """Whether the draft is of one of the user's own games, even one that another tab has changed since."""
    game = app.library.find(draft.before.id)
    return game is not None and app.library.is_own(game)


def _finished(app: App, draft: Draft) -> Game:
    """One of the user's own games keeps its id; any other gets a new one from its name."""
    game = problems.whole_game(draft, app.library)
    return game if _is_an_edit(app, draft) else replace(game, id=app.library.free_id(game_id_for(game.name)))


SCREEN = Screen(view)
