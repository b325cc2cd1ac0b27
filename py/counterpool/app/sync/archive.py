"""Every signed batch that this device has, kept as it was signed so that it can be passed on."""

from collections.abc import Iterator
from typing import NamedTuple

from counterpool.app.runtime.jobs import Task
from counterpool.app.services.incoming import IncomingService
from counterpool.app.storage.store import Store
from counterpool.formats.facts import data_in
from counterpool.formats.live.lines import SignedBatch, batch_in, person_in, read_line
from counterpool.validation.errors import CounterpoolError
from counterpool.validation.fields import Data

BATCHES, CONTRADICTION = "letters", "contradiction"  # the kinds of fact that hold them
PAGE = 32  # batches under one heading


class LatestBatch(NamedTuple):
    """An author's latest batch, before which none is missing."""

    number: int = 0
    hash: str = ""


class Bundle(NamedTuple):
    """The range of one author's batches that a stored fact holds."""

    author: str
    first: int
    head: LatestBatch


class Archive:
    """Stores signed batches and tracks each author's latest. Phones with the same batches have the same `digest`."""

    def __init__(self, store: Store, incoming: IncomingService, campaign_id: str) -> None:
        self.heads: dict[str, LatestBatch] = {}
        self.digest = 0
        self.entities: set[str] = set()  # that any batch is about
        self.contradictions: dict[str, list[str]] = {}  # by person, two signed lines that contradict each other
        self._store = store
        self._incoming = incoming
        self._campaign_id = campaign_id
        self._early: list[Bundle] = []  # from a backup, ahead of those before them

    def head(self, author: str) -> LatestBatch:
        return self.heads.get(author, LatestBatch())

    def keep(self, batches: list[SignedBatch]) -> None:
        first, last = batches[0], batches[-1]
        about = {str(fact["about"][0]) for batch in batches for fact in batch.facts}
        data = {
            "kind": BATCHES,
            "table": self._campaign_id,
            "bundle": [first.author, first.number, last.number, last.hash],
            "things": sorted(subject for subject in about if ":" not in subject),
            "lines": [batch.line.text for batch in batches],
        }
        headings = [_heading(first.author, page) for page in range(first.number // PAGE, last.number // PAGE + 1)]
        self._incoming.record_protocol_fact(headings, data, fact_id=f"{BATCHES}-{first.number}-{last.hash}")

    def keep_contradiction(self, one: SignedBatch, other: SignedBatch) -> None:
        if person_in(one.author) not in self.contradictions:
            lines = [one.line.text, other.line.text]
            data = {"kind": CONTRADICTION, "table": self._campaign_id, "person": one.line.person, "lines": lines}
            self._incoming.record_protocol_fact([_heading(one.author, CONTRADICTION)], data)

    def consider(self, data: Data) -> None:
        """Take account of a stored bundle or contradiction, whichever tab or backup it came from."""
        match data:
            case {"person": str(person), "lines": [str(one), str(other)]}:
                self.contradictions[person] = [one, other]
            case {"bundle": [str(author), int(first), int(last), str(last_hash)], "things": list(entities)}:
                self.entities.update(map(str, entities))
                self._early.append(Bundle(author, first, LatestBatch(last, last_hash)))
                self._join_up()

    def _join_up(self) -> None:
        waiting = []
        for bundle in sorted(self._early):
            head = self.head(bundle.author)
            if bundle.first > head.number + 1:
                waiting.append(bundle)
            elif bundle.head.number > head.number:
                self._move(bundle.author, bundle.head)
        self._early = waiting

    def _move(self, author: str, head: LatestBatch) -> None:
        self.digest ^= _as_number(self.head(author).hash) ^ _as_number(head.hash)
        self.heads[author] = head

    def lines_from(self, author: str, first: int) -> Task[list[str]]:
        """Read an author's signed batches from number `first` on, a few pages at most."""
        pages = range(first // PAGE, min(first // PAGE + 8, self.head(author).number // PAGE + 1))
        by_heading = yield from self._store.database.rows_about(_heading(author, page) for page in pages)
        rows = {row["id"]: row for rows in by_heading.values() for row in rows}
        by_number = {number: text for row in rows.values() for number, text in _numbered(data_in(row))}
        found: list[str] = []
        while first + len(found) in by_number:
            found.append(by_number[first + len(found)])
        return found

    def batches_in(self, data: Data) -> Iterator[SignedBatch]:
        for _, text in _numbered(data):
            try:
                yield batch_in(read_line(text, self._campaign_id))
            except CounterpoolError:
                return

    def to_data(self) -> Data:
        return {
            "heads": self.heads,
            "early": self._early,
            "things": sorted(self.entities),
            "contradictions": self.contradictions,
        }

    def resume(self, data: Data) -> None:
        self._early += [Bundle(author, 1, LatestBatch(*head)) for author, head in data["heads"].items()]
        self._early += [Bundle(author, first, LatestBatch(*head)) for author, first, head in data["early"]]
        self._join_up()
        self.entities.update(data["things"])
        self.contradictions |= data["contradictions"]


def _heading(author: str, page: int | str) -> str:
    return f"in:{author}:{page}"


def _as_number(line_hash: str) -> int:
    return int.from_bytes(line_hash[:16].encode(errors="replace"))


def _numbered(data: object) -> Iterator[tuple[int, str]]:
    match data:
        case {"bundle": [_, int(first), *_], "lines": list(lines)}:
            yield from enumerate(map(str, lines), first)
