"""A wiki's page of chips, beside one card of the released commit."""

from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.phones import ROLL, ROUNDS, phone, settled, taps
from benchmarks.start import SLOW_LINE, compare
from support.host import Host, built_site
from support.released import FORMAT_2, released_site
from support.wikis import set_dice

SLOW_ROUNDS = 2  # The line decides these, so they hardly vary.
CARD = '<iframe src="{}embed.html#roll.dice=2d6%2B3" height="600"></iframe>'
TABLE = "<table><tr><th>dice: d20</th><th>Result</th></tr>{}</table>"
BLOCK = '<div class="counterpool-foe"><code>dice: Foe: pain={0}</code> <code>dice: Knife: pain={1}</code></div>'
FIRST_ROLL = """async ([button, result]) => {
    const start = performance.now();
    document.querySelector(button).click();
    while (!document.querySelector(result)) await new Promise(requestAnimationFrame);
    await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
    return performance.now() - start;
}"""
FIRST_TAPS = """async () => {
    const taken = [];
    for (const button of [...document.querySelectorAll("p .counterpool-roll")].slice(1)) {
        const start = performance.now();
        button.click();
        await new Promise((done) => new MutationObserver(done).observe(button, { childList: true }));
        await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
        taken.push(performance.now() - start);
        await new Promise((rested) => setTimeout(rested, 100));
    }
    return taken;
}"""


def full_page(site):
    """A hundred different chips, ten tables and ten stat blocks."""
    chips = "".join(f"<p><code>dice: {2 + number % 5}d6+{3 + number}</code></p>" for number in range(100))
    rows = "".join(f"<tr><td>{number}</td><td>2d4 wolves</td></tr>" for number in range(1, 21))
    blocks = "".join(BLOCK.format(number, number + 1) for number in range(1, 11))
    return f'{chips}{TABLE.format(rows) * 10}{blocks}<script src="{site}embed.js"></script>'


def opened(context, wiki, name):
    page = context.new_page()
    page.goto(wiki.url + name)
    page.wait_for_timeout(500)
    return page


def first_roll(page):
    if page.locator("iframe[height]").count():
        return page.frames[1].evaluate(FIRST_ROLL, ["#roll", "#result .die"])
    return page.evaluate(FIRST_ROLL, [".counterpool-roll", ".counterpool-roll b"])


def use_everything(page):
    for number, button in enumerate(page.locator(".counterpool-pick, .counterpool-foe .counterpool-roll").all()):
        button.dispatch_event("click")
        if number == 10:
            set_dice(page, Order=3)
        page.wait_for_timeout(100)
    assert page.locator(".counterpool-foe b").count() == 20


def renderers_memory(context, page):
    """In MB: the proportional share of memory of the browser's renderers, which run pages, frames and workers."""
    page.wait_for_timeout(1000)
    processes = context.browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    totals = (Path(f"/proc/{each['id']}/smaps_rollup").read_text() for each in processes if each["type"] == "renderer")
    return sum(int(text.partition("Pss:")[2].split()[0]) for text in totals) / 1000


def main():
    print("\n| In Chromium | Chips | Baseline | Ratio |\n|---|--:|--:|--:|")
    with (
        sync_playwright() as playwright,
        Host(built_site()) as ours,
        Host(released_site(FORMAT_2)) as released,
        Host({}, name="localhost") as wiki,
    ):
        wiki.files = {"chips.html": full_page(ours.url).encode(), "card.html": CARD.format(released.url).encode()}
        for line, rounds, name in ((None, ROUNDS, "First roll"), (SLOW_LINE, SLOW_ROUNDS, "First roll at 1.6 Mbit/s")):
            times = [], []
            ours.bits_a_second = released.bits_a_second = line
            for _ in range(rounds):
                for taken, page_name in zip(times, wiki.files, strict=True):
                    with phone(playwright, reduced_motion="reduce") as context:
                        taken.append(first_roll(opened(context, wiki, page_name)))
            compare(name, times, "{:.1f} s", 1e3)
        ours.bits_a_second = released.bits_a_second = None
        with phone(playwright) as context:
            first_roll(page := opened(context, wiki, "chips.html"))
            chips = page.evaluate(FIRST_TAPS)
            use_everything(page)
            memory = [renderers_memory(context, page)]
            app = taps(settled(context, ours.url + ROLL), "#roll", "#result")
        with phone(playwright) as context:
            first_roll(page := opened(context, wiki, "card.html"))
            compare("Memory, with everything used", (memory, [renderers_memory(context, page)]), "{:.0f} MB")
        compare("First tap on another chip", (chips, [app]), "{:.0f} ms")
