"""Scenes in a browser: on one phone, and by links between two."""

import pytest
from playwright.sync_api import expect

from support.chromium import go, press, says, shared_link, start_scene, type_into
from support.fights import fight, gather

MOST_TAPS = 6
NAMES = ["Ann", "Bo", "Cy"]


@pytest.mark.slow
def test_a_round_for_three_takes_few_taps_whichever_way_it_is_rolled(visit):
    page = visit.open()
    assert fight(page, NAMES, "The docks", "Vinnie") == [1, 1, 1]
    page.evaluate("taps = 0")
    page.locator(".picks").first.tap()
    page.locator("#tap-chaos-2").tap()
    for place, name in enumerate(NAMES, 1):
        press(page, f"Roll for {name}")
        expect(page.locator("#round-4 .cell")).to_have_count(place)
        page.wait_for_timeout(700)
    assert page.evaluate("taps") <= MOST_TAPS
    expect(page.locator("#result .entry").first.locator(".hand.c-purple .die")).to_have_count(2)
    page.reload()
    expect(page.locator(".rounds .cell")).to_have_count(12)
    expect(page.get_by_text("Repeat answer")).to_have_count(0)


@pytest.mark.slow
def test_the_clock_is_in_view_with_the_round_that_filled_it(visit):
    page = visit.open()
    fight(page, NAMES, "The docks", "Vinnie")
    clock = page.locator("#result .gauge")
    expect(clock).to_contain_text("of 24")
    expect(clock).to_be_in_viewport()


@pytest.mark.slow
def test_a_call_is_answered_in_one_tap_and_pasted_back(visit):
    master = visit.open()
    start_scene(master, "The docks", "Vinnie", "5", "6")
    master.locator("#scene-details > summary").click()
    type_into(master.get_by_label("Notes"), "He is the mayor")
    press(master, "Call round 1")
    player = visit.open(permissions=["clipboard-read", "clipboard-write"])
    gather(player, ["Ann"])
    player.goto(shared_link(master))
    press(player, "Set up my roll for round 1")
    says(player, "The docks, round 1", "#in-scene")
    press(player, "Roll")
    press(player, "Send result")
    says(player, "Copied.", "#result")
    line = player.evaluate("navigator.clipboard.readText()")
    assert len(line) <= 300
    master.locator("#replies").fill(f"Ann — Today at 20:15\n{line}")
    press(master, "Add the replies")
    expect(master.locator("#round-1 .cell")).to_have_count(1)
    expect(master.locator("#replies")).to_have_value("")
    expect(master.reload() and master.locator("[id^=notes-]")).to_have_value("He is the mayor")
    go(master, "log")
    says(master, "Ann · Search the scene: Vinnie")
