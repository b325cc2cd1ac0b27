"""The backup file: writing one, and reading one of any format into facts and records, a part at a time.

A backup may be larger than memory, and its facts need records that come after them. So it is read once for its
`Outline`, and then again for its facts.
"""

import codecs
import io
import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime

from counterpool.formats.facts import read_fact, write_fact
from counterpool.formats.gzip_stream import MAGIC, Packer, Unpacker
from counterpool.formats.json_stream import CutShortError, JsonError, JsonMember, ObjectReader
from counterpool.formats.legacy import format_1
from counterpool.formats.legacy.format_2 import Migration, OldSaves
from counterpool.formats.live.stored_batches import as_anothers
from counterpool.formats.records import RULES, read_record
from counterpool.play.facts.entity import Entity
from counterpool.play.facts.fact import Fact, Payload
from counterpool.play.table.rules import Rules
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError, NewerVersionError
from counterpool.validation.fields import Data, Fields

FORMAT = 3
FACTS, LOG, RECORDS, UNREADABLE = _LISTS = "facts", "log", "records", "unreadable"
_CUT_SHORT = "This backup is cut short. Download or copy it again."
_NOT_A_BACKUP = "This file is not a Counterpool backup."


class Writer:
    """Writes a compressed backup piece by piece, one item to a line. Each method gives the file's next bytes."""

    def __init__(self) -> None:
        self._packer = Packer()
        self._separator = ""

    def start(self, time: str) -> bytes:
        """Begin the file, and its list of facts."""
        return self._pack(f'{{"counterpool": "backup", "format": {FORMAT}, "time": "{time}",\n"{FACTS}": [\n')

    def items(self, texts: Iterable[str]) -> bytes:
        lines = []
        for text in texts:
            lines.append(self._separator + text)
            self._separator = ",\n"
        return self._pack("".join(lines))

    def next_list(self, key: str) -> bytes:
        self._separator = ""
        return self._pack(f'\n],\n"{key}": [\n')

    def end(self) -> bytes:
        return self._pack("\n]}\n") + self._packer.finish()

    def _pack(self, text: str) -> bytes:
        return self._packer.pack(text.encode(errors="backslashreplace"))


class Parser:
    """Turns a backup's bytes into the members of its JSON. It may be gzipped or not, in UTF-8 or UTF-16."""

    def __init__(self) -> None:
        self._is_at_the_start = True
        self._unpacker: Unpacker | None = None
        self._decoder: io.IncrementalNewlineDecoder | None = None
        self._reader = ObjectReader(_LISTS)
        self._opening = ""  # the first piece of text that is not blank
        self._names_counterpool = False

    def feed(self, data: bytes, *, is_last: bool) -> Iterator[list[JsonMember]]:
        """Take the file's next part, and give the members that it completes, a few hundred kilobytes at a time."""
        if self._is_at_the_start and data.startswith(MAGIC):
            self._unpacker = Unpacker()
        self._is_at_the_start = False
        for piece in self._unpacker.unpack(data) if self._unpacker else [data]:
            if piece:
                yield self._parse(piece, is_last=False)
        if is_last:
            if self._unpacker and not self._unpacker.is_complete:
                raise CounterpoolError(_CUT_SHORT)
            yield self._parse(b"", is_last=True)

    def _parse(self, piece: bytes, *, is_last: bool) -> list[JsonMember]:
        text = self._decode(piece, is_last=is_last)
        self._opening = self._opening or text.strip()
        self._names_counterpool = self._names_counterpool or '"counterpool"' in text
        if is_last and not self._opening:
            raise CounterpoolError("This file is empty.")
        try:
            return list(self._reader.feed(text, is_last=is_last))
        except JsonError as error:
            raise CounterpoolError(self._explain(error)) from None

    def _decode(self, piece: bytes, *, is_last: bool) -> str:
        if self._decoder is None:
            decoder = codecs.getincrementaldecoder(json.detect_encoding(piece))()
            self._decoder = io.IncrementalNewlineDecoder(decoder, translate=True)
        try:
            return self._decoder.decode(piece, is_last)
        except UnicodeError:
            message = "This file is not UTF-8 or UTF-16 text. If it is a backup, save it as UTF-8."
            raise CounterpoolError(_CUT_SHORT if is_last else message) from None

    def _explain(self, error: JsonError) -> str:
        if not self._names_counterpool:
            hint = " It looks like a game file: import it under Games." if "[[pools]]" in self._opening.lower() else ""
            return _NOT_A_BACKUP + hint
        return _CUT_SHORT if isinstance(error, CutShortError) else f"This backup is damaged at {error}."


