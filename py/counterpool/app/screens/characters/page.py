"""The list of characters."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.routes import Route
from counterpool.app.screens.components.choices import game_names
from counterpool.app.screens.table import picker
from counterpool.app.state import App, Screen
from counterpool.formats.entities import CHARACTER
from counterpool.play.campaign import examples
from counterpool.play.campaign.character import Character
from counterpool.play.campaign.corruption import has_fallen
from counterpool.rules.game import Game
from counterpool.validation import checks
from counterpool.words.sheets import summary

VALUES_ON_A_CARD = 8


class Card(NamedTuple):
    id: str
    name: str
    about: str
    can_play: bool
    values: list[tuple[str, str]]
    more: int
    is_ours: bool = True


@dataclass(frozen=True)
class CharactersView(View):
    template = "screens/characters/page.html"
    cards: list[Card]
    games: dict[str, str]
    game_id: str
    examples: dict[str, str]  # the games whose ready-made character has a button of its own


def view(app: App) -> CharactersView:
    games = {game.id: app.library.rules(game).shown for game in app.library.all_games()}
    cards = [_card(key, sheet, games.get(sheet.game)) for key, sheet in app.library.characters().items()]
    cards = [card._replace(is_ours=app.memberships.may_change(card.id)) for card in cards]
    return CharactersView(cards, game_names([*games.values(), app.game]), app.game.id, game_names(picker.at_hand(app)))


def _card(character_id: str, sheet: Character, game: Game | None) -> Card:
    if game is None:
        return Card(character_id, sheet.name, "A game that is no longer here", False, [], 0)
    about = f"{game.name} · fallen" if has_fallen(sheet, game) else game.name
    values = summary(sheet, game)
    return Card(character_id, sheet.name, about, True, values[:VALUES_ON_A_CARD], len(values[VALUES_ON_A_CARD:]))


@action
def create(app: App, game: str, name: str) -> None:
    name = checks.text(name, "The character’s name", required=True)
    _add(app, examples.blank(_game(app, game), name))


@action
def example(app: App, game: str) -> None:
    _add(app, examples.example(_game(app, game)))


def _add(app: App, sheet: Character) -> None:
    in_the_party = replace(sheet, campaign=app.campaigns.label(app.library.need(sheet.game)))
    app.go(Route.SHEET, app.library.add_character(in_the_party))


@action
def edit(app: App, character: str) -> None:
    app.go(Route.SHEET, character)


@action
def duplicate(app: App, character: str) -> None:
    original = app.entities.need(CHARACTER, character)
    copy = replace(original, name=f"{original.name[: checks.MAX_NAME - 7]} (copy)", origin="")
    app.go(Route.SHEET, app.library.add_character(copy))
    app.library.save_notes(app.opened, app.library.notes(character))
    app.say(f"Made {copy.name}.", undo=True)


@action
def delete(app: App, character: str) -> None:
    gone = app.entities.need(CHARACTER, character)
    app.entities.remove(character)
    app.go(Route.CHARACTERS)
    app.say(f"Deleted {gone.name}.", undo=True)


def _game(app: App, game_id: str) -> Game:
    return app.keep_game() if game_id == app.game.id else app.library.need(game_id)


SCREEN = Screen(view)
