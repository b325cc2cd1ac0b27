"""A player's answer to a scene or a challenge: their roll, and what has happened to their sheet."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from counterpool.formats.facts import read_payload, write_payload
from counterpool.formats.rolls import result_from_data, result_to_data
from counterpool.play.campaign.scenes import MAX_ROUND, RollContext
from counterpool.play.campaign.sheet_changes import LOCAL_FIELDS, SheetChange, Undone
from counterpool.play.campaign.story import StoryLine
from counterpool.play.campaign.visibility import PublicRoll
from counterpool.play.facts.fact import Changed, CorruptionStep, Marked, Value, roll_subject
from counterpool.play.facts.paths import Group
from counterpool.validation import checks, schema
from counterpool.validation.checks import MAX_CLOCK
from counterpool.validation.fields import Data, Fields, filled
from counterpool.validation.identifiers import check_id, check_own_id
from counterpool.validation.schema import Medium

MAX_CHANGES = 500
_KEYS = ("scene", "foe", "call", "origin", "stamp", "clock", "numbers", "before", "after", "repeat", "lines")
MAX_LINES = 50
INTRODUCED = (Group.POOLS, Group.STATS, Group.NUMBERS, Group.TRACKS)  # what `numbers` has of a sheet
_THIS_ROLL = True  # in place of its id


@dataclass(frozen=True)
class Reply:
    """A roll, with the changes to its sheet from `before` it and `after` it. Every clock but `seen` is the sender's."""

    roll: PublicRoll
    origin: str = ""
    before: tuple[SheetChange, ...] = ()
    after: tuple[SheetChange, ...] = ()
    numbers: Mapping[str, Value] = field(default_factory=dict)  # of a sheet that the game master may not have
    stamp: int = 0  # the clock at the roll
    since: int = 0  # It has every change after this clock,
    through: int = 0  # and up to this one, which a link of version 3 lacks.
    seen: int = 0  # the game master's clock in the latest link that the sender has opened
    is_repeat: bool = False  # The sender had answered the same request before.
    lines: tuple[tuple[str, StoryLine], ...] = ()  # of story, by id, that have not been acknowledged

    @property
    def numbers_at(self) -> int:
        """The clock at which the sheet had its `numbers`."""
        return self.since if self.through else max([0, self.stamp - 1, *(change.clock for change in self.before)])


def reply_to_data(reply: Reply) -> Data:
    context = reply.roll.context
    carried = {
        "scene": context.scene,
        "foe": context.foe,
        "call": context.call,
        "origin": reply.origin,
        "stamp": reply.stamp,
        "clock": [reply.since, reply.through, reply.seen] if reply.through else None,
        "numbers": dict(reply.numbers),
        "before": [_write_change(change, reply.roll.id) for change in reply.before],
        "after": [_write_change(change, reply.roll.id) for change in reply.after],
        "repeat": reply.is_repeat,
        "lines": [{"id": line_id} | schema.write(line, Medium.LINK) for line_id, line in reply.lines],
    }
    return result_to_data(reply.roll) | filled(carried)


def reply_from_data(data: object) -> Reply | PublicRoll:
    """Read a reply. One that answers no scene and names no sheet is returned as a plain roll."""
    fields = Fields(data, None)
    roll = result_from_data({key: value for key, value in fields.data.items() if key not in _KEYS})
    if fields.data.keys().isdisjoint(_KEYS):
        return PublicRoll(roll)
    scene, foe, origin = (fields.read(key, check_id, "") for key in ("scene", "foe", "origin"))
    context = RollContext(scene=scene, foe=foe, call=fields.whole("call", 0, MAX_ROUND, 0))
    before, after = (
        tuple(_read_change(change, roll.id) for change in fields.tables(key, "", MAX_CHANGES))
        for key in ("before", "after")
    )
    numbers = {path: value for path, value in fields.table("numbers", "").data.items() if path not in LOCAL_FIELDS}
    stamp = fields.whole("stamp", 0, MAX_CLOCK, 0)
    since, through, seen = (*fields.each("clock", 3, checks.between(0, MAX_CLOCK)), 0, 0, 0)[:3]
    answer = PublicRoll(replace(roll, context=context))
    listed = fields.tables("lines", ["id", *schema.keys(StoryLine)], MAX_LINES)
    lines = tuple((line.read("id", check_own_id), schema.read_part(StoryLine, line)) for line in listed)
    return Reply(answer, origin, before, after, numbers, stamp, since, through, seen, fields.flag("repeat"), lines)


def _write_change(change: SheetChange, roll_id: str) -> Data:
    payload = change.payload
    if isinstance(payload, Undone):
        return {"clock": change.clock, "undone": payload.clock}
    about = "" if isinstance(payload, Changed) else payload.roll
    roll = filled({"roll": _THIS_ROLL if about == roll_id else about})
    return {"clock": change.clock} | write_payload(payload) | roll


def _read_change(fields: Fields, roll_id: str) -> SheetChange:
    """Read one sheet change. Its entity is left empty, for whoever applies it to fill in."""
    clock = fields.whole("clock", 1, MAX_CLOCK)
    if "undone" in fields:
        return SheetChange(clock, Undone(fields.whole("undone", 1, MAX_CLOCK)))
    about = roll_id if fields.data.get("roll") is _THIS_ROLL else fields.read("roll", check_id, "")
    fields.choice("kind", "kind of change", ("changed", "slid", "marked"))
    payload = read_payload(fields, ("", roll_subject(about)), lambda _: None)
    if isinstance(payload, Changed):
        payload = Changed("", payload.kind, tuple(edit for edit in payload.edits if edit.path not in LOCAL_FIELDS))
    if not isinstance(payload, Changed | CorruptionStep | Marked):
        raise fields.error("kind", "This is not a change to a sheet.")
    return SheetChange(clock, payload)
