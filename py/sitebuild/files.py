"""A set of files held in memory, by path."""

import hashlib
import lzma
from pathlib import Path

Files = dict[str, bytes]
TEXT = (".css", ".html", ".js", ".svg", ".txt", ".webmanifest")


def read_tree(folder: Path, *patterns: str) -> Files:
    paths = sorted(path for pattern in patterns for path in folder.glob(pattern) if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def write_tree(folder: Path, files: Files) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def under(folder: str, files: Files) -> Files:
    return {f"{folder}/{name}": content for name, content in files.items()}


def with_plain_line_ends(files: Files) -> Files:
    """Convert text files to LF line ends.

    Git would otherwise take the CRs out of a site that is published through it, and its files would fail their hashes.
    """
    return {
        name: content.replace(b"\r\n", b"\n") if name.endswith(TEXT) else content for name, content in files.items()
    }


def fingerprint(files: Files) -> str:
    digests = b"".join(name.encode() + hashlib.sha256(files[name]).digest() for name in sorted(files))
    return hashlib.sha256(digests).hexdigest()[:12]


def squeeze(content: bytes) -> bytes:
    """Compress as xz, which is a quarter smaller than gzip, with the checksum that the browser's decoder knows."""
    options = {"id": lzma.FILTER_LZMA2, "preset": 9 | lzma.PRESET_EXTREME, "pb": 0, "dict_size": 8 << 20}
    return lzma.compress(content, check=lzma.CHECK_CRC32, filters=[options])
