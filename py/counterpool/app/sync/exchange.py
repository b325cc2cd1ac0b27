"""The protocol between phones.

A phone sends each batch that it signs to everyone, once. Besides batches it sends notes, each with a digest of all the
batches that it holds. Whoever sees a digest unlike their own fetches the difference from that phone (`fetching.py` and
`serving_batches.py`). So any message may be lost, repeated or late.
"""

from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from enum import StrEnum
from itertools import islice
from typing import NamedTuple

from counterpool.app.runtime.jobs import Task
from counterpool.app.runtime.ui import Ui
from counterpool.app.sync.admission import Admission
from counterpool.app.sync.archive import Archive
from counterpool.app.sync.fetching import Fetcher
from counterpool.app.sync.intake import Intake
from counterpool.app.sync.presence import MOST_PEERS, Presence
from counterpool.app.sync.serving_batches import MESSAGES_IN_AN_ANSWER, answer_to
from counterpool.app.sync.wire import Wire
from counterpool.formats.live import lines
from counterpool.formats.live.lines import SignedBatch, SignedLine
from counterpool.play.campaign.membership import Membership
from counterpool.validation.checks import MAX_CLOCK
from counterpool.validation.errors import CounterpoolError, NewerVersionError
from counterpool.validation.fields import Fields, filled

HEARTBEAT = 8.0  # seconds between notes that say only that we are here
SOONEST_HEARTBEAT = 0.08
BETWEEN_REFUSALS = 1.0
BEHIND_AFTER = 3.0  # seconds of holding less than another phone
MOST_UNREAD = 200
MOST_LOST = 8  # named in a note


class MessageKind(StrEnum):
    HERE = "here"
    GONE = "gone"
    WANTS = "wants"
    SENDS = "sends"
    REFUSES = "refuses"  # the game master, to someone who has been removed


class Holdings(NamedTuple):
    """What a person's phone last said that it holds, and since when that has been more than this one does."""

    batches: int
    lost: dict[str, object]  # batches that were damaged there, each with its page
    ahead_since: float | None


