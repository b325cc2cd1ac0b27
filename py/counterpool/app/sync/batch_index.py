"""Which signed batches a phone holds, as a tree of digests. Two phones find their differences by walking down it.

Batches are grouped in pages, and a page's place in the tree is the hash of its name. So the walk is as long as the
differences are many, however many authors the campaign has had.
"""

from bisect import bisect_left, insort
from typing import NamedTuple

from counterpool.formats.live.lines import BATCHES_IN_A_PAGE, HASH_LENGTH, hash_of

MOST_IN_A_LEAF = 32  # pages
DEPTH = 8  # hexadecimal digits
_DIGITS = "0123456789abcdef"


class Listing(NamedTuple):
    """The digests one step down a branch: of its branches or, if it is a leaf, of its pages."""

    branches: dict[str, str]
    pages: dict[str, str]


class BatchIndex:
    """`pages` has a line of text for each page: two digits of each batch's number, and then its id."""

    def __init__(self) -> None:
        self.pages: dict[str, str] = {}
        self.count = 0
        self._places: list[tuple[str, str]] = []  # each page's place, and its name
        self._digests: dict[str, str] = {}  # by branch

    def has(self, page: str, batch_id: str) -> bool:
        return batch_id in self.pages.get(page, "")

    def ids(self, page: str) -> list[str]:
        return [entry[-HASH_LENGTH:] for entry in self._entries(page)]

    def has_rivals(self, page: str) -> bool:
        """Whether a page has two batches under one number."""
        entries = self._entries(page)
        return len({entry[:2] for entry in entries}) < len(entries)

    def add(self, page: str, number: int, batch_id: str) -> None:
        self.merge(page, f"{number % BATCHES_IN_A_PAGE:02}{batch_id}")

    def merge(self, page: str, entries: str) -> None:
        self._set(page, {*self._entries(page), *entries.split()})

    def remove(self, page: str, batch_id: str) -> None:
        self._set(page, {entry for entry in self._entries(page) if not entry.endswith(batch_id)})

    def page_digest(self, page: str) -> str:
        return hash_of(self.pages.get(page, ""))

    def digest(self, branch: str = "") -> str:
        if branch in self._digests:
            return self._digests[branch]
        listing = self.listing(branch)
        digest = hash_of(str(listing))
        if any(listing):
            self._digests[branch] = digest
        return digest

    def listing(self, branch: str) -> Listing:
        start, end = self._span(branch)
        if end - start <= MOST_IN_A_LEAF or len(branch) >= DEPTH:
            return Listing({}, {page: self.page_digest(page) for _, page in self._places[start:end]})
        children = (branch + digit for digit in _DIGITS)
        return Listing({child: self.digest(child) for child in children if range(*self._span(child))}, {})

    def _span(self, branch: str) -> tuple[int, int]:
        return bisect_left(self._places, (branch,)), bisect_left(self._places, (branch + "~",))

    def _entries(self, page: str) -> list[str]:
        return self.pages.get(page, "").split()

    def _set(self, page: str, entries: set[str]) -> None:
        place = hash_of(page)[:DEPTH]
        self.count += len(entries) - len(self._entries(page))
        if entries:
            if page not in self.pages:
                insort(self._places, (place, page))
            self.pages[page] = " ".join(sorted(entries))
        elif self.pages.pop(page, None):
            self._places.remove((place, page))
        for depth in range(DEPTH + 1):
            self._digests.pop(place[:depth], None)
