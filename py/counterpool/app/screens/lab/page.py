"""The lab's form: the question, its set-ups and its options."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.ui import Screen, Ui
from counterpool.app.screens.components import lab_answers, lab_query, notation_fields
from counterpool.app.screens.components.choices import game_names
from counterpool.app.screens.components.share_payload import SharePayload
from counterpool.app.screens.lab import export
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.storage.library import Library
from counterpool.lab import difficulty, heat, longrun, seeding, varying
from counterpool.lab.query import FIRST, OTHERS, Query, Question, checked_target
from counterpool.play.table.derive import notation_setup
from counterpool.play.table.setup import Setup
from counterpool.rules.again import can_be_taken_for_the_player
from counterpool.rules.game import Game, checked
from counterpool.rules.pools import SIDES, Parameter
from counterpool.rules.talents import Talent
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError, FieldError
from counterpool.words.findings.answers import Control
from counterpool.words.findings.questions import TOPICS, controls_for
from counterpool.words.setups import second_throw_name, setup_line
from counterpool.words.talents import effect_words

NOTATION = ":"  # in the list of games, where no game can have it as an id
USUAL_NOTATION = "2d6"
ROW_LETTERS = 22  # of names that fit one row on a phone. With more, each side has its own.


class SetupSlot(NamedTuple):
    id: str
    letter: str
    game_id: str
    rolls: dict[str, str]  # to choose among, where some named roll has its own dice or effects
    roll_id: str
    rows: list[list[tuple[Parameter, int]]]
    bonus: int | None  # None where the game has none, or the question has a field of its own for it
    talents: list[str]
    again_name: str  # of a second throw that can always be taken
    again: bool
    notation: notation_fields.NotationField | None
    can_remove: bool


@dataclass(frozen=True)
class LabView(View):
    template = "screens/lab/page.html"
    is_wide: bool
    questions: dict[Question, str]
    question: Question
    games: dict[str, str]
    slots: list[SetupSlot]
    controls: list[Control]
    party: bool | None  # None where there is no such choice
    is_comparison: bool
    can_add: bool
    target: int | str | None  # None where no set-up needs one
    exact: bool
    answer: lab_answers.ShownAnswer
    asked: str
    shareable: SharePayload | None


def view(ui: Ui, library: Library, current: CurrentTable) -> LabView:
    query, memory = lab_query.current_query(ui, library, current), lab_query.note(library)
    controls: list[Control] = []
    varied: list[str] = []
    with suppress(CounterpoolError):  # The work fails the same way, and its message is the one shown.
        controls, varied = controls_for(query), _varied(query)
    setups = query.setups
    games = game_names([*library.games.all(), *(setup.game for setup in setups.values() if not setup.is_notation)])
    if query.question is Question.COMPARE or query.setup.is_notation:
        games[NOTATION] = "Dice notation"
    has_party = query.question is Question.DIFFICULTY and library.characters(query.setup.rules.game)
    return LabView(
        is_wide=ui.device.wide,
        questions={question: topic.title for question, topic in TOPICS.items()},
        question=query.question,
        games=games,
        slots=[_slot(ui, library, current, query, key, varied) for key in setups],
        controls=controls,
        party=memory.party if has_party else None,
        is_comparison=query.question is Question.COMPARE,
        can_add=len(query.others) < len(OTHERS),
        target=_shown_target(query),
        exact=memory.exact,
        answer=lab_answers.shown(ui, library, current),
        asked=f"{len(setups)} set-ups" if len(setups) > 1 else setup_line(query.setup),
        shareable=export.ready(ui, library, current),
    )


def _slot(ui: Ui, library: Library, current: CurrentTable, query: Query, key: str, varied: list[str]) -> SetupSlot:
    setup = query.setups[key]
    game = setup.game
    sizes = [(parameter, setup.sizes[parameter.id]) for parameter in game.parameters if parameter.id not in varied]
    by_side = [[(parameter, size) for parameter, size in sizes if parameter.side == side] for side in SIDES]
    is_the_rollers = key == FIRST and ui.memory(lab_query.LabState).is_from_table
    named = lab_query.rollers_talents(library, current, query) if is_the_rollers else ()
    needs_two_rows = sum(len(parameter.name) for parameter, _ in sizes) > ROW_LETTERS
    names = {talent._replace(name=""): f"{talent.name}: " for talent in reversed(named) if talent.name}
    return SetupSlot(
        id=key,
        letter=key.upper(),
        game_id=NOTATION if setup.is_notation else game.id,
        rolls=_rolls(setup.rules.game.basic),
        roll_id=game.roll_id,
        rows=list(filter(None, by_side)) if needs_two_rows else [sizes],
        bonus=setup.bonus if game.has_margin and query.question is not Question.DIFFICULTY else None,
        talents=[names.get(talent, "") + effect_words(talent, game) for talent in _talents(query, key)],
        again_name=second_throw_name(game) if can_be_taken_for_the_player(game) else "",
        again=setup.again,
        notation=notation_fields.box(ui, f"lab {key}", setup.notation.id) if setup.notation else None,
        can_remove=key != FIRST,
    )


def _rolls(game: Game) -> dict[str, str]:
    named = {roll.id: roll.name for roll in game.sheet.rolls if game.for_roll(roll.id).roll_id}
    return {"": "Basic roll"} | named if named else {}


def _shown_target(query: Query) -> int | str | None:
    if not any(setup.notation and not setup.notation.test for setup in query.setups.values()):
        return None
    return "" if query.target is None else query.target


def _talents(query: Query, slot: str) -> tuple[Talent, ...]:
    return query.talents if slot == FIRST else query.others[slot].talents


def _varied(query: Query) -> list[str]:
    """The pools and numbers that the question itself runs through."""
    if query.question is Question.HEAT:
        return [axis.parameter.id for axis in heat.axes_of(query)]
    if query.question is Question.LONG_RUN:
        return [longrun.pushed_pool(query.game).id]
    if query.question is Question.DIFFICULTY:
        return [parameter.id for parameter in difficulty.replaced(query.game, difficulty.sought(query))]
    return []


@action
def question(ui: Ui, library: Library, current: CurrentTable, value: Question) -> None:
    lab_query.ask(ui, library, current, lab_query.asked_instead(ui, library, current, value))


@action
def param(ui: Ui, library: Library, current: CurrentTable, param: str, value: str) -> None:
    query = lab_query.current_query(ui, library, current)
    # Where an axis starts may not suit another pool or number.
    stale = [f"{axis}0" for axis in heat.AXES if param in heat.AXES and query.game.numbers]
    kept = {key: text for key, text in query.params.items() if key not in stale}
    try:
        lab_query.ask(ui, library, current, replace(query, params={**kept, param: value}))
    except FieldError as error:
        labels = {control.key: control.label for control in controls_for(query)}
        raise CounterpoolError(f"{labels.get(param, param)}: {error.cause}") from None


@action
def game(ui: Ui, library: Library, current: CurrentTable, slot: str, value: str) -> None:
    if value == NOTATION:
        setup = notation_setup(USUAL_NOTATION)
    else:
        setup = Setup.starting(current.rules_for(_listed_game(ui, library, current, value)))
    _start_from(ui, library, current, slot, setup)


@action
def named_roll(ui: Ui, library: Library, current: CurrentTable, slot: str, value: str) -> None:
    rules = _setup(ui, library, current, slot).rules
    _start_from(ui, library, current, slot, Setup.starting(rules._replace(game=rules.game.for_roll(value))))


def _start_from(ui: Ui, library: Library, current: CurrentTable, slot: str, setup: Setup) -> None:
    query = _with(ui, library, current, slot, setup)
    if slot == FIRST:
        query = replace(query, params={}, included=())
    lab_query.ask(ui, library, current, query, is_other_dice=slot == FIRST)


@action
def size(ui: Ui, library: Library, current: CurrentTable, slot: str, pool: str, value: str) -> None:
    setup = _setup(ui, library, current, slot)
    parameter = setup.game.parameter(pool)
    resized = setup.with_dice({parameter.id: checked(parameter, value)})
    lab_query.ask(ui, library, current, _with(ui, library, current, slot, resized))


@action
def bonus(ui: Ui, library: Library, current: CurrentTable, slot: str, value: str) -> None:
    setup = _setup(ui, library, current, slot)
    changed = replace(setup, bonus=setup.game.check_bonus(value or 0))
    lab_query.ask(ui, library, current, _with(ui, library, current, slot, changed))


@action
def again(ui: Ui, library: Library, current: CurrentTable, slot: str, value: bool) -> None:
    changed = replace(_setup(ui, library, current, slot), again=value).checked()
    lab_query.ask(ui, library, current, _with(ui, library, current, slot, changed))


@action
def drop_talent(ui: Ui, library: Library, current: CurrentTable, slot: str, place: int) -> None:
    query, setup = lab_query.current_query(ui, library, current), _setup(ui, library, current, slot)
    for talent in _talents(query, slot)[place : place + 1]:
        if slot == FIRST:
            changed = seeding.without_talent(query, talent)
        else:
            changed = _with(ui, library, current, slot, varying.without(setup, talent))
        lab_query.ask(ui, library, current, changed)


@action
def notation(ui: Ui, library: Library, current: CurrentTable, slot: str, value: str) -> None:
    if (setup := _setup(ui, library, current, slot)).is_notation:
        typed = notation_fields.type_in(ui, f"lab {slot}", value, setup.rules.id)
        lab_query.ask(ui, library, current, _with(ui, library, current, slot, notation_setup(typed.in_force)))


@action
def target(ui: Ui, library: Library, current: CurrentTable, value: str) -> None:
    total = checked_target(value) if value.strip() else None
    lab_query.ask(ui, library, current, replace(lab_query.current_query(ui, library, current), target=total))


@action
def add(ui: Ui, library: Library, current: CurrentTable) -> None:
    query = lab_query.current_query(ui, library, current)
    if free := [slot for slot in OTHERS if slot not in query.others]:
        last = list(query.setups.values())[-1]
        lab_query.ask(ui, library, current, _with(ui, library, current, free[0], varying.one_more_each(last)))


@action
def remove(ui: Ui, library: Library, current: CurrentTable, slot: str) -> None:
    query = lab_query.current_query(ui, library, current)
    others = {key: setup for key, setup in query.others.items() if key != slot}
    lab_query.ask(ui, library, current, replace(query, others=others))


@action
def exact(library: Library, value: bool) -> None:
    lab_query.keep(library, lab_query.note(library)._replace(exact=value))


@action
def party(library: Library, value: bool) -> None:
    lab_query.keep(library, lab_query.note(library)._replace(party=value))


def _listed_game(ui: Ui, library: Library, current: CurrentTable, game_id: str) -> Game:
    """A game from the form's list, which may be a draft or a link's, and so be only in the question."""
    setups = lab_query.current_query(ui, library, current).setups.values()
    in_question = {setup.rules.game.id: setup.rules.game.basic for setup in setups if not setup.is_notation}
    return in_question.get(game_id) or library.games.need(game_id)


def _setup(ui: Ui, library: Library, current: CurrentTable, slot: str) -> Setup:
    setups = lab_query.current_query(ui, library, current).setups
    return setups[checks.choice(slot, "set-up", setups)]


def _with(ui: Ui, library: Library, current: CurrentTable, slot: str, setup: Setup) -> Query:
    query = lab_query.current_query(ui, library, current)
    return replace(query, setup=setup) if slot == FIRST else replace(query, others={**query.others, slot: setup})


SCREEN = Screen(view, lab_query.enter, lab_query.address)
