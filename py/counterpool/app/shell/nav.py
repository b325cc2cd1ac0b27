"""Getting around: starting, following links, changing screens and closing things."""

import re

from counterpool.app.runtime.actions import action, link_action
from counterpool.app.runtime.effects import PageEffect
from counterpool.app.runtime.jobs import Task
from counterpool.app.runtime.parts import Parts
from counterpool.app.runtime.routes import Route
from counterpool.app.runtime.ui import Ui
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.shell import addresses
from counterpool.app.storage.library import Library
from counterpool.formats.links import link_content, packed
from counterpool.validation.errors import CounterpoolError, NewerVersionError

_PLAIN_LINK = r"""(?x)
    \#(?=[^\s#=]+=)(
        (?:[^\s#]*?roll\.name=[^\n&#]*(?=&[\w.;]+=))?  # a name that has more keys after it may have spaces
        [^\s\]>"]*                                     # and the rest ends at a space, or where markup closes
    )"""


@link_action
def start(ui: Ui, library: Library, current: CurrentTable, parts: Parts, fragment: str, place: object = None) -> None:
    """Open the link that the app was started with. This waits until the saves have loaded."""
    current.show(current.last())
    ui.route = Route.EMBED if ui.device.embedded else Route.TABLE
    ui.jobs.begin("check", _check_everything(library), can_wait=True)
    _open(ui, library, current, parts, fragment, place, starting=True)


@link_action
def arrive(ui: Ui, library: Library, current: CurrentTable, parts: Parts, fragment: str, place: object = None) -> None:
    """Open the new address, after it was changed by a link, by hand or by Back."""
    _open(ui, library, current, parts, fragment, place, starting=False)


@action
def paste(ui: Ui, library: Library, current: CurrentTable, parts: Parts, link: str) -> None:
    """Open a link from among whatever was copied with it."""
    text = link.strip()
    if tokens := link_content.find_tokens(text):
        fragment = f"{packed.KEY}={tokens[0]}"
    elif found := re.search(_PLAIN_LINK, text):
        fragment = found[1]
    else:
        raise CounterpoolError("That is not a Counterpool link. Copy the whole address, with the part after the #.")
    addresses.visit(ui, library, current, parts, fragment)
    ui.new_page, ui.held_link = True, ""


@action
def go(ui: Ui, parts: Parts, view: Route) -> None:
    addresses.enter(parts, view, {})
    ui.held_link = ""
    ui.go(view)


@action
def close(ui: Ui) -> None:
    ui.dialog = None


@action
def dismiss() -> None:
    """Dismiss the messages. Any event clears them, so there is nothing more to do."""


def _open(
    ui: Ui, library: Library, current: CurrentTable, parts: Parts, fragment: str, place: object, *, starting: bool
) -> None:
    ui.held_link = ""
    try:
        addresses.visit(ui, library, current, parts, fragment, place, starting=starting)
    except CounterpoolError as error:
        if isinstance(error, NewerVersionError) or ui.device.embedded:
            ui.held_link = fragment
            ui.effects.add(PageEffect.CHECK_UPDATE)
        raise CounterpoolError(str(error) if ui.device.embedded else f"{error} The link was not opened.") from None
    ui.new_page = False


def _check_everything(library: Library) -> Task[None]:
    """Read all that was not needed for the start, so that what is damaged can be reported."""
    for record_id in list(library.records.records):
        library.records.check(record_id)
        yield None
    for entity_id in [entity_id for entity_id, _ in library.entities.all_raw()]:
        library.entities.check(entity_id)
        yield None
