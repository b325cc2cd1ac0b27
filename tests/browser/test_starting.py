"""The wait for Python, and the snapshot that shortens it."""

import gzip
import json

import pytest
from playwright.sync_api import expect

from support.chromium import (
    PHONE,
    download,
    go,
    held_back,
    launch_options,
    offline_ready,
    press,
    ready,
    says,
    snapshot_made,
)
from support.live_pages import go_live
from support.samples import SAMPLES
from support.tab import Tab

MANY_DICE = "#game=fringe&success=40&failure=0"
IN_THE_SNAPSHOT = """async (change) => {
    const cache = await caches.open((await caches.keys()).find((name) => name.startsWith("counterpool-snapshot")));
    const address = (await cache.keys()).find(({ url }) => url.endsWith("/memory"));
    const stored = await cache.match(address);
    const bytes = new Uint8Array(await stored.arrayBuffer());
    const key = Object.keys(localStorage).find((name) => name.startsWith("counterpool-snapshot"));
    if (change === "missing") return cache.delete(address);
    if (change === "another version") return localStorage.setItem(key, '{"version":"app-0","isMade":true}');
    // The second change spoils the signature of Pyodide's format in a way that the checksum cannot see.
    const words = new Int32Array(bytes.buffer, 0, bytes.length >> 2);
    const start = words.findIndex((_, at) => bytes.subarray(4 * at, 4 * at + 8).join().includes("0,115,110,112"));
    const changes = change === "damaged" ? [1] : [1, -1, -1, 1];
    changes.forEach((step, at) => (words[start + at] += step * 0x01010101));
    await cache.put(address, new Response(bytes, { headers: stored.headers }));
}"""
FULL_ONCE = """() => {
    const add = IDBObjectStore.prototype.add;
    IDBObjectStore.prototype.add = function () {
        IDBObjectStore.prototype.add = add;
        throw new DOMException("Full", "QuotaExceededError");
    };
}"""

SHORT_OF_MEMORY_OFFLINE = """if (sessionStorage.isShort) {
    Object.defineProperty(navigator, "onLine", { value: false });
    Response.prototype.arrayBuffer = () => Promise.reject(new RangeError("Out of memory"));
}"""
HOLD_THE_SECOND_PART = """() => {
    const read = FileReader.prototype.readAsDataURL;
    let parts = 0;
    FileReader.prototype.readAsDataURL = function (part) {
        if (++parts === 2) window.release = () => read.call(this, part);
        else read.call(this, part);
    };
}"""


@pytest.fixture
def phone(playwright, visit, tmp_path):
    """With a profile on disk, and so with room for a snapshot."""
    options = launch_options() | PHONE | {"reduced_motion": "reduce"}
    return visit.watch(playwright.chromium.launch_persistent_context(tmp_path, **options))


def stands(page):
    return page.locator("html").get_attribute("data-snapshot")


def snapshots(page):
    return [name for name in page.evaluate("caches.keys()") if "snapshot" in name]


def rolled(page):
    press(page, "Roll")
    expect(page.locator("#result .die")).to_have_count(40)
    return page.locator("#result .die").evaluate_all("dice => dice.map((die) => die.ariaLabel)")


@pytest.mark.slow
def test_two_starts_from_one_snapshot_share_no_dice_ids_or_keys(visit, phone, origin):
    snapshot_made(visit.open(f"{origin}/", phone)).close()
    starts = []
    for _ in range(2):
        page = visit.open(f"{origin}/{MANY_DICE}", phone)
        assert stands(page) == "restored"
        dice = rolled(page)
        go_live(page)
        go(page, "saves")
        backup = json.loads(gzip.decompress(download(page, "Download a backup")))
        [membership] = [record["data"] for record in backup["records"] if record["kind"] == "seat"]
        ids = {fact[key] for fact in backup["facts"] for key in ("id", "author")} - {
            "-"
        }  # A batch's row has no author.
        starts.append(
            {"".join(dice), membership["key"], membership["invite"]["secret"], membership["invite"]["campaign"], *ids}
        )
        saves = {"origin": origin, "storageTypes": "indexeddb"}
        page.goto(f"{origin}/licences.html")
        phone.new_cdp_session(page).send("Storage.clearDataForOrigin", saves)
    assert len(starts[0]) > 5
    assert starts[0].isdisjoint(starts[1])


