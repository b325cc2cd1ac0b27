"""What the benchmarks in Chromium share: a phone, timed visits and taps, and saves put straight into storage."""

import json
import tempfile
import time
from contextlib import contextmanager
from statistics import median

from counterpool.app.storage.store import UP_TO_DATE
from support.chromium import PHONE, launch_options, ready, snapshot_made

ROUNDS = 7
ROLL = "#game=order-chaos&order=3&stat=3&chaos=2&pain=5"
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
FILL = """(json) => new Promise((done) => {
    const { rows, records, upToDate } = JSON.parse(json);
    indexedDB.open("counterpool-2").onsuccess = ({ target }) => {
        const transaction = target.result.transaction(["facts", "log", "records", "notes"], "readwrite");
        transaction.objectStore("notes").put("yes", upToDate); // so that nothing is migrated
        for (const row of rows) {
            transaction.objectStore("facts").add(row);
            if (row.place) transaction.objectStore("log").add({ subject: row.about[0], place: row.place });
        }
        records.forEach((record) => transaction.objectStore("records").put(record));
        transaction.oncomplete = () => done(target.result.close());
    };
})"""


@contextmanager
def phone(playwright, profile=None, **options):
    """A browser with a profile on disk, which is new unless one is given."""
    with tempfile.TemporaryDirectory() as new:
        context = playwright.chromium.launch_persistent_context(
            profile or new, **launch_options(is_timed=True), **PHONE, **options
        )
        context.add_init_script(WATCH)
        context.set_default_timeout(600_000)
        time.sleep(1)  # Let the browser finish its own start.
        yield context
        context.close()


def visit(context, url):
    page = context.new_page()
    page.goto(url)
    return ready(page), page.evaluate("readyAt")


def settled(context, url):
    """A page of a first visit, once it has nothing left to do in the background."""
    return snapshot_made(visit(context, url)[0])


def python_memory(page):
    """In MB. It never shrinks, so this is also its peak."""
    [python] = [worker for worker in page.workers if worker.evaluate("'pythonMemory' in globalThis")]
    return python.evaluate("pythonMemory()") / 1e6


def taps(page, selector, changing, times=20):
    return median(page.evaluate(TAP, [selector, changing, times]))


def row(name, value):
    print(f"| {name} | {value} |", flush=True)


def beside(name, figure, baseline_name, baseline, form):
    """Print a figure beside its baseline."""
    row(name, f"{form.format(figure)} | {baseline_name}: {form.format(baseline)} | {figure / baseline:.2f}")


def fill(context, host, rows, records):
    """Put saves straight into storage, and give the time of the start that first goes through them."""
    page = context.new_page()
    page.goto(host.url + "licences.html")
    for first in range(0, len(rows), ROWS_AT_ONCE):
        saves = {"rows": rows[first : first + ROWS_AT_ONCE], "records": records, "upToDate": UP_TO_DATE}
        page.evaluate(FILL, json.dumps(saves))
    page, took = visit(context, host.url)
    page.wait_for_timeout(3000)
    page.close()
    return took
