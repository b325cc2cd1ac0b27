"""Tracks: named rows of boxes on a character, an opponent or a scene."""

from binascii import crc32
from collections.abc import Sequence
from typing import NamedTuple

MAX_TRACKS = 12
HARM, CLOCK = "harm", "clock"  # the ids of the tracks of those names


class Track(NamedTuple):
    id: str
    name: str
    size: int
    filled: int = 0

    @property
    def room(self) -> int:
        return self.size - self.filled

    @property
    def is_full(self) -> bool:
        return not self.room


Tracks = tuple[Track, ...]


def new_track(name: str, size: int) -> Track:
    """Its id follows from its name, so that two devices that each make it have made the same one."""
    word = name.casefold()
    return Track(word if word in (HARM, CLOCK) else f"{crc32(word.encode()):08x}", name, size)


def called(tracks: Sequence[Track], name: str, size: int) -> Track:
    """The track that has this name or was made with it, or else a new one."""
    new = new_track(name, size)
    namesakes = [track for track in tracks if track.name.casefold() == name.casefold()]
    return next(iter(namesakes), None) or with_id(tracks, new.id) or new


def with_id(tracks: Sequence[Track], track_id: str) -> Track | None:
    return next((track for track in tracks if track.id == track_id), None)
