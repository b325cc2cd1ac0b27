"""A live table in Chromium, driven as its users do."""

from playwright.sync_api import expect

from support.chromium import go, press, says, type_into


def go_live(page):
    go(page, "campaign")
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
    page.locator("#sheet-name").fill(f"Detective {name}")
    page.goto(invite)
    return join(page, name)


def call_for_a_roll(page):
    press(page, "Call for a roll")
    press(page, "Call")
    expect(page.locator("#dialog")).to_be_hidden()


def feed_of(page):
    return page.get_by_role("log").locator(".entry")
