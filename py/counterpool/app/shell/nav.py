"""Getting around: starting, following links, changing screens and closing things."""

import re

from counterpool.app.runtime.actions import action, link_action
from counterpool.app.runtime.effects import Effect
from counterpool.app.runtime.jobs import Task
from counterpool.app.runtime.routes import Route
from counterpool.app.shell import addresses
from counterpool.app.state import App
from counterpool.formats.links import link_content, packed
from counterpool.play.campaign.character import Character
from counterpool.validation.errors import CounterpoolError, NewerVersionError

_PLAIN_LINK = r"""(?x)
    \#(?=[^\s#=]+=)(
        (?:[^\s#]*?roll\.name=[^\n&#]*(?=&[\w.;]+=))?  # a name that has more keys after it may have spaces
        [^\s\]>"]*                                     # and the rest ends at a space, or where markup closes
    )"""


@link_action
def start(app: App, fragment: str, place: object = None) -> None:
    """The first link, which waits until the saves are in."""
    app.hand.show(app.hand.last())
    app.route = Route.EMBED if app.device.embedded else Route.TABLE
    app.jobs.begin("check", _check_everything(app), can_wait=True)
    if isinstance(place, dict) and isinstance(place.get("owed"), list):
        _carry_over_debts(app, place["owed"])
    _open(app, fragment, place, starting=True)


@link_action
def arrive(app: App, fragment: str, place: object = None) -> None:
    """The address changed: by a link, by hand, or by Back."""
    _open(app, fragment, place, starting=False)


@action
def paste(app: App, link: str) -> None:
    """Open a link from among whatever was copied with it."""
    text = link.strip()
    if tokens := link_content.find_tokens(text):
        fragment = f"{packed.KEY}={tokens[0]}"
    elif found := re.search(_PLAIN_LINK, text):
        fragment = found[1]
    else:
        raise CounterpoolError("That is not a Counterpool link. Copy the whole address, with the part after the #.")
    addresses.visit(app, fragment)
    app.new_page, app.held_link = True, ""


@action
def go(app: App, view: Route) -> None:
    addresses.enter(app, view, {})
    app.held_link = ""
    app.go(view)


@action
def close(app: App) -> None:
    app.dialog = None


@action
def dismiss(app: App) -> None:
    """Any event clears the messages, so there is nothing more to do."""


def _open(app: App, fragment: str, place: object, *, starting: bool) -> None:
    app.held_link = ""
    try:
        addresses.visit(app, fragment, place, starting=starting)
    except CounterpoolError as error:
        if isinstance(error, NewerVersionError) or app.device.embedded:
            app.held_link = fragment
            app.effects.add(Effect.CHECK_UPDATE)
        raise CounterpoolError(str(error) if app.device.embedded else f"{error} The link was not opened.") from None
    app.new_page = False


def _check_everything(app: App) -> Task[None]:
    """Read all that was not needed for the start, so that what is damaged can be reported."""
    for record_id in list(app.device_records.records):
        app.device_records.check(record_id)
        yield None
    for entity_id in [entity_id for entity_id, _ in app.entities.all_raw()]:
        app.entities.check(entity_id)
        yield None


def _carry_over_debts(app: App, character_ids: list[object]) -> None:
    """This tab was running the release of format 1 until it was updated."""
    owing: dict[str, list[Character]] = {}
    for character_id in map(str, character_ids):
        if sheet := app.library.character(character_id):
            owing.setdefault(character_id, []).append(sheet)
    if owing:
        from counterpool.app.storage.migration import carry_over_debts

        app.jobs.begin("debts", carry_over_debts(app.store, owing))
