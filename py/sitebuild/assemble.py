"""Putting the site together.

Pages sit at the top. All else that they load is in folders named by content, so a path never changes its meaning,
and an update fetches only the folders that differ.
"""

import base64
import hashlib
import lzma
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from counterpool.app.shell import first_roll
from counterpool.formats import records, relays
from counterpool.formats.catalog import founding_games
from counterpool.notation import prose
from sitebuild import bytecode, manual
from sitebuild.files import Files, fingerprint, read_tree, under, with_plain_line_ends, write_tree
from sitebuild.pages import pages
from sitebuild.runtime import lock_file, runtime_files
from sitebuild.scripts import bundle
from sitebuild.tools import MODULES, ROOT

SOURCES = ROOT / "site"
FONT = MODULES / "@fontsource/fraunces/files/fraunces-latin-600-normal.woff2"
SCRIPTS = ("app.js", "card.js", "live.js", "snapshot/reader.js", "theme.js")
JS_MODULES = ("boot/interpreter.js", "qr.js", "snapshot/maker.js", "boot/xz.js")
# The starts of their names. The icons are for installing the app, which takes a connection.
NOT_NEEDED_OFFLINE = (
    "preview.png",
    "embed.js",
    "adventure.html",
    "wiki",
    "licences.html",
    "reference-",
    "icon-",
    "apple-touch-icon.png",
)
UNVERSIONED = "version-of-this-build"


def build(folder: Path, address: str = "", named_relays: Sequence[str] = ()) -> None:
    files = site_files(address) | {relays.FILE: relays.write_file(named_relays)}
    shutil.rmtree(folder, ignore_errors=True)
    write_tree(folder, files)


def site_files(address: str = "", extra_style: bytes = b"") -> Files:
    """Every file of the site. Link previews need `address`, since they cannot use a relative one for their image."""
    runtime, library = with_plain_line_ends(runtime_files()), {"library.zip.bin": bytecode.library_pack()}
    runtime_folder, library_folder = (f"runtime-{fingerprint(files)}" for files in (runtime, library))
    files = under(runtime_folder, runtime) | under(library_folder, library)

    modules = [name for name in runtime if name.endswith(".js") and not name.startswith("pyodide")]
    app = _app_files(files, runtime_folder, library_folder, modules)
    app["style.css"] += extra_style
    app_folder = f"app-{fingerprint(app)}"

    files |= under(app_folder, app) | read_tree(SOURCES / "icons", "*") | read_tree(SOURCES, "manifest.webmanifest")
    page_style, overlay_style = (bundle(f"css/wiki-{name}.css").decode() for name in ("page", "overlay"))
    files["embed.js"] = bundle("js/embed.js", PROSE_DICE=prose.DICE, PAGE_STYLE=page_style, OVERLAY_STYLE=overlay_style)
    files = with_plain_line_ends(files | manual.pictures())
    address = address and address.rstrip("/") + "/"
    folders = {"app_folder": app_folder, "runtime_folder": runtime_folder}
    html = pages(**folders, pyscript_modules=modules, address=address, version=UNVERSIONED)
    html = with_plain_line_ends(html)
    version = fingerprint(files | html | with_plain_line_ends(read_tree(SOURCES / "js", "sw.js")))
    files |= {name: page.replace(UNVERSIONED.encode(), version.encode()) for name, page in html.items()}
    # A host may change these, so they are no part of the version.
    hosts_own = {"_headers": b"/*\n  Access-Control-Allow-Origin: *\n", relays.FILE: relays.write_file([])}
    return files | {"sw.js": _service_worker(files, version)} | hosts_own


def _app_files(shared: Files, runtime_folder: str, library_folder: str, pyscript_modules: list[str]) -> Files:
    head, tail = bytecode.app_packs()
    app = {"rest.zip.bin": head, "app.zip.bin": tail, "display.woff2": FONT.read_bytes()}
    app["main.txt"] = (SOURCES / "main.py").read_bytes()  # Some hosts would run a .py as a script.
    wasm, library = f"{runtime_folder}/pyodide.wasm.bin", f"{library_folder}/library.zip.bin"
    constants: dict[str, Any] = {
        "PACKS": {
            "wasm": {"path": f"../{wasm}", "size": len(shared[wasm])},
            "library": {"path": f"../{library}", "size": len(shared[library])},
            "app": {"path": "app.zip.bin", "size": len(tail)},
            "rest": {"path": "rest.zip.bin", "size": len(head), "unpacked": len(lzma.decompress(head))},
        },
        "PYSCRIPT_MODULES": pyscript_modules,
        "FIRST_ACTIONS": first_roll.ACTIONS,
        "FIRST_GAMES": founding_games(),
        "RUNTIME": runtime_folder,
        "LOCK": lock_file(),
    }
    app |= _wiki_files(constants)
    app |= {Path(name).name: bundle(f"js/{name}", **constants) for name in SCRIPTS}
    app |= {Path(name).name: bundle(f"js/{name}", module=True, **constants) for name in JS_MODULES}
    return with_plain_line_ends(app | {name: bundle(f"css/{name}") for name in ("style.css", "later.css")})


def _wiki_files(constants: dict[str, Any]) -> Files:
    """What a wiki's page runs. It shares the runtime with the app, and has packs of its own."""
    (head, tail), library = bytecode.wiki_packs(), bytecode.wiki_library_pack()
    packs = {
        "library": {"path": "wiki-library.zip.bin", "size": len(library)},
        "app": {"path": "wiki-dice.zip.bin", "size": len(tail)},
        "rest": {"path": "wiki-games.zip.bin", "size": len(head), "unpacked": len(lzma.decompress(head))},
    }
    python = bundle("js/wiki-frame/python.js", module=True, **constants | {"PACKS": constants["PACKS"] | packs})
    scripts = {"wiki-frame.js": bundle("js/wiki-frame/frame.js"), "wiki-python.js": python}
    return scripts | {"wiki-library.zip.bin": library, "wiki-dice.zip.bin": tail, "wiki-games.zip.bin": head}


def _service_worker(files: Files, version: str) -> bytes:
    stored = (name for name in files if not Path(name).name.startswith(NOT_NEEDED_OFFLINE))
    digests = {name: base64.b64encode(hashlib.sha256(files[name]).digest()).decode() for name in stored}
    return bundle("js/sw.js", VERSION=version, SAVES_FORMAT=records.FORMAT, FILES=digests)
