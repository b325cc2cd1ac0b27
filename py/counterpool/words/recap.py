"""The recap of an evening, a scene or a whole campaign, as a document for a wiki."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import groupby
from typing import NamedTuple

from counterpool.lab.charts import Cell, DataTable
from counterpool.play.campaign import rounds
from counterpool.play.campaign.corruption_history import Step, StepKind
from counterpool.validation.errors import series
from counterpool.words.documents import Block, Document, Heading, Items, Paragraph
from counterpool.words.numbers import count, percent
from counterpool.words.rolls import OBJECTIONS
from counterpool.words.story_rolls import StoryRoll

MOST_ROLLS_LISTED = 500  # With more, each scene has a line for each roller.
MOST_TRIED = 5
EVEN = Fraction(1, 2)
BETWEEN_SCENES = "Outside any scene"


class Slip(NamedTuple):
    """A step in someone's corruption history, with the roll that caused it or that it followed."""

    who: str
    step: Step
    line: str
    story_roll: StoryRoll


class RecapScene(NamedTuple):
    """All that a recap may know of a scene."""

    name: str
    about: str
    track_lines: list[str]  # its opponents and tracks, as they are now
    place: int


class Story(NamedTuple):
    title: str
    game: str
    dates: str
    rolls: list[StoryRoll]  # oldest first
    slips: list[Slip]
    scenes: Mapping[str, RecapScene]
    is_one_scene: bool  # whose name is the title


def recap(story: Story, noted: Collection[str]) -> Document:
    """Write the recap. `noted` are the ids of the rolls whose notes go in."""
    blocks: Document = [Heading(story.title, 1), Paragraph(_summary(story))]
    if turns := list(_turning_points(story)):
        blocks += [Heading("Turning points"), Items(turns)]
    slips = defaultdict(list)
    for slip in story.slips:
        slips[slip.story_roll.turn.roll].append(slip)
    for scene, rolls in _chapters(story):
        if not story.is_one_scene:
            blocks.append(Heading(scene.name if scene else BETWEEN_SCENES if story.scenes else "The rolls"))
        blocks += _setting(scene)
        if rolls:
            is_listed = len(story.rolls) <= MOST_ROLLS_LISTED
            blocks.append(_every_roll(rolls, is_scene=scene is not None) if is_listed else _each_roller(rolls))
        if events := [line for story_roll in rolls for line in _events(story_roll, slips[story_roll.turn.roll], noted)]:
            blocks.append(Items(events))
    return blocks


def _summary(story: Story) -> str:
    when = ", ".join(filter(None, [story.game, story.dates]))
    if not story.rolls:
        return f"{when}. Nothing has been rolled yet."
    successes = sum(bool(story_roll.succeeded) for story_roll in story.rolls)
    names = series(dict.fromkeys(story_roll.who for story_roll in story.rolls))
    scenes = f" in {count(len(story.scenes), 'scene')}" if len(story.scenes) > 1 else ""
    return f"{when}. {names} made {count(len(story.rolls), 'roll')}{scenes}, of which {successes:,} succeeded."


def _chapters(story: Story) -> list[tuple[RecapScene | None, list[StoryRoll]]]:
    """Group the rolls into chapters, in order: one for each scene, and one for each run of rolls between scenes."""
    by_scene: dict[str, list[StoryRoll]] = {scene_id: [] for scene_id in story.scenes}
    chapters: list[tuple[int, RecapScene | None, list[StoryRoll]]] = []
    scene_runs = groupby(story.rolls, lambda story_roll: story_roll.scene if story_roll.scene in by_scene else "")
    for scene_id, run in scene_runs:
        rolls = list(run)
        if scene_id:
            by_scene[scene_id] += rolls
        else:
            chapters.append((rolls[0].clock, None, rolls))
    for scene_id, rolls in by_scene.items():
        scene = story.scenes[scene_id]
        chapters.append((scene.place, scene, sorted(rolls, key=lambda story_roll: story_roll.turn)))
    return [(scene, rolls) for _, scene, rolls in sorted(chapters, key=lambda chapter: chapter[0])]


def _setting(scene: RecapScene | None) -> Iterator[Block]:
    if scene and scene.about:
        yield Paragraph(scene.about)
    if scene and scene.track_lines:
        yield Paragraph(" ".join(f"{line}." for line in scene.track_lines))


