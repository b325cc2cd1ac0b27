"""The protocol between phones: heartbeats, asking for missing batches, and sending those that others lack.

Besides batches, phones send notes, each with a digest of its sender's batches. Whoever sees a digest that differs
asks that sender, and so any message may be lost, repeated or late.
"""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from enum import StrEnum

from counterpool.app.runtime.jobs import Task
from counterpool.app.runtime.parts import Parts
from counterpool.app.runtime.ui import Ui
from counterpool.app.sync.archive import Archive
from counterpool.app.sync.intake import Intake, IntakeResult
from counterpool.app.sync.presence import MOST_PEERS, Presence
from counterpool.app.sync.wire import Wire
from counterpool.formats.live import lines
from counterpool.formats.live.lines import SignedBatch, SignedLine
from counterpool.play.campaign.membership import Membership
from counterpool.validation.checks import MAX_CLOCK
from counterpool.validation.errors import CounterpoolError, NewerVersionError
from counterpool.validation.fields import Data, Fields

HEARTBEAT = 8.0  # seconds between notes that say only that we are here
SOONEST_HEARTBEAT = 0.08
PATIENCE = 4.0  # for an answer, before another phone is asked
MOST_UNREAD = 200
MESSAGES_IN_AN_ANSWER = 8
HEADS_IN_A_NOTE = 1000
_SHORT_HASH = 8
_LAST_AUTHOR = "~"  # sorts after any


class MessageKind(StrEnum):
    HERE = "here"
    GONE = "gone"
    WANTS = "wants"
    SENDS = "sends"
    ACCUSES = "accuses"
    CLOSES = "closes"


