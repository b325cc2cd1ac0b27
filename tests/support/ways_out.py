"""Finding all that can leave a device, without a list of the ways out.

`crawl` goes to every screen and uses every control, and then those that this brings up. Whatever is not known to stay
on the device counts as leaving it: effects, text that is there to be copied, and attributes that hold links.
"""

import copy
import html
import json
import random
import re
from collections import defaultdict
from urllib.parse import unquote

from counterpool.app.runtime.routes import TITLES, Route
from counterpool.formats.links import brief, link_content, packed
from support.controls import controls, filled_arguments
from support.discord import Discord
from support.drawing import IS_THOROUGH
from support.scenes import Table
from support.tab import news

DEPTH = 3 if IS_THOROUGH else 2  # controls used one after another
MOST_VARIANTS = 3  # of one action's arguments
STAYS_ON_THE_DEVICE = ("store", "stage-rows", "announce", "reveal", "prefs")
TO_BE_COPIED = re.compile(
    r'<textarea[^>]* readonly[^>]*>.*?</textarea>| (?:href|src|data-(?:link|line|text|qr|share))="[^"]*"', re.S
)


class Watched(Table):
    """A tab that keeps in `sent` all that leaves it, or could with one tap."""

    def __init__(self, *arguments, is_watched=True, **options):
        self.sent = set()
        self.is_watched = is_watched
        self.discord = Discord()
        super().__init__(*arguments, **options)
        self.known = set(self.app.library.world.entities)  # before any control has made more

    def exchange(self, *events):
        self.program.is_seen |= self.is_watched
        reply = super().exchange(*events)
        for effect in reply["effects"]:
            if effect["do"] == "discord":  # Its address is the one place where the webhook belongs.
                self.sent.add(json.dumps(json.loads(effect.get("body", "{}")), ensure_ascii=False))
            elif effect["do"] not in STAYS_ON_THE_DEVICE:
                # The history's own copy of the table is for the Back button.
                self.sent.add(json.dumps(effect | {"place": None}, ensure_ascii=False))
        for markup in reply["html"].values():
            self.sent.update(TO_BE_COPIED.findall(markup))
        if self.app.ui.route is Route.STREAM:
            self.sent.add(self.regions["screen"])
        return reply

    def perform(self, effect):
        if effect["do"] == "discord":
            status, text = self.discord.answer(effect["method"], effect["address"], effect.get("body"))
            yield news("shell.news.answered", ticket=effect["ticket"], answer={"status": status, "text": text})
        yield from super().perform(effect)


def crawl(storage, starts, is_allowed):
    """Give each route that was taken, as its actions, with what left the device on it.

    A route begins at a screen or with one of `starts`, each on its own copy of the storage.
    """
    screens = [[("shell.nav.go", {"view": view})] for view in TITLES]
    routes, tried = [(steps, DEPTH) for steps in [*starts, *screens]], defaultdict(list)
    while routes:
        steps, left = routes.pop(0)
        tab = Watched(storage=copy.deepcopy(storage), is_watched=False)
        for number, (action, arguments) in enumerate(steps, 1):
            tab.is_watched = left == DEPTH or number == len(steps)  # A shorter route has seen the earlier pages.
            tab.do(action, **arguments)
        yield [action for action, _ in steps], tab.sent
        for action, arguments in _next_steps(tab) if left else ():
            variants = tried[action, _subject(tab)]
            if arguments not in variants and len(variants) < MOST_VARIANTS and is_allowed(action, arguments):
                variants.append(arguments)
                routes.append(([*steps, (action, arguments)], left - 1))


def _subject(tab):
    """What an action without arguments of its own would be about."""
    ui, roll = tab.app.ui, tab.app.current.roll
    return ui.opened in tab.known and ui.opened, bool(roll), getattr(ui.dialog, "noun", "")


def _next_steps(tab):
    for control in controls(tab):
        if control.tag != "a" and control.action != "shell.nav.go":
            for seed in range(4 * MOST_VARIANTS):
                yield control.action, filled_arguments(control, random.Random(seed))


def readable(sent):
    """Some text that left the device, with what each of its links holds."""
    text = unquote(html.unescape(sent))
    opened = [
        brief.unpack(token) if token.startswith(brief.VERSIONS) else packed.unpack(token)
        for token in link_content.find_tokens(text)
    ]
    return " ".join([re.sub(r"cp\.link=[\w-]+", "", text), *(json.dumps(each, ensure_ascii=False) for each in opened)])
