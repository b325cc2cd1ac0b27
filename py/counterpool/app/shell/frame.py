"""What stands around every screen: the navigation, notices and messages."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.routes import TABS, TITLES, Route, tab_of
from counterpool.app.state import App, Toast
from counterpool.app.storage.database import Trouble
from counterpool.formats.entities import LIVE_SETTINGS, PLAYER
from counterpool.words.history import entity_name
from counterpool.words.numbers import count

STEPS_BEFORE_REMINDER = 40
TROUBLES = {
    Trouble.BLOCKED: "This browser is blocking storage, or it would not open",
    Trouble.FULL: "Storage is full",
    Trouble.FAILED: "Saving failed",
}
CLEARED = (
    "The browser cleared Counterpool’s storage. Your characters, games and settings have been saved again, with this "
    "visit’s rolls. Older rolls are gone unless you restore a backup."
)


class Notice(NamedTuple):
    id: str
    text: str
    button: str
    do: str
    subject: str = ""


@dataclass
class Dismissed:
    notices: set[str] = field(default_factory=set)


@dataclass(frozen=True)
class NavigationView(View):
    template = "shell/navigation.html"
    tabs: dict[Route, str]
    current: Route


@dataclass(frozen=True)
class MessagesView(View):
    template = "shell/messages.html"
    notices: list[Notice]
    error: str
    toast: Toast


@dataclass(frozen=True)
class BusyView(View):
    template = "shell/busy.html"
    text: str
    share: float


def navigation(app: App) -> NavigationView:
    return NavigationView({route: TITLES[route] for route in TABS}, tab_of(app.route))


def messages(app: App) -> MessagesView:
    notices = [] if app.device.embedded else list(_notices(app))
    dismissed = app.memory(Dismissed).notices
    dismissed &= {notice.id for notice in notices} | {
        "backup",
        "unreadable",
    }  # A trouble that comes back is news again.
    shown = [notice for notice in notices if notice.id not in dismissed]
    return MessagesView(shown, "" if app.dialog else app.error, app.toast)


def live_bar(app: App) -> str:
    if app.device.embedded or not (app.live or app.membership):
        return ""
    from counterpool.app.screens.components import live_status

    return live_status.bar(app).html()


def busy(app: App) -> BusyView | None:
    """What the page is waiting for, if it is more than a moment."""
    background = {"migration": "Moving your saves to the new version…", "sync": "Going through your saves…"}
    for name, text in background.items():
        if (job := app.jobs.in_background(name)) and job.share:
            return BusyView(text, round(job.share, 2))
    return None


@action
def dismiss_notice(app: App, notice: str) -> None:
    app.memory(Dismissed).notices.add(notice)


def _notices(app: App) -> Iterator[Notice]:
    store, trouble = app.store, app.store.database.trouble
    if trouble:
        text = f"{TROUBLES[trouble]}, so new work will be gone when this tab closes."
        yield Notice(f"trouble-{trouble}", text, "Download a backup", "settings.saves.backup")
    elif store.was_cleared:
        yield Notice(f"cleared-{store.database.epoch}", CLEARED, "Backups", "settings.saves.show")
    unreadable = len(app.device_records.unreadable) + len(app.entities.unreadable())
    if unreadable and app.route is not Route.SAVES:
        text = f"{count(unreadable, 'saved item')} cannot be read, and will be kept untouched."
        yield Notice("unreadable", text, "See why", "settings.saves.show")
    if app.route is not Route.HISTORY:
        yield from _contested(app)
    if app.device.update:
        yield Notice("update", "A new version is ready.", "Update now", "settings.install.update")
    # Never at the table, where it would push the dice about in the middle of a scene.
    is_good_moment = app.route not in (Route.TABLE, Route.STREAM, Route.SAVES) and not trouble
    if app.recent.unsaved_steps >= STEPS_BEFORE_REMINDER and is_good_moment:
        text = "You have work that lives only in this browser."
        yield Notice("backup", text, "Download a backup", "settings.saves.backup")


def _contested(app: App) -> Iterator[Notice]:
    is_for_people = (
        key for key in app.entities.contested() if app.entities.raw(key).kind not in (LIVE_SETTINGS.name, PLAYER.name)
    )
    if not (contested := list(filter(app.memberships.may_change, is_for_people))):
        return
    first = contested[0]
    more = f" So {'was' if len(contested) == 2 else 'were'} {len(contested) - 1} more." if len(contested) > 1 else ""
    text = f"Two tabs or devices changed {entity_name(app.entities.raw(first))}, and both versions are kept.{more}"
    yield Notice(f"contested-{first}", text, "Compare", "characters.history.show", first)
