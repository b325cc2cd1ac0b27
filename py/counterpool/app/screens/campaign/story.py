"""Gathering the content of a recap from the log and the sheets. Nothing here reads a game master's notes."""

import re
from bisect import bisect_right
from collections.abc import Callable, Mapping
from typing import NamedTuple

from counterpool.app.runtime.jobs import Task
from counterpool.app.runtime.ui import Ui
from counterpool.app.screens.components.choices import current_name, numbered
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.storage.library import Library
from counterpool.play.campaign import corruption_history
from counterpool.play.campaign.corruption import price_in
from counterpool.play.campaign.corruption_history import Step, StepKind
from counterpool.play.campaign.log_entry import LogEntry
from counterpool.play.campaign.scenes import Scene
from counterpool.play.facts.fact import Changed, Marked, Payload, in_force, in_order
from counterpool.play.facts.paths import Group, read_path
from counterpool.words import tracks
from counterpool.words.corruption_history import step_line
from counterpool.words.story import Line, Narration, RecapScene, Slip, Story
from counterpool.words.story_rolls import StoryRoll, story_roll
from counterpool.words.summaries import foe_line
from counterpool.words.times import hours_between, when

WHOLE_CAMPAIGN = "campaign"
LONGEST_PAUSE = 6  # hours, within one evening


SpanTest = Callable[[int, str], bool]  # given a logical clock and a time


class LoadedStory(NamedTuple):
    story: Story
    has_earlier: bool  # evenings
    is_cut_short: bool
    colours: dict[str, str]  # of the characters, by the names that it gives them


def evening_in(span: str) -> int:
    """Which evening a span names, counting back from 1 for the latest, or 0 if it is not one."""
    found = re.fullmatch(r"evening-([1-9]\d{0,4})", span)
    return int(found[1]) if found else 0 if span else 1


def gather(ui: Ui, library: Library, current: CurrentTable, span: str, most: int | None = None) -> Task[LoadedStory]:
    """Load the story of a span, which is an evening, a scene's id or the whole campaign.

    With `most`, it stops at that many of the latest rolls.
    """
    scene, earlier, is_cut_short = library.campaigns.scene(span), "", False
    party = numbered({key: library.name(key) for key in current.party_ids})
    if scene:
        entries = yield from library.log.group(span)
        rolls = []
        for entry in sorted(entries.values(), key=lambda entry: entry.clock):
            if not entry.is_struck:
                rolls.append(_story_roll(library, party, entry))
            yield None
    else:
        rolls, earlier = yield from _from_the_log(library, current, party, evening_in(span), most)
        is_cut_short = len(rolls) == most
    rolls = [each for each in rolls if not each.is_stray]
    names = _distinct_names(library, current, rolls)
    rolls = [each._replace(who=names[each.turn.roller]) for each in rolls]
    slips = []
    if not is_cut_short:  # They take as long to read as the campaign is old.
        slips = yield from _slips(library, current, rolls, names, scene, is_whole=span == WHOLE_CAMPAIGN)
    is_in_span = _span_test(span, scene, rolls, earlier, is_cut_short=is_cut_short)
    narration = _narration(library, current, span if scene else "", names, is_in_span)
    finished = yield from _finished_clocks(library, current, is_in_span)
    days = sorted(filter(None, {when(each.time, ui.device.zone)[:10] for each in rolls}))
    story = Story(
        title=scene.name if scene else current_name(current),
        game=current.game.name,
        dates=" to ".join(dict.fromkeys([*days[:1], *days[-1:]])),
        rolls=rolls,
        slips=slips,
        scenes=_recap_scenes(library, current, "" if is_cut_short else span, [*rolls, *narration]),
        is_one_scene=scene is not None,
        narration=narration,
        finished_clocks=finished,
    )
    return LoadedStory(story, bool(earlier), is_cut_short, {name: library.colour(key) for key, name in names.items()})


def _span_test(span: str, scene: Scene | None, rolls: list[StoryRoll], earlier: str, *, is_cut_short: bool) -> SpanTest:
    """Whether something that is not a roll happened in a span.

    An evening ends half a pause after its last roll, and the next begins there. `earlier` is that roll's time.
    """

    def is_in_span(clock: int, time: str) -> bool:
        if scene:
            return 0 < scene.begun <= clock and not 0 < scene.ended < clock
        if is_cut_short and rolls:
            return clock > rolls[0].clock
        if span == WHOLE_CAMPAIGN or not rolls:
            return evening_in(span) <= 1
        is_after = evening_in(span) > 1 and hours_between(rolls[-1].time, time) > LONGEST_PAUSE / 2
        return not is_after and (not earlier or hours_between(earlier, time) > LONGEST_PAUSE / 2)

    return is_in_span


def _narration(
    library: Library, current: CurrentTable, scene_id: str, names: Mapping[str, str], is_in_span: SpanTest
) -> list[Narration]:
    lines = library.campaigns.lines_in(scene_id) if scene_id else library.campaigns.lines(current.campaign_id)
    found = []
    for key, line in lines.items():
        if scene_id or is_in_span(line.clock, line.time):
            who = names.get(line.character) or line.who
            found.append(
                Narration(Line(f"line-{key}", f"{who}: {line.text}" if who else line.text), line.clock, line.scene)
            )
    return found


