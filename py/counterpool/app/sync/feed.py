"""The live table's latest rolls, with the facts of each in memory so that a new one shows without reading storage."""

from dataclasses import dataclass, field
from typing import NamedTuple

from counterpool.app.runtime.jobs import Task
from counterpool.app.runtime.ui import Ui
from counterpool.app.storage.library import Library
from counterpool.formats.facts import SENDER, FactRow, act_in, data_in, facts_in
from counterpool.formats.live import pledges
from counterpool.play.campaign.log_entry import LogEntry, fold_entry
from counterpool.play.campaign.membership import Membership, maker_of, player_id
from counterpool.play.campaign.permissions import witness_heading, witnessed_in
from counterpool.play.facts.fact import Fact, Rolled, Threw, roll_in, roll_subject, subjects
from counterpool.play.table.witness import Trust, trust_in
from counterpool.validation.fields import Data

LENGTH = 30
GRACE = 3.0  # seconds that a roller has to show an answered throw


@dataclass
class FeedItem:
    clock: int
    rows: dict[str, FactRow] = field(default_factory=dict)
    is_read: bool = False  # from storage, which may have had facts about it before it was in the feed
    unshown: dict[str, float] = field(default_factory=dict)  # when each promise was heard, until its seed comes


class FeedRoll(NamedTuple):
    """A roll as the feed shows it. `entry` is None for a roll that was pledged and never shown."""

    roller: str
    entry: LogEntry | None
    attempt: str
    trust: Trust
    witnesses: list[str]
    has_hidden_dice: bool  # on this device, that the table has not seen
    is_private: bool
    has_secrets: bool  # of any kind


class Feed:
    def __init__(self, ui: Ui, library: Library, membership: Membership) -> None:
        self._ui = ui
        self._library = library
        self.items: dict[str, FeedItem] = {}  # by roll
        self._membership = membership

    @property
    def has_unread(self) -> bool:
        return not all(item.is_read for item in self.items.values())

    def latest(self) -> list[str]:
        return sorted(self.items, key=lambda roll_id: (self.items[roll_id].clock, roll_id), reverse=True)

    def consider(self, row: FactRow, data: Data, *, is_fresh: bool) -> None:
        roll_id = witnessed_in(row["about"][0]) or next(filter(None, map(roll_in, row["about"])), "")
        is_pledge = data.get("kind") == pledges.PLEDGED and data.get("table") == self._membership.campaign
        is_roll = bool(row["place"]) and act_in(data).campaign == self._membership.campaign
        if roll_id not in self.items and (is_pledge or is_roll):
            self.add(roll_id, int(data["clock"]))
        if item := self.items.get(roll_id):
            item.rows[row["id"]] = row
            if is_pledge and is_fresh:
                item.unshown[str(data.get("promise"))] = self._ui.seconds()
            elif data.get("kind") == pledges.SHOWN:
                item.unshown.pop(str(data.get("promise")), None)

    def add(self, roll_id: str, clock: int) -> None:
        self.items.setdefault(roll_id, FeedItem(clock))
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
            item.rows |= {
                row["id"]: row for row in (*by_subject[roll_subject(roll_id)], *by_subject[witness_heading(roll_id)])
            }
        return before != sum(len(item.rows) for item in unread.values())

    def is_in_grace(self, roll_id: str) -> bool:
        return any(self._ui.seconds() < heard_at + GRACE for heard_at in self.items[roll_id].unshown.values())

    def overdue(self) -> list[str]:
        """The rolls whose roller has had time to show what they pledged."""
        return [key for key, item in self.items.items() if item.unshown and not self.is_in_grace(key)]

    def version_of(self, roll_id: str) -> str:
        """A value that changes whenever the result of `landed` may have."""
        name = self._library.entities.raw(player_id(maker_of(roll_id))).value("name")
        return f"{len(self.items[roll_id].rows)} {self.is_in_grace(roll_id)} {name}"

    def feed_roll(self, roll_id: str, *, is_public: bool) -> FeedRoll | None:
        """A roll as the feed shows it, or None if there is nothing yet.

        `is_public` keeps to what every phone may know.
        """
        rows, roller = list(self.items[roll_id].rows.values()), maker_of(roll_id) or self._membership.invite.master
        facts = facts_in([row for row in rows if not witnessed_in(row["about"][0])], self._library.records.find_rules)
        seen = [fact for fact in facts if not self._is_hidden(fact)]
        witnessed = [data for row in rows if witnessed_in(row["about"][0]) and isinstance(data := data_in(row), dict)]
        entry = fold_entry(facts)
        public = entry if len(seen) == len(facts) else fold_entry(seen)
        own = fold_entry(filter(_is_the_rollers, facts))
        answered = pledges.read_pledges(self._with_senders(witnessed), own.roll if own else None)
        if self.is_in_grace(roll_id):
            answered = [pledge for pledge in answered if pledge.seed or (own and len(answered) == 1)]
        if (public is None if is_public else entry is None) and not answered:
            return None
        return FeedRoll(
            roller=roller,
            entry=public if is_public else entry,
            attempt=next(filter(None, map(pledges.attempt_in, witnessed)), ""),
            trust=trust_in(own.roll if own and entry else None, answered),
            witnesses=list(dict.fromkeys(pledge.witness for pledge in answered)),
            has_hidden_dice=bool(entry and public and public.roll.missing and not entry.roll.missing),
            is_private=entry is not None and public is None,
            has_secrets=public is not entry,
        )

    def _with_senders(self, witnessed: list[Data]) -> list[tuple[str, Data]]:
        return [(str(data.get(SENDER, self._membership.person)), data) for data in witnessed]

    def _is_hidden(self, fact: Fact) -> bool:
        roll_id, library = roll_in(subjects(fact.payload)[0]), self._library
        is_a_players = not library.memberships.has_rolled(roll_id, self._membership.campaign)
        return not library.public.shows(fact.payload, is_a_players=is_a_players or not self._membership.is_master)


def _is_the_rollers(fact: Fact) -> bool:
    """Whether a fact holds the roller's own dice.

    A secret roll's other dice are the game master's, and have no witness.
    """
    payload = fact.payload
    return isinstance(payload, Rolled) or (isinstance(payload, Threw) and payload.throw.by is not None)
