"""Long work, run in short slices between events, so that a tap never waits for it."""

import time
from collections import OrderedDict
from collections.abc import Callable, Generator, Hashable
from dataclasses import dataclass
from itertools import count
from typing import Any, Generic, NamedTuple, TypeVar, cast

from counterpool.app.runtime.effects import Effects
from counterpool.chances.work import Progress
from counterpool.validation.errors import CounterpoolError
from counterpool.validation.fields import Data

T = TypeVar("T")
SLICE_SECONDS = 0.012
REMEMBERED = 48


class BridgeRequest(NamedTuple):
    """A request that a task yields to have the bridge perform an effect. The task resumes with the answer."""

    effect: Data


Task = Generator[BridgeRequest | Progress | None, Any, T]


@dataclass
class Job(Generic[T]):
    task: Task[T]
    value: T | None = None  # what it has so far, until it is done
    share: float = 0.0
    done: bool = False
    error: str = ""
    ticket: int = 0  # of the answer that it is waiting for
    answer: Data | None = None
    can_wait: bool = False

    @property
    def can_run(self) -> bool:
        return not self.done and not self.ticket


class Jobs:
    """Runs the jobs of views and the background jobs, a slice at a time.

    Views ask for what they `want` each time they render, and what no view wants any more is dropped.

    A background job goes on whatever is on screen. It comes before any view's work unless it `can_wait`, as an
    export can.
    """

    def __init__(self, effects: Effects) -> None:
        self._effects = effects
        self._tickets = count(1)
        self._wanted: dict[Hashable, Job[Any]] = {}
        self._background: dict[str, Job[Any]] = {}
        self._asked: set[Hashable] = set()
        self._finished: OrderedDict[Hashable, Job[Any]] = OrderedDict()

    def want(self, key: Hashable, start: Callable[[], Task[T]]) -> Job[T]:
        """The job for a key. A new one gets a first slice at once, which is all that most need."""
        self._asked.add(key)
        if key not in self._wanted:
            self._wanted[key] = self._finished.pop(key) if key in self._finished else Job(start())
            self.advance(self._wanted[key])
        return self._wanted[key]

    def drop_unwanted(self) -> None:
        for key in self._wanted.keys() - self._asked:
            if (job := self._wanted.pop(key)).done:
                self._finished[key] = job
        while len(self._finished) > REMEMBERED:
            self._finished.popitem(last=False)
        self._asked = set()

    def forget_view_results(self) -> None:
        """Have the views' jobs run afresh when next wanted."""
        self._wanted.clear()
        self._finished.clear()

    def begin(self, name: str, task: Task[None], *, can_wait: bool = False) -> Job[None]:
        job = self._background[name] = Job(task, can_wait=can_wait)
        return job

    def keep_going(self, name: str, task: Callable[[], Task[None]], *, is_due: bool, can_wait: bool = False) -> None:
        """Give a background job a slice now, and begin it anew if it is due and not under way."""
        if job := self.in_background(name):
            self.advance(job)
        if is_due and not self.in_background(name):
            self.advance(self.begin(name, task(), can_wait=can_wait))

    def cancel(self, name: str) -> None:
        self._background.pop(name, None)

    def in_background(self, name: str) -> Job[Any] | None:
        """The background job of this name, unless it has finished."""
        job = self._background.get(name)
        return job if job and not job.done else None

    def answered(self, ticket: int, answer: Data) -> None:
        for job in self._all():
            if job.ticket == ticket:
                job.ticket, job.answer = 0, answer

    @property
    def runnable(self) -> list[Job[Any]]:
        return sorted((job for job in self._all() if job.can_run), key=lambda job: job.can_wait)

    def work(self) -> Job[Any] | None:
        """Run one slice of the first job that can go on."""
        if not (runnable := self.runnable):
            return None
        self.advance(runnable[0])
        return runnable[0]

    def collect_errors(self) -> list[str]:
        done = [self._background.pop(name) for name, job in list(self._background.items()) if job.done]
        return [job.error for job in done if job.error]

    def advance(self, job: Job[T]) -> None:
        deadline = time.perf_counter() + SLICE_SECONDS
        while job.can_run:
            answer, job.answer = job.answer, None
            try:
                self._note(job, job.task.send(answer))
            except StopIteration as end:
                # A task that has crashed ends like this too, with nothing.
                job.value, job.done = end.value, True
            except CounterpoolError as error:
                job.error, job.done = str(error), True
            if time.perf_counter() > deadline:
                return

    def _note(self, job: Job[T], step: BridgeRequest | Progress | None) -> None:
        if isinstance(step, BridgeRequest):
            job.ticket = next(self._tickets)
            self._effects.request(step.effect | {"ticket": job.ticket})
        elif step is not None:
            job.share = step.share
            if step.so_far is not None:
                job.value = cast(T, step.so_far)

    def _all(self) -> list[Job[Any]]:
        return [*self._background.values(), *self._wanted.values()]
