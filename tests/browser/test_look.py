"""The table on a phone: what fits its screen, and how a roll is told."""

import pytest
from playwright.sync_api import expect

from counterpool.formats.catalog import list_games
from support.chromium import choose_game, go, press, ready, says, set_size, start_scene, type_dice
from support.fights import add_to_the_party

SMALL_PHONE = {"viewport": {"width": 390, "height": 720}}
WIDTHS = [360, 390]
WORKED_EXAMPLES = {
    "#game=order-chaos&order=3&stat=3&chaos=2&pain=5": "342/163/61 vs 21343",
    "#game=fringe&success=6&failure=3": "123345 vs 226",
}
STARTS = """() => Object.fromEntries(document.getAnimations().map(({ effect }) => [
    effect.pseudoElement && effect.target.closest(".dominant")
        ? "crown"
        : ["underline", "verdict-line", "die"].find((name) => effect.target.classList.contains(name)),
    effect.getTiming().delay,
]))"""
CONTROLS_IN_VIEW = """() => [...document.querySelectorAll("a[href], button, input, select, summary")]
    .filter((control) => control.checkVisibility())
    .filter((control) => {
        const { x, y, width, height } = control.getBoundingClientRect();
        return control.contains(document.elementFromPoint(x + width / 2, y + height / 2));
    }).length"""
HOLD_THE_BEATS = """const later = setTimeout;
window.setTimeout = (call, wait, ...rest) => later(call, wait === 1050 ? 1e6 : wait, ...rest);
addEventListener("DOMContentLoaded", () => new MutationObserver(() => {
    for (const beat of document.getAnimations()) beat.pause();
}).observe(document.documentElement, { attributeFilter: ["data-telling"] }));"""
COUNT_NOISES = """window.noises = { sounds: 0, buzzes: 0 };
navigator.vibrate = () => (noises.buzzes += 1);
const start = AudioScheduledSourceNode.prototype.start;
AudioScheduledSourceNode.prototype.start = function (...when) { noises.sounds += 1; start.apply(this, when); };"""


def seat_with_a_saved_roll(page, game):
    press(page, f"{game} example")
    press(page, "Play")
    page.locator(".saved").first.click()


def assert_on_one_screen(page):
    assert page.evaluate("scrollY") == 0
    setup, dock = (page.locator(part).bounding_box() for part in ("#setup", "#dock"))
    assert setup["y"] + setup["height"] <= dock["y"] + 1
    for part in ("#who-rolls", "#result", "#odds", "#roll", "#nav-table"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)


def at_each_width(page):
    for width in WIDTHS:
        page.set_viewport_size({"width": width, "height": 720})
        yield width


def smallest_die(page):
    return min(
        page.locator("#result .die").evaluate_all("(dice) => dice.map((die) => die.getBoundingClientRect().width)")
    )


@pytest.mark.parametrize(("link", "dice"), WORKED_EXAMPLES.items())
def test_a_worked_example_has_large_dice_on_one_screen(visit, link, dice):
    page = visit.open(link, **SMALL_PHONE)
    type_dice(page, dice)
    says(page, "Success by 1", "#result")
    assert smallest_die(page) >= 44
    assert_on_one_screen(page)

    page.locator("#why > summary").click()
    expect(page.get_by_label("Note for the log")).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize("game", ["Fringe", "Order/Chaos"])
def test_a_seated_character_fits_too(visit, game):
    page = visit.open("#ui.view=characters", **SMALL_PHONE)
    seat_with_a_saved_roll(page, game)
    page.get_by_label("Show odds").scroll_into_view_if_needed()
    press(page, "Roll")
    says(page, " against ", "#result")
    assert_on_one_screen(page)
    expect(page.locator(".stats")).to_have_count(0)


def test_the_price_of_corruption_fits_too(visit):
    page = visit.open("#ui.view=settings", **SMALL_PHONE)
    page.get_by_label("Corruption").check()
    go(page, "characters")
    seat_with_a_saved_roll(page, "Order/Chaos")
    type_dice(page, "666/11111/- vs 21213")  # The first roll has more words, on dominance.
    set_size(page, "#size-chaos", 2)
    type_dice(page, "342/45345/66 vs 21213")
    says(page, "gives in", "#result")
    for _ in at_each_width(page):
        assert_on_one_screen(page)


