"""An evening, a scene or a whole campaign, told for a wiki."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import groupby
from typing import NamedTuple

from counterpool.lab.charts import Cell, Grid
from counterpool.play import rounds
from counterpool.play.slide import Step, Way
from counterpool.rules.errors import series
from counterpool.words.beats import Beat
from counterpool.words.documents import Block, Document, Heading, Items, Paragraph
from counterpool.words.numbers import count, percent

MOST_ROLLS_LISTED = 500  # With more, each scene has a line for each roller.
MOST_TRIED = 5
EVEN = Fraction(1, 2)
BETWEEN_SCENES = "Outside any scene"


class Slip(NamedTuple):
    """A step of someone's slide, told with the roll that caused it or that it followed."""

    who: str
    step: Step
    line: str
    beat: Beat


class Stage(NamedTuple):
    """All that a recap may know of a scene."""

    name: str
    about: str
    standing: list[str]  # its opponents and tracks, as they are now
    place: int


class Story(NamedTuple):
    title: str
    game: str
    dates: str
    beats: list[Beat]  # oldest first
    slips: list[Slip]
    stages: Mapping[str, Stage]
    is_one_scene: bool  # whose name is the title


def recap(story: Story, noted: Collection[str]) -> Document:
    """`noted` are the rolls whose notes go in."""
    blocks: Document = [Heading(story.title, 1), Paragraph(_summary(story))]
    if turns := list(_turning_points(story)):
        blocks += [Heading("Turning points"), Items(turns)]
    slips = defaultdict(list)
    for slip in story.slips:
        slips[slip.beat.turn.roll].append(slip)
    for stage, beats in _chapters(story):
        if not story.is_one_scene:
            blocks.append(Heading(stage.name if stage else BETWEEN_SCENES if story.stages else "The rolls"))
        blocks += _setting(stage)
        if beats:
            is_listed = len(story.beats) <= MOST_ROLLS_LISTED
            blocks.append(_every_roll(beats, is_scene=stage is not None) if is_listed else _each_roller(beats))
        if events := [line for beat in beats for line in _events(beat, slips[beat.turn.roll], noted)]:
            blocks.append(Items(events))
    return blocks


def _summary(story: Story) -> str:
    when = ", ".join(filter(None, [story.game, story.dates]))
    if not story.beats:
        return f"{when}. Nothing has been rolled yet."
    successes = sum(bool(beat.succeeded) for beat in story.beats)
    names = series(dict.fromkeys(beat.who for beat in story.beats))
    scenes = f" in {count(len(story.stages), 'scene')}" if len(story.stages) > 1 else ""
    return f"{when}. {names} made {count(len(story.beats), 'roll')}{scenes}, of which {successes:,} succeeded."


def _chapters(story: Story) -> list[tuple[Stage | None, list[Beat]]]:
    """Each scene whole, and each run of rolls between scenes."""
    by_scene: dict[str, list[Beat]] = {scene: [] for scene in story.stages}
    chapters: list[tuple[int, Stage | None, list[Beat]]] = []
    for scene, run in groupby(story.beats, lambda beat: beat.scene if beat.scene in by_scene else ""):
        beats = list(run)
        if scene:
            by_scene[scene] += beats
        else:
            chapters.append((beats[0].clock, None, beats))
    for scene, beats in by_scene.items():
        stage = story.stages[scene]
        chapters.append((stage.place, stage, sorted(beats, key=lambda beat: beat.turn)))
    return [(stage, beats) for _, stage, beats in sorted(chapters, key=lambda chapter: chapter[0])]


def _setting(stage: Stage | None) -> Iterator[Block]:
    if stage and stage.about:
        yield Paragraph(stage.about)
    if stage and stage.standing:
        yield Paragraph(" ".join(f"{line}." for line in stage.standing))


