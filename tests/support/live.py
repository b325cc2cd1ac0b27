"""Phones at a live table, without a browser. The network stands in for the worker and its relays.

It takes signatures on trust, as the worker checks those: `tests/live.test.mjs` does the same for the real one.
"""

import heapq
import json
import random
import re
import time
from hashlib import sha256, sha512
from itertools import count

from counterpool.app.services.members import MemberService
from counterpool.formats.entities import REQUEST
from counterpool.formats.facts import facts_in
from counterpool.formats.live.lines import hash_of, write_body
from counterpool.play.campaign.log_entry import fold_entry
from counterpool.play.campaign.world import by_subject
from counterpool.play.facts.fact import roll_in
from support.discord import ADDRESS, Discord
from support.scenes import Table, text_of
from support.tab import Tab, event, news

RELAY = "wss://relay.example.org/mqtt"


def public_key(key):
    return sha256(key.encode()).hexdigest()


def signature_of(public, body):
    return sha512(f"{public} {body}".encode()).hexdigest()


def signed(key, body):
    return f"{public_key(key)} {signature_of(public_key(key), body)} {body}"


class Network:
    """One clock for every phone. `delays` gives a message's delays on its way to one phone: none loses it."""

    def __init__(self, seed=0):
        self.now = 0.0
        self.began = time.time()
        self.discord = Discord(lambda: self.now)
        self.rng = random.Random(seed)
        self.phones = []
        self.traffic = []
        self.delays = lambda sender, receiver, message: [0.01]
        self.named_relays = [RELAY]
        self._due = []
        self._order = count()

    def phone(self, fragment="", **options):
        return Phone(self, fragment, seed=self.rng.random(), **options)

    def publish(self, sender, secret, message):
        self.traffic.append(message)
        for phone in self.phones:
            if phone is not sender and phone.is_online and secret in (phone.secret, *phone.earlier_secrets):
                for delay in self.delays(sender, phone, message):
                    self.later(delay, phone.receive, message=message, secret=secret)

    def later(self, delay, call, **details):
        heapq.heappush(self._due, (self.now + delay, next(self._order), call, details))

    def wait(self, seconds):
        end = self.now + seconds
        while self._due and self._due[0][0] <= end:
            self.now, _, call, details = heapq.heappop(self._due)
            call(**details)
        self.now = end


