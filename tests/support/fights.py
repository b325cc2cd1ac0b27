"""A fight for three characters on one phone, in a browser."""

from playwright.sync_api import expect

from support.chromium import go, press, says, start_scene, type_into

COUNT_TAPS = "window.taps = 0; addEventListener('pointerdown', () => { taps += 1; }, { capture: true })"


def gather(page, names):
    for name in names:
        go(page, "characters")
        press(page, "Order/Chaos example")
        press(page, "Edit")
        type_into(page.locator("#sheet-name"), name)
        page.keyboard.press("Tab")
        expect(page.locator("h1")).to_have_text(name)


def add_to_the_party(page, *names):
    for name in names:
        page.locator("#party-name").click()
        page.keyboard.type(name)
        press(page, "Add to the party")
        says(page, name, "#party ul")


def fight(page, names, scene, opponent):
    """Three rounds, in each of which everyone rolls. Gives the taps that each took."""
    gather(page, names)
    go(page, "settings")
    type_into(page.locator("[data-do='campaign.settings.harm']"), "24")  # so that nobody drops out
    page.keyboard.press("Tab")
    start_scene(page, scene, opponent, "5", "24")
    taps = []
    for number in (1, 2, 3):
        page.evaluate(COUNT_TAPS if number == 1 else "taps = 0")
        page.locator("#roll").tap()
        expect(page.locator(f"[data-round='{number}']")).to_have_count(len(names))
        taps.append(page.evaluate("taps"))
        page.wait_for_timeout(700)  # Roll rests while the dice tumble.
    return taps
