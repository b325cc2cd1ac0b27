"""The released versions of the site, built from their commits.

They use the present `node_modules`, which is why `package.json` has `@noble/ed25519` for development.
"""

import io
import os
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from sitebuild.files import read_tree
from sitebuild.tools import MODULES, ROOT

FORMAT_1, FORMAT_2 = "207af48", "03d449e"


def released_site(commit):
    archive = subprocess.run(["git", "archive", commit], cwd=ROOT, check=True, stdout=subprocess.PIPE).stdout
    with tempfile.TemporaryDirectory() as name, tarfile.open(fileobj=io.BytesIO(archive)) as sources:
        folder = Path(name)
        sources.extractall(folder, filter="data")
        (folder / "node_modules").symlink_to(MODULES)
        environment = os.environ | {"PYTHONPATH": str(folder / "py")}
        subprocess.run([sys.executable, "-m", "sitebuild"], cwd=folder, env=environment, check=True, stdout=sys.stderr)
        return read_tree(folder / "_site", "**/*")
