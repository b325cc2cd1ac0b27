from itertools import product

import pytest

from sitebuild.tools import MODULES
from support.chromium import every_screen
from support.discord_pages import RoutedDiscord, every_discord_screen
from support.live_pages import every_live_screen
from support.sheet_pages import every_sheet
from support.troubles import every_trouble

AXE = (MODULES / "axe-core/axe.min.js").read_text(encoding="utf-8")
VIOLATIONS = """async () => {
    const rules = { "target-size": { enabled: true } };
    const { violations } = await axe.run({ iframes: false, resultTypes: ["violations"], selectors: false, rules });
    return violations.flatMap((rule) => rule.nodes.map((node) => `${rule.id}: ${node.html.slice(0, 120)}`));
}"""
SMALL_TARGETS = """() => [...document.querySelectorAll("a[href], button, input, select, textarea, summary")]
    .filter((target) => target.checkVisibility())
    .filter((target) => { const box = target.getBoundingClientRect(); return Math.min(box.width, box.height) < 43.5; })
    .map((target) => `small: ${target.outerHTML.slice(0, 120)}`)"""
SIDEWAYS = """(size) => {
    document.documentElement.style.fontSize = size;
    const wide = [...document.querySelectorAll("html, dialog[open]")].some((box) => box.scrollWidth > box.clientWidth);
    document.documentElement.style.fontSize = "";
    return wide ? [`scrolls sideways with text at ${size}`] : [];
}"""
BROKEN_WORDS = r"""() => {
    const broken = [];
    const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
        const text = texts.currentNode;
        const around = text.parentElement;
        if (!around.checkVisibility() || around.closest(".unseen, #announcer, code, textarea")) continue;
        for (const word of text.data.matchAll(/\b\p{L}{2,16}\b/gu)) {
            const range = new Range();
            range.setStart(text, word.index);
            range.setEnd(text, word.index + word[0].length);
            const lines = new Set([...range.getClientRects()].filter((box) => box.width).map((box) => box.top));
            if (lines.size > 1) broken.push(`broken: ${word[0]} in ${around.outerHTML.slice(0, 80)}`);
        }
    }
    return broken;
}"""
SPILLING = """() => [...document.querySelectorAll(".card :is(button, input, select, textarea, .warning)")]
    .filter((part) => part.checkVisibility() && !part.closest(".scroll, .sliding, .dock"))
    .filter((part) => {
        const [box, card] = [part, part.parentElement.closest(".card")].map((each) => each.getBoundingClientRect());
        return box.bottom > card.bottom + 4 || box.right > card.right + 4;
    })
    .map((part) => `outside its card: ${part.outerHTML.slice(0, 120)}`)"""
TALL_WARNINGS = """() => [...document.querySelectorAll(".warning")]
    .filter((warning) => {
        const text = new Range();
        text.selectNodeContents(warning);
        return warning.getBoundingClientRect().height > text.getBoundingClientRect().height + 40;
    })
    .map((warning) => `taller than its text: ${warning.outerHTML.slice(0, 120)}`)"""
SCROLL_TO_THE_END = """() => {
    for (const box of document.querySelectorAll("html, dialog[open]")) box.scrollTop = box.scrollHeight;
    document.querySelector("header")?.style.setProperty("position", "static");
}"""
STICK_AGAIN = 'document.querySelector("header")?.style.removeProperty("position")'


def faults_of(page):
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE)
    faults = page.evaluate(SMALL_TARGETS) + page.evaluate(SIDEWAYS, "100%") + page.evaluate(SIDEWAYS, "200%")
    faults += page.evaluate(BROKEN_WORDS) + page.evaluate(SPILLING) + page.evaluate(TALL_WARNINGS)
    page.evaluate(SCROLL_TO_THE_END)  # so that nothing sticky covers anything
    faults += page.evaluate(VIOLATIONS)
    page.evaluate(STICK_AGAIN)
    return faults


def faults_in(skin, page):
    page.evaluate("(skin) => { document.documentElement.dataset.skin = skin; }", skin)
    return faults_of(page)


def narrow(scheme, width):
    return {"color_scheme": scheme, "viewport": {"width": width, "height": 700}, "is_mobile": False}


@pytest.mark.parametrize(
    ("skin", "scheme", "width"),
    [
        ("felt", "light", 320),
        pytest.param("felt", "dark", 360, marks=pytest.mark.slow),
        *(pytest.param(*look, 320, marks=pytest.mark.slow) for look in product(("noir", "pulp"), ("light", "dark"))),
    ],
)
def test_every_screen_suits_everyone(visit, skin, scheme, width):
    page = visit.open(**narrow(scheme, width))
    assert {name: faults for name in every_screen(page) if (faults := faults_in(skin, page))} == {}


@pytest.mark.slow
@pytest.mark.parametrize(("scheme", "width"), [("dark", 360), ("light", 768)])
def test_so_does_every_warning_and_error(visit, scheme, width):
    page = visit.open(**narrow(scheme, width))
    assert {name: faults for name in every_trouble(page) if (faults := faults_of(page))} == {}


@pytest.mark.slow
@pytest.mark.parametrize(("scheme", "width"), [("light", 360), ("dark", 320)])
def test_so_does_play_from_a_sheet(visit, scheme, width):
    page = visit.open(**narrow(scheme, width))
    assert {name: faults for name in every_sheet(page) if (faults := faults_of(page))} == {}


@pytest.mark.slow
@pytest.mark.parametrize(("scheme", "width"), [("light", 360), ("dark", 320)])
def test_so_does_discord(visit, scheme, width):
    discord = RoutedDiscord(visit)
    page = discord.open(**narrow(scheme, width))
    assert {name: faults for name in every_discord_screen(discord, page) if (faults := faults_of(page))} == {}


@pytest.mark.slow
@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_so_does_a_live_table(visit, origin, scheme):
    screens = every_live_screen(visit, origin, **narrow(scheme, 320))
    assert {name: faults for name, page in screens if (faults := faults_of(page))} == {}


@pytest.mark.parametrize("name", ["guides", "guide-first-evening", "guide-wikis", "reference-links", "licences"])
def test_so_does_the_manual(visit, name):
    page = visit.context(**narrow("dark", 320)).new_page()
    page.goto(f"{visit.host.url}{name}.html")
    links_in_sentences = "small: <a href"
    assert [fault for fault in faults_of(page) if not fault.startswith(links_in_sentences)] == []


def test_the_policy_allows_no_eval_or_inline_script(visit):
    visit.expected += ["Content Security Policy"]
    for link in ("", "embed.html"):
        page = visit.open(link)
        policies = page.locator("meta[http-equiv=Content-Security-Policy]").evaluate_all(
            "all => all.map((meta) => meta.content)"
        )
        assert not any("'unsafe-" in policy for policy in policies)
        page.evaluate(
            "document.body.append(Object.assign(document.createElement('script'), { text: 'window.ran = true' }))"
        )
        assert page.evaluate("window.ran") is None
