"""The format of a live table's messages, once the bridge has opened them.

A message is sections of signed lines, each a key, a signature and a body of JSON.

The bridge has checked the signature of each section's last line. A batch names the hash of the line before it, so
that one check vouches for the whole section.
"""

import json
from hashlib import sha256
from typing import NamedTuple

from counterpool.play.campaign.membership import PERSON_LENGTH
from counterpool.validation import checks
from counterpool.validation.checks import MAX_CLOCK
from counterpool.validation.errors import CounterpoolError
from counterpool.validation.fields import Data, Fields
from counterpool.validation.identifiers import hex_of

FORMAT = 2
RUN_LENGTH = 12
HASH_LENGTH = 32
MAX_FACTS = 2000  # in a batch
MAX_BYTES = 250_000  # of a message
USUAL_BYTES = 48_000
MAX_SECTIONS = 16


class SignedLine(NamedTuple):
    """One signed line of a message. Its `author` is one run of the app, for which its `person` vouches."""

    text: str
    person: str
    author: str
    fields: Fields


class SignedBatch(NamedTuple):
    """A group of facts that an author signed together. Each author's batches are numbered from 1, with no gaps."""

    line: SignedLine
    number: int
    hash: str
    previous: str
    facts: tuple[Data, ...]

    @property
    def author(self) -> str:
        return self.line.author

    def contradicts(self, other: "SignedBatch") -> bool:
        """Whether the two batches prove that their author signed two different batches with the same number."""
        earlier, later = sorted((self, other), key=lambda batch: batch.number)
        if earlier.author != later.author or later.number > earlier.number + 1:
            return False
        return earlier.hash != (later.hash if later.number == earlier.number else later.previous)


def author_id(person: str, run: str) -> str:
    return f"{person}-{run}"


def person_in(author: str) -> str:
    return author[:PERSON_LENGTH]


def sections_in(message: str) -> list[list[str]]:
    return [section.split("\n") for section in message.split("\n\n")]


def read_line(text: str, campaign_id: str) -> SignedLine:
    try:
        key, _, body = text.split(" ", 2)
        fields = Fields(json.loads(body), None)
    except (ValueError, RecursionError):
        raise CounterpoolError("This is not a line of a live table.") from None
    checks.version(fields.data.get("format"), "this message", FORMAT)
    if fields.data.get("table") != campaign_id or not text.isascii():
        raise CounterpoolError("This is not a line of this table.")
    person = hex_of(PERSON_LENGTH)(key[:PERSON_LENGTH])
    return SignedLine(text, person, author_id(person, fields.read("run", hex_of(RUN_LENGTH))), fields)


def is_a_batch(line: SignedLine) -> bool:
    return "number" in line.fields


def batch_in(line: SignedLine) -> SignedBatch:
    fields = line.fields
    facts = fields.each("facts", MAX_FACTS, lambda fact: Fields(fact, None).data)
    line_hash = sha256(line.text.encode()).hexdigest()[:HASH_LENGTH]
    number, previous = fields.whole("number", 1, MAX_CLOCK), str(fields.data.get("previous", ""))
    return SignedBatch(line, number, line_hash, previous, facts)


def read_batches(section: list[str], campaign_id: str) -> list[SignedBatch]:
    """Read a section's batches, checking that they form one chain of hashes."""
    batches = [batch_in(read_line(text, campaign_id)) for text in section]
    for batch, following in zip(batches, batches[1:], strict=False):  # noqa: RUF007 (It reads as the rule does.)
        if (following.author, following.number, following.previous) != (batch.author, batch.number + 1, batch.hash):
            raise CounterpoolError("These batches do not follow one another.")
    return batches


def write_body(campaign_id: str, run: str, content: Data) -> str:
    return json.dumps({"format": FORMAT, "table": campaign_id, "run": run, **content}, separators=(",", ":"))
