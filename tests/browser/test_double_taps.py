"""A double tap acts once, except on a stepper."""

from playwright.sync_api import expect

from support.chromium import go, press, says

APART = 150  # milliseconds


def double_tap(control):
    """Tap twice at one spot, whatever is there by the second tap. The page's own clock keeps them apart."""
    control.scroll_into_view_if_needed()
    control.page.wait_for_timeout(400)
    control.evaluate(
        """async (control, apart) => {
            const box = control.getBoundingClientRect();
            const spot = { clientX: box.x + box.width / 2, clientY: box.y + box.height / 2 };
            const tap = () => new MouseEvent("click", { ...spot, detail: 1, bubbles: true, cancelable: true });
            const first = tap();
            await new Promise((resolve) => setTimeout(resolve, apart));
            const second = tap();
            control.dispatchEvent(first);
            await new Promise((resolve) => setTimeout(resolve, 500));
            document.elementFromPoint(spot.clientX, spot.clientY).dispatchEvent(second);
        }""",
        APART,
    )
    control.page.wait_for_timeout(500)


def action(page, name):
    return page.locator(f'[data-do="{name}"]')


def test_a_double_tap_removes_one_trait_undoes_one_step_and_makes_one_copy(visit):
    page = visit.open()
    go(page, "characters")
    press(page, "Fringe example")
    press(page, "Edit")
    removals = action(page, "characters.sheet.remove_trait")
    expect(removals).to_have_count(8)
    for left in (7, 6):
        double_tap(removals.first)
        expect(removals).to_have_count(left)
    double_tap(page.locator("#toast").get_by_role("button", name="Undo"))
    expect(removals).to_have_count(7)

    double_tap(action(page, "characters.page.duplicate").first)
    go(page, "characters")
    expect(action(page, "characters.page.edit")).to_have_count(2)


def test_a_double_tap_steps_twice_but_gives_in_once(visit):
    page = visit.open("#game=fringe&success=3&failure=3")
    double_tap(page.locator('#column-success [data-step="1"]').first)
    expect(page.locator("#size-success")).to_have_value("5")
    go(page, "characters")
    press(page, "Order/Chaos example")
    double_tap(action(page, "characters.sheet.give_in"))
    says(page, "Order 2, Chaos 1", "#toast")
