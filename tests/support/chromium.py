"""Starting Chromium, and driving the site as a user does."""

import os
import shutil

from playwright.sync_api import expect

PHONE = {"viewport": {"width": 390, "height": 780}, "is_mobile": True, "has_touch": True}
PATIENCE = 60_000
expect.set_options(timeout=20_000)


def launch_options():
    path = os.environ.get("COUNTERPOOL_CHROMIUM") or shutil.which("chromium")
    assert path, "No Chromium. Run the tests with: python build.py test"
    return {"executable_path": path, "args": ["--host-resolver-rules=MAP cabin.test 127.0.0.1", "--no-proxy-server"]}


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


def type_dice(page, line):
    press(page, "Enter my dice")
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
    press(page, "More games")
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
    press(page, "More games")
    page.locator("#found-genesys .spread").click()
    says(page, "Triumph", "#odds")
    press(page, "Enter my dice")
    press(page, "Proficiency Success and Triumph")
    expect(page.locator("#real-proficiency")).to_have_value("sT")
    yield "real symbol dice"
    press(page, "Use these dice")
    says(page, "Triumph 1", "#result")
    yield "symbol dice"
    page.locator("#other > summary").click()
    type_into(page.locator("#other-dice"), "4d6kh3 + d8!")
    press(page, "Throw")
    says(page, "The mean is")
    yield "notation"
    page.get_by_label("Order/Chaos", exact=True).check()
    says(page, "Temporary Chaos")


def start_scene(page, name, opponent, number, clock):
    go(page, "campaign")
    for field, text in {"title": name, "foe-name": opponent, "foe-number": number, "foe-clock": clock}.items():
        type_into(page.locator(f"#scene-{field}"), text)
    press(page, "Start the scene")
    expect(page.locator("#screen > #scene")).to_be_visible()


def _a_scene(page):
    go(page, "campaign")
    yield "a campaign without scenes"
    press(page, "New campaign")
    says(page, "Make it", "#dialog")
    yield "new campaign"
    press(page, "Close")
    start_scene(page, "The docks", "Vinnie", "5", "24")
    page.locator(".picks").first.click()
    says(page, "Tune it in the lab")
    yield "a scene"
    press(page, "Everyone rolls")
    says(page, "Round 1", "#result")
    yield "a round"
    page.locator(".cell").first.click()
    says(page, "Strike it out", "#dialog")
    yield "a scene's roll"
    press(page, "Close")
    press(page, "Edit Vinnie")
    says(page, "Its first track", "#dialog")
    yield "an opponent"
    page.locator("#dialog .tally > button").first.click()
    says(page, "Remove the track", "#dialog")
    yield "a track"
    press(page, "Close")
    page.locator("#more-foes > summary").click()
    type_into(page.locator("#foe-name"), "A guard")
    type_into(page.locator("#foe-number"), "2")
    press(page, "Add to the scene")
    page.locator("#party-odds > summary").click()
    expect(page.locator("[data-do='scenes.everyone.target']").first).to_be_visible()
    yield "a scene with two opponents"
    press(page, "Call round 2")
    link = shared_link(page)
    press(page, "At the table")
    says(page, "Against Vinnie", "#in-scene")
    yield "the table in a scene"
    go(page, "campaign")
    says(page, "In play")
    yield "campaign"
    press(page, "Recap the evening")
    says(page, "The docks", "#story")
    yield "recap"
    press(page, "Edit the recap")
    says(page, "Untick a line")
    yield "editing the recap"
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
        press(page, "History")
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
    for view in ("characters", "more", "settings", "saves", "install", "builder", "games"):
        go(page, view)
        yield view
        if view == "settings":
            press(page, "Share the campaign link")
            links.append(shared_link(page))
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
    says(page, "Added 1 opponent", "#notices")
    yield "game master"
    press(page, "Challenge: Guard")
    links.append(shared_link(page))
    yield "challenge"
    press(page, "Delete this challenge")
    links.append((yield from _a_scene(page)))

    texts = "A shared result", "The thief", "The detective", "Join the campaign", "Challenge: Guard", "Open my scene"
    for link, text in zip(links, texts, strict=True):
        page.goto(link)
        says(page, text)
        yield f"link: {text}"
    site = links[0].partition("#")[0]
    for name in ("rules-fringe.html", "rules-order-chaos.html", "licences.html"):
        page.goto(site + name)
        expect(page.locator("h1")).to_be_visible()
        yield name
    page.goto(f"{site}embed.html#game=order-chaos&order=3&stat=3&chaos=2&pain=5")
    press(ready(page), "Roll")
    says(page, " against ", "#result")
    yield "embed"