class Exchange:
    """Sends and reads the protocol's messages.

    `on_batch` is called for each batch straight from its author, with whether it is new here.
    """

    def __init__(
        self,
        ui: Ui,
        membership: Membership,
        wire: Wire,
        archive: Archive,
        admission: Admission,
        intake: Intake,
        presence: Presence,
        on_batch: Callable[[SignedBatch, bool], None],
    ) -> None:
        self.is_refused = False  # by the game master
        self.has_newer_peers = False  # whose messages this version cannot read
        self.outdated: set[str] = set()  # people whose phones cannot read ours
        self.fetcher = Fetcher(ui.seconds, archive.index, presence, membership.invite.master)
        self._ui = ui
        self._membership = membership
        self._wire = wire
        self._archive = archive
        self._admission = admission
        self._intake = intake
        self._presence = presence
        self._on_batch = on_batch
        self._unread: deque[str] = deque(maxlen=MOST_UNREAD)
        self._wants: dict[str, Fields] = {}  # by who asked
        self._holdings: dict[str, Holdings] = {}  # by person
        self._unfinished: dict[str, list[SignedBatch]] = {}
        self._count = 0
        self._said_at = self._refused_at = -HEARTBEAT
        self._owes_a_heartbeat = False
        self._is_reading = False

    @property
    def has_unread(self) -> bool:
        return bool(self._unread)

    @property
    def has_requests(self) -> bool:
        return bool(self._wants)

    @property
    def is_behind(self) -> bool:
        """Whether another phone has, for a while, been known to hold more than this one. It may have left since."""
        late = self._ui.seconds() - BEHIND_AFTER - self._presence.longest_round_trip()
        ahead = (each for each in self._holdings.values() if each.ahead_since is not None and each.ahead_since < late)
        return any(each.batches > self._archive.index.count for each in ahead)

    @property
    def lacks_damaged(self) -> bool:
        """Whether a batch was damaged, here or on another phone, and no good copy has come."""
        lost = (pair for each in self._holdings.values() for pair in each.lost.items())
        return bool(self._archive.lost) or not all(self._archive.index.has(str(page), key) for key, page in lost)

    def deliver(self, message: str) -> None:
        self._unread.append(message)

    def say(self, says: MessageKind, enclosed: Sequence[str] = (), **details: object) -> None:
        self._count += 1
        self._said_at, self._owes_a_heartbeat = self._ui.seconds(), False
        index, lost = self._archive.index, dict(islice(self._archive.lost.items(), MOST_LOST))
        note = {"says": says, "count": self._count, "hears": self._presence.echoes(self._count)}
        state = {"digest": index.digest(), "holds": index.count, "lost": lost, "busy": self.fetcher.is_catching_up}
        self._wire.send(note | filled(state | details), enclosed)

    def heartbeat_soon(self) -> None:
        self._owes_a_heartbeat = True

    @property
    def next_heartbeat(self) -> float:
        return self._said_at + (SOONEST_HEARTBEAT if self._owes_a_heartbeat else HEARTBEAT)

    def speak_if_due(self) -> None:
        was_catching_up = self.fetcher.is_catching_up
        if not (self._unread or self._is_reading) and (request := self.fetcher.next_request()):
            self.say(MessageKind.WANTS, **request)
        if was_catching_up and not self.fetcher.is_catching_up:
            self.heartbeat_soon()
        if self._ui.seconds() >= self.next_heartbeat:
            self.say(MessageKind.HERE)

    def read(self) -> Task[None]:
        """Read the messages that have come. The batches in several notes are taken at once, which spares storage."""
        while self._unread:
            self._is_reading = True
            try:
                notes: list[SignedLine] = []
                enclosed: list[SignedBatch] = []
                while self._unread and len(notes) < MESSAGES_IN_AN_ANSWER:
                    sections = lines.sections_in(self._unread.popleft())
                    if note := (yield from self._read_opening(sections[0][-1])):
                        notes.append(note)
                        enclosed += [batch for section in sections[1:] for batch in self._batches_in(section)]
                    yield None
                yield from self._intake.take(enclosed)
                for note in notes:
                    with suppress(CounterpoolError):
                        self._compare(note)
            finally:
                self._is_reading = False

    def _read_opening(self, text: str) -> Task[SignedLine | None]:
        """Act on a message's first line, and return it if it is a note whose enclosures should be read."""
        try:
            opening = lines.read_line(text, self._membership.campaign)
            if not self._is_worth_reading(opening):
                return None
            if not lines.is_a_batch(opening):
                self._handle_note(opening)
                return opening
            batch = lines.batch_in(opening)
        except CounterpoolError as error:
            self.has_newer_peers |= isinstance(error, NewerVersionError)
            return None
        yield from self._read_batch(batch)
        return None

    def _is_worth_reading(self, opening: SignedLine) -> bool:
        if opening.person in self._admission.settings.removed:
            self._refuse(opening.author)
            return False
        if not opening.is_outdated:
            self.outdated.discard(opening.person)
        elif len(self.outdated) < MOST_PEERS:
            self.outdated.add(opening.person)
        return opening.author != self._wire.author

    def _batches_in(self, section: list[str]) -> list[SignedBatch]:
        """A section's batches. One that cannot be read does not hold up the other sections."""
        with suppress(CounterpoolError):
            return lines.read_batches(section, self._membership.campaign)
        return []

    def _read_batch(self, batch: SignedBatch) -> Task[None]:
        page_before = lines.page_of(batch.line.author, batch.number - 1)
        has_a_gap = batch.previous and not self._archive.index.has(page_before, batch.previous)
        is_new = not self._archive.index.has(batch.page, batch.id)
        yield from self._intake.judge([batch])
        self._on_batch(batch, is_new)
        if has_a_gap and (peer := self._presence.peer(batch.line.author)):
            peer.digest = batch.id  # Whatever it is, it is not ours.

    def _refuse(self, author: str) -> None:
        if self._membership.is_master and self._ui.seconds() > self._refused_at + BETWEEN_REFUSALS:
            self._refused_at = self._ui.seconds()
            self.say(MessageKind.REFUSES, to=author)

    def _handle_note(self, note: SignedLine) -> None:
        fields, presence, invite = note.fields, self._presence, self._membership.invite
        says, count = fields.text("says"), fields.whole("count", 1, MAX_CLOCK)
        if note.is_outdated or presence.is_replayed(note.author, count):
            return
        if says == MessageKind.GONE:
            presence.part(note.author)
            return
        echo, was_present = fields.table("hears", "").data.get(self._wire.run), note.author in presence.present()
        peer = presence.heard(note.author, count, echo)
        if not (peer.hears_us and was_present):
            self.heartbeat_soon()
        if peer.hears_us and says == MessageKind.WANTS and fields.data.get("to") == self._wire.author:
            self._wants[note.author] = fields
        if says == MessageKind.REFUSES and note.person == invite.master:
            self.is_refused |= fields.data.get("to") == self._wire.author

    def _compare(self, note: SignedLine) -> None:
        """Compare what a peer holds with what we do, now that any batches which came with its note are in."""
        said, peer, index = note.fields, self._presence.peer(note.author), self._archive.index
        if said.data.get("says") == MessageKind.SENDS and said.data.get("to") == self._wire.author:
            self.fetcher.on_answer(note.author, said)
        if peer is None or not peer.hears_us or peer.count != said.data.get("count"):
            return
        digest, holds = said.text("digest"), said.whole("holds", 0, MAX_CLOCK) if "holds" in said else 0
        peer.digest, peer.is_fetching = "" if digest == index.digest() else digest, said.flag("busy")
        before = self._holdings.pop(note.person, None)
        was_ahead = before and before.ahead_since is not None and before.batches > index.count
        ahead_since = before.ahead_since if before and was_ahead else self._ui.seconds()
        lost = dict(islice(said.table("lost", "").data.items(), MOST_LOST))
        if len(self._holdings) < MOST_PEERS:
            self._holdings[note.person] = Holdings(holds, lost, ahead_since if holds > index.count else None)

    def answer(self) -> Task[None]:
        while self._wants:
            author = next(iter(self._wants))
            request = self._wants.pop(author)
            with suppress(CounterpoolError):
                number = request.whole("request", 1, MAX_CLOCK)
                messages = yield from answer_to(request, self._archive, self._unfinished)
                for each in messages:
                    details = each.details | {"to": author, "request": number, "last": each is messages[-1]}
                    self.say(MessageKind.SENDS, list(map("\n".join, each.sections)), done=each.done, **details)
