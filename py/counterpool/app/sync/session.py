"""One tab's connection to a live table, which ties the other parts of syncing together."""

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from enum import Enum, auto

from counterpool.app.runtime.jobs import Task
from counterpool.app.runtime.parts import Parts
from counterpool.app.runtime.ui import Ui
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.services.incoming import IncomingService
from counterpool.app.services.live_connection import LiveConnection
from counterpool.app.services.settler import RollSettled, Settler
from counterpool.app.storage.database import PAGE, StorageError
from counterpool.app.storage.library import Library
from counterpool.app.sync.archive import BATCHES, CONTRADICTION, Archive
from counterpool.app.sync.cursor import SyncCursor
from counterpool.app.sync.exchange import Exchange, MessageKind
from counterpool.app.sync.feed import Feed
from counterpool.app.sync.following import Following
from counterpool.app.sync.hidden_dice import HiddenDice
from counterpool.app.sync.outbox import Outbox
from counterpool.app.sync.presence import Presence
from counterpool.app.sync.wire import Wire
from counterpool.app.sync.witnessing import Witnessing
from counterpool.formats.facts import SENDER, FactRow, data_in, facts_in, read_stamp
from counterpool.formats.live.lines import SignedBatch, person_in
from counterpool.play.campaign.membership import Membership
from counterpool.play.facts.fact import Marked, heading, roll_in
from counterpool.play.table.throwing import Intent, SecondIntent
from counterpool.rules.rolling import RandomSource
from counterpool.validation.errors import CounterpoolError
from counterpool.validation.fields import Data, Fields
from counterpool.words import tracks

TICK = 2.0  # seconds
CONNECTING = 6.0  # after which the table is said to be offline, though it keeps trying
BETWEEN_PAINTS = 0.25
_BACKGROUND = ("live-open", "live-send", "live-read", "live-answer", "live-feed", "live-dice")


class ConnectionState(Enum):
    CONNECTING = auto()
    LIVE = auto()
    OFFLINE = auto()
    BROKEN = auto()


