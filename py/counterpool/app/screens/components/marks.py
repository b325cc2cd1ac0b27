"""What a roll did to tracks, which can be undone or overruled, and the consequences that it leaves on offer."""

from itertools import chain
from typing import NamedTuple

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.ui import Ui
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.services.rulings import RulingService
from counterpool.app.storage.library import Library
from counterpool.play.campaign.log_entry import LogEntry
from counterpool.play.campaign.settlement import Objection, PendingConsequence, boxes_as_rolled, objection_to
from counterpool.play.campaign.tracks import Track
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError
from counterpool.words import tracks
from counterpool.words.numbers import signed
from counterpool.words.rolls import OBJECTIONS
from counterpool.words.setups import opposition_line
from counterpool.words.times import when

CONSEQUENCES_SHOWN = 4


class ShownMark(NamedTuple):
    roll: str
    cause: str
    whose: str
    boxes: int
    as_rolled: int
    track: Track  # as it now stands
    can_change: bool


class ConsequenceOffer(NamedTuple):
    roll: str
    cause: str
    text: str
    about: str
    can_waive: bool


class HeldRoll(NamedTuple):
    """A roll that does not count until the game master accepts it."""

    roll: str
    why: str
    can_accept: bool


def marks_of(library: Library, entry: LogEntry) -> list[ShownMark]:
    can_overrule = library.may_rule_on(entry.roll.id) and not objection_to(entry)
    return [
        ShownMark(
            roll=mark.roll,
            cause=cause,
            whose=_whose(library, mark.entity, mark.track, entry.roll.context.scene),
            boxes=mark.boxes,
            as_rolled=boxes_as_rolled(entry.roll, cause),
            track=library.track_of(mark),
            can_change=can_overrule and library.can_revise(mark),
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


def filled_by(entry: LogEntry) -> str:
    """What a roll filled, such as "Clock +2, Heat +1"."""
    return ", ".join(f"{mark.track.name} {signed(mark.boxes)}" for mark in entry.marks.values() if mark.boxes)


def _whose(library: Library, holder: str, track: Track, scene_id: str) -> str:
    return track.name if holder == scene_id else tracks.whose(library.name(holder), track)


def offers(ui: Ui, library: Library, current: CurrentTable, but_roll: str = "") -> list[ConsequenceOffer]:
    """The newest consequences that wait in the campaign that is being played."""
    holders = {*current.playable_ids, current.table.roller_id}

    def is_here(pending: PendingConsequence) -> bool:
        if pending.holder in holders or pending.holder in current.saved_opponents:
            return True
        scene = library.campaigns.scene(pending.scene)
        return scene is not None and scene.campaign == current.campaign_id

    waiting = chain.from_iterable(library.world.pending_consequences.values())
    wanted = [each for each in waiting if each.roll != but_roll and is_here(each) and library.is_ours(each.holder)]
    return [_offer(ui, library, each) for each in sorted(wanted, key=lambda each: each.clock)[-CONSEQUENCES_SHOWN:]]


def offers_for(ui: Ui, library: Library, roll_id: str) -> list[ConsequenceOffer]:
    pending_consequences = library.world.pending_consequences.get(roll_id, ())
    return [_offer(ui, library, pending) for pending in pending_consequences if library.is_ours(pending.holder)]


def _offer(ui: Ui, library: Library, pending: PendingConsequence) -> ConsequenceOffer:
    rule = pending.consequence
    whose = _whose(library, pending.holder, Track(rule.id, rule.track, rule.size), pending.scene)
    about = ", ".join(filter(None, [pending.who, pending.name, when(pending.time, ui.device.zone)]))
    can_waive = library.may_rule_on(pending.roll)
    return ConsequenceOffer(pending.roll, rule.id, f"{whose} {signed(rule.boxes)}", about, can_waive)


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


@action
def take(ui: Ui, library: Library, ruling_service: RulingService, roll: str, cause: str) -> None:
    ui.say(library.describe_track(ruling_service.take(_need(library, roll, cause))), undo=True)


@action
def waive(ui: Ui, library: Library, ruling_service: RulingService, roll: str, cause: str) -> None:
    pending = _need(library, roll, cause)
    ruling_service.waive(pending)
    ui.say(f"Waived: {_offer(ui, library, pending).text}.", undo=True)


def _need(library: Library, roll_id: str, cause: str) -> PendingConsequence:
    for pending in library.world.pending_consequences.get(roll_id, ()):
        if pending.consequence.id == cause and library.entities.raw(pending.holder).exists:
            return pending
    raise CounterpoolError("That consequence has already been taken or waived.")
