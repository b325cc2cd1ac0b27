"""Starting Chromium, and driving the site as a user does."""

import os
import shutil

from playwright.sync_api import expect

PHONE = {"viewport": {"width": 390, "height": 780}, "is_mobile": True, "has_touch": True}
PATIENCE = 60_000
# Chromium would draw its address bar's menus for each new window, which is a fifth of a short test's work.
# The list replaces Playwright's own, so it also has those of Playwright's that keep tests steady and off the network.
FEATURES_OFF = (
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,AimEnabled,PreconnectToSearch,OptimizationHints,NetworkTimeServiceQuerying,"
    "MediaRouter,HttpsUpgrades,PaintHolding,ThirdPartyStoragePartitioning,DestroyProfileOnBrowserClose,"
    "HttpsFirstBalancedModeAutoEnable,AvoidUnnecessaryBeforeUnloadCheckSync,AvoidCorsURLLoaderRestartOnRedirect"
)
THRIFTY = [
    "--disable-gpu",
    "--disable-software-rasterizer",
    "--js-flags=--liftoff-only",
    f"--disable-features={FEATURES_OFF}",
]
expect.set_options(timeout=20_000)


def launch_options(*, is_timed=False):
    """A benchmark runs Chromium as a user does. A test spares it from emulating a GPU and optimising WebAssembly."""
    path = os.environ.get("COUNTERPOOL_CHROMIUM") or shutil.which("chromium")
    assert path, "No Chromium. Run the tests with: python build.py test"
    hosts = "MAP cabin.test 127.0.0.1, MAP discord.com ~NOTFOUND"  # so that no mistake in a test can reach Discord
    arguments = [f"--host-resolver-rules={hosts}", "--no-proxy-server"]
    return {"executable_path": path, "args": arguments if is_timed else arguments + THRIFTY}


def ready(page):
    page.wait_for_selector("html[data-state=ready]", state="attached", timeout=PATIENCE)
    return page


def offline_ready(page):
    expect(page.get_by_text("Ready offline")).to_be_visible(timeout=PATIENCE)
    return page


def snapshot_made(page):
    page.wait_for_selector("html[data-snapshot=made]", state="attached", timeout=2 * PATIENCE)
    return page


def held_back(visit, link):
    """A page whose Python has not started, and the way to let it."""
    context, held = visit.context(service_workers="block"), []
    context.route("**/core.js", lambda route: held.append(route))
    page = context.new_page()
    with page.expect_request("**/core.js"):
        page.goto(visit.host.url + link, wait_until="domcontentloaded")
    return page, lambda: held[0].continue_()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def says(page, text, where="#screen"):
    expect(page.locator(where)).to_contain_text(text)


def go(page, view):
    if view in ("table", "campaign", "characters", "log", "lab", "more"):
        page.locator(f"#nav-{view}").click()
    elif view in ("master", "recap"):
        page.locator("#nav-campaign").click()
        page.locator(f".pages [data-view={view}]").click()
    else:
        page.locator("#nav-more").click()
        page.locator(f".menu [data-view={view}]").click()
    expect(page.locator(f"#screen > #{view}")).to_be_visible()


def look_for_update(page):
    """Waits until the new version has been stored, or has failed."""
    return page.evaluate("""async () => {
        const registration = await navigator.serviceWorker.ready;
        await registration.update();
        const worker = registration.installing ?? registration.waiting;
        while (worker.state === "installing") await new Promise((turn) => setTimeout(turn, 50));
        return worker.state;
    }""")


def type_into(field, text):
    """Key by key, as a person does. `fill` would hide whatever goes wrong between two keys."""
    field.select_text()
    field.press_sequentially(text, delay=15)


def set_size(page, field, size):
    type_into(page.locator(field), str(size))
    page.keyboard.press("Tab")


def choose_game(page, game):
    page.locator("#game").click()
    page.locator(f"#found-{game} button").click()
    expect(page.locator("#table")).to_have_attribute("data-game", game)


def type_dice(page, line):
    page.locator("[data-do='table.real.begin'], button:text-is('Real dice')").first.click()  # as format 1 has it
    type_into(page.get_by_label("Type them all in one line"), line)
    press(page, "Use these dice")
    expect(page.locator("#dialog")).to_be_hidden()


def open_the_share_dialog(page):
    """After a tap on Share, which opens it at once only if the link could not be handed over."""
    more = page.get_by_role("button", name="QR code and link")
    expect(more.or_(page.locator("#share-link")).first).to_be_attached()
    if more.count():
        more.click()
    expect(page.locator("#dialog")).to_be_visible()


