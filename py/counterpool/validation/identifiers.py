"""Checks for ids, keys and addresses."""

import re
import unicodedata
from collections.abc import Callable

from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError, quote

MAX_ID = 40
MAX_ADDRESS = 200
_ADDRESS = r"(?P<scheme>wss?)://(?:[^\s/@]+@)?(?P<host>[\w.-]+|\[[0-9a-f:]+\])(?::(?P<port>\d{1,5}))?(?:[/?][^\s#]*)?"


def check_id(value: object) -> str:
    if isinstance(value, str) and re.fullmatch(r"[a-z0-9:-]{1,80}", value):
        return value
    raise CounterpoolError(f"{quote(value)} is not an id.")


def check_own_id(value: object) -> str:
    """Check for an id without a colon. Colons are reserved for ids that follow from a kind, such as `game:fringe`."""
    if ":" in check_id(value):
        raise CounterpoolError(f"{quote(value)} is not an id.")
    return str(value)


def hex_of(length: int) -> Callable[[object], str]:
    def check(value: object) -> str:
        if isinstance(value, str) and len(value) == length and re.fullmatch("[0-9a-f]+", value):
            return value
        raise CounterpoolError(f"This must be {length} hexadecimal digits.")

    return check


def slug(name: str, fallback: str) -> str:
    """An id made from a name.

    >>> slug("Yes, but…", "outcome"), slug("混沌", "pool")
    ('yes-but', 'pool')
    """
    composed = unicodedata.normalize("NFC", name)
    words = re.sub(r"[^a-z0-9]+", "-", composed.lower().replace("'", "")).lstrip("-0123456789")
    return words[: MAX_ID - 8].strip("-") or fallback


def identifier(value: object) -> str:
    word = checks.text(value, "An id", MAX_ID, required=True).lower()
    if not re.fullmatch(r"[a-z][a-z0-9-]*", word):
        raise CounterpoolError(
            f"{quote(value)} cannot be an id: use letters a–z, digits and hyphens, starting with a letter. "
            f"Did you mean “{slug(word, 'my-id')}”?"
        )
    return word


def check_relay(value: object) -> str:
    typed = checks.text(value, "A relay’s address", MAX_ADDRESS, required=True)
    found = re.fullmatch(_ADDRESS, typed, re.I | re.A)
    if not found or int(found["port"] or 0) >= 2**16:
        raise CounterpoolError(
            f"{quote(typed)} is not a relay’s address. Browsers reach one by WebSocket, as in wss://example.org/mqtt."
        )
    return found["scheme"].lower() + typed[found.end("scheme") :]
