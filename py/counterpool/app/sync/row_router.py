"""Passing each row that this device gains, whether it was made, received or restored, to the parts of syncing."""

from collections.abc import Callable
from contextlib import suppress

from counterpool.app.runtime.jobs import Task
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.services.settler import Settler
from counterpool.app.storage.database import PAGE
from counterpool.app.storage.library import Library
from counterpool.app.sync.admission import CUT, Admission
from counterpool.app.sync.archive import Archive
from counterpool.app.sync.feed import Feed
from counterpool.app.sync.outbox import Outbox
from counterpool.app.sync.presence import Presence
from counterpool.app.sync.rejudging import Rejudging
from counterpool.app.sync.suspect_rolls import SuspectRolls
from counterpool.app.sync.witnessing import Witnessing
from counterpool.formats.facts import BATCH, SENDER, SUSPECT, FactRow, data_in, read_stamp
from counterpool.formats.live.stored_batches import LETTERS, held_in
from counterpool.formats.witnessing import Pledge, WitnessAnswer, counted_steps
from counterpool.play.campaign.membership import Membership, maker_of, person_in
from counterpool.play.campaign.permissions import removals_heading, witnessed_in
from counterpool.play.facts.fact import heading, roll_in
from counterpool.validation.errors import CounterpoolError
from counterpool.validation.fields import Data, Fields

GRACE = 3.0  # seconds that a roller has to show an answered throw, besides the round trips
_AT_STAKE = ("foe", "holds", "stakes", "consequences", "uses")  # the keys of a roll that settling could act on


class RowRouter:
    def __init__(
        self,
        library: Library,
        current: CurrentTable,
        settler: Settler,
        membership: Membership,
        archive: Archive,
        admission: Admission,
        rejudging: Rejudging,
        outbox: Outbox,
        feed: Feed,
        suspect_rolls: SuspectRolls,
        presence: Presence,
        witnessing: Witnessing,
    ) -> None:
        self.awaiting_dice: dict[str, None] = {}  # players' rolls that may need hidden dice, in order
        self._library = library
        self._current = current
        self._settler = settler
        self._membership = membership
        self._archive = archive
        self._admission = admission
        self._rejudging = rejudging
        self._outbox = outbox
        self._feed = feed
        self._suspect_rolls = suspect_rolls
        self._presence = presence
        self._witnessing = witnessing

    def consider(self, row: FactRow, data: Data, *, is_fresh: bool = True) -> None:
        kind = data.get("kind")
        if kind in (BATCH, LETTERS):
            self._consider_batches(row, data, is_fresh=is_fresh)
            return
        self._feed.consider_fact(row, data)
        self._outbox.consider(row, data, is_fresh=is_fresh)
        if kind == CUT and row["about"] == [removals_heading(self._membership.campaign)]:
            self._admission.consider_cut(data)
        elif kind == "answered" and data.get("table") == self._membership.campaign:  # under the first protocol
            self._feed.add(witnessed_in(row["about"][0]), int(data["clock"]))
            self._suspect_rolls.add(witnessed_in(row["about"][0]), int(data["clock"]), grace=0)
        if SENDER in data and kind != SUSPECT:
            self._rejudging.consider_fact(str(data[SENDER]))
            self._queue_roll(row, data)
            if kind in ("rolled", "threw") and maker_of(roll_id := roll_in(row["about"][0])):
                self._suspect_rolls.add(roll_id, int(data["clock"]), GRACE if is_fresh else 0.0)

    def go_through_storage(self, position: int) -> Task[None]:
        """Consider the rows from a position on, and the cuts, which no cursor holds."""
        subject = removals_heading(self._membership.campaign)
        for row in (yield from self._library.store.database.rows_about([subject]))[subject]:
            if isinstance(data := data_in(row), dict) and data.get("kind") == CUT:
                self._admission.consider_cut(data)
        yield from self._each_row(position, lambda row, data: self.consider(row, data, is_fresh=False))

    def queue_what_was_lost(self) -> Task[None]:
        """Queue this person's facts that are in no batch any more, because theirs was damaged."""

        def consider(row: FactRow, data: Data) -> None:
            if data.get("kind") not in (BATCH, LETTERS):
                self._outbox.consider(row, data, is_fresh=False, is_history=True)
            for held in held_in(data, self._membership.campaign):
                if person_in(held.page) == self._membership.person and self._archive.index.has(held.page, held.id):
                    self._outbox.consider_own_batch(held)

        self._outbox.start_again()
        yield from self._each_row(0, consider)

    def _each_row(self, position: int, consider: Callable[[FactRow, Data], None]) -> Task[None]:
        database = self._library.store.database
        unsaved = list(database.unsaved.rows.values())
        while True:
            rows, position = yield from database.rows_after(position)
            for row in rows if len(rows) == PAGE else rows + unsaved:
                with suppress(CounterpoolError):
                    fields = Fields(data_in(row), None)
                    read_stamp(fields)
                    consider(row, fields.data)
                yield None
            if len(rows) < PAGE:
                return

    def _consider_batches(self, row: FactRow, data: Data, *, is_fresh: bool) -> None:
        held = list(held_in(data, self._membership.campaign))
        for each in held:
            self._archive.consider(each)
            self._rejudging.consider_batch(each)
            if person_in(each.page) == self._membership.person:
                self._outbox.consider_own_batch(each)
        if not held or len(row["about"]) == 1:
            return
        grace = GRACE + 2 * self._presence.longest_round_trip() if is_fresh else 0.0
        steps: list[Pledge | WitnessAnswer] = [*counted_steps(data, Pledge), *counted_steps(data, WitnessAnswer)]
        for step in steps:
            if isinstance(step, WitnessAnswer):
                self._feed.consider_answer(step, grace)
            else:
                self._feed.consider_pledge(row)
            self._suspect_rolls.add(step.roll, step.clock, grace)
            if self._feed.has_dice_of(step.roll):  # so this step came late, and may change how far they are trusted
                self._settler.queue_received(step.roll)
        for subject in row["about"][1:]:
            self._feed.refile(witnessed_in(subject), row)
        self._witnessing.consider(data)

    def _queue_roll(self, row: FactRow, data: Data) -> None:
        """Queue a received fact's roll for settling. A player's phone settles only its own and the running scene's."""
        library, campaign_id = self._library, self._membership.campaign
        roll_id, roll = next(filter(None, map(roll_in, row["about"])), ""), data.get("roll")
        if not roll_id or (isinstance(roll, dict) and not any(map(roll.get, _AT_STAKE))):
            return
        if self._membership.is_master and data.get("kind") in ("rolled", "threw", "kept"):
            self.awaiting_dice[roll_id] = None
        is_in_the_scene = heading(self._current.last_scene_id) in row["about"]
        is_ours = self._membership.is_master or library.memberships.has_rolled(roll_id, campaign_id)
        if is_ours or is_in_the_scene or library.entities.is_expecting(roll_id):
            self._settler.queue_received(roll_id)
