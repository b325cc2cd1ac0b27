import gzip
import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from support.chromium import PATIENCE, choose_game, download, go, press, ready, says, set_size, type_dice, type_into
from support.strategies import AWKWARD_NAMES

FROZEN = (Path(__file__).parents[1] / "samples/backup-1.json").read_text(encoding="utf-8")
BLOCK_STORAGE = """const deny = () => { throw new DOMException("denied", "SecurityError"); };
for (const name of ["indexedDB", "localStorage", "caches"]) {
    Object.defineProperty(window, name, { configurable: true, get: deny });
}
Object.defineProperty(navigator, "serviceWorker", { get: deny });"""
FILL_STORAGE = """() => {
    const refuse = () => { throw new DOMException("full", "QuotaExceededError"); };
    Object.assign(IDBObjectStore.prototype, { add: refuse, put: refuse });
}"""
# Until `mendStorage` is called, storage does not say that it has opened, or its facts cannot be read.
DELAY_STORAGE = """{
    const mended = new Promise((resolve) => { window.mendStorage = resolve; });
    Object.defineProperty(IDBOpenDBRequest.prototype, "onsuccess", {
        set(listener) { this.addEventListener("success", () => mended.then(listener)); },
    });
}"""
BREAK_READS = """{
    const { getAllKeys } = IDBObjectStore.prototype;
    IDBObjectStore.prototype.getAllKeys = () => { throw new DOMException("broken", "UnknownError"); };
    window.mendStorage = () => { IDBObjectStore.prototype.getAllKeys = getAllKeys; };
}"""
ROLL_AND_SEE = """() => new Promise((seen) => {
    const watcher = new MutationObserver(() => document.querySelector("#result .die") && seen());
    watcher.observe(document.body, { subtree: true, childList: true });
    document.getElementById("roll").click();
})"""
RECORDS = """(put) => new Promise((done) => {
    indexedDB.open("counterpool-2").onsuccess = ({ target }) => {
        const store = target.result.transaction("records", "readwrite").objectStore("records");
        put.forEach((record) => store.put(record));
        store.getAll().onsuccess = (event) => done(event.target.result);
    };
})"""


def example(page, game):
    go(page, "characters")
    press(page, f"{game} example")
    says(page, "Saved rolls")
    return page


def editing(page):
    press(page, "Edit")
    return page


def rename(page, name):
    type_into(page.locator("#sheet-name"), name)
    page.keyboard.press("Enter")


def choose_backup(page, data):
    page.locator("#backup-file").set_input_files(
        {"name": "backup.json", "mimeType": "application/json", "buffer": data}
    )


@pytest.mark.slow
def test_a_scene_in_each_game_across_a_reload(visit):
    page = visit.open()
    go(page, "settings")
    page.get_by_label("Corruption").check()
    rename(editing(example(page, "Order/Chaos")), AWKWARD_NAMES[1])
    press(page, "Play")
    set_size(page, "#size-chaos", 2)
    type_dice(page, "111/11/66 v 1")
    expect(page.locator("#size-chaos")).to_have_value("0")
    press(page, f"{AWKWARD_NAMES[1]} gives in: −1 Order, +1 Chaos")
    says(page, "Order 2, Chaos 1", "#toast")

    press(example(page, "Fringe"), "Play")
    press(page, "Climb with rope")
    set_size(page, "#against", 3)
    press(page, "Roll")
    expect(page.locator("#result .die")).to_have_count(9)
    go(page, "log")
    says(page, "2 rolls in the log")
    page.close()

    page = visit.open(context=page.context)
    says(page, "The thief", "#roller")
    says(page, "75% to succeed")
    choose_game(page, "order-chaos")
    says(page, "Order 2 Power 2 Chaos 1")
    go(page, "log")
    type_into(page.get_by_label("Search"), "zoë")
    expect(page.locator(".entry")).to_have_count(1)
    type_into(page.get_by_label("Search"), "The thief")
    expect(page.locator(".entry")).to_contain_text(["The thief"])
    expect(page.get_by_label("Search")).to_have_value("The thief")
    type_into(page.get_by_label("Search"), "zoe")
    says(page, AWKWARD_NAMES[1], ".entry")
    page.locator("#log-form > summary").click()
    assert AWKWARD_NAMES[1] in download(page, "Export CSV").decode()


@pytest.mark.slow
def test_two_tabs_share_their_work_and_never_overwrite_it(visit):
    first = editing(example(visit.open(), "Fringe"))
    second = editing(visit.open(first.url, first.context))
    rename(first, "Ann")
    says(second, "Ann", "h1")
    first.evaluate("() => { BroadcastChannel.prototype.postMessage = () => {}; }")  # as when two saves cross
    rename(first, "Bob")
    go(first, "log")
    says(first, "Nothing has been rolled")
    rename(second, "Cat")
    says(second, "both versions are kept", "#notices")
    press(second, "Compare")
    says(second, "Bob", ".clash")
    says(second, "Cat", ".clash")


