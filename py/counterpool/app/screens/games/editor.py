"""The game editor: change a rule, and see at once what it does to the odds."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.routes import Route
from counterpool.app.runtime.ui import Screen, Ui
from counterpool.app.screens.components import lab_query
from counterpool.app.screens.games import problems
from counterpool.app.screens.games.effect import DraftEffect, effect_of
from counterpool.app.screens.games.folding import (
    OpenFolds,
    ShownForm,
    folds_around,
    item_fold,
    section_fold,
    shown_form,
)
from counterpool.app.screens.games.form import group_key, sections_of
from counterpool.app.screens.games.trial import Trial
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.services.games import GameService
from counterpool.app.storage.library import Library
from counterpool.formats.drafting.draft import Draft, Removal
from counterpool.formats.drafting.finishing import has_corruption
from counterpool.formats.drafting.shape import DraftPart, Rule, fits, names
from counterpool.formats.gamedata.naming import game_id_for
from counterpool.formats.records import DRAFT
from counterpool.lab.query import OTHERS, Query, Question
from counterpool.rules.game import Game, checked
from counterpool.rules.pools import HITS
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError, series

RULE_NAMES = {Rule.AGAIN: "the second throw", Rule.STATS: "the stats"}


@dataclass(frozen=True)
class EditorView(View):
    template = "screens/games/editor.html"
    form: ShownForm
    can_name_hits: bool
    effect: DraftEffect | None
    problem: problems.Problem | None


def view(ui: Ui, library: Library, current: CurrentTable) -> EditorView:
    draft = _draft(library, current)
    sections = sections_of(draft, library.games.all())
    effect, problem = None, None
    try:
        game = problems.whole_game(draft, library)
    except CounterpoolError as error:
        problem = problems.locate(error, sections)
        ui.memory(OpenFolds).keys |= folds_around(sections, problem.path)  # They stay open as it is mended.
    else:
        before, after = ui.memory(Trial).setups(draft.before, game)
        is_new = _is_from_nothing(library, current, draft.before)
        effect = effect_of(ui.jobs, None if is_new else before, after, list(problems.dropped_rules(draft.form)))
    form = shown_form(sections, draft, ui.memory(OpenFolds).keys, problem.path if problem else None)
    return EditorView(form, HITS not in names(draft.form, DraftPart.TALLIES), effect, problem)


@action
def begin(ui: Ui, library: Library, game: str) -> None:
    chosen, unfinished = library.games.need(game), _unfinished(library)
    if unfinished and unfinished.before.id == chosen.id:
        ui.go(Route.EDITOR)
        ui.say(f"This is your unfinished draft. Discard it to start again from {chosen.name}.")
    else:
        _start(ui, library, _draft_of(library, chosen))


@action
def new(ui: Ui, library: Library) -> None:
    _start(ui, library, Draft.blank(library.games.free_name("New game")))


def _start(ui: Ui, library: Library, draft: Draft) -> None:
    unfinished = _unfinished(library)
    library.records.put(DRAFT, DRAFT.name, draft)
    ui.memory(Trial).sizes.clear()
    ui.memory(OpenFolds).keys.clear()
    ui.go(Route.EDITOR)
    if unfinished:
        ui.say(f"This takes the place of your unfinished draft, {unfinished.form['name']}.", undo=True)


@action
def change(library: Library, current: CurrentTable, path: str, value: str) -> None:
    with _editing(library, current) as draft:
        draft.set(path, value)


@action
def die(library: Library, current: CurrentTable, value: str) -> None:
    with _editing(library, current) as draft:
        draft.set_die(value)


@action
def hit(library: Library, current: CurrentTable, index: int, face: int, value: bool) -> None:
    with _editing(library, current) as draft:
        draft.set_hit(f"pools.{index}", face, value)


@action
def type_hits(ui: Ui, library: Library, current: CurrentTable, index: int, value: bool) -> None:
    with _editing(library, current) as draft:
        came_through = draft.type_hits(f"pools.{index}", value)
    if not came_through:
        ui.say("Those hits cannot be tapped, so they were cleared.", undo=True)


@action
def tick(library: Library, current: CurrentTable, path: str, item: str, value: bool) -> None:
    with _editing(library, current) as draft:
        draft.tick(path, item, value)


@action
def move_up(library: Library, current: CurrentTable, path: str, item: str) -> None:
    with _editing(library, current) as draft:
        draft.move_up(path, item)


@action
def add(ui: Ui, library: Library, current: CurrentTable, part: DraftPart) -> None:
    with _editing(library, current) as draft:
        item = draft.add(part)
    if part is DraftPart.TALLIES:  # Else its fields would fold away while one of them is being typed in.
        ui.memory(OpenFolds).keys.add(group_key(part, item))
    _open(ui, group_key(part, item))


@action
def name_hits(ui: Ui, library: Library, current: CurrentTable) -> None:
    with _editing(library, current) as draft:
        tally = draft.describe_hits()
    _open(ui, group_key(DraftPart.TALLIES, tally))


def _open(ui: Ui, group: str) -> None:
    ui.memory(OpenFolds).keys.add(item_fold(group))
    ui.effects.reveal(f"edit-{group}")


@action
def remove(ui: Ui, library: Library, current: CurrentTable, part: DraftPart, item: str) -> None:
    with _editing(library, current) as draft:
        removal = draft.remove(part, item)
    _say_removed(ui, removal)


@action
def switch(ui: Ui, library: Library, current: CurrentTable, rule: Rule, value: bool) -> None:
    with _editing(library, current) as draft:
        ends_corruption = rule is Rule.DOMINANCE and has_corruption(draft.form)
        draft.switch(rule, value)
    if value:
        ui.memory(OpenFolds).keys.add(section_fold(rule))
        ui.effects.reveal(f"edit-section-{rule}")
    else:
        _say_removed(ui, Removal(RULE_NAMES.get(rule, rule), ["corruption"] if ends_corruption else [], []))


def _say_removed(ui: Ui, removal: Removal) -> None:
    also = f", and with it {series(removal.lost)}" if removal.lost else ""
    breaks = f" That breaks what still names it: {series(removal.broken)}." if removal.broken else ""
    ui.say(f"Removed {removal.name}{also}.{breaks}", undo=True)


@action
def fold(ui: Ui, key: str) -> None:
    ui.memory(OpenFolds).keys ^= {key}


@action
def show_mistake(ui: Ui) -> None:
    ui.effects.reveal("edit-mistake")


@action
def try_size(ui: Ui, library: Library, current: CurrentTable, parameter: str, value: str) -> None:
    chosen = _finished(library, _draft(library, current)).parameter(parameter)
    ui.memory(Trial).sizes[chosen.id] = checked(chosen, value)


@action
def compare(ui: Ui, library: Library, current: CurrentTable) -> None:
    draft = _draft(library, current)
    before, after = ui.memory(Trial).setups(draft.before, _finished(library, draft))
    lab_query.show(ui, library, current, Query(Question.COMPARE, before, others={OTHERS[0]: after}))


@action
def save(ui: Ui, library: Library, current: CurrentTable, game_service: GameService) -> None:
    draft = _draft(library, current)
    game = _finished(library, draft)
    if _is_an_edit(library, draft):
        game_service.save(game)
        current.play(game)
    else:
        game = game_service.keep(game)
        _carry_on(library, current, game_service, draft.before, game)
    library.records.write(DRAFT.name, None)
    current.show_roll("")
    ui.go(Route.TABLE)
    ui.say(f"Saved {game.name}.", undo=True)


def _carry_on(library: Library, current: CurrentTable, game_service: GameService, original: Game, game: Game) -> None:
    """Start playing a saved game. A house rule takes over the campaign's setting, its optional rules and the table."""
    if _is_from_nothing(library, current, original):
        current.play(game)
        return
    game_service.change_rules(original, game)


