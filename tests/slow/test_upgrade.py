"""The release of format 1, built from its commit and played in, with this one deployed over it."""

import pytest
from playwright.sync_api import expect

from support.chromium import (
    download,
    go,
    look_for_update,
    offline_ready,
    press,
    ready,
    says,
    shared_link,
    type_dice,
    type_into,
)
from support.host import Host, built_site
from support.released import released_site

pytestmark = pytest.mark.slow


def rename(page, name):
    type_into(page.locator("#sheet-name"), name)
    page.keyboard.press("Enter")
    says(page, name, "h1")


def play_a_character(page, game):
    go(page, "characters")
    press(page, f"{game} example")
    says(page, "Saved rolls")
    sheet = page.url
    press(page, "Play")
    return sheet


def test_saves_links_backups_and_an_open_tab_all_outlast_the_update(visit):
    with Host(released_site()) as host:
        visit.origins.append(host.origin)
        page = offline_ready(visit.open(host.url))
        thief = play_a_character(page, "Fringe")
        press(page, "Climb with rope")
        type_dice(page, "123345 v 226")
        press(page, "Share this result")
        result = shared_link(page)
        go(page, "settings")
        page.locator("select").select_option("order-chaos")
        page.get_by_label("Corruption").check()
        play_a_character(page, "Order/Chaos")
        type_dice(page, "111/11/6 v 1")
        says(page, "gives in")
        go(page, "saves")
        backup = download(page, "Download a backup")
        go(page, "table")
        old_tab = visit.open(thief, page.context)

        host.files = dict(built_site())
        assert look_for_update(page) == "installed"
        with page.expect_navigation():
            press(page, "Update now")
        expect(ready(page).locator("#roll")).to_have_attribute("data-do", "table.rolling.roll")
        press(page, "The detective gives in: −1 Order, +1 Chaos")
        says(page, "Order 2, Chaos 1", "#toast")

        expect(old_tab.locator("#sheet-name")).not_to_have_attribute("data-do", "characters.sheet.rename")
        rename(old_tab, "Vex")
        press(old_tab, "Play")
        type_dice(old_tab, "6666 v 1")
        go(page, "log")
        expect(page.locator(".entry")).to_contain_text(["Success by 4", "Chaos dominates", "Climb with rope"])
        go(page, "characters")
        expect(page.locator(".cards h2")).to_contain_text(["The detective", "Vex"])

        go(page, "saves")
        page.locator("#backup-file").set_input_files({"name": "b.json", "mimeType": "text/json", "buffer": backup})
        says(page, "It adds nothing new", "#dialog")
        says(visit.open(result), "Success by 1")
        says(ready(old_tab.reload() and old_tab), "Vex")