@pytest.mark.slow
@pytest.mark.parametrize("fault", ["missing", "damaged", "another version", "unrestorable"])
def test_a_bad_snapshot_means_an_ordinary_start_and_is_made_anew(visit, phone, fault):
    first = snapshot_made(visit.open(context=phone))
    first.evaluate(IN_THE_SNAPSHOT, fault)
    first.close()
    page = visit.open(MANY_DICE, phone)
    assert stands(page) != "restored"
    rolled(page)
    snapshot_made(page).close()
    assert stands(visit.open(context=phone)) == "restored"


@pytest.mark.slow
def test_a_snapshot_that_cannot_be_made_is_tried_three_times(visit, phone):
    phone.add_init_script("""Worker = class extends Worker {
        constructor(address, options) {
            super(address, options);
            if (!String(address).endsWith("maker.js")) return;
            this.terminate();
            localStorage.attempts = Number(localStorage.attempts ?? 0) + 1;
            setTimeout(() => this.onerror());
        }
    }""")
    for _ in range(4):
        page = visit.open(context=phone)
        expect(page.locator("html")).to_have_attribute("data-snapshot", "none")
        attempts = page.evaluate("localStorage.attempts")
        page.close()
    assert attempts == "3"


def test_none_is_made_where_room_is_short(visit):
    page = visit.open()
    expect(page.locator("html")).to_have_attribute("data-snapshot", "none")
    assert snapshots(page) == []


@pytest.mark.slow
def test_the_snapshot_gives_up_its_room_to_a_save(visit, phone):
    page = snapshot_made(visit.open(MANY_DICE, phone))
    page.evaluate(FULL_ONCE)
    rolled(page)
    expect(page.locator("html")).to_have_attribute("data-snapshot", "none")
    assert snapshots(page) == []
    again = visit.open("#ui.view=log", phone)
    says(again, "1 roll in the log")


@pytest.mark.slow
def test_an_embed_wakes_from_the_snapshot(visit, phone):
    snapshot_made(offline_ready(visit.open(context=phone))).close()
    page = phone.new_page()
    page.goto(f"{visit.host.url}embed.html{MANY_DICE}")
    rolled(page)
    assert stands(page) == "restored"


def test_an_embed_clears_away_the_packs_of_an_earlier_version(visit):
    page = visit.context().new_page()
    page.goto(f"{visit.host.url}embed.html{MANY_DICE}")
    cache = "caches.open('counterpool /games/dice/ first-visit')"
    page.evaluate(f"{cache}.then((cache) => cache.put('app-0/app.zip.bin', new Response('old')))")
    rolled(page)
    assert not page.evaluate("caches.match('app-0/app.zip.bin').then(Boolean)")


def test_an_early_tap_shakes_the_dice_until_they_can_land(visit):
    page, release = held_back(visit, "#game=fringe&success=3&failure=2")
    press(page, "Roll")
    says(page, "Shaking the dice", "#shaker")
    expect(page.locator("#shaker i")).to_have_count(5)
    says(page, "90%", "#shaker")  # All is downloaded, and only starting is left.
    release()
    expect(ready(page).locator("#result .die")).to_have_count(5)
    expect(page.locator("#shaker")).to_have_count(0)


