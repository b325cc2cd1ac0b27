"""The one way in for another device's facts, whether they came in a reply, a ruling or a live message."""

from counterpool.app.runtime.parts import Part
from counterpool.app.services.incoming import IncomingService
from counterpool.app.storage.library import Library
from counterpool.formats.facts import act_in, write_fact
from counterpool.play.campaign.permissions import Permissions
from counterpool.play.facts.fact import Fact, Payload, Rolled
from counterpool.validation.errors import CounterpoolError
from counterpool.validation.fields import Data


class Receiver(Part):
    def __init__(self, library: Library, incoming: IncomingService) -> None:
        self._library = library
        self._incoming = incoming

    def receive(self, data: Data, sender: Permissions, fact: Fact | None = None, *, replaces: bool = False) -> None:
        """Store a fact, if its sender may do what it says."""
        if not sender.allows(act_in(data)):
            raise CounterpoolError("Its sender may not do this.")
        self._incoming.store(data, fact, replaces=replaces)

    def receive_from_link(self, payload: Payload, sender: Permissions, fact_id: str = "") -> Fact:
        """Receive something that a link carried, as a fact of this device's."""
        fact = self._incoming.stamp(payload, fact_id)
        if isinstance(payload, Rolled):
            self._library.records.keep_rules(payload.roll.setup.rules)
        self.receive(write_fact(fact), sender, fact)
        return fact
