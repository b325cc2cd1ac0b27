"""Modules that Pyodide, PyScript or Jinja import at their top, for features that this site never uses.

The build leaves them out, and `sitecustomize` puts a placeholder where each would be.
"""

NAMES = (
    # Python here only answers calls, so it needs no event loop.
    "asyncio",
    "pyodide.webloop",
    # It installs no packages, starts no programs and reads no addresses.
    "ipaddress",
    "shutil",
    "subprocess",
    "tempfile",
    "zipfile",
    # Text is escaped here, and never unescaped.
    "html.entities",
    # The bridge does the page's work, so PyScript only has to connect Python to it.
    "pyscript.display",
    "pyscript.events",
    "pyscript.fetch",
    "pyscript.media",
    "pyscript.storage",
    "pyscript.websocket",
    "pyscript.workers",
    # Templates come compiled.
    "jinja2.bccache",
    "jinja2.compiler",
    "jinja2.lexer",
    "jinja2.parser",
    "pickle",
)
# Pyodide calls these as it starts, and nothing then needs what they set up.
IGNORED_CALLS = ("shutil.register_archive_format", "shutil.register_unpack_format")
