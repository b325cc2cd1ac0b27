"""Tracks: named rows of boxes on a character, an opponent or a scene."""

import sys
from binascii import crc32
from collections.abc import Sequence
from typing import Annotated, NamedTuple

from counterpool.validation.aliases import Id, Name
from counterpool.validation.checks import MAX_BOXES, between
from counterpool.validation.schema import Split, Stored

MAX_TRACKS = 12
MOST_READ = 200  # Consequences, rollers without sheets and other devices can all add tracks past the usual limit.
HARM, CLOCK = "harm", "clock"  # the ids of the two tracks that a conflict fills


TrackSize = Annotated[int, between(1, MAX_BOXES)]


class Track(NamedTuple):
    id: Id
    name: Name
    size: TrackSize
    filled: Annotated[int, between(0, MAX_BOXES), Stored(always_set=True)] = 0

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
    namesakes = [track for track in tracks if track.name.casefold() == wanted.name.casefold()]
    return with_id(tracks, wanted.id) or next(iter(namesakes), wanted)


def with_id(tracks: Sequence[Track], track_id: str) -> Track | None:
    return next((track for track in tracks if track.id == track_id), None)
