"""How a signed batch is stored: each of its facts once, as a fact, and beside them its signature.

The batch's own row has its body with the id of a row in place of each fact. A fact that was never taken stays in the
body. The first live protocol stored whole lines, as facts of the kind `letters`, and those are still read.
"""

import binascii
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from counterpool.formats.facts import BATCH, REFUSED, RIVAL, SENDER, FactRow, data_in, signer_of
from counterpool.formats.live import lines
from counterpool.formats.live.lines import SignedBatch
from counterpool.formats.witnessing import UNCOUNTED
from counterpool.play.campaign.membership import KEY_LENGTH, SIGNATURE_LENGTH
from counterpool.play.campaign.permissions import witness_heading
from counterpool.play.facts.fact import is_entity_id
from counterpool.validation.checks import MAX_CLOCK
from counterpool.validation.errors import CounterpoolError
from counterpool.validation.fields import Data, Fields, filled

LETTERS = "letters"
_DAMAGE = (CounterpoolError, ValueError, TypeError, KeyError, AttributeError)


class HeldBatch(NamedTuple):
    """What a stored row says of a batch, without its facts being read."""

    page: str
    number: int
    id: str
    public_key: str
    fact_ids: list[str]
    entities: list[str]  # that it was the first to be about
    invite_pass: str = ""
    has_refusals: bool = False


def page_heading(page: str) -> str:
    return f"in:{page}"


def write_batch(batch: SignedBatch, facts: Sequence[str | Data], entities: list[str], *, steps_count: bool) -> Data:
    key, signature, _ = batch.line.text.split(" ", 2)
    body = batch.line.fields.data
    witnessed = dict.fromkeys(witness_heading(step.roll) for step in batch.steps)
    return {
        "id": batch.id,
        "author": "-",
        "number": 0,
        "clock": max((step.clock for step in batch.steps if steps_count), default=0),
        "about": [page_heading(batch.page), *witnessed],
        "kind": BATCH,
        "signed": binascii.b2a_base64(bytes.fromhex(key + signature), newline=False).decode(),
        "body": body | filled({"facts": list(facts)}),
        **filled({"things": entities, UNCOUNTED: not steps_count}),
    }


def held_in(data: Data, campaign_id: str) -> Iterator[HeldBatch]:
    """Yield a campaign's batches that a stored fact holds. Damage hides only the batch that it is in."""
    for batch in _letters_in(data, campaign_id):
        fact_ids = [str(fact.get("id")) for fact in batch.facts]
        yield HeldBatch(batch.page, batch.number, batch.id, batch.line.public_key, fact_ids, _entities_in(batch))
    with suppress(*_DAMAGE):
        if data.get("kind") == BATCH and (body := data["body"])["table"] == campaign_id:
            facts, number = body.get("facts", []), Fields(body, None).whole("number", 1, MAX_CLOCK)
            yield HeldBatch(
                page=lines.page_of(lines.author_id(signer_of(data), body["run"]), number),
                number=number,
                id=data["id"],
                public_key=_key_and_signature(data)[0],
                fact_ids=[fact for fact in facts if isinstance(fact, str)],
                entities=list(map(str, data.get("things", []))),
                invite_pass=str(body.get("pass", "")),
                has_refusals=UNCOUNTED in data or not all(isinstance(fact, str) for fact in facts),
            )


def batches_in(data: Data, rows: Mapping[str, FactRow], campaign_id: str) -> Iterator[SignedBatch]:
    """Yield the batches that a stored fact holds, as they were signed. `rows` are the facts that it names."""
    yield from _letters_in(data, campaign_id)
    with suppress(*_DAMAGE):
        if data.get("kind") == BATCH:
            body = data["body"]
            facts = [as_sent(data_in(rows[each])) if isinstance(each, str) else each for each in body.get("facts", [])]
            text = " ".join([*_key_and_signature(data), lines.compact(body | filled({"facts": facts}))])
            yield lines.batch_in(lines.read_line(text, campaign_id))


def as_stored(sent: Data, sender: str, *, is_a_players: bool) -> Data:
    """A received fact in its stored form. `sender` is empty for one of this person's own.

    Another player's fact gets an id of theirs, so that it can neither displace nor retract anyone else's.
    """
    is_reserved = sent.get("kind") in (BATCH, LETTERS, REFUSED) or SENDER in sent or RIVAL in sent
    ids = _keys_of_fact_ids(sent)
    if is_reserved or not all(isinstance(sent.get(key), str) for key in ids) or ":" in sent["id"]:
        raise CounterpoolError("No phone sends such a fact.")
    if not sender:
        return sent
    return sent | {key: f"{sender}:{sent[key]}" for key in ids if is_a_players} | {SENDER: sender}


def as_sent(stored: object) -> Data:
    """A stored fact as it was signed."""
    data = Fields(stored, None).data
    if data.get("kind") == REFUSED:
        return as_sent(data.get("was"))
    sent = {key: value for key, value in data.items() if key not in (SENDER, RIVAL)}
    prefix = f"{data.get(SENDER)}:"
    if not str(data.get("id")).startswith(prefix):
        return sent
    ids = _keys_of_fact_ids(sent)
    return sent | {key: str(sent.get(key)).removeprefix(prefix) for key in ids}


def as_anothers(stored: Data, signed_by: Mapping[str, str]) -> Data:
    """A row from a player's own phone as another phone would hold it. `signed_by` has the person, by fact."""
    with suppress(*_DAMAGE):
        if stored["id"] in signed_by and SENDER not in stored:
            return as_stored(stored, signed_by[stored["id"]], is_a_players=True)
        if signed_by and stored["kind"] == BATCH:
            facts = stored["body"]["facts"]
            ids = [
                f"{signed_by[each]}:{each}" if isinstance(each, str) and each in signed_by else each for each in facts
            ]
            return stored | {"body": stored["body"] | {"facts": ids}}
    return stored


def as_refused(stored: Data) -> Data:
    """What is stored in place of a fact that has ceased to count. It has no effect, and can be turned back."""
    stamp = {"id": stored["id"], "author": "-", "number": 0, "clock": 0, "about": stored["about"]}
    return stamp | {"kind": REFUSED, "was": stored, SENDER: ""} | filled({RIVAL: stored.get(RIVAL)})


def _keys_of_fact_ids(fact: Data) -> tuple[str, ...]:
    return ("id", "fact") if fact.get("kind") == "retracted" else ("id",)


def _key_and_signature(data: Data) -> tuple[str, str]:
    signed = binascii.a2b_base64(data["signed"]).hex()
    if len(signed) != KEY_LENGTH + SIGNATURE_LENGTH or not signed.startswith(signer_of(data)):
        raise ValueError(signed)
    return signed[:KEY_LENGTH], signed[KEY_LENGTH:]


def _letters_in(data: Data, campaign_id: str) -> Iterator[SignedBatch]:
    """Yield the lines of a `letters` fact. Each is vouched for by the one after it, and the last by the fact's id."""
    if data.get("kind") != LETTERS or data.get("table") != campaign_id or not isinstance(data.get("lines"), list):
        return
    vouched_for = {str(data.get("id")).rpartition("-")[2][: lines.HASH_LENGTH]}
    for text in reversed(data["lines"]):
        with suppress(*_DAMAGE):
            batch = lines.batch_in(lines.read_line(text, campaign_id))
            vouched_for.add(batch.previous)
            if batch.id in vouched_for:
                yield batch


def _entities_in(batch: SignedBatch) -> list[str]:
    subjects = (str(fact["about"][0]) for fact in batch.facts if isinstance(fact.get("about"), list) and fact["about"])
    return list(filter(is_entity_id, subjects))
