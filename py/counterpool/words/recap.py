"""The recap of an evening, a scene or a whole campaign, as a document for a wiki."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from heapq import merge
from itertools import groupby
from typing import NamedTuple

from counterpool.lab.charts import Cell, DataTable
from counterpool.play.campaign import rounds
from counterpool.play.campaign.recap_edits import RecapEdits
from counterpool.validation.errors import series
from counterpool.words.documents import Block, Document, Heading, Items, Paragraph
from counterpool.words.numbers import count
from counterpool.words.rolls import OBJECTIONS
from counterpool.words.story import Line, Narration, RecapScene, Slip, Story
from counterpool.words.story_rolls import StoryRoll
from counterpool.words.turning_points import turning_points

MOST_ROLLS_LISTED = 500  # With more, each scene has a line for each roller.
MOST_TRIED = 5
BETWEEN_SCENES = "Outside any scene"


class Recap(NamedTuple):
    document: Document
    lines: list[Line]  # all that can be edited, as they have been


class Chapter(NamedTuple):
    scene: RecapScene | None
    rolls: list[StoryRoll]
    narration: list[Narration]


def recap(story: Story, edits: RecapEdits) -> Recap:
    lines: list[Line] = []

    def edited(written: Iterable[Line]) -> list[Line]:
        """The lines that are shown, in the game master's words."""
        found = [Line(key, edits.words.get(key, text), edits.shown.get(key, shown)) for key, text, shown in written]
        lines.extend(found)
        return [line for line in found if line.is_shown]

    as_tried = {each.turn.roll: each.what for each in story.rolls}
    story = story._replace(rolls=[_retold(each, edits) for each in story.rolls])
    blocks: Document = [Heading(story.title, 1), Paragraph(_summary(story))]
    if turns := edited(turning_points(story)):
        blocks += [Heading("Turning points"), Items([line.text for line in turns])]
    slips = defaultdict(list)
    for slip in story.slips:
        slips[slip.story_roll.turn.roll].append(slip)
    for scene, rolls, narration in _chapters(story):
        if not story.is_one_scene:
            blocks.append(Heading(scene.name if scene else BETWEEN_SCENES if story.scenes else "The rolls"))
        blocks += _setting(scene)
        if len(story.rolls) > MOST_ROLLS_LISTED:
            blocks += [_each_roller(rolls)] if rolls else []
            blocks += [Paragraph(line.text) for line in edited(each.line for each in narration)]
        else:
            written = [Narration(Line(each.turn.roll, as_tried[each.turn.roll]), each.clock, "") for each in rolls]
            in_order = sorted([*written, *narration], key=lambda each: each.clock)
            shown = {line.key: line.text for line in edited(each.line for each in in_order)}
            blocks += _rolls_and_lines(rolls, narration, shown, is_scene=scene is not None)
        if events := edited(line for each in rolls for line in _events(each, slips[each.turn.roll])):
            blocks.append(Items([line.text for line in events]))
    return Recap(blocks, lines)


def _retold(story_roll: StoryRoll, edits: RecapEdits) -> StoryRoll:
    """A roll as every line should name it. One that is left out still counts, but has no name and no odds."""
    if not edits.shown.get(story_roll.turn.roll, True):
        return story_roll._replace(what="", chance=None)
    return story_roll._replace(what=edits.words.get(story_roll.turn.roll, story_roll.what))


def _summary(story: Story) -> str:
    when = ", ".join(filter(None, [story.game, story.dates]))
    if not story.rolls:
        return f"{when}. Nothing has been rolled yet."
    successes = sum(bool(story_roll.succeeded) for story_roll in story.rolls)
    names = series(dict.fromkeys(story_roll.who for story_roll in story.rolls))
    scenes = f" in {count(len(story.scenes), 'scene')}" if len(story.scenes) > 1 else ""
    return f"{when}. {names} made {count(len(story.rolls), 'roll')}{scenes}, of which {successes:,} succeeded."


def _chapters(story: Story) -> list[Chapter]:
    """Group the story into chapters, in order: one for each scene, and one for each stretch between scenes."""
    by_scene = {scene_id: Chapter(scene, [], []) for scene_id, scene in story.scenes.items()}
    placed = [(scene.place, by_scene[scene_id]) for scene_id, scene in story.scenes.items()]
    happened: Iterable[StoryRoll | Narration] = merge(story.rolls, story.narration, key=lambda each: each.clock)
    for scene_id, run in groupby(happened, lambda each: each.scene if each.scene in by_scene else ""):
        chapter, stretch = by_scene.get(scene_id) or Chapter(None, [], []), list(run)
        chapter.rolls.extend(each for each in stretch if isinstance(each, StoryRoll))
        chapter.narration.extend(each for each in stretch if isinstance(each, Narration))
        if not scene_id:
            placed.append((stretch[0].clock, chapter))
    for chapter in by_scene.values():
        chapter.rolls.sort(key=lambda story_roll: story_roll.turn)
    return [chapter for _, chapter in sorted(placed, key=lambda pair: pair[0])]


def _setting(scene: RecapScene | None) -> Iterator[Block]:
    if scene and scene.about:
        yield Paragraph(scene.about)
    if scene and scene.track_lines:
        yield Paragraph(" ".join(f"{line}." for line in scene.track_lines))


def _rolls_and_lines(
    rolls: Sequence[StoryRoll], narration: Sequence[Narration], shown: Mapping[str, str], *, is_scene: bool
) -> Iterator[Block]:
    """Tables of rolls, with each line of story between those that came before and after it.

    `shown` has the words for what each roll tried and for each line, less those that are left out.
    """
    places = _places(rolls) if is_scene else {}
    waiting = [each for each in rolls if each.turn.roll in shown]
    for line, clock, _ in narration:
        if line.key in shown:
            if earlier := [each for each in waiting if each.clock < clock]:
                yield _table(earlier, shown, places)
            waiting = [each for each in waiting if each.clock >= clock]
            yield Paragraph(shown[line.key])
    if waiting:
        yield _table(waiting, shown, places)


def _table(rolls: Sequence[StoryRoll], tried: Mapping[str, str], places: Mapping[str, rounds.Place]) -> DataTable:
    if places:
        rolls = sorted(rolls, key=lambda each: places[each.turn.roll].round)
    columns: dict[str, list[Cell]] = {
        "Round": [places[each.turn.roll].round if places and each.takes_a_round else None for each in rolls],
        "Who": [each.who for each in rolls],
        "Tried": [tried[each.turn.roll] or None for each in rolls],
        "Result": [_result(each) for each in rolls],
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


def _events(story_roll: StoryRoll, slips: Sequence[Slip]) -> Iterator[Line]:
    roll_id = story_roll.turn.roll
    if story_roll.note:
        yield Line(f"note-{roll_id}", f"{story_roll.attempt}: {story_roll.note}", is_shown=False)
    for number, track in enumerate(story_roll.filled):
        yield Line(f"filled-{roll_id}-{number}", f"{story_roll.who}’s roll filled {track}.")
    for slip in slips:
        cause = f" It was the price of {story_roll.what or 'a roll'}." if slip.step.roll == roll_id else ""
        yield Line(f"step-{slip.character}-{slip.step.clock}", slip.line + cause)
