"""What is on screen, and the ways to change it."""

import time
from collections.abc import Callable
from datetime import datetime, timedelta, timezone
from typing import Any, NamedTuple, Protocol, TypeVar, cast

from counterpool.app.runtime.device import Device
from counterpool.app.runtime.effects import Effects
from counterpool.app.runtime.jobs import Jobs
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.routes import Route
from counterpool.play.campaign.campaign import Skin
from counterpool.validation.errors import CounterpoolError

T = TypeVar("T")


class Screen(NamedTuple):
    """A screen's functions. `enter` reads the screen's own part of a link, and `address` writes it.

    Like actions, they are given whichever parts of the app their parameters' types name.
    """

    view: Callable[..., View]
    enter: Callable[..., None] | None = None
    address: Callable[..., dict[str, object]] | None = None


class Dialog(Protocol):
    @property
    def view(self) -> Callable[..., View]: ...


class Fall(NamedTuple):
    """A character's fall, which is shown in place of a message."""

    character: str
    who: str
    lost: str
    gained: str
    colour: str


class Toast(NamedTuple):
    text: str = ""
    can_undo: bool = False
    step: str = ""  # the id of the step that its Undo takes back
    button: str = ""  # the text of a button other than Undo, whose action is `do`
    do: str = ""
    fall: Fall | None = None


class Ui:
    def __init__(self, seconds: Callable[[], float] = time.monotonic) -> None:
        self.seconds = seconds
        self.unix_time: Callable[[], float] = time.time
        self.device = Device()
        self.effects = Effects()
        self.jobs = Jobs(self.effects)
        self.route = Route.TABLE
        self.opened = ""  # the entity that the screen is about, if it shows just one
        self.new_page = False  # whether this event earns an entry in the browser's history
        self.held_link = ""  # a link that stays in the address bar until an update can open it
        self.dialog: Dialog | None = None
        self.error = ""
        self.toast = Toast()
        self.guest_skin: Skin | None = None  # of what a link holds, which is in no campaign here
        self._memories: dict[object, Any] = {}

    def memory(self, kind: Callable[[], T]) -> T:
        """A screen's private state, made when first asked for."""
        if kind not in self._memories:
            self._memories[kind] = kind()
        return cast(T, self._memories[kind])

    def need_dialog(self, kind: type[T]) -> T:
        """The dialog that is open, which must be of this kind."""
        if not isinstance(self.dialog, kind):
            raise CounterpoolError("That has already been done.")
        return self.dialog

    def go(self, route: Route, opened: str = "") -> None:
        self.route, self.opened = route, opened
        self.dialog = None
        self.new_page = True

    def say(self, message: str, *, undo: bool = False) -> None:
        """Confirm an action. With `undo`, all that this event did becomes a step that can be taken back."""
        self.toast = Toast(message, undo)
        self.effects.announce(message)

    def add_to_toast(self, sentence: str) -> None:
        if sentence and sentence not in self.toast.text:
            self.toast = self.toast._replace(text=f"{self.toast.text} {sentence}".strip())

    def address(self, fragment: str, page: str = "") -> str:
        return f"{self.device.base}{page}#{fragment}"

    def now(self) -> str:
        zone = timezone(timedelta(minutes=self.device.zone))
        return datetime.fromtimestamp(self.unix_time(), zone).isoformat(timespec="seconds")
