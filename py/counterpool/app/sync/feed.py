"""The live table's latest rolls, with the facts of each in memory so that a new one shows without reading storage."""

from collections import deque
from dataclasses import dataclass, field
from typing import NamedTuple

from counterpool.app.runtime.jobs import Task
from counterpool.app.runtime.ui import Ui
from counterpool.app.storage.library import Library
from counterpool.formats.facts import FactRow, campaign_in, facts_in
from counterpool.formats.witnessing import WitnessAnswer, Witnessed
from counterpool.play.campaign.log_entry import LogEntry, fold_entry
from counterpool.play.campaign.membership import Membership, maker_of
from counterpool.play.campaign.permissions import witness_heading, witnessed_in
from counterpool.play.facts.fact import Fact, roll_in, roll_subject, subjects
from counterpool.play.table.witness import Trust
from counterpool.validation.fields import Data

LENGTH = 30


@dataclass
class FeedItem:
    clock: int
    rows: dict[str, FactRow] = field(default_factory=dict)
    is_read: bool = False  # from storage, which may have had facts about it before it was in the feed
    changes: int = 0
    due_at: float = 0.0  # when the dice of its latest answered pledge will be overdue


class FeedRoll(NamedTuple):
    """A roll as the feed shows it. `entry` is None for a roll that was pledged and never shown."""

    roller: str
    entry: LogEntry | None
    witnessed: Witnessed
    has_hidden_dice: bool  # on this device, that the table has not seen
    is_private: bool
    has_secrets: bool  # of any kind


class Feed:
    def __init__(self, ui: Ui, library: Library, membership: Membership) -> None:
        self._ui = ui
        self._library = library
        self.items: dict[str, FeedItem] = {}  # by roll
        self._membership = membership
        self._pledges: deque[FactRow] = deque(maxlen=LENGTH)  # the latest, whose rolls come in once they are answered

    @property
    def has_unread(self) -> bool:
        return not all(item.is_read for item in self.items.values())

    def latest(self) -> list[str]:
        return sorted(self.items, key=lambda roll_id: (self.items[roll_id].clock, roll_id), reverse=True)

    def consider_fact(self, row: FactRow, data: Data) -> None:
        roll_id = witnessed_in(row["about"][0]) or next(filter(None, map(roll_in, row["about"])), "")
        if row["place"] and campaign_in(data) == self._membership.campaign:
            self.add(roll_id, int(data["clock"]))
        self.refile(roll_id, row)
        if "seed" in data and roll_id in self.items:
            self.items[roll_id].due_at = 0.0

    def consider_pledge(self, row: FactRow) -> None:
        self._pledges.append(row)

    def consider_answer(self, answer: WitnessAnswer, grace: float) -> None:
        """Put in a roll that a witness has answered for. Its roller has `grace` seconds to show the dice."""
        self.add(answer.roll, answer.clock)
        if (item := self.items.get(answer.roll)) and grace:
            item.rows |= {row["id"]: row for row in self._pledges if witness_heading(answer.roll) in row["about"]}
            item.due_at = self._ui.seconds() + grace

    def has_dice_of(self, roll_id: str) -> bool:
        return roll_id in self.items and any(row["place"] for row in self.items[roll_id].rows.values())

    def refile(self, roll_id: str, row: FactRow) -> None:
        """Keep a row, or its new version, with a roll that is in the feed."""
        if item := self.items.get(roll_id):
            item.rows[row["id"]] = row
            item.changes += 1

    def add(self, roll_id: str, clock: int) -> None:
        """Put a roll in by its latest clock. One of those is its witness's, so its roller cannot bury it."""
        item = self.items.setdefault(roll_id, FeedItem(clock))
        item.clock = max(item.clock, clock)
        if len(self.items) > LENGTH:
            del self.items[min(self.items, key=lambda key: (self.items[key].clock, key))]

    def read(self) -> Task[bool]:
        """Read the stored facts of the rolls that are new to the feed, and return whether that found any more."""
        unread = {roll_id: item for roll_id, item in self.items.items() if not item.is_read}
        for item in unread.values():
            item.is_read = True
        by_subject = yield from self._library.store.database.rows_about(
            subject for roll_id in unread for subject in (roll_subject(roll_id), witness_heading(roll_id))
        )
        before = sum(len(item.rows) for item in unread.values())
        for roll_id, item in unread.items():
            stored = (*by_subject[roll_subject(roll_id)], *by_subject[witness_heading(roll_id)])
            item.rows = {row["id"]: row for row in stored} | item.rows
        return before != sum(len(item.rows) for item in unread.values())

    def is_in_grace(self, roll_id: str) -> bool:
        return self._ui.seconds() < self.items[roll_id].due_at

    def overdue(self) -> list[str]:
        """The rolls whose roller has had time to show what they pledged."""
        return [key for key, item in self.items.items() if item.due_at and not self.is_in_grace(key)]

    def version_of(self, roll_id: str) -> str:
        """A value that changes whenever the result of `feed_roll` may have."""
        item = self.items[roll_id]
        return f"{len(item.rows)} {item.changes} {self.is_in_grace(roll_id)}"

    def feed_roll(self, roll_id: str, *, is_public: bool) -> FeedRoll | None:
        """A roll as the feed shows it, or None if there is nothing yet.

        `is_public` keeps to what every phone may know.
        """
        item, find_rules = self.items[roll_id], self._library.records.find_rules
        rows = list(item.rows.values())
        facts = facts_in([row for row in rows if roll_subject(roll_id) in row["about"]], find_rules)
        seen = [fact for fact in facts if not self._is_hidden(fact)]
        entry = fold_entry(facts)
        public = entry if len(seen) == len(facts) else fold_entry(seen)
        witnessed = self._library.log.witnessing_in(roll_id, rows)
        if witnessed.trust is Trust.WITHHELD and self.is_in_grace(roll_id):
            witnessed = Witnessed(Trust.UNWITNESSED, [], "")
        if (public is None if is_public else entry is None) and not witnessed.witnesses:
            return None
        return FeedRoll(
            roller=maker_of(roll_id) or self._membership.invite.master,
            entry=public if is_public else entry,
            witnessed=witnessed,
            has_hidden_dice=bool(entry and public and public.roll.missing and not entry.roll.missing),
            is_private=entry is not None and public is None,
            has_secrets=public is not entry,
        )

    def _is_hidden(self, fact: Fact) -> bool:
        roll_id, library = roll_in(subjects(fact.payload)[0]), self._library
        is_a_players = not library.memberships.has_rolled(roll_id, self._membership.campaign)
        return not library.public.shows(fact.payload, is_a_players=is_a_players or not self._membership.is_master)
