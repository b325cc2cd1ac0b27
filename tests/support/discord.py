"""A stand-in for Discord's webhooks, with the limits and errors that its developer documentation gives.

It follows the pages on the webhook resource, rate limits, and status codes. It takes no connections: a test's tab or
its browser hands it each request.
"""

import json
import re
from itertools import count
from urllib.parse import parse_qs, urlsplit

TOKEN = "3d89bb7572e0fb30_SecretToken-d8128367b3b1b44fecd1726de135cbe28a41f8"
ADDRESS = f"https://discord.com/api/webhooks/223704706495545344/{TOKEN}"
OTHER_ADDRESS = "https://discord.com/api/webhooks/223704706495599999/AnotherSecret"
THREAD = "881"
BURST, WINDOW = 5, 2.0  # requests in so many seconds
_PATH = r"/api(?:/v\d+)?/webhooks/(\d+)/([^/]+)(?:/messages/(\d+))?"


class RefusedError(Exception):
    def __init__(self, status, message, **details):
        self.answer = status, {"message": message, **details}


class Discord:
    """`messages` are those in the channel, by id. `answers` are given in turn, in place of doing what a write asks."""

    def __init__(self, seconds=None):
        self.seconds = seconds  # With no clock, there is no rate limit.
        self.tokens = dict(address.split("/")[-2:] for address in (ADDRESS, OTHER_ADDRESS))
        self.is_a_forum = False
        self.messages = {}
        self.requests = []  # the method and the status of each
        self.pings = []
        self.answers = []
        self._ids = count(9001)
        self._writes = []

    @property
    def texts(self):
        return [each["content"] or each["embeds"][0]["description"] for each in self.messages.values()]

    def count(self, method, status=200):
        return self.requests.count((method, status))

    def delete_webhook(self):
        del self.tokens[ADDRESS.split("/")[-2]]

    def answer(self, method, address, body=None):
        """Gives the status and the text of the answer."""
        try:
            status, data = self._perform(method, urlsplit(address), json.loads(body or "{}"))
        except RefusedError as refusal:
            status, data = refusal.answer
        self.requests.append((method, status))
        return status, "" if data is None else json.dumps(data)

    def _perform(self, method, url, body):
        assert (url.scheme, url.netloc) == ("https", "discord.com")
        webhook, token, message_id = re.fullmatch(_PATH, url.path).groups()
        query = {key: value for key, [value] in parse_qs(url.query).items()}
        if webhook not in self.tokens:
            raise RefusedError(404, "Unknown Webhook", code=10015)
        if token != self.tokens[webhook]:
            raise RefusedError(401, "Invalid Webhook Token", code=50027)
        if method == "GET":
            return 200, {"id": webhook, "type": 1, "name": "Dice", "guild_id": "77", "channel_id": "88", "token": token}
        if self.answers:
            return self.answers.pop(0)
        self._check_rate()
        place = {"webhook_id": webhook, "channel_id": self._channel(query.get("thread_id"))}
        if method != "POST" and not place.items() <= self.messages.get(message_id, {}).items():
            raise RefusedError(404, "Unknown Message", code=10008)
        if method == "DELETE":
            del self.messages[message_id]
            return 204, None
        message = {"content": "", "embeds": []} | self.messages.get(message_id, {}) | body | place
        self._check_content(message, body)
        message_id = message_id or str(next(self._ids))
        self.messages[message_id] = message | {"id": message_id}
        return (200, self.messages[message_id]) if method == "PATCH" or query.get("wait") == "true" else (204, None)

    def _channel(self, thread):
        if thread not in (None, THREAD):
            raise RefusedError(400, "Unknown Channel", code=10003)
        if self.is_a_forum and not thread:
            raise RefusedError(400, "Webhooks posted to forum channels must have a thread_id", code=220001)
        return thread or "88"

    def _check_rate(self):
        if self.seconds is None:
            return
        now = self.seconds()
        self._writes = [time for time in self._writes if time > now - WINDOW]
        if len(self._writes) >= BURST:
            raise RefusedError(429, "You are being rate limited.", retry_after=self._writes[0] + WINDOW - now)
        self._writes.append(now)

    def _check_content(self, message, body):
        descriptions = [embed["description"] for embed in message["embeds"]]
        if not (message["content"].strip() or descriptions):
            raise RefusedError(400, "Cannot send an empty message", code=50006)
        if _units(message["content"]) > 2000 or any(_units(text) > 4096 for text in descriptions):
            raise RefusedError(400, "Invalid Form Body", code=50035)
        if body.get("allowed_mentions", {}).get("parse") != []:  # An edit does not inherit its message's.
            self.pings += re.findall(r"@everyone|@here|<@[!&]?\d+>", message["content"])


def _units(text):
    return len(text.encode("utf-16-le")) // 2
