"""Tracks who is online, and how long a message takes to reach them and come back.

A peer counts only after it echoes our id, so replayed messages cannot fake presence.
"""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from counterpool.formats.live.lines import RUN_LENGTH
from counterpool.play.campaign.membership import person_in

GONE_AFTER = 25.0  # seconds of silence
MOST_PEERS = 64
MOST_REMEMBERED = 5000
TRIPS_REMEMBERED = 8
LONGEST_TRIP = 8.0  # seconds that are waited for, however slow a peer is


@dataclass
class Peer:
    heard_at: float = 0.0
    count: int = 0  # of their latest note
    hears_us: bool = False
    digest: str = ""  # of their batches, while it differs from ours
    is_fetching: bool = False
    is_slow: bool = False  # as a witness, since we last heard from them
    trips: deque[float] = field(default_factory=lambda: deque(maxlen=TRIPS_REMEMBERED))

    @property
    def round_trip(self) -> float:
        """The longest of the latest round trips, in seconds."""
        return min(LONGEST_TRIP, max(self.trips, default=0.0))


class Presence:
    def __init__(self, seconds: Callable[[], float]) -> None:
        self._seconds = seconds
        self._peers: dict[str, Peer] = {}
        self._counts: dict[str, int] = {}  # of each author's latest note
        self._said_at: dict[int, float] = {}  # by the count of each of our own latest notes

    def is_replayed(self, author: str, count: int) -> bool:
        if count <= self._counts.get(author, 0):
            return True
        self._counts.pop(author, None)
        self._counts[author] = count
        _forget_the_oldest(self._counts)
        return False

    def peer(self, author: str) -> Peer | None:
        peer = self._peers.get(author)
        return peer if peer and self._seconds() < peer.heard_at + GONE_AFTER else None

    def echoes(self, count: int) -> dict[str, list[int]]:
        """For our note of this count: each peer's latest count, and how many milliseconds ago we heard it."""
        now = self._said_at[count] = self._seconds()
        _forget_the_oldest(self._said_at)
        heard = ((author, peer) for author, peer in self._peers.items() if self.peer(author))
        return {author[-RUN_LENGTH:]: [peer.count, round(1000 * (now - peer.heard_at))] for author, peer in heard}

    def heard(self, author: str, count: int, echo: object) -> Peer:
        """Take note of a peer, and of its echo of our latest note, if it has one."""
        peer = self._peers.pop(author, None) or Peer()
        peer.heard_at, peer.count, peer.hears_us, peer.is_slow = self._seconds(), count, echo is not None, False
        match echo:
            case [int(ours), int(held)] if ours in self._said_at and 0 <= held <= 1000 * GONE_AFTER:
                peer.trips.append(peer.heard_at - self._said_at[ours] - held / 1000)
        self._peers[author] = peer
        if len(self._peers) > MOST_PEERS:
            del self._peers[min(self._peers, key=lambda key: self._peers[key].hears_us)]
        return peer

    def part(self, author: str) -> None:
        self._peers.pop(author, None)

    def clear(self) -> None:
        self._peers.clear()

    def present(self) -> dict[str, Peer]:
        """The peers who are online and hear us, with the one heard longest ago first."""
        return {author: peer for author, peer in self._peers.items() if peer.hears_us and self.peer(author)}

    def people(self) -> set[str]:
        return set(map(person_in, self.present()))

    def longest_round_trip(self) -> float:
        return max((peer.round_trip for peer in self.present().values()), default=0.0)

    def choose_witness(self, may_witness: Callable[[str], bool], master: str) -> str:
        """Choose a witness: the game master if they are online, or else whoever else was heard last."""
        peers = self.present().items()
        others = [author for author, peer in peers if may_witness(person_in(author)) and not peer.is_slow]
        return max(reversed(others), key=lambda author: person_in(author) == master, default="")


def _forget_the_oldest(remembered: dict[Any, Any]) -> None:
    if len(remembered) > MOST_REMEMBERED:
        remembered.pop(next(iter(remembered)))
