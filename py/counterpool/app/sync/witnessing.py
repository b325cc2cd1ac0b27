"""Having this phone's throws witnessed, and witnessing those of others."""

from collections import deque
from collections.abc import Callable, Sequence
from functools import partial
from random import Random
from typing import NamedTuple

from counterpool.app.runtime.ui import Ui
from counterpool.app.storage.library import Library
from counterpool.app.sync.admission import Admission
from counterpool.app.sync.outbox import Outbox
from counterpool.app.sync.presence import Presence
from counterpool.app.sync.wire import Wire
from counterpool.formats.facts import signer_of
from counterpool.formats.live.lines import SignedBatch
from counterpool.formats.witnessing import MAX_ATTEMPT, Pledge, WitnessAnswer, counted_steps, promise_for
from counterpool.play.campaign.membership import Membership, person_in
from counterpool.play.table.throwing import Intent, SecondIntent
from counterpool.play.table.witness import Derived, Seed, ThrowSource, answer_to, seed_for
from counterpool.validation.errors import CounterpoolError
from counterpool.validation.fields import Data

PATIENCE = 0.9  # seconds on a quick link, which leaves time to roll within one
TRIPS_WAITED = 2  # on a slower one
ANSWERS_REMEMBERED = 200


class WitnessWait(NamedTuple):
    witness: str
    asked_at: float
    until: float
    seeds: dict[str, str]  # by promise
    answers: dict[str, str]  # by promise
    then: Callable[[Sequence[ThrowSource]], None]


class Witnessing:
    def __init__(
        self,
        ui: Ui,
        library: Library,
        rng: Random,
        membership: Membership,
        wire: Wire,
        admission: Admission,
        outbox: Outbox,
        presence: Presence,
    ) -> None:
        self.wait: WitnessWait | None = None
        self._latest: WitnessWait | None = None  # whose answer, even a late one, shows how slow the link is
        self._answered: deque[str] = deque(maxlen=ANSWERS_REMEMBERED)  # batches
        self._ui = ui
        self._library = library
        self._rng = rng
        self._membership = membership
        self._wire = wire
        self._admission = admission
        self._outbox = outbox
        self._presence = presence

    def ask(self, intents: Sequence[Intent | SecondIntent], then: Callable[[Sequence[ThrowSource]], None]) -> None:
        membership, now = self._membership, self._ui.seconds()
        may_witness = partial(self._library.memberships.may_witness, membership.person)
        witness = self._presence.choose_witness(may_witness, membership.invite.master)
        if (peer := self._presence.peer(witness)) is None:
            then([ThrowSource(self._rng)] * len(intents))
            return
        seeds = {}
        for intent in intents:
            roll, seed = intent.roll, seed_for(membership.key, intent.roll)
            promise = promise_for(intent, seed)
            seeds[promise] = seed
            attempt = " · ".join(filter(None, [roll.setup.who, roll.setup.name]))[:MAX_ATTEMPT].strip()
            self._outbox.add_step(Pledge(roll.id, promise, self._library.clock, witness, len(roll.throws), attempt))
        patience = max(PATIENCE, PATIENCE / 2 + TRIPS_WAITED * peer.round_trip)
        self.wait = self._latest = WitnessWait(witness, now, now + patience, seeds, {}, then)

    def consider(self, stored_batch: Data) -> None:
        wait = self._latest
        if wait is None or signer_of(stored_batch) != person_in(wait.witness):
            return
        for answer in counted_steps(stored_batch, WitnessAnswer):
            if answer.promise in wait.seeds:
                if not wait.answers and (peer := self._presence.peer(wait.witness)):
                    peer.trips.append(self._ui.seconds() - wait.asked_at)
                wait.answers.setdefault(answer.promise, answer.number)

    def finish_if_due(self, *, at_once: bool = False) -> None:
        """Throw the dice: from both numbers or, if the witness has not answered, from this phone's own source."""
        if (wait := self.wait) is None:
            return
        is_answered = len(wait.answers) == len(wait.seeds)
        if not (is_answered or at_once or self._ui.seconds() >= wait.until):
            return
        self.wait = None
        if is_answered:
            chances = [
                ThrowSource(Derived(seed, wait.answers[promise]), Seed(seed)) for promise, seed in wait.seeds.items()
            ]
        else:
            chances = [ThrowSource(self._rng, Seed(seed, is_late=True)) for seed in wait.seeds.values()]
            if peer := self._presence.peer(wait.witness):
                peer.is_slow = True
        try:
            wait.then(chances)
        except CounterpoolError as error:
            self._ui.error = str(error)

    def answer(self, batch: SignedBatch) -> None:
        """Answer the pledges to this tab in a batch that is now held here, and that every phone will count."""
        pledges = [step for step in batch.steps if isinstance(step, Pledge) and step.witness == self._wire.author]
        if batch.id in self._answered:
            return
        if pledges and self._admission.allows_steps(batch, self._admission.permissions(batch.line.person)):
            self._answered.append(batch.id)
            for pledge in pledges:
                number = answer_to(self._membership.key, pledge.roll, pledge.promise)
                self._outbox.add_step(WitnessAnswer(pledge.roll, pledge.promise, self._library.clock + 1, number))
