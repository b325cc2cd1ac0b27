"""How a throw's witnessing is stored: the pledge and its answer in signed batches, and the seed with the dice."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Annotated, NamedTuple, TypeVar

from counterpool.formats.facts import BATCH, FactRow, FindRules, data_in, facts_in, signer_of, write_payload
from counterpool.formats.legacy.witnessing import old_attempt, old_pledges
from counterpool.play.campaign.log_entry import fold_entry
from counterpool.play.campaign.membership import maker_of, person_in
from counterpool.play.facts.fact import Fact, Rolled, Threw
from counterpool.play.table.roll import MAX_THROWS, Roll
from counterpool.play.table.throwing import Intent, SecondIntent
from counterpool.play.table.witness import (
    NUMBER_LENGTH,
    SUSPECT_KINDS,
    AnsweredPledge,
    Derived,
    Seed,
    Trust,
    promise_of,
    trust_in,
)
from counterpool.validation import checks, schema
from counterpool.validation.aliases import Clock, OwnId
from counterpool.validation.errors import CounterpoolError
from counterpool.validation.fields import Data
from counterpool.validation.identifiers import hex_of
from counterpool.validation.schema import Medium

MAX_ATTEMPT = 60  # characters
_RollId = Annotated[OwnId, checks.up_to(72)]  # short enough for its heading to be an id too
_Number = Annotated[str, hex_of(NUMBER_LENGTH)]


class Pledge(NamedTuple):
    """A request to witness a throw. Its `witness` is one author, and `attempt` says who rolls for what."""

    roll: _RollId
    promise: _Number
    clock: Clock
    witness: OwnId
    after: Annotated[int, checks.between(0, MAX_THROWS)] = 0  # so many earlier throws
    attempt: Annotated[str, checks.up_to(MAX_ATTEMPT)] = ""


class WitnessAnswer(NamedTuple):
    roll: _RollId
    promise: _Number
    clock: Clock
    number: _Number


Step = TypeVar("Step", Pledge, WitnessAnswer)
MayWitness = Callable[[str, str], bool]  # from a roller and a witness
STEP_KEYS = {Pledge: "pledges", WitnessAnswer: "answers"}  # in a batch's body
UNCOUNTED = "uncounted"  # the key that marks a stored batch whose steps do not count


class Witnessed(NamedTuple):
    trust: Trust
    witnesses: list[str]  # none if no pledge was answered
    attempt: str

    @property
    def is_suspect(self) -> bool:
        return bool(self.witnesses) and self.trust in SUSPECT_KINDS


def counted_steps(stored_batch: Data, kind: type[Step]) -> Iterator[Step]:
    """Yield the steps of a stored batch, if they count. Witnesses and the log both read them here, so they agree."""
    if not stored_batch.get(UNCOUNTED) and isinstance(body := stored_batch.get("body"), dict):
        yield from steps_in(body, kind)


def steps_in(body: Data, kind: type[Step]) -> Iterator[Step]:
    """Yield the pledges or the answers in a batch's body."""
    steps = body.get(STEP_KEYS[kind])
    for step in steps if isinstance(steps, list) else ():
        with suppress(CounterpoolError):
            yield schema.read(kind, step, Medium.FACT)


def write_steps(steps: Sequence[Pledge | WitnessAnswer]) -> Data:
    return {
        key: [schema.write(step, Medium.FACT) for step in steps if isinstance(step, kind)]
        for kind, key in STEP_KEYS.items()
    }


def promise_for(intent: Intent | SecondIntent, seed: str) -> str:
    """The promise of a throw that has yet to be made. Any faces will do for writing out its terms."""
    made = intent.thrown({}, Derived("", ""))
    payload = Rolled(made) if isinstance(intent, Intent) else Threw(made.id, made.throws[-1])
    return promise_of(seed, _terms_in(write_payload(payload)))


def _terms_in(fact: Data) -> str:
    """All that a fact says of its throw, but for the faces and what follows from them."""
    if fact["kind"] != "rolled":
        return json.dumps([fact.get("by"), fact.get("again")], sort_keys=True)
    roll = {key: value for key, value in fact["roll"].items() if key not in ("throws", "outcome")}
    return json.dumps([fact["rules"], roll, sorted(fact["roll"]["throws"][0]["faces"])], sort_keys=True)


def read_witnessing(roll_id: str, rows: Iterable[FactRow], find_rules: FindRules, may_witness: MayWitness) -> Witnessed:
    """Work out how far a roll can be trusted, from its own rows and those under its witness heading."""
    stored = [(row, data) for row in rows if isinstance(data := data_in(row), dict)]
    throws = [(row, data) for row, data in stored if data.get("kind") in ("rolled", "threw")]
    read = [(fact, data) for row, data in throws for fact in facts_in([row], find_rules) if _is_the_rollers(fact)]
    entry = fold_entry(fact for fact, _ in read)
    seeds = dict(_seeds_shown(entry.roll, read)) if entry else {}
    everything = [data for _, data in stored]
    batches = [data for data in everything if data.get("kind") == BATCH]
    pledges, answers = _steps_about(roll_id, batches, Pledge), _steps_about(roll_id, batches, WitnessAnswer)
    answered = {}
    for _, pledge in pledges:
        witness = person_in(pledge.witness)
        numbers = tuple(each.number for by, each in answers if (by, each.promise) == (witness, pledge.promise))
        if numbers:
            found = AnsweredPledge(witness, pledge.after, numbers, seeds.get((pledge.promise, pledge.after)))
            answered[pledge.promise, witness, pledge.after] = found
    found_pledges = (*answered.values(), *old_pledges(everything))
    every_pledge = [pledge for pledge in found_pledges if may_witness(maker_of(roll_id), pledge.witness)]
    return Witnessed(
        trust=trust_in(entry.roll if entry else None, every_pledge),
        witnesses=sorted({pledge.witness for pledge in every_pledge}),
        attempt=max((pledge.attempt for _, pledge in pledges), default="") or old_attempt(everything),
    )


def _steps_about(roll_id: str, batches: list[Data], kind: type[Step]) -> list[tuple[str, Step]]:
    """A roll's steps, each with the person who signed it."""
    steps = ((batch, step) for batch in batches for step in counted_steps(batch, kind))
    return [(signer_of(batch), step) for batch, step in steps if step.roll == roll_id]


def _seeds_shown(roll: Roll, read: list[tuple[Fact, Data]]) -> Iterator[tuple[tuple[str, int], Seed]]:
    """Yield the seed of each throw that is part of a roll, by its promise and its place among the throws."""
    for fact, data in read:
        match fact.payload:
            case Rolled(made, Seed() as seed) if replace(made, throws=roll.throws) == roll:
                yield (promise_of(seed.number, _terms_in(data)), 0), seed
            case Threw(_, throw, _, Seed() as seed) if throw in roll.throws:
                yield (promise_of(seed.number, _terms_in(data)), roll.throws.index(throw)), seed


def _is_the_rollers(fact: Fact) -> bool:
    """Whether a fact holds the roller's own dice. A secret roll's other dice are the game master's."""
    payload = fact.payload
    return isinstance(payload, Rolled) or (isinstance(payload, Threw) and payload.throw.by is not None)
