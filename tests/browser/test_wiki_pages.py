"""Chips, random tables and stat blocks on another site's page."""

import gzip
import re

import pytest
from playwright.sync_api import expect

from support.chromium import PATIENCE, go, press, says
from support.host import built_site
from support.wikis import builders_code, check_everything_rolls, chip_named, rolled, set_dice

TABLE = """<table><tr><th>{}</th><th>Meet</th></tr><tr><td>1–3</td><td>Wolves</td></tr>
<tr><td>{}</td><td>A pedlar</td></tr></table>"""


@pytest.fixture
def page_with(visit, wiki):
    return lambda html, query="": wiki(f'{html}<script src="{visit.host.url}embed.js{query}" defer></script>')


def test_a_reader_who_never_rolls_downloads_only_a_small_script(visit, page_with):
    page = page_with(f"<p><code>dice: 2d6+3</code> and d4</p>{TABLE.format('d6', '4–6')}", "?auto")
    expect(page.get_by_role("button")).to_have_text(["2d6+3", "d4", "Roll", "Chances", "d6"])
    page.wait_for_timeout(300)
    assert [path for path, _ in visit.host.log] == ["embed.js"]
    assert len(gzip.compress(built_site()["embed.js"])) <= 12_000


def test_a_chip_rolls_in_its_line_by_tap_and_by_key_without_the_games(visit, page_with):
    style = "body { font: 18px/1.4 Georgia; color: rgb(220, 220, 200); background: rgb(20, 20, 30) }"
    page = page_with(f"<style>{style}</style><p>It has <code>dice: 2d6+3</code> crates.</p><p>No dice.</p>")
    chip = page.get_by_role("button", name="2d6+3")
    total = rolled(chip)
    says(page, f"It has 2d6+3 {total} crates.", "p >> nth=0")
    heights = [page.locator("body > p").nth(number).bounding_box()["height"] for number in (0, 1)]
    assert heights[0] == heights[1]
    says(page, "From 5 to 15, with a mean of 10.", ".popover")
    says(page, f"2d6+3: {total}", "[aria-live]")
    look = "each => { const { color, fontFamily } = getComputedStyle(each); return [color, fontFamily]; }"
    assert chip.evaluate(look) == page.locator(".popover").evaluate(look) == ["rgb(220, 220, 200)", "Georgia"]
    chip.press("Enter")
    says(page, "Rolls (2)", "summary")
    assert not visit.host.downloads("wiki-games") + visit.host.downloads("/app.zip")

    page.locator("summary").click()
    first_roll = page.locator(".tray li").last  # The links arrive one by one, the newest roll's first.
    link = first_roll.get_by_role("link", name="Open in Counterpool").get_attribute("href", timeout=PATIENCE)
    says(visit.open(link), total, "#result .verdict")


def test_the_builders_chip_tables_and_stat_block_work_on_one_python(visit, wiki):
    code, script = builders_code(visit.host.url, "html")
    page = wiki(f"<code>dice: 2d6+3</code> {code}{script}{script}")
    check_everything_rolls(page)
    rolled(chip_named(page, "Pain 5"))
    expect(page.locator(".popover .die")).to_have_count(7)
    press(page, "Chances")
    says(page, "100%", "table >> nth=0")
    press(page, "Clock 0 of 4")
    says(page, "Clock 1 of 4", ".counterpool-foe")
    assert (len(page.frames), len(page.workers)) == (2, 1)

    page.reload()
    rolled(chip_named(page, "Pain 5"))
    expect(page.locator(".popover .die")).to_have_count(7)


def test_auto_leaves_links_fields_and_editors_alone_and_mistakes_say_why(page_with):
    untouched = """<a href="x">d6</a><textarea>d6</textarea><pre><code>dice: d6</code></pre><code>d6</code>
    <div contenteditable><code>dice: d6</code> d6</div><p class="counterpool-off">d6</p>Room D4"""
    mistakes = f"<code>dice: 2d6+&lt;img src=x&gt;</code>{TABLE.format('d6', '5–6')}"
    page = page_with(f"{untouched}<p>d8 × 10 coins</p>{mistakes}", "?auto")
    expect(page.locator(".counterpool-roll")).to_have_text(["d8 × 10", "2d6+<img src=x>", "d6"])
    assert int(rolled(chip_named(page, "d8"))) % 10 == 0
    chip_named(page, "2d6+").click()
    expect(page.locator(".counterpool-unread")).to_have_text("dice: 2d6+<img src=x>")
    says(page, "img", ".popover")
    press(page, "Roll")
    says(page, "No row has 4, which comes between “1–3 Wolves” and “5–6 A pedlar”.", ".counterpool-bar")
    expect(page.locator("img")).to_have_count(0)


