"""The live table, through the relay of `counterpool serve`, and one Mosquitto under load."""

import json
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median
from types import SimpleNamespace

import psutil
from playwright.sync_api import sync_playwright

from benchmarks.fixtures import campaign_of_scenes
from benchmarks.phones import ROUNDS, beside, fill, phone, python_memory, row, settled, taps, visit
from counterpool.app.sync.exchange import HEARTBEAT
from sitebuild import tools
from support.chromium import go, press, says, type_into
from support.live_pages import go_live, join
from support.relays import Eavesdropper, mosquitto, own_server, relay_of

TAPS = 5  # in a round
TRIPS = 3  # through the relay: the pledge, the answer and the dice
NOW = "performance.timeOrigin + performance.now()"
AWAIT_THE_NEXT_ROLL = f"""() => {{
    const newest = () => document.querySelector("[role=log] .entry:has(.trust.good)")?.id;
    const before = newest();
    window.seen = new Promise((done) => {{
        const watcher = new MutationObserver(() => newest() !== before && done(watcher.disconnect()));
        watcher.observe(document.querySelector("[role=log]"), {{ subtree: true, childList: true }});
    }}).then(() => new Promise((drawn) => requestAnimationFrame(() => setTimeout(() => drawn({NOW})))));
}}"""
TAP = f"(selector) => {{ const start = {NOW}; document.querySelector(selector).click(); return start; }}"
# Any other event ends the tumble, during which Roll would not answer.
ROLL_AND_REST = """async () => {
    const newest = () => document.querySelector("[role=log] .entry")?.id;
    const before = newest();
    document.getElementById("roll").click();
    while (newest() === before) await new Promise(requestAnimationFrame);
    const rest = document.body.appendChild(document.createElement("button"));
    rest.dataset.do = "shell.nav.dismiss";
    rest.click();
    rest.remove();
}"""
UNTIL_CAUGHT_UP = f"""async (rolls) => {{
    const database = await new Promise((done) => {{
        indexedDB.open("counterpool-2").onsuccess = (event) => done(event.target.result);
    }});
    const stored = () => new Promise((done) => {{
        database.transaction("log").objectStore("log").count().onsuccess = (event) => done(event.target.result);
    }});
    const isShown = () => document.querySelector("#live-state b")?.textContent === "Live"
        && document.querySelector("[role=log] .die");
    while (!isShown() || (await stored()) < rolls) await new Promise((turn) => setTimeout(turn, 20));
    return {NOW};
}}"""


def relays_round_trip(origin):
    listener, times = Eavesdropper(relay_of(origin)), []
    for sent in range(1, 21):
        start = time.perf_counter()
        listener.send(b"\x30\x04\x00\x01xy")
        while len(listener.packets) < sent:
            time.sleep(0.0001)
        times.append(1000 * (time.perf_counter() - start))
    listener.close()
    return median(times)


def witnessed_rolls(playwright):
    """Gives the bytes of a roll's messages, and of a beat."""
    local, remote, sizes = [], [], []
    with (
        own_server(allows_wildcards=True) as origin,
        phone(playwright) as one,
        phone(playwright) as two,
        phone(playwright) as three,
    ):
        trip = relays_round_trip(origin)
        master, alone = (settled(context, f"{origin}/#game=order-chaos") for context in (one, two))
        player = join(settled(three, go_live(master)), "Ann")
        go(master, "table")
        relay = Eavesdropper(relay_of(origin))
        time.sleep(HEARTBEAT + 1)
        beat = median(map(len, relay.packets))
        for _ in range(ROUNDS):
            local.append(taps(alone, "#roll", "#result", TAPS))
            times = []
            for _ in range(TAPS):
                time.sleep(1)
                master.evaluate(AWAIT_THE_NEXT_ROLL)
                relay.packets.clear()
                start = player.evaluate(TAP, "#roll")
                times.append(master.evaluate("seen") - start)
                sizes += [list(map(len, relay.packets))] * (len(relay.packets) == TRIPS)
            remote.append(median(times))
    name = "Tap on Roll to witnessed dice on another phone"
    beside(name, median(remote) - TRIPS * trip, "A local roll", median(local), "{:.0f} ms")
    roll_bytes = [round(median(each)) for each in zip(*sizes, strict=True)]
    beside("A witnessed roll of 13 dice", sum(roll_bytes), "A heartbeat", beat, "{:,.0f} bytes")
    return roll_bytes, round(beat)


