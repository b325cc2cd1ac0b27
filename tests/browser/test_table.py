import re

from playwright.sync_api import expect

from counterpool.app.shell.program import TUMBLE_SECONDS
from sitebuild.tools import ROOT
from support.chromium import go, held_back, press, ready, says, set_size, type_dice, type_into


def test_an_order_chaos_journey(visit):
    page = visit.open()
    page.locator("#odds > summary").click()
    says(page, "143771/177147")
    says(page, "541998869/6530347008")
    page.locator("#odds > summary").click()
    for _ in range(3):
        press(page, "One die more in Pain")
    expect(page).to_have_url(re.compile("#game=order-chaos&order=3&stat=3&chaos=2&pain=8$"))
    says(page, "60% to succeed")
    page.locator("#stat-names > summary").click()
    press(page, "Willpower")
    press(page, "Roll")
    expect(page.locator("#result .die")).to_have_count(16)
    expect(page.locator("#result .verdict")).to_be_in_viewport()
    shown = page.locator("#result").inner_text()
    set_size(page, "#size-chaos", 4)
    says(page, "72% to succeed")
    assert (
        page.locator("#result").inner_text() == ready(page.reload() and page).locator("#result").inner_text() == shown
    )

    press(page, "Enter my dice")
    type_into(page.get_by_label("Type them all in one line"), "342/163 vs 21343")
    press(page, "Use these dice")
    says(page, "is 2 pools, but that side has 3", "#dialog")
    expect(page.get_by_label("Type them all in one line")).to_have_value("342/163 vs 21343")
    press(page, "Close")
    type_dice(page, "342/163/61 vs 21343")
    says(page, "Success by 1")
    expect(page.locator("#result .die.hit")).to_have_count(5)


def test_a_fringe_journey(visit):
    page = visit.open("#game=fringe")
    for name, number in (("Agility", "1"), ("Acrobatics", "3"), ("Rope", "2"), ("Cliff", "-3")):
        type_into(page.get_by_label("Name of a new term"), name)
        type_into(page.locator("#term-number"), number)
        press(page, "Add")
        says(page, name, "#column-failure" if "-" in number else "#column-success")
    expect(page.get_by_label("Name of a new term")).to_have_value("")
    says(ready(page.reload() and page), "Acrobatics The roller +3")
    says(page, "191/256")

    type_into(page.locator("#size-success"), "101")
    page.keyboard.press("Enter")
    says(page, "from 0 to 100", "#error")
    expect(page.locator("#size-success")).to_have_value("6")
    page.goto(visit.host.url + "#game=fringe&success=1&failure=4")
    says(page, "3% to succeed")
    page.go_back()
    says(page, "Acrobatics The roller +3")
    press(page, "Enter my dice")
    for face in "123345":
        press(page, f"Success {face}")
    type_into(page.locator("#real-failure"), "226")
    press(page, "Use these dice")
    says(page, "Success by 1")


def test_the_first_screen_reads_at_once_and_early_taps_count(visit):
    page, release = held_back(visit, "")
    expect(page.get_by_text("81%", exact=True)).to_be_visible()
    expect(page.get_by_text("Starting the dice")).to_be_visible()
    for _ in range(4):
        press(page, "One die more in Pain")
    expect(page.locator("#size-pain")).to_have_value("9")
    expect(page.locator("#odds")).to_be_hidden()
    press(page, "Roll")
    release()
    expect(ready(page).locator("#result .die")).to_have_count(17)


def test_a_link_never_shows_the_default_odds(visit):
    page, release = held_back(visit, "#game=fringe&success=6&failure=3")
    expect(page.locator("#size-success")).to_have_value("6")
    expect(page.locator("#odds")).to_be_hidden()
    press(page, "One die more in Failure")
    release()
    says(ready(page), "62% to succeed")


def test_a_failed_start_says_why_and_can_be_retried(visit):
    visit.expected += ["404"]
    [wasm] = [path for path in visit.host.files if "wasm" in path]
    content = visit.host.files.pop(wasm)
    page = visit.context().new_page()
    page.goto(visit.host.url)
    expect(page.locator("html")).to_have_attribute("data-state", "failed")
    says(page, "pyodide.wasm.bin did not download (error 404)", "#boot")
    visit.host.files[wasm] = content
    press(page, "Try again")
    says(ready(page), "81% to succeed")


def test_opened_from_disk_the_page_says_why_it_cannot_run(visit):
    visit.expected += ["file://", "ERR_FAILED"]
    page = visit.context().new_page()
    page.goto((ROOT / "_site/index.html").as_uri())
    says(page, "don’t run it from files on disk", "#boot")


def test_rules_read_without_javascript(visit):
    page = visit.context(java_script_enabled=False).new_page()
    for game, texts in (("fringe", ["Ricardo Gladwell", "191/256"]), ("order-chaos", ["unitled", "Stat dominates"])):
        page.goto(f"{visit.host.url}rules-{game}.html")
        assert all(text in page.locator("main").inner_text() for text in (*texts, "ours"))


def test_three_taps_while_python_starts_make_one_roll(visit):
    page, let_python_start = held_back(visit, "#game=fringe&success=3&failure=2")
    for _ in range(3):
        press(page, "Roll")
    let_python_start()
    says(ready(page), " against ", "#result")
    go(page, "log")
    says(page, "1 roll in the log")


def test_a_refused_wake_lock_is_asked_for_again_on_a_tap(visit):
    page = visit.open("#ui.view=settings")
    page.evaluate("() => { navigator.wakeLock.request = async () => { throw new Error('No tap'); } }")
    page.get_by_label("Keep the screen awake").check()
    go(page, "table")
    page.evaluate("() => { navigator.wakeLock.request = async (kind) => { window.held = kind; return {}; } }")
    page.locator("#odds > summary").click()
    assert page.evaluate("window.held") == "screen"


def test_fast_taps_are_all_counted_and_the_keyboard_plays(visit):
    page = visit.open("#game=fringe&success=0&failure=0", reduced_motion="no-preference")
    stale = page.evaluate("""async () => {
        const seen = [];
        for (let tap = 0; tap < 40; tap += 1) {
            document.querySelector("[data-step='1']").click();
            seen.push(document.documentElement.hasAttribute("data-stale"));
            await new Promise((turn) => setTimeout(turn, tap % 7));
        }
        return seen;
    }""")
    assert all(stale)
    expect(page).to_have_url(re.compile("success=40&failure=0$"))
    for key in ("2", "2", "Shift+Digit1"):
        page.keyboard.press(key)
    expect(page).to_have_url(re.compile("success=39&failure=2$"))
    page.keyboard.press("r")
    assert page.locator("#result .die").first.evaluate("die => getComputedStyle(die).animationName") == "tumble"

    press(page, "Clear the pools")
    page.locator("#roll").dblclick()
    said = page.locator("#announcer p", has_text="Failure on a tie")
    expect(said).to_have_count(1)
    page.wait_for_timeout(1000 * TUMBLE_SECONDS)
    press(page, "Roll")
    expect(said).to_have_count(2)
    go(page, "log")
    says(page, "3 rolls in the log")
    go(page, "settings")
    page.evaluate("() => { navigator.wakeLock.request = async (kind) => { window.held = kind; return {}; } }")
    page.get_by_label("Keep the screen awake").check()
    says(page, "This device")
    go(page, "table")
    assert page.evaluate("window.held") == "screen"
