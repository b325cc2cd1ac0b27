"""Facts, the records of what happened, and each kind of payload.

A fact is small and never changes, so any two sets of them merge by union.
"""

from collections.abc import Iterable, Mapping
from enum import StrEnum
from typing import Annotated, Any, NamedTuple

from counterpool.play.campaign.tracks import Track
from counterpool.play.table.roll import Report, Roll, Throw, Verdict
from counterpool.play.table.witness import Seed
from counterpool.validation.aliases import Clock, Id, Prose, SignedCount
from counterpool.validation.errors import CounterpoolError
from counterpool.validation.schema import BY_HAND, Codec, Stored

MAX_EDITS = 100_000
MAX_REPLACED_NOTES = 100
START_OF_2026 = 1_767_225_600  # in Unix time. Counting from here keeps clocks small enough for links.

Value = Any  # anything that JSON can hold
Subject = Annotated[str, BY_HAND]  # a payload's `entity` or `roll`, which is stored among what its fact is about


class Edit(NamedTuple):
    """A new value for one field, or None to leave it unset. It `replaces` only the values that its author saw."""

    path: str
    value: Value
    replaces: tuple[Value, ...] = ()


def _read_edit(data: object) -> Edit:
    match data:
        case [str(path), value, *replaces]:
            return Edit(path, value, tuple(replaces))
    raise CounterpoolError("An edit is a field, its new value, and the values that it replaces.")


_StoredEdit = Annotated[Edit, Codec(_read_edit, lambda edit: [edit.path, edit.value, *edit.replaces])]


class Changed(NamedTuple):
    """An entity was made or changed, such as a campaign, a scene, a sheet, an opponent, notes or a game.

    If it `is_whole`, it replaces all earlier changes, and it carries the marks and payments that can still be revised.
    """

    entity: Subject
    kind: Annotated[Id, Stored(key="thing")]
    edits: Annotated[tuple[_StoredEdit, ...], Stored(limit=MAX_EDITS, always=True)] = ()
    is_whole: Annotated[bool, Stored(key="whole")] = False
    marks: Mapping[str, Mapping[str, SignedCount]] = {}
    paid: Mapping[str, Mapping[str, SignedCount]] = {}


class Removed(NamedTuple):
    """An entity was deleted, by someone who had seen its changes up to the clock `seen`."""

    entity: Subject
    seen: Clock


class CorruptionStep(NamedTuple):
    """A character gave in or was redeemed. With a `roll`, this paid that roll's price."""

    entity: Subject
    steps: Annotated[Mapping[str, SignedCount], Stored(missing={}, always=True)]
    roll: Subject = ""


class Refunded(NamedTuple):
    """The price that a character paid for a roll was given back, as the roll no longer brings it."""

    entity: Subject
    roll: Subject


class Marked(NamedTuple):
    """Boxes of a track were filled or, if negative, cleared. An entity that lacks the track gains it.

    Each roll marks once for each `cause`, which is the clock, harm or a consequence's id, and may later `revise` that.
    `fills` says that it left the track full.
    """

    entity: Subject
    track: Track
    boxes: SignedCount
    roll: Subject = ""
    cause: Id = ""
    revises: bool = False
    by_hand: Annotated[bool, Stored(key="by-hand")] = False
    fills: bool = False


class Rolled(NamedTuple):
    """A roll was made. It has a `seed` if a witness was asked."""

    roll: Annotated[Roll, BY_HAND]
    seed: Annotated[Seed | None, Stored(inline=True)] = None


class Threw(NamedTuple):
    """More dice were thrown for a roll. A throw that `is_hidden` is the game master's, and stays on their device."""

    roll: Subject
    throw: Annotated[Throw, Stored(inline=True)]
    is_hidden: Annotated[bool, Stored(key="hidden")] = False
    seed: Annotated[Seed | None, Stored(inline=True)] = None


class Kept(NamedTuple):
    """The roller keeps their dice and takes no second throw, so the other side can be thrown."""

    roll: Subject


class Declared(NamedTuple):
    """The other side of a secret roll was announced. A later announcement corrects an earlier one."""

    roll: Subject
    spoken: Annotated[Verdict | Report, BY_HAND]


class Noted(NamedTuple):
    roll: Subject
    note: Prose
    replaces: Annotated[tuple[Prose, ...], Stored(limit=MAX_REPLACED_NOTES)] = ()


class Waived(NamedTuple):
    """A roll's price was let off or, with a `cause`, that consequence."""

    roll: Subject
    cause: Id = ""


class Struck(NamedTuple):
    """A roll does not count in the story, and stays in the log. Saves of format 2 struck without giving prices back."""

    roll: Subject
    refunds: bool = False


class Check(StrEnum):
    """How a roll from another device compares with what the game master asked for."""

    AS_ASKED = "as-asked"
    OTHER_DICE = "other-dice"
    OTHER_RULES = "other-rules"
    SECOND_ANSWER = "second-answer"  # as its own reply says, where the first never came
    ACCEPTED = "accepted"  # by the game master, whatever was wrong with it


class Checked(NamedTuple):
    """A roll was compared with what was asked for. This is stored, as its opponent may change afterwards."""

    roll: Subject
    check: Check


