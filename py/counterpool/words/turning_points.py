"""What a recap leads with: falls, prices, tracks that filled, and results against long odds."""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction

from counterpool.play.campaign.corruption_history import StepKind
from counterpool.words.numbers import percent
from counterpool.words.story import Line, Story
from counterpool.words.story_rolls import StoryRoll

LONG_ODDS = Fraction(1, 5)  # or less
MOST_FILLED = 12  # The earlier ones are told only with their scenes.


def turning_points(story: Story) -> Iterator[Line]:
    for slip in story.slips:
        if slip.step.is_a_fall:
            yield Line(f"fell-{slip.character}-{slip.step.clock}", f"{slip.who} fell{_where(story, slip.story_roll)}.")
    yield from _prices(story)
    yield from story.finished_clocks
    filled = [(each, number, track) for each in story.rolls for number, track in enumerate(each.filled)]
    for each, number, track in filled[-MOST_FILLED:]:
        yield Line(f"full-{each.turn.roll}-{number}", f"{each.attempt} filled {track}{_where(story, each)}.")
    yield from _long_odds(story)


def _prices(story: Story) -> Iterator[Line]:
    """A line's key has its count, so that words written over it do not outlast that count."""
    paid = Counter((slip.character, slip.who) for slip in story.slips if slip.step.way is StepKind.SLIP)
    for (character, who), times in paid.items():
        yield Line(f"paid-{character}-{times}", f"{who} gave in {_times(times)}.")
    owed = Counter((each.turn.roller, each.who) for each in story.rolls if each.owes_a_price)
    for (character, who), times in owed.items():
        yield Line(f"owed-{character}-{times}", f"{who} crossed the line {_times(times)}, and has yet to pay.")


def _long_odds(story: Story) -> Iterator[Line]:
    known = [(each.chance, each) for each in story.rolls if each.chance is not None and not each.objection]
    for verb, succeeded in (("succeeded", True), ("failed", False)):
        among = [(chance if succeeded else 1 - chance, each) for chance, each in known if each.succeeded is succeeded]
        if long := [pair for pair in among if pair[0] <= LONG_ODDS]:
            chance, each = min(long, key=lambda pair: pair[0])
            text = f"{each.attempt} {verb}{_where(story, each)}. The chance of that was {percent(chance)}."
            yield Line(f"odds-{each.turn.roll}", text)


def _where(story: Story, story_roll: StoryRoll) -> str:
    scene = story.scenes.get(story_roll.scene)
    return f" in {scene.name}" if scene and not story.is_one_scene else ""


def _times(times: int) -> str:
    return {1: "once", 2: "twice"}.get(times, f"{times:,} times")
