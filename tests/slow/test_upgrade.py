"""Each released version, built from its commit and played in, with this one deployed over it."""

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
    start_scene,
    type_dice,
)
from support.host import Host, built_site
from support.released import FORMAT_1, FORMAT_2, released_site

pytestmark = pytest.mark.slow


def play_a_character(page, game):
    go(page, "characters")
    press(page, f"{game} example")
    says(page, "Saved rolls")
    press(page, "Play")


def update(page, host):
    host.files = dict(built_site())
    assert look_for_update(page) == "installed"
    with page.expect_navigation():
        press(page, "Update now")
    return ready(page)


def test_the_saves_links_and_backups_of_format_1_outlast_the_update(visit):
    with Host(released_site(FORMAT_1)) as host:
        visit.origins.append(host.origin)
        page = offline_ready(visit.open(host.url))
        play_a_character(page, "Fringe")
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
        other_tab = visit.open(host.url, page.context)

        for tab in (update(page, host), other_tab):  # The other would go on saving where nothing reads.
            expect(tab.locator("#roll")).to_have_attribute("data-do", "table.rolling.roll")
        ready(other_tab).close()

        go(page, "log")
        expect(page.locator(".entry")).to_contain_text(["Chaos dominates", "Climb with rope"])
        go(page, "characters")
        expect(page.locator(".cards h2")).to_contain_text(["The detective", "The thief"])

        go(page, "saves")
        page.locator("#backup-file").set_input_files({"name": "b.json", "mimeType": "text/json", "buffer": backup})
        says(page, "It adds nothing new", "#dialog")
        says(visit.open(result), "Success by 1")


def test_a_campaign_of_format_2_outlasts_the_update(visit):
    with Host(released_site(FORMAT_2)) as host:
        visit.origins.append(host.origin)
        page = offline_ready(visit.open(host.url))
        play_a_character(page, "Order/Chaos")
        start_scene(page, "The docks", "Boss", "5", "6")
        go(page, "table")
        type_dice(page, "611/15/- v 44444")
        says(page, "3 of 6")
        go(page, "saves")
        backup = download(page, "Download a backup")

        go(update(page, host), "campaign")
        for text in ("The docks", "The detective"):
            says(page, text)
        go(page, "recap")
        says(page, "Success by 3")
        go(page, "table")
        type_dice(page, "61/5/- v 44444")
        says(page, "4 of 6")
        go(page, "saves")
        page.locator("#backup-file").set_input_files({"name": "b.json", "mimeType": "text/json", "buffer": backup})
        says(page, "It adds nothing new", "#dialog")
