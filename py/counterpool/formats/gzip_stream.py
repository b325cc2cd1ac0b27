"""Writing and reading a gzip file a piece at a time. The reader refuses one that unpacks out of all proportion."""

import zlib
from collections.abc import Iterator
from math import ceil

from counterpool.validation.errors import CounterpoolError

MAGIC = b"\x1f\x8b"
MAX_RATIO = 100  # of unpacked bytes to packed ones, at any point in the file
PIECE_BYTES = 1 << 18
_ALLOWANCE = 4 * PIECE_BYTES  # unpacked bytes that do not count towards the ratio
_GZIP_FRAMING = 16 + zlib.MAX_WBITS
_EMPTY_BLOCK = b"\x00\x00\x00\xff\xff"


class Packer:
    """Compresses a file. What would shrink past `MAX_RATIO` is padded, so that `Unpacker` takes all that it writes."""

    def __init__(self) -> None:
        self._compressor = zlib.compressobj(wbits=_GZIP_FRAMING)

    def pack(self, data: bytes) -> bytes:
        pieces = (data[start : start + PIECE_BYTES] for start in range(0, len(data), PIECE_BYTES))
        return b"".join(map(self._pack_piece, pieces))

    def finish(self) -> bytes:
        return self._compressor.flush()

    def _pack_piece(self, piece: bytes) -> bytes:
        packed = self._compressor.compress(piece) + self._compressor.flush(zlib.Z_SYNC_FLUSH)
        lacking = len(piece) / MAX_RATIO - len(packed)
        return packed + _EMPTY_BLOCK * ceil(lacking / len(_EMPTY_BLOCK))


class Unpacker:
    def __init__(self) -> None:
        self._decompressor = zlib.decompressobj(_GZIP_FRAMING)
        self._packed = 0
        self._unpacked = 0

    @property
    def is_complete(self) -> bool:
        return self._decompressor.eof

    def unpack(self, data: bytes) -> Iterator[bytes]:
        """Unpack the next bytes of the file, in pieces of at most `PIECE_BYTES`."""
        while data:
            if self.is_complete:  # One gzip file may be several, end to end.
                self._decompressor = zlib.decompressobj(_GZIP_FRAMING)
            try:
                piece = self._decompressor.decompress(data, PIECE_BYTES)
            except zlib.error:
                raise CounterpoolError("This file is damaged, and cannot be unpacked. Copy it again.") from None
            rest = self._decompressor.unused_data if self.is_complete else self._decompressor.unconsumed_tail
            self._count(len(data) - len(rest), len(piece))
            data = rest
            yield piece

    def _count(self, packed: int, unpacked: int) -> None:
        self._packed += packed
        self._unpacked += unpacked
        if self._unpacked > _ALLOWANCE + MAX_RATIO * self._packed:
            raise CounterpoolError(
                f"This file unpacks to over {MAX_RATIO} times its size, as none of Counterpool’s do. "
                "Is it the right file?"
            )
