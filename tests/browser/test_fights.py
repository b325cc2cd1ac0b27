"""Scenes in a browser: on one phone, and by links between two."""

import pytest
from playwright.sync_api import expect

from support.chromium import add_opponent, ask_by_link, go, press, says, start_scene, type_into
from support.fights import COUNT_TAPS, add_to_the_party, fight, gather

MOST_TAPS = 6
NAMES = ["Ann", "Bo", "Cy"]


@pytest.mark.slow
def test_a_round_for_three_takes_few_taps_whichever_way_it_is_rolled(visit):
    page = visit.open()
    assert fight(page, NAMES, "The docks", "Vinnie") == [1, 1, 1]
    page.evaluate("taps = 0")
    page.locator(".picks").first.tap()
    for _ in range(2):
        press(page, "One die more in Temporary Chaos")
    for place, name in enumerate(NAMES, 1):
        press(page, f"Roll for {name}")
        expect(page.locator("[data-round='4']")).to_have_count(place)
        page.wait_for_timeout(700)
    assert page.evaluate("taps") <= MOST_TAPS
    page.locator(".latest-result").first.tap()
    expect(page.locator("#dialog .hand.c-purple .die")).to_have_count(2)
    press(page, "Close")
    page.reload()
    expect(page.locator(".story-roll")).to_have_count(12)
    expect(page.get_by_text("Repeat answer")).to_have_count(0)


def test_a_scene_is_prepared_in_twenty_taps_and_four_results_fit_a_small_phone(visit):
    page = visit.open(viewport={"width": 360, "height": 640})
    page.evaluate(COUNT_TAPS)
    go(page, "campaign")
    add_to_the_party(page, *NAMES)
    for field, text in {"title": "The docks", "foe-name": "Good cop", "foe-number": "3", "foe-clock": "8"}.items():
        page.locator(f"#scene-{field}").click()
        page.keyboard.type(text)
    press(page, "Start the scene")
    add_opponent(page, "Vinnie", "5", "6")
    assert page.evaluate("taps") == 17

    go(page, "campaign")
    add_to_the_party(page, "Bartholomew")
    page.locator(".listed").click()
    press(page, "Everyone rolls")
    expect(page.locator(".latest-result")).to_have_count(4)
    message, clocks, party, dock = (
        page.locator(part).bounding_box() for part in ("#toast", ".foes", "#result", "#dock")
    )
    assert message["y"] + message["height"] <= clocks["y"]
    assert party["y"] + party["height"] <= dock["y"]


@pytest.mark.slow
def test_a_call_is_answered_in_one_tap_and_pasted_back(visit):
    master = visit.open()
    start_scene(master, "The docks", "Vinnie", "5", "6")
    master.locator("#scene-details > summary").click()
    type_into(master.locator("[id^=notes-]"), "He is the mayor")
    player = visit.open(permissions=["clipboard-read", "clipboard-write"])
    gather(player, ["Ann"])
    player.goto(ask_by_link(master))
    press(player, "Set up my roll for round 1")
    says(player, "The docks, round 1", "#scene-in-play")
    press(player, "Roll")
    press(player, "Send result")
    says(player, "Copied.", "#result")
    line = player.evaluate("navigator.clipboard.readText()")
    assert len(line) <= 300
    master.locator("#replies").fill(f"Ann — Today at 20:15\n{line}")
    press(master, "Add the replies")
    expect(master.locator("[data-round='1']")).to_have_count(1)
    expect(master.locator("#replies")).to_have_value("")
    expect(master.reload() and master.locator("[id^=notes-]")).to_have_value("He is the mayor")
    go(master, "log")
    says(master, "Ann · Search the scene: Vinnie")