def _every_roll(beats: Sequence[Beat], *, is_scene: bool) -> Grid:
    places = _places(beats) if is_scene else {}
    if is_scene:
        beats = sorted(beats, key=lambda beat: places[beat.turn.roll].round)
    columns: dict[str, list[Cell]] = {
        "Round": [places[beat.turn.roll].round if is_scene and beat.takes_a_round else None for beat in beats],
        "Who": [beat.who for beat in beats],
        "Tried": [beat.what or None for beat in beats],
        "Result": [_result(beat, places.get(beat.turn.roll)) for beat in beats],
    }
    used = {name: cells for name, cells in columns.items() if any(cells)}
    return Grid("Who tried what", tuple(used), list(zip(*used.values(), strict=True)))


def _places(beats: Sequence[Beat]) -> dict[str, rounds.Place]:
    """Other dice, such as damage, are told in the round of the roll before them."""
    places = rounds.places(beat.turn for beat in beats if beat.takes_a_round)
    latest = 1
    for beat in beats:
        latest = places.setdefault(beat.turn.roll, rounds.Place(latest)).round
    return places


def _result(beat: Beat, place: rounds.Place | None) -> str:
    flag = "Repeat answer" if place and place.is_repeat else ""
    return ". ".join(filter(None, [beat.result, beat.marks, flag]))


def _repeats(story: Story) -> set[str]:
    """The rolls that were second answers to a call."""
    places = (_places(beats) for stage, beats in _chapters(story) if stage)
    return {roll for each in places for roll, place in each.items() if place.is_repeat}


def _each_roller(beats: Sequence[Beat]) -> Grid:
    by_roller = defaultdict(list)
    for beat in beats:
        by_roller[beat.who].append(beat)
    rows = [
        (who, _most_tried(theirs), len(theirs), sum(bool(beat.succeeded) for beat in theirs))
        for who, theirs in by_roller.items()
    ]
    return Grid("Who tried what", ("Who", "Tried most", "Rolls", "Successes"), rows)


def _most_tried(beats: Sequence[Beat]) -> str | None:
    tries = Counter(beat.what for beat in beats if beat.what)
    return "; ".join(what for what, _ in tries.most_common(MOST_TRIED)) or None


def _events(beat: Beat, slips: Sequence[Slip], noted: Collection[str]) -> Iterator[str]:
    if beat.note and beat.turn.roll in noted:
        yield f"{_attempt(beat)}: {beat.note}"
    yield from (f"{beat.who}’s roll filled {track}." for track in beat.filled)
    for slip in slips:
        is_its_price = slip.step.roll == beat.turn.roll
        yield f"{slip.line} It was the price of {beat.what or 'a roll'}." if is_its_price else slip.line


def _turning_points(story: Story) -> Iterator[str]:
    repeats = _repeats(story)
    counting = [beat for beat in story.beats if beat.turn.roll not in repeats]
    known = [(beat.chance, beat) for beat in counting if beat.chance is not None]
    long_shots = [(chance, beat) for chance, beat in known if beat.succeeded and chance < 1]
    upsets = [(1 - chance, beat) for chance, beat in known if beat.succeeded is False and chance > EVEN]
    for what, among in (("The least likely success", long_shots), ("The least likely failure", upsets)):
        if among:
            chance, beat = min(among, key=lambda pair: pair[0])
            yield f"{what}: {_attempt(beat)}{_where(story, beat)}. It had a chance of {percent(chance)}."
    prices = Counter(slip.who for slip in story.slips if slip.step.way is Way.SLIP)
    if prices:
        yield f"Gave in: {series(f'{who} {_times(times)}' for who, times in prices.items())}."
    yield from (f"{slip.who} fell{_where(story, slip.beat)}." for slip in story.slips if slip.step.is_a_fall)


def _attempt(beat: Beat) -> str:
    return f"{beat.who} ({beat.what})" if beat.what else beat.who


def _where(story: Story, beat: Beat) -> str:
    stage = story.stages.get(beat.scene)
    return f" in {stage.name}" if stage and not story.is_one_scene else ""


def _times(times: int) -> str:
    return {1: "once", 2: "twice"}.get(times, f"{times:,} times")