def an_evenings_memory(playwright):
    with own_server() as origin, phone(playwright, reduced_motion="reduce") as one, phone(playwright) as two:
        master = settled(two, f"{origin}/#game=order-chaos")
        player = join(settled(one, go_live(master)), "Ann")
        go(master, "table")
        at_first = python_memory(master)
        for _ in range(1000):
            player.evaluate(ROLL_AND_REST)
        go(master, "log")
        says(master, "1,000 rolls in the log")
        most = max(python_memory(player), python_memory(master))
        beside("Python’s memory after 1,000 rolls", most, "On joining", at_first, "{:.0f} MB")


def catching_up(playwright):
    rows, records = campaign_of_scenes(20, 2000)
    rows = rows[:2000]
    rolls, starts, times = sum(bool(each["place"]) for each in rows), [], []
    with own_server() as origin, phone(playwright) as masters:
        settled(masters, origin).close()
        fill(masters, SimpleNamespace(url=f"{origin}/"), rows, records)
        master = visit(masters, f"{origin}/#game=order-chaos")[0]
        invite = go_live(master)
        time.sleep(20)  # It signs its whole history once.
        for _ in range(ROUNDS):
            with phone(playwright) as context:
                page, took = visit(context, invite)
                starts.append(took)
                page.evaluate("navigator.serviceWorker.ready")
                type_into(page.get_by_label("Your name"), "Ann")
                start = page.evaluate(TAP, "#received form button")
                times.append(page.evaluate(UNTIL_CAUGHT_UP, rolls) - start)
                go(page, "campaign")
                press(page, "Go offline")
    beside("From Join until 2,000 facts are shown", median(times), "A first start", median(starts), "{:,.0f} ms")


def cost_of(servers, seconds):
    for server in servers:
        server.cpu_percent()
    time.sleep(seconds)
    share = sum(server.cpu_percent() for server in servers)
    memory = sum(server.memory_info().rss for server in servers)
    return f"{share:.0f}% of a core and {memory / 1e6:.0f} MB"


def under_load(roll_bytes, beat_bytes):
    tools.install_debian_packages("mosquitto", "nginx-light")
    print("\n| Each table rolls | Delivered in 30 s | Delay | Cost |\n|---|--:|--:|--:|")
    for pause in (10, 1):
        plan = {"tables": 200, "seconds": 30, "secondsBetweenRolls": pause, "secondsBetweenBeats": HEARTBEAT}
        plan |= {"rollBytes": roll_bytes, "beatBytes": beat_bytes}
        with tempfile.TemporaryDirectory() as folder, mosquitto(Path(folder)) as (address, processes):
            command = [tools.node(), Path(__file__).with_name("load.mjs"), address, json.dumps(plan)]
            with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as players:
                players.stdout.readline()
                cost = cost_of([psutil.Process(process.pid) for process in processes], plan["seconds"])
                found = json.loads(players.stdout.readline())
        carried = f"{found['delivered']:,} of {found['due']:,}"
        delays = f"median {found['median']:.1f} ms, 99% within {found['slowest']:.0f} ms"
        row(f"Every {pause} s", f"{carried} | {delays} | {cost}")


def main():
    print("\n| At a live table | Figure | Baseline | Ratio |\n|---|--:|--:|--:|")
    with sync_playwright() as playwright:
        sizes = witnessed_rolls(playwright)
        an_evenings_memory(playwright)
        catching_up(playwright)
    under_load(*sizes)
