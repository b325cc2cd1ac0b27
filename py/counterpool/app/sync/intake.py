"""Taking in signed batches. Each is held, and each of its facts is stored if it counts, whatever the others do.

Judging a batch again gives the same result as if it had only now come. So when the list of members changes, phones
that received the same batches in different orders still end the same.
"""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from counterpool.app.runtime.jobs import Task
from counterpool.app.services.incoming import IncomingService
from counterpool.app.storage.library import Library
from counterpool.app.sync.admission import Admission, hash_of_fact
from counterpool.app.sync.archive import Archive
from counterpool.app.sync.receive import Receiver
from counterpool.formats.facts import REFUSED, RIVAL, SENDER, FactRow, data_in, read_stamp, row_of
from counterpool.formats.live.lines import SignedBatch, compact
from counterpool.formats.live.stored_batches import as_refused, as_sent, as_stored, write_batch
from counterpool.formats.records import RULES, read_record
from counterpool.formats.rules import is_rules_id
from counterpool.formats.witnessing import UNCOUNTED
from counterpool.play.campaign.membership import Membership
from counterpool.play.campaign.permissions import Permissions, live_settings_id
from counterpool.play.facts.fact import Fact, is_entity_id
from counterpool.validation.errors import CounterpoolError, NewerVersionError
from counterpool.validation.fields import Data, Fields


class Received(NamedTuple):
    """A fact in the form that it would be stored in."""

    data: Data
    stamp: Fact


class Slot(NamedTuple):
    """Where a fact belongs in storage. `found` is its row's data, if it is there, refused or not."""

    stored: Data
    row_id: str
    found: Data | None
    is_taken: bool  # by that, or by something damaged