class Repeated(NamedTuple):
    """A roll became a second answer to its request, or ceased to be one."""

    roll: Subject
    is_repeat: bool = False


class Doubted(NamedTuple):
    """A roll's dice were found not to be the witnessed ones, or that ceased to be so."""

    roll: Subject
    is_doubted: bool = False


class Assigned(NamedTuple):
    """A roll that named no campaign, or no request, was given one."""

    roll: Subject
    campaign: Id = ""
    request: Id = ""


class Retracted(NamedTuple):
    """One other fact no longer counts, which is Undo. Retracting a retraction is Redo."""

    fact: Id
    subjects: Annotated[tuple[str, ...], BY_HAND]


class Unknown(NamedTuple):
    """A fact that this release cannot read. It changes nothing here, and is kept and passed on."""

    subjects: tuple[str, ...]


_AboutAnEntity = Changed | Removed | CorruptionStep | Refunded | Marked
_AboutARoll = Rolled | Threw | Kept | Declared | Noted | Waived | Struck | Checked | Repeated | Doubted | Assigned
Payload = _AboutAnEntity | _AboutARoll | Retracted | Unknown

PAYLOAD_KINDS: dict[str, type[Payload]] = {
    "changed": Changed,
    "removed": Removed,
    "slid": CorruptionStep,
    "refunded": Refunded,
    "marked": Marked,
    "rolled": Rolled,
    "threw": Threw,
    "kept": Kept,
    "spoke": Declared,
    "noted": Noted,
    "waived": Waived,
    "struck": Struck,
    "checked": Checked,
    "repeated": Repeated,
    "doubted": Doubted,
    "assigned": Assigned,
    "retracted": Retracted,
}


class Order(NamedTuple):
    """A fact's sort key. The clock is logical: above that of every fact its author had seen."""

    clock: int
    number: int
    author: str
    id: str


class Fact(NamedTuple):
    """One recorded event. `number` is the author's own counter. `time` is for display only."""

    id: str
    author: str
    number: int
    clock: int
    time: str
    payload: Payload

    @property
    def order(self) -> Order:
        return Order(self.clock, self.number, self.author, self.id)


def clock_above_all(unix_time: float) -> int:
    """A clock for a device that cannot read its saves yet. No group keeps up a fact every two seconds for long.

    >>> clock_above_all(START_OF_2026 + 3600)
    1800
    """
    return max(0, int(unix_time - START_OF_2026) // 2)


def roll_subject(roll_id: str) -> str:
    return f"roll:{roll_id}"


def roll_in(subject: str) -> str:
    """The id of the roll that a subject names, if it names one."""
    return subject.removeprefix("roll:") if subject.startswith("roll:") else ""


def heading(group_id: str) -> str:
    """The subject that the rolls of a scene or a request are stored under."""
    return f"in:{group_id}"


def is_entity_id(subject: str) -> bool:
    """Whether a subject is a character, a scene or the like, and no roll, heading or id that follows from another."""
    return ":" not in subject


def is_heading(subject: str) -> bool:
    """Whether a subject is a heading, which storage uses to find a group of rolls. Nothing is folded under it."""
    return subject.startswith("in:")


def subjects(payload: Payload) -> tuple[str, ...]:
    """The entities and rolls that a payload is about. Each is folded from its own facts alone."""
    if isinstance(payload, Retracted | Unknown):
        return payload.subjects
    if isinstance(payload, Rolled):
        return _filed(payload.roll.id, payload.roll.context.group)
    if isinstance(payload, Assigned):
        return _filed(payload.roll, payload.request)
    entity_id, roll_id = getattr(payload, "entity", None), getattr(payload, "roll", "")
    entities = () if entity_id is None else (entity_id,)
    return (*entities, roll_subject(roll_id)) if roll_id else entities


def _filed(roll_id: str, group_id: str) -> tuple[str, ...]:
    return (roll_subject(roll_id), heading(group_id)) if group_id else (roll_subject(roll_id),)


def in_order(facts: Iterable[Fact]) -> list[Fact]:
    """Sort facts into their canonical order, dropping duplicates."""
    return sorted({fact.order: fact for fact in facts}.values(), key=lambda fact: fact.order)


def in_force(facts: Iterable[Fact]) -> list[Fact]:
    """The facts that have not been retracted, in order."""
    ordered = in_order(facts)
    undone = retracted(ordered)
    return [fact for fact in ordered if fact.id not in undone]


def retracted(ordered: list[Fact]) -> set[str]:
    """The ids of the facts that no longer count.

    A retraction that was itself retracted has no effect. Nor has one that is chiefly about another subject than its
    fact, as permissions go by that subject.
    """
    retractions = [(fact.id, fact.payload) for fact in ordered if isinstance(fact.payload, Retracted)]
    subject_of = {fact.id: subjects(fact.payload)[0] for fact in ordered} if retractions else {}
    undone: set[str] = set()
    for fact_id, retraction in reversed(retractions):
        if fact_id not in undone and subject_of.get(retraction.fact) in (None, retraction.subjects[0]):
            undone.add(retraction.fact)
    return undone
