"""One tab's connection to a live table, which ties the other parts of syncing together."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from enum import Enum, auto
from functools import partial

from counterpool.app.runtime.jobs import Task
from counterpool.app.runtime.parts import Parts
from counterpool.app.runtime.ui import Ui
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.services.live_connection import LiveConnection
from counterpool.app.services.members import MemberService
from counterpool.app.services.settler import Settler
from counterpool.app.storage.database import StorageError
from counterpool.app.storage.library import Library
from counterpool.app.sync.admission import Admission
from counterpool.app.sync.archive import Archive
from counterpool.app.sync.cursor import SyncCursor
from counterpool.app.sync.exchange import Exchange, MessageKind
from counterpool.app.sync.feed import Feed
from counterpool.app.sync.following import Following
from counterpool.app.sync.full_tracks import FullTracks
from counterpool.app.sync.hidden_dice import HiddenDice
from counterpool.app.sync.host import Host
from counterpool.app.sync.intake import Intake
from counterpool.app.sync.new_invites import NewInvites
from counterpool.app.sync.outbox import Outbox
from counterpool.app.sync.presence import Presence
from counterpool.app.sync.rejudging import Rejudging
from counterpool.app.sync.repair import Repair
from counterpool.app.sync.row_router import RowRouter
from counterpool.app.sync.suspect_rolls import SuspectRolls
from counterpool.app.sync.wire import Wire
from counterpool.app.sync.witnessing import Witnessing
from counterpool.formats.entities import LIVE_SETTINGS, PLAYER
from counterpool.formats.live.lines import SignedBatch
from counterpool.play.campaign.membership import Membership
from counterpool.play.facts.fact import roll_in
from counterpool.play.table.throwing import Intent, SecondIntent
from counterpool.play.table.witness import ThrowSource
from counterpool.validation.errors import CounterpoolError
from counterpool.validation.fields import Data
from counterpool.words.members import SHUT_OUT

TICK = 2.0  # seconds
CONNECTING = 6.0  # after which the table is said to be offline, though it keeps trying
BETWEEN_PAINTS = 0.25
RESTART_AFTER = 5.0
_JOBS = ("open", "invite", "read", "send", "answer", "feed", "dice", "rejudge", "suspects", "check", "repair")


class ConnectionState(Enum):
    CONNECTING = auto()
    LIVE = auto()
    OFFLINE = auto()
    BROKEN = auto()
    NO_STORAGE = auto()


class Session:
    """Makes the parts of syncing, and runs their background jobs."""

    def __init__(
        self,
        ui: Ui,
        library: Library,
        settler: Settler,
        member_service: MemberService,
        parts: Parts,
        membership: Membership,
    ) -> None:
        self._ui = ui
        self._library = library
        self._settler = settler
        self._member_service = member_service
        self._parts = parts
        self.membership = membership
        self.relays_up = 0
        own = Parts({Membership: membership}, outer=parts)
        self.wire = own.add(Wire, effects=ui.effects)
        self.archive = own.add(Archive, database=library.store.database, campaign_id=membership.campaign)
        self.presence = own.add(Presence, seconds=ui.seconds)
        own.add(Admission)
        own.add(Intake)
        self._rejudging = own.add(Rejudging)
        self.outbox = own.add(Outbox)
        self.feed = own.add(Feed)
        self._suspect_rolls = own.add(SuspectRolls)
        self._witnessing = own.add(Witnessing)
        self._router = own.add(RowRouter)
        self._repair = own.add(Repair)
        self._cursor = own.add(SyncCursor)
        self._following = own.add(Following)
        self._full_tracks = own.add(FullTracks)
        self._new_invites = own.add(NewInvites)
        self.exchange = own.add(Exchange, on_batch=self._on_batch)
        self._host = own.add(Host) if membership.is_master else None
        self._epoch = library.store.database.epoch
        self._is_open = self._is_broken = self._has_news = self._was_catching_up = False
        self._began_at = ui.seconds()
        self._alarm_at = self._painted_at = 0.0
        self._restart_at: float | None = None  # after storage has failed
        self._shown: object = None
        self._listed_at = -1  # version of the ledger
        self.outbox.shared()
        library.store.ledger.listener = self._router.consider
        library.store.ledger.can_put_off = self._can_put_off
        settler.listeners.append(self._full_tracks.on_settled)
        ui.jobs.begin("live-open", self._guarded(self._open))

    @property
    def state(self) -> ConnectionState:
        if self._is_broken:
            return ConnectionState.BROKEN
        if self._restart_at is not None:
            return ConnectionState.NO_STORAGE
        if self.relays_up:
            return ConnectionState.LIVE
        is_still_connecting = self._ui.seconds() < self._began_at + CONNECTING
        return ConnectionState.CONNECTING if is_still_connecting else ConnectionState.OFFLINE

    @property
    def is_waiting(self) -> bool:
        return self._witnessing.wait is not None

    @property
    def is_sending(self) -> bool:
        """Whether something is about to go to the others."""
        has_something = self.outbox.is_due or self._is_running("send")
        return self._is_open and self.relays_up > 0 and has_something

    def matches(self, membership: Membership | None) -> bool:
        """Whether this session is still valid for a membership. A new invite or trouble with storage invalidates it."""
        if membership is None or self._is_overtaken or self._epoch != self._library.store.database.epoch:
            return False
        if self._restart_at is not None and self._ui.seconds() > self._restart_at:
            return False
        return (membership.invite.secret, membership.key) == (self.membership.invite.secret, self.membership.key)

    @property
    def _is_overtaken(self) -> bool:
        """Whether the game master has asked for a new invite since connecting. The next session makes it."""
        return self._is_open and self._host is not None and self._host.owes_an_invite

    def witness(self, intents: Sequence[Intent | SecondIntent], then: Callable[[Sequence[ThrowSource]], None]) -> None:
        self._witnessing.ask(intents, then)

    def hear(self, news: Data) -> None:
        if news.get("run") != self.wire.run:
            return
        if "message" in news:
            if news.get("earlier") or self._new_invites.is_a_notice(news["message"]):
                self._new_invites.deliver(news["message"], news.get("earlier", ""))
            else:
                self.exchange.deliver(news["message"])
        elif "relays" in news:
            if news["relays"] > self.relays_up:
                self.exchange.heartbeat_soon()
                self._new_invites.announce()
            elif not news["relays"]:
                self.presence.clear()
            self.relays_up = news["relays"]
        elif "stopped" in news:
            self._is_open, self._is_broken, self.relays_up = False, True, 0
            self.presence.clear()
        else:
            self._alarm_at = 0.0

    def keep_going(self) -> None:
        exchange = self.exchange
        self._run("open", self._open, is_due=False, can_wait=False)
        is_open = self._is_open and not self._is_overtaken
        if is_open:
            self._run("invite", self._new_invites.read, is_due=self._new_invites.has_unread, can_wait=False)
            self._run("read", exchange.read, is_due=exchange.has_unread)
        self._witnessing.finish_if_due()
        if is_open:
            self._keep_jobs_going()
        if is_open and self.relays_up:
            exchange.speak_if_due()
        if self._was_catching_up and not self.is_catching_up:
            self._library.store.ledger.refold_what_was_put_off()
            self._rejudging.look_at_refusals_again()
        self._was_catching_up = self.is_catching_up
        self._set_alarm()

    def _keep_jobs_going(self) -> None:
        exchange, store, repair = self.exchange, self._library.store, self._repair
        is_whole = not store.catch_up.is_behind and all(map(roll_in, store.ledger.stale))
        can_send = is_whole and not self._is_running("repair")
        self._run("send", self._send, is_due=can_send and self.outbox.is_due, can_wait=False)
        self._run("answer", exchange.answer, is_due=exchange.has_requests)
        self._run("feed", self._read_feed, is_due=self.feed.has_unread and not exchange.has_unread, can_wait=False)
        is_idle = is_whole and not self.is_catching_up
        self._run("dice", self._throw_hidden_dice, is_due=is_idle and bool(self._router.awaiting_dice))
        self._run("rejudge", self._rejudging.run, is_due=is_idle and bool(self._rejudging.due))
        self._run("suspects", self._suspect_rolls.run, is_due=is_idle and self._suspect_rolls.is_due)
        self._run("check", repair.check_some, is_due=is_idle and repair.is_due_to_check)
        is_lost_for_good = repair.has_waited_for_a_copy()
        self._run("repair", repair.sign_again, is_due=is_lost_for_good and is_idle and not self._is_running("send"))

    def _run(self, name: str, job: Callable[[], Task[None]], *, is_due: bool, can_wait: bool = True) -> None:
        self._ui.jobs.keep_going(f"live-{name}", partial(self._guarded, job), is_due=is_due, can_wait=can_wait)

    def _is_running(self, name: str) -> bool:
        return self._ui.jobs.in_background(f"live-{name}") is not None

    def _can_put_off(self, entity_id: str) -> bool:
        """Whether an entity can be folded again later. Those that decide whose facts count cannot."""
        kind = self._library.world.entities[entity_id].kind if entity_id in self._library.world.entities else ""
        return self.exchange.fetcher.is_catching_up and kind not in (LIVE_SETTINGS.name, PLAYER.name)

    @property
    def is_catching_up(self) -> bool:
        return self.exchange.fetcher.is_catching_up or self._is_running("open")

    def _throw_hidden_dice(self) -> Task[None]:
        return self._parts.get(HiddenDice).throw_for_all(self._router.awaiting_dice, self.membership)

    def react(self) -> None:
        if self.exchange.is_refused or self._new_invites.is_left_out:
            self.exchange.is_refused = self._new_invites.is_left_out = self._is_open = False
            self._member_service.be_shut_out(self.membership)
            self._ui.say(SHUT_OUT)
            self.wire.wake_in(0)
        elif self._is_open and not (self.is_waiting or self.is_catching_up or self._library.store.ledger.put_off):
            self._update_member_list()
            self._rejudging.look()
            self._following.follow()
            is_busy = any(map(self._is_running, _JOBS)) or self._rejudging.due
            if self._settler.is_idle and not (self._router.awaiting_dice or is_busy):
                self._cursor.save_if_due()

    def _update_member_list(self) -> None:
        if self._listed_at != self._library.version:
            with suppress(CounterpoolError):
                self._member_service.report_device(self.membership)
                if self._host:
                    self._host.update_member_list()
            self._listed_at = self._library.version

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
            self.exchange.fetcher.is_catching_up,
            self.exchange.has_newer_peers,
            self.exchange.is_behind,
            self.exchange.lacks_damaged,
            set(self.exchange.outdated),
            len(self.archive.contradicting),
            self.feed.overdue(),
            self._library.version,
        ]

    def close(self) -> None:
        self._witnessing.finish_if_due(at_once=True)
        ledger = self._library.store.ledger
        ledger.listener, ledger.can_put_off = None, lambda entity_id: False
        ledger.refold_what_was_put_off()
        self._settler.listeners.remove(self._full_tracks.on_settled)
        for name in _JOBS:
            self._ui.jobs.cancel(f"live-{name}")
        if self.relays_up:
            self.exchange.say(MessageKind.GONE)
        self.wire.disconnect()

    def _on_batch(self, batch: SignedBatch, is_new: bool) -> None:
        self._witnessing.answer(batch)
        if is_new:
            self._full_tracks.on_batch(batch)

    def _guarded(self, job: Callable[[], Task[None]]) -> Task[None]:
        """Run a job. If storage fails it, this session knows too little to go on, and is soon replaced."""
        try:
            yield from job()
        except StorageError:
            self._is_open, self._restart_at = False, self._ui.seconds() + RESTART_AFTER
        except CounterpoolError:
            self._is_open, self._is_broken = False, True

    def _open(self) -> Task[None]:
        library = self._library
        yield from self._router.go_through_storage((yield from self._cursor.resume()))
        while library.store.is_behind:
            yield None
        if self._host:
            yield from self._host.prepare()
        if self.matches(library.memberships.at(self.membership.campaign)):
            self._began_at = self._ui.seconds()
            is_awaited = bool(self._member_service.unheard(self.membership))
            yield from self.wire.connect(self.membership.earlier_relays if is_awaited else ())
            self._is_open = True

    def _send(self) -> Task[None]:
        yield from self.outbox.send()
        if self.outbox.has_unannounced:
            self.outbox.has_unannounced = False
            self.exchange.heartbeat_soon()

    def _read_feed(self) -> Task[None]:
        has_more = yield from self.feed.read()
        self._has_news |= has_more

    def _set_alarm(self) -> None:
        due = [self._ui.seconds() + TICK]
        if self.relays_up and self._is_open:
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
