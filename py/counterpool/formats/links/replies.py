"""A player's answer to a scene or a challenge: their roll, and what has happened to their sheet."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from counterpool.formats.facts import read_deed, write_deed
from counterpool.formats.ids import MAX_CLOCK, check_id
from counterpool.formats.rolls import result_from_data, result_to_data
from counterpool.play.facts import Changed, Marked, Slid, Value, roll_subject
from counterpool.play.roll import Roll
from counterpool.play.scenes import MAX_ROUND, Occasion
from counterpool.play.tidings import STAYS_HERE, Tiding, Undone
from counterpool.rules.fields import Data, Fields, filled

MAX_TIDINGS = 500
_KEYS = ("scene", "foe", "call", "origin", "stamp", "numbers", "before", "after")
_THIS_ROLL = True  # in place of its id


@dataclass(frozen=True)
class Reply:
    """The sheet's changes came `before` the roll or `after` it. `numbers` introduce a sheet that may be unknown.

    The `stamp` is the sender's logical clock at the roll, which tells whether a sheet has its harm already.
    """

    roll: Roll
    origin: str = ""
    before: tuple[Tiding, ...] = ()
    after: tuple[Tiding, ...] = ()
    numbers: Mapping[str, Value] = field(default_factory=dict)
    stamp: int = 0


def reply_to_data(reply: Reply) -> Data:
    occasion = reply.roll.occasion
    told = {
        "scene": occasion.scene,
        "foe": occasion.foe,
        "call": occasion.call,
        "origin": reply.origin,
        "stamp": reply.stamp,
        "numbers": dict(reply.numbers),
        "before": [_write_tiding(tiding, reply.roll.id) for tiding in reply.before],
        "after": [_write_tiding(tiding, reply.roll.id) for tiding in reply.after],
    }
    return result_to_data(reply.roll) | filled(told)


def reply_from_data(data: object) -> Reply | Roll:
    """A roll that answers no scene and names no sheet is only that."""
    fields = Fields(data, None)
    roll = result_from_data({key: value for key, value in fields.data.items() if key not in _KEYS})
    if fields.data.keys().isdisjoint(_KEYS):
        return roll
    scene, foe, origin = (fields.read(key, check_id, "") for key in ("scene", "foe", "origin"))
    occasion = Occasion(scene=scene, foe=foe, call=fields.whole("call", 0, MAX_ROUND, 0))
    before, after = (
        tuple(_read_tiding(tiding, roll.id) for tiding in fields.tables(key, "", MAX_TIDINGS))
        for key in ("before", "after")
    )
    numbers = {path: value for path, value in fields.table("numbers", "").data.items() if path not in STAYS_HERE}
    stamp = fields.whole("stamp", 0, MAX_CLOCK, 0)
    return Reply(replace(roll, occasion=occasion), origin, before, after, numbers, stamp)


def _write_tiding(tiding: Tiding, roll_id: str) -> Data:
    deed = tiding.deed
    if isinstance(deed, Undone):
        return {"clock": tiding.clock, "undone": deed.clock}
    about = "" if isinstance(deed, Changed) else deed.roll
    return {"clock": tiding.clock} | write_deed(deed) | filled({"roll": _THIS_ROLL if about == roll_id else about})


def _read_tiding(fields: Fields, roll_id: str) -> Tiding:
    """Whoever files it says which sheet it is about."""
    clock = fields.whole("clock", 1, MAX_CLOCK)
    if "undone" in fields:
        return Tiding(clock, Undone(fields.whole("undone", 1, MAX_CLOCK)))
    about = roll_id if fields.data.get("roll") is _THIS_ROLL else fields.read("roll", check_id, "")
    fields.choice("kind", "kind of change", ("changed", "slid", "marked"))
    deed = read_deed(fields, ("", roll_subject(about)), lambda _: None)
    if isinstance(deed, Changed):
        deed = Changed("", deed.kind, tuple(edit for edit in deed.edits if edit.path not in STAYS_HERE))
    if not isinstance(deed, Changed | Slid | Marked):
        raise fields.error("kind", "This is not a change to a sheet.")
    return Tiding(clock, deed)
