"""Reading throws that were witnessed under the first live protocol, as facts: `pledged`, `answered` and `shown`."""

from collections.abc import Iterator
from hashlib import sha256

from counterpool.play.campaign.membership import person_in
from counterpool.play.table.witness import AnsweredPledge, Seed
from counterpool.validation.fields import Data


def old_pledges(facts: list[Data]) -> Iterator[AnsweredPledge]:
    """Yield the pledges that were answered.

    A roller who gave up waiting left no word of it then, so a throw that was made without its seed counts as late.
    """
    seeds = {_promise_of(seed): Seed(seed) for seed in (_word(fact, "seed") for fact in _of_kind("shown", facts))}
    throws = len(_of_kind("rolled", facts) + [fact for fact in _of_kind("threw", facts) if fact.get("by")])
    for pledge in _of_kind("pledged", facts):
        witness, promise = person_in(str(pledge.get("witness"))), str(pledge.get("promise"))
        theirs = (fact for fact in _of_kind("answered", facts) if fact.get("sender", witness) == witness)
        if answers := tuple(_word(fact, "answer") for fact in theirs if fact.get("promise") == promise):
            after = _intent(pledge).get("after")
            after = after if isinstance(after, int) and after > 0 else 0
            late = Seed("", is_late=True) if after < throws else None
            yield AnsweredPledge(witness, after, answers, seeds.get(promise, late))


def old_attempt(facts: list[Data]) -> str:
    """Who set out to roll, and for what."""
    intents = map(_intent, _of_kind("pledged", facts))
    attempts = (" · ".join(str(intent[key]) for key in ("who", "name") if intent.get(key)) for intent in intents)
    return max(attempts, default="")[:250]


def _of_kind(kind: str, facts: list[Data]) -> list[Data]:
    return [fact for fact in facts if fact.get("kind") == kind]


def _intent(pledge: Data) -> Data:
    return intent if isinstance(intent := pledge.get("intent"), dict) else {}


def _promise_of(seed: str) -> str:
    return sha256(f"counterpool seed {seed}".encode()).hexdigest()


def _word(fact: Data, key: str) -> str:
    return ascii(fact.get(key))[1:-1]
