"""The list of characters."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.routes import Route
from counterpool.app.runtime.ui import Screen, Ui
from counterpool.app.screens.characters.sheet import SheetMode
from counterpool.app.screens.components.choices import game_names, recent_games
from counterpool.app.services.characters import CharacterService
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.services.games import GameService
from counterpool.app.storage.library import Library
from counterpool.formats.examples import built_in_examples
from counterpool.play.campaign import examples
from counterpool.play.campaign.character import Character, with_own_colour
from counterpool.play.campaign.corruption import has_fallen
from counterpool.rules.game import Game
from counterpool.validation import checks
from counterpool.words.sheets import summary

VALUES_ON_A_CARD = 8


class CharacterCard(NamedTuple):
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
    cards: list[CharacterCard]
    games: dict[str, str]
    game_id: str
    examples: dict[str, str]  # the games whose ready-made character has a button of its own
    ready_made: list[str]  # the names of those that come with the game at the table


def view(library: Library, current: CurrentTable) -> CharactersView:
    games = {game.id: current.rules_for(game).shown for game in library.games.all()}
    cards = [_card(key, sheet, games.get(sheet.game)) for key, sheet in library.characters().items()]
    cards = [card._replace(is_ours=library.memberships.may_change(card.id)) for card in cards]
    names = game_names([*games.values(), current.game])
    with_examples = game_names(recent_games(library, current))
    if ready_made := [each.name for each in built_in_examples(current.game)]:
        with_examples.pop(current.game.id, None)
    return CharactersView(cards, names, current.game.id, with_examples, ready_made)


def _card(character_id: str, sheet: Character, game: Game | None) -> CharacterCard:
    if game is None:
        return CharacterCard(character_id, sheet.name, "A game that is no longer here", False, [], 0)
    about = f"{game.name} · fallen" if has_fallen(sheet, game) else game.name
    values = summary(sheet, game)
    shown, more = values[:VALUES_ON_A_CARD], len(values[VALUES_ON_A_CARD:])
    return CharacterCard(character_id, sheet.name, about, True, shown, more)


@action
def create(
    ui: Ui,
    library: Library,
    current: CurrentTable,
    game_service: GameService,
    character_service: CharacterService,
    game: str,
    name: str,
) -> None:
    name = checks.text(name, "The character’s name", required=True)
    _add(ui, library, current, character_service, examples.blank(game_service.chosen(game), name))
    ui.memory(SheetMode).editing.add(ui.opened)


@action
def example(
    ui: Ui,
    library: Library,
    current: CurrentTable,
    game_service: GameService,
    character_service: CharacterService,
    game: str,
    name: str = "",
) -> None:
    """Make the example of this name or, with none, the first of the game's that is not here yet."""
    chosen, here = game_service.chosen(game), [sheet.name for sheet in library.characters().values()]
    ready_made = built_in_examples(chosen) or [examples.example(chosen)]
    sheet = min(ready_made, key=lambda each: (each.name != name, here.count(each.name)))
    _add(ui, library, current, character_service, sheet)


def _add(
    ui: Ui, library: Library, current: CurrentTable, character_service: CharacterService, sheet: Character
) -> None:
    character_id = character_service.add_here(with_own_colour(sheet, current.party.values()))
    ui.go(Route.SHEET, character_id)
    if current.membership and not library.need_character(character_id).campaign:
        ui.say(f"The players cannot see {sheet.name}. Tap Edit, and choose the party to show them.")


@action
def show(ui: Ui, character: str) -> None:
    ui.memory(SheetMode).editing.discard(character)
    ui.go(Route.SHEET, character)


@action
def edit(ui: Ui, character: str) -> None:
    ui.memory(SheetMode).editing.add(character)
    ui.go(Route.SHEET, character)


@action
def duplicate(ui: Ui, library: Library, character_service: CharacterService, character: str) -> None:
    original = library.need_character(character)
    copy = replace(original, name=f"{original.name[: checks.MAX_NAME - 7]} (copy)", origin="", heard=0)
    is_live = library.memberships.at(copy.campaign) and library.memberships.is_game_master_of(character)
    copy_id = character_service.add(replace(copy, campaign="") if is_live else copy, library.notes(character))
    ui.go(Route.SHEET, copy_id)
    ui.say(f"Made {copy.name}.", undo=True)
    ui.memory(SheetMode).editing.add(ui.opened)


@action
def delete(ui: Ui, library: Library, character_service: CharacterService, character: str) -> None:
    gone = library.need_character(character)
    character_service.delete(character)
    ui.go(Route.CHARACTERS)
    ui.say(f"Deleted {gone.name}.", undo=True)


SCREEN = Screen(view)