def _finished_clocks(library: Library, current: CurrentTable, is_in_span: SpanTest) -> Task[list[Line]]:
    found = []
    for key, clock in library.public.clocks(library.campaigns.clocks(current.campaign_id)).items():
        if clock.track.is_full:
            history = in_force(in_order((yield from library.log.facts_about(key))))
            last = max(history, key=lambda fact: (_moves_a_track(fact.payload), fact.order))
            if is_in_span(last.clock, last.time):
                found.append(Line(f"clock-{key}", f"The clock “{clock.name}” filled."))
    return found


def _moves_a_track(payload: Payload) -> bool:
    edits = payload.edits if isinstance(payload, Changed) and not payload.is_whole else ()
    return isinstance(payload, Marked) or any(read_path(edit.path).group is Group.TRACKS for edit in edits)


def _distinct_names(library: Library, current: CurrentTable, rolls: list[StoryRoll]) -> dict[str, str]:
    """A name for each roller and each of the party. Those who have no sheet are known only by theirs."""
    names = {key: library.name(key) for key in current.party_ids} | {each.turn.roller: each.who for each in rolls}
    return names | numbered(
        {key: library.name(key) or name for key, name in names.items() if library.entities.raw(key).kind}
    )


def _story_roll(library: Library, party: Mapping[str, str], entry: LogEntry) -> StoryRoll:

    def name_of(holder: str) -> str:
        return party.get(holder) or library.name(holder)

    return story_roll(library.public.entry(library.as_filled(entry)), name_of, library.has_filled, library.spilled_by)


def _from_the_log(
    library: Library, current: CurrentTable, party: Mapping[str, str], wanted: int, most: int | None
) -> Task[tuple[list[StoryRoll], str]]:
    """The rolls of one evening, or of them all, and the time of any roll before those."""
    rolls = []
    evening, later = 1, ""

    def take(place: str, entry: LogEntry) -> bool:
        nonlocal evening, later
        if not current.has_roll(entry.roll) or entry.is_struck:
            return False
        evening += hours_between(entry.time, later) > LONGEST_PAUSE
        later = entry.time
        if wanted in (0, evening):
            rolls.append(_story_roll(library, party, entry))
        return evening > wanted > 0 or len(rolls) == most

    yield from library.log.scan(take)
    return rolls[::-1], later if evening > wanted > 0 else ""


def _recap_scenes(
    library: Library, current: CurrentTable, span: str, told: list[StoryRoll | Narration]
) -> dict[str, RecapScene]:
    """The scenes of a recap, by id. One that is only prepared is still a secret, and is left out."""
    ids, rules = [span, *(each.scene for each in told)], current.rules
    if span == WHOLE_CAMPAIGN:
        ids += library.campaigns.scene_ids(current.campaign_id)
    scenes = {}
    for scene_id in dict.fromkeys(ids):
        scene = library.campaigns.scene(scene_id)
        if scene and (scene.begun or scene_id == span or any(each.scene == scene_id for each in told)):
            public_foes = library.public.opponents(library.campaigns.foes(scene_id)).values()
            foes = [f"Against {foe_line(foe, rules)}" for foe in public_foes]
            track_lines = list(filter(None, [*foes, tracks.levels(scene.tracks)]))
            scenes[scene_id] = RecapScene(scene.name, scene.about, track_lines, scene.place)
    return scenes


def _slips(
    library: Library,
    current: CurrentTable,
    rolls: list[StoryRoll],
    names: dict[str, str],
    scene: Scene | None,
    *,
    is_whole: bool,
) -> Task[list[Slip]]:
    if not rolls or (price := price_in(current.rules.shown)) is None:
        return []
    by_roll = {each.turn.roll: each for each in rolls}
    slips = []
    for character_id, name in names.items():
        if library.character(character_id) is None:
            continue
        facts = yield from library.log.facts_about(character_id, but_marks=True)
        steps = corruption_history.steps(facts, price)
        other_rolls = yield from library.log.entries({step.roll for step in steps} - {"", *by_roll})
        for step in steps:
            if step.roll in other_rolls and not other_rolls[step.roll].is_struck:
                continue  # It belongs with its roll, in another story.
            each = by_roll.get(step.roll) or _followed(step, rolls, scene, is_whole=is_whole)
            if each and (step.way is not StepKind.BY_HAND or step.is_a_fall):
                slips.append(Slip(character_id, name, step, step_line(name, step, price), each))
    return sorted(slips, key=lambda slip: slip.step.clock)


def _followed(step: Step, rolls: list[StoryRoll], scene: Scene | None, *, is_whole: bool) -> StoryRoll | None:
    """For a step whose roll is not in the story, the roll that it came after, if that was in the same sitting."""
    before = bisect_right(rolls, step.clock, key=lambda each: each.clock)
    each = rolls[max(before - 1, 0)]
    if is_whole:
        return each
    if scene and (step.clock < scene.begun or 0 < scene.ended < step.clock):
        return None
    return each if abs(hours_between(each.time, step.time)) <= LONGEST_PAUSE else None
