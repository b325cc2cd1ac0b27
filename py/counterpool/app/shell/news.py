"""News from the browser: about storage, about other tabs, and about itself."""

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.ui import Ui
from counterpool.app.services.live_connection import LiveConnection
from counterpool.app.shell.loading import Loader
from counterpool.validation.fields import Data


@action
def opened(ui: Ui, loader: Loader, device: Data, storage: Data) -> None:
    ui.device = ui.device._replace(**device)
    loader.begin(storage)


@action
def answered(ui: Ui, ticket: int, answer: Data) -> None:
    ui.jobs.answered(ticket, answer)


@action
def stored(loader: Loader) -> None:
    """Check storage for changes, because another tab has saved or this one has been asleep."""
    loader.look_again()


@action
def live(connection: LiveConnection, news: Data) -> None:
    if connection.session:
        connection.session.hear(news)


@action
def device(ui: Ui, changes: Data) -> None:
    ui.device = ui.device._replace(**changes)
