"""News from the browser: about storage, about other tabs, and about itself."""

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.jobs import Task
from counterpool.app.state import App
from counterpool.app.storage.database import StorageError, Trouble, ask_format_1
from counterpool.app.storage.store import MIGRATED
from counterpool.formats.ids import id_of
from counterpool.validation.fields import Data


@action
def opened(app: App, device: Data, storage: Data) -> None:
    app.device = app.device._replace(**device)
    app.store.open(Trouble(storage.get("trouble", "")), storage.get("epoch", ""), storage.get("records", []))
    if storage.get("hasFormat1") and not app.store.database.is_blocked:
        app.store.is_migrating = True
        format_1_changed(app)


@action
def answered(app: App, ticket: int, answer: Data) -> None:
    app.jobs.answered(ticket, answer)


@action
def stored(app: App) -> None:
    """Storage may have changed: another tab has saved, or this one has been asleep."""
    app.store.sync.look(records=True)


@action
def live(app: App, news: Data) -> None:
    if app.live:
        app.live.hear(news)


@action
def format_1_changed(app: App) -> None:
    """A tab of the earlier release may have saved something."""
    if not app.jobs.in_background("migration"):
        app.jobs.begin("migration", _follow_format_1(app))


@action
def device(app: App, changes: Data) -> None:
    app.device = app.device._replace(**changes)


def _follow_format_1(app: App) -> Task[None]:
    """Compare a fingerprint first, so that a start with nothing to bring across loads none of the code for it."""
    store = app.store
    try:
        known = yield from store.database.note(MIGRATED)
        store.is_migrating = store.is_migrating and not known
        while (fingerprint := (yield from _fingerprint_of_format_1())) != known:
            from counterpool.app.storage.migration import bring_across

            known = fingerprint
            yield from bring_across(store, fingerprint)
    except StorageError:
        return  # The notice about storage says so, and the next start tries again.
    finally:
        store.is_migrating = False


def _fingerprint_of_format_1() -> Task[str]:
    answer = yield from ask_format_1("fingerprint")
    return id_of(answer["fingerprint"])
