"""Reading the roll log: a page at a time from the newest back, or all the rolls of one scene or request."""

from collections.abc import Callable, Iterable
from itertools import chain
from typing import NamedTuple

from counterpool.app.runtime.jobs import Task
from counterpool.app.storage.database import PAGE
from counterpool.app.storage.store import Store
from counterpool.chances.work import Progress
from counterpool.formats.facts import REFUSED, SUSPECT, FactRow, data_in, facts_in, subject_at
from counterpool.formats.witnessing import MayWitness, Witnessed, read_witnessing
from counterpool.play.campaign.log_entry import LogEntry, fold_entry
from counterpool.play.campaign.permissions import suspects_heading, witness_heading
from counterpool.play.facts.fact import Fact, heading, roll_in, roll_subject
from counterpool.play.table.witness import Trust

FIRST_PAGE = 32  # Most who ask want only the latest few.
GROUPS_REMEMBERED = 4


class Scanned(NamedTuple):
    total: int  # rolls in the whole log
    unreadable: int  # among those passed on the way


class Logbook:
    """Reads rolls from storage, singly or by group.

    A group is a scene or a request. The last few that were read are kept, and only their changes are read again.
    """

    def __init__(self, store: Store, may_witness: MayWitness) -> None:
        self._may_witness = may_witness
        self._store = store
        self._database = store.database
        self._groups: dict[str, dict[str, LogEntry]] = {}
        self._changed = store.ledger.watch_for_changed_rolls()

    def in_memory(self, roll_id: str) -> LogEntry | None:
        """The entry of a roll that is in memory, because it was made, shown or recalled here, or is still owed for."""
        return self._store.ledger.entry(roll_id)

    def recall(self, roll_id: str) -> Task[LogEntry | None]:
        """Bring a roll into memory, where it is then kept up to date."""
        subject, ledger = roll_subject(roll_id), self._store.ledger
        if not ledger.has_all_of(roll_id):
            ledger.recall(subject, (yield from self._database.rows_about([subject]))[subject])
        return ledger.entry(roll_id)

    def scan(
        self,
        visit: Callable[[str, LogEntry], bool | None],
        before: str = "",
        worth_reading: Callable[[list[FactRow]], bool] = bool,
        *,
        most: int | None = None,
        visit_unshown: Callable[[str, str], bool] | None = None,
    ) -> Task[Scanned]:
        """Visit each roll with its place, saved or not, until `visit` gives True or `most` have been passed.

        `visit_unshown` is for those that a witness was asked for, and whose dice never came.
        """
        database = self._database
        unsaved = {row["place"] for row in database.unsaved.rows.values() if row["place"]}
        _, total = yield from database.counts()
        total += len(unsaved)
        waiting = {place for place in unsaved if not before or place < before}
        visited: set[str] = set()
        unreadable, page = 0, FIRST_PAGE
        while True:
            stored = yield from database.places_before(before, page)
            before = stored[-1] if len(stored) == page else ""
            page = PAGE
            total -= len(unsaved.intersection(stored))
            due = {place for place in waiting if place >= before}
            waiting -= due
            places = sorted(due.union(stored), reverse=True)
            histories = yield from database.rows_about(map(subject_at, places))
            for place in places:
                subject = subject_at(place)
                if subject not in visited and worth_reading(histories[subject]):
                    entry = self._fold(histories[subject])
                    if entry is None and has_no_dice(histories[subject]):
                        total -= 1
                        if visit_unshown and visit_unshown(place, roll_in(subject)):
                            return Scanned(total, unreadable)
                    elif entry is None:
                        unreadable += 1
                    elif entry.is_undone:
                        total -= 1
                    elif visit(place, entry):
                        return Scanned(total, unreadable)
                visited.add(subject)
                yield Progress(len(visited) / max(total, len(visited)))
            if not before or (most is not None and len(visited) >= most):
                return Scanned(total, unreadable)

    def entries(self, roll_ids: Iterable[str]) -> Task[dict[str, LogEntry]]:
        """Read those of these rolls that are here."""
        wanted = list(map(roll_subject, roll_ids))
        histories = (yield from self._database.rows_about(wanted)) if wanted else {}
        found = {}
        for number, rows in enumerate(histories.values()):
            if entry := self._fold(rows):
                found[entry.roll.id] = entry
            yield Progress(number / len(histories))
        return found

    def group(self, group_id: str) -> Task[dict[str, LogEntry]]:
        """Read a group's rolls, by id."""
        while (found := self.group_if_current(group_id)) is None:
            if group_id in self._groups:
                changed = list(self._changed)
                for roll_id in changed:
                    yield from self.recall(roll_id)
            else:
                yield from self._read_group(group_id)
        return found

    def replies_to(self, request_id: str) -> Task[list[LogEntry]]:
        """Read the rolls that answer a challenge and are not struck out."""
        return [entry for entry in (yield from self.group(request_id)).values() if not entry.is_struck]

    def group_if_current(self, group_id: str) -> dict[str, LogEntry] | None:
        """A group's rolls, if they can be had without asking storage."""
        if len(self._changed) > PAGE or not self._groups:
            self._groups.clear()
            self._changed.clear()
        for roll_id in list(filter(self._store.ledger.has_all_of, self._changed)):
            self._changed.remove(roll_id)
            if (entry := self.in_memory(roll_id)) and entry.roll.context.group in self._groups:
                self._groups[entry.roll.context.group][roll_id] = entry
            for group in () if entry else self._groups.values():
                group.pop(roll_id, None)
        return None if self._changed else self._groups.get(group_id)

    def group_as_last_read(self, group_id: str) -> dict[str, LogEntry] | None:
        self.group_if_current(group_id)
        return self._groups.get(group_id)

    def _read_group(self, group_id: str) -> Task[None]:
        changed_meanwhile = self._store.ledger.watch_for_changed_rolls()
        try:
            by_heading = yield from self._database.rows_about([heading(group_id)])
            found = yield from self.entries(roll_in(row["about"][0]) for row in by_heading[heading(group_id)])
        finally:
            self._store.ledger.stop_watching(changed_meanwhile)
        self._groups = dict([*self._groups.items(), (group_id, found)][-GROUPS_REMEMBERED:])
        self._changed |= changed_meanwhile

    def witnessing(self, roll_ids: Iterable[str]) -> Task[dict[str, Witnessed]]:
        """Read how far each of these rolls can be trusted."""
        subjects = {roll_id: (roll_subject(roll_id), witness_heading(roll_id)) for roll_id in roll_ids}
        rows = (yield from self._database.rows_about(chain.from_iterable(subjects.values()))) if subjects else {}
        found = {}
        for roll_id, (own, witnessed) in subjects.items():
            found[roll_id] = self.witnessing_in(roll_id, rows[own] + rows[witnessed])
            yield None
        return found

    def witnessing_in(self, roll_id: str, rows: list[FactRow]) -> Witnessed:
        return read_witnessing(roll_id, rows, self._store.records.find_rules, self._may_witness)

    def suspects(self, campaign_id: str) -> Task[dict[str, Trust]]:
        """Read the rolls of a live table that were never shown, were answered late, or are not as witnessed."""
        subject = suspects_heading(campaign_id)
        noted = list({roll_in(row["about"][0]) for row in (yield from self._database.rows_about([subject]))[subject]})
        found: dict[str, Trust] = {}
        for start in range(0, len(noted), PAGE):
            witnessed = yield from self.witnessing(noted[start : start + PAGE])
            found |= {roll_id: each.trust for roll_id, each in witnessed.items() if each.is_suspect}
        return found

    def facts_about(self, subject: str, *, but_marks: bool = False) -> Task[list[Fact]]:
        """Read an entity's or a roll's facts. A sheet's marks are most of its facts, and may be left unread."""
        rows = yield from self._database.rows_about([subject])
        facts = []
        for row in rows[subject]:
            data = data_in(row)
            if not (but_marks and isinstance(data, dict) and data.get("kind") == "marked"):
                facts += facts_in([row], self._store.records.find_rules)
            yield None
        return facts

    def _fold(self, rows: list[FactRow]) -> LogEntry | None:
        return fold_entry(facts_in(rows, self._store.records.find_rules))


def has_no_dice(rows: list[FactRow]) -> bool:
    """Whether a place in the log is that of a roll which was never shown, or which has ceased to count."""
    kinds = {data.get("kind") if isinstance(data, dict) else "rolled" for data in map(data_in, rows)}
    return "rolled" not in kinds and not kinds.isdisjoint([SUSPECT, REFUSED])
