"""Posting to Discord from a real browser, with its storage, its tabs and its security policy."""

from support.chromium import go, press, ready, says
from support.discord_pages import RoutedDiscord, connect


def test_two_tabs_and_a_reload_post_each_roll_once_and_in_order(visit):
    discord = RoutedDiscord(visit)
    page = discord.open("#ui.view=discord")
    connect(page)
    says(page, "Connected.")
    other = visit.open("#roll.dice=d6+100", page.context)
    go(page, "table")
    discord.loses = "request"
    for tab in (page, other):
        press(tab, "Roll")
        says(tab, "a content blocker may be stopping it", "#notices")
    page.reload()
    go(ready(page), "discord")
    says(page, "2 posts are waiting")
    discord.loses = ""
    for tab in (page, other):
        tab.evaluate("dispatchEvent(new Event('online'))")
    says(page, "Nothing is waiting")
    assert ["d6+100" in text for text in discord.texts[1:]] == [False, True]