def shared_link(page):
    open_the_share_dialog(page)
    link = page.locator("#share-link").input_value()
    press(page, "Close")
    expect(page.locator("#dialog")).to_be_hidden()
    return link


def download(page, button):
    with page.expect_download() as started:
        press(page, button)
    return started.value.path().read_bytes()


def _richer_dice(page):
    page.locator("#game").click()
    says(page, "Blades in the Dark", "#dialog")
    yield "find a game"
    page.locator("#found-vampire-5 .spread").click()
    says(page, "Messy critical", "#odds")
    type_dice(page, "10 4 3 / 10 1")
    page.locator("#die-dice-1").click()
    says(page, "Could gain", "#result")
    yield "choosing dice"
    press(page, "Willpower: 1 die")
    says(page, "Before Willpower", "#result")
    yield "a second throw"
    choose_game(page, "genesys")
    says(page, "Triumph", "#odds")
    press(page, "Enter my dice")
    press(page, "Proficiency Success and Triumph")
    expect(page.locator("#real-proficiency")).to_have_value("sT")
    yield "real symbol dice"
    press(page, "Use these dice")
    says(page, "Triumph 1", "#result")
    yield "symbol dice"
    press(page, "Plain dice")
    type_into(page.locator("#notation"), "4d6kh3 + d8!")
    press(page, "Roll")
    says(page, "The mean is")
    yield "notation"
    choose_game(page, "order-chaos")
    says(page, "Temporary Chaos")


def start_scene(page, name, opponent, number, clock):
    go(page, "campaign")
    for field, text in {"title": name, "foe-name": opponent, "foe-number": number, "foe-clock": clock}.items():
        type_into(page.locator(f"#scene-{field}"), text)
    press(page, "Start the scene")
    expect(page.locator("#screen > #scene")).to_be_visible()


def add_opponent(page, name, number, clock=""):
    press(page, "Add an opponent")
    for field, text in {"name": name, "number": number, "clock": clock}.items():
        if text:
            page.locator(f"#foe-{field}").click()
            page.keyboard.type(text)
    press(page, "Add to the scene")
    says(page, name, ".foes")


def ask_by_link(page):
    press(page, "Ask for a roll")
    press(page, "Make the link")
    return shared_link(page)


def _a_campaign(page):
    go(page, "campaign")
    yield "a campaign without scenes"
    for button, text in {"New campaign": "Make it", "Invite players": "Go live", "New clock": "Segments"}.items():
        press(page, button)
        says(page, text, "#dialog")
        yield button
        press(page, "Close")
    press(page, "New clock")
    type_into(page.locator("#clock-name"), "The police close in")
    press(page, "Save")
    press(page, "Fill a segment: The police close in")
    says(page, "1 of 6", "#clocks")


def _a_scene(page):
    start_scene(page, "The docks", "Vinnie", "5", "24")
    add_opponent(page, "A guard", "2")
    page.locator(".picks").first.click()
    says(page, "In the round")
    yield "a scene"
    press(page, "Everyone rolls")
    type_into(page.locator("#story-line"), "The lights go out.")
    press(page, "Add this line")
    says(page, "The lights go out.", "#scene-story")
    page.locator("#party-odds > summary").click()
    yield "a round"
    for part, text in {
        ".latest-result": "Strike it out",
        ".told": "What happens",
        ".foes .dial": "Another roll",
    }.items():
        page.locator(part).first.click()
        says(page, text, "#dialog")
        yield f"a scene's dialog: {text}"
        press(page, "Close")
    page.locator(".foes .dial").first.click()
    page.locator("#dialog .tally > button").first.click()
    says(page, "Remove the track", "#dialog")
    yield "a track"
    press(page, "Close")
    press(page, "Ask for a roll")
    says(page, "Something else", "#dialog")
    yield "asking for a roll"
    press(page, "Make the link")
    link = shared_link(page)
    go(page, "table")
    says(page, "Against Vinnie", "#target")
    yield "the table in a scene"
    for part, text in {"#roller": "No character", "#target": "A guard"}.items():
        page.locator(part).click()
        says(page, text, "#dialog")
        yield f"choosing: {text}"
        press(page, "Close")
    go(page, "campaign")
    says(page, "In play")
    yield "campaign"
    go(page, "recap")
    says(page, "The docks", "#story")
    yield "the story"
    press(page, "Edit the story")
    says(page, "Untick a line")
    yield "editing the story"
    press(page, "Done")
    return link


