"""Tracks: named rows of boxes on a character, an opponent or a scene."""

import sys
from binascii import crc32
from collections.abc import Sequence
from typing import Annotated, NamedTuple

from counterpool.rules.sheet import Look
from counterpool.validation.aliases import Id, Name
from counterpool.validation.checks import MAX_BOXES, between
from counterpool.validation.schema import Split, Stored

MAX_TRACKS = 12
MOST_READ = 200  # Consequences, rollers without sheets and other devices can all add tracks past the usual limit.
HARM, CLOCK = "harm", "clock"  # the ids of the two tracks that a conflict fills
# These start the cause of a mark that a roll makes on its roller's or its helper's sheet.
EFFECT, HELP = "effect:", "help:"


TrackSize = Annotated[int, between(1, MAX_BOXES)]


class Track(NamedTuple):
    """A row of boxes. Those that do not fit are lost, unless it `spills` them into another track.

    If it also `clears`, filling its last box empties it, and spills just one.
    """

    id: Id
    name: Name
    size: TrackSize
    filled: Annotated[int, between(0, MAX_BOXES), Stored(always_set=True)] = 0
    look: Look = Look.BOXES
    spills: Id = ""
    clears: bool = False

    @property
    def room(self) -> int:
        return self.size - self.filled

    @property
    def is_full(self) -> bool:
        return not self.room

    def checked(self) -> "Track":
        return self._replace(filled=self.size) if self.filled > self.size else self


Tracks = Annotated[
    tuple[Track, ...],
    Stored(limit=MOST_READ, merged_limit=sys.maxsize, split=Split.PARTS),
    lambda tracks: tuple({track.id: track for track in tracks}.values()),
]


def new_track(name: str, size: int) -> Track:
    """Make a track whose id follows from its name, so that two devices that each make it have made the same one."""
    return Track(f"{crc32(name.casefold().encode()):08x}", name, size)


def find_or_add(tracks: Sequence[Track], wanted: Track) -> Track:
    """The track that has the wanted one's name or its id, or else that one itself."""
    return find(tracks, wanted.id, wanted.name) or wanted


def find(tracks: Sequence[Track], track_id: str, name: str) -> Track | None:
    namesakes = (track for track in tracks if track.name.casefold() == name.casefold())
    return with_id(tracks, track_id) or next(namesakes, None)


def worth_listing(tracks: Sequence[Track]) -> tuple[Track, ...]:
    """The tracks, without any empty one that only counts another's worse marks."""
    counting = {track.spills for track in tracks if not track.clears}
    return tuple(track for track in tracks if track.filled or track.id not in counting)


def with_id(tracks: Sequence[Track], track_id: str) -> Track | None:
    return next((track for track in tracks if track.id == track_id), None)


def is_rollers_own(cause: str) -> bool:
    """Whether a mark is on the roller, and follows from the roll alone. Any device that has the roll works it out."""
    return cause == HARM or cause.startswith(EFFECT)


def is_automatic(cause: str) -> bool:
    """Whether settlement makes a mark by itself. A consequence waits to be taken."""
    return cause in (CLOCK, HARM) or cause.startswith((EFFECT, HELP))