class Phone(Table):
    def __init__(self, network, fragment="", **options):
        self.network = network
        self.has_signal = self.is_open = True
        self.secret = self._key = self._run = ""
        self.earlier_secrets = []
        self.loses = lambda method: ""  # on the way to Discord: the "request", the "answer" or neither
        self._alarm = None
        network.phones.append(self)
        super().__init__(fragment, **options)

    @property
    def seconds(self):
        return self.network.now

    @seconds.setter
    def seconds(self, _):
        """The network keeps the time."""

    def unix_time(self):
        return self.network.began + self.network.now

    @property
    def is_online(self):
        return bool(self.secret and self.has_signal and self.is_open)

    def check_done(self, reply):
        self.is_waiting = reply["waiting"]

    def tap(self, action, /, **args):
        """An event, with no time for anyone else to hear of it."""
        return self.run(event(action, **args))

    def do(self, action, /, **args):
        self.tap(action, **args)
        self.network.wait(1.5)
        assert not self.is_waiting, "The page would wait for ever."
        return self

    def hear(self, **fields):
        if self.is_open and (self.is_online or "message" not in fields):
            self.tell("shell.news.live", news={"run": self._run, **fields})

    def receive(self, message, secret):
        if secret in (self.secret, *self.earlier_secrets):
            self.hear(message=message, earlier="" if secret == self.secret else secret)

    def set_signal(self, has_signal):
        self.has_signal = has_signal
        self.hear(relays=int(self.is_online))
        return self

    def close(self):
        self.is_open = False
        self.network.phones.remove(self)

    def another_tab(self, fragment=""):
        return self.network.phone(fragment, storage=self.storage)

    def reload(self):
        self.close()
        return self.network.phone(storage=self.storage, **self.history[-1])

    def perform(self, effect):
        answer = {}
        match effect:
            case {"do": "site-relays"}:
                answer = {"relays": self.network.named_relays}
            case {"do": "live-alarm"}:
                self._alarm = effect
                self.network.later(effect["milliseconds"] / 1000 + 0.001, self._ring, alarm=effect)
            case {"do": "live"}:
                answer = self._work(effect)
            case {"do": "discord"}:
                self.network.later(0.1, self._answer, effect=effect, answer=self._ask_discord(effect))
                return
            case {"do": "discord-pause"}:
                self.network.later(effect["milliseconds"] / 1000, self._answer, effect=effect, answer={})
                return
            case {"do": "store", "request": "write"}:
                for tab in self.network.phones:
                    if tab is not self and tab.storage is self.storage:
                        self.network.later(0.005, tab.notice_a_save)
                yield from super().perform(effect)
                return
            case _:
                yield from super().perform(effect)
                return
        if "ticket" in effect:
            yield news("shell.news.answered", ticket=effect["ticket"], answer=answer)

    def _ask_discord(self, effect):
        if not self.has_signal:
            return {"isOffline": True}
        if (lost := self.loses(effect["method"])) == "request":
            return {}
        status, text = self.network.discord.answer(effect["method"], effect["address"], effect.get("body"))
        return {} if lost else {"status": status, "text": text}

    def _answer(self, effect, answer):
        if self.is_open:
            self.tell("shell.news.answered", ticket=effect["ticket"], answer=answer)

    def connect_discord(self, address=ADDRESS):
        """Connect, and take the test message out of the channel."""
        self.go("discord").do("campaign.discord.connect", address=address)
        self.network.discord.messages.clear()
        self.network.discord.requests.clear()
        self.network.wait(3)
        return self.go("table")

    def notice_a_save(self):
        if self.is_open:
            self.sync()

    def _ring(self, alarm):
        if alarm is self._alarm:
            self.hear()

    def _work(self, effect):
        match effect["request"]:
            case "keys":
                key = effect.get("key") or self.network.rng.randbytes(32).hex()
                return {"key": key, "public": public_key(key)}
            case "connect":
                self.secret, self._key, self._run = effect["secret"], effect["key"], effect["run"]
                self.earlier_secrets = effect["earlier"]["secrets"]
                self.network.later(0.05, lambda: self.set_signal(self.has_signal))
            case "disconnect":
                self.secret = ""
            case "send":
                line = signed(self._key, effect["body"])
                if self.is_online:
                    self.network.publish(
                        self, effect["secret"] or self.secret, "\n\n".join([line, *effect["enclosed"]])
                    )
                return {"line": line}
            case "sign":
                return {"line": signed(effect["key"], effect["body"])}
            case "check":
                key, signature, body = effect["line"].split(" ", 2)
                return {"isSigned": signature == signature_of(key, body)}
            case "seal":
                text = effect["text"].encode().hex()
                return {"sealed": {person: key + text for person, key in effect["publicKeys"].items()}}
            case "unseal":
                _, is_ours, text = effect["sealed"].partition(public_key(effect["key"]))
                return {"text": bytes.fromhex(text).decode() if is_ours else ""}
        return {}

    def go_live(self):
        return self.go("campaign").do("live.hosting.go_live")

    @property
    def invite(self):
        return self.go("campaign").field("invite").partition("#")[2]

    def join_table(self, invite, name, character=""):
        self.open(invite)
        token = re.search('data-token="(.*?)"', self.regions["screen"])[1]
        self.do("sharing.joining.join", token=token, name=name, character=character)
        self.network.wait(2)
        self.character = self.app.current.table.roller_id
        return self

    def remove(self, person, **options):
        return self.do("live.members.ask_to_remove", person=person, **options).do("live.members.remove")

    def replace_invite(self, relays=RELAY):
        return self.do("live.hosting.renew").do("live.hosting.replace_invite", typed=relays)

    @property
    def members(self):
        """The names of the players, as every list has them."""
        return list(self.app.library.memberships.players(self.app.current.membership).values())

    @property
    def unheard(self):
        return self.app.get(MemberService).unheard(self.app.current.membership)

    @property
    def trust(self):
        """How far each roll in the feed can be trusted, the latest first."""
        feed = self.app.connection.session.feed
        rolls = (feed.feed_roll(roll_id, is_public=False) for roll_id in feed.latest())
        return [roll.witnessed.trust for roll in rolls if roll]

    def call_for(self, who="all", **against):
        self.do("scenes.asking.begin").do("scenes.asking.choose_who", value=who)
        if against:
            self.do("scenes.asking.choose_foe", value="")
        return self.do("scenes.asking.ask", **against)

    @property
    def person(self):
        return self.app.current.membership.person

    @property
    def feed(self):
        """The text of each roll in it, the latest first."""
        items = re.findall(r'<li class="entry" id="feed-.*?</li>', self.regions["screen"], re.S)
        return list(map(text_of, items))

    @property
    def distrusted(self):
        """The people whom this phone has caught contradicting themselves."""
        return list(self.app.connection.session.archive.contradicting)

    @property
    def bar(self):
        return text_of(self.regions["live"])

    def shared_state(self, campaign_id):
        """All that every phone at the table should agree on: its entities, and its rolls with what they did."""
        app = self.app
        entities = {
            key: entity.values
            for key, entity in app.library.entities.all_raw()
            if app.library.memberships.live_campaign_of(key) == campaign_id and not entity.value("hidden")
            if entity.kind != REQUEST.name or entity.value("who")  # A request by link stays with the game master.
        }
        histories = by_subject(facts_in(self.storage.facts, app.library.records.find_rules))
        entries = (fold_entry(facts) for subject, facts in histories.items() if roll_in(subject))
        rolls = {
            entry.roll.id: (entry.roll, entry.is_paid, {cause: mark.boxes for cause, mark in entry.marks.items()})
            for entry in entries
            if entry and entry.roll.context.campaign == campaign_id
        }
        return entities, rolls


