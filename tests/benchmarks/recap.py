"""How long a long campaign's recap takes to show its first screen, beside an evening's. This runs in CPython."""

import time
from statistics import median

from benchmarks.fixtures import campaign_of_scenes
from support.storage import Storage
from support.tab import Tab, event

EVENING = 100  # rolls
ROUNDS = 5


def opened(rolls):
    storage, (rows, records) = Storage(), campaign_of_scenes(rolls // 25, rolls)
    for row in rows:
        storage.add(row)
    storage.records |= {record["id"]: record for record in records}
    Tab(storage=storage).do("campaign.choosing.choose", value="saga")
    return storage


def until_shown(storage):
    """Seconds in the app, leaving out those that the tests' storage takes to answer."""
    tab, events, spent = Tab(storage=storage), [event("campaign.recap.show", span="campaign")], 0.0
    while 'id="story"' not in tab.regions["screen"]:
        start = time.perf_counter()
        reply = tab.exchange(*events)
        spent += time.perf_counter() - start
        events = tab.answers_to(reply)
    return spent


def main():
    print("\n| A recap of | First screen | Of an evening's |\n|---|--:|--:|")
    storages = {rolls: opened(rolls) for rolls in (EVENING, 6000, 60_000)}
    rounds = [{rolls: until_shown(storage) for rolls, storage in storages.items()} for _ in range(ROUNDS)]
    times = {rolls: median(each[rolls] for each in rounds) for rolls in storages}
    for rolls, seconds in times.items():
        print(f"| {rolls:,} rolls | {seconds * 1000:.0f} ms | {seconds / times[EVENING]:.2f} |")
