"""Gathering everything for a backup, and going through a backup file."""

import json
from collections.abc import Callable, Iterable

from counterpool.app.runtime.files import Download, Upload
from counterpool.app.runtime.jobs import Task
from counterpool.app.storage.database import PAGE, StorageError
from counterpool.app.storage.store import Store
from counterpool.chances.work import Progress
from counterpool.formats import backup
from counterpool.formats.checksums import is_altered_row
from counterpool.formats.facts import FactRow, data_in, facts_in
from counterpool.formats.json_stream import JsonMember
from counterpool.formats.records import LAB, QUEUED_POST, STEPS, original

STAYS_ON_ITS_DEVICE = (LAB.name, STEPS.name, QUEUED_POST.name)


def gather(store: Store, time: str, file: Download) -> Task[bool]:
    """Write a backup, and say whether storage gave all that it has. What is damaged is listed apart, untouched."""
    device_records, writer = store.records, backup.Writer()
    damaged: list[str] = []

    def write_facts(rows: Iterable[FactRow], share: float) -> Task[None]:
        texts = []
        for row in rows:
            if facts_in([row], device_records.find_rules) and not is_altered_row(row):
                texts.append(row["text"])
            else:
                damaged.append(_as_text(data_in(row)))
            yield Progress(share)
        yield from file.write_bytes(writer.items(texts))

    def write_list(key: str, texts: list[str]) -> Task[None]:
        yield from file.write_bytes(writer.next_list(key))
        for start in range(0, len(texts), PAGE):
            yield from file.write_bytes(writer.items(texts[start : start + PAGE]))

    yield from file.write_bytes(writer.start(time))
    is_whole = yield from _every_row(store, write_facts)
    # Records come last, so that a roll made meanwhile has its rules.
    for record_id in list(device_records.records):
        device_records.check(record_id)
    records = [_as_text(each) for each in device_records.records.values() if each["kind"] not in STAYS_ON_ITS_DEVICE]
    damaged[:0] = [_as_text(original(record)) for record, _ in device_records.unreadable.values()]
    yield from write_list(backup.RECORDS, records)
    yield from write_list(backup.UNREADABLE, damaged)
    yield from file.write_bytes(writer.end())
    yield from file.finish()
    return is_whole


def go_through(file: Upload, take: Callable[[list[JsonMember]], Task[None]], shares: tuple[float, float]) -> Task[None]:
    """Pass every member of a backup to `take`, a page at a time. The progress shown runs between the two `shares`."""
    parser, position, (first, last) = backup.Parser(), 0, shares
    while True:
        part = yield from file.part_at(position)
        position += len(part)
        for members in parser.feed(part, is_last=position >= file.size):
            yield from take(members)
            yield Progress(first + (last - first) * position / max(1, file.size))
        if position >= file.size:
            return


def _every_row(store: Store, take: Callable[[Iterable[FactRow], float], Task[None]]) -> Task[bool]:
    """Pass every row to `take`, a page at a time, and return whether storage gave them all.

    If storage fails on the way, some may come twice.
    """
    database, unsaved = store.database, store.database.unsaved.rows

    def take_the_others(rows: Iterable[FactRow], share: float) -> Task[None]:
        return take((row for row in rows if row.get("id") not in unsaved), share)

    yield from take(unsaved.values(), 0)
    position = 0
    try:
        last, _ = yield from database.counts()
        while True:
            page, position = yield from database.rows_after(position)
            yield from take_the_others(page, position / max(1, position, last))
            if len(page) < PAGE:
                return not database.is_blocked
    except StorageError:  # This is when a backup matters most, so it takes whatever is in memory.
        yield from take_the_others(store.ledger.rows_in_memory().values(), 1)
        return False


def _as_text(item: object) -> str:
    return json.dumps(item, separators=(",", ":"))
