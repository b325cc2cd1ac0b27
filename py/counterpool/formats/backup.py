"""The backup file: writing one, and reading one of any format into facts and records."""

import json
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from io import BytesIO
from itertools import chain

from counterpool.chances.work import Progress, Work
from counterpool.formats.facts import FactRow, read_fact, row_of, write_fact
from counterpool.formats.legacy import format_1
from counterpool.formats.legacy.format_2 import Migration, OldSaves
from counterpool.formats.records import RULES, read_record
from counterpool.play.facts.entity import Entity
from counterpool.play.facts.fact import Payload
from counterpool.play.table.rules import Rules
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError, NewerVersionError
from counterpool.validation.fields import Data, Fields

FORMAT = 3
MAX_BYTES = 100_000_000
MAX_ITEMS = 1_000_000
WHAT = "a backup"
HISTORY_STARTS = ('"facts": [\n', '"log": [\n')


@dataclass
class Backup:
    time: str
    records: dict[str, Data] = field(default_factory=dict)
    rows: dict[str, FactRow] = field(default_factory=dict)
    rules: dict[str, Rules] = field(default_factory=dict)
    unreadable: int = 0


class Writer:
    """Writes a backup's text piece by piece, one item to a line. Records come last, so no fact lacks its rules."""

    def __init__(self) -> None:
        self._separator = ""

    def start(self, time: str) -> str:
        return f'{{"counterpool": "backup", "format": {FORMAT}, "time": "{time}",\n"facts": [\n'

    def fact(self, text: str) -> str:
        separator, self._separator = self._separator, ",\n"
        return separator + text

    def end(self, records: Sequence[object], unreadable: Sequence[object]) -> str:
        def listed(name: str, items: Sequence[object]) -> str:
            lines = (json.dumps(item, separators=(",", ":")) for item in items)
            return f'"{name}": [\n' + ",\n".join(lines) + "\n]"

        return f"\n],\n{listed('records', records)},\n{listed('unreadable', unreadable)}}}\n"


def read_backup(file: BytesIO, here: Callable[[str], Entity] = lambda entity_id: Entity()) -> Work[Backup]:
    """Read a whole backup.

    `here` looks up the entities already on this device. Damage is an error, except in items that the backup itself
    lists as unreadable.
    """
    text, set_aside = yield from _split_off_history(checks.file_lines(file, WHAT))
    parsed = _parse(text)
    version = checks.version(parsed.get("format"), "this backup", FORMAT)
    is_format_1 = version == 1
    history_key = "log" if is_format_1 else "facts"
    fields = Fields(parsed, f"counterpool format time records {history_key} unreadable")
    reader = _BackupReader(Backup(fields.text("time", "")), version)

    def items(key: str) -> tuple[object, ...]:
        return fields.each(key, MAX_ITEMS, lambda item: item)

    records = items("records")
    yield from _each(records, len(records), "Record", reader.old_record if is_format_1 else reader.record)
    doubtful = [item for item in items("unreadable") if not reader.tried(item, reader.old_record, reader.record)]
    reader.finish_records()
    total = len(set_aside) + len(items(history_key))
    history = chain((json.loads(set_aside.popleft()) for _ in range(len(set_aside))), items(history_key))
    what, read = ("Roll", reader.old_entry) if is_format_1 else ("Fact", reader.fact)
    yield from _each(history, total, what, read)
    reader.backup.unreadable = sum(not reader.tried(item, reader.old_entry, reader.fact) for item in doubtful)
    reader.migrate(here)
    return reader.backup


