"""Finding the built site, and exporting it for a static host."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path

from counterpool.formats import relays
from counterpool.validation.errors import CounterpoolError

RECEIPT = ".counterpool-export.json"


def built_site() -> Path:
    """The site inside an installed wheel, or the one that the build left in a checkout."""
    package = Path(__file__).parent.parent
    for site in (package / "_site", package.parent.parent / "_site"):
        if (site / "index.html").is_file():
            return site
    raise CounterpoolError("The site has not been built. In the checkout, run: python build.py site")


def export(site: Path, folder: Path, named_relays: Sequence[str] = ()) -> int:
    """Copy the site. Only files that an earlier export wrote, and nobody has changed, are replaced or removed."""
    paths = (path for path in sorted(site.rglob("*")) if path.is_file())
    contents = {path.relative_to(site).as_posix(): path.read_bytes() for path in paths}
    if named_relays:
        contents[relays.FILE] = relays.write_file(named_relays)
    files = {name: hashlib.sha256(content).hexdigest() for name, content in contents.items()}
    try:
        ours = _read_receipt(folder)
        blocked = [name for name, digest in files.items() if name not in ours and _in_the_way(folder, name, digest)]
        if blocked:
            raise CounterpoolError(
                f"{folder / blocked[0]} is in the way: export did not write it, or it has been changed since. "
                "Nothing was written. Move it, or choose another folder."
            )
        for name in files:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(contents[name])
        for name in ours - files.keys():
            (folder / name).unlink()
            for parent in Path(name).parents[:-1]:
                if not any((folder / parent).iterdir()):
                    (folder / parent).rmdir()
        (folder / RECEIPT).write_text(json.dumps({"format": 1, "files": files}, indent=1))
    except OSError as error:
        raise CounterpoolError(f"Cannot write to {error.filename}: {error.strerror}.") from None
    return len(files)


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def _in_the_way(folder: Path, name: str, digest: str) -> bool:
    path = folder / name
    if path.is_symlink() or any((folder / parent).is_file() for parent in Path(name).parents):
        return True
    return path.exists() and not (path.is_file() and _digest(path) == digest)


def _read_receipt(folder: Path) -> set[str]:
    """The files in the folder that are still as an earlier export left them."""
    if not (folder / RECEIPT).exists():
        return set()
    try:
        written = dict(json.loads((folder / RECEIPT).read_bytes())["files"])
    except (ValueError, KeyError, TypeError):
        raise CounterpoolError(f"{folder / RECEIPT} is damaged. Remove it, or choose another folder.") from None
    present = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*") if not path.is_symlink()}
    exported = {name: path for name, path in present.items() if name in written and path.is_file()}
    return {name for name, path in exported.items() if _digest(path) == written[name]}
