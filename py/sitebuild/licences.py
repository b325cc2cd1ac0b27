"""The licence of everything that the site ships, read from the installed packages where they carry it."""

import json
from importlib import metadata
from typing import NamedTuple

from sitebuild.tools import MODULES, ROOT

TEXTS = ROOT / "site/licences"
# These bundles hold their dependencies too.
BUNDLES = ("@pyscript/core", "mqtt")
NODE_PACKAGES = (
    "idiomorph",
    "uqr",
    "xz-decompress",
    "@noble/ciphers",
    "@noble/curves",
    "@noble/hashes",
    "@fontsource/fraunces",
)


class Work(NamedTuple):
    name: str
    licence: str
    text: str
    source: str = ""


def works() -> list[Work]:
    def text(name: str) -> str:
        return (TEXTS / name).read_text(encoding="utf-8")

    return [
        Work("Counterpool", "MIT", (ROOT / "LICENSE").read_text(encoding="utf-8")),
        Work("Pyodide", "MPL-2.0", text("MPL-2.0.txt"), "github.com/pyodide/pyodide"),
        Work("Python", "PSF-2.0", text("Python.txt"), "docs.python.org/3/license.html, with what Python incorporates"),
        Work("Emscripten’s runtime, inside Pyodide", "MIT", text("Emscripten.txt"), "emscripten.org"),
        Work("xzwasm, walloc and XZ Embedded, inside xz-decompress", "MIT", _inside_the_xz_decoder()),
        *map(_python_work, ("Jinja2", "MarkupSafe")),
        *map(_node_work, (*sorted({own for name in BUNDLES for own in _with_dependencies(name)}), *NODE_PACKAGES)),
    ]


def _inside_the_xz_decoder() -> str:
    """The licence notice of the code inside the xz decoder, which is only in the comment that it starts with."""
    code = (MODULES / "xz-decompress/dist/package/xz-decompress.js").read_text(encoding="utf-8")
    return "\n".join(line.removeprefix(" * ") for line in code.partition(" */")[0].splitlines()[1:])


def _python_work(name: str) -> Work:
    files = [file for file in metadata.files(name) or () if file.name.startswith("LICENSE")]
    return Work(name, "BSD-3-Clause", files[0].read_text(encoding="utf-8"))


def _with_dependencies(name: str) -> set[str]:
    manifest = json.loads((MODULES / name / "package.json").read_bytes())
    needed = (each for each in manifest.get("dependencies", {}) if not each.startswith("@types/"))
    return {name}.union(*map(_with_dependencies, needed))


def _node_work(name: str) -> Work:
    manifest = json.loads((MODULES / name / "package.json").read_bytes())
    author = manifest.get("author", "its authors")
    stated = f"By {author if isinstance(author, str) else author['name']}, under the {manifest['license']} licence."
    texts = [path.read_text(encoding="utf-8") for path in sorted((MODULES / name).glob("LICEN[CS]E*"))]
    return Work(name, manifest["license"], "\n".join(texts) or stated)
