"""A character's fall, which is an event on every screen at the table."""

from counterpool.app.runtime.ui import Fall, Toast, Ui
from counterpool.app.storage.library import Library
from counterpool.play.campaign.corruption import has_fallen, price_in


def is_fallen(library: Library, character_id: str) -> bool:
    sheet = library.character(character_id)
    game = library.games.find(sheet.game) if sheet else None
    return bool(sheet and game and has_fallen(sheet, game))


def announce_fall(ui: Ui, library: Library, character_id: str) -> None:
    """Show a character's fall, if they have fallen, in place of this step's message. The step's Undo stays."""
    sheet = library.character(character_id)
    if sheet is None or not is_fallen(library, character_id):
        return
    game = library.games.need(sheet.game)
    shown = library.campaigns.rules(sheet.campaign, game).shown
    if price := price_in(shown):
        fall = Fall(character_id, sheet.name, price.loses.name, price.gains.name, shown.pool(price.gains.pool).colour)
        ui.toast = ui.toast._replace(fall=fall)


def announce_remote_fall(ui: Ui, library: Library, character_id: str) -> None:
    """Show a fall that happened on another phone. It replaces any message here, and has no Undo."""
    sheet, shown = library.character(character_id), ui.toast.fall
    if sheet is None or (shown and shown.character == character_id):
        return
    if ui.dialog is None:
        ui.error = ""
    ui.say(f"{sheet.name} has fallen.")
    announce_fall(ui, library, character_id)


def withdraw_if_untrue(ui: Ui, library: Library) -> None:
    if (fall := ui.toast.fall) and not is_fallen(library, fall.character):
        ui.toast = Toast()
