"""Real Firefox and WebKit: boot, roll, embed, go offline, and start from a snapshot."""

import pytest

from support.engines import firefox, webkit
from support.host import Host
from support.processes import wait_for

pytestmark = pytest.mark.slow
WHY_IS_CLEAR_OF_ROLL = """
const [why, roll] = ["#why > summary", "#roll"].map((part) => document.querySelector(part).getBoundingClientRect());
return why.height > 0 && why.bottom <= roll.top;
"""
# A click from a script leaves focus in the field, as a tap does in Safari.
TYPE_AND_SUBMIT_WITH_FOCUS_KEPT = """
const field = document.getElementById("real-success");
field.focus();
document.execCommand("insertText", false, "666666");
field.form.querySelector("button:not([type=button])").click();
"""
# WebKit under automation is a private window, which empties a cache as soon as nothing has it open.
HOLD_THE_CACHES = """
window.held = [];
setInterval(async () => held.push(...await Promise.all((await caches.keys()).map((name) => caches.open(name)))), 50);
"""
OPEN_IN_A_FRAME = """
const frame = Object.assign(document.createElement("iframe"), { src: "./#game=fringe&success=40&failure=0" });
document.body.replaceChildren(frame);
"""


@pytest.mark.parametrize("engine", [firefox, webkit])
def test_two_starts_from_one_snapshot_roll_different_dice(engine, tmp_path):
    with engine(tmp_path) as (navigate, run, _), Host() as host:

        def in_frame(expression):
            return run(f"const page = document.querySelector('iframe').contentDocument; return {expression}")

        def start():
            run(OPEN_IN_A_FRAME)
            wait_for(lambda: in_frame("page?.documentElement?.dataset.state === 'ready'"))
            return wait_for(lambda: in_frame("page.documentElement.dataset.snapshot"))

        def roll():
            in_frame("page.getElementById('roll').click()")
            wait_for(lambda: in_frame("page.querySelectorAll('html:not([data-stale]) #result .die').length === 40"))
            return in_frame("[...page.querySelectorAll('#result .die')].map((die) => die.getAttribute('aria-label'))")

        navigate(f"{host.url}licences.html")
        run(HOLD_THE_CACHES)
        assert start() == "made"
        assert start() == "restored"
        first = roll()
        assert start() == "restored"
        assert roll() != first


@pytest.mark.parametrize("engine", [firefox, webkit])
def test_it_boots_rolls_embeds_and_goes_offline(engine, tmp_path):
    with engine(tmp_path) as (navigate, run, enter_frame):

        def sees(text):
            wait_for(lambda: text in run("return document.body?.textContent ?? ''") or failed())

        def failed():
            assert not run("return document.getElementById('boot-cause')?.textContent")

        def roll(dice):
            wait_for(lambda: run("return Boolean(document.getElementById('roll'))"))
            run("document.getElementById('roll').click()")
            wait_for(lambda: run("return document.querySelectorAll('#result .die').length") == dice or failed())

        with Host() as host, Host({}, name="localhost") as wiki:
            for sandbox in ("", "sandbox='allow-scripts'"):
                frame = f"<iframe {sandbox} src='{host.url}embed.html#game=fringe&success=2&failure=1'></iframe>"
                wiki.files[f"{len(sandbox)}.html"] = frame.encode()
                navigate(f"{wiki.url}{len(sandbox)}.html")
                enter_frame(0)
                sees("Success 2 against Failure 1")
                roll(3)
            navigate(host.url)
            roll(13)
            assert run(WHY_IS_CLEAR_OF_ROLL)
            sees("Ready offline")

        navigate(f"{host.url}rules-fringe.html")
        sees("Ricardo Gladwell")
        navigate(f"{host.url}#game=fringe&success=6&failure=3")
        roll(9)
        sees("191/256")
        run("document.querySelector('[data-do=\"table.real.begin\"]').click()")
        sees("Use these dice")
        run(TYPE_AND_SUBMIT_WITH_FOCUS_KEPT)
        sees("6 hits against")
        run("document.getElementById('nav-log').click()")
        sees("3 rolls in the log")


@pytest.mark.parametrize("engine", [firefox, webkit])
def test_a_wikis_chips_and_tables_roll(engine, tmp_path):
    with engine(tmp_path) as (navigate, run, _), Host() as host, Host({}, name="localhost") as wiki:
        chips = "<code>dice: 2d6+3</code> <code>dice: fringe success=2</code>"
        table = "<ul class='counterpool-table'><li>d4 wolves</li><li>d4 bears</li></ul>"
        wiki.files["index.html"] = (
            f"<!doctype html>{chips}{table}<script src='{host.url}embed.js?auto'></script>".encode()
        )
        navigate(wiki.url)
        run("document.querySelectorAll('code button, .counterpool-pick').forEach((button) => button.click())")
        wait_for(lambda: run("return document.querySelectorAll('code b, .counterpool-bar b').length") == 3)
        assert run("return document.querySelectorAll('li .counterpool-chip, [data-counterpool-rolled]').length") == 3
