"""Hosts that answer wrongly."""

import pytest
from playwright.sync_api import expect

from support.chromium import PATIENCE, offline_ready, press, ready, says
from support.host import Host, built_site


def test_the_site_has_no_file_that_a_stock_host_mistakes():
    assert [name for name in built_site() if name.endswith((".mjs", ".py"))] == []


@pytest.mark.parametrize(
    ("name", "fault"),
    [
        ("pyodide.wasm.bin", "front page"),
        ("pyodide.wasm.bin", "half"),
        ("pyodide.asm.js", "half"),
        ("core.js", "front page"),
    ],
)
@pytest.mark.slow
def test_try_again_gets_past_one_wrong_answer(visit, name, fault):
    with Host(cache_control="max-age=600") as host:
        visit.origins.append(host.origin)
        visit.expected.append("")
        [path] = [path for path in host.files if path.endswith(f"/{name}")]
        whole = host.files[path]
        host.files[path] = host.files["index.html"] if fault == "front page" else whole[: len(whole) // 2]
        page = visit.context().new_page()
        page.goto(host.url)
        expect(page.get_by_text("could not start")).to_be_visible(timeout=PATIENCE)
        host.files[path] = whole
        with page.expect_navigation():
            press(page, "Try again")
        press(offline_ready(ready(page)), "Roll")
        says(page, " against ", "#result")
