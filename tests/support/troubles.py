"""A walk through each screen's warnings and errors."""

from playwright.sync_api import expect

from support.chromium import go, press, ready, says, type_into

LIST = "Chapter 3\nName,Level,Pain,Clock,Notes\nGuard,1,4,6,Bored and easily bribed\nGuard 2,1,,\nCaptain,3,lots,99"


def every_trouble(page):
    """Make a mistake on each screen and dialog in turn, giving its name while its message shows."""
    for walk in (_at_the_table, _on_a_sheet, _in_a_campaign, _in_the_lab, _in_the_editor, _with_files, _in_links):
        yield from walk(page)


def _enter(page, field, text):
    type_into(page.locator(field), text)
    page.keyboard.press("Tab")


def _open(page, fragment):
    page.goto(f"{page.url.partition('#')[0]}#{fragment}")


def _at_the_table(page):
    press(page, "Enter my dice")
    type_into(page.get_by_label("Type them all in one line"), "9 9 against 7")
    press(page, "Use these dice")
    expect(page.locator("#dialog-error")).to_be_visible()
    yield "real dice that cannot be"
    press(page, "Close")
    _open(page, "game=neon-city&action=99&danger=99")
    says(page, "times the work limit")
    yield "a roll without odds"
    _open(page, "roll.dice=2d6")
    for text, message in (("2d6 plus 3", "not notation"), ("6x4d6kh3", "Choose one"), ("8d10!>8", "Or: ")):
        _enter(page, "#notation", text)
        says(page, message)
        yield f"notation: {text}"
    for text, result in (("d20+5>=15 adv # Stealth in the harbour", "Stealth"), ("6#4d6kh3", ",")):
        _enter(page, "#notation", text)
        press(page, "Roll")
        says(page, result, "#result")
        yield f"notation: {text}"
    _open(page, "game=order-chaos")


def _on_a_sheet(page):
    go(page, "characters")
    press(page, "Order/Chaos example")
    press(page, "Edit")
    _enter(page, "#screen [data-do='characters.sheet.pool'] >> nth=0", "999")
    says(page, "must be a whole number", "#message")
    yield "a sheet's number"
    _enter(page, "#screen [data-box]", "5k3")
    says(page, "Choose one")
    yield "a sheet's notation"


def _in_a_campaign(page):
    go(page, "campaign")
    type_into(page.locator("#scene-foe-number"), "999")
    press(page, "Start the scene")
    says(page, "must be a whole number", "#message")
    yield "a scene's opponent"
    go(page, "master")
    for text, message in (("Docks\tGuard\t4\t12", "Which column"), (LIST, "has no number")):
        page.locator("#opponent-list").fill(text)
        press(page, "Check the list")
        says(page, message, "#dialog")
        yield f"a list: {message}"
        press(page, "Back")
        expect(page.locator("#dialog")).to_be_hidden()


def _in_the_lab(page):
    _open(page, "game=neon-city&action=99&danger=99&ui.view=lab")
    says(page, "times the work limit")
    yield "the lab past its limit"
    _open(page, "roll.dice=4d6dl1&ui.view=lab&lab.b=3d6:mean")
    says(page, "A beats B")
    page.locator("#lab-form").evaluate("(form) => { form.open = true; }")
    _enter(page, "#lab-b-notation", "3d6+")
    says(page, "Expected a number")
    yield "the lab's notation"


def _in_the_editor(page):
    go(page, "games")
    press(page, "New game")
    says(page, "Highest die", "#dialog")
    yield "kinds of new game"
    page.locator("[data-kind=highest]").click()
    for test, message in (("bets >= 6", "Did you mean"), ("best >= 7", "Playable, but")):
        _enter(page, "[id='edit-outcomes.0.when']", test)
        says(page, message)
        yield f"the editor: {message}"
    go(page, "games")
    press(page, "Change a rule of Order/Chaos")
    page.locator("#edit-section-outcomes .part").first.evaluate("(part) => part.querySelector('.line')?.click()")
    for start, message in (("2", "has no outcome"), ("-2", "has two outcomes")):
        _enter(page, "[id='edit-outcomes.0.from']", start)
        says(page, message)
        yield f"the editor: {message}"


def _with_files(page):
    for view, message in (("games", "Line 1"), ("saves", "backup")):
        go(page, view)
        wrong = {"name": "notes.txt", "mimeType": "text/plain", "buffer": b"Remember the milk"}
        page.locator("#screen input[type=file]").first.set_input_files(wrong)
        says(page, message, "#message")
        yield f"{view}: a wrong file"


def _in_links(page):
    _open(page, "cp.link=4abcdef")
    says(page, "link", "#message")
    yield "a link that was cut short"
    page.goto(f"{page.url.partition('#')[0]}embed.html#game=fringe&sucess=3")
    says(ready(page), "Did you mean", "#error")
    yield "an embed's link"
