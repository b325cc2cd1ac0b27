"""The game editor: change a rule, and see at once what it does to the odds."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import NamedTuple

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
from counterpool.app.services.drafts import Drafts
from counterpool.app.services.games import GameService
from counterpool.app.storage.library import Library
from counterpool.formats.catalog import built_in
from counterpool.formats.drafting import own_dice, starters
from counterpool.formats.drafting.draft import Draft, Removal
from counterpool.formats.drafting.finishing import has_corruption
from counterpool.formats.drafting.shape import DraftPart, Rule, fits, items, names
from counterpool.formats.gamedata.naming import game_id_for
from counterpool.formats.ids import id_of
from counterpool.formats.links import plain
from counterpool.formats.rules import write_game
from counterpool.lab.query import OTHERS, Query, Question
from counterpool.play.table.setup import Setup
from counterpool.rules.game import Game, checked
from counterpool.rules.pools import HITS
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError, series
from counterpool.validation.fields import filled

DRAFT_KEY = "ui.draft"
RULE_NAMES = {Rule.AGAIN: "the second throw", Rule.STATS: "the stats"}


class NewerVersion(NamedTuple):
    name: str
    id: str  # of that very version


@dataclass(frozen=True)
class EditorView(View):
    template = "screens/games/editor.html"
    form: ShownForm
    can_name_hits: bool
    effect: DraftEffect | None
    problem: problems.Problem | None
    newer: NewerVersion | None
    roll_name: str  # whose own dice are being edited, if not the whole game


def view(ui: Ui, library: Library, current: CurrentTable, drafts: Drafts) -> EditorView:
    draft = _draft(drafts, current)
    sections = sections_of(draft, library.games.all())
    effect, problem = None, None
    try:
        game = problems.whole_game(draft, library)
    except CounterpoolError as error:
        problem = problems.locate(error, sections)
        ui.memory(OpenFolds).keys |= folds_around(sections, problem.path)  # They stay open as it is mended.
    else:
        game = replace(game, has_own_dice=draft.outer is not None)
        before, after = ui.memory(Trial).setups(_compared_with(library, draft), game)
        is_new = _is_from_nothing(library, current, draft.before)
        effect = effect_of(ui.jobs, None if is_new else before, after, list(problems.dropped_rules(draft.form)))
    form = shown_form(sections, draft, ui.memory(OpenFolds).keys, problem.path if problem else None)
    changed = _newer_version(library, draft)
    newer = NewerVersion(changed.name, _version_id(changed)) if changed else None
    can_name_hits = HITS not in names(draft.form, DraftPart.TALLIES)
    return EditorView(form, can_name_hits, effect, problem, newer, draft.before.name if draft.outer else "")


def enter(drafts: Drafts, params: plain.Params) -> None:
    drafts.resume(params.get(DRAFT_KEY, ""))


def address(drafts: Drafts) -> dict[str, object]:
    return filled({DRAFT_KEY: drafts.open_id})


@action
def begin(ui: Ui, library: Library, drafts: Drafts, game: str) -> None:
    chosen = library.games.need(game)
    unfinished = [key for key, saved in drafts.unfinished().items() if saved.draft.whole.before.id == chosen.id]
    if unfinished:
        resume(ui, drafts, drafts.open_id if drafts.open_id in unfinished else unfinished[0])
        ui.say(f"This is your unfinished draft. Discard it to start again from {chosen.name}.")
    else:
        _start(ui, drafts, drafts.fresh(chosen))


@action
def new(ui: Ui, library: Library, drafts: Drafts, kind: str) -> None:
    name = library.games.free_name("New game")
    _start(ui, drafts, starters.new_draft(checks.choice(kind, "kind of game", starters.STARTERS), name))


@action
def copy(ui: Ui, library: Library, drafts: Drafts, game: str) -> None:
    original = built_in(game)
    _start(ui, drafts, starters.draft_of_a_copy(original, library.games.free_name(f"Copy of {original.name}")))


@action
def resume(ui: Ui, drafts: Drafts, draft: str) -> None:
    drafts.resume(draft)
    _show(ui)


def _start(ui: Ui, drafts: Drafts, draft: Draft) -> None:
    left = drafts.unfinished().get(drafts.open_id)
    drafts.begin(draft)
    _show(ui)
    if left:
        ui.say(f"Your unfinished draft, {left.draft.whole.form['name']}, is kept under Games.")


def _show(ui: Ui) -> None:
    ui.memory(Trial).sizes.clear()
    ui.memory(OpenFolds).keys.clear()
    ui.go(Route.EDITOR)


@action
def change(drafts: Drafts, current: CurrentTable, path: str, value: str) -> None:
    with _editing(drafts, current) as draft:
        draft.set(path, value)


@action
def die(drafts: Drafts, current: CurrentTable, value: str) -> None:
    with _editing(drafts, current) as draft:
        draft.set_die(value)


@action
def hit(drafts: Drafts, current: CurrentTable, index: int, face: int, value: bool) -> None:
    with _editing(drafts, current) as draft:
        draft.set_hit(f"pools.{index}", face, value)


@action
def type_hits(ui: Ui, drafts: Drafts, current: CurrentTable, index: int, value: bool) -> None:
    with _editing(drafts, current) as draft:
        came_through = draft.type_hits(f"pools.{index}", value)
    if not came_through:
        ui.say("Those hits cannot be tapped, so they were cleared.", undo=True)


@action
def tick(drafts: Drafts, current: CurrentTable, path: str, item: str, value: bool) -> None:
    with _editing(drafts, current) as draft:
        draft.tick(path, item, value)


@action
def move_up(drafts: Drafts, current: CurrentTable, path: str, item: str) -> None:
    with _editing(drafts, current) as draft:
        draft.move_up(path, item)


@action
def add(ui: Ui, drafts: Drafts, current: CurrentTable, part: DraftPart) -> None:
    with _editing(drafts, current) as draft:
        item = draft.add(part)
    if part is DraftPart.TALLIES:  # Else its fields would fold away while one of them is being typed in.
        ui.memory(OpenFolds).keys.add(group_key(part, item))
    _open(ui, group_key(part, item))


@action
def name_hits(ui: Ui, drafts: Drafts, current: CurrentTable) -> None:
    with _editing(drafts, current) as draft:
        tally = draft.describe_hits()
    _open(ui, group_key(DraftPart.TALLIES, tally))


def _open(ui: Ui, group: str) -> None:
    ui.memory(OpenFolds).keys.add(item_fold(group))
    ui.effects.reveal(f"edit-{group}")


@action
def remove(ui: Ui, drafts: Drafts, current: CurrentTable, part: DraftPart, item: str) -> None:
    with _editing(drafts, current) as draft:
        removal = draft.remove(part, item)
    _say_removed(ui, removal)


@action
def switch(ui: Ui, drafts: Drafts, current: CurrentTable, rule: Rule, value: bool) -> None:
    with _editing(drafts, current) as draft:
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
def try_size(ui: Ui, library: Library, current: CurrentTable, drafts: Drafts, parameter: str, value: str) -> None:
    chosen = _finished(library, _draft(drafts, current)).parameter(parameter)
    ui.memory(Trial).sizes[chosen.id] = checked(chosen, value)


@action
def compare(ui: Ui, library: Library, current: CurrentTable, drafts: Drafts) -> None:
    draft = _draft(drafts, current)
    before, after = ui.memory(Trial).setups(_compared_with(library, draft), _finished(library, draft))
    if _is_from_nothing(library, current, draft.before):  # It has no past, so it goes beside the game at the table.
        before, after = after, Setup.starting(current.rules_for(current.game))
    lab_query.show(ui, library, current, Query(Question.COMPARE, before, others={OTHERS[0]: after}))


@action
def save(
    ui: Ui, library: Library, current: CurrentTable, drafts: Drafts, game_service: GameService, replacing: str = ""
) -> None:
    """Save the draft. If its game has changed since, it goes beside that, unless `replacing` names that version."""
    draft = _draft(drafts, current)
    if draft.outer:
        _turn_to(ui, drafts, own_dice.closed(draft, _finished(library, draft)), draft.roll)
        return
    game, newer = _finished(library, draft), _newer_version(library, draft)
    is_a_copy = newer is not None and newer != game and replacing != _version_id(newer)
    if is_a_copy:
        game = game_service.keep(game)
        current.play(game)
    elif _is_an_edit(library, draft):
        game_service.save(game)
        current.play(game)
    else:
        game = game_service.keep(game)
        _carry_on(library, current, game_service, draft.before, game)
    drafts.discard()
    current.show_roll("")
    ui.go(Route.TABLE)
    ui.say(f"Saved {game.name}{', beside the newer version' if is_a_copy else ''}.", undo=True)


def _carry_on(library: Library, current: CurrentTable, game_service: GameService, original: Game, game: Game) -> None:
    """Start playing a saved game. A house rule takes over the campaign's setting, its optional rules and the table."""
    if _is_from_nothing(library, current, original):
        current.play(game)
        return
    game_service.change_rules(original, game)


