"""Judging batches again when the game master's list has changed: after a removal, a gift, or one taken back."""

from counterpool.app.runtime.jobs import Task
from counterpool.app.storage.library import Library
from counterpool.app.sync.admission import Admission
from counterpool.app.sync.archive import PAGES_AT_ONCE, Archive
from counterpool.app.sync.intake import Intake
from counterpool.formats.live.stored_batches import HeldBatch
from counterpool.validation.fields import Data


class Rejudging:
    def __init__(self, library: Library, archive: Archive, admission: Admission, intake: Intake) -> None:
        self.due: set[str] = set()  # pages
        self._library = library
        self._archive = archive
        self._admission = admission
        self._intake = intake
        self._limits: dict[str, str] = {}  # that each person's batches were last judged under
        self._acceptance_version: object = None
        self._looked_at: object = None
        self._unjudged: set[str] = set()  # people with rows that another tab or a backup has stored

    def consider_batch(self, held: HeldBatch) -> None:
        if held.has_refusals and not self._intake.is_storing:
            self._intake.with_refusals.add(held.page)

    def consider_fact(self, sender: str) -> None:
        if not self._intake.is_storing:
            self._unjudged.add(sender)

    def look(self) -> None:
        """Find the pages whose facts may have come to count, or ceased to."""
        state = self._library.version, self._archive.index.count
        if state == self._looked_at and not self._unjudged:
            return
        self._looked_at = state
        if (grounds := self._admission.acceptance_version()) != self._acceptance_version:
            self._acceptance_version = grounds
            self.due |= self._intake.with_refusals
        for person in self._archive.public_keys:
            limits = self._admission.restrictions_on(person)
            if limits != self._limits.get(person, "") or (limits and person in self._unjudged):
                self._limits[person] = limits
                self.due.update(self._archive.pages_of(person))
        self._unjudged.clear()

    def look_at_refusals_again(self) -> None:
        self._acceptance_version = self._looked_at = None

    def run(self) -> Task[None]:
        while self.due:
            pages = [self.due.pop() for _ in range(min(PAGES_AT_ONCE, len(self.due)))]
            self._intake.with_refusals.difference_update(pages)
            for batches in (yield from self._archive.read(pages)).values():
                yield from self._intake.judge(batches)

    def to_data(self) -> Data:
        return {"limits": self._limits, "refusals": sorted(self._intake.with_refusals)}

    def resume(self, data: Data) -> None:
        self._limits |= data["limits"]
        self._intake.with_refusals.update(data["refusals"])
