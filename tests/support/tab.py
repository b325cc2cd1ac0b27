"""The app without a browser: a tab that performs effects as the bridge does."""

import base64
import html
import json
import random
import re
import time
import zlib

from counterpool.app.runtime.loop import Loop
from counterpool.app.shell import frame
from counterpool.app.shell.app import App
from counterpool.formats.facts import facts_in
from counterpool.play.campaign.log_entry import fold_entry
from counterpool.play.campaign.settlement import objection_to
from counterpool.play.campaign.world import by_subject
from support.drawing import DrawnWhenSeen
from support.storage import Storage

BASE = "https://example.org/dice/"
PART_BYTES = 1 << 18


class Tab:
    """It hears of other tabs' saves only when told to `sync`, so that tests can make two saves cross."""

    def __init__(self, fragment="", storage=None, place=None, seed=1, **device):
        self.storage = storage or Storage()
        self.seconds = 0.0
        self.app = App(random.Random(seed), lambda: self.seconds)
        self.app.ui.unix_time = self.unix_time
        self.program = DrawnWhenSeen(self.app)
        self.loop = Loop(self.program)
        self.character = ""
        self._regions = {}
        self.downloads = []
        self.parts = {}
        self.chosen = b""
        self.said = []
        self.history = [{"fragment": fragment, "place": place}]
        opened = {"trouble": "blocked"} if device.get("embedded") else self.storage.opened()
        self.run(
            news("shell.news.opened", device={"base": BASE, **device}, storage=opened),
            event("shell.nav.start", **self.history[-1]),
        )

    def unix_time(self):
        return time.time()

    def do(self, action, /, **args):
        """Send an event a second after the last, and run until all that follows from it is done."""
        self.seconds += 1
        return self.run(event(action, **args))

    def tell(self, action, /, **args):
        return self.run(news(action, **args))

    def run(self, *events):
        self.program.is_seen = False
        self.check_done(self._run_to_the_end(events))
        self.program.is_seen = True
        return self

    def _run_to_the_end(self, events):
        is_busy = True
        while events or is_busy:
            reply = self.exchange(*events)
            events = self.answers_to(reply)
            is_busy = reply["busy"]
        return reply

    @property
    def regions(self):
        """The page's HTML, by the id of each part."""
        if self.program.is_out_of_date:
            self._run_to_the_end(())
        return self._regions

    def check_done(self, reply):
        assert not reply["waiting"], "The page would wait for ever."

    def without_working(self, *events):
        """Send events and answer for storage, but give background work no turn."""
        while events:
            events = self.answers_to(self.exchange(*events))
        return self

    def answers_to(self, reply):
        return [answer for effect in reply["effects"] for answer in self.perform(effect)]

    def exchange(self, *events):
        """One call of the loop, whose effects are left undone."""
        reply = json.loads(self.loop.handle(json.dumps(events)))
        self._regions |= reply["html"]
        return reply

    def perform(self, effect):
        match effect["do"]:
            case "report":
                raise AssertionError(effect["text"])
            case "store" | "stage-rows" | "drop-staged" | "format-1":
                yield news("shell.news.answered", ticket=effect["ticket"], answer=self.storage.answer(effect))
            case "address":
                if not effect["push"] or effect["fragment"] == self.fragment:
                    self.history.pop()
                self.history.append({"fragment": effect["fragment"], "place": effect["place"]})
            case "site-relays":
                yield news("shell.news.answered", ticket=effect["ticket"], answer={})
            case "live" if "ticket" in effect:
                yield news("shell.news.answered", ticket=effect["ticket"], answer={"trouble": "no worker"})
            case "download-part":
                part = effect["text"] if "text" in effect else base64.b64decode(effect["base64"])
                self.parts.setdefault(effect["id"], []).append(part)
                yield news("shell.news.answered", ticket=effect["ticket"], answer={})
            case "download":
                parts = self.parts.pop(effect.get("id"), [])
                is_binary = parts and isinstance(parts[0], bytes)
                self.downloads.append(b"".join(parts) if is_binary else "".join(parts) + effect["text"])
                if "ticket" in effect:
                    yield news("shell.news.answered", ticket=effect["ticket"], answer={})
            case "upload-part":
                answer = {"base64": part_of(self.chosen, effect["start"])}
                yield news("shell.news.answered", ticket=effect["ticket"], answer=answer)
            case "announce":
                self.said.append(effect["text"])

    @property
    def fragment(self):
        return self.history[-1]["fragment"]

    def go(self, view):
        return self.do("shell.nav.go", view=view)

    def open(self, fragment):
        self.history.append({"fragment": fragment, "place": None})
        return self.do("shell.nav.arrive", fragment=fragment)

    def back(self):
        self.history.pop()
        return self.do("shell.nav.arrive", **self.history[-1])

    def reload(self):
        again = Tab(storage=self.storage, seed=self.app.rng.random(), **self.history[-1])
        again.history[:0] = self.history[:-1]
        again.character = self.character
        return again

    def restart(self):
        """Close the tab, and open the site's bare address."""
        again = Tab(storage=self.storage, seed=self.app.rng.random())
        again.character = self.character
        return again

    def sync(self):
        return self.tell("shell.news.stored")

    def undo(self):
        return self.do("shell.undo.undo")

    def roll(self):
        return self.do("table.rolling.roll")

    def upload(self, action, data):
        self.chosen = data
        return self.do(action, file={"size": len(data), "base64": part_of(data, 0)})

    def backup(self):
        return self.do("settings.saves.backup").downloads[-1]

    def backup_json(self):
        return json.loads(unpacked(self.backup()))

    def restore(self, data, **options):
        self.upload("settings.saves.preview", data)
        return self if self.app.ui.error else self.do("settings.saves.restore", **options)

    def type_dice(self, line):
        return self.do("table.real.begin").do("table.real.use", line=line)

    def type_pools(self, **faces):
        self.do("table.real.begin")
        for pool, typed in faces.items():
            self.do("table.real.typed", pool=pool, value=typed)
        return self.do("table.real.use")

    def add_example(self, game, name=""):
        """Make the game's example character, and give their id."""
        self.do("characters.page.example", game=game)
        if name:
            self.do("characters.sheet.rename", value=name)
        return self.app.ui.opened

    def play_example(self, game, name=""):
        self.character = self.add_example(game, name)
        return self.do("table.party.play", character=self.character)

    def choose_roller(self, character):
        return self.do("table.party.choose", value=character)

    def edit(self, character):
        return self.do("characters.page.edit", character=character)

    def add_term(self, name, number, owner=""):
        return self.do("table.terms.add", name=name, number=number, owner=owner)

    def edit_term(self, name):
        [term] = [term for term in self.app.current.setup.terms if term.name == name]
        return self.do("table.terms.edit", term=term.id)

    def pick(self, *traits):
        for trait in traits:
            self.do("table.party.pick", trait=trait, value="on")
        return self

    def shared(self, action, **args):
        """The fragment of the link that a share button gives."""
        return self.do(action, **args).field("share-link").partition("#")[2]

    def challenge(self, **fields):
        """Ask for a roll by link against something that is typed in."""
        self.go("campaign").do("scenes.asking.begin").do("scenes.asking.choose_foe", value="")
        return self.do("scenes.asking.ask", by_link="on", **fields)

    def challenge_link(self, **fields):
        return self.challenge(**fields).field("share-link").partition("#")[2]

    def field(self, name):
        return html.unescape(re.search(f'id="{name}"[^>]*>(.*?)</textarea>', "".join(self.regions.values()), re.S)[1])

    @property
    def text(self):
        page = re.sub(r"</?(b|bdi|wbr)>", "", " ".join(self.regions.values()))
        return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", page)).split())

    @property
    def sizes(self):
        return tuple(self.app.current.setup.sizes.values())

    @property
    def terms(self):
        return [(term.name, term.value) for term in self.app.current.setup.terms]

    @property
    def names(self):
        """Of all the characters."""
        return [sheet.name for sheet in self.app.library.characters().values()]

    @property
    def sheet(self):
        """Of the character last given to `play_example`."""
        return self.app.library.character(self.character)

    @property
    def rolls(self):
        return [entry.roll for entry in self.entries]

    @property
    def entries(self):
        """Every roll in storage with what followed from it, oldest first."""
        facts = by_subject(facts_in(self.storage.facts, self.app.library.records.find_rules))
        entries = (fold_entry(facts[subject]) for subject in sorted(self.storage.log, key=self.storage.log.get))
        return list(filter(None, entries))

    @property
    def objections(self):
        """Why each roll that does not count does not."""
        return list(filter(None, map(objection_to, self.entries)))

    @property
    def verdict(self):
        """The margin and the dominant pool of the roll on show."""
        roll = self.app.current.roll
        return roll.margin, roll.dominant and roll.dominant.id

    @property
    def notices(self):
        """The kinds of notice on show, such as "backup", "trouble" or "contested"."""
        return [notice.id.partition("-")[0] for notice in self.app.call(frame.notices).notices]

    def would_gain_from(self, backup):
        """Whether restoring a backup would add or change anything."""
        plan = self.upload("settings.saves.preview", backup).app.ui.dialog.plan
        return any([plan.added.total(), plan.amended_rolls, plan.updated, plan.contested, plan.removed])

    @property
    def debts(self):
        """The rolls whose price is still owed."""
        return [debt.roll for debt in self.app.library.world.all_debts if not debt.cause]


def unpacked(backup):
    """A backup's JSON. The browser's Python, which runs this too, has no `gzip`."""
    return zlib.decompress(backup, wbits=31)


def part_of(data, start):
    return base64.b64encode(data[start : start + PART_BYTES]).decode()


def event(action, /, **args):
    return {"do": action, "args": args}


def news(action, /, **args):
    return event(action, **args) | {"news": True}
