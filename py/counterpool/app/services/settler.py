"""Keeping what is stored in line with each roll's settlement.

Any new fact about a roll, from this device or another, puts the roll in a queue. Settling it records whatever this
device may. The rest is for another phone to record, and is shown here as expected until that phone is heard from.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from counterpool.app.runtime.jobs import Jobs, Task
from counterpool.app.runtime.parts import Part
from counterpool.app.storage.database import StorageError
from counterpool.app.storage.library import Library
from counterpool.app.storage.writer import FactWriter
from counterpool.play.campaign import requests, rounds, settlement
from counterpool.play.campaign.debts import bearer_for
from counterpool.play.campaign.log_entry import LogEntry
from counterpool.play.campaign.membership import maker_of
from counterpool.play.campaign.opponent import Opponent
from counterpool.play.campaign.settlement import CampaignState
from counterpool.play.facts.fact import (
    Assigned,
    Check,
    Checked,
    Fact,
    Marked,
    Noted,
    Payload,
    Rolled,
    roll_in,
    subjects,
)
from counterpool.play.table import derive
from counterpool.play.table.roll import Roll
from counterpool.play.table.rules import Rules
from counterpool.play.table.setup import Setup
from counterpool.play.table.witness import Trust


class RollSettled(NamedTuple):
    """The event that ends every change to a roll. `facts` are those that settling it made.

    It `is_new` just once, and only on the device that threw its dice.
    """

    entry: LogEntry
    facts: list[Fact]
    is_new: bool

    @property
    def marks(self) -> list[Marked]:
        return [fact.payload for fact in self.facts if isinstance(fact.payload, Marked)]


class Settler(Part):
    def __init__(self, jobs: Jobs, library: Library, writer: FactWriter) -> None:
        self.listeners: list[Callable[[RollSettled], None]] = []
        self._jobs = jobs
        self._library = library
        self._writer = writer
        self._own: dict[str, None] = {}  # rolls changed here, which the page waits for
        self._received: dict[str, None] = {}
        self._new: set[str] = set()  # rolls made here that have yet to be settled
        self._is_recording = False
        writer.listeners.append(self._queue_own)

    @property
    def holds_up_the_page(self) -> bool:
        return bool(self._own)

    @property
    def is_idle(self) -> bool:
        return not (self._own or self._received or self._jobs.in_background("settle others"))

    def queue_received(self, roll_id: str) -> None:
        self._received[roll_id] = None

    def _queue_own(self, payload: Payload) -> None:
        if isinstance(payload, Rolled):
            self._new.add(payload.roll.id)
        if not (self._is_recording or isinstance(payload, Noted | Assigned)):
            self._own |= dict.fromkeys(filter(None, map(roll_in, subjects(payload))))

    def keep_going(self, *, with_received: bool) -> None:
        """Give the queue a slice of work. Others' rolls wait while more of their facts are on the way."""
        self._jobs.keep_going("settle", lambda: self._work_through(self._own), is_due=bool(self._own))
        is_due = with_received and bool(self._received)
        self._jobs.keep_going("settle others", lambda: self._work_through(self._received), is_due=is_due, can_wait=True)

    def _work_through(self, queue: dict[str, None]) -> Task[None]:
        while queue:
            roll_id = next(iter(queue))
            if queue is self._received:
                del queue[roll_id]  # More of its facts may come while it is read, and queue it again.
                yield from self.settle(roll_id, is_received=True)
                continue
            try:
                yield from self.settle(roll_id)
            finally:
                queue.pop(roll_id, None)

    def settle(self, roll_id: str, *, is_received: bool = False) -> Task[list[Fact]]:
        """Settle a roll, and its roller's other answers to the same request. Gives the facts that this made."""
        log, store = self._library.log, self._library.store
        trust = None
        with suppress(StorageError):  # What is in memory will do, and the notice about storage says why.
            entry = yield from log.recall(roll_id)
            if entry and entry.roll.context.group:
                yield from log.group(entry.roll.context.group)
            if entry and is_received and self._is_another_players(entry.roll):
                trust = (yield from log.witnessing([roll_id]))[roll_id].trust
        while store.is_behind:
            yield None
        if (entry := log.in_memory(roll_id)) is None:
            return []
        group = (log.group_as_last_read(entry.roll.context.group) or {}) | {roll_id: entry}
        answers = rounds.answers_beside(entry.roll, group.values())
        # Those that lose their place give their boxes back before the one that gains it fills any.
        in_order = sorted(answers or [entry], key=lambda each: each.roll.id, reverse=True)
        # Only the game master's phone answers another's fact with facts, so two phones can never correct each other.
        may_record = not (is_received and self._library.memberships.as_player(entry.roll.context.campaign))
        made = []
        for each in in_order:
            made += self._settle_one(each, group, trust if each.roll.id == roll_id else None, may_record=may_record)
        settled = RollSettled(log.in_memory(roll_id) or entry, made, is_new=roll_id in self._new)
        self._new.discard(roll_id)
        for listener in self.listeners:
            listener(settled)
        return made

    def _settle_one(
        self, entry: LogEntry, group: dict[str, LogEntry], trust: Trust | None, *, may_record: bool
    ) -> list[Fact]:
        roll, writer = entry.roll, self._writer
        neighbours = [other for key, other in group.items() if key != roll.id]
        settled = settlement.settle(entry, self._state_for(roll)._replace(neighbours=neighbours, trust=trust))
        self._library.entities.expect(roll.id, [])
        # What it makes belongs with its roll, whatever else the user is doing.
        outer, made, expected = writer.made, list[Fact](), []
        self._is_recording, writer.made = True, made
        try:
            for payload in settlement.corrections(entry, settled):
                if not (may_record and self._is_ours_to_record(payload, roll)):
                    expected.append(payload)
                elif not isinstance(payload, Marked):
                    writer.record(payload)
                elif self._can_mark(payload, entry):
                    writer.mark(payload)
        finally:
            self._is_recording, writer.made = False, outer
        self._library.entities.expect(roll.id, expected)
        return made

    def _is_ours_to_record(self, payload: Payload, roll: Roll) -> bool:
        scene = self._library.campaigns.scene(roll.context.scene)
        if isinstance(payload, Checked) and payload.check is Check.AS_ASKED and scene and scene.is_anothers:
            return False
        return self._writer.may_record(payload)

    def _can_mark(self, mark: Marked, entry: LogEntry) -> bool:
        """Whether a mark can be made. Boxes that were filled before the track was set anew cannot be taken back."""
        holder, earlier = self._library.entities.raw(mark.entity), entry.marks.get(mark.cause)
        return holder.exists and (holder.can_revise(mark) or earlier is None or not earlier.boxes)

    def _state_for(self, roll: Roll) -> CampaignState:
        library, context = self._library, roll.context
        scene, bearer = library.campaigns.scene(context.scene), bearer_for(roll)
        can_bear = library.entities.raw(bearer).exists and (roll.character or self._is_in_its_scene(roll))
        is_checked = self._is_from_another_device(roll) or (scene is not None and scene.is_anothers)
        foe, helper = self.foe_of(roll), roll.setup.use.helper
        return CampaignState(
            harm=library.new_harm_track(context.campaign),
            foe=foe,
            rollers_tracks=library.tracks(bearer) if can_bear else None,
            helpers_tracks=library.tracks(helper) if helper and self._can_help(helper, roll) else None,
            asked=self._asked_of(roll, foe) if is_checked else None,
            is_a_players=library.memberships.as_player(context.campaign) is not None,
        )

    def _can_help(self, helper_id: str, roll: Roll) -> bool:
        """Whether a sheet can pay for help. For a roll from another device, it must be in the party."""
        helper = self._library.character(helper_id)
        return helper is not None and (
            helper.campaign == roll.context.campaign or not self._is_from_another_device(roll)
        )

    def foe_of(self, roll: Roll) -> Opponent | None:
        """A roll's opponent.

        A roll from another device can name any id, so there the opponent must be of its own scene.
        """
        foe = self._library.opponent(roll.context.foe)
        if foe is None or not self._is_from_another_device(roll):
            return foe
        if foe.scene:
            return foe if foe.scene == roll.context.scene and self._is_in_its_scene(roll) else None
        return foe if foe.is_hidden else None

    def _is_in_its_scene(self, roll: Roll) -> bool:
        scene = self._library.campaigns.scene(roll.context.scene)
        return scene is not None and scene.campaign == roll.context.campaign

    def _is_from_another_device(self, roll: Roll) -> bool:
        membership = self._library.memberships.at(roll.context.campaign)
        is_a_players = membership is not None and maker_of(roll.id) not in ("", membership.invite.master)
        return roll.context.came_by_link or is_a_players

    def _is_another_players(self, roll: Roll) -> bool:
        membership = self._library.memberships.at(roll.context.campaign)
        return membership is not None and maker_of(roll.id) not in ("", membership.invite.master, membership.person)

    def _asked_of(self, roll: Roll, foe: Opponent | None) -> Setup | None:
        """The opposition of the request that a roll answers, or else of its opponent with any of their rolls."""
        library, context = self._library, roll.context
        issued = [library.request(roll.setup.challenge), *library.campaigns.requests(context.campaign).values()]
        phones = library.memberships.linked_persons(context.campaign, maker_of(roll.id))
        theirs = (each.put_to(roll.character) for each in issued if each)
        answered = [each for each in theirs if each.is_answered_by(roll, phones)]
        request = requests.latest(answered)
        if request and not (request.is_live and request.foe):  # A live table follows its opponent's number.
            return _as_asked(roll, [request.setup, *(each.setup for each in answered if not each.is_live)])
        game = library.games.find(library.campaigns.get(context.campaign).game)
        if foe is None or game is None:
            return None
        allowed = [request.foes_roll] if request else ["", *(each.name for each in foe.rolls)]
        oppositions = (derive.opposed_by(game, context.foe, foe, name) for name in allowed)
        return _as_asked(roll, [derive.opposition_alone(Rules(game), each) for each in oppositions])


def _as_asked(roll: Roll, allowed: list[Setup]) -> Setup:
    """The opposition that a roll was made against, of those that were allowed, or else the first."""
    return next((each for each in allowed if requests.compare(roll.setup, each) is Check.AS_ASKED), allowed[0])
