import re

import pytest
from playwright.sync_api import expect

from sitebuild.tools import MODULES
from support.chromium import download, go, open_the_share_dialog, press, ready, says, shared_link, type_dice

SCAN = """async () => {
    const image = new Image();
    image.src = `data:image/svg+xml,${encodeURIComponent(document.querySelector("#qr svg").outerHTML)}`;
    await image.decode();
    const canvas = new OffscreenCanvas(512, 512).getContext("2d");
    canvas.drawImage(image, 0, 0, 512, 512);
    return jsQR(canvas.getImageData(0, 0, 512, 512).data, 512, 512).data;
}"""


@pytest.mark.slow
def test_a_game_master_and_a_player_run_a_challenge(visit):
    master = visit.open("#ui.view=campaign")
    press(master, "Ask for a roll")
    master.locator("#ask-name").fill("Cross the rope bridge")
    master.locator("#ask-number").fill("7")
    press(master, "Make the link")
    open_the_share_dialog(master)
    expect(master.locator("#qr svg")).to_be_visible()
    master.evaluate((MODULES / "jsqr/dist/jsQR.js").read_text())
    link = master.evaluate(SCAN)
    assert link == shared_link(master)

    player = visit.open(permissions=["clipboard-read", "clipboard-write"])
    go(player, "characters")
    press(player, "Order/Chaos example")
    press(player, "Play")
    go(player, "more")
    player.get_by_label("Paste a link").fill(f"Here you go: {link}.")
    press(player, "Open")
    says(player, "You are asked to roll: Cross the rope bridge, Pain 7.")
    chat = []
    for dice in ("111/11/ v 6666666", "333/33/ v 1111111"):
        type_dice(player, dice)
        press(player, "Send result")
        says(player, "Copied.", "#result")
        chat.append(player.evaluate("navigator.clipboard.readText()"))
    result = chat[-1].split()[-1]
    player.go_back()
    expect(player.locator("#more")).to_be_visible()

    master.locator("#replies").fill("\nsomeone, 20:15\n".join(chat))
    press(master, "Add the replies")
    expect(master.locator(".entry .verdict")).to_have_text(["Success by 5", "Failure by 7"])
    says(master, "Repeat answer")
    master.goto(result)
    says(master, "does not prove that the roll was fair")
    expect(master.get_by_role("button", name="Roll", exact=True)).to_have_count(0)


@pytest.mark.slow
def test_a_designer_changes_a_rule_and_a_friend_rolls_it(visit):
    designer = visit.open("#ui.view=games", viewport={"width": 1280, "height": 800}, is_mobile=False, has_touch=False)
    press(designer, "Change a rule of Order/Chaos")
    designer.locator("#hit-2-3").check()
    says(designer, "In Chaos, a 1, 2 or 3 is a hit.")
    press(designer, "Compare in the lab")
    says(designer, "B succeeds 85.8% of the time and A 81.2%")
    assert download(designer, "Export PNG").startswith(b"\x89PNG")
    designer.go_back()
    press(designer, "Save and play")
    press(designer, "Share this set-up")

    friend = visit.open(shared_link(designer))
    says(friend, "86% to succeed")
    type_dice(friend, "6/6/33 v 1")
    says(friend, "Success by 1")


def test_the_heat_map_reads_by_key_and_touch_and_opens_a_roll(visit):
    page = visit.open("#game=order-chaos&order=3&stat=3&ui.view=lab&lab.q=heat&lab.of=dominant.chaos")
    says(page, "runs from 0%")
    page.locator(".spot").first.focus()
    for key in ("ArrowRight", "ArrowRight", *["ArrowDown"] * 4):
        page.keyboard.press(key)
    says(page, "Chaos 2, Pain 5: 8.30%", ".readout")
    page.get_by_role("link", name="Chaos 4, Pain 6:").tap()
    expect(page.locator(".readout")).to_be_in_viewport(ratio=1)
    page.get_by_role("link", name="Open at the table").tap()
    expect(page).to_have_url(re.compile("#game=order-chaos&order=3&stat=3&chaos=4&pain=6$"))
    expect(page.locator("#size-pain")).to_have_value("6")


def test_share_copies_in_one_tap_and_back_closes_its_dialog(visit):
    page = visit.open("#game=fringe&success=6&failure=3", permissions=["clipboard-read", "clipboard-write"])
    go(page, "log")
    go(page, "table")
    press(page, "Share this set-up")
    says(page, "Copied this set-up", "#toast")
    expect(page.locator("#dialog")).to_be_hidden()
    assert page.evaluate("navigator.clipboard.readText()").endswith("#game=fringe&success=6&failure=3")

    press(page, "QR code and link")
    expect(page.locator("#qr svg")).to_be_visible()
    page.go_back()
    expect(page.locator("#dialog")).to_be_hidden()
    expect(page.locator("#table")).to_be_visible()
    page.go_back()
    expect(page.locator("#log")).to_be_visible()


def test_back_leaves_the_screen_once_its_dialog_is_closed(visit):
    page = visit.open("#ui.view=log")
    go(page, "table")
    for _ in range(2):
        press(page, "Enter my dice")
        press(page, "Close")
        expect(page.locator("#dialog")).to_be_hidden()
    page.go_back()
    expect(page.locator("#log")).to_be_visible()


@pytest.mark.slow
def test_forward_passes_over_the_entry_of_a_closed_dialog(visit):
    page = visit.open("#ui.view=log")
    go(page, "table")
    press(page, "Enter my dice")
    press(page, "Close")
    go(page, "lab")
    page.reload()
    ready(page)
    for move, screen in [("back", "table"), ("back", "log"), ("forward", "table"), ("forward", "lab")]:
        page.evaluate(f"history.{move}()")
        expect(page.locator(f"#{screen}")).to_be_visible()


def test_forward_after_back_has_closed_a_dialog_keeps_the_pools(visit):
    page = visit.open("#game=fringe&success=6&failure=3")
    press(page, "Enter my dice")
    expect(page.locator("#dialog")).to_be_visible()
    page.go_back()
    expect(page.locator("#dialog")).to_be_hidden()
    page.get_by_role("button", name="One die more in Success").click()
    expect(page).to_have_url(re.compile("success=7"))
    page.go_forward()
    press(page, "Enter my dice")
    expect(page.locator("#dialog")).to_be_visible()
    page.go_back()
    expect(page.locator("#dialog")).to_be_hidden()
    expect(page.locator("#size-success")).to_have_value("7")


def test_share_does_its_own_action_though_the_page_is_redrawn_meanwhile(visit):
    page = visit.open()
    page.evaluate("() => { navigator.clipboard.writeText = () => new Promise((done) => (window.done = done)) }")
    press(page, "Share this set-up")
    page.evaluate("document.querySelector('[data-link]').dataset.do = 'table.rolling.roll'; done()")
    says(page, "Copied this set-up", "#toast")
