"""Responsiveness, memory and large saves, in Chromium with phone emulation, over loopback."""

import gzip
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from benchmarks.fixtures import as_backup, campaign_of_scenes, live_campaign, long_campaign
from benchmarks.phones import ROLL, ROUNDS, fill, phone, python_memory, row, settled, taps, visit
from support.chromium import download, go, press, says
from support.host import Host

FRAMES = """async (rolls) => {
    if (rolls) {
        document.getElementById("roll").click();
        while (!document.documentElement.hasAttribute("data-telling")) await new Promise(requestAnimationFrame);
    }
    const start = performance.now();
    let frames = 0;
    for (; performance.now() - start < 1000; frames += 1) await new Promise(requestAnimationFrame);
    return frames;
}"""
UNTIL_LISTED = """async () => {
    while (!document.querySelector("#campaign .listed")) await new Promise(requestAnimationFrame);
    return performance.now();
}"""


def in_play(playwright):
    with Host() as host, phone(playwright) as context:
        page = settled(context, f"{host.url}#game=fringe&success=1&failure=3")
        page.evaluate("longest = 0")
        stepper = taps(page, "[data-step='1']", "#odds", 10)
        row("Tap to paint, stepper", f"{stepper:.0f} ms")
        page.goto(host.url + ROLL)
        page.locator("#size-pain").wait_for()
        taps(page, "#roll", "#result")
        longest = page.evaluate("longest")
        row("Longest main-thread task in play", f"{longest:.0f} ms" if longest else "under 50 ms")
        devtools = context.new_cdp_session(page)

        def memory():
            devtools.send("HeapProfiler.collectGarbage")
            of_page = devtools.send("Runtime.getHeapUsage")["usedSize"] / 1e6
            return f"Python {python_memory(page):.0f} MB, page {of_page:.1f} MB"

        row("Memory at first", memory())
        taps(page, "#roll", "#result", 1000)
        row("Memory after 1,000 rolls", memory())


def telling(playwright):
    links = {13: ROLL, 200: "#game=fringe&success=100&failure=100"}
    with Host() as host, phone(playwright) as context:
        settled(context, host.url).close()
        for dice, link in links.items():
            page = visit(context, host.url + link)[0]
            rounds = [(page.evaluate(FRAMES, True), page.evaluate(FRAMES, False)) for _ in range(ROUNDS)]
            rolling, still = map(median, zip(*rounds, strict=True))
            row(f"Frames in the second that tells {dice} dice", f"{rolling}, {rolling / still:.2f} of a still page’s")
            page.close()


def with_scenes(playwright):
    with Host() as host, phone(playwright) as small, phone(playwright) as large:
        opened = {small: [], large: []}
        for context, size in ((small, (2, 20)), (large, (200, 20_000))):
            settled(context, host.url).close()
            fill(context, host, *campaign_of_scenes(*size))
        for context in [small, large] * ROUNDS:
            page = context.new_page()
            page.goto(f"{host.url}#ui.view=campaign")
            opened[context].append(page.evaluate(UNTIL_LISTED))
            page.close()
    ratio = median(opened[large]) / median(opened[small])
    row("Opening a campaign of 200 scenes and 20,000 rolls", f"{ratio:.2f} of the time with 2 and 20")


def exporting(playwright):
    rolls = 20_000
    with Host() as host, phone(playwright) as old:
        settled(old, host.url).close()
        fill(old, host, *campaign_of_scenes(200, rolls))
        page = visit(old, f"{host.url}#ui.view=log")[0]
        page.locator("#log-form > summary").click()
        assert download(page, "Export CSV").count(b"\n") == rolls + 1
        row("Python’s memory, exporting 20,000 rolls as CSV", f"{python_memory(page):.0f} MB")


def backing_up(playwright):
    with Host() as host, phone(playwright) as context, TemporaryDirectory() as folder:
        context.set_default_timeout(1_800_000)
        file = Path(folder) / "backup.json.gz"
        file.write_bytes(as_backup(*live_campaign(600, 60_000)))
        page = settled(context, f"{host.url}#ui.view=saves")
        began = time.perf_counter()
        page.locator("input[type=file]").set_input_files(file)
        press(page, "Restore")
        row("Checking a backup of 60,000 live rolls", _memory_and_time(page, began))
        began = time.perf_counter()
        page.get_by_text("Restored.").first.wait_for()
        row("Then restoring it", _memory_and_time(page, began))
        go(page, "log")
        says(page, "60,000 rolls in the log")
        page.close()

        page = visit(context, f"{host.url}#ui.view=saves")[0]
        began = time.perf_counter()
        backup = download(page, "Download a backup")
        row("Backing them up", _memory_and_time(page, began))
        row("That backup", f"{len(backup) / 1e6:.0f} MB, and {len(gzip.decompress(backup)) / 1e6:.0f} MB unpacked")


def _memory_and_time(page, began):
    return f"{python_memory(page):.0f} MB of Python’s memory, {time.perf_counter() - began:.0f} s"


def with_saves(playwright):
    rows, records = long_campaign()
    with Host() as host, phone(playwright) as empty, phone(playwright) as full:
        starts, rolls = {empty: [], full: []}, {empty: [], full: []}
        for context in starts:
            settled(context, host.url).close()
        took = fill(full, host, rows, records)
        row(f"Rebuilding the checkpoint from {len(rows):,} facts", f"{took / 1000:.0f} s")
        for context in [empty, full] * ROUNDS:
            page, took = visit(context, host.url)
            starts[context].append(took)
            rolls[context].append(taps(page, "#roll", "#result"))
            page.close()
        for name, times in (("Start", starts), ("Roll", rolls)):
            ratio = median(times[full]) / median(times[empty])
            row(f"{name} with {len(rows):,} facts and 200 characters", f"{ratio:.2f} of the time with none")


def main():
    print("\n| In Chromium | Figure |\n|---|--:|")
    with sync_playwright() as playwright:
        for part in (in_play, telling, with_scenes, exporting, backing_up, with_saves):
            part(playwright)