class Intake:
    def __init__(
        self,
        library: Library,
        incoming: IncomingService,
        receiver: Receiver,
        membership: Membership,
        archive: Archive,
        admission: Admission,
    ) -> None:
        self.is_storing = False  # While it is set, each new row has just been judged, and needs no second look.
        self.with_refusals: set[str] = set()  # pages
        self._library = library
        self._incoming = incoming
        self._receiver = receiver
        self._membership = membership
        self._archive = archive
        self._admission = admission

    def take(self, batches: Sequence[SignedBatch]) -> Task[None]:
        """Judge and store those of these batches that are new here."""
        new = {batch.id: batch for batch in batches if not self._archive.index.has(batch.page, batch.id)}
        yield from self.judge(list(new.values()))

    def judge(self, batches: Sequence[SignedBatch]) -> Task[None]:
        """Bring storage in line with what now counts of these batches."""
        archive = self._archive
        stored = [[self._as_stored(sent, batch.line.person) for sent in batch.facts] for batch in batches]
        received = [each.data for facts in stored for each in facts if each]
        ids = [data["id"] for data in received]
        known = (batch for batch in batches if archive.index.has(batch.page, batch.id) or batch.id in archive.lost)
        rows = yield from self._library.store.database.rows_with_ids([*ids, *(batch.id for batch in known)])
        rivals = [_as_rival(data) for data in received if data["id"] in rows]
        rows |= yield from self._library.store.database.rows_with_ids(row_of(data)["id"] for data in rivals)
        for batch, facts in zip(batches, stored, strict=True):
            while self._is_unsure_of_the_members():
                yield None
            self.is_storing = True
            try:
                self._judge_one(batch, facts, rows)
            finally:
                self.is_storing = False
            yield None

    def _is_unsure_of_the_members(self) -> bool:
        store = self._library.store
        return store.catch_up.is_behind or live_settings_id(self._membership.campaign) in store.ledger.stale

    def _judge_one(self, batch: SignedBatch, facts: list[Received | None], rows: dict[str, FactRow]) -> None:
        """Store a batch with its facts. They go in one write, so neither is ever here without the other."""
        archive, person = self._archive, batch.line.person
        archive.passes.add(str(batch.line.fields.data.get("pass", "")))
        self._keep_rules(batch)
        sender, is_mending = self._admission.permissions(person), batch.id in archive.lost
        kept: list[str | Data] = []
        new_entities = []
        for sent, received in zip(batch.facts, facts, strict=True):
            if received is None:
                kept.append(sent)
                continue
            slot = _slot_for(received.data, rows, is_mending=is_mending)
            if counts := self._admission.allows(sent, sender, batch.id):
                self._count(slot, received.stamp, sender, rows)
                if is_entity_id(subject := sent["about"][0]) and subject not in archive.entities:
                    archive.entities[subject] = person
                    new_entities.append(subject)
                if sent.get("thing") == "player":  # It may say which characters they brought.
                    sender = self._admission.permissions(person)
            else:
                self._refuse(slot, person, rows)
                if self._admission.is_from_after_a_take_back(sent, sender):
                    self._library.store.ledger.advance_to(sent["clock"])  # Giving it again must come later still.
                self.with_refusals.add(batch.page)
            kept.append(slot.row_id if counts or slot.found else sent)
        steps_count = self._admission.allows_steps(batch, sender)
        if not steps_count:
            self.with_refusals.add(batch.page)
        self._keep_signature(batch, write_batch(batch, kept, new_entities, steps_count=steps_count), rows)

    def _keep_signature(self, batch: SignedBatch, data: Data, rows: dict[str, FactRow]) -> None:
        before = data_in(rows[batch.id]) if batch.id in rows else None
        if not self._archive.index.has(batch.page, batch.id):
            self._incoming.store(data, replaces=batch.id in rows)
        elif isinstance(before, dict) and before.get(UNCOUNTED) != data.get(UNCOUNTED):
            self._incoming.store(data | {"things": before.get("things", [])}, replaces=True)

    def _count(self, slot: Slot, stamp: Fact, sender: Permissions, rows: dict[str, FactRow]) -> None:
        if slot.found is None or slot.found.get("kind") == REFUSED:
            self._receiver.receive(slot.stored, sender, stamp, replaces=slot.is_taken)
            rows[slot.row_id] = row_of(slot.stored)

    def _refuse(self, slot: Slot, person: str, rows: dict[str, FactRow]) -> None:
        """Take away a fact's effect, if it had been taken from this person."""
        found = slot.found
        if found and found.get("kind") != REFUSED and found.get(SENDER, self._membership.person) == person:
            self._incoming.store(as_refused(found), replaces=True)
            rows[slot.row_id] = row_of(as_refused(found))

    def _as_stored(self, sent: Data, person: str) -> Received | None:
        """A fact as it would be stored, or None if it can never count."""
        sender = "" if person == self._membership.person else person
        with suppress(CounterpoolError):
            stored = as_stored(sent, sender, is_a_players=person != self._membership.invite.master)
            return Received(stored, read_stamp(Fields(stored, None)))
        return None

    def _keep_rules(self, batch: SignedBatch) -> None:
        """Store the rules that came with a batch. Those that only a newer version can read are kept for it."""
        device_records, rules = self._library.records, batch.line.fields.data.get("rules")
        for record_id, record in rules.items() if isinstance(rules, dict) else ():
            if not device_records.holds(record_id) and _are_the_rules(record_id, record):
                device_records.write(record_id, record)


def _slot_for(stored: Data, rows: dict[str, FactRow], *, is_mending: bool) -> Slot:
    """Find a fact's row. If a different fact has its id, it is stored beside that, as a rival."""
    if stored["id"] not in rows:
        return Slot(stored, stored["id"], None, is_taken=False)
    rival = _as_rival(stored)
    rival_id = row_of(rival)["id"]
    if rival_id in rows:
        return Slot(rival, rival_id, _if_the_same(rows[rival_id], stored), is_taken=True)
    found = _if_the_same(rows[stored["id"]], stored)
    if found or is_mending or not isinstance(data_in(rows[stored["id"]]), dict):
        return Slot(stored, stored["id"], found, is_taken=True)
    return Slot(rival, rival_id, None, is_taken=False)


def _as_rival(stored: Data) -> Data:
    return stored | {RIVAL: hash_of_fact(as_sent(stored))}


def _if_the_same(row: FactRow, stored: Data) -> Data | None:
    with suppress(CounterpoolError):
        if isinstance(data := data_in(row), dict) and compact(as_sent(data)) == compact(as_sent(stored)):
            return data
    return None


def _are_the_rules(record_id: str, record: object) -> bool:
    """Whether a record holds the rules that its id names."""
    try:
        data = Fields(record, None).data
        is_named_so = (data.get("id"), data.get("kind")) == (record_id, RULES.name)
        return is_named_so and is_rules_id(record_id, read_record(record))
    except NewerVersionError:
        return record_id.startswith(RULES.key(""))
    except CounterpoolError:
        return False