@action
def edit_dice(ui: Ui, drafts: Drafts, current: CurrentTable, roll: str) -> None:
    """Go into a named roll's own dice."""
    _turn_to(ui, drafts, own_dice.opened(_draft(drafts, current).whole, roll))
    ui.effects.reveal("editor-top")


@action
def drop_dice(ui: Ui, drafts: Drafts, current: CurrentTable) -> None:
    """Come out of a named roll's own dice, and let it throw the game's."""
    draft = _draft(drafts, current)
    _turn_to(ui, drafts, own_dice.closed(draft, None), draft.roll)
    ui.say("That roll throws the game’s dice.", undo=True)


def _turn_to(ui: Ui, drafts: Drafts, draft: Draft, roll_id: str = "") -> None:
    drafts.change(draft)
    _show(ui)
    for roll in items(draft.form, DraftPart.ROLLS):
        if roll["id"] == roll_id:
            _open(ui, group_key(DraftPart.ROLLS, roll))


@action
def discard(ui: Ui, drafts: Drafts) -> None:
    if drafts.open and drafts.open.outer:
        _turn_to(ui, drafts, drafts.open.outer, drafts.open.roll)
        ui.say("Left that roll’s dice as they were.", undo=True)
        return
    drafts.discard()
    ui.go(Route.GAMES)
    ui.say("Discarded the draft.", undo=True)


def _draft(drafts: Drafts, current: CurrentTable) -> Draft:
    return drafts.open.copy() if drafts.open else drafts.fresh(current.game)


@contextmanager
def _editing(drafts: Drafts, current: CurrentTable) -> Iterator[Draft]:
    draft = _draft(drafts, current)
    yield draft
    if not fits(draft.form):  # It could not be read back.
        raise CounterpoolError("That cannot be left empty.")
    drafts.change(draft)


def _newer_version(library: Library, draft: Draft) -> Game | None:
    """The user's own game as it is now, if it has been changed since the draft was begun from it."""
    game = library.games.find(draft.before.id)
    return game if _is_an_edit(library, draft) and game != draft.before else None


def _version_id(game: Game) -> str:
    return id_of(write_game(game))


def _compared_with(library: Library, draft: Draft) -> Game:
    return _newer_version(library, draft) or draft.before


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


SCREEN = Screen(view, enter, address)
