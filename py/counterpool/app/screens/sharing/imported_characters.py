"""A character who arrives by link: someone new, or another version of someone who is here."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.routes import Route
from counterpool.app.runtime.ui import Ui
from counterpool.app.screens.components.inbox import received
from counterpool.app.screens.components.sheet_card import SheetCard, sheet_card
from counterpool.app.services.characters import CharacterService
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.services.games import GameService
from counterpool.app.storage.library import Library
from counterpool.formats.links.link_content import SharedCharacter
from counterpool.play.campaign.character import Character
from counterpool.play.table.rules import belongs
from counterpool.validation.errors import CounterpoolError, series
from counterpool.words.sheets import differences


class StoredCharacter(NamedTuple):
    id: str
    sheet: Character


@dataclass(frozen=True)
class CharacterView(View):
    template = "screens/sharing/character.html"
    name: str
    game_name: str
    card: SheetCard
    saved_rolls: str
    updates: str  # the name of the sheet here that this is another version of
    differences: list[str]


def character_view(library: Library, shared: SharedCharacter) -> CharacterView:
    sheet, game = shared.character, shared.rules.shown
    known = known_as(library, shared)
    changes = _changes(library, known, shared) if known else []
    return CharacterView(
        name=sheet.name,
        game_name=game.name,
        card=sheet_card(sheet, game),
        saved_rolls=series(saved.name for saved in sheet.rolls) if sheet.rolls else "",
        updates=known.sheet.name if known and changes else "",
        differences=changes,
    )


def _changes(library: Library, known: StoredCharacter, shared: SharedCharacter) -> list[str]:
    changes = []
    if not known.sheet.plays_as(shared.character):
        changes = differences(known.sheet, shared.character, shared.rules.shown) or ["Small details differ"]
    if _has_other_rules(library, known, shared):
        changes.append(f"The rules of {shared.rules.game.name} differ, and are updated too")
    return changes


def _has_other_rules(library: Library, known: StoredCharacter, shared: SharedCharacter) -> bool:
    """Whether the character's game is one of the user's own, of which the link has another version."""
    mine = library.games.find(known.sheet.game)
    return (
        mine is not None
        and library.games.is_own(mine)
        and mine.id == shared.rules.game.id
        and mine != shared.rules.game
    )


@action
def keep(ui: Ui, library: Library, game_service: GameService, character_service: CharacterService) -> None:
    """Save the character, beside any other version of them."""
    shared = received(ui, SharedCharacter)
    sheet, known = _for_this_device(library, game_service, shared), known_as(library, shared)
    if known and known.sheet.plays_as(sheet):
        character_service.note_as_copied(known.id, shared.stamp)
        _bring_to_the_table(ui, character_service, known.id, f"{sheet.name} was here already.", undo=False)
    else:
        is_a_twin = known is not None and known.id == library.with_origin(sheet.origin)
        character_id = character_service.add_here(replace(sheet, origin="" if is_a_twin else sheet.origin))
        character_service.note_as_copied(character_id, shared.stamp)
        _bring_to_the_table(ui, character_service, character_id, f"Saved {sheet.name}.", undo=False)


@action
def update(
    ui: Ui, library: Library, current: CurrentTable, game_service: GameService, character_service: CharacterService
) -> None:
    shared = received(ui, SharedCharacter)
    if (known := known_as(library, shared)) is None:
        raise CounterpoolError("That character is no longer here.")
    if _has_other_rules(library, known, shared):
        game_service.save(shared.rules.game)
    sheet = _for_this_device(library, game_service, shared)
    origin = known.sheet.origin or sheet.origin
    updated = replace(sheet, origin=origin, campaign=known.sheet.campaign, heard=known.sheet.heard)
    character_service.save(known.id, updated)
    character_service.note_as_copied(known.id, shared.stamp)
    _bring_to_the_table(ui, character_service, known.id, f"Updated {sheet.name}.", undo=True)
    # A link of format 1 may use an old trait's id for a new trait, which must not arrive picked.
    before = {trait.id: trait.name for trait in known.sheet.traits}
    unchanged = {trait.id for trait in sheet.traits if before.get(trait.id) == trait.name}
    table = current.table
    picks = tuple(pick for pick in table.roller.picks if pick in unchanged)
    current.set(table.with_roller(table.roller._replace(picks=picks)))


def _bring_to_the_table(
    ui: Ui, character_service: CharacterService, character_id: str, message: str, *, undo: bool
) -> None:
    character_service.choose_roller(character_id)
    ui.go(Route.TABLE)
    ui.say(message, undo=undo)


def _for_this_device(library: Library, game_service: GameService, shared: SharedCharacter) -> Character:
    """The sheet, with its game kept here too."""
    sheet, game = shared.character, game_service.keep(shared.rules.game)
    fits = game == shared.rules.game and belongs(sheet.game, game) and library.games.find(sheet.game)
    return sheet if fits else replace(sheet, game=game.id)


def known_as(library: Library, shared: SharedCharacter) -> StoredCharacter | None:
    """This device's version of a character. One that came here in format 1 has no origin, so a namesake may be it."""
    sheet, here = shared.character, library.characters().items()
    namesakes = (key for key, each in here if (each.name, each.game, each.origin) == (sheet.name, sheet.game, ""))
    differing = (key for key in namesakes if not library.need_character(key).plays_as(sheet))
    known_id = library.version_here(sheet) or next(differing, "")
    return StoredCharacter(known_id, library.need_character(known_id)) if known_id else None