def test_a_page_that_is_swapped_or_morphed_keeps_its_python(page_with):
    page = page_with(f"<main><code>dice: d4</code>{TABLE.format('dice: d6', '4–6')}</main>")
    rolled(chip_named(page, "d4"))
    page.evaluate(
        "document.querySelector('code').textContent = 'dice: d2+100'; document.querySelector('table').remove()"
    )
    assert int(rolled(chip_named(page, "d2+100"))) > 100
    expect(page.locator(".counterpool-bar")).to_have_count(0)
    swap = """html => {
        document.head.replaceChildren();
        document.body = new DOMParser().parseFromString(html, "text/html").body;
    }"""
    page.evaluate(swap, "<h2>Loot</h2><ol><li>Gold</li><li>Gold</li></ol><code>dice: [[Docks#Loot]]</code>")
    rolled(chip_named(page, "Loot"))
    says(page, "Gold", ".counterpool-chip")
    says(page, "Rolls (3)", "summary")


def test_the_frame_answers_only_its_parent_and_opens_no_saves(visit, wiki):
    own = visit.open("#ui.view=characters")
    press(own, "Order/Chaos example")
    page = wiki(
        f'<iframe srcdoc="other"></iframe><code>dice: pain=5</code><script src="{visit.host.url}embed.js"></script>',
        own.context,
    )
    chip_named(page, "pain=5").click()
    set_dice(page, Order=1)
    expect(chip_named(page, "pain=5").locator("b")).to_be_visible()
    listen = "window.heard = []; addEventListener('message', ({ data }) => heard.push(data.id))"
    send = (
        "id => top[1].postMessage({ counterpool: 'ask', id, request: JSON.stringify({ do: 'roll', text: 'd6' }) }, '*')"
    )
    other = page.frames[1]
    for frame, number in ((other, -1), (page.main_frame, -2)):
        frame.evaluate(listen)
        frame.evaluate(send, number)
    page.wait_for_function("heard.includes(-2)")
    assert (-1 in page.evaluate("heard"), other.evaluate("heard")) == (False, [])
    assert not any(b"indexedDB" in built_site()[path] for path in visit.host.downloads("/wiki-"))
    go(own, "log")
    says(own, "Nothing has been rolled")


def test_a_failed_download_is_told_and_the_next_tap_tries_again(visit, page_with):
    visit.expected += ["net::ERR_", "arrived incomplete"]
    visit.host.cut = lambda path: "wiki-dice" in path
    page = page_with("<code>dice: d6</code>")
    chip_named(page, "d6").click()
    expect(page.locator(".popover")).to_contain_text(re.compile("could not start"), timeout=PATIENCE)
    visit.host.cut = lambda path: False
    assert 1 <= int(rolled(chip_named(page, "d6"))) <= 6


def test_the_example_page_has_nothing_that_fails_to_roll(visit):
    page = visit.context().new_page()
    page.goto(f"{visit.host.url}adventure.html")
    chip_named(page, "the watch").click()
    set_dice(page, Order=2)
    for control in page.locator(".counterpool-roll, .counterpool-pick").all():
        before = page.locator("counterpool-layer li").count()
        control.dispatch_event("click")
        expect(page.locator("counterpool-layer li")).not_to_have_count(before)
    expect(page.locator(".counterpool-unread")).to_have_count(0)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_table_drops_its_last_result_when_another_table_may_roll_on_it(visit):
    page = visit.context().new_page()
    page.goto(f"{visit.host.url}adventure.html")
    quay, cargo = (page.locator(".counterpool-bar").nth(place) for place in (0, 1))
    cargo.get_by_role("button", name="Roll").click()
    expect(cargo).to_contain_text("Rolled", timeout=PATIENCE)
    quay.get_by_role("button", name="Roll").click()
    expect(quay).to_contain_text("Rolled", timeout=PATIENCE)
    expect(cargo).not_to_contain_text("Rolled")
