"""Files that the user chooses or downloads. A large one crosses the bridge in parts, to keep Python's memory small."""

import binascii
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from counterpool.app.runtime.jobs import BridgeRequest, Task
from counterpool.formats.ids import new_id
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError

LINES_IN_A_PART = 500


class Upload(NamedTuple):
    """A chosen file, with its first part: 256 kB, or nothing if the file is over its limit."""

    size: int
    base64: str
    id: int = 0  # by which the bridge finds its other parts

    def read(self, what: str, limit: int) -> bytes:
        """Check the file's size and return its bytes. This suits only a kind of file that fits in one part."""
        checks.file_size(self.size, what, limit)
        return binascii.a2b_base64(self.base64)

    def part_at(self, start: int) -> Task[bytes]:
        """The part of the file that begins at this byte."""
        encoded = self.base64
        if start:
            encoded = (yield BridgeRequest({"do": "upload-part", "id": self.id, "start": start}))["base64"]
        part = binascii.a2b_base64(encoded)
        if not part and start < self.size:
            raise CounterpoolError("The browser could not read all of this file. Choose it again.")
        return part


class Download:
    """A file that is downloaded in parts. The bridge collects them, and saves nothing until `finish`."""

    def __init__(self, name: str, mime: str) -> None:
        self._file = {"id": new_id(), "name": name, "mime": mime}

    def write(self, lines: Iterable[str]) -> Task[None]:
        unwritten = iter(lines)
        while part := list(islice(unwritten, LINES_IN_A_PART)):
            yield BridgeRequest({"do": "download-part", **self._file, "text": "".join(part)})

    def write_bytes(self, data: bytes) -> Task[None]:
        encoded = binascii.b2a_base64(data, newline=False).decode()
        yield BridgeRequest({"do": "download-part", **self._file, "base64": encoded})

    def finish(self) -> Task[None]:
        yield BridgeRequest({"do": "download", **self._file, "text": ""})
