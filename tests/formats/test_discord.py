"""A webhook's address, what Discord's answers mean, and the text of posts."""

import json
import re

import pytest

from counterpool.formats.discord import posts, protocol
from counterpool.formats.discord.protocol import Outcome
from counterpool.formats.discord.stored import DiscordSettings
from counterpool.formats.discord.webhook import Destination, Webhook, read_webhook
from counterpool.formats.links import link_content, packed
from counterpool.formats.records import read_record
from counterpool.validation.errors import CounterpoolError
from support.discord import ADDRESS, TOKEN, Discord

PATH = f"/api/webhooks/223704706495545344/{TOKEN}"
FROZEN_INVITE = (
    "4KYdxHZd2KzuGfehfkBuvWPClE191mCaukIx8ywjLHoyC5h6Jxjloo4BDjHjYFKWgbzG2GLiXWLWXAGl5P6t3mbs7AeH3ZKEdJ2f"
    "61IgmlTZykp8LJwOVkOvXtLrPe8otrMXP6sircOTJPxe7bNL1q90aTJ7spH5awBJ2t1bLpKhjrkt45jXfedQ6HZT5TTvbtqBN8g3"
    "XI3yRC6Ywt3s2AkgHXB1"
)


@pytest.mark.parametrize(
    "typed",
    [
        *(f"{start}{PATH}" for start in ("discord.com", "http://discord.com", "HTTPS://Discord.com")),
        *(f"https://{host}{PATH}" for host in ("discordapp.com", "ptb.discord.com", "canary.discordapp.com")),
        *(f"{ADDRESS}{end}" for end in ("/", "?wait=true", "/github", ".", "\r\n", "\N{ZERO WIDTH SPACE}")),
        *(f"{start}{ADDRESS}{end}" for start, end in ("<>", "“”", "``", "  ", "\ufeff\xa0")),
        ADDRESS.replace("/api/", "/api/v10/"),
    ],
)
def test_an_address_as_people_paste_it_is_the_same_webhook(typed):
    assert read_webhook(typed).address == ADDRESS


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        (" ", "Paste the webhook’s address first"),
        (f"https://example.org{PATH}", "not Discord’s"),
        (f"https://discord.com.example.org{PATH}", "not Discord’s"),
        (f"https://notdiscord.com{PATH}", "not Discord’s"),
        (f"https://discord.com@example.org{PATH}", "not Discord’s"),
        (f"https://discord.com:8443{PATH}", "not Discord’s"),
        (f"https://example.org/?{ADDRESS}", "not Discord’s"),
        (f"{ADDRESS}/../../../users", "cut short"),
        (ADDRESS.rpartition("/")[0], "cut short"),
        (f"{ADDRESS} {ADDRESS}", "a space or a line break"),
        (f"{ADDRESS}?thread_id=dice", "thread’s number"),
        ("https://discord.gg/abc", "link to a channel or a server"),
        ("https://discord.com/channels/1/2", "link to a channel or a server"),
        (ADDRESS * 10, "too many"),
    ],
)
def test_any_other_address_is_refused_without_being_quoted(typed, cause):
    with pytest.raises(CounterpoolError, match=cause) as refusal:
        read_webhook(typed)
    assert TOKEN[:8] not in str(refusal.value)


def test_an_error_report_cannot_show_the_token():
    assert TOKEN not in repr(DiscordSettings(Destination(read_webhook(ADDRESS))))


def test_frozen_invites_and_settings_open():
    destination = Destination(Webhook("12", "a-b_c", "34"), "2026-01-31T20:15:00+01:00", "Dice", "77", "88")
    assert link_content.open_link(FROZEN_INVITE).settings.name == "Mondays"
    assert link_content.discord_in(FROZEN_INVITE) == destination
    stored = {"destination": packed.unpack(FROZEN_INVITE)["discord"], "on": True, "in-invites": True}
    record = {"id": "discord:0123456789", "kind": "discord", "format": 3, "data": stored}
    assert read_record(record) == DiscordSettings(destination, is_on=True, is_in_invites=True)


@pytest.mark.parametrize(
    "webhook",
    [
        {"id": "12", "token": "a", "host": "example.org"},
        {"id": "12", "token": "a/../../../x"},
        {"id": "12@example.org", "token": "a"},
        {"id": "12", "token": "a", "thread": "1&x=2"},
    ],
)
def test_a_link_cannot_send_posts_anywhere_else(webhook):
    with pytest.raises(CounterpoolError, match="cannot be used"):
        link_content.open_link(packed.pack(packed.unpack(FROZEN_INVITE) | {"discord": {"webhook": webhook}}))


@pytest.mark.parametrize(
    ("status", "text", "outcome"),
    [
        (200, '{"id": "5"}', Outcome.DONE),
        (204, "", Outcome.DONE),
        (0, "", Outcome.NO_ANSWER),
        (500, "<html>", Outcome.SERVER_ERROR),
        (502, "", Outcome.SERVER_ERROR),
        (503, "", Outcome.UNAVAILABLE),
        (429, "<html>", Outcome.RATE_LIMITED),
        (401, '{"code": 50027}', Outcome.WEBHOOK_REFUSED),
        (404, '{"code": 10015}', Outcome.WEBHOOK_REFUSED),
        (400, '{"code": 220001}', Outcome.WEBHOOK_REFUSED),
        (404, '{"code": 10008}', Outcome.MESSAGE_GONE),
        (400, '{"code": 200000}', Outcome.MESSAGE_REFUSED),
        (403, "[]", Outcome.MESSAGE_REFUSED),
    ],
)
def test_what_each_answer_means(status, text, outcome):
    assert protocol.read_answer({"status": status, "text": text}).outcome is outcome


@pytest.mark.parametrize(("asked", "seconds"), [(64.57, 64.57), (0, 0), (None, 5), ("soon", 5), (-1, 5)])
def test_a_rate_limit_is_read_from_the_body(asked, seconds):
    assert protocol.read_answer({"status": 429, "text": json.dumps({"retry_after": asked})}).wait == seconds


@pytest.mark.parametrize(
    "name", ["**a** _b_ ~~c~~ ||d|| `e`", "<@&1> <#2> <t:3>", "[a](https://x.org) discord.gg/a :wave:", "a\\", "\\*"]
)
def test_a_name_shows_as_it_was_typed(name):
    text = posts.escaped(name).replace("\N{ZERO WIDTH SPACE}", "")
    assert re.sub(r"\\(\W|_)", r"\1", text) == name
    assert not re.search(r"[*_~`|<\[\\]|://|\.gg/|:\w+:", re.sub(r"\\.", " ", text))


@pytest.mark.parametrize(("letters", "messages"), [(1500, 1), (3000, 2), (5000, 0)])
def test_a_link_is_never_cut(letters, messages):
    link, discord = f"https://example.org/#{'a' * letters}", Discord()
    for text in posts.of_a_request("Roll @everyone", link):
        request = protocol.write_request(read_webhook(ADDRESS), "", text)
        discord.answer(request["method"], request["address"], request["body"])
    assert discord.requests == [("POST", 200)] * messages
    assert sum(f"(<{link}>)" in text for text in discord.texts) == bool(messages)