def every_screen(page):
    """Use each screen and dialog in turn, giving its name while it shows."""
    press(page, "Roll")
    says(page, " against ", "#result")
    page.locator("#why > summary").click()
    yield "table"
    page.locator("#odds > summary").click()
    yield "odds"
    press(page, "Enter my dice")
    says(page, "Use these dice", "#dialog")
    yield "real dice"
    press(page, "Close")
    press(page, "Share this result")
    open_the_share_dialog(page)
    expect(page.locator("#qr svg")).to_be_visible()
    yield "share"
    links = [shared_link(page)]
    page.get_by_label("Player", exact=True).check()
    press(page, "Roll")
    press(page, "Add the verdict")
    says(page, "Record it", "#dialog")
    yield "verdict"
    press(page, "Close")
    page.get_by_label("Game master", exact=True).check()
    press(page, "Roll")
    press(page, "Enter what the player said")
    says(page, "hits", "#dialog")
    yield "what the player said"
    press(page, "Close")
    page.get_by_label("Both sides").check()
    for game in ("Fringe", "Order/Chaos"):
        go(page, "characters")
        press(page, f"{game} example")
        says(page, "Saved rolls")
        yield f"{game} sheet"
        press(page, "Changes")
        expect(page.locator(".changes li").first).to_be_visible()
        yield f"{game} history"
        press(page, "Open the sheet")
        press(page, "Share")
        links.append(shared_link(page))
        press(page, "Play")
        page.locator(".saved").first.click()
        press(page, "Roll")
        says(page, " against ", "#result")
        yield f"{game} character at the table"
        if game == "Fringe":
            press(page, "Help or oppose")
            says(page, "Their name", "#dialog")
            yield "help or oppose"
            press(page, "Close")
    yield from _richer_dice(page)
    go(page, "log")
    says(page, "8 rolls in the log")
    page.locator("#log-form > summary").click()
    yield "log"
    page.get_by_role("link", name="Are my dice cursed?").click()
    says(page, "Too few rolls")
    yield "luck"
    go(page, "lab")
    page.locator("#lab-form > summary").click()
    for question in ("roll", "heat", "push", "difficulty", "longrun", "compare", "talents", "portrait", "conflict"):
        page.locator("select#question").select_option(question)
        expect(page.locator(f"#answer-{question} .chart").first).to_be_visible()
        expect(page.locator(".working")).to_be_hidden()
        yield f"lab: {question}"
    go(page, "campaign")
    press(page, "New table")
    page.locator("#table-text").fill("On the road (d6)\n1-4 2d4 wolves\n5-6 A pedlar")
    yield "pasting a random table"
    press(page, "Keep it")
    page.locator("dialog").get_by_role("button", name="Roll", exact=True).click()
    says(page, "Only you see this", "dialog")
    yield "a random table"
    press(page, "Close")
    for view in ("characters", "more", "settings", "saves", "install", "builder", "games"):
        go(page, view)
        yield view
    press(page, "Rules of Ubiquity")
    says(page, "Every die is a d6")
    yield "written rules"
    page.go_back()
    press(page, "Change a rule of Order/Chaos")
    says(page, "Before and after")
    yield "editor"
    go(page, "master")
    type_into(page.locator("#opponent-list"), "Guard, 4")
    press(page, "Check the list")
    says(page, "Is this the list?", "#dialog")
    yield "a list as read"
    press(page, "Add 1 opponent")
    says(page, "Added 1 opponent", "#message")
    yield "game master"
    yield from _a_campaign(page)
    press(page, "Invite players")
    press(page, "Play by link")
    links.append(shared_link(page))
    press(page, "Ask for a roll")
    press(page, "Guard 4")
    press(page, "Make the link")
    links.append(shared_link(page))
    yield "a request's replies"
    press(page, "Delete this request")
    links.append((yield from _a_scene(page)))

    texts = "A shared result", "The thief", "The detective", "Join the campaign", "to roll: Guard", "Open my scene"
    for link, text in zip(links, texts, strict=True):
        page.goto(link)
        says(page, text)
        yield f"link: {text}"
    site = links[0].partition("#")[0]
    for name in ("rules-fringe.html", "rules-order-chaos.html"):
        page.goto(site + name)
        expect(page.locator("h1")).to_be_visible()
        yield name
    page.goto(f"{site}embed.html#game=order-chaos&order=3&stat=3&chaos=2&pain=5")
    press(ready(page), "Roll")
    says(page, " against ", "#result")
    yield "embed"
