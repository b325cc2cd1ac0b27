"""The game editor: change a rule, and see at once what it does to the odds."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.routes import Route
from counterpool.app.screens.components import lab_query
from counterpool.app.screens.games import problems
from counterpool.app.screens.games.effect import DraftEffect, effect_of
from counterpool.app.screens.games.folding import Form, OpenFolds, folds_around, item_fold, section_fold, shown_form
from counterpool.app.screens.games.form import group_key, sections_of
from counterpool.app.screens.games.trial import Trial
from counterpool.app.state import App, Screen
from counterpool.formats.drafting.draft import Draft, Removal
from counterpool.formats.drafting.finishing import has_corruption
from counterpool.formats.drafting.shape import Part, Rule, fits, names
from counterpool.formats.gamedata.naming import game_id_for
from counterpool.formats.records import DRAFT
from counterpool.lab.query import OTHERS, Query, Question
from counterpool.play.table import editing
from counterpool.rules.game import Game, checked
from counterpool.rules.pools import HITS
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError, series

RULE_NAMES = {Rule.AGAIN: "the second throw", Rule.STATS: "the stats"}


@dataclass(frozen=True)
class EditorView(View):
    template = "screens/games/editor.html"
    form: Form
    can_name_hits: bool
    effect: DraftEffect | None
    problem: problems.Problem | None


def view(app: App) -> EditorView:
    draft = _draft(app)
    sections = sections_of(draft, app.library.all_games())
    effect, problem = None, None
    try:
        game = problems.whole_game(draft, app.library)
    except CounterpoolError as error:
        problem = problems.locate(error, sections)
        app.memory(OpenFolds).keys |= folds_around(sections, problem.path)  # They stay open as it is mended.
    else:
        before, after = app.memory(Trial).setups(draft.before, game)
        is_new = _is_from_nothing(app, draft.before)
        effect = effect_of(app.jobs, None if is_new else before, after, list(problems.left_idle(draft.form)))
    form = shown_form(sections, draft, app.memory(OpenFolds).keys, problem.path if problem else None)
    return EditorView(form, HITS not in names(draft.form, Part.TALLIES), effect, problem)


@action
def begin(app: App, game: str) -> None:
    chosen, unfinished = app.library.need(game), _unfinished(app)
    if unfinished and unfinished.before.id == chosen.id:
        app.go(Route.EDITOR)
        app.say(f"This is your unfinished draft. Discard it to start again from {chosen.name}.")
    else:
        _start(app, _draft_of(app, chosen))


@action
def new(app: App) -> None:
    _start(app, Draft.blank(app.library.free_name("New game")))


def _start(app: App, draft: Draft) -> None:
    unfinished = _unfinished(app)
    app.device_records.put(DRAFT, DRAFT.name, draft)
    app.memory(Trial).sizes.clear()
    app.memory(OpenFolds).keys.clear()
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
        draft.set_hit(f"pools.{index}", face, value)


@action
def type_hits(app: App, index: int, value: bool) -> None:
    with _editing(app) as draft:
        came_through = draft.type_hits(f"pools.{index}", value)
    if not came_through:
        app.say("Those hits cannot be tapped, so they were cleared.", undo=True)


@action
def tick(app: App, path: str, item: str, value: bool) -> None:
    with _editing(app) as draft:
        draft.tick(path, item, value)


@action
def move_up(app: App, path: str, item: str) -> None:
    with _editing(app) as draft:
        draft.move_up(path, item)


@action
def add(app: App, part: Part) -> None:
    with _editing(app) as draft:
        item = draft.add(part)
    if part is Part.TALLIES:  # Else its fields would fold away while one of them is being typed in.
        app.memory(OpenFolds).keys.add(group_key(part, item))
    _open(app, group_key(part, item))


@action
def name_hits(app: App) -> None:
    with _editing(app) as draft:
        tally = draft.describe_hits()
    _open(app, group_key(Part.TALLIES, tally))


def _open(app: App, group: str) -> None:
    app.memory(OpenFolds).keys.add(item_fold(group))
    app.effects.reveal(f"edit-{group}")


@action
def remove(app: App, part: Part, item: str) -> None:
    with _editing(app) as draft:
        removal = draft.remove(part, item)
    _say_removed(app, removal)


@action
def switch(app: App, rule: Rule, value: bool) -> None:
    with _editing(app) as draft:
        ends_corruption = rule is Rule.DOMINANCE and has_corruption(draft.form)
        draft.switch(rule, value)
    if value:
        app.memory(OpenFolds).keys.add(section_fold(rule))
        app.effects.reveal(f"edit-section-{rule}")
    else:
        _say_removed(app, Removal(RULE_NAMES.get(rule, rule), ["corruption"] if ends_corruption else [], []))


def _say_removed(app: App, removal: Removal) -> None:
    also = f", and with it {series(removal.lost)}" if removal.lost else ""
    breaks = f" That breaks what still names it: {series(removal.broken)}." if removal.broken else ""
    app.say(f"Removed {removal.name}{also}.{breaks}", undo=True)


@action
def fold(app: App, key: str) -> None:
    app.memory(OpenFolds).keys ^= {key}


@action
def show_mistake(app: App) -> None:
    app.effects.reveal("edit-mistake")


@action
def try_size(app: App, parameter: str, value: str) -> None:
    chosen = _finished(app, _draft(app)).parameter(parameter)
    app.memory(Trial).sizes[chosen.id] = checked(chosen, value)


@action
def compare(app: App) -> None:
    draft = _draft(app)
    before, after = app.memory(Trial).setups(draft.before, _finished(app, draft))
    lab_query.show(app, Query(Question.COMPARE, before, others={OTHERS[0]: after}))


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
    app.device_records.write(DRAFT.name, None)
    app.show_roll("")
    app.go(Route.TABLE)
    app.say(f"Saved {game.name}.", undo=True)


def _carry_on(app: App, original: Game, game: Game) -> None:
    """Start playing a saved game. A house rule takes over the campaign's setting, its optional rules and the table."""
    if _is_from_nothing(app, original):
        app.play(game)
        return
    table = app.table if app.game == original else app.hand.saved_for(original)
    app.campaigns.carry_over(original, game)
    app.set_table(editing.under_other_rules(table, game, app.library))


