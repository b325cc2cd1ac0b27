"""Bringing format 1's saves across. They are only ever read, so a tab of that release can go on using them.

The first time, all of them come in one transaction. After that, whatever such a tab has changed since comes too.
"""

import json
import time
from dataclasses import dataclass, field, replace

from counterpool.app.runtime.jobs import Task
from counterpool.app.storage import logbook
from counterpool.app.storage.database import PAGE, StorageError, StorageWrite, ask_format_1
from counterpool.app.storage.store import MIGRATED, Store
from counterpool.chances.work import Progress
from counterpool.formats.facts import FactRow, read_fact, row_of, write_fact
from counterpool.formats.ids import id_of
from counterpool.formats.legacy import format_1
from counterpool.formats.records import set_aside
from counterpool.play.campaign.character import Character
from counterpool.play.campaign.corruption import price_struck
from counterpool.play.campaign.log_entry import LogEntry, fold_entry
from counterpool.play.facts.entity import Values, differences
from counterpool.play.facts.fact import Changed, Edit, Noted, Payload, Removed
from counterpool.play.table.roll import Roll
from counterpool.validation.errors import CounterpoolError
from counterpool.validation.fields import Data

SEEN = "migrated-items"


@dataclass
class Seen:
    """Format 1's saves as they were last read, each by its id."""

    entities: dict[str, Values] = field(default_factory=dict)
    records: dict[str, str] = field(default_factory=dict)  # a digest of each
    rolls: dict[str, str] = field(default_factory=dict)  # the same
    notes: dict[str, str] = field(default_factory=dict)


def carry_over_debts(store: Store, owing: dict[str, list[Character]]) -> Task[None]:
    """Format 1 knew only who owed a price, and only in an open tab. Pin each debt on their latest roll that struck."""

    def claim(place: str, entry: LogEntry) -> bool:
        roll = entry.roll
        for character_id, debts in owing.items():
            staked = replace(roll, character=character_id, stakes=True)
            if debts and debts[-1].name == roll.setup.who and not roll.stakes and price_struck(staked):
                debts.pop()
                store.ledger.record(format_1.telling(staked)[0], is_retold=True)
                break
        return not any(owing.values())

    yield from logbook.scan(store, claim)


def bring_across(store: Store, fingerprint: str) -> Task[None]:
    while store.sync.is_behind:  # A change must be made with every fact before it in view.
        yield None
    earlier = yield from store.database.note(SEEN)
    move = _Move(store, Seen(**json.loads(earlier)) if earlier else None)
    move.add_records((yield from _read_all("records")))
    entries = yield from _read_all("log")
    for number, entry in enumerate(entries):
        move.add_entry(entry)
        yield Progress(number / len(entries))
    move.batch.notes = {MIGRATED: fingerprint, SEEN: json.dumps(vars(move.seen))}
    if earlier:
        move.record_changes()
    else:
        try:
            yield from store.database.write(move.batch)
        except StorageError:
            store.adopt(move.batch)  # Nothing was written. Play goes on, and each later save tries all of it again.
        store.sync.look(records=True, urgently=True)
    store.is_migrating = False


class _Move:
    """One look at the old saves. Without a look `before` it, it is a snapshot; with one, it is what has changed."""

    def __init__(self, store: Store, before: Seen | None) -> None:
        self.batch = StorageWrite()
        self.seen = Seen()
        self._store = store
        self._before = before
        self._snapshot = format_1.Snapshot()
        self._seconds = int(time.time())
        self._changes: list[Payload] = []

    def add_records(self, items: list[Data]) -> None:
        for item in items:
            try:
                self._snapshot.add_record(item)
            except CounterpoolError as error:
                self._set_aside(item, error)
        self._snapshot.finish_records()
        for record_id, record in self._snapshot.records.items():
            self.seen.records[record_id] = id_of(record)
            if not self._before or self._before.records.get(record_id) != id_of(record):
                self.batch.records[record_id] = record
        for entity_id, (kind, values) in self._snapshot.entities.items():
            self.seen.entities[entity_id] = values
            if not self._before:
                self.batch.rows |= self._rows([format_1.making(entity_id, kind, values)])
            elif entity_id not in self._before.entities or self._before.entities[entity_id] != values:
                self._changes.append(_change(entity_id, kind, self._before.entities.get(entity_id, {}), values))
        self._note_removals({str(item.get("id")) for item in items})

    def add_entry(self, item: Data) -> None:
        roll_id, digest = str(item.get("id")), id_of(item)
        self.seen.rolls[roll_id] = digest
        if note := item.get("note"):
            self.seen.notes[roll_id] = note
        if self._before and self._before.rolls.get(roll_id) == digest:
            return
        try:
            roll = self._snapshot.read_entry(item)
            if self._before:
                self._changes += _amendments(roll, self._before.notes.get(roll_id, ""))
            else:
                self._add_checked(roll)
        except CounterpoolError as error:
            self._set_aside(item, error)

    def record_changes(self) -> None:
        self._store.adopt(self.batch)
        for payload in self._changes:
            self._store.ledger.record(payload, is_retold=True)

    def _add_checked(self, roll: Roll) -> None:
        """Add a roll's facts, once they have been read back and found to give the same roll."""
        rows = self._rows(format_1.telling(roll))
        facts = [read_fact(json.loads(row["text"]), lambda _: roll.setup.rules) for row in rows.values()]
        entry = fold_entry(facts)
        if entry is None or entry.roll != roll:
            raise CounterpoolError("This roll would not have been the same after moving it.")
        self.batch.rows |= rows

    def _rows(self, payloads: list[Payload]) -> dict[str, FactRow]:
        facts = (format_1.stamped(payload, self._seconds) for payload in payloads)
        return {fact.id: row_of(write_fact(fact)) for fact in facts}

    def _note_removals(self, present: set[str]) -> None:
        """A deletion there yields to any change made here."""
        if not self._before:
            return
        for entity_id in self._before.entities.keys() - present:
            entity = self._store.ledger.world.entities.get(entity_id)
            if entity and entity.changed and entity.values == self._before.entities[entity_id]:
                self._changes.append(Removed(entity_id, entity.changed.clock))

    def _set_aside(self, item: Data, error: CounterpoolError) -> None:
        kept = set_aside(item, error)
        self.batch.records[kept["id"]] = kept


def _change(entity_id: str, kind: str, before: Values, after: Values) -> Changed:
    """It replaces only what the old tab had, so a change made here meanwhile stays beside it."""
    changes = differences(before, after).items()
    edits = (Edit(path, value, (before[path],) if path in before else ()) for path, value in changes)
    return Changed(entity_id, kind, tuple(edits))


def _amendments(roll: Roll, old_note: str) -> list[Payload]:
    payloads: list[Payload] = [payload for payload in format_1.telling(roll) if not isinstance(payload, Noted)]
    if roll.note != old_note:
        payloads.append(Noted(roll.id, roll.note, replaces=(old_note,) if old_note else ()))
    return payloads


def _read_all(name: str) -> Task[list[Data]]:
    items: list[Data] = []
    while True:
        last_id = items[-1]["id"] if items else None
        page = (yield from ask_format_1("items", store=name, after=last_id, limit=PAGE))["items"]
        items += page
        if len(page) < PAGE:
            return items
