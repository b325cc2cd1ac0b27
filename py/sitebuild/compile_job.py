"""Runs inside Pyodide: compiles /job/source to /job/out.zip, as /job/plan.json says.

With `imports`, it takes what those need from the sources and the standard library, less what is `left_out`.
The files that are named `first` go at the end, beside the zip's directory, so that the end is of use by itself.
Those that are named `as_source` are left for the browser to compile.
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
# The interpreter has these under other names, or in C.
NEVER |= {"importlib._bootstrap", "importlib._bootstrap_external", "_py_abc", "_threading_local"}
UNTOUCHED = ("_pyodide/", "pyodide/")  # They read their own annotations.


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


def slimmed(name: str, source: bytes) -> ast.Module:
    """A module's tree, without the docstrings and the annotations of functions that nothing reads."""
    tree = ast.parse(source)
    for node in () if name.startswith(UNTOUCHED) else ast.walk(tree):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef) and ast.get_docstring(node):
            node.body = node.body[1:] or [ast.Pass()]
        if isinstance(node, ast.ClassDef) and node.decorator_list:
            node.body.insert(
                0, ast.Expr(ast.Constant("-"))
            )  # A dataclass with no docstring is slow to make up its own.
        if isinstance(node, ast.FunctionDef):
            node.returns = None
            for parameter in () if may_be_given_parts(name, node) else ast.walk(node.args):
                if isinstance(parameter, ast.arg):
                    parameter.annotation = None
    return ast.fix_missing_locations(tree)


def may_be_given_parts(name: str, function: ast.FunctionDef) -> bool:
    """Whether `app/runtime/parts.py` may read a function's parameters. Of methods, it calls only two."""
    is_a_method = bool(function.args.args) and function.args.args[0].arg == "self"
    return name.startswith("counterpool/app/") and (not is_a_method or function.name in ("__init__", "view"))


def on_one_line(node: ast.AST, line: int = 1) -> None:
    """Give all of each function its first line's number. Exact numbers, for tracebacks, are a seventh of the size."""
    if isinstance(node, ast.FunctionDef):
        line = node.lineno
    if "lineno" in node._attributes:
        vars(node).update(lineno=line, end_lineno=line, col_offset=0, end_col_offset=0)
    for child in ast.iter_child_nodes(node):
        on_one_line(child, line)


def compiled(name: str, tree: ast.Module) -> bytes:
    on_one_line(tree)
    header = importlib.util.MAGIC_NUMBER + (1).to_bytes(12, "little")  # It is never checked against a source.
    level = 2 if name.startswith(UNTOUCHED) else 1  # The second level would drop the docstrings that are left.
    return header + marshal.dumps(compile(tree, name, "exec", dont_inherit=True, optimize=level))


def main() -> None:
    folder = JOB / "source"
    sources = {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    plan = json.loads((JOB / "plan.json").read_text())
    if "imports" in plan:
        with zipfile.ZipFile(next(entry for entry in sys.path if entry.endswith(".zip"))) as stock:
            library = {name: stock.read(name) for name in stock.namelist()}
        sources = needed(library | sources, {*AT_BOOT, *UNSEEN, *plan["imports"]}, plan["left_out"])
    first, as_source = set(plan.get("first", ())), set(plan.get("as_source", ()))
    # Stored, not deflated: one xz around the whole is smaller, and the browser unpacks it faster than Python.
    with zipfile.ZipFile(JOB / "out.zip", "w") as out:
        for name, content in sorted(
            sources.items(), key=lambda file: (file[0] in first, file[0] in as_source, file[0])
        ):
            if name in as_source:
                content = ast.unparse(slimmed(name, content)).encode()
            elif name.endswith(".py"):
                name, content = f"{name}c", compiled(name, slimmed(name, content))
            out.writestr(zipfile.ZipInfo(name), content)


if __name__ == "__main__":
    main()
