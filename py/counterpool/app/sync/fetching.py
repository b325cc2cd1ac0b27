"""Catching up: walking down another phone's tree of digests, and then asking for the pages that differ.

One request is under way at a time. An answer says what it has dealt with, so any message may be lost, repeated or late.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import islice

from counterpool.app.sync.batch_index import DEPTH, BatchIndex
from counterpool.app.sync.presence import Presence
from counterpool.formats.live.lines import HASH_LENGTH
from counterpool.play.campaign.membership import person_in
from counterpool.validation.fields import Data, Fields

PATIENCE = 4.0  # seconds for an answer, besides the round trip. It doubles each time that it runs out.
MOST_TRIES = 4
MOST_FRUITLESS = 400  # answers in a row that bring no batch
REST = 30.0  # seconds before a peer is asked again, unless its digest has changed
MOST_BRANCHES = 256  # in a request
MOST_PAGES = 200
MOST_IDS = 1000
MOST_DIFFERING = 200_000


@dataclass
class Fetch:
    """What is still to be asked of one peer."""

    peer: str
    digest: str  # theirs, at the start
    branches: dict[str, None] = field(default_factory=lambda: {"": None})
    pages: dict[str, str] = field(default_factory=dict)  # with the peer's digest of each
    is_sorted: bool = True
    has_gained: bool = False
    held: int = 0  # batches, when the latest request went
    due_at: float | None = None  # of the answer, while one is awaited
    tries: int = 0
    fruitless: int = 0


class Fetcher:
    def __init__(self, seconds: Callable[[], float], index: BatchIndex, presence: Presence, master: str) -> None:
        self.fetch: Fetch | None = None
        self._seconds = seconds
        self._index = index
        self._presence = presence
        self._master = master
        self._number = 0  # of the latest request
        self._asked: dict[str, tuple[float, str]] = {}  # by peer, when it was last asked, and its digest then

    @property
    def is_catching_up(self) -> bool:
        return self.fetch is not None and self.fetch.has_gained

    def next_request(self) -> Data | None:
        """The request to send now, if one is due."""
        fetch = self.fetch = self.fetch or self._begin()
        if fetch is None or (fetch.due_at and self._seconds() < fetch.due_at):
            return None
        fetch.tries += fetch.due_at is not None
        is_hopeless = fetch.tries >= MOST_TRIES or fetch.fruitless > MOST_FRUITLESS
        wanted = {} if is_hopeless or not self._presence.peer(fetch.peer) else self._wanted(fetch)
        if not wanted:
            self._asked[fetch.peer] = self._seconds(), "" if fetch.tries else fetch.digest
            self.fetch = None
            return None
        self._number += 1
        fetch.held, fetch.due_at = self._index.count, self._seconds() + self._patience(fetch)
        return {"to": fetch.peer, "request": self._number, **wanted}

    def on_answer(self, author: str, answer: Fields) -> None:
        """Take account of one message of an answer, whose batches have been taken in."""
        if (fetch := self.fetch) is None or author != fetch.peer:
            return
        is_awaited = fetch.due_at is not None
        for done in answer.each("done", MOST_BRANCHES, str):
            fetch.branches.pop(done, None)
            fetch.pages.pop(done, None)
        self._note_differences(fetch, answer)
        has_gained = self._index.count > fetch.held
        fetch.has_gained |= has_gained
        fetch.due_at = self._seconds() + self._patience(fetch) if is_awaited else None
        if is_awaited and answer.flag("last") and answer.data.get("request") == self._number:
            fetch.due_at, fetch.tries, fetch.fruitless = None, 0, 0 if has_gained else fetch.fruitless + 1
            if not has_gained and (stuck := answer.text("unfinished", "")):
                fetch.pages.pop(stuck, None)

    def _note_differences(self, fetch: Fetch, answer: Fields) -> None:
        if len(fetch.branches) + len(fetch.pages) > MOST_DIFFERING:
            return
        for branch, digest in answer.table("branches", "").data.items():
            if 0 < len(branch) <= DEPTH and digest != self._index.digest(branch):
                fetch.branches[branch] = None
        for page, digest in answer.table("pages", "").data.items():
            if len(page) < 2 * HASH_LENGTH and digest != self._index.page_digest(page):
                fetch.pages[page], fetch.is_sorted = str(digest), False

    def _begin(self) -> Fetch | None:
        """Choose the peer that was asked longest ago, of those whose batches differ and who are not catching up."""
        waiting = []
        for author, peer in self._presence.present().items():
            asked_at, digest = self._asked.get(author, (-REST, ""))
            is_resting = digest == peer.digest and self._seconds() < asked_at + REST
            if peer.digest and not (peer.is_fetching or is_resting):
                waiting.append((asked_at, author, peer))
        for _, author, peer in sorted(waiting):
            digest, peer.digest = peer.digest, ""
            if digest != self._index.digest():
                return Fetch(author, digest)
        return None

    def _wanted(self, fetch: Fetch) -> Data:
        if fetch.branches:
            return {"branches": list(islice(fetch.branches, MOST_BRANCHES))}
        if not fetch.is_sorted:
            fetch.pages, fetch.is_sorted = (
                {page: fetch.pages[page] for page in sorted(fetch.pages, key=self._turn)},
                True,
            )
        while fetch.pages:
            pages, room = {}, MOST_IDS
            for page, digest in list(islice(fetch.pages.items(), MOST_PAGES)):
                if digest == self._index.page_digest(page):
                    del fetch.pages[page]
                elif room > 0:
                    pages[page] = self._index.ids(page)[:MOST_IDS]
                    room -= len(pages[page])
            if pages:
                return {"pages": pages}
        return {}

    def _turn(self, page: str) -> tuple[bool, str, int, str]:
        """Sort the game master's pages first, as the others may depend on them, and each author's in order."""
        author, _, number = page.partition(":")
        return person_in(author) != self._master, author, len(number), number

    def _patience(self, fetch: Fetch) -> float:
        peer = self._presence.peer(fetch.peer)
        return (PATIENCE + (peer.round_trip if peer else 0)) * 2.0**fetch.tries
