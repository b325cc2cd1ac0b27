"""Accepting signed batches. Each is taken whole, in order, and only if its author may do all that it says."""

from enum import Enum, auto

from counterpool.app.runtime.jobs import Task
from counterpool.app.storage.library import Library
from counterpool.app.sync.archive import Archive, LatestBatch
from counterpool.app.sync.receive import Receiver
from counterpool.formats.facts import SENDER, act_in, read_stamp, write_stamp
from counterpool.formats.live.lines import SignedBatch, read_batches
from counterpool.formats.records import RULES, read_record
from counterpool.formats.rules import is_rules_id
from counterpool.play.campaign.membership import Membership, maker_of
from counterpool.play.campaign.permissions import Permissions
from counterpool.play.facts.fact import Fact, roll_in
from counterpool.validation.errors import CounterpoolError, NewerVersionError
from counterpool.validation.fields import Data, Fields
from counterpool.validation.identifiers import check_id

LONGEST_LEAP = 10**7  # of the logical clock, so that nobody can use it up
MOST_AUTHORS = 20_000


class IntakeResult(Enum):
    NEW = auto()
    KNOWN = auto()
    EARLY = auto()  # batches before it are missing
    REFUSED = auto()  # for now: what would allow it may still come
    CONTRADICTS = auto()


class Intake:
    def __init__(self, library: Library, receiver: Receiver, membership: Membership, archive: Archive) -> None:
        self._library = library
        self._receiver = receiver
        self._membership = membership
        self._archive = archive

    def take(self, batches: list[SignedBatch]) -> Task[IntakeResult]:
        """Check and store some consecutive batches of one author."""
        author, head = batches[0].author, self._archive.head(batches[0].author)
        if batches[0].number > head.number + 1:
            return IntakeResult.EARLY
        if odd := next((batch for batch in batches if _disputes(batch, head)), None):
            yield from self._keep_proof_of_contradiction(odd, head)
            return IntakeResult.CONTRADICTS
        new = [batch for batch in batches if batch.number > head.number]
        if not new:
            return IntakeResult.KNOWN
        if author not in self._archive.heads and len(self._archive.heads) >= MOST_AUTHORS:
            return IntakeResult.REFUSED
        allowed, facts = [], []
        permissions = self._library.memberships.permissions(self._membership, batches[0].line.person)
        for batch in new:
            try:
                facts += [self._as_stored(fact, permissions) for fact in batch.facts]
                self._receiver.check(batch.facts, permissions)
                self._keep_rules(batch)
            except CounterpoolError:
                break
            allowed.append(batch)
            yield None
        if not allowed:
            return IntakeResult.REFUSED
        # The batches and their facts are stored in one write, so neither is ever here without the other.
        self._archive.keep(allowed)
        self._receiver.receive(facts[: sum(len(batch.facts) for batch in allowed)], permissions)
        return IntakeResult.NEW

    def _as_stored(self, data: Data, permissions: Permissions) -> tuple[Data, Fact]:
        """Convert a received fact to its stored form.

        Another player's fact gets an id of theirs here, so that it can neither displace nor retract anyone else's.
        """
        stamp = read_stamp(Fields(data, None))
        act = act_in(data)
        if stamp.clock > self._library.clock + LONGEST_LEAP or ":" in stamp.id:
            raise CounterpoolError("Its author may not do this.")
        if permissions.person == self._membership.person:
            return data | write_stamp(stamp), stamp
        if self._is_private(act.subjects[0]):
            raise CounterpoolError("This is about something that was never at the table.")
        if permissions.person != permissions.master:
            stamp = stamp._replace(id=check_id(f"{permissions.person}:{stamp.id}"))
            if act.kind == "retracted":
                data = data | {"fact": f"{permissions.person}:{data.get('fact')}"}
        return data | write_stamp(stamp) | {SENDER: permissions.person}, stamp

    def _is_private(self, subject: str) -> bool:
        """Whether a subject is an entity outside this table. Someone who knows its id must not reach it from here."""
        if roll_in(subject) or subject in self._archive.entities or not self._library.entities.raw(subject).kind:
            return False
        is_ours = self._library.memberships.live_campaign_of(subject) == self._membership.campaign
        return not is_ours and maker_of(subject) != self._membership.person

    def _keep_rules(self, batch: SignedBatch) -> None:
        """Store the rules that came with a batch. Those that only a newer version can read are kept for it."""
        device_records = self._library.records
        for record_id, record in batch.line.fields.table("rules", "").data.items():
            if record_id in device_records.records or record_id in device_records.unreadable:
                continue
            fields = Fields(record, None)
            is_named_so = (fields.data.get("id"), fields.data.get("kind")) == (record_id, RULES.name)
            try:
                is_genuine = is_named_so and is_rules_id(record_id, read_record(record))
            except NewerVersionError:
                is_genuine = record_id.startswith(RULES.key(""))
            if not is_genuine:
                raise CounterpoolError("These are not the rules that their id names.")
            device_records.write(record_id, fields.data)

    def _keep_proof_of_contradiction(self, odd: SignedBatch, head: LatestBatch) -> Task[None]:
        if odd.line.person not in self._archive.contradictions:
            ours = yield from self._archive.lines_from(odd.author, head.number)
            for batch in read_batches(ours[:1], self._membership.campaign):
                self._archive.keep_contradiction(batch, odd)


def _disputes(batch: SignedBatch, head: LatestBatch) -> bool:
    if batch.number == head.number:
        return batch.hash != head.hash
    return batch.number == head.number + 1 > 1 and batch.previous != head.hash
