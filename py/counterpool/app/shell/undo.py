"""Undo. A step's facts are retracted, and its change is taken out of the set-up or the draft as that now stands."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.effects import Effect
from counterpool.app.runtime.routes import tab_of
from counterpool.app.state import App
from counterpool.formats import tables
from counterpool.formats.drafting.draft import Draft
from counterpool.formats.entities import CAMPAIGN, GAME
from counterpool.formats.ids import new_id
from counterpool.formats.records import DRAFT, STEPS, Made, Swap, UndoStep
from counterpool.play.facts.entity import Entity
from counterpool.play.facts.fact import Changed, Fact, Retracted, subjects
from counterpool.play.table.parts import Table
from counterpool.play.table.undo import take_back
from counterpool.validation.errors import CounterpoolError
from counterpool.validation.fields import Data

STEPS_KEPT = 20
OVERTAKEN = "That has been changed since, and undoing it now would lose the newer work."
UNCHANGED = Swap(None, None)


class _Before(NamedTuple):
    table: Table
    draft: Data | None
    entities: dict[str, Entity]


@contextmanager
def noting_step(app: App) -> Iterator[None]:
    """Watch one action, and keep it as a step if it says that it can be undone."""
    before = _Before(app.table, _draft(app), dict(app.ledger.world.entities))
    app.ledger.made = []
    app.hand.displaced, app.hand.was_set = None, False
    yield
    if app.hand.displaced:
        before = before._replace(table=app.hand.displaced)
        app.say(f"{app.toast.text} This set-up takes the place of the named terms that you had.".strip(), undo=True)
    if app.toast.can_undo:
        step = _step(app, before)
        app.device_records.put(STEPS, STEPS.name, (*_steps(app), step)[-STEPS_KEPT:])
        app.toast = app.toast._replace(step=step.id)
    if app.ledger.made:
        _count_work(app)


@action
def undo(app: App, step: str = "") -> None:
    """Take back the step of this id, or else the last."""
    steps = _steps(app)
    chosen = next((each for each in reversed(steps) if step in ("", each.id)), None)
    if chosen is None:
        raise CounterpoolError("There is nothing to undo.")
    app.device_records.put(STEPS, STEPS.name, tuple(each for each in steps if each is not chosen))
    created = {made.subjects[0] for made in chosen.facts if made.created}
    if any(_is_built_upon(app, entity_id, chosen) for entity_id in created):
        raise CounterpoolError(OVERTAKEN)

    took_table, took_draft = _take_back_table(app, chosen), _take_back_draft(app, chosen.draft)
    if not (chosen.facts or took_table or took_draft):
        raise CounterpoolError(OVERTAKEN)
    for made in chosen.facts:
        app.ledger.record(Retracted(made.fact, made.subjects))
    if app.opened in created:
        app.go(tab_of(app.route))
    app.say(f"Undone: {chosen.label}")


def _is_built_upon(app: App, entity_id: str, step: UndoStep) -> bool:
    """Whether something that a step made has been changed since or has had things made for it."""
    own_facts = {made.fact for made in step.facts}

    def is_later_work(entity: Entity) -> bool:
        return entity.changed is not None and entity.changed.id not in own_facts

    def is_made_for_it(entity: Entity) -> bool:
        return entity_id in (GAME.key(str(entity.value("game"))), entity.value("campaign"), entity.value("scene"))

    made_for_it = [entity for _, entity in app.entities.all_raw() if is_made_for_it(entity)]
    return any(map(is_later_work, [app.entities.raw(entity_id), *made_for_it]))


def _steps(app: App) -> tuple[UndoStep, ...]:
    return app.device_records.get(STEPS, STEPS.name) or ()


def _draft(app: App) -> Data | None:
    return app.device_records.records.get(DRAFT.name, {}).get("data")


def _step(app: App, before: _Before) -> UndoStep:
    def made(fact: Fact) -> Made:
        # A game's first campaign is there without being made, and so has no making to be taken away.
        is_making = isinstance(fact.payload, Changed) and not fact.payload.entity.startswith(CAMPAIGN.key(""))
        about = subjects(fact.payload)
        return Made(fact.id, about, created=is_making and not before.entities.get(about[0], Entity()).exists)

    game = Swap(before.table.game.id, app.game.id)
    parts = Swap(tables.write_parts(before.table), tables.write_parts(app.table))
    if game.before != game.after or parts.before == parts.after or not app.hand.was_set:
        parts = UNCHANGED
    draft = UNCHANGED if before.draft == _draft(app) else Swap(before.draft, _draft(app))
    return UndoStep(new_id(8), app.toast.text, tuple(map(made, app.ledger.made)), game, parts, draft)


def _take_back_table(app: App, step: UndoStep) -> bool:
    if step.game.before != step.game.after:
        return app.game.id == step.game.after and app.hand.return_to(step.game.before)
    if step.parts == UNCHANGED:
        return False
    table = app.table if app.game.id == step.game.after else app.hand.saved_as(step.game.after)
    if table is None:
        return False
    earlier = tables.taken_back(table, step.parts.before, step.parts.after)
    if tables.write_parts(earlier) == tables.write_parts(table):
        return False
    app.set_table(earlier)
    return True


def _take_back_draft(app: App, swap: Swap) -> bool:
    now = _draft(app)
    drafts = (swap.before, swap.after, now)
    is_one_draft = all(draft and draft.get("before") == swap.after.get("before") for draft in drafts if swap.after)
    if swap == UNCHANGED or not (now == swap.after or (swap.after and is_one_draft)):
        return False
    earlier = take_back(*drafts)
    if earlier is None:
        app.device_records.write(DRAFT.name, None)
    else:
        app.device_records.put(DRAFT, DRAFT.name, Draft.from_data(earlier))
    return bool(earlier != now)


def _count_work(app: App) -> None:
    """Note more work that no backup holds, and ask the browser to treat storage as precious."""
    app.remember(app.recent._replace(unsaved_steps=app.recent.unsaved_steps + 1))
    if not app.device.persistent and not app.device.embedded:
        app.effects.add(Effect.PERSIST)
