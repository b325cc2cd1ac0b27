"""Plain records: what belongs to one device, and the frozen rules that rolls share. The last tab to write one wins."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, Any, Generic, NamedTuple, TypeVar

from counterpool.formats.discord.stored import DiscordSettings, QueuedPost
from counterpool.formats.ids import id_of
from counterpool.formats.rules import RULES_KEYS, freeze_rules, read_rules
from counterpool.formats.tables import table_from_data, table_to_data
from counterpool.play.campaign.membership import Membership
from counterpool.play.campaign.rulings import Rulings
from counterpool.validation import checks, schema
from counterpool.validation.aliases import Clock, Id, Text
from counterpool.validation.checks import between
from counterpool.validation.errors import CounterpoolError
from counterpool.validation.fields import Data, Fields
from counterpool.validation.identifiers import check_id
from counterpool.validation.schema import Medium, Stored

if TYPE_CHECKING:
    from counterpool.formats.drafting.draft import Draft

FORMAT = 3
KEPT = "kept"
MAX_STEP_FACTS = 10_000
MAX_LAB_LINK = 100_000

T = TypeVar("T")
_RecentIds = Annotated[tuple[Id, ...], Stored(limit=100)]


class Theme(StrEnum):
    AUTO = "auto"
    LIGHT = "light"
    DARK = "dark"


class Prefs(NamedTuple):
    theme: Theme = Theme.AUTO
    odds: bool = True
    shortcuts: bool = True
    awake: bool = False
    sound: bool = False
    vibration: bool = False


class LastUsed(NamedTuple):
    """Where the user left off."""

    game: Text = ""
    characters: _RecentIds = ()
    unsaved_steps: Annotated[int, between(0, 10**9), Stored(key="steps")] = 0  # since the last backup
    games: _RecentIds = ()  # those played besides the founding ones, the latest first
    live: Id = ""  # the campaign whose live table this device is at
    least_clock: Clock = 0  # that this device goes on from, after a restore
    first_dominance: Id = ""  # the first roll here in which a pool dominated, beside which that is explained


class LabNote(NamedTuple):
    """The lab's last question, a digest of the table as it then was, and the lab's switches."""

    link: Annotated[str, checks.up_to(MAX_LAB_LINK)] = ""
    table: Text = ""
    is_from_table: bool = True
    party: bool = False
    exact: bool = False


class LinkProgress(NamedTuple):
    """How far a sheet and its copy on another device have been synced by link, in logical clocks."""

    # The other device has all of this one's changes up to this clock of ours.
    acknowledged: Annotated[Clock, Stored(key="through")] = 0
    # The sheet came from the other device, with all of its changes up to this clock of theirs.
    copied_at: Annotated[Clock, Stored(key="heard")] = 0
    seen: Clock = 0  # the game master's clock in the latest link that was opened here
    seen_from: Id = ""  # that link's campaign, as a character may play with more than one game master
    is_partial: bool = False  # The sheet came with a reply, and so has only its numbers and tracks.
    rulings: Rulings = ()  # that the player has yet to receive


class SavedDraft(NamedTuple):
    draft: "Draft"
    time: str  # of its last change, which an older release did not note


class MadeFact(NamedTuple):
    """A fact that an undo step made. If it `is_guarded`, retracting it would also lose later work on its entity."""

    fact: Id
    subjects: Annotated[tuple[Id, ...], Stored(limit=2)]
    is_guarded: Annotated[bool, Stored(key="created")]
    clock: Clock = 0


class Swap(NamedTuple):
    """Plain data before and after a step."""

    before: Any
    after: Any


class UndoStep(NamedTuple):
    """One action that the user took, and can undo."""

    id: Id
    label: Annotated[str, checks.up_to(10 * checks.MAX_PROSE)]
    facts: Annotated[tuple[MadeFact, ...], Stored(limit=MAX_STEP_FACTS)]
    game: Swap
    parts: Swap
    draft: Swap
    is_undone: bool = False
    retractions: Annotated[tuple[MadeFact, ...], Stored(limit=MAX_STEP_FACTS)] = ()  # that undid it


class _UndoSteps(NamedTuple):
    steps: Annotated[tuple[UndoStep, ...], Stored(limit=100, always=True)] = ()


@dataclass(frozen=True)
class RecordKind(Generic[T]):
    name: str
    read: Callable[[Any], T]
    write: Callable[[T], Any]

    def key(self, owner_id: str) -> str:
        """The id of this kind's record for a game or a character, where that has just one."""
        return f"{self.name}:{owner_id}"

    def record(self, record_id: str, value: T) -> Data:
        return {"id": record_id, "kind": self.name, "format": FORMAT, "data": self.write(value)}


def _declared(name: str, kind: type[T]) -> RecordKind[T]:
    return RecordKind(name, lambda data: schema.read(kind, data, Medium.RECORD), _write)


def _write(value: object) -> Data:
    return schema.write(value, Medium.RECORD)


def _read_steps(data: object) -> tuple[UndoStep, ...]:
    return schema.read(_UndoSteps, data, Medium.RECORD).steps


def read_draft(data: Data) -> "Draft":
    from counterpool.formats.drafting.draft import Draft  # The first roll does not wait for the editor's code.

    return Draft.from_data(data)


def _read_saved_draft(data: object) -> SavedDraft:
    fields = Fields(data, None)
    draft = read_draft({key: value for key, value in fields.data.items() if key != "time"})
    return SavedDraft(draft, fields.text("time", ""))


PREFS = _declared("prefs", Prefs)
RECENT = _declared("recent", LastUsed)
LAB = _declared("lab", LabNote)
# Format 2 had more keys here, which are ignored.
LINK_PROGRESS = RecordKind("post", lambda data: schema.read(LinkProgress, data, Medium.FACT), _write)
MEMBERSHIP = _declared("seat", Membership)
STEPS = RecordKind("steps", _read_steps, lambda steps: _write(_UndoSteps(steps)))
DRAFT = RecordKind("draft", _read_saved_draft, lambda saved: saved.draft.to_data() | {"time": saved.time})
TABLE = RecordKind("table", table_from_data, table_to_data)
RULES = RecordKind("rules", lambda data: read_rules(Fields(data, RULES_KEYS)), freeze_rules)
DISCORD = _declared("discord", DiscordSettings)
QUEUED_POST = _declared("queued", QueuedPost)

_ALL: tuple[RecordKind[Any], ...] = (
    PREFS,
    RECENT,
    LAB,
    LINK_PROGRESS,
    MEMBERSHIP,
    STEPS,
    DRAFT,
    TABLE,
    RULES,
    DISCORD,
    QUEUED_POST,
)
RECORD_KINDS = {kind.name: kind for kind in _ALL}


def read_record(record: object) -> Any:
    """A record's value, or an error if it is damaged or too new."""
    fields = Fields(record, None)
    fields.read("id", check_id)
    if fields.data.get("kind") == KEPT:
        raise CounterpoolError(fields.text("cause", "This was found damaged.", checks.MAX_PROSE))
    checks.version(fields.data.get("format"), "this data", FORMAT)
    kind = RECORD_KINDS[fields.choice("kind", "kind of record", RECORD_KINDS)]
    return fields.read("data", kind.read)


def set_aside(item: object, cause: CounterpoolError) -> Data:
    """Wrap an unreadable item, untouched, in a record that keeps it."""
    return {"id": f"{KEPT}:{id_of(item)}", "kind": KEPT, "cause": str(cause)[: checks.MAX_PROSE], "item": item}


def original(record: Data) -> object:
    """An unreadable record as it was found."""
    return record.get("item") if record.get("kind") == KEPT else record
