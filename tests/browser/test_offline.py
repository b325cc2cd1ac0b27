import gzip
import json
import struct

import pytest
from playwright.sync_api import expect

from sitebuild.assemble import site_files
from support.chromium import (
    PHONE,
    every_screen,
    go,
    launch_options,
    look_for_update,
    offline_ready,
    open_the_share_dialog,
    press,
    ready,
    says,
)
from support.host import Host, built_site

CACHED = "max-age=600"  # as GitHub Pages sends


@pytest.fixture(scope="session")
def second_version():
    return site_files(extra_style=b":root{--second:yes}")


def is_second(page):
    return page.evaluate("getComputedStyle(document.documentElement).getPropertyValue('--second')") == "yes"


@pytest.mark.slow
def test_after_one_visit_every_screen_works_with_no_server(playwright, visit, tmp_path):
    def restart():
        return visit.watch(
            playwright.chromium.launch_persistent_context(
                tmp_path, **launch_options(), **PHONE, reduced_motion="reduce"
            )
        )

    first = restart()
    offline_ready(visit.open(context=first))
    assert (
        len(visit.host.downloads("wasm"))
        == len(visit.host.downloads("library"))
        == len(visit.host.downloads("asm.js"))
        == 1
    )
    assert sum(size for _, size in visit.host.log) < 5_000_000
    first.close()
    visit.host.stop()
    assert len(list(every_screen(visit.open(context=restart())))) > 30


def test_the_first_screen_is_light_and_the_app_installable():
    files = built_site()
    first_screen = [
        content for name, content in files.items() if name.endswith(("index.html", "/style.css", "/app.js", ".woff2"))
    ]
    assert len(first_screen) == 4
    assert sum(len(gzip.compress(content)) for content in first_screen) < 60_000
    icons = json.loads(files["manifest.webmanifest"])["icons"]
    assert all(icon["sizes"] == "{}x{}".format(*struct.unpack(">II", files[icon["src"]][16:24])) for icon in icons)
    assert "maskable" in [icon.get("purpose") for icon in icons]


@pytest.mark.slow
def test_an_update_is_offered_whole_and_spares_the_runtime(visit, second_version):
    with Host(cache_control=CACHED) as host:
        visit.origins.append(host.origin)
        page = offline_ready(visit.open(host.url))
        page.evaluate("caches.open('another site').then((cache) => cache.put('/theirs', new Response('kept')))")
        other = visit.open(host.url, page.context)
        press(page, "Roll")
        host.files, host.log = dict(second_version), []
        assert look_for_update(page) == "installed"
        says(page, "A new version is ready", "#notices")
        assert (is_second(page), host.downloads("runtime-")) == (False, [])

        with page.expect_navigation():
            press(page, "Update now")
        assert is_second(offline_ready(ready(page)))
        says(page, " against ", "#result")
        # The old tab still gets its own late-loaded part, which the host has dropped.
        press(other, "Share this set-up")
        open_the_share_dialog(other)
        expect(other.locator("#qr svg")).to_be_visible()
        assert not is_second(other)
        other.close()
        offline_ready(ready(page.reload() and page))
        assert len([name for name in page.evaluate("caches.keys()") if name.startswith("counterpool ")]) == 1
        assert page.evaluate("caches.match('/theirs').then((response) => response.text())") == "kept"


@pytest.mark.parametrize("fault", ["cut", "stale"])
@pytest.mark.slow
def test_a_broken_update_leaves_the_old_version_working(visit, second_version, fault):
    page = offline_ready(visit.open())
    visit.host.files = dict(second_version)
    if fault == "cut":
        visit.host.cut = lambda path: path.endswith("style.css")
    else:
        visit.host.files["index.html"] = built_site()["index.html"]
    assert look_for_update(page) == "redundant"
    press(offline_ready(ready(page.reload() and page)), "Roll")
    says(page, " against ", "#result")
    assert not is_second(page)

    visit.host.files, visit.host.cut = dict(second_version), lambda path: False
    page.wait_for_timeout(500)
    assert look_for_update(page) == "installed"


def test_over_plain_http_it_works_and_says_why_not_offline(visit):
    with Host(name="cabin.test") as host:
        visit.origins.append(host.origin)
        page = visit.open(host.url)
        press(page, "Roll")
        press(page, "Share this result")
        press(page, "Copy link")
        says(page, "The text is selected", "#dialog")
        press(page, "Close")
        go(page, "install")
        says(page, "plain HTTP")
