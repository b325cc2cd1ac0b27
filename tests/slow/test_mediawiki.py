"""The embed builder's output and a recap, pasted into Debian's MediaWiki."""

import os
import re
import subprocess

import pytest
from playwright.sync_api import expect

from sitebuild.tools import ROOT
from support.chromium import PATIENCE, press, says
from support.fights import fight
from support.processes import free_port, serving
from support.strategies import AWKWARD_NAMES
from support.tab import Tab
from support.wikis import builders_code, check_everything_rolls, chip_named, rolled

pytestmark = pytest.mark.slow
MEDIAWIKI = "/usr/share/mediawiki"
NAMES = [*AWKWARD_NAMES, "''a'' {{b}} __TOC__ !! ISBN 0306406152"]


@pytest.fixture
def wiki(visit, tmp_path):
    """Saves a page of a new wiki, and gives its address."""
    port = free_port()
    origin, settings = f"http://127.0.0.1:{port}", tmp_path / "LocalSettings.php"
    environment = os.environ | {"MW_CONFIG_FILE": str(settings)}

    def maintain(script, *arguments, text=""):
        subprocess.run(
            ["php", f"{MEDIAWIKI}/maintenance/{script}.php", *arguments],
            input=text.encode(),
            env=environment,
            check=True,
        )

    database = ["--dbtype=sqlite", f"--dbpath={tmp_path}", f"--confpath={tmp_path}", "--skins=Vector"]
    maintain(
        "install", *database, f"--server={origin}", "--scriptpath=", "--pass", os.urandom(12).hex(), "Campaign", "Admin"
    )
    settings.write_text(f'{settings.read_text()}\n$wgCacheDirectory = "{tmp_path}";\n$wgPingback = false;\n')
    visit.origins.append(origin)
    visit.expected.append("/favicon.ico")

    def save(title, text):
        maintain("edit", "--user=Admin", title, text=text)
        return f"{origin}/index.php?title={title}"

    with serving(["php", "-S", f"127.0.0.1:{port}", "-t", MEDIAWIKI], port, env=environment):
        yield save


def texts(page, selector):
    return [text.replace("\xa0", " ") for text in page.locator(selector).all_inner_texts()]  # It glues "!" to its word.


def test_the_table_and_embed_js_work_in_mediawiki(visit, wiki):
    tab = Tab(base=visit.host.url).do("table.pools.name", value=NAMES[2]).go("builder")
    tab.do("embeds.builder.shape", value="frame")
    frame_code, site_script = (
        tab.do("embeds.builder.wiki", value="mediawiki").field(f"embed-code-{n}") for n in (1, 2)
    )
    for name in NAMES:
        tab.do("campaign.opponents.add", name=name, number="4")
    table_code = tab.do("embeds.builder.opponents").field("embed-code-1")
    wiki("MediaWiki:Common.js", site_script)

    still = visit.context(java_script_enabled=False).new_page()
    still.goto(wiki("Scene", f"{frame_code}\n\n{table_code}"))
    assert still.locator(".counterpool a").inner_text() == NAMES[2]
    assert sorted(texts(still, ".wikitable td:first-child")) == sorted(NAMES)
    says(visit.open(still.locator(".wikitable a").first.get_attribute("href")), "to succeed")

    page = visit.context(is_mobile=False).new_page()
    page.goto(still.url)
    frame = page.frame_locator(".counterpool iframe")
    says(frame, NAMES[2])
    press(frame, "Roll")
    expect(frame.locator("#result .die")).to_have_count(13, timeout=PATIENCE)


def test_a_fight_is_played_and_its_recap_reads_the_same_in_mediawiki(visit, wiki):
    phone = visit.open(permissions=["clipboard-read", "clipboard-write"])
    fight(phone, [NAMES[-1], "[[Bo]] ~~~~", "<b>Cy</b> || x"], "== The {{docks}} ==", "* Vinnie | Jr")
    press(phone, "Read it as a story")
    phone.get_by_label("Copy as").select_option("wikitext")
    expect(phone.locator("#post")).to_have_value(re.compile("wikitable"))
    press(phone, "Copy")
    says(phone, "Copied.")

    page = visit.context(is_mobile=False).new_page()
    page.goto(wiki("Recap", "") + "&action=edit")
    page.locator("#wpTextbox1").fill(phone.evaluate("navigator.clipboard.readText()"))
    page.locator("#wpSave").click()
    expect(page.locator(".mw-parser-output .wikitable tr")).to_have_count(1 + 9)
    assert texts(page, ".wikitable tr > *") == texts(phone, "#story tr > *")
    assert texts(page, ".mw-parser-output .mw-headline") == texts(phone, "#story :is(h2, h3)")
    assert texts(page, ".mw-parser-output > ul > li") == texts(phone, "#story li")
    expect(page.locator(".mw-parser-output > :is(p, ul, table) :is(a, b, i)")).to_have_count(0)


def test_chips_tables_and_the_manuals_templates_work_in_mediawiki(visit, wiki):
    code, script = builders_code(visit.host.url, "mediawiki")
    wiki("MediaWiki:Common.js", script)
    manual = (
        (ROOT / "docs/guides/wikis.md").read_text(encoding="utf-8").replace("https://example.org/dice/", visit.host.url)
    )
    dice, foe, used = re.findall(r"```wikitext\n(.*?)\n```", manual, re.S)
    wiki("Template:Dice", dice)
    wiki("Template:Foe", foe)
    page = visit.context(is_mobile=False).new_page()
    page.goto(wiki("Docks", f"<code>dice: 2d6+3</code> {code}\n{used}"))
    check_everything_rolls(page)
    assert 1 <= int(rolled(chip_named(page, re.compile("^d4")))) <= 4
    rolled(page.locator(".counterpool-foe").last.locator(".counterpool-roll").last)
    says(page, "Vinnie the Knife (Lie)", ".popover")
