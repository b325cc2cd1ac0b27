"""What stands around every screen: the navigation, notices and messages."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.parts import Parts
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.routes import TABS, TITLES, Route, tab_of
from counterpool.app.runtime.ui import Toast, Ui
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.services.live_connection import LiveConnection
from counterpool.app.services.settler import Settler
from counterpool.app.shell import loading
from counterpool.app.storage.database import Trouble
from counterpool.app.storage.library import Library
from counterpool.formats.entities import LIVE_SETTINGS, PLAYER, REQUEST
from counterpool.words.history import entity_name
from counterpool.words.numbers import count

if TYPE_CHECKING:
    from counterpool.app.discord.status import DiscordStatus

_KEPT_BY_THE_APP = (LIVE_SETTINGS.name, PLAYER.name, REQUEST.name)  # so that nobody is asked to choose a version
STEPS_BEFORE_REMINDER = 40
_NOT_SAVING = "so new work will be gone when this tab closes."
_STILL_TRYING = "Counterpool keeps trying. New work will be saved once that succeeds, so keep this tab open."
TROUBLES = {
    Trouble.BLOCKED: f"This browser is blocking storage, {_NOT_SAVING}",
    Trouble.SLOW: f"Storage is slow to open, so your saved work is not here yet. {_STILL_TRYING}",
    Trouble.UNREADABLE: f"Your saved work could not be read, so it is not here yet. {_STILL_TRYING}",
    Trouble.FULL: f"Storage is full, {_NOT_SAVING}",
    Trouble.FAILED: f"Saving failed. {_STILL_TRYING}",
}
FAILED_READ = "Some of your saved work could not be read, so it may be missing here. Counterpool keeps trying."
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
class NoticesView(View):
    template = "shell/notices.html"
    notices: list[Notice]


@dataclass(frozen=True)
class MessageView(View):
    """The line at the top of the page. It is kept for messages, so that one neither covers nor moves anything."""

    template = "shell/message.html"
    error: str
    toast: Toast
    scene: str = ""  # that the table is in, which it names while there is no message
    round: int = 0
    is_embedded: bool = False


@dataclass(frozen=True)
class BusyView(View):
    template = "shell/busy.html"
    text: str
    share: float


def navigation(ui: Ui) -> NavigationView:
    return NavigationView({route: TITLES[route] for route in TABS}, tab_of(ui.route))


def discord_status(library: Library, parts: Parts) -> "DiscordStatus | None":
    """How posting stands. A device that has never had a webhook loads none of its code."""
    if not library.discord.campaign_ids():
        return None
    from counterpool.app.discord.status import DiscordStatus

    return parts.get(DiscordStatus)


def notices(ui: Ui, library: Library, parts: Parts) -> NoticesView:
    due = [] if ui.device.embedded else list(_notices(ui, library))
    if (status := discord_status(library, parts)) and ui.route not in (Route.DISCORD, Route.STREAM):
        due += [
            Notice(each.id, each.text, "Review", "campaign.discord.show", each.campaign) for each in status.problems()
        ]
    dismissed = ui.memory(Dismissed).notices
    # A trouble that comes back is shown again.
    dismissed &= {notice.id for notice in due} | {"backup", "unreadable"}
    return NoticesView([notice for notice in due if notice.id not in dismissed])


def message(ui: Ui, current: CurrentTable) -> MessageView:
    scene = current.scene if ui.route is Route.TABLE else None
    where = (scene.name, current.table.opposition.call) if scene else ("", 0)
    return MessageView("" if ui.dialog else ui.error, ui.toast, *where, is_embedded=ui.device.embedded)


def live_bar(ui: Ui, library: Library, current: CurrentTable, connection: LiveConnection, settler: Settler) -> str:
    if ui.device.embedded or not (connection.session or current.membership):
        return ""
    from counterpool.app.screens.components import live_status

    return live_status.bar(ui, library, current, connection, settler).html()


def busy(ui: Ui, loader: loading.Loader) -> BusyView | None:
    """What the page is waiting for, if it is more than a moment."""
    job = ui.jobs.in_background(loading.JOB) or ui.jobs.in_background("sync")
    if not (job and job.share):
        return None
    text = "Moving your saves to the new version…" if loader.is_migrating else "Going through your saves…"
    return BusyView(text, round(job.share, 2))


@action
def dismiss_notice(ui: Ui, notice: str) -> None:
    ui.memory(Dismissed).notices.add(notice)


def _notices(ui: Ui, library: Library) -> Iterator[Notice]:
    store, trouble = library.store, library.store.database.trouble
    if trouble:
        yield Notice(f"trouble-{trouble}", TROUBLES[trouble], "Download a backup", "settings.saves.backup")
    elif store.database.has_failed_read:
        yield Notice("trouble-reading", FAILED_READ, "Try now", "shell.news.stored")
    elif store.was_cleared:
        yield Notice(f"cleared-{store.database.epoch}", CLEARED, "Backups", "settings.saves.show")
    unreadable = len(library.records.unreadable) + len(library.entities.unreadable())
    if unreadable and ui.route is not Route.SAVES:
        text = f"{count(unreadable, 'saved item')} cannot be read, and will be kept untouched."
        yield Notice("unreadable", text, "See why", "settings.saves.show")
    if ui.route is not Route.HISTORY:
        yield from _contested(library)
    if ui.device.update:
        yield Notice("update", "A new version is ready.", "Update now", "settings.install.update")
    # Never at the table or in a scene, where it would push the controls about in the middle of play.
    is_good_moment = ui.route not in (Route.TABLE, Route.SCENE, Route.STREAM, Route.SAVES) and not trouble
    if library.recent.unsaved_steps >= STEPS_BEFORE_REMINDER and is_good_moment:
        text = "You have work that lives only in this browser."
        yield Notice("backup", text, "Download a backup", "settings.saves.backup")


def _contested(library: Library) -> Iterator[Notice]:
    entities = library.entities
    user_made = (key for key in entities.contested() if entities.raw(key).kind not in _KEPT_BY_THE_APP)
    if not (contested := list(filter(library.memberships.may_change, user_made))):
        return
    first = contested[0]
    more = f" So {'was' if len(contested) == 2 else 'were'} {len(contested) - 1} more." if len(contested) > 1 else ""
    text = f"Two tabs or devices changed {entity_name(library.entities.raw(first))}, and both versions are kept.{more}"
    yield Notice(f"contested-{first}", text, "Compare", "characters.history.show", first)
