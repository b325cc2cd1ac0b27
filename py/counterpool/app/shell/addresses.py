"""Keeping the address bar and the app in step: what a link opens, and what link the app is at."""

from contextlib import suppress

from counterpool.app.runtime.effects import PageEffect
from counterpool.app.runtime.parts import Parts
from counterpool.app.runtime.routes import TITLES, Route
from counterpool.app.runtime.ui import Ui
from counterpool.app.services import opening_links
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.shell.screens import screen_for
from counterpool.app.storage.library import Library
from counterpool.formats.links import packed, plain
from counterpool.formats.rolls import result_from_data, result_to_data
from counterpool.formats.tables import table_to_data
from counterpool.play.table import derive
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError
from counterpool.validation.fields import Data, Fields, filled
from counterpool.validation.identifiers import check_id

NOT_PRERENDERED = "saved.table=1"


def visit(
    ui: Ui,
    library: Library,
    current: CurrentTable,
    parts: Parts,
    fragment: str,
    place: object = None,
    *,
    starting: bool = False,
) -> None:
    """Open a link. `place` is what this entry of the browser's history knew, beyond what its link says."""
    params = plain.split(f"#{fragment}")
    known = Fields(place, None) if isinstance(place, dict) and place.get("fragment") == fragment else None
    if ui.device.embedded:
        enter(parts, Route.EMBED, params)
        _restore(ui, current, known)
        return
    # Going Back to another screen leaves the table as it is now.
    is_restored = (known is not None and "ui.view" in params and not starting) or _restore(ui, current, known)
    if packed.KEY in params and not (is_restored and plain.has_setup(params)):
        enter(parts, Route.RECEIVED, params)
    else:
        route = Route(checks.choice(params.get("ui.view", Route.TABLE), "screen", TITLES))
        if plain.has_setup(params) and not is_restored and route is not Route.LAB:
            opening_links.lay_out_plain(library, current, params)
        enter(parts, route, params)
        ui.route, ui.opened, ui.dialog = route, params.get("ui.id", ""), None
    if known and starting:
        _restore_roll(ui, current, known)


def enter(parts: Parts, route: Route, params: plain.Params) -> None:
    if enter_screen := screen_for(route).enter:
        parts.call(enter_screen, params=params)


def page_effects(ui: Ui, library: Library, current: CurrentTable, parts: Parts) -> dict[PageEffect, Data]:
    """The address, and what the page must know before Python is up on the next visit."""
    fragment = _fragment(ui, current, parts)
    place: Data = {"fragment": fragment, "table": table_to_data(current.table), "lineage": current.lineage}
    if current.roll and (ui.device.embedded or not current.guest_roll):
        # Only an embed keeps the dice here. Elsewhere they are in the log, with all that has happened to them since.
        place["roll"] = result_to_data(current.roll) if ui.device.embedded else {"id": current.roll.id}
    title = f"{TITLES.get(ui.route, 'Shared with you')} · Counterpool"
    address = {"fragment": fragment, "place": place, "push": ui.new_page and not ui.device.embedded, "title": title}
    skin = current.campaign.skin.in_setting(current.table.rules.setting)
    linked = ui.guest_skin if ui.route in (Route.EMBED, Route.RECEIVED) else None
    effects: dict[PageEffect, Data] = {PageEffect.ADDRESS: address, PageEffect.SKIN: {"skin": linked or skin}}
    if not ui.device.embedded:
        effects[PageEffect.PREFS] = {**library.prefs._asdict(), "skin": skin, "home": _home(library, current)}
    return effects


def _restore(ui: Ui, current: CurrentTable, place: Fields | None) -> bool:
    if place is None:
        return False
    try:
        has_changed = opening_links.return_to(current, place.data.get("table"), place.text("lineage", ""))
    except CounterpoolError:
        return False  # Left by another version: the link alone will do.
    if has_changed:
        _restore_roll(ui, current, place)
    return True


def _restore_roll(ui: Ui, current: CurrentTable, place: Fields) -> None:
    with suppress(CounterpoolError):
        if ui.device.embedded:
            current.guest_roll = place.read("roll", result_from_data)
        elif plain.RESULT not in place.text("fragment", "", packed.MAX_LENGTH):
            current.show_roll(place.table("roll", "").read("id", check_id, ""))


def _fragment(ui: Ui, current: CurrentTable, parts: Parts) -> str:
    if ui.held_link:
        return ui.held_link
    address = screen_for(ui.route).address
    params = parts.call(address) if address else {}
    if ui.route in TITLES and ui.route is not Route.TABLE:
        params = params | filled({"ui.view": ui.route.value, "ui.id": ui.opened})
    needs_no_setup = ui.device.embedded or ui.route is Route.STREAM
    if params.keys().isdisjoint(["game", plain.NOTATION, packed.KEY]) and not needs_no_setup:
        params = plain.setup_params(current.public_setup) | params
    return plain.join(params)


def _home(library: Library, current: CurrentTable) -> str:
    """The link that the page can draw by itself, if the saved set-up is only numbers."""
    saved = derive.setup_of(current.last(), library)
    if saved.terms or saved.who or saved.name or saved.rules.setting.words or saved.talents or saved.has_own_dice:
        return NOT_PRERENDERED
    return plain.join({"game": saved.game.id, **saved.sizes})
