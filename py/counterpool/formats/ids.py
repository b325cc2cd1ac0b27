"""Ids for what users make."""

import binascii
import json
import os

SHORT_ID = 10  # the length of a campaign's, a scene's or an opponent's, which a reply's short link must hold


def new_id(length: int = 16) -> str:
    return os.urandom(length // 2).hex()


def id_of(data: object) -> str:
    """An id that depends only on the content."""
    text = json.dumps(data, sort_keys=True).encode()
    return f"{binascii.crc32(text):08x}{binascii.crc32(text[::-1]):08x}"
