"""Bringing this device's saves up to the present format, once, in one transaction.

Format 1 has a database of its own, which is only ever read. Its saves become facts of format 2, and then both kinds
are given their campaigns.
"""

import json
import time
from collections.abc import Iterable

from counterpool.app.runtime.jobs import Task
from counterpool.app.storage.database import PAGE, StorageError, StorageWrite, ask_format_1
from counterpool.app.storage.store import MIGRATED, UP_TO_DATE, Store
from counterpool.chances.work import Progress
from counterpool.formats.facts import FactRow, data_in, read_fact, row_of, write_fact
from counterpool.formats.legacy import format_1
from counterpool.formats.legacy.format_2 import Migration, OldSaves
from counterpool.formats.records import set_aside
from counterpool.play.campaign.log_entry import fold_entry
from counterpool.play.facts.entity import Entity
from counterpool.play.facts.fact import Fact
from counterpool.validation.errors import CounterpoolError
from counterpool.validation.fields import Data


def migrate(store: Store, *, from_format_1: bool, from_format_2: bool) -> Task[None]:
    saves, write = OldSaves(), StorageWrite(notes={UP_TO_DATE: "yes"})
    if from_format_1:
        write |= yield from _format_1_as_facts()
    for row in write.rows.values():
        saves.add(data_in(row))
        yield None
    if from_format_2:
        yield from _read_stored(store, saves)
    stored = {str(record.get("id")): record for record in (yield from store.database.records())}
    readable = {key: record for key, record in stored.items() if key not in store.records.unreadable}
    records = {key: record for key, record in (readable | write.records).items() if record}
    migration = Migration(saves, records, lambda entity_id: Entity())
    write |= StorageWrite(_rows(migration.facts), dict(migration.records))
    try:
        yield from store.database.write(write)
    except StorageError:
        store.adopt(write)  # Nothing was written. Play goes on, and each later save tries all of it again.
    store.catch_up.look(records=True, urgently=True)


def _read_stored(store: Store, saves: OldSaves) -> Task[None]:
    position, (total, _) = 0, (yield from store.database.counts())
    while True:
        rows, position = yield from store.database.rows_after(position)
        for row in rows:
            saves.add(data_in(row))
            yield Progress(position / max(total, position)) if total > PAGE else None
        if len(rows) < PAGE:
            return


def _format_1_as_facts() -> Task[StorageWrite]:
    """Read format 1's saves. An item that cannot be read, or would not read back the same, is set aside."""
    snapshot, write, seconds = format_1.Snapshot(), StorageWrite(notes={MIGRATED: "yes"}), int(time.time())
    for item in (yield from _read_all("records")):
        try:
            snapshot.add_record(item)
        except CounterpoolError as error:
            _set_aside(write, item, error)
    snapshot.finish_records()
    write.records |= snapshot.records
    creations = (format_1.creation(key, kind, values) for key, (kind, values) in snapshot.entities.items())
    write.rows |= _rows(format_1.stamped(creation, seconds) for creation in creations)
    entries = yield from _read_all("log")
    for number, item in enumerate(entries):
        try:
            write.rows |= _roll_rows(snapshot, item, seconds)
        except CounterpoolError as error:
            _set_aside(write, item, error)
        yield Progress(number / len(entries))
    return write


def _roll_rows(snapshot: format_1.Snapshot, item: Data, seconds: int) -> dict[str, FactRow]:
    roll = snapshot.read_entry(item)
    rows = _rows(format_1.stamped(payload, seconds) for payload in format_1.roll_payloads(roll))
    entry = fold_entry(read_fact(json.loads(row["text"]), lambda _: roll.setup.rules) for row in rows.values())
    if entry is None or entry.roll != roll:
        raise CounterpoolError("This roll would not have been the same after moving it.")
    return rows


def _rows(facts: Iterable[Fact]) -> dict[str, FactRow]:
    return {fact.id: row_of(write_fact(fact)) for fact in facts}


def _set_aside(write: StorageWrite, item: Data, error: CounterpoolError) -> None:
    kept = set_aside(item, error)
    write.records[kept["id"]] = kept


def _read_all(name: str) -> Task[list[Data]]:
    items: list[Data] = []
    while True:
        last_id = items[-1]["id"] if items else None
        page = (yield from ask_format_1(store=name, after=last_id, limit=PAGE))["items"]
        items += page
        if len(page) < PAGE:
            return items
