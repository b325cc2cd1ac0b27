"""One challenge, with the party's replies side by side."""

from dataclasses import dataclass
from typing import NamedTuple

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.jobs import Job
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.routes import Route
from counterpool.app.runtime.ui import Screen, Ui
from counterpool.app.screens.components import marks, share, share_payload
from counterpool.app.screens.components.dice import RollDisplay, display_of
from counterpool.app.screens.components.last_answer import last_answer
from counterpool.app.screens.components.share import PASTE_JOB
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.services.requests import RequestService
from counterpool.app.services.rulings import RulingService
from counterpool.app.storage.library import Library
from counterpool.formats.entities import REQUEST
from counterpool.play.campaign.log_entry import LogEntry
from counterpool.words.names import sort_key
from counterpool.words.setups import setup_line, with_opposition
from counterpool.words.times import when


class ChallengeReply(NamedTuple):
    id: str
    who: str
    display: RollDisplay
    held: marks.HeldRoll | None
    line: str


@dataclass(frozen=True)
class ChallengeView(View):
    template = "screens/campaign/challenge.html"
    id: str
    name: str  # empty if the challenge is not on this device
    line: str
    replies: list[ChallengeReply]
    paste_job: Job[None] | None = None
    shareable: share_payload.SharePayload | None = None


def view(ui: Ui, library: Library, current: CurrentTable) -> ChallengeView:
    request_id = ui.opened
    if (request := library.request(request_id)) is None:
        return ChallengeView(request_id, "", "", [])
    entries = last_answer(ui, library, "replies", request_id, lambda: library.log.replies_to(request_id)) or []
    entries = sorted(entries, key=lambda entry: (sort_key(entry.roll.setup.who), entry.roll.id))
    about = with_opposition(request.setup.game.name, request.setup)
    shareable = share_payload.ready(ui, library, share.shared_challenge(library, current, request_id))
    answers = [_answer(ui, library, entry) for entry in entries]
    return ChallengeView(request_id, request.setup.name, about, answers, ui.jobs.in_background(PASTE_JOB), shareable)


def _answer(ui: Ui, library: Library, entry: LogEntry) -> ChallengeReply:
    roll = entry.roll
    line = f"{setup_line(roll.setup)} · {when(roll.time, ui.device.zone)}"
    return ChallengeReply(roll.id, roll.setup.who, display_of(roll), marks.held(library, entry), line)


@action
def select(ui: Ui, challenge: str) -> None:
    ui.go(Route.CHALLENGE, challenge)


@action
def remove_reply(ui: Ui, ruling_service: RulingService, reply: str) -> None:
    ruling_service.strike(reply)
    ui.say("Removed that reply. It stays in the log.", undo=True)


@action
def delete(ui: Ui, library: Library, request_service: RequestService) -> None:
    gone = library.entities.need(REQUEST, ui.opened)
    request_service.delete(ui.opened)
    ui.go(Route.CAMPAIGN)
    ui.say(f"Deleted {gone.setup.name}.", undo=True)


SCREEN = Screen(view)