class Outline:
    """All of a backup but its facts."""

    def __init__(self) -> None:
        self.header: Data = {}
        self.records: list[object] = []
        self.unreadable_records: list[object] = []
        self.unreadable = 0  # items of any kind

    def add(self, member: JsonMember) -> None:
        self.header[member.key] = [] if member.is_item else member.value
        if member.key not in ("counterpool", "format", "time", *_LISTS):
            self.checked_header()
        elif member.is_item and member.key == RECORDS:
            self.records.append(member.value)
        elif member.is_item and member.key == UNREADABLE:
            self.unreadable += 1
            if _is_a_record(member.value):
                self.unreadable_records.append(member.value)

    def checked_header(self) -> tuple[int, str]:
        """The backup's format and its time."""
        if self.header.get("counterpool") != "backup":
            raise CounterpoolError(_NOT_A_BACKUP)
        version = checks.version(self.header.get("format"), "this backup", FORMAT)
        lists = [RECORDS, LOG if version == 1 else FACTS, UNREADABLE]
        fields = Fields(self.header, ["counterpool", "format", "time", *lists])
        for key in lists:
            fields.each(key, 0, str)  # Any that is a list was noted as an empty one.
        return version, fields.text("time", "")


class Backup:
    """A backup's records, and the reading of its facts.

    Damage is an error, except in items that the backup itself lists as unreadable. `unreadable` counts those that
    still are, once every member has been through `check`.
    """

    def __init__(self, outline: Outline) -> None:
        version, self.time = outline.checked_header()
        self.records: dict[str, Data] = {}
        self.rules: dict[str, Rules] = {}
        self.unreadable = outline.unreadable
        self.signed_by: dict[str, str] = {}  # by fact, the person whose it is to be restored as, if not our own
        self._old_saves = OldSaves() if version < FORMAT else None
        self._snapshot = format_1.Snapshot()
        self._numbers = Counter[str]()  # of the items checked so far, in each list
        self._read_records(outline, self._snapshot.add_record if version == 1 else self._add_record)

    def check(self, member: JsonMember) -> list[Data]:
        """Check a member, and give the facts that it holds."""
        if not member.is_item or member.key == RECORDS:
            return []
        self._numbers[member.key] += 1
        with _blaming("Roll" if member.key == LOG else "Fact", self._numbers[member.key]):
            facts = self.facts_in(member)
            if member.key == FACTS:
                read_fact(member.value, self.rules.get)
        if facts and member.key == UNREADABLE:
            self.unreadable -= 1
        return self._noted_for_migration(facts)

    def facts_in(self, member: JsonMember) -> list[Data]:
        """The facts in a member that has been checked."""
        if member.key == FACTS:
            return [as_anothers(checks.table(member.value), self.signed_by)]
        if member.key == LOG:
            return self._facts_of_old_entry(member.value)
        with suppress(CounterpoolError):
            return self._facts_of_old_entry(member.value)
        with suppress(CounterpoolError):
            read_fact(member.value, self.rules.get)
            return [checks.table(member.value)]
        return []

    def facts_of_old_records(self) -> list[Data]:
        """The facts that make the entities of format 1, which kept them as records."""
        entities = self._snapshot.entities.items()
        creations = (format_1.creation(entity_id, kind, values) for entity_id, (kind, values) in entities)
        return self._noted_for_migration(self._stamped(creations))

    def migrate(self, here: Callable[[str], Entity]) -> list[Fact]:
        """Bring an older backup's records up to date, and give the facts to add to its own.

        It comes after every fact has been checked. `here` looks up the entities already on this device.
        """
        if self._old_saves is None:
            return []
        migration, self._old_saves = Migration(self._old_saves, self.records, here), None
        for record in migration.records.values():
            self._add_record(record)
        return migration.facts

    def _read_records(self, outline: Outline, add: Callable[[object], None]) -> None:
        for number, item in enumerate(outline.records, 1):
            with _blaming("Record", number):
                add(item)
        for item in outline.unreadable_records:
            for add_either in (self._snapshot.add_record, self._add_record):
                with suppress(CounterpoolError):
                    add_either(item)
                    self.unreadable -= 1
                    break
        self._snapshot.finish_records()
        for record in self._snapshot.records.values():
            self._add_record(record)

    def _add_record(self, item: object) -> None:
        value, record = read_record(item), checks.table(item)
        self.records[record["id"]] = record
        if record["kind"] == RULES.name:
            self.rules[record["id"]] = value

    def _facts_of_old_entry(self, item: object) -> list[Data]:
        return self._stamped(format_1.roll_payloads(self._snapshot.read_entry(item)))

    def _stamped(self, payloads: Iterable[Payload]) -> list[Data]:
        return [write_fact(format_1.stamped(payload, _seconds(self.time))) for payload in payloads]

    def _noted_for_migration(self, facts: list[Data]) -> list[Data]:
        if self._old_saves:
            for data in facts:
                self._old_saves.add(data)
        return facts


def _is_a_record(item: object) -> bool:
    return isinstance(item, dict) and "data" in item


@contextmanager
def _blaming(what: str, number: int) -> Iterator[None]:
    """Name the item in any error."""
    try:
        yield
    except CounterpoolError as error:
        fault = "is too new" if isinstance(error, NewerVersionError) else "is damaged"
        raise CounterpoolError(f"{what} {number} of this backup {fault}, so nothing was restored. {error}") from None


def _seconds(time: str) -> int:
    try:
        return max(0, int(datetime.fromisoformat(time).timestamp()))
    except (ValueError, OverflowError):
        return 0
