"""The one loop: events in as JSON, HTML and effects out."""

import json
import time
from collections import deque
from typing import Protocol

from counterpool.app.runtime.actions import Action, Event
from counterpool.app.runtime.effects import Effects, PageEffect
from counterpool.app.runtime.jobs import Jobs
from counterpool.validation.errors import CounterpoolError

REPAINT_SECONDS = 0.15
PROGRESS_SECONDS = 1.0  # for background work, which changes only its progress bar
APOLOGY = "Counterpool made a mistake and could not do that. Your saved work is safe."

Regions = dict[str, str]  # HTML, by the id of the element that it fills


class Program(Protocol):
    """What the loop runs."""

    effects: Effects
    jobs: Jobs

    def find(self, name: str) -> Action: ...

    def act(self, action: Action, event: Event) -> None: ...

    def refuse(self, message: str) -> None: ...

    def flush(self) -> bool:
        """Send what storage should have, and say whether the state is fit to be shown and acted on."""

    def wants_painting(self) -> bool:
        """Whether news has changed what is on screen, since this was last asked."""

    def page(self) -> Regions: ...

    def while_waiting(self) -> Regions: ...

    def after_a_fault(self) -> Regions: ...


class Loop:
    """Passes events to the program, and returns the HTML that changed and the effects to perform.

    While the program is waiting for storage, the user's events are queued and the page stays as it is.
    """

    def __init__(self, program: Program) -> None:
        self._program = program
        self._waiting: deque[Event] = deque()
        self._shown: Regions = {}
        self._painted = 0.0
        self._needs_paint = False
        self._user_acted = False
        self._refused = False

    def handle(self, message: str) -> str:
        """Answer a batch of events. An empty batch asks for a slice of work."""
        events = [Event(**event) for event in json.loads(message)]
        settled = True
        try:
            settled = self._advance(events)
            html = self._paint() if settled else self._changed(self._program.while_waiting())
        except Exception:
            self._apologise()
            self._shown = {}
            html = self._program.after_a_fault()
        reply = {
            "html": html,
            "effects": self._program.effects.take(with_page=settled),
            "waiting": not settled,
            "refused": self._refused,
            "busy": bool(self._program.jobs.runnable or (settled and self._waiting)),
        }
        if settled:
            self._refused = False
        return json.dumps(reply)

    def _advance(self, events: list[Event]) -> bool:
        for event in events:
            if event.news:
                self._act(event)
            else:
                self._waiting.append(event)
        if not events:
            self._work()
        while (settled := self._program.flush()) and self._waiting:
            self._user_acted = self._needs_paint = True
            self._act(self._waiting.popleft())
        for error in self._program.jobs.collect_errors():
            self._needs_paint = True
            self._program.refuse(error)
        return settled

    def _act(self, event: Event) -> None:
        action = None
        try:
            action = self._program.find(event.do)
            self._program.act(action, event)
        except CounterpoolError as error:
            self._program.refuse(str(error))
        except Exception:
            self._apologise()
        else:
            return
        self._refused = self._needs_paint = True
        if action and action.opens_link:
            self._drop_taps_meant_for_the_link()

    def _drop_taps_meant_for_the_link(self) -> None:
        while self._waiting and not self._program.find(self._waiting[0].do).opens_link:
            self._waiting.popleft()

    def _work(self) -> None:
        if job := self._program.jobs.work():
            pause = PROGRESS_SECONDS if job.can_wait else REPAINT_SECONDS
            is_due = job.share > 0 and time.perf_counter() > self._painted + pause
            self._needs_paint |= job.done or is_due

    def _paint(self) -> Regions:
        if not self._program.wants_painting() and not self._needs_paint:
            return {}
        self._needs_paint = False
        regions = self._program.page()
        self._program.jobs.drop_unwanted()
        self._painted = time.perf_counter()
        if self._user_acted:
            # Even unchanged HTML is sent then, to put back a field whose value was refused.
            self._shown.pop("screen", None)
            self._shown.pop("dialog", None)
            self._user_acted = False
        return self._changed(regions)

    def _changed(self, regions: Regions) -> Regions:
        changed = {name: html for name, html in regions.items() if html != self._shown.get(name)}
        self._shown |= regions
        return changed

    def _apologise(self) -> None:
        """Show an apology and report the current exception, so that a bug does not take down the page or its work."""
        import traceback

        self._program.refuse(APOLOGY)
        self._program.effects.add(PageEffect.REPORT, text=traceback.format_exc())
