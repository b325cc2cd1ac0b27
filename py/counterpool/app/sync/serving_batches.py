"""Answering a phone that is catching up: with the digests down some branches, or with the batches that it lacks."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from counterpool.app.runtime.jobs import Task
from counterpool.app.sync.archive import PAGES_AT_ONCE, Archive
from counterpool.app.sync.batch_index import DEPTH, BatchIndex
from counterpool.app.sync.fetching import MOST_BRANCHES, MOST_IDS, MOST_PAGES
from counterpool.formats.live import lines
from counterpool.formats.live.lines import SignedBatch
from counterpool.validation.fields import Data, Fields

MESSAGES_IN_AN_ANSWER = 8
DIGESTS_IN_AN_ANSWER = 700


@dataclass
class Message:
    details: Data = field(default_factory=dict)
    done: list[str] = field(default_factory=list)  # branches or pages
    sections: list[list[str]] = field(default_factory=list)
    size: int = 0


def answer_to(request: Fields, archive: Archive, unfinished: dict[str, list[SignedBatch]]) -> Task[list[Message]]:
    """Make the messages of an answer. `unfinished` keeps a page that did not fit, for the request that follows."""
    if "branches" in request:
        return [_list_digests(request.each("branches", MOST_BRANCHES, str), archive.index)]
    asked = request.table("pages", "")
    held = {page: set(asked.each(page, MOST_IDS, str)) for page in list(asked.data)[:MOST_PAGES]}
    pages = [page for page in held if not held[page].issuperset(archive.index.ids(page))]
    messages = [Message(done=[page for page in held if page not in pages and page in archive.index.pages])]
    for start in range(0, len(pages), PAGES_AT_ONCE):
        some = pages[start : start + PAGES_AT_ONCE]
        kept = {
            page: unfinished[page] for page in some if len(unfinished.get(page, ())) == len(archive.index.ids(page)) > 0
        }
        read = kept | (yield from archive.read([page for page in some if page not in kept]))
        unfinished.clear()
        for page, batches in read.items():
            if not all(_pack(chain, messages) for chain in _missing_chains(batches, held[page])):
                messages[-1].details["unfinished"], unfinished[page] = page, batches
                return messages
            messages[-1].done.append(page)
    messages[-1].done += [
        page for page in held if page not in archive.index.pages and len(page) < 2 * lines.HASH_LENGTH
    ]
    return messages


def _list_digests(branches: tuple[str, ...], index: BatchIndex) -> Message:
    message = Message({"branches": {}, "pages": {}})
    for branch in branches:
        if sum(map(len, message.details.values())) < DIGESTS_IN_AN_ANSWER and len(branch) <= DEPTH:
            listing = index.listing(branch)
            message.details["branches"] |= listing.branches
            message.details["pages"] |= listing.pages
            message.done.append(branch)
    return message


def _missing_chains(batches: list[SignedBatch], held: set[str]) -> Iterator[list[SignedBatch]]:
    """Yield runs of batches, each from a missing one to the end of its chain, whose signature vouches for the run."""
    chain: list[SignedBatch] = []
    for batch in batches:
        if chain and not batch.follows(chain[-1]):
            yield chain
            chain = []
        if chain or batch.id not in held:
            chain.append(batch)
    if chain:
        yield chain


def _pack(chain: list[SignedBatch], messages: list[Message]) -> bool:
    """Add a chain to the messages, and return whether there was room for all of it."""
    for batch in chain:
        text, is_first = batch.line.text, batch is chain[0]
        has_no_place = is_first and len(messages[-1].sections) >= lines.MAX_SECTIONS - 1
        if messages[-1].sections and (has_no_place or messages[-1].size + len(text) > lines.USUAL_BYTES):
            if len(messages) >= MESSAGES_IN_AN_ANSWER:
                return False
            messages.append(Message())
        if is_first or not messages[-1].sections:
            messages[-1].sections.append([])
        messages[-1].sections[-1].append(text)
        messages[-1].size += len(text)
    return True
