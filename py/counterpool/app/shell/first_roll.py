"""Preloading for the first roll. What it needs is downloaded first, and is ready in a memory snapshot."""

import json

from counterpool.app.shell import program
from counterpool.formats.catalog import built_in, founding_games
from counterpool.formats.links import plain
from counterpool.validation.fields import Data

# All that a new visitor can do at the table before the rest of the app has arrived.
ACTIONS = (
    "shell.nav.start",
    "shell.news.answered",
    "shell.news.device",
    "shell.news.opened",
    "table.pools.total",
    "table.rolling.roll",
    "table.terms.total",
)


def rehearse() -> None:
    """Roll in an app that has no storage and is then thrown away, which leaves modules and templates loaded."""
    for fragment in ("", *(plain.join({"game": game, **built_in(game).starting}) for game in founding_games()[1:])):
        loop = program.start()
        events: list[Data] = [
            {"do": "shell.news.opened", "args": {"device": {}, "storage": {"trouble": "blocked"}}, "news": True},
            {"do": "shell.nav.start", "args": {"fragment": fragment}},
            {"do": "table.rolling.roll", "args": {}},
        ]
        while json.loads(loop.handle(json.dumps(events)))["busy"]:
            events = []