def table_of(*names, game="order-chaos", network=None):
    """A game master who has gone live, and players who have each brought the game's example under their own name."""
    network = network or Network()
    master = network.phone().do("campaign.choosing.create", name="Night City", game=game).go_live()
    players = []
    for name in names:
        player = network.phone()
        players.append(player.join_table(master.invite, name, player.add_example(game, f"{name}’s hero")))
    return master, *players


def assert_in_step(master, *others):
    campaign_id = master.app.current.membership.campaign
    entities, rolls = master.shared_state(campaign_id)
    for phone in others:
        their_entities, their_rolls = phone.shared_state(campaign_id)
        assert their_entities == entities
        assert their_rolls == rolls


def lines_of_many_authors(phone, authors, rolls_each=1, first=0):
    """Yield the signed batches of a player who has started the app so many times, and rolled a few times in each."""
    membership = phone.app.current.membership
    model = Tab().do("table.pools.game", value=phone.app.current.game.id).roll()
    [roll] = [json.loads(row["text"]) for row in model.storage.facts if row["place"]]
    rules = {"rules": {roll["rules"]: model.storage.records[roll["rules"]]}}
    for author in range(first, first + authors):
        previous = {}
        for number in range(1, rolls_each + 1):
            serial = author * rolls_each + number
            roll_id = f"{serial:019x}-{membership.person}"
            made = roll | {"id": f"{serial:016x}", "clock": 100 + serial, "about": [f"roll:{roll_id}"]}
            made["roll"] = roll["roll"] | {"id": roll_id, "campaign": membership.campaign}
            content = {"number": number, **(previous or rules), "facts": [made]}
            line = signed(membership.key, write_body(membership.campaign, f"{author:012x}", content))
            previous = {"previous": hash_of(line)}
            yield line


def wait_until_in_step(*phones, most=600):
    for _ in range(most):
        phones[0].network.wait(1)
        if len({phone.app.connection.session.archive.index.digest() for phone in phones}) == 1:
            return
    raise AssertionError("The phones never came to hold the same batches.")


def connected(*names, game="order-chaos", address=ADDRESS):
    """A game master with a party and a webhook, and their empty channel."""
    master = Network().phone().gather(*names, game=game).connect_discord(address)
    return master, master.network.discord
