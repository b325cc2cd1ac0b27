"""What happened, as facts. A fact is small and never changes, so any two sets of them merge by union."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from counterpool.play.campaign.tracks import Track
from counterpool.play.table.roll import Report, Roll, Throw, Verdict

Value = Any  # anything that JSON can hold


class Edit(NamedTuple):
    """A new value for one field, or None to leave it unset. It `replaces` only the values that its author saw."""

    path: str
    value: Value
    replaces: tuple[Value, ...] = ()


class Changed(NamedTuple):
    """A thing was made or changed: a campaign, a scene, a sheet, an opponent, notes, a game, a challenge or a reply.

    Where it `is_whole`, nothing from before it stands.
    """

    entity: str
    kind: str
    edits: tuple[Edit, ...] = ()
    is_whole: bool = False


class Removed(NamedTuple):
    """A thing was deleted, by someone who had seen its changes up to the clock `seen`."""

    entity: str
    seen: int


class CorruptionStep(NamedTuple):
    """A character gave in or was redeemed. With a `roll`, this paid that roll's price."""

    entity: str
    steps: Mapping[str, int]
    roll: str = ""


class Marked(NamedTuple):
    """Boxes of a track were filled or, if negative, cleared. A thing that lacks the track gains it.

    Each roll marks once for each `cause`, which is the clock, harm or a consequence's id, and may later `revise` that.
    `fills` says that it left the track full.
    """

    entity: str
    track: Track
    boxes: int
    roll: str = ""
    cause: str = ""
    revises: bool = False
    by_hand: bool = False
    fills: bool = False


class Rolled(NamedTuple):
    roll: Roll


class Threw(NamedTuple):
    """A throw that `is_hidden` is the game master's, and stays on their device."""

    roll: str
    throw: Throw
    is_hidden: bool = False


class Spoke(NamedTuple):
    """The other side of a secret roll was heard. A later word corrects an earlier one."""

    roll: str
    spoken: Verdict | Report


class Noted(NamedTuple):
    roll: str
    note: str
    replaces: tuple[str, ...] = ()


class Waived(NamedTuple):
    """A roll's price was let off or, with a `cause`, that consequence."""

    roll: str
    cause: str = ""


class Struck(NamedTuple):
    """A roll does not count in the story. It stays in the log."""

    roll: str


class Retracted(NamedTuple):
    """Undo: one other fact no longer counts."""

    fact: str
    subjects: tuple[str, ...]


class Unknown(NamedTuple):
    """A fact that this release cannot read. It changes nothing here, and is kept and passed on."""

    subjects: tuple[str, ...]


Payload = (
    Changed | Removed | CorruptionStep | Marked | Rolled | Threw | Spoke | Noted | Waived | Struck | Retracted | Unknown
)


class Order(NamedTuple):
    """Where a fact stands among all others. The clock is logical: above that of every fact its author had seen."""

    clock: int
    number: int
    author: str
    id: str


class Fact(NamedTuple):
    """`number` is the author's own counter. `time` is for display only."""

    id: str
    author: str
    number: int
    clock: int
    time: str
    payload: Payload

    @property
    def order(self) -> Order:
        return Order(self.clock, self.number, self.author, self.id)


def roll_subject(roll_id: str) -> str:
    return f"roll:{roll_id}"


def roll_in(subject: str) -> str:
    """The id of the roll that a subject names, if it names one."""
    return subject.removeprefix("roll:") if subject.startswith("roll:") else ""


def scene_heading(scene_id: str) -> str:
    return f"in:{scene_id}"


def is_heading(subject: str) -> bool:
    """A heading only files rolls, for storage to find them by. Nothing is folded under it."""
    return subject.startswith("in:")


def subjects(payload: Payload) -> tuple[str, ...]:
    """The things and rolls that a deed is about. Each is folded from its own facts alone."""
    match payload:
        case Changed() | Removed():
            return (payload.entity,)
        case CorruptionStep() | Marked():
            return (payload.entity, roll_subject(payload.roll)) if payload.roll else (payload.entity,)
        case Rolled():
            subject, scene = roll_subject(payload.roll.id), payload.roll.context.scene
            return (subject, scene_heading(scene)) if scene else (subject,)
        case Threw() | Spoke() | Noted() | Waived() | Struck():
            return (roll_subject(payload.roll),)
        case Retracted() | Unknown():
            return payload.subjects


def in_order(facts: Iterable[Fact]) -> list[Fact]:
    """Each fact once, in their one order."""
    return sorted({fact.id: fact for fact in facts}.values(), key=lambda fact: fact.order)


def in_force(facts: Iterable[Fact]) -> list[Fact]:
    """The same, less those that have been retracted."""
    ordered = in_order(facts)
    retracted = {fact.payload.fact for fact in ordered if isinstance(fact.payload, Retracted)}
    return [fact for fact in ordered if fact.id not in retracted]