def _every_roll(rolls: Sequence[StoryRoll], *, is_scene: bool) -> DataTable:
    places = _places(rolls) if is_scene else {}
    if is_scene:
        rolls = sorted(rolls, key=lambda story_roll: places[story_roll.turn.roll].round)
    columns: dict[str, list[Cell]] = {
        "Round": [
            places[story_roll.turn.roll].round if is_scene and story_roll.takes_a_round else None
            for story_roll in rolls
        ],
        "Who": [story_roll.who for story_roll in rolls],
        "Tried": [story_roll.what or None for story_roll in rolls],
        "Result": [_result(story_roll) for story_roll in rolls],
    }
    used = {name: cells for name, cells in columns.items() if any(cells)}
    return DataTable("Who tried what", tuple(used), list(zip(*used.values(), strict=True)))


def _places(rolls: Sequence[StoryRoll]) -> dict[str, rounds.Place]:
    """Each roll's round. Other dice, such as damage, go in the round of the roll before them."""
    places = rounds.places(story_roll.turn for story_roll in rolls if story_roll.takes_a_round)
    latest = 1
    for story_roll in rolls:
        latest = places.setdefault(story_roll.turn.roll, rounds.Place(latest)).round
    return places


def _result(story_roll: StoryRoll) -> str:
    flag = f"Not counted: {OBJECTIONS[story_roll.objection].lower()}" if story_roll.objection else ""
    return ". ".join(filter(None, [story_roll.result, story_roll.marks, flag]))


def _each_roller(rolls: Sequence[StoryRoll]) -> DataTable:
    by_roller = defaultdict(list)
    for story_roll in rolls:
        by_roller[story_roll.who].append(story_roll)
    rows = [
        (who, _most_tried(theirs), len(theirs), sum(bool(story_roll.succeeded) for story_roll in theirs))
        for who, theirs in by_roller.items()
    ]
    return DataTable("Who tried what", ("Who", "Tried most", "Rolls", "Successes"), rows)


def _most_tried(rolls: Sequence[StoryRoll]) -> str | None:
    tries = Counter(story_roll.what for story_roll in rolls if story_roll.what)
    return "; ".join(what for what, _ in tries.most_common(MOST_TRIED)) or None


def _events(story_roll: StoryRoll, slips: Sequence[Slip], noted: Collection[str]) -> Iterator[str]:
    if story_roll.note and story_roll.turn.roll in noted:
        yield f"{_attempt(story_roll)}: {story_roll.note}"
    yield from (f"{story_roll.who}’s roll filled {track}." for track in story_roll.filled)
    for slip in slips:
        is_its_price = slip.step.roll == story_roll.turn.roll
        yield f"{slip.line} It was the price of {story_roll.what or 'a roll'}." if is_its_price else slip.line


def _turning_points(story: Story) -> Iterator[str]:
    counting = [story_roll for story_roll in story.rolls if not story_roll.objection]
    known = [(story_roll.chance, story_roll) for story_roll in counting if story_roll.chance is not None]
    long_shots = [(chance, story_roll) for chance, story_roll in known if story_roll.succeeded and chance < 1]
    failures = [(chance, story_roll) for chance, story_roll in known if story_roll.succeeded is False]
    upsets = [(1 - chance, story_roll) for chance, story_roll in failures if chance > EVEN]
    for what, among in (("The least likely success", long_shots), ("The least likely failure", upsets)):
        if among:
            chance, story_roll = min(among, key=lambda pair: pair[0])
            yield f"{what}: {_attempt(story_roll)}{_where(story, story_roll)}. It had a chance of {percent(chance)}."
    prices = Counter(slip.who for slip in story.slips if slip.step.way is StepKind.SLIP)
    if prices:
        yield f"Gave in: {series(f'{who} {_times(times)}' for who, times in prices.items())}."
    yield from (f"{slip.who} fell{_where(story, slip.story_roll)}." for slip in story.slips if slip.step.is_a_fall)


def _attempt(story_roll: StoryRoll) -> str:
    return f"{story_roll.who} ({story_roll.what})" if story_roll.what else story_roll.who


def _where(story: Story, story_roll: StoryRoll) -> str:
    scene = story.scenes.get(story_roll.scene)
    return f" in {scene.name}" if scene and not story.is_one_scene else ""


def _times(times: int) -> str:
    return {1: "once", 2: "twice"}.get(times, f"{times:,} times")
