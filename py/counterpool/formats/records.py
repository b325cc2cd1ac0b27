"""Plain records: what belongs to one device, and the frozen rules that rolls share. The last tab to write one wins."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Generic, NamedTuple, TypeVar

from counterpool.formats.drafting.draft import Draft
from counterpool.formats.ids import MAX_CLOCK, check_id, id_of
from counterpool.formats.membership import membership_from_data, membership_to_data
from counterpool.formats.rules import RULES_KEYS, freeze_rules, read_rules
from counterpool.formats.tables import table_from_data, table_to_data
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError
from counterpool.validation.fields import Data, Fields, filled

FORMAT = 2
KEPT = "kept"
MAX_STEP_FACTS = 10_000
T = TypeVar("T")


MAX_LAB_LINK = 100_000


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


class Recent(NamedTuple):
    """Where the user left off."""

    game: str = ""
    characters: tuple[str, ...] = ()
    unsaved_steps: int = 0  # since the last backup
    games: tuple[str, ...] = ()  # those played besides the founding ones, the latest first
    live: str = ""  # the campaign whose live table this device is at


class LabNote(NamedTuple):
    """The lab's last question, a digest of the table as it then was, and the lab's switches."""

    link: str = ""
    table: str = ""
    is_from_table: bool = True
    party: bool = False
    exact: bool = False


class Post(NamedTuple):
    """How far a sheet's changes have gone by link, in logical clocks.

    The last reply, to `roll`, told those after `since` and up to `through`. A whole sheet that came from another
    device had all of that device's changes up to `heard`.
    """

    roll: str = ""
    since: int = 0
    through: int = 0
    heard: int = 0


class Made(NamedTuple):
    """A fact that a step made. If it `created` its thing, retracting it would take later work along."""

    fact: str
    subjects: tuple[str, ...]
    created: bool


class Swap(NamedTuple):
    """Plain data before and after a step."""

    before: Any
    after: Any


class Step(NamedTuple):
    """One thing that the user did, and can undo."""

    id: str
    label: str
    facts: tuple[Made, ...]
    game: Swap
    parts: Swap
    draft: Swap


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


def _read_prefs(data: object) -> Prefs:
    fields, usual = Fields(data, Prefs._fields), Prefs()
    return Prefs(
        theme=fields.member("theme", "theme", Theme, usual.theme),
        odds=fields.flag("odds", usual.odds),
        shortcuts=fields.flag("shortcuts", usual.shortcuts),
        awake=fields.flag("awake", usual.awake),
        sound=fields.flag("sound"),
        vibration=fields.flag("vibration"),
    )


def _read_recent(data: object) -> Recent:
    fields = Fields(data, "game characters steps games live")
    characters, games = fields.each("characters", 100, check_id), fields.each("games", 100, check_id)
    steps, live = fields.whole("steps", 0, 10**9, 0), fields.read("live", check_id, "")
    return Recent(fields.text("game", ""), characters, steps, games, live)


def _write_recent(recent: Recent) -> Data:
    lists = {"characters": list(recent.characters), "games": list(recent.games)}
    return {"game": recent.game, "steps": recent.unsaved_steps} | lists | filled({"live": recent.live})


def _read_lab_note(data: object) -> LabNote:
    fields = Fields(data, " ".join(LabNote._fields))
    link = fields.text("link", "", MAX_LAB_LINK)
    flags = map(fields.flag, ("is_from_table", "party", "exact"))
    return LabNote(link, fields.text("table", ""), *flags)


def _read_post(data: object) -> Post:
    fields = Fields(data, Post._fields)
    return Post(fields.text("roll", ""), *(fields.whole(key, 0, MAX_CLOCK, 0) for key in ("since", "through", "heard")))


def _read_steps(data: object) -> tuple[Step, ...]:
    return tuple(map(_read_step, Fields(data, "steps").tables("steps", " ".join(Step._fields), 100)))


def _read_step(fields: Fields) -> Step:
    facts = tuple(
        Made(made.read("fact", check_id), made.each("subjects", 2, check_id), made.flag("created"))
        for made in fields.tables("facts", " ".join(Made._fields), MAX_STEP_FACTS)
    )

    def swap(key: str) -> Swap:
        pair = fields.table(key, Swap._fields).data
        return Swap(pair.get("before"), pair.get("after"))

    label = fields.text("label", "", 10 * checks.MAX_PROSE)
    return Step(fields.read("id", check_id), label, facts, swap("game"), swap("parts"), swap("draft"))


def _write_steps(steps: tuple[Step, ...]) -> Data:
    def written(step: Step) -> Data:
        facts = [made._asdict() | {"subjects": list(made.subjects)} for made in step.facts]
        swaps = {"game": step.game._asdict(), "parts": step.parts._asdict(), "draft": step.draft._asdict()}
        return {"id": step.id, "label": step.label, "facts": facts, **swaps}

    return {"steps": [written(step) for step in steps]}


PREFS = RecordKind("prefs", _read_prefs, Prefs._asdict)
RECENT = RecordKind("recent", _read_recent, _write_recent)
LAB = RecordKind("lab", _read_lab_note, LabNote._asdict)
POST = RecordKind("post", _read_post, Post._asdict)
MEMBERSHIP = RecordKind("seat", membership_from_data, membership_to_data)
STEPS = RecordKind("steps", _read_steps, _write_steps)
DRAFT = RecordKind("draft", Draft.from_data, Draft.to_data)
TABLE = RecordKind("table", table_from_data, table_to_data)
RULES = RecordKind("rules", lambda data: read_rules(Fields(data, RULES_KEYS)), freeze_rules)

_ALL: tuple[RecordKind[Any], ...] = (PREFS, RECENT, LAB, POST, MEMBERSHIP, STEPS, DRAFT, TABLE, RULES)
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
    """A record that holds something unreadable, untouched."""
    return {"id": f"{KEPT}:{id_of(item)}", "kind": KEPT, "cause": str(cause)[: checks.MAX_PROSE], "item": item}


def original(record: Data) -> object:
    """An unreadable record as it was found."""
    return record.get("item") if record.get("kind") == KEPT else record
