"""The signed batches that this device holds, which it can put together again to pass them on."""

from collections.abc import Collection
from itertools import chain

from counterpool.app.runtime.jobs import Task
from counterpool.app.storage.database import Database
from counterpool.app.sync.batch_index import BatchIndex
from counterpool.formats.facts import data_in
from counterpool.formats.live.lines import SignedBatch
from counterpool.formats.live.stored_batches import HeldBatch, batches_in, held_in, page_heading
from counterpool.play.campaign.membership import person_in
from counterpool.validation.fields import Data

PAGES_AT_ONCE = 4


class Archive:
    """Indexes and reads the signed batches. Each is held whether or not its facts count, so all phones agree."""

    def __init__(self, database: Database, campaign_id: str) -> None:
        self.index = BatchIndex()
        self.entities: dict[str, str] = {}  # that are at the table, each with the person who first sent it here
        self.public_keys: dict[str, str] = {}  # by person
        self.passes: set[str] = set()  # that people have shown, to prove which invite they hold
        self.contradicting: set[str] = set()  # people who signed two batches under one number
        self.lost: dict[str, str] = {}  # batches that were found damaged, each with its page
        self._database = database
        self._campaign_id = campaign_id

    def consider(self, held: HeldBatch) -> None:
        """Take account of a stored batch, whichever tab or backup it came from."""
        person = person_in(held.page)
        self.index.add(held.page, held.number, held.id)
        for entity_id in held.entities:
            self.entities.setdefault(entity_id, person)
        self.public_keys[person] = held.public_key
        self.passes.add(held.invite_pass)
        self.lost.pop(held.id, None)
        if self.index.has_rivals(held.page):
            self.contradicting.add(person)

    def pages_of(self, person: str) -> list[str]:
        return [page for page in self.index.pages if person_in(page) == person]

    def read(self, pages: Collection[str]) -> Task[dict[str, list[SignedBatch]]]:
        """Read pages of batches, in order. One that is damaged is dropped, so that another phone sends it again."""
        if not pages:
            return {}
        expected = {page: self.index.ids(page) for page in pages}
        by_heading = yield from self._database.rows_about(map(page_heading, pages))
        stored = {
            page: [data for data in map(data_in, by_heading[page_heading(page)]) if isinstance(data, dict)]
            for page in pages
        }
        rows = yield from self._database.rows_with_ids(self._row_ids(list(chain.from_iterable(stored.values()))))
        found = {}
        for page, ids in expected.items():
            whole = {batch.id: batch for data in stored[page] for batch in batches_in(data, rows, self._campaign_id)}
            found[page] = [whole[batch_id] for batch_id in ids if batch_id in whole]
            for batch_id in set(ids) - whole.keys():
                self.index.remove(page, batch_id)
                self.lost[batch_id] = page
            yield None
        return found

    def _row_ids(self, stored: list[Data]) -> set[str]:
        held = (each for data in stored if "body" in data for each in held_in(data, self._campaign_id))
        return {row_id for each in held for row_id in each.fact_ids}

    def to_data(self) -> Data:
        return {
            "pages": self.index.pages,
            "entities": self.entities,
            "keys": self.public_keys,
            "passes": sorted(self.passes),
            "contradicting": sorted(self.contradicting),
            "lost": self.lost,
        }

    def resume(self, data: Data) -> None:
        for page, entries in data["pages"].items():
            self.index.merge(page, entries)
        self.entities |= data["entities"]
        self.public_keys |= data["keys"]
        self.passes.update(data["passes"])
        self.contradicting.update(data["contradicting"])
        self.lost |= data["lost"]
