"""Undo and Redo.

Undo retracts a step's facts, and takes its change out of the set-up or the draft as that now stands. Redo retracts
those retractions, and makes the change again.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from counterpool.app.runtime.parts import Part
from counterpool.app.runtime.routes import tab_of
from counterpool.app.runtime.ui import Ui
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.services.drafts import Drafts
from counterpool.app.services.settler import RollSettled, Settler
from counterpool.app.storage.library import Library
from counterpool.app.storage.writer import FactWriter
from counterpool.formats import tables
from counterpool.formats.entities import GAME
from counterpool.formats.ids import new_id
from counterpool.formats.records import MAX_STEP_FACTS, STEPS, MadeFact, Swap, UndoStep, read_draft
from counterpool.play.facts.entity import Entity
from counterpool.play.facts.fact import Changed, Fact, Retracted, roll_subject, subjects
from counterpool.play.table.undo import take_back
from counterpool.validation.errors import CounterpoolError
from counterpool.validation.fields import Data

STEPS_KEPT = 20
OVERTAKEN = "That has been changed since, and undoing it now would lose the newer work."
SHARED_SINCE = "That has gone to the live table since, so it cannot be undone. Change it back by hand."
UNCHANGED = Swap(None, None)


class UndoService(Part):
    def __init__(
        self, ui: Ui, library: Library, current: CurrentTable, writer: FactWriter, settler: Settler, drafts: Drafts
    ) -> None:
        self._ui = ui
        self._library = library
        self._current = current
        self._writer = writer
        self._drafts = drafts
        self._unsettled: set[str] = set()  # the subjects of the latest step, whose settlement belongs to it
        settler.listeners.append(self._add_settlement)

    @property
    def steps(self) -> tuple[UndoStep, ...]:
        return self._library.records.get(STEPS, STEPS.name) or ()

    @property
    def next_to_undo(self) -> UndoStep | None:
        return next((step for step in reversed(self.steps) if not step.is_undone), None)

    @property
    def next_to_redo(self) -> UndoStep | None:
        return next((step for step in reversed(self.steps) if step.is_undone), None)

    @contextmanager
    def step(self) -> Iterator[list[Fact]]:
        """Record one action as an undo step, if it says that it can be undone. Yields the facts that it makes."""
        ui, current = self._ui, self._current
        table, draft, entities = current.table, self._draft, dict(self._library.world.entities)
        outer, made = self._writer.made, list[Fact]()
        current.displaced, current.was_set = None, False
        self._writer.made = made
        try:
            yield made
        finally:
            self._writer.made = outer
        if current.displaced:
            table, current.displaced = current.displaced, None
            ui.say(f"{ui.toast.text} This set-up takes the place of the named terms that you had.".strip(), undo=True)
        if ui.toast.can_undo and not ui.toast.step:
            game = Swap(table.game.id, current.game.id)
            parts = Swap(tables.write_parts(table), tables.write_parts(current.table))
            if game.before != game.after or parts.before == parts.after or not current.was_set:
                parts = UNCHANGED
            drafts = UNCHANGED if draft == self._draft else Swap(draft, self._draft)
            facts = _made(made, entities)
            self._keep(UndoStep(new_id(8), ui.toast.text, facts, game, parts, drafts))

    def keep_facts(self, facts: list[Fact], before: dict[str, Entity]) -> None:
        """Make a step of work that took longer than one event, under the message that is on show."""
        if 0 < len(facts) <= MAX_STEP_FACTS:
            self._keep(UndoStep(new_id(8), self._ui.toast.text, _made(facts, before), UNCHANGED, UNCHANGED, UNCHANGED))

    def undo(self, step_id: str = "") -> UndoStep:
        """Take back the step of this id, or else the last."""
        done = [each for each in self.steps if step_id in ("", each.id) and not each.is_undone]
        if not done:
            raise CounterpoolError("There is nothing to undo.")
        step = done[-1]
        self._save(each for each in self.steps if each is not step)
        guarded = {made.subjects[0] for made in step.facts if made.is_guarded}
        if any(self._is_built_upon(entity_id, step) for entity_id in guarded):
            raise CounterpoolError(OVERTAKEN)
        retractions = self._reverse(step.facts, step.game, step.parts, step.draft)
        self._save([*self.steps, step._replace(is_undone=True, retractions=retractions)])
        if self._ui.opened in guarded:
            self._ui.go(tab_of(self._ui.route))
        return step

    def redo(self) -> UndoStep:
        """Do again the step that was last undone."""
        if (step := self.next_to_redo) is None:
            raise CounterpoolError("There is nothing to redo.")
        self._save(each for each in self.steps if each.id != step.id)
        self._reverse(
            step.retractions, *(Swap(swap.after, swap.before) for swap in (step.game, step.parts, step.draft))
        )
        self._save([*self.steps, step._replace(is_undone=False, retractions=())])
        return step

    def _keep(self, step: UndoStep) -> None:
        self._save([*(each for each in self.steps if not each.is_undone), step])
        self._unsettled = {subject for made in step.facts for subject in made.subjects}
        self._ui.toast = self._ui.toast._replace(step=step.id)

    def _save(self, steps: Iterable[UndoStep]) -> None:
        self._library.records.put(STEPS, STEPS.name, tuple(steps)[-STEPS_KEPT:])

    def _add_settlement(self, settled: RollSettled) -> None:
        subject = roll_subject(settled.entry.roll.id)
        if subject in self._unsettled and (step := self.next_to_undo):
            self._unsettled.remove(subject)
            longer = step._replace(facts=(*step.facts, *_made(settled.facts, self._library.world.entities)))
            self._save(longer if each.id == step.id else each for each in self.steps)

    def _reverse(self, facts: tuple[MadeFact, ...], game: Swap, parts: Swap, draft: Swap) -> tuple[MadeFact, ...]:
        """Retract some facts and swap the table and the draft back. Gives the retractions."""
        self._unsettled = set()
        if any(0 < made.clock < self._library.entities.raw(made.subjects[0]).restated for made in facts):
            raise CounterpoolError(SHARED_SINCE)
        retractions = [self._writer.record(Retracted(made.fact, made.subjects)) for made in facts]
        took_table, took_draft = self._take_back_table(game, parts), self._take_back_draft(draft)
        if not (facts or took_table or took_draft):
            raise CounterpoolError(OVERTAKEN)
        return _made(retractions, {})

    def _is_built_upon(self, entity_id: str, step: UndoStep) -> bool:
        """Whether an entity that a step made has been changed since, or has had other entities made for it."""
        own_facts, entities = {made.fact for made in step.facts}, self._library.entities

        def is_later_work(entity: Entity) -> bool:
            return entity.changed is not None and entity.changed.id not in own_facts

        def is_made_for_it(entity: Entity) -> bool:
            return entity_id in (GAME.key(str(entity.value("game"))), entity.value("campaign"), entity.value("scene"))

        made_for_it = [entity for _, entity in entities.all_raw() if is_made_for_it(entity)]
        return any(map(is_later_work, [entities.raw(entity_id), *made_for_it]))

    @property
    def _draft(self) -> Data | None:
        return self._drafts.open_as_data

    def _take_back_table(self, game: Swap, parts: Swap) -> bool:
        current = self._current
        if game.before != game.after:
            earlier_game = self._library.games.find(game.before)
            earlier = current.saved_as(game.before) or (current.saved_for(earlier_game) if earlier_game else None)
            if current.game.id != game.after or earlier is None:
                return False
        else:
            table = current.table if current.game.id == game.after else current.saved_as(str(game.after))
            if parts == UNCHANGED or table is None:
                return False
            earlier = tables.taken_back(table, parts.before, parts.after)
            if tables.write_parts(earlier) == tables.write_parts(table):
                return False
        current.set(earlier)
        return True

    def _take_back_draft(self, swap: Swap) -> bool:
        if swap == UNCHANGED:
            return False
        if swap.after is None:  # The step saved or discarded it.
            self._drafts.begin(read_draft(swap.before))
            return True
        self._drafts.resume()
        now = self._draft
        is_one_draft = all(draft and draft.get("before") == swap.after.get("before") for draft in (swap.before, now))
        if not (now == swap.after or is_one_draft):
            return False
        earlier = take_back(swap.before, swap.after, now)
        if earlier is None:
            self._drafts.discard()
        else:
            self._drafts.change(read_draft(earlier))
        return bool(earlier != now)


def _made(facts: Iterable[Fact], before: dict[str, Entity]) -> tuple[MadeFact, ...]:
    def is_guarded(fact: Fact) -> bool:
        """Whether later work would depend on a fact: it made its entity, or marked a sheet's replies as heard."""
        if not isinstance(payload := fact.payload, Changed):
            return False
        return not before.get(payload.entity, Entity()).exists or any(edit.path == "heard" for edit in payload.edits)

    return tuple(MadeFact(fact.id, subjects(fact.payload), is_guarded(fact), fact.clock) for fact in facts)
