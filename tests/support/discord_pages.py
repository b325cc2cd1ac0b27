"""Discord in Chromium, where the stand-in answers each request before it leaves the browser."""

import time

from playwright.sync_api import expect

from support.chromium import go, press, says, shared_link
from support.discord import ADDRESS, Discord


class RoutedDiscord(Discord):
    def __init__(self, visit):
        super().__init__(time.monotonic)
        self.loses = ""  # every "request", or the "answer" to each post
        self._visit = visit
        visit.origins.append("https://discord.com")
        visit.expected.append("https://discord.com/api/webhooks/")  # The browser logs each request that fails.

    def open(self, link="", **options):
        """A page on a new phone."""
        context = self._visit.context(**options)
        context.route("https://discord.com/**", self._handle)
        return self._visit.open(link, context)

    def _handle(self, route):
        request = route.request
        assert {"cookie", "referer"}.isdisjoint(key for key, value in request.headers.items() if value)
        if self.loses == "request":
            return route.abort("blockedbyclient")
        status, text = self.answer(request.method, request.url, request.post_data)
        if self.loses and request.method == "POST":
            return route.abort("connectionreset")
        headers = {"Access-Control-Allow-Origin": "*", "Content-Type": "application/json"}
        return route.fulfill(status=status, body=text, headers=headers)

    def wait_for(self, page, is_true):
        """Playwright answers requests only while it waits, so this cannot simply sleep."""
        deadline = time.monotonic() + 30
        while not is_true():
            assert time.monotonic() < deadline, self.texts
            page.wait_for_timeout(50)


def connect(page, address=ADDRESS):
    page.get_by_label("Discord webhook", exact=True).fill(address)
    press(page, "Connect")


def every_discord_screen(discord, page):
    """Use each of Discord's screens and dialogs in turn, giving its name while it shows."""
    go(page, "discord")
    yield "Discord, not connected"
    connect(page, "https://discord.gg/abc")
    says(page, "not a webhook", "#message")
    yield "not a webhook"
    connect(page)
    says(page, "Connected.")
    yield "Discord, connected"
    discord.loses = "answer"
    go(page, "table")
    press(page, "Roll")
    says(page, "may not have reached Discord", "#notices")
    yield "a notice about Discord"
    discord.loses = "request"
    press(page, "Roll")
    press(page, "Review")
    says(page, "a content blocker may be stopping it")
    yield "posts that wait"
    discord.loses = ""
    press(page, "Leave it")
    go(page, "campaign")
    press(page, "Invite players")
    page.get_by_label("Let players post to Discord").check()
    expect(page.locator("html")).not_to_have_attribute("data-stale", "")
    yield "passing the webhook on"
    press(page, "Play by link")
    link = shared_link(page)
    go(page, "discord")
    press(page, "Disconnect")
    page.goto(link)
    says(page, "Post your rolls to Discord?", "#dialog")
    yield "agreeing to Discord"