class _BackupReader:
    def __init__(self, backup: Backup, version: int) -> None:
        self._is_old = version < FORMAT
        self._old_saves = OldSaves()
        self.backup = backup
        self._snapshot = format_1.Snapshot()
        self._seconds = _seconds(backup.time)

    def record(self, item: object) -> None:
        value, record = read_record(item), Fields(item, None).data
        self.backup.records[record["id"]] = record
        if record["kind"] == RULES.name:
            self.backup.rules[record["id"]] = value

    def fact(self, item: object) -> None:
        fact = read_fact(item, self.backup.rules.get)
        self.backup.rows[fact.id] = row_of(Fields(item, None).data)
        if self._is_old:
            self._old_saves.add(item)

    def old_record(self, item: object) -> None:
        self._snapshot.add_record(item)

    def old_entry(self, item: object) -> None:
        for payload in format_1.roll_payloads(self._snapshot.read_entry(item)):
            self._add(payload)

    def finish_records(self) -> None:
        self._snapshot.finish_records()
        for record in self._snapshot.records.values():
            self.record(record)
        for entity_id, (kind, values) in self._snapshot.entities.items():
            self._add(format_1.creation(entity_id, kind, values))

    def tried(self, item: object, *readers: Callable[[object], None]) -> bool:
        for read in readers:
            try:
                read(item)
            except CounterpoolError:
                continue
            return True
        return False

    def migrate(self, here: Callable[[str], Entity]) -> None:
        migration = Migration(self._old_saves, self.backup.records, here)
        for record in migration.records.values():
            self.record(record)
        self.backup.rows |= {fact.id: row_of(write_fact(fact)) for fact in migration.facts}

    def _add(self, payload: Payload) -> None:
        data = write_fact(format_1.stamped(payload, self._seconds))
        self.backup.rows[data["id"]] = row_of(data)
        self._old_saves.add(data)


def _split_off_history(lines: Iterable[str]) -> Work[tuple[str, deque[str]]]:
    """Split a backup into its rolls or facts, one to a line, and the rest of its text.

    Parsing them all at once would fill the memory. Blank lines take their place, so that damage is reported at the
    right line.
    """
    kept, set_aside = [], deque[str]()
    is_in_history = False
    for line in lines:
        item = line.rstrip().removesuffix(",")
        if is_in_history and line.rstrip().endswith(",") and len(set_aside) < MAX_ITEMS and _is_json(item):
            kept.append("\n")
            set_aside.append(item)
            yield Progress(0)
        else:
            kept.append(line)
            is_in_history = not set_aside and line in HISTORY_STARTS
    return "".join(kept), set_aside


def _is_json(text: str) -> bool:
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return False
    return True


def _each(items: Iterable[object], total: int, what: str, read: Callable[[object], None]) -> Work[None]:
    for number, item in enumerate(items, 1):
        try:
            read(item)
        except CounterpoolError as error:
            fault = "is too new" if isinstance(error, NewerVersionError) else "is damaged"
            raise CounterpoolError(
                f"{what} {number} of this backup {fault}, so nothing was restored. {error}"
            ) from None
        yield Progress(number / total)


def _seconds(time: str) -> int:
    try:
        return max(0, int(datetime.fromisoformat(time).timestamp()))
    except (ValueError, OverflowError):
        return 0


def _parse(text: str) -> Data:
    try:
        parsed = json.loads(text)
    except json.JSONDecodeError as error:
        if '"counterpool"' not in text:
            raise _not_a_backup(text) from None
        if _is_cut_short(error):
            raise CounterpoolError("This backup is cut short. Download or copy it again.") from None
        raise CounterpoolError(f"This backup is damaged at line {error.lineno}: {error.msg}.") from None
    except (ValueError, RecursionError):
        raise _not_a_backup(text) from None
    if not isinstance(parsed, dict) or parsed.get("counterpool") != "backup":
        raise _not_a_backup(text)
    return parsed


def _is_cut_short(error: json.JSONDecodeError) -> bool:
    """Whether the JSON failed because its end is missing, rather than because of damage within it."""
    text = error.doc.rstrip()
    if error.pos >= len(text) or error.msg.startswith("Unterminated string"):
        return True
    return "}" not in text[error.pos :] and error.msg != "Extra data" and not text.endswith("]}")


def _not_a_backup(text: str) -> CounterpoolError:
    hint = " It looks like a game file: import it under Games." if "[[pools]]" in text.lower() else ""
    return CounterpoolError(f"This file is not a Counterpool backup.{hint}")
