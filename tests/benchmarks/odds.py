"""Our odds beside Icepool's, in CPython and in Pyodide."""

import importlib.util
import json
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

from counterpool import list_games
from sitebuild.files import read_tree, under, write_tree
from sitebuild.tools import ROOT, node

SMALL, MEDIUM, LARGE, HUGE = (3, 3, 2, 5), (5, 5, 3, 8), (10, 10, 10, 15), (30, 30, 20, 50)
# A row's name, our work, the peer's, and whether the two must give the same result.
ROWS = [
    ("3/3/2/5", ("joint", SMALL), ("tuned", SMALL), True),
    ("3/3/2/5, idiomatic Icepool", ("joint", SMALL), ("idiomatic", SMALL), True),
    ("5/5/3/8", ("joint", MEDIUM), ("tuned", MEDIUM), True),
    ("10/10/10/15", ("joint", LARGE), ("tuned", LARGE), True),
    ("30/30/20/50, against its 10/10/10/15", ("joint", HUGE), ("tuned", LARGE), False),
    ("Heat map, against its 3/3/2/5", ("heat map", SMALL), ("tuned", SMALL), False),
    ("Fringe margins, 100 against 100", ("margins", (100, 100)), ("sum of dice", (100, 100)), True),
    ("`40d20kh10`", ("notation", ("40d20kh10",)), ("keep highest", (40, 20, 10)), True),
    ("`100d20`", ("notation", ("100d20",)), ("total", (100, 20)), True),
]
# These run only once in each process.
COLD_ROWS = [
    ("`genesys` 2/2/3 against 2/2/2", "genesys", (2, 2, 3, 2, 2, 2)),
    ("`vampire-5` 10, Hunger 3, difficulty 4", "vampire-5", (10, 3, 4)),
    ("`neon-city` 11 against 11", "neon-city", (11, 11)),
]
FIRST_CALLS = [
    ("First call, 3/3/2/5", ("first call", ("order-chaos", *SMALL)), ("tuned, once", SMALL), False),
    ("First call, 10/10/10/15", ("first call", ("order-chaos", *LARGE)), ("tuned, once", LARGE), False),
    ("First call, `40d20kh10`", ("first call", ("40d20kh10",)), ("keep highest", (40, 20, 10)), False),
    ("First call, `100d20`", ("first call", ("100d20",)), ("total", (100, 20)), False),
    ("First call, `vampire-5` 10, 3, 4", ("first call", ("vampire-5", 10, 3, 4)), ("vampire-5", (10, 3, 4)), False),
]
ROUNDS = 3


@cache
def measure(folder, runtime, name, sizes, round_number):
    script = Path(folder) / "script.py"
    where = "/job" if runtime == "Pyodide" else folder
    script.write_text(
        f"import sys\nsys.path.insert(0, {where!r})\nfrom benchmarks import cases\ncases.measure({name!r}, {sizes})"
    )
    command = (
        [node(), ROOT / "py/sitebuild/in_pyodide.mjs", script, folder]
        if runtime == "Pyodide"
        else [sys.executable, script]
    )
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


def main():
    icepool = Path(importlib.util.find_spec("icepool").origin).parent
    with tempfile.TemporaryDirectory() as folder:
        for package in (icepool, ROOT / "py/counterpool", ROOT / "tests/benchmarks"):
            write_tree(Path(folder), under(package.name, read_tree(package, "**/*.py", "**/*.toml")))
        for runtime in ("CPython", "Pyodide"):
            print(f"\n| {runtime} | Ours | Icepool | Times its speed | Peak MB, ours and its |\n|---|--:|--:|--:|--:|")
            for title, our_work, their_work, same in ROWS + FIRST_CALLS:
                print_row(title, *in_turn(folder, (runtime, *our_work), (runtime, *their_work)), same)
            for title, game, sizes in COLD_ROWS:
                cases = (runtime, "everything", (game, *sizes)), (runtime, game, sizes)
                print_row(title, *in_turn(folder, *cases), same=True)
        print_each_game(folder)


def in_turn(folder, *cases):
    """Each case's median run, over rounds in which the cases take turns."""
    rounds = [[measure(folder, *case, number) for case in cases] for number in range(ROUNDS)]
    return [sorted(runs, key=lambda run: run["ms"])[ROUNDS // 2] for runs in zip(*rounds, strict=True)]


def print_row(title, ours, theirs, same):
    assert not same or ours["digest"] == theirs["digest"], f"The results for {title} differ."
    times = f"{ours['ms']:,.2f} ms | {theirs['ms']:,.1f} ms | {theirs['ms'] / ours['ms']:,.1f}"
    print(f"| {title} | {times} | {ours['mb']:.0f}, {theirs['mb']:.0f} |", flush=True)


def print_each_game(folder):
    print("\n| Game | Usual, Pyodide | Ten times, CPython | Ten times, Pyodide |\n|---|--:|--:|--:|")
    for game in list_games():
        cases = ("Pyodide", 1), ("CPython", 10), ("Pyodide", 10)
        runs = in_turn(folder, *((runtime, "all odds", (game, times)) for runtime, times in cases))
        cells = " | ".join(f"{run['ms']:,.1f} ms, {run['mb']:.0f} MB" for run in runs)
        print(f"| `{game}` | {cells} |", flush=True)
