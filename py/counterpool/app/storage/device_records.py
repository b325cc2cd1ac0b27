"""This device's plain records: in memory at once, and in storage as soon as the bridge can put them there."""

from collections.abc import Iterable
from typing import Any, TypeVar, cast

from counterpool.app.runtime.jobs import Task
from counterpool.app.storage.database import Database
from counterpool.formats.checksums import membership_with_checksum
from counterpool.formats.records import KEPT, MEMBERSHIP, RULES, RecordKind, read_record, set_aside
from counterpool.formats.rules import rules_id
from counterpool.play.table.rules import Rules
from counterpool.validation.errors import CounterpoolError, NewerVersionError
from counterpool.validation.fields import Data

T = TypeVar("T")


class DeviceRecords:
    """The records, by id. Each is checked when first used, and an unreadable one is set aside, never overwritten."""

    def __init__(self, database: Database) -> None:
        self.records: dict[str, Data] = {}
        self.unreadable: dict[str, tuple[Data, CounterpoolError]] = {}
        self._database = database
        self._values: dict[str, Any] = {}
        self._written: set[str] = set()  # since storage was last asked

    def load(self, records: Iterable[Data]) -> bool:
        """Load the stored records, except those that this tab has written since, and return whether any differed."""
        stored = {str(record.get("id")): record for record in records}
        held = self.records | {record_id: record for record_id, (record, _) in self.unreadable.items()}
        differing = [key for key in (stored.keys() | held.keys()) - self._written if stored.get(key) != held.get(key)]
        for record_id in differing:
            self.unreadable.pop(record_id, None)
            self._place(record_id, stored.get(record_id))
        return bool(differing)

    def reload(self) -> Task[bool]:
        self._written = set(self._database.unsaved.records)
        return self.load((yield from self._database.records()))

    def get(self, kind: RecordKind[T], record_id: str) -> T | None:
        self.check(record_id)
        if self.records.get(record_id, {}).get("kind") != kind.name:
            return None
        return cast(T, self._values[record_id])

    def owners(self, kind: RecordKind[Any]) -> list[str]:
        """The ids that a kind's records are keyed by."""
        start = kind.key("")
        return [key.removeprefix(start) for key in self.records if key.startswith(start)]

    def holds(self, record_id: str) -> bool:
        """Whether a record is here, readable or not."""
        return record_id in self.records or record_id in self.unreadable

    def check(self, record_id: str) -> None:
        if record_id in self._values or record_id not in self.records:
            return
        try:
            self._values[record_id] = read_record(self.records[record_id])
        except CounterpoolError as error:
            self.unreadable[record_id] = self.records.pop(record_id), error

    def put(self, kind: RecordKind[T], record_id: str, value: T) -> None:
        record = kind.record(record_id, value)
        before = {} if self.get(kind, record_id) is None else self.records[record_id]
        if kind.name == MEMBERSHIP.name:
            record = membership_with_checksum(record, before)
        if record != before:
            self.write(record_id, record)
            self._values[record_id] = value

    def write(self, record_id: str, record: Data | None) -> None:
        self.check(record_id)
        self._place(record_id, record)
        self._written.add(record_id)
        if record_id not in self.unreadable or self._make_way(record_id):
            self._database.put_record(record_id, record)

    def find_rules(self, record_id: str) -> Rules | None:
        return self.get(RULES, record_id)

    def keep_rules(self, rules: Rules) -> None:
        if self.find_rules(rules_id(rules)) is None:
            self.put(RULES, rules_id(rules), rules)

    def save_again(self) -> None:
        damaged = {record_id: record for record_id, (record, _) in self.unreadable.items()}
        for record_id, record in (self.records | damaged).items():
            self._written.add(record_id)
            self._database.put_record(record_id, record)

    def _make_way(self, record_id: str) -> bool:
        """Move a damaged record to an id of its own, so that this one can be used. A newer version's stays put."""
        record, error = self.unreadable[record_id]
        if isinstance(error, NewerVersionError) or record.get("kind") == KEPT:
            return False
        del self.unreadable[record_id]
        kept = set_aside(record, error)
        self.unreadable[kept["id"]] = kept, error
        self._written.add(kept["id"])
        self._database.put_record(kept["id"], kept)
        return True

    def _place(self, record_id: str, record: Data | None) -> None:
        self._values.pop(record_id, None)
        if record is None:
            self.records.pop(record_id, None)
        else:
            self.records[record_id] = record
