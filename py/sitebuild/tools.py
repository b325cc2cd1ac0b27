"""Finding and installing what the build and the tests need. Standard library only, as it runs before the rest."""

import hashlib
import os
import re
import shutil
import socket
import subprocess
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
MODULES = ROOT / "node_modules"
CACHE = ROOT / ".cache"
NODE_VERSION = 20
SLOW_TEST_PACKAGES = (
    "firefox-esr",
    "webkit2gtk-driver",
    "xvfb",
    "xauth",
    "dbus",
    "apache2",
    "nginx-light",
    "dokuwiki",
    "mediawiki",
    "php-cli",
    "php-sqlite3",
    "mosquitto",
    "nats-server",
)


def _environment() -> dict[str, str]:
    return os.environ | {"PYTHONPATH": os.pathsep.join([str(ROOT / "py"), str(ROOT / "tests")])}


def become(*command: str | Path) -> None:
    """Run a last step in place of this process, so that stopping one stops the other. On Windows it runs as a child."""
    if os.name != "nt":
        os.execve(command[0], command, _environment())
    run(*command)


def run(*command: str | Path) -> None:
    """Run a step, and stop where it fails."""
    if code := subprocess.run(command, cwd=ROOT, env=_environment(), check=False).returncode:
        print(f"This step failed: {' '.join(map(str, command))}", file=sys.stderr)
        sys.exit(code)


def _output(*command: str | Path) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=False).stdout


def node() -> str:
    found = shutil.which("node")
    version = re.match(r"v(\d+)", _output(found, "--version")) if found else None
    if not found or not version or int(version[1]) < NODE_VERSION:
        have = f"this is Node {version[1]}" if version else "there is no `node` on PATH"
        sys.exit(f"Building Counterpool needs Node {NODE_VERSION} or later, and {have}. Get it from nodejs.org.")
    return found


def install_node_packages(*, for_tests: bool) -> None:
    node()
    stamp, lock = MODULES / ".installed", hashlib.sha256((ROOT / "package-lock.json").read_bytes()).hexdigest()
    if stamp.exists() and stamp.read_text() in (f"{lock} {for_tests}", f"{lock} True"):
        return
    if not (npm := shutil.which("npm")):
        sys.exit("Building Counterpool needs npm, which comes with Node, and there is no `npm` on PATH.")
    print("Installing the browser runtime…", flush=True)
    run(npm, "ci", "--ignore-scripts", "--no-audit", "--no-fund", "--include=dev" if for_tests else "--omit=dev")
    stamp.write_text(f"{lock} {for_tests}")


def install_python_packages(groups: list[str]) -> Path:
    """Make `.venv` hold these dependency groups, and give its Python."""
    venv = ROOT / ".venv"
    python, stamp = venv / ("Scripts/python.exe" if os.name == "nt" else "bin/python"), venv / "installed.txt"
    if not (stamp.exists() and python.exists()):
        if subprocess.run([sys.executable, "-m", "venv", "--clear", venv], check=False).returncode:
            sys.exit("Python could not make a virtual environment. On Debian and Ubuntu, install python3-venv.")
        stamp.write_text("")
    known = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["dependency-groups"]
    have = stamp.read_text().split()
    if missing := [package for group in groups for package in known[group] if package not in have]:
        print("Installing Python packages…", flush=True)
        run(python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", *missing)
        replaced = {re.split("[=>]", package)[0] for package in missing}
        stamp.write_text("\n".join([*(own for own in have if re.split("[=>]", own)[0] not in replaced), *missing]))
    return python


def install_debian_packages(*packages: str) -> None:
    if not shutil.which("apt-get"):
        sys.exit(f"These are needed, and can only be installed for you on Debian: {', '.join(packages)}.")
    if missing := [own for own in packages if "ok installed" not in _output("dpkg-query", "-Wf", "${Status}", own)]:
        print(f"Installing Debian packages: {' '.join(missing)}", flush=True)
        apt = [*["sudo"] * (os.geteuid() != 0), "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
        run(*apt, "update")
        run(*apt, "install", "--yes", "--no-install-recommends", *missing)


def find_chromium(python: Path) -> str:
    """Chromium from the setting or PATH, or else Playwright's, or else Debian's."""
    if chosen := os.environ.get("COUNTERPOOL_CHROMIUM"):
        return shutil.which(chosen) or sys.exit(f"COUNTERPOOL_CHROMIUM is {chosen}, which is not a program.")
    if found := next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None):
        return found
    if subprocess.run([python, "-m", "playwright", "install", "--no-shell", "chromium"], check=False).returncode == 0:
        ask = "from playwright.sync_api import sync_playwright as s\nwith s() as p: print(p.chromium.executable_path)"
        if (own := _output(python, "-c", ask).strip()) and _output(own, "--version"):
            return own
    install_debian_packages("chromium", "fonts-liberation")
    return shutil.which("chromium") or sys.exit("No Chromium could be installed. Set COUNTERPOOL_CHROMIUM to one.")


def install_slow_test_programs() -> None:
    install_debian_packages(*SLOW_TEST_PACKAGES)
    if not shutil.which("actionlint"):
        folder = CACHE / "actionlint"
        if not (folder / "bin/actionlint").exists():
            if not (micromamba := shutil.which("micromamba")):
                sys.exit("The slow tests need actionlint on PATH, or micromamba to install it with.")
            run(micromamba, "create", "--yes", "--quiet", "--prefix", folder, "--channel", "conda-forge", "actionlint")
        os.environ["PATH"] += os.pathsep + str(folder / "bin")


def usual_or_free_port() -> str:
    """The usual port if it is free, as the browser keeps saves apart by port; otherwise any."""
    from counterpool.cli.serving import PORT

    with socket.socket() as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, os.name != "nt")
        try:
            probe.bind(("127.0.0.1", PORT))
        except OSError:
            return "0"
    return str(PORT)
