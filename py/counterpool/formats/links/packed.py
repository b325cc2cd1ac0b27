"""Packed links: JSON, deflated, checksummed, and spelled in letters and digits that no chat app garbles.

The first character is the format's version. The rest is base 62, eleven characters for each eight bytes,
of a CRC-32 followed by the raw deflate stream.
"""

import json
import string
import zlib

from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError

KEY = "cp.link"
VERSION = 4  # of a link that is JSON throughout. Versions 1 and 2 are read in the same way.
NEWEST = 5  # of any link
GARBLED = "This link is cut short or garbled. Ask for it again, and copy all of it."
_TOO_LARGE = "This is too large for a link, which holds {:,} characters. Send a backup."
MAX_LENGTH = 16_000
MAX_UNPACKED = 100_000

_DIGITS = string.digits + string.ascii_uppercase + string.ascii_lowercase
_WIDTHS = (0, 2, 3, 5, 6, 7, 9, 10, 11)  # characters for a block of 0 to 8 bytes


def pack(data: object) -> str:
    return seal(deflate(data), VERSION)


def unpack(packed: str) -> object:
    return inflate(unseal(packed))


def deflate(data: object, known_words: bytes = b"") -> bytes:
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":")).encode()
    if len(text) > MAX_UNPACKED:
        raise CounterpoolError(_TOO_LARGE.format(MAX_LENGTH))
    deflater = zlib.compressobj(9, wbits=-15, zdict=known_words)
    return deflater.compress(text) + deflater.flush()


def inflate(body: bytes, known_words: bytes = b"") -> object:
    try:
        text = zlib.decompressobj(wbits=-15, zdict=known_words).decompress(body, MAX_UNPACKED + 1)
        if len(text) <= MAX_UNPACKED:
            return json.loads(text)
    except (ValueError, RecursionError, zlib.error):
        raise CounterpoolError(GARBLED) from None
    raise CounterpoolError(f"This link unpacks to more than {MAX_UNPACKED:,} bytes, the limit, so it was not opened.")


def seal(body: bytes, version: int) -> str:
    packed = _DIGITS[version] + _spell(zlib.crc32(body).to_bytes(4) + body)
    if len(packed) > MAX_LENGTH - 500:
        raise CounterpoolError(_TOO_LARGE.format(MAX_LENGTH))
    return packed


def unseal(packed: str) -> bytes:
    packed = packed.replace("-", "")
    if len(packed) < 2 or not (packed.isascii() and packed.isalnum() and packed[0] in "123456789"):
        raise CounterpoolError(GARBLED)
    checks.version(packed[0], "this link", NEWEST)
    try:
        data = _unspell(packed[1:])
    except (ValueError, OverflowError):
        raise CounterpoolError(GARBLED) from None
    if zlib.crc32(data[4:]).to_bytes(4) != data[:4]:
        raise CounterpoolError(GARBLED)
    return data[4:]


def _spell(data: bytes) -> str:
    letters: list[str] = []
    for start in range(0, len(data), 8):
        block = data[start : start + 8]
        number = int.from_bytes(block)
        letters += (_DIGITS[number // 62**place % 62] for place in reversed(range(_WIDTHS[len(block)])))
    return "".join(letters)


def _unspell(letters: str) -> bytes:
    blocks = []
    for start in range(0, len(letters), 11):
        block = letters[start : start + 11]
        number = sum(_DIGITS.index(letter) * 62**place for place, letter in enumerate(reversed(block)))
        blocks.append(number.to_bytes(_WIDTHS.index(len(block))))
    return b"".join(blocks)
