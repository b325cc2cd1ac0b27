"""A walk through the games that have sheets, in a browser."""

from playwright.sync_api import expect

from support.chromium import go, press, says, shared_link, type_dice


def open_example(page, game):
    go(page, "characters")
    page.locator("#example-game").select_option(game)
    press(page, "Make it")
    expect(page.locator(".played")).to_be_visible()


def tap_rating(page, name):
    page.locator("button.rated", has_text=name).first.click()
    expect(page.locator("#screen > #table")).to_be_visible()


def every_sheet(page):
    """Play from each game's sheet in turn, giving a name to each state while it shows."""
    for walk in (_blades, _vampire, _fate, _year_zero, _in_the_editor):
        yield from walk(page)


def _blades(page):
    open_example(page, "blades")
    open_example(page, "blades")
    yield "a Blades sheet"
    press(page, "Edit")
    says(page, "Tracks of your own")
    yield "editing it"
    press(page, "Done")
    tap_rating(page, "Skirmish")
    page.locator("#option-push").click()
    expect(page.locator("#option-push")).to_have_attribute("aria-pressed", "true")
    yield "a push"
    page.locator("#option-assist").click()
    says(page, "Who helps", "#dialog")
    yield "an assist"
    press(page, "The roof-runner")
    type_dice(page, "5 2 2 1")
    says(page, "Stress 5", "#own-tracks")
    yield "an action"
    page.get_by_label("Resist", exact=True).check()
    page.locator("#rating-prowess").check()
    says(page, "Trauma", "#effects")
    yield "a resistance"
    type_dice(page, "2 1")
    says(page, "Trauma 1", "#own-tracks")
    yield "Trauma"


def _vampire(page):
    open_example(page, "vampire-5")
    press(page, "Fill a box: Aggravated Health")
    press(page, "Fill a box: Health")
    yield "a Vampire sheet"
    tap_rating(page, "Wits")
    says(page, "Dice 5")
    yield "a test"
    type_dice(page, "7 4 3 2 / 5")
    page.locator("#die-dice-1").click()
    says(page, "Willpower +1", "#result")
    yield "a Willpower reroll"
    for _ in range(4):
        page.locator("#own-track-hunger").click()
    page.get_by_label("Rouse check").check()
    says(page, "cannot be chosen at Hunger 5")
    yield "a roll that is refused"


def _fate(page):
    open_example(page, "fate")
    yield "a Fate sheet"
    press(page, "Share")
    link = shared_link(page)
    tap_rating(page, "Rapport")
    type_dice(page, "+ - - 0")
    says(page, "Invoke for +2", "#result")
    yield "aspects to invoke"
    press(page, "Invoke for +2 (1 Fate point)")
    says(page, "Fate points 2", "#own-tracks")
    yield "an invoke"
    page.goto(link)
    says(page, "Flies by ear")
    yield "a shared sheet"


def _year_zero(page):
    open_example(page, "year-zero")
    press(page, "Play")
    press(page, "Roll")
    says(page, "Harm", "#own-tracks")
    yield "Year Zero"


def _in_the_editor(page):
    go(page, "games")
    press(page, "Change a rule of Blades in the Dark")
    page.locator("button.line", has_text="Resist").first.click()
    yield "a named roll in the editor"
    press(page, "Edit its own dice and outcomes")
    says(page, "Resist: its dice")
    yield "its own dice"
    page.goto(f"{page.url.partition('#')[0]}#game=blades&roll.id=resistance&dice=2&ui.view=lab")
    says(page, "Stress")
    yield "a named roll in the lab"
