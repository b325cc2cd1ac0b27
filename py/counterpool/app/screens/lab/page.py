"""The lab's form: the question, its set-ups and its options."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.rendering import View
from counterpool.app.screens.lab import answers, bench
from counterpool.app.screens.parts.choices import game_names
from counterpool.app.state import App, Screen
from counterpool.lab import compare, heat, longrun
from counterpool.lab.query import FIRST, OTHERS, Query, Question
from counterpool.play.setup import Setup
from counterpool.rules import checks
from counterpool.rules.errors import CounterpoolError, FieldError
from counterpool.rules.pools import OPPOSITION, Pool
from counterpool.words.findings.answers import Control
from counterpool.words.findings.questions import TOPICS


class Slot(NamedTuple):
    id: str
    letter: str
    game_id: str
    sizes: list[tuple[Pool, int]]
    bonus: int | None  # None where the question has a field of its own for it
    can_remove: bool


@dataclass(frozen=True)
class LabView(View):
    template = "screens/lab/page.html"
    is_wide: bool
    questions: dict[Question, str]
    question: Question
    games: dict[str, str]
    slots: list[Slot]
    controls: list[Control]
    party: bool | None  # None where there is no such choice
    is_comparison: bool
    can_add: bool
    exact: bool
    answer: answers.Shown


def view(app: App) -> LabView:
    query, memory = bench.current(app), bench.note(app)
    controls: list[Control] = []
    varied: list[str] = []
    with suppress(CounterpoolError):  # The work fails the same way, and its message is the one shown.
        controls, varied = TOPICS[query.question].controls(query), _varied(query)

    def slot(key: str, setup: Setup) -> Slot:
        sizes = [(pool, setup.sizes[pool.id]) for pool in setup.game.pools if pool.id not in varied]
        bonus = None if query.question is Question.DIFFICULTY else setup.bonus
        return Slot(key, key.upper(), setup.game.id, sizes, bonus, can_remove=key != FIRST)

    has_party = query.question is Question.DIFFICULTY and app.library.character_ids(query.game)
    return LabView(
        is_wide=app.device.wide,
        questions={question: topic.title for question, topic in TOPICS.items()},
        question=query.question,
        games=game_names([*app.library.all_games(), *(setup.game for setup in query.setups.values())]),
        slots=[slot(key, setup) for key, setup in query.setups.items()],
        controls=controls,
        party=memory.party if has_party else None,
        is_comparison=query.question is Question.COMPARE,
        can_add=len(query.others) < len(OTHERS),
        exact=memory.exact,
        answer=answers.shown(app),
    )


def _varied(query: Query) -> list[str]:
    """The pools whose sizes the question itself runs through."""
    if query.question is Question.HEAT:
        chosen = heat.options(query)
        return [chosen.across.value, chosen.down.value]
    if query.question is Question.LONG_RUN:
        return [longrun.pushed_pool(query.game).id]
    if query.question is Question.DIFFICULTY:
        return [pool.id for pool in query.game.side(OPPOSITION)]
    return []


@action
def question(app: App, value: Question) -> None:
    bench.ask(app, bench.asked_instead(app, value))


@action
def param(app: App, param: str, value: str) -> None:
    query = bench.current(app)
    try:
        bench.ask(app, replace(query, params={**query.params, param: value}))
    except FieldError as error:
        labels = {control.key: control.label for control in TOPICS[query.question].controls(query)}
        raise CounterpoolError(f"{labels.get(param, param)}: {error.cause}") from None


@action
def game(app: App, slot: str, value: str) -> None:
    setup = Setup.starting(app.library.rules(app.library.need(value)))
    bench.ask(app, replace(_with(app, slot, setup), params={}), is_other_dice=slot == FIRST)


@action
def size(app: App, slot: str, pool: str, value: str) -> None:
    setup = _setup(app, slot)
    chosen = setup.game.pool(pool)
    bench.ask(app, _with(app, slot, setup.with_dice({chosen.id: checks.whole(value, chosen.name)})))


@action
def bonus(app: App, slot: str, value: str) -> None:
    bench.ask(app, _with(app, slot, replace(_setup(app, slot), bonus=checks.bonus(value or 0))))


@action
def add(app: App) -> None:
    query = bench.current(app)
    if free := [slot for slot in OTHERS if slot not in query.others]:
        last = list(query.setups.values())[-1]
        bench.ask(app, _with(app, free[0], compare.one_more_each(last)))


@action
def remove(app: App, slot: str) -> None:
    query = bench.current(app)
    bench.ask(app, replace(query, others={key: setup for key, setup in query.others.items() if key != slot}))


@action
def exact(app: App, value: bool) -> None:
    bench.keep(app, bench.note(app)._replace(exact=value))


@action
def party(app: App, value: bool) -> None:
    bench.keep(app, bench.note(app)._replace(party=value))


def _setup(app: App, slot: str) -> Setup:
    setups = bench.current(app).setups
    return setups[checks.choice(slot, "set-up", setups)]


def _with(app: App, slot: str, setup: Setup) -> Query:
    query = bench.current(app)
    return replace(query, setup=setup) if slot == FIRST else replace(query, others={**query.others, slot: setup})


SCREEN = Screen(view, bench.enter, bench.address)
