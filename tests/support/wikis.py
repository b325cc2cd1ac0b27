"""Pages that load embed.js, and what every wiki's test checks on them."""

import re

from playwright.sync_api import expect

from support.chromium import PATIENCE
from support.tab import Tab

FOE = "Vinnie <b>[x]</b> *y*"
TABLES = "# On the road\n|d2|X|\n|-|-|\n|1-2|2d4 wolves <i>and</i> [[Loot]]|\n\n# Loot\n- a ring\n- a ring\n"


def builders_code(base, wiki):
    """What the builder gives for a chip, two tables and a stat block, and then what the whole wiki needs once."""
    tab = Tab("roll.dice=3d8", base=base).go("builder").do("embeds.builder.wiki", value=wiki)
    chip, once = tab.field("embed-code-1"), tab.field("embed-code-2")
    tab.do("components.random_tables.edit").do("components.random_tables.keep", text=TABLES)
    tables = tab.do("embeds.builder.table", table=tab.app.ui.dialog.id).field("embed-code-1")
    [foe] = tab.do("campaign.opponents.add", name=FOE, number="5", clock="4").app.current.saved_opponents
    tab.do("scenes.opponents.add_roll", opponent=foe, name="Knife", number="7")
    block = tab.do("embeds.builder.opponent", opponent=foe).field("embed-code-1")
    return f"Take {chip} damage.\n\n{tables}\n\n{block}\n", once


def rolled(chip):
    """Tap a chip, and give the result that appears in it."""
    chip.click()
    result = chip.locator("..").locator("b")
    expect(result).to_be_visible(timeout=PATIENCE)
    return result.inner_text()


def chip_named(page, name):
    return page.locator(".counterpool-roll", has_text=name).first


def set_dice(page, **dice):
    for name, number in dice.items():
        page.locator("counterpool-layer").get_by_label(name).fill(str(number), timeout=PATIENCE)
    page.locator("counterpool-layer").get_by_role("button", name="Roll").click()


def check_everything_rolls(page):
    """For a page with `builders_code`, and the code span `dice: 2d6+3`."""
    assert 5 <= int(rolled(chip_named(page, "2d6+3"))) <= 15
    assert 3 <= int(rolled(chip_named(page, "3d8"))) <= 24
    page.locator(".counterpool-pick").first.click()
    expect(page.locator(".counterpool-bar").first).to_contain_text(re.compile(r"\d wolves <i>and</i> a ring"))
    expect(page.locator("[data-counterpool-rolled]")).to_have_count(2)
    expect(page.get_by_text(FOE, exact=True)).to_be_visible()
    chip_named(page, "Knife 7").click()
    set_dice(page, Order=1, Stat=1, Chaos=0)
    expect(page.locator(".popover .die")).to_have_count(9)
    expect(page.locator(".counterpool-clock").first).to_have_text("Clock 0 of 4")
