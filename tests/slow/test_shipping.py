"""Installing from a wheel and from git into new environments, down to a roll; and the Pages workflow."""

import os
import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from sitebuild.files import read_tree
from sitebuild.tools import MODULES, ROOT
from support.chromium import press
from support.host import Host
from support.live_pages import feed_of, go_live, join
from support.processes import free_port, serving

pytestmark = pytest.mark.slow
CLEAN = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}


def run(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **{"env": CLEAN} | options).stdout


@pytest.fixture
def source(tmp_path):
    """The work tree as a repository of its own, with nothing built or installed."""
    folder = tmp_path / "source"
    for name in run("git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT).splitlines():
        if (ROOT / name).exists():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    for words in (
        ["init", "-q"],
        ["add", "."],
        ["-c", "user.name=Test", "-c", "user.email=test@example.org", "commit", "-qm", "Test"],
    ):
        run("git", *words, cwd=folder)
    return folder


def test_a_checkout_with_crlf_builds_a_site_that_git_leaves_as_it_is(source):
    for name in run("git", "grep", "-Il", "", cwd=source).splitlines():
        (source / name).write_bytes((source / name).read_bytes().replace(b"\n", b"\r\n"))
    (source / "node_modules").symlink_to(MODULES)
    run(sys.executable, "-m", "sitebuild", cwd=source, env=CLEAN | {"PYTHONPATH": str(source / "py")})
    texts = {
        name: content for name, content in read_tree(source / "_site", "**/*").items() if b"\0" not in content[:8000]
    }
    assert "icon.svg" in texts
    assert [name for name, content in texts.items() if b"\r\n" in content] == []


def rolls(visit, url):
    visit.origins.append("/".join(url.split("/")[:3]))
    page = visit.open(url)
    press(page, "Roll")
    expect(page.locator("#result .die")).to_have_count(13)


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_an_install_serves_and_exports_the_site(visit, source, tmp_path, way):
    run(sys.executable, "-m", "venv", tmp_path / "venv")
    programs = tmp_path / "venv/bin"
    without_node = {"env": CLEAN | {"PATH": str(programs)}, "cwd": tmp_path}
    if way == "wheel":
        run(sys.executable, "-m", "pip", "wheel", "--quiet", "--wheel-dir", tmp_path, source)
        run(programs / "pip", "install", "--quiet", "--no-index", *tmp_path.glob("*.whl"), **without_node)
    else:
        run(programs / "pip", "install", "--quiet", f"git+{source.as_uri()}")
    shutil.rmtree(source)

    assert "191/256" in run(programs / "counterpool", "odds", "fringe", "success=6", "failure=3", **without_node)
    assert list(tmp_path.glob("venv/lib/*/site-packages/counterpool/py.typed"))
    port = free_port()
    with serving([programs / "counterpool", "serve", "--port", str(port)], port, **without_node):
        rolls(visit, f"http://127.0.0.1:{port}/")
    wanted = f"{next(tmp_path.glob('*.whl'))}[live]" if way == "wheel" else "counterpool[live]"
    run(programs / "pip", "install", "--quiet", wanted)
    with serving([programs / "counterpool", "serve", "--port", str(port)], port, **without_node):
        visit.expected.append("WebSocket connection")
        master = visit.open(f"http://127.0.0.1:{port}/")
        press(join(visit.open(go_live(master)), "Ann"), "Roll")
        expect(feed_of(master)).to_have_count(1)
    run(programs / "counterpool", "export", "public", **without_node)
    exported = read_tree(tmp_path / "public", "**/*")
    assert exported["sw.js"] == (ROOT / "_site/sw.js").read_bytes(), "Two builds of the same sources must be the same."
    with Host(exported) as host:
        rolls(visit, host.url)


def test_the_pages_workflow_passes_actionlint():
    assert run("actionlint", ROOT / ".github/workflows/pages.yml") == ""


def test_the_build_names_a_missing_node():
    failed = subprocess.run(
        [sys.executable, ROOT / "build.py", "serve"], env={"PATH": ""}, capture_output=True, text=True, check=False
    )
    assert (failed.returncode, "needs Node 20" in failed.stderr) == (1, True)
