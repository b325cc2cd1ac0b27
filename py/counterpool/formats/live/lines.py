"""The format of a live table's messages, once the bridge has opened them.

A message is sections of signed lines, each a key, a signature and a body of JSON.

The bridge has checked the signature of each section's last line. A batch names the hash of the line before it, so
that one check vouches for the whole section.
"""

import json
from hashlib import sha256
from itertools import pairwise
from typing import NamedTuple

from counterpool.formats.witnessing import Pledge, WitnessAnswer, steps_in
from counterpool.play.campaign.membership import KEY_LENGTH, PERSON_LENGTH, SIGNATURE_LENGTH
from counterpool.validation import checks
from counterpool.validation.checks import MAX_CLOCK
from counterpool.validation.errors import CounterpoolError
from counterpool.validation.fields import Data, Fields
from counterpool.validation.identifiers import hex_of

FORMAT = 2
RUN_LENGTH = 12
HASH_LENGTH = 24
BATCHES_IN_A_PAGE = 32  # batches of one author that are stored, compared and sent together
MAX_FACTS = 2000  # in a batch
MAX_STEPS = 48  # pledges and answers in a batch
MAX_BYTES = 250_000  # of a message
MAX_BATCH_BYTES = 230_000  # which leaves room to pass it on
USUAL_BYTES = 48_000
MAX_SECTIONS = 16


class SignedLine(NamedTuple):
    """One signed line of a message. Its `author` is one run of the app, for which its `person` vouches."""

    text: str
    person: str
    author: str
    fields: Fields

    @property
    def public_key(self) -> str:
        return self.text[:KEY_LENGTH]

    @property
    def is_outdated(self) -> bool:
        return int(self.fields.data["format"]) != FORMAT


class SignedBatch(NamedTuple):
    """Facts, pledges and answers that an author signed together. `id` is its hash, and `previous` the one before."""

    line: SignedLine
    number: int
    id: str
    previous: str
    facts: tuple[Data, ...]
    steps: tuple[Pledge | WitnessAnswer, ...]

    @property
    def page(self) -> str:
        return page_of(self.line.author, self.number)

    def follows(self, other: "SignedBatch") -> bool:
        return (self.line.public_key, self.previous) == (other.line.public_key, other.id)


def author_id(person: str, run: str) -> str:
    return f"{person}-{run}"


def page_of(author: str, number: int) -> str:
    return f"{author}:{number // BATCHES_IN_A_PAGE}"


def hash_of(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:HASH_LENGTH]


def compact(data: object) -> str:
    return json.dumps(data, separators=(",", ":"))


def sections_in(message: str) -> list[list[str]]:
    return [section.split("\n") for section in message.split("\n\n")]


def read_line(text: str, campaign_id: str) -> SignedLine:
    try:
        key, signature, body = text.split(" ", 2)
        fields = Fields(json.loads(body), None)
    except (ValueError, RecursionError):
        raise CounterpoolError("This is not a line of a live table.") from None
    checks.version(fields.data.get("format"), "this message", FORMAT)
    if fields.data.get("table") != campaign_id or not text.isascii():
        raise CounterpoolError("This is not a line of this table.")
    hex_of(SIGNATURE_LENGTH)(signature)
    person = hex_of(KEY_LENGTH)(key)[:PERSON_LENGTH]
    return SignedLine(text, person, author_id(person, fields.read("run", hex_of(RUN_LENGTH))), fields)


def is_a_batch(line: SignedLine) -> bool:
    return "number" in line.fields


def batch_in(line: SignedLine) -> SignedBatch:
    """Read a batch. It must be written in the one way that lets every phone put it together again from its facts."""
    fields = line.fields
    facts = fields.each("facts", MAX_FACTS, lambda fact: Fields(fact, None).data)
    steps: tuple[Pledge | WitnessAnswer, ...] = (*steps_in(fields.data, Pledge), *steps_in(fields.data, WitnessAnswer))
    if len(line.text) > MAX_BATCH_BYTES or len(steps) > MAX_STEPS or line.text.split(" ", 2)[2] != compact(fields.data):
        raise CounterpoolError("This batch could not be passed on.")
    number, previous = fields.whole("number", 1, MAX_CLOCK), str(fields.data.get("previous", ""))
    return SignedBatch(line, number, hash_of(line.text), previous[:HASH_LENGTH], facts, steps)


def read_batches(section: list[str], campaign_id: str) -> list[SignedBatch]:
    """Read a section's batches, checking that they form one chain of hashes."""
    batches = [batch_in(read_line(text, campaign_id)) for text in section]
    if not all(later.follows(earlier) for earlier, later in pairwise(batches)):
        raise CounterpoolError("These batches do not follow one another.")
    return batches


def write_body(campaign_id: str, run: str, content: Data) -> str:
    return compact({"format": FORMAT, "table": campaign_id, "run": run, **content})
