"""One challenge, with the party's replies side by side."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.jobs import Job
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.routes import Route
from counterpool.app.screens.components import share_payload
from counterpool.app.screens.components.dice import RollDisplay, display_of
from counterpool.app.screens.sharing.pasting import JOB
from counterpool.app.state import App, Screen
from counterpool.formats.entities import CHALLENGE, REPLY
from counterpool.formats.links.link_content import Challenge
from counterpool.play.campaign.requests import Departure, departure
from counterpool.play.table.roll import Roll
from counterpool.play.table.setup import Setup
from counterpool.words.names import folded, sort_key
from counterpool.words.setups import opposition_line, setup_line
from counterpool.words.times import when


class Reply(NamedTuple):
    id: str
    who: str
    display: RollDisplay
    flags: list[str]
    line: str


@dataclass(frozen=True)
class ChallengeView(View):
    template = "screens/campaign/challenge.html"
    id: str
    name: str  # empty if the challenge is not on this device
    line: str
    replies: list[Reply]
    filing: Job[None] | None = None
    shareable: share_payload.Ready | None = None


def view(app: App) -> ChallengeView:
    if (setup := app.entities.get(CHALLENGE, app.opened)) is None:
        return ChallengeView(app.opened, "", "", [])
    rolls = _replies(app, setup)
    answers = Counter(folded(roll.setup.who) for roll in rolls.values())
    so_far: Counter[str] = Counter()
    replies = []
    for key, roll in rolls.items():
        who = folded(roll.setup.who)
        so_far[who] += 1
        flags = _flags(roll, setup)
        if answers[who] > 1:
            flags.insert(0, f"Repeat answer: {so_far[who]} of {answers[who]}")
        line = f"{setup_line(roll.setup)} · {when(roll.time, app.device.zone)}"
        replies.append(Reply(key, roll.setup.who, display_of(roll), flags, line))
    about = f"{setup.game.name}, {opposition_line(setup)}"
    return ChallengeView(
        app.opened, setup.name, about, replies, app.jobs.in_background(JOB), share_payload.ready(app, Challenge(setup))
    )


def _replies(app: App, setup: Setup) -> dict[str, Roll]:
    found = [(key, roll) for key, roll in app.entities.items(REPLY).items() if roll.setup.challenge == setup.challenge]
    return dict(sorted(found, key=lambda item: (sort_key(item[1].setup.who), item[1].id)))


def _flags(roll: Roll, setup: Setup) -> list[str]:
    match departure(roll.setup, setup):
        case Departure.RULES:
            return ["Not rolled as set: the rules differ"]
        case Departure.OPPOSITION:
            return [f"Not rolled as set: it faced {opposition_line(roll.setup)}"]
    return []


@action
def select(app: App, challenge: str) -> None:
    app.go(Route.CHALLENGE, challenge)


@action
def remove_reply(app: App, reply: str) -> None:
    gone = app.entities.need(REPLY, reply)
    app.entities.remove(reply)
    app.say(f"Removed {gone.setup.who}’s reply.", undo=True)


@action
def delete(app: App) -> None:
    setup = app.entities.need(CHALLENGE, app.opened)
    for entity_id in (app.opened, *_replies(app, setup)):
        app.entities.remove(entity_id)
    app.go(Route.MASTER)
    app.say(f"Deleted {setup.name}.", undo=True)


SCREEN = Screen(view)
