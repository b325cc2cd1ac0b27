"""All that a recap is written from."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from counterpool.play.campaign.corruption_history import Step
from counterpool.words.story_rolls import StoryRoll


class Line(NamedTuple):
    """A line that the game master can reword or leave out. Its `key` is the same each time that it is written."""

    key: str
    text: str
    is_shown: bool = True


class Slip(NamedTuple):
    """A step in someone's corruption history, with the roll that caused it or that it followed."""

    character: str
    who: str
    step: Step
    line: str
    story_roll: StoryRoll


class Narration(NamedTuple):
    """A line that someone added to the story, with its place among the rolls."""

    line: Line
    clock: int
    scene: str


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
    narration: Sequence[Narration] = ()
    finished_clocks: Sequence[Line] = ()
