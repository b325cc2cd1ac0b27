"""Facts to and from plain data. Unknown keys are passed over, and a fact is stored and sent just as it came."""

import json
from collections.abc import Callable
from typing import TypedDict

from counterpool.formats.ids import MAX_CLOCK, check_id
from counterpool.formats.rolls import read_roll, read_spoken, read_throw, write_roll, write_spoken, write_throw
from counterpool.formats.rules import rules_id
from counterpool.formats.tracks import TRACK_KEYS, read_track, write_track
from counterpool.play.campaign.permissions import Act
from counterpool.play.campaign.tracks import CLOCK, HARM
from counterpool.play.facts.fact import (
    Changed,
    CorruptionStep,
    Edit,
    Fact,
    Marked,
    Noted,
    Payload,
    Removed,
    Retracted,
    Rolled,
    Spoke,
    Struck,
    Threw,
    Unknown,
    Waived,
    roll_in,
    subjects,
)
from counterpool.play.table.rules import Rules
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError, FieldError
from counterpool.validation.fields import Data, Fields, filled

MAX_SUBJECTS = 100
MAX_EDITS = 100_000
SENDER = "sender"  # the key that marks a stored fact as another person's

FindRules = Callable[[str], Rules | None]


class Row(TypedDict):
    """A fact as storage holds it. `place` is empty but for a roll, which it gives its place in the log."""

    id: str
    about: list[str]
    place: str
    text: str


def write_fact(fact: Fact) -> Data:
    return write_stamp(fact) | write_payload(fact.payload)


def write_stamp(fact: Fact) -> Data:
    stamp = {"id": fact.id, "author": fact.author, "number": fact.number, "clock": fact.clock, "time": fact.time}
    return stamp | {"about": list(subjects(fact.payload))}


def act_in(data: Data) -> Act:
    """For a fact that has its stamp. Whatever else is wrong with it shows when it is folded."""
    roll = data["roll"] if isinstance(data.get("roll"), dict) else {}
    return Act(
        kind=str(data.get("kind")),
        subjects=tuple(data["about"]),
        entity=str(data.get("thing") or ""),
        character=str(roll.get("character") or ""),
        campaign=str(roll.get("campaign") or ""),
        is_second_throw=bool(data.get("by")),
    )


def write_payload(payload: Payload) -> Data:
    match payload:
        case Changed():
            edits = [[edit.path, edit.value, *edit.replaces] for edit in payload.edits]
            return {"kind": "changed", "thing": payload.kind, "edits": edits, **filled({"whole": payload.is_whole})}
        case Removed():
            return {"kind": "removed", "seen": payload.seen}
        case CorruptionStep():
            return {"kind": "slid", "steps": dict(payload.steps)}
        case Marked():
            flags = {
                "cause": payload.cause,
                "revises": payload.revises,
                "by-hand": payload.by_hand,
                "fills": payload.fills,
            }
            return {"kind": "marked", "track": write_track(payload.track), "boxes": payload.boxes, **filled(flags)}
        case Rolled():
            return {"kind": "rolled", "rules": rules_id(payload.roll.setup.rules), "roll": write_roll(payload.roll)}
        case Threw():
            return {"kind": "threw", **write_throw(payload.throw), **filled({"hidden": payload.is_hidden})}
        case Spoke():
            return {"kind": "spoke", **write_spoken(payload.spoken)}
        case Noted():
            return {"kind": "noted", "note": payload.note, **filled({"replaces": list(payload.replaces)})}
        case Waived():
            return {"kind": "waived", **filled({"cause": payload.cause})}
        case Struck():
            return {"kind": "struck"}
        case Retracted():
            return {"kind": "retracted", "fact": payload.fact}
        case Unknown():
            raise ValueError("A fact that cannot be read is passed on as it came, and never written anew.")


def read_fact(data: object, find_rules: FindRules) -> Fact:
    """A fact, which is `Unknown` if its kind is. One that is damaged is an error."""
    fields = Fields(data, None)
    fact = read_stamp(fields)
    payload = read_payload(fields, subjects(fact.payload), find_rules)
    if subjects(payload) != subjects(fact.payload):
        raise fields.error("about", "This is not what the fact is about.")
    return fact._replace(payload=payload)