def test_a_hundred_dice_a_pool_still_fit(visit):
    page = visit.open("#game=fringe&success=100&failure=100", **SMALL_PHONE)
    press(page, "Roll")
    expect(page.locator("#result .die")).to_have_count(200)
    assert_on_one_screen(page)


def test_roll_is_in_the_same_place_in_every_game(visit):
    page = visit.open(**SMALL_PHONE)
    places = {width: page.locator("#roll").bounding_box() for width in at_each_width(page)}
    for game in list_games():
        choose_game(page, game)
        for width in at_each_width(page):
            assert_on_one_screen(page)
            assert page.locator("#roll").bounding_box() == pytest.approx(places[width], abs=1), game


def test_a_roll_is_told_in_beats_that_a_tap_skips(visit):
    context = visit.context(reduced_motion="no-preference")
    context.add_init_script(HOLD_THE_BEATS)
    page = visit.open("#game=order-chaos&order=30&stat=0&chaos=0&pain=2", context=context)
    press(page, "Roll")
    expect(page.locator("html")).to_have_attribute("data-telling", "")
    starts = page.evaluate(STARTS)
    assert starts["die"] < starts["underline"] < starts["crown"] < starts["verdict-line"] < 1000
    expect(page.locator("#result .verdict-line")).to_have_css("opacity", "0")

    page.locator("#result .hands").tap()
    expect(page.locator("#result .verdict-line")).to_have_css("opacity", "1")


def test_there_is_no_motion_sound_or_buzz_unasked(visit):
    context = visit.context(reduced_motion="reduce")
    context.add_init_script(COUNT_NOISES)
    page = visit.open(context=context)
    press(page, "Roll")
    says(page, " against ", "#result")
    assert page.evaluate("document.getAnimations().length") == 0
    assert page.evaluate("noises") == {"sounds": 0, "buzzes": 0}

    go(page, "settings")
    page.locator("#pref-sound").check()
    page.locator("#pref-vibration").check()
    go(page, "table")
    press(page, "Roll")
    expect(page.locator("#announcer p", has_text=" against ")).to_have_count(2)
    noises = page.evaluate("noises")
    assert noises["sounds"] > 0
    assert noises["buzzes"] == 1


def test_a_campaign_of_any_game_keeps_its_skin(visit):
    page = visit.open("#game=fringe&ui.view=settings")
    page.get_by_label("Film noir").check()
    expect(page.locator("html")).to_have_attribute("data-skin", "noir")
    go(page, "table")
    expect(ready(page.reload() and page).locator("html")).to_have_attribute("data-skin", "noir")
    choose_game(page, "order-chaos")
    expect(page.locator("html")).to_have_attribute("data-skin", "felt")


def test_the_first_screen_names_the_product_and_has_few_controls(visit):
    page = visit.open(viewport={"width": 360, "height": 640})
    says(page, "Counterpool Dice, exact odds and a campaign book", "header")
    assert page.evaluate(CONTROLS_IN_VIEW) <= 28
    press(page, "Roll")
    says(page, "The crowned pool", "#result")
    assert_on_one_screen(page)


@pytest.mark.parametrize(("width", "height"), [(360, 640), pytest.param(1280, 720, marks=pytest.mark.slow)])
def test_the_table_in_a_scene_shows_all_that_matters_and_a_message_covers_none_of_it(visit, width, height):
    page = visit.open("#ui.view=campaign", viewport={"width": width, "height": height}, is_mobile=False)
    add_to_the_party(page, "Bartholomew")
    start_scene(page, "Trouble at the docks", "Good cop", "3", "2")
    page.locator(".picks").click()
    press(page, "At the table")
    places = [page.locator(part).bounding_box() for part in ("#roller", "#roll")]
    type_dice(page, "116/123/- vs 444")
    says(page, "clock is full", "#message")
    assert [page.locator(part).bounding_box() for part in ("#roller", "#roll")] == places
    boxes = [page.locator(part).bounding_box() for part in ("#toast", "#who-rolls", "#result", "#dock")]
    assert boxes[0]["y"] >= 0
    assert all(upper["y"] + upper["height"] <= lower["y"] + 1 for upper, lower in (boxes[:2], boxes[2:]))
    assert smallest_die(page) >= 40
    assert page.locator(".stage").inner_text().count("Good cop") == 1
