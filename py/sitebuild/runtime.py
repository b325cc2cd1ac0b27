"""PyScript and Pyodide, as the site serves them."""

import json

from sitebuild.bytecode import squeezed
from sitebuild.files import Files, read_tree
from sitebuild.scripts import minified
from sitebuild.tools import MODULES


def runtime_files() -> Files:
    dist = MODULES / "@pyscript/core/dist"
    files = read_tree(dist, "core.js", "core-*.js", "error-*.js")  # It loads that plugin even to switch it off.
    # Stock nginx has no type for .mjs, and browsers refuse a module without one.
    files["pyodide.js"] = (MODULES / "pyodide/pyodide.mjs").read_bytes()
    files["pyodide.asm.js"] = minified(MODULES / "pyodide/pyodide.asm.mjs")
    return files | {"pyodide.wasm.bin": squeezed("wasm", (MODULES / "pyodide/pyodide.asm.wasm").read_bytes())}


def lock_file() -> dict[str, object]:
    """Pyodide's lock file without its list of packages, none of which is shipped."""
    return {"info": json.loads((MODULES / "pyodide/pyodide-lock.json").read_bytes())["info"], "packages": {}}