def read_stamp(fields: Fields) -> Fact:
    """What every fact has, whatever its kind."""
    about = fields.each("about", MAX_SUBJECTS, check_id)
    if not about:
        raise fields.error("about", "A fact is about at least one thing.")
    return Fact(
        id=fields.read("id", check_id),
        author=fields.read("author", check_id),
        number=fields.whole("number", 0, MAX_CLOCK),
        clock=fields.whole("clock", 0, MAX_CLOCK),
        time=fields.text("time", ""),
        payload=Unknown(about),
    )


def row_of(data: Data) -> Row:
    """For a fact that has been read or written, and so has its stamp."""
    is_roll = data.get("kind") == "rolled"
    place = f"{int(data['clock']):013} {data['about'][0]}" if is_roll else ""
    text = json.dumps(data, separators=(",", ":"))
    return Row(id=data["id"], about=data["about"], place=place, text=text)


def subject_at(place: str) -> str:
    return place.partition(" ")[2]


def data_in(row: Row) -> object:
    try:
        return json.loads(row["text"])
    except (ValueError, KeyError, TypeError, RecursionError):
        return row.get("text")


def facts_in(rows: list[Row], find_rules: FindRules) -> list[Fact]:
    """The stored facts that can be read. The others stay in storage, and go into backups."""
    facts = []
    for row in rows:
        try:
            facts.append(read_fact(data_in(row), find_rules))
        except CounterpoolError:
            continue
    return facts


def can_bring_debt(data: Data) -> bool:
    """A quick look that spares reading most rolls: nothing is owed for a note or a blow, or with nothing at stake."""
    if data.get("kind") == "rolled":
        return isinstance(roll := data.get("roll"), dict) and bool(roll.get("stakes") or roll.get("consequences"))
    return data.get("kind") != "noted" and data.get("cause") not in (CLOCK, HARM)


def read_payload(fields: Fields, about: tuple[str, ...], find_rules: FindRules) -> Payload:
    first, roll_id = about[0], roll_in(about[-1])
    match fields.data.get("kind"):
        case "changed":
            edits = fields.each("edits", MAX_EDITS, _read_edit)
            return Changed(first, fields.read("thing", check_id), edits, fields.flag("whole"))
        case "removed":
            return Removed(first, fields.whole("seen", 0, MAX_CLOCK))
        case "slid":
            steps = fields.table("steps", "")
            return CorruptionStep(first, {path: steps.whole(path, -checks.MAX_DICE) for path in steps.data}, roll_id)
        case "marked":
            track, boxes = read_track(fields.table("track", TRACK_KEYS)), fields.whole("boxes", -checks.MAX_DICE)
            flags = map(fields.flag, ("revises", "by-hand", "fills"))
            return Marked(first, track, boxes, roll_id, fields.read("cause", check_id, ""), *flags)
        case "rolled":
            if (rules := find_rules(fields.read("rules", check_id))) is None:
                raise fields.error("rules", "The rules that this roll was made under are missing.")
            return Rolled(read_roll(fields.table("roll", ""), rules))
        case "threw":
            return Threw(roll_id, read_throw(fields), fields.flag("hidden"))
        case "spoke":
            return Spoke(roll_id, read_spoken(fields))
        case "noted":
            return Noted(roll_id, fields.read("note", _note), fields.each("replaces", MAX_SUBJECTS, _note))
        case "waived":
            return Waived(roll_id, fields.read("cause", check_id, ""))
        case "struck":
            return Struck(roll_id)
        case "retracted":
            return Retracted(fields.read("fact", check_id), about)
    return Unknown(about)


def _read_edit(data: object) -> Edit:
    match data:
        case [str(path), value, *replaces]:
            return Edit(path, value, tuple(replaces))
    raise FieldError("edits", "An edit is a field, its new value, and the values that it replaces.")


def _note(value: object) -> str:
    return checks.text(value, "A note", checks.MAX_PROSE)