@action
def discard(ui: Ui, library: Library) -> None:
    library.records.write(DRAFT.name, None)
    ui.go(Route.GAMES)
    ui.say("Discarded the draft.", undo=True)


def _draft(library: Library, current: CurrentTable) -> Draft:
    saved = library.records.get(DRAFT, DRAFT.name)
    return saved.copy() if saved else _draft_of(library, current.game)


def _unfinished(library: Library) -> Draft | None:
    """The stored draft, unless it is still as it began."""
    draft = library.records.get(DRAFT, DRAFT.name)
    if draft is None:
        return None
    beginnings = _draft_of(library, draft.before), Draft.blank(draft.before.name)
    is_untouched = any(begun.form | {"id": draft.before.id} == draft.form for begun in beginnings)
    return None if is_untouched else draft


def _draft_of(library: Library, game: Game) -> Draft:
    draft = Draft.of(game)
    if not library.games.is_own(game):
        draft.form["name"] = library.games.free_name(f"{game.name[: checks.MAX_NAME - 20]}, house rules")
        draft.set("credit", f"Based on {game.name}. {game.credit}"[: checks.MAX_PROSE])
        draft.form["based-on"] = game.based_on or game.id
    return draft


@contextmanager
def _editing(library: Library, current: CurrentTable) -> Iterator[Draft]:
    draft = _draft(library, current)
    yield draft
    if not fits(draft.form):  # It could not be read back.
        raise CounterpoolError("That cannot be left empty.")
    library.records.put(DRAFT, DRAFT.name, draft)


def _is_from_nothing(library: Library, current: CurrentTable, original: Game) -> bool:
    return original != current.game and library.games.find(original.id) is None


def _is_an_edit(library: Library, draft: Draft) -> bool:
    """Whether the draft is of one of the user's own games, even one that another tab has changed since."""
    game = library.games.find(draft.before.id)
    return game is not None and library.games.is_own(game)


def _finished(library: Library, draft: Draft) -> Game:
    """Turn a draft into a game. One of the user's own games keeps its id, and any other gets one from its name."""
    try:
        game = problems.whole_game(draft, library)
    except CounterpoolError as error:
        raise CounterpoolError(str(problems.locate(error, sections_of(draft, [])))) from None
    return game if _is_an_edit(library, draft) else replace(game, id=library.games.free_id(game_id_for(game.name)))


SCREEN = Screen(view)
