"""Runs inside Pyodide: compiles /job/source to /job/out.zip, as /job/plan.json says.

With `imports`, it takes what those need from the sources and the standard library, less what is `left_out`.
The files that are named `first` go at the end, beside the zip's directory, so that the end is of use by itself.
"""

import ast
import importlib.machinery
import importlib.util
import json
import marshal
import sys
import zipfile
from collections.abc import Iterator
from pathlib import Path

JOB = Path("/job")
AT_BOOT = {name for name in sys.modules if name.partition(".")[0] in ("_pyodide", "pyodide", "encodings", "site")}
# Imported by name or from C, where reading the source cannot find them.
UNSEEN = (
    "pathlib",
    "_pylong",
    "encodings.utf_8_sig",
    "encodings.utf_16",
    "encodings.utf_16_be",
    "encodings.utf_16_le",
    "encodings.utf_32",
    "encodings.utf_32_be",
    "encodings.utf_32_le",
    "encodings.cp437",
    "encodings.unicode_escape",
    "encodings.latin_1",
    "encodings.ascii",
)
# Modules that others import only for their own command lines and debugging, or for what a browser lacks.
NEVER = {
    "_ast_unparse", "_pydatetime", "_pydecimal", "_pyrepl", "_strptime", "argparse", "calendar", "ctypes",
    "doctest", "email", "getopt", "gettext", "gzip", "http", "importlib.metadata", "importlib.readers",
    "importlib.resources", "jinja2.ext", "jinja2.sandbox", "locale", "logging", "micropip", "multiprocessing",
    "optparse", "pdb", "pprint", "py_compile", "pydoc", "pyodide.console", "rlcompleter", "socket", "statistics",
    "sysconfig", "tarfile", "test", "tracemalloc", "unittest", "urllib.request", "uuid", "webbrowser",
}  # fmt: skip
# Pyodide tries these as it starts, and does as well without them.
NEVER |= {"_ssl", "bz2", "compression", "lzma", "ssl"}


def module_name(path: str) -> str:
    return path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")


def named_in(path: str, source: bytes) -> Iterator[str]:
    """Every module that a source might import, on any path through it."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = ".".join([*path.split("/")[: -node.level or 0], *filter(None, [node.module])])
            yield from (base, *(f"{base}.{alias.name}" for alias in node.names))


def needed(available: dict[str, bytes], roots: set[str], left_out: list[str]) -> dict[str, bytes]:
    """The sources reachable from some modules. Following imports inside functions too keeps error paths working."""
    paths = {module_name(path): path for path in available if path.endswith(".py")}
    found: dict[str, bytes] = {}
    waiting, barred = set(roots), tuple(f"{name}." for name in (*NEVER, *left_out))
    while waiting:
        name = waiting.pop()
        if name in paths and paths[name] not in found and not f"{name}.".startswith(barred):
            source = found[paths[name]] = available[paths[name]]
            waiting |= {name.rpartition(".")[0], *named_in(paths[name], source)}
    return {path: source for path, source in found.items() if not is_built_in(module_name(path))}


def is_built_in(name: str) -> bool:
    return importlib.machinery.FrozenImporter.find_spec(name) is not None


def main() -> None:
    folder = JOB / "source"
    sources = {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    plan = json.loads((JOB / "plan.json").read_text())
    if "imports" in plan:
        with zipfile.ZipFile(next(entry for entry in sys.path if entry.endswith(".zip"))) as stock:
            library = {name: stock.read(name) for name in stock.namelist()}
        sources = needed(library | sources, {*AT_BOOT, *UNSEEN, *plan["imports"]}, plan["left_out"])
    first = set(plan.get("first", ()))
    # Stored, not deflated: one xz around the whole is smaller, and the browser unpacks it faster than Python.
    with zipfile.ZipFile(JOB / "out.zip", "w") as out:
        for name, content in sorted(sources.items(), key=lambda file: (file[0] in first, file[0])):
            if name.endswith(".py"):
                code = compile(content, name, "exec", dont_inherit=True, optimize=2)
                # Flag 1 marks bytecode that is never checked against a source.
                header = importlib.util.MAGIC_NUMBER + (1).to_bytes(12, "little")
                name, content = f"{name}c", header + marshal.dumps(code)
            out.writestr(zipfile.ZipInfo(name), content)


if __name__ == "__main__":
    main()
