"""Checking each witnessed roll once it has had time to be shown, and noting those that went wrong for the log."""

from itertools import islice, takewhile

from counterpool.app.runtime.jobs import Task
from counterpool.app.runtime.ui import Ui
from counterpool.app.services.incoming import IncomingService
from counterpool.app.storage.library import Library
from counterpool.formats.facts import SENDER, SUSPECT
from counterpool.formats.ids import new_id
from counterpool.play.campaign.membership import Membership
from counterpool.play.campaign.permissions import suspects_heading, witness_heading, witnessed_in
from counterpool.play.facts.fact import roll_subject

ROLLS_AT_ONCE = 50


class SuspectRolls:
    """Marks such rolls, so that the log can find them. It works out their labels anew, as their
    facts may change.
    """

    def __init__(self, ui: Ui, library: Library, incoming: IncomingService, membership: Membership) -> None:
        self.unchecked: dict[str, int] = {}  # by roll, the clock that would place it in the log
        self._ui = ui
        self._library = library
        self._incoming = incoming
        self._heading = suspects_heading(membership.campaign)
        self._due_at: dict[str, float] = {}  # by roll

    @property
    def is_due(self) -> bool:
        return bool(self._due_rolls(1))

    def add(self, roll_id: str, clock: int, grace: float) -> None:
        self.unchecked[roll_id] = max(clock, self.unchecked.pop(roll_id, 0))
        if grace:
            self._due_at[roll_id] = self._ui.seconds() + grace

    def run(self) -> Task[None]:
        while roll_ids := self._due_rolls(ROLLS_AT_ONCE):
            clocks = {roll_id: self.unchecked.pop(roll_id) for roll_id in roll_ids}
            for roll_id in roll_ids:
                self._due_at.pop(roll_id, None)
            steps = yield from self._library.store.database.rows_about(map(witness_heading, roll_ids))
            witnessed = yield from self._library.log.witnessing(witnessed_in(key) for key in steps if steps[key])
            if suspects := [roll_subject(roll_id) for roll_id, each in witnessed.items() if each.is_suspect]:
                histories = yield from self._library.store.database.rows_about(suspects)
                for roll_id, clock in clocks.items():
                    rows = histories.get(roll_subject(roll_id))
                    if rows is not None and not any(self._heading in row["about"] for row in rows):
                        self._note(roll_id, clock)

    def _due_rolls(self, most: int) -> list[str]:
        now = self._ui.seconds()
        return list(islice(takewhile(lambda roll_id: self._due_at.get(roll_id, now) <= now, self.unchecked), most))

    def _note(self, roll_id: str, clock: int) -> None:
        stamp = {"id": new_id(), "author": "-", "number": 0, "clock": clock}
        self._incoming.store(stamp | {"about": [roll_subject(roll_id), self._heading], "kind": SUSPECT, SENDER: ""})
