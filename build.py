"""Build, serve, test and benchmark Counterpool. It needs Python 3.11+ and Node 20+, and installs the rest itself."""

import argparse
import os
import sys
from pathlib import Path

if sys.hexversion < 0x030B0000:
    sys.exit("Counterpool needs Python 3.11 or later, and this is Python " + sys.version.split()[0] + ".")

sys.path.insert(0, os.path.join(os.path.dirname(os.path.abspath(__file__)), "py"))

from sitebuild import tools

IN_PARALLEL = ["-n", "2", "--dist", "worksteal"]
QUICK_FOLDERS = ["rules", "notation", "chances", "play", "lab", "formats", "wiki", "app/screens"]
QUICK_TESTS = [f"tests/{folder}" for folder in QUICK_FOLDERS]


def check_python(python: Path) -> None:
    """Check the Python's style, its types and its import contracts."""
    tools.run(python, "-m", "ruff", "check")
    tools.run(python, "-m", "ruff", "format", "--check")
    tools.run(python, "-m", "mypy")
    tools.run(python.with_name("lint-imports"), "--no-cache")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    serve = commands.add_parser("serve", help="build the site and serve it on loopback, with a relay for live tables")
    serve.add_argument("--port", metavar="N")
    serve.add_argument("--lan", nargs="?", const="", metavar="ADDRESS", help="let others on this network in")
    site = commands.add_parser("site", help="build the site into _site/")
    site.add_argument("--address", default="", metavar="URL", help="where it will be hosted, for link previews")
    site.add_argument("--relay", action="append", default=[], metavar="URL", help="a relay for its live tables")
    extent = commands.add_parser(
        "test", help="run every check; other arguments go to pytest"
    ).add_mutually_exclusive_group()
    extent.add_argument("--quick", action="store_true", help="only the fast checks, with no browser and no site build")
    extent.add_argument(
        "--all", action="store_true", help="also other browsers, wikis, servers and installs (needs Debian packages)"
    )
    commands.add_parser("bench", help="measure speed and size; name `odds`, `browser` or `live` for one part")
    commands.add_parser("pictures", help="take the manual's pictures, and the one for link previews, again")
    args, rest = parser.parse_known_args()
    if rest and args.command in ("serve", "site", "pictures"):
        parser.error("unrecognized arguments: " + " ".join(rest))

    checking, slow = args.command in ("test", "bench", "pictures"), getattr(args, "all", False)
    if getattr(args, "quick", False):
        python = tools.install_python_packages(["site", "live", "test"])
        check_python(python)
        tools.run(python, "-m", "pytest", *IN_PARALLEL, "-m", "not hypothesis and not long", *QUICK_TESTS, *rest)
        return
    tools.install_node_packages(for_tests=checking)
    groups = {"site": True, "live": args.command != "site", "test": checking, "slow": slow}
    python = tools.install_python_packages([group for group, is_needed in groups.items() if is_needed])
    tools.run(python, "-m", "sitebuild", getattr(args, "address", ""), *getattr(args, "relay", []))
    if checking:
        os.environ["COUNTERPOOL_CHROMIUM"] = tools.find_chromium(python)
    if args.command == "serve":
        lan = [] if args.lan is None else [f"--lan={args.lan}"]
        tools.become(python, "-m", "counterpool", "serve", "--port", args.port or tools.usual_or_free_port(), *lan)
    elif args.command == "pictures":
        tools.run(python, "-m", "support.pictures")
    elif args.command == "bench":
        tools.run(python, "-m", "benchmarks", *rest)
    elif args.command == "test":
        if slow:
            tools.install_slow_test_programs()
            os.environ["COUNTERPOOL_THOROUGH"] = "1"
        check_python(python)
        tools.run(tools.node(), tools.MODULES / "@biomejs/biome/bin/biome", "ci", "--error-on-warnings")
        tools.run(python, "-m", "pytest", *IN_PARALLEL, *["-m", ""] * slow, *rest)


if __name__ == "__main__":
    main()
