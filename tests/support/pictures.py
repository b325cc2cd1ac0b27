"""Takes the manual's pictures by playing its first evening. `python build.py pictures` writes them in their places."""

import base64

from playwright.sync_api import expect, sync_playwright

from sitebuild.files import write_tree
from sitebuild.tools import ROOT
from support.chromium import add_opponent, go, launch_options, press, says, type_dice, type_into
from support.discord_pages import RoutedDiscord, connect
from support.fights import add_to_the_party
from support.fixtures import Visitors
from support.host import Host
from support.sheet_pages import open_example

WORKED_EXAMPLE = "#game=order-chaos&order=3&stat=3&chaos=2&pain=5", "342/163/61 vs 21343"
WIDTH = 360
WEBP_QUALITY = 30  # Every visitor stores the guides' pictures for offline use, so they are kept small.
PREVIEW = """
<body style="margin:0;display:flex;align-items:center;gap:44px;height:630px;background:#2b2740;color:#fdf6e3">
<style>@font-face {{ font-family: Display; src: url(data:font/woff2;base64,{font}); }}</style>
<img src="{tray}" style="height:550px;margin-left:40px;border-radius:22px">
<div style="font:38px/1.25 Display"><div style="font-size:76px">Counterpool</div>
<div style="color:#f0c969">Dice, exact odds and<br>a campaign book</div></div>"""
SIDE_BY_SIDE = '<body style="margin:0;display:flex;gap:16px"><img src="{}"><img src="{}">'


def small_picture(page, height):
    """The top of a phone's screen, as WebP."""
    expect(page.locator("html")).not_to_have_attribute("data-stale", "")
    page.evaluate("document.activeElement.blur(); scrollTo(0, 0)")
    clip = {"x": 0, "y": 0, "width": WIDTH, "height": height, "scale": 1}
    options = {"format": "webp", "quality": WEBP_QUALITY, "clip": clip}
    return base64.b64decode(page.context.new_cdp_session(page).send("Page.captureScreenshot", options)["data"])


def first_evening(discord, page):
    """Follow `docs/guides/first-evening.md`, and go on to the other guides. Gives each picture's name and height."""
    press(page, "Roll")
    says(page, " against ", "#result")
    yield "roll", 640
    go(page, "campaign")
    add_to_the_party(page, "Vera", "Marlowe", "Doc")
    for field, text in {"title": "The docks", "foe-name": "Vinnie", "foe-number": "5", "foe-clock": "8"}.items():
        type_into(page.locator(f"#scene-{field}"), text)
    press(page, "Start the scene")
    add_opponent(page, "Lookout", "3", "4")
    press(page, "Everyone rolls")
    type_into(page.locator("#story-line"), "The lights go out along the pier.")
    press(page, "Add this line")
    says(page, "The lights go out", "#scene-story")
    yield "scene", 420
    go(page, "recap")
    says(page, "The docks", "#story")
    yield "story", 400
    go(page, "discord")
    connect(page)
    says(page, "Connected.")
    yield "discord", 300
    open_example(page, "blades")
    yield "sheet", 400


def composed(visit, html, width, height):
    page = visit.browser.new_page(viewport={"width": width, "height": height})
    page.set_content(html)
    page.evaluate("document.fonts.ready")
    return page.screenshot()


def as_address(png):
    return f"data:image/png;base64,{base64.b64encode(png).decode()}"


def take(visit):
    """Every picture, by its path in the repository."""
    discord, taken = RoutedDiscord(visit), {}
    phone = discord.open(WORKED_EXAMPLE[0], viewport={"width": WIDTH, "height": 640})
    for name, height in first_evening(discord, phone):
        taken[f"docs/guides/pictures/{name}.webp"] = small_picture(phone, height)
        if name == "scene":
            phone.emulate_media(color_scheme="dark")
            phone.set_viewport_size({"width": 390, "height": 720})
            scene = phone.screenshot()
            phone.emulate_media(color_scheme="light")
            phone.set_viewport_size({"width": WIDTH, "height": 640})

    desktop = visit.open(WORKED_EXAMPLE[0], viewport={"width": 1280, "height": 720}, is_mobile=False)
    type_dice(desktop, WORKED_EXAMPLE[1])
    says(desktop, "Success by 1", "#result")
    desktop.evaluate("document.activeElement.blur()")
    both = SIDE_BY_SIDE.format(as_address(desktop.screenshot()), as_address(scene))
    taken["docs/screenshot.png"] = composed(visit, both, 1686, 720)
    [font] = [content for path, content in visit.host.files.items() if path.endswith(".woff2")]
    tray = as_address(desktop.locator("#result").screenshot())
    taken["site/icons/preview.png"] = composed(
        visit, PREVIEW.format(font=base64.b64encode(font).decode(), tray=tray), 1200, 630
    )
    return taken


if __name__ == "__main__":
    with sync_playwright() as playwright, Host() as host:
        write_tree(ROOT, take(Visitors(playwright.chromium.launch(**launch_options()), host)))
