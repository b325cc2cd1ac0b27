"""Checksums on stored facts and keys, which tell a copy that was altered from a good one.

What earlier releases stored has none, and so can be shown to be neither good nor altered.
"""

import binascii
from collections.abc import Mapping
from typing import cast

from counterpool.formats.facts import FactRow
from counterpool.formats.ids import id_of
from counterpool.validation.fields import Data

CHECKSUM = "sum"  # the key that holds it, in a row or a record


def with_checksum(row: FactRow) -> FactRow:
    return cast(FactRow, {**row, CHECKSUM: _of_text(row["text"])})


def was_stored_as(row: Mapping[str, object], text: object) -> bool:
    """Whether a row's checksum shows that this is the text that it was stored with."""
    return row.get(CHECKSUM) == _of_text(text)


def is_altered_row(row: Mapping[str, object]) -> bool:
    return CHECKSUM in row and not was_stored_as(row, row.get("text"))


def membership_with_checksum(record: Data, before: Data) -> Data:
    """A membership's record, with a checksum of its key and invite.

    If those are as they were `before`, the checksum stays too, so that saving some other field cannot hide damage.
    """
    is_unchanged = CHECKSUM in before and _of_membership(before) == _of_membership(record)
    return record | {CHECKSUM: before[CHECKSUM] if is_unchanged else _of_membership(record)}


def is_altered_membership(record: Data) -> bool:
    """Whether the record of a membership, which must be readable, fails its checksum."""
    return CHECKSUM in record and record[CHECKSUM] != _of_membership(record)


def _of_text(text: object) -> int:
    return binascii.crc32(str(text).encode(errors="replace"))


def _of_membership(record: Data) -> str:
    data = record["data"]
    invite = [data["invite"].get(key) for key in ("campaign", "master", "secret", "edition")]
    return id_of([data["key"], data["person"], *invite])
