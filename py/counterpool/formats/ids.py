"""Ids for what users make."""

import binascii
import json
import os
import re

from counterpool.validation.errors import CounterpoolError, quote

MAX_CLOCK = 10**12


def new_id(length: int = 16) -> str:
    return os.urandom(length // 2).hex()


def id_of(data: object) -> str:
    """An id that depends only on the content."""
    text = json.dumps(data, sort_keys=True).encode()
    return f"{binascii.crc32(text):08x}{binascii.crc32(text[::-1]):08x}"


def check_id(value: object) -> str:
    if isinstance(value, str) and re.fullmatch(r"[a-z0-9:-]{1,80}", value):
        return value
    raise CounterpoolError(f"{quote(value)} is not an id.")


def check_own_id(value: object) -> str:
    """One that nothing is given by its kind, as a game or a note is."""
    if ":" in check_id(value):
        raise CounterpoolError(f"{quote(value)} is not an id.")
    return str(value)
