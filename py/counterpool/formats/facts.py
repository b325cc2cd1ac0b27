"""Facts to and from plain data. Unknown keys are ignored, and a fact is stored and sent just as it came."""

import json
from collections.abc import Callable
from typing import Any, TypedDict

from counterpool.formats.rolls import read_roll, read_spoken, write_roll
from counterpool.formats.rules import rules_id
from counterpool.play.campaign.membership import person_in
from counterpool.play.campaign.permissions import Act
from counterpool.play.campaign.tracks import is_automatic
from counterpool.play.facts.fact import (
    PAYLOAD_KINDS,
    Check,
    Declared,
    Fact,
    Payload,
    Rolled,
    Unknown,
    roll_in,
    subjects,
)
from counterpool.play.table.rules import Rules
from counterpool.validation import schema
from counterpool.validation.checks import MAX_CLOCK
from counterpool.validation.errors import CounterpoolError
from counterpool.validation.fields import Data, Fields
from counterpool.validation.identifiers import check_id
from counterpool.validation.schema import Medium

MAX_SUBJECTS = 100
SENDER = "sender"  # the key that marks a stored fact as another person's
RIVAL = "rival"  # the key that marks a second, different fact under one id
# Kinds of fact that a live table keeps for itself. They are part of no entity and no roll.
BATCH = "batch"  # the signature of some facts
REFUSED = "refused"  # stands in the place of a fact that has ceased to count
SUSPECT = "suspect"  # notes that a roll's witnessing went wrong, and gives it a place in the log
_KIND_NAMES = {kind: name for name, kind in PAYLOAD_KINDS.items()}

FindRules = Callable[[str], Rules | None]


class FactRow(TypedDict):
    """A fact as storage holds it. `place` is a roll's sort key in the log, and is empty for other facts."""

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
    """Summarise a fact's data for a permission check. Any other damage shows later, when it is folded."""
    roll = data["roll"] if isinstance(data.get("roll"), dict) else {}
    return Act(
        kind=str(data.get("kind")),
        subjects=tuple(data["about"]),
        entity=str(data.get("thing") or ""),
        character=str(roll.get("character") or ""),
        campaign=campaign_in(data),
        check=str(data.get("check")),
        is_second_throw=bool(data.get("by")),
        clock=int(data["clock"]),
    )


def campaign_in(data: Data) -> str:
    """The campaign that a fact's roll was made in, if it is a roll."""
    return str(roll.get("campaign") or "") if isinstance(roll := data.get("roll"), dict) else ""


def write_payload(payload: Payload) -> Data:
    if isinstance(payload, Unknown):
        raise ValueError("A fact that cannot be read is passed on as it came, and never written anew.")
    data = {"kind": _KIND_NAMES[type(payload)]} | schema.write(payload, Medium.FACT)
    if isinstance(payload, Rolled):
        data |= {"rules": rules_id(payload.roll.setup.rules), "roll": write_roll(payload.roll)}
    elif isinstance(payload, Declared):
        data |= schema.write(payload.spoken, Medium.FACT)
    return data


def read_fact(data: object, find_rules: FindRules) -> Fact:
    """Read a fact. An unknown kind gives an `Unknown` payload, and damage raises an error."""
    fields = Fields(data, None)
    fact = read_stamp(fields)
    payload = read_payload(fields, subjects(fact.payload), find_rules)
    if subjects(payload) != subjects(fact.payload):
        raise fields.error("about", "This is not what the fact is about.")
    return fact._replace(payload=payload)


def read_stamp(fields: Fields) -> Fact:
    """Read the fields that every fact has, leaving its payload `Unknown`."""
    about = fields.each("about", MAX_SUBJECTS, check_id)
    if not about:
        raise fields.error("about", "A fact is about at least one subject.")
    return Fact(
        id=fields.read("id", check_id),
        author=fields.read("author", check_id),
        number=fields.whole("number", 0, MAX_CLOCK),
        clock=fields.whole("clock", 0, MAX_CLOCK),
        time=fields.text("time", ""),
        payload=Unknown(about),
    )


def row_of(data: Data) -> FactRow:
    """The row that stores a fact, which must have its stamp."""
    is_roll = data.get("kind") in ("rolled", SUSPECT)
    place = f"{int(data['clock']):013} {data['about'][0]}" if is_roll else ""
    text = json.dumps(data, separators=(",", ":"))
    row_id = f"{data['id']}~{data[RIVAL]}" if RIVAL in data else data["id"]
    return FactRow(id=row_id, about=data["about"], place=place, text=text)


def signer_of(batch: Data) -> str:
    """The person who signed a stored batch, whose first subject is its page."""
    return person_in(str(batch["about"][0]).removeprefix("in:"))


def subject_at(place: str) -> str:
    return place.partition(" ")[2]


def data_in(row: FactRow) -> object:
    try:
        return json.loads(row["text"])
    except (ValueError, KeyError, TypeError, RecursionError):
        return row.get("text")


def facts_in(rows: list[FactRow], find_rules: FindRules) -> list[Fact]:
    """The stored facts that can be read. The others stay in storage, and go into backups."""
    facts = []
    if any("~" in row["id"] for row in rows):  # Of two rivals, the same one must come last on every phone.
        rows = sorted(rows, key=lambda row: row["text"].partition(f',"{RIVAL}":')[0].removesuffix("}"))
    for row in rows:
        try:
            facts.append(read_fact(data_in(row), find_rules))
        except CounterpoolError:
            continue
    return facts


def can_bring_debt(data: Data) -> bool:
    """Whether a fact could affect what is owed. This quick look spares reading most rolls."""
    if data.get("kind") == "rolled":
        return isinstance(roll := data.get("roll"), dict) and bool(roll.get("stakes") or roll.get("consequences"))
    is_harmless = data.get("kind") in ("noted", "assigned") or data.get("check") == Check.AS_ASKED
    return not is_harmless and not is_automatic(str(data.get("cause")))


def read_payload(fields: Fields, about: tuple[str, ...], find_rules: FindRules) -> Payload:
    kind: Any = PAYLOAD_KINDS.get(str(fields.data.get("kind")))
    if kind is None:
        return Unknown(about)
    if kind is Rolled:
        if (rules := find_rules(fields.read("rules", check_id))) is None:
            raise fields.error("rules", "The rules that this roll was made under are missing.")
        return schema.read_part(Rolled, fields, roll=read_roll(fields.table("roll", ""), rules))
    known: Data = {"entity": about[0], "roll": roll_in(about[-1]) or roll_in(about[0]), "subjects": about}
    if kind is Declared:
        known["spoken"] = read_spoken(fields)
    payload: Payload = schema.read_part(kind, fields, **{name: known[name] for name in kind._fields if name in known})
    return payload
