"""What a roll did to tracks, which can be undone or overruled, and the consequences that it leaves on offer."""

from collections.abc import Callable, Iterable
from itertools import chain
from typing import NamedTuple

from counterpool.app.runtime.actions import action
from counterpool.app.screens.components.tracks import standing
from counterpool.app.state import App
from counterpool.play.campaign.log_entry import LogEntry
from counterpool.play.campaign.pending_consequences import PendingConsequence
from counterpool.play.campaign.tracks import CLOCK, HARM, Track
from counterpool.play.facts.fact import Marked, Waived
from counterpool.rules.conflict import blow
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError
from counterpool.words import tracks
from counterpool.words.numbers import signed
from counterpool.words.times import when

CONSEQUENCES_SHOWN = 4


class Mark(NamedTuple):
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


def marks_of(app: App, entry: LogEntry) -> list[Mark]:
    scene = app.campaigns.scene(entry.roll.context.scene)
    is_ours = not (scene and scene.is_anothers) and not entry.is_struck
    return [
        Mark(
            roll=mark.roll,
            cause=cause,
            whose=_whose(app, mark.entity, mark.track, entry.roll.context.scene),
            boxes=mark.boxes,
            as_rolled=_as_rolled(entry, cause),
            track=app.marking.now(mark),
            can_change=is_ours and app.marking.can_revise(mark),
        )
        for cause, mark in entry.marks.items()
        if app.entities.raw(mark.entity).exists
    ]


def _whose(app: App, holder: str, track: Track, scene_id: str) -> str:
    return track.name if holder == scene_id else tracks.whose(app.marking.name(holder), track)


def _as_rolled(entry: LogEntry, cause: str) -> int:
    roll = entry.roll
    if roll.outcome and cause in (CLOCK, HARM):
        dealt = blow(roll.game, roll.outcome, roll.margin)
        return dealt.clock if cause == CLOCK else dealt.harm
    return next((each.boxes for each in roll.context.consequences if each.id == cause), 0)


def offers(
    app: App, is_wanted: Callable[[PendingConsequence], bool], most: int = CONSEQUENCES_SHOWN
) -> list[ConsequenceOffer]:
    """The newest of those wanted."""
    pending_consequences = chain.from_iterable(app.ledger.world.pending_consequences.values())
    wanted = [pending for pending in pending_consequences if is_wanted(pending) and app.marking.is_ours(pending.holder)]
    return [_offer(app, pending) for pending in sorted(wanted, key=lambda pending: pending.clock)[-most:]]


def offers_for(app: App, roll_id: str) -> list[ConsequenceOffer]:
    pending_consequences = app.ledger.world.pending_consequences.get(roll_id, ())
    return [_offer(app, pending) for pending in pending_consequences if app.marking.is_ours(pending.holder)]


def _offer(app: App, pending: PendingConsequence) -> ConsequenceOffer:
    rule = pending.consequence
    whose = _whose(app, pending.holder, Track(rule.id, rule.track, rule.size), pending.scene)
    about = ", ".join(filter(None, [pending.who, pending.name, when(pending.time, app.device.zone)]))
    return ConsequenceOffer(
        pending.roll, rule.id, f"{whose} {signed(rule.boxes)}", about, app.memberships.runs(pending.holder)
    )


def full_tracks(app: App, made: Iterable[Marked]) -> str:
    return " ".join(standing(app, mark) for mark in made if mark.fills)


@action
def overrule(app: App, roll: str, cause: str, boxes: int) -> None:
    entry = app.ledger.entry(roll)
    if entry is None or cause not in entry.marks:
        raise CounterpoolError("That roll is no longer on show. Open it again.")
    boxes = max(-checks.MAX_BOXES, min(checks.MAX_BOXES, boxes))
    app.say(standing(app, app.marking.overrule(entry.marks[cause], boxes)), undo=True)


@action
def take(app: App, roll: str, cause: str) -> None:
    app.say(standing(app, app.marking.take(_need(app, roll, cause))), undo=True)


@action
def waive(app: App, roll: str, cause: str) -> None:
    pending = _need(app, roll, cause)
    app.ledger.record(Waived(roll, cause))
    app.say(f"Waived: {_offer(app, pending).text}.", undo=True)


def _need(app: App, roll_id: str, cause: str) -> PendingConsequence:
    for pending in app.ledger.world.pending_consequences.get(roll_id, ()):
        if pending.consequence.id == cause and app.entities.raw(pending.holder).exists:
            return pending
    raise CounterpoolError("That consequence has already been taken or waived.")