def test_the_first_roll_does_not_wait_for_the_rest_of_the_app(visit):
    context, held = visit.context(service_workers="block"), []
    context.route("**/rest.zip.bin", lambda route: held.append(route))
    page = visit.open(MANY_DICE, context)
    rolled(page)
    page.locator("#nav-log").click()
    expect(page.get_by_text("Getting the rest of Counterpool")).to_be_visible()
    held[0].continue_()
    says(page, "1 roll in the log")
    expect(page.get_by_text("Getting the rest of Counterpool")).to_be_hidden()


def test_the_table_goes_on_rolling_when_the_rest_does_not_download(visit):
    visit.expected.append("net::ERR_")
    context = visit.context(service_workers="block")
    context.route("**/rest.zip.bin", lambda route: route.abort())
    page = visit.open(MANY_DICE, context)
    expect(page.get_by_text("You can roll, but the other screens are missing")).to_be_visible()
    page.locator("#nav-log").click()
    rolled(page)
    expect(page.get_by_text("could not start")).to_be_hidden()
    context.unroute("**/rest.zip.bin")
    with page.expect_navigation():
        press(page, "Try again")
    ready(page).locator("#nav-log").click()
    says(page, "1 roll in the log")


def test_progress_never_goes_back(visit):
    page, _ = held_back(visit, "")
    says(page, "90%", "#boot-share")
    page.evaluate("[0.95, 0.9].forEach((progress) => counterpoolHear({ progress }))")
    assert page.locator("#boot-share").text_content() == "95%"


def test_a_stalled_download_of_the_rest_is_reported(visit):
    context, held = visit.context(service_workers="block"), []
    context.route("**/rest.zip.bin", lambda route: held.append(route))
    context.clock.install()
    page = visit.open(context=context)
    page.locator("#nav-log").click()  # Until something needs the rest, the table goes on answering.
    context.clock.fast_forward("01:01")
    expect(page.get_by_text("Nothing has arrived for a minute")).to_be_visible()


def test_a_failed_start_while_offline_keeps_the_stored_files(visit):
    context = visit.context()
    page = offline_ready(visit.open(context=context))
    visit.expected.append("net::ERR_")
    context.add_init_script(SHORT_OF_MEMORY_OFFLINE)
    context.set_offline(True)
    visit.host.files.clear()
    page.evaluate("sessionStorage.isShort = 'yes'")
    page.reload()
    expect(page.get_by_text("Counterpool could not start")).to_be_visible()
    page.evaluate("sessionStorage.clear()")
    page.reload()
    expect(page.locator("html")).to_have_attribute("data-state", "ready")


def test_a_backup_is_read_whole_though_another_file_is_chosen_meanwhile(visit):
    page = visit.open(MANY_DICE)
    rolled(page)
    go(page, "saves")
    in_three_parts = b" " * 600_000 + gzip.decompress(download(page, "Download a backup"))
    page.evaluate(HOLD_THE_SECOND_PART)
    page.locator("#backup-file").set_input_files({"name": "a.json", "mimeType": "", "buffer": in_three_parts})
    page.wait_for_function("() => window.release")
    go(page, "games")
    page.locator("#game-file").set_input_files({"name": "b.toml", "mimeType": "", "buffer": b"no game"})
    expect(page.locator("#game-file")).to_have_value("")
    page.evaluate("release()")
    expect(page.locator("#dialog")).to_be_visible()


def test_a_link_says_what_it_is_before_python_has_come(visit):
    result = Tab().roll().shared("components.share.result")
    challenge = Tab().go("master").challenge_link(name="<b>Vinnie</b>", number="5")
    invite = json.loads((SAMPLES / "live-1.json").read_text())["invite"]
    cards = {
        result: "A shared result",
        challenge: "A request for a roll<b>Vinnie</b>Pain 5",
        invite: "An invite to a live table",
    }
    for link, words in cards.items():
        page, release = held_back(visit, f"#{link}")
        says(page, words, ".arrival")
        expect(page.locator(".arrival")).to_be_in_viewport()
    release()
    expect(ready(page).locator(".arrival")).to_have_count(0)
    expect(page.get_by_label("Your name")).to_be_visible()
