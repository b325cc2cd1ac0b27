"""Storing the facts that syncing brings or needs. `sync/` decides which, and writes through this."""

from counterpool.app.runtime.parts import Part
from counterpool.app.storage.library import Library
from counterpool.app.storage.writer import FactWriter
from counterpool.formats.facts import read_stamp
from counterpool.play.facts.entity import restated
from counterpool.play.facts.fact import Declared, Fact, Payload, Threw
from counterpool.validation.fields import Data, Fields


class IncomingService(Part):
    def __init__(self, library: Library, writer: FactWriter) -> None:
        self._library = library
        self._writer = writer

    def stamp(self, payload: Payload, fact_id: str = "") -> Fact:
        """Make a fact from something that a link carried. It is not stored until it has been received."""
        return self._library.store.ledger.stamp(payload, fact_id)

    def store(self, data: Data, fact: Fact | None = None, *, replaces: bool = False) -> None:
        """Store a fact as it is, perhaps in place of a row that has its id. `fact` is the same, if it has been read."""
        self._writer.accept(data, fact or read_stamp(Fields(data, None)), replaces=replaces)

    def record_protocol_fact(self, headings: list[str], data: Data) -> None:
        """Make one of the live table's own facts, which is only filed under headings."""
        self._writer.record_protocol_fact(headings, data)

    def restate(self, entity_id: str) -> Fact:
        """Record an entity as it now stands, so that it can be shared without its history."""
        return self._writer.record(restated(entity_id, self._library.entities.raw(entity_id), with_rivals=False))

    def answer_roll(self, payload: Declared | Threw) -> None:
        """Record the game master's side of a player's roll."""
        self._writer.record(payload)
