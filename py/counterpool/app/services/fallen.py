"""A character's fall, which is an event on every screen at the table."""

from counterpool.app.state import App, Fall, Toast
from counterpool.play.campaign.corruption import has_fallen, price_in
from counterpool.play.table.rules import Rules


def is_fallen(app: App, character_id: str) -> bool:
    sheet = app.library.character(character_id)
    game = app.library.find(sheet.game) if sheet else None
    return bool(sheet and game and has_fallen(sheet, game))


def proclaim(app: App, character_id: str) -> None:
    """In place of the message that this step would have had, if they have fallen. Its Undo stays."""
    sheet = app.library.character(character_id)
    if sheet is None or not is_fallen(app, character_id):
        return
    game = app.library.need(sheet.game)
    shown = Rules(game, app.campaigns.get(app.campaigns.or_first(sheet.campaign, game)).setting).shown
    if price := price_in(shown):
        fall = Fall(character_id, sheet.name, price.loses.name, price.gains.name, shown.pool(price.gains.pool).colour)
        app.toast = app.toast._replace(fall=fall)


def hear_of(app: App, character_id: str) -> None:
    """A fall on another phone takes the place of any message here, and has no Undo."""
    sheet, shown = app.library.character(character_id), app.toast.fall
    if sheet is None or (shown and shown.character == character_id):
        return
    if app.dialog is None:
        app.error = ""
    app.say(f"{sheet.name} has fallen.")
    proclaim(app, character_id)


def withdraw_if_untrue(app: App) -> None:
    if (fall := app.toast.fall) and not is_fallen(app, fall.character):
        app.toast = Toast()
