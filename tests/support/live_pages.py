"""A live table in Chromium, driven as its users do."""

from playwright.sync_api import expect

from support.chromium import go, press, says, start_scene, type_into


def go_live(page):
    go(page, "campaign")
    press(page, "Invite players")
    press(page, "Go live")
    says(page, "Live", "#live-state")
    return page.get_by_label("Invite link").input_value()


def join(page, name):
    type_into(page.get_by_label("Your name"), name)
    press(page, "Join")
    says(page, "Live with", "#live-state")
    return page


def join_as_the_detective(visit, invite, name, **options):
    page = visit.open(invite.partition("#")[0], **options)
    go(page, "characters")
    press(page, "Order/Chaos example")
    press(page, "Edit")
    page.locator("#sheet-name").fill(f"Detective {name}")
    page.goto(invite)
    return join(page, name)


def call_for_a_roll(page):
    press(page, "Ask for a roll")
    press(page, "Ask")
    expect(page.locator("#dialog")).to_be_hidden()


def feed_of(page):
    return page.get_by_role("log").locator(".entry")


def every_live_screen(visit, origin, **options):
    """Use each screen and dialog of a live table in turn, giving its name and its page while it shows."""
    master = visit.open(f"{origin}/#game=order-chaos", **options)
    invite = go_live(master)
    expect(master.locator(".qr svg")).to_be_visible()
    yield "gone live", master
    visitor = visit.open(invite, **options)
    yield "an invite", visitor
    join(visitor, "Bartholomew")
    player = join_as_the_detective(visit, invite, "Ann", **options)
    start_scene(master, "The docks", "Vinnie", "5", "8")
    yield "a live scene", master
    press(master, "Ask for a roll")
    says(master, "Who rolls", "#dialog")
    yield "calling", master
    press(master, "Ask")
    says(player, "asks for a roll")
    yield "called", player
    press(visitor, "Roll")
    press(player, "Roll")
    expect(feed_of(player)).to_have_count(2)
    yield "a live table", player
    press(master, "Ask for a roll")
    press(master, "Something else")
    type_into(master.locator("#ask-number"), "4")
    master.locator("#ask-hidden").check()
    yield "calling for hidden dice", master
    press(master, "Ask")
    says(player, "Something hidden")
    press(player, "Roll")
    says(player, "As announced", "#result")
    yield "a hidden verdict", player
    for name, page in (("the game master’s", master), ("a player’s", player)):
        go(page, "campaign")
        page.locator("#live-more > summary").click()
        yield f"{name} campaign", page
    press(master, "New invite")
    says(master, "has leaked", "#dialog")
    yield "a new invite", master
    press(master, "Close")
    press(master, "Remove Bartholomew")
    says(master, "nothing later counts", "#dialog")
    yield "removing", master
    press(master, "Close")
    master.get_by_role("link", name="Big screen").click()
    expect(master.locator("#stream .entry")).to_have_count(3)
    expect(feed_of(master).first).to_contain_text("are hidden")
    expect(feed_of(master).first.locator(".hand", has_text="Pain")).to_have_count(0)
    yield "the big screen", master
    go(visitor, "characters")
    press(visitor, "Sheet of Detective Ann")
    says(visitor, "Only its player")
    yield "another’s sheet", visitor
    press(player, "Go offline")
    says(player, "Not connected", "#live-state")
    yield "not connected", player
