"""Files that the user chooses or downloads. A large one crosses the bridge in parts, to keep Python's memory small."""

import binascii
import io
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

    def read(self, what: str, limit: int) -> bytes:
        """Check the file's size and return its bytes. This suits only a kind of file that fits in one part."""
        checks.file_size(self.size, what, limit)
        return binascii.a2b_base64(self.base64)

    def open(self, what: str, limit: int) -> Task[io.BytesIO]:
        first = self.read(what, limit)
        file = io.BytesIO(bytes(self.size))
        file.write(first)
        while file.tell() < self.size:
            answer = yield BridgeRequest({"do": "upload-part", "start": file.tell()})
            if not file.write(binascii.a2b_base64(answer["base64"])):
                raise CounterpoolError("The browser could not read all of this file. Choose it again.")
        file.seek(0)
        return file


class Download:
    """A file that is downloaded in parts. The bridge collects them, and saves nothing until `finish`."""

    def __init__(self, name: str, mime: str) -> None:
        self._file = {"id": new_id(), "name": name, "mime": mime}

    def write(self, lines: Iterable[str]) -> Task[None]:
        unwritten = iter(lines)
        while part := list(islice(unwritten, LINES_IN_A_PART)):
            yield BridgeRequest({"do": "download-part", **self._file, "text": "".join(part)})

    def finish(self) -> Task[None]:
        yield BridgeRequest({"do": "download", **self._file, "text": ""})
