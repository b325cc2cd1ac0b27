"""Finding damaged batches in storage, and making up for those of this person's that no other phone has."""

from random import Random

from counterpool.app.runtime.jobs import Task
from counterpool.app.runtime.ui import Ui
from counterpool.app.sync.archive import Archive
from counterpool.app.sync.row_router import RowRouter
from counterpool.play.campaign.membership import Membership, person_in

CHECK_AFTER = 20.0  # seconds of being connected
PAGES_CHECKED = 40  # at each connection
WAIT_FOR_A_COPY = 10.0  # seconds


class Repair:
    """Spot-checks stored batches. A damaged one is dropped when it is read, and catching up then
    fetches a good copy.
    """

    def __init__(self, ui: Ui, membership: Membership, archive: Archive, router: RowRouter) -> None:
        self._ui = ui
        self._person = membership.person
        self._archive = archive
        self._router = router
        self._check_at: float | None = ui.seconds() + CHECK_AFTER
        self._whole_at = ui.seconds()  # when none of this person's batches was last known to be lost

    @property
    def is_due_to_check(self) -> bool:
        return self._check_at is not None and self._ui.seconds() > self._check_at

    def check_some(self) -> Task[None]:
        """Read some pages at random, so that damage is found even if nobody asks for them."""
        self._check_at, pages = None, list(self._archive.index.pages)
        for page in Random().sample(pages, min(PAGES_CHECKED, len(pages))):
            yield from self._archive.read([page])

    def has_waited_for_a_copy(self) -> bool:
        if not self._own_lost():
            self._whole_at = self._ui.seconds()
        return self._ui.seconds() > self._whole_at + WAIT_FOR_A_COPY

    def sign_again(self) -> Task[None]:
        lost = self._own_lost()
        yield from self._router.queue_what_was_lost()
        for batch_id in lost:
            self._archive.lost.pop(batch_id, None)

    def _own_lost(self) -> list[str]:
        return [key for key, page in self._archive.lost.items() if person_in(page) == self._person]
