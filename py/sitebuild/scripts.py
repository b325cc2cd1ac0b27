"""Bundling the site's JavaScript and CSS."""

import json
import subprocess
from collections.abc import Mapping
from pathlib import Path

from sitebuild.tools import MODULES, ROOT, node

_BUNDLE = """
const options = JSON.parse(require("node:fs").readFileSync(0, "utf8"));
const built = require("esbuild").buildSync({ ...options, minify: true, write: false });
process.stdout.write(built.outputFiles[0].text);
"""
BROWSERS = ["chrome112", "firefox121", "safari16.4"]


def bundle(name: str, *, module: bool = False, **constants: object) -> bytes:
    """Bundle one file from `site/` with what it imports.

    Scripts are classic by default, so that they also run from disk.
    """
    options = {
        "entryPoints": [str(ROOT / "site" / name)],
        "bundle": True,
        "format": "esm" if module else "iife",
        "target": BROWSERS,
        "external": ["*.woff2"],
        "define": {key: json.dumps(value) for key, value in constants.items()},
    }
    return _esbuild(options)


def minified(module: Path) -> bytes:
    """A module with shorter names inside it, which still imports what it did."""
    return _esbuild({"entryPoints": [str(module)], "format": "esm", "logLevel": "error"})


def _esbuild(options: Mapping[str, object]) -> bytes:
    command = [node(), "--eval", _BUNDLE]
    request = json.dumps(options).encode()
    return subprocess.run(command, input=request, stdout=subprocess.PIPE, cwd=MODULES.parent, check=True).stdout
