"""What a roll did to tracks, which can be undone or overruled, and the consequences that it leaves on offer."""

from collections.abc import Callable, Iterable
from itertools import chain
from typing import NamedTuple

from counterpool.app.runtime.actions import action
from counterpool.app.screens.parts.tracks import standing
from counterpool.app.state import App
from counterpool.play.dues import Due
from counterpool.play.entries import Entry
from counterpool.play.facts import Marked, Waived
from counterpool.play.tracks import CLOCK, HARM, Track
from counterpool.rules import checks
from counterpool.rules.conflict import blow
from counterpool.rules.errors import CounterpoolError
from counterpool.words import tracks
from counterpool.words.numbers import signed
from counterpool.words.times import when

DUES_SHOWN = 4


class Mark(NamedTuple):
    roll: str
    cause: str
    whose: str
    boxes: int
    as_rolled: int
    track: Track  # as it now stands
    can_change: bool


class DueOffer(NamedTuple):
    roll: str
    cause: str
    text: str
    about: str
    can_waive: bool


def marks_of(app: App, entry: Entry) -> list[Mark]:
    scene = app.campaigns.scene(entry.roll.occasion.scene)
    is_ours = not (scene and scene.is_anothers) and not entry.is_struck
    return [
        Mark(
            roll=mark.roll,
            cause=cause,
            whose=_whose(app, mark.thing, mark.track, entry.roll.occasion.scene),
            boxes=mark.boxes,
            as_rolled=_as_rolled(entry, cause),
            track=app.marking.now(mark),
            can_change=is_ours and app.marking.can_revise(mark),
        )
        for cause, mark in entry.marks.items()
        if app.things.raw(mark.thing).exists
    ]


def _whose(app: App, holder: str, track: Track, scene_id: str) -> str:
    return track.name if holder == scene_id else tracks.whose(app.marking.name(holder), track)


def _as_rolled(entry: Entry, cause: str) -> int:
    roll = entry.roll
    if roll.outcome and cause in (CLOCK, HARM):
        dealt = blow(roll.game, roll.outcome, roll.margin)
        return dealt.clock if cause == CLOCK else dealt.harm
    return next((each.boxes for each in roll.occasion.consequences if each.id == cause), 0)


def offers(app: App, is_wanted: Callable[[Due], bool], most: int = DUES_SHOWN) -> list[DueOffer]:
    """The newest of those wanted."""
    dues = chain.from_iterable(app.ledger.world.dues.values())
    wanted = [due for due in dues if is_wanted(due) and app.marking.is_ours(due.holder)]
    return [_offer(app, due) for due in sorted(wanted, key=lambda due: due.clock)[-most:]]


def offers_for(app: App, roll_id: str) -> list[DueOffer]:
    dues = app.ledger.world.dues.get(roll_id, ())
    return [_offer(app, due) for due in dues if app.marking.is_ours(due.holder)]


def _offer(app: App, due: Due) -> DueOffer:
    rule = due.consequence
    whose = _whose(app, due.holder, Track(rule.id, rule.track, rule.size), due.scene)
    about = ", ".join(filter(None, [due.who, due.name, when(due.time, app.device.zone)]))
    return DueOffer(due.roll, rule.id, f"{whose} {signed(rule.boxes)}", about, app.seats.runs(due.holder))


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
    due = _need(app, roll, cause)
    app.ledger.record(Waived(roll, cause))
    app.say(f"Waived: {_offer(app, due).text}.", undo=True)


def _need(app: App, roll_id: str, cause: str) -> Due:
    for due in app.ledger.world.dues.get(roll_id, ()):
        if due.consequence.id == cause and app.things.raw(due.holder).exists:
            return due
    raise CounterpoolError("That consequence has already been taken or waived.")
