"""Real Firefox and WebKit: boot, roll, embed, and go offline."""

import pytest

from support.engines import firefox, webkit
from support.host import Host
from support.processes import wait_for

pytestmark = pytest.mark.slow
SNAPSHOT = "return document.documentElement.dataset.snapshot"
DICE = "return [...document.querySelectorAll('#result .die')].map((die) => die.ariaLabel).join('')"
# A click from a script leaves focus in the field, as a tap does in Safari.
TYPE_AND_SUBMIT_WITH_FOCUS_KEPT = """
const field = document.getElementById("real-success");
field.focus();
document.execCommand("insertText", false, "666666");
field.form.querySelector("button:not([type=button])").click();
"""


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
            sees("Ready offline")
            assert wait_for(lambda: run(SNAPSHOT)) == "made"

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

        starts = []
        for _ in range(2):
            navigate(f"{host.url}licences.html")
            navigate(f"{host.url}#game=fringe&success=40&failure=0")
            roll(40)
            assert run(SNAPSHOT) == "restored"
            starts.append(run(DICE))
        assert starts[0] != starts[1]
