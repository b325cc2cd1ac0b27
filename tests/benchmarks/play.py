"""Two taps and a long export, beside the released commit."""

import json
import time

from playwright.sync_api import expect, sync_playwright

from benchmarks.phones import ROLL, ROUNDS, fill, phone, settled, taps, visit
from benchmarks.start import compare
from support.chromium import download
from support.host import Host, built_site
from support.released import FORMAT_2, released_output, released_site

SAVES = "import json; from benchmarks.fixtures import long_campaign; print(json.dumps(long_campaign({})))"


def tapping(playwright, hosts):
    rolls, steps = ([], []), ([], [])
    with phone(playwright) as ours, phone(playwright) as released:
        pages = [settled(context, host.url + ROLL) for context, host in zip((ours, released), hosts, strict=True)]
        for _ in range(ROUNDS):
            for side, page in enumerate(pages):
                rolls[side].append(taps(page, "#roll", "#result"))
        for _ in range(ROUNDS):
            for side, page in enumerate(pages):
                page.goto(page.url.partition("#")[0] + "#game=fringe&success=1&failure=3")
                expect(page.locator("#size-success")).to_have_value("1")
                steps[side].append(taps(page, "[data-step='1']", "#odds", 10))
    compare("Tap to paint, Roll", rolls, "{:.0f} ms")
    compare("Tap to paint, stepper", steps, "{:.0f} ms")


def exporting(playwright, hosts, facts=200_000):
    rows, records = json.loads(released_output(FORMAT_2, SAVES.format(facts)))
    rolls, times = sum(bool(each["place"]) for each in rows), []
    for host in hosts:
        with phone(playwright) as context:
            settled(context, host.url).close()
            fill(context, host, rows, records)
            page = visit(context, f"{host.url}#ui.view=log")[0]
            page.locator("#log-form > summary").click()
            began = time.perf_counter()
            lines = download(page, "Export CSV").count(b"\n")
            assert lines == rolls + 1, f"{host.url} gave {lines:,} lines."
            times.append([time.perf_counter() - began])
    compare(f"Exporting {rolls:,} rolls as CSV", times, "{:.0f} s")


def main():
    print("\n| In Chromium | Now | Released | Ratio |\n|---|--:|--:|--:|")
    with sync_playwright() as playwright, Host(built_site()) as ours, Host(released_site(FORMAT_2)) as released:
        tapping(playwright, (ours, released))
        exporting(playwright, (ours, released))
