"""Work that is done again after every change, while what it last gave stays on screen so that nothing jumps."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, TypeVar, cast

from counterpool.app.runtime.jobs import Task
from counterpool.app.runtime.ui import Ui
from counterpool.app.storage.library import Library

T = TypeVar("T")


@dataclass
class LastAnswers:
    by_name: dict[str, tuple[Hashable, Any]] = field(default_factory=dict)


def last_answer(ui: Ui, library: Library, name: str, subject: Hashable, start: Callable[[], Task[T]]) -> T | None:
    """The latest finished result of a task, or None until it has first finished for this subject."""
    latest = ui.memory(LastAnswers).by_name
    job = ui.jobs.want((name, subject, library.version), start)
    if job.done:
        latest[name] = subject, job.value
    was_for, value = latest.get(name, (None, None))
    return cast(T, value) if was_for == subject else None
