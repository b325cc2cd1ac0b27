"""Gathering everything for a backup."""

from collections.abc import Callable, Iterable

from counterpool.app.runtime.files import Download
from counterpool.app.runtime.jobs import Task
from counterpool.app.storage.database import PAGE, StorageError
from counterpool.app.storage.store import Store
from counterpool.chances.work import Progress
from counterpool.formats import backup
from counterpool.formats.facts import FactRow, data_in, read_fact
from counterpool.formats.records import LAB, RECENT, STEPS, original
from counterpool.validation.errors import CounterpoolError

STAYS_ON_ITS_DEVICE = (RECENT.name, LAB.name, STEPS.name)


def gather(store: Store, time: str, file: Download) -> Task[bool]:
    """Write a backup, and say whether storage gave all that it has. What is unreadable is carried untouched."""
    device_records, writer = store.records, backup.Writer()
    seen: set[str] = set()
    unreadable: list[object] = []

    def write(rows: Iterable[FactRow], share: float) -> Task[None]:
        lines = []
        for row in rows:
            if row["id"] in seen:
                continue
            seen.add(row["id"])
            data = data_in(row)
            try:
                read_fact(data, device_records.find_rules)
            except CounterpoolError:
                unreadable.append(data)
            else:
                lines.append(writer.fact(row["text"]))
            yield Progress(share)
        yield from file.write(lines)

    yield from file.write([writer.start(time)])
    is_whole = yield from _every_row(store, write)
    for record_id in list(device_records.records):
        device_records.check(record_id)
    records = [record for record in device_records.records.values() if record["kind"] not in STAYS_ON_ITS_DEVICE]
    unreadable[:0] = [original(record) for record, _ in device_records.unreadable.values()]
    yield from file.write([writer.end(records, unreadable)])
    yield from file.finish()
    return is_whole


def _every_row(store: Store, take: Callable[[Iterable[FactRow], float], Task[None]]) -> Task[bool]:
    """Pass every row to `take`, a page at a time, and return whether storage gave them all. Some may come twice."""
    database = store.database
    yield from take(database.unsaved.rows.values(), 0)
    position = 0
    try:
        last, _ = yield from database.counts()
        while True:
            page, position = yield from database.rows_after(position)
            yield from take(page, position / max(1, position, last))
            if len(page) < PAGE:
                return not database.is_blocked
    except StorageError:  # This is when a backup matters most, so it takes whatever is in memory.
        yield from take(store.ledger.rows_in_memory().values(), 1)
        return False
