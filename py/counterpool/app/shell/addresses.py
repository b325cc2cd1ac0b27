"""Keeping the address bar and the app in step: what a link opens, and what link the app is at."""

from contextlib import suppress

from counterpool.app.runtime.effects import Effect
from counterpool.app.runtime.routes import TITLES, Route
from counterpool.app.services import opening_links
from counterpool.app.shell.screens import screen_for
from counterpool.app.state import App
from counterpool.formats.links import packed, plain
from counterpool.formats.rolls import result_from_data, result_to_data
from counterpool.formats.tables import table_to_data
from counterpool.play.table import derive, editing
from counterpool.play.table.setup import Setup
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError
from counterpool.validation.fields import Data, Fields, filled
from counterpool.validation.identifiers import check_id

NOT_PRERENDERED = "saved.table=1"


def visit(app: App, fragment: str, place: object = None, *, starting: bool = False) -> None:
    """Open a link. `place` is what this entry of the browser's history knew, beyond what its link says."""
    params = plain.split(f"#{fragment}")
    known = Fields(place, None) if isinstance(place, dict) and place.get("fragment") == fragment else None
    if app.device.embedded:
        enter(app, Route.EMBED, params)
        _restore(app, known)
        return
    # Going Back to another screen leaves the table as it is now.
    is_restored = (known is not None and "ui.view" in params and not starting) or _restore(app, known)
    if packed.KEY in params and not (is_restored and plain.has_setup(params)):
        enter(app, Route.RECEIVED, params)
    else:
        route = Route(checks.choice(params.get("ui.view", Route.TABLE), "screen", TITLES))
        if plain.has_setup(params) and not is_restored and route is not Route.LAB:
            opening_links.lay_out_plain(app, params)
        enter(app, route, params)
        app.route, app.opened, app.dialog = route, params.get("ui.id", ""), None
    if known and starting:
        _restore_roll(app, known)


def enter(app: App, route: Route, params: plain.Params) -> None:
    if enter_screen := screen_for(route).enter:
        enter_screen(app, params)


def page_effects(app: App) -> dict[Effect, Data]:
    """The address, and what the page must know before Python is up on the next visit."""
    fragment = _fragment(app)
    place: Data = {"fragment": fragment, "table": table_to_data(app.table), "lineage": app.hand.lineage}
    if app.roll and (app.device.embedded or not app.guest_roll):
        # Only an embed keeps the dice here. Elsewhere they are in the log, with all that has happened to them since.
        place["roll"] = result_to_data(app.roll) if app.device.embedded else {"id": app.roll.id}
    title = f"{TITLES.get(app.route, 'Shared with you')} · Counterpool"
    address = {"fragment": fragment, "place": place, "push": app.new_page and not app.device.embedded, "title": title}
    skin = app.campaign.skin.in_setting(app.table.rules.setting)
    linked = app.guest_skin if app.route in (Route.EMBED, Route.RECEIVED) else None
    effects: dict[Effect, Data] = {Effect.ADDRESS: address, Effect.SKIN: {"skin": linked or skin}}
    if not app.device.embedded:
        effects[Effect.PREFS] = {**app.prefs._asdict(), "skin": skin, "home": _home(app)}
    return effects


def _restore(app: App, place: Fields | None) -> bool:
    if place is None:
        return False
    try:
        has_changed = opening_links.return_to(app, place.data.get("table"), place.text("lineage", ""))
    except CounterpoolError:
        return False  # Left by another version: the link alone will do.
    if has_changed:
        _restore_roll(app, place)
    return True


def _restore_roll(app: App, place: Fields) -> None:
    with suppress(CounterpoolError):
        if app.device.embedded:
            app.guest_roll = place.read("roll", result_from_data)
        elif opening_links.RESULT not in place.text("fragment", "", packed.MAX_LENGTH):
            app.show_roll(place.table("roll", "").read("id", check_id, ""))


def _fragment(app: App) -> str:
    if app.held_link:
        return app.held_link
    address = screen_for(app.route).address
    params = address(app) if address else {}
    if app.route in TITLES and app.route is not Route.TABLE:
        params = params | filled({"ui.view": app.route.value, "ui.id": app.opened})
    needs_no_setup = app.device.embedded or app.route is Route.STREAM
    if params.keys().isdisjoint(["game", plain.NOTATION, packed.KEY]) and not needs_no_setup:
        params = plain.setup_params(_open_setup(app)) | params
    return plain.join(params)


def _open_setup(app: App) -> Setup:
    """An address gets copied and seen, so a hidden opponent is not in it."""
    if app.library.is_hidden(app.table.opposition.foe):
        return derive.setup_of(editing.unlabelled(app.table, app.library), app.library)
    return app.setup


def _home(app: App) -> str:
    """The link that the page can draw by itself, if the saved set-up is only numbers."""
    saved = derive.setup_of(app.hand.last(), app.library)
    if saved.terms or saved.who or saved.name or saved.rules.setting.words or saved.talents or saved.is_notation:
        return NOT_PRERENDERED
    return plain.join({"game": saved.game.id, **saved.sizes})
