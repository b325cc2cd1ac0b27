"""The zips that the site ships, in Pyodide: a module trimmed by mistake would otherwise show only on an error path."""

import io
import json
import lzma
import re
import subprocess
import zipfile
from pathlib import Path

import pytest

from sitebuild import bytecode
from sitebuild.files import read_tree, under, write_tree
from sitebuild.tools import node
from support.host import built_site

TESTS = Path(__file__).parent
SCRIPT = """
import importlib, json, sys
sys.path[:1] = ["/job/app.zip", "/job"]
for name in json.load(open("/job/modules.json")):
    importlib.import_module(name)

from counterpool.app.runtime.routes import TITLES
from counterpool.lab.query import Question
import os
os.environ["COUNTERPOOL_THOROUGH"] = "1"  # so that every step is drawn
from support.tab import Tab

tab = Tab().restore(open("/job/backup-1.json").read().encode("utf-16"))
tab.upload("games.page.import_file", open("/job/game-1.toml", "rb").read()).do("sharing.received.keep_game").roll()
for view in TITLES:
    tab.go(view)
assert "Did you mean" in tab.open("game=frigne").app.ui.error
assert "Line 1" in tab.upload("games.page.import_file", b"a = b").app.ui.error
for encoding in ("utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"):
    assert not tab.upload("games.page.import_file", open("/job/game-1.toml").read().encode(encoding)).app.ui.error
tab.do("campaign.lists.read", list="Guard;4").do("campaign.lists.add")
tab.do("log.export.download", format="csv").do("settings.saves.backup")
tab.open("game=order-chaos&order=30&stat=30&chaos=9&pain=40&ui.view=lab")
for question in Question:
    tab.do("lab.page.question", value=question).do("lab.export.csv").do("lab.export.picture", format="svg")
tab.do("lab.page.question", value="longrun").do("lab.page.param", param="conflicts", value="100").do("lab.export.csv")
assert len(tab.downloads) == 21, tab.app.ui.error

def reported(event):
    effects = json.loads(tab.loop.handle(json.dumps([event])))["effects"]
    return next(effect["text"] for effect in effects if effect["do"] == "report")

assert "KeyError" in reported({"do": "table.pools.nonsense", "args": {}})
tab.app.ui.device = type("Broken", (), {"embedded": False})()
assert "has no attribute" in reported({"do": "shell.nav.go", "args": {"view": "install"}})
print("done")
"""


FIRST_ROLL = """
import sys
sys.path[:1] = ["/job/app.zip", "/job"]
from counterpool.formats.catalog import founding_games
import os
os.environ["COUNTERPOOL_THOROUGH"] = "1"
from support.tab import Tab

for game in founding_games():
    tab = Tab(f"game={game}").roll()
    for pool in tab.app.current.setup.game.pools:
        if not pool.size:
            tab.do("table.pools.size", pool=pool.id, value="2")
    assert tab.roll().app.current.roll and not tab.app.ui.error, game
    assert Tab().do("table.pools.game", value=game).roll().app.current.roll, game
print("done")
"""


def pack(name):
    [content] = [content for path, content in built_site().items() if path.endswith(f"/{name}.zip.bin")]
    return lzma.decompress(content)


def run_in_pyodide(folder, script, files):
    support = under("support", read_tree(TESTS / "support", "tab.py", "storage.py", "drawing.py"))
    write_tree(folder, files | support | {"library.zip": pack("library"), "script.py": script.encode()})
    command = [node(), bytecode.HERE / "in_pyodide.mjs", folder / "script.py", folder, folder / "library.zip"]
    finished = subprocess.run(command, capture_output=True, text=True, check=False)
    return finished.stdout + finished.stderr


@pytest.mark.slow
def test_every_module_and_error_path_runs_from_the_built_zips(tmp_path):
    ours = [
        path.removesuffix(".py").replace("/", ".")
        for path in bytecode.app_sources()
        if path.startswith("counterpool") and path.endswith(".py")
    ]
    files = {"app.zip": pack("rest") + pack("app"), "modules.json": json.dumps(ours).encode()}
    assert run_in_pyodide(tmp_path, SCRIPT, files | read_tree(TESTS / "samples", "*")) == "done\n"


def test_a_first_roll_of_a_founding_game_needs_nothing_from_the_later_pack(tmp_path):
    with_a_gap = bytes(len(pack("rest"))) + pack("app")
    assert run_in_pyodide(tmp_path, FIRST_ROLL, {"app.zip": with_a_gap}) == "done\n"


def test_library_modules_that_nothing_uses_are_not_shipped():
    shipped = {re.split(r"[/.]", name)[0] for name in zipfile.ZipFile(io.BytesIO(pack("library"))).namelist()}
    assert "json" in shipped
    assert shipped.isdisjoint({"asyncio", "subprocess", "pickle", "ipaddress"})
