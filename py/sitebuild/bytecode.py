"""The two zips of bytecode that the browser runs: the library that the app needs, and the app itself."""

import ast
import io
import json
import runpy
import subprocess
import tempfile
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import jinja2
import jinja2.meta
import markupsafe

from counterpool.app.runtime.rendering import environment
from counterpool.app.shell import first_roll
from sitebuild import seldom_used
from sitebuild.files import Files, fingerprint, read_tree, squeeze, under, write_tree
from sitebuild.tools import CACHE, MODULES, ROOT, node

HERE = Path(__file__).parent
TABLE_TEMPLATES = ("screens/table/odds.html", "screens/table/page.html", "shell/*.html")
TABLE_MODULES = (
    "counterpool.app.screens.table.page",
    "counterpool.app.shell.program",
    "counterpool.browser.main",
    "counterpool.rules.shorthands",
)


NOT_THE_APPS = ("cli/", "wiki/", "browser/wiki_page.py")
WIKI_MODULE = "counterpool.browser.wiki_page"
WIKI_GAMES = ("counterpool/wiki/games.py", "counterpool/play/table/roll.py")  # imported once the games are there


def wiki_sources() -> Files:
    """The modules that a wiki's page can import, and the games."""
    package = under("counterpool", read_tree(ROOT / "py/counterpool", "**/*.py", "games/*.toml"))
    reached = _reached(package, [WIKI_MODULE], _imported_anywhere)
    return {path: source for path, source in package.items() if path in reached or path.endswith(".toml")}


def wiki_packs() -> tuple[bytes, bytes]:
    """The zip for a wiki's page, in two parts. The tail has all that plain dice and random tables need."""
    sources = wiki_sources()
    without_games = {path: source for path, source in sources.items() if path not in WIKI_GAMES}
    return _in_two("wiki", sources, sorted(_reached(without_games, [WIKI_MODULE], _imported_anywhere)))


def app_sources() -> Files:
    """The app's part of our package, and each template as the Python that Jinja makes of it."""
    package = read_tree(ROOT / "py/counterpool", "__init__.py", "api.py", "*/**/*.py", "games/**/*.toml")
    files = under(
        "counterpool", {name: source for name, source in package.items() if not name.startswith(NOT_THE_APPS)}
    )
    jinja = environment()
    for name, source in read_tree(ROOT / "templates", "**/*.*").items():
        if not name.startswith("pages/"):
            code = jinja.compile(source.decode(), name, name, raw=True, defer_init=True)
            files[_compiled_template(name)] = code.encode()
    return files


def _compiled_template(name: str) -> str:
    return f"templates/{jinja2.ModuleLoader.get_module_filename(name)}"


def package_sources() -> Files:
    """Jinja, and MarkupSafe without its C speed-up, as they are installed here."""
    files: Files = {}
    for package in (jinja2, markupsafe):
        files |= under(package.__name__, read_tree(Path(package.__path__[0]), "*.py"))
    return files


def app_packs() -> tuple[bytes, bytes]:
    """The app's zip, compressed in two parts.

    The tail has the zip's directory and all that a first roll needs, and the head has the rest.
    """
    sources = app_sources()
    first = _for_a_first_roll(sources)
    modules = (path for path in sources if path.removeprefix("counterpool/").startswith(seldom_used.MODULES))
    templates = (path for path in sources if path.startswith("templates/"))
    return _in_two("app", sources, first, as_source=sorted({*modules, *templates}.difference(first)))


def _in_two(kind: str, sources: Files, first: list[str], as_source: Sequence[str] = ()) -> tuple[bytes, bytes]:
    whole = _compile(kind, sources, {"first": first, "as_source": as_source})
    cut = zipfile.ZipFile(io.BytesIO(whole)).infolist()[-len(first)].header_offset
    return squeezed(f"{kind}_head", whole[:cut]), squeezed(f"{kind}_tail", whole[cut:])


def library_pack() -> bytes:
    pyscript = under("pyscript", read_tree(MODULES / "@pyscript/core/src/stdlib/pyscript", "*.py"))
    return _library("library", [*_imports(app_sources() | pyscript), "pyscript"], package_sources() | pyscript)


def wiki_library_pack() -> bytes:
    """The smaller library of a wiki's page, which needs neither Jinja nor PyScript."""
    return _library("wiki_library", _imports(wiki_sources()), {})


