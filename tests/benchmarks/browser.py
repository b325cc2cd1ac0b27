"""Start-up, size, responsiveness and memory, in Chromium with phone emulation, over loopback."""

import json
import tempfile
import time
from contextlib import contextmanager
from statistics import median

from playwright.sync_api import sync_playwright

from benchmarks.fixtures import campaign_of_scenes, long_campaign, stock_site
from support.chromium import PHONE, download, go, launch_options, offline_ready, ready
from support.host import Host

ROUNDS = 7
ROWS_AT_ONCE = 10_000
WATCH = """
window.longest = 0;
new PerformanceObserver((list) => list.getEntries().forEach((task) => (longest = Math.max(longest, task.duration))))
    .observe({ type: "longtask", buffered: true });
const isReady = () => document.documentElement?.dataset.state === "ready";
new MutationObserver(() => isReady() && (window.readyAt ??= performance.now()))
    .observe(document, { subtree: true, attributeFilter: ["data-state"] });
"""
# From the tap until the frame that shows Python's answer has been drawn.
TAP = """async ([selector, changing, times]) => {
    const taken = [];
    // Any other event ends the tumble, during which Roll would not answer.
    const rest = '<button id="rest" data-do="shell.nav.dismiss" hidden></button>';
    document.body.insertAdjacentHTML("beforeend", rest);
    for (let tap = 0; tap < times; tap += 1) {
        const changed = new Promise((done) => {
            const watcher = new MutationObserver(() => done(watcher.disconnect()));
            watcher.observe(document.querySelector(changing), { subtree: true, childList: true, characterData: true });
        });
        const start = performance.now();
        document.querySelector(selector).click();
        await changed;
        await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
        taken.push(performance.now() - start);
        document.getElementById("rest").click();
        await new Promise((rested) => setTimeout(rested, times < 100 ? 100 : 10));
    }
    return taken;
}"""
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
UNTIL_HISTORY = """async () => {
    while (!document.querySelector("#campaign ol li")) await new Promise(requestAnimationFrame);
    return performance.now();
}"""
FILL = """(json) => new Promise((done) => {
    const { rows, records } = JSON.parse(json);
    indexedDB.open("counterpool-2").onsuccess = ({ target }) => {
        const transaction = target.result.transaction(["facts", "log", "records"], "readwrite");
        for (const row of rows) {
            transaction.objectStore("facts").add(row);
            if (row.place) transaction.objectStore("log").add({ subject: row.about[0], place: row.place });
        }
        records.forEach((record) => transaction.objectStore("records").put(record));
        transaction.oncomplete = () => done(target.result.close());
    };
})"""


@contextmanager
def phone(playwright):
    """A browser with a new profile on disk."""
    with tempfile.TemporaryDirectory() as profile:
        context = playwright.chromium.launch_persistent_context(profile, **launch_options(), **PHONE)
        context.add_init_script(WATCH)
        context.set_default_timeout(600_000)
        time.sleep(1)  # Let the browser finish its own start.
        yield context
        context.close()


def visit(context, url):
    page = context.new_page()
    page.goto(url)
    return ready(page), page.evaluate("readyAt")


def taps(page, selector, changing, times=20):
    return median(page.evaluate(TAP, [selector, changing, times]))


def row(name, value):
    print(f"| {name} | {value} |", flush=True)


def start_up(playwright):
    first, repeat, stock, longest = [], [], [], []
    with Host() as host, Host() as plain:
        plain.files = stock_site(plain.url)
        for _ in range(ROUNDS):
            with phone(playwright) as context:
                host.log.clear()
                page, took = visit(context, host.url)
                first.append(took)
                longest.append(offline_ready(page).evaluate("longest"))
                sent = dict(reversed(host.log))
                total = sum(size for _, size in host.log)
                page.close()
                repeat.append(visit(context, host.url)[1])
            with phone(playwright) as context:
                stock.append(visit(context, plain.url)[1])
    row("Stock PyScript from sources, first visit", f"{min(stock):,.0f} ms (median {median(stock):,.0f})")
    for name, times in (("First visit", first), ("Repeat visit", repeat)):
        ratios = f"{min(times) / min(stock):.2f} of stock (by medians, {median(times) / median(stock):.2f})"
        row(name, f"{min(times):,.0f} ms, {ratios}")
    row("Longest main-thread task while starting", f"{median(longest):.0f} ms" if median(longest) else "under 50 ms")
    row("Downloaded until ready offline", f"{total / 1e6:.2f} MB")
    screen = sum(size for path, size in sent.items() if path.endswith(("index.html", "style.css", "/app.js", ".woff2")))
    row("The readable first screen", f"{screen / 1e3:.0f} kB")