class Exchange:
    """Sends and reads the protocol's messages. `on_batch` is called for each new batch straight from its author."""

    def __init__(
        self,
        ui: Ui,
        parts: Parts,
        membership: Membership,
        wire: Wire,
        archive: Archive,
        presence: Presence,
        on_batch: Callable[[SignedBatch], None],
    ) -> None:
        self._ui = ui
        self.is_shut_out = False
        self.has_newer_peers = False  # whose messages this version cannot read
        self.is_catching_up = False
        self._membership = membership
        self._wire = wire
        self._archive = archive
        self._presence = presence
        self._on_batch = on_batch
        self._intake = parts.call(Intake, membership=membership, archive=archive)
        self._unread: deque[str] = deque(maxlen=MOST_UNREAD)
        self._wants: dict[str, list[Fields]] = {}  # by who asked
        self._count = 0
        self._said_at = self._asked_at = -HEARTBEAT
        self._owes_a_heartbeat = False
        self._asked = ""
        self._digest_when_asked = 0
        self._accusing: set[str] = set()  # people whose contradiction has been sent to the table

    @property
    def has_unread(self) -> bool:
        return bool(self._unread)

    @property
    def has_requests(self) -> bool:
        return bool(self._wants)

    def deliver(self, message: str) -> None:
        self._unread.append(message)

    def say(self, says: MessageKind, enclosed: Sequence[str] = (), **details: object) -> None:
        self._count += 1
        self._said_at, self._owes_a_heartbeat = self._ui.seconds(), False
        hears = [author[-lines.RUN_LENGTH :] for author in self._presence.recently_heard()]
        note = {"says": says, "count": self._count, "digest": f"{self._archive.digest:x}", "hears": hears}
        self._wire.send(note | details, enclosed)

    def heartbeat_soon(self) -> None:
        self._owes_a_heartbeat = True

    @property
    def next_heartbeat(self) -> float:
        return self._said_at + (SOONEST_HEARTBEAT if self._owes_a_heartbeat else HEARTBEAT)

    def send_heartbeat_if_due(self) -> None:
        now = self._ui.seconds()
        if self._asked and now > self._asked_at + PATIENCE:
            self._asked, self.is_catching_up = "", False
        differing = [author for author, peer in self._presence.present().items() if peer.differs]
        if differing and not self._asked and not self._unread:
            self._ask(differing[0])
        for person in self._archive.contradictions.keys() - self._accusing:
            self._accusing.add(person)
            self.say(MessageKind.ACCUSES, self._archive.contradictions[person])
        if now >= self.next_heartbeat:
            self.say(MessageKind.HERE)

    def _ask(self, author: str) -> None:
        """Ask a peer for missing batches, by listing how many we have from each author. That may take several notes."""
        self._asked, self._asked_at, self._digest_when_asked = author, self._ui.seconds(), self._archive.digest
        self._presence.present()[author].differs = False
        heads = sorted(self._archive.heads.items())
        for start in range(0, len(heads) or 1, HEADS_IN_A_NOTE):
            end = start + HEADS_IN_A_NOTE
            span = [heads[start][0] if start else "", heads[end][0] if end < len(heads) else _LAST_AUTHOR]
            has = {key: [head.number, head.hash[:_SHORT_HASH]] for key, head in heads[start:end]}
            self.say(MessageKind.WANTS, to=author, span=span, has=has)

    def read(self) -> Task[None]:
        while self._unread:
            try:
                yield from self._read_one(lines.sections_in(self._unread.popleft()))
            except NewerVersionError:
                self.has_newer_peers = True
            except CounterpoolError:
                continue

    def _read_one(self, sections: list[list[str]]) -> Task[None]:
        campaign_id = self._membership.campaign
        opening = lines.read_line(sections[0][-1], campaign_id)
        if lines.is_a_batch(opening):
            yield from self._read_batch(lines.batch_in(opening))
            return
        if opening.author == self._wire.author or not self._handle_note(opening):
            return
        enclosed = [lines.read_batches(section, campaign_id) for section in sections[1:]]
        if opening.fields.data["says"] == MessageKind.ACCUSES:
            self._check_accusation([section[-1] for section in enclosed])
            return
        for batches in enclosed:
            yield from self._intake.take(batches)
        self._compare(opening)

    def _read_batch(self, batch: SignedBatch) -> Task[None]:
        taken = yield from self._intake.take([batch])
        if taken is IntakeResult.NEW:
            self._on_batch(batch)
        elif taken is IntakeResult.EARLY and (peer := self._presence.peer(batch.author)):
            peer.differs = True

    def _handle_note(self, note: SignedLine) -> bool:
        """Act on the note that opens a message, and return whether the rest of the message is worth reading."""
        fields, presence = note.fields, self._presence
        says = fields.text("says")
        if presence.is_replayed(note.author, fields.whole("count", 1, MAX_CLOCK)):
            return False
        if says == MessageKind.CLOSES and note.person == self._membership.invite.master:
            self.is_shut_out |= fields.whole("edition", 1, MAX_CLOCK) > self._membership.invite.edition
        if says in (MessageKind.GONE, MessageKind.CLOSES):
            presence.part(note.author)
            return False
        hears_us = self._wire.run in fields.each("hears", MOST_PEERS, str)
        was_present = note.author in presence.present()
        presence.heard(note.author, hears_us=hears_us)
        if not (hears_us and was_present):
            self.heartbeat_soon()
        if hears_us and not was_present:
            self._accusing.clear()
        if hears_us and says == MessageKind.WANTS and fields.data.get("to") == self._wire.author:
            self._wants[note.author] = [*self._wants.get(note.author, [])[-MOST_PEERS:], fields]
        return True

    def _compare(self, note: SignedLine) -> None:
        said, peer = note.fields.data, self._presence.peer(note.author)
        if peer is None:
            return
        differs = said.get("digest") != f"{self._archive.digest:x}"
        if said["says"] != MessageKind.SENDS:
            peer.differs = differs
        elif note.author == self._asked and said.get("to") == self._wire.author:
            has_gained = self._archive.digest != self._digest_when_asked
            self._asked_at, self.is_catching_up = self._ui.seconds(), differs and has_gained
            if said.get("last"):
                self._asked, peer.differs = "", self.is_catching_up

    def _check_accusation(self, batches: list[SignedBatch]) -> None:
        if len(batches) == 2 and batches[0].contradicts(batches[1]):
            self._accusing.add(batches[0].line.person)
            self._archive.keep_contradiction(*batches)

    def answer(self) -> Task[None]:
        while self._wants:
            author = next(iter(self._wants))
            requests = self._wants.pop(author)
            with suppress(CounterpoolError):
                messages = yield from self._pack_missing(dict(pair for each in requests for pair in self._gaps(each)))
                for number, sections in enumerate(messages, 1):
                    self.say(MessageKind.SENDS, sections, to=author, last=number == len(messages))

    def _gaps(self, request: Fields) -> Iterator[tuple[str, int]]:
        """Yield each author of whom we have more batches than the asker, or other ones, with the first to send."""
        has: Data = request.table("has", "").data
        low, high = (*request.each("span", 2, str), "", "")[:2]
        for author, head in self._archive.heads.items():
            match has.get(author, [0, ""]):
                case [int(number), short] if low <= author < high and 0 <= number <= head.number:
                    if number < head.number:
                        yield author, number + 1
                    elif short != head.hash[:_SHORT_HASH]:
                        yield author, number

    def _pack_missing(self, gaps: dict[str, int]) -> Task[list[list[str]]]:
        """Pack the missing batches into messages. The game master's go first, as the others may depend on them."""
        packing = _Packing()
        for author in sorted(gaps, key=lambda author: lines.person_in(author) != self._membership.invite.master):
            number = gaps[author]
            while number <= self._archive.head(author).number:
                found = yield from self._archive.lines_from(author, number)
                if not all(packing.add(author, text) for text in found):
                    return packing.messages()
                if not found:
                    break
                number += len(found)
        return packing.messages()


class _Packing:
    def __init__(self) -> None:
        self._messages: list[dict[str, list[str]]] = [{}]  # lines, by author
        self._size = 0

    def add(self, author: str, text: str) -> bool:
        """Add a line to the messages, and return whether there was room."""
        sections = self._messages[-1]
        has_no_place = author not in sections and len(sections) >= lines.MAX_SECTIONS - 1
        if sections and (has_no_place or self._size + len(text) > lines.USUAL_BYTES):
            if len(self._messages) >= MESSAGES_IN_AN_ANSWER:
                return False
            self._messages.append({})
            self._size = 0
        self._messages[-1].setdefault(author, []).append(text)
        self._size += len(text)
        return True

    def messages(self) -> list[list[str]]:
        return [["\n".join(texts) for texts in sections.values()] for sections in self._messages]
