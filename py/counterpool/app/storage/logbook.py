"""The roll log, read a page at a time from the newest back."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from counterpool.app.runtime.jobs import Task
from counterpool.app.storage.database import PAGE
from counterpool.app.storage.store import Store
from counterpool.chances.work import Progress
from counterpool.formats.facts import FactRow, data_in, facts_in, subject_at
from counterpool.play.campaign.log_entry import LogEntry, fold_entry
from counterpool.play.facts.fact import Fact, roll_in, roll_subject, scene_heading

FIRST_PAGE = 32  # Most who ask want only the latest few.


class Scanned(NamedTuple):
    total: int  # rolls in the whole log
    unreadable: int  # among those passed on the way


def scan(
    store: Store,
    visit: Callable[[str, LogEntry], bool | None],
    before: str = "",
    worth_reading: Callable[[list[FactRow]], bool] = bool,
    *,
    most: int | None = None,
) -> Task[Scanned]:
    """Visit each roll with its place, saved or not, until `visit` gives True or `most` have been passed."""
    database = store.database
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
                entry = fold_entry(facts_in(histories[subject], store.device_records.find_rules))
                if entry is None:
                    unreadable += 1
                elif visit(place, entry):
                    return Scanned(total, unreadable)
            visited.add(subject)
            yield Progress(len(visited) / max(total, len(visited)))
        if not before or (most is not None and len(visited) >= most):
            return Scanned(total, unreadable)


def entries(store: Store, roll_ids: Iterable[str]) -> Task[dict[str, LogEntry]]:
    """Those of these rolls that are here."""
    histories = yield from store.database.rows_about(map(roll_subject, roll_ids))
    found = {}
    for rows in histories.values():
        if entry := fold_entry(facts_in(rows, store.device_records.find_rules)):
            found[entry.roll.id] = entry
        yield None
    return found


@dataclass
class SceneRolls:
    """One scene's rolls as they were last read. Reading again folds only those that have new facts."""

    scene: str = ""
    entries: dict[str, LogEntry] = field(default_factory=dict)
    _facts: dict[str, int] = field(default_factory=dict)  # how many each roll had

    def read(self, store: Store, scene_id: str) -> Task[dict[str, LogEntry]]:
        heading = scene_heading(scene_id)
        filed = yield from store.database.rows_about([heading])
        histories = yield from store.database.rows_about(row["about"][0] for row in filed[heading])
        known, counts = (self.entries, self._facts) if scene_id == self.scene else ({}, {})
        found = {}
        for number, (subject, rows) in enumerate(histories.items()):
            roll_id = roll_in(subject)
            if counts.get(subject) == len(rows) and roll_id in known:
                found[roll_id] = known[roll_id]
                continue
            if entry := fold_entry(facts_in(rows, store.device_records.find_rules)):
                found[roll_id] = entry
            yield Progress(number / len(histories))
        self.scene, self.entries = scene_id, dict(sorted(found.items()))
        self._facts = {subject: len(rows) for subject, rows in histories.items()}
        return self.entries


def facts_about(store: Store, entity_id: str, *, but_marks: bool = False) -> Task[list[Fact]]:
    """A sheet's marks are most of its facts, and may be left unread."""
    rows = yield from store.database.rows_about([entity_id])
    facts = []
    for row in rows[entity_id]:
        data = data_in(row)
        if not (but_marks and isinstance(data, dict) and data.get("kind") == "marked"):
            facts += facts_in([row], store.device_records.find_rules)
        yield None
    return facts