def in_play(playwright):
    with Host() as host, phone(playwright) as context:
        page = offline_ready(visit(context, f"{host.url}#game=fringe&success=1&failure=3")[0])
        page.evaluate("longest = 0")
        stepper = taps(page, "[data-step='1']", "#odds", 10)
        row("Tap to paint, stepper", f"{stepper:.0f} ms")
        page.locator("#game-order-chaos").check()
        page.locator("#size-pain").wait_for()
        row("Tap to paint, Roll", f"{taps(page, '#roll', '#result'):.0f} ms")
        longest = page.evaluate("longest")
        row("Longest main-thread task in play", f"{longest:.0f} ms" if longest else "under 50 ms")
        devtools = context.new_cdp_session(page)

        def memory():
            devtools.send("HeapProfiler.collectGarbage")
            python = page.workers[0].evaluate("pythonMemory()")
            return (
                f"Python {python / 1e6:.0f} MB, page {devtools.send('Runtime.getHeapUsage')['usedSize'] / 1e6:.1f} MB"
            )

        row("Memory at first", memory())
        taps(page, "#roll", "#result", 1000)
        row("Memory after 1,000 rolls", memory())


def telling(playwright):
    links = {13: "#game=order-chaos&order=3&stat=3&chaos=2&pain=5", 200: "#game=fringe&success=100&failure=100"}
    with Host() as host, phone(playwright) as context:
        for dice, link in links.items():
            page = offline_ready(visit(context, host.url + link)[0])
            rounds = [(page.evaluate(FRAMES, True), page.evaluate(FRAMES, False)) for _ in range(ROUNDS)]
            rolling, still = map(median, zip(*rounds, strict=True))
            row(f"Frames in the second that tells {dice} dice", f"{rolling}, {rolling / still:.2f} of a still page’s")
            page.close()


def fill(context, host, rows, records):
    """Put saves straight into storage, and give the time of the start that first goes through them."""
    page = context.new_page()
    page.goto(host.url + "licences.html")
    for first in range(0, len(rows), ROWS_AT_ONCE):
        page.evaluate(FILL, json.dumps({"rows": rows[first : first + ROWS_AT_ONCE], "records": records}))
    page, took = visit(context, host.url)
    page.wait_for_timeout(3000)
    page.close()
    return took


def with_scenes(playwright):
    with Host() as host, phone(playwright) as small, phone(playwright) as large:
        opened = {small: [], large: []}
        for context, size in ((small, (2, 20)), (large, (200, 20_000))):
            offline_ready(visit(context, host.url)[0]).close()
            fill(context, host, *campaign_of_scenes(*size))
        for context in [small, large] * ROUNDS:
            page = context.new_page()
            page.goto(f"{host.url}#ui.view=campaign")
            opened[context].append(page.evaluate(UNTIL_HISTORY))
            page.close()
    ratio = median(opened[large]) / median(opened[small])
    row("Opening a campaign of 200 scenes and 20,000 rolls", f"{ratio:.2f} of the time with 2 and 20")


def with_saves(playwright):
    rows, records = long_campaign()
    with Host() as host, phone(playwright) as empty, phone(playwright) as full:
        starts, rolls = {empty: [], full: []}, {empty: [], full: []}
        for context in starts:
            offline_ready(visit(context, host.url)[0]).close()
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
        page = visit(full, host.url)[0]
        go(page, "log")
        began = time.perf_counter()
        exported = download(page, "Export CSV").count(b"\n") - 1
        assert exported == sum(bool(each["place"]) for each in rows) + ROUNDS * 20, "Entries were dropped."
        row("Exporting that log", f"all {exported:,} rolls in {time.perf_counter() - began:.0f} s")


def main():
    print("\n| In Chromium | Figure |\n|---|--:|")
    with sync_playwright() as playwright:
        for part in (start_up, in_play, telling, with_scenes, with_saves):
            part(playwright)