def _library(kind: str, imports: list[str], packages: Files) -> bytes:
    ours = read_tree(ROOT / "site", "sitecustomize.py", "left_out.py")
    plan = {
        "imports": [*imports, "sitecustomize"],
        "left_out": runpy.run_path(str(ROOT / "site/left_out.py"))["NAMES"],
        "as_source": seldom_used.IN_THE_LIBRARY,
    }
    return squeezed(kind, _compile(kind, packages | ours, plan))


def _for_a_first_roll(sources: Files) -> list[str]:
    """The games, the table's templates, and the modules that the table imports as it loads."""
    actions = (f"counterpool.app.screens.{action.rpartition('.')[0]}" for action in first_roll.ACTIONS)
    found = _reached(sources, [*TABLE_MODULES, *actions], _imported_on_loading)
    templates = map(_compiled_template, _with_their_imports(read_tree(ROOT / "templates", *TABLE_TEMPLATES)))
    return sorted(
        {*found, *templates, *(path for path in sources if path.endswith(".toml") and "/examples/" not in path)}
    )


def _reached(sources: Files, modules: list[str], imported_by: Callable[[bytes], set[str]]) -> set[str]:
    """The paths of some modules, and of all that they import."""
    paths = {path.removesuffix(".py").removesuffix("/__init__").replace("/", "."): path for path in sources}
    found, waiting = set(), set(modules)
    while waiting:
        name = waiting.pop()
        if name in paths and paths[name] not in found:
            found.add(paths[name])
            waiting |= {name.rpartition(".")[0], *imported_by(sources[paths[name]])}
    return found


def _with_their_imports(templates: Files) -> Iterator[str]:
    for name, source in templates.items():
        imported = jinja2.meta.find_referenced_templates(environment().parse(source.decode()))
        yield name
        yield from _with_their_imports(read_tree(ROOT / "templates", *filter(None, imported)))


def _imported_on_loading(source: bytes) -> set[str]:
    return _imported_in(ast.parse(source).body)


def _imported_anywhere(source: bytes) -> set[str]:
    return _imported_in(ast.walk(ast.parse(source)))


def _imported_in(statements: Iterable[ast.AST]) -> set[str]:
    names: set[str] = set()
    for statement in statements:
        if isinstance(statement, ast.ImportFrom) and statement.module:
            names |= {statement.module, *(f"{statement.module}.{alias.name}" for alias in statement.names)}
    return names


def squeezed(name: str, content: bytes) -> bytes:
    recipe = read_tree(HERE, "files.py")
    return cached(f"xz_{name}", {name: content} | recipe, lambda: squeeze(content))


def cached(name: str, inputs: Files, make: Callable[[], bytes]) -> bytes:
    path = CACHE / f"{name}-{fingerprint(inputs)}"
    if not path.exists():
        content = make()
        for old in CACHE.glob(f"{name}-*"):
            old.unlink(missing_ok=True)
        write_tree(CACHE, {path.name: content})
    return path.read_bytes()


def _imports(sources: Files) -> list[str]:
    """Every module that these sources name, at the top or inside a function."""
    names: set[str] = set()
    trees = (ast.parse(code) for name, code in sources.items() if name.endswith(".py"))
    for statement in (statement for tree in trees for statement in ast.walk(tree)):
        if isinstance(statement, ast.Import):
            names |= {alias.name for alias in statement.names}
        elif isinstance(statement, ast.ImportFrom) and statement.module:
            names.add(statement.module)
    return sorted(name for name in names if not name.startswith(("counterpool", "pyscript")))


def _compile(kind: str, sources: Files, plan: Mapping[str, object]) -> bytes:
    """Compile sources to a zip of bytecode.

    Bytecode must come from the Python that will run it, so Pyodide does this, under Node.
    """
    job = under("source", sources) | {"plan.json": json.dumps(plan).encode()}

    def make() -> bytes:
        with tempfile.TemporaryDirectory() as folder:
            write_tree(Path(folder), job)
            subprocess.run([node(), HERE / "in_pyodide.mjs", HERE / "compile_job.py", folder], check=True)
            return (Path(folder) / "out.zip").read_bytes()

    tools = read_tree(HERE, "compile_job.py", "in_pyodide.mjs") | read_tree(MODULES / "pyodide", "package.json")
    return cached(kind, job | tools, make)
