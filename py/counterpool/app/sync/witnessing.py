"""Having this phone's throws witnessed, and witnessing those of others."""

from collections.abc import Callable, Sequence
from random import Random
from typing import NamedTuple

from counterpool.app.runtime.ui import Ui
from counterpool.app.services.incoming import IncomingService
from counterpool.app.sync.presence import Presence
from counterpool.app.sync.wire import Wire
from counterpool.formats.facts import SENDER
from counterpool.formats.ids import new_id
from counterpool.formats.live import pledges
from counterpool.formats.live.lines import SignedBatch, person_in
from counterpool.play.campaign.membership import Membership
from counterpool.play.campaign.permissions import witness_heading, witnessed_in
from counterpool.play.table.throwing import Intent, SecondIntent
from counterpool.play.table.witness import Derived, promise_of
from counterpool.rules.rolling import RandomSource
from counterpool.validation.errors import CounterpoolError
from counterpool.validation.fields import Data
from counterpool.validation.identifiers import hex_of

PATIENCE = 0.9  # seconds, which leaves time to roll within one
NUMBER_LENGTH = 32


class PledgedRoll(NamedTuple):
    roll: str
    seed: str


class WitnessWait(NamedTuple):
    witness: str
    until: float
    pledged: dict[str, PledgedRoll]  # by promise
    answers: dict[str, str]  # by promise
    then: Callable[[Sequence[RandomSource]], None]


class Witnessing:
    def __init__(
        self,
        ui: Ui,
        incoming_service: IncomingService,
        rng: Random,
        membership: Membership,
        wire: Wire,
        presence: Presence,
    ) -> None:
        self._ui = ui
        self._incoming_service = incoming_service
        self._rng = rng
        self.wait: WitnessWait | None = None
        self._membership = membership
        self._wire = wire
        self._presence = presence

    def ask(self, intents: Sequence[Intent | SecondIntent], then: Callable[[Sequence[RandomSource]], None]) -> None:
        witness = self._presence.witness_for(self._membership.person, self._membership.invite.master)
        if not witness:
            then([self._rng] * len(intents))
            return
        pledged = {}
        for intent in intents:
            seed = self._number()
            pledged[promise_of(seed)] = PledgedRoll(intent.roll.id, seed)
            self._file(intent.roll.id, pledges.write_pledge(intent, promise_of(seed), witness))
        self.wait = WitnessWait(witness, self._ui.seconds() + PATIENCE, pledged, {}, then)

    def consider(self, data: Data) -> None:
        wait, promise = self.wait, str(data.get("promise"))
        if wait and promise in wait.pledged and data.get(SENDER) == person_in(wait.witness):
            try:
                wait.answers.setdefault(promise, hex_of(NUMBER_LENGTH)(data.get("answer")))
            except CounterpoolError:
                return

    def finish_if_due(self, *, at_once: bool = False) -> None:
        """Throw the dice: from both numbers or, if the witness has not answered, from this phone's own source."""
        if (wait := self.wait) is None:
            return
        is_answered = len(wait.answers) == len(wait.pledged)
        if not (is_answered or at_once or self._ui.seconds() >= wait.until):
            return
        self.wait = None
        if not is_answered and (peer := self._presence.peer(wait.witness)):
            peer.is_slow = True
        chances: list[RandomSource] = []
        for promise, (roll_id, seed) in wait.pledged.items():
            chances.append(Derived(seed, wait.answers[promise]) if is_answered else self._rng)
            if is_answered:
                self._file(roll_id, pledges.write_seed(promise, seed))
        try:
            wait.then(chances)
        except CounterpoolError as error:
            self._ui.error = str(error)

    def answer(self, batch: SignedBatch) -> None:
        for fact in batch.facts:
            is_for_us = fact.get("kind") == pledges.PLEDGED and fact.get("witness") == self._wire.author
            if is_for_us and (roll_id := witnessed_in(fact["about"][0])):
                self._file(roll_id, pledges.write_answer(str(fact.get("promise"))[:64], self._number()))

    def _number(self) -> str:
        return new_id(NUMBER_LENGTH)

    def _file(self, roll_id: str, data: Data) -> None:
        self._incoming_service.record_protocol_fact(
            [witness_heading(roll_id)], data | {"table": self._membership.campaign}
        )
