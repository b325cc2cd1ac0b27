"""Fixtures for tests in Chromium. Any console error, or request to a host that the test did not start, fails it."""

import pytest
from playwright.sync_api import sync_playwright

from support.chromium import PHONE, launch_options, ready
from support.host import Host
from support.relays import own_server

# A test taps sooner after its last tap than a person would, unless it means a double tap and makes its own events.
UNHURRIED = """{
    const { get } = Object.getOwnPropertyDescriptor(Event.prototype, "timeStamp");
    const stretched = { get() { return get.call(this) * (this.isTrusted ? 1000 : 1); } };
    Object.defineProperty(MouseEvent.prototype, "timeStamp", stretched);
}"""
SHORT_OF_ROOM = "if (isSecureContext) navigator.storage.estimate = async () => ({ quota: 100e6, usage: 0 })"


@pytest.fixture(scope="session")
def playwright():
    with sync_playwright() as started:
        yield started


@pytest.fixture(scope="session")
def browser(playwright):
    started = playwright.chromium.launch(**launch_options())
    yield started
    started.close()


@pytest.fixture
def host():
    with Host() as started:
        yield started


@pytest.fixture
def origin(visit):
    """Of `counterpool serve`, whose relay lets a test listen in."""
    with own_server(allows_wildcards=True) as started:
        visit.origins.append(started)
        visit.expected.append("WebSocket connection")  # once it has stopped
        yield started


class Visitors:
    """Each `context` is another person's phone."""

    def __init__(self, browser, host):
        self.browser, self.host = browser, host
        self.origins = [host.origin]
        self.contexts, self.faults, self.expected = [], [], []

    def watch(self, context):
        context.set_default_timeout(30_000)
        context.add_init_script(UNHURRIED)
        context.on("console", self._check_message)
        context.on("weberror", lambda error: self.faults.append(str(error.error)))
        context.on("request", self._check_origin)
        self.contexts.append(context)
        return context

    def _check_message(self, message):
        # The browser asks for icons when it likes, which may be just as a test stops its host.
        is_a_late_icon = "net::ERR_" in message.text and "/icon" in message.location["url"]
        if message.type == "error" and not is_a_late_icon:
            self.faults.append(f"{message.text} {message.location}")

    def _check_origin(self, request):
        if not request.url.startswith((*(f"{origin}/" for origin in self.origins), "blob:", "data:", "file:")):
            self.faults.append(f"A request to another origin: {request.url}")

    def context(self, **options):
        """It is gone after the test, so it claims to have no room for a snapshot, which would only take time."""
        context = self.browser.new_context(**PHONE | {"reduced_motion": "reduce"} | options)
        context.add_init_script(SHORT_OF_ROOM)
        return self.watch(context)

    def open(self, link="", context=None, **options):
        page = (context or self.context(**options)).new_page()
        page.goto(link if "://" in link else self.host.url + link)
        return ready(page)


@pytest.fixture
def visit(browser, host):
    visitors = Visitors(browser, host)
    yield visitors
    for context in visitors.contexts:
        context.close()
    assert [fault for fault in visitors.faults if not any(text in fault for text in visitors.expected)] == []


@pytest.fixture
def wiki(visit):
    """Shows HTML on another site: `localhost` is not the `127.0.0.1` that hosts the dice."""
    with Host({}, name="localhost") as host:
        visit.origins.append(host.origin)

        def show(html, context=None):
            head = '<!doctype html><meta charset="utf-8"><meta name="viewport" content="width=device-width">'
            host.files["index.html"] = html if isinstance(html, bytes) else (head + html).encode()
            page = (context or visit.context()).new_page()
            page.goto(host.url)
            return page

        yield show
