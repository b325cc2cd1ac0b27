"""The zips that the site ships, in Pyodide: a module trimmed by mistake would otherwise show only on an error path."""

import gzip
import subprocess
from pathlib import Path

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
from support.tab import Tab

tab = Tab().restore(open("/job/backup-1.json").read().encode("utf-16"))
tab.upload("games.page.import_file", open("/job/game-1.toml", "rb").read()).do("sharing.received.keep_game").roll()
for view in TITLES:
    tab.go(view)
assert "Did you mean" in tab.open("game=frigne").app.error
assert "Line 1" in tab.upload("games.page.import_file", b"a = b").app.error
for encoding in ("utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"):
    assert not tab.upload("games.page.import_file", open("/job/game-1.toml").read().encode(encoding)).app.error
tab.do("campaign.lists.read", list="Guard;4").do("campaign.lists.add")
tab.do("log.export.download", format="csv").do("settings.saves.backup")
tab.open("game=order-chaos&order=30&stat=30&chaos=9&pain=40&ui.view=lab")
for question in Question:
    tab.do("lab.page.question", value=question).do("lab.export.csv").do("lab.export.picture", format="svg")
tab.do("lab.page.question", value="longrun").do("lab.page.param", param="conflicts", value="100").do("lab.export.csv")
assert len(tab.downloads) == 21, tab.app.error

def reported(event):
    effects = json.loads(tab.loop.handle(json.dumps([event])))["effects"]
    return next(effect["text"] for effect in effects if effect["do"] == "report")

assert "KeyError" in reported({"do": "table.pools.nonsense", "args": {}})
tab.app.device = type("Broken", (), {"embedded": False})()
assert "has no attribute" in reported({"do": "shell.nav.go", "args": {"view": "install"}})
print("done")
"""


def test_every_module_and_error_path_runs_from_the_built_zips(tmp_path):
    packs = {
        Path(path).stem: gzip.decompress(content) for path, content in built_site().items() if path.endswith(".zip.bin")
    }
    ours = [
        path.removesuffix(".py").replace("/", ".")
        for path in bytecode.app_sources()
        if path.startswith("counterpool") and path.endswith(".py")
    ]
    modules = {"modules.json": str(ours).replace("'", '"').encode(), "script.py": SCRIPT.encode()}
    support = read_tree(TESTS / "support", "tab.py") | read_tree(TESTS / "support", "storage.py")
    write_tree(tmp_path, packs | modules | read_tree(TESTS / "samples", "*") | under("support", support))
    command = [node(), bytecode.HERE / "in_pyodide.mjs", tmp_path / "script.py", tmp_path, tmp_path / "library.zip"]
    finished = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (finished.stdout, finished.stderr) == ("done\n", "")
