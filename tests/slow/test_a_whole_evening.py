"""One evening across the features, on phones: a live Blades score with Discord, a scene by link, and a wiki page."""

import pytest

from sitebuild.tools import ROOT
from support import pictures
from support.chromium import ask_by_link, choose_game, go, press, says, start_scene, type_dice, type_into
from support.discord_pages import RoutedDiscord, connect
from support.fights import gather
from support.live_pages import call_for_a_roll, join
from support.sheet_pages import open_example
from support.wikis import builders_code, check_everything_rolls

pytestmark = pytest.mark.slow
CLIPBOARD = ["clipboard-read", "clipboard-write"]


def a_live_score(discord, master, player):
    choose_game(master, "blades")
    go(master, "discord")
    connect(master)
    says(master, "Connected.")
    go(master, "campaign")
    press(master, "Invite players")
    master.get_by_label("Let players post to Discord").check()
    press(master, "Go live")
    says(master, "Live", "#live-state")
    open_example(player, "blades")
    player.goto(master.get_by_label("Invite link").input_value())
    join(player, "Ann")
    press(player, "Post my rolls")
    type_into(master.locator("#scene-title"), "The vault")
    type_into(master.locator("#scene-foe-name"), "The lock")
    type_into(master.locator("#scene-foe-clock"), "8")
    press(master, "Start the scene")
    call_for_a_roll(master)
    says(player, "asks for a roll")
    player.evaluate("new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))")
    header, target = (player.locator(part).bounding_box() for part in ("header", "#target"))
    assert header["y"] + header["height"] <= target["y"] + 1
    player.locator("#option-push").click()
    press(player, "Roll")
    says(player, "Stress", "#result")
    says(master, "Stress +2", "#scene-story")
    discord.wait_for(player, lambda: len(discord.texts) == 3)
    assert discord.texts[1] == "📣 The game master asks everyone to roll against The lock."
    assert "The roof-runner’s Stress +2" in discord.texts[2]
    go(master, "recap")
    press(master, "Post to Discord")
    discord.wait_for(master, lambda: len(discord.texts) == 4)
    assert "The roof-runner made 1 roll" in discord.texts[3]


def a_scene_by_link(master, player):
    go(master, "campaign")
    press(master, "New campaign")
    type_into(master.locator("#dialog").get_by_label("Name"), "Noir")
    master.locator("#dialog select").select_option("order-chaos")
    press(master, "Make it")
    start_scene(master, "The docks", "Vinnie", "5", "6")
    link = ask_by_link(master)
    gather(player, ["Vera"])
    player.goto(link)
    press(player, "Set up my roll for round 1")
    type_dice(player, "116/123/- vs 44444")
    press(player, "Send result")
    says(player, "Copied.", "#result")
    master.locator("#replies").fill(player.evaluate("navigator.clipboard.readText()"))
    press(master, "Add the replies")
    says(master, "4 of 6")


def test_a_whole_evening(visit, origin, wiki):
    discord = RoutedDiscord(visit)
    master, player = (discord.open(f"{origin}/", permissions=CLIPBOARD) for _ in range(2))
    a_live_score(discord, master, player)
    a_scene_by_link(master, player)
    code, script = builders_code(visit.host.url, "html")
    check_everything_rolls(wiki(f"<code>dice: 2d6+3</code> {code}{script}", player.context))
    assert len(discord.texts) == 4  # The scene by link is of another campaign, which has no webhook.


def test_the_manuals_pictures_can_be_taken_again(visit):
    taken = pictures.take(visit)
    kept = {path.relative_to(ROOT).as_posix() for path in (ROOT / "docs/guides/pictures").iterdir()}
    assert set(taken) == kept | {"docs/screenshot.png", "site/icons/preview.png"}
