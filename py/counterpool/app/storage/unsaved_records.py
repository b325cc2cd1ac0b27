"""Merging the records that a tab wrote before its saves had loaded with the stored ones that they would replace.

Such a record began from the defaults, so whatever in it differs from them is the user's latest choice.
"""

from collections.abc import Callable
from typing import Any, TypeVar

from counterpool.formats import tables
from counterpool.formats.records import (
    MEMBERSHIP,
    PREFS,
    RECENT,
    RECORD_KINDS,
    STEPS,
    TABLE,
    LastUsed,
    Prefs,
    UndoStep,
    read_record,
)
from counterpool.play.table.parts import BARE_NUMBERS, Table
from counterpool.validation.errors import CounterpoolError
from counterpool.validation.fields import Data

Choices = TypeVar("Choices", Prefs, LastUsed)


def merged(stored: Data, unsaved: Data) -> Data:
    """The record to keep. If the two cannot make a valid one together, that is the stored one."""
    if stored["kind"] != unsaved["kind"] or stored["kind"] not in _MERGES:
        return unsaved
    kind = RECORD_KINDS[stored["kind"]]
    try:
        record = kind.record(stored["id"], _MERGES[kind.name](read_record(stored), read_record(unsaved)))
        read_record(record)
    except CounterpoolError:
        return stored
    return record


def _with_changes(stored: Choices, unsaved: Choices) -> Choices:
    changes = {name: value for name, value in unsaved._asdict().items() if value != unsaved._field_defaults[name]}
    return stored._replace(**changes)


def _last_used(stored: LastUsed, unsaved: LastUsed) -> LastUsed:
    return _with_changes(stored, unsaved)._replace(
        characters=tuple(dict.fromkeys(unsaved.characters + stored.characters)),
        games=tuple(dict.fromkeys(unsaved.games + stored.games)),
        unsaved_steps=stored.unsaved_steps + unsaved.unsaved_steps,
        least_clock=max(stored.least_clock, unsaved.least_clock),
    )


def _steps(stored: tuple[UndoStep, ...], unsaved: tuple[UndoStep, ...]) -> tuple[UndoStep, ...]:
    """Both lists, in order. As always, a new step ends the chance to redo earlier ones."""
    still_done = [step for step in stored if not step.is_undone]
    return tuple({step.id: step for step in (*still_done, *unsaved)}.values())


def _table(stored: Table, unsaved: Table) -> Table:
    """Both sets of choices. Who rolls, and in which campaign and scene, all come from one of the two."""
    table = tables.taken_back(unsaved, tables.write_parts(stored), tables.write_parts(Table(unsaved.rules)))
    if unsaved.campaign in ("", stored.campaign) and unsaved.roller_id == BARE_NUMBERS:
        return table
    return table._replace(
        roller_id=unsaved.roller_id, helpers=unsaved.helpers, campaign=unsaved.campaign, scene=unsaved.scene
    )


_MERGES: dict[str, Callable[[Any, Any], Any]] = {
    PREFS.name: _with_changes,
    RECENT.name: _last_used,
    STEPS.name: _steps,
    TABLE.name: _table,
    MEMBERSHIP.name: lambda stored, unsaved: stored,  # Its key owns this person's characters, and cannot be made again.
}
