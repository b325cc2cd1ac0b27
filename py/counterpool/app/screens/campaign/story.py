"""Gathering what a recap tells, from the log and the sheets. Nothing here reads a game master's notes."""

import re
from bisect import bisect_right
from typing import NamedTuple

from counterpool.app.runtime.jobs import Task
from counterpool.app.screens.parts.choices import campaign_name
from counterpool.app.state import App
from counterpool.app.storage import logbook
from counterpool.play import slide
from counterpool.play.corruption import price_in
from counterpool.play.entries import Entry
from counterpool.play.parts import HIDDEN
from counterpool.play.scenes import Scene
from counterpool.play.slide import Step, Way
from counterpool.words import tracks
from counterpool.words.beats import Beat, beat_of, verdict_line
from counterpool.words.recap import Slip, Stage, Story
from counterpool.words.slides import step_line
from counterpool.words.summaries import foe_line
from counterpool.words.times import hours_between, when

WHOLE_CAMPAIGN = "campaign"
LONGEST_PAUSE = 6  # hours, within one evening


class Gathered(NamedTuple):
    story: Story
    has_earlier: bool  # evenings


def evening_in(span: str) -> int:
    """Which evening a span names, counting back from 1 for the latest, or 0 if it is not one."""
    found = re.fullmatch(r"evening-([1-9]\d{0,4})", span)
    return int(found[1]) if found else 0 if span else 1


def gather(app: App, span: str) -> Task[Gathered]:
    """A span is an evening, a scene's id or the whole campaign."""
    scene, has_earlier = app.campaigns.scene(span), False
    if scene:
        entries = yield from logbook.SceneRolls().read(app.store, span)
        beats = []
        for entry in sorted(entries.values(), key=lambda entry: entry.clock):
            if not entry.is_struck:
                beats.append(_beat(app, entry))
            yield None
    else:
        beats, has_earlier = yield from _from_the_log(app, evening_in(span))
    slips = yield from _slips(app, beats, scene, is_whole=span == WHOLE_CAMPAIGN)
    days = sorted(filter(None, {when(beat.time, app.device.zone)[:10] for beat in beats}))
    story = Story(
        title=scene.name if scene else campaign_name(app.campaign, app.game),
        game=app.game.name,
        dates=" to ".join(dict.fromkeys([*days[:1], *days[-1:]])),
        beats=beats,
        slips=slips,
        stages=_stages(app, span, beats),
        is_one_scene=scene is not None,
    )
    return Gathered(story, has_earlier)


def _beat(app: App, entry: Entry) -> Beat:
    """Of a roll against a hidden opponent, only the verdict and what it did to others."""
    foe_id = entry.roll.occasion.foe
    if not app.library.is_hidden(foe_id):
        return beat_of(entry, app.marking.name, app.marking.has_filled)
    marks = {cause: mark for cause, mark in entry.marks.items() if mark.thing != foe_id}
    beat = beat_of(entry._replace(marks=marks), app.marking.name, app.marking.has_filled)
    what = beat.what if beat.what.endswith(HIDDEN) else HIDDEN
    return beat._replace(what=what, result=verdict_line(entry), chance=None)


def _from_the_log(app: App, wanted: int) -> Task[tuple[list[Beat], bool]]:
    """The rolls of one evening, or of them all, and whether there were evenings before."""
    beats, game = [], app.game
    evening, later = 1, ""

    def take(place: str, entry: Entry) -> bool:
        nonlocal evening, later
        if not app.campaigns.has_roll(entry.roll, game) or entry.is_struck:
            return False
        evening += hours_between(entry.time, later) > LONGEST_PAUSE
        later = entry.time
        if wanted in (0, evening):
            beats.append(_beat(app, entry))
        return evening > wanted > 0

    yield from logbook.scan(app.store, take)
    return beats[::-1], evening > wanted > 0


def _stages(app: App, span: str, beats: list[Beat]) -> dict[str, Stage]:
    """A scene that is only prepared is still a secret."""
    ids, rules = [span, *(beat.scene for beat in beats)], app.library.rules(app.game)
    if span == WHOLE_CAMPAIGN:
        ids += app.campaigns.scene_ids(app.campaigns.current(app.game))
    stages = {}
    for scene_id in dict.fromkeys(ids):
        scene = app.campaigns.scene(scene_id)
        if scene and (scene.begun or scene_id == span or any(beat.scene == scene_id for beat in beats)):
            foes = [f"Against {foe_line(foe, rules)}" for foe in app.campaigns.shown_foes(scene_id).values()]
            standing = list(filter(None, [*foes, tracks.levels(scene.tracks)]))
            stages[scene_id] = Stage(scene.name, scene.about, standing, scene.place)
    return stages


def _slips(app: App, beats: list[Beat], scene: Scene | None, *, is_whole: bool) -> Task[list[Slip]]:
    if not beats or (price := price_in(app.library.rules(app.game).shown)) is None:
        return []
    by_roll = {beat.turn.roll: beat for beat in beats}
    slips = []
    for character_id in dict.fromkeys([*app.campaigns.party_ids(app.game), *(beat.turn.roller for beat in beats)]):
        if (sheet := app.library.character(character_id)) is None:
            continue
        facts = yield from logbook.facts_about(app.store, character_id, but_marks=True)
        steps = slide.steps(facts, price)
        untold = yield from logbook.entries(app.store, {step.roll for step in steps} - {"", *by_roll})
        for step in steps:
            if step.roll in untold and not untold[step.roll].is_struck:
                continue  # It belongs with its roll, in another story.
            beat = by_roll.get(step.roll) or _followed(step, beats, scene, is_whole=is_whole)
            if beat and (step.way is not Way.BY_HAND or step.is_a_fall):
                slips.append(Slip(sheet.name, step, step_line(sheet.name, step, price), beat))
    return sorted(slips, key=lambda slip: slip.step.clock)


def _followed(step: Step, beats: list[Beat], scene: Scene | None, *, is_whole: bool) -> Beat | None:
    """The roll that a step with none in the story came after, if that was in the same sitting."""
    before = bisect_right(beats, step.clock, key=lambda beat: beat.clock)
    beat = beats[max(before - 1, 0)]
    if is_whole:
        return beat
    if scene and (step.clock < scene.begun or 0 < scene.ended < step.clock):
        return None
    return beat if abs(hours_between(beat.time, step.time)) <= LONGEST_PAUSE else None