class Session:
    """Passes each fact that this device gains to the parts of syncing, and runs their background jobs."""

    def __init__(
        self,
        ui: Ui,
        library: Library,
        current: CurrentTable,
        incoming_service: IncomingService,
        settler: Settler,
        parts: Parts,
        membership: Membership,
    ) -> None:
        self._ui = ui
        self._library = library
        self._current = current
        self._settler = settler
        self._parts = parts
        self.membership = membership
        self.relays_up = 0
        self.wire = Wire(ui.effects, membership)
        self.archive = Archive(library.store, incoming_service, membership.campaign)
        self.presence = Presence(ui.seconds)
        self.feed = parts.call(Feed, membership=membership)
        self._outbox = parts.call(Outbox, membership=membership, wire=self.wire, archive=self.archive)
        self._witnessing = parts.call(Witnessing, membership=membership, wire=self.wire, presence=self.presence)
        self._awaiting_dice: dict[str, None] = {}  # players' rolls that may need hidden dice, in order
        self._following = parts.call(Following, membership=membership)
        self.exchange = parts.call(
            Exchange,
            membership=membership,
            wire=self.wire,
            archive=self.archive,
            presence=self.presence,
            on_batch=self._on_batch,
        )
        self._epoch = library.store.database.epoch
        self._is_open = self._is_broken = self._has_news = False
        self._began_at = ui.seconds()
        self._alarm_at = self._painted_at = 0.0
        self._shown: object = None
        self._cursor = parts.call(
            SyncCursor, membership=membership, archive=self.archive, outbox=self._outbox, feed=self.feed
        )
        self._outbox.shared()
        library.store.ledger.listener = self._consider
        settler.listeners.append(self._on_settled)
        ui.jobs.begin("live-open", self._open())

    @property
    def state(self) -> ConnectionState:
        if self._is_broken:
            return ConnectionState.BROKEN
        if self.relays_up:
            return ConnectionState.LIVE
        is_still_connecting = self._ui.seconds() < self._began_at + CONNECTING
        return ConnectionState.CONNECTING if is_still_connecting else ConnectionState.OFFLINE

    @property
    def is_waiting(self) -> bool:
        return self._witnessing.wait is not None

    def matches(self, membership: Membership | None) -> bool:
        """Whether this session is still valid for a membership. Clearing storage invalidates it."""
        ours = self.membership
        is_the_same = membership is not None and (membership.invite, membership.key) == (ours.invite, ours.key)
        return is_the_same and self._epoch == self._library.store.database.epoch

    def witness(self, intents: Sequence[Intent | SecondIntent], then: Callable[[Sequence[RandomSource]], None]) -> None:
        self._witnessing.ask(intents, then)

    def hear(self, news: Data) -> None:
        if news.get("run") != self.wire.run:
            return
        if "message" in news:
            self.exchange.deliver(news["message"])
        elif "relays" in news:
            if news["relays"] > self.relays_up:
                self.exchange.heartbeat_soon()
            elif not news["relays"]:
                self.presence.clear()
            self.relays_up = news["relays"]
        elif "stopped" in news:
            self._is_open, self._is_broken, self.relays_up = False, True, 0
            self.presence.clear()
        else:
            self._alarm_at = 0.0

    def keep_going(self) -> None:
        exchange, jobs = self.exchange, self._ui.jobs
        jobs.keep_going("live-open", self._open, is_due=False)
        if self._is_open:
            jobs.keep_going("live-read", exchange.read, is_due=exchange.has_unread, can_wait=True)
        self._witnessing.finish_if_due()
        if self._is_open:
            store = self._library.store
            is_whole = not store.catch_up.is_behind and all(map(roll_in, store.ledger.stale))
            jobs.keep_going("live-send", self._send, is_due=is_whole and self._outbox.is_due)
            jobs.keep_going("live-answer", exchange.answer, is_due=exchange.has_requests, can_wait=True)
            jobs.keep_going("live-feed", self._read_feed, is_due=self.feed.has_unread and not exchange.has_unread)
            has_dice_to_throw = bool(self._awaiting_dice) and not self.is_catching_up
            jobs.keep_going("live-dice", self._throw_hidden_dice, is_due=has_dice_to_throw, can_wait=True)
        if self.relays_up:
            exchange.send_heartbeat_if_due()
        self._set_alarm()

    @property
    def is_catching_up(self) -> bool:
        return self.exchange.is_catching_up or not (self._is_open or self._is_broken)

    def _throw_hidden_dice(self) -> Task[None]:
        return self._parts.get(HiddenDice).throw_for_all(self._awaiting_dice, self.membership)

    def react(self) -> None:
        if self.exchange.is_shut_out:
            membership = self._library.memberships.including_left(self.membership.campaign) or self.membership
            self._library.memberships.save(membership._replace(is_shut_out=True))
            self._library.remember(self._library.recent._replace(live=""))
            self._ui.say("The game master has made a new invite. Open it to come back to the table.")
            self.exchange.is_shut_out, self._is_open = False, False
            self.wire.wake_in(0)
        elif self._is_open and not (self.is_waiting or self.exchange.is_catching_up):
            self._following.follow()
            if self._settler.is_idle and not self._awaiting_dice:
                self._cursor.save_if_due()

    def take_news(self) -> bool:
        """Whether the page should be painted again. However fast messages come, this is true only so often."""
        now, shown = self._ui.seconds(), self._what_screens_show()
        self._has_news |= shown != self._shown
        self._shown = shown
        if not self._has_news:
            return False
        if now < self._painted_at + BETWEEN_PAINTS:
            self._wake_by(self._painted_at + BETWEEN_PAINTS)
            return False
        self._has_news, self._painted_at = False, now
        return True

    def _what_screens_show(self) -> list[object]:
        return [
            self.state,
            self.relays_up,
            self.presence.people(),
            self.exchange.is_catching_up,
            self.exchange.has_newer_peers,
            len(self.archive.contradictions),
            self.feed.overdue(),
            self._library.version,
        ]

    def shut_out_the_old_invite(self) -> None:
        self.exchange.say(MessageKind.CLOSES, edition=self.membership.invite.edition + 1)

    def close(self) -> None:
        self._witnessing.finish_if_due(at_once=True)
        self._library.store.ledger.listener = None
        self._settler.listeners.remove(self._on_settled)
        for name in _BACKGROUND:
            self._ui.jobs.cancel(name)
        if self.relays_up:
            self.exchange.say(MessageKind.GONE)
        self.wire.disconnect()

    def _on_batch(self, batch: SignedBatch) -> None:
        self._witnessing.answer(batch)
        filling = [fact for fact in batch.facts if fact.get("fills")]
        rows = [FactRow(id="", about=[], place="", text=json.dumps(fact)) for fact in filling]
        payloads = (fact.payload for fact in facts_in(rows, self._library.records.find_rules))
        self._say_what_is_full([payload for payload in payloads if isinstance(payload, Marked)])

    def _on_settled(self, settled: RollSettled) -> None:
        if settled.entry.roll.context.campaign == self.membership.campaign:
            self._say_what_is_full(settled.marks)

    def _say_what_is_full(self, marks: list[Marked]) -> None:
        """Announce the tracks that these marks filled, but for a hidden one, as the screen may be shared."""
        ui, library = self._ui, self._library
        for mark in filter(library.public.shows, marks):
            said = tracks.is_full(library.name(mark.entity), mark.track)
            if mark.fills and said not in ui.toast.text:
                ui.add_to_toast(said)
                ui.effects.announce(said)

    def _queue_roll(self, row: FactRow, data: Data) -> None:
        """Queue a received fact's roll for settling. A player's phone settles only its own and the running scene's."""
        library, campaign_id = self._library, self.membership.campaign
        roll_id, roll = next(filter(None, map(roll_in, row["about"])), ""), data.get("roll")
        if not roll_id or (isinstance(roll, dict) and not (roll.get("foe") or roll.get("holds"))):
            return
        if self.membership.is_master and data.get("kind") in ("rolled", "threw"):
            self._awaiting_dice[roll_id] = None
        is_in_the_scene = heading(self._current.table.scene) in row["about"]
        is_ours = self.membership.is_master or library.memberships.has_rolled(roll_id, campaign_id)
        if is_ours or is_in_the_scene or library.entities.is_expecting(roll_id):
            self._settler.queue_received(roll_id)

    def _consider(self, row: FactRow, data: Data, *, is_fresh: bool = True) -> None:
        if data.get("kind") not in (BATCHES, CONTRADICTION):
            self.feed.consider(row, data, is_fresh=is_fresh)
            self._outbox.consider(row, data, is_fresh=is_fresh)
            if SENDER in data:
                self._queue_roll(row, data)
                self._witnessing.consider(data)
        elif data.get("table") == self.membership.campaign:
            self.archive.consider(data)
            if person_in(row["about"][0].removeprefix("in:")) == self.membership.person:
                self._outbox.consider_own_batches(data)

    def _open(self) -> Task[None]:
        database = self._library.store.database
        unsaved = list(database.unsaved.rows.values())
        with suppress(StorageError):  # Then all that this device lacks comes from the others.
            position = yield from self._cursor.resume()
            while True:
                rows, position = yield from database.rows_after(position)
                yield from self._go_through(rows)
                if len(rows) < PAGE:
                    break
        yield from self._go_through(unsaved)
        self._began_at = self._ui.seconds()
        try:
            yield from self.wire.connect()
        except CounterpoolError:
            self._is_broken = True
        else:
            self._is_open = True

    def _go_through(self, rows: list[FactRow]) -> Task[None]:
        for row in rows:
            with suppress(CounterpoolError):
                fields = Fields(data_in(row), None)
                read_stamp(fields)
                self._consider(row, fields.data, is_fresh=False)
            yield None

    def _send(self) -> Task[None]:
        try:
            yield from self._outbox.send()
        except CounterpoolError:
            self._is_open, self._is_broken = False, True
        if self._outbox.has_unannounced:
            self._outbox.has_unannounced = False
            self.exchange.heartbeat_soon()

    def _read_feed(self) -> Task[None]:
        with suppress(StorageError):
            has_more = yield from self.feed.read()
            self._has_news |= has_more

    def _set_alarm(self) -> None:
        due = [self._ui.seconds() + TICK]
        if self.relays_up:
            due.append(self.exchange.next_heartbeat)
        if wait := self._witnessing.wait:
            due.append(wait.until)
        self._wake_by(min(due))

    def _wake_by(self, moment: float) -> None:
        if not self._alarm_at or moment < self._alarm_at:
            self._alarm_at = moment
            self.wire.wake_in(max(0.01, moment - self._ui.seconds()))


def session_of(current: CurrentTable, connection: LiveConnection) -> Session | None:
    """The session, if it is for the campaign that is being played."""
    live, membership = connection.session, current.membership
    if isinstance(live, Session) and membership and membership.campaign == live.membership.campaign:
        return live
    return None
