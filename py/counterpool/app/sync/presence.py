"""Tracks who is online. A peer counts only after it echoes our id, so replayed messages cannot fake presence."""

from collections.abc import Callable
from dataclasses import dataclass

from counterpool.formats.live.lines import person_in

GONE_AFTER = 25.0  # seconds of silence
MOST_PEERS = 64
MOST_REMEMBERED = 5000


@dataclass
class Peer:
    heard_at: float
    hears_us: bool = False
    differs: bool = False  # in the batches that they have, since we last asked
    is_slow: bool = False  # as a witness, since we last heard from them


class Presence:
    def __init__(self, seconds: Callable[[], float]) -> None:
        self._seconds = seconds
        self._peers: dict[str, Peer] = {}
        self._counts: dict[str, int] = {}  # of each author's latest note

    def is_replayed(self, author: str, count: int) -> bool:
        if count <= self._counts.get(author, 0):
            return True
        self._counts.pop(author, None)
        self._counts[author] = count
        if len(self._counts) > MOST_REMEMBERED:
            del self._counts[next(iter(self._counts))]
        return False

    def peer(self, author: str) -> Peer | None:
        peer = self._peers.get(author)
        return peer if peer and self._seconds() < peer.heard_at + GONE_AFTER else None

    def heard(self, author: str, *, hears_us: bool) -> Peer:
        peer = self._peers.pop(author, None) or Peer(0)
        peer.heard_at, peer.hears_us, peer.is_slow = self._seconds(), hears_us, False
        self._peers[author] = peer
        if len(self._peers) > MOST_PEERS:
            del self._peers[min(self._peers, key=lambda key: self._peers[key].hears_us)]
        return peer

    def part(self, author: str) -> None:
        self._peers.pop(author, None)

    def clear(self) -> None:
        self._peers.clear()

    def recently_heard(self) -> list[str]:
        return [author for author in self._peers if self.peer(author)]

    def present(self) -> dict[str, Peer]:
        """The peers who are online and hear us, with the one heard longest ago first."""
        return {author: peer for author, peer in self._peers.items() if peer.hears_us and self.peer(author)}

    def people(self) -> set[str]:
        return set(map(person_in, self.present()))

    def witness_for(self, person: str, master: str) -> str:
        """Choose a witness: the game master if they are online, or else whoever else was heard last."""
        others = [author for author, peer in self.present().items() if person_in(author) != person and not peer.is_slow]
        return max(reversed(others), key=lambda author: person_in(author) == master, default="")