@action
def discard(app: App) -> None:
    app.device_records.write(DRAFT.name, None)
    app.go(Route.GAMES)
    app.say("Discarded the draft.", undo=True)


def _draft(app: App) -> Draft:
    saved = app.device_records.get(DRAFT, DRAFT.name)
    return saved.copy() if saved else _draft_of(app, app.game)


def _unfinished(app: App) -> Draft | None:
    """The stored draft, unless it is still as it began."""
    draft = app.device_records.get(DRAFT, DRAFT.name)
    if draft is None:
        return None
    beginnings = _draft_of(app, draft.before), Draft.blank(draft.before.name)
    is_untouched = any(begun.form | {"id": draft.before.id} == draft.form for begun in beginnings)
    return None if is_untouched else draft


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
    if not fits(draft.form):  # It could not be read back.
        raise CounterpoolError("That cannot be left empty.")
    app.device_records.put(DRAFT, DRAFT.name, draft)


def _is_from_nothing(app: App, original: Game) -> bool:
    return original != app.game and app.library.find(original.id) is None


def _is_an_edit(app: App, draft: Draft) -> bool:
    """Whether the draft is of one of the user's own games, even one that another tab has changed since."""
    game = app.library.find(draft.before.id)
    return game is not None and app.library.is_own(game)


def _finished(app: App, draft: Draft) -> Game:
    """Turn a draft into a game. One of the user's own games keeps its id, and any other gets one from its name."""
    try:
        game = problems.whole_game(draft, app.library)
    except CounterpoolError as error:
        raise CounterpoolError(str(problems.locate(error, sections_of(draft, [])))) from None
    return game if _is_an_edit(app, draft) else replace(game, id=app.library.free_id(game_id_for(game.name)))


SCREEN = Screen(view)
