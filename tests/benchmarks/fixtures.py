"""What the browser benchmark compares with: the app on stock PyScript, and a long campaign's saves."""

import io
import random
import zipfile
from itertools import count, islice

from counterpool import load_game
from counterpool.formats.facts import row_of, write_fact
from counterpool.formats.records import RULES
from counterpool.formats.rules import rules_id
from counterpool.formats.things import CHARACTER
from counterpool.play.examples import example
from counterpool.play.facts import Changed, Edit, Fact, Noted, Rolled, Slid
from counterpool.play.roll import Roll, Throw
from counterpool.play.rules import Rules
from counterpool.play.setup import Setup
from counterpool.rules.rolling import roll_faces
from sitebuild.bytecode import package_sources
from sitebuild.files import read_tree, squeeze, under
from sitebuild.tools import MODULES, ROOT
from support.host import built_site

TIME = "2026-01-31T20:15:00+01:00"
STOCK_MAIN = """
import sys
from pyodide.http import pyfetch

await (await pyfetch("{url}sources.zip")).unpack_archive(extract_dir="/app")
sys.path.append("/app/py")
from counterpool.browser.main import start

start()
"""


def stock_site(url):
    """The same page and worker, but with Pyodide as it comes, and our code, Jinja and the templates as sources."""
    # The page still asks for our packs, so here they are empty and cost it nothing.
    files = {name: squeeze(b"") if name.endswith(".bin") else content for name, content in built_site().items()}
    [folder] = {name.partition("/")[0] for name in files if name.startswith("app-")}
    sources = under("py", package_sources()) | read_tree(
        ROOT, "py/counterpool/**/*.py", "py/**/*.toml", "templates/**/*"
    )
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as packed:
        for name, content in sources.items():
            packed.writestr(name, content)
    stock = read_tree(MODULES / "pyodide", "pyodide.mjs", "pyodide.asm.*", "python_stdlib.zip", "pyodide-lock.json")
    stock |= {"interpreter.js": stock["pyodide.mjs"], "main.txt": STOCK_MAIN.format(url=url).encode()}
    return files | under(folder, stock) | {"sources.zip": archive.getvalue()}


def long_campaign(facts=200_000, characters=200):
    """The rows and records of a campaign's storage."""
    rules = [Rules(load_game("order-chaos")), Rules(load_game("fringe"))]
    deeds = islice(_deeds(rules, characters), facts)
    stamped = (Fact(f"{clock:016x}", "bench", clock, clock, TIME, deed) for clock, deed in enumerate(deeds, 1))
    rows = [row_of(write_fact(fact)) for fact in stamped]
    return rows, [RULES.record(rules_id(each), each) for each in rules]


def _deeds(rules, characters):
    """The sheets, and then for ever: seven rolls, a note, an edit to a sheet, and a slide one way or the other."""
    rng = random.Random(1)
    for number in range(characters):
        values = CHARACTER.write(example(rules[number % 2].game))
        edits = tuple(Edit(path, value) for path, value in values.items())
        yield Changed(f"sheet-{number}", CHARACTER.name, edits)
    names = {}
    for turn in count():
        for number in range(7):
            setup = Setup.starting(rules[number % 2])
            faces = roll_faces(setup.game, setup.sizes, setup.sizes, rng)
            roll = Roll(f"{turn:018x}{number}", TIME, setup, (Throw(faces),))
            yield Rolled(roll)
        yield Noted(roll.id, "Just made it")
        sheet = f"sheet-{turn % characters}"
        before = names.get(sheet, example(rules[turn % 2].game).name)
        names[sheet] = f"Hero {turn}"
        yield Changed(sheet, CHARACTER.name, (Edit("name", names[sheet], (before,)),))
        yield Slid("sheet-0", {"pools/order": 1 if turn % 2 else -1})
