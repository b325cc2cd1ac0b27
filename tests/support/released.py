"""The released versions of the site, built from their commits.

They use the present `node_modules`, which is why `package.json` has `@noble/ed25519` for development.
"""

import io
import os
import subprocess
import sys
import tarfile
import tempfile
from contextlib import contextmanager
from pathlib import Path

from sitebuild.files import read_tree
from sitebuild.tools import MODULES, ROOT

FORMAT_1, FORMAT_2 = "207af48", "03d449e"


def released_site(commit):
    with _sources(commit) as folder:
        (folder / "node_modules").symlink_to(MODULES)
        _python(folder, "-m", "sitebuild")
        return read_tree(folder / "_site", "**/*")


def released_output(commit, program):
    """What a program prints when it is run with a release's code and test helpers."""
    with _sources(commit) as folder:
        return _python(folder, "-c", program)


@contextmanager
def _sources(commit):
    archive = subprocess.run(["git", "archive", commit], cwd=ROOT, check=True, stdout=subprocess.PIPE).stdout
    with tempfile.TemporaryDirectory() as name, tarfile.open(fileobj=io.BytesIO(archive)) as sources:
        sources.extractall(name, filter="data")
        yield Path(name)


def _python(folder, *arguments):
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(folder / "py"), str(folder / "tests")])}
    command = [sys.executable, *arguments]
    return subprocess.run(command, cwd=folder, env=environment, check=True, stdout=subprocess.PIPE).stdout