@pytest.mark.slow
def test_full_storage_is_reported_and_a_backup_rescues_the_work(visit):
    page = visit.open()
    page.evaluate(FILL_STORAGE)
    press(example(page, "Fringe"), "Play")
    press(page, "Roll")
    says(page, "Storage is full", "#notices")
    backup = download(page, "Download a backup")

    other = visit.open("#ui.view=saves")
    choose_backup(other, gzip.decompress(backup).decode().replace("\n", "\r\n").encode("utf-16"))
    says(other, "It adds 1 character and 1 roll", "#dialog")
    press(other, "Restore")
    says(other, "Restored", "#toast")
    says(ready(other.reload() and other), "1 character")
    choose_backup(other, backup)
    says(other, "It adds nothing new", "#dialog")
    press(other, "Cancel")
    choose_backup(other, FROZEN[:500].encode())
    says(other, "cut short", "#error")


@pytest.mark.slow
def test_a_roll_that_was_seen_outlives_closing_the_tab_at_once(visit):
    context = visit.context()
    for _ in range(3):
        page = visit.open(context=context)
        page.evaluate(ROLL_AND_SEE)
        page.close()
    says(visit.open("#ui.view=log", context), "3 rolls in the log")


@pytest.mark.slow
def test_storage_cleared_while_the_app_is_open_is_filled_again(visit):
    page = example(visit.open(), "Fringe")
    press(page, "Play")
    type_dice(page, "6 v 1")
    devtools = page.context.new_cdp_session(page)
    devtools.send("Storage.clearDataForOrigin", {"origin": visit.host.origin, "storageTypes": "indexeddb"})
    says(page, "The browser cleared Counterpool’s storage", "#notices")
    type_dice(page, "66 v 1")
    later = visit.open("#ui.view=log", page.context)
    expect(later.locator(".entry")).to_contain_text(["Success by 2", "Success by 1"])
    go(later, "characters")
    says(later, "The thief")


def test_blocked_storage_is_reported_while_the_app_goes_on(visit):
    context = visit.context()
    context.add_init_script(BLOCK_STORAGE)
    page = visit.open(context=context)
    says(page, "blocking storage", "#notices")
    press(page, "Roll")
    assert len(json.loads(gzip.decompress(download(page, "Download a backup")))["facts"]) == 1
    go(page, "install")
    says(page, "won’t work offline")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("fault", "notice"), [(DELAY_STORAGE, "slow to open"), (BREAK_READS, "could not be read")], ids=["slow", "failing"]
)
def test_storage_is_tried_until_it_answers_and_then_saves_what_was_done_meanwhile(visit, fault, notice):
    earlier = example(visit.open(), "Fringe")
    press(earlier, "Play")
    type_dice(earlier, "6 v 1")
    page = earlier.context.new_page()
    earlier.close()
    page.add_init_script(fault)
    page.goto(visit.host.url + "#game=fringe")
    says(ready(page), notice, "#notices")
    type_dice(page, "66 v 1")
    go(page, "characters")

    page.evaluate("mendStorage()")
    expect(page.locator("#screen")).to_contain_text("The thief", timeout=PATIENCE)
    expect(page.locator(".notice")).to_have_count(0)
    later = visit.open("#ui.view=log", page.context)
    expect(later.locator(".entry")).to_contain_text(["Success by 2", "Success by 1"])


def test_damaged_and_newer_data_is_never_overwritten(visit):
    page = visit.open()
    odd = [
        {"id": "a", "kind": "table", "format": 2, "data": "?"},
        {"id": "recent", "kind": "recent", "format": 9, "data": {}},
    ]
    page.evaluate(RECORDS, odd)
    press(ready(page.reload() and page), "Roll")
    press(page, "See why")
    says(page, "A newer Counterpool made this data")
    assert sorted(json.loads(download(page, "Download them")), key=str) == odd
    assert all(record in page.evaluate(RECORDS, []) for record in odd)


@pytest.mark.slow
def test_what_is_being_typed_is_saved_to_the_right_sheet(visit):
    page = editing(example(visit.open(), "Fringe"))
    press(page, "Duplicate")
    says(page, "(copy)", "h1")
    type_into(page.locator("#sheet-name"), "Bob")
    page.go_back()
    expect(page.locator("#sheet-name")).to_have_value("The thief")
    type_into(page.locator("#sheet-name"), "Ann ")
    says(page, "Ann", "h1")
    expect(page.locator("#sheet-name")).to_have_value("Ann ")

    page.get_by_label("Add to Skills", exact=True).focus()
    for name in ("Swim", "Ride"):
        for key in (*name, "Tab", "2", "Enter"):
            page.keyboard.press(key)
        expect(page.get_by_role("button", name=f"Remove {name}")).to_be_visible()
    go(ready(page.reload() and page), "characters")
    expect(page.locator(".cards h2")).to_contain_text(["Ann", "Bob"])
