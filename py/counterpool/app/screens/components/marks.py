"""What a roll did to tracks, which can be undone or overruled, and why a roll does not count."""

from typing import NamedTuple

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.ui import Ui
from counterpool.app.services.rulings import RulingService
from counterpool.app.storage.library import Library
from counterpool.play.campaign.log_entry import LogEntry
from counterpool.play.campaign.settlement import Objection, boxes_as_rolled, objection_to
from counterpool.play.campaign.tracks import CLOCK, EFFECT, Track
from counterpool.play.facts.fact import Marked
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError
from counterpool.words import tracks
from counterpool.words.numbers import signed
from counterpool.words.rolls import OBJECTIONS
from counterpool.words.setups import opposition_line


class ShownMark(NamedTuple):
    roll: str
    cause: str
    whose: str
    boxes: int
    as_rolled: int
    track: Track  # as it now stands
    can_change: bool
    spilled: list[tuple[Track, int]]  # the other tracks that it marked, with the boxes


class HeldRoll(NamedTuple):
    """A roll that does not count until the game master accepts it."""

    roll: str
    why: str
    can_accept: bool


def marks_of(library: Library, entry: LogEntry) -> list[ShownMark]:
    scene = entry.roll.context.scene
    can_overrule = library.may_rule_on(entry.roll.id) and not objection_to(entry)
    return [
        ShownMark(
            roll=mark.roll,
            cause=cause,
            whose=mark.track.name if cause.startswith(EFFECT) else track_label(library, mark.entity, mark.track, scene),
            boxes=mark.boxes,
            as_rolled=boxes_as_rolled(entry.roll, cause),
            track=library.track_of(mark),
            can_change=can_overrule and library.can_revise(mark),
            spilled=library.spilled_by(mark),
        )
        for cause, mark in entry.marks.items()
        if library.entities.raw(mark.entity).exists and (mark.boxes or mark.by_hand)
    ]


def held(library: Library, entry: LogEntry) -> HeldRoll | None:
    roll, objection = entry.roll, objection_to(entry)
    if objection is None or objection is Objection.STRUCK:
        return None
    # Accepting a roll overrules both objections, so a second answer names its other dice too.
    objections = dict.fromkeys(filter(None, [objection, objection_to(entry._replace(is_repeat=False))]))
    faced = f"Faced {opposition_line(roll.setup)}"
    why = ". ".join(faced if each is Objection.OTHER_DICE else OBJECTIONS[each] for each in objections)
    is_anothers_challenge = bool(roll.setup.challenge) and library.request(roll.setup.challenge) is None
    return HeldRoll(roll.id, why, library.may_rule_on(roll.id) and not is_anothers_challenge)


def filled_by(library: Library, entry: LogEntry) -> str:
    """What a roll filled, such as "Clock +2, Heat +1". Where a scene has several opponents, it says whose clock."""
    has_several = len(library.campaigns.foes(entry.roll.context.scene)) > 1

    def name(mark: Marked) -> str:
        is_named = has_several and mark.cause == CLOCK and mark.entity not in library.public.hidden
        return tracks.whose(library.name(mark.entity), mark.track) if is_named else mark.track.name

    made = library.as_filled(entry).marks.values()
    return ", ".join(f"{name(mark)} {signed(mark.boxes)}" for mark in made if mark.boxes)


def track_label(library: Library, holder: str, track: Track, scene_id: str) -> str:
    return track.name if holder == scene_id else tracks.whose(library.name(holder), track)


@action
def overrule(ui: Ui, library: Library, ruling_service: RulingService, roll: str, cause: str, boxes: int) -> None:
    entry = library.log.in_memory(roll)
    if entry is None or cause not in entry.marks:
        raise CounterpoolError("That roll is no longer on show. Open it again.")
    boxes = max(-checks.MAX_BOXES, min(checks.MAX_BOXES, boxes))
    ui.say(library.describe_track(ruling_service.overrule(entry.marks[cause], boxes)), undo=True)


@action
def accept(ui: Ui, ruling_service: RulingService, roll: str) -> None:
    ruling_service.accept(roll)
    ui.say("That roll counts now.", undo=True)
