"""Frames, memory and large saves, in Chromium with phone emulation, over loopback."""

import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from benchmarks.fixtures import as_backup, campaign_of_scenes, live_campaign, long_campaign
from benchmarks.phones import ROLL, ROUNDS, beside, fill, phone, python_memory, settled, taps, visit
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


def a_long_evening(playwright):
    with Host() as host, phone(playwright) as context:
        page = settled(context, host.url + ROLL)
        devtools = context.new_cdp_session(page)

        def memory():
            devtools.send("HeapProfiler.collectGarbage")
            return python_memory(page) + devtools.send("Runtime.getHeapUsage")["usedSize"] / 1e6

        at_first = memory()
        taps(page, "#roll", "#result", 1000)
        beside("Memory of Python and the page after 1,000 rolls", memory(), "At first", at_first, "{:.1f} MB")


def telling(playwright):
    links = {13: ROLL, 200: "#game=fringe&success=100&failure=100"}
    with Host() as host, phone(playwright) as context:
        settled(context, host.url).close()
        for dice, link in links.items():
            page = visit(context, host.url + link)[0]
            rounds = [(page.evaluate(FRAMES, True), page.evaluate(FRAMES, False)) for _ in range(ROUNDS)]
            rolling, still = map(median, zip(*rounds, strict=True))
            beside(f"Frames in the second that tells {dice} dice", rolling, "A still page", still, "{:.0f}")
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
    name = "Opening a campaign of 200 scenes and 20,000 rolls"
    beside(name, median(opened[large]), "2 and 20", median(opened[small]), "{:,.0f} ms")


def backing_up(playwright):
    large, small = (_restore_and_back_up(playwright, rolls) for rolls in (30_000, 3_000))
    for name, form in {"Restoring": "{:.0f} s", "Backing up": "{:.0f} s", "Python’s memory for": "{:.0f} MB"}.items():
        beside(f"{name} 30,000 live rolls", large[name], "3,000", small[name], form)


def _restore_and_back_up(playwright, rolls):
    with Host() as host, phone(playwright) as context, TemporaryDirectory() as folder:
        file = Path(folder) / "backup.json.gz"
        file.write_bytes(as_backup(*live_campaign(rolls // 100, rolls)))
        page = settled(context, f"{host.url}#ui.view=saves")
        began = time.perf_counter()
        page.locator("input[type=file]").set_input_files(file)
        press(page, "Restore")
        page.get_by_text("Restored.").first.wait_for()
        found = {"Restoring": time.perf_counter() - began}
        go(page, "log")
        says(page, f"{rolls:,} rolls in the log")
        go(page, "saves")
        began = time.perf_counter()
        download(page, "Download a backup")
        return found | {"Backing up": time.perf_counter() - began, "Python’s memory for": python_memory(page)}


def with_saves(playwright):
    rows, records = long_campaign()
    with Host() as host, phone(playwright) as empty, phone(playwright) as full:
        starts, rolls = {empty: [], full: []}, {empty: [], full: []}
        for context in starts:
            settled(context, host.url).close()
        fill(full, host, rows, records)
        for context in [empty, full] * ROUNDS:
            page, took = visit(context, host.url)
            starts[context].append(took)
            rolls[context].append(taps(page, "#roll", "#result"))
            page.close()
        for name, times in (("Start", starts), ("Roll", rolls)):
            title = f"{name} with {len(rows):,} facts and 200 characters"
            beside(title, median(times[full]), "With none", median(times[empty]), "{:,.0f} ms")


def main():
    print("\n| In Chromium | Figure | Baseline | Ratio |\n|---|--:|--:|--:|")
    with sync_playwright() as playwright:
        for part in (a_long_evening, telling, with_scenes, backing_up, with_saves):
            part(playwright)
