"""From opening the site to a rolled result, beside the released commit."""

import tempfile
from collections import defaultdict
from statistics import median

from playwright.sync_api import sync_playwright

from benchmarks.phones import phone, row
from support.chromium import offline_ready, snapshot_made
from support.host import Host, built_site
from support.released import FORMAT_1, FORMAT_2, released_site

ROUNDS = 15
SLOW_LINE = 1_600_000  # bits a second
SLOW_ROUNDS = 3  # The line decides these, so they hardly vary.
FIRST_SCREEN = ("index.html", "style.css", "/app.js", ".woff2")
# Tap Roll as soon as it is there, and note the frame that shows the answer to that tap.
ROLL_AT_ONCE = """
window.rolledAt = new Promise((done) => addEventListener("DOMContentLoaded", () => {
    document.getElementById("roll").click();
    const isRolled = () => document.querySelector("html[data-state=ready]:not([data-stale]) #result .die");
    const drawn = () => requestAnimationFrame(() => setTimeout(() => done(performance.now())));
    new MutationObserver(() => isRolled() && drawn())
        .observe(document, { subtree: true, childList: true, attributeFilter: ["data-stale", "data-state"] });
}));
"""


def until_rolled(context, host):
    page = context.new_page()
    page.add_init_script(ROLL_AT_ONCE)
    page.goto(host.url, wait_until="domcontentloaded")
    return page, page.evaluate("rolledAt")


def two_visits(playwright, host, *, makes_a_snapshot=True):
    """The browser is closed between them."""
    found = {}
    host.log.clear()
    with tempfile.TemporaryDirectory() as profile:
        with phone(playwright, profile, reduced_motion="reduce") as context:
            page, found["first"] = until_rolled(context, host)
            found["longest"] = offline_ready(page).evaluate("longest")
            found["bytes"] = sum(size for _, size in host.log)
            first_sent = dict(reversed(host.log))
            found["screen"] = sum(size for path, size in first_sent.items() if path.endswith(FIRST_SCREEN))
            if makes_a_snapshot:
                snapshot_made(page)
        with phone(playwright, profile, reduced_motion="reduce") as context:
            found["repeat"] = until_rolled(context, host)[1]
    return found


def compare(name, figures, form, unit=1):
    ours, released = (median(each) / unit for each in figures)
    print(f"| {name} | {form.format(ours)} | {form.format(released)} | {ours / released:.2f} |", flush=True)


def main():
    print("\n| In Chromium | Now | Released | Ratio |\n|---|--:|--:|--:|")
    with (
        sync_playwright() as playwright,
        Host(built_site()) as ours,
        Host(released_site(FORMAT_2)) as released,
        Host(released_site(FORMAT_1)) as first_release,
    ):
        found, first_repeats = defaultdict(lambda: ([], [])), []
        for _ in range(ROUNDS):
            for side, host in enumerate((ours, released)):
                for name, figure in two_visits(playwright, host).items():
                    found[name][side].append(figure)
            first_repeats.append(two_visits(playwright, first_release, makes_a_snapshot=False)["repeat"])
        compare("Repeat visit", found["repeat"], "{:,.0f} ms")
        compare(f"Repeat visit, against `{FORMAT_1}`", (found["repeat"][0], first_repeats), "{:,.0f} ms")
        compare("First visit", found["first"], "{:,.0f} ms")
        compare("Downloaded until ready offline", found["bytes"], "{:.2f} MB", 1e6)
        compare("The readable first screen", found["screen"], "{:.0f} kB", 1e3)
        for _ in range(SLOW_ROUNDS):
            for side, host in enumerate((ours, released)):
                host.bits_a_second = SLOW_LINE
                with phone(playwright, reduced_motion="reduce") as context:
                    found["slow"][side].append(until_rolled(context, host)[1])
        compare("First visit at 1.6 Mbit/s", found["slow"], "{:.1f} s", 1e3)
    longest = median(found["longest"][0])
    row("Longest main-thread task in a first visit", f"{longest:.0f} ms | |" if longest else "under 50 ms | |")
